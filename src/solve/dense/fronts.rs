//! Fills a table on several threads.
//!
//! Each of many rows gives its next cell to a front, with every row a step behind the one before
//! it. The threads only read the table, so a cell that needs another of the front just waits a round.

use std::collections::VecDeque;

use rayon::ThreadPool;
use rayon::prelude::*;

use super::batch::{self, Batch};
use super::sweep::{LANES, MOST_LANES, Sweep, Worker};
use super::table::{Entry, VOID, with_cells};
use crate::diagnostic::Result;
use crate::limits::Limits;
use crate::solve::shape::{Method, Point};

/// A thread's share of a front. More rows would not stay in its cache, and fewer are not worth waking it.
const MOST_ROWS: usize = 256;
const LEAST_ROWS: usize = 32;
/// A smaller table, or one whose cells are cheaper, is filled sooner by one thread.
const LEAST_VOLUME: u64 = 1 << 14;
const LEAST_COST: usize = 100;

impl Sweep {
    /// Fills what it easily can of the box up to the goal, if that is worth the threads.
    pub fn share_out(
        &mut self,
        goal: &Point,
        allowance: u64,
        pool: &ThreadPool,
        worker: &mut Worker,
        limits: &mut Limits,
    ) -> Result<()> {
        if self.is_worth_fronts(goal)
            && self.make_room(goal, allowance, limits)?
            && self.is_costly(goal, worker)
        {
            pool.install(|| self.fill_by_fronts(goal, limits))?;
        }
        Ok(())
    }

    /// With the summaries of rays, one thread is quicker.
    fn is_worth_fronts(&self, goal: &Point) -> bool {
        let is_ray = self.shape.plan.iter().any(|planned| planned.method == Method::Ray);
        let layout = &self.table.layout;
        let sides = (0..layout.arity).map(|axis| goal[axis].abs_diff(layout.least[axis]).saturating_add(1));
        layout.arity > 1 && !is_ray && sides.fold(1, u64::saturating_mul) >= 2 * self.done + LEAST_VOLUME
    }

    fn is_costly(&self, goal: &Point, worker: &mut Worker) -> bool {
        let Some(columns) = &self.columns else { return false };
        let input = |axis: usize, out: &mut [i32]| out.fill(goal[axis] as i32);
        worker.lanes.run(&columns.levels, columns.registers, 1, input, MOST_LANES).is_some_and(|lanes| {
            let runs = columns.lines.iter().filter(|line| line.method.is_run()).map(|line| {
                let cells: usize =
                    worker.lanes.registers[line.count].iter().map(|&count| count.max(0) as usize).sum();
                if let Method::Split(_) = line.method { cells / 8 } else { cells }
            });
            lanes + runs.sum::<usize>() >= LEAST_COST
        })
    }

    fn fill_by_fronts(&mut self, goal: &Point, limits: &mut Limits) -> Result<()> {
        self.aim_at(goal);
        let layout = self.table.layout.clone();
        let axis = layout.row_axis();
        let next_cell = |sweep: &Self, row: usize| -> Point {
            let mut point = layout.row_start(row);
            point[axis] += i64::from(sweep.table.filled[row]);
            point
        };
        let is_wanted = |point: &Point| point.iter().zip(goal).all(|(own, goal)| own <= goal);
        let mut workers: Vec<_> = (0..rayon::current_num_threads()).map(|_| Worker::default()).collect();
        let (mut front, mut rows, mut codes) = (VecDeque::<Point>::new(), 0..=layout.row(goal), vec![]);
        let (start, mut waits) = (self.done, 0);
        while waits <= 1000 + (self.done - start) {
            if front.len() < MOST_ROWS * workers.len() {
                front.extend(rows.by_ref().map(|row| next_cell(self, row)).find(is_wanted));
            }
            let Some(&first) = front.front() else { break };
            codes.resize(front.len(), None);
            let share = front.len().div_ceil(workers.len()).max(LEAST_ROWS);
            let parts =
                front.make_contiguous().par_chunks(share).zip(codes.par_chunks_mut(share)).zip(&mut workers);
            let effort = parts.map(|((points, codes), worker)| self.solve_apart(points, codes, worker)).sum();
            self.account(0, effort, limits)?;
            for (point, code) in front.iter_mut().zip(&codes) {
                let entry = match *code {
                    Some(VOID) => Entry::Void,
                    Some(code) => Entry::Value(!code),
                    // No other row can be what the first is waiting for.
                    None if *point == first
                        && let Some(entry) = self.look_closely(point, limits)? =>
                    {
                        entry
                    }
                    None if *point == first => return Ok(()),
                    None => {
                        waits += 1;
                        continue;
                    }
                };
                self.push(point, entry, limits)?;
                point[axis] += 1;
            }
            front.retain(is_wanted);
        }
        Ok(())
    }

    /// Returns the effort.
    fn solve_apart(&self, mut points: &[Point], mut codes: &mut [Option<u32>], worker: &mut Worker) -> usize {
        codes.fill(None);
        let (mut pace, mut effort) = (4, 0);
        while let (Some(columns), count @ 1..) = (&self.columns, points.len().min(pace)) {
            let input = |axis: usize, out: &mut [i32]| {
                out.iter_mut().zip(points).for_each(|(out, point)| *out = point[axis] as i32)
            };
            let Some(lanes) = worker.lanes.run(&columns.levels, columns.registers, count, input, MOST_LANES)
            else {
                break;
            };
            let batch = Batch::new(columns, &self.kinds, &worker.lanes, self.measure, self.ceiling);
            with_cells!(&self.table.cells, cells => batch::solve_apart(&batch, cells, &mut worker.bench, &mut codes[..count]));
            (points, codes) = (&points[count..], &mut codes[count..]);
            (pace, effort) = ((count * LANES / lanes).clamp(1, 16 * pace), effort + lanes);
        }
        effort + std::mem::take(&mut worker.bench.effort)
    }
}
