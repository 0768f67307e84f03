//! Solves the positions of a batch one after another, from the places that the columns have given.

use std::ops::Range;

use multiversion::multiversion;

use super::columns::Columns;
use super::kernel::ray::{self, Rays, Read, Set};
use super::kernel::seek::{Outlook, Seeking};
use super::kernel::slide::{self, Slides};
use super::kernel::sparse::Sparse;
use super::kernel::split::Pairs;
use super::kernel::sums::Sums;
use super::kernel::union::Union;
use super::kernel::window::Windows;
use super::kernel::{Gathered, NO_OPTION, Ranking, Seen};
use super::lanes::LaneMachine;
use super::shape::RuleShape;
use super::table::{CellState, FIRST_PLACE, TableCell};
use crate::solve::Measure;
use crate::solve::encoded::Encoded;
use crate::solve::measure::EncodedLaw;
use crate::solve::shape::Method;
use crate::theory::values::Nimber;
use crate::theory::{Compound, Play};

/// Effort counts the cells that are read one by one. A split costs so many to set up, and the vectorised loops
/// rank so many pairs for each.
pub const SPLIT_EFFORT: usize = 24;
pub const RANKED_PER_CELL: usize = 4;
/// Equal pairs come from neighbouring cases of one line, so only the last few splits are compared.
const RECENT_SPLITS: usize = 4;
/// Below this a compound's value still has a key. A cell may be too narrow for it.
const COMPOUND_LIMIT: u32 = 1 << 30;

/// A batch stops after about so many cells, so that the limits are looked at.
pub const MOST_EFFORT: usize = 1 << 24;

/// What carries over from one position to the next.
#[derive(Default)]
pub struct Kernels {
    /// For each line.
    pub rays: Vec<Rays>,
    pub windows: Windows,
    pub slides: Slides,
    pub sparse: Sparse,
    pub sums: Sums,
    pub outlook: Outlook,
}

impl Kernels {
    pub fn new(shape: &RuleShape) -> Self {
        Self {
            rays: shape.plan.iter().map(|_| Rays::default()).collect(),
            windows: Windows::new(shape.plan.iter().map(|planned| planned.amounts.clone()), shape.most_steps),
            ..Self::default()
        }
    }
}

/// Space to work in, for one thread.
#[derive(Default)]
pub struct Workspace {
    pub seen: Seen,
    /// Each with the number of its line.
    sets: Vec<(usize, Set)>,
    pairs: Vec<Pairs>,
    /// About how many cells have been read.
    pub effort: usize,
}

/// How far a batch has come.
pub struct Filled {
    pub done: usize,
    /// Whether the next position needs a closer look.
    pub is_stuck: bool,
}

pub struct Batch<'a> {
    pub measure: Measure,
    /// A power of two above every value in the table.
    pub ceiling: u32,
    /// In a table of one row that has only values: the place of its first cell, and of the batch's.
    pub heaps: Option<(usize, usize)>,
    /// 1 for a position, 0 for none, and -1 if that needs a closer look.
    pub is_position: &'a [i32],
    /// Whether some moves are left out, so that only a good option settles an outcome.
    is_cut: bool,
    pub lines: Vec<BatchLine<'a>>,
}

pub struct BatchLine<'a> {
    pub method: Method,
    pub kind: Compound,
    /// Only a line with one piece may have none.
    law: Option<EncodedLaw>,
    pub starts: Vec<&'a [u32]>,
    pub pieces: Vec<[&'a [i32]; 2]>,
    /// The first piece again, close at hand.
    pub places: &'a [i32],
    pub strides: &'a [i32],
    pub counts: &'a [i32],
}

impl<'a> Batch<'a> {
    pub fn new(columns: &Columns, lanes: &'a LaneMachine, measure: Measure, ceiling: u32) -> Self {
        let register = |register: usize| &lanes.registers[register][..];
        let lines = columns.lines.iter().map(|outputs| BatchLine {
            method: outputs.method,
            kind: outputs.kind,
            law: measure.law(outputs.kind),
            starts: outputs.path.iter().map(|&level| &lanes.starts[level][..]).collect(),
            pieces: outputs.pieces.iter().map(|piece| piece.map(register)).collect(),
            places: register(outputs.pieces[0][0]),
            strides: register(outputs.pieces[0][1]),
            counts: register(outputs.count),
        });
        let is_position = register(columns.is_position);
        Self { measure, ceiling, heaps: None, is_position, is_cut: lanes.is_cut, lines: lines.collect() }
    }

