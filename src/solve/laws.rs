//! A compound's value from its components: by a law, or else as that of a reduced compound.

use super::Solver;
use super::measure::{BAD, CYCLIC, GOOD, Measure};
use super::search::Found;
use crate::diagnostic::{Fault, Result};
use crate::theory::laws::{self, Law};
use crate::theory::values::{self, ENDLESS, WILD};
use crate::theory::{Compound, Play};
use crate::value::{Node, Slice, Value};

/// Leaves the function with whatever is not yet known.
macro_rules! known {
    ($found:expr) => {
        match $found {
            Found::Known(value) => value,
            other => return Ok(Some(other)),
        }
    };
}

impl Measure {
    /// How the values of this measure combine in a compound.
    #[inline]
    pub fn law(self, kind: Compound) -> Option<Law> {
        match self {
            Self::Grundy(play) => laws::grundy(kind, play),
            Self::Ks(play) => laws::ks(kind, play),
            Self::Suspense(play) => laws::suspense(kind, play),
            Self::Foreclosed(_) => laws::foreclosed(kind),
            Self::Tameness => laws::tameness(kind),
            Self::Finite => Some(u64::max),
            // Good if all are, and a draw if any is.
            Self::Outcome(Play::Normal) if kind == Compound::Selective => Some(u64::max),
            _ => None,
        }
    }

    /// The measure of the components that decides a compound's outcome, if there is one.
    pub fn deciding(kind: Compound, play: Play) -> Option<Self> {
        match (kind, play) {
            (Compound::Disjunctive, Play::Normal) => Some(Self::Grundy(play)),
            (Compound::Diminished, _) => Some(Self::Foreclosed(play)),
            (Compound::Conjunctive | Compound::Shortened, _) | (Compound::Selective, Play::Normal) => {
                Some(Self::Ks(play))
            }
            (Compound::Continued, _) => Some(Self::Suspense(play)),
            (Compound::Disjunctive | Compound::Selective, Play::Misere) => None,
        }
    }
}

/// A law's result, unless a sum of KS values has grown too large.
#[inline]
pub fn apply(law: Law, a: u64, b: u64) -> Result<u64> {
    match law(a, b) {
        value if value >= ENDLESS - 1 && a.max(b) < ENDLESS - 1 => {
            Err(Fault::new("overflow: a value of this position does not fit in 64 bits"))
        }
        value => Ok(value),
    }
}

impl Solver {
    /// `None` if the compound is reduced and has no law, so that its options must be searched.
    #[inline]
    pub(super) fn by_law(&mut self, pieces: Slice, measure: Measure) -> Result<Option<Found>> {
        let kind = pieces.kind();
        if let Some(law) = measure.law(kind) {
            let value = known!(self.fold_pieces(pieces, measure, law)?);
            // A short compound may end before any component can go round its cycle.
            if value < CYCLIC || !kind.is_short() || matches!(measure, Measure::Ks(_) | Measure::Finite) {
                return Ok(Some(Found::Known(value)));
            }
        }
        self.by_other_measure(pieces, measure)?
            .map_or_else(|| self.by_reduction(pieces, measure), |found| Ok(Some(found)))
    }

    #[inline]
    fn fold_pieces(&mut self, pieces: Slice, measure: Measure, law: Law) -> Result<Found> {
        let mut total = 0;
        for index in 0..pieces.len() {
            match self.entry(self.heap.items(pieces)[index], measure)? {
                Found::Known(value @ ..CYCLIC) => {
                    total = if index == 0 {
                        value
                    } else if let Measure::Ks(_) = measure {
                        apply(law, total, value)?
                    } else {
                        law(total, value)
                    }
                }
                other => return self.limits.tick(index as u64 / 4).map(|()| other),
            }
        }
        Ok(Found::Known(total))
    }

    fn by_other_measure(&mut self, pieces: Slice, measure: Measure) -> Result<Option<Found>> {
        let kind = pieces.kind();
        let other = match measure {
            Measure::Outcome(Play::Misere) if kind == Compound::Selective => {
                return self.misere_selective(pieces);
            }
            Measure::Outcome(Play::Misere) | Measure::Grundy(Play::Misere) | Measure::Genus
                if kind == Compound::Disjunctive =>
            {
                Some(Measure::Tameness)
            }
            Measure::Outcome(play) => Measure::deciding(kind, play),
            _ => None,
        };
        let Some((other, law)) = other.and_then(|other| Some((other, other.law(kind)?))) else {
            return Ok(None);
        };
        let value = known!(self.fold_pieces(pieces, other, law)?);
        Ok(Some(Found::Known(match (measure, other) {
            (_, Measure::Ks(_)) => other.outcome(value),
            (_, Measure::Grundy(_)) if value < CYCLIC => other.outcome(value),
            _ if value >= WILD => return Ok(None),
            (Measure::Outcome(_), _) => other.outcome(value),
            (Measure::Grundy(_), _) => values::misere_grundy(value),
            _ => self.host.genera.insert_full(values::tame_genus(value)).0 as u64,
        })))
    }

