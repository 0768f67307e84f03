//! The smallest position whose options differ, and the lines of the rules that make them.

use super::moves::Matcher;
use crate::diagnostic::{Result, Span};
use crate::eval::Move;
use crate::solve::Solver;
use crate::value::Value;

pub struct Cause {
    /// `None` if it lies outside the range.
    pub row: Option<usize>,
    pub sides: [Option<Value>; 2],
    /// For each side, the options that the other lacks.
    pub only: [Vec<Origin>; 2],
}

/// Options that one `move` line made. Those of a compound have no line.
pub struct Origin {
    pub line: Option<Span>,
    pub options: Vec<Value>,
}

impl Cause {
    pub fn new(
        solver: &mut Solver,
        matcher: &mut Matcher,
        row: Option<usize>,
        sides: [Option<Value>; 2],
    ) -> Result<Self> {
        let mut only: [Vec<Origin>; 2] = Default::default();
        let [Some(a), Some(b)] = sides else { return Ok(Self { row, sides, only }) };
        for (side, unmatched) in matcher.unmatched(solver, [a, b])?.into_iter().enumerate() {
            let mut is_new = vec![true; unmatched.len()];
            for (line, option) in lines_and_options(solver, [a, b][side])? {
                let Ok(place) = unmatched.binary_search(&matcher.outline(solver, option)?) else { continue };
                if !std::mem::take(&mut is_new[place]) {
                    continue;
                }
                match only[side].last_mut().filter(|origin| origin.line == line) {
                    Some(origin) => origin.options.push(option),
                    None => only[side].push(Origin { line, options: vec![option] }),
                }
            }
        }
        Ok(Self { row, sides, only })
    }
}

fn lines_and_options(solver: &mut Solver, position: Value) -> Result<Vec<(Option<Span>, Value)>> {
    if let Value::Compound(_) = position {
        return Ok(solver.options(position)?.into_iter().map(|option| (None, option)).collect());
    }
    let made = |Move { line, target }| Some((Some(line), Result::<_, String>::ok(target)?));
    Ok(solver.moves(position)?.into_iter().filter_map(made).collect())
}
