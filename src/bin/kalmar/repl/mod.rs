//! The prompt.

use kalmar::Session;

use crate::options::Options;
use crate::terminal;

/// Returns the exit status.
pub fn run(session: &mut Session, _: &Options) -> u8 {
    session.set_one_run(false);
    while let Some(entry) = terminal::ask("> ") {
        terminal::status(session.run("input", &entry));
    }
    0
}
