//! Uses the other threads on the tables that a sweep is about to ask for. The sweep then finds its
//! values waiting, so nothing that it shows can depend on them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxHashMap;

use super::sweep::Worker;
use super::{PER_QUESTION, State};
use crate::diagnostic::Result;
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
        let Some(pool) = self.host.pool() else { return Ok(()) };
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
        let (limits, total, done) = (&self.limits, groups.len() as u64, AtomicU64::new(0));
        let fronts = (total == 1).then_some(&pool);
        let start = || (Worker::default(), limits.clone());
        pool.install(|| {
            groups.into_par_iter().with_max_len(1).for_each_init(
                start,
                |(worker, limits), (tabled, mut jobs)| {
                    if total > 1 {
                        limits.pin_progress("rulesets", done.load(Relaxed), total);
                    }
                    // The largest first, since it takes the others with it.
                    jobs.sort_by_key(|job| std::cmp::Reverse(job.point));
                    let reaches_far =
                        tabled.shape.plan.iter().any(|planned| planned.method.is_run()) && total > 1;
                    for job in jobs
                        .iter()
                        .filter(|job| tabled.shape.rules.is_position(&job.point) == Ok(true))
                        .collect::<Vec<_>>()
                    {
                        let credit =
                            if reaches_far { 1 << 26 } else { job.weight.saturating_mul(PER_QUESTION) };
                        let allowance = tabled.allowance;
                        tabled.allowance = allowance.max(credit);
                        let result = tabled.value(job.point, job.measure, worker, fronts, limits);
                        tabled.allowance = allowance;
                        if result.is_err() {
                            break;
                        }
                    }
                    done.fetch_add(1, Relaxed);
                },
            );
        });
        Ok(())
    }
}
