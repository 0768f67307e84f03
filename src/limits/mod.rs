//! Time, memory, the work budget, interruption and progress.
//!
//! Every loop that can run long calls [`Limits::tick`], and everything that allocates a lot at
//! once calls [`Limits::reserve`] first. The time and the memory in use come from the session's builder.

#[cfg_attr(target_family = "wasm", path = "wasm_stack.rs")]
mod stack;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

pub use self::stack::*;
use crate::diagnostic::{Cause, Fault, Reason, Result};

/// A unit of work is about one step of the scalar evaluator; this many pass between looks at the clock.
const POLL_INTERVAL: u64 = 1 << 12;
/// Asking the system for the memory in use is slower than reading the clock.
const MEMORY_INTERVAL: Duration = Duration::from_millis(2);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);
/// Asking for more than this would abort the process.
const ADDRESSABLE: u64 = if usize::BITS < 64 { isize::MAX as u64 } else { 1 << 40 };
const MAX_DEPTH: usize = 2_000_000;

/// Stops a running computation from another thread or a signal handler.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Makes the computation stop within a moment, with [`Cause::Interrupted`].
    pub fn raise(&self) {
        self.0.store(true, Relaxed);
    }
}

/// How far the running computation has come.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The time since the run started.
    pub elapsed: Duration,
    /// What is being counted, in the plural: `positions`, `bindings`.
    pub unit: &'static str,
    /// How many of them are finished.
    pub done: u64,
    /// How many there are, if that is known.
    pub total: Option<u64>,
}

/// The work at which a computation is to stop, and start again later. A copy has none, since only counted work may ring it.
#[derive(Default)]
pub struct Alarm(pub Option<u64>);

impl Clone for Alarm {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// The time since some fixed moment.
pub type Clock = Arc<dyn Fn() -> Duration + Send + Sync>;
/// The bytes of memory in use.
pub type Gauge = Arc<dyn Fn() -> u64 + Send + Sync>;
/// Is told the time every few milliseconds, on whichever threads are at work.
pub type Chore = Arc<dyn Fn(Duration) + Send + Sync>;
pub type Watcher = Arc<dyn Fn(Progress) + Send + Sync>;

#[derive(Clone)]
pub struct Limits {
    pub timeout: Option<Duration>,
    pub max_memory: Option<u64>,
    /// How many calls of functions, or questions of rules, may be open at once.
    pub max_depth: usize,
    pub interrupt: Interrupt,
    pub clock: Clock,
    pub gauge: Gauge,
    pub watcher: Option<Watcher>,
    pub chore: Option<Chore>,
    /// What the watcher is told next; whoever does the work keeps it up to date.
    pub progress: Progress,
    pub alarm: Alarm,
    is_pinned: bool,
    work: u64,
    next_poll: u64,
    budget_end: Option<u64>,
    /// In nanoseconds. Copies share it, so that they start afresh together.
    started: Arc<AtomicU64>,
    memory_checked: Duration,
    progress_told: Duration,
}

impl Limits {
    /// For work that is bounded by itself. It never asks for the time or the memory.
    pub fn none() -> Self {
        Self {
            timeout: None,
            max_memory: None,
            max_depth: MAX_DEPTH,
            interrupt: Interrupt::default(),
            clock: Arc::new(|| Duration::ZERO),
            gauge: Arc::new(|| 0),
            watcher: None,
            chore: None,
            progress: Progress::default(),
            alarm: Alarm(None),
            is_pinned: false,
            work: 0,
            next_poll: POLL_INTERVAL,
            budget_end: None,
            started: Arc::default(),
            memory_checked: Duration::ZERO,
            progress_told: Duration::ZERO,
        }
    }

    /// A copy that stops together with these, and tells nobody of its progress.
    pub fn unwatched(&self) -> Self {
        Self { watcher: None, ..self.clone() }
    }

    /// Starts the timeout afresh, and forgets an interrupt that came while nothing ran.
    pub fn start(&mut self) {
        self.started.store((self.clock)().as_nanos() as u64, Relaxed);
        self.progress = Progress::default();
        self.interrupt.0.store(false, Relaxed);
    }

    #[inline]
    pub fn tick(&mut self, work: u64) -> Result<()> {
        self.work += work;
        if self.work >= self.next_poll { self.poll() } else { Ok(()) }
    }

    /// The units of work so far. Unlike the time, this is the same in every run.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Refuses before `count` things of `size` bytes, named by `what`, pass the memory limit.
    pub fn reserve(&mut self, count: u64, size: usize, what: &str) -> Result<()> {
        let bytes = count.saturating_mul(size as u64);
        if self.has_room(bytes) {
            return self.tick(count.min(bytes >> 6));
        }
        let (needed, limit) = (size_text(bytes), size_text(self.most_memory()));
        let (needed, hint) = match bytes {
            ..ADDRESSABLE => {
                (format!("{needed} more, past"), "ask for a smaller case, or raise --max-memory")
            }
            _ => ("far more than".to_owned(), "ask for a smaller case"),
        };
        Err(Fault::because(Reason::Memory, format!("{what} would need {needed} the memory limit of {limit}"))
            .hint(hint))
    }

