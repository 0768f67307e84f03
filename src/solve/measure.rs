//! What can be computed for a position from the same for its options. The mathematics of each measure is with
//! its type in [`crate::theory::values`], and this file leads from a measure to it.

use std::fmt::{self, Display};
use std::ops::{Index, IndexMut};

use super::encoded::Encoded;
use crate::eval::Movers;
use crate::theory::values::{Foreclosed, Law, Length, Nimber, Outcome, Tameness};
use crate::theory::{Compound, Play, Player};
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    Outcome(Play),
    Grundy(Play),
    Ks(Play),
    Suspense(Play),
    Foreclosed(Play),
    Tameness,
    /// Every position has it, unless play can go on for ever.
    Finite,
    /// A node with the same game tree, whose pieces are bare trees and have not ended.
    Form,
    /// The simplest game that is the same in every misère sum.
    MisereForm,
    Genus,
    /// The most moves that can follow one another.
    Birthday,
    /// The canonical form in normal play, of a partizan position too.
    Canonical,
    /// Whether this player wins by moving first.
    Wins(Player, Play),
}

/// The value of some measure. It displays as a user reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measured {
    Outcome(Outcome),
    Nimber(Nimber),
    /// The Grundy value of a position that no nim heap makes good.
    Infinite,
    Length(Length),
    Foreclosed(Foreclosed),
    Tameness(Tameness),
    /// Play must end. That is all that a form or a genus shows outside the solver.
    Finite,
}

impl Measure {
    /// Whether it tells the players apart.
    #[inline]
    pub(super) fn is_partizan(self) -> bool {
        matches!(self, Self::Canonical | Self::Wins(..))
    }

    /// Whose options it needs. A canonical form needs Left's, and then in a second turn Right's.
    #[inline]
    pub(super) fn movers(self, is_second_turn: bool) -> Movers {
        match self {
            Self::Canonical => Movers::Only(Player::BOTH[usize::from(is_second_turn)]),
            Self::Wins(player, _) => Movers::Only(player),
            Self::Finite | Self::Birthday => Movers::Both,
            _ => Movers::Impartial,
        }
    }

    /// The same for the other player, and so what is asked of the options.
    #[inline(always)]
    pub(super) fn swapped(self) -> Self {
        if let Self::Wins(player, play) = self { Self::Wins(player.other(), play) } else { self }
    }

    pub(super) fn read(self, value: Encoded) -> Measured {
        match self {
            Self::Outcome(_) => Measured::Outcome(value.into()),
            Self::Grundy(_) => Measured::Nimber(value.into()),
            Self::Ks(_) | Self::Suspense(_) | Self::Birthday => Measured::Length(value.into()),
            Self::Foreclosed(_) => Measured::Foreclosed(value.into()),
            Self::Tameness => Measured::Tameness(value.into()),
            Self::Finite | Self::Form | Self::MisereForm | Self::Genus => Measured::Finite,
            Self::Canonical | Self::Wins(..) => Measured::Finite,
        }
    }

    /// The value of a position from those of all its options, unless it takes the heap to make one.
    #[inline]
    pub(super) fn combine(self, options: &[Encoded]) -> Result<Encoded, Structure> {
        let options = options.iter().copied();
        Ok(match self {
            Self::Outcome(play) => Outcome::of(options.map(Encoded::into), play).into(),
            Self::Grundy(play) => Nimber::of(options.map(Encoded::into), play).into(),
            Self::Ks(play) => Length::ks(options.map(Encoded::into), play).into(),
            Self::Suspense(play) => Length::suspense(options.map(Encoded::into), play).into(),
            Self::Foreclosed(play) => Foreclosed::of(options.map(Encoded::into), play).into(),
            Self::Tameness => Tameness::of(options.map(Encoded::into)).into(),
            Self::Birthday => options.map(Length::from).max().map_or(Length(0), Length::next).into(),
            Self::Wins(_, play) => match options.len() {
                0 => (play == Play::Misere).into(),
                _ => options.into_iter().any(|wins| !bool::from(wins)).into(),
            },
            Self::Finite => Encoded::default(),
            Self::Canonical => return Err(Structure::Canonical),
            Self::Form => return Err(Structure::Form),
            Self::MisereForm => return Err(Structure::MisereForm),
            Self::Genus => return Err(Structure::Genus),
        })
    }

    /// The value of any position that has an option with this value, if that alone decides it.
    #[inline]
    pub(super) fn decided_by(self, option: Encoded) -> Option<Encoded> {
        match self {
            Self::Outcome(_) => Outcome::decided_by(option.into()).map(Encoded::from),
            Self::Tameness => Tameness::decided_by(option.into()).map(Encoded::from),
            Self::Wins(..) => (!bool::from(option)).then(|| true.into()),
            Self::Grundy(_) | Self::Ks(_) | Self::Suspense(_) | Self::Foreclosed(_) | Self::Canonical => None,
            Self::Finite | Self::Form | Self::MisereForm | Self::Genus | Self::Birthday => None,
        }
    }

