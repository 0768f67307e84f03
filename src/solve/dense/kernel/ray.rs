//! Rays: each line of the table keeps a running summary of its cells, so that a position reads only
//! the cells that are new since the last.
//!
//! A summary depends on nothing but its line's first cell and stride. So long scans try them too, which
//! pays where their direction depends on the position, as in Euclid's game.

use rustc_hash::FxHashMap;

use super::{NO_OPTION, Ranking, Reading, bits};
use crate::solve::dense::table::{Cell, SOLVED, VOID};

/// A shorter run is quicker to read whole.
pub const SHORTEST: usize = 8;
pub const SHORTEST_SCAN: usize = 128;

/// A set of Grundy values: where its words start, and how many of the first are full.
#[derive(Clone, Copy)]
pub struct Set {
    start: u32,
    pub full: u32,
}

/// The summaries of one move line.
pub struct Rays {
    numbers: FxHashMap<Course, u32>,
    /// The first has no cells, and stands for a run without any.
    lines: Vec<Summary>,
    words: Vec<u64>,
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
        Self { numbers: FxHashMap::default(), lines, words: vec![], depth: 0, last: 0, gain: 0 }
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
        let set = &mut self.words[start..];
        match line.catch_up(set, cells, count, ranking) {
            Some(true) => Read::Done(Set { start: start as u32, full: line.full_words(set) }),
            Some(false) => Read::Declined,
            None => Read::NotReady,
        }
    }

    /// Finds the lines of a whole batch, whose positions are at the places from `own` on. That takes longer
    /// between two positions, where each step of it is waited for. `None` leaves the batch to [`Self::read`].
    ///
    /// It raises each of `full` to a number of words that are full in that position's set.
    pub fn line_up<'a, C: Cell>(
        &'a mut self,
        cells: &[C],
        runs: [&'a [i32]; 3],
        own: u32,
        ceiling: u32,
        full: &mut [u32],
    ) -> Option<Lineup<'a>> {
        self.reach(ceiling, cells.len()).then_some(())?;
        let (mut turns, mut counts) = (vec![0; full.len()], None);
        let joined = match is_along_row(runs, own) {
            true => self.join_row(cells, runs, own, full, &mut turns),
            false => self.take_turns::<C, true>(cells, runs, own, full, &mut turns),
        };
        if joined.is_none() {
            give_back(&mut self.lines, &turns);
            self.take_turns::<C, false>(cells, runs, own, full, &mut turns)?;
            counts = Some(runs[2]);
        }
        Some(Lineup { lines: &mut self.lines, words: &mut self.words, turns, counts, done: 0 })
    }

    /// Where all the positions are the next cells of one line, the first finds it for the others.
    fn join_row<C: Cell>(
        &mut self,
        cells: &[C],
        runs: [&[i32]; 3],
        own: u32,
        full: &mut [u32],
        turns: &mut [u32],
    ) -> Option<()> {
        self.take_turns::<C, true>(cells, runs, own, full, turns.get_mut(..1)?)?;
        let (line, set) = (&mut self.lines[self.last], &self.words[self.last * self.depth..]);
        line.cells += turns.len() as u32 - 1;
        line.full = bits::first_gap(line.full as usize, |word| set[word]) / 64;
        full.iter_mut().for_each(|full| *full = line.full.max(*full));
        turns.fill(self.last as u32);
        Some(())
    }

    /// With `JOINS`, each position must be the next cell of its line, and is counted as such beforehand.
    #[inline(never)]
    fn take_turns<C: Cell, const JOINS: bool>(
        &mut self,
        cells: &[C],
        [firsts, strides, counts]: [&[i32]; 3],
        own: u32,
        full: &mut [u32],
        turns: &mut [u32],
    ) -> Option<()> {
        let (mut last, mut step) = (self.last, 0);
        let runs = firsts.iter().zip(strides).zip(counts).zip(own..);
        for ((turn, full), (((&first, &stride), &count), place)) in turns.iter_mut().zip(full).zip(runs) {
            let (course, count) =
                (Course { first: first as u32, stride: stride as u32 }, count.try_into().ok()?);
            let has_line = if JOINS { course.place(count) == place } else { count > 0 };
            if !has_line {
                *turn = (count == 0).then_some(0)?;
                continue;
            }
            // Lines are mostly numbered in the order in which they are read, and a guess needs no waiting.
            let mut number = last.wrapping_add(step);
            if self.lines.get(number).is_none_or(|line| line.course != course) {
                number = self.find(last, course, cells.len())?;
                step = number.wrapping_sub(last);
            }
            let (line, set) = (&mut self.lines[number], &mut self.words[number * self.depth..]);
            if JOINS {
                (line.cells == count || line.catch_up(set, &cells[..own as usize], count as usize, None)?)
                    .then_some(())?;
                // In normal play, an empty set has the same mex whether or not there is said to be an option.
                (line.cells, line.best) = (count + 1, 0);
            } else if line.cells > count {
                return None;
            }
            (*full, *turn, last) = (line.full_words(set).max(*full), number as u32, number);
        }
        self.last = last;
        Some(())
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
    pub fn words(&self, set: Set) -> &[u64] {
        &self.words[set.start as usize..]
    }

    /// Follows the table to a new layout.
    pub fn move_to(&mut self, new_place: impl Fn(usize) -> usize) {
        for (number, line) in self.lines.iter_mut().enumerate().skip(1) {
            let last = line.cells.saturating_sub(1);
            let [first, second, end] =
                [0, 1, last].map(|index| new_place(line.course.place(index) as usize) as u32);
            line.course = Course { first, stride: second.wrapping_sub(first) };
            // Its last cell may have followed the others only by wrapping round the edge of the old box.
            if end != line.course.place(last) {
                *line = Summary::new(line.course);
                self.words[number * self.depth..][..self.depth].fill(0);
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
            self.words.resize(self.lines.len() * self.depth, 0);
        }
        self.lines[last].next = number;
        Some(number as usize)
    }

    /// Makes room in the sets for all values below the ceiling, if it may.
    #[inline(always)]
    fn reach(&mut self, ceiling: u32, places: usize) -> bool {
        let depth = depth(ceiling);
        depth == self.depth || self.deepen(depth, places)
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

impl Course {
    #[inline(always)]
    fn place(self, index: u32) -> u32 {
        self.first.wrapping_add(self.stride.wrapping_mul(index))
    }
}

impl Summary {
    fn new(course: Course) -> Self {
        Self { course, cells: 0, next: 0, full: 0, best: NO_OPTION }
    }

    /// Takes in its cells up to `count`. False if it is past that, and `None` if one is not ready.
    #[inline]
    fn catch_up<C: Cell>(
        &mut self,
        set: &mut [u64],
        cells: &[C],
        count: usize,
        ranking: Option<Ranking>,
    ) -> Option<bool> {
        while (self.cells as usize) < count {
            let cell = *cells.get(self.course.place(self.cells) as usize)?;
            match (cell.into(), ranking) {
                (..VOID, _) => return None,
                (..SOLVED, _) => {}
                (_, Some(ranking)) => self.best = self.best.min(ranking.key(cell.value()).into()),
                (_, None) => {
                    bits::insert(set, cell.value());
                    self.best = 0;
                }
            }
            self.cells += 1;
        }
        Some(self.cells as usize == count)
    }

    /// So many of its first words are full. This counts on by one at a time, which needs no branch.
    #[inline(always)]
    fn full_words(&mut self, set: &[u64]) -> u32 {
        self.full += u32::from(set.get(self.full as usize) == Some(&u64::MAX));
        self.full
    }
}

/// The lines of the positions of a batch, for Grundy values in normal play.
pub struct Lineup<'a> {
    lines: &'a mut [Summary],
    words: &'a mut [u64],
    /// The line of each position.
    turns: Vec<u32>,
    /// The lengths of the runs, unless the positions have joined their lines.
    counts: Option<&'a [i32]>,
    /// How many positions are solved. The others leave their lines again in the end.
    pub done: usize,
}

impl Lineup<'_> {
    pub fn has_joined(&self) -> bool {
        self.counts.is_none()
    }

    /// Brings a position's set up to date. `depth` is that of all sets. `None` if it needs a closer look.
    #[inline(always)]
    pub fn catch_up<C: Cell>(&mut self, index: usize, depth: usize, cells: &[C]) -> Option<()> {
        let (Some(counts), line) = (self.counts, self.turns[index] as usize) else { return Some(()) };
        self.lines[line]
            .catch_up(&mut self.words[line * depth..], cells, counts[index] as usize, None)?
            .then_some(())
    }

    /// The values of a position's options, and whether its own must be put there too.
    #[inline(always)]
    pub fn set(&mut self, index: usize, depth: usize) -> (&mut [u64], bool) {
        let (line, has_joined) = (self.turns[index] as usize, self.has_joined());
        (&mut self.words[line * depth..][..depth], has_joined && line != 0)
    }
}

impl Drop for Lineup<'_> {
    fn drop(&mut self) {
        if self.has_joined() {
            give_back(self.lines, &self.turns[self.done..]);
        }
    }
}

/// Whether the runs all start at one cell, and each goes along the row to just short of its own position.
fn is_along_row([firsts, strides, counts]: [&[i32]; 3], own: u32) -> bool {
    let runs = firsts.iter().zip(strides).zip(counts).zip(own as i32..);
    // Without an early end, this is done for many runs at once.
    runs.fold(true, |so_far, (((&first, &stride), &count), place)| {
        so_far & (first == firsts[0]) & (stride == 1) & (first.wrapping_add(count) == place)
    })
}

/// Takes positions off the lines that they have joined.
fn give_back(lines: &mut [Summary], turns: &[u32]) {
    turns.iter().filter(|&&line| line != 0).for_each(|&line| lines[line as usize].cells -= 1);
}

/// How many words each set has. Its last stays empty, which ends every search for a gap.
pub fn depth(ceiling: u32) -> usize {
    ceiling as usize / 64 + 1
}

/// The summaries may not outgrow the table.
fn fits(lines: usize, depth: usize, places: usize) -> bool {
    lines * (size_of::<Summary>() + depth * size_of::<u64>()) <= 4 * places + (1 << 23)
}
