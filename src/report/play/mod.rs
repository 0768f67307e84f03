//! `play`: a match against a perfect opponent.

mod choice;
mod dialogue;
mod game;
mod piece;
mod strategy;
mod turn;
mod typed;

use self::choice::Decision;
use self::dialogue::{Dialogue, HELP};
pub use self::game::{Act, Match, Ply, Seat};
pub use self::piece::{Choice, Choices, Drawing, Piece, Values};
pub use self::strategy::strategy;
pub use self::turn::Shift;
use super::desk::Reporting;
use super::detail::Detail;
use super::pictures::of_position;
use super::shorthand::Shorthand;
use super::show::of_detail;
use crate::answer::Format;
use crate::diagnostic::{Fault, Result};
use crate::io::Output;
use crate::render::document::Block;
use crate::render::styled::Flow;
use crate::theory::Play;
use crate::value::Value;

pub fn play(solving: &mut Reporting, start: Value, play: Play) -> Result<()> {
    let (start, desk) = (solving.position(start)?, solving.desk);
    if desk.io.borrow().invite.is_some() {
        let source = solving.source(start)?;
        desk.io.borrow_mut().invite.iter_mut().for_each(|invite| invite(&source, play));
        return Ok(());
    }
    if desk.io.borrow().ask.is_none() {
        return Err(Fault::new("`play` needs a player, and there is no input to read moves from").hint(
            "run it at the prompt, or with `kalmar -e 'play(nim(3, 5, 7))'`; `line(g)` gives a perfect match",
        ));
    }
    let start = Match::opening(solving, start, play)?;
    let mut dialogue =
        Dialogue { game: Match::new(Reporting { solving: solving.again(), desk }, start, play) };
    let shorthand = Shorthand::of(&mut dialogue.game.solving, [start])?;
    let legend = shorthand.legend(&mut dialogue.game.solving, usize::MAX)?;
    let winner = shorthand.apply(&mut dialogue, |dialogue| run(dialogue, legend))?;
    if desk.io.borrow().format == Format::Json {
        let line = dialogue.game.line.into_iter().collect();
        let result = of_detail(solving, Detail::record([("winner", winner.into()), ("line", line)]), 0)?;
        desk.say(Output::Result(result))?;
    }
    Ok(())
}

/// The winner, unless the match is left. The legend follows the first position.
fn run(dialogue: &mut Dialogue, mut legend: Vec<Block>) -> Result<Option<&'static str>> {
    let is_normal = dialogue.game.play == Play::Normal;
    let goal = if is_normal { "wins" } else { "loses" };
    dialogue.say(&format!("You move first, and whoever moves last {goal}. {HELP}"))?;
    let player_wins = loop {
        let position = dialogue.game.present();
        if dialogue.game.solving.has_ended(position)? {
            break !is_normal;
        }
        let heading = Block::Heading(Flow::new("", dialogue.spelled(position).words()));
        let mut blocks = [vec![Block::Gap, heading], std::mem::take(&mut legend)].concat();
        let picture = of_position(&mut dialogue.game.solving, position)?;
        blocks.extend(picture.into_iter().flat_map(|picture| [Block::Gap, picture, Block::Gap]));
        dialogue.show(blocks)?;
        match dialogue.choose(position)? {
            Decision::Move(option) => {
                dialogue.game.take_turn(Some(option));
                dialogue.tell("You play", position, option)?;
            }
            Decision::Pass => dialogue.game.take_turn(None),
            Decision::Undo if !dialogue.game.undo() => {
                dialogue.say("There is no move to take back.")?;
                continue;
            }
            Decision::Undo | Decision::Back => continue,
            Decision::Quit => return Ok(None),
        }
        let position = dialogue.game.present();
        let Some(option) = dialogue.game.perfect()? else { break is_normal };
        dialogue.game.line.push(option);
        dialogue.tell("I play", position, option)?;
    };
    dialogue.say(&format!("No move is left. {} win.", if player_wins { "You" } else { "I" }))?;
    Ok(Some(if player_wins { "player" } else { "kalmar" }))
}
