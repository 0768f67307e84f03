//! From the move graph to values.
//!
//! [`search`] walks the graph depth first, as far as a question needs. [`laws`] spares it the
//! product graph of a compound, or shrinks that graph; [`cycles`] takes over where play can go on
//! for ever; and [`dense`] fills whole tables for rules over numbers. The plain engine has only
//! the first and the third.

mod attempt;
mod cache;
mod constants;
mod couples;
mod cycles;
mod dense;
mod encoded;
mod forms;
mod laws;
mod loan;
mod lookup;
mod measure;
mod moves;
mod options;
mod oracle;
mod partizan;
mod parts;
mod placement;
mod plan;
mod proof;
mod questions;
mod quotient;
mod same;
mod search;
mod shape;
mod solver;
mod summary;
mod trail;
mod typed;
mod unknowns;

pub use self::cycles::Exits;
pub use self::dense::Proof;
pub use self::loan::{Reports, Solving};
pub use self::measure::{Measure, Measured};
pub use self::moves::Sought;
pub use self::proof::{Cycle, Decision, Patience, Periodic, Solved, Statement, Track, Unsolved, Verdict};
pub use self::quotient::{Extent, Pretence, Product, Repeat, Verified};
pub use self::solver::Solver;
pub use self::summary::{Figure, Summary};

/// How values are found. Where both engines answer, they agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest method that the rules allow.
    #[default]
    Auto,
    /// The definitions alone, with no laws, kernels or batching.
    Plain,
}
