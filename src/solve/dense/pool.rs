//! The other threads, which start when there is first work for them.

use std::process;
use std::sync::{Arc, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Terms are evaluated by recursion, on these threads too.
const THREAD_STACK: usize = 16 << 20;

#[derive(Clone, Default)]
pub struct Pool {
    /// How many may work at once.
    pub threads: usize,
    /// With the process that has them. A fork of it has none.
    started: Arc<OnceLock<Option<(ThreadPool, u32)>>>,
}

impl Pool {
    /// `None` for one thread, or where no other can be started.
    pub fn get(&self) -> Option<&ThreadPool> {
        let builder = || ThreadPoolBuilder::new().num_threads(self.threads).stack_size(THREAD_STACK);
        let start = || Some((builder().build().ok()?, process::id()));
        let (pool, owner) = (self.threads > 1).then(|| self.started.get_or_init(start))?.as_ref()?;
        (*owner == process::id()).then_some(pool)
    }
}