    /// What belongs in a position's cell. `None` if that needs a closer look.
    #[inline(always)]
    fn solve<C: TableCell>(
        &self,
        index: usize,
        cells: &[C],
        kernels: &mut Kernels,
        space: &mut Workspace,
    ) -> Option<CellState> {
        match self.is_position[index] {
            1 => {}
            0 => return Some(CellState::Void),
            _ => return None,
        }
        let Workspace { seen, sets, pairs, effort } = space;
        let ranking = Ranking::of(self.measure);
        let mut gathered = Gathered { seen, ranking, best: NO_OPTION, has_move: false };
        if gathered.ranking.is_none() {
            gathered.seen.clear(self.ceiling);
        }
        sets.clear();
        pairs.clear();
        kernels.windows.clear();
        kernels.slides.clear();
        for (number, line) in self.lines.iter().enumerate() {
            if !line.method.is_run() {
                line.gather(line.lanes(index), cells, &mut gathered)?;
                continue;
            }
            for lane in line.lanes(index) {
                let count = usize::try_from(line.counts[lane]).ok()?;
                let (first, stride) = (line.places[lane] as usize, line.strides[lane] as usize);
                match line.method {
                    _ if count == 0 => {}
                    Method::Window => {
                        let earlier = &cells[FIRST_PLACE..first];
                        kernels.windows.read(number, earlier, count, self.ceiling, &mut gathered, effort)?
                    }
                    Method::Slide(group) if count >= slide::SHORTEST => {
                        kernels.slides.add(group, [first, stride, count])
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
                                rays.rank(&mut gathered);
                                sets.push((number, set));
                            }
                            Read::Declined => line.scan(lane, count, cells, &mut gathered, effort)?,
                            Read::NotReady => return None,
                        }
                    }
                    Method::Split(_)
                        if let Some(own) = line.pairs(lane, count, cells)
                            && self
                                .split(number, own, cells, &mut gathered, pairs, &mut kernels.sums)
                                .is_some() =>
                    {
                        *effort += SPLIT_EFFORT + if ranking.is_some() { count / RANKED_PER_CELL } else { 0 }
                    }
                    _ => line.scan(lane, count, cells, &mut gathered, effort)?,
                }
            }
        }
        kernels.slides.read(cells, &mut gathered, effort)?;
        let is_misere =
            matches!(self.measure, Measure::Grundy(Play::Misere) | Measure::Outcome(Play::Misere));
        let value = match gathered.ranking {
            _ if self.is_cut && gathered.best != 0 => return None,
            _ if !gathered.has_move => is_misere.into(),
            Some(ranking) if let Measure::Outcome(_) = self.measure => {
                1 - ranking.value(gathered.best as u32)
            }
            Some(ranking) => 1 + ranking.value(gathered.best as u32),
            None if pairs.is_empty() => {
                let Kernels { rays, windows, slides, .. } = kernels;
                Union { cells, rays, sets, windows, slides }.next_missing(0, seen)
            }
            None => self.mex(index, cells, kernels, space),
        };
        if !space.sets.is_empty() && ranking.is_none() {
            space.effort +=
                (value / 64 - space.sets.iter().map(|(_, set)| set.full).fold(0, u32::max)) as usize;
        }
        (value < u32::LIMIT).then_some(CellState::Value(value))
    }

    /// Appends the pairs of a position's splits. `None` if some are not known yet.
    pub fn list_pairs<C: TableCell>(&self, index: usize, cells: &[C], all: &mut Vec<Pairs>) -> Option<()> {
        let start = all.len();
        for line in self.lines.iter().filter(|line| matches!(line.method, Method::Split(_))) {
            for lane in line.lanes(index).filter(|&lane| line.counts[lane] != 0) {
                let pairs = line.pairs(lane, line.counts[lane].try_into().ok()?, cells)?;
                if !is_recent(pairs, &all[start..]) {
                    all.push(pairs);
                }
            }
        }
        Some(())
    }

    /// Ranks the pairs of a line's split, or sets them aside for [`Self::mex`]. `None` leaves them to a scan.
    #[inline(always)]
    fn split<C: TableCell>(
        &self,
        line: usize,
        pairs: Pairs,
        cells: &[C],
        gathered: &mut Gathered,
        all: &mut Vec<Pairs>,
        sums: &mut Sums,
    ) -> Option<()> {
        if is_recent(pairs, all) {
            return Some(());
        }
        if let Some(ranking) = gathered.ranking {
            let key = match (self.measure, pairs.kind) {
                (Measure::Outcome(_), _) | (Measure::Suspense(_), Compound::Continued) => {
                    pairs.best(cells, ranking, u32::max)
                }
                (Measure::Ks(_), Compound::Conjunctive) => pairs.best(cells, ranking, u32::min),
                (Measure::Ks(Play::Normal), Compound::Selective) => sums.best(cells, line, pairs),
                (Measure::Ks(_) | Measure::Suspense(_) | Measure::Grundy(_) | Measure::Foreclosed(_), _) => {
                    None
                }
                (
                    Measure::Tameness
                    | Measure::Finite
                    | Measure::Form
                    | Measure::MisereForm
                    | Measure::Genus
                    | Measure::Birthday
                    | Measure::Canonical
                    | Measure::Wins(..),
                    _,
                ) => None,
            };
            gathered.best = gathered.best.min(key?.into());
        } else if self.heaps.is_some() {
            cells[pairs.high].has_value().then_some(())?;
        } else {
            pairs.is_ready(cells).then_some(())?;
        }
        gathered.has_move = true;
        all.push(pairs);
        Some(())
    }

    #[inline(always)]
    fn mex<C: TableCell>(
        &self,
        index: usize,
        cells: &[C],
        Kernels { rays, windows, slides, sparse, outlook, .. }: &mut Kernels,
        space: &mut Workspace,
    ) -> u32 {
        let Workspace { seen, sets, pairs, effort } = space;

        let mut union = Union { cells, rays, sets, windows, slides };
        let mut missing = |from, seen: &Seen| union.next_missing(from, seen);
        let mut seeking = Seeking { cells, ceiling: self.ceiling, sparse: None };
        if let Some((first, start)) = self.heaps {
            sparse.update(cells, first, start + index, self.ceiling, pairs);
            seeking.sparse = Some(&*sparse).filter(|sparse| sparse.is_active());
            if let Some(Some(gaps)) = outlook.gaps.get((start + index).wrapping_sub(outlook.first))
                && let Some(mex) =
                    seeking.mex_among(gaps, pairs, |value| missing(value, seen) == value, effort)
            {
                return mex;
            }
        }
        seeking.mex(pairs, seen, missing, effort)
    }
}

