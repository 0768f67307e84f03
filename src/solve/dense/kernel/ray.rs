//! Rays: each line of the table keeps a running summary of its cells, so that a position reads only
//! the cells that are new since the last.
//!
//! A summary depends on nothing but its line's first cell and stride. So long scans try them too, which
//! pays where their direction depends on the position, as in Euclid's game.

use rustc_hash::FxHashMap;

use super::bits::{self, BLOCK_BITS, Block};
use super::{NO_OPTION, Ranking, Reading};
use crate::solve::dense::table::{Cell, SOLVED, VOID};

/// A shorter run is quicker to read whole.
pub const SHORTEST: usize = 8;
pub const SHORTEST_SCAN: usize = 48;

/// A set of Grundy values: where its blocks start, and how many of the first are full.
#[derive(Clone, Copy, Default)]
pub struct Set {
    start: u32,
    pub full: u32,
}

/// The summaries of one move line.
pub struct Rays {
    numbers: FxHashMap<Course, u32>,
    /// The first has no cells, so that the default [`Set`] is empty.
    lines: Vec<Summary>,
    blocks: Vec<Block>,
    /// How many blocks each set has. Its last stays empty, which ends every search for a gap.
    depth: usize,
    /// The line that was read last.
    last: usize,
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
        Self { numbers: FxHashMap::default(), lines, blocks: vec![], depth: 0, last: 0, gain: 0 }
    }
}

impl Rays {
    /// Takes in a run: its first place, stride and count. `ceiling` is above every value.
    #[inline(always)]
    pub fn read<C: Cell>(
        &mut self,
        cells: &[C],
        [first, stride, count]: [usize; 3],
        ceiling: u32,
        ranking: Option<Ranking>,
    ) -> Read {
        let course = Course { first: first as u32, stride: stride as u32 };
        let has_room = ranking.is_some() || self.reach(ceiling, cells.len());
        match self.find(self.last, course, cells.len()) {
            Some(number) if has_room => self.last = number,
            _ => return Read::Declined,
        }
        let (line, start) = (&mut self.lines[self.last], self.last * self.depth);
        match line.catch_up(&mut self.blocks[start..], cells, count, ranking) {
            Some(true) => Read::Done(Set { start: start as u32, full: line.full }),
            Some(false) => Read::Declined,
            None => Read::NotReady,
        }
    }

    /// Finds the lines of a whole batch, whose positions are at the places from `own` on. That takes
    /// longer between two positions, where each step of it is waited for. `None` leaves the batch to [`Self::read`].
    pub fn line_up(
        &mut self,
        runs: [&[i32]; 3],
        own: usize,
        ceiling: u32,
        places: usize,
    ) -> Option<Lineup<'_>> {
        self.reach(ceiling, places).then_some(())?;
        let ([firsts, strides, counts], mut last, mut step) = (runs, self.last, 0);
        let mut turns = vec![Turn::default(); counts.len()];
        let runs = firsts.iter().zip(strides).zip(counts).zip(own as u32..);
        for (turn, (((&first, &stride), &count), own)) in turns.iter_mut().zip(runs) {
            let (course, count) =
                (Course { first: first as u32, stride: stride as u32 }, count.try_into().ok()?);
            if count > 0 {
                // Lines are mostly numbered in the order in which they are read, and a guess needs no waiting.
                let number = match last.wrapping_add(step) {
                    guess if self.lines.get(guess).is_some_and(|line| line.course == course) => guess,
                    _ => self.find(last, course, places)?,
                };
                (last, step) = (number, number.wrapping_sub(last));
                (self.lines[last].cells <= count).then_some(())?;
                let is_next = course.first.wrapping_add(course.stride.wrapping_mul(count)) == own;
                *turn = Turn { line: last as u32, count, is_next };
            }
        }
        self.last = last;
        Some(Lineup { lines: &mut self.lines, blocks: &mut self.blocks, depth: self.depth, turns })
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

    /// Adds the best option on the line that was read last.
    #[inline(always)]
    pub fn rank(&self, reading: &mut Reading) {
        let best = self.lines[self.last].best;
        reading.best = reading.best.min(best);
        reading.has_move |= best != NO_OPTION;
    }

