//! The `kalmar` command.

mod cache;
mod diff;
mod driver;
mod files;
mod fmt;
mod git;
mod lsp;
mod memory;
mod mllego;
mod options;
#[cfg(target_os = "linux")]
mod pages;
mod player;
mod repl;
mod run;
mod signals;
mod stderr;
mod stop;
mod terminal;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use self::driver::Change;
use self::options::{Format, Options, Settings};

const EXAMPLES: &str = "\
Examples:
  kalmar                                      open the prompt
  kalmar -e 'lego(s, h<=2) v nim(3)'          who wins, and how
  kalmar rules.kal -i                         run a file, then open the prompt
  kalmar rules.kal --set N=500 --format json  run it with another `let N`
  kalmar diff old.kal new.kal                 what a change of the rules does
  kalmar mllego solve 'a, a -o b |- b'        solve a brick puzzle

Exit status:
  0 fine, 1 a check failed or a difference was found, 2 an error,
  3 a limit was reached, 130 interrupted";

#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES, disable_help_subcommand = true, args_override_self = true)]
#[command(override_usage = "kalmar [OPTIONS] [FILE]... [-e SOURCE]...\n       kalmar [OPTIONS] COMMAND ...")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Args,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Compare the games of two files, or of one and its past in git
    Diff {
        #[command(flatten)]
        args: diff::Args,
        #[command(flatten)]
        settings: Settings,
    },
    /// Serve an editor by the Language Server Protocol, on standard input and output
    Lsp(lsp::Args),
    /// Solve, draw and play MLL-EGO, the linear-logic brick puzzle
    Mllego(mllego::Args),
    /// Give files the usual indentation and spacing
    Fmt(fmt::Args),
    /// Print a script that completes this command in a shell
    Completions { shell: Shell },
}

fn main() {
    memory::share_arenas();
    signals::catch(stop::interrupt);
    let mut line = std::env::args_os().collect();
    let change = Change::take(&mut line);
    stop::exit(match Arguments::try_parse_from(line) {
        Ok(arguments) => perform(arguments, change),
        Err(mistake) if mistake.use_stderr() => refuse(&mistake),
        Err(help) => terminal::status(terminal::unless_closed(help.print()).map_err(terminal::unwritten)),
    })
}

/// Returns the exit status.
fn perform(Arguments { command, run, mut options }: Arguments, change: Option<Change>) -> u8 {
    let conflict = match command {
        Some(_) if run.are_given() => Some("files, -e, -i and --plan do not go with a command"),
        Some(Command::Lsp(_)) if options.cache.is_some() || !options.settings.set.is_empty() => {
            Some("--set and --cache do not go with `lsp`")
        }
        Some(Command::Mllego(_)) if options.cache.is_some() => Some("--cache does not go with `mllego`"),
        Some(Command::Mllego(_)) if !options.settings.set.is_empty() || options.format == Format::Csv => {
            Some("--set and --format csv do not go with `mllego`")
        }
        _ => None,
    };
    if let Some(message) = conflict {
        return refuse(&Arguments::command().error(ErrorKind::ArgumentConflict, message));
    }
    terminal::paint_results(options.format == Format::Text);
    match command {
        None => run::run(run, &options),
        Some(Command::Diff { args, settings }) => {
            options.settings.set.extend(settings.set);
            diff::run(args, change, &options)
        }
        Some(Command::Lsp(_)) => lsp::run(&options),
        Some(Command::Mllego(args)) => mllego::run(args, &options),
        Some(Command::Fmt(args)) => fmt::run(args),
        Some(Command::Completions { shell }) => completions(shell),
    }
}

/// Without colours, since the message quotes the arguments.
fn refuse(mistake: &clap::Error) -> u8 {
    terminal::remark(mistake.to_string().trim_end());
    2
}

fn completions(shell: Shell) -> u8 {
    let mut script = vec![];
    clap_complete::generate(shell, &mut Arguments::command(), "kalmar", &mut script);
    terminal::status(
        terminal::print(String::from_utf8_lossy(&script).trim_end()).map_err(terminal::unwritten),
    )
}
