//! Fills one table, row by row, as far as a question needs.
//!
//! It guesses that each row can be filled from its start. Where a position needs a cell that is
//! not there, that cell's row goes first. A position that still cannot be had, since it lies on a
//! cycle or its rules give an error, is marked as failed and left to the general solver; so what
//! nobody asked for does no harm.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::batch::{self, Batch, Bench, Kernels};
use super::columns::Columns;
use super::kernel::window::Window;
use super::lanes::Lanes;
use super::single;
use super::table::{Cell, Entry, Layout, Table, with_cells};
use super::{SMALL_BOX, Shape};
use crate::diagnostic::Result;
use crate::limits::Limits;
use crate::solve::Measure;
use crate::solve::shape::{MOST_AXES, Point, Stop};
use crate::theory::{Compound, Play, values};

/// A batch has about this many lanes, so that its registers stay in the cache.
pub const LANES: usize = 2048;
const MOST_POSITIONS: usize = 256;
/// A position with more bindings than this is left to the general solver.
pub const MOST_LANES: usize = 1 << 22;
/// A band has at most so many rows, and is filled in strips of this width.
const BAND: usize = 128;
const STRIP: usize = 256;
const FIRST_CEILING: u32 = 512;

pub struct Sweep {
    pub shape: Arc<Shape>,
    pub measure: Measure,
    pub table: Table,
    pub(super) columns: Option<Columns>,
    pub(super) kinds: Vec<Option<Compound>>,
    kernels: Kernels,
    /// A power of two above every value.
    pub(super) ceiling: u32,
    /// How many positions the next batch may have.
    pub(super) pace: usize,
    /// The first row past the last band.
    band_end: usize,
    last_row: usize,
    /// The far corner of all that has been needed.
    reach: Point,
    /// How many cells a large demand will fill, for the progress bar.
    goal: Option<u64>,
    pub done: u64,
    pub failed: u64,
    /// About how many cells have been read.
    pub(super) effort: u64,
}

/// What one thread works with.
#[derive(Default)]
pub struct Worker {
    pub lanes: Lanes,
    pub bench: Bench,
}

/// How a closer look at one position ends.
enum Look {
    Done(Entry),
    /// The last cell that it lacks in each of some rows.
    Lacks(Vec<Point>),
}

impl Sweep {
    pub fn new(shape: Arc<Shape>, measure: Measure) -> Option<Self> {
        let layout = Layout::new(&shape.rules, [1; MOST_AXES], &shape.views)?;
        let ended = matches!(measure, Measure::Grundy(Play::Misere) | Measure::Outcome(Play::Misere));
        let kernels = Kernels {
            rays: shape.plan.iter().map(|_| Default::default()).collect(),
            windows: shape.plan.iter().map(|planned| planned.amounts.clone().map(Window::new)).collect(),
            sparse: Default::default(),
        };
        Some(Self {
            goal: None,
            reach: layout.least,
            table: Table::new(layout, false, ended.into()),
            kinds: shape.plan.iter().map(|planned| planned.line.kind).collect(),
            shape,
            measure,
            columns: None,
            kernels,
            ceiling: FIRST_CEILING,
            pace: 1,
            band_end: 0,
            last_row: 0,
            done: 0,
            failed: 0,
            effort: 0,
        })
    }

    pub fn has_columns(&self) -> bool {
        self.columns.is_some()
    }

    pub fn is_sparse(&self) -> bool {
        self.kernels.sparse.is_active()
    }

    /// How many cells the box would have if it held this point too.
    pub fn volume(&self, point: &Point) -> u64 {
        let side = |axis: usize| {
            self.reach[axis].max(point[axis]).abs_diff(self.table.layout.least[axis]).saturating_add(1)
        };
        (0..self.table.layout.arity).map(side).fold(1, u64::saturating_mul)
    }

    pub(super) fn aim_at(&mut self, point: &Point) {
        self.goal = Some(self.volume(point)).filter(|&volume| volume > 2 * self.done + (1 << 16));
    }

