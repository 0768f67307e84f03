//! Built-ins on numbers.

use super::Arguments;
use crate::diagnostic::{Fault, Result};
use crate::eval::operators::overflow;
use crate::eval::{Host, Machine};
use crate::ir::Builtin;
use crate::theory::number;
use crate::value::Value;

impl Builtin {
    /// The result of a built-in from one or two numbers to a number or a truth value, unless that is an error.
    #[inline]
    pub fn on_numbers(self, a: i64, b: i64) -> Option<Value> {
        Some(Value::Int(match self {
            Self::Even => return Some((a & 1 == 0).into()),
            Self::Odd => return Some((a & 1 == 1).into()),
            Self::IsSquare => return Some(number::is_square(a).into()),
            Self::IsPrime => return Some(number::is_prime(a).into()),
            Self::Abs => a.checked_abs()?,
            Self::Isqrt => a.checked_isqrt()?,
            Self::Popcount => (a >= 0).then(|| a.count_ones())?.into(),
            Self::Fibonacci => number::fibonacci(a)?,
            Self::Binomial => number::binomial(a, b)?,
            Self::Ilog => a.checked_ilog(b)?.into(),
            Self::Valuation => number::valuation(a, b)?,
            Self::KsSum => number::ks_sum(a, b)?,
            Self::NimProduct => {
                number::nim_product(a.try_into().ok()?, b.try_into().ok()?).try_into().ok()?
            }
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Gcd => number::gcd(a, b)?,
            Self::Lcm => number::lcm(a, b)?,
            _ => return None,
        }))
    }
}

impl<H: Host> Machine<H> {
    pub(super) fn on_numbers(&mut self, builtin: Builtin, [first, second, _]: Arguments) -> Result<Value> {
        let (first, second) = (first.unwrap_or(Value::Inf), second.unwrap_or(Value::Int(10)));
        let (a, b) = match (builtin, first, second) {
            (Builtin::Number, Value::Text(text), _) => {
                self.limits.tick(text.len() as u64)?;
                return parse(&self.heap.string(text), &self.brief(first));
            }
            (Builtin::Number, ..) => return Err(self.mismatch("`number`", "a text", first)),
            (Builtin::Text, Value::Inf, _) => return self.heap.text("inf"),
            (_, Value::Int(a), Value::Int(b)) => (a, b),
            _ => {
                let name = format!("`{}`", builtin.name());
                (self.number(&name, first)?, self.number(&name, second)?)
            }
        };
        let numbers = match builtin {
            Builtin::Text => return self.heap.text(&a.to_string()),
            Builtin::Primes => Some(self.primes(a.max(0) as u64)?),
            Builtin::Divisors if a > 0 => Some(self.divisors(a)?),
            Builtin::Digits => number::digits(a, b),
            Builtin::ContinuedFraction => number::continued_fraction(a, b),
            _ => return builtin.on_numbers(a, b).ok_or_else(|| outside_domain(builtin, a, b)),
        };
        self.heap.numbers(numbers.ok_or_else(|| outside_domain(builtin, a, b))?)
    }

    /// The sieve of Eratosthenes.
    fn primes(&mut self, limit: u64) -> Result<Vec<i64>> {
        let bytes_each = 1 + 64 / limit.max(2).ilog2() as usize;
        self.limits.reserve(limit, bytes_each, &format!("the primes up to {limit}"))?;
        let (mut is_struck, mut primes) = (vec![false; limit as usize + 1], vec![]);
        for n in 2..is_struck.len() {
            self.limits.tick(1)?;
            if !is_struck[n] {
                primes.push(n as i64);
                for multiple in (n.saturating_mul(n)..is_struck.len()).step_by(n) {
                    self.limits.tick(u64::from(n < 8))?;
                    is_struck[multiple] = true;
                }
            }
        }
        Ok(primes)
    }

    fn divisors(&mut self, n: i64) -> Result<Vec<i64>> {
        let mut divisors = vec![];
        for small in 1..=n.isqrt() {
            self.limits.tick(1)?;
            if n % small == 0 {
                divisors.extend([small, n / small]);
            }
        }
        divisors.sort_unstable();
        divisors.dedup();
        Ok(divisors)
    }
}

fn parse(text: &str, shown: &str) -> Result<Value> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    text.parse().map(Value::Int).map_err(|error| match error.kind() {
        PosOverflow | NegOverflow => overflow(shown),
        _ => Fault::new(format!("{shown} is not a whole number"))
            .hint("`number` reads decimal digits, with a sign at most"),
    })
}

#[cold]
fn outside_domain(builtin: Builtin, a: i64, b: i64) -> Fault {
    use Builtin::*;
    let name = builtin.name();
    let call = if builtin.signature().parameters.len() == 1 {
        format!("{name}({a})")
    } else {
        format!("{name}({a}, {b})")
    };
    let need = match builtin {
        Ilog | Valuation | Digits if b < 2 => "a base of at least 2",
        Ilog | Divisors => "a positive number",
        Valuation => "a number other than 0",
        ContinuedFraction if b == 0 => "a denominator other than 0",
        Isqrt | Popcount | Fibonacci | Binomial | Digits if a < 0 => "a number from 0 up, not a negative one",
        NimProduct if a.min(b) < 0 => "numbers from 0 up, not negative ones",
        _ => return overflow(&call),
    };
    Fault::new(format!("`{name}` needs {need}"))
        .label(format!("this is {call}"))
        .hint("leave this case out with an `if`")
}
