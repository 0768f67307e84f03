//! One puzzle in play: the moves so far, and whether it can still be won.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::bricks::{Bricks, Model, Mould, Number};
use super::draw::Screen;
use super::kit::{Kit, unplaced};
use super::loss::Loss;
use super::puzzle::Puzzle;
use super::rules::{BrickMove, Package, Position};
use super::solution::describe;
use super::solve::solve;
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::limits::Limits;

/// A puzzle in play, one move at a time.
pub struct Playthrough {
    pub(super) kit: Kit,
    pub(super) bricks: Bricks,
    /// Every one was legal.
    pub(super) history: Vec<BrickMove>,
    /// For each package that has been solved, a first move that wins, or why there is none.
    known: FxHashMap<Vec<Model>, Result<Option<BrickMove>, Loss>>,
}

/// A model that lies in a package.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LooseModel {
    /// The model as it is written, such as `[a, ~b] / b`.
    pub text: String,
    /// In the order of their numbers. The model goes by the number of the first.
    pub pieces: Vec<Piece>,
}

/// A block or a plate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// The number by which moves name it. It never changes.
    pub number: Number,
    /// Its shape.
    pub mould: Mould,
    /// The name of its colour: `_` if it is blank, and empty if only its splitter has that colour.
    pub colour: String,
}

impl Piece {
    pub(super) fn new(bricks: &Bricks, number: Number) -> Self {
        let brick = bricks.piece(number);
        Self { number, mould: brick.shape, colour: bricks.name(brick.colour).to_owned() }
    }
}

/// What best play makes of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// Every package is a pair.
    Won,
    /// This move keeps the win.
    Winnable(BrickMove),
    /// No move wins, for this reason.
    Lost(String),
}

impl Playthrough {
    /// The puzzle before its first move.
    pub fn new(Puzzle { kit, bricks, .. }: Puzzle) -> Self {
        Self { kit, bricks, history: vec![], known: FxHashMap::default() }
    }

    /// The models of each package, the pairs among them.
    pub fn packages(&self) -> Vec<Vec<LooseModel>> {
        let bricks = &self.bricks;
        let loose = |(&first, &model)| LooseModel {
            text: bricks.spell(model),
            pieces: (first..=bricks.last(model)).map(|number| Piece::new(bricks, number)).collect(),
        };
        self.position().packages().map(|package| package.iter().map(loose).collect()).collect()
    }

    /// The legal moves, by piece. A splitter has exponentially many deals, so it is listed once, with
    /// everything dealt to its first inner model; [`Self::play`] takes any other deal too.
    pub fn moves(&self) -> Vec<BrickMove> {
        let position = self.position();
        (1..=self.bricks.count()).flat_map(|piece| position.moves_at(piece)).collect()
    }

    /// The moves that have been made.
    pub fn history(&self) -> &[BrickMove] {
        &self.history
    }

    /// Makes the move, or says why it is not legal and changes nothing.
    pub fn play(&mut self, step: BrickMove) -> Result<(), Diagnostic> {
        self.play_line(vec![step])
    }

    /// Makes all the moves, or says why one is not legal and changes nothing.
    pub fn play_line(&mut self, moves: Vec<BrickMove>) -> Result<(), Diagnostic> {
        self.play_all(moves).map_err(unplaced)
    }

    /// What the move would do now, in words, or why it is not legal.
    pub fn describe(&self, step: &BrickMove) -> Result<String, Diagnostic> {
        let position = self.position();
        position.clone().play(step).and_then(|()| describe(&position, step)).map_err(unplaced)
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<BrickMove> {
        self.history.pop()
    }

    /// Whether every package is a pair. This needs no search.
    pub fn is_won(&self) -> bool {
        self.position().is_won()
    }

    /// Solves the position. After a limit or an interrupt, play can go on.
    pub fn outlook(&mut self) -> Result<Outlook, Diagnostic> {
        self.look_ahead(&mut self.kit.limits()).map_err(unplaced)
    }

    pub(super) fn position(&self) -> Position<'_> {
        let mut position = Position::start(&self.bricks);
        self.history.iter().for_each(|step| _ = position.play(step));
        position
    }

    /// Makes all the moves, or none if one is not legal.
    pub(super) fn play_all(&mut self, moves: Vec<BrickMove>) -> Result<()> {
        let mut position = self.position();
        moves.iter().try_for_each(|step| position.play(step))?;
        self.history.extend(moves);
        Ok(())
    }

    pub(super) fn look_ahead(&mut self, limits: &mut Limits) -> Result<Outlook> {
        let position = self.position();
        let open = position.packages().filter(|package| !position.is_pair(package));
        let mut open: Vec<_> = open.map(models).zip(1..).collect();
        let several = open.len() > 1;
        // A small package is soon decided, and its loss settles the game.
        open.sort_by_key(|(package, _)| package.len());
        let mut first = None;
        for (package, number) in open {
            let known = match self.known.entry(package) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let win = solve(&self.bricks, new.key(), limits)?;
                    new.insert(win.map(|win| win.moves().into_iter().next()))
                }
            };
            match known {
                Ok(step) => first = first.or(step.clone()),
                Err(loss) => {
                    let place = if several { format!("in package {number}, ") } else { String::new() };
                    return Ok(Outlook::Lost(place + &loss.text(&self.bricks)));
                }
            }
        }
        Ok(first.map_or(Outlook::Won, Outlook::Winnable))
    }

    /// The packages that are still to be won, and a line for those that are.
    pub(super) fn picture(&self, screen: Screen, limits: &mut Limits) -> String {
        let position = self.position();
        let (pairs, open): (Vec<_>, Vec<_>) =
            position.packages().partition(|package| position.is_pair(package));
        let mut parts = vec![];
        for (package, number) in open.iter().zip(1..) {
            let heading = if open.len() > 1 { format!("Package {number}:\n") } else { String::new() };
            let line = |(first, &model)| format!("{first}: {}", self.bricks.brief(model));
            let listed = |_| package.iter().map(line).collect::<Vec<_>>().join("\n");
            parts.push(heading + &screen.draw(&self.bricks, &models(package), limits).unwrap_or_else(listed));
        }
        if !pairs.is_empty() {
            let colour = |pair: &&Package| pair.keys().next().map(|&piece| self.bricks.piece(piece).colour);
            let names: Vec<_> =
                pairs.iter().filter_map(colour).map(|colour| self.bricks.name(colour)).collect();
            parts.push(format!("{} made: {}.", counted(pairs.len(), "pair"), names.join(", ")));
        }
        parts.join("\n")
    }
}

fn models(package: &Package) -> Vec<Model> {
    package.values().copied().collect()
}