    fn misere_selective(&mut self, pieces: Slice) -> Result<Option<Found>> {
        if known!(self.fold_pieces(pieces, Measure::Finite, u64::max)?) >= CYCLIC {
            return Ok(None);
        }
        let mut live = vec![];
        for piece in self.heap.items(pieces).to_vec() {
            if !self.has_ended(piece)? {
                live.push(piece);
            }
        }
        Ok(Some(match live[..] {
            [] => Found::Known(BAD),
            [only] => self.entry(only, Measure::Outcome(Play::Misere))?,
            _ => self.fold_pieces(pieces, Measure::Outcome(Play::Normal), u64::max)?,
        }))
    }

    /// Exchanges each piece for its form, and drops those that have ended.
    fn by_reduction(&mut self, pieces: Slice, measure: Measure) -> Result<Option<Found>> {
        let kind = pieces.kind();
        let is_misere_sum = kind == Compound::Disjunctive
            && matches!(
                measure,
                Measure::Outcome(Play::Misere)
                    | Measure::Grundy(Play::Misere)
                    | Measure::Genus
                    | Measure::MisereForm
            );
        // Simplification is sound only among games that end.
        let simplifies =
            is_misere_sum && known!(self.fold_pieces(pieces, Measure::Finite, u64::max)?) < CYCLIC;
        let mut forms = Vec::with_capacity(pieces.len());
        for index in 0..pieces.len() {
            let piece = self.heap.items(pieces)[index];
            match known!(self.entry(piece, if simplifies { Measure::MisereForm } else { Measure::Form })?) {
                CYCLIC.. if measure == Measure::Form => return Ok(Some(Found::Known(CYCLIC))),
                CYCLIC.. => forms.push(piece),
                0 if kind.is_short() => return self.entry(Value::EMPTY, measure).map(Some),
                0 => {}
                form => forms.push(self.heap.position(Node(form as usize))),
            }
        }
        if simplifies {
            // Two heaps of one cancel.
            let one = Value::Atom(self.heap.tree([Node::EMPTY])?);
            let ones = forms.extract_if(.., |form| *form == one).count();
            forms.extend((ones % 2 == 1).then_some(one));
        }
        self.limits.tick(pieces.len() as u64)?;
        let reduced = self.heap.compound(kind, &forms)?;
        match measure {
            Measure::Form => Ok(Some(Found::Known(self.heap.node(reduced)?.0 as u64))),
            _ if self.heap.same(reduced, Value::Compound(pieces)) => Ok(None),
            _ => self.entry(reduced, measure).map(Some),
        }
    }

    /// Conway's rule: a game is the same as one with fewer options, if each extra option can be
    /// reversed to that; and if that is the empty game, it must be won by the player to move.
    pub(super) fn simplified(&mut self, options: &[Node]) -> Result<Node> {
        // The simpler game is older than every extra option and newer than its own, so the newest option is extra.
        let candidates: Vec<_> =
            options.last().map_or(vec![], |&newest| self.heap.branches(newest).collect());
        let mut form = None;
        for simpler in candidates {
            let fewer: Vec<_> = self.heap.branches(simpler).collect();
            self.limits.tick(1 + fewer.len() as u64 / 4)?;
            let is_reversible = |option: &Node| {
                fewer.binary_search(option).is_ok() || self.heap.branches(*option).any(|next| next == simpler)
            };
            if fewer.iter().all(|option| options.binary_search(option).is_ok())
                && options.iter().all(is_reversible)
                && (simpler != Node::EMPTY || self.has_good_option(options)?)
            {
                form = Some(simpler);
                break;
            }
        }
        let form = form.map_or_else(|| self.heap.tree(options.iter().copied()), Ok)?;
        self.host.tables[Measure::MisereForm.index()].set(form, form.0 as u64);
        Ok(form)
    }

    fn has_good_option(&mut self, options: &[Node]) -> Result<bool> {
        for &option in options {
            if self.settle(Value::Atom(option), Measure::Outcome(Play::Misere))? == GOOD {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
