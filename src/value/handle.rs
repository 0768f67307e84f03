//! The one word that a value holds in place of a list, a position or a ruleset.

use crate::diagnostic::{Cause, Fault, Result};
use crate::theory::Compound;
use crate::theory::partizan::Short;

/// An interned position. Nodes are numbered in the order in which they are met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node(pub usize);

impl Node {
    pub const EMPTY: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RulesetId(pub usize);

/// A short list of small natural numbers: its length in the top four bits, and the other sixty
/// shared evenly among the items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packed(pub(super) u64);

impl Packed {
    pub(super) const EMPTY: Self = Self(0);
}

/// A run of values in the heap: 32 bits of start, two flags, a compound's kind, and the length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slice(pub(super) u64);

pub(super) const SCRATCH: u64 = 1 << 32;
/// Some item is itself in scratch space.
pub(super) const NESTED: u64 = 1 << 33;
const KIND_SHIFT: u32 = 34;
const KIND: u64 = 7 << KIND_SHIFT;
/// Stands in place of the kind, in a sum that holds counts.
const COUNTED: u64 = 6 << KIND_SHIFT;
const LENGTH_SHIFT: u32 = 37;

impl Slice {
    #[inline]
    pub(super) fn new(start: usize, length: usize, flags: u64) -> Result<Self> {
        if length as u64 >> (64 - LENGTH_SHIFT) != 0 || u32::try_from(start).is_err() {
            return Err(too_large());
        }
        Ok(Self(start as u64 | flags | (length as u64) << LENGTH_SHIFT))
    }

    #[inline]
    pub(super) fn start(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline]
    pub fn len(self) -> usize {
        (self.0 >> LENGTH_SHIFT) as usize
    }

    /// Where a map has its keys.
    #[inline]
    pub(super) fn first_half(self) -> Self {
        Self(self.0 & ((1 << LENGTH_SHIFT) - 1) | (self.len() as u64 / 2) << LENGTH_SHIFT)
    }

    #[inline]
    pub(super) fn is_scratch(self) -> bool {
        self.0 & SCRATCH != 0
    }

    /// How the pieces of a compound are played.
    #[inline]
    pub fn kind(self) -> Compound {
        Compound::ALL.get((self.0 >> KIND_SHIFT & 7) as usize).copied().unwrap_or(Compound::Disjunctive)
    }

    /// Whether it is a sum in which some piece is followed by its number of copies.
    #[inline]
    pub fn is_counted(self) -> bool {
        self.0 & KIND == COUNTED
    }

    pub(super) fn counted(self) -> Self {
        Self(self.0 | COUNTED)
    }

    #[inline]
    pub(super) fn played_like(self, other: Self) -> Self {
        Self(self.0 | other.0 & KIND)
    }

    #[inline]
    pub(super) fn played(self, kind: Compound) -> Self {
        Self(self.0 | (kind as u64) << KIND_SHIFT)
    }
}

#[cold]
pub(super) fn too_large() -> Fault {
    Fault::caused(Cause::Limit, "a limit was reached: there are too many items or positions to hold")
        .hint("one list or set holds at most 134 million items, and a map half as many keys; ask for a smaller case")
}

/// A [`Short`] as a whole word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FormId(pub(super) usize);

impl From<Short> for FormId {
    fn from(short: Short) -> Self {
        Self(short.0 as usize)
    }
}

impl From<FormId> for Short {
    fn from(form: FormId) -> Self {
        Self(form.0 as u32)
    }
}
