//! The answer to a puzzle, as text and as JSON.

use serde_json::{Value, json};

use super::bricks::{Bricks, Model};
use super::proof::{Notation, proof};
use super::rules::{Move, Position, Share};
use crate::diagnostic::{Fault, Result};
use crate::limits::Limits;

#[derive(Clone, Debug)]
pub struct Solution {
    pub winnable: bool,
    /// A winning line in words, one text a move.
    pub moves: Vec<String>,
    line: Vec<Move>,
    model: String,
    reason: Option<String>,
    proof: Option<String>,
}

/// Decides the puzzle. A win is played through by the rules before it is believed.
pub fn solve(bricks: &Bricks, notation: Option<Notation>, limits: &mut Limits) -> Result<Solution> {
    let model = bricks.spell(bricks.start);
    let mut solution =
        Solution { winnable: false, moves: vec![], line: vec![], model, reason: None, proof: None };
    match super::solve::solve(bricks, &[bricks.start], limits)? {
        Err(reason) => solution.reason = Some(reason.text(bricks)),
        Ok(win) => {
            solution.winnable = true;
            solution.line = win.moves();
            solution.moves = replay(bricks, &solution.line, limits)?;
            solution.proof = notation.map(|notation| proof(bricks, win, notation, limits)).transpose()?;
        }
    }
    Ok(solution)
}

fn replay(bricks: &Bricks, line: &[Move], limits: &mut Limits) -> Result<Vec<String>> {
    let bug = |what: &str| {
        Fault::new(format!("the solver's line does not win: {what}")).hint("this is a bug in Kalmar")
    };
    let mut position = Position::start(bricks);
    let mut texts = vec![];
    for step in line {
        let text = describe(&position, step).and_then(|text| position.play(step).map(|()| text));
        let text = text.map_err(|fault| bug(fault.message()))?;
        limits.tick(text.len() as u64)?;
        texts.push(text);
    }
    if position.is_won() { Ok(texts) } else { Err(bug("it stops too soon")) }
}

/// A move that is about to be made, in words.
pub fn describe(position: &Position, step: &Move) -> Result<String> {
    let bricks = position.bricks;
    let (Move::Break(piece) | Move::Remove(piece) | Move::Split(piece, _)) = *step;
    let (model, package) = position.holder(piece)?;
    Ok(match step {
        Move::Break(_) => {
            let above = Model { end: bricks.piece(piece).layer + 1, ..model };
            format!("break under piece {piece}: {} comes off", bricks.brief(above))
        }
        Move::Remove(_) => format!("remove piece {piece}: {}", bricks.brief(model)),
        Move::Split(_, shares) => {
            let named = |name| {
                package.get(name).map_or_else(String::new, |&it| format!("{} ({name})", bricks.brief(it)))
            };
            let deals = position.inner_models(piece)?.into_iter().zip(shares).map(|(inner, share)| {
                let share = match share {
                    Share::These(names) if !names.is_empty() => {
                        names.iter().map(named).collect::<Vec<_>>().join(", ")
                    }
                    Share::Rest if package.len() > 1 => "the rest".to_owned(),
                    _ => "nothing".to_owned(),
                };
                format!("{} takes {share}", bricks.brief(inner))
            });
            let deals = if shares.is_empty() {
                "its package vanishes".to_owned()
            } else {
                deals.collect::<Vec<_>>().join("; ")
            };
            format!("split piece {piece}: {deals}")
        }
    })
}

impl Solution {
    /// The verdict, and under it the reason, the proof or the numbered moves.
    pub fn text(&self) -> String {
        let mut text = if self.winnable { "winnable" } else { "not winnable" }.to_owned();
        match self.reason.as_ref().or(self.proof.as_ref()) {
            Some(why) => text.extend(["\n", why]),
            None => {
                text.extend(self.moves.iter().zip(1..).map(|(step, number)| format!("\n{number}. {step}")))
            }
        }
        text
    }

    pub fn json(&self) -> Value {
        let moves: Vec<_> = self.line.iter().map(move_json).collect();
        let mut object = json!({"winnable": self.winnable, "model": self.model});
        object["moves"] = moves.into();
        for (key, text) in [("reason", &self.reason), ("proof", &self.proof)] {
            if let Some(text) = text {
                object[key] = text.as_str().into();
            }
        }
        object
    }
}

fn move_json(step: &Move) -> Value {
    match step {
        Move::Break(piece) => json!({"move": "break", "piece": piece}),
        Move::Remove(piece) => json!({"move": "remove", "piece": piece}),
        Move::Split(piece, shares) => {
            let share =
                |share: &Share| if let Share::These(names) = share { json!(names) } else { json!("rest") };
            json!({"move": "split", "piece": piece, "with": shares.iter().map(share).collect::<Vec<_>>()})
        }
    }
}
