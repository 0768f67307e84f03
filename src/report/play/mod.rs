//! `play`: a match against a perfect opponent.

mod choice;
mod strategy;
mod typed;

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use self::choice::Answer;
pub use self::strategy::strategy;
use super::summary::change;
use crate::diagnostic::{Fault, Result, printable};
use crate::io::{Format, Output};
use crate::render::colour::Paint;
use crate::render::words::{COLUMNS, flowed_move, flowed_source, paragraph};
use crate::solve::{BAD, GOOD, Measure, Solver};
use crate::theory::{Compound, Play};
use crate::value::Value;

const HELP: &str = "Choose a move by its number, or type the position that it leaves. Also: hint, undo, pass (I open), quit.";

struct Match<'a> {
    solver: &'a mut Solver,
    play: Play,
    /// Every position so far.
    line: Vec<Value>,
    /// How long the line was at each of the player's earlier turns.
    turns: Vec<usize>,
}

pub fn play(solver: &mut Solver, arguments: &[Option<Value>]) -> Result<Value> {
    let position = solver.position(arguments[0].unwrap_or(Value::EMPTY))?;
    let (position, play) = (solver.heap.keep(position)?, solver.play(arguments[1]));
    if solver.io.ask.is_none() {
        return Err(Fault::new("`play` needs a player, and there is no input to read moves from").hint(
            "run it at the prompt, or with `kalmar -e 'play(nim(3, 5, 7))'`; `line(g)` gives a perfect match",
        ));
    }
    // If the opponent cannot solve the game, the player should learn that before thinking.
    solver.value(position, Measure::Outcome(play))?;
    let mut game = Match { solver, play, line: vec![position], turns: vec![] };
    let winner = game.run()?;
    if game.solver.io.format == Format::Json {
        let line =
            game.line.iter().map(|&position| game.solver.source(position)).collect::<Result<Vec<_>>>()?;
        game.solver.say(Output::Result(json!({"winner": winner, "line": line}).to_string()))?;
    }
    Ok(Solver::NOTHING)
}

/// How a compound is played, to follow "In this compound".
pub fn rule(kind: Compound) -> String {
    let components = match kind {
        Compound::Disjunctive | Compound::Diminished => "one component",
        Compound::Conjunctive => "every component",
        Compound::Continued => "every component that has not ended",
        Compound::Selective | Compound::Shortened => "one or more components",
    };
    format!(
        "a move is made in {components}, until {} ended",
        if kind.is_short() { "any has" } else { "all have" }
    )
}

/// A move after some words, or if that is too long for a line, under them.
pub fn introduced(words: &str, change: &str) -> String {
    let change = printable(change);
    match words.width() + 1 + change.width() > COLUMNS {
        true => format!("{words}\n{}", flowed_move("    ", &change)),
        false => format!("{words} {change}"),
    }
}

impl Match<'_> {
    /// The winner, unless the match is left.
    fn run(&mut self) -> Result<Option<&'static str>> {
        let goal = if self.play == Play::Normal { "wins" } else { "loses" };
        self.say(&format!("You move first, and whoever moves last {goal}. {HELP}"))?;
        loop {
            let position = self.position();
            if self.solver.has_ended(position)? {
                return self.end(self.play == Play::Misere);
            }
            let shown = Paint(self.solver.io.colour).bold(&flowed_source("", &self.spelled(position)));
            self.show(format!("\n{shown}"))?;
            match self.choose(position)? {
                Answer::Move(option) => {
                    self.turns.push(self.line.len());
                    self.make("You", option)?;
                }
                Answer::Pass => self.turns.push(self.line.len()),
                Answer::Undo => {
                    match self.turns.pop() {
                        Some(length) => self.line.truncate(length),
                        None => self.say("There is no move to take back.")?,
                    }
                    continue;
                }
                Answer::Back => continue,
                Answer::Quit => return Ok(None),
            }
            let (position, play) = (self.position(), self.play);
            match self.solver.guarded(|solver| strategy(solver, position, play))? {
                Some(option) => self.make("I", option)?,
                None => return self.end(play == Play::Normal),
            }
        }
    }

    fn position(&self) -> Value {
        self.line[self.line.len() - 1]
    }

    fn make(&mut self, who: &str, option: Value) -> Result<()> {
        let words = change(self.solver, self.position(), option)?;
        self.line.push(option);
        self.show(introduced(&format!("{who} play"), &words))
    }

    fn end(&mut self, player_wins: bool) -> Result<Option<&'static str>> {
        self.say(&format!("No move is left. {} win.", if player_wins { "You" } else { "I" }))?;
        Ok(Some(if player_wins { "player" } else { "kalmar" }))
    }

    fn hint(&mut self) -> Result<()> {
        let (position, play) = (self.position(), self.play);
        let verdict = match self.solver.value(position, Measure::Outcome(play))? {
            BAD => "You can win",
            GOOD => "Every move loses against perfect play; try",
            _ => "You can keep the draw",
        };
        let option = self.solver.guarded(|solver| strategy(solver, position, play))?.unwrap_or(position);
        let words = change(self.solver, position, option)?;
        self.show(introduced(&format!("{verdict}:"), &words))
    }

    fn spelled(&mut self, position: Value) -> String {
        match position {
            Value::EMPTY => "0".to_owned(),
            _ => printable(&self.solver.source(position).unwrap_or_else(|_| self.solver.brief(position))),
        }
    }

    fn say(&mut self, words: &str) -> Result<()> {
        self.show(paragraph(&printable(words)))
    }

    /// In a format for programs, the talk is kept apart from the results.
    fn show(&mut self, text: String) -> Result<()> {
        let is_text = self.solver.io.format == Format::Text;
        self.solver.say(if is_text { Output::Result(text) } else { Output::Remark(text) })
    }
}
