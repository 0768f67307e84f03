//! `kalmar mllego`: solve, draw, play and convert.

use std::fs::{self, File};
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::{Subcommand, ValueEnum};
use kalmar::internal::mllego::{self, Bricks, Notation, Screen, Table};
use kalmar::internal::{Diagnostic, Fault, Limits, MAX_SOURCE_BYTES, Sources, decode};
use rustyline::error::ReadlineError;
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
pub fn run(args: Args, json: bool, limits: Limits) -> u8 {
    let mut command = Command { sources: Sources::default(), limits, json };
    let Err(fault) = command.run(args.action) else { return 0 };
    crate::terminal::status(Err(Diagnostic::new([fault], &command.sources)))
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
                replace(&path, &picture)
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

    fn play(&mut self, mut table: Table) -> Result {
        let mut editor =
            io::stdin().is_terminal().then(rustyline::DefaultEditor::new).and_then(|editor| editor.ok());
        crate::stop::set_interactive(editor.is_some());
        table.screen = screen();
        print(&table.welcome(&mut self.limits))?;
        while !table.is_over()
            && let Some(line) = next_line(editor.as_mut())
        {
            self.limits.start();
            table.screen = screen();
            print(&table.answer(&line, &mut self.limits))?;
        }
        Ok(())
    }
}

/// None at the end of the input.
fn next_line(editor: Option<&mut rustyline::DefaultEditor>) -> Option<String> {
    let Some(editor) = editor else {
        let mut bytes = vec![];
        let length = io::stdin().lock().take(MAX_SOURCE_BYTES as u64).read_until(b'\n', &mut bytes).ok()?;
        return (length > 0).then(|| String::from_utf8_lossy(&bytes).into_owned());
    };
    match editor.readline("mllego> ") {
        Ok(line) => {
            _ = editor.add_history_entry(&line);
            Some(line)
        }
        Err(ReadlineError::Interrupted) => Some("show".to_owned()),
        Err(_) => None,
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

/// Writes beside the file and then renames, so that a failure leaves the old file whole.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let temporary = path.with_extension(format!("{}.tmp", std::process::id()));
    fs::write(&temporary, text)
        .and_then(|()| fs::rename(&temporary, path))
        .inspect_err(|_| _ = fs::remove_file(&temporary))
}

fn print(text: &str) -> Result {
    crate::terminal::print(text).map_err(|error| Fault::new(format!("cannot write the output: {error}")))
}

fn has_colour(stream: impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

fn screen() -> Screen {
    let columns = console::Term::stdout().size_checked().map(|(_, columns)| usize::from(columns));
    Screen { columns, colour: has_colour(io::stdout()) }
}
