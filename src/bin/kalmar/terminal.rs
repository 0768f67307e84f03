//! Results to standard output; diagnostics, remarks and progress to standard error.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, process};

use indicatif::{ProgressBar, ProgressStyle};
use kalmar::internal::{Fault, MAX_SOURCE_BYTES, Sources};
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
        Output::Failure(diagnostic) => report(&diagnostic),
        _ => {}
    }
    Ok(())
}

/// A line of results. Once nobody reads them, the process ends quietly.
pub fn print(text: &str) -> io::Result<()> {
    if *RESULTS_ARE_SEEN {
        clear_progress();
    }
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            clear_progress();
            process::exit(0)
        }
        result => result,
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
    unplaced(Fault::new(format!("cannot write the output: {error}")))
}

/// A player's answer; `None` at the end of the input, or after Ctrl-C at a terminal.
pub fn ask(prompt: &str) -> Option<String> {
    clear_progress();
    if !io::stdin().is_terminal() {
        let mut bytes = vec![];
        let length = io::stdin().lock().take(MAX_SOURCE_BYTES as u64).read_until(b'\n', &mut bytes).ok()?;
        return (length > 0)
            .then(|| String::from_utf8_lossy(&bytes).trim_end_matches(['\r', '\n']).to_owned());
    }
    let config = rustyline::Config::builder().behavior(rustyline::Behavior::PreferTerm).build();
    let answer = stop::editing(|| rustyline::DefaultEditor::with_config(config)?.readline(prompt));
    clear_progress();
    answer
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
