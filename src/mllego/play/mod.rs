//! The puzzle as a conversation: a line from the player, and a text in reply.

mod command;
mod game;
mod levels;

use super::bricks::{Bricks, Number};
use super::draw::Screen;
use super::parse::parse;
use super::rules::{Move, Share};
use super::solution::describe;
use crate::diagnostic::{Fault, Result, Sources, counted};
use crate::limits::{Limits, is_out_of_budget};
use command::{Command, HELP};
use game::{Game, Outlook};
use levels::LEVELS;

/// The work spent on each position unasked, a second or two. A hard puzzle must not hold up play.
const GLANCE: u64 = 50_000_000;

/// A player, and the puzzle in front of them.
pub struct Table {
    pub screen: Screen,
    game: Game,
    /// The built-in level, from 1.
    level: Option<usize>,
    /// A split whose deal is being asked for, with the shares so far.
    dealing: Option<(Number, Vec<Share>)>,
    over: bool,
}

impl Table {
    pub fn with_puzzle(bricks: Bricks) -> Self {
        Self { screen: Screen::default(), game: Game::new(bricks), level: None, dealing: None, over: false }
    }

    pub fn at_level(level: usize) -> Result<Self> {
        let Some(chosen) = LEVELS.get(level.wrapping_sub(1)) else {
            return Err(Fault::new(format!("there is no level {level}: they go from 1 to {}", LEVELS.len())));
        };
        let mut sources = Sources::default();
        let source = sources.add(chosen.title, chosen.model)?;
        Ok(Self { level: Some(level), ..Self::with_puzzle(parse(&sources, source, &mut Limits::default())?) })
    }

    pub fn is_over(&self) -> bool {
        self.over
    }

    /// What the player sees first.
    pub fn welcome(&mut self, limits: &mut Limits) -> String {
        let heading = match self.level {
            Some(number) => {
                let level = &LEVELS[number - 1];
                format!("Level {number} of {}: {}\n{}", LEVELS.len(), level.title, self.wrap(level.lesson))
            }
            None => self
                .wrap("Make every package two loose blocks of one colour, one with holes and one without."),
        };
        format!("{heading}\nCommands: break, remove, split, undo, hint, help, quit.\n\n{}", self.show(limits))
    }

    /// A mistake changes nothing, and is answered like any other line.
    pub fn answer(&mut self, line: &str, limits: &mut Limits) -> String {
        let reply =
            Command::parse(line, self.dealing.is_some()).and_then(|command| self.obey(command, limits));
        reply.unwrap_or_else(|fault| {
            let question = self.question().map_or_else(String::new, |question| format!("\n{question}"));
            self.wrap(&format!("No: {}.", fault.message())) + &question
        })
    }

    fn obey(&mut self, command: Command, limits: &mut Limits) -> Result<String> {
        if let (Command::Deal(share), Some((piece, shares))) = (&command, &self.dealing) {
            return self.split(*piece, [&shares[..], std::slice::from_ref(share)].concat(), limits);
        }
        let was_dealing = self.dealing.take().is_some();
        match command {
            Command::Moves(moves) => self.game.play(moves)?,
            Command::Split(piece, shares) => return self.split(piece, shares, limits),
            Command::Undo if was_dealing => {}
            Command::Undo => {
                let length = self.game.length().checked_sub(1);
                self.game.go_back_to(length.ok_or_else(|| Fault::new("there is no move to take back"))?);
            }
            Command::Restart => self.game.go_back_to(0),
            Command::Show | Command::Deal(_) => {}
            Command::Hint => return self.hint(limits),
            Command::Level(level) => return self.go_to(level, limits),
            Command::Next => return self.go_to(self.level.unwrap_or(0) + 1, limits),
            Command::Levels => {
                let titles =
                    LEVELS.iter().zip(1..).map(|(level, number)| format!("{number:2}  {}", level.title));
                return Ok(titles.collect::<Vec<_>>().join("\n"));
            }
            Command::Help => return Ok(HELP.to_owned()),
            Command::Quit => {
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
        position.play(&Move::Split(piece, whole.clone()))?;
        if shares.len() + 1 < inner && !has_rest && !self.undealt(piece, &shares).is_empty() {
            self.dealing = Some((piece, shares));
            return Ok(self.question().unwrap_or_default());
        }
        self.dealing = None;
        self.game.play(vec![Move::Split(piece, whole)])?;
        Ok(self.show(limits))
    }

    /// The other models of the splitter's package that no share names.
    fn undealt(&self, piece: Number, shares: &[Share]) -> Vec<Number> {
        let dealt =
            |name| shares.iter().any(|share| matches!(share, Share::These(names) if names.contains(name)));
        let position = self.game.position();
        let package = position.holder(piece).map(|(_, package)| package.clone()).unwrap_or_default();
        let names: Vec<_> = package.into_keys().collect();
        names.iter().filter(|&name| *name != piece && !dealt(name)).copied().collect()
    }

    fn question(&self) -> Option<String> {
        let (piece, shares) = self.dealing.as_ref()?;
        let inner = *self.game.position().inner_models(*piece).ok()?.get(shares.len())?;
        let names: Vec<_> = self.undealt(*piece, shares).iter().map(Number::to_string).collect();
        let (model, first, names) =
            (self.game.bricks.brief(inner), self.game.bricks.first(inner), names.join(" "));
        Some(
            self.wrap(&format!(
                "Which models join {model} ({first})? Type some of {names}, or `-` for none."
            )),
        )
    }

    fn hint(&mut self, limits: &mut Limits) -> Result<String> {
        let text = match self.game.outlook(limits) {
            Outlook::Winnable(step) => {
                format!("Try `{}` ({}).", command::spell(&step), describe(&self.game.position(), &step)?)
            }
            other => self.comment(&other),
        };
        Ok(self.wrap(&text))
    }

    fn go_to(&mut self, level: usize, limits: &mut Limits) -> Result<String> {
        *self = Self { screen: self.screen, ..Self::at_level(level)? };
        Ok(self.welcome(limits))
    }

    /// The position and what is to be said of it. A win leads to the next level, or ends the game.
    fn show(&mut self, limits: &mut Limits) -> String {
        let picture = self.game.picture(self.screen, limits);
        let outer = limits.begin_budget(GLANCE);
        let outlook = self.game.outlook(limits);
        limits.end_budget(outer);
        let mut text =
            format!("{picture}\n{}", self.wrap(&self.comment(&outlook))).trim_matches('\n').to_owned();
        if let Outlook::Won = outlook {
            match self.level.map(|level| self.go_to(level + 1, limits)) {
                Some(Ok(welcome)) => return format!("{text}\n\n{welcome}"),
                Some(Err(_)) => text += "\nThat was the last level.",
                None => {}
            }
            self.over = true;
        }
        text
    }

    fn comment(&self, outlook: &Outlook) -> String {
        match outlook {
            Outlook::Won => format!("You have won, in {}.", counted(self.game.length(), "move")),
            Outlook::Winnable(_) => String::new(),
            Outlook::Lost(why) if self.game.length() == 0 => {
                format!("This puzzle is lost from the start: {why}.")
            }
            Outlook::Lost(why) => format!("The position is lost: {why}. Type `undo` to go back."),
            Outlook::Unknown(fault) if is_out_of_budget(fault) => {
                "It is not known yet whether this can be won. `hint` searches for longer.".to_owned()
            }
            Outlook::Unknown(fault) => {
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
