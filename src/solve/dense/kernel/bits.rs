//! Sets of Grundy values as bits, a line of the cache at a time.

use std::hint::select_unpredictable;

use super::Seen;

pub const BLOCK_BITS: u32 = 512;

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub struct Block([u64; 8]);

/// A value that a set lacks.
#[derive(Clone, Copy)]
pub struct Gap {
    pub value: u32,
    /// Its block, with no other bit.
    alone: Block,
}

/// The least value from `from` on that has not been seen, and is not in the set with these blocks.
#[inline(always)]
pub fn least_missing(from: u32, seen: &Seen, block: impl Fn(usize) -> Block) -> Gap {
    let mut index = from / BLOCK_BITS;
    loop {
        let (start, mut found) = (index * BLOCK_BITS, block(index as usize));
        while found != Block::FULL {
            let gap = found.first_gap(start);
            if gap.value >= from && !seen.has(gap.value) {
                return gap;
            }
            found = found.union(Block::below(seen.next_missing(gap.value.max(from)) - start));
        }
        index += 1;
    }
}

/// Adds a value to a set, of which the first `full` blocks are full and the last is not.
#[inline(always)]
pub fn insert(set: &mut [Block], full: &mut u32, value: u32) {
    let word = &mut set[(value / BLOCK_BITS) as usize].0[value as usize / 64 % 8];
    *word |= 1 << (value % 64);
    if *word == u64::MAX {
        skip_full(set, full);
    }
}

#[inline(always)]
fn skip_full(set: &[Block], full: &mut u32) {
    while set[*full as usize] == Block::FULL {
        *full += 1;
    }
}

impl Gap {
    /// Like [`insert`], but it writes the block whole. The next read of a block waits long for a part that was just written.
    #[inline(always)]
    pub fn close(self, set: &mut [Block], full: &mut u32) {
        let block = &mut set[(self.value / BLOCK_BITS) as usize];
        *block = block.union(self.alone);
        skip_full(set, full);
    }
}

impl Block {
    const FULL: Self = Self([u64::MAX; 8]);

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline(never)]
    fn below(bound: u32) -> Self {
        Self(std::array::from_fn(|word| !u64::MAX.unbounded_shl(bound.saturating_sub(64 * word as u32))))
    }

    /// Which word has it is hard to foresee, so that is picked without a branch.
    #[inline(always)]
    fn first_gap(&self, start: u32) -> Gap {
        let Self(words) = self;
        let first =
            (0..8).rev().fold(0, |later, word| select_unpredictable(words[word] != u64::MAX, word, later));
        let lowest_zero = |word: usize| !words[word] & words[word].wrapping_add(1);
        let alone =
            Self(std::array::from_fn(|word| lowest_zero(word) & u64::from(word == first).wrapping_neg()));
        Gap { value: start + 64 * first as u32 + words[first].trailing_ones(), alone }
    }
}
