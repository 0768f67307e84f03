//! The options of a position, each with the rules that lead there.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::naming::name;
use crate::diagnostic::{Cause, Result};
use crate::eval::{Move, Movers};
use crate::limits::with_stack;
use crate::solve::Solving;
use crate::theory::exact::Whole;
use crate::theory::{Compound, Player};
use crate::value::{Copies, Value};

/// The pieces that move, each with the binding of the `move` line that moves it.
pub type Way = Vec<Rc<(Value, Move)>>;

/// Each kept option of the player, with the first way to it.
pub fn ways(solving: &mut Solving, position: Value, player: Player) -> Result<IndexMap<Value, Way>> {
    let mut ways = IndexMap::new();
    if solving.has_ended(position)? {
        return Ok(ways);
    }
    let Value::Compound(compound) = position else {
        for tried in solving.moves_of(position, player)? {
            if let Ok(option) = tried.target {
                ways.entry(option).or_insert_with(|| vec![Rc::new((position, tried))]);
            }
        }
        return Ok(ways);
    };
    let (kind, pieces) = (compound.kind(), solving.heap.summands(position)?);
    // What the pieces so far may have become. Equal pieces give equal states, which are merged.
    let mut states = IndexMap::from([(vec![], Way::new())]);
    for &piece in &pieces {
        let is_rest = compound.is_counted() && piece.is_sum();
        let own = if is_rest { IndexMap::new() } else { with_stack(|| self::ways(solving, piece, player))? };
        let stay = (may_stay(kind) || own.is_empty()).then_some((&piece, const { &Way::new() }));
        for (so_far, way) in std::mem::take(&mut states) {
            let moves = own.iter().filter(|_| !kind.moves_in_one() || way.is_empty());
            for (&next, step) in moves.chain(stay) {
                solving.limits.tick(8 + so_far.len() as u64)?;
                let mut state = [&so_far[..], &[(next, !step.is_empty())]].concat();
                state.sort_by(|a, b| solving.heap.order(a.0, b.0).then(a.1.cmp(&b.1)));
                states.entry(state).or_insert_with(|| [&way[..], step].concat());
            }
        }
    }
    for (state, way) in states.into_iter().filter(|(_, way)| !way.is_empty()) {
        let option =
            solving.heap.compound(kind, &state.iter().map(|&(piece, _)| piece).collect::<Vec<_>>())?;
        ways.entry(solving.heap.keep(option)?).or_insert(way);
    }
    Ok(ways)
}

/// Whether a component that has a move need not make it.
pub fn may_stay(kind: Compound) -> bool {
    !matches!(kind, Compound::Conjunctive | Compound::Continued)
}

/// The names of the pieces' moves.
pub fn way_name(solving: &Solving, way: &Way) -> String {
    let names = way.iter().map(|step| name(solving, &step.1.variables));
    names.filter(|name| !name.is_empty()).collect::<Vec<_>>().join("; ")
}

/// One way to a kept option. It is empty if that takes long to find, or meets an error in the rules of another move.
pub fn way_to(solving: &mut Solving, position: Value, option: Value, player: Player) -> Result<Way> {
    match solving.within_budget(|solving| find_way(solving, position, option, player)) {
        Err(fault) if fault.cause() == Cause::Error => Ok(vec![]),
        found => Ok(found?.known().unwrap_or_default()),
    }
}

fn find_way(solving: &mut Solving, position: Value, option: Value, player: Player) -> Result<Option<Way>> {
    let Value::Compound(compound) = position else {
        solving.foresee_options(position)?;
        let mut way = None;
        solving.each_tried_by(position, Movers::Only(player), None, |tried| {
            way = (tried.target == Ok(option)).then(|| vec![Rc::new((position, tried))]);
            way.is_none()
        })?;
        return Ok(way);
    };
    let (kind, before) = (compound.kind(), solving.heap.components(position));
    let mut after = Vec::from_iter(solving.heap.spread(kind, option));
    if option == Value::EMPTY {
        // Each component has become `empty`, and no trace of their number stays.
        after[0].count = before.iter().map(|copies| &copies.count).sum();
    }
    solving.limits.tick((before.len() + after.len()) as u64)?;
    if !kind.moves_in_one() {
        let pieces = solving.heap.pieces(position)?;
        return share_out(solving, kind, &pieces, &after, false);
    }
    let (taken, added) = (surplus(&before, &after), surplus(&after, &before));
    let movers = match &taken[..] {
        // A piece that leaves itself among others does not seem to be taken.
        [] => before,
        [only] if only.count == Whole::ONE => taken.clone(),
        _ => vec![],
    };
    for Copies { piece, .. } in movers {
        let parts: Vec<_> =
            added.iter().cloned().chain(taken.is_empty().then(|| Copies::one(piece))).collect();
        let target = solving.heap.compound_of(kind, &parts).and_then(|target| solving.heap.keep(target))?;
        if let Some(way) = with_stack(|| find_way(solving, piece, target, player))? {
            return Ok(Some(way));
        }
    }
    Ok(None)
}

/// Moves in the pieces, each in turn, that together leave just these. Such a compound is impartial.
fn share_out(
    solving: &mut Solving,
    kind: Compound,
    pieces: &[Value],
    left: &[Copies],
    has_moved: bool,
) -> Result<Option<Way>> {
    let Some((&piece, others)) = pieces.split_first() else {
        return Ok((has_moved && left.is_empty()).then(Way::new));
    };
    let attempt = |solving: &mut Solving, next: Value, way: Way| {
        let parts = Vec::from_iter(solving.heap.spread(kind, next));
        solving.limits.tick(8 * left.len() as u64)?;
        if !surplus(&parts, left).is_empty() {
            return Ok(None);
        }
        let rest = surplus(left, &parts);
        let later = with_stack(|| share_out(solving, kind, others, &rest, has_moved || !way.is_empty()))?;
        Ok(later.map(|later| [way, later].concat()))
    };
    if (may_stay(kind) || solving.has_ended(piece)?)
        && let Some(way) = attempt(solving, piece, vec![])?
    {
        return Ok(Some(way));
    }
    solving.foresee_options(piece)?;
    ways(solving, piece, Player::Left)?
        .into_iter()
        .find_map(|(next, way)| attempt(solving, next, way).transpose())
        .transpose()
}

/// The copies that remain once each of the others has cancelled an equal one.
pub fn surplus(own: &[Copies], others: &[Copies]) -> Vec<Copies> {
    let others: FxHashMap<_, _> = others.iter().map(|copies| (copies.piece, &copies.count)).collect();
    let remaining = |Copies { piece, count }: &Copies| {
        let count = others.get(piece).map_or_else(|| count.clone(), |&cancelled| count - cancelled);
        (count > Whole::ZERO).then_some(Copies { piece: *piece, count })
    };
    own.iter().filter_map(remaining).collect()
}
