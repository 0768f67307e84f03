//! A session's share of a process that holds other data too.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use kalmar::machine::memory_in_use;

/// What the process gains during a call is the session's, and what it gains between calls is not.
#[derive(Default)]
pub struct Gauge {
    /// The bytes of the process that are not the session's.
    others: AtomicU64,
    /// The bytes of the process when the session last worked.
    last: AtomicU64,
}

impl Gauge {
    /// Takes what the process has gained since the session last worked for another's.
    pub fn resume(&self) {
        let now = memory_in_use();
        let gained = now.saturating_sub(self.last.swap(now, Relaxed));
        self.others.store((self.others.load(Relaxed) + gained).min(now), Relaxed);
    }

    pub fn pause(&self) {
        self.last.store(memory_in_use(), Relaxed);
    }

    pub fn own(&self) -> u64 {
        memory_in_use().saturating_sub(self.others.load(Relaxed))
    }

    /// Against a limit of half the machine, this leaves the session half of what the rest of the process leaves.
    pub fn own_and_half_of_the_rest(&self) -> u64 {
        self.own() + self.others.load(Relaxed) / 2
    }
}
