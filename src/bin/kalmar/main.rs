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
    command: Command,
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
    let Command::Mllego(args) = arguments.command;
    ExitCode::from(mllego::run(args, arguments.format == Format::Json, limits))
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
