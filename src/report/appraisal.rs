//! What reports say of a partizan position, and how they write a value.

use super::detail::Detail;
use crate::diagnostic::Result;
use crate::render::sheet::Cell;
use crate::solve::{Figure, Solving};
use crate::theory::Play;
use crate::theory::exact::Rational;
use crate::theory::partizan::{Notation, Short, Winner};
use crate::value::Value;

/// The letters of a value in a table or on a node.
pub const BRIEF: usize = 48;
/// A spreadsheet's cell holds little more.
const LONGEST_TEXT: usize = 32_000;

/// Each figure that can be had within a budget. The values are kept.
#[derive(Clone, Copy)]
pub struct Appraisal {
    pub winner: Option<Winner>,
    pub value: Option<Value>,
    pub mean: Option<Value>,
    pub temperature: Option<Value>,
}

/// The parts of a budget that go to a value, an outcome and a thermograph. Each that is left out shrinks its share,
/// so that many hopeless positions cost little.
#[derive(Clone, Copy)]
pub struct Appraiser([u64; 3]);

impl Default for Appraiser {
    fn default() -> Self {
        Self([1; 3])
    }
}

impl Appraiser {
    /// In misère play, a position has only an outcome.
    pub fn appraise(&mut self, solving: &mut Solving, position: Value, play: Play) -> Result<Appraisal> {
        let short = match play {
            Play::Normal => self.figure(0, solving, |solving| solving.short(position))?,
            Play::Misere => None,
        };
        let Some(short) = short else {
            let winner = self.figure(1, solving, |solving| solving.winner(position, play))?;
            return Ok(Appraisal { winner, value: None, mean: None, temperature: None });
        };
        let winner = Some(solving.heap.shorts.outcome(short));
        let (mean, temperature) = self.figure(2, solving, |solving| mast(solving, short))?.unzip();
        Ok(Appraisal { winner, value: Some(kept_value(solving, short)?), mean, temperature })
    }

    fn figure<T>(
        &mut self,
        index: usize,
        solving: &mut Solving,
        work: impl FnOnce(&mut Solving) -> Result<T>,
    ) -> Result<Option<T>> {
        let share = &mut self.0[index];
        let figure = solving.within_share(*share, |solving| work(solving).map(Some))?;
        if let Figure::LeftOut = figure {
            *share = (*share * 4).min(1 << 10);
        }
        Ok(figure.known())
    }
}

impl Appraisal {
    /// Each is also the name of the built-in that gives it.
    pub const FIGURES: [&str; 4] = ["outcome", "value", "mean", "temperature"];

    pub fn outcome(self) -> Detail {
        self.winner.map(Winner::letter).into()
    }

    /// Kept, and in the order of their names.
    pub fn figures(self, solving: &mut Solving) -> Result<[Option<Value>; 4]> {
        let letter = |own: Winner| solving.heap.text(own.letter()).and_then(|text| solving.heap.keep(text));
        Ok([self.winner.map(letter).transpose()?, self.value, self.mean, self.temperature])
    }
}

/// The mean and the temperature.
fn mast(solving: &mut Solving, short: Short) -> Result<(Value, Value)> {
    let ev = &mut **solving;
    let mean = ev.heap.shorts.mean(short, &mut ev.limits)?;
    let temperature = ev.heap.shorts.temperature(short, &mut ev.limits)?;
    Ok((kept_number(solving, &mean)?, kept_number(solving, &temperature)?))
}

pub fn kept_value(solving: &mut Solving, short: Short) -> Result<Value> {
    solving.heap.short_value(short).and_then(|value| solving.heap.keep(value))
}

pub fn kept_number(solving: &mut Solving, number: &Rational) -> Result<Value> {
    solving.heap.rational(number).and_then(|value| solving.heap.keep(value))
}

/// A form in the textbook's notation, cut to about so many letters. Any other value is its source, in brief.
pub fn compact(solving: &Solving, value: Value, letters: usize) -> String {
    match value {
        Value::Form(form) => solving.heap.shorts.spell(form.into(), Notation::Compact, letters),
        _ => solving.brief(value),
    }
}

pub fn cell(solving: &mut Solving, short: Short) -> Result<Cell> {
    let text = compact(solving, Value::Form(short.into()), LONGEST_TEXT);
    solving.limits.tick(text.len() as u64)?;
    Ok(Cell::Form { compact: compact(solving, Value::Form(short.into()), BRIEF), text })
}
