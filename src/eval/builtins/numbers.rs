//! Built-ins on numbers.

use super::types::Given;
use crate::diagnostic::{Fault, Result};
use crate::eval::arithmetic::division_by_zero;
use crate::theory::exact::{self, Rational, Whole, functions, whole};
use crate::theory::number;
use crate::value::{Sort, Value};

impl Given<'_, '_> {
    fn require(&self, holds: bool, need: &str) -> Result<()> {
        if holds {
            return Ok(());
        }
        let shown: Vec<_> = self.all.iter().flatten().map(|&argument| self.ev.brief(argument)).collect();
        Err(Fault::new(format!("{} needs {need}", self.name()))
            .label(format!("this is {}({})", self.builtin.name(), shown.join(", ")))
            .hint("leave this case out with an `if`"))
    }

    fn natural(&self, n: &Whole) -> Result<()> {
        self.require(*n >= Whole::ZERO, "a number from 0 up, not a negative one")
    }

    fn radix(&self, base: &Whole) -> Result<()> {
        self.require(*base > Whole::ONE, "a base of at least 2")
    }
}

pub fn abs(_: &mut Given, n: Rational) -> Result<Rational> {
    Ok(if n.numerator < Whole::ZERO { -n } else { n })
}

pub fn floor(Given { ev, .. }: &mut Given, x: Rational) -> Result<Whole> {
    x.floor(&mut ev.limits)
}

pub fn ceil(Given { ev, .. }: &mut Given, x: Rational) -> Result<Whole> {
    Ok(-(-x).floor(&mut ev.limits)?)
}

pub fn numerator(_: &mut Given, x: Rational) -> Result<Whole> {
    Ok(x.numerator)
}

pub fn denominator(_: &mut Given, x: Rational) -> Result<Whole> {
    Ok(x.denominator)
}

pub fn even(given: &mut Given, n: Whole) -> Result<bool> {
    Ok(!odd(given, n)?)
}

pub fn odd(_: &mut Given, n: Whole) -> Result<bool> {
    Ok((n & Whole::ONE).is_one())
}

pub fn isqrt(given: &mut Given, n: Whole) -> Result<Whole> {
    given.natural(&n).and_then(|()| functions::isqrt(&n, &mut given.ev.limits))
}

pub fn popcount(given: &mut Given, n: Whole) -> Result<i64> {
    given.natural(&n).map(|()| n.into_parts().1.count_ones() as i64)
}

pub fn is_square(Given { ev, .. }: &mut Given, n: Whole) -> Result<bool> {
    Ok(functions::isqrt(&n, &mut ev.limits)?.pow(2) == n)
}

pub fn is_prime(Given { ev, .. }: &mut Given, n: Whole) -> Result<bool> {
    exact::primes::is_prime(&n, &mut ev.limits)
}

/// The sieve of Eratosthenes.
pub fn primes(Given { ev, .. }: &mut Given, limit: i64) -> Result<Value> {
    let limit = limit.max(0) as u64;
    let bytes_each = 1 + 64 / limit.max(2).ilog2() as usize;
    ev.limits.reserve(limit, bytes_each, &format!("the primes up to {limit}"))?;
    let (mut is_struck, mut primes) = (vec![false; limit as usize + 1], vec![]);
    for n in 2..is_struck.len() {
        ev.limits.tick(1)?;
        if !is_struck[n] {
            primes.push(n as i64);
            for multiple in (n.saturating_mul(n)..is_struck.len()).step_by(n) {
                ev.limits.tick(u64::from(n < 8))?;
                is_struck[multiple] = true;
            }
        }
    }
    ev.heap.numbers(primes)
}

pub fn divisors(given: &mut Given, n: Whole) -> Result<Value> {
    given.require(n > Whole::ZERO, "a positive number")?;
    let ev = &mut *given.ev;
    match u32::try_from(&n) {
        Ok(small) => {
            ev.limits.tick(small.isqrt().into()).and_then(|()| ev.heap.numbers(number::divisors(small)))
        }
        Err(_) => exact::primes::divisors(&n, &mut ev.limits).and_then(|divisors| ev.heap.wholes(&divisors)),
    }
}

