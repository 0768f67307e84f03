//! A perfect move, found without listing the options of a large compound where that can be done.

use crate::diagnostic::Result;
use crate::report::reading::unless_cyclic;
use crate::solve::{Figure, Measure, Solving};
use crate::theory::values::Outcome;
use crate::theory::{Compound, Play, Player};
use crate::value::Value;

/// The part of a bare position's budget that may go to finding the quickest win or the slowest loss.
const SHARE: u64 = 8;

/// The outcome for this player, who is to move.
pub fn prospect(solving: &mut Solving, position: Value, player: Player, play: Play) -> Result<Outcome> {
    solving.either(
        position,
        |solving| solving.outcome(position, play),
        |solving| Ok(if solving.wins_first(position, player, play)? { Outcome::Bad } else { Outcome::Good }),
    )
}

/// A kept option that keeps the outcome. `None` if the player has no move.
pub fn strategy(solving: &mut Solving, position: Value, player: Player, play: Play) -> Result<Option<Value>> {
    solving.either(
        position,
        |solving| impartial(solving, position, play),
        |solving| partizan(solving, position, player, play),
    )
}

/// A win needs only outcomes. The best by value is tried first, if that is quick to find.
fn partizan(solving: &mut Solving, position: Value, player: Player, play: Play) -> Result<Option<Value>> {
    let best = |solving: &mut Solving| {
        Ok(unless_cyclic(solving, position, |solving| solving.best_of(position, player))?.flatten())
    };
    let best = if play == Play::Normal { solving.within_share(SHARE, best)?.known() } else { None };
    let options: Vec<_> = best.into_iter().chain(solving.options_of(position, player)?).collect();
    if solving.wins_first(position, player, play)?
        && let found @ Some(_) = solving.first_win(&options, player, play)?
    {
        return Ok(found);
    }
    Ok(options.first().copied())
}

fn impartial(solving: &mut Solving, position: Value, play: Play) -> Result<Option<Value>> {
    if solving.has_ended(position)? {
        return Ok(None);
    }
    let outcome = solving.outcome(position, play)?;
    if let Figure::Known(best) = solving.within_share(SHARE, |solving| solving.best(position, play))? {
        return Ok(Some(best));
    }
    if outcome == Outcome::Good {
        return any_option(solving, position).map(Some);
    }
    if outcome == Outcome::Draw {
        return solving.drawing_move(position, play);
    }
    // Where play can go round, a move that merely keeps the win might never bring it nearer.
    let ends =
        solving.within_share(SHARE, |solving| Ok(solving.finite_value(position, Measure::Finite)?.ok()))?;
    if ends == Figure::Absent || ends == Figure::LeftOut && solving.may_be_endless(position) {
        let has_law = play == Play::Normal && (position.is_sum() || matches!(position, Value::Atom(_)));
        return if has_law { solving.progress(position) } else { solving.best(position, play) };
    }
    match by_components(solving, position, play)? {
        Some(option) if solving.is_good(option, play)? => Ok(Some(option)),
        _ => Ok(solving.good_options(position, play, 1)?.pop()),
    }
}

/// The move that the laws suggest where a player moves in many components at once.
fn by_components(solving: &mut Solving, position: Value, play: Play) -> Result<Option<Value>> {
    let Value::Compound(compound) = position else { return Ok(None) };
    let (kind, mut pieces) = (compound.kind(), solving.heap.summands(position)?);
    let within = if kind == Compound::Selective { Play::Normal } else { play };
    for piece in &mut pieces {
        let next = match kind {
            Compound::Disjunctive | Compound::Diminished => return Ok(None),
            Compound::Conjunctive => solving.best(*piece, play)?,
            Compound::Continued => most_suspense(solving, *piece, play)?,
            _ if solving.is_good(*piece, within)? => None,
            _ => solving.good_options(*piece, within, 1)?.pop(),
        };
        *piece = next.unwrap_or(*piece);
    }
    let option = solving.heap.compound(kind, &pieces)?;
    solving.heap.keep(option).map(|option| Some(option).filter(|&option| option != position))
}

fn most_suspense(solving: &mut Solving, position: Value, play: Play) -> Result<Option<Value>> {
    let mut ranked = vec![];
    for option in solving.options(position)? {
        ranked.push((solving.suspense(option, play)?.delay(play), option));
    }
    Ok(ranked.into_iter().min_by_key(|&(rank, _)| rank).map(|(_, option)| option))
}

fn any_option(solving: &mut Solving, position: Value) -> Result<Value> {
    if position.is_counted() {
        return Ok(solving.options(position)?.first().copied().unwrap_or(position));
    }
    let mut first = position;
    solving.each_option(position, |solving, option| {
        first = solving.heap.keep(option)?;
        Ok(false)
    })?;
    Ok(first)
}
