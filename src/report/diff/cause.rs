//! The smallest position whose options differ, and the lines of the rules that make them.

use super::matcher::Matcher;
use crate::diagnostic::{Result, Span};
use crate::eval::Move;
use crate::report::movers::movers;
use crate::solve::Solving;
use crate::theory::Player;
use crate::value::Value;

pub struct Parting {
    /// `None` if it lies outside the range.
    pub row: Option<usize>,
    pub sides: [Option<Value>; 2],
    /// For each side, the options that the other lacks.
    pub only: [Vec<Surplus>; 2],
}

/// Options that one `move` line made. Those of a compound have no line.
pub struct Surplus {
    /// Whose they are, if either side is partizan.
    pub player: Option<Player>,
    pub line: Option<Span>,
    pub options: Vec<Value>,
}

impl Parting {
    pub fn new(
        solving: &mut Solving,
        matcher: &mut Matcher,
        row: Option<usize>,
        sides: [Option<Value>; 2],
    ) -> Result<Self> {
        let mut only: [Vec<Surplus>; 2] = Default::default();
        let [Some(a), Some(b)] = sides else { return Ok(Self { row, sides, only }) };
        let players = movers(solving, &[a, b]);
        for &mover in players {
            let player = (players.len() > 1).then_some(mover);
            for (side, unmatched) in matcher.unmatched(solving, [a, b], mover)?.into_iter().enumerate() {
                let mut is_new = vec![true; unmatched.len()];
                for (line, option) in lines_and_options(solving, [a, b][side], mover)? {
                    let Ok(place) = unmatched.binary_search(&matcher.outline(solving, option)?) else {
                        continue;
                    };
                    if !std::mem::take(&mut is_new[place]) {
                        continue;
                    }
                    match only[side]
                        .last_mut()
                        .filter(|origin| (origin.player, origin.line) == (player, line))
                    {
                        Some(origin) => origin.options.push(option),
                        None => only[side].push(Surplus { player, line, options: vec![option] }),
                    }
                }
            }
        }
        Ok(Self { row, sides, only })
    }
}

fn lines_and_options(
    solving: &mut Solving,
    position: Value,
    player: Player,
) -> Result<Vec<(Option<Span>, Value)>> {
    if let Value::Compound(_) = position {
        return Ok(solving.options_of(position, player)?.into_iter().map(|option| (None, option)).collect());
    }
    let made = |Move { line, target, .. }| Some((Some(line), Result::<_, String>::ok(target)?));
    Ok(solving.moves_of(position, player)?.into_iter().filter_map(made).collect())
}
