//! A game that is played step by step.

use std::sync::Arc;

use super::piece::{self, Choices, Piece, Values};
use super::strategy::{prospect, strategy};
use super::turn::{Placed, Shift, option_by, turn_to};
use crate::answer::Answer;
use crate::diagnostic::{Diagnostic, Fault, Result};
use crate::limits::with_stack;
use crate::report::desk::Reporting;
use crate::report::movers::is_stuck;
use crate::report::shorthand::Shorthand;
use crate::report::ways::{Way, way_name, way_to, ways};
use crate::solve::Solving;
use crate::theory::values::Outcome;
use crate::theory::{Play, Player};
use crate::value::Value;

/// A game in progress, from [`Session::play`](crate::Session::play). Positions are given as source.
///
/// Each step has the session's limits to itself, and one that fails leaves the match as it was.
///
/// ```
/// use kalmar::{Data, Outcome, Play, Seat, Session};
///
/// let mut session = Session::builder().build();
/// session.run("take.kal", "game take(n) { move self(n - k) for k in 1..2 }")?;
/// let mut game = session.play("take(4)", Play::Normal)?;
/// assert_eq!(game.outcome()?, Outcome::Bad);
/// assert_eq!(game.hint()?.unwrap().option, "take(3)");
///
/// let blunder = game.moves()?.remove(1);
/// let (name, value) = &blunder.acts[0].variables[0];
/// assert_eq!((&**name, value.data()), ("k", Data::Number(2)));
/// assert_eq!(blunder.name, "k = 2");
/// game.make(&blunder)?;
/// assert_eq!(game.reply()?.unwrap().option, "take(0)");
/// assert_eq!(game.winner()?, Some(Seat::Second));
///
/// assert!(game.undo());
/// assert_eq!(game.position()?, "take(4)");
/// # Ok::<(), kalmar::Diagnostic>(())
/// ```
pub struct Match<'a> {
    pub(super) solving: Reporting<'a>,
    pub(super) play: Play,
    pub(super) opener: Player,
    /// Every position so far.
    pub(super) line: Vec<Value>,
    /// How long the line was at each of the player's earlier turns.
    pub(super) turns: Vec<usize>,
    /// Tells its own moves from those of other matches, whose values may lie in another heap.
    seal: Arc<()>,
}

/// A side of a [`Match`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    /// The one who opens.
    First,
    /// The other.
    Second,
}

/// A move of a [`Match`].
#[derive(Clone, Debug)]
pub struct Ply {
    /// The position that it leaves.
    pub option: String,
    /// Its variables as `play` shows them, such as `x = 4`, with `; ` between the pieces. Empty if it has none.
    pub name: String,
    /// One for each piece that moves. A hint or a reply has none if there are too many moves to list.
    pub acts: Vec<Act>,
    ends: [Value; 2],
    player: Player,
    seal: Arc<()>,
}

/// What one binding of a `move` line does to one piece.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Act {
    /// The piece.
    pub from: String,
    /// What it becomes.
    pub to: String,
    /// The `move` line, as it was written.
    pub rule: String,
    /// The name of the source that has the line.
    pub file: String,
    /// The line's number there, from 1.
    pub line: usize,
    /// The variables of the line's clauses, with their values.
    pub variables: Vec<(String, Answer)>,
}

impl<'a> Match<'a> {
    /// The present position.
    pub fn position(&mut self) -> Result<String, Diagnostic> {
        self.step(|game| game.spelt(game.present()))
    }

