//! Built-ins that take positions apart and put them together.

use super::types::{Given, Position};
use crate::diagnostic::Result;
use crate::theory::Compound;
use crate::value::Value;

pub fn pieces(Given { ev, .. }: &mut Given, Position(position): Position) -> Result<Value> {
    let pieces = ev.heap.pieces(position)?;
    ev.limits.tick(pieces.len() as u64)?;
    ev.heap.list(&pieces)
}

pub fn compound(given: &mut Given, kind: Compound, games: Value) -> Result<Position> {
    let games = given.items(games)?.into_iter().map(|game| given.ev.position(given.oracle, game));
    let games = games.collect::<Result<Vec<_>>>()?;
    given.ev.refuse_partizan(kind, &games)?;
    given.ev.heap.compound(kind, &games).map(Position)
}
