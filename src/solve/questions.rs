//! What can be asked about an impartial position: its values, and its good moves.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::cycles::{Goal, Reply};
use super::encoded::{Cycle, Encoded};
use super::measure::{Measure, Measured};
use super::moves::Prospect;
use super::trail::Trail;
use super::{Engine, Solver, Solving};
use crate::diagnostic::{Fault, Reason, Result};
use crate::eval::Movers;
use crate::limits::with_stack;
use crate::theory::exact::Whole;
use crate::theory::values::{Length, Nimber, Outcome, Tameness};
use crate::theory::{Compound, Play};
use crate::value::{Copies, Value};

/// Fits after "play can go round".
const FOR_EVER: &str = "for ever";

impl Solving<'_> {
    pub fn outcome(&mut self, position: Value, play: Play) -> Result<Outcome> {
        self.value(position, Measure::Outcome(play)).map(Encoded::into)
    }

    pub(super) fn is_bad(&mut self, position: Value, play: Play) -> Result<bool> {
        self.has_value(position, Measure::Outcome(play), Outcome::Bad.into())
    }

    pub fn is_good(&mut self, position: Value, play: Play) -> Result<bool> {
        self.has_value(position, Measure::Outcome(play), Outcome::Good.into())
    }

    /// An error for a game with a cycle.
    pub fn grundy(&mut self, position: Value, play: Play) -> Result<Nimber> {
        self.value(position, Measure::Grundy(play)).map(Encoded::into)
    }

    /// As a number, which may pass 64 bits, or `inf`.
    pub fn any_grundy(&mut self, position: Value, play: Play) -> Result<Value> {
        if play == Play::Normal {
            return self.smith_value(position)?.map_or(Ok(Value::Inf), |grundy| self.heap.whole(&grundy));
        }
        self.racing(Measure::Grundy(play), |solving| match solving.wide_grundy(position, play)? {
            Some(grundy) => solving.heap.whole(&grundy),
            None => solving.grundy(position, play).map(Value::from),
        })
    }

    pub fn exit_set(&mut self, position: Value) -> Result<Value> {
        let exits =
            self.exits(position)?.iter().map(|exit| self.heap.whole(exit)).collect::<Result<Vec<_>>>()?;
        self.heap.set(&exits)
    }

    /// The Grundy value, if it is or may be too wide for a [`Nimber`], and known without a search of the giants.
    pub fn wide_grundy(&mut self, position: Value, play: Play) -> Result<Option<Whole>> {
        self.racing(Measure::Grundy(play), |solving| match solving.giant_grundy(position, play)? {
            None => solving.proved_giant(position, play),
            grundy => Ok(grundy),
        })
    }

    pub fn ks(&mut self, position: Value, play: Play) -> Result<Length> {
        self.value(position, Measure::Ks(play)).map(Encoded::into)
    }

    pub fn suspense(&mut self, position: Value, play: Play) -> Result<Length> {
        self.value(position, Measure::Suspense(play)).map(Encoded::into)
    }

    pub fn tameness(&mut self, position: Value) -> Result<Tameness> {
        self.value(position, Measure::Tameness).map(Encoded::into)
    }

    /// The value of any measure, or else the cycle that keeps the position from having one.
    pub fn finite_value(&mut self, position: Value, measure: Measure) -> Result<Result<Measured, String>> {
        Ok(self.finite_encoded(position, measure)?.map(|value| measure.read(value)))
    }

    pub(super) fn finite_encoded(
        &mut self,
        position: Value,
        measure: Measure,
    ) -> Result<Result<Encoded, String>> {
        let found = self.encoded_or_cycle(position, measure)?;
        Ok(found.map_err(|cycle| cycle.map_or(FOR_EVER.to_owned(), |trail| trail.words(self).join(" "))))
    }

    /// A cycle that play can reach, if the search meets one.
    pub fn cycle(&mut self, position: Value) -> Result<Option<Trail>> {
        let pieces =
            if position.is_sum() { self.heap.components(position) } else { vec![Copies::one(position)] };
        for Copies { piece, .. } in pieces {
            if self.wide_grundy(piece, Play::Normal)?.is_none()
                && let Err(cycle) = self.encoded_or_cycle(piece, Measure::Grundy(Play::Normal))?
            {
                return Ok(cycle);
            }
        }
        Ok(None)
    }

    fn encoded_or_cycle(
        &mut self,
        position: Value,
        measure: Measure,
    ) -> Result<Result<Encoded, Option<Trail>>> {
        self.racing(measure, |solving| {
            if let Measure::Outcome(_) | Measure::Ks(_) = measure {
                return solving.outcome_or_ks(position, measure).map(Ok);
            }
            if let Some(value) = solving.placement_sum(position, measure)? {
                return Ok(Ok(value));
            }
            Ok(match solving.settle(position, measure)? {
                Ok(value) => Ok(value),
                Err(_) if solving.solver.same.is_relied_on => Err(solving.played_cycle(position, measure)?),
                Err(Cycle(number)) => Err(number.and_then(|own| solving.solver.cycles[own as usize].clone())),
            })
        })
    }

    /// A cycle through the keys of `same` lines is no line of play, so a solver without them looks for one.
    fn played_cycle(&mut self, position: Value, measure: Measure) -> Result<Option<Trail>> {
        let cycle = self.without_same(|solving| {
            solving
                .within_share(32, |solving| Ok(solving.encoded_or_cycle(position, measure)?.err().flatten()))
        })?;
        Ok(cycle.known())
    }

    /// Does the work with no `same` line, and with nothing that was found by one.
    pub(super) fn without_same<T>(&mut self, work: impl FnOnce(&mut Solving) -> T) -> T {
        let (mut solver, reports) = (Solver::new(Engine::Auto, 1, None), self.reports);
        solver.same.is_off = true;
        self.evaluator.afresh(|evaluator| work(&mut Solving { evaluator, solver: &mut solver, reports }))
    }

    pub(super) fn value(&mut self, position: Value, measure: Measure) -> Result<Encoded> {
        self.finite_encoded(position, measure)?.map_err(|cycle| self.has_cycle(position, measure, &cycle))
    }

    pub(super) fn has_cycle(&mut self, position: Value, measure: Measure, cycle: &str) -> Fault {
        // A search may meet the cycle before the partizan option, which `outcome` would refuse.
        let outcome = |solving: &mut Self| solving.outcome(position, Play::Normal).map(Some);
        let is_partizan = measure.is_partizan()
            || self.within_share(32, outcome).is_err_and(|fault| fault.is(Reason::Partizan));
        let name = match measure {
            Measure::Suspense(_) => "suspense",
            Measure::Genus => "genus",
            Measure::Grundy(Play::Misere) | Measure::Tameness => "misère Grundy value",
            Measure::Foreclosed(_) => "foreclosed value",
            Measure::MisereForm => "misère form",
            Measure::Birthday => "birthday",
            Measure::Grundy(Play::Normal) | Measure::Outcome(_) | Measure::Ks(_) => "value",
            Measure::Finite | Measure::Form | Measure::Canonical => "value",
            Measure::Wins(..) => "outcome",
        };
        Fault::new(format!("{} has no {name}: the game has a cycle", self.brief(position)))
            .note(format!("play can go round {cycle}"))
            .hint(match is_partizan {
                true => "a partizan game must come to an end, even if one player makes all the moves",
                false => "`outcome` and `ks` work with cycles, and so does `grundy` in normal play",
            })
    }

    pub(super) fn genus(&mut self, position: Value) -> Result<Vec<Value>> {
        // A giant heap is firm, and makes a sum of tame games so.
        if let Some(grundy) = self.giant_grundy(position, Play::Misere)? {
            return [grundy.clone(), grundy.clone(), grundy ^ 2]
                .iter()
                .map(|own| self.heap.whole(own))
                .collect();
        }
        let genus = self.value(position, Measure::Genus)?;
        let grundy = self.grundy(position, Play::Normal)?;
        Ok([grundy].iter().chain(&self.solver.genus(genus).0).map(|&nimber| nimber.into()).collect())
    }

    /// The good options, in the order of [`Self::options`].
    pub fn winning(&mut self, position: Value, play: Play) -> Result<Vec<Value>> {
        let mut winning = self.good_options(position, play, usize::MAX)?;
        if let Value::Compound(_) = position {
            self.sort_positions(&mut winning)?;
        }
        Ok(winning)
    }

    /// As many good options as are wanted, and as there are.
    pub fn good_options(&mut self, position: Value, play: Play, wanted: usize) -> Result<Vec<Value>> {
        self.good_options_in(position, &|_| true, play, wanted)
    }

    /// The same among the moves in some pieces of a sum.
    pub(super) fn good_options_in(
        &mut self,
        position: Value,
        is_chosen: &dyn Fn(Value) -> bool,
        play: Play,
        wanted: usize,
    ) -> Result<Vec<Value>> {
        if self.solver.engine == Engine::Auto && !self.is_bad(position, play)? {
            return Ok(vec![]);
        }
        let mut found = IndexSet::with_hasher(FxBuildHasher);
        let pieces = if position.is_sum() { self.heap.summands(position)? } else { vec![position] };
        let has_own_moves = |&(index, piece): &(usize, &Value)| {
            !piece.is_sum() && is_chosen(*piece) && (index == 0 || pieces[index - 1] != *piece)
        };
        for (index, &piece) in pieces.iter().enumerate().filter(has_own_moves) {
            let mark = self.heap.mark();
            let others = self
                .heap
                .compound(Compound::Disjunctive, &[&pieces[..index], &pieces[index + 1..]].concat())?;
            let mut offer = |solving: &mut Solving, option| {
                let (mark, mut next) = (solving.heap.mark(), pieces.clone());
                next[index] = option;
                let option = solving.heap.compound(Compound::Disjunctive, &next)?;
                solving.limits.tick(next.len() as u64)?;
                if solving.is_good(option, play)? {
                    found.insert(solving.heap.keep(option)?);
                }
                solving.heap.release(mark);
                Ok(found.len() < wanted)
            };
            let promising = match self.prospect(piece, others, play)? {
                Prospect::Hopeless => Some(vec![]),
                Prospect::Unknown => None,
                Prospect::Settled => match self.proved_options(piece, others, play, wanted)? {
                    None => self.promising_options(piece, others, play, wanted)?,
                    proved => proved,
                },
            };
            let options = match (promising, piece) {
                (Some(options), _) => options,
                // A compound may have far more options than are worth keeping. But they come in an order
                // that depends on earlier questions, which must not decide among the good ones.
                (None, Value::Compound(_)) if wanted == usize::MAX => {
                    with_stack(|| self.each_option(piece, &mut offer)).map(|()| vec![])?
                }
                (None, _) => self.options(piece)?,
            };
            for option in options {
                if !offer(self, option)? {
                    break;
                }
            }
            self.heap.release(mark);
            if found.len() == wanted {
                break;
            }
        }
        Ok(found.into_iter().collect())
    }

    /// `None` if the game has ended.
    pub fn best(&mut self, position: Value, play: Play) -> Result<Option<Value>> {
        if self.outcome(position, play)? == Outcome::Draw {
            return self.first_option(position, |solving, option| solving.is_draw(option, play));
        }
        // In an endless game the KS value may be proved, while some options stay unknown.
        match self.inquire(position, Goal::Best(play), |solving| solving.best_of_all(position, play))? {
            Reply::Searched(best) => Ok(best),
            Reply::Widened(ks) => {
                let rest = Length(Length::from(ks.unwrap_or_default()).0.saturating_sub(1)).into();
                self.first_option(position, |solving, option| {
                    solving.has_value(option, Measure::Ks(play), rest)
                })
            }
        }
    }

    fn first_option(
        &mut self,
        position: Value,
        mut is_fit: impl FnMut(&mut Self, Value) -> Result<bool>,
    ) -> Result<Option<Value>> {
        let mut options = self.options(position)?.into_iter();
        options
            .find_map(|option| is_fit(self, option).map(|fits| fits.then_some(option)).transpose())
            .transpose()
    }

    fn best_of_all(&mut self, position: Value, play: Play) -> Result<Option<Value>> {
        let mut best = None;
        // Any win is better than all else, and outcomes are often far cheaper than KS values.
        let winning = if self.solver.engine == Engine::Auto { self.winning(position, play)? } else { vec![] };
        let has_one_win = winning.len() == 1;
        let choices = if winning.is_empty() { self.options(position)? } else { winning };
        if let [only] = choices[..]
            && (has_one_win || position.is_counted())
        {
            return Ok(Some(only));
        }
        for option in choices {
            let rank = self.ks(option, play)?.haste(play);
            best = best.filter(|&(best, _)| best <= rank).or(Some((rank, option)));
        }
        Ok(best.map(|(_, option)| option))
    }

    pub(super) fn line(&mut self, position: Value, play: Play) -> Result<Vec<Value>> {
        if self.outcome(position, play)? == Outcome::Draw {
            let fault = Fault::new(format!("{} is a draw, so its line never ends", self.brief(position)));
            return Err(fault.hint("`best(g)` gives a move that keeps the draw"));
        }
        let mut line = vec![self.heap.keep(position)?];
        while let Some(next) = self.guarded(|solving| solving.best(line[line.len() - 1], play))? {
            if let Value::Compound(sum) = next
                && sum.is_counted()
            {
                self.bound_pieces(sum)?;
            }
            line.push(next);
        }
        Ok(line)
    }

    pub(super) fn positions(&mut self, position: Value) -> Result<Vec<Value>> {
        let mut positions = IndexSet::with_hasher(FxBuildHasher);
        positions.insert(self.heap.keep(position)?);
        let mut next = 0;
        while let Some(&position) = positions.get_index(next) {
            self.limits.advance("positions", next as u64, None);
            positions.extend(self.distinct_options_of(position, Movers::Both)?);
            next += 1;
        }
        let mut positions: Vec<_> = positions.into_iter().collect();
        self.sort_positions(&mut positions)?;
        Ok(positions)
    }
}