    #[inline(always)]
    pub fn blocks(&self, set: Set) -> &[Block] {
        &self.blocks[set.start as usize..]
    }

    /// Follows the table to a new layout.
    pub fn move_to(&mut self, new_place: impl Fn(usize) -> usize) {
        for (number, line) in self.lines.iter_mut().enumerate().skip(1) {
            let (Course { first, stride }, last) = (line.course, line.cells.saturating_sub(1));
            let [first, second, end] =
                [0, 1, last].map(|index| new_place(first as usize + index as usize * stride as usize) as u32);
            line.course = Course { first, stride: second.wrapping_sub(first) };
            // Its last cell may have followed the others only by wrapping round the edge of the old box.
            if end != first.wrapping_add(line.course.stride.wrapping_mul(last)) {
                *line = Summary::new(line.course);
                self.blocks[number * self.depth..][..self.depth].fill(Block::default());
            }
        }
        self.numbers = self.lines.iter().map(|line| line.course).zip(0..).collect();
    }

    /// The number of a line that is read after line `last`. `None` if there is no room for it.
    #[inline(always)]
    fn find(&mut self, last: usize, course: Course, places: usize) -> Option<usize> {
        let next = self.lines[last].next as usize;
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
        Self { course, cells: 0, next: 0, full: 0, best: NO_OPTION }
    }

    /// Takes in its cells up to `count`. False if it is past that, and `None` if one is not ready.
    fn catch_up<C: Cell>(
        &mut self,
        set: &mut [Block],
        cells: &[C],
        count: usize,
        ranking: Option<Ranking>,
    ) -> Option<bool> {
        while (self.cells as usize) < count {
            let cell = cells[self.course.first as usize + self.cells as usize * self.course.stride as usize];
            match (cell.into(), ranking) {
                (..VOID, _) => return None,
                (..SOLVED, _) => {}
                (_, Some(ranking)) => self.best = self.best.min(ranking.key(cell.value()).into()),
                (_, None) => self.insert(set, cell.value()),
            }
            self.cells += 1;
        }
        Some(self.cells as usize == count)
    }

    #[inline(always)]
    fn insert(&mut self, set: &mut [Block], value: u32) {
        bits::insert(set, &mut self.full, value);
        self.best = 0;
    }
}

/// The lines of the positions of a batch, for Grundy values.
pub struct Lineup<'a> {
    lines: &'a mut [Summary],
    blocks: &'a mut [Block],
    depth: usize,
    turns: Vec<Turn>,
}

#[derive(Clone, Copy, Default)]
struct Turn {
    line: u32,
    count: u32,
    /// Whether the position is itself the next cell of the line.
    is_next: bool,
}

impl Lineup<'_> {
    /// The values of a position's options. `None` if it needs a closer look.
    #[inline(always)]
    pub fn set<C: Cell>(&mut self, index: usize, cells: &[C]) -> Option<Set> {
        let Turn { line, count, .. } = self.turns[index];
        let (start, line) = (line as usize * self.depth, &mut self.lines[line as usize]);
        let is_exact =
            line.cells == count || line.catch_up(&mut self.blocks[start..], cells, count as usize, None)?;
        is_exact.then_some(Set { start: start as u32, full: line.full })
    }

    #[inline(always)]
    pub fn block(&self, set: Set, index: usize) -> &Block {
        &self.blocks[set.start as usize + index]
    }

    /// Tells the line the position's value, while it is in the cache.
    #[inline(always)]
    pub fn close(&mut self, index: usize, set: Set, value: u32) {
        if let Turn { line, is_next: true, .. } = self.turns[index] {
            let line = &mut self.lines[line as usize];
            line.insert(&mut self.blocks[set.start as usize..], value);
            line.cells += 1;
        }
    }
}

/// The summaries may not outgrow the table.
fn fits(lines: usize, depth: usize, places: usize) -> bool {
    lines * (size_of::<Summary>() + depth * size_of::<Block>()) <= 4 * places + (1 << 23)
}
