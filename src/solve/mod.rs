//! From the move graph to values.
//!
//! [`search`] walks the graph depth first, as far as a question needs. [`laws`] spares it the
//! product graph of a compound, or shrinks that graph; [`cycles`] takes over where play can go on
//! for ever; and [`dense`] fills whole tables for rules over numbers. The plain engine has only
//! the first and the third.

mod cycles;
mod dense;
mod laws;
mod measure;
mod options;
mod plan;
mod questions;
mod search;
mod shape;
mod summary;

use rustc_hash::FxHashSet;

pub use self::dense::Proof;
use self::measure::Table;
pub use self::measure::{BAD, GOOD, Measure};
pub use self::questions::letter;
pub use self::summary::{Figure, Summary};
use crate::eval::Machine;
use crate::value::Node;

pub type Solver = Machine<Tables>;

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

/// All that is known of the values of positions.
#[derive(Default)]
pub struct Tables {
    pub engine: Engine,
    /// How many threads may work at once; 0 counts as 1.
    pub threads: usize,
    tables: [Table; Measure::COUNT],
    /// What the values of [`Measure::Genus`] stand for.
    genera: indexmap::IndexSet<Vec<u64>>,
    /// The cycles that were met, in words.
    cycles: Vec<String>,
    /// The positions whose rules are running.
    expanding: FxHashSet<Node>,
    /// How many searches are running, one inside another.
    searches: u64,
    solved: u64,
    dense: dense::Dense,
}

impl Tables {
    pub fn new(engine: Engine, threads: usize) -> Self {
        Self { engine, threads, ..Self::default() }
    }
}
