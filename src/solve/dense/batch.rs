//! Solves the positions of a batch one after another, from the places that the columns have given.

use std::ops::Range;

use multiversion::multiversion;

use super::columns::Columns;
use super::kernel::ray::{self, Rays, Read, Set};
use super::kernel::sparse::Sparse;
use super::kernel::split::Pairs;
use super::kernel::window::Window;
use super::kernel::{NO_OPTION, Ranking, Reading, Seen, bits};
use super::lanes::Lanes;
use super::table::{Cell, FIRST_PLACE, SOLVED, VOID};
use crate::solve::Measure;
use crate::solve::shape::Method;
use crate::theory::laws::Law;
use crate::theory::{Compound, Play};

/// A split with fewer pairs is simply marked.
const FEW_PAIRS: usize = 64;
/// So many pairs are marked before the values that are still missing are sought one by one.
const FIRST_PAIRS: usize = 512;
/// Seeking one value in a pair costs about this much less than marking the pair.
const SEEKING_GAIN: usize = 32;

/// A batch stops after about so many cells, so that the limits are looked at.
pub const MOST_EFFORT: usize = 1 << 24;

/// What carries over from one position to the next.
#[derive(Default)]
pub struct Kernels {
    /// For each line.
    pub rays: Vec<Rays>,
    pub windows: Vec<Option<Window>>,
    pub sparse: Sparse,
}

/// Space to work in, for one thread.
#[derive(Default)]
pub struct Bench {
    pub seen: Seen,
    /// Each with the number of its line.
    sets: Vec<(usize, Set)>,
    pairs: Vec<Pairs>,
    /// About how many cells have been read.
    pub effort: usize,
}

pub struct Batch<'a> {
    pub measure: Measure,
    /// A power of two above every value in the table.
    pub ceiling: u32,
    /// In a table of one row that has only values: the place of its first cell, and of the batch's.
    pub heaps: Option<(usize, usize)>,
    pub is_position: &'a [i32],
    pub lines: Vec<Line<'a>>,
}

pub struct Line<'a> {
    pub method: Method,
    kind: Compound,
    law: Law,
    pub starts: Vec<&'a [u32]>,
    pub pieces: Vec<[&'a [i32]; 2]>,
    /// The first piece again, close at hand.
    pub places: &'a [i32],
    pub strides: &'a [i32],
    pub counts: &'a [i32],
}

impl<'a> Batch<'a> {
    pub fn new(
        columns: &Columns,
        kinds: &[Option<Compound>],
        lanes: &'a Lanes,
        measure: Measure,
        ceiling: u32,
    ) -> Self {
        let register = |register: usize| &lanes.registers[register][..];
        let lines = columns.lines.iter().zip(kinds).map(|(outputs, kind)| {
            let kind = kind.unwrap_or(Compound::Disjunctive);
            Line {
                method: outputs.method,
                kind,
                law: measure.law(kind).unwrap_or(u64::max),
                starts: outputs.path.iter().map(|&level| &lanes.starts[level][..]).collect(),
                pieces: outputs.pieces.iter().map(|piece| piece.map(register)).collect(),
                places: register(outputs.pieces[0][0]),
                strides: register(outputs.pieces[0][1]),
                counts: register(outputs.count),
            }
        });
        Self {
            measure,
            ceiling,
            heaps: None,
            is_position: register(columns.is_position),
            lines: lines.collect(),
        }
    }