    /// Every position so far, from the start to the present one.
    pub fn history(&mut self) -> Result<Vec<String>, Diagnostic> {
        self.step(|game| game.line.clone().into_iter().map(|position| game.spelt(position)).collect())
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Seat {
        if self.line.len() % 2 == 1 { Seat::First } else { Seat::Second }
    }

    /// Whether Left or Right is to move. In an impartial game that makes no difference.
    pub fn player(&self) -> Player {
        if self.to_move() == Seat::First { self.opener } else { self.opener.other() }
    }

    /// The outcome of the present position under perfect play: it is bad if the [player to move](Self::player) wins.
    pub fn outcome(&mut self) -> Result<Outcome, Diagnostic> {
        let (position, player, play) = (self.present(), self.player(), self.play);
        self.step(|game| prospect(&mut game.solving, position, player, play))
    }

    /// Who has won, once the player to move has no move.
    pub fn winner(&mut self) -> Result<Option<Seat>, Diagnostic> {
        let (position, player) = (self.present(), self.player());
        let first_wins = (self.to_move() == Seat::First) == (self.play == Play::Misere);
        let has_ended = self.step(|game| is_stuck(&mut game.solving, position, player))?;
        Ok(has_ended.then_some(if first_wins { Seat::First } else { Seat::Second }))
    }

    /// A move to each option, in the order of the rules. Of several moves to one option it gives the first.
    pub fn moves(&mut self) -> Result<Vec<Ply>, Diagnostic> {
        let (position, player) = (self.present(), self.player());
        self.step(|game| {
            ways(&mut game.solving, position, player)?.iter().map(|(&to, way)| game.ply(to, way)).collect()
        })
    }

    /// The present position with its components, their arguments and their pictures.
    pub fn piece(&mut self) -> Result<Piece, Diagnostic> {
        self.describe(piece::piece)
    }

    /// At most so many moves of the present position, which must be no compound. A huge heap takes no longer.
    pub fn choices(&mut self, most: usize) -> Result<Choices, Diagnostic> {
        self.describe(|solving, position, mover, names| piece::choices(solving, position, mover, names, most))
    }

    /// Those of the present position that are quick to find.
    pub fn values(&mut self) -> Result<Values, Diagnostic> {
        let (position, player, play) = (self.present(), self.player(), self.play);
        self.step(|game| piece::values(&mut game.solving, position, player, play))
    }

    /// A perfect move as [`Session::resume`](crate::Session::resume) takes it. It is empty if the game has ended.
    pub fn advice(&mut self) -> Result<Vec<Shift>, Diagnostic> {
        let (position, player) = (self.present(), self.player());
        self.step(|game| {
            let Some(option) = game.perfect(player)? else { return Ok(vec![]) };
            let way = way_to(&mut game.solving, position, option, player)?;
            let turn = turn_to(&mut game.solving, position, option, &way)?;
            turn.into_iter().map(|(path, to)| Ok(Shift { path, to: game.spelt(to)? })).collect()
        })
    }

    /// Makes a move that this match has offered at its present position.
    pub fn make(&mut self, ply: &Ply) -> Result<(), Diagnostic> {
        self.step(|game| match ply.ends {
            [from, to] if Arc::ptr_eq(&ply.seal, &game.seal) && from == game.present() => {
                if ply.player != game.player() && game.solving.heap.is_partizan(from) {
                    return Err(Fault::new(format!("that move is {}'s", ply.player.title())));
                }
                game.take_turn(Some(to));
                Ok(())
            }
            _ => Err(Fault::new("that move is from another position or another match")),
        })
    }

    /// A perfect move, unless the game has ended. It is not made.
    pub fn hint(&mut self) -> Result<Option<Ply>, Diagnostic> {
        let (position, player) = (self.present(), self.player());
        self.step(|game| {
            let Some(option) = game.perfect(player)? else { return Ok(None) };
            let way = way_to(&mut game.solving, position, option, player)?;
            game.ply(option, &way).map(Some)
        })
    }

    /// Lets the perfect opponent make the next move, unless the game has ended.
    pub fn reply(&mut self) -> Result<Option<Ply>, Diagnostic> {
        let ply = self.hint()?;
        self.line.extend(ply.as_ref().map(|ply| ply.ends[1]));
        Ok(ply)
    }

    /// Takes back the last move of [`Self::make`], with the replies since, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.turns.pop().map(|length| self.line.truncate(length)).is_some()
    }

    /// The kept position to start from. If the opponent cannot solve it, the player should learn that before thinking.
    pub(crate) fn opening(solving: &mut Solving, value: Value, player: Player, play: Play) -> Result<Value> {
        let position = solving.position(value).and_then(|position| solving.heap.keep(position))?;
        prospect(solving, position, player, play).map(|_| position)
    }

    pub(crate) fn new(solving: Reporting<'a>, opening: Value, opener: Player, play: Play) -> Self {
        Self { solving, play, opener, line: vec![opening], turns: vec![], seal: Arc::new(()) }
    }

    /// Makes a move that is given piece by piece, if the rules allow it.
    pub(crate) fn shift(&mut self, turn: &[Placed]) -> Result<(), Diagnostic> {
        let (position, player, play) = (self.present(), self.player(), self.play);
        let option = self
            .step(|game| game.solving.guarded(|solving| option_by(solving, position, turn, player, play)))?;
        self.take_turn(Some(option));
        Ok(())
    }

    pub(super) fn present(&self) -> Value {
        self.line[self.line.len() - 1]
    }

    /// The player moves to a kept option, or passes.
    pub(super) fn take_turn(&mut self, option: Option<Value>) {
        self.turns.push(self.line.len());
        self.line.extend(option);
    }

    pub(super) fn perfect(&mut self, player: Player) -> Result<Option<Value>> {
        let (position, play) = (self.present(), self.play);
        self.solving.guarded(|solving| strategy(solving, position, player, play))
    }

    fn step<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T, Diagnostic> {
        self.solving.limits.start();
        let result = with_stack(|| work(self));
        self.solving.tidy();
        result.map_err(|fault| Diagnostic::new([fault], &self.solving.definitions.sources))
    }

    fn describe<T>(
        &mut self,
        work: impl FnOnce(&mut Reporting<'a>, Value, Player, &Shorthand) -> Result<T>,
    ) -> Result<T, Diagnostic> {
        let (position, player) = (self.present(), self.player());
        self.step(|game| {
            let names = Shorthand::of(&mut game.solving, [position])?;
            work(&mut game.solving, position, player, &names)
        })
    }

    fn spelt(&mut self, position: Value) -> Result<String> {
        self.solving.source(position)
    }

    fn ply(&mut self, option: Value, way: &Way) -> Result<Ply> {
        let mut acts = vec![];
        for (piece, made) in way.iter().map(|step| &**step) {
            let variables = piece::answers(&mut self.solving, &made.variables)?;
            let (from, to) = (self.spelt(*piece)?, made.target.clone().map_or_else(Ok, |to| self.spelt(to))?);
            let sources = &self.solving.definitions.sources;
            let (rule, file) = (sources.one_line(made.line), sources.name(made.line.source).to_owned());
            acts.push(Act { from, to, rule, file, line: sources.line(made.line), variables });
        }
        let name = way_name(&self.solving, way);
        Ok(Ply {
            option: self.spelt(option)?,
            name,
            acts,
            ends: [self.present(), option],
            player: self.player(),
            seal: self.seal.clone(),
        })
    }
}
