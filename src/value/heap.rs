//! The arena: scratch space for temporaries, and a lasting part that holds each value once.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Value;
use super::order::Comparisons;
use super::position::Positions;
use crate::diagnostic::{Cause, Fault, Result};
use crate::limits::Limits;
use crate::theory::Compound;

/// A run of values in the heap: 32 bits of start, two flags, a compound's kind, and the length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slice(pub(super) u64);

const SCRATCH: u64 = 1 << 32;
/// Some item is itself in scratch space.
const NESTED: u64 = 1 << 33;
const KIND_SHIFT: u32 = 34;
const LENGTH_SHIFT: u32 = 37;

impl Slice {
    #[inline]
    fn new(start: usize, length: usize, flags: u64) -> Result<Self> {
        if length >> (64 - LENGTH_SHIFT) != 0 || start > u32::MAX as usize {
            return Err(too_large());
        }
        Ok(Self(start as u64 | flags | (length as u64) << LENGTH_SHIFT))
    }

    #[inline]
    fn start(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline]
    pub fn len(self) -> usize {
        (self.0 >> LENGTH_SHIFT) as usize
    }

    #[inline]
    pub(super) fn is_scratch(self) -> bool {
        self.0 & SCRATCH != 0
    }

    /// How the pieces of a compound are played.
    #[inline]
    pub fn kind(self) -> Compound {
        Compound::ALL[(self.0 >> KIND_SHIFT & 7) as usize]
    }

    #[inline]
    pub(super) fn played(self, kind: Compound) -> Self {
        Self(self.0 | (kind as u64) << KIND_SHIFT)
    }
}

#[cold]
pub(super) fn too_large() -> Fault {
    Fault::caused(Cause::Limit, "a limit was reached: there are too many items or positions to hold")
        .hint("one list or set holds at most 134 million items; ask for a smaller case")
}

#[derive(Default)]
pub struct Heap {
    lasting: Vec<Value>,
    known: HashTable<Slice>,
    /// The next such table, where a limit has stopped its making.
    unfinished: HashTable<Slice>,
    pub(super) scratch: Vec<Value>,
    /// Scratch space below this is not released: it holds items of a list that is being collected.
    floor: usize,
    pub(super) positions: Positions,
    pub(super) comparisons: Comparisons,
    /// For the few steps that can take long by themselves: growing a table, sorting, flattening.
    pub(super) limits: Limits,
}

/// How far the lasting part reached at some moment.
#[derive(Clone, Copy)]
pub struct Extent {
    items: usize,
    nodes: usize,
    rulesets: usize,
}

impl Heap {
    /// From now on, long steps stop at the same time, memory and interrupt as `limits`.
    pub fn obey(&mut self, limits: &Limits) {
        self.limits = limits.clone();
        self.limits.watcher = None;
    }

    #[inline]
    pub fn items(&self, slice: Slice) -> &[Value] {
        let part = if slice.is_scratch() { &self.scratch } else { &self.lasting };
        &part[slice.start()..][..slice.len()]
    }

    /// The top of scratch space, for [`Self::release`].
    #[inline]
    pub fn mark(&self) -> usize {
        self.scratch.len()
    }

    #[inline]
    pub fn release(&mut self, mark: usize) {
        self.scratch.truncate(mark.max(self.floor));
    }

    /// Protects the value from [`Self::release`], until the floor is set back.
    #[inline]
    pub fn retain(&mut self, value: Value) {
        if value.is_temporary() {
            self.floor = self.scratch.len();
        }
    }

    #[inline]
    pub fn floor(&self) -> usize {
        self.floor
    }

    #[inline]
    pub fn set_floor(&mut self, floor: usize) {
        self.floor = floor;
    }

    /// Copies the items to scratch space. Temporaries nest only two deep, so that no walk over
    /// them is deep, and none meets a shared part twice.
    pub(super) fn temporary(&mut self, items: &[Value]) -> Result<Slice> {
        let start = self.scratch.len();
        let mut flags = SCRATCH;
        for &item in items {
            let item = match item.slice() {
                Some(slice) if slice.0 & NESTED != 0 => self.keep(item)?,
                _ => item,
            };
            flags |= if item.is_temporary() { NESTED } else { 0 };
            self.scratch.push(item);
        }
        Slice::new(start, items.len(), flags)
    }

