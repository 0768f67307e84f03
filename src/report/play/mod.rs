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
pub use self::piece::{Choice, Choices, Drawing, PartizanValues, Piece, Values};
pub use self::strategy::strategy;
pub use self::turn::Shift;
use super::desk::Reporting;
use super::detail::Detail;
use super::movers::is_stuck;
use super::pictures::of_position;
use super::shorthand::Shorthand;
use super::show::of_detail;
use crate::answer::Format;
use crate::diagnostic::{Fault, Result};
use crate::io::Output;
use crate::render::document::Block;
use crate::render::styled::Flow;
use crate::theory::{Play, Player};
use crate::value::Value;

pub fn play(solving: &mut Reporting, start: Value, player: Player, play: Play) -> Result<()> {
    let (start, desk) = (solving.position(start)?, solving.desk);
    if desk.io.borrow().invite.is_some() {
        let source = solving.source(start)?;
        desk.io.borrow_mut().invite.iter_mut().for_each(|invite| invite(&source, play, player));
        return Ok(());
    }
    if desk.io.borrow().ask.is_none() {
        return Err(Fault::new("`play` needs a player, and there is no input to read moves from").hint(
            "run it at the prompt, or with `kalmar -e 'play(nim(3, 5, 7))'`; `line(g)` gives a perfect match",
        ));
    }
    let start = Match::opening(solving, start, player, play)?;
    let mut dialogue = Dialogue {
        game: Match::new(Reporting { solving: solving.again(), desk }, start, player, play),
        has_named_sides: false,
    };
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
    let (is_normal, you) = (dialogue.game.play == Play::Normal, dialogue.you());
    let goal = if is_normal { "wins" } else { "loses" };
    dialogue.say(&format!("You move first, and whoever moves last {goal}. {HELP}"))?;
    let player_wins = loop {
        let position = dialogue.game.present();
        dialogue.name_sides()?;
        if is_stuck(&mut dialogue.game.solving, position, you)? {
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
                dialogue.tell("You play", position, option, you)?;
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
        dialogue.name_sides()?;
        let Some(option) = dialogue.game.perfect(you.other())? else { break is_normal };
        dialogue.game.line.push(option);
        dialogue.tell("I play", position, option, you.other())?;
    };
    let end = match dialogue.has_named_sides {
        true => format!("{} has no move.", if player_wins == is_normal { you.other() } else { you }.title()),
        false => "No move is left.".to_owned(),
    };
    dialogue.say(&format!("{end} {} win.", if player_wins { "You" } else { "I" }))?;
    Ok(Some(if player_wins { "player" } else { "kalmar" }))
}
