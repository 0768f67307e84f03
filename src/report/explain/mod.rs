//! `explain`: the working behind a position's values, as a teacher writes it.

mod compound;
mod notation;
mod options;

use serde_json::{Map, json};

use self::notation::{short, spelled};
use super::play::{introduced, strategy};
use super::summary::{change, meaning};
use crate::diagnostic::Result;
use crate::eval::Report;
use crate::render::colour::Paint;
use crate::render::sheet::{Cell, Sheet};
use crate::render::table::long;
use crate::render::words::{COLUMNS, clipped, flowed, flowed_source, paragraph};
use crate::solve::{BAD, Figure, GOOD, Measure, Solver, Tables, letter};
use crate::theory::Play;
use crate::value::Value;

/// How many options or components are listed.
const LISTED: usize = 8;
/// The part of a bare position's budget that one figure may take.
const SHARE: u64 = 2;

struct Explanation {
    position: Value,
    play: Play,
    outcome: Figure<u64>,
    steps: Vec<Step>,
}

enum Step {
    Words(String),
    /// Words, and the move that they introduce.
    Move(&'static str, String),
    /// The left side, and each expression that it equals.
    Equation(String, Vec<String>),
    Table(Listing),
}

struct Listing {
    /// `option` or `component`.
    what: &'static str,
    measures: Vec<Measure>,
    /// Each position with its values, and a remark.
    rows: Vec<(Value, Vec<Figure<u64>>, &'static str)>,
    total: usize,
}

/// Finds values within a budget, and gives up on a measure once it has passed that.
struct Teacher<'a> {
    solver: &'a mut Solver,
    play: Play,
    hopeless: Vec<Measure>,
    steps: Vec<Step>,
}

pub fn explain(solver: &mut Solver, arguments: &[Option<Value>]) -> Result<Value> {
    let position = solver.position(arguments[0].unwrap_or(Value::EMPTY))?;
    let (position, play) = (solver.heap.keep(position)?, solver.play(arguments[1]));
    let mut teacher = Teacher { solver, play, hopeless: vec![], steps: vec![] };
    let outcome = teacher.value(position, Measure::Outcome(play))?;
    match position {
        Value::Compound(pieces) => teacher.compound(position, pieces.kind())?,
        _ => teacher.options(position)?,
    }
    teacher.conclude(position, &outcome)?;
    let steps = teacher.steps;
    Ok(solver.add_report(Explanation { position, play, outcome, steps }))
}

impl Teacher<'_> {
    fn say(&mut self, words: impl Into<String>) {
        self.steps.push(Step::Words(words.into()));
    }

    fn value(&mut self, position: Value, measure: Measure) -> Result<Figure<u64>> {
        let share = if self.hopeless.contains(&measure) { 1 << 10 } else { SHARE };
        let figure =
            self.solver.within_share(share, |solver| Ok(solver.finite_value(position, measure)?.ok()))?;
        self.hopeless.extend((figure == Figure::LeftOut).then_some(measure));
        Ok(figure)
    }

    /// The values of them all, if each has one and they take one budget together.
    fn values(&mut self, positions: &[Value], measure: Measure) -> Result<Option<Vec<u64>>> {
        let share = if self.hopeless.contains(&measure) { 1 << 10 } else { SHARE };
        let all = |solver: &mut Solver| {
            positions.iter().map(|&position| Ok(solver.finite_value(position, measure)?.ok())).collect()
        };
        let figure = self.solver.within_share(share, all)?;
        self.hopeless.extend((figure == Figure::LeftOut).then_some(measure));
        Ok(figure.known())
    }

