//! The signs of the working.

use crate::render::words::clipped;
use crate::solve::{Measure, Solver, letter};
use crate::theory::values::{CAN_END, ENDLESS, HAS_ENDED, WILD};
use crate::theory::{Compound, Play};
use crate::value::{RulesetId, Value};

/// How wide a list in an equation may be.
const ROOM: usize = 50;

/// A prime marks misère play.
pub fn symbol(measure: Measure) -> &'static str {
    let pick = |names: [&'static str; 2], play: Play| names[play as usize];
    match measure {
        Measure::Grundy(play) => pick(["γ", "γ′"], play),
        Measure::Ks(play) => pick(["ks", "ks′"], play),
        Measure::Suspense(play) => pick(["S", "S′"], play),
        Measure::Foreclosed(play) => pick(["F", "F′"], play),
        _ => "outcome",
    }
}

pub fn title(measure: Measure) -> &'static str {
    if measure == Measure::Tameness { "kind" } else { symbol(measure) }
}

/// A measure's name in JSON, where it stands among these.
pub fn key(measure: Measure, among: &[Measure]) -> &'static str {
    let is_misere = among.iter().any(|other| matches!(other, Measure::Outcome(Play::Misere)));
    match measure {
        Measure::Grundy(Play::Normal) if is_misere => "normal_grundy",
        Measure::Outcome(Play::Normal) if is_misere => "normal_outcome",
        Measure::Grundy(_) => "grundy",
        Measure::Ks(_) => "ks",
        Measure::Suspense(_) => "suspense",
        Measure::Foreclosed(_) => "foreclosed",
        Measure::Tameness => "kind",
        _ => "outcome",
    }
}

pub fn spelled(measure: Measure, value: u64) -> String {
    match (measure, value) {
        (Measure::Outcome(_), _) => letter(value).to_owned(),
        (Measure::Tameness, WILD) => "wild".to_owned(),
        (Measure::Tameness, _) => if value & 1 == 1 { "swaps" } else { "tame" }.to_owned(),
        (Measure::Foreclosed(_), HAS_ENDED) => "ended".to_owned(),
        (Measure::Foreclosed(_), CAN_END) => "can end".to_owned(),
        (Measure::Foreclosed(_), _) => (value - 2).to_string(),
        (Measure::Ks(_), ENDLESS) => "inf".to_owned(),
        _ => value.to_string(),
    }
}

/// The sign that stands between the components' values, where a law has one.
pub fn operator(measure: Measure, kind: Compound) -> Option<&'static str> {
    match (measure, kind) {
        (Measure::Grundy(Play::Normal), Compound::Disjunctive) => Some(" ⊕ "),
        (Measure::Ks(_), Compound::Conjunctive) => Some(" ∧ "),
        (Measure::Ks(Play::Normal), Compound::Selective) => Some(" ⊞ "),
        (Measure::Suspense(_), Compound::Continued) => Some(" ∨ "),
        _ => None,
    }
}

pub fn short(solver: &Solver, position: Value, width: usize) -> String {
    if position == Value::EMPTY { "0".to_owned() } else { clipped(&solver.brief(position), width) }
}

/// A position of the `own` ruleset by its arguments alone, and a compound of them likewise.
pub fn bare(solver: &Solver, position: Value, own: Option<RulesetId>) -> String {
    let text = solver.brief(position);
    let Some(own) = own else { return short(solver, position, ROOM / 2) };
    let name = solver.brief(Value::Ruleset(own));
    let (name, mark) = name.split_at(
        name.rfind(" as ").filter(|_| solver.heap.ruleset(own).mark.is_some()).unwrap_or(name.len()),
    );
    let text = text.strip_suffix(mark).unwrap_or(&text);
    let arguments = |piece: Value| {
        let text = solver.brief(piece);
        let inner = text.strip_suffix(mark)?.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')?;
        Some(inner.to_owned()).filter(|_| solver.heap.parts(piece).is_some_and(|(id, _)| id == own))
    };
    let text = match position {
        Value::EMPTY => "empty".to_owned(),
        Value::Compound(pieces) => {
            let bracketed = |piece| {
                arguments(piece)
                    .map(|inner| if inner.parse::<u64>().is_ok() { inner } else { format!("({inner})") })
            };
            let all: Option<Vec<_>> = solver.heap.pieces(position).into_iter().map(bracketed).collect();
            all.zip(pieces.kind().operator())
                .map_or(text.to_owned(), |(all, sign)| all.join(&format!(" {sign} ")))
        }
        _ => arguments(position).unwrap_or(text.to_owned()),
    };
    clipped(&text, ROOM - 12)
}

/// As many items as fit in an equation, and always the first.
pub fn cut(items: impl IntoIterator<Item = String>, between: &str) -> String {
    let mut text = String::new();
    for item in items {
        if text.is_empty() {
            text = item;
        } else if text.chars().count() + between.len() + item.chars().count() > ROOM {
            return format!("{text}{between}...");
        } else {
            text += &format!("{between}{item}");
        }
    }
    text
}

/// The different values, with runs as ranges.
pub fn distinct(measure: Measure, values: &[u64]) -> String {
    let mut values = values.to_vec();
    values.sort_unstable();
    values.dedup();
    let run = |run: &[u64]| match run {
        [first, _, .., last] => format!("{}..{}", spelled(measure, *first), spelled(measure, *last)),
        _ => run.iter().map(|&value| spelled(measure, value)).collect::<Vec<_>>().join(", "),
    };
    cut(values.chunk_by(|a, b| a + 1 == *b).map(run), ", ")
}
