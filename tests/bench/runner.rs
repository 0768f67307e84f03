//! The benchmark: `cargo bench`, or `cargo bench -- NAME...` for the rows whose names hold one of these.
//!
//! `--small` takes tiny sizes, to try the benchmark itself; `--timeout=SECONDS` bounds each run of Kalmar.
//! Only a wrong or missing answer makes it fail, since times depend on what else the machine is doing.

#[path = "../suite/lsp/client.rs"]
mod client;
mod rows;
mod typing;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, io};

use indexmap::IndexSet;
use wait4::Wait4;

use self::rows::{Answer, Cache, Job, Row};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench");
const MIB: f64 = (1 << 20) as f64;
/// A job runs once in each round, until it has taken so long, and its best time counts. A machine's speed
/// drifts, and rounds give both sides of a ratio the same chances.
const ROUNDS: usize = 5;
const PATIENCE: Duration = Duration::from_secs(10);

const HEADER: &str = "\
Times are the processor's, and for two threads and for a keystroke the clock's.

| row                       | against                |  time, s |  its, s |  ratio |     MiB | its MiB |  ratio |
| ------------------------- | ---------------------- | -------: | ------: | -----: | ------: | ------: | -----: |";

fn main() -> ExitCode {
    let (options, filters): (Vec<_>, Vec<_>) = env::args().skip(1).partition(|word| word.starts_with('-'));
    let is_known =
        |option: &&String| matches!(&***option, "--bench" | "--small") || option.starts_with("--timeout=");
    // `cargo test --benches` does not pass `--bench`.
    let is_small = options.contains(&"--small".into()) || !options.contains(&"--bench".into());
    let mut rows = rows::rows(is_small);
    let names: Vec<_> = rows.iter().map(|row| row.name.clone()).collect();
    rows.retain(|row| filters.is_empty() || filters.iter().any(|filter| row.name.contains(filter)));
    if rows.is_empty() || !options.iter().all(|option| is_known(&option)) {
        eprintln!("usage: cargo bench -- [--small] [--timeout=SECONDS] [NAME]...\nrows: {}", names.join(" "));
        return ExitCode::FAILURE;
    }
    let timeout = options.into_iter().rfind(|option| option.starts_with("--timeout="));
    if let Err(error) = ["baseline", "expert"].into_iter().try_for_each(build) {
        eprintln!(
            "cannot build the C programs: {error}\nThey need a C compiler: `cc`, or the one that CC names."
        );
        return ExitCode::FAILURE;
    }
    let mut bench = Bench { timeout: timeout.unwrap_or("--timeout=1800".into()), known: HashMap::new() };
    let rounds = if is_small { 1 } else { ROUNDS };
    for round in 1..=rounds {
        eprintln!("round {round} of {rounds}");
        bench.run_round(&rows);
    }
    println!("{HEADER}");
    let mut status = ExitCode::SUCCESS;
    for row in rows {
        let cells = bench.compare(&row).unwrap_or_else(|complaint| {
            status = ExitCode::FAILURE;
            format!("FAILED: {complaint}")
        });
        println!("| {:25} | {:22} | {cells} |", row.name, row.against.label());
    }
    status
}

fn built(program: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(program).with_extension(env::consts::EXE_EXTENSION)
}

fn build(program: &str) -> io::Result<()> {
    let mut compiler = Command::new(env::var_os("CC").unwrap_or("cc".into()));
    compiler.current_dir(FOLDER).args(["-O3", "-march=native", &format!("{program}.c"), "-o"]);
    let status = compiler.arg(built(program)).status()?;
    if status.success() { Ok(()) } else { Err(io::Error::other(status.to_string())) }
}

struct Bench {
    timeout: String,
    /// Several rows may share a job.
    known: HashMap<Job, Result<Measurement, String>>,
}

#[derive(Clone)]
struct Measurement {
    /// The first line of the output.
    answer: String,
    processor: Duration,
    clock: Duration,
    peak_mib: f64,
    /// The clock time of all its runs.
    spent: Duration,
}

