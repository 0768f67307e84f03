//! The steps of the working, and the values that they need.

use super::listing::{Listed, Listing, Valued};
use crate::diagnostic::Result;
use crate::report::change::Change;
use crate::report::infinity;
use crate::report::reading::{INFINITE, Reading, reading};
use crate::solve::{Exits, Figure, Measure, Measured, Solving};
use crate::theory::Play;
use crate::value::Value;

pub const NORMAL: Measure = Measure::Grundy(Play::Normal);
pub const MISERE: Measure = Measure::Grundy(Play::Misere);
/// How many options or components are listed.
pub const LISTED: usize = 8;
/// The part of a bare position's budget that one figure may take.
pub const SHARE: u64 = 2;

#[derive(Clone)]
pub enum Working {
    Words(String),
    /// Words, and the move that they introduce.
    Move(&'static str, Change),
    /// The left side, and each expression that it equals.
    Equation(String, Vec<String>),
    Table(Listing),
}

/// Finds values within a budget, and gives up on a measure once it has passed that.
pub struct Teacher<'a, 's> {
    pub solving: &'a mut Solving<'s>,
    pub play: Play,
    pub hopeless: Vec<Measure>,
    pub steps: Vec<Working>,
}

impl Teacher<'_, '_> {
    pub fn say(&mut self, words: impl Into<String>) {
        self.steps.push(Working::Words(words.into()));
    }

    pub fn value(&mut self, position: Value, measure: Measure) -> Result<Figure<Measured>> {
        self.attempt(measure, |solving| solving.measured(position, measure))
    }

    /// Some work that needs this measure.
    pub fn attempt<T>(
        &mut self,
        measure: Measure,
        work: impl FnOnce(&mut Solving) -> Result<Option<T>>,
    ) -> Result<Figure<T>> {
        let share = if self.hopeless.contains(&measure) { 1 << 10 } else { SHARE };
        let figure = self.solving.within_share(share, work)?;
        self.hopeless.extend(matches!(figure, Figure::LeftOut).then_some(measure));
        Ok(figure)
    }

    pub fn reading(&mut self, position: Value, measure: Measure) -> Result<Figure<Reading>> {
        self.attempt(measure, |solving| reading(solving, position, measure))
    }

    /// Those of an infinite value.
    pub fn exits(&mut self, position: Value, value: Measured) -> Result<Option<Exits>> {
        if value != Measured::Infinite {
            return Ok(None);
        }
        let share = if self.hopeless.contains(&NORMAL) { 1 << 10 } else { SHARE };
        let exits = self.solving.exits_within(share, position)?;
        self.hopeless.extend(exits.is_none().then_some(NORMAL));
        Ok(exits)
    }

    /// The position's value as the working has it.
    pub fn spelt(&mut self, position: Value, value: Measured) -> Result<String> {
        Ok(infinity::cell(value, self.exits(position, value)?.as_ref()).spelled(str::to_owned))
    }

    /// Each one's.
    pub fn all_spelt(&mut self, positions: &[Value], values: &[Measured]) -> Result<Vec<String>> {
        positions.iter().zip(values).map(|(&position, &value)| self.spelt(position, value)).collect()
    }

    /// Names a cycle, if the Grundy value has met one, and says whether it has.
    pub fn show_cycle(&mut self, position: Value) -> Result<bool> {
        if !self.solving.is_labelled(position)? {
            return Ok(false);
        }
        let cycle = self.solving.within_share(16, |solving| solving.cycle(position))?.known();
        let cycle = cycle.map(|trail| format!("Play can go round {}.", trail.words(self.solving).join(" ")));
        self.steps.extend(cycle.map(Working::Words));
        Ok(true)
    }

    /// A Grundy value past 64 bits, which no [`Measured`] holds.
    pub fn giant(&mut self, position: Value) -> Result<Option<String>> {
        let grundy = self.solving.within_share(SHARE, |solving| solving.wide_grundy(position, self.play))?;
        let grundy = grundy.known().map(|grundy| self.solving.heap.whole(&grundy)).transpose()?;
        Ok(grundy.map(|grundy| self.solving.brief(grundy)))
    }

    /// The values of them all, if each has one and they take one budget together.
    pub fn values(&mut self, positions: &[Value], measure: Measure) -> Result<Option<Vec<Measured>>> {
        let all = |solving: &mut Solving| {
            positions.iter().map(|&position| solving.measured(position, measure)).collect()
        };
        Ok(self.attempt(measure, all)?.known())
    }

    pub fn list(
        &mut self,
        what: Listed,
        rows: Vec<(String, Value, &'static str)>,
        total: usize,
        measures: &[Measure],
    ) -> Result<()> {
        let mut listing = Listing { what, measures: measures.to_vec(), rows: vec![], total };
        for (name, position, remark) in rows {
            let figures: Vec<_> =
                measures.iter().map(|&measure| self.reading(position, measure)).collect::<Result<_>>()?;
            let is_infinite = figures.contains(&Figure::Known(INFINITE));
            let exits = if is_infinite { self.exits(position, Measured::Infinite)? } else { None };
            listing.rows.push(Valued { name, position, figures, exits, remark });
        }
        self.steps.push(Working::Table(listing));
        Ok(())
    }
}
