//! `kalmar mllego`: solve, draw, play and convert.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use clap::{Subcommand, ValueEnum};
use kalmar::internal::mllego::{self, Bricks, Notation};
use kalmar::internal::{Cause, Diagnostic, Fault, Limits, MAX_SOURCE_BYTES, Sources, decode};
use serde_json::json;

const EXAMPLES: &str = "\
Examples:
  kalmar mllego solve 'a, a -o b |- b'
  kalmar mllego solve --proof=latex --file problem.p
  kalmar mllego draw '~red / [red, blue] / ~blue' -o bricks.svg
  kalmar mllego convert 'a * b |- b * a'
  kalmar mllego play";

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
pub fn run(args: Args, json: bool, limits: Limits) -> u8 {
    let mut command = Command { sources: Sources::default(), limits, json };
    let Err(fault) = command.run(args.action) else { return 0 };
    let status = match fault.cause() {
        Cause::Limit => 3,
        Cause::Interrupted => 130,
        _ => 2,
    };
    let diagnostic = Diagnostic::new([fault], &command.sources);
    _ = writeln!(io::stderr(), "{}", diagnostic.render(has_colour(io::stderr())));
    status
}

struct Command {
    sources: Sources,
    limits: Limits,
    json: bool,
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
        }
    }

    fn read(&mut self, input: Input) -> Result<Bricks> {
        let (name, text) = match (input.puzzle, input.file) {
            (Some(puzzle), _) => ("input".to_owned(), puzzle),
            (None, Some(path)) => read_file(&path)?,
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
}

fn read_file(path: &Path) -> Result<(String, String)> {
    let piped = path == Path::new("-");
    let name = if piped { "standard input".to_owned() } else { path.display().to_string() };
    let mut bytes = vec![];
    let mut read = |from: &mut dyn Read| from.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes);
    let result =
        if piped { read(&mut io::stdin()) } else { File::open(path).and_then(|mut file| read(&mut file)) };
    result.map_err(|error| Fault::new(format!("cannot read {name}: {error}")))?;
    let text = decode(&name, &bytes)?;
    Ok((name, text))
}

fn print(text: &str) -> Result {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        result => result.map_err(|error| Fault::new(format!("cannot write the output: {error}"))),
    }
}

fn has_colour(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
