//! The outcomes, Grundy values and KS values of the two sides, or their outcomes and canonical forms, the smallest positions first.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::cases::{Case, Cases, finishes};
use super::moves::Moves;
use crate::diagnostic::{Reason, Result};
use crate::render::sheet::Cell;
use crate::report::reading::{GOOD, INFINITE, Reading, reading};
use crate::solve::{Exits, Measure, Solving};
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
    play: Play,
    /// As far as the moves have shown.
    is_partizan: bool,
    series: OnceLock<Vec<Pairs>>,
}

#[derive(Clone)]
pub struct Pairs {
    pub field: &'static str,
    pub title: &'static str,
    measure: Measure,
    /// For the first of the shared rows, or all. A game with a cycle has no misère Grundy value.
    pub pairs: Vec<[Option<Reading>; 2]>,
    /// By their place, for the pairs with an infinite Grundy value.
    pub exits: BTreeMap<usize, [Option<Exits>; 2]>,
}

fn measures(play: Play, is_partizan: bool) -> Vec<Pairs> {
    let others = match (is_partizan, play) {
        (false, _) => &[("grundy", "Grundy", Measure::Grundy(play)), ("ks", "KS", Measure::Ks(play))][..],
        (true, Play::Normal) => &[("value", "canonical form", Measure::Canonical)],
        (true, Play::Misere) => &[],
    };
    let all = [("outcome", "outcome", Measure::Outcome(play))].into_iter().chain(others.iter().copied());
    all.map(|(field, title, measure)| Pairs { field, title, measure, pairs: vec![], exits: BTreeMap::new() })
        .collect()
}

impl Values {
    pub fn new(cases: &Cases, by_size: &[usize], moves: &Moves, effort: u64) -> Self {
        let shared = by_size.iter().copied().filter(|&row| cases.rows[row].both().is_some()).collect();
        Self {
            shared,
            may_differ: !moves.is_closed || moves.cause.is_some(),
            effort,
            play: cases.play,
            is_partizan: moves.is_partizan,
            series: OnceLock::new(),
        }
    }

    /// Waits until the report is shown, so that a program that reads only `same` pays for no value.
    pub fn solve(&self, solving: &mut Solving, rows: &[Case]) -> Result<()> {
        if !self.may_differ || self.series.get().is_some() {
            return Ok(());
        }
        let all = match self.compared(solving, rows, self.is_partizan) {
            // Play reaches a partizan position further out than the moves were followed.
            Err(fault) if fault.is(Reason::Partizan) && !self.is_partizan => {
                self.compared(solving, rows, true)
            }
            all => all,
        }?;
        self.series.get_or_init(|| all);
        Ok(())
    }

    fn compared(&self, solving: &mut Solving, rows: &[Case], is_partizan: bool) -> Result<Vec<Pairs>> {
        let mut all = vec![];
        for mut series in measures(self.play, is_partizan) {
            finishes(solving, BUDGET, |solving| series.complete(solving, rows, &self.shared))?;
            if series.is_outcome() || 16 * series.pairs.len() >= self.shared.len() {
                finishes(solving, 2 * self.effort, |solving| series.complete(solving, rows, &self.shared))?;
            }
            all.push(series);
        }
        Ok(all)
    }

    /// Empty until they are solved, and where no value can differ.
    pub fn series(&self) -> &[Pairs] {
        self.series.get().map_or(&[], Vec::as_slice)
    }

    /// All the rows at which the value of this name differs, however long that takes.
    pub fn differing(&self, solving: &mut Solving, rows: &[Case], field: &str) -> Result<Vec<usize>> {
        let series = self
            .series()
            .iter()
            .chain(&measures(self.play, self.is_partizan))
            .find(|series| series.field == field)
            .cloned();
        let Some(mut series) = series.filter(|_| self.may_differ) else { return Ok(vec![]) };
        series.complete(solving, rows, &self.shared)?;
        Ok(series.differing().map(|place| self.shared[place]).collect())
    }

    pub fn any_differ(&self) -> bool {
        self.series().iter().any(|series| series.differing().next().is_some())
    }

    /// A draw is no more good than a win.
    pub fn good_ones_differ(&self) -> bool {
        let good = Some(GOOD);
        self.series().iter().flat_map(|series| &series.pairs).any(|[a, b]| (*a == good) != (*b == good))
    }

    pub fn is_complete(&self, series: &Pairs) -> bool {
        series.pairs.len() == self.shared.len()
    }
}

impl Pairs {
    fn complete(&mut self, solving: &mut Solving, rows: &[Case], shared: &[usize]) -> Result<()> {
        for [a, b] in shared[self.pairs.len()..].iter().filter_map(|&row| rows[row].both()) {
            solving.limits.tick(1)?;
            let pair = [reading(solving, a, self.measure)?, reading(solving, b, self.measure)?];
            let mut exits =
                |position, value| (value == Some(INFINITE)).then(|| solving.exits(position)).transpose();
            if let exits @ ([Some(_), _] | [_, Some(_)]) = [exits(a, pair[0])?, exits(b, pair[1])?] {
                self.exits.insert(self.pairs.len(), exits);
            }
            self.pairs.push(pair);
        }
        Ok(())
    }

    /// Places among the shared rows.
    pub fn differing(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        (0..self.pairs.len()).filter(|&place| self.differs(place))
    }

    /// False for a place that was not compared.
    pub fn differs(&self, place: usize) -> bool {
        self.pairs.get(place).is_some_and(|[a, b]| a != b)
            || self.exits.get(&place).is_some_and(|[a, b]| a != b)
    }

    pub fn exits_at(&self, place: usize, side: usize) -> Option<&Exits> {
        self.exits.get(&place)?[side].as_ref()
    }

    pub fn is_outcome(&self) -> bool {
        matches!(self.measure, Measure::Outcome(_))
    }

    /// What one of them is called.
    pub fn noun(&self) -> String {
        match self.measure {
            Measure::Grundy(_) | Measure::Ks(_) => format!("{} value", self.title),
            _ => self.title.to_owned(),
        }
    }

    pub fn cells(&self, solving: &Solving, place: usize) -> [Cell; 2] {
        [0, 1].map(|side| {
            self.pairs[place][side]
                .map_or("none".into(), |value| value.cell(solving, self.exits_at(place, side)))
        })
    }
}
