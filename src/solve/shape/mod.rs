//! Reads the shape of rules over numbers. Nothing here knows a game's name, or any of its values.
//!
//! [`normalise`] turns one ruleset into [`Rules`], in which the spelling is gone; [`method`] picks
//! how each line is best run; and [`theorem`] finds out whether a period can be proved.

mod method;
mod normalise;
mod rules;
mod substitute;
mod symbolic;
mod term;
mod theorem;

pub use method::{Amounts, Method, Planned, plan};
pub use normalise::normalise;
pub use rules::{Line, MOST_AXES, Point, Rules, Step, Stop};
pub use symbolic::Refusal;
pub use term::{Op, Term};
pub use theorem::{Recurrence, Theorem};
