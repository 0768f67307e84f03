//! Values of the shape x + k·↑ + *n. They are stored as these three numbers, so their size costs nothing.

use dashu_int::ops::{Abs, BitTest};

use super::dyadic::{Dyadic, Section};
use crate::theory::exact::Whole;
use crate::theory::exact::whole::bits;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UpStar {
    pub number: Dyadic,
    pub ups: Whole,
    pub star: Whole,
}

impl From<Dyadic> for UpStar {
    fn from(number: Dyadic) -> Self {
        Self { number, ups: Whole::ZERO, star: Whole::ZERO }
    }
}

impl UpStar {
    pub fn new(number: &Dyadic, ups: impl Into<Whole>, star: impl Into<Whole>) -> Self {
        Self { number: number.clone(), ups: ups.into(), star: star.into() }
    }

    pub fn is_number(&self) -> bool {
        self.ups.is_zero() && self.star.is_zero()
    }

    /// The work of a sum with it.
    pub fn work(&self) -> u64 {
        self.number.work() + (bits(&self.ups) + bits(&self.star)) / 64
    }

    pub fn negative(&self) -> Self {
        Self { number: -&self.number, ups: -&self.ups, star: self.star.clone() }
    }

    pub fn plus(&self, other: &Self) -> Self {
        let number = &self.number + &other.number;
        Self { number, ups: &self.ups + &other.ups, star: &self.star ^ &other.star }
    }

    pub fn times(&self, factor: &Whole) -> Self {
        let star = if factor.bit(0) { self.star.clone() } else { Whole::ZERO };
        Self { number: self.number.times(factor), ups: &self.ups * factor, star }
    }

    /// One up outweighs every nimber but `*`, and two outweigh that too.
    pub fn at_most(&self, other: &Self) -> bool {
        if self.number != other.number {
            return self.number < other.number;
        }
        if self.ups >= other.ups {
            return self.ups == other.ups && self.star == other.star;
        }
        !((&other.ups - &self.ups).is_one() && (&self.star ^ &other.star).is_one())
    }

    pub fn sections(&self) -> [Section; 2] {
        let number = Self::from(self.number.clone());
        [!self.at_most(&number), number.at_most(self)]
            .map(|is_above| Section { stop: self.number.clone(), is_above })
    }

    /// Left's canonical options, unless this is a number plus a nimber. With k > 0, k·↑ + *n is
    /// {0 | (k − 1)·↑ + *(n xor 1)}, except that ↑* is {0, * | 0}.
    pub fn left_options(&self) -> Vec<Self> {
        let Self { number, ups, star } = self;
        if ups.is_one() && star.is_one() {
            vec![number.clone().into(), Self::new(number, 0, 1)]
        } else if *ups > Whole::ZERO {
            vec![number.clone().into()]
        } else {
            vec![Self::new(number, ups + 1, star ^ Whole::ONE)]
        }
    }

    pub fn birthday(&self) -> Whole {
        // The longest line of play takes away the ups one by one, and each toggles a star.
        let last = if self.ups.bit(0) { &self.star ^ Whole::ONE } else { self.star.clone() };
        let last = if self.ups.is_zero() { last } else { last.max(Whole::ONE) };
        self.number.birthday() + (&self.ups).abs() + last
    }
}
