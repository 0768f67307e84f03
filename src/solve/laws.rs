//! A compound's value from its components: by a law, or else as that of a reduced compound.

use super::encoded::{Cycle, Encoded};
use super::lookup::Found;
use super::measure::{EncodedLaw, Measure};
use super::{Solver, Solving};
use crate::diagnostic::{Fault, Reason, Result};
use crate::eval::Evaluator;
use crate::theory::exact::Whole;
use crate::theory::values::{Law, Length, Nimber, Outcome, Tameness};
use crate::theory::{Compound, Play};
use crate::value::{Copies, Node, Slice, Value};

/// The value or the cycle. It leaves the function with whatever is not yet settled.
macro_rules! settled {
    ($found:expr) => {
        match $found {
            Found::Known(value) => Ok(value),
            Found::Cyclic(cycle) => Err(cycle),
            other => return Ok(Some(other)),
        }
    };
}

#[cold]
pub fn too_wide() -> Fault {
    Fault::because(Reason::Overflow, "a limit was reached: a value of this position does not fit in 64 bits")
}

/// A birthday as a table holds it.
pub fn day(birthday: Whole) -> Result<Encoded> {
    let day = u64::try_from(birthday).ok().map(Length);
    day.filter(|day| day.next() < Length::ENDLESS).map(Encoded::from).ok_or_else(too_wide)
}

/// A law's result for KS values, unless their sum has grown too large.
#[inline]
pub fn apply(law: Law<Length>, a: Length, b: Length) -> Result<Length> {
    let is_huge = |length: Length| length.0 >= Length::ENDLESS.0 - 1;
    match law(a, b) {
        value if is_huge(value) && !is_huge(a.max(b)) => Err(too_wide()),
        value => Ok(value),
    }
}

