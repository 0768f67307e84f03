//! The signs of the working.

use crate::render::words::clipped;
use crate::solve::{Measure, Measured, Solving};
use crate::theory::{Compound, Play};
use crate::value::{Bracketed, RulesetId, Value};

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
        Measure::Canonical => "value",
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
        Measure::Canonical => "value",
        _ => "outcome",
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

pub fn short(solving: &Solving, position: Value, width: usize) -> String {
    clipped(&solving.print_briefly(|out| out.option(position)).text, width)
}

/// A position of the `own` ruleset by its arguments alone, and a compound of them likewise.
pub fn bare(solving: &Solving, position: Value, own: Option<RulesetId>) -> String {
    let Some(own) = own else { return short(solving, position, ROOM / 2) };
    let heap = &solving.heap;
    let is_own = |piece: &Value| {
        heap.parts(*piece).is_some_and(|(id, _)| id == own)
            && !solving.print_briefly(|out| out.value(*piece)).is_cut
    };
    let arguments = |piece, bracketed| solving.print_briefly(|out| out.arguments_of(piece, bracketed)).text;
    let mark = heap.common_mark(position);
    let text = match position {
        Value::Compound(compound)
            if let Some(sign) = compound.kind().operator()
                && let pieces = heap.sorted_items(compound)
                && pieces.iter().all(is_own) =>
        {
            let pieces: Vec<_> =
                pieces.into_iter().map(|piece| arguments(piece, Bracketed::IfNeeded)).collect();
            pieces.join(&format!(" {sign} "))
        }
        _ if is_own(&position) => arguments(position, Bracketed::Never),
        _ if mark.is_some() && mark == heap.ruleset(own).mark => {
            solving.print_briefly(|out| out.position(position, true, false)).text
        }
        _ => solving.brief(position),
    };
    clipped(&text, ROOM - 12)
}

/// As many items as fit in an equation, and always the first.
pub fn cut(items: impl IntoIterator<Item = String>, between: &str) -> String {
    let (fitting, is_cut) = fitting(items, between);
    fitting.into_iter().chain(is_cut.then(|| "...".to_owned())).collect::<Vec<_>>().join(between)
}

/// The items that [`cut`] keeps, and whether there are more.
pub fn fitting(items: impl IntoIterator<Item = String>, between: &str) -> (Vec<String>, bool) {
    let (mut fitting, mut width) = (vec![], 0);
    for item in items {
        if !fitting.is_empty() && width + between.len() + item.chars().count() > ROOM {
            return (fitting, true);
        }
        width += item.chars().count() + if fitting.is_empty() { 0 } else { between.chars().count() };
        fitting.push(item);
    }
    (fitting, false)
}

/// The runs of the different values, each with its text. A long one is a range.
pub fn distinct(values: &[Measured]) -> Vec<(Vec<Measured>, String)> {
    let mut values = values.to_vec();
    values.sort_unstable();
    values.dedup();
    let run = |run: &[Measured]| match run {
        [first, _, .., last] => format!("{first}..{last}"),
        [Measured::Infinite] => "∞".to_owned(),
        _ => run.iter().map(|&value| value.to_string()).collect::<Vec<_>>().join(", "),
    };
    let number = |value: &Measured| value.number()?.int();
    let runs = values.chunk_by(|a, b| number(a).zip(number(b)).is_some_and(|(a, b)| a + 1 == b));
    runs.map(|values| (values.to_vec(), run(values))).collect()
}
