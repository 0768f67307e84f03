//! Sets of Grundy values as bits.

use super::Seen;

/// The first value from word `from` on that is not in a set, whose words `word` gives. A branch for each
/// word is quicker than vectors, since the next position need not wait for it.
#[inline(always)]
pub fn first_gap(mut from: usize, word: impl Fn(usize) -> u64) -> u32 {
    loop {
        match word(from) {
            u64::MAX => from += 1,
            bits => return from as u32 * 64 + bits.trailing_ones(),
        }
    }
}

/// The least value from `from` on that has not been seen, and is not in the set.
#[inline(always)]
pub fn least_missing(from: u32, seen: &Seen, word: impl Fn(usize) -> u64) -> u32 {
    let mut value = first_gap(from as usize / 64, &word).max(from);
    loop {
        value = seen.next_missing(value);
        match (word(value as usize / 64) >> (value % 64)).trailing_ones() {
            0 => return value,
            taken => value += taken,
        }
    }
}

#[inline(always)]
pub fn insert(set: &mut [u64], value: u32) {
    set[value as usize / 64] |= 1 << (value % 64);
}
