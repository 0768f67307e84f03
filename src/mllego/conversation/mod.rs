//! The puzzle as a conversation: a line from the player, and a text in reply.

mod command;

use super::bricks::Number;
use super::draw::Screen;
use super::kit::{Kit, unplaced};
use super::lessons::LEVELS;
use super::playthrough::{Outlook, Playthrough};
use super::puzzle::Puzzle;
use super::rules::{BrickMove, Share};
use super::solution::describe;
use crate::diagnostic::{Diagnostic, Fault, Reason, Result, counted};
use crate::limits::Limits;
use command::{HELP, PlayerCommand};

/// The work spent on each position unasked, a second or two. A hard puzzle must not hold up play.
const GLANCE: u64 = 50_000_000;

/// A game in words: the player types lines such as `break 1` and `hint`, and reads the replies.
pub struct Conversation {
    screen: Screen,
    game: Playthrough,
    /// The built-in level, from 1.
    level: Option<usize>,
    /// A split whose deal is being asked for, with the shares so far.
    dealing: Option<(Number, Vec<Share>)>,
    over: bool,
}

impl Conversation {
    /// A game of this puzzle.
    pub fn new(puzzle: Puzzle) -> Self {
        Self {
            screen: Screen::default(),
            game: Playthrough::new(puzzle),
            level: None,
            dealing: None,
            over: false,
        }
    }

    /// A game of the built-in levels, which count from 1. Each win leads to the next.
    pub fn at_level(kit: &Kit, level: usize) -> Result<Self, Diagnostic> {
        let Some(lesson) = LEVELS.get(level.wrapping_sub(1)) else {
            let message = format!("there is no level {level}: they go from 1 to {}", LEVELS.len());
            return Err(unplaced(Fault::new(message)));
        };
        Ok(Self { level: Some(level), ..Self::new(Puzzle::read(kit, lesson.title, lesson.model)?) })
    }

    /// Whether the player has quit, or has nothing left to win.
    pub fn is_over(&self) -> bool {
        self.over
    }

    /// What the player sees first.
    pub fn welcome(&mut self, screen: Screen) -> String {
        self.screen = screen;
        self.introduce(&mut self.game.kit.limits())
    }

    /// The reply to a line. A mistake changes nothing; like a limit, it is told in the reply.
    pub fn answer(&mut self, line: &str, screen: Screen) -> String {
        self.screen = screen;
        let limits = &mut self.game.kit.limits();
        let reply =
            PlayerCommand::parse(line, self.dealing.is_some()).and_then(|command| self.obey(command, limits));
        reply.unwrap_or_else(|fault| {
            let question = self.question().map_or_else(String::new, |question| format!("\n{question}"));
            self.wrap(&format!("No: {}.", fault.message())) + &question
        })
    }

    fn introduce(&mut self, limits: &mut Limits) -> String {
        let heading = match self.level {
            Some(number) => {
                let level = &LEVELS[number - 1];
                let text = self.wrap(format!("{} {}", level.text, level.typing).trim_end());
                format!("Level {number} of {}: {}\n{text}", LEVELS.len(), level.title)
            }
            None => self
                .wrap("Make every package two loose blocks of one colour, one with holes and one without."),
        };
        format!("{heading}\nCommands: break, remove, split, undo, hint, help, quit.\n\n{}", self.show(limits))
    }

    fn obey(&mut self, command: PlayerCommand, limits: &mut Limits) -> Result<String> {
        if let (PlayerCommand::Deal(share), Some((piece, shares))) = (&command, &self.dealing) {
            return self.split(*piece, [&shares[..], std::slice::from_ref(share)].concat(), limits);
        }
        let was_dealing = self.dealing.take().is_some();
        match command {
            PlayerCommand::Moves(moves) => self.game.play_all(moves)?,
            PlayerCommand::Split(piece, shares) => return self.split(piece, shares, limits),
            PlayerCommand::Undo if was_dealing => {}
            PlayerCommand::Undo => {
                _ = self.game.undo().ok_or_else(|| Fault::new("there is no move to take back"))?
            }
            PlayerCommand::Restart => self.game.history.clear(),
            PlayerCommand::Show | PlayerCommand::Deal(_) => {}
            PlayerCommand::Hint => return self.hint(limits),
            PlayerCommand::Level(level) => return self.go_to(level, limits),
            PlayerCommand::Next => return self.go_to(self.level.unwrap_or(0) + 1, limits),
            PlayerCommand::Levels => {
                let titles =
                    LEVELS.iter().zip(1..).map(|(level, number)| format!("{number:2}  {}", level.title));
                return Ok(titles.collect::<Vec<_>>().join("\n"));
            }
            PlayerCommand::Help => return Ok(HELP.to_owned()),
            PlayerCommand::Quit => {
                self.over = true;
                return Ok("Goodbye.".to_owned());
            }
        }
        Ok(self.show(limits))
    }

