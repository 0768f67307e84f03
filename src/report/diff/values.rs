//! The outcomes, Grundy values and KS values of the two sides, the smallest positions first.

use std::sync::OnceLock;

use super::moves::Moves;
use super::{Row, finishes};
use crate::diagnostic::Result;
use crate::solve::{Measure, Solver, letter};
use crate::theory::Play;

/// For each value. One that has no law in the game's compounds soon takes for ever, and must not hold up
/// the others; one that is well on its way also gets twice what comparing the moves took.
const BUDGET: u64 = 8_000_000;

pub struct Values {
    /// The rows that have both sides, the smallest first.
    pub shared: Vec<usize>,
    /// False where the games have been shown to be the same.
    may_differ: bool,
    /// The work that comparing the moves took.
    effort: u64,
    series: OnceLock<Vec<Series>>,
}

#[derive(Clone)]
pub struct Series {
    pub field: &'static str,
    pub title: &'static str,
    measure: Measure,
    /// For the first of the shared rows, or all. A game with a cycle has no Grundy value.
    pub pairs: Vec<[Option<u64>; 2]>,
}

const MEASURES: [Series; 3] = [
    Series { field: "outcome", title: "outcome", measure: Measure::Outcome(Play::Normal), pairs: vec![] },
    Series { field: "grundy", title: "Grundy", measure: Measure::Grundy(Play::Normal), pairs: vec![] },
    Series { field: "ks", title: "KS", measure: Measure::Ks(Play::Normal), pairs: vec![] },
];

impl Values {
    pub fn new(rows: &[Row], by_size: &[usize], moves: &Moves, effort: u64) -> Self {
        let shared = by_size.iter().copied().filter(|&row| rows[row].both().is_some()).collect();
        Self {
            shared,
            may_differ: !moves.is_closed || moves.cause.is_some(),
            effort,
            series: OnceLock::new(),
        }
    }

    /// Waits until the report is shown, so that a program that reads only `same` pays for no value.
    pub fn solve(&self, solver: &mut Solver, rows: &[Row]) -> Result<()> {
        if !self.may_differ || self.series.get().is_some() {
            return Ok(());
        }
        let mut all = vec![];
        for mut series in MEASURES {
            finishes(solver, BUDGET, |solver| series.complete(solver, rows, &self.shared))?;
            if series.is_outcome() || 16 * series.pairs.len() >= self.shared.len() {
                finishes(solver, 2 * self.effort, |solver| series.complete(solver, rows, &self.shared))?;
            }
            all.push(series);
        }
        self.series.get_or_init(|| all);
        Ok(())
    }

    /// Empty until they are solved, and where no value can differ.
    pub fn series(&self) -> &[Series] {
        self.series.get().map_or(&[], Vec::as_slice)
    }

    /// All the rows at which the value of this name differs, however long that takes.
    pub fn differing(&self, solver: &mut Solver, rows: &[Row], field: &str) -> Result<Vec<usize>> {
        let series = self.series().iter().chain(&MEASURES).find(|series| series.field == field).cloned();
        let Some(mut series) = series.filter(|_| self.may_differ) else { return Ok(vec![]) };
        series.complete(solver, rows, &self.shared)?;
        Ok(series.differing().map(|place| self.shared[place]).collect())
    }

    pub fn any_differ(&self) -> bool {
        self.series().iter().any(|series| series.differing().next().is_some())
    }

    pub fn is_complete(&self, series: &Series) -> bool {
        series.pairs.len() == self.shared.len()
    }
}

impl Series {
    fn complete(&mut self, solver: &mut Solver, rows: &[Row], shared: &[usize]) -> Result<()> {
        for [a, b] in shared[self.pairs.len()..].iter().filter_map(|&row| rows[row].both()) {
            solver.limits.tick(1)?;
            let pair =
                [solver.finite_value(a, self.measure)?.ok(), solver.finite_value(b, self.measure)?.ok()];
            self.pairs.push(pair);
        }
        Ok(())
    }

    /// Places among the shared rows.
    pub fn differing(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        (0..self.pairs.len()).filter(|&place| self.pairs[place][0] != self.pairs[place][1])
    }

    pub fn is_outcome(&self) -> bool {
        matches!(self.measure, Measure::Outcome(_))
    }

    pub fn spelled(&self, solver: &Solver, place: usize) -> [String; 2] {
        self.pairs[place].map(|value| match value {
            None => "none".to_owned(),
            Some(outcome) if self.is_outcome() => letter(outcome).to_owned(),
            Some(value) => solver.brief(self.measure.number(value)),
        })
    }
}
