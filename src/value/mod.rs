//! Values, their arena, and their printing as source.
//!
//! Every value has one form: a list that can be [`Packed`] always is, and so on. Once a value has
//! been [kept](Heap::keep), it is equal to another kept value only if their two words are.

mod board;
mod copies;
mod graph;
mod handle;
mod heap;
mod index;
mod list;
mod map;
mod nodes;
mod number;
mod order;
mod players;
mod position;
mod print;
mod set;
mod short;
mod size;
#[cfg(test)]
mod tests;

pub use board::{BAR, WALL, has_escaped_line_ends, place_of_cell};
pub use copies::Copies;
pub use handle::{FormId, Node, Packed, RulesetId, Slice};
pub use heap::{Heap, HeapExtent};
pub use list::Cursor;
pub use nodes::Ruleset;
pub use position::Site;
pub use print::{Bracketed, OLD, Printed, Printer};
pub use set::ones;

use crate::ir::{Builtin, FunctionId, GameId};

/// Each payload is just one word, so that a value travels in two registers. One narrower payload would end that for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u64)]
pub enum Value {
    Int(i64),
    /// A whole number that needs more than 64 bits: its words in two's complement, the lowest first.
    Big(Slice),
    /// The numerator and the denominator, in lowest terms, of a number that is not whole.
    Fraction(Slice),
    Inf,
    /// The value of a partizan game that is no number.
    Form(FormId),
    False,
    True,
    /// Code points, as numbers.
    Text(Slice),
    List(Slice),
    Packed(Packed),
    /// A long arithmetic progression: its first item, step and length.
    Range(Slice),
    /// The items in order.
    Set(Slice),
    /// A set of numbers from 0 to 63.
    Bits(u64),
    /// The keys in order, and then their values.
    Map(Slice),
    /// The width, the height, and then the code points row by row.
    Board(Slice),
    /// A position that is no compound.
    Atom(Node),
    /// The pieces. In a [counted](Slice::is_counted) sum, some are followed by their number.
    Compound(Slice),
    Ruleset(RulesetId),
    Family(GameId),
    Function(FunctionId),
    Builtin(Builtin),
    Report(usize),
    /// What `print`, `save` and `play` give, and what a variable holds before it is bound. It shows as nothing.
    Nothing,
}

/// The pattern of the values that have no items. Unlike `_`, it does not cover a new kind of value unasked.
macro_rules! itemless {
    () => {
        Value::Int(_)
            | Value::Inf
            | Value::Form(_)
            | Value::False
            | Value::True
            | Value::Atom(_)
            | Value::Ruleset(_)
            | Value::Family(_)
            | Value::Function(_)
            | Value::Builtin(_)
            | Value::Report(_)
            | Value::Nothing
    };
}
use itemless;

/// The kinds of value, in the order in which they sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Number,
    Form,
    Truth,
    Text,
    List,
    Set,
    Map,
    Board,
    Position,
    Ruleset,
    Family,
    Function,
    Report,
}

impl Value {
    /// The game that has ended.
    pub const EMPTY: Self = Self::Atom(Node::EMPTY);

    #[inline]
    pub fn sort(self) -> Sort {
        match self {
            Self::Int(_) | Self::Big(_) | Self::Fraction(_) | Self::Inf => Sort::Number,
            Self::Form(_) => Sort::Form,
            Self::False | Self::True => Sort::Truth,
            Self::Text(_) => Sort::Text,
            Self::List(_) | Self::Packed(_) | Self::Range(_) => Sort::List,
            Self::Set(_) | Self::Bits(_) => Sort::Set,
            Self::Map(_) => Sort::Map,
            Self::Board(_) => Sort::Board,
            Self::Atom(_) | Self::Compound(_) => Sort::Position,
            Self::Ruleset(_) => Sort::Ruleset,
            Self::Family(_) => Sort::Family,
            Self::Function(_) | Self::Builtin(_) => Sort::Function,
            Self::Report(_) | Self::Nothing => Sort::Report,
        }
    }

    #[inline]
    pub fn int(self) -> Option<i64> {
        if let Self::Int(number) = self { Some(number) } else { None }
    }

    #[inline]
    fn slice(self) -> Option<Slice> {
        match self {
            Self::Big(slice)
            | Self::Fraction(slice)
            | Self::Text(slice)
            | Self::List(slice)
            | Self::Range(slice)
            | Self::Set(slice)
            | Self::Map(slice)
            | Self::Board(slice)
            | Self::Compound(slice) => Some(slice),
            Self::Packed(_) | Self::Bits(_) | itemless!() => None,
        }
    }

    /// Which variant it is, and its payload.
    #[inline(always)]
    fn words(self) -> (u32, u64) {
        match self {
            Self::Int(number) => (0, number as u64),
            Self::Big(slice) => (18, slice.0),
            Self::Fraction(slice) => (19, slice.0),
            Self::Inf => (1, 0),
            Self::False => (2, 0),
            Self::True => (3, 0),
            Self::Text(slice) => (4, slice.0),
            Self::List(slice) => (5, slice.0),
            Self::Packed(packed) => (6, packed.0),
            Self::Range(slice) => (7, slice.0),
            Self::Set(slice) => (8, slice.0),
            Self::Bits(bits) => (9, bits),
            Self::Atom(node) => (10, node.0 as u64),
            Self::Compound(slice) => (11, slice.0),
            Self::Ruleset(id) => (12, id.0 as u64),
            Self::Family(id) => (13, id.0 as u64),
            Self::Function(id) => (14, id.0 as u64),
            Self::Builtin(builtin) => (15, builtin as u64),
            Self::Report(index) => (16, index as u64),
            Self::Nothing => (17, 0),
            Self::Map(slice) => (20, slice.0),
            Self::Board(slice) => (21, slice.0),
            Self::Form(form) => (22, form.0 as u64),
        }
    }

    /// Whether it lives in scratch space, and so only until that is released.
    #[inline]
    pub fn is_temporary(self) -> bool {
        self.slice().is_some_and(Slice::is_scratch)
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(truth: bool) -> Self {
        if truth { Self::True } else { Self::False }
    }
}

impl Sort {
    /// For messages, with its article.
    pub fn name(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Form => "a form",
            Self::Truth => "a truth value",
            Self::Text => "a text",
            Self::List => "a list",
            Self::Set => "a set",
            Self::Map => "a map",
            Self::Board => "a board",
            Self::Position => "a position",
            Self::Ruleset => "a ruleset",
            Self::Family => "a family of rulesets",
            Self::Function => "a function",
            Self::Report => "a report",
        }
    }
}