    fn list(
        &mut self,
        what: &'static str,
        rows: &[(Value, &'static str)],
        total: usize,
        measures: &[Measure],
    ) -> Result<()> {
        let mut listing = Listing { what, measures: measures.to_vec(), rows: vec![], total };
        for &(position, remark) in rows {
            let figures =
                measures.iter().map(|&measure| self.value(position, measure)).collect::<Result<_>>()?;
            listing.rows.push((position, figures, remark));
        }
        self.steps.push(Step::Table(listing));
        Ok(())
    }

    fn conclude(&mut self, position: Value, outcome: &Figure<u64>) -> Result<()> {
        let (Figure::Known(outcome), play) = (outcome.clone(), self.play) else { return Ok(()) };
        if self.solver.has_ended(position)? {
            self.say(match play {
                Play::Normal => "The game has ended, and the player who made the last move has won.",
                Play::Misere => "The game has ended, and the player who made the last move has lost.",
            });
            return Ok(());
        }
        if outcome == GOOD {
            self.say("No option is good (P), so every move loses.");
            return Ok(());
        }
        let Some(option) = self.solver.within_budget(|solver| strategy(solver, position, play))?.known()
        else {
            return Ok(());
        };
        let words = change(self.solver, position, option)?;
        let words = clipped(&words, 4 * COLUMNS);
        if outcome != BAD {
            self.steps.push(Step::Move("No option is good (P), but this move keeps the draw:", words));
            return Ok(());
        }
        self.steps.push(Step::Move("A winning move:", words));
        if let (Value::Compound(_), Value::Compound(pieces)) = (position, option) {
            self.law(option, pieces.kind(), "It leaves a good position.")?;
        }
        Ok(())
    }
}

impl Report<Tables> for Explanation {
    fn kind(&self) -> &'static str {
        "explain"
    }

    fn text(&self, solver: &mut Solver) -> Result<String> {
        let paint = Paint(solver.io.colour);
        let mode = if self.play == Play::Misere { ", in misère play" } else { "" };
        let outcome = match self.outcome {
            Figure::Known(outcome) => format!("The outcome is {}: {}.", letter(outcome), meaning(outcome)),
            _ => "The outcome is left out, as it takes long: ask for it with `outcome`.".to_owned(),
        };
        let title =
            paint.bold(&flowed_source("", &format!("{}{mode}", short(solver, self.position, 2 * COLUMNS))));
        let mut text = format!("{title}\n{outcome}");
        for (index, step) in self.steps.iter().enumerate() {
            let follows_words =
                index > 0 && matches!((&self.steps[index - 1], step), (Step::Words(_), Step::Equation(..)));
            text += if follows_words { "\n" } else { "\n\n" };
            text += &match step {
                Step::Words(words) => paragraph(words),
                Step::Move(words, change) => introduced(words, change),
                Step::Equation(left, rights) => equation(left, rights),
                Step::Table(listing) => listing.text(solver, paint),
            };
        }
        Ok(text)
    }

    fn details(&self, solver: &mut Solver) -> Result<Vec<(&'static str, serde_json::Value)>> {
        let mut details = vec![
            ("position", json!(solver.source(self.position)?)),
            ("play", json!(Play::NAMES[self.play as usize])),
            ("outcome", json!(self.outcome.clone().known().map(letter))),
        ];
        let mut working = vec![];
        for step in &self.steps {
            match step {
                Step::Words(words) => working.push(words.clone()),
                Step::Move(words, change) => working.push(format!("{words} {change}")),
                Step::Equation(left, rights) => working.push(format!("{left} = {}", rights.join(" = "))),
                Step::Table(listing) => {
                    let name = if listing.what == "option" { "options" } else { "components" };
                    details.extend([("count", json!(listing.total)), (name, listing.json(solver)?)]);
                }
            }
        }
        details.push(("working", json!(working)));
        Ok(details)
    }
}

fn equation(left: &str, rights: &[String]) -> String {
    let whole = format!("  {left} = {}", rights.join(" = "));
    if whole.chars().count() <= COLUMNS {
        return whole;
    }
    let blank = " ".repeat(left.chars().count());
    let line = |(index, right): (usize, &String)| {
        flowed(&format!("  {} = ", if index == 0 { left } else { &blank }), right.split(' '))
    };
    rights.iter().enumerate().map(line).collect::<Vec<_>>().join("\n")
}

impl Listing {
    fn text(&self, solver: &Solver, paint: Paint) -> String {
        let titles = self.measures.iter().map(|&measure| notation::title(measure));
        let remarks = self.rows.iter().map(|(.., remark)| remark.len()).max().unwrap_or(0);
        let columns: Vec<_> =
            [self.what].into_iter().chain(titles).chain((remarks > 0).then_some("")).collect();
        let cell = |(&measure, figure): (&Measure, &Figure<u64>)| match figure {
            Figure::Known(value) => {
                let text = spelled(measure, *value);
                text.parse().map_or(Cell::Text(text), Cell::Number)
            }
            Figure::Absent => "none".into(),
            Figure::LeftOut => "?".into(),
        };
        let width = |(column, &measure): (usize, &Measure)| {
            let figures = self.rows.iter().filter_map(|(_, figures, _)| figures[column].clone().known());
            let widths = figures.map(|value| spelled(measure, value).len());
            2 + widths.fold(notation::title(measure).chars().count().max("none".len()), usize::max)
        };
        let taken = self.measures.iter().enumerate().map(width).sum::<usize>();
        let room =
            COLUMNS.saturating_sub(taken + if remarks > 0 { 2 + remarks } else { 0 }).max(self.what.len());
        let row = |(position, figures, remark): &(Value, Vec<_>, &str)| {
            let figures = self.measures.iter().zip(figures).map(cell);
            [short(solver, *position, room).into()]
                .into_iter()
                .chain(figures)
                .chain((remarks > 0).then(|| Cell::from(*remark)))
                .collect()
        };
        let sheet = Sheet {
            columns: columns.into_iter().map(Cell::from).collect(),
            rows: self.rows.iter().map(row).collect(),
        };
        match self.total - self.rows.len() {
            0 => long(&sheet, paint),
            rest => format!("{}\nand {rest} more", long(&sheet, paint)),
        }
    }

    fn json(&self, solver: &mut Solver) -> Result<serde_json::Value> {
        let mut rows = vec![];
        for (position, figures, _) in &self.rows {
            let mut row = Map::from_iter([("position".to_owned(), json!(solver.source(*position)?))]);
            for (&measure, figure) in self.measures.iter().zip(figures) {
                let text = figure.clone().known().map(|value| spelled(measure, value));
                let value =
                    text.map(|text| text.parse::<u64>().map_or_else(|_| json!(text), |number| json!(number)));
                row.insert(notation::key(measure, &self.measures).to_owned(), json!(value));
            }
            rows.push(row);
        }
        Ok(json!(rows))
    }
}
