//! A frame is a connected graph in some numbering, whose positions are sets of bits.

use super::graph::{Graph, Link};
use super::key::Key;
use super::table::Entry;

/// How many moves fit in one word.
pub const NARROWEST: usize = 64;

/// A connected set of live moves.
#[derive(Clone)]
pub struct Part<Set> {
    pub set: Set,
    pub size: usize,
    /// Its place in the table, once that is known.
    pub entry: Option<Entry>,
}

pub trait Frame: Send + 'static {
    type Set: Clone + PartialEq + Send;

    fn graph(&self) -> &Graph;

    fn set_of(&self, moves: impl Iterator<Item = usize>) -> Self::Set;

    fn words(set: &Self::Set) -> &[u64];

    fn members(set: &Self::Set) -> impl Iterator<Item = usize>;

    /// The move's links to the others of the set.
    fn links(&self, a: usize, set: &Self::Set) -> impl Iterator<Item = Link>;

    /// How many of the set the move kills.
    fn toll(&self, a: usize, set: &Self::Set) -> usize;

    /// Those moves themselves.
    fn killed(&self, a: usize, set: &Self::Set) -> Self::Set;

    /// Makes a move, and adds the parts that are left. In an impartial game, those of one move are only counted, and it
    /// returns their value.
    fn play(&mut self, a: usize, set: &Self::Set, parts: &mut Vec<Part<Self::Set>>) -> u32;

    /// The same, as if a move that kills all others killed none.
    fn remove(&mut self, a: usize, set: &Self::Set, parts: &mut Vec<Part<Self::Set>>) -> u32;

    /// How far the move is from the others: its mean distance, in percent of the most central move's.
    fn remoteness(&self, _: usize) -> u32 {
        0
    }

    /// Whether a part of this size is better searched in a frame of its own.
    fn is_outgrown_by(&self, _size: usize) -> bool {
        false
    }

    /// The work of a move in a part of this size.
    fn move_work(&self, _size: usize) -> u64 {
        6
    }

    /// Whether it is the frame of one long and thin position.
    fn is_thin(&self) -> bool {
        false
    }

    /// A thin frame spells out a part in a way that does not depend on where it lies.
    fn spell(&self, _: &Self::Set, _: &mut Key) {}
}

/// The places of a word's ones, counted from `base`.
#[inline(always)]
pub fn ones(mut word: u64, base: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| base + word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// The same for a row of words.
#[inline(always)]
pub fn all_ones(words: impl AsRef<[u64]>) -> impl Iterator<Item = usize> {
    let (mut word, mut index) = (words.as_ref()[0], 0);
    std::iter::from_fn(move || {
        while word == 0 {
            index += 1;
            word = *words.as_ref().get(index)?;
        }
        let place = 64 * index + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(place)
    })
}
