//! Decides when a misère sum is worth a quotient.
//!
//! The search goes first, and its turn starts when it meets a sum. If the question is still open when that turn is over,
//! the quotient of the first sum that had no answer gets a share of the work so far. Then the question starts again, with
//! all that both have found, and a turn twice as long. So an infinite quotient costs a part of what was spent anyway.

use super::reach::summands;
use super::study::Study;
use crate::diagnostic::{Cause, Reason, Result, counted};
use crate::solve::attempt::unfit;
use crate::solve::encoded::Settled;
use crate::solve::lookup::Found;
use crate::solve::shape::Theorem;
use crate::solve::{Engine, Measure, Proof, Solving};
use crate::theory::Play;
use crate::theory::values::Outcome;
use crate::value::{RulesetId, Slice, Value};

const MISERE: Measure = Measure::Outcome(Play::Misere);
const FIRST_TURN: u64 = 100_000;
/// After this one the search has all the time that it wants.
const LAST_TURN: u64 = 1 << 44;
/// The work that a quotient gets where the search gives up at sight.
const PATIENCE: u64 = 100_000_000;
const FAR: u64 = 1 << 28;
const MOST_STUDIES: usize = 8;

#[derive(Default)]
pub struct Quotients {
    /// The one that was last worked on comes first.
    pub(super) studies: Vec<Study>,
    watch: Watch,
}

/// What the running search has met.
#[derive(Default)]
struct Watch {
    turn: Option<u64>,
    /// The work at which that ends, once it has started.
    end: Option<u64>,
    /// The components of the first sum that had no answer, and how many there are with their copies.
    sum: Option<(Vec<Value>, u64)>,
}

impl Quotients {
    pub(super) fn keep(&mut self, study: Study) {
        self.studies.insert(0, study);
        self.studies.truncate(MOST_STUDIES);
    }
}

