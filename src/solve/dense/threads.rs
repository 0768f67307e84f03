//! Prepares the tables that a sweep is about to ask for, with the other threads if there are any. The
//! sweep then finds its values waiting, so nothing that it shows can depend on them.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::sweep::Worker;
use super::{PER_QUESTION, State, Tabled};
use crate::diagnostic::Result;
use crate::limits::Limits;
use crate::solve::shape::Point;
use crate::solve::{Measure, Solver, Tables};
use crate::value::RulesetId;

/// A value that will be asked for, and about how many others it stands for.
pub struct Job {
    pub ruleset: RulesetId,
    pub measure: Measure,
    pub point: Point,
    pub weight: u64,
}

impl Tables {
    /// `None` with one thread, or where none can be started.
    pub(super) fn pool(&mut self) -> Option<Arc<ThreadPool>> {
        let start = || {
            ThreadPoolBuilder::new().num_threads(self.threads).stack_size(16 << 20).build().ok().map(Arc::new)
        };
        (self.threads > 1).then(|| self.dense.pool.get_or_init(start).clone())?
    }
}

impl Solver {
    /// A limit that one of the jobs meets is left for the sweep to meet.
    pub(in crate::solve) fn prepare(&mut self, jobs: Vec<Job>) -> Result<()> {
        let pool = self.host.pool();
        if pool.is_none() && jobs.iter().any(|job| job.ruleset != jobs[0].ruleset) {
            return Ok(());
        }
        let mut by_ruleset: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for job in jobs {
            self.shape(job.ruleset)?;
            by_ruleset.entry(job.ruleset.0).or_default().push(job);
        }
        let mut groups = vec![];
        for (number, state) in self.host.dense.states.iter_mut().enumerate() {
            if let (State::Read(tabled), Some(jobs)) = (state, by_ruleset.remove(&number)) {
                groups.push((tabled, jobs));
            }
        }
        if let [(tabled, jobs)] = &mut groups[..] {
            tabled.fill_box(jobs, pool.as_deref(), &mut self.limits).ok();
            return Ok(());
        }
        let Some(pool) = pool else { return Ok(()) };
        let (limits, total, done) = (&self.limits, groups.len() as u64, AtomicU64::new(0));
        let start = || (Worker::default(), limits.clone());
        pool.install(|| {
            groups.into_par_iter().with_max_len(1).for_each_init(
                start,
                |(worker, limits), (tabled, jobs)| {
                    limits.pin_progress("rulesets", done.load(Relaxed), total);
                    tabled.run_jobs(jobs, worker, limits).ok();
                    done.fetch_add(1, Relaxed);
                },
            );
        });
        Ok(())
    }
}

impl Tabled {
    fn run_jobs(&mut self, mut jobs: Vec<Job>, worker: &mut Worker, limits: &mut Limits) -> Result<()> {
        jobs.retain(|job| self.shape.rules.is_position(&job.point) == Ok(true));
        // The largest first, since it takes the others with it.
        jobs.sort_by_key(|job| Reverse(job.point));
        let reaches_far = self.shape.plan.iter().any(|planned| planned.method.is_run());
        for job in jobs {
            let (allowance, credit) = (self.allowance, if reaches_far { 1 << 26 } else { job.credit() });
            self.allowance = allowance.max(credit);
            let result = self.value(job.point, job.measure, worker, None, limits);
            self.allowance = allowance;
            result?;
        }
        Ok(())
    }

    /// The jobs are the corners of a sweep over one table. It gets its whole box at once, and so need not move.
    fn fill_box(&mut self, jobs: &[Job], pool: Option<&ThreadPool>, limits: &mut Limits) -> Result<()> {
        let corner = |pick: fn(i64, i64) -> i64| -> Point {
            std::array::from_fn(|axis| jobs.iter().map(|job| job.point[axis]).reduce(pick).unwrap_or(0))
        };
        let (near, far) = (corner(i64::min), corner(i64::max));
        let points: FxHashSet<_> = jobs.iter().map(|job| job.point).collect();
        let is_box = points.len() == 1 << near.iter().zip(far).filter(|&(&near, far)| near != far).count();
        // Of a triangle's box, half is wasted, which only many threads make up for.
        if !is_box && pool.is_none_or(|pool| pool.current_num_threads() < 4)
            || self.shape.rules.is_position(&far) != Ok(true)
        {
            return Ok(());
        }
        // One heap may have a period, and then needs no long table.
        if self.shape.rules.axes.len() < 2 {
            return Ok(());
        }
        for job in jobs.iter().filter(|job| job.point == far) {
            self.allowance = self.allowance.max(job.credit());
            let allowance = self.allowance;
            if let Some(&Some(serving)) = self.serving.get(job.measure.index())
                && let Some(stock) = self.stock(serving)
                && stock.sweep.make_room(&far, allowance, limits)?
                && let Some(pool) = pool
            {
                stock.sweep.share_out(&far, allowance, pool, &mut Worker::default(), limits)?;
            }
        }
        Ok(())
    }
}

impl Job {
    fn credit(&self) -> u64 {
        self.weight.saturating_mul(PER_QUESTION)
    }
}
