//! What can be computed for a position from the same for its options, and where it is stored.

use crate::theory::Play;
use crate::theory::values::{self, ENDLESS};
use crate::value::{Node, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// [`GOOD`], [`BAD`], or [`ENDLESS`] for a draw.
    Outcome(Play),
    Grundy(Play),
    Ks(Play),
    Suspense(Play),
    Foreclosed(Play),
    Tameness,
    /// 0 if play must end.
    Finite,
    /// A node with the same game tree, whose pieces are bare trees and have not ended.
    Form,
    /// The simplest tree that is the same in every misère sum.
    MisereForm,
    /// The number of a sequence of misère Grundy values.
    Genus,
    /// 1 if there is no move.
    Ended,
}

pub const GOOD: u64 = 0;
pub const BAD: u64 = 1;

/// A value from here up says that a cycle stands in the way; the rest of it is the cycle's number.
pub const CYCLIC: u64 = 1 << 63;
/// From here up: a search is working on it. The rest is the search's number and the place on its path.
pub const OPEN: u64 = 3 << 62;
pub const UNKNOWN: u64 = u64::MAX;

impl Measure {
    pub const COUNT: usize = 16;

    #[inline(always)]
    pub fn index(self) -> usize {
        match self {
            Self::Outcome(play) => play as usize,
            Self::Grundy(play) => 2 + play as usize,
            Self::Ks(play) => 4 + play as usize,
            Self::Suspense(play) => 6 + play as usize,
            Self::Foreclosed(play) => 8 + play as usize,
            Self::Tameness => 10,
            Self::Finite => 11,
            Self::Form => 12,
            Self::MisereForm => 13,
            Self::Genus => 14,
            Self::Ended => 15,
        }
    }

    /// The value of any position that has an option with this value, if that alone decides it.
    #[inline]
    pub fn decided_by(self, option: u64) -> Option<u64> {
        match self {
            Self::Outcome(_) => (option == GOOD).then_some(BAD),
            Self::Tameness if option == values::WILD => Some(option),
            _ => (option >= CYCLIC).then_some(option),
        }
    }

    /// A Grundy value or a length, as the language has it.
    #[inline]
    pub fn number(self, value: u64) -> Value {
        if value == ENDLESS && matches!(self, Self::Ks(_)) { Value::Inf } else { Value::Int(value as i64) }
    }

    /// The outcome that a value of this measure shows.
    pub fn outcome(self, value: u64) -> u64 {
        let is_good = match self {
            Self::Grundy(_) if value < CYCLIC => value == 0,
            _ if value >= ENDLESS => return value,
            Self::Ks(play) | Self::Suspense(play) => values::is_good(value, play),
            Self::Foreclosed(play) => value == 2 || value == values::HAS_ENDED && play == Play::Normal,
            Self::Tameness => values::misere_grundy(value) == 0,
            _ => value == 0,
        };
        if is_good { GOOD } else { BAD }
    }
}

/// A value for each node.
#[derive(Default)]
pub struct Table(Vec<u64>);

impl Table {
    #[inline]
    pub fn get(&self, node: Node) -> u64 {
        self.0.get(node.0).copied().unwrap_or(UNKNOWN)
    }

    #[inline]
    pub fn set(&mut self, node: Node, value: u64) {
        if node.0 >= self.0.len() {
            self.0.resize(node.0 + 256, UNKNOWN);
        }
        self.0[node.0] = value;
    }

    pub fn truncate(&mut self, nodes: usize) {
        self.0.truncate(nodes);
        self.0.shrink_to_fit();
    }
}
