//! Editing an entry: several lines, completion and highlighting.

use std::borrow::Cow;
use std::io;

use kalmar::internal::{Definition, TokenKind, is_incomplete, tokens, words};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::DefaultHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Behavior, Cmd, ColorMode, CompletionType, Config, Context, KeyCode, KeyEvent, Modifiers};

use super::help::COMMANDS;
use super::history::{self, History};
use crate::terminal;

pub struct Editor {
    editor: rustyline::Editor<Helper, DefaultHistory>,
    history: History,
}

impl Editor {
    pub fn new() -> rustyline::Result<Self> {
        let config = Config::builder()
            .behavior(Behavior::PreferTerm)
            .completion_type(CompletionType::List)
            .color_mode(if terminal::has_colour(io::stderr()) {
                ColorMode::Enabled
            } else {
                ColorMode::Disabled
            })
            .max_history_size(history::LENGTH)?;
        let mut editor = rustyline::Editor::with_config(config.build())?;
        editor.bind_sequence(KeyEvent(KeyCode::Enter, Modifiers::ALT), Cmd::Newline);
        let (history, entries) = History::open();
        for entry in entries {
            editor.add_history_entry(entry)?;
        }
        Ok(Self { editor, history })
    }

    pub fn read(&mut self, definitions: Vec<Definition>) -> rustyline::Result<String> {
        let names = definitions.into_iter().map(|definition| definition.name);
        self.editor.set_helper(Some(Helper { names: names.chain(words().map(str::to_owned)).collect() }));
        let entry = self.editor.readline("kalmar> ")?;
        if self.editor.add_history_entry(entry.trim_end())? {
            self.history.add(entry.trim_end());
        }
        terminal::clear_progress();
        Ok(entry)
    }
}

struct Helper {
    names: Vec<String>,
}

impl rustyline::Helper for Helper {}

/// The part of an entry that is source: all of it, or what follows a command that takes some.
fn source_in(entry: &str) -> &str {
    let Some(command) = entry.trim_start().strip_prefix(':') else { return entry };
    let takes_source = |word| super::find_command(word).is_ok_and(|(_, argument, _)| argument == "[EXPR]");
    command.split_once(' ').filter(|(word, _)| takes_source(word)).map_or("", |(_, source)| source)
}

impl Validator for Helper {
    /// Two empty lines end even an unfinished entry, which then says what it lacks.
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let goes_on = is_incomplete(source_in(context.input())) && !context.input().ends_with("\n\n");
        Ok(if goes_on { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

/// Shown after the cursor, and never part of the entry.
struct Aside(&'static str);

impl Hint for Aside {
    fn display(&self) -> &str {
        self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Helper {
    type Hint = Aside;

    fn hint(&self, entry: &str, cursor: usize, _: &Context) -> Option<Aside> {
        let is_waiting = cursor == entry.len() && entry.ends_with('\n') && is_incomplete(source_in(entry));
        is_waiting.then_some(Aside("  … go on, or drop the entry with Ctrl-C"))
    }
}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(&self, entry: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &entry[..cursor];
        let line = before.rsplit('\n').next().unwrap_or_default();
        let command = before.trim_start().strip_prefix(':').and_then(|command| command.split_once(' '));
        let is_load =
            command.is_some_and(|(word, _)| super::find_command(word).is_ok_and(|found| found.0 == "load"));
        if is_load || line.matches('"').count() % 2 == 1 {
            return FilenameCompleter::new().complete_path(entry, cursor);
        }
        let pair = |text: &str| Pair { display: text.to_owned(), replacement: text.to_owned() };
        if line.trim().is_empty() {
            return Ok((cursor, vec![pair("  ")]));
        }
        // One dot joins a file's name to a member's, and two make a range.
        let start = before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.').len();
        let start = before[start..].rfind("..").map_or(start, |dots| start + dots + 2);
        let mut candidates: Vec<&str> = match before[..start].trim_start() {
            ":" => COMMANDS.map(|(name, ..)| name).into(),
            _ => self.names.iter().map(String::as_str).collect(),
        };
        candidates.retain(|candidate| candidate.starts_with(&before[start..]));
        candidates.sort_unstable();
        candidates.dedup();
        Ok((start, candidates.into_iter().map(pair).collect()))
    }
}

impl Highlighter for Helper {
    fn highlight<'a>(&self, entry: &'a str, _: usize) -> Cow<'a, str> {
        let source = source_in(entry);
        format!("{}{}", &entry[..entry.len() - source.len()], highlight(source)).into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        painted(prompt, BOLD).into()
    }

    fn highlight_hint<'a>(&self, hint: &'a str) -> Cow<'a, str> {
        painted(hint, DIM).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

const BOLD: u8 = 1;
const DIM: u8 = 2;
const RED: u8 = 31;
const GREEN: u8 = 32;
const YELLOW: u8 = 33;
const MAGENTA: u8 = 35;
const CYAN: u8 = 36;

pub fn highlight(source: &str) -> String {
    let (mut shown, mut end) = (String::new(), 0);
    for (bytes, kind) in tokens(source) {
        let style = match kind {
            TokenKind::Keyword => MAGENTA,
            TokenKind::Number => CYAN,
            TokenKind::Text => GREEN,
            TokenKind::Comment => DIM,
            TokenKind::Operator => YELLOW,
            TokenKind::Unknown => RED,
            TokenKind::Name | TokenKind::Bracket | TokenKind::Punctuation => continue,
        };
        shown += &source[end..bytes.start];
        end = bytes.end;
        shown += &painted(&source[bytes], style);
    }
    shown + &source[end..]
}

fn painted(text: &str, style: u8) -> String {
    format!("\x1b[{style}m{text}\x1b[0m")
}
