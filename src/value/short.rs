//! The values of partizan games. One that is a number is held as that number.

use super::{Heap, Sort, Value};
use crate::diagnostic::Result;
use crate::theory::partizan::Short;

impl Sort {
    /// Whether it is a kind of value that a partizan game can have.
    pub fn is_short(self) -> bool {
        matches!(self, Self::Number | Self::Form)
    }
}

impl Heap {
    /// A number, which may be a temporary, or else a form.
    pub fn short_value(&mut self, short: Short) -> Result<Value> {
        self.shorts.as_number(short).map_or(Ok(Value::Form(short.into())), |number| self.rational(&number))
    }

    /// `None` unless it is a form or a dyadic number.
    pub fn as_short(&mut self, value: Value) -> Result<Option<Short>> {
        if let Value::Form(form) = value {
            return Ok(Some(form.into()));
        }
        Ok(self.as_rational(value).and_then(|number| self.shorts.number(&number)))
    }
}
