//! The heaps of a heap game from 0 up, as the parts of a quotient, and the period that extends it to all.
//!
//! The theorems on Grundy values show that, past some heap, n and n + period have options with the same values. That
//! holds for the elements of any monoid. Two such heaps are then alike in every sum, so the later one adds nothing.

use crate::diagnostic::{Fault, Result};
use crate::limits::Limits;
use crate::solve::dense::{prove_recurrence, stand_in};
use crate::solve::shape::{Recurrence, Theorem};
use crate::solve::{Proof, Solving};
use crate::theory::exact::Whole;
use crate::theory::quotient::{Element, Growth, Options, Part};
use crate::value::{RulesetId, Site, Value};

pub struct Ladder {
    pub ruleset: RulesetId,
    /// That of each heap.
    pub parts: Vec<Part>,
    /// With the least heap that is a position.
    recurrence: Option<(Recurrence, usize)>,
    /// With the order of the quotient in which it holds. A larger one may tell more heaps apart.
    proof: Option<(Proof, usize)>,
    /// How many heaps there were when one was last sought.
    tried: usize,
}

impl Ladder {
    pub fn has_theorem(&self) -> bool {
        self.recurrence.is_some()
    }

    pub fn period(&self, growth: &Growth) -> Option<Proof> {
        self.proof.filter(|&(_, order)| order == growth.quotient().order()).map(|(proof, _)| proof)
    }

    pub fn element(&self, heap: &Whole, growth: &Growth) -> Option<Element> {
        let heap = match self.period(growth) {
            Some(proof) => proof.reduce(stand_in(heap, proof.period) as u64) as usize,
            None => heap.try_into().ok()?,
        };
        growth.quotient().pretend.get(*self.parts.get(heap)? as usize).copied()
    }

    /// All the heaps are proved.
    fn seek_period(&mut self, growth: &Growth, limits: &mut Limits) -> Result<()> {
        let Some((recurrence, first)) = self.recurrence else { return Ok(()) };
        let quotient = growth.quotient();
        let elements: Vec<_> =
            self.parts.iter().skip(first).map(|&own| quotient.pretend[own as usize]).collect();
        let proof = prove_recurrence(recurrence, first as u64, &elements, limits)?;
        (self.proof, self.tried) = (proof.map(|proof| (proof, quotient.order())), self.parts.len());
        Ok(())
    }
}

impl Solving<'_> {
    /// One with no heap yet.
    pub(super) fn ladder(&mut self, ruleset: RulesetId) -> Result<Ladder> {
        // Abridged rules keep the Grundy values of the options, but not the options.
        let recurrence = match self.shape(ruleset)?.filter(|shape| !shape.rules.is_abridged) {
            Some(shape) if let Some(Theorem::Recurrence(recurrence)) = shape.theorem(&self.limits)? => {
                Some((recurrence, usize::try_from(shape.rules.axes[0].least).unwrap_or(usize::MAX)))
            }
            _ => None,
        };
        Ok(Ladder { ruleset, parts: vec![], recurrence, proof: None, tried: 0 })
    }

    /// The ruleset and size of a position that is one heap.
    pub(super) fn as_heap(&self, piece: Value) -> Option<(RulesetId, Whole)> {
        let Value::Atom(node) = piece else { return None };
        let Site::Rules(ruleset, size) = self.heap.site(node) else { return None };
        self.heap
            .ruleset(ruleset)
            .game
            .position
            .takes_heaps()
            .then(|| Some((ruleset, self.heap.as_whole(size)?)))?
    }

    /// Adds heaps until the quotient has this one, or a period.
    pub(super) fn climb(&mut self, ladder: &mut Ladder, last: u64, growth: &mut Growth) -> Result<()> {
        loop {
            growth.prove(&mut self.limits)?;
            let count = ladder.parts.len();
            let is_done = count as u64 > last;
            // Trying is cheap beside an eighth more heaps.
            if ladder.period(growth).is_none() && (is_done || count > ladder.tried + ladder.tried / 8) {
                ladder.seek_period(growth, &mut self.limits)?;
            }
            if is_done || ladder.period(growth).is_some() {
                return Ok(());
            }
            self.limits.advance("heaps", count as u64, None);
            let options = self.next_rung(ladder)?;
            ladder.parts.push(growth.next_part());
            growth.push(options);
        }
    }

    /// The options of the next heap. One that is no position has none.
    fn next_rung(&mut self, ladder: &Ladder) -> Result<Options> {
        self.limits.tick(16)?;
        let size = ladder.parts.len() as i64;
        let Some(heap) = self.position_at(ladder.ruleset, &[Value::Int(size)])? else {
            return Ok(Options::default());
        };
        self.numbered_options(heap, |solving, piece| match piece {
            Value::Atom(node)
                if let Site::Rules(ruleset, Value::Int(smaller)) = solving.heap.site(node)
                    && ruleset == ladder.ruleset
                    && smaller < size =>
            {
                Ok(Some(ladder.parts[smaller as usize]))
            }
            _ if piece == heap => Err(solving.cyclic(&[heap, heap])),
            _ if solving.has_ended(piece)? => Ok(None),
            _ => Err(solving.stray(ladder.ruleset, heap, piece)),
        })
    }

    fn stray(&self, ruleset: RulesetId, heap: Value, piece: Value) -> Fault {
        let what = match self.as_heap(piece) {
            Some((own, _)) if own == ruleset => "a larger heap",
            _ => "not one of its heaps",
        };
        let [name, heap, piece] = [Value::Ruleset(ruleset), heap, piece].map(|own| self.brief(own));
        Fault::new(format!("{name} is no heap game: a move from {heap} leaves {piece}, which is {what}"))
            .note("the moves of a heap game lead to sums of its smaller heaps")
            .hint(format!("any game without a cycle has a quotient of positions, as in `quotient({heap})`"))
    }
}
