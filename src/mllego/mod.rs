//! MLL-EGO, Olivier Laurent's brick puzzle. It can be won exactly when a sequent of multiplicative
//! linear logic is provable. Nothing here knows of the game engine.

mod bricks;
mod convert;
mod draw;
mod parse;
mod plates;
mod play;
mod proof;
mod reading;
mod reason;
mod rules;
mod solution;
mod solve;
#[cfg(test)]
mod tests;

pub use bricks::Bricks;
pub use convert::convert;
pub use draw::{Screen, sketch, svg};
pub use parse::parse;
pub use play::Table;
pub use proof::Notation;
pub use solution::{Solution, solve};
