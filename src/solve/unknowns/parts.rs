//! Targets that are sums: over the parts of a split, or written out.

use std::rc::Rc;

use super::diagram::Diagram;
use super::reader::Reader;
use super::unknown::{Parted, Split, Unknown};
use crate::ir::{Clause, Expr, Slot};
use crate::solve::attempt::{Attempt, refuse, unfit};
use crate::value::Value;

const NO_SPLIT: &str = "is a sum, but not of the parts of one set";

impl Reader<'_, '_> {
    /// `[item for slot in parts tests]`.
    pub fn each_part(
        &mut self,
        parts: Rc<Parted>,
        slot: Slot,
        tests: &[Clause],
        item: &Expr,
    ) -> Attempt<Unknown> {
        for clause in tests {
            match clause {
                Clause::If(test) if self.solving.fragment(test).slots.iter().all(|&own| own == slot) => {
                    self.sift(&parts.whole, slot, test)?
                }
                _ => return refuse(clause.expr().span, "picks parts by more than their size"),
            }
        }
        self.frame[slot] = Unknown::Part(parts.clone());
        let is_own = |argument: &Unknown| matches!(argument, Unknown::Part(part) if Rc::ptr_eq(part, &parts));
        match self.read(item)? {
            Unknown::Piece(arguments) if arguments.iter().any(is_own) => Ok(Unknown::Pieces(arguments)),
            _ => unfit("does more with the parts than to make each a position"),
        }
    }

    /// The most cells in a part that any test has left out.
    pub fn most_dropped(&self) -> usize {
        self.dropped.values().copied().max().unwrap_or(0)
    }

    /// Finds the largest part that fails a test of its size.
    fn sift(&mut self, whole: &Unknown, slot: Slot, test: &Expr) -> Attempt<()> {
        let address = std::ptr::from_ref(test).addr();
        if self.dropped.contains_key(&address) {
            return Ok(());
        }
        let (of_size, mut dropped) =
            (if let Unknown::Set(_) = whole { Unknown::OfSize } else { Unknown::BoardOfSize }, 0);
        for size in 1..=self.cells {
            self.frame[slot] = of_size(size);
            // It is read but once, so it must not fail wherever it is reached.
            let outer = std::mem::replace(&mut self.reach, Diagram::TRUE);
            if self.read(test).and_then(|test| self.truth(&test))? != Diagram::TRUE {
                dropped = size;
            }
            self.reach = outer;
        }
        self.dropped.insert(address, dropped);
        Ok(())
    }

    /// The sum of positions that differ in one set, as a split of the union of those.
    pub fn sum_of(&mut self, positions: &[Unknown]) -> Attempt<Unknown> {
        let (mut arguments, mut members, mut pieces) = (None::<(usize, Rc<[Unknown]>)>, vec![], vec![]);
        for position in positions {
            let Unknown::Position(own) = position else { return unfit(NO_SPLIT) };
            let Some(place) = own.iter().position(|argument| argument.known().is_none()) else {
                return unfit(NO_SPLIT);
            };
            let (first_place, first) = arguments.get_or_insert((place, own.clone()));
            let is_shared = |other: usize| {
                other == place || own[other].known().is_some_and(|known| first[other].known() == Some(known))
            };
            if *first_place != place || !(0..own.len()).all(is_shared) {
                return unfit(NO_SPLIT);
            }
            match &own[place] {
                Unknown::Set(own) => {
                    members.extend_from_slice(own);
                    pieces.push(self.all_of(own)?);
                }
                Unknown::Part(part)
                    if let (Unknown::Set(own), Split::Among(sets)) = (&part.whole, part.split) =>
                {
                    members.extend_from_slice(own);
                    pieces.extend(self.solving.heap.iter(sets));
                }
                _ => return unfit(NO_SPLIT),
            }
        }
        let Some((place, arguments)) = arguments else { return unfit(NO_SPLIT) };
        members.sort_by(|a: &(Value, _), b| self.solving.heap.order(a.0, b.0));
        if members.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return unfit("may put one cell into two pieces");
        }
        let (pieces, mut arguments) = (self.solving.heap.list(&pieces)?, arguments.to_vec());
        let split = Split::Among(self.solving.heap.keep(pieces)?);
        arguments[place] = Unknown::Part(Parted { whole: Unknown::Set(members.into()), split }.into());
        Ok(Unknown::Position(arguments.into()))
    }
}
