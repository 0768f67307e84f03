//! A player's lines, for `play` and `kalmar mllego play`.

use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::{Mutex, PoisonError};

use kalmar::internal::MAX_SOURCE_BYTES;
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor, Result};

use crate::{stop, terminal};

/// Each line gets an editor of its own, since one that stayed would keep its signal handlers.
static HISTORY: Mutex<Vec<String>> = Mutex::new(vec![]);

/// The end of the input, and Ctrl-C at a terminal, are errors. Only a terminal shows the prompt.
pub fn read(prompt: &str) -> Result<String> {
    terminal::clear_progress();
    let line = if io::stdin().is_terminal() { stop::editing(|| typed(prompt)) } else { piped() };
    terminal::clear_progress();
    line
}

fn typed(prompt: &str) -> Result<String> {
    let mut history = HISTORY.lock().unwrap_or_else(PoisonError::into_inner);
    let mut editor = DefaultEditor::with_config(Config::builder().behavior(Behavior::PreferTerm).build())?;
    for line in history.iter() {
        editor.add_history_entry(line)?;
    }
    editor.readline(prompt).inspect(|line| history.push(line.clone()))
}

fn piped() -> Result<String> {
    let mut bytes = vec![];
    match io::stdin().lock().take(MAX_SOURCE_BYTES as u64).read_until(b'\n', &mut bytes)? {
        0 => Err(ReadlineError::Eof),
        _ => Ok(String::from_utf8_lossy(&bytes).trim_end_matches(['\r', '\n']).to_owned()),
    }
}
