//! The search of a placement game, given only which move kills which.
//!
//! A position is a set of live moves, and its parts are the components of that [`graph`]. The [`search`] works in a
//! [`frame`], [`narrow`] or [`wide`], which makes moves on sets of bits. Its [`index`] gives each part a [`key`] that
//! spells out its shape, in [`lanes`] if it is small, and so finds it in the [`table`]. [`shapes`] runs a search
//! to its end, with a [`worker`] for each thread. Before any of that, a [`mirror`] may give the answer.
//! [`kept`] is the way to the cache. Where the moves have players, the search is that of [`partizan`].

mod frame;
mod graph;
mod index;
mod kept;
mod key;
mod lanes;
mod mirror;
mod narrow;
mod partizan;
mod search;
mod shapes;
mod table;
#[cfg(test)]
mod tests;
mod wide;
mod worker;

use self::graph::{Graph, Link};
pub use self::partizan::Values;
use self::search::{Goal, Root};
use self::shapes::Inquiry;
pub use self::shapes::Shapes;
use self::table::{Entry, Fact};
use crate::diagnostic::{Cause, Fault, Result};
use crate::limits::Limits;
use crate::theory::Player;
use crate::theory::partizan::{Short, Shorts};

/// A smaller part is searched in less time than it takes to look for a mirror.
const MIRRORED: usize = 24;

pub struct Kernel {
    graph: Graph,
    /// The components of the whole game, and for each move the one that it is in.
    components: Vec<Vec<usize>>,
    homes: Vec<usize>,
    positions: u64,
    has_uncounted_positions: bool,
}

impl Kernel {
    /// `kills[a]` lists, in ascending order, the moves that `a` kills, with `a` itself. An impartial game has no `players`.
    pub fn new(kills: &[Vec<u32>], players: &[Player], limits: &mut Limits) -> Result<Self> {
        if kills.len() >= Link::MOST {
            return Err(
                Fault::caused(Cause::Limit, "the game has too many moves").hint("ask for a smaller case")
            );
        }
        limits.reserve(kills.iter().map(|killed| 8 + killed.len() as u64).sum(), 12, "the graph of moves")?;
        let graph = Graph::new(kills, players);
        let (components, mut homes) = (graph.components(0..graph.len()), vec![0; graph.len()]);
        for (home, component) in components.iter().enumerate() {
            component.iter().for_each(|&a| homes[a] = home);
        }
        Ok(Self { graph, components, homes, positions: 0, has_uncounted_positions: false })
    }

    /// The Grundy value of the position in which just these moves are left.
    pub fn grundy(&mut self, live: &[u32], shapes: &mut Shapes, limits: &mut Limits) -> Result<u32> {
        Ok(self.ask(live, Goal::Value, shapes, limits)?.unwrap_or_default())
    }

    /// Whether that value is `value`.
    pub fn equals(
        &mut self,
        live: &[u32],
        value: u32,
        shapes: &mut Shapes,
        limits: &mut Limits,
    ) -> Result<bool> {
        Ok(self.ask(live, Goal::Is(value), shapes, limits)? == Some(value))
    }

    /// The canonical form of such a position of a partizan game.
    pub fn short(
        &mut self,
        live: &[u32],
        values: &mut Values,
        shorts: &mut Shorts,
        limits: &mut Limits,
    ) -> Result<Short> {
        self.ask_partizan(live, values, shorts, limits, |inquiry, parts| inquiry.sum(parts))
    }

    /// Whether the player wins it, moving first.
    pub fn wins(
        &mut self,
        live: &[u32],
        player: Player,
        values: &mut Values,
        shorts: &mut Shorts,
        limits: &mut Limits,
    ) -> Result<bool> {
        self.ask_partizan(live, values, shorts, limits, |inquiry, parts| inquiry.wins(parts, player))
    }