    /// Splits once the deal leaves no choice, and else asks for the next share.
    fn split(&mut self, piece: Number, shares: Vec<Share>, limits: &mut Limits) -> Result<String> {
        let mut position = self.game.position();
        let inner = position.inner_models(piece)?.len();
        let has_rest = shares.contains(&Share::Rest);
        let mut whole = shares.clone();
        whole.extend((shares.len() < inner && !has_rest).then_some(Share::Rest));
        whole.resize(inner.max(whole.len()), Share::These(vec![]));
        position.play(&BrickMove::Split(piece, whole.clone()))?;
        if shares.len() + 1 < inner && !has_rest && !self.undealt(piece, &shares).is_empty() {
            self.dealing = Some((piece, shares));
            return Ok(self.question().unwrap_or_default());
        }
        self.dealing = None;
        self.game.play_all(vec![BrickMove::Split(piece, whole)])?;
        Ok(self.show(limits))
    }

    /// The other models of the splitter's package that no share names.
    fn undealt(&self, piece: Number, shares: &[Share]) -> Vec<Number> {
        let is_dealt = |name| shares.iter().any(|share| share.names().contains(&name));
        let position = self.game.position();
        let names = position.holder(piece).into_iter().flat_map(|(_, package)| package.keys().copied());
        names.filter(|&name| name != piece && !is_dealt(name)).collect()
    }

    fn question(&self) -> Option<String> {
        let (piece, shares) = self.dealing.as_ref()?;
        let inner = *self.game.position().inner_models(*piece).ok()?.get(shares.len())?;
        let names: Vec<_> = self.undealt(*piece, shares).iter().map(Number::to_string).collect();
        let (model, first) = (self.game.bricks.brief(inner), self.game.bricks.first(inner));
        let choices = format!("Type some of {}, or `-` for none.", names.join(" "));
        Some(self.wrap(&format!("Which models join {model} ({first})? {choices}")))
    }

    fn hint(&mut self, limits: &mut Limits) -> Result<String> {
        let text = match self.game.look_ahead(limits) {
            Ok(Outlook::Winnable(step)) => {
                format!("Try `{}` ({}).", command::spell(&step), describe(&self.game.position(), &step)?)
            }
            other => self.comment(&other),
        };
        Ok(self.wrap(&text))
    }

    fn go_to(&mut self, level: usize, limits: &mut Limits) -> Result<String> {
        let next = Self::at_level(&self.game.kit, level).map_err(|mistake| Fault::new(mistake.message()))?;
        *self = Self { screen: self.screen, ..next };
        Ok(self.introduce(limits))
    }

    /// The position and what is to be said of it. A win leads to the next level, or ends the game.
    fn show(&mut self, limits: &mut Limits) -> String {
        let picture = self.game.picture(self.screen, limits);
        let outer = limits.begin_budget(GLANCE);
        let outlook = self.game.look_ahead(limits);
        limits.end_budget(outer);
        let mut text =
            format!("{picture}\n{}", self.wrap(&self.comment(&outlook))).trim_matches('\n').to_owned();
        if let Ok(Outlook::Won) = outlook {
            match self.level.map(|level| self.go_to(level + 1, limits)) {
                Some(Ok(welcome)) => return format!("{text}\n\n{welcome}"),
                Some(Err(_)) => text += "\nThat was the last level.",
                None => {}
            }
            self.over = true;
        }
        text
    }

    fn comment(&self, outlook: &Result<Outlook>) -> String {
        match outlook {
            Ok(Outlook::Won) => format!("You have won, in {}.", counted(self.game.history.len(), "move")),
            Ok(Outlook::Winnable(_)) => String::new(),
            Ok(Outlook::Lost(why)) if self.game.history.is_empty() => {
                format!("This puzzle is lost from the start: {why}.")
            }
            Ok(Outlook::Lost(why)) => format!("The position is lost: {why}. Type `undo` to go back."),
            Err(fault) if fault.is(Reason::Budget) => {
                "It is not known yet whether this can be won. `hint` searches for longer.".to_owned()
            }
            Err(fault) => {
                format!("It is not known whether this can be won: {}.", fault.message())
            }
        }
    }

    fn wrap(&self, text: &str) -> String {
        textwrap::fill(text, self.screen.columns.map_or(80, |columns| columns.clamp(20, 100)))
    }
}

#[cfg(test)]
mod tests;
