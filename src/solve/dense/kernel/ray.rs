//! Rays: each line of the table keeps a running summary of its cells, so that a position reads only
//! the cells that are new since the last.

use super::{NO_OPTION, Reading};
use crate::solve::dense::table::{Cell, SOLVED, VOID};

/// A shorter run is quicker to read whole.
const SHORTEST: usize = 8;

/// Bit sets are read four words at a time.
type Block = [u64; 4];
pub const BLOCK_BITS: u32 = 256;

/// The summaries of one move line.
#[derive(Default)]
pub struct Rays {
    /// For the place at which a line starts, its number plus 1.
    numbers: Vec<u32>,
    lines: Vec<Summary>,
    /// For each line the set of its Grundy values.
    blocks: Vec<Block>,
}

#[derive(Clone, Copy)]
struct Summary {
    cells: u32,
    /// How many blocks of its set are full.
    full: u32,
    best: u64,
    has_move: bool,
}

/// The Grundy values on a ray.
#[derive(Clone, Copy)]
pub struct Set {
    start: usize,
    full: u32,
}

pub enum Read {
    Done(Set),
    /// This run is not one that a summary helps with.
    Declined,
    NotReady,
}

impl Rays {
    /// Takes in `count` cells from `first` on. `ceiling` is above every value, and the same in every call.
    #[inline(always)]
    pub fn read<C: Cell>(
        &mut self,
        cells: &[C],
        [first, stride, count]: [usize; 3],
        ceiling: u32,
        reading: &mut Reading,
    ) -> Read {
        let width = if reading.ranking.is_some() { 0 } else { (ceiling / BLOCK_BITS) as usize };
        let number = match self.numbers.get(first).copied() {
            _ if count < SHORTEST => return Read::Declined,
            Some(number @ 1..) => number as usize - 1,
            _ if let Some(number) = self.open(first, width, cells.len()) => number,
            _ => return Read::Declined,
        };
        let (line, blocks) = (&mut self.lines[number], &mut self.blocks[number * width..][..width]);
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
                    let word =
                        &mut blocks[(cell.value() / BLOCK_BITS) as usize][cell.value() as usize / 64 % 4];
                    *word |= 1 << (cell.value() % 64);
                    if *word == u64::MAX {
                        line.full += blocks[line.full as usize..]
                            .iter()
                            .take_while(|&&block| block == [u64::MAX; 4])
                            .count() as u32;
                    }
                }
            }
            line.has_move |= cell.into() >= SOLVED;
            line.cells += 1;
        }
        reading.best = reading.best.min(line.best);
        reading.has_move |= line.has_move;
        Read::Done(Set { start: number * width, full: line.full })
    }

    /// The summaries may not outgrow the table.
    #[cold]
    fn open(&mut self, first: usize, width: usize, places: usize) -> Option<usize> {
        if (self.lines.len() + 1) * (width + 1) * size_of::<Block>() > 2 * places + (1 << 22) {
            return None;
        }
        if self.numbers.is_empty() {
            self.numbers = vec![0; places];
        }
        self.lines.push(Summary { cells: 0, full: 0, best: NO_OPTION, has_move: false });
        self.blocks.resize(self.lines.len() * width, Block::default());
        self.numbers[first] = self.lines.len() as u32;
        Some(self.lines.len() - 1)
    }
}

/// The least value from `from` on that is in none of the sets, each of which belongs to the rays with that index.
#[inline(always)]
pub fn least_missing(rays: &[Rays], sets: &[(usize, Set)], from: u32, ceiling: u32) -> u32 {
    let from = sets.iter().fold(from, |from, (_, set)| from.max(set.full * BLOCK_BITS));
    for index in from / BLOCK_BITS..ceiling / BLOCK_BITS {
        let mut union = Block::default();
        for &(line, set) in sets {
            let block = &rays[line].blocks[set.start + index as usize];
            union = std::array::from_fn(|word| union[word] | block[word]);
        }
        if union.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX {
            continue;
        }
        for (word, start) in union.into_iter().zip((index * BLOCK_BITS..).step_by(64)) {
            let missing = !word & u64::MAX.checked_shl(from.saturating_sub(start)).unwrap_or(0);
            if missing != 0 {
                return start + missing.trailing_zeros();
            }
        }
    }
    from.max(ceiling)
}
