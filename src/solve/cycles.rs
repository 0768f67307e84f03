//! Outcomes and KS values where play can go on for ever.
//!
//! The positions that the search could not settle are gathered, and settled backwards from the
//! others, the quickest wins first. What is never reached that way is a draw.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::laws::apply;
use super::measure::{CYCLIC, Measure};
use super::{Engine, Solver};
use crate::diagnostic::Result;
use crate::theory::Play;
use crate::theory::laws::Law;
use crate::theory::values::{ENDLESS, is_good};
use crate::value::{Node, Value};

#[derive(Default)]
struct Region {
    nodes: IndexSet<Node, FxBuildHasher>,
    members: Vec<Member>,
    /// Values that members will have, unless they get a lower one first.
    offers: BinaryHeap<Reverse<(u64, u32)>>,
}

#[derive(Default)]
struct Member {
    /// A compound with a law hears from its pieces instead of its options.
    law: Option<Law>,
    /// With a law, its result so far; else the longest of the options that are wins for the other side.
    so_far: Option<u64>,
    /// How many it has not heard from.
    silent: u32,
    listeners: Vec<u32>,
    value: Option<u64>,
}

impl Solver {
    /// The outcome or KS value of a position for which the search has met a cycle.
    pub(super) fn retrograde(&mut self, position: Value, measure: Measure) -> Result<u64> {
        if let Some(outcome) = self.outcome_by_ks(position, measure)? {
            return Ok(outcome);
        }
        // An outcome is like the length of a normal game, of which only the parity counts.
        let play = if let Measure::Ks(play) = measure { play } else { Play::Normal };
        let mut region = Region::default();
        region.add(self.heap.node(position)?);
        let mut next = 0;
        while let Some(&node) = region.nodes.get_index(next) {
            self.limits.advance("positions", next as u64, None);
            self.explore(&mut region, next, node, measure, play)?;
            next += 1;
        }
        while let Some(Reverse((value, index))) = region.offers.pop() {
            let member = &mut region.members[index as usize];
            if member.value.is_none() {
                member.value = Some(value);
                let listeners = std::mem::take(&mut member.listeners);
                self.limits.tick(1 + listeners.len() as u64)?;
                listeners.into_iter().try_for_each(|listener| region.tell(listener as usize, value, play))?;
            }
        }
        let table = &mut self.host.tables[measure.index()];
        for (&node, member) in region.nodes.iter().zip(&region.members) {
            table.set(
                node,
                member
                    .value
                    .map_or(ENDLESS, |value| if let Measure::Ks(_) = measure { value } else { value % 2 }),
            );
        }
        Ok(table.get(region.nodes[0]))
    }

    fn explore(
        &mut self,
        region: &mut Region,
        index: usize,
        node: Node,
        measure: Measure,
        play: Play,
    ) -> Result<()> {
        let position = self.heap.position(node);
        region.members[index].law = self.ks_law(position, measure);
        let sources = match position {
            Value::Compound(pieces) if region.members[index].law.is_some() => {
                self.heap.items(pieces).to_vec()
            }
            _ => self.distinct_options(position)?,
        };
        region.members[index].silent = sources.len() as u32;
        // A compound may have ended although a cycle in one of its pieces kept the search from seeing that.
        if sources.is_empty() {
            region.offers.push(Reverse(((measure == Measure::Outcome(Play::Misere)).into(), index as u32)));
        }
        for source in sources {
            self.limits.tick(2)?;
            let value = match self.settle(source, measure)? {
                CYCLIC.. => self.outcome_by_ks(source, measure)?,
                value => Some(value),
            };
            match value {
                Some(ENDLESS) => {}
                Some(value) => region.tell(index, value, play)?,
                None => {
                    let source = self.without_ended_pieces(source)?;
                    let source = region.add(self.heap.node(source)?);
                    region.members[source].listeners.push(index as u32);
                }
            }
        }
        Ok(())
    }

    /// A game that splits on its way round a cycle would otherwise gather ended pieces without end.
    fn without_ended_pieces(&mut self, position: Value) -> Result<Value> {
        let (Value::Compound(pieces), Engine::Auto) = (position, self.host.engine) else {
            return Ok(position);
        };
        let mut live = vec![];
        for piece in self.heap.items(pieces).to_vec() {
            if pieces.kind().is_short() || !self.has_ended(piece)? {
                live.push(piece);
            }
        }
        self.heap.compound(pieces.kind(), &live)
    }

    fn ks_law(&self, position: Value, measure: Measure) -> Option<Law> {
        match (position, measure, self.host.engine) {
            (Value::Compound(pieces), Measure::Ks(_), Engine::Auto) => measure.law(pieces.kind()),
            _ => None,
        }
    }

    /// Of the laws, only those of KS values hold with cycles.
    fn outcome_by_ks(&mut self, position: Value, measure: Measure) -> Result<Option<u64>> {
        let Measure::Outcome(play) = measure else { return Ok(None) };
        let ks = Measure::Ks(play);
        self.ks_law(position, ks).map(|_| Ok(ks.outcome(self.value(position, ks)?))).transpose()
    }
}

impl Region {
    fn add(&mut self, node: Node) -> usize {
        let (index, is_new) = self.nodes.insert_full(node);
        self.members.extend(is_new.then(Member::default));
        index
    }

    /// Tells a member the value of one of its options or pieces.
    fn tell(&mut self, index: usize, value: u64, play: Play) -> Result<()> {
        let member = &mut self.members[index];
        let offer = match member.law {
            Some(law) => {
                member.silent -= 1;
                let so_far = *member
                    .so_far
                    .insert(member.so_far.map_or(Ok(value), |so_far| apply(law, so_far, value))?);
                if member.silent == 0 { so_far } else { law(so_far, ENDLESS) }
            }
            None if is_good(value, play) => value + 1,
            None => {
                member.silent -= 1;
                let longest = *member.so_far.insert(member.so_far.unwrap_or(0).max(value));
                if member.silent == 0 { longest + 1 } else { ENDLESS }
            }
        };
        if offer != ENDLESS && member.value.is_none() {
            self.offers.push(Reverse((offer, index as u32)));
        }
        Ok(())
    }
}