    /// The code for the cell of a position. `None` if that needs a closer look.
    #[inline(always)]
    fn solve<C: Cell>(
        &self,
        index: usize,
        cells: &[C],
        kernels: &mut Kernels,
        bench: &mut Bench,
    ) -> Option<u32> {
        match self.is_position[index] {
            1 => {}
            0 => return Some(VOID),
            _ => return None,
        }
        let Bench { seen, sets, pairs, effort } = bench;
        let ranking = Ranking::of(self.measure);
        let mut reading = Reading { seen, ranking, best: NO_OPTION, has_move: false };
        if reading.ranking.is_none() {
            reading.seen.clear(self.ceiling);
        }
        sets.clear();
        pairs.clear();
        for (number, line) in self.lines.iter().enumerate() {
            let narrow = |lanes: Range<usize>, starts: &&[u32]| {
                starts[lanes.start] as usize..starts[lanes.end] as usize
            };
            let lanes = || line.starts.iter().fold(index..index + 1, narrow);
            if !line.method.is_run() {
                line.gather(lanes(), cells, &mut reading)?;
                continue;
            }
            for lane in lanes() {
                let count = usize::try_from(line.counts[lane]).ok()?;
                let (first, stride) = (line.places[lane] as usize, line.strides[lane] as usize);
                match line.method {
                    _ if count == 0 => {}
                    Method::Window => {
                        let window = kernels.windows.get_mut(number)?.as_mut()?;
                        window.read(&cells[FIRST_PLACE..first], count, self.ceiling, &mut reading, effort)?;
                    }
                    _ if let Some(rays) =
                        kernels.rays.get_mut(number).filter(|rays| line.is_summarised(count, rays)) =>
                    {
                        let read = match line.method {
                            Method::Ray => rays.read(cells, [first, stride, count], self.ceiling, ranking),
                            _ => rays.read_scan(cells, [first, stride, count], self.ceiling, ranking),
                        };
                        match read {
                            Read::Done(set) => {
                                rays.rank(&mut reading);
                                sets.push((number, set));
                            }
                            Read::Declined => line.scan(lane, count, cells, &mut reading, effort)?,
                            Read::NotReady => return None,
                        }
                    }
                    Method::Split(_)
                        if self.split(line, lane, count, cells, &mut reading, pairs).is_some() =>
                    {
                        *effort +=
                            24 + if reading.ranking.is_some() { count / 4 } else { count.min(FIRST_PAIRS) }
                    }
                    _ => line.scan(lane, count, cells, &mut reading, effort)?,
                }
            }
        }
        let value = match (reading.ranking, self.measure) {
            (_, Measure::Grundy(Play::Misere) | Measure::Outcome(Play::Misere)) if !reading.has_move => 1,
            (_, _) if !reading.has_move => 0,
            (Some(ranking), Measure::Outcome(_)) => 1 - ranking.value(reading.best as u32),
            (Some(ranking), _) => 1 + ranking.value(reading.best as u32),
            (None, _) if pairs.is_empty() => next_missing(0, seen, &kernels.rays, sets),
            (None, _) => self.mex(index, cells, kernels, bench),
        };
        if !bench.sets.is_empty() && ranking.is_none() {
            bench.effort +=
                (value / 64 - bench.sets.iter().map(|(_, set)| set.full).fold(0, u32::max)) as usize;
        }
        (value < u32::LIMIT).then_some(!value)
    }

    /// Ranks the pairs of a split, or sets them aside for [`Self::mex`]. `None` leaves them to a scan.
    #[inline(always)]
    fn split<C: Cell>(
        &self,
        line: &Line,
        lane: usize,
        count: usize,
        cells: &[C],
        reading: &mut Reading,
        all: &mut Vec<Pairs>,
    ) -> Option<()> {
        let (mut rising, mut falling, mut fixed) = (0, 0, None);
        for [places, strides] in &line.pieces {
            let place = places[lane] as usize;
            match strides[lane] {
                1 => rising = place,
                -1 => falling = place,
                _ => {
                    let value = Some(cells[place]).filter(|&cell| cell.into() >= SOLVED)?.value();
                    fixed =
                        Some(fixed.map_or(value, |fixed: u32| (line.law)(fixed.into(), value.into()) as u32))
                            .filter(|&fixed| fixed < C::LIMIT);
                    fixed?;
                }
            }
        }
        let pairs = Pairs::new(line.kind, rising, falling, count, fixed);
        // Two cases of one line often give the same pairs.
        if all.iter().rev().take(4).any(|&earlier| earlier == pairs) {
            return Some(());
        }
        if let Some(ranking) = reading.ranking {
            let key = match (self.measure, pairs.kind) {
                (Measure::Outcome(_), _) | (Measure::Suspense(_), Compound::Continued) => {
                    pairs.best(cells, ranking, u32::max)
                }
                (Measure::Ks(_), Compound::Conjunctive) => pairs.best(cells, ranking, u32::min),
                // As a constant, the ranking costs the loop less.
                (Measure::Ks(Play::Normal), Compound::Selective) => {
                    pairs.best(cells, Ranking::of(Measure::Ks(Play::Normal))?, |a, b| {
                        (a & !1).wrapping_add(b) | a & 1
                    })
                }
                _ => None,
            };
            reading.best = reading.best.min(key?.into());
        } else if self.heaps.is_some() {
            (cells[pairs.high].into() >= SOLVED).then_some(())?;
        } else {
            pairs.is_ready(cells).then_some(())?;
        }
        reading.has_move = true;
        all.push(pairs);
        Some(())
    }

    #[inline(always)]
    fn mex<C: Cell>(
        &self,
        index: usize,
        cells: &[C],
        Kernels { rays, sparse, .. }: &mut Kernels,
        bench: &mut Bench,
    ) -> u32 {
        let Bench { seen, sets, pairs, effort } = bench;

        let is_sparse = self.heaps.is_some_and(|(first, start)| {
            sparse.update(cells, first, start + index, self.ceiling, pairs);
            sparse.is_active()
        });
        for pairs in pairs.iter_mut() {
            pairs.mark(
                cells,
                if pairs.count < FIRST_PAIRS + FEW_PAIRS { pairs.count } else { FIRST_PAIRS },
                seen,
            );
            if is_sparse && pairs.count > 0 {
                *effort += sparse.mark(cells, *pairs, seen);
            }
        }
        pairs.retain(|pairs| pairs.count > 0);
        let (mut value, mut sought) = (next_missing(0, seen, rays, sets), 0);
        let most = SEEKING_GAIN * pairs.iter().map(|pairs| pairs.count).sum::<usize>();
        while value < self.ceiling {
            if sought > most {
                for pairs in pairs.iter_mut() {
                    pairs.mark(cells, usize::MAX, seen);
                }
                value = next_missing(value, seen, rays, sets);
                break;
            }
            let mut is_option = false;
            for pairs in pairs.iter().filter(|&&pairs| !(is_sparse && sparse.needs_rare(pairs, value))) {
                is_option = is_option || pairs.contains(cells, value, &mut sought);
            }
            if !is_option {
                break;
            }
            value = next_missing(value + 1, seen, rays, sets);
        }
        *effort += sought / 16;
        value
    }
}

