//! Setting a session up.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use super::Session;
use crate::io::{Files, Format, Io, Output};
use crate::limits::{Limits, Progress};
use crate::solve::Engine;

/// The settings of a [`Session`]. Without any, it has no limits and no files, and drops its output.
#[derive(Default)]
#[must_use]
pub struct Builder {
    pub(super) io: Io,
    pub(super) limits: Limits,
    pub(super) engine: Engine,
    pub(super) threads: usize,
}

impl Builder {
    /// Receives all that a program prints. An error stops the run.
    pub fn output(mut self, show: impl FnMut(Output) -> io::Result<()> + Send + 'static) -> Self {
        self.io.show = Box::new(show);
        self
    }

    /// Shows a prompt and reads a line, for `play`. `None` ends the match.
    pub fn input(mut self, ask: impl FnMut(&str) -> Option<String> + Send + 'static) -> Self {
        self.io.ask = Some(Box::new(ask));
        self
    }

    /// The files that `use` reads and `save` writes.
    pub fn files(mut self, files: impl Files + 'static) -> Self {
        self.io.files = Box::new(files);
        self
    }

    /// How results are written.
    pub fn format(mut self, format: Format) -> Self {
        self.io.format = format;
        self
    }

    /// Whether text may use a terminal's colours.
    pub fn colour(mut self, colour: bool) -> Self {
        self.io.colour = colour;
        self
    }

    /// How values are found.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.engine = engine;
        self
    }

    /// How many threads may work at once; one unless this is called. No result depends on it.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// How long each [`Session::run`] or [`Session::eval`] may take.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.limits.timeout = Some(timeout);
        self
    }

    /// How many bytes the whole process may hold in memory.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.limits.max_memory = Some(bytes);
        self
    }

    /// The time since some fixed moment, for a platform without [`std::time::Instant`].
    pub fn clock(mut self, clock: impl Fn() -> Duration + Send + Sync + 'static) -> Self {
        self.limits.clock = Arc::new(clock);
        self
    }

    /// Is told several times a second how far the work has come.
    pub fn progress(mut self, watcher: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.limits.watcher = Some(Arc::new(watcher));
        self
    }

    /// A session that knows the built-in games and functions, and nothing else yet.
    pub fn build(self) -> Session {
        Session::new(self)
    }
}