#[inline(always)]
fn is_recent(pairs: Pairs, earlier: &[Pairs]) -> bool {
    earlier[earlier.len().saturating_sub(RECENT_SPLITS)..].contains(&pairs)
}

impl BatchLine<'_> {
    /// Those of one position, in the innermost level.
    #[inline(always)]
    fn lanes(&self, index: usize) -> Range<usize> {
        let narrow =
            |lanes: Range<usize>, starts: &&[u32]| starts[lanes.start] as usize..starts[lanes.end] as usize;
        self.starts.iter().fold(index..index + 1, narrow)
    }

    /// The pairs of a split. `None` if a piece that stays the same has no value.
    #[inline(always)]
    fn pairs<C: TableCell>(&self, lane: usize, count: usize, cells: &[C]) -> Option<Pairs> {
        let (mut rising, mut falling, mut fixed) = (0, 0, None);
        for [places, strides] in &self.pieces {
            let place = places[lane] as usize;
            match strides[lane] {
                1 => rising = place,
                -1 => falling = place,
                _ => {
                    let value = Some(cells[place]).filter(|&cell| cell.has_value())?.value();
                    fixed = Some(match fixed {
                        None => value,
                        Some(fixed) => self
                            .law?
                            .apply(Encoded::of_cell(fixed), Encoded::of_cell(value))
                            .cell(C::LIMIT)?,
                    });
                }
            }
        }
        Some(Pairs::new(self.kind, rising, falling, count, fixed))
    }

    /// Whether a run of this length is worth a summary.
    #[inline(always)]
    pub fn is_summarised(&self, count: usize, rays: &Rays) -> bool {
        match self.method {
            Method::Ray => count >= ray::SHORTEST,
            Method::Slide(_) => count >= slide::SHORTEST,
            Method::Scan(_) => count >= ray::SHORTEST_SCAN && self.pieces.len() == 1 && rays.helps_scans(),
            _ => false,
        }
    }

    /// Reads the moves that have a lane each.
    #[inline(always)]
    fn gather<C: TableCell>(&self, lanes: Range<usize>, cells: &[C], gathered: &mut Gathered) -> Option<()> {
        if self.pieces.len() == 1 {
            return gathered.read(self.places[lanes].iter().map(|&place| cells[place as u32 as usize]));
        }
        for lane in lanes {
            self.compound(self.pieces.iter().map(|[places, _]| cells[places[lane] as usize]), gathered)?;
        }
        Some(())
    }

    /// Reads a run cell by cell.
    #[inline(always)]
    fn scan<C: TableCell>(
        &self,
        lane: usize,
        count: usize,
        cells: &[C],
        gathered: &mut Gathered,
        effort: &mut usize,
    ) -> Option<()> {
        let cell = |[places, strides]: &[&[i32]; 2], index: usize| {
            cells[(places[lane] as isize + index as isize * strides[lane] as isize) as usize]
        };
        *effort += count * self.pieces.len();
        if self.pieces.len() == 1 {
            let (first, stride) = (self.places[lane] as usize, self.strides[lane] as usize);
            return gathered
                .read((0..count).map(|index| cells[first.wrapping_add(index.wrapping_mul(stride))]));
        }
        for index in 0..count {
            self.compound(self.pieces.iter().map(|piece| cell(piece, index)), gathered)?;
        }
        Some(())
    }

    #[inline(always)]
    fn compound<C: TableCell>(&self, pieces: impl Iterator<Item = C>, gathered: &mut Gathered) -> Option<()> {
        let (mut least, mut total) = (C::holding(0), None);
        for cell in pieces {
            let value = Encoded::of_cell(cell.value());
            least = least.min(cell);
            total = Some(match total {
                None => value,
                Some(total) if gathered.ranking.is_none() => (Nimber::from(total) ^ value.into()).into(),
                Some(total) => self.law?.apply(total, value),
            });
        }
        if least.has_value() {
            gathered.add(total?.cell(COMPOUND_LIMIT)?);
        }
        least.is_ready().then_some(())
    }
}

