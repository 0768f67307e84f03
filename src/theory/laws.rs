//! The value of a compound, from the same value of its components, where a law gives it.

use super::values::{CAN_END, ENDLESS, HAS_ENDED, WILD};
use super::{Compound, Play};

/// How the values of two components combine. Every law is associative.
pub type Law = fn(u64, u64) -> u64;

pub fn grundy(kind: Compound, play: Play) -> Option<Law> {
    (kind == Compound::Disjunctive && play == Play::Normal).then_some(|a, b| a ^ b)
}

/// These hold with cycles too, and then a result is finite only if it is final.
pub fn ks(kind: Compound, play: Play) -> Option<Law> {
    match (kind, play) {
        (Compound::Conjunctive, _) => Some(u64::min),
        (Compound::Selective, Play::Normal) => Some(|a, b| ks_sum_above(0, a, b)),
        (Compound::Shortened, Play::Normal) => Some(|a, b| ks_sum_above(2, a, b)),
        (Compound::Shortened, Play::Misere) => Some(|a, b| ks_sum_above(1, a, b)),
        _ => None,
    }
}

/// The lesser value if that is below `floor`, else `⊞` of what lies above the floor.
fn ks_sum_above(floor: u64, a: u64, b: u64) -> u64 {
    match (a.min(b), a.max(b)) {
        (least, _) if least < floor => least,
        (_, ENDLESS) => ENDLESS,
        _ => a + b - floor - ((a - floor) & (b - floor) & 1),
    }
}

pub fn suspense(kind: Compound, play: Play) -> Option<Law> {
    match (kind, play) {
        (Compound::Continued, _) => Some(u64::max),
        (Compound::Selective, Play::Normal) => Some(|a, b| a.max(b) | (a | b) & 1),
        (Compound::Shortened, Play::Normal) => {
            Some(|a, b| if a.min(b) == 0 { 0 } else { a.min(b) | (a | b) & 1 })
        }
        (Compound::Shortened, Play::Misere) => Some(|a, b| a.min(b) + (a.min(b) & !(a & b) & 1)),
        _ => None,
    }
}

pub fn foreclosed(kind: Compound) -> Option<Law> {
    (kind == Compound::Diminished).then_some(|a, b| match a.min(b) {
        HAS_ENDED | CAN_END => a.min(b),
        _ => 2 + ((a - 2) ^ (b - 2)),
    })
}

/// A sum of tame games is tame, and swaps if all of them do.
pub fn tameness(kind: Compound) -> Option<Law> {
    (kind == Compound::Disjunctive)
        .then_some(|a, b| if a == WILD || b == WILD { WILD } else { (a ^ b) & !1 | a & b & 1 })
}
