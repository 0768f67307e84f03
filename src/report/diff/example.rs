//! Clauses for a hint to offer.

use indexmap::IndexMap;

use super::range::position_with;
use crate::diagnostic::Result;
use crate::ir::{Kind, Name, Parameter};
use crate::solve::Solver;
use crate::value::{RulesetId, Value};

const TRIED: usize = 2000;
const OFFERED: usize = 3;

/// Clauses for these parameters, each of whose bindings is a position of both rulesets, if such can be found.
pub fn clauses(solver: &mut Solver, rulesets: [RulesetId; 2], parameters: &[&Parameter]) -> String {
    let parameters: IndexMap<_, _> = parameters.iter().map(|&p| (p.name.clone(), p)).collect();
    let has_tests = rulesets.iter().any(|&id| !solver.heap.ruleset(id).game.tests.is_empty());
    let listed = has_tests.then(|| solver.within_share(8, |solver| listed(solver, rulesets, &parameters)));
    listed
        .and_then(|listed| listed.ok()?.known())
        .unwrap_or_else(|| parameters.values().map(|p| clause(p)).collect::<Vec<_>>().join(", "))
}

/// A usual range for the parameter's kind.
pub fn clause(Parameter { name, kind, .. }: &Parameter) -> String {
    match kind {
        Kind::Int => format!("{name} in -20..20"),
        Kind::Bool => format!("{name} in [false, true]"),
        Kind::Text => format!("{name} in [\"ab\", \"abb\"]"),
        Kind::List => format!("{name} in tuples(1..4, 3)"),
        Kind::Set => format!("{name} in [set(xs) for xs in subsets(0..5)]"),
        Kind::Game => format!("{name} in positions(nim(5))"),
        Kind::Choice(words) => format!("{name} in [\"{}\"]", words.join("\", \"")),
        _ => format!("{name} in 0..20"),
    }
}

/// A range would hold what a `where` refuses, so this lists a few small bindings that pass.
fn listed(
    solver: &mut Solver,
    rulesets: [RulesetId; 2],
    parameters: &IndexMap<Name, &Parameter>,
) -> Result<Option<String>> {
    let names: Vec<_> = parameters.keys().cloned().collect();
    let mut bindings = vec![vec![]];
    for parameter in parameters.values() {
        let values = samples(solver, &parameter.kind)?;
        let longer = values
            .iter()
            .flat_map(|&value| bindings.iter().map(move |start: &Vec<_>| [&start[..], &[value]].concat()));
        bindings = longer.take(TRIED).collect();
    }
    // A test may be an error for what it was not made for.
    bindings.retain(|binding| {
        rulesets.iter().all(|&id| {
            matches!(solver.guarded(|solver| position_with(solver, id, &names, binding)), Ok(Some(_)))
        })
    });
    let tuple = |items: Vec<String>| {
        if let [only] = &items[..] { only.clone() } else { format!("({})", items.join(", ")) }
    };
    let spread = bindings.iter().step_by(bindings.len().div_ceil(OFFERED).max(1));
    let offered: Vec<_> =
        spread.map(|binding| tuple(binding.iter().map(|&value| solver.brief(value)).collect())).collect();
    let pattern = tuple(names.iter().map(Name::to_string).collect());
    Ok((!offered.is_empty()).then(|| format!("{pattern} in [{}]", offered.join(", "))))
}

fn samples(solver: &mut Solver, kind: &Kind) -> Result<Vec<Value>> {
    let heap = &mut solver.heap;
    let values: Result<Vec<_>> = match kind {
        Kind::Bool => Ok(vec![Value::False, Value::True]),
        Kind::Text => ["a", "ab", "abb"].iter().map(|text| heap.text(text)).collect(),
        Kind::Choice(words) => words.iter().map(|word| heap.text(word)).collect(),
        Kind::List | Kind::Set => {
            // The digits of the numbers up to 255 in base 4, which are all the short lists of 0 to 3.
            let items = |code: i64| (0..=code.ilog(4)).map(move |place| Value::Int(code >> (2 * place) & 3));
            let lists = (1..256).map(|code| items(code).collect::<Vec<_>>());
            lists.map(|items| if *kind == Kind::Set { heap.set(&items) } else { heap.list(&items) }).collect()
        }
        Kind::Game => Ok(vec![]),
        _ => Ok((0..=10).map(Value::Int).collect()),
    };
    values?.into_iter().map(|value| heap.keep(value)).collect()
}