    pub fn has_room(&self, bytes: u64) -> bool {
        bytes < 1 << 20 || (self.gauge)().saturating_add(bytes) <= self.most_memory()
    }

    fn most_memory(&self) -> u64 {
        self.max_memory.unwrap_or(ADDRESSABLE).min(ADDRESSABLE)
    }

    /// Whether so much memory is in use that the work that this fault stopped should be freed.
    pub fn is_crowded(&self, fault: &Fault) -> bool {
        // Work that has run out of memory once is not likely to be of use again.
        let share = if fault.is(Reason::Memory) { 8 } else { 2 };
        self.max_memory.is_some_and(|limit| (self.gauge)() > limit / share)
    }

    /// Allows `work` more units, or fewer if a budget is running. Pass the result to [`Self::end_budget`].
    pub fn begin_budget(&mut self, work: u64) -> Option<u64> {
        let end = self.budget_end.unwrap_or(u64::MAX).min(self.work + work);
        self.budget_end.replace(end)
    }

    pub fn end_budget(&mut self, outer: Option<u64>) {
        self.budget_end = outer;
    }

    /// Lets work go uncounted by any budget. Pass the result to [`Self::resume_budget`].
    pub fn pause_budget(&mut self) -> Option<u64> {
        self.budget_end.take().map(|end| end.saturating_sub(self.work))
    }

    pub fn resume_budget(&mut self, left: Option<u64>) {
        self.budget_end = left.map(|left| self.work + left);
    }

    /// Gives up at once if so much work is to come, and the budget has less.
    pub fn foresee(&self, work: u64) -> Result<()> {
        match self.budget_end {
            Some(end) if self.work.saturating_add(work) > end => {
                Err(Fault::because(Reason::Budget, "the work budget is spent"))
            }
            _ => Ok(()),
        }
    }

    /// What is left of the budget, if one is running.
    pub fn budget(&self) -> Option<u64> {
        self.budget_end.map(|end| end.saturating_sub(self.work))
    }

    pub fn has_budget(&self) -> bool {
        self.budget_end.is_some()
    }

    /// Looks at all the limits now.
    #[cold]
    pub fn poll(&mut self) -> Result<()> {
        self.next_poll = self.work + POLL_INTERVAL;
        if self.interrupt.0.load(Relaxed) {
            return Err(Fault::caused(Cause::Interrupted, "interrupted"));
        }
        self.foresee(0)?;
        let now = (self.clock)();
        let elapsed = now.saturating_sub(Duration::from_nanos(self.started.load(Relaxed)));
        if let Some(timeout) = self.timeout.filter(|&timeout| elapsed > timeout) {
            let message = format!("the time limit of {} s was reached", timeout.as_secs_f64());
            return Err(Fault::caused(Cause::Limit, self.with_progress(message))
                .hint("ask for a smaller case, or raise --timeout"));
        }
        if now >= self.memory_checked + MEMORY_INTERVAL {
            self.memory_checked = now;
            self.chore.iter().for_each(|chore| chore(now));
            if let Some(limit) = self.max_memory.filter(|&limit| (self.gauge)() > limit) {
                let message = format!("the memory limit of {} was reached", size_text(limit));
                return Err(Fault::because(Reason::Memory, self.with_progress(message))
                    .hint("ask for a smaller case, or raise --max-memory"));
            }
        }
        if let Some(watcher) = self.watcher.as_ref().filter(|_| now >= self.progress_told + PROGRESS_INTERVAL)
        {
            self.progress_told = now;
            watcher(Progress { elapsed, ..self.progress });
        }
        if self.alarm.0.is_some_and(|end| self.work > end) {
            return Err(Fault::because(Reason::Alarm, "the work has had its turn"));
        }
        Ok(())
    }

    fn with_progress(&self, message: String) -> String {
        let Progress { done, unit, .. } = self.progress;
        if done > 1 { format!("{message}, after {done} {unit}") } else { message }
    }

    /// Records how far the work has come.
    #[inline]
    pub fn advance(&mut self, unit: &'static str, done: u64, total: Option<u64>) {
        if !self.is_pinned {
            self.progress = Progress { unit, done, total, elapsed: Duration::ZERO };
        }
    }

    /// Records the progress of the whole in a thread's own copy, where that of a part must not replace it.
    pub fn pin_progress(&mut self, unit: &'static str, done: u64, total: u64) {
        self.progress = Progress { unit, done, total: Some(total), elapsed: Duration::ZERO };
        self.is_pinned = true;
    }
}

/// The bytes that this process holds in memory.
pub fn resident() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}

fn size_text(bytes: u64) -> String {
    let units = [("TiB", 40), ("GiB", 30), ("MiB", 20), ("KiB", 10)];
    let (unit, shift) = units.into_iter().find(|&(_, shift)| bytes >> shift > 0).unwrap_or(("bytes", 0));
    let amount = format!("{:.1}", bytes as f64 / (1u64 << shift) as f64);
    format!("{} {unit}", amount.trim_end_matches(".0"))
}
