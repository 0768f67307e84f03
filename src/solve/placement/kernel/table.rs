//! What is known of parts, by their keys.
//!
//! Threads share a table without locks. So it cannot grow during a search: that stops with [`Full`], and
//! starts again after [`Table::grow`], with all that it has found.

use std::num::NonZeroU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::key::{Key, hash};
use crate::diagnostic::{Cause, Fault, Result};
use crate::limits::Limits;

/// Where a part's record starts. It is the same for as long as the table lasts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry(NonZeroU32);

impl Entry {
    pub fn numbered(number: u64) -> Self {
        Self(NonZeroU32::new(number as u32).expect("records start at 1"))
    }

    pub fn number(self) -> u32 {
        self.0.get()
    }
}

/// A part's value, or the small values that it cannot have.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Fact(u32);

impl Fact {
    /// Values below this can be excluded one by one.
    pub const SMALL: u32 = 30;
    const EXACT: u32 = 1 << 31;
    /// In place of a fact: the key is another name for a part.
    const ALIAS: u32 = 1 << 30;

    #[inline]
    pub fn in_head(head: u64) -> Self {
        Self(head as u32)
    }

    pub fn exactly(value: u32) -> Self {
        Self(Self::EXACT | value)
    }

    /// The value is none of these, which have a bit each.
    pub fn none_of(values: u32) -> Self {
        Self(values & ((1 << Self::SMALL) - 1))
    }

    #[inline]
    pub fn value(self) -> Option<u32> {
        (self.0 & Self::EXACT != 0).then_some(self.0 ^ Self::EXACT)
    }

    /// Whether the value is `value`, if that is known.
    #[inline]
    pub fn is(self, value: u32) -> Option<bool> {
        match self.value() {
            Some(known) => Some(known == value),
            None => (value < Self::SMALL && self.0 >> value & 1 == 1).then_some(false),
        }
    }

    /// The least value that the part may have.
    pub fn least(self) -> u32 {
        self.value().unwrap_or(self.0.trailing_ones())
    }

    fn and(self, other: Self) -> Self {
        [self, other].into_iter().find(|fact| fact.value().is_some()).unwrap_or(Self(self.0 | other.0))
    }
}

/// The table has no room for another part.
pub struct Full;

#[derive(Default)]
pub struct Table {
    /// Open addressing. A slot has a key's hash in its upper half, and its entry in the lower.
    slots: Vec<AtomicU64>,
    /// A record is a head and a key. The head has a fact in its lower half, and in the upper the part's sketch,
    /// or the entry that an alias names.
    records: Vec<AtomicU64>,
    /// A Bloom filter of the sketches, small enough for the processor's cache.
    sketches: Vec<AtomicU64>,
    used: Used,
}

/// Apart from the rest, which the threads only read.
#[derive(Default)]
#[repr(align(128))]
struct Used {
    slots: AtomicUsize,
    words: AtomicUsize,
}

impl Table {
    const SLOTS_PER_SKETCH_WORD: usize = 8;

    pub fn len(&self) -> usize {
        self.used.slots.load(Relaxed)
    }

    #[inline]
    pub fn fact(&self, entry: Entry) -> Fact {
        Fact::in_head(self.head(entry).load(Relaxed))
    }

    /// A part's head, and its key.
    pub fn record(
        &self,
        entry: Entry,
    ) -> (u64, impl DoubleEndedIterator<Item = u64> + ExactSizeIterator + Clone) {
        let key = &self.records[entry.number() as usize + 1..];
        let key = &key[..Key::length(key[0].load(Relaxed))];
        (self.head(entry).load(Relaxed), key.iter().map(|word| word.load(Relaxed)))
    }

    pub fn learn(&self, entry: Entry, fact: Fact) {
        let with_fact = |head: u64| head >> 32 << 32 | u64::from(Fact::in_head(head).and(fact).0);
        self.head(entry).update(Relaxed, Relaxed, with_fact);
    }

    /// False if no part was entered with this sketch.
    #[inline]
    pub fn may_have(&self, sketch: u32) -> bool {
        let (word, bits) = self.sketch_bits(sketch);
        word.load(Relaxed) & bits == bits
    }

    #[inline]
    pub fn find(&self, key: &Key) -> Option<Entry> {
        let hash = hash(key.words());
        self.probe(key, hash, scaled(hash, self.slots.len())).ok()
    }

    /// Finds or adds a part.
    pub fn enter(&self, key: &Key, sketch: u32) -> Result<Entry, Full> {
        let (word, bits) = self.sketch_bits(sketch);
        word.fetch_or(bits, Relaxed);
        self.insert(key, u64::from(sketch) << 32)
    }