impl Solving<'_> {
    /// `None` if the compound is reduced and has no law, so that its options must be searched.
    #[inline]
    pub(super) fn by_law(&mut self, pieces: Slice, measure: Measure) -> Result<Option<Found>> {
        if measure.is_partizan() {
            return self.by_values(pieces, measure);
        }
        if measure != Measure::Outcome(Play::Misere) || pieces.kind() != Compound::Disjunctive {
            return self.by_components(pieces, measure);
        }
        self.misere_sum(pieces, |solving| solving.by_components(pieces, measure))
    }

    #[inline]
    fn by_components(&mut self, pieces: Slice, measure: Measure) -> Result<Option<Found>> {
        let kind = pieces.kind();
        if let Some(law) = measure.law(kind) {
            let value = settled!(self.fold_pieces(pieces, measure, law)?);
            // A short compound may end before any component can go round its cycle.
            if value.is_ok() || !kind.is_short() || matches!(measure, Measure::Ks(_) | Measure::Finite) {
                return Ok(Some(value.into()));
            }
        }
        self.by_other_measure(pieces, measure)?
            .map_or_else(|| self.by_reduction(pieces, measure), |found| Ok(Some(found)))
    }

    #[inline]
    fn fold_pieces(&mut self, pieces: Slice, measure: Measure, law: EncodedLaw) -> Result<Found> {
        // In every law of sums, two more copies of a piece that is there change nothing.
        let pieces = if pieces.is_counted() { self.heap.by_parity(pieces)? } else { pieces };
        let mut total = Encoded::default();
        for index in 0..pieces.len() {
            total = match self.entry(self.heap.items(pieces)[index], measure)? {
                Found::Known(value) if index == 0 => value,
                Found::Known(value) if let (Measure::Ks(_), EncodedLaw::Length(law)) = (measure, law) => {
                    apply(law, total.into(), value.into())?.into()
                }
                Found::Known(value) => law.apply(total, value),
                other => return self.limits.tick(index as u64 / 4).map(|()| other),
            };
        }
        Ok(Found::Known(total))
    }

    fn by_other_measure(&mut self, pieces: Slice, measure: Measure) -> Result<Option<Found>> {
        let kind = pieces.kind();
        match measure {
            Measure::Outcome(Play::Misere) if kind == Compound::Selective => self.misere_selective(pieces),
            Measure::Outcome(play)
                if kind == Compound::Shortened
                    && let found @ Some(_) = self.shortened(pieces, play)? =>
            {
                Ok(found)
            }
            Measure::Outcome(play) => {
                let other = Measure::deciding(kind, play).unwrap_or(Measure::Tameness);
                self.by_way_of(pieces, other, |_, value| other.outcome(value).map(Encoded::from))
            }
            Measure::Grundy(Play::Misere) => self.by_way_of(pieces, Measure::Tameness, |_, value| {
                Tameness::from(value).grundy(Play::Misere).map(Encoded::from)
            }),
            Measure::Genus => self.by_way_of(pieces, Measure::Tameness, |solver, value| {
                Tameness::from(value).genus().map(|genus| solver.keep_genus(genus))
            }),
            Measure::Grundy(Play::Normal) | Measure::Ks(_) | Measure::Suspense(_) => Ok(None),
            Measure::Foreclosed(_) | Measure::Tameness | Measure::Canonical | Measure::Wins(..) => Ok(None),
            Measure::MisereForm if kind == Compound::Disjunctive => {
                self.add_pieces(pieces, measure, |solving, total, form, count| {
                    solving.add_copies(total.into(), form.into(), count).map(Encoded::from)
                })
            }
            Measure::Birthday if matches!(kind, Compound::Disjunctive | Compound::Selective) => self
                .add_pieces(pieces, measure, |_, total, own, count| {
                    day(count * Length::from(own).0 + Length::from(total).0)
                }),
            Measure::Finite | Measure::Form | Measure::MisereForm | Measure::Birthday => Ok(None),
        }
    }

    /// In normal play the values of a sum's pieces add. Any other compound is impartial, and has a nimber.
    fn by_values(&mut self, pieces: Slice, measure: Measure) -> Result<Option<Found>> {
        if matches!(measure, Measure::Wins(_, Play::Misere)) {
            return Ok(None);
        }
        let mut terms = vec![];
        if pieces.kind() == Compound::Disjunctive {
            let listed = self.add_pieces(pieces, Measure::Canonical, |solving, total, value, count| {
                let (Evaluator { heap, limits, .. }, value) = (&mut *solving.evaluator, value.into());
                terms.push(if count.is_one() { value } else { heap.shorts.times(&count, value, limits)? });
                Ok(total)
            })?;
            let Some(Found::Known(_)) = listed else { return Ok(listed) };
        } else {
            self.refuse_partizan(pieces.kind(), self.heap.items(pieces))?;
            let grundy = match self.look_up(Value::Compound(pieces), Measure::Grundy(Play::Normal))? {
                Found::Known(grundy) => Nimber::from(grundy),
                other => return Ok(Some(other)),
            };
            terms.push(self.heap.shorts.nimber(&grundy.0.into()));
        }
        let Evaluator { heap, limits, .. } = &mut *self.evaluator;
        Ok(Some(Found::Known(match measure {
            Measure::Wins(player, _) => heap.shorts.wins_sum(player, &terms, limits)?.into(),
            _ => heap.shorts.sum(&terms, limits)?.into(),
        })))
    }

    /// A law in which every copy of a piece counts. `add` takes the total so far, a piece's value and its count.
    fn add_pieces(
        &mut self,
        pieces: Slice,
        measure: Measure,
        mut add: impl FnMut(&mut Self, Encoded, Encoded, Whole) -> Result<Encoded>,
    ) -> Result<Option<Found>> {
        let mut total = Encoded::default();
        for Copies { piece, count } in self.heap.copies(pieces).collect::<Vec<_>>() {
            total = match self.entry(piece, measure)? {
                Found::Known(value) => add(self, total, value, count)?,
                other => return self.limits.tick(pieces.len() as u64).map(|()| Some(other)),
            };
        }
        Ok(Some(Found::Known(total)))
    }

    /// What `convert` makes of the compound's value in another measure, if a law gives that.
    fn by_way_of(
        &mut self,
        pieces: Slice,
        other: Measure,
        convert: impl FnOnce(&mut Solver, Encoded) -> Option<Encoded>,
    ) -> Result<Option<Found>> {
        let Some(law) = other.law(pieces.kind()) else { return Ok(None) };
        Ok(match settled!(self.fold_pieces(pieces, other, law)?) {
            Ok(value) => convert(self.solver, value).map(Found::Known),
            // Only these laws hold with cycles.
            Err(cycle) => matches!(other, Measure::Ks(_) | Measure::Grundy(Play::Normal))
                .then_some(Found::Cyclic(cycle)),
        })
    }

    fn misere_selective(&mut self, pieces: Slice) -> Result<Option<Found>> {
        if settled!(self.fold_pieces(pieces, Measure::Finite, EncodedLaw::Finite)?).is_err() {
            return Ok(None);
        }
        let mut live = vec![];
        for piece in self.heap.items(pieces).to_vec() {
            if !self.has_ended(piece)? {
                live.push(piece);
            }
        }
        Ok(Some(match live[..] {
            [] => Found::Known(Outcome::Bad.into()),
            [only] => self.entry(only, Measure::Outcome(Play::Misere))?,
            _ => {
                self.fold_pieces(pieces, Measure::Outcome(Play::Normal), EncodedLaw::Outcome(Outcome::max))?
            }
        }))
    }

    /// Until it has ended, a shortened compound is good just if all its pieces are. `None` if one may be a draw.
    fn shortened(&mut self, pieces: Slice, play: Play) -> Result<Option<Found>> {
        if self.has_ended(Value::Compound(pieces))? {
            return Ok(Some(Found::Known(Outcome::good_if(play == Play::Normal).into())));
        }
        let all =
            settled!(self.fold_pieces(pieces, Measure::Outcome(play), EncodedLaw::Outcome(Outcome::max))?);
        Ok(all.ok().filter(|&outcome| outcome != Outcome::Draw.into()).map(Found::Known))
    }

    /// Exchanges each piece for its form, and drops those that have ended.
    fn by_reduction(&mut self, pieces: Slice, measure: Measure) -> Result<Option<Found>> {
        let kind = pieces.kind();
        let is_misere_sum = kind == Compound::Disjunctive
            && matches!(
                measure,
                Measure::Outcome(Play::Misere) | Measure::Grundy(Play::Misere) | Measure::Genus
            );
        // Simplification is sound only among games that end.
        let simplifies =
            is_misere_sum && settled!(self.fold_pieces(pieces, Measure::Finite, EncodedLaw::Finite)?).is_ok();
        let mut forms = Vec::with_capacity(pieces.len());
        for index in 0..pieces.len() {
            let piece = self.heap.items(pieces)[index];
            if piece.is_whole() {
                continue;
            }
            let form = self.entry(piece, if simplifies { Measure::MisereForm } else { Measure::Form })?;
            let form = match settled!(form) {
                Ok(form) if simplifies => Ok(self.bare_tree(form.into())?),
                form => form.map(Node::from),
            };
            match form {
                Err(_) if measure == Measure::Form => return Ok(Some(Found::Cyclic(Cycle(None)))),
                Err(_) => forms.push(piece),
                Ok(Node::EMPTY) if kind.is_short() => return self.entry(Value::EMPTY, measure).map(Some),
                Ok(form) => forms.push(self.heap.position(form)),
            }
            if pieces.is_counted() {
                self.multiply_last(&mut forms, self.heap.items(pieces).get(index + 1).copied(), simplifies)?;
            }
        }
        forms.retain(|&form| form != Value::EMPTY);
        if simplifies {
            // Two heaps of one cancel.
            let one = Value::Atom(self.heap.tree([Node::EMPTY])?);
            let ones = forms.extract_if(.., |form| *form == one).count();
            forms.extend((ones % 2 == 1).then_some(one));
        }
        self.limits.tick(pieces.len() as u64)?;
        let reduced = self.heap.compound(kind, &forms)?;
        if measure == Measure::Form {
            return Ok(Some(Found::Known(self.heap.node(reduced)?.into())));
        }
        if self.heap.same(reduced, Value::Compound(pieces)) {
            Ok(None)
        } else {
            self.entry(reduced, measure).map(Some)
        }
    }

    /// Takes the last form as often as the next item of its sum says, if that is a count.
    #[cold]
    fn multiply_last(&mut self, forms: &mut [Value], next: Option<Value>, ones_cancel: bool) -> Result<()> {
        let (Some(form), Some(count)) = (forms.last_mut(), next.and_then(|next| self.heap.as_whole(next)))
        else {
            return Ok(());
        };
        let copies = Copies { piece: *form, count };
        if !ones_cancel || *form != Value::Atom(self.heap.tree([Node::EMPTY])?) {
            *form = self.heap.compound_of(Compound::Disjunctive, &[copies])?;
        } else if !copies.are_odd() {
            *form = Value::EMPTY;
        }
        Ok(())
    }
}
