//! `kalmar mllego`: solve, draw, play and convert.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};
use kalmar::Diagnostic;
use kalmar::internal::mllego::{self, Bricks, Notation, Screen, Table};
use kalmar::internal::{Fault, Limits, Sources};
use rustyline::error::ReadlineError;
use serde_json::json;

use crate::files::{self, Source};
use crate::options::{Format, Options};
use crate::{player, stop, terminal};

const EXAMPLES: &str = "\
Examples:
  kalmar mllego solve 'a, a -o b |- b'
  kalmar mllego solve --proof=latex --file problem.p
  kalmar mllego draw '~red / [red, blue] / ~blue' -o bricks.svg
  kalmar mllego convert 'a * b |- b * a'
  kalmar mllego play";

/// Enough for the limits to be looked at.
const LINE_WORK: u64 = 1 << 16;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Say whether the puzzle can be won, with the moves or the reason
    Solve {
        #[command(flatten)]
        input: Input,
        /// Give a sequent proof in place of the moves
        #[arg(long, value_name = "NOTATION", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
        proof: Option<Proof>,
    },
    /// Draw the bricks, in the terminal or as SVG
    Draw {
        #[command(flatten)]
        input: Input,
        /// Write the picture to this file
        #[arg(short, long, value_name = "FILE.svg")]
        output: Option<PathBuf>,
    },
    /// Play the puzzle; without one, the built-in levels
    Play {
        #[command(flatten)]
        input: Input,
        /// Start at this built-in level
        #[arg(long, value_name = "N", conflicts_with_all = ["puzzle", "file"])]
        level: Option<usize>,
    },
    /// Write a model as a sequent, and a sequent or problem file as a model
    Convert {
        #[command(flatten)]
        input: Input,
    },
}

#[derive(clap::Args)]
struct Input {
    /// A model (`~a / [a, ~b] / b`), a sequent (`a, a -o b |- b`) or an LLTP problem
    #[arg(value_name = "INPUT")]
    puzzle: Option<String>,
    /// Read the puzzle from this file; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "puzzle")]
    file: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Proof {
    Text,
    Latex,
}

type Result<T = ()> = std::result::Result<T, Fault>;

/// Runs the subcommand, and returns the exit status.
pub fn run(args: Args, options: &Options) -> u8 {
    let has_prompt = matches!(args.action, Action::Play { .. }) && io::stdin().is_terminal();
    if !has_prompt {
        stop::after(options.timeout);
    }
    let json = options.format == Format::Json;
    let mut command = Command { sources: Sources::default(), limits: options.limits(), json, has_prompt };
    let result = command.run(args.action);
    terminal::status(result.map_err(|fault| Diagnostic::new([fault], &command.sources)))
}

struct Command {
    sources: Sources,
    limits: Limits,
    json: bool,
    has_prompt: bool,
}

impl Command {
    fn run(&mut self, action: Action) -> Result {
        self.limits.start();
        match action {
            Action::Solve { input, proof } => {
                let notation =
                    proof.map(|proof| if let Proof::Text = proof { Notation::Text } else { Notation::Latex });
                let solution = mllego::solve(&self.read(input)?, notation, &mut self.limits)?;
                print(&if self.json { solution.json().to_string() } else { solution.text() })
            }
            Action::Convert { input } => {
                let text = mllego::convert(&self.read(input)?)?;
                self.print_text(text)
            }
            Action::Draw { input, output: None } => {
                let screen = if self.json { Screen::default() } else { screen() };
                let text = mllego::sketch(&self.read(input)?, screen, &mut self.limits)?;
                self.print_text(text)
            }
            Action::Draw { input, output: Some(path) } => {
                if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
                    let fault =
                        Fault::new(format!("cannot write {}: bricks are drawn as SVG", path.display()));
                    return Err(fault.hint(format!("write `-o {}`", path.with_extension("svg").display())));
                }
                let picture = mllego::svg(&self.read(input)?, &mut self.limits)?;
                files::replace(&path, picture.as_bytes())
                    .map_err(|error| Fault::new(format!("cannot write {}: {error}", path.display())))
            }
            Action::Play { input: Input { puzzle: None, file: None }, level } => {
                self.play(Table::at_level(level.unwrap_or(1))?)
            }
            Action::Play { input, .. } => {
                let table = Table::with_puzzle(self.read(input)?);
                self.play(table)
            }
        }
    }

    fn read(&mut self, input: Input) -> Result<Bricks> {
        let Source { name, text } = match (input.puzzle, input.file) {
            (Some(puzzle), _) => Source { name: "input".to_owned(), text: puzzle },
            (None, Some(path)) => files::read(&path)?,
            (None, None) => {
                let hint = "give one in quotes, such as 'a, a -o b |- b', or use --file FILE, or --file - for standard input";
                return Err(Fault::new("there is no puzzle").hint(hint));
            }
        };
        let source = self.sources.add(&name, &text)?;
        mllego::parse(&self.sources, source, &mut self.limits)
    }

    fn print_text(&self, text: String) -> Result {
        print(&if self.json { json!(text).to_string() } else { text })
    }

    fn play(&mut self, mut table: Table) -> Result {
        stop::set_interactive(self.has_prompt);
        table.screen = screen();
        print(&table.welcome(&mut self.limits))?;
        while !table.is_over() {
            // The table answers in spite of a limit or Ctrl-C, but only a prompt goes on after one.
            if !self.has_prompt {
                self.limits.tick(LINE_WORK)?;
            }
            let line = match player::read("mllego> ") {
                Ok(line) => line,
                Err(ReadlineError::Interrupted) => "show".to_owned(),
                Err(_) => break,
            };
            if self.has_prompt {
                self.limits.start();
            }
            table.screen = screen();
            print(&table.answer(&line, &mut self.limits))?;
        }
        Ok(())
    }
}

fn print(text: &str) -> Result {
    terminal::print(text).map_err(terminal::unwritable)
}

fn screen() -> Screen {
    let columns = console::Term::stdout().size_checked().map(|(_, columns)| usize::from(columns));
    Screen { columns, colour: terminal::has_colour(io::stdout()) }
}