impl Measurement {
    fn best(self, next: Self) -> Result<Self, String> {
        if next.answer != self.answer {
            return Err(format!("two runs answer {} and {}", self.answer, next.answer));
        }
        Ok(Self {
            processor: self.processor.min(next.processor),
            clock: self.clock.min(next.clock),
            peak_mib: self.peak_mib.max(next.peak_mib),
            spent: self.spent + next.spent,
            ..self
        })
    }
}

impl Bench {
    fn compare(&self, row: &Row) -> Result<String, String> {
        let (own, other) = (self.known[&row.job].clone()?, self.known[&row.against].clone()?);
        let expected = match &row.answer {
            Answer::Is(text) => (*text).to_owned(),
            Answer::Of(job) => self.known[job].clone()?.answer,
        };
        if own.answer != expected {
            return Err(format!("the answer is {}, not {expected}", own.answer));
        }
        let has_threads = matches!(row.job, Job::Kalmar { threads: 2.., .. });
        let [time, its] =
            [&own, &other].map(|run| if has_threads { run.clock } else { run.processor }.as_secs_f64());
        let (memory, its_memory) = (own.peak_mib, other.peak_mib);
        let times = format!("{time:8.3} | {its:7.3} | {:6.3}", time / its);
        Ok(format!("{times} | {memory:7.1} | {its_memory:7.1} | {:6.2}", memory / its_memory))
    }

    fn run_round(&mut self, rows: &[Row]) {
        let jobs = rows.iter().flat_map(|row| {
            let witness = if let Answer::Of(job) = &row.answer { job } else { &row.against };
            [&row.job, &row.against, witness]
        });
        for job in jobs.collect::<IndexSet<_>>() {
            let run = || self.run(job).map_err(|error| error.to_string());
            let best = match self.known.get(job) {
                None => run(),
                Some(Ok(best)) if best.spent < PATIENCE => run().and_then(|next| best.clone().best(next)),
                Some(_) => continue,
            };
            self.known.insert(job.clone(), best);
        }
    }

    fn run(&self, job: &Job) -> io::Result<Measurement> {
        let (program, arguments) = match job {
            &Job::Typing { lines, renames } => {
                let start = Instant::now();
                let (wait, answer, server) = typing::measure(lines, renames);
                let peak_mib = server.wait4()?.rusage.maxrss as f64 / MIB;
                return Ok(Measurement {
                    answer,
                    processor: wait,
                    clock: wait,
                    peak_mib,
                    spent: start.elapsed(),
                });
            }
            Job::C(program, arguments) => (built(program), arguments.clone()),
            Job::Kalmar { arguments, threads, .. } => {
                let limits = [format!("--threads={threads}"), self.timeout.clone()];
                (env!("CARGO_BIN_EXE_kalmar").into(), [arguments, &limits[..]].concat())
            }
        };
        let mut errors = tempfile::tempfile()?;
        let mut command = Command::new(program);
        command.current_dir(FOLDER).args(arguments).stdin(Stdio::null()).stdout(Stdio::piped());
        let folder = tempfile::tempdir()?;
        if let Job::Kalmar { cache: Some(cache), .. } = job {
            command.arg("--cache").arg(folder.path());
            if *cache == Cache::Filled {
                command.output()?;
            }
        }
        let start = Instant::now();
        let mut child = command.stderr(errors.try_clone()?).spawn()?;
        let output = io::read_to_string(child.stdout.take().expect("the output is piped"))?;
        let (ended, clock) = (child.wait4()?, start.elapsed());
        let first_line = |text: &str| text.lines().next().unwrap_or_default().trim().to_owned();
        if !ended.status.success() {
            io::Seek::rewind(&mut errors)?;
            return Err(io::Error::other(format!(
                "{} {}",
                ended.status,
                first_line(&io::read_to_string(errors)?)
            )));
        }
        let (processor, peak_mib) =
            (ended.rusage.utime + ended.rusage.stime, ended.rusage.maxrss as f64 / MIB);
        Ok(Measurement { answer: first_line(&output), processor, clock, peak_mib, spent: clock })
    }
}
