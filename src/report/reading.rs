//! What a measure gives for a position of either kind.

use crate::diagnostic::{Cause, Result};
use crate::render::sheet::Cell;
use crate::report::appraisal::{compact, kept_value};
use crate::report::detail::Detail;
use crate::report::infinity;
use crate::solve::{Exits, Measure, Measured, Solving};
use crate::theory::partizan::Winner;
use crate::theory::values::Outcome;
use crate::value::Value;

/// A form in a table or a line of working is cut to so many letters.
pub const LONGEST: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Measured(Measured),
    /// The outcome `L` or `R`. The other two are read as those of impartial games, so that they compare equal.
    Won(Winner),
    /// A kept number or form.
    Value(Value),
}

pub const GOOD: Reading = Reading::Measured(Measured::Outcome(Outcome::Good));
pub const INFINITE: Reading = Reading::Measured(Measured::Infinite);

/// `None` if a cycle leaves the position without it.
pub fn reading(solving: &mut Solving, position: Value, measure: Measure) -> Result<Option<Reading>> {
    let impartial = |solving: &mut Solving| Ok(solving.measured(position, measure)?.map(Reading::Measured));
    match measure {
        Measure::Outcome(play) => solving.either(position, impartial, |solving| {
            unless_cyclic(solving, position, |solving| solving.winner(position, play).map(Reading::from))
        }),
        Measure::Canonical => unless_cyclic(solving, position, |solving| {
            solving.short(position).and_then(|short| kept_value(solving, short)).map(Reading::Value)
        }),
        _ => impartial(solving),
    }
}

/// `None` if the work fails, and play can go round.
pub fn unless_cyclic<T>(
    solving: &mut Solving,
    position: Value,
    work: impl FnOnce(&mut Solving) -> Result<T>,
) -> Result<Option<T>> {
    match solving.guarded(work) {
        Err(fault)
            if fault.cause() == Cause::Error && solving.measured(position, Measure::Finite)?.is_none() =>
        {
            Ok(None)
        }
        found => found.map(Some),
    }
}

impl Reading {
    /// `exits` are those of an infinite Grundy value.
    pub fn cell(self, solving: &Solving, exits: Option<&Exits>) -> Cell {
        match self {
            Self::Measured(value) => infinity::cell(value, exits),
            Self::Won(winner) => winner.letter().into(),
            Self::Value(value) => compact(solving, value, LONGEST).into(),
        }
    }
}

impl From<Winner> for Reading {
    fn from(winner: Winner) -> Self {
        match winner {
            Winner::Left | Winner::Right => Self::Won(winner),
            Winner::Next => Self::Measured(Measured::Outcome(Outcome::Bad)),
            Winner::Previous => GOOD,
        }
    }
}

impl From<Reading> for Detail {
    fn from(reading: Reading) -> Self {
        match reading {
            Reading::Measured(value) => value.into(),
            Reading::Won(winner) => winner.letter().into(),
            Reading::Value(value) => value.into(),
        }
    }
}
