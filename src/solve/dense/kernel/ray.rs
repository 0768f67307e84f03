//! Rays: each line of the table keeps a running summary of its cells, so that a position reads only
//! the cells that are new since the last.

use rustc_hash::FxHashMap;

use super::{NO_OPTION, Reading};
use crate::solve::dense::table::{Cell, SOLVED, VOID};

/// A shorter run is quicker to read whole.
const SHORTEST: usize = 8;

/// Bit sets are read four words at a time.
type Block = [u64; 4];
pub const BLOCK_BITS: u32 = 256;
const FULL: Block = [u64::MAX; 4];

/// The summaries of one move line.
#[derive(Default)]
pub struct Rays {
    /// By the place at which a line starts.
    numbers: FxHashMap<u32, u32>,
    lines: Vec<Summary>,
    /// The sets of Grundy values: the first block of every line, then the second of every line, and
    /// so on. Neighbouring positions have neighbouring lines and similar values.
    blocks: Vec<Block>,
    /// For how many lines there is room, and for how many blocks in each.
    room: usize,
    depth: usize,
    /// The line that was read last, since the next is nearly always that or its neighbour.
    last: usize,
}

#[derive(Clone, Copy)]
struct Summary {
    first: u32,
    cells: u32,
    /// How many blocks of its set are full.
    full: u32,
    has_move: bool,
    best: u64,
}

/// The Grundy values on a ray.
#[derive(Clone, Copy)]
pub struct Set {
    number: u32,
    full: u32,
}

pub enum Read {
    Done(Set),
    /// This run is not one that a summary helps with.
    Declined,
    NotReady,
}

impl Rays {
    /// Takes in `count` cells from `first` on. `ceiling` is above every value.
    #[inline(always)]
    pub fn read<C: Cell>(
        &mut self,
        cells: &[C],
        [first, stride, count]: [usize; 3],
        ceiling: u32,
        reading: &mut Reading,
    ) -> Read {
        let depth = if reading.ranking.is_some() { 0 } else { (ceiling / BLOCK_BITS) as usize };
        if count < SHORTEST || depth != self.depth && !self.resize(self.room, depth, cells.len()) {
            return Read::Declined;
        }
        let starts_here =
            |number: &usize| self.lines.get(*number).is_some_and(|line| line.first as usize == first);
        let near = match self.last {
            last if starts_here(&last) => Some(last),
            last if starts_here(&(last + 1)) => Some(last + 1),
            last => Some(last.wrapping_sub(1)).filter(starts_here),
        };
        let Some(number) = (if near.is_some() { near } else { self.find_or_open(first, cells.len()) }) else {
            return Read::Declined;
        };
        self.last = number;
        let line = &mut self.lines[number];
        if line.cells as usize > count {
            return Read::Declined;
        }
        while (line.cells as usize) < count {
            let cell = cells[first + line.cells as usize * stride];
            match (cell.into(), reading.ranking) {
                (..VOID, _) => return Read::NotReady,
                (..SOLVED, _) => {}
                (_, Some(ranking)) => line.best = line.best.min(ranking.key(cell.value()).into()),
                (_, None) => {
                    let value = cell.value() as usize;
                    let word =
                        &mut self.blocks[value / BLOCK_BITS as usize * self.room + number][value / 64 % 4];
                    *word |= 1 << (value % 64);
                    let is_full = *word == u64::MAX;
                    while is_full && self.blocks.get(line.full as usize * self.room + number) == Some(&FULL) {
                        line.full += 1;
                    }
                }
            }
            line.has_move |= cell.into() >= SOLVED;
            line.cells += 1;
        }
        reading.best = reading.best.min(line.best);
        reading.has_move |= line.has_move;
        Read::Done(Set { number: number as u32, full: line.full })
    }

    /// Follows the table to a new layout.
    pub fn move_to(&mut self, new_place: impl Fn(usize) -> usize) {
        self.lines.iter_mut().for_each(|line| line.first = new_place(line.first as usize) as u32);
        self.numbers = self.lines.iter().map(|line| line.first).zip(0..).collect();
    }

    #[inline(never)]
    fn find_or_open(&mut self, first: usize, places: usize) -> Option<usize> {
        if let Some(&number) = self.numbers.get(&(first as u32)) {
            return Some(number as usize);
        }
        if self.lines.len() == self.room && !self.resize(2 * self.room + 1, self.depth, places) {
            return None;
        }
        self.numbers.insert(first as u32, self.lines.len() as u32);
        self.lines.push(Summary { first: first as u32, cells: 0, full: 0, best: NO_OPTION, has_move: false });
        Some(self.lines.len() - 1)
    }

    /// Returns false if the summaries would outgrow the table.
    #[cold]
    fn resize(&mut self, room: usize, depth: usize, places: usize) -> bool {
        if room * (depth + 1) * size_of::<Block>() > 4 * places + (1 << 23) {
            return false;
        }
        let mut blocks = vec![Block::default(); room * depth];
        for (new, old) in blocks.chunks_mut(room.max(1)).zip(self.blocks.chunks(self.room.max(1))) {
            new[..old.len()].copy_from_slice(old);
        }
        (self.blocks, self.room, self.depth) = (blocks, room, depth);
        true
    }
}

/// The least value from `from` on that is in none of the sets, each of which belongs to the rays with that index.
#[inline(always)]
pub fn least_missing(rays: &[Rays], sets: &[(usize, Set)], from: u32, ceiling: u32) -> u32 {
    let from = sets.iter().fold(from, |from, (_, set)| from.max(set.full * BLOCK_BITS));
    for index in from / BLOCK_BITS..ceiling / BLOCK_BITS {
        let mut union = Block::default();
        for &(line, set) in sets {
            let block = &rays[line].blocks[index as usize * rays[line].room + set.number as usize];
            (0..4).for_each(|word| union[word] |= block[word]);
        }
        // Which word has the gap is hard to foresee, so it is picked without a branch.
        let start = index * BLOCK_BITS;
        if from > start {
            for (word, first) in union.iter_mut().zip((start..).step_by(64)) {
                *word |= !u64::MAX.checked_shl(from.saturating_sub(first)).unwrap_or(0);
            }
        }
        let gaps = (0..4).fold(0u32, |gaps, word| gaps | u32::from(union[word] != u64::MAX) << word);
        if gaps != 0 {
            let word = gaps.trailing_zeros();
            return start + 64 * word + union[word as usize % 4].trailing_ones();
        }
    }
    from.max(ceiling)
}
