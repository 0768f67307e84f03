//! Rays: each line of the table keeps a running summary of its cells, so that a position reads only
//! the cells that are new since the last.

use rustc_hash::FxHashMap;

use super::{NO_OPTION, Ranking, Reading, Seen};
use crate::solve::dense::table::{Cell, SOLVED, VOID};

/// A shorter run is quicker to read whole.
const SHORTEST: usize = 8;
/// Sets a power of two apart would all fall into the same lines of the cache.
const PADDING: usize = 8;

/// The summaries of one move line.
#[derive(Default)]
pub struct Rays {
    /// By the place at which a line starts.
    numbers: FxHashMap<u32, u32>,
    lines: Vec<Summary>,
    /// For each line, the bit set of its Grundy values.
    words: Vec<u64>,
    /// How many words each set has.
    depth: usize,
    /// The line that was read last.
    last: usize,
}

#[derive(Clone, Copy)]
struct Summary {
    first: u32,
    cells: u32,
    /// The line that was read after it, which is nearly always the same again.
    next: u32,
    /// How many words of its set are full.
    full: u32,
    has_move: bool,
    best: u64,
}

pub enum Read {
    Done,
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
        ranking: Option<Ranking>,
    ) -> Read {
        let depth = if ranking.is_some() { 0 } else { ceiling as usize / 64 + PADDING };
        if count < SHORTEST || depth != self.depth && !self.deepen(depth, cells.len()) {
            return Read::Declined;
        }
        let next = self.lines.get(self.last).map(|line| line.next as usize);
        match next.filter(|&next| self.lines[next].first as usize == first) {
            Some(next) => self.last = next,
            None if self.find_or_open(first, cells.len()) => {}
            None => return Read::Declined,
        }
        let (line, words) = (&mut self.lines[self.last], &mut self.words[self.last * depth..][..depth]);
        if line.cells as usize > count {
            return Read::Declined;
        }
        while (line.cells as usize) < count {
            let cell = cells[first + line.cells as usize * stride];
            match (cell.into(), ranking) {
                (..VOID, _) => return Read::NotReady,
                (..SOLVED, _) => {}
                (_, Some(ranking)) => line.best = line.best.min(ranking.key(cell.value()).into()),
                (_, None) => {
                    let word = &mut words[cell.value() as usize / 64];
                    *word |= 1 << (cell.value() % 64);
                    let is_full = *word == u64::MAX;
                    while is_full && words[line.full as usize] == u64::MAX {
                        line.full += 1;
                    }
                }
            }
            line.has_move |= cell.into() >= SOLVED;
            line.cells += 1;
        }
        Read::Done
    }

    /// Adds the best option on the line that was read last.
    #[inline(always)]
    pub fn rank(&self, reading: &mut Reading) {
        reading.best = reading.best.min(self.lines[self.last].best);
        reading.has_move |= self.lines[self.last].has_move;
    }

    /// Follows the table to a new layout.
    pub fn move_to(&mut self, new_place: impl Fn(usize) -> usize) {
        self.lines.iter_mut().for_each(|line| line.first = new_place(line.first as usize) as u32);
        self.numbers = self.lines.iter().map(|line| line.first).zip(0..).collect();
    }

    #[inline(never)]
    fn find_or_open(&mut self, first: usize, places: usize) -> bool {
        let fresh = self.lines.len() as u32;
        let number = self.numbers.get(&(first as u32)).copied().unwrap_or(fresh);
        if number == fresh {
            if !fits(self.lines.len() + 1, self.depth, places) {
                return false;
            }
            let first = first as u32;
            self.numbers.insert(first, fresh);
            self.lines.push(Summary {
                first,
                cells: 0,
                next: fresh,
                full: 0,
                best: NO_OPTION,
                has_move: false,
            });
            self.words.resize(self.lines.len() * self.depth, 0);
        }
        self.lines[self.last].next = number;
        self.last = number as usize;
        true
    }

    #[cold]
    fn deepen(&mut self, depth: usize, places: usize) -> bool {
        if !fits(self.lines.len(), depth, places) {
            return false;
        }
        let mut words = vec![0; self.lines.len() * depth];
        for (new, old) in words.chunks_mut(depth).zip(self.words.chunks(self.depth.max(1))) {
            new[..old.len()].copy_from_slice(old);
        }
        (self.words, self.depth) = (words, depth);
        true
    }
}

/// The summaries may not outgrow the table.
fn fits(lines: usize, depth: usize, places: usize) -> bool {
    lines * (size_of::<Summary>() + 8 * depth) <= 4 * places + (1 << 23)
}

/// The sets of Grundy values that one position has read.
#[derive(Default)]
pub struct Sets {
    /// For each, the index of its rays and where its words start.
    sets: Vec<(usize, usize)>,
    /// Each value below this is in one of them.
    least: u32,
}

impl Sets {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.sets.clear();
        self.least = 0;
    }

    /// Adds the line that these rays have just read.
    #[inline(always)]
    pub fn add(&mut self, index: usize, rays: &Rays) {
        self.sets.push((index, rays.last * rays.depth));
        self.least = self.least.max(64 * rays.lines[rays.last].full);
    }

    /// The least value from `from` on that is in none of them, and has not been seen.
    #[inline(always)]
    pub fn next_missing(&self, from: u32, rays: &[Rays], seen: &Seen) -> u32 {
        let from = from.max(self.least);
        let words = |(index, start): (usize, usize)| &rays[index].words[start..][..rays[index].depth];
        match self.sets[..] {
            [] => seen.next_missing(from),
            [a, ref rest @ ..] if rest.len() <= 2 => {
                let (b, c) = (*rest.first().unwrap_or(&a), *rest.last().unwrap_or(&a));
                let a = words(a);
                let (b, c) = (&words(b)[..a.len()], &words(c)[..a.len()]);
                first_gap(from, seen, |word| a[word] | b[word] | c[word])
            }
            _ => {
                first_gap(from, seen, |word| self.sets.iter().fold(0, |union, &set| union | words(set)[word]))
            }
        }
    }
}

/// The padding of the sets has no bits, so this ends.
#[inline(always)]
fn first_gap(mut from: u32, seen: &Seen, union: impl Fn(usize) -> u64) -> u32 {
    loop {
        let mut index = from as usize / 64;
        let mut word = union(index) | !(u64::MAX << (from % 64));
        while word == u64::MAX {
            index += 1;
            word = union(index);
        }
        let gap = 64 * index as u32 + word.trailing_ones();
        from = seen.next_missing(gap);
        if from == gap {
            return gap;
        }
    }
}
