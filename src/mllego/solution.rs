//! The answer to a puzzle, as text and as JSON.

use std::fmt;

use serde_json::{Value, json};

use super::bricks::{Bricks, Model};
use super::proof::{Notation, proof};
use super::rules::{BrickMove, Position, Share};
use super::solve::Win;
use crate::diagnostic::{Fault, Result};
use crate::limits::Limits;
use crate::render::latex::latex;

/// The answer to a puzzle. It displays as the verdict, and under it the reason, the proof or the moves.
/// With [`Notation::Latex`], all that it displays is LaTeX, in which the verdict is a comment.
#[derive(Clone, Debug)]
pub struct Solution {
    /// Whether the puzzle can be won.
    pub winnable: bool,
    /// The start model, as it is written.
    pub model: String,
    /// A winning line, if there is one.
    pub moves: Vec<BrickMove>,
    /// Why the puzzle cannot be won.
    pub reason: Option<String>,
    /// A sequent proof, if one was asked for and the puzzle can be won.
    pub proof: Option<String>,
    /// Each of the moves in words.
    pub described: Vec<String>,
    is_latex: bool,
    /// The reason, if it is to be shown as LaTeX.
    latex_reason: Option<String>,
}

/// Decides the puzzle, and writes the proof of a win in the notation.
pub fn solve(bricks: &Bricks, notation: Option<Notation>, limits: &mut Limits) -> Result<Solution> {
    let (mut solution, win) = decide(bricks, notation == Some(Notation::Latex), limits)?;
    solution.proof =
        win.zip(notation).map(|(win, notation)| proof(bricks, win, notation, limits)).transpose()?;
    Ok(solution)
}

/// A win is played through by the rules before it is believed.
pub fn decide(bricks: &Bricks, is_latex: bool, limits: &mut Limits) -> Result<(Solution, Option<Win>)> {
    let model = bricks.spell(bricks.start);
    let mut solution = Solution {
        winnable: false,
        moves: vec![],
        described: vec![],
        model,
        reason: None,
        proof: None,
        is_latex,
        latex_reason: None,
    };
    match super::solve::solve(bricks, &[bricks.start], limits)? {
        Err(loss) => {
            let reason = solution.reason.insert(loss.reason(bricks));
            solution.latex_reason = is_latex.then(|| latex(reason)).transpose()?;
            Ok((solution, None))
        }
        Ok(win) => {
            solution.winnable = true;
            solution.moves = win.moves();
            solution.described = replay(bricks, &solution.moves, limits)?;
            Ok((solution, Some(win)))
        }
    }
}

fn replay(bricks: &Bricks, line: &[BrickMove], limits: &mut Limits) -> Result<Vec<String>> {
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
pub fn describe(position: &Position, step: &BrickMove) -> Result<String> {
    let bricks = position.bricks;
    let (BrickMove::Break(piece) | BrickMove::Remove(piece) | BrickMove::Split(piece, _)) = *step;
    let (model, package) = position.holder(piece)?;
    Ok(match step {
        BrickMove::Break(_) => {
            let above = Model { end: bricks.piece(piece).layer + 1, ..model };
            format!("break under piece {piece}: {} comes off", bricks.brief(above))
        }
        BrickMove::Remove(_) => format!("remove piece {piece}: {}", bricks.brief(model)),
        BrickMove::Split(_, shares) => {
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

impl fmt::Display for Solution {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if self.is_latex { "% " } else { "" })?;
        out.write_str(if self.winnable { "winnable" } else { "not winnable" })?;
        match self.latex_reason.as_ref().or(self.reason.as_ref()).or(self.proof.as_ref()) {
            Some(why) => write!(out, "\n{why}"),
            None => {
                (1..).zip(&self.described).try_for_each(|(number, step)| write!(out, "\n{number}. {step}"))
            }
        }
    }
}

impl Solution {
    /// One line of JSON, with a key for each public field that is not `None`.
    pub fn json(&self) -> String {
        let moves: Vec<_> = self.moves.iter().map(move_json).collect();
        let mut object = json!({"winnable": self.winnable, "model": self.model, "moves": moves});
        for (key, text) in [("reason", &self.reason), ("proof", &self.proof)] {
            if let Some(text) = text {
                object[key] = text.as_str().into();
            }
        }
        object.to_string()
    }
}

fn move_json(step: &BrickMove) -> Value {
    match step {
        BrickMove::Break(piece) => json!({"move": "break", "piece": piece}),
        BrickMove::Remove(piece) => json!({"move": "remove", "piece": piece}),
        BrickMove::Split(piece, shares) => {
            let share =
                |share: &Share| if let Share::These(names) = share { json!(names) } else { json!("rest") };
            json!({"move": "split", "piece": piece, "with": shares.iter().map(share).collect::<Vec<_>>()})
        }
    }
}