    /// Fills the table up to a position. Returns false if the box would grow past `allowance` cells.
    pub fn demand(
        &mut self,
        point: &Point,
        allowance: u64,
        worker: &mut Worker,
        limits: &mut Limits,
    ) -> Result<bool> {
        let axis = self.table.layout.row_axis();
        let row_of = |point: &Point| -> Point {
            std::array::from_fn(|index| if index == axis { 0 } else { point[index] })
        };
        self.aim_at(point);
        let (mut wanted, mut blocked) = (vec![*point], FxHashSet::default());
        while let Some(&goal) = wanted.last() {
            if !self.make_room(&goal, allowance, limits)? || self.failed > 1000 + self.done / 2 {
                return Ok(false);
            }
            blocked.remove(&row_of(&goal));
            self.fill_band(&goal, worker, limits)?;
            let Some(next) = self.fill_row(&goal, worker, limits)? else {
                wanted.pop();
                continue;
            };
            blocked.insert(row_of(&goal));
            match self.look(&next, limits)? {
                Look::Done(entry) => self.push(&next, entry, limits)?,
                Look::Lacks(cells) if cells.iter().any(|cell| blocked.contains(&row_of(cell))) => {
                    self.push(&next, Entry::Failed, limits)?
                }
                // The rest of this row is likely to need as much more of those.
                Look::Lacks(cells) => wanted.extend(cells.into_iter().map(|mut cell| {
                    cell[axis] += if cell[axis] <= next[axis] { goal[axis] - next[axis] } else { 0 };
                    cell
                })),
            }
        }
        Ok(true)
    }

    /// Where rows are wanted one after another, fills the next few together, strip by strip. What one
    /// of them has read of earlier rows is then still in the cache for the next.
    fn fill_band(&mut self, goal: &Point, worker: &mut Worker, limits: &mut Limits) -> Result<()> {
        let (first, filled) = (self.table.layout.row(goal), &self.table.filled);
        // Only a row that was asked for shows how long the next will be.
        if first <= self.band_end || filled[first] > 0 || (filled[first - 1] as usize) < STRIP {
            return Ok(());
        }
        // They may never be wanted, so they add at most a small part to the table.
        let length = filled[first - 1] as usize;
        let height = (self.done as usize / length / 16).min(BAND).min(filled.len() - first);
        for end in (1..=length.div_ceil(STRIP)).map(|strip| length.min(strip * STRIP)) {
            for row in first..first + height {
                let mut last = self.table.layout.row_start(row);
                last[self.table.layout.row_axis()] += end as i64 - 1;
                if self.extend_row(&last, end, worker, limits)?.is_some() {
                    return Ok(());
                }
            }
        }
        self.band_end = first + height;
        Ok(())
    }

    /// Fills the goal's row up to it and a little further. Returns the position short of it that stops this.
    fn fill_row(&mut self, goal: &Point, worker: &mut Worker, limits: &mut Limits) -> Result<Option<Point>> {
        let (axis, layout) = (self.table.layout.row_axis(), &self.table.layout);
        let (row, needed) = (layout.row(goal), (goal[axis] - layout.least[axis]) as usize + 1);
        // A row is likely to be wanted as far as the one before it.
        let before =
            row.checked_sub(1).map_or(0, |before| self.table.filled[before] as usize).min(8 * needed + 64);
        // A row that is taken up again and again goes further each time.
        let ahead =
            if row == self.last_row { (needed / 32).clamp(16, 512) } else { (needed / 8).clamp(64, 512) };
        let end = if before > needed { before } else { needed + ahead };
        self.last_row = row;
        self.extend_row(goal, end.min(layout.sizes[axis]), worker, limits)
    }

    /// The same, where the row may come to have `end` cells.
    fn extend_row(
        &mut self,
        goal: &Point,
        end: usize,
        worker: &mut Worker,
        limits: &mut Limits,
    ) -> Result<Option<Point>> {
        let (axis, layout) = (self.table.layout.row_axis(), &self.table.layout);
        let (row, least) = (layout.row(goal), layout.least[axis]);
        let needed = (goal[axis] - least) as usize + 1;
        if self.table.filled[row] as usize >= needed {
            return Ok(None);
        }
        let (ahead, mut next) = (self.effort, *goal);
        loop {
            let filled = self.table.filled[row] as usize;
            next[axis] = least + filled as i64;
            // Reading ahead saves only the cost of starting a batch.
            let is_enough =
                filled >= end || filled >= needed && (self.pace < 2 || self.effort > ahead + (1 << 20));
            if is_enough || !self.run_batch(&next, self.pace.min(end - filled), worker, limits)? {
                next[axis] = least + i64::from(self.table.filled[row]);
                return Ok(Some(next).filter(|next| next[axis] <= goal[axis]));
            }
        }
    }

