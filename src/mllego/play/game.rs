//! One puzzle in play: the moves so far, and whether it can still be won.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Fault, Result, counted};
use crate::limits::Limits;
use crate::mllego::bricks::{Bricks, Model};
use crate::mllego::draw::Screen;
use crate::mllego::reason::Reason;
use crate::mllego::rules::{Move, Package, Position};
use crate::mllego::solve::solve;

pub struct Game {
    pub bricks: Bricks,
    /// Every one was legal.
    moves: Vec<Move>,
    /// For each package that has been solved, a first move that wins, or why there is none.
    known: FxHashMap<Vec<Model>, Result<Option<Move>, Reason>>,
}

pub enum Outlook {
    Won,
    /// This move keeps the win.
    Winnable(Move),
    Lost(String),
    /// The solver reached a limit.
    Unknown(Fault),
}

impl Game {
    pub fn new(bricks: Bricks) -> Self {
        Self { bricks, moves: vec![], known: FxHashMap::default() }
    }

    pub fn length(&self) -> usize {
        self.moves.len()
    }

    pub fn position(&self) -> Position<'_> {
        let mut position = Position::start(&self.bricks);
        self.moves.iter().for_each(|step| _ = position.play(step));
        position
    }

    /// Makes all the moves, or none if one is not legal.
    pub fn play(&mut self, moves: Vec<Move>) -> Result<()> {
        let mut position = self.position();
        moves.iter().try_for_each(|step| position.play(step))?;
        self.moves.extend(moves);
        Ok(())
    }

    pub fn go_back_to(&mut self, length: usize) {
        self.moves.truncate(length);
    }

    pub fn outlook(&mut self, limits: &mut Limits) -> Outlook {
        let position = self.position();
        let open = position.packages().filter(|package| !position.is_pair(package));
        let mut open: Vec<_> = open.map(models).zip(1..).collect();
        let several = open.len() > 1;
        // A small package is soon decided, and its loss settles the game.
        open.sort_by_key(|(package, _)| package.len());
        let mut outlook = Outlook::Won;
        for (package, number) in open {
            match (self.first_move(package, limits), &outlook) {
                (Ok(Err(reason)), _) => {
                    let place = if several { format!("in package {number}, ") } else { String::new() };
                    return Outlook::Lost(place + &reason.text(&self.bricks));
                }
                (Ok(Ok(Some(step))), Outlook::Won) => outlook = Outlook::Winnable(step),
                (Ok(Ok(_)), _) => {}
                (Err(fault), _) => return Outlook::Unknown(fault),
            }
        }
        outlook
    }

    fn first_move(
        &mut self,
        package: Vec<Model>,
        limits: &mut Limits,
    ) -> Result<Result<Option<Move>, Reason>> {
        if let Some(known) = self.known.get(&package) {
            return Ok(known.clone());
        }
        let found = solve(&self.bricks, &package, limits)?.map(|win| win.moves().into_iter().next());
        self.known.insert(package, found.clone());
        Ok(found)
    }

    /// The packages that are still to be won, and a line for those that are.
    pub fn picture(&self, screen: Screen, limits: &mut Limits) -> String {
        let position = self.position();
        let (pairs, open): (Vec<_>, Vec<_>) =
            position.packages().partition(|package| position.is_pair(package));
        let mut parts = vec![];
        for (package, number) in open.iter().zip(1..) {
            let heading = if open.len() > 1 { format!("Package {number}:\n") } else { String::new() };
            let listed = |_| self.list(package).join("\n");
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

    fn list(&self, package: &Package) -> Vec<String> {
        package.iter().map(|(first, &model)| format!("{first}: {}", self.bricks.brief(model))).collect()
    }
}

fn models(package: &Package) -> Vec<Model> {
    package.values().copied().collect()
}
