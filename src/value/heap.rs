//! The arena: scratch space for temporaries, and a lasting part that holds each value once.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::handle::{NESTED, SCRATCH, Slice};
use super::nodes::Positions;
use super::{Value, itemless};
use crate::diagnostic::Result;
use crate::limits::Limits;
use crate::theory::partizan::Shorts;

pub struct Heap {
    lasting: Vec<Value>,
    known: HashTable<Slice>,
    /// The next such table, where a limit has stopped its making.
    unfinished: HashTable<Slice>,
    pub(super) scratch: Vec<Value>,
    /// Scratch space below this is not released: it holds items of a list that is being collected.
    pub floor: usize,
    pub(super) positions: Positions,
    pub shorts: Shorts,
    pub(super) comparisons: Comparisons,
    /// For the few steps that can take long by themselves: growing a table, sorting, flattening. Their
    /// work is counted apart, since when a table grows depends on all that came before, and a budget must not.
    pub(super) limits: Limits,
}

#[derive(Default)]
pub(super) struct Comparisons {
    /// The items that were compared since the last [`Heap::poll`].
    pub items: AtomicU64,
    /// Sorting the pieces of nested compounds anew at each level would take exponential time.
    pub sorted: Mutex<FxHashMap<Slice, Arc<[Value]>>>,
}

impl Comparisons {
    #[inline]
    pub fn count(&self, items: usize) {
        self.items.store(self.items.load(Relaxed) + items as u64, Relaxed);
    }
}

/// How far the lasting part reached at some moment.
#[derive(Clone, Copy)]
pub struct HeapExtent {
    items: usize,
    nodes: usize,
    rulesets: usize,
    shorts: usize,
}

impl Heap {
    /// Its long steps stop at the same time, memory and interrupt as `limits`.
    pub fn new(limits: &Limits) -> Self {
        let (lasting, known, unfinished, scratch, shorts, comparisons) = Default::default();
        let (positions, limits) = (Positions::new(), limits.unwatched());
        Self { lasting, known, unfinished, scratch, floor: 0, positions, shorts, comparisons, limits }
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

    /// An equal value that lives in the lasting part.
    #[inline]
    pub fn keep(&mut self, value: Value) -> Result<Value> {
        if value.is_temporary() { self.keep_temporary(value) } else { Ok(value) }
    }

    fn keep_temporary(&mut self, value: Value) -> Result<Value> {
        Ok(match value {
            Value::Big(slice) => Value::Big(self.keep_slice(slice)?),
            Value::Fraction(slice) => Value::Fraction(self.keep_slice(slice)?),
            Value::Text(slice) => Value::Text(self.keep_slice(slice)?),
            Value::List(slice) => Value::List(self.keep_slice(slice)?),
            Value::Range(slice) => Value::Range(self.keep_slice(slice)?),
            Value::Set(slice) => Value::Set(self.keep_slice(slice)?),
            Value::Board(slice) => Value::Board(self.keep_slice(slice)?),
            Value::Map(slice) => {
                let kept = slice.start() - 1;
                if self.scratch[kept] == Value::Nothing {
                    self.scratch[kept] = Value::Map(self.keep_slice(slice)?);
                }
                self.scratch[kept]
            }
            Value::Compound(slice) => Value::Compound(self.keep_slice(slice)?.played_like(slice)),
            Value::Packed(_) | Value::Bits(_) | itemless!() => value,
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

    pub fn extent(&self) -> HeapExtent {
        let Positions { owners, rulesets, .. } = &self.positions;
        HeapExtent {
            items: self.lasting.len(),
            nodes: owners.len(),
            rulesets: rulesets.len(),
            shorts: self.shorts.len(),
        }
    }

    /// Frees all that was kept since `extent`. Nothing may refer to it any longer.
    pub fn roll_back(&mut self, extent: HeapExtent) {
        self.unfinished = HashTable::new();
        self.known.retain(|known| known.start() + known.len() <= extent.items);
        self.lasting.truncate(extent.items);
        self.lasting.shrink_to_fit();
        self.known.shrink_to_fit(|&known| FxBuildHasher.hash_one(within(&self.lasting, known)));
        self.comparisons = Comparisons::default();
        self.positions.truncate(extent.nodes, extent.rulesets);
        self.shorts.truncate(extent.shorts);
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
