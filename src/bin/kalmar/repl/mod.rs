//! The prompt.

mod edit;
mod editor;
mod help;
mod helper;
mod history;
pub mod keyboard;

use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, io};

use kalmar::{Description, Diagnostic, Files, Session, Source, printable};
use rustyline::error::ReadlineError;
use unicode_normalization::UnicodeNormalization;

use self::editor::Editor;
use self::help::{PromptCommand, find_command};
use crate::files::{self, DISK};
use crate::terminal;

type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// Takes entries until the user leaves, and returns the exit status. These files have been run.
pub fn run(session: &mut Session, files: Vec<PathBuf>) -> u8 {
    let files = files.into_iter().filter(|path| path != Path::new("-")).collect();
    let result = Repl { session, files, draft: None, is_timed: false, has_quit: false }.converse();
    terminal::status(
        result.map_err(|error| Diagnostic::error(format!("cannot use the terminal: {error}"), None)),
    )
}

struct Repl<'a> {
    session: &'a mut Session,
    /// What `:reload` runs, in order.
    files: Vec<PathBuf>,
    /// What was written in the editor and did not run, with the name that was edited.
    draft: Option<(String, String)>,
    is_timed: bool,
    has_quit: bool,
}

impl Repl<'_> {
    fn converse(&mut self) -> rustyline::Result<()> {
        terminal::remark(&format!(
            "Kalmar {}. Type :help for help, :quit to leave.",
            env!("CARGO_PKG_VERSION")
        ));

        let mut editor = Editor::new()?;
        while !self.has_quit {
            match editor.read(self.session.context()) {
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
            word @ ("help" | "quit" | "exit")
                if self.session.definitions().iter().all(|own| own.name != word) =>
            {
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
        let PromptCommand { name, argument, .. } = find_command(word)?;
        match (name, rest) {
            ("help", "") => print(&help::overview()),
            ("help", name) => print(&help::about(&name.nfc().collect::<String>(), self.session)?),
            ("show", name) if !name.is_empty() => {
                let source = printable(&help::source(&name.nfc().collect::<String>(), self.session)?);
                let colour = terminal::are_results_painted();
                terminal::print(&if colour {
                    helper::highlight(&source, &self.session.context())
                } else {
                    source
                })
                .map_err(terminal::unwritten)
            }
            ("list", "") => print(&help::own(self.session)),
            ("list", "all") => print(&help::library(self.session)),
            ("load", path) if !path.is_empty() => self.load(typed_path(path)),
            ("reload", "") => self.reload(),
            ("diff", rest) => self.diff(rest),
            ("edit", name) => self.edit(&name.nfc().collect::<String>()),
            ("save", path) if !path.is_empty() => self.save(&typed_path(path)),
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
                Err(Diagnostic::error(format!("this command is written `{}`", usage.trim_end()), None))
            }
        }
    }

    fn enter(&mut self, entry: &str, is_timed: bool) -> Result {
        let start = Instant::now();
        terminal::status(self.session.revise(entry));
        if is_timed {
            terminal::remark(&format!("time: {:.3} s", start.elapsed().as_secs_f64()));
        }
        Ok(())
    }

    fn load(&mut self, path: PathBuf) -> Result {
        let identity = |path: &Path| DISK.identity(&path.to_string_lossy());
        let known = self.files.iter().find(|known| identity(known) == identity(&path)).cloned();
        let source = files::read(known.as_ref().unwrap_or(&path))?;
        // A file with a mistake counts too, so that `:reload` takes it once it is mended.
        self.files.extend(known.is_none().then_some(path));
        self.run_files(vec![source])
    }

    fn reload(&mut self) -> Result {
        if self.files.is_empty() {
            let hint = "write `:load FILE`; to read a used file again, enter its `use` again";
            return Err(Diagnostic::error("no file has been loaded", Some(hint)));
        }
        let sources = self.files.iter().map(|path| files::read(path));
        self.run_files(sources.collect::<Result<_>>()?)
    }

    /// The clauses may also be written as for `kalmar diff`, whose hints it shares.
    fn diff(&mut self, rest: &str) -> Result {
        let rest = format!(" {rest}").replacen(" --for ", " for ", 1);
        let (game, clauses) =
            rest.split_once(" for ").map_or((&*rest, None), |(game, own)| (game, Some(own)));
        let unquoted = |text| str::trim(text).trim_matches('\'');
        let games = Vec::from_iter(Some(unquoted(game).to_owned()).filter(|game| !game.is_empty()));
        self.session.show_changes(&games, clauses.map(unquoted)).map(drop)
    }

    /// A file is edited in its place and loaded again, and any other definition in a draft that is then entered.
    fn edit(&mut self, name: &str) -> Result {
        if let Some((_, draft)) = self.draft.clone().filter(|own| name.is_empty() || own.0 == name) {
            return self.edit_draft(name, &draft, true);
        }
        let found = (!name.is_empty()).then(|| help::find(name, self.session)).transpose()?;
        let file = match &found {
            Some(own) => own.location.as_ref().map(|own| PathBuf::from(&own.source)),
            None => self.files.last().cloned(),
        };
        match (file.filter(|path| DISK.is_source(path)), found) {
            (Some(path), _) if self.files.is_empty() => {
                edit::file(&path).map(|()| terminal::remark("to read the file again, enter its `use` again"))
            }
            (Some(path), _) => edit::file(&path).and_then(|()| self.reload()),
            (None, None) => {
                let all = self.session.script("input")?.text;
                self.edit_draft(name, &all, false)
            }
            (None, Some(Description { source: Some(source), .. })) => {
                self.edit_draft(name, &(source + "\n"), false)
            }
            (None, Some(_)) => {
                let message = format!("`{name}` is part of the interpreter, and has no Kalmar source");
                Err(Diagnostic::error(message, Some("a definition of your own with that name hides it")))
            }
        }
    }

    fn edit_draft(&mut self, name: &str, before: &str, has_failed: bool) -> Result {
        let text = edit::text(before)?;
        self.draft = None;
        if text == before && !has_failed {
            terminal::remark("nothing was changed");
        } else if terminal::status(self.session.revise(&text)) > 1 {
            terminal::remark("`:edit` opens your text again; to drop it, empty it there");
            self.draft = Some((name.to_owned(), text));
        }
        Ok(())
    }

    fn save(&mut self, path: &Path) -> Result {
        let name = path.to_string_lossy();
        let script = self.session.script(&name)?;
        if script.text.is_empty() {
            return Err(Diagnostic::error("nothing is defined yet, so nothing was saved", None));
        } else if DISK.is_source(path) {
            let message =
                format!("{name} is a source of this session, and would lose its checks and comments");
            return Err(Diagnostic::error(message, Some("save under another name")));
        } else if path.is_file() && !agrees(&format!("{name} exists. Overwrite it? [y/N] ")) {
            terminal::remark("nothing was saved");
            return Ok(());
        }
        DISK.replace(path, script.text.as_bytes())
            .map_err(|error| Diagnostic::error(format!("cannot write {name}: {error}"), None))?;
        script.remarks.iter().for_each(|remark| terminal::remark(&format!("note: {remark}")));
        terminal::remark(&format!("saved {name}"));
        Ok(())
    }

    fn run_files(&mut self, sources: Vec<Source>) -> Result {
        terminal::status_of_all(self.session.reload(&sources));
        Ok(())
    }
}

fn agrees(question: &str) -> bool {
    let answer = keyboard::read(question, Default::default(), &mut Default::default());
    answer.is_ok_and(|answer| ["y", "yes"].contains(&&*answer.trim().to_lowercase()))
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
