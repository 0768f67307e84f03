//! A move that is given piece by piece, so that a compound's options need not be listed.

use super::piece::MOST_TRIED;
use super::strategy::strategy;
use crate::diagnostic::{Cause, Fault, Result};
use crate::eval::{Movers, Only};
use crate::limits::with_stack;
use crate::report::change::{changed_part, rule};
use crate::report::pictures::shifts;
use crate::report::ways::{Way, may_stay, way_to};
use crate::solve::Solving;
use crate::theory::{Play, Player};
use crate::value::Value;

/// What a move does to one part of a position. A move is a list of these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shift {
    /// The part's place among the [`parts`](crate::Piece::parts) of each compound around it, from the outside in.
    pub path: Vec<usize>,
    /// Source for what it becomes.
    pub to: String,
}

/// A path, and a kept target.
pub type Placed = (Vec<usize>, Value);

/// The kept option that these shifts make, if the rules allow them.
pub fn option_by(
    solving: &mut Solving,
    position: Value,
    turn: &[Placed],
    player: Player,
    play: Play,
) -> Result<Value> {
    shifted(solving, position, turn, &mut |solving, piece, to| {
        let found = is_option(solving, piece, to, player)?;
        // The opponent's own move may lie too far down the list.
        if found == Some(true)
            || found.is_none()
                && strategy(solving, position, player, play)? == Some(unchecked(solving, position, turn)?)
        {
            return Ok(());
        }
        let whose =
            if solving.heap.is_partizan(piece) { format!(" for {}", player.title()) } else { String::new() };
        let [piece, to] = [piece, to].map(|own| solving.brief(own));
        Err(match found {
            Some(_) => Fault::new(format!("there is no move{whose} from {piece} to {to}")),
            None => Fault::new(format!("no move to {to} was found among the first moves of {piece}"))
                .hint("there may be too many to try them all; choose one from the list"),
        })
    })
}

/// The shifts of a move to a kept option: one for each piece that moves, or else one for the whole.
pub fn turn_to(solving: &mut Solving, position: Value, option: Value, way: &Way) -> Result<Vec<Placed>> {
    let mut wanted = shifts(way);
    if wanted.is_empty() {
        let [piece, to] = changed_part(solving, position, option)?;
        wanted.push([solving.heap.keep(piece)?, solving.heap.keep(to)?]);
    }
    let (mut open, mut turn) = (vec![(vec![], position)], vec![]);
    while let Some((path, part)) = open.pop() {
        if let Some(at) = wanted.iter().position(|&[piece, _]| piece == part) {
            turn.push((path, wanted.swap_remove(at)[1]));
        } else if let Value::Compound(_) = part {
            let parts = solving.heap.summands(part)?;
            solving.limits.tick((parts.len() * (1 + path.len())) as u64)?;
            let own = parts.into_iter().enumerate().filter(|(_, own)| !(part.is_counted() && own.is_sum()));
            open.extend(own.rev().map(|(at, own)| ([&path[..], &[at]].concat(), own)));
        }
    }
    // Equal pieces in different compounds may have been mistaken for each other.
    let is_right = match unchecked(solving, position, &turn) {
        Err(fault) if fault.cause() == Cause::Error => false,
        made => made? == option,
    };
    Ok(if is_right { turn } else { vec![(vec![], option)] })
}

fn unchecked(solving: &mut Solving, position: Value, turn: &[Placed]) -> Result<Value> {
    shifted(solving, position, turn, &mut |_, _, _| Ok(()))
}

/// Holds the shifts to the rules of the compounds, and leaves each piece's own move to `check`.
fn shifted(
    solving: &mut Solving,
    position: Value,
    turn: &[Placed],
    check: &mut dyn FnMut(&mut Solving, Value, Value) -> Result<()>,
) -> Result<Value> {
    if solving.has_ended(position)? {
        return Err(Fault::new(format!("there is no move in {}, which has ended", solving.brief(position))));
    }
    if let [(path, to)] = turn
        && path.is_empty()
    {
        return check(solving, position, *to).map(|()| *to);
    }
    let misplaced = || Fault::new("a move must name parts of the position, each once");
    let Value::Compound(compound) = position else { return Err(misplaced()) };
    let (kind, mut parts) = (compound.kind(), solving.heap.summands(position)?);
    let mut within = vec![vec![]; parts.len()];
    for (path, to) in turn {
        let (&at, rest) = path.split_first().ok_or_else(misplaced)?;
        let is_part = parts.get(at).is_some_and(|part| !(position.is_counted() && part.is_sum()));
        within.get_mut(at).filter(|_| is_part).ok_or_else(misplaced)?.push((rest.to_vec(), *to));
    }
    let movers = within.iter().filter(|own| !own.is_empty()).count();
    let mut is_allowed = movers == 1 || movers > 1 && !kind.moves_in_one();
    for (part, own) in parts.iter_mut().zip(&within) {
        if own.is_empty() {
            is_allowed &= may_stay(kind) || solving.has_ended(*part)?;
        } else {
            *part = with_stack(|| shifted(solving, *part, own, check))?;
        }
    }
    if !is_allowed {
        return Err(Fault::new(format!("in a {} compound, {}", kind.name(), rule(kind))));
    }
    let option = solving.heap.compound(kind, &parts)?;
    solving.heap.keep(option)
}

/// `None` if there are too many moves to tell.
fn is_option(solving: &mut Solving, piece: Value, to: Value, player: Player) -> Result<Option<bool>> {
    if let Value::Compound(_) = piece {
        return Ok((!way_to(solving, piece, to, player)?.is_empty()).then_some(true));
    }
    let heap = match solving.heap.parts(to) {
        Some((_, arguments)) if arguments.len() == 1 => solving.heap.as_whole(arguments[0]).map(|own| [own]),
        _ => None,
    };
    let (mut is_found, mut tries) = (false, 0);
    solving.each_tried_by(
        piece,
        Movers::Only(player),
        heap.as_ref().map(|heap| Only::Heaps(heap)),
        |tried| {
            (is_found, tries) = (tried.target == Ok(to), tries + 1);
            !is_found && tries < MOST_TRIED
        },
    )?;
    Ok((is_found || tries < MOST_TRIED).then_some(is_found))
}