#[inline(always)]
fn next_missing(from: u32, seen: &Seen, rays: &[Rays], sets: &[(usize, Set)]) -> u32 {
    let Some(full) = sets.iter().map(|(_, set)| set.full).max() else { return seen.next_missing(from) };
    bits::least_missing(from.max(full * 64), seen, |word| {
        sets.iter().fold(0, |union, &(line, set)| union | rays[line].words(set)[word])
    })
}

impl Line<'_> {
    /// Whether a run of this length is worth a summary.
    #[inline(always)]
    pub fn is_summarised(&self, count: usize, rays: &Rays) -> bool {
        match self.method {
            Method::Ray => count >= ray::SHORTEST,
            Method::Scan(_) => count >= ray::SHORTEST_SCAN && self.pieces.len() == 1 && rays.helps_scans(),
            _ => false,
        }
    }

    /// Reads the moves that have a lane each.
    #[inline(always)]
    fn gather<C: Cell>(&self, lanes: Range<usize>, cells: &[C], reading: &mut Reading) -> Option<()> {
        if self.pieces.len() == 1 {
            return reading.read(self.places[lanes].iter().map(|&place| cells[place as u32 as usize]));
        }
        for lane in lanes {
            self.compound(self.pieces.iter().map(|[places, _]| cells[places[lane] as usize]), reading)?;
        }
        Some(())
    }

    /// Reads a run cell by cell.
    #[inline(always)]
    fn scan<C: Cell>(
        &self,
        lane: usize,
        count: usize,
        cells: &[C],
        reading: &mut Reading,
        effort: &mut usize,
    ) -> Option<()> {
        let cell = |[places, strides]: &[&[i32]; 2], index: usize| {
            cells[(places[lane] as isize + index as isize * strides[lane] as isize) as usize]
        };
        *effort += count * self.pieces.len();
        if self.pieces.len() == 1 {
            let (first, stride) = (self.places[lane] as usize, self.strides[lane] as usize);
            return reading
                .read((0..count).map(|index| cells[first.wrapping_add(index.wrapping_mul(stride))]));
        }
        for index in 0..count {
            self.compound(self.pieces.iter().map(|piece| cell(piece, index)), reading)?;
        }
        Some(())
    }

    #[inline(always)]
    fn compound<C: Cell>(&self, pieces: impl Iterator<Item = C>, reading: &mut Reading) -> Option<()> {
        let (mut least, mut total) = (u32::MAX, None);
        for cell in pieces {
            let value = u64::from(cell.value());
            least = least.min(cell.into());
            total = Some(total.map_or(value, |total| {
                if reading.ranking.is_none() { total ^ value } else { (self.law)(total, value) }
            }));
        }
        match least {
            ..VOID => return None,
            VOID..SOLVED => {}
            _ => reading.add(total.filter(|&total| total < 1 << 30)? as u32),
        }
        Some(())
    }
}

/// Solves the positions in turn and stores each at its places, which are a first and a stride for
/// each view. Stops at one that needs a closer look, or after one that raises the ceiling or has
/// taken long. Returns how many are done.
#[multiversion(targets(
    "x86_64+avx512bw+avx512dq+avx512vl+bmi1+bmi2+popcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt"
))]
pub fn fill<C: Cell>(
    batch: &Batch,
    cells: &mut [C],
    places: &[(usize, usize)],
    kernels: &mut Kernels,
    bench: &mut Bench,
) -> (usize, bool) {
    for index in 0..batch.is_position.len() {
        let Some(code) =
            batch.solve(index, cells, kernels, bench).filter(|&code| code == VOID || !code < C::LIMIT)
        else {
            return (index, true);
        };
        places.iter().for_each(|&(first, stride)| cells[first + index * stride] = C::cut(code));
        if code != VOID && !code >= batch.ceiling || bench.effort > MOST_EFFORT {
            return (index + 1, false);
        }
    }
    (batch.is_position.len(), false)
}

/// The code for each of some positions that do not depend on one another.
#[multiversion(targets(
    "x86_64+avx512bw+avx512dq+avx512vl+bmi1+bmi2+popcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt"
))]
pub fn solve_apart<C: Cell>(batch: &Batch, cells: &[C], bench: &mut Bench, codes: &mut [Option<u32>]) {
    let kernels = &mut Kernels::default();
    for (index, code) in codes.iter_mut().enumerate() {
        *code = batch.solve(index, cells, kernels, bench);
    }
}
