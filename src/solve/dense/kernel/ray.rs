//! Rays: each line of the table keeps a running summary of its cells, so that a position reads only
//! the cells that are new since the last.
//!
//! A summary depends on nothing but its line's first cell and stride. So long scans try them too, which
//! pays where their direction depends on the position, as in Euclid's game.

use rustc_hash::FxHashMap;

use super::bits::{self, BLOCK_BITS, Block, Gap};
use super::{NO_OPTION, Ranking, Reading};
use crate::solve::dense::table::{Cell, SOLVED, VOID};

/// A shorter run is quicker to read whole.
pub const SHORTEST: usize = 8;
pub const SHORTEST_SCAN: usize = 48;

/// A set of Grundy values: where its blocks start, and how many of the first are full.
#[derive(Clone, Copy, Default)]
pub struct Set {
    pub start: u32,
    pub full: u32,
}

/// The summaries of one move line.
pub struct Rays {
    numbers: FxHashMap<Course, u32>,
    /// The first has no cells, so that the default [`Set`] is empty.
    lines: Vec<Summary>,
    pub blocks: Vec<Block>,
    /// How many blocks each set has. Its last stays empty, which ends every search for a gap.
    depth: usize,
    /// The line that was read last.
    last: usize,
    turn: u32,
    /// How many cells of scans the summaries have spared, less twice those that they have read.
    gain: i64,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Course {
    first: u32,
    stride: u32,
}

#[derive(Clone, Copy)]
struct Summary {
    course: Course,
    cells: u32,
    /// The line that was read after it, which is nearly always the same again.
    next: u32,
    full: u32,
    /// The last [`Rays::read_across`] that came to it.
    turn: u32,
    /// The least key of an option; without a ranking, 0 if there is one.
    best: u64,
}

pub enum Read {
    Done(Set),
    /// This run is not one that a summary helps with.
    Declined,
    NotReady,
}

impl Default for Rays {
    fn default() -> Self {
        let lines = vec![Summary::new(Course::default())];
        Self { numbers: FxHashMap::default(), lines, blocks: vec![], depth: 0, last: 0, turn: 0, gain: 0 }
    }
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
        let is_open = ranking.is_some() || self.reach(ceiling, cells.len());
        let Some(number) = self.locate(self.last, first, stride, cells.len()).filter(|_| is_open) else {
            return Read::Declined;
        };
        self.last = number;
        self.advance(number, cells, count, ranking)
    }

    pub fn helps_scans(&self) -> bool {
        self.gain > -(1 << 20)
    }

    /// The same for a run that may go either way, and may not start where an earlier one did.
    #[inline(never)]
    pub fn read_scan<C: Cell>(
        &mut self,
        cells: &[C],
        [first, stride, count]: [usize; 3],
        ceiling: u32,
        ranking: Option<Ranking>,
    ) -> Read {
        let lowest = first.min(first.wrapping_add(stride.wrapping_mul(count - 1)));
        let (stride, lines) = ((stride as isize).unsigned_abs(), self.lines.len());
        let read = if stride == 0 {
            Read::Declined
        } else {
            self.read(cells, [lowest, stride, count], ceiling, ranking)
        };
        let is_spared = matches!(read, Read::Done(_)) && self.lines.len() == lines;
        self.gain += count as i64 * if is_spared { 1 } else { -2 };
        read
    }

    /// Takes in the runs of a whole batch, and gives their sets. `None` unless each is ready and has a line to itself.
    #[inline(always)]
    pub fn read_across<C: Cell>(&mut self, cells: &[C], runs: [&[i32]; 3], ceiling: u32) -> Option<Vec<Set>> {
        self.reach(ceiling, cells.len()).then_some(())?;
        self.turn = self.turn.wrapping_add(1);
        let ([places, strides, counts], mut number) = (runs, self.last);
        let mut sets = vec![Set::default(); counts.len()];
        for (((set, &first), &stride), &count) in sets.iter_mut().zip(places).zip(strides).zip(counts) {
            if count != 0 {
                let count = usize::try_from(count).ok()?;
                number = self.locate(number, first as usize, stride as usize, cells.len())?;
                (std::mem::replace(&mut self.lines[number].turn, self.turn) != self.turn).then_some(())?;
                let Read::Done(read) = self.advance(number, cells, count, None) else {
                    return None;
                };
                *set = read;
            }
        }
        self.last = number;
        Some(sets)
    }