    /// Says whether the row may go on in the same way.
    fn run_batch(
        &mut self,
        first: &Point,
        count: usize,
        worker: &mut Worker,
        limits: &mut Limits,
    ) -> Result<bool> {
        let Some(columns) = &self.columns else { return Ok(false) };
        let layout = &self.table.layout;
        let (axis, row) = (layout.row_axis(), layout.row(first));
        let input = |own: usize, out: &mut [i32]| {
            let step = i32::from(own == axis);
            out.iter_mut().zip(0..).for_each(|(out, index)| *out = first[own] as i32 + index * step);
        };
        let Some(lanes) = worker.lanes.run(&columns.levels, columns.registers, count, input, MOST_LANES)
        else {
            self.pace = 1;
            return Ok(count > 1);
        };
        self.pace = (count * LANES / lanes).clamp(1, MOST_POSITIONS).min(2 * self.pace);
        let places: Vec<_> =
            layout.views.iter().map(|view| (layout.place_in(view, first), view.strides[axis])).collect();
        let mut batch = Batch::new(columns, &self.kinds, &worker.lanes, self.measure, self.ceiling);
        let is_heaps = layout.arity == 1 && self.failed == 0 && self.shape.is_box;
        batch.heaps = is_heaps.then_some((layout.views[0].base, places[0].0));
        let (kernels, bench) = (&mut self.kernels, &mut worker.bench);
        let (done, is_stuck) = with_cells!(&mut self.table.cells, cells => {
            single::fill(&batch, cells, places[0].0, &mut kernels.rays, bench)
                .unwrap_or_else(|| batch::fill(&batch, cells, &places, kernels, bench))
        });
        self.table.filled[row] += done as u32;
        if let Some(last) = done.checked_sub(1)
            && let Entry::Value(value) = self.table.at(places[0].0 + last)
        {
            self.raise_ceiling(value, limits)?;
        }
        self.account(done, lanes + std::mem::take(&mut worker.bench.effort), limits)?;
        Ok(!is_stuck)
    }

    pub(super) fn account(&mut self, positions: usize, effort: usize, limits: &mut Limits) -> Result<()> {
        self.done += positions as u64;
        self.effort += effort as u64;
        // A search that asks for a few cells now and then has its own count.
        if self.done > SMALL_BOX {
            limits.advance("positions", self.done, self.goal.filter(|&goal| goal > self.done));
        }
        limits.tick(8 + (positions + effort / 24) as u64)
    }

    /// The position's entry, unless it lacks the value of an option.
    pub(super) fn look_closely(&mut self, point: &Point, limits: &mut Limits) -> Result<Option<Entry>> {
        Ok(if let Look::Done(entry) = self.look(point, limits)? { Some(entry) } else { None })
    }

    /// Lists the position's moves one by one, exactly as the rules give them.
    fn look(&mut self, point: &Point, limits: &mut Limits) -> Result<Look> {
        let (rules, axis) = (&self.shape.rules, self.table.layout.row_axis());
        match rules.is_position(point) {
            Ok(true) => {}
            Ok(false) => return Ok(Look::Done(Entry::Void)),
            Err(_) => return Ok(Look::Done(Entry::Failed)),
        }
        let (mut options, mut lacking, mut has_failed) = (vec![], FxHashMap::default(), false);
        let mut fuel = MOST_LANES as u64;
        let listed: Result<(), Stop> = rules.lines.iter().try_for_each(|line| {
            let law = line.kind.and_then(|kind| self.measure.law(kind)).unwrap_or(u64::max);
            rules.each_move(line, point, &mut fuel, &mut |pieces| {
                let values = pieces.iter().filter_map(|piece| {
                    match piece.map(|piece| (piece, self.table.get(&piece))) {
                        None => Some(self.table.ended().into()),
                        Some((_, Entry::Value(value))) => Some(value.into()),
                        Some((mut row, entry)) => {
                            has_failed |= entry != Entry::Unknown;
                            let number = std::mem::take(&mut row[axis]);
                            lacking
                                .entry(row)
                                .and_modify(|last: &mut i64| *last = number.max(*last))
                                .or_insert(number);
                            None
                        }
                    }
                });
                options.extend(values.reduce(law));
            })
        });
        limits.tick(8 + 2 * (MOST_LANES as u64 - fuel))?;
        if listed.is_err() || has_failed {
            return Ok(Look::Done(Entry::Failed));
        }
        if !lacking.is_empty() {
            let mut cells: Vec<Point> = lacking
                .into_iter()
                .map(|(row, last)| std::array::from_fn(|index| if index == axis { last } else { row[index] }))
                .collect();
            cells.sort_unstable_by(|a, b| b.cmp(a));
            return Ok(Look::Lacks(cells));
        }
        let value = match self.measure {
            Measure::Grundy(play) => values::grundy(&options, play),
            Measure::Ks(play) => values::ks(&options, play),
            Measure::Suspense(play) => values::suspense(&options, play),
            _ => options.iter().min().map_or(self.table.ended().into(), |best| 1 - best),
        };
        Ok(Look::Done(if value < u32::LIMIT.into() { Entry::Value(value as u32) } else { Entry::Failed }))
    }

