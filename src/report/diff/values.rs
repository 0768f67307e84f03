//! The outcomes, Grundy values and KS values of the two sides, the smallest positions first.

use super::moves::Moves;
use super::{Row, finishes};
use crate::diagnostic::Result;
use crate::solve::{Measure, Solver, letter, number};
use crate::theory::Play;

/// For each value. One that has no law in the game's compounds soon takes for ever, and must not hold up
/// the others; one that is well on its way also gets twice what comparing the moves took.
const BUDGET: u64 = 8_000_000;

pub struct Values {
    /// The rows that have both sides, the smallest first.
    pub shared: Vec<usize>,
    /// Empty where the games are the same, so that no value can differ.
    pub series: Vec<Series>,
}

#[derive(Clone)]
pub struct Series {
    pub field: &'static str,
    pub title: &'static str,
    measure: Measure,
    /// For the first of the shared rows, or all. A game with a cycle has no Grundy value.
    pub pairs: Vec<[Option<u64>; 2]>,
}

const MEASURES: [(&str, &str, Measure); 3] = [
    ("outcome", "outcome", Measure::Outcome(Play::Normal)),
    ("grundy", "Grundy", Measure::Grundy(Play::Normal)),
    ("ks", "KS", Measure::Ks(Play::Normal)),
];

impl Values {
    pub fn compare(
        solver: &mut Solver,
        rows: &[Row],
        by_size: &[usize],
        moves: &Moves,
        effort: u64,
    ) -> Result<Self> {
        let shared = by_size.iter().copied().filter(|&row| rows[row].both().is_some()).collect();
        let mut values = Self { shared, series: vec![] };
        if moves.is_closed && moves.cause.is_none() {
            return Ok(values);
        }
        for (field, title, measure) in MEASURES {
            let mut series = Series { field, title, measure, pairs: vec![] };
            finishes(solver, BUDGET, |solver| series.complete(solver, rows, &values.shared))?;
            if series.is_outcome() || 16 * series.pairs.len() >= values.shared.len() {
                finishes(solver, 2 * effort, |solver| series.complete(solver, rows, &values.shared))?;
            }
            values.series.push(series);
        }
        Ok(values)
    }

    pub fn any_differ(&self) -> bool {
        self.series.iter().any(|series| series.differing().next().is_some())
    }

    pub fn is_complete(&self, series: &Series) -> bool {
        series.pairs.len() == self.shared.len()
    }
}

impl Series {
    pub fn complete(&mut self, solver: &mut Solver, rows: &[Row], shared: &[usize]) -> Result<()> {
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
            Some(value) => solver.brief(number(value)),
        })
    }
}
