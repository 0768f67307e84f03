//! Short partizan games under normal play, after Siegel's *Combinatorial Game Theory* and *Winning Ways*.
//!
//! A [`Short`] names a canonical form in a store, [`Shorts`], so two values are equal just if their names are.

mod atomic_weight;
mod birthday;
mod canonical;
mod dyadic;
mod order;
mod parse;
mod reduced;
mod simplification;
mod spell;
mod store;
mod sum;
mod temperature;
#[cfg(test)]
mod tests;
mod up_star;
mod wall;

pub use self::order::Winner;
pub use self::simplification::Simplification;
pub use self::spell::Notation;
pub use self::store::{Short, Shorts};
pub use self::temperature::Thermograph;
