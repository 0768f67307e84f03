//! `mllego`.

use crate::diagnostic::{Result, Sources};
use crate::eval::Report;
use crate::mllego::{Bricks, Solution, parse, solve, svg};
use crate::solve::{Solver, Tables};
use crate::value::Value;

struct Puzzle {
    bricks: Bricks,
    solution: Solution,
}

pub fn mllego(solver: &mut Solver, given: Value) -> Result<Value> {
    let Value::Text(text) = given else {
        let fault = solver.mismatch("`mllego`", "a text", given);
        return Err(fault.hint("write the puzzle in quotes: `mllego(\"a, a -o b |- b\")`"));
    };
    let text = solver.heap.string(text);
    let mut read = |sources: &mut Sources| {
        let source = sources.add("puzzle", &text)?;
        parse(sources, source, &mut solver.limits)
    };
    // The session keeps its sources for ever, so it gets the text only if a mistake must point into it.
    let bricks = read(&mut Sources::default()).or_else(|_| read(&mut solver.sources))?;
    let solution = solve(&bricks, None, &mut solver.limits)?;
    Ok(solver.add_report(Puzzle { bricks, solution }))
}

impl Report<Tables> for Puzzle {
    fn kind(&self) -> &'static str {
        "mllego"
    }

    fn fields(&self) -> &'static [&'static str] {
        &["winnable", "moves"]
    }

    fn field(&self, name: &str, solver: &mut Solver) -> Result<Value> {
        if name == "winnable" {
            return Ok(self.solution.winnable.into());
        }
        let moves =
            self.solution.moves.iter().map(|text| solver.heap.text(text)).collect::<Result<Vec<_>>>()?;
        solver.heap.list(&moves)
    }

    fn text(&self, _: &mut Solver) -> Result<String> {
        Ok(self.solution.text())
    }

    fn details(&self, _: &mut Solver) -> Result<Vec<(&'static str, serde_json::Value)>> {
        let json = self.solution.json();
        Ok(["model", "reason"].into_iter().filter_map(|key| Some((key, json.get(key)?.clone()))).collect())
    }

    fn formats(&self) -> &'static [&'static str] {
        &["svg"]
    }

    fn file(&self, _: &str, solver: &mut Solver) -> Result<Vec<u8>> {
        svg(&self.bricks, &mut solver.limits).map(String::into_bytes)
    }
}
