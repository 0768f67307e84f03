//! `explain`: the working behind a position's values, as a teacher writes it.

mod compound;
mod listing;
mod misere;
mod notation;
mod options;
mod partizan;
mod teacher;

use std::borrow::Cow;

use self::teacher::{SHARE, Teacher, Working};
use super::change::Change;
use super::desk::{Report, Reporting};
use super::detail::Members;
use super::pictures::of_position;
use super::play::strategy;
use super::reading::{Reading, reading};
use super::shorthand::{CUT, Shorthand};
use super::summary::{partizan_verdict, verdict};
use crate::answer::{Format, Profile};
use crate::diagnostic::Result;
use crate::render::document::Block;
use crate::render::styled::Flow;
use crate::render::words::{COLUMNS, clipped_words};
use crate::solve::{Figure, Measure, Measured, Solving};
use crate::theory::values::Outcome;
use crate::theory::{Play, Player};
use crate::value::Value;

#[derive(Clone)]
pub struct Explanation {
    position: Value,
    /// How the position was spelt when the steps were written, and whether in shorthand.
    spelling: (String, bool),
    play: Play,
    outcome: Figure<Reading>,
    steps: Vec<Working>,
}

pub fn explain(solving: &mut Reporting, position: Value, play: Play) -> Result<Explanation> {
    let position = solving.position(position).and_then(|position| solving.heap.keep(position))?;
    shorthand(solving, position)?.apply(solving, |solving| work_out(solving, position, play))
}

/// CSV holds the body as one cell, which a script may read, so only text for people has shorthand and pictures.
fn is_for_people(solving: &Reporting) -> bool {
    solving.desk.io.borrow().format == Format::Text
}

fn shorthand(solving: &mut Reporting, position: Value) -> Result<Shorthand> {
    let subject = is_for_people(solving).then_some(position);
    Shorthand::of(solving, subject)
}

fn spelling(solving: &Solving, position: Value) -> (String, bool) {
    (solving.brief(position), !solving.shorthand.is_empty())
}

fn work_out(solving: &mut Solving, position: Value, play: Play) -> Result<Explanation> {
    let outcome =
        solving.within_share(SHARE, |solving| reading(solving, position, Measure::Outcome(play)))?;
    let teach = |solving: &mut Solving, is_partizan: bool| {
        let hopeless = Vec::from_iter((outcome == Figure::LeftOut).then_some(Measure::Outcome(play)));
        let mut teacher = Teacher { solving, play, hopeless, steps: vec![] };
        match position {
            _ if is_partizan => teacher.partizan(position, outcome)?,
            Value::Compound(pieces) => teacher.compound(position, pieces.kind())?,
            _ => teacher.options(position)?,
        }
        if let (false, Figure::Known(Reading::Measured(Measured::Outcome(outcome)))) = (is_partizan, outcome)
        {
            teacher.conclude(position, outcome)?;
        }
        Ok(teacher.steps)
    };
    let steps = solving.either(position, |solving| teach(solving, false), |solving| teach(solving, true))?;
    Ok(Explanation { position, spelling: spelling(solving, position), play, outcome, steps })
}

impl Teacher<'_, '_> {
    fn conclude(&mut self, position: Value, outcome: Outcome) -> Result<()> {
        let play = self.play;
        if self.solving.has_ended(position)? {
            self.say(match play {
                Play::Normal => "The game has ended, and the player who made the last move has won.",
                Play::Misere => "The game has ended, and the player who made the last move has lost.",
            });
            return Ok(());
        }
        if outcome == Outcome::Good {
            self.say("No option is good (P), so every move loses.");
            return Ok(());
        }
        let Some(option) =
            self.solving.within_budget(|solving| strategy(solving, position, Player::Left, play))?.known()
        else {
            return Ok(());
        };
        let change = Change::new(self.solving, position, option)?.abridged(2 * COLUMNS);
        if outcome != Outcome::Bad {
            self.steps.push(Working::Move("No option is good (P), but this move keeps the draw:", change));
            return Ok(());
        }
        self.steps.push(Working::Move("A winning move:", change));
        if let (Value::Compound(_), Value::Compound(pieces)) = (position, option) {
            self.law(option, pieces.kind(), "It leaves a good position.")?;
        }
        Ok(())
    }
}

