//! Results to standard output; diagnostics, remarks and progress to standard error.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use kalmar::internal::{Fault, Sources};
use kalmar::{Cause, Diagnostic, Output, Progress};

use crate::stop;

/// How long the terminal stays silent before a progress bar shows.
const PATIENCE: Duration = Duration::from_millis(500);

/// The progress bar, if it shows, and when the terminal was last written to.
static BAR: LazyLock<Mutex<(Option<ProgressBar>, Instant)>> =
    LazyLock::new(|| Mutex::new((None, Instant::now())));
static RESULTS_ARE_SEEN: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());
static BAR_IS_SEEN: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal());

pub fn has_colour(stream: impl IsTerminal) -> bool {
    stream.is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

pub fn show(output: Output) -> io::Result<()> {
    match output {
        Output::Result(text) => return print(&text),
        Output::Remark(text) => remark(&text),
        Output::Failure(diagnostic) => {
            stop::note_failed_check();
            report(&diagnostic);
        }
        _ => {}
    }
    Ok(())
}

/// A line of results. Once nobody reads them, the process ends quietly.
pub fn print(text: &str) -> io::Result<()> {
    unless_closed(write(text))
}

/// The same, but a closed pipe is an error like any other.
pub fn write(text: &str) -> io::Result<()> {
    if *RESULTS_ARE_SEEN {
        clear_progress();
    }
    writeln!(io::stdout(), "{text}")
}

/// The result of a write, unless it says that the reader has gone: that ends the process quietly.
pub fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => stop::quietly(),
        written => written,
    }
}

/// A line on standard error. If that cannot be written, the exit status still tells.
pub fn remark(text: &str) {
    clear_progress();
    _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

pub fn report(diagnostic: &Diagnostic) {
    if diagnostic.cause() == Cause::Interrupted && *BAR_IS_SEEN {
        // The diagnostic covers the `^C` that the terminal has echoed.
        clear_progress();
        _ = io::stderr().write_all(b"\r");
    }
    remark(&diagnostic.render(has_colour(io::stderr())));
}

/// Reports a failure, and gives the exit status.
pub fn status(result: Result<(), Diagnostic>) -> u8 {
    clear_progress();
    match result.inspect_err(report).map_err(|diagnostic| diagnostic.cause()) {
        Ok(()) => 0,
        Err(Cause::Check) => 1,
        Err(Cause::Limit) => 3,
        Err(Cause::Interrupted) => 130,
        Err(_) => 2,
    }
}

/// A fault that points into no source.
pub fn unplaced(fault: Fault) -> Diagnostic {
    Diagnostic::new([fault], &Sources::default())
}

pub fn unwritten(error: io::Error) -> Diagnostic {
    unplaced(unwritable(error))
}

pub fn unwritable(error: io::Error) -> Fault {
    Fault::new(format!("cannot write the output: {error}"))
}

pub fn progress(Progress { elapsed, unit, done, total, .. }: Progress) {
    if !*BAR_IS_SEEN || elapsed < PATIENCE {
        return;
    }
    let (bar, written) = &mut *bar();
    if written.elapsed() < PATIENCE {
        return;
    }
    let bar = bar.get_or_insert_with(ProgressBar::new_spinner);
    let template = match total {
        Some(_) => "{spinner} {prefix} [{bar:24}] {human_pos} of {human_len} {msg}",
        None if done > 0 => "{spinner} {prefix} {human_pos} {msg}",
        None => "{spinner} {prefix}",
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ");
    bar.set_style(style);
    bar.update(|state| {
        state.set_len(total.unwrap_or(0));
        state.set_pos(done);
    });
    bar.set_prefix(format!("{:.1} s", elapsed.as_secs_f64()));
    bar.set_message(unit);
    // The bar leaves the cursor in the last column, where an echoed `^C` would start a new line.
    _ = io::stderr().write_all(b"\r");
}

/// Takes the progress bar away, before anything else is written where it is.
pub fn clear_progress() {
    if *BAR_IS_SEEN {
        let (bar, written) = &mut *bar();
        bar.take().inspect(|bar| bar.finish_and_clear());
        *written = Instant::now();
    }
}

fn bar() -> MutexGuard<'static, (Option<ProgressBar>, Instant)> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}
