//! Ctrl-C, the timeout and a closed pipe, for the whole process.
//!
//! Work stops by itself, and says where it was. What cannot, such as a read from a silent pipe, is
//! ended from here after a moment's grace.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{process, thread};

use kalmar::Interrupt;
use rustyline::error::ReadlineError;

use crate::terminal;

const GRACE: Duration = Duration::from_millis(700);

static RUNNING: Mutex<Option<Interrupt>> = Mutex::new(None);
static IS_INTERACTIVE: AtomicBool = AtomicBool::new(false);
static HAS_FAILED: AtomicBool = AtomicBool::new(false);

pub fn catch_ctrl_c() {
    // Without a handler, Ctrl-C still ends the process.
    _ = ctrlc::set_handler(|| {
        let running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if let Some(interrupt) = running {
            interrupt.raise();
            if IS_INTERACTIVE.load(Relaxed) {
                return;
            }
            thread::sleep(GRACE);
        }
        end("interrupted".to_owned(), 130);
    });
}

/// From now on, Ctrl-C raises this interrupt.
pub fn on_ctrl_c(interrupt: Interrupt) {
    *RUNNING.lock().unwrap_or_else(PoisonError::into_inner) = Some(interrupt);
}

/// Ends the process if it outlives the timeout.
pub fn after(timeout: Option<Duration>) {
    let Some(timeout) = timeout else { return };
    _ = thread::Builder::new().spawn(move || {
        thread::sleep(timeout.saturating_add(GRACE));
        end(format!("the time limit of {} s was reached", timeout.as_secs_f64()), 3);
    });
}

/// At a prompt, Ctrl-C and the timeout stop only the entry, never the process.
pub fn set_interactive(is_interactive: bool) {
    IS_INTERACTIVE.store(is_interactive, Relaxed);
}

/// Edits a line. An exit meanwhile would leave the terminal raw, and Ctrl-C arrives as a key.
pub fn editing(edit: impl FnOnce() -> rustyline::Result<String>) -> rustyline::Result<String> {
    let was_interactive = IS_INTERACTIVE.swap(true, Relaxed);
    let line = edit();
    set_interactive(was_interactive);
    if let Err(ReadlineError::Interrupted) = line {
        end("interrupted".to_owned(), 130);
    }
    line
}

pub fn note_failed_check() {
    HAS_FAILED.store(true, Relaxed);
}

/// Ends the process with the status that it has earned so far.
pub fn quietly() -> ! {
    terminal::clear_progress();
    process::exit(HAS_FAILED.load(Relaxed).into())
}

fn end(message: String, status: i32) {
    if IS_INTERACTIVE.load(Relaxed) {
        return;
    }
    // Standard error may be blocked too.
    _ = thread::Builder::new().spawn(move || terminal::remark(&format!("  × {message}")));
    thread::sleep(Duration::from_millis(50));
    process::exit(status);
}
