//! Setting a session up.

use std::io;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::Session;
use crate::answer::Format;
use crate::cache::{Outbox, Store};
use crate::io::{Files, Io, Output};
use crate::limits::{Limits, Progress, resident};
use crate::solve::Engine;
use crate::theory::{Play, Player};

/// The settings of a [`Session`]. Without any, it has no limits and no files, and drops its output.
#[must_use]
pub struct Builder {
    pub(super) io: Io,
    pub(super) limits: Limits,
    pub(super) engine: Engine,
    pub(super) threads: usize,
    pub(super) cache: Option<Arc<Outbox>>,
}

impl Default for Builder {
    fn default() -> Self {
        let builder =
            Self { io: Io::default(), limits: Limits::none(), engine: Engine::Auto, threads: 1, cache: None };
        // In a browser, the standard library panics when it is asked for the time.
        if cfg!(all(target_family = "wasm", target_os = "unknown")) {
            return builder;
        }
        let origin = OnceLock::new();
        builder.clock(move || origin.get_or_init(Instant::now).elapsed()).memory_gauge(resident)
    }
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

    /// For a front end with matches of its own: `play` hands it the source of the position, and returns at once.
    pub fn matches(self, mut invite: impl FnMut(&str, Play) + Send + 'static) -> Self {
        self.matches_as(move |source, play, _| invite(source, play))
    }

    /// As [`Self::matches`], with the side that the user is to take in a partizan game.
    pub fn matches_as(mut self, invite: impl FnMut(&str, Play, Player) + Send + 'static) -> Self {
        self.io.invite = Some(Box::new(invite));
        self
    }

    /// The files that `use` and `read` read, and that `save` writes.
    pub fn files(mut self, files: impl Files + 'static) -> Self {
        self.io.files = Box::new(files);
        self
    }

    /// Where the tables of long runs are kept, so that a later session goes on from them. The plain engine has none.
    pub fn cache(mut self, store: impl Store + 'static) -> Self {
        let outbox = self.cache.insert(Arc::new(Outbox::new(store))).clone();
        self.limits.chore = Some(Arc::new(move |now| outbox.flush_if_due(now)));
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

    /// How many columns a report may take as text. It is asked for each report, since a terminal may be resized.
    /// Without an answer there are 80, and there are never fewer than 20.
    pub fn width(mut self, columns: impl Fn() -> Option<usize> + Send + 'static) -> Self {
        self.io.width = Box::new(columns);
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

    /// The bytes that count against [`Self::max_memory`], in place of the process's resident size. In a
    /// browser there is no such size, and the limit holds only with a gauge.
    pub fn memory_gauge(mut self, gauge: impl Fn() -> u64 + Send + Sync + 'static) -> Self {
        self.limits.gauge = Arc::new(gauge);
        self
    }

    /// How deep a recursion may go, of functions or of rules that ask for values, for a platform whose stack
    /// cannot grow. It is two million unless this is called.
    pub fn max_depth(mut self, depth: usize) -> Self {
        self.limits.max_depth = depth;
        self
    }

    /// The time since some fixed moment, in place of [`Instant`]'s. In a browser, time passes only with a clock.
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
