//! What the opponent says.

use super::game::Match;
use super::strategy::prospect;
use crate::answer::{Answer, Format};
use crate::diagnostic::Result;
use crate::io::Output;
use crate::render::document::Block;
use crate::report::change::Change;
use crate::solve::Solving;
use crate::theory::Player;
use crate::theory::values::Outcome;
use crate::value::{Printed, Value};

pub const HELP: &str = "Choose a move by its number, or type its name or the position that it leaves. Also: hint, undo, pass (I open), quit.";

pub struct Dialogue<'a> {
    pub game: Match<'a>,
    pub has_named_sides: bool,
}

impl<'a> AsMut<Solving<'a>> for Dialogue<'a> {
    fn as_mut(&mut self) -> &mut Solving<'a> {
        &mut self.game.solving
    }
}

impl Dialogue<'_> {
    /// The player keeps this side after a pass too.
    pub fn you(&self) -> Player {
        self.game.opener
    }

    /// Says who is who, once that matters.
    pub fn name_sides(&mut self) -> Result<()> {
        if self.has_named_sides || !self.game.solving.heap.is_partizan(self.game.present()) {
            return Ok(());
        }
        self.has_named_sides = true;
        self.say(&format!("You are {}, and I am {}.", self.you().title(), self.you().other().title()))
    }

    pub fn hint(&mut self) -> Result<()> {
        let (position, you) = (self.game.present(), self.you());
        let verdict = match prospect(&mut self.game.solving, position, you, self.game.play)? {
            Outcome::Bad => "You can win:",
            Outcome::Good => "Every move loses against perfect play; try:",
            Outcome::Draw => "You can keep the draw:",
        };
        let option = self.game.perfect(you)?.unwrap_or(position);
        self.tell(verdict, position, option, you)
    }

    /// The words, and then the move.
    pub fn tell(&mut self, words: &str, from: Value, to: Value, player: Player) -> Result<()> {
        let change = Change::by(&mut self.game.solving, from, to, &[player])?;
        let picture = change.picture_of_part(&mut self.game.solving)?;
        self.show(change.introduced(words).into_iter().chain(picture).collect())
    }

    pub fn spelled(&mut self, position: Value) -> Printed {
        let solving = &mut self.game.solving;
        solving
            .print(|out| out.option(position))
            .unwrap_or_else(|_| solving.print_briefly(|out| out.option(position)))
    }

    pub fn say(&mut self, words: &str) -> Result<()> {
        self.show(vec![Block::prose("", words)])
    }

    /// In a format for programs, the talk is kept apart from the results.
    pub fn show(&mut self, blocks: Vec<Block>) -> Result<()> {
        let desk = self.game.solving.desk;
        let talk = Answer::said(blocks, desk.io.borrow().paint());
        let is_text = desk.io.borrow().format == Format::Text;
        desk.say(if is_text { Output::Result(talk) } else { Output::Remark(talk.to_string()) })
    }
}