/// Solves the positions in turn and stores each at its places, which are a first and a stride for
/// each view. Stops at one that needs a closer look, or after one that raises the ceiling or has
/// taken long.
#[multiversion(targets(
    "x86_64+avx512bw+avx512dq+avx512vl+bmi1+bmi2+popcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt"
))]
pub fn fill<C: TableCell>(
    batch: &Batch,
    cells: &mut [C],
    places: &[(usize, usize)],
    kernels: &mut Kernels,
    space: &mut Workspace,
) -> Filled {
    let is_selective = batch.is_selective();
    for index in 0..batch.is_position.len() {
        let state = match is_selective {
            true if let state @ Some(_) =
                batch.solve_selective(index, cells, &mut kernels.sums, &mut space.effort) =>
            {
                state
            }
            _ => batch.solve(index, cells, kernels, space),
        };
        let (cell, is_high) = match state {
            Some(CellState::Value(value)) if value < C::LIMIT => (C::holding(value), value >= batch.ceiling),
            Some(CellState::Void) => (C::of(CellState::Void), false),
            _ => return Filled { done: index, is_stuck: true },
        };
        places.iter().for_each(|&(first, stride)| cells[first + index * stride] = cell);
        if is_high || space.effort > MOST_EFFORT {
            return Filled { done: index + 1, is_stuck: false };
        }
    }
    Filled { done: batch.is_position.len(), is_stuck: false }
}

/// Solves some positions that do not depend on one another.
#[multiversion(targets(
    "x86_64+avx512bw+avx512dq+avx512vl+bmi1+bmi2+popcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt"
))]
pub fn solve_apart<C: TableCell>(
    batch: &Batch,
    cells: &[C],
    kernels: &mut Kernels,
    space: &mut Workspace,
    states: &mut [Option<CellState>],
) {
    for (index, state) in states.iter_mut().enumerate() {
        *state = batch.solve(index, cells, kernels, space);
    }
}
