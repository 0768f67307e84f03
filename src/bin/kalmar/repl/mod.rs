//! The prompt.

mod editor;
mod help;
mod history;

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, io};

use kalmar::internal::{Fault, nearest, printable};
use kalmar::{Cause, Diagnostic, Files, Session};
use rustyline::error::ReadlineError;

use self::editor::Editor;
use self::help::COMMANDS;
use crate::files::{self, Disk};
use crate::terminal::{self, unplaced};

type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// Takes entries until the user leaves, and returns the exit status. These files have been run.
pub fn run(session: &mut Session, files: Vec<PathBuf>) -> u8 {
    let files = files.into_iter().filter(|path| path != Path::new("-")).collect();
    let result = Repl { session, files, is_timed: false, has_quit: false }.converse();
    terminal::status(
        result.map_err(|error| unplaced(Fault::new(format!("cannot use the terminal: {error}")))),
    )
}

struct Repl<'a> {
    session: &'a mut Session,
    /// What `:reload` runs, in order.
    files: Vec<PathBuf>,
    is_timed: bool,
    has_quit: bool,
}

impl Repl<'_> {
    fn converse(&mut self) -> rustyline::Result<()> {
        terminal::remark(&format!(
            "Kalmar {}. Type :help for help, :quit to leave.",
            env!("CARGO_PKG_VERSION")
        ));
        self.session.set_one_run(false);
        let mut editor = Editor::new()?;
        while !self.has_quit {
            match editor.read(self.session.names()) {
                Ok(entry) => _ = terminal::status(self.answer(&entry)),
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Eof) => break,
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    terminal::remark("that was not UTF-8; set the terminal's encoding to it");
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn answer(&mut self, entry: &str) -> Result {
        match entry.trim() {
            "" => Ok(()),
            word @ ("help" | "quit" | "exit") if self.session.source_of(word).is_none() => {
                self.command(word, "")
            }
            trimmed => match trimmed.strip_prefix(':') {
                Some(command) => {
                    let (word, rest) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
                    self.command(word, rest.trim())
                }
                None => self.enter(entry, self.is_timed),
            },
        }
    }

    fn command(&mut self, word: &str, rest: &str) -> Result {
        let (name, argument, _) = find_command(word).map_err(unplaced)?;
        match (name, rest) {
            ("help", "") => print(&help::overview()),
            ("help", name) => print(&help::about(name, self.session).map_err(unplaced)?),
            ("show", name) if !name.is_empty() => {
                let source = printable(&help::source(name, self.session).map_err(unplaced)?);
                let colour = terminal::has_colour(io::stdout());
                terminal::print(&if colour { editor::highlight(&source) } else { source })
                    .map_err(terminal::unwritten)
            }
            ("list", "") => print(&help::own(self.session)),
            ("list", "all") => print(&help::library(self.session)),
            ("load", path) if !path.is_empty() => self.load(typed_path(path)),
            ("reload", "") => self.reload(),
            ("time", "") => {
                self.is_timed ^= true;
                print(if self.is_timed { "each entry is now timed" } else { "entries are no longer timed" })
            }
            ("time", entry) => self.enter(entry, true),
            ("plan", "") => print(&self.session.plan()),
            ("plan", expression) => self.session.show_plan(expression),
            ("quit", "") => {
                self.has_quit = true;
                Ok(())
            }
            _ => {
                let usage = format!(":{name} {argument}");
                Err(unplaced(Fault::new(format!("this command is written `{}`", usage.trim_end()))))
            }
        }
    }

    fn enter(&mut self, entry: &str, is_timed: bool) -> Result {
        let start = Instant::now();
        terminal::status(self.session.revise("input", entry, &[]));
        if is_timed {
            terminal::remark(&format!("time: {:.3} s", start.elapsed().as_secs_f64()));
        }
        Ok(())
    }

    fn load(&mut self, path: PathBuf) -> Result {
        let identity = |path: &Path| Disk.identity(&path.to_string_lossy());
        let known = self.files.iter().find(|known| identity(known) == identity(&path)).cloned();
        let source = files::read(known.as_ref().unwrap_or(&path)).map_err(unplaced)?;
        // A file with a mistake counts too, so that `:reload` takes it once it is mended.
        self.files.extend(known.is_none().then_some(path));
        self.run_files(vec![source])
    }

    fn reload(&mut self) -> Result {
        if self.files.is_empty() {
            let hint = "write `:load FILE`; to read a used file again, enter its `use` again";
            return Err(unplaced(Fault::new("no file has been loaded").hint(hint)));
        }
        let sources = self.files.iter().map(|path| files::read(path).map_err(unplaced));
        self.run_files(sources.collect::<Result<_>>()?)
    }

    /// All that the files defined before goes first, so that none can read what another no longer has.
    fn run_files(&mut self, sources: Vec<files::Source>) -> Result {
        let mut replaced: Vec<_> = sources.iter().map(|source| source.name.clone()).collect();
        for files::Source { name, text } in sources {
            match self.session.revise(&name, &text, &std::mem::take(&mut replaced)) {
                Err(diagnostic) if diagnostic.cause() != Cause::Check => return Err(diagnostic),
                result => terminal::status(result),
            };
            terminal::remark(&printable(&format!("loaded {name}")));
        }
        Ok(())
    }
}

/// The first command that starts with the word.
fn find_command(word: &str) -> std::result::Result<help::Command, Fault> {
    let word = match word {
        "exit" => "quit",
        "?" => "help",
        word => word,
    };
    COMMANDS.into_iter().find(|(name, ..)| name.starts_with(word)).ok_or_else(|| {
        let near = nearest(word, COMMANDS.map(|(name, ..)| name));
        let hint =
            near.map_or("`:help` lists the commands".to_owned(), |near| format!("did you mean `:{near}`?"));
        Fault::new(format!("unknown command `:{word}`")).hint(hint)
    })
}

/// A path as people type it: perhaps in quotes, with `\ ` for a space, or from `~`.
fn typed_path(typed: &str) -> PathBuf {
    let path = typed.trim_matches(['"', '\'']).replace("\\ ", " ");
    match (path.strip_prefix("~/"), env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        // Here `-` is a file's name, since standard input is the prompt itself.
        _ if path == "-" => "./-".into(),
        _ => path.into(),
    }
}

fn print(text: &str) -> Result {
    terminal::print(&printable(text)).map_err(terminal::unwritten)
}
