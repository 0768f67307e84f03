//! Built-ins on the values of partizan games.

use super::types::{Given, Position, Short};
use crate::diagnostic::{Fault, Result};
use crate::eval::Question;
use crate::ir::QuestionKind;
use crate::theory::exact::{Rational, Whole};
use crate::theory::{Play, Player};
use crate::value::{Sort, Value};

pub fn form(given: &mut Given, lefts: Value, rights: Value) -> Result<Short> {
    let (lefts, rights) = (all_values(given, lefts)?, all_values(given, rights)?);
    given.ev.heap.shorts.of(&lefts, &rights, &mut given.ev.limits)
}

fn all_values(given: &mut Given, games: Value) -> Result<Vec<Short>> {
    let games = given.items(games)?;
    games.into_iter().map(|game| given.ev.short_of(given.oracle, "a form", game)).collect()
}

pub fn star(Given { ev, .. }: &mut Given, n: Whole) -> Result<Short> {
    if n < Whole::ZERO {
        return Err(Fault::new("`star` needs a number from 0 up").hint("a nimber is its own negative"));
    }
    Ok(ev.heap.shorts.nimber(&n))
}

pub fn pm(Given { ev, .. }: &mut Given, x: Short) -> Result<Short> {
    let negative = ev.heap.shorts.negate(x);
    ev.heap.shorts.of(&[x], &[negative], &mut ev.limits)
}

pub fn tiny(given: &mut Given, x: Short) -> Result<Short> {
    miny(given, x).map(|miny| given.ev.heap.shorts.negate(miny))
}

pub fn miny(Given { ev, .. }: &mut Given, x: Short) -> Result<Short> {
    let threat = ev.heap.shorts.of(&[x], &[Short::ZERO], &mut ev.limits)?;
    ev.heap.shorts.of(&[threat], &[Short::ZERO], &mut ev.limits)
}

pub fn position(Given { ev, .. }: &mut Given, x: Short) -> Result<Position> {
    ev.played(x).map(Position)
}

pub fn confused(Given { ev, .. }: &mut Given, g: Short, h: Short) -> Result<bool> {
    Ok(!ev.heap.shorts.at_most(g, h, &mut ev.limits)? && !ev.heap.shorts.at_most(h, g, &mut ev.limits)?)
}

pub fn incentives(Given { ev, .. }: &mut Given, g: Short, player: Option<Player>) -> Result<Value> {
    let player = player.ok_or_else(|| {
        Fault::new("`incentives` needs a player")
            .hint("write `incentives(v, left)` or `incentives(v, right)`")
    })?;
    let incentives = ev.heap.shorts.incentives(g, player, &mut ev.limits)?;
    ev.short_list(&incentives)
}

pub fn left_stop(Given { ev, .. }: &mut Given, g: Short) -> Result<Rational> {
    Ok(ev.heap.shorts.stop(g, Player::Left))
}

pub fn right_stop(Given { ev, .. }: &mut Given, g: Short) -> Result<Rational> {
    Ok(ev.heap.shorts.stop(g, Player::Right))
}

pub fn mean(Given { ev, .. }: &mut Given, g: Short) -> Result<Rational> {
    ev.heap.shorts.mean(g, &mut ev.limits)
}

pub fn temperature(Given { ev, .. }: &mut Given, g: Short) -> Result<Rational> {
    ev.heap.shorts.temperature(g, &mut ev.limits)
}

pub fn cool(given: &mut Given, g: Short, t: Rational) -> Result<Short> {
    check_temperature(given, &t)?;
    given.ev.heap.shorts.cool(g, &t, &mut given.ev.limits)
}

pub fn heat(given: &mut Given, g: Short, t: Rational) -> Result<Short> {
    check_temperature(given, &t)?;
    given.ev.heap.shorts.heat(g, &t, &mut given.ev.limits)
}

fn check_temperature(given: &mut Given, t: &Rational) -> Result<()> {
    let value = given.ev.heap.rational(t)?;
    if t.numerator < Whole::ZERO {
        let message =
            format!("{} needs a temperature from 0 up, not {}", given.name(), given.ev.brief(value));
        return Err(Fault::new(message).hint("`cool` makes a game colder by t, and `heat` hotter"));
    }
    given.take::<Short>(value).map(drop)
}

pub fn reduced(Given { ev, .. }: &mut Given, g: Short) -> Result<Short> {
    ev.heap.shorts.reduced(g, &mut ev.limits)
}

pub fn atomic_weight(Given { ev, .. }: &mut Given, g: Short) -> Result<Short> {
    if let Some(weight) = ev.heap.shorts.atomic_weight(g, &mut ev.limits)? {
        return Ok(weight);
    }
    let value = ev.heap.short_value(g)?;
    let fault =
        Fault::new("`atomic_weight` needs an all-small value").label(format!("got {}", ev.brief(value)));
    Err(fault.hint("test with `is_all_small`; of other values, ask for `mean` and `temperature`"))
}

pub fn is_number(Given { ev, .. }: &mut Given, g: Short) -> Result<bool> {
    Ok(ev.heap.shorts.is_number(g))
}

pub fn is_nimber(Given { ev, .. }: &mut Given, g: Short) -> Result<bool> {
    Ok(ev.heap.shorts.as_nimber(g).is_some())
}

pub fn is_infinitesimal(Given { ev, .. }: &mut Given, g: Short) -> Result<bool> {
    Ok(ev.heap.shorts.is_infinitesimal(g))
}

pub fn is_all_small(Given { ev, .. }: &mut Given, g: Short) -> Result<bool> {
    Ok(ev.heap.shorts.is_all_small(g))
}

pub fn ordinal_sum(given: &mut Given, g: Value, h: Short) -> Result<Short> {
    if !matches!(g.sort(), Sort::Position | Sort::Ruleset) {
        given.take::<Short>(g)?;
    }
    let mut options = |player| {
        let question = Question { kind: QuestionKind::Options, play: Play::Normal, player: Some(player) };
        given.ev.ask(given.oracle, question, g, None).and_then(|options| all_values(given, options))
    };
    let (lefts, rights) = (options(Player::Left)?, options(Player::Right)?);
    given.ev.heap.shorts.ordinal_sum([&lefts, &rights], h, &mut given.ev.limits)
}