impl Explanation {
    /// What fits in a step depends on how positions are spelt. So if that has changed, the steps are written again.
    fn present(&self, solving: &mut Solving) -> Result<Cow<'_, Self>> {
        match spelling(solving, self.position) == self.spelling {
            true => Ok(Cow::Borrowed(self)),
            false => work_out(solving, self.position, self.play).map(Cow::Owned),
        }
    }
}

impl Report for Explanation {
    fn profile(&self) -> Profile {
        Profile { kind: "explain", fields: &[], formats: &[] }
    }

    fn details(&self, solving: &mut Solving) -> Result<Members> {
        let Self { position, play, outcome, steps, .. } = &*self.present(solving)?;
        let mut details = vec![
            ("position", (*position).into()),
            ("play", Play::NAMES[*play as usize].into()),
            ("outcome", outcome.known().into()),
        ];
        let mut working = vec![];
        for step in steps {
            match step {
                Working::Words(words) => working.push(words.clone()),
                Working::Move(words, change) => working.push(format!("{words} {}", change.words.join(" "))),
                Working::Equation(left, rights) => working.push(format!("{left} = {}", rights.join(" = "))),
                Working::Table(listing) => {
                    let [count, name] = listing.what.keys();
                    details.extend([(count, listing.total.into()), (name, listing.detail(solving)?)]);
                }
            }
        }
        details.push(("working", working.into_iter().collect()));
        Ok(details)
    }

    fn body(&self, solving: &mut Reporting) -> Result<Vec<Block>> {
        let (shorthand, is_drawn) = (shorthand(solving, self.position)?, is_for_people(solving));
        shorthand.apply(solving, |solving| self.present(solving)?.blocks(solving, &shorthand, is_drawn))
    }
}

impl Explanation {
    fn blocks(&self, solving: &mut Solving, shorthand: &Shorthand, is_drawn: bool) -> Result<Vec<Block>> {
        let Self { position, play, outcome, steps, .. } = self;
        let columns = solving.reports.columns();
        let mut title =
            clipped_words(&solving.print_briefly(|out| out.option(*position)).words(), 2 * COLUMNS);
        if *play == Play::Misere
            && let Some(last) = title.pop()
        {
            title.extend([&format!("{last},"), "in", "misère", "play"].map(String::from));
        }
        let outcome = match outcome {
            Figure::Known(Reading::Measured(Measured::Outcome(outcome))) => {
                format!("The outcome is {}.", verdict(*outcome))
            }
            Figure::Known(Reading::Won(winner)) => format!("The outcome is {}.", partizan_verdict(*winner)),
            Figure::Absent => "There is no outcome, since play can go round.".to_owned(),
            _ => "The outcome is left out, as it takes long: ask for it with `outcome`.".to_owned(),
        };
        let mut body = vec![Block::Heading(Flow::new("", title))];
        body.extend(shorthand.legend(solving, CUT)?);
        if is_drawn && let Some(picture) = of_position(solving, *position)? {
            body.extend([Block::Gap, picture, Block::Gap]);
        }
        body.push(Block::prose("", &outcome));
        for (index, step) in steps.iter().enumerate() {
            if !matches!(steps[..=index], [.., Working::Words(_), Working::Equation(..)]) {
                body.push(Block::Gap);
            }
            body.extend(match step {
                Working::Words(words) => vec![Block::prose("", words)],
                Working::Move(words, change) => change.clone().at_width(columns).introduced(words),
                Working::Equation(left, rights) => equation(left, rights, columns),
                Working::Table(listing) => listing.blocks(solving)?,
            });
            let picture = match step {
                Working::Move(_, change) if is_drawn => change.picture(solving)?,
                Working::Table(listing) if is_drawn => listing.pictures(solving, *position)?,
                _ => None,
            };
            body.extend(picture.into_iter().flat_map(|picture| [Block::Gap, picture]));
        }
        Ok(body)
    }
}

fn equation(left: &str, rights: &[String], columns: usize) -> Vec<Block> {
    let whole = format!("{left} = {}", rights.join(" = "));
    if 2 + whole.chars().count() <= columns {
        return vec![Block::words("  ", [whole])];
    }
    let blank = " ".repeat(left.chars().count());
    let line = |(index, right): (usize, &String)| {
        Block::prose(format!("  {} = ", if index == 0 { left } else { &blank }), right)
    };
    rights.iter().enumerate().map(line).collect()
}
