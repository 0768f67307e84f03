//! The Rust types behind those that a built-in's declaration names.

use std::sync::Arc;

use crate::diagnostic::{Fault, Result};
use crate::eval::{Evaluator, Lent};
use crate::ir::Builtin;
use crate::value::{Slice, Sort, Value};

pub type Any = Value;
pub type Int = i64;
pub use crate::theory::exact::Whole;
pub type Number = crate::theory::exact::Rational;
pub type Size = usize;
pub type Truth = bool;
pub type Text = String;
pub use crate::theory::Player;
pub use crate::theory::partizan::Short;
pub type Rule = crate::theory::Compound;
/// Only a result: the list that has been made.
pub type List = Value;
pub type Graph = Arc<crate::theory::graph::Graph>;
pub struct Map(pub Slice);
pub struct Board(pub Slice);
pub struct Cell(pub [i64; 2]);
pub struct Position(pub Value);

/// A running call of a built-in.
pub struct Given<'a, 'o> {
    pub ev: &'a mut Evaluator,
    pub oracle: Lent<'a, 'o>,
    pub builtin: Builtin,
    pub all: &'a [Option<Value>],
    /// Those that are still to be taken.
    pub arguments: std::slice::Iter<'a, Option<Value>>,
}

impl Given<'_, '_> {
    #[inline(always)]
    pub fn next<T: Taken>(&mut self) -> Result<T> {
        self.optional().map(|argument| argument.expect("a call has been matched to the signature"))
    }

    #[inline(always)]
    pub fn optional<T: Taken>(&mut self) -> Result<Option<T>> {
        self.arguments.next().copied().flatten().map(|value| T::take(self, value)).transpose()
    }

    pub fn take<T: Taken>(&mut self, value: Value) -> Result<T> {
        T::take(self, value)
    }

    /// The length of a list or text.
    pub fn length(&self, xs: Value) -> Result<u64> {
        let length = self.ev.heap.len(xs).filter(|_| matches!(xs.sort(), Sort::List | Sort::Text));
        length.ok_or_else(|| self.ev.mismatch(&self.name(), "a list or a text", xs))
    }

    /// The built-in's name, as a message shows it.
    pub fn name(&self) -> String {
        format!("`{}`", self.builtin.name())
    }

    /// The items of a list or set, or the letters of a text.
    pub fn items(&mut self, collection: Value) -> Result<Vec<Value>> {
        self.ev.items(&self.name(), collection)
    }
}

pub trait Taken: Sized {
    fn take(given: &mut Given, value: Value) -> Result<Self>;
}

pub trait Returned {
    fn give(self, ev: &mut Evaluator) -> Result<Value>;
}

impl Taken for Any {
    fn take(_: &mut Given, value: Value) -> Result<Self> {
        Ok(value)
    }
}

impl Taken for Int {
    #[inline]
    fn take(given: &mut Given, value: Value) -> Result<Self> {
        value.int().map_or_else(|| given.ev.number(&given.name(), value), Ok)
    }
}

impl Taken for Whole {
    fn take(given: &mut Given, value: Value) -> Result<Self> {
        given.ev.heap.as_whole(value).map_or_else(|| given.ev.whole(&given.name(), value), Ok)
    }
}

impl Taken for Number {
    fn take(given: &mut Given, value: Value) -> Result<Self> {
        given.ev.heap.as_rational(value).map_or_else(|| given.ev.rational(&given.name(), value), Ok)
    }
}

impl Taken for Size {
    fn take(given: &mut Given, value: Value) -> Result<Self> {
        match value.int().map_or_else(|| given.ev.clamped(&given.name(), value), Ok)? {
            ..0 => {
                let size = given.ev.brief(value);
                Err(Fault::new(format!("{} needs a size from 0 up, not the negative {size}", given.name())))
            }
            size => Ok(size.try_into().unwrap_or(usize::MAX)),
        }
    }
}

impl Taken for Text {
    fn take(given: &mut Given, value: Value) -> Result<Self> {
        let Value::Text(text) = value else { return Err(given.ev.mismatch(&given.name(), "a text", value)) };
        given.ev.limits.tick(text.len() as u64).map(|()| given.ev.heap.string(text))
    }
}

impl Taken for Map {
    fn take(given: &mut Given, value: Value) -> Result<Self> {
        let Value::Map(map) = value else {
            let fault = given.ev.mismatch(&given.name(), "a map", value);
            return Err(fault.hint("a map is written `{key: value}`, and the empty one `{:}`"));
        };
        Ok(Self(map))
    }
}

impl Taken for Board {
    #[inline]
    fn take(given: &mut Given, value: Value) -> Result<Self> {
        let Value::Board(board) = value else {
            return Err(given.ev.mismatch(&given.name(), "a board", value).hint(given.ev.board_hint(value)));
        };
        Ok(Self(board))
    }
}

impl Taken for Cell {
    #[inline]
    fn take(given: &mut Given, value: Value) -> Result<Self> {
        given.ev.cell(value).map(Self)
    }
}

impl Taken for Truth {
    fn take(given: &mut Given, value: Value) -> Result<Self> {
        match value {
            Value::False | Value::True => Ok(value == Value::True),
            _ => Err(given.ev.mismatch(&given.name(), "true or false here", value)),
        }
    }
}

impl Taken for Graph {
    fn take(given: &mut Given, value: Value) -> Result<Self> {
        given.ev.simple_graph(given.builtin.name(), value)
    }
}

impl Taken for Rule {
    fn take(given: &mut Given, value: Value) -> Result<Self> {
        given.ev.compound_named(value)
    }
}

impl Taken for Position {
    fn take(given: &mut Given, value: Value) -> Result<Self> {
        given.ev.position(given.oracle, value).map(Self)
    }
}

impl Taken for Short {
    fn take(given: &mut Given, value: Value) -> Result<Self> {
        let name = given.name();
        given.ev.short_of(given.oracle, &name, value)
    }
}

impl Taken for Player {
    fn take(given: &mut Given, value: Value) -> Result<Self> {
        let player = given.ev.choice(&Self::NAMES, value).map(|place| Self::BOTH[place]);
        player.ok_or_else(|| given.ev.mismatch(&given.name(), "`left` or `right`", value))
    }
}

impl Returned for Short {
    fn give(self, ev: &mut Evaluator) -> Result<Value> {
        ev.heap.short_value(self)
    }
}

impl Returned for Any {
    fn give(self, _: &mut Evaluator) -> Result<Value> {
        Ok(self)
    }
}

impl Returned for Int {
    fn give(self, _: &mut Evaluator) -> Result<Value> {
        Ok(Value::Int(self))
    }
}

impl Returned for Whole {
    fn give(self, ev: &mut Evaluator) -> Result<Value> {
        ev.heap.whole(&self)
    }
}

impl Returned for Number {
    fn give(self, ev: &mut Evaluator) -> Result<Value> {
        ev.heap.rational(&self)
    }
}

impl Returned for Truth {
    fn give(self, _: &mut Evaluator) -> Result<Value> {
        Ok(self.into())
    }
}

impl Returned for Text {
    fn give(self, ev: &mut Evaluator) -> Result<Value> {
        ev.heap.text(&self)
    }
}

impl Returned for Position {
    fn give(self, _: &mut Evaluator) -> Result<Value> {
        Ok(self.0)
    }
}
