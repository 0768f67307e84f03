//! The operators on numbers, where a word does not hold an operand or the result.

use super::Evaluator;
use crate::diagnostic::{Fault, Reason, Result};
use crate::ir::Binary;
use crate::limits::Limits;
use crate::theory::exact::{Rational, Whole, whole};
use crate::value::Value;

pub const ROUNDING: &str = "`/` gives a fraction; to round down, write `//` or `floor(...)`";

impl Evaluator {
    /// Any number but `inf`. `what` names the one who takes it.
    pub fn rational(&self, what: &str, value: Value) -> Result<Rational> {
        self.heap.as_rational(value).ok_or_else(|| match value {
            Value::Inf => Fault::new(format!(
                "{what} needs a finite number: there is no arithmetic on `inf`"
            ))
            .hint("`inf` can only be compared; test for it first, as in `if x == inf then ... else ...`"),
            _ => self.mismatch(what, "a number", value),
        })
    }

    pub fn whole(&self, what: &str, value: Value) -> Result<Whole> {
        if let Value::Fraction(_) = value {
            let message = format!("{what} needs a whole number, not the fraction {}", self.brief(value));
            return Err(Fault::new(message).hint(ROUNDING));
        }
        Ok(self.rational(what, value)?.numerator)
    }

    /// A whole number that counts things, so that one past 64 bits is past every limit.
    #[inline]
    pub fn number(&self, what: &str, value: Value) -> Result<i64> {
        value.int().map_or_else(|| self.whole(what, value).and_then(|_| Err(self.too_wide(what, value))), Ok)
    }

    /// A whole number that is only held against a length, for which the nearest in 64 bits does as well.
    #[inline]
    pub fn clamped(&self, what: &str, value: Value) -> Result<i64> {
        self.heap.clamped(value).map_or_else(|| self.number(what, value), Ok)
    }

    #[cold]
    fn too_wide(&self, what: &str, value: Value) -> Fault {
        Fault::because(Reason::Overflow, format!("this number is too large for {what}: the limit is 64 bits"))
            .label(format!("got {}", self.brief(value)))
            .hint("ask for a smaller case")
    }

    pub(super) fn negate(&mut self, value: Value) -> Result<Value> {
        match value.int().and_then(i64::checked_neg) {
            Some(negated) => Ok(Value::Int(negated)),
            None if matches!(value, Value::Atom(_) | Value::Compound(_)) => self.heap.negative(value),
            None if let Value::Form(form) = value => {
                Ok(Value::Form(self.heap.shorts.negate(form.into()).into()))
            }
            None => self.rational("`-`", value).and_then(|number| self.heap.rational(&-number)),
        }
    }

    /// For any operator that takes two numbers.
    pub(super) fn calculate(&mut self, operator: Binary, a: Value, b: Value) -> Result<Value> {
        use Binary::*;
        let what = &format!("`{}`", operator.symbol());
        if !matches!(operator, Add | Subtract | Multiply | Divide | Power) {
            let result = on_wholes(operator, self.whole(what, a)?, self.whole(what, b)?, &mut self.limits)?;
            return self.heap.whole(&result);
        }
        let (a, b, limits) = (self.rational(what, a)?, self.rational(what, b)?, &mut self.limits);
        let result = match operator {
            Add => a.plus(&b, limits),
            Subtract => a.plus(&-b, limits),
            Multiply => a.times(&b, limits),
            Divide => a.times(&b.inverse().ok_or_else(division_by_zero)?, limits),
            _ if !b.is_whole() => Err(Fault::new("an exponent must be a whole number, not a fraction")
                .hint("`isqrt(n)` is the square root rounded down; to round the exponent, write `//` or `floor(...)`")),
            _ if b.numerator >= Whole::ZERO => a.power(&b.numerator, limits),
            _ => a.inverse().ok_or_else(division_by_zero)?.power(&-b.numerator, limits),
        }?;
        self.heap.rational(&result)
    }
}

fn on_wholes(operator: Binary, a: Whole, b: Whole, limits: &mut Limits) -> Result<Whole> {
    use Binary::*;
    match operator {
        FloorDivide | Remainder if b.is_zero() => Err(division_by_zero()),
        FloorDivide => Ok(whole::divide(&a, &b, limits)?.0),
        Remainder => Ok(whole::divide(&a, &b, limits)?.1),
        ShiftLeft | ShiftRight if b < Whole::ZERO => {
            Err(Fault::new("cannot shift by a negative amount").hint("shift the other way instead"))
        }
        ShiftLeft => whole::shift_left(&a, whole::saturated(&b), limits),
        ShiftRight => Ok(whole::shift_right(&a, whole::saturated(&b))),
        BitOr => Ok(a | b),
        Xor => Ok(a ^ b),
        BitAnd => Ok(a & b),
        KsSum => Ok(whole::ks_sum(a, b)),
        Add | Subtract | Multiply | Divide | Power | Select | Conjoin | Join => {
            unreachable!("it takes fractions too, or no numbers")
        }
    }
}

#[cold]
pub fn division_by_zero() -> Fault {
    Fault::new("division by zero").hint("test the divisor first, with `if` or `where`")
}