    /// Makes the key lead to a part that has another.
    pub fn alias(&self, key: &Key, entry: Entry) -> Result<Entry, Full> {
        self.insert(key, u64::from(entry.number()) << 32 | u64::from(Fact::ALIAS))
    }

    fn insert(&self, key: &Key, head: u64) -> Result<Entry, Full> {
        let (words, hash) = (key.words(), hash(key.words()));
        let mut vacant = match self.probe(key, hash, scaled(hash, self.slots.len())) {
            Ok(entry) => return Ok(entry),
            Err(vacant) => vacant,
        };
        let start = 1 + self.used.words.fetch_add(1 + words.len(), Relaxed);
        let record = self.records.get(start..=start + words.len()).ok_or(Full)?;
        if self.is_crowded(self.used.slots.fetch_add(1, Relaxed)) {
            return Err(Full);
        }
        record.iter().zip([head].iter().chain(words)).for_each(|(place, &word)| place.store(word, Relaxed));
        let slot = u64::from(hash) << 32 | start as u64;
        while self.slots[vacant].compare_exchange(0, slot, Release, Relaxed).is_err() {
            match self.probe(key, hash, vacant) {
                Ok(entry) => return Ok(entry),
                Err(next) => vacant = next,
            }
        }
        Ok(self.resolve(start as u32))
    }

    /// The key's part, or else the first vacant slot from `at`.
    #[inline]
    fn probe(&self, key: &Key, hash: u32, mut at: usize) -> Result<Entry, usize> {
        loop {
            let slot = self.slots[at].load(Acquire);
            if slot == 0 {
                return Err(at);
            }
            if (slot >> 32) as u32 == hash {
                let stored = &self.records[slot as u32 as usize + 1..];
                if stored.iter().zip(key.words()).all(|(stored, &word)| stored.load(Relaxed) == word) {
                    return Ok(self.resolve(slot as u32));
                }
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[inline]
    fn resolve(&self, start: u32) -> Entry {
        let head = self.records[start as usize].load(Relaxed);
        let start = if head as u32 == Fact::ALIAS { (head >> 32) as u32 } else { start };
        Entry::numbered(start.into())
    }

    #[inline]
    fn head(&self, entry: Entry) -> &AtomicU64 {
        &self.records[entry.number() as usize]
    }

    #[inline]
    fn sketch_bits(&self, sketch: u32) -> (&AtomicU64, u64) {
        (&self.sketches[scaled(sketch, self.sketches.len())], 1 << (sketch & 63) | 1 << (sketch >> 6 & 63))
    }

    fn is_crowded(&self, keys: usize) -> bool {
        keys >= self.slots.len() / 4 * 3
    }

    /// Makes room where it is short. A table is used only after this.
    pub fn grow(&mut self, limits: &mut Limits) -> Result<()> {
        let what = "the table of positions";
        let words = *self.used.words.get_mut();
        if words >= self.records.len() {
            let wanted = words as u64 + (words as u64 / 4).max((words as u64).min(1 << 18)).max(1 << 10);
            if wanted > u64::from(u32::MAX).min(isize::MAX as u64 / 8) {
                return Err(
                    Fault::caused(Cause::Limit, format!("{what} is full")).hint("ask for a smaller case")
                );
            }
            let more = wanted as usize - self.records.len();
            limits.reserve(more as u64, 8, what)?;
            self.records.reserve_exact(more);
            self.records.resize_with(wanted as usize, AtomicU64::default);
        }
        if self.is_crowded(self.len()) {
            let slots = (2 * self.slots.len()).max(1 << 9);
            limits.reserve(slots as u64, 9, what)?;
            self.sketches = bytemuck::zeroed_vec(slots / Self::SLOTS_PER_SKETCH_WORD);
            let old = std::mem::replace(&mut self.slots, bytemuck::zeroed_vec(slots));
            old.into_iter()
                .map(AtomicU64::into_inner)
                .filter(|&slot| slot != 0)
                .for_each(|slot| self.restore(slot));
        }
        Ok(())
    }

    fn restore(&self, slot: u64) {
        let mut at = scaled((slot >> 32) as u32, self.slots.len());
        while self.slots[at].load(Relaxed) != 0 {
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.slots[at].store(slot, Relaxed);
        let head = self.records[slot as u32 as usize].load(Relaxed);
        if head as u32 != Fact::ALIAS {
            let (word, bits) = self.sketch_bits((head >> 32) as u32);
            word.store(word.load(Relaxed) | bits, Relaxed);
        }
    }
}

/// The hash as a number below `len`.
#[inline]
pub fn scaled(hash: u32, len: usize) -> usize {
    ((u64::from(hash) * len as u64) >> 32) as usize
}
