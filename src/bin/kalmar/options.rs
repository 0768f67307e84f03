//! The options that every command shares, and the session that they describe.

use std::io;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::{ValueEnum, ValueHint};
use kalmar::{Builder, Diagnostic, Files, Output, Session, machine};

use crate::cache::Folder;
use crate::files::DISK;
use crate::{player, stderr, stop, terminal};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    pub settings: Settings,
    /// How results are printed
    #[arg(long, global = true, value_enum, default_value = "text")]
    pub format: Format,
    /// `plain` uses the definitions alone
    #[arg(long, global = true, value_enum, default_value = "auto")]
    pub engine: Engine,
    /// How many threads may work at once [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = threads, allow_negative_numbers = true)]
    pub threads: Option<NonZero<usize>>,
    /// Stop after this long; at the prompt, each entry
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub timeout: Option<Duration>,
    /// Stop at this much memory: 512M, 2G [default: half of all]
    #[arg(long, global = true, value_name = "SIZE", value_parser = machine::parse_size, allow_negative_numbers = true)]
    pub max_memory: Option<u64>,
    /// Keep the tables of long runs in this folder, and go on from them
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub cache: Option<PathBuf>,
}

// Not global: clap would drop those before a command for those after it.
#[derive(clap::Args)]
pub struct Settings {
    /// Replace the value of a top-level `let`
    #[arg(long, value_name = "NAME=EXPR", value_parser = setting)]
    pub set: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Engine {
    Auto,
    Plain,
}

impl Options {
    /// A session on the real terminal and disk, which Ctrl-C stops.
    pub fn session(&self, show: fn(Output) -> io::Result<()>) -> Result<Session, Diagnostic> {
        self.session_on(DISK.clone(), show)
    }

    /// The same with other files.
    pub fn session_on(
        &self,
        files: impl Files + 'static,
        show: fn(Output) -> io::Result<()>,
    ) -> Result<Session, Diagnostic> {
        let builder = self
            .builder()
            .output(show)
            .input(|prompt| player::read(prompt).ok())
            .files(files)
            .colour(terminal::are_results_painted())
            .width(terminal::columns)
            .format(match self.format {
                Format::Text => kalmar::Format::Text,
                Format::Json => kalmar::Format::Json,
                Format::Csv => kalmar::Format::Csv,
            })
            .engine(match self.engine {
                Engine::Auto => kalmar::Engine::Auto,
                Engine::Plain => kalmar::Engine::Plain,
            })
            .threads(machine::threads(self.threads));
        let folder = self.cache.as_deref().filter(|_| self.engine == Engine::Auto).and_then(Folder::open);
        let mut session = folder.into_iter().fold(builder, Builder::cache).build();
        for (name, expression) in &self.settings.set {
            session.set(name, expression)?;
        }
        stop::on_ctrl_c(session.interrupt());
        Ok(session)
    }

    /// A builder with the limits and the progress bar.
    pub fn builder(&self) -> Builder {
        let max_memory = self.max_memory.unwrap_or_else(machine::default_memory);
        let builder = Session::builder().progress(stderr::progress).max_memory(max_memory);
        self.timeout.into_iter().fold(builder, Builder::timeout)
    }
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let is_name = |name: &str| !name.is_empty() && !name.contains(char::is_whitespace);
    match text.split_once('=').map(|(name, expression)| (name.trim(), expression.trim())) {
        Some((name, expression)) if is_name(name) && !expression.is_empty() => {
            Ok((name.into(), expression.into()))
        }
        _ => Err("write a name, `=` and an expression, such as `--set N=100`"),
    }
}

fn threads(text: &str) -> Result<NonZero<usize>, &'static str> {
    const MOST: usize = 4096;
    text.parse().ok().filter(|count: &NonZero<_>| count.get() <= MOST).ok_or("give a number from 1 to 4096")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or("give a number of seconds above 0, such as 30 or 0.5")
}