    /// Adds the best option on the line that was read last.
    #[inline(always)]
    pub fn rank(&self, reading: &mut Reading) {
        let best = self.lines[self.last].best;
        reading.best = reading.best.min(best);
        reading.has_move |= best != NO_OPTION;
    }

    /// The set of the line that was read last.
    #[inline(always)]
    pub fn last_set(&self) -> Set {
        Set { start: (self.last * self.depth) as u32, full: self.lines[self.last].full }
    }

    /// Gives that line the Grundy value of the last of `count` cells.
    #[inline(always)]
    pub fn push(&mut self, count: u32, value: Gap) {
        let line = &mut self.lines[self.last];
        value.close(&mut self.blocks[self.last * self.depth..], &mut line.full);
        (line.cells, line.best) = (count, 0);
    }

    /// Follows the table to a new layout.
    pub fn move_to(&mut self, new_place: impl Fn(usize) -> usize) {
        for Summary { course: Course { first, stride }, .. } in &mut self.lines[1..] {
            let [start, second] = [0, *stride].map(|step| new_place(*first as usize + step as usize) as u32);
            (*first, *stride) = (start, second.wrapping_sub(start));
        }
        self.numbers = self.lines.iter().map(|line| line.course).zip(0..).collect();
    }

    #[inline(always)]
    fn advance<C: Cell>(
        &mut self,
        number: usize,
        cells: &[C],
        count: usize,
        ranking: Option<Ranking>,
    ) -> Read {
        let (line, start) = (&mut self.lines[number], number * self.depth);
        if line.cells as usize > count {
            return Read::Declined;
        }
        for index in line.cells as usize..count {
            let cell = cells[line.course.first as usize + index * line.course.stride as usize];
            match (cell.into(), ranking) {
                (..VOID, _) => {
                    line.cells = index as u32;
                    return Read::NotReady;
                }
                (..SOLVED, _) => {}
                (_, Some(ranking)) => line.best = line.best.min(ranking.key(cell.value()).into()),
                (_, None) => {
                    bits::insert(&mut self.blocks[start..], &mut line.full, cell.value());
                    line.best = 0;
                }
            }
        }
        line.cells = count as u32;
        Read::Done(Set { start: start as u32, full: line.full })
    }

    /// The number of the line that starts at `first`, and is read after line `last`.
    #[inline(always)]
    fn locate(&mut self, last: usize, first: usize, stride: usize, places: usize) -> Option<usize> {
        let (course, next) =
            (Course { first: first as u32, stride: stride as u32 }, self.lines[last].next as usize);
        if self.lines[next].course == course { Some(next) } else { self.find_or_open(last, course, places) }
    }

    #[inline(never)]
    fn find_or_open(&mut self, last: usize, course: Course, places: usize) -> Option<usize> {
        let fresh = self.lines.len() as u32;
        let number = self.numbers.get(&course).copied().unwrap_or(fresh);
        if number == fresh {
            fits(self.lines.len() + 1, self.depth, places).then_some(())?;
            self.numbers.insert(course, fresh);
            self.lines.push(Summary::new(course));
            self.blocks.resize(self.lines.len() * self.depth, Block::default());
        }
        self.lines[last].next = number;
        Some(number as usize)
    }

    /// Makes room in the sets for all values below the ceiling, if it may.
    #[inline(always)]
    fn reach(&mut self, ceiling: u32, places: usize) -> bool {
        let depth = (ceiling / BLOCK_BITS) as usize + 1;
        depth == self.depth || self.deepen(depth, places)
    }

    #[cold]
    fn deepen(&mut self, depth: usize, places: usize) -> bool {
        if !fits(self.lines.len(), depth, places) {
            return false;
        }
        let mut blocks = vec![Block::default(); self.lines.len() * depth];
        for (new, old) in blocks.chunks_mut(depth).zip(self.blocks.chunks(self.depth.max(1))) {
            new[..old.len()].copy_from_slice(old);
        }
        (self.blocks, self.depth) = (blocks, depth);
        true
    }
}

impl Summary {
    fn new(course: Course) -> Self {
        Self { course, cells: 0, next: 0, full: 0, turn: 0, best: NO_OPTION }
    }
}

/// The summaries may not outgrow the table.
fn fits(lines: usize, depth: usize, places: usize) -> bool {
    lines * (size_of::<Summary>() + depth * size_of::<Block>()) <= 4 * places + (1 << 23)
}
