//! A bare position: its outcome, values and a best move.

use rustc_hash::FxHashMap;

use super::json::json;
use super::show::{cell, csv};
use crate::diagnostic::Result;
use crate::io::Format;
use crate::render::colour::Paint;
use crate::render::sheet::Cell;
use crate::render::words::{flowed_move, flowed_source};
use crate::solve::{BAD, Figure, GOOD, Measure, Solver, Summary, letter};
use crate::theory::Play;
use crate::value::{Slice, Value};

const KS: Measure = Measure::Ks(Play::Normal);
const FIELDS: [&str; 5] = ["position", "outcome", "grundy", "ks", "best"];

pub fn show(solver: &mut Solver, position: Value) -> Result<String> {
    let summary = solver.summary(position, Play::Normal)?;
    if solver.io.format == Format::Text {
        return text(solver, position, summary);
    }
    let outcome = summary.outcome.known().map(|outcome| solver.heap.text(letter(outcome))).transpose()?;
    let best = match summary.best.known() {
        Some(Value::EMPTY) => Some(solver.heap.text("0")?),
        best => best,
    };
    let grundy = summary.grundy.known().map(|value| Value::Int(value as i64));
    let fields = [Some(position), outcome, grundy, summary.ks.known().map(|value| KS.number(value)), best];
    let fields = fields.map(|field| field.unwrap_or(Solver::NOTHING));
    if solver.io.format == Format::Csv {
        let cells = fields.into_iter().map(|field| cell(solver, field)).collect::<Result<_>>()?;
        return Ok(csv(vec![FIELDS.map(|name| Cell::Text(name.into())).to_vec(), cells]));
    }
    let members =
        FIELDS.iter().zip(fields).map(|(name, field)| Ok(format!("\"{name}\":{}", json(solver, field)?)));
    Ok(format!("{{{}}}", members.collect::<Result<Vec<_>>>()?.join(",")))
}

fn text(solver: &mut Solver, position: Value, summary: Summary) -> Result<String> {
    let (source, paint) = (solver.source(position)?, Paint(solver.io.colour));
    let argument = if source.len() <= 200 { &source } else { "_" };
    let mut lines = vec![paint.bold(&flowed_source("", &source))];
    let choice = if summary.outcome == Figure::Known(BAD) && !summary.is_best { "winning" } else { "best" };
    let mut add = |name: &str, call: &str, absent: &str, figure: Figure<String>| {
        let lead = format!("  {name:<8} ");
        lines.push(match figure {
            Figure::Known(figure) if name == choice => flowed_move(&lead, &figure),
            Figure::Known(figure) => flowed_source(&lead, &figure),
            Figure::Absent => format!("{lead}none: {absent}"),
            Figure::LeftOut => {
                flowed_source(&lead, &format!("left out, as it takes long: {call}({argument})"))
            }
        });
    };
    add(
        "outcome",
        "outcome",
        "",
        summary.outcome.map(|outcome| format!("{}: {}", letter(outcome), meaning(outcome))),
    );
    add("Grundy", "grundy", "the game has a cycle", summary.grundy.map(|value| value.to_string()));
    add("KS", "ks", "", summary.ks.map(|value| solver.brief(KS.number(value))));
    let best = match summary.best {
        Figure::Known(option) => Figure::Known(change(solver, position, option)?),
        other => other.map(|_| String::new()),
    };
    add(choice, choice, "the game has ended", best);
    if !summary.cycle.is_empty() {
        add("cycle", "", "", Figure::Known(solver.trail(summary.cycle.into_iter())));
    }
    Ok(lines.join("\n"))
}

pub fn meaning(outcome: u64) -> &'static str {
    match outcome {
        GOOD => "the player who just moved wins",
        BAD => "the player to move wins",
        _ => "a draw, since play goes on for ever",
    }
}

/// A move, by what it changes: `nim(7) → nim(6)`.
pub fn change(solver: &mut Solver, mut from: Value, mut to: Value) -> Result<String> {
    while let (Value::Compound(old), Value::Compound(new)) = (from, to)
        && old.kind() == new.kind()
    {
        solver.limits.tick((old.len() + new.len()) as u64)?;
        let only_in = |own: Slice, other: Slice| {
            let mut matches = FxHashMap::<Value, i64>::default();
            solver.heap.items(other).iter().for_each(|&piece| *matches.entry(piece).or_default() += 1);
            let is_unmatched =
                |piece: &Value| *matches.entry(*piece).and_modify(|count| *count -= 1).or_insert(-1) < 0;
            solver.heap.items(own).iter().copied().filter(is_unmatched).collect::<Vec<_>>()
        };
        let (taken, left) = (only_in(old, new), only_in(new, old));
        if taken.is_empty() || left.is_empty() || taken.len() == old.len() {
            break;
        }
        (from, to) = (solver.heap.compound(old.kind(), &taken)?, solver.heap.compound(old.kind(), &left)?);
    }
    let mut spell =
        |position| if position == Value::EMPTY { Ok("0".to_owned()) } else { solver.source(position) };
    Ok(format!("{} → {}", spell(from)?, spell(to)?))
}
