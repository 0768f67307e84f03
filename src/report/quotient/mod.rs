//! `quotient`: the misère quotient of a heap game, or of some positions.

mod fields;
mod monoid;
mod sheets;
mod text;

use self::monoid::Monoid;
use super::desk::Report;
use crate::diagnostic::{Fault, Result};
use crate::solve::{Pretence, Solving, Verified};
use crate::value::{RulesetId, Sort, Value};

pub fn quotient(solving: &mut Solving, game: Value, limit: Option<Value>) -> Result<impl Report + use<>> {
    let (verified, stop) = match game {
        Value::Ruleset(ruleset) if solving.heap.ruleset(ruleset).game.is_partizan() => {
            return Err(partizan(solving, game));
        }
        Value::Ruleset(ruleset) if solving.heap.ruleset(ruleset).game.position.takes_heaps() => {
            let limit = limit.map(|limit| last_heap(solving, limit)).transpose()?;
            solving.heap_quotient(ruleset, limit)?
        }
        _ => {
            let positions = positions(solving, game)?;
            if let Some(&position) = positions.iter().find(|&&own| solving.heap.is_partizan(own)) {
                return Err(partizan(solving, position));
            }
            if limit.is_some() {
                return Err(Fault::new(
                    "a quotient of positions has no `limit`: it takes all that play can reach",
                )
                .hint(
                    "leave it out, or give a heap game without its heap, as in `quotient(kayles, limit = 9)`",
                ));
            }
            solving.reach_quotient(&positions)?
        }
    };
    match stop {
        None => Monoid::new(solving, game, verified),
        Some(fault) => Err(stopped(solving, game, &verified, fault)),
    }
}

fn partizan(solving: &Solving, game: Value) -> Fault {
    Fault::new(format!("`quotient` is for impartial games, and {} is partizan", solving.brief(game)))
        .hint("ask a position for `outcome(g, misere)`, or in normal play for its `value`")
}

fn last_heap(solving: &Solving, limit: Value) -> Result<u64> {
    limit.int().and_then(|limit| limit.try_into().ok()).ok_or_else(|| {
        Fault::new(format!("the limit is the last heap to compute, and cannot be {}", solving.brief(limit)))
            .hint("write a heap's size, as in `limit = 20`")
    })
}

/// Kept.
fn positions(solving: &mut Solving, game: Value) -> Result<Vec<Value>> {
    const WANTED: &str = "a heap game, a position or a list of positions";
    let is_many = matches!(game.sort(), Sort::List | Sort::Set);
    let (mut positions, mut items) = (vec![], solving.heap.cursor(game).filter(|_| is_many));
    let mut single = Some(game).filter(|_| !is_many);
    while let Some(item) = single.take().or_else(|| solving.heap.next(items.as_mut()?)) {
        solving.limits.tick(4)?;
        let position = if item == Value::Int(0) { Some(Value::EMPTY) } else { solving.as_position(item)? };
        let Some(position) = position else {
            return Err(match item {
                _ if is_many => solving
                    .mismatch("`quotient`", "positions in its list", item)
                    .hint("write, for example, `quotient([kayles(5), nim(4)])`"),
                _ if item.sort() == Sort::Number => solving
                    .mismatch("`quotient`", WANTED, item)
                    .hint("to divide and round down, write `a // b`"),
                Value::Ruleset(ruleset) => no_heap_game(solving, ruleset),
                Value::Family(_) => solving
                    .mismatch("`quotient`", WANTED, item)
                    .hint("give its rules, as in `quotient(octal(\"0.77\"))`"),
                _ => solving
                    .mismatch("`quotient`", WANTED, item)
                    .hint("write `quotient(kayles)` or `quotient(nim(3, 5))`"),
            });
        };
        positions.push(solving.heap.keep(position)?);
    }
    Ok(positions)
}

fn no_heap_game(solving: &Solving, ruleset: RulesetId) -> Fault {
    let usage = solving.heap.ruleset(ruleset).game.position.usage(&solving.brief(Value::Ruleset(ruleset)));
    Fault::new(format!("{usage} is no heap game: its position is not one `nat`"))
        .hint("any game has a quotient of some positions, as in `quotient(wythoff(2, 2))`")
}

/// The limit, with the last quotient that was proved.
fn stopped(solving: &Solving, game: Value, verified: &Verified, fault: Fault) -> Fault {
    let (size, growth) = (text::size(&verified.quotient), text::growth(solving, verified).join(" "));
    let (subject, hint) = match &verified.pretence {
        Pretence::Heaps { last, .. } => {
            let hint = format!(
                "`quotient({}, limit = {last})` shows it; the next may be infinite",
                solving.brief(game)
            );
            (format!("for the heaps up to {last}"), hint)
        }
        Pretence::Components(components) => {
            let proved = verified.quotient.pretend.len();
            let next = components.get(proved).map_or("the rest".to_owned(), |&own| solving.brief(own));
            let subject = format!("for the first {proved} of {} components", components.len());
            (subject, format!("with {next} the quotient may be infinite"))
        }
    };
    let fault = fault.note(format!("the last quotient that was proved is {subject}: its order is {size}"));
    if growth.is_empty() { fault } else { fault.note(format!("the order grew to {growth}")) }.first_hint(hint)
}