    pub(super) fn push(&mut self, point: &Point, entry: Entry, limits: &mut Limits) -> Result<()> {
        match entry {
            Entry::Value(value) => self.raise_ceiling(value, limits)?,
            Entry::Failed => self.failed += 1,
            _ => {}
        }
        self.table.push(point, entry);
        self.done += 1;
        Ok(())
    }

    fn raise_ceiling(&mut self, value: u32, limits: &mut Limits) -> Result<()> {
        self.ceiling = self.ceiling.max((value + 1).next_power_of_two());
        if value >= u16::LIMIT && !self.table.is_wide() {
            self.move_to(self.table.layout.clone(), true, limits)?;
        }
        Ok(())
    }

    /// Grows the box until it holds the point, if it may.
    pub(super) fn make_room(&mut self, point: &Point, allowance: u64, limits: &mut Limits) -> Result<bool> {
        let old = &self.table.layout;
        if old.place_of(point).is_none() || self.done == 0 && self.columns.is_none() {
            if self.volume(point) > allowance.min(i32::MAX as u64) {
                return Ok(false);
            }
            // Memory that is never touched costs nothing, and that is so for whole rows of a single view.
            let is_last_axis = |axis| old.views.len() == 1 && old.outer_axes().next().unwrap_or(0) == axis;
            let size =
                |axis: usize, growth: usize| {
                    let growth = if is_last_axis(axis) { growth } else { growth.min(1) };
                    let Some(bounds) = self.shape.rules.axes.get(axis) else { return 1 };
                    let (needed, most) = (
                        (point[axis] - bounds.least) as usize + 1,
                        (bounds.greatest.abs_diff(bounds.least) as usize).saturating_add(1),
                    );
                    let roomy = (old.sizes[axis] + old.sizes[axis] * growth / 2)
                        .max(if axis == old.row_axis() { 32 } else { 1 });
                    if needed > old.sizes[axis] { roomy.min(most).max(needed) } else { old.sizes[axis] }
                };
            let layout = [6, 1, 0].into_iter().find_map(|growth| {
                let Shape { rules, plan, views, .. } = &*self.shape;
                let layout = Layout::new(rules, std::array::from_fn(|axis| size(axis, growth)), views)?;
                let is_cheap = || {
                    limits.has_room(8 * layout.places as u64) && Columns::new(rules, plan, &layout).is_some()
                };
                (growth <= 1 || is_cheap()).then_some(layout)
            });
            let Some(layout) = layout else { return Ok(false) };
            self.move_to(layout, self.table.is_wide(), limits)?;
        }
        self.reach = std::array::from_fn(|axis| self.reach[axis].max(point[axis]));
        Ok(true)
    }

    fn move_to(&mut self, layout: Layout, is_wide: bool, limits: &mut Limits) -> Result<()> {
        let what = format!("a table of {} positions", layout.sizes.iter().product::<usize>());
        limits.reserve(
            layout.places as u64 + 2 * layout.row_count() as u64,
            if is_wide { 4 } else { 2 },
            &what,
        )?;
        let mut table = Table::new(layout, is_wide, self.table.ended());
        for row in (0..self.table.filled.len()).filter(|&row| self.table.filled[row] > 0) {
            self.table.copy_row(row, &mut table);
            limits.tick(u64::from(self.table.filled[row]) / 32)?;
        }
        let (old, new) = (&self.table.layout, &table.layout);
        self.kernels
            .rays
            .iter_mut()
            .for_each(|rays| rays.move_to(|place| new.place_in(&new.views[0], &old.point(place))));
        self.kernels.sparse = Default::default();
        self.columns = Columns::new(&self.shape.rules, &self.shape.plan, new);
        self.table = table;
        Ok(())
    }
}