    fn ask_partizan<T>(
        &mut self,
        live: &[u32],
        values: &mut Values,
        shorts: &mut Shorts,
        limits: &mut Limits,
        question: impl FnOnce(&mut partizan::Inquiry, &[Graph]) -> Result<T>,
    ) -> Result<T> {
        limits.tick(self.graph.weight())?;
        let parts = self.graph.components(live.iter().map(|&a| a as usize));
        let parts = Vec::from_iter(parts.iter().map(|moves| self.graph.part(moves)));
        let mut inquiry = partizan::Inquiry::new(values, shorts, limits);
        let answer = question(&mut inquiry, &parts);
        self.positions += inquiry.positions();
        answer
    }

    /// How many positions have been searched, without those that threads may have shared.
    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// Whether there may have been such positions.
    pub fn has_uncounted_positions(&self) -> bool {
        self.has_uncounted_positions
    }

    /// The position's value, or nothing if the goal is to know whether it is one that it is not.
    fn ask(
        &mut self,
        live: &[u32],
        goal: Goal,
        shapes: &mut Shapes,
        limits: &mut Limits,
    ) -> Result<Option<u32>> {
        let mut inquiry = Inquiry::new(shapes, limits);
        let answer = self.sum(live, goal, &mut inquiry);
        self.positions += inquiry.positions;
        self.has_uncounted_positions |= !inquiry.is_counted();
        answer
    }

    fn sum(&self, live: &[u32], goal: Goal, inquiry: &mut Inquiry) -> Result<Option<u32>> {
        let (mut heap, mut parts) = (0, vec![]);
        for moves in self.graph.components(live.iter().map(|&a| a as usize)) {
            if moves.len() == 1 {
                heap ^= 1;
                continue;
            }
            let part = self.graph.part(&moves);
            inquiry.limits().tick(16 * part.weight())?;
            let entry = inquiry.entry(&mut *self.root(&moves))?;
            parts.push((moves, entry));
        }
        // Equal parts cancel, and all but the largest are solved exactly.
        parts.sort_by_key(|(_, entry)| *entry);
        let mut odd: Vec<_> = parts
            .chunk_by(|a, b| a.1 == b.1)
            .filter(|equal| equal.len() % 2 == 1)
            .map(|equal| &equal[0])
            .collect();
        odd.sort_by_key(|(moves, _)| moves.len());
        for (at, (moves, entry)) in odd.iter().enumerate() {
            let goal = match goal {
                Goal::Is(value) if at + 1 == odd.len() => Goal::Is(value ^ heap),
                _ => Goal::Value,
            };
            let Some(value) = self.settle(moves, *entry, goal, inquiry)?.value() else { return Ok(None) };
            heap ^= value;
        }
        Ok(Some(heap))
    }

    fn settle(&self, moves: &[usize], entry: Entry, goal: Goal, inquiry: &mut Inquiry) -> Result<Fact> {
        if matches!(goal, Goal::Is(value) if value as usize > moves.len()) {
            return Ok(Fact::default());
        }
        if moves.len() >= MIRRORED && inquiry.table().fact(entry).is(0).is_none() {
            let fact = mirror::by_mirror(&self.graph.part(moves).without_twins(), inquiry.limits())?;
            inquiry.table().learn(entry, fact);
        }
        inquiry.settle(entry, goal, || self.root(moves))
    }

    fn root(&self, moves: &[usize]) -> Box<dyn Root> {
        let (part, home) = (self.graph.part(moves), &self.components[self.homes[moves[0]]]);
        let needed = part.needed_moves();
        let part = part.induced(&needed);
        search::thin(&part).unwrap_or_else(|| {
            // A large part may be known only by its set, which takes the same frame for all questions.
            if needed.len() > index::always_shaped(&part) && home.len() <= 4 * needed.len() {
                let at_home = needed.iter().map(|&a| home.partition_point(|&b| b < moves[a]));
                search::within(self.graph.part(home), at_home)
            } else {
                search::within(part, 0..needed.len())
            }
        })
    }
}
