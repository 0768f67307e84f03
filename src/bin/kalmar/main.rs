//! The `kalmar` command.

mod mllego;

use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand, ValueEnum};
use kalmar::internal::Limits;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Programs to run
    files: Vec<String>,
    /// Source to run after the files
    #[arg(short, allow_hyphen_values = true)]
    e: Vec<String>,
    /// Replace the value of a top-level `let`
    #[arg(long, value_name = "NAME=EXPR")]
    set: Vec<String>,
    /// `plain` uses the definitions alone
    #[arg(long, default_value = "auto")]
    engine: String,
    /// How many threads may work at once
    #[arg(long, default_value = "1")]
    threads: usize,
    /// How results are printed
    #[arg(long, global = true, value_enum, default_value = "text")]
    format: Format,
    /// Stop after this many seconds
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Stop at this much memory, such as 512M or 2G
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    max_memory: Option<u64>,
}

#[derive(Subcommand)]
enum Command {
    /// Solve, draw and play MLL-EGO, the linear-logic brick puzzle
    Mllego(mllego::Args),
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let mut limits = Limits::default();
    (limits.timeout, limits.max_memory) = (arguments.timeout, arguments.max_memory);
    if let Some(Command::Mllego(args)) = arguments.command {
        return ExitCode::from(mllego::run(args, arguments.format == Format::Json, limits));
    }
    let mut session = kalmar::Session::builder()
        .format(if arguments.format == Format::Json { kalmar::Format::Json } else { kalmar::Format::Text })
        .engine(if arguments.engine == "plain" { kalmar::Engine::Plain } else { kalmar::Engine::Auto })
        .threads(arguments.threads)
        .timeout(arguments.timeout.unwrap_or(Duration::MAX))
        .max_memory(arguments.max_memory.unwrap_or(4 << 30))
        .output(|output| {
            match output {
                kalmar::Output::Result(text) => println!("{text}"),
                kalmar::Output::Remark(text) => eprintln!("{text}"),
                kalmar::Output::Failure(diagnostic) => eprintln!("{diagnostic}"),
                _ => {}
            }
            Ok(())
        })
        .build();
    for (name, value) in arguments.set.iter().filter_map(|setting| setting.split_once('=')) {
        session.set(name, value).ok();
    }
    let files = arguments.files.iter().map(|name| (&**name, std::fs::read_to_string(name).expect("a file")));
    for (name, source) in files.chain(arguments.e.into_iter().map(|source| ("-e", source))) {
        if let Err(diagnostic) = session.run(name, &source) {
            eprintln!("{diagnostic}");
            return ExitCode::from(diagnostic.cause() as u8 + 1);
        }
    }
    ExitCode::SUCCESS
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a number of seconds")
}

fn size(text: &str) -> Result<u64, &'static str> {
    let units = [('K', 10), ('M', 20), ('G', 30)];
    let unit = units.into_iter().find_map(|(unit, shift)| Some((text.strip_suffix(unit)?, shift)));
    let (digits, shift) = unit.unwrap_or((text, 0));
    digits
        .parse::<u64>()
        .ok()
        .and_then(|amount| amount.checked_mul(1 << shift))
        .ok_or("give a size such as 512M")
}