impl Solving<'_> {
    /// Like [`Self::settle`], but a misère outcome may come from a quotient.
    #[inline]
    pub(in crate::solve) fn settle_with_quotients(
        &mut self,
        position: Value,
        measure: Measure,
    ) -> Result<Settled> {
        if measure != MISERE || self.solver.engine == Engine::Plain {
            return self.settle(position, measure);
        }
        let outer = std::mem::take(&mut self.solver.quotients.watch);
        let settled = self.race_quotient(position);
        self.solver.quotients.watch = outer;
        settled
    }

    /// The outcome of a sum that the search has met: from a known quotient, or else what `otherwise` finds.
    pub(in crate::solve) fn misere_sum(
        &mut self,
        sum: Slice,
        otherwise: impl FnOnce(&mut Self) -> Result<Option<Found>>,
    ) -> Result<Option<Found>> {
        // Each time, since the first sum may have been met within another budget, which took this one with it.
        self.start_turn();
        if let Some(outcome) = self.pretended_outcome(Value::Compound(sum)) {
            return Ok(Some(Found::Known(outcome.into())));
        }
        let found = otherwise(self);
        if !matches!(found, Ok(Some(Found::Known(_)))) && self.solver.quotients.watch.sum.is_none() {
            let components = summands(&self.heap, Value::Compound(sum)).map(|own| own.piece).collect();
            self.solver.quotients.watch.sum = Some((components, self.heap.piece_count(sum)));
        }
        found
    }

    fn start_turn(&mut self) {
        if let Watch { turn: Some(turn), end, .. } = &mut self.solver.quotients.watch {
            let limits = &mut self.evaluator.limits;
            limits.begin_budget(end.get_or_insert(limits.work() + *turn).saturating_sub(limits.work()));
        }
    }

    /// Whether it is a heap that no table reaches, and whose period only a quotient can prove. Its search may never
    /// get as far as a sum.
    fn is_far_heap(&mut self, position: Value) -> Result<bool> {
        let Some((ruleset, _)) = self.as_heap(position).filter(|(_, size)| *size >= FAR.into()) else {
            return Ok(false);
        };
        Ok(matches!(self.heap_theorem(ruleset)?, Some(Theorem::Recurrence(_))))
    }

    /// The period of a ruleset's heaps, in a known quotient that also has the other position.
    pub(in crate::solve) fn pretended_period(&self, ruleset: RulesetId, others: Value) -> Option<Proof> {
        let mut studies = self.solver.quotients.studies.iter();
        studies
            .find_map(|study| self.element(study, others).and(study.ladder(ruleset)?.period(&study.growth)))
    }

    /// For a plan: the quotients that have given outcomes, if they bear on the rulesets.
    pub(in crate::solve) fn quotient_remarks(&self, rulesets: Option<&[RulesetId]>) -> Vec<String> {
        let is_shown = |study: &&Study| {
            let roots = study.roots.iter().filter_map(|&root| Some(self.heap.parts(root)?.0));
            let mut own = study.ladders.iter().map(|ladder| ladder.ruleset).chain(roots);
            study.answered > 0 && rulesets.is_none_or(|rulesets| own.any(|own| rulesets.contains(&own)))
        };
        let remark = |study: &Study| {
            let (order, outcomes) = (study.growth.quotient().order(), counted(study.answered, "outcome"));
            format!("a misère quotient of order {order} gave {outcomes}: that of {}", self.subject(study))
        };
        self.solver.quotients.studies.iter().rev().filter(is_shown).map(remark).collect()
    }

    fn pretended_outcome(&mut self, position: Value) -> Option<Outcome> {
        let mut studies = self.solver.quotients.studies.iter().enumerate();
        let (place, element) =
            studies.find_map(|(place, study)| Some((place, self.element(study, position)?)))?;
        let study = &mut self.solver.quotients.studies[place];
        study.answered += 1;
        Some(Outcome::good_if(study.growth.quotient().good[element as usize]))
    }

    fn race_quotient(&mut self, position: Value) -> Result<Settled> {
        // The work that the search has done, and that the quotient has been offered.
        let (mut searched, mut offered) = (0, 0);
        let mut next = Some(FIRST_TURN).filter(|_| !self.solver.is_attempting);
        let is_far = self.is_far_heap(position)?;
        loop {
            if let Some(outcome) = self.pretended_outcome(position) {
                return Ok(Ok(outcome.into()));
            }
            let Some(turn) = next else { return self.settle(position, MISERE) };
            self.solver.quotients.watch = Watch { turn: Some(turn), end: None, sum: None };
            let (start, budget, outer) =
                (self.limits.work(), self.limits.budget(), self.limits.begin_budget(0));
            self.limits.end_budget(outer);
            if is_far {
                self.start_turn();
                self.solver.quotients.watch.sum = Some((vec![position], 1));
            }
            let settled = self.guarded(|solving| solving.settle(position, MISERE));
            self.limits.end_budget(outer);
            let Watch { end, sum, .. } = std::mem::take(&mut self.solver.quotients.watch);
            let fault = match settled {
                Err(fault) if fault.cause() == Cause::Limit && !fault.is(Reason::Alarm) && end.is_some() => {
                    fault
                }
                settled => return settled,
            };
            let is_stuck = !fault.is(Reason::Budget)
                || budget.is_some_and(|own| own <= turn)
                || self.limits.budget() == Some(0);
            searched += self.limits.work() - start;
            next = Some(2 * turn).filter(|&own| own <= LAST_TURN);
            let mut has_more = false;
            if let Some((components, pieces)) = sum {
                // Each piece multiplies the work of the search, and adds little to that of a quotient.
                let due = searched.max(PATIENCE.min(2 * turn)) / 4 * pieces.min(8);
                let work = if is_stuck { PATIENCE } else { due.saturating_sub(offered) };
                offered += work;
                match self.study_within(work.min(self.limits.budget().unwrap_or(work)), &components) {
                    Ok(is_done) => has_more = is_done,
                    // The search may never meet that error or cycle.
                    Err(own) if own.cause() == Cause::Error && !self.solver.same.has_misled => next = None,
                    Err(own) if own.cause() == Cause::Limit && is_stuck => {}
                    Err(own) => return Err(own),
                }
            }
            if is_stuck && !has_more {
                return Err(fault);
            }
        }
    }

    /// Works on the quotient of the components, and says whether it has them all.
    fn study_within(&mut self, work: u64, components: &[Value]) -> Result<bool> {
        if work < FIRST_TURN / 4 {
            return Ok(false);
        }
        let mut study = None;
        let attempt = self.attempt(work, |solving| {
            let needs = solving.needs(components)?;
            let studies = &mut solving.solver.quotients.studies;
            let known = studies.iter().position(|own| own.is_within(&needs));
            let own = study.insert(known.map(|place| studies.remove(place)).unwrap_or_default());
            match solving.extend_study(own, &needs) {
                Err(fault) if fault.is(Reason::Memory) => {
                    study = None;
                    unfit("its quotient takes too much memory")
                }
                done => Ok(done?),
            }
        });
        let is_failed = attempt.as_ref().is_err_and(|fault| fault.cause() == Cause::Error);
        if let Some(study) = study.filter(|own| !is_failed && own.growth.next_part() > 0) {
            self.solver.quotients.keep(study);
        }
        Ok(attempt?.is_ok())
    }
}
