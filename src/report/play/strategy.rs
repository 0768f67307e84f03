//! A perfect move, found without listing the options of a large compound where that can be done.

use crate::diagnostic::Result;
use crate::solve::{BAD, Figure, GOOD, Measure, Solver};
use crate::theory::values::is_good;
use crate::theory::{Compound, Play};
use crate::value::Value;

/// The part of a bare position's budget that may go to finding the quickest win or the slowest loss.
const SHARE: u64 = 8;

/// A kept option that keeps the outcome. `None` if the game has ended.
pub fn strategy(solver: &mut Solver, position: Value, play: Play) -> Result<Option<Value>> {
    if solver.has_ended(position)? {
        return Ok(None);
    }
    let outcome = solver.value(position, Measure::Outcome(play))?;
    if let Figure::Known(best) = solver.within_share(SHARE, |solver| solver.best(position, play))? {
        return Ok(Some(best));
    }
    if outcome == GOOD {
        return any_option(solver, position).map(Some);
    }
    // Where play can go round, a move that merely keeps the win might never bring it nearer.
    let ends =
        solver.within_share(SHARE, |solver| Ok(solver.finite_value(position, Measure::Finite)?.ok()))?;
    if outcome != BAD || ends == Figure::Absent {
        return solver.best(position, play);
    }
    match by_components(solver, position, play)? {
        Some(option) if solver.is_good(option, play)? => Ok(Some(option)),
        _ => Ok(solver.good_options(position, play, 1)?.pop()),
    }
}

/// The move that the laws suggest where a player moves in many components at once.
fn by_components(solver: &mut Solver, position: Value, play: Play) -> Result<Option<Value>> {
    let Value::Compound(compound) = position else { return Ok(None) };
    let (kind, mut pieces) = (compound.kind(), solver.heap.pieces(position));
    let within = if kind == Compound::Selective { Play::Normal } else { play };
    for piece in &mut pieces {
        let next = match kind {
            Compound::Disjunctive | Compound::Diminished => return Ok(None),
            Compound::Conjunctive => solver.best(*piece, play)?,
            Compound::Continued => most_suspense(solver, *piece, play)?,
            _ if solver.is_good(*piece, within)? => None,
            _ => solver.good_options(*piece, within, 1)?.pop(),
        };
        *piece = next.unwrap_or(*piece);
    }
    let option = solver.heap.compound(kind, &pieces)?;
    solver.heap.keep(option).map(|option| Some(option).filter(|&option| option != position))
}

fn most_suspense(solver: &mut Solver, position: Value, play: Play) -> Result<Option<Value>> {
    let mut ranked = vec![];
    for option in solver.options(position)? {
        let suspense = solver.value(option, Measure::Suspense(play))?;
        ranked.push((if is_good(suspense, play) { -(suspense as i64) - 1 } else { suspense as i64 }, option));
    }
    Ok(ranked.into_iter().min_by_key(|&(rank, _)| rank).map(|(_, option)| option))
}

fn any_option(solver: &mut Solver, position: Value) -> Result<Value> {
    let mut first = position;
    solver.each_option(position, |solver, option| {
        first = solver.heap.keep(option)?;
        Ok(false)
    })?;
    Ok(first)
}