    /// What has been pushed to scratch space since `start`. None of it may be temporary.
    #[inline]
    pub(super) fn pushed_since(&self, start: usize) -> Result<Slice> {
        Slice::new(start, self.scratch.len() - start, SCRATCH)
    }

    /// The same value in the lasting part.
    #[inline]
    pub fn keep(&mut self, value: Value) -> Result<Value> {
        if value.is_temporary() { self.keep_temporary(value) } else { Ok(value) }
    }

    fn keep_temporary(&mut self, value: Value) -> Result<Value> {
        Ok(match value {
            Value::Text(slice) => Value::Text(self.keep_slice(slice)?),
            Value::List(slice) => Value::List(self.keep_slice(slice)?),
            Value::Range(slice) => Value::Range(self.keep_slice(slice)?),
            Value::Set(slice) => Value::Set(self.keep_slice(slice)?),
            Value::Compound(slice) => Value::Compound(self.keep_slice(slice)?.played(slice.kind())),
            other => other,
        })
    }

    fn keep_slice(&mut self, slice: Slice) -> Result<Slice> {
        let places = slice.start()..slice.start() + slice.len();
        if slice.0 & NESTED != 0 {
            for place in places.clone() {
                self.scratch[place] = self.keep(self.scratch[place])?;
            }
        }
        let (items, lasting) = (&self.scratch[places], &mut self.lasting);
        let hash = FxBuildHasher.hash_one(items);
        if let Some(&known) = self.known.find(hash, |&known| within(lasting, known) == items) {
            return Ok(known);
        }
        let kept = Slice::new(if items.is_empty() { 0 } else { lasting.len() }, items.len(), 0)?;
        if self.known.len() == self.known.capacity() {
            self.known = grown(&self.known, &mut self.unfinished, lasting, &mut self.limits)?;
        }
        lasting.extend_from_slice(items);
        self.known.insert_unique(hash, kept, |&known| FxBuildHasher.hash_one(within(lasting, known)));
        Ok(kept)
    }

    pub fn extent(&self) -> Extent {
        let (nodes, rulesets) = self.positions.counts();
        Extent { items: self.lasting.len(), nodes, rulesets }
    }

    /// Frees all that was kept since `extent`. Nothing may refer to it any longer.
    pub fn roll_back(&mut self, extent: Extent) {
        self.unfinished = HashTable::new();
        self.known.retain(|known| known.start() + known.len() <= extent.items);
        self.lasting.truncate(extent.items);
        self.lasting.shrink_to_fit();
        self.known.shrink_to_fit(|&known| FxBuildHasher.hash_one(within(&self.lasting, known)));
        self.comparisons = Comparisons::default();
        self.positions.truncate(extent.nodes, extent.rulesets);
    }

    /// Frees all scratch space.
    pub fn clear_scratch(&mut self) {
        self.floor = 0;
        self.scratch.clear();
        self.scratch.shrink_to(1 << 12);
    }
}

/// A table grows by itself too, but cannot be stopped while it does. This carries on from what `table` has.
#[cold]
fn grown(
    known: &HashTable<Slice>,
    table: &mut HashTable<Slice>,
    lasting: &[Value],
    limits: &mut Limits,
) -> Result<HashTable<Slice>> {
    if table.is_empty() {
        limits.reserve(known.len() as u64, 21, "the index of lists, sets and compounds")?;
        *table = HashTable::with_capacity(16.max(2 * known.len()));
    }
    for &slice in known.iter().skip(table.len()) {
        table.insert_unique(FxBuildHasher.hash_one(within(lasting, slice)), slice, |_| 0);
        limits.tick(1 + slice.len() as u64)?;
    }
    Ok(std::mem::take(table))
}

fn within(lasting: &[Value], slice: Slice) -> &[Value] {
    &lasting[slice.start()..][..slice.len()]
}
