//! The numbers among short games: fractions whose denominator is a power of two.

use std::cmp::Ordering;
use std::ops::{Add, Neg, Sub};
use std::sync::Arc;

use dashu_int::ops::Abs;

use crate::theory::exact::whole::bits;
use crate::theory::exact::{Rational, Whole};

/// The binary places of a small number.
const PLACES: usize = 24;

/// A number is `Small` if it can be, so equal numbers are stored alike.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Dyadic {
    /// In fixed point.
    Small(i64),
    /// The numerator and the exponent of the denominator, in lowest terms.
    Large(Arc<(Whole, usize)>),
}

use Dyadic::{Large, Small};

impl Dyadic {
    pub const ZERO: Self = Small(0);

    pub fn new(numerator: Whole, exponent: usize) -> Self {
        let Some(zeros) = numerator.trailing_zeros() else { return Self::ZERO };
        let (numerator, exponent) = (numerator >> zeros.min(exponent), exponent.saturating_sub(zeros));
        let small = || i64::try_from(&numerator).ok()?.checked_mul(1 << PLACES.checked_sub(exponent)?);
        small().map_or_else(|| Large(Arc::new((numerator.clone(), exponent))), Small)
    }

    pub fn integer(n: i32) -> Self {
        Small(i64::from(n) << PLACES)
    }

    /// 1/2ᵉ.
    pub fn unit(exponent: usize) -> Self {
        PLACES.checked_sub(exponent).map_or_else(|| Self::new(Whole::ONE, exponent), |by| Small(1 << by))
    }

    pub fn of(x: &Rational) -> Option<Self> {
        let exponent = x.denominator.trailing_zeros()?;
        (bits(&x.denominator) == exponent as u64 + 1).then(|| Self::new(x.numerator.clone(), exponent))
    }

    pub fn rational(&self) -> Rational {
        Rational { numerator: self.numerator(), denominator: Whole::ONE << self.exponent() }
    }

    fn numerator(&self) -> Whole {
        match self {
            Small(x) => (x >> (PLACES - self.exponent())).into(),
            Large(x) => x.0.clone(),
        }
    }

    pub fn exponent(&self) -> usize {
        match self {
            Small(x) => PLACES.saturating_sub(x.trailing_zeros() as usize),
            Large(x) => x.1,
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Small(0))
    }

    /// The work of a sum with it.
    pub fn work(&self) -> u64 {
        match self {
            Small(_) => 1,
            Large(x) => 1 + (bits(&x.0) + x.1 as u64) / 64,
        }
    }

    pub fn half(&self) -> Self {
        Self::new(self.numerator(), self.exponent() + 1)
    }

    pub fn times(&self, factor: &Whole) -> Self {
        Self::new(self.numerator() * factor, self.exponent())
    }

    pub fn birthday(&self) -> Whole {
        let exponent = self.exponent();
        (self.numerator().abs() >> exponent) + exponent + u8::from(exponent > 0)
    }

    /// The greatest multiple of 1/2ᵉ that is at most this.
    fn floor(&self, exponent: usize) -> Self {
        match self {
            _ if exponent >= self.exponent() => self.clone(),
            Small(x) => Small(x & -1 << (PLACES - exponent)),
            Large(x) => Self::new(&x.0 >> (x.1 - exponent), exponent),
        }
    }

    /// Both numerators over the common denominator, and its exponent.
    #[cold]
    fn aligned(&self, other: &Self) -> (Whole, Whole, usize) {
        let exponent = self.exponent().max(other.exponent());
        let [x, y] = [self, other].map(|x| x.numerator() << (exponent - x.exponent()));
        (x, y, exponent)
    }

    #[cold]
    fn compare_large(&self, other: &Self) -> Ordering {
        let (x, y, _) = self.aligned(other);
        x.cmp(&y)
    }
}

impl Add for &Dyadic {
    type Output = Dyadic;

    fn add(self, other: Self) -> Dyadic {
        if let (Small(x), Small(y)) = (self, other)
            && let Some(sum) = x.checked_add(*y)
        {
            return Small(sum);
        }
        let (x, y, exponent) = self.aligned(other);
        Dyadic::new(x + y, exponent)
    }
}

impl Neg for &Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        match self {
            Small(x) if *x != i64::MIN => Small(-x),
            _ => Dyadic::new(-self.numerator(), self.exponent()),
        }
    }
}

impl Sub for &Dyadic {
    type Output = Dyadic;

    fn sub(self, other: Self) -> Dyadic {
        self.add(&-other)
    }
}

impl Ord for Dyadic {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Small(x), Small(y)) => x.cmp(y),
            _ => self.compare_large(other),
        }
    }
}

impl PartialOrd for Dyadic {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A cut of the number line, just below a number or just above it: a stop that knows who is to move there.
///
/// The numbers above a game's left section are those that are at least the game, and the numbers below its right
/// section those that are at most the game.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Section {
    pub stop: Dyadic,
    pub is_above: bool,
}

impl Section {
    pub fn negative(&self) -> Self {
        Self { stop: -&self.stop, is_above: !self.is_above }
    }

    fn exceeds(&self, x: &Dyadic) -> bool {
        if self.is_above { self.stop >= *x } else { self.stop > *x }
    }

    /// The least multiple of 1/2ᵉ above the section.
    pub fn next(&self, exponent: usize) -> Dyadic {
        let floor = self.stop.floor(exponent);
        if self.exceeds(&floor) { &floor + &Dyadic::unit(exponent) } else { floor }
    }

    /// The simplest number between two sections, of which `low` is the lower. `None` is no bound.
    pub fn simplest(low: Option<&Self>, high: Option<&Self>) -> Dyadic {
        if let Some(high) = high.filter(|high| !high.exceeds(&Dyadic::ZERO)) {
            return -&Self::simplest(Some(&high.negative()), low.map(Self::negative).as_ref());
        }
        let Some(low) = low.filter(|low| low.exceeds(&Dyadic::ZERO)) else { return Dyadic::ZERO };
        let Some(high) = high else { return low.next(0) };
        let (mut least, mut most) = (0, low.stop.exponent().max(high.stop.exponent()) + 1);
        while least < most {
            let middle = least.midpoint(most);
            if high.exceeds(&low.next(middle)) { most = middle } else { least = middle + 1 }
        }
        low.next(least)
    }
}
