//! Sets of Grundy values as bits.

use super::Seen;

pub const BLOCK_BITS: u32 = 512;

/// One line of the cache.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub struct Block(pub [u64; 8]);

/// The least value from `from` on that has not been seen, and is not in a set. `union` gives that set's word
/// within a block. A branch for each word is quicker than vectors, since the next position need not wait for it.
#[inline(always)]
pub fn least_missing(from: u32, seen: &Seen, union: impl Fn(usize, usize) -> u64) -> u32 {
    let mut block = (from / BLOCK_BITS) as usize;
    let gap = 'found: loop {
        for word in 0..8 {
            let bits = union(block, word);
            if bits != u64::MAX {
                break 'found (8 * block + word) as u32 * 64 + bits.trailing_ones();
            }
        }
        block += 1;
    };
    let mut value = gap.max(from);
    while value != gap || seen.has(value) {
        value = seen.next_missing(value);
        match (union((value / BLOCK_BITS) as usize, value as usize / 64 % 8) >> (value % 64)).trailing_ones()
        {
            0 => break,
            taken => value += taken,
        }
    }
    value
}

/// Adds a value to a set, of which the first `full` blocks are full and the last is not.
#[inline(always)]
pub fn insert(set: &mut [Block], full: &mut u32, value: u32) {
    let word = &mut set[(value / BLOCK_BITS) as usize].0[value as usize / 64 % 8];
    *word |= 1 << (value % 64);
    let is_full = *word == u64::MAX;
    while is_full && set[*full as usize] == Block([u64::MAX; 8]) {
        *full += 1;
    }
}