pub fn fibonacci(given: &mut Given, n: Whole) -> Result<Whole> {
    given.natural(&n).and_then(|()| functions::fibonacci(&n, &mut given.ev.limits))
}

pub fn factorial(given: &mut Given, n: Whole) -> Result<Whole> {
    given.natural(&n).and_then(|()| functions::factorial(&n, &mut given.ev.limits))
}

pub fn binomial(given: &mut Given, n: Whole, k: Whole) -> Result<Whole> {
    given.natural(&n).and_then(|()| functions::binomial(&n, &k, &mut given.ev.limits))
}

pub fn pow(given: &mut Given, a: Whole, b: Whole, m: Whole) -> Result<Whole> {
    let is_whole = b >= Whole::ZERO || whole::bits(&a) == 1;
    given.require(is_whole, "an exponent from 0 up, since a fraction has no remainder")?;
    if m.is_zero() {
        return Err(division_by_zero());
    }
    whole::modular_power(&a, &b.into_parts().1.into(), &m, &mut given.ev.limits)
}

pub fn ilog(given: &mut Given, n: Whole, base: Whole) -> Result<i64> {
    given.radix(&base).and(given.require(n > Whole::ZERO, "a positive number"))?;
    Ok(functions::ilog(&n, &base, &mut given.ev.limits)? as i64)
}

pub fn valuation(given: &mut Given, n: Whole, base: Whole) -> Result<i64> {
    given.radix(&base).and(given.require(!n.is_zero(), "a number other than 0"))?;
    Ok(functions::valuation(&n, &base, &mut given.ev.limits)?.0 as i64)
}

pub fn digits(given: &mut Given, n: Whole, base: Whole) -> Result<Value> {
    given.radix(&base).and(given.natural(&n))?;
    let ev = &mut *given.ev;
    match (i64::try_from(&n), i64::try_from(&base)) {
        (Ok(n), Ok(base)) => ev.heap.numbers(number::digits(n, base)),
        _ => functions::digits(&n, &base, &mut ev.limits).and_then(|digits| ev.heap.wholes(&digits)),
    }
}

pub fn continued_fraction(given: &mut Given, a: Whole, b: Whole) -> Result<Value> {
    given.require(!b.is_zero(), "a denominator other than 0")?;
    let quotients = functions::continued_fraction(a, b, &mut given.ev.limits)?;
    given.ev.heap.wholes(&quotients)
}

pub fn ks_sum(_: &mut Given, a: Whole, b: Whole) -> Result<Whole> {
    Ok(whole::ks_sum(a, b))
}

pub fn nim_product(given: &mut Given, a: Whole, b: Whole) -> Result<Whole> {
    given.require((&a).min(&b) >= &Whole::ZERO, "numbers from 0 up, not negative ones")?;
    functions::nim_product(&a, &b, &mut given.ev.limits)
}

pub fn number(Given { ev, .. }: &mut Given, text: String) -> Result<Rational> {
    if let Some(number) = exact::parse(&text, &mut ev.limits)? {
        return Ok(number);
    }
    let shown = ev.heap.text(&text).map(|text| ev.brief(text))?;
    Err(Fault::new(format!("{shown} is not a whole number or a fraction"))
        .hint("`number` reads decimal digits, as in \"12\" or \"-7/2\""))
}

pub fn text(Given { ev, .. }: &mut Given, number: Value) -> Result<String> {
    if let Value::Form(form) = number {
        return ev.form_as_text(form.into());
    }
    let hint = match number.sort() {
        Sort::Number => return ev.source(number),
        Sort::List | Sort::Set => "for each item write `[text(x) for x in xs]`; `print` shows any value",
        Sort::Position => "for its value write `text(value(g))`; `print` shows any value",
        _ => "`print` shows any value",
    };
    Err(ev.mismatch("`text`", "a number or a form", number).hint(hint))
}

pub fn error(Given { ev, .. }: &mut Given, message: Value) -> Result<Value> {
    Err(Fault::new(if let Value::Text(text) = message { ev.heap.string(text) } else { ev.brief(message) }))
}