    #[inline]
    pub fn law(self, kind: Compound) -> Option<EncodedLaw> {
        match self {
            Self::Outcome(play) => Outcome::law(kind, play).map(EncodedLaw::Outcome),
            Self::Grundy(play) => Nimber::law(kind, play).map(EncodedLaw::Nimber),
            Self::Ks(play) => Length::ks_law(kind, play).map(EncodedLaw::Length),
            Self::Suspense(play) => Length::suspense_law(kind, play).map(EncodedLaw::Length),
            Self::Foreclosed(_) => Foreclosed::law(kind).map(EncodedLaw::Foreclosed),
            Self::Tameness => Tameness::law(kind).map(EncodedLaw::Tameness),
            Self::Finite => Some(EncodedLaw::Finite),
            Self::Birthday if kind == Compound::Conjunctive => Some(EncodedLaw::Length(Length::min)),
            Self::Birthday if kind == Compound::Continued => Some(EncodedLaw::Length(Length::max)),
            Self::Form | Self::MisereForm | Self::Genus | Self::Birthday => None,
            Self::Canonical | Self::Wins(..) => None,
        }
    }

    /// The outcome that a value of this measure shows, if it shows one.
    #[inline]
    pub(super) fn outcome(self, value: Encoded) -> Option<Outcome> {
        match self {
            Self::Outcome(_) => Some(value.into()),
            Self::Grundy(_) => Some(Nimber::from(value).outcome()),
            Self::Ks(play) | Self::Suspense(play) => Some(Length::from(value).outcome(play)),
            Self::Foreclosed(play) => Some(Foreclosed::from(value).outcome(play)),
            Self::Tameness => Tameness::from(value).grundy(Play::Misere).map(Nimber::outcome),
            Self::Canonical | Self::Wins(..) => None,
            Self::Finite | Self::Form | Self::MisereForm | Self::Genus | Self::Birthday => None,
        }
    }

    /// The measure of the components that decides a compound's outcome, if there is one.
    pub fn deciding(kind: Compound, play: Play) -> Option<Self> {
        match (kind, play) {
            (Compound::Disjunctive, Play::Normal) => Some(Self::Grundy(play)),
            (Compound::Diminished, _) => Some(Self::Foreclosed(play)),
            (Compound::Conjunctive | Compound::Shortened, _) | (Compound::Selective, Play::Normal) => {
                Some(Self::Ks(play))
            }
            (Compound::Continued, _) => Some(Self::Suspense(play)),
            (Compound::Disjunctive | Compound::Selective, Play::Misere) => None,
        }
    }

    /// Its place in a [`PerMeasure`], which means nothing else.
    #[inline(always)]
    fn index(self) -> usize {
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
            Self::Birthday => 15,
            Self::Canonical => 16,
            Self::Wins(player, play) => 17 + 2 * player as usize + play as usize,
        }
    }
}

/// The measures whose values are built and stored, so that a word only points to them.
pub enum Structure {
    Form,
    MisereForm,
    Genus,
    Canonical,
}

/// A measure's law, for values that are packed.
#[derive(Clone, Copy)]
pub enum EncodedLaw {
    Outcome(Law<Outcome>),
    Nimber(Law<Nimber>),
    Length(Law<Length>),
    Foreclosed(Law<Foreclosed>),
    Tameness(Law<Tameness>),
    Finite,
}

impl EncodedLaw {
    #[inline]
    pub(super) fn apply(self, a: Encoded, b: Encoded) -> Encoded {
        match self {
            Self::Outcome(law) => law(a.into(), b.into()).into(),
            Self::Nimber(law) => law(a.into(), b.into()).into(),
            Self::Length(law) => law(a.into(), b.into()).into(),
            Self::Foreclosed(law) => law(a.into(), b.into()).into(),
            Self::Tameness(law) => law(a.into(), b.into()).into(),
            Self::Finite => a,
        }
    }
}

#[derive(Default)]
pub struct PerMeasure<T>(pub [T; 21]);

impl<T> Index<Measure> for PerMeasure<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, measure: Measure) -> &T {
        &self.0[measure.index()]
    }
}

impl<T> IndexMut<Measure> for PerMeasure<T> {
    #[inline(always)]
    fn index_mut(&mut self, measure: Measure) -> &mut T {
        &mut self.0[measure.index()]
    }
}

impl Measured {
    /// As the language has it, if it is a number or `inf`.
    pub fn number(self) -> Option<Value> {
        match self {
            Self::Nimber(nimber) | Self::Foreclosed(Foreclosed::GoesOn(nimber)) => Some(nimber.into()),
            Self::Infinite => Some(Value::Inf),
            Self::Length(length) => Some(length.into()),
            Self::Outcome(_) | Self::Foreclosed(_) | Self::Tameness(_) | Self::Finite => None,
        }
    }
}

impl Display for Measured {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match *self {
            Self::Outcome(outcome) => outcome.letter(),
            Self::Infinite | Self::Length(Length::ENDLESS) => "inf",
            Self::Length(Length(moves)) => return moves.fmt(f),
            Self::Nimber(nimber) | Self::Foreclosed(Foreclosed::GoesOn(nimber)) => return nimber.fmt(f),
            Self::Foreclosed(Foreclosed::HasEnded) => "ended",
            Self::Foreclosed(Foreclosed::CanEnd) => "can end",
            Self::Tameness(Tameness::Firm(_)) => "tame",
            Self::Tameness(Tameness::Fickle(_)) => "swaps",
            Self::Tameness(Tameness::Wild) => "wild",
            Self::Finite => "finite",
        })
    }
}

impl From<Nimber> for Value {
    #[inline]
    fn from(nimber: Nimber) -> Self {
        Self::Int(nimber.0 as i64)
    }
}

impl From<Length> for Value {
    #[inline]
    fn from(length: Length) -> Self {
        if length == Length::ENDLESS { Self::Inf } else { Self::Int(length.0 as i64) }
    }
}
