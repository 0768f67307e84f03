//! `kalmar mllego`: solve, draw, play and convert.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::{Subcommand, ValueEnum};
use kalmar::mllego::{Conversation, Kit, Notation, Puzzle, Screen};
use kalmar::{Diagnostic, Source};
use rustyline::error::ReadlineError;
use serde_json::json;

use crate::options::{Format, Options};
use crate::{files, player, stop, terminal};

const EXAMPLES: &str = "\
Examples:
  kalmar mllego solve 'a, a -o b |- b'
  kalmar mllego solve --proof=latex --file problem.p
  kalmar mllego draw '~red / [red, blue] / ~blue' -o bricks.svg
  kalmar mllego draw --net 'a * b |- b * a' -o net.tikz
  kalmar mllego convert 'a * b |- b * a'
  kalmar mllego play";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Say whether the puzzle can be won, with the moves or the reason
    Solve {
        #[command(flatten)]
        input: Input,
        /// Give a sequent proof in place of the moves
        #[arg(long, value_name = "NOTATION", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
        proof: Option<ProofStyle>,
        /// Make the proof one-sided, even of a two-sided sequent
        #[arg(long, requires = "proof")]
        one_sided: bool,
    },
    /// Draw the bricks or the proof net, in the terminal or to a file
    Draw {
        #[command(flatten)]
        input: Input,
        /// Draw the proof net of a win in place of the bricks
        #[arg(long)]
        net: bool,
        /// Write the picture to this file: .svg, or for a net also .tikz
        #[arg(short, long, value_name = "FILE")]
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
enum ProofStyle {
    Text,
    Latex,
}

/// Runs the subcommand, and returns the exit status.
pub fn run(args: Args, options: &Options) -> u8 {
    let has_prompt = matches!(args.task, Task::Play { .. }) && io::stdin().is_terminal();
    let mut kit = options.builder().mllego();
    if !has_prompt {
        stop::after(options.timeout);
        kit = kit.in_one_run();
    }
    stop::on_ctrl_c(kit.interrupt());
    terminal::status(perform(args.task, &kit, options.format == Format::Json, has_prompt))
}

fn perform(task: Task, kit: &Kit, json: bool, has_prompt: bool) -> Result<(), Diagnostic> {
    let print_text = |text: String| print(&if json { json!(text).to_string() } else { text });
    match task {
        Task::Solve { input, proof, one_sided } => {
            let notation = proof.map(|style| match style {
                ProofStyle::Text => Notation::Text,
                ProofStyle::Latex => Notation::Latex,
            });
            let puzzle = input.read(kit)?;
            let solution = if one_sided { puzzle.one_sided() } else { puzzle }.solve(notation)?;
            print(&if json { solution.json() } else { solution.to_string() })
        }
        Task::Convert { input } => print_text(input.read(kit)?.convert()?),
        Task::Draw { input, net, output: None } => {
            let (puzzle, screen) = (input.read(kit)?, if json { Screen::default() } else { screen() });
            print_text(if net { puzzle.net()?.sketch(screen) } else { puzzle.sketch(screen) }?)
        }
        Task::Draw { input, net, output: Some(path) } => {
            let unwritable = |why: &str, hint: Option<&str>| {
                Diagnostic::error(format!("cannot write {}: {why}", path.display()), hint)
            };
            let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            let picture = match (&*extension, net) {
                ("svg", false) => input.read(kit)?.svg()?,
                ("svg", true) => input.read(kit)?.net()?.svg(),
                ("tikz", true) => input.read(kit)?.net()?.tikz()?,
                _ => {
                    let why =
                        if net { "a proof net is drawn as SVG or TikZ" } else { "bricks are drawn as SVG" };
                    return Err(unwritable(
                        why,
                        Some(&format!("write `-o {}`", path.with_extension("svg").display())),
                    ));
                }
            };
            files::DISK
                .replace(&path, picture.as_bytes())
                .map_err(|error| unwritable(&error.to_string(), None))
        }
        Task::Play { input: Input { puzzle: None, file: None }, level } => {
            play(Conversation::at_level(kit, level.unwrap_or(1))?, kit, has_prompt)
        }
        Task::Play { input, .. } => play(Conversation::new(input.read(kit)?), kit, has_prompt),
    }
}

impl Input {
    fn read(self, kit: &Kit) -> Result<Puzzle, Diagnostic> {
        let Source { name, text } = match (self.puzzle, self.file) {
            (Some(puzzle), _) => Source::new("input", puzzle),
            (None, Some(path)) => files::read(&path)?,
            (None, None) => {
                let hint = "give one in quotes, such as 'a, a -o b |- b', or use --file FILE, or --file - for standard input";
                return Err(Diagnostic::error("there is no puzzle", Some(hint)));
            }
        };
        Puzzle::read(kit, &name, &text)
    }
}

fn play(mut game: Conversation, kit: &Kit, has_prompt: bool) -> Result<(), Diagnostic> {
    stop::set_interactive(has_prompt);
    print(&game.welcome(screen()))?;
    while !game.is_over() {
        // The game answers in spite of a limit or Ctrl-C, but only a prompt goes on after one.
        if !has_prompt {
            kit.check()?;
        }
        let line = match player::read("mllego> ") {
            Ok(line) => line,
            Err(ReadlineError::Interrupted) => "show".to_owned(),
            Err(_) => break,
        };
        print(&game.answer(&line, screen()))?;
    }
    Ok(())
}

fn print(text: &str) -> Result<(), Diagnostic> {
    terminal::print(text).map_err(terminal::unwritten)
}

fn screen() -> Screen {
    Screen { columns: terminal::columns(), colour: terminal::are_results_painted() }
}
