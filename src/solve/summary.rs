//! What a bare position shows: each figure that can be had within a budget of work.

use super::Solver;
use super::measure::{BAD, Measure};
use crate::diagnostic::Result;
use crate::limits::is_out_of_budget;
use crate::theory::Play;
use crate::theory::values::ENDLESS;
use crate::value::Value;

/// About a second's work. It is counted, not timed, so that the output is the same in every run.
const BUDGET: u64 = 25_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Figure<T> {
    Known(T),
    /// There is no such thing: no Grundy value with a cycle, no move at the end.
    Absent,
    /// It would pass the budget.
    LeftOut,
}

pub struct Summary {
    pub outcome: Figure<u64>,
    pub grundy: Figure<u64>,
    pub ks: Figure<u64>,
    pub best: Figure<Value>,
    /// Without KS values, `best` is just any winning move.
    pub is_best: bool,
    /// For a draw: the positions of best play, up to the first that comes again.
    pub cycle: Vec<Value>,
}

impl<T> Figure<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Figure<U> {
        match self {
            Self::Known(figure) => Figure::Known(convert(figure)),
            Self::Absent => Figure::Absent,
            Self::LeftOut => Figure::LeftOut,
        }
    }

    pub fn known(self) -> Option<T> {
        if let Self::Known(figure) = self { Some(figure) } else { None }
    }
}

impl Solver {
    /// The position must be kept.
    pub fn summary(&mut self, position: Value, play: Play) -> Result<Summary> {
        let mut figure =
            |measure| self.within_budget(|solver| Ok(solver.finite_value(position, measure)?.ok()));
        let mut outcome = figure(Measure::Outcome(play))?;
        // A win may be found in a game whose other lines run past the largest number.
        let mut further = |measure| match figure(measure) {
            Err(fault) if outcome != Figure::LeftOut && fault.message().starts_with("overflow") => {
                Ok(Figure::LeftOut)
            }
            other => other,
        };
        let (grundy, ks) = (further(Measure::Grundy(play))?, further(Measure::Ks(play))?);
        for (measure, figure) in [(Measure::Grundy(play), &grundy), (Measure::Ks(play), &ks)] {
            if let Figure::Known(value) = figure {
                outcome = Figure::Known(measure.outcome(*value));
            }
        }
        let mut best = match ks {
            Figure::Known(_) => self.within_budget(|solver| solver.best(position, play))?,
            _ => Figure::LeftOut,
        };
        let is_best = best != Figure::LeftOut;
        if !is_best && outcome == Figure::Known(BAD) {
            let found = self.within_budget(|solver| Ok(solver.good_options(position, play, 1)?.pop()))?;
            best = found.known().map_or(Figure::LeftOut, Figure::Known);
        }
        let cycle = match outcome {
            Figure::Known(ENDLESS) => {
                self.within_budget(|solver| solver.drawing_cycle(position, play).map(Some))?.known()
            }
            _ => None,
        };
        Ok(Summary { outcome, grundy, ks, best, is_best, cycle: cycle.unwrap_or_default() })
    }

    /// The result of `work`, which holds no temporary, unless it takes more than about a second.
    pub fn within_budget<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<Option<T>>,
    ) -> Result<Figure<T>> {
        self.within_share(1, work)
    }

    /// The same with that budget divided by `parts`.
    pub fn within_share<T>(
        &mut self,
        parts: u64,
        work: impl FnOnce(&mut Self) -> Result<Option<T>>,
    ) -> Result<Figure<T>> {
        self.within(BUDGET / parts, work)
    }

    /// The same with a budget of so many units of work.
    pub fn within<T>(
        &mut self,
        budget: u64,
        work: impl FnOnce(&mut Self) -> Result<Option<T>>,
    ) -> Result<Figure<T>> {
        let outer = self.limits.begin_budget(budget);
        let result = self.guarded(work);
        self.limits.end_budget(outer);
        match result {
            Err(fault) if is_out_of_budget(&fault) => Ok(Figure::LeftOut),
            result => Ok(result?.map_or(Figure::Absent, Figure::Known)),
        }
    }

    fn drawing_cycle(&mut self, position: Value, play: Play) -> Result<Vec<Value>> {
        let (mut seen, mut last) = (indexmap::IndexSet::new(), position);
        while seen.insert(last) {
            last = self.best(last, play)?.unwrap_or(last);
        }
        Ok(seen.into_iter().chain([last]).collect())
    }
}
