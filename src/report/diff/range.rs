//! The smallest positions of two rulesets, for a diff that was given no range.

use rustc_hash::FxHashSet;

use super::example::{clause, clauses};
use super::{Cases, Row, finishes};
use crate::diagnostic::{Fault, Result, Span};
use crate::ir::{Kind, Name, Parameter, Signature};
use crate::solve::Solver;
use crate::value::{RulesetId, Value};

/// The range ends at the last of these that is within both bounds below.
const TOPS: [i64; 24] =
    [0, 1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 32, 40, 50, 64, 100, 200, 300, 600, 1000, 2000, 5000, 10000];
const MOST_BINDINGS: usize = 101 * 101;
/// For listing the moves. The solver's work does not count, so the range is the same under every engine.
const BUDGET: u64 = 6_000_000;

/// `ask` words a hint from a call of each ruleset and clauses for their variables.
pub fn smallest(
    solver: &mut Solver,
    rulesets: [RulesetId; 2],
    ask: impl Fn([String; 2], String) -> String,
) -> Result<Cases> {
    let names = rulesets.map(|id| solver.brief(Value::Ruleset(id)));
    let games = rulesets.map(|id| solver.heap.ruleset(id).game.clone());
    let [first, second] = [0, 1].map(|side| varied(&games[side].position));
    let hint = |solver: &mut Solver| {
        let call = |name: &String, parameters: &[&Parameter]| {
            let (name, mark) = name
                .split_once(" as ")
                .map_or((&**name, String::new()), |(name, kind)| (name, format!(" as {kind}")));
            format!("{name}({}){mark}", parameters.iter().map(|p| &*p.name).collect::<Vec<_>>().join(", "))
        };
        let clauses = clauses(solver, rulesets, &[&first[..], &second[..]].concat());
        ask([call(&names[0], &first), call(&names[1], &second)], clauses)
    };
    if !first.iter().map(|p| &p.kind).eq(second.iter().map(|p| &p.kind)) {
        let [a, b] = [0, 1].map(|side| games[side].position.usage(&names[side]));
        return Err(Fault::new(format!(
            "{a} and {b} cannot be compared: their parameters differ in number or kind"
        ))
        .hint(hint(solver)));
    }
    if let Some(parameter) = first.iter().find(|parameter| !is_countable(&parameter.kind)) {
        let message =
            format!("the positions of {} cannot be counted up: `{}` is no number", names[0], parameter.name);
        return Err(Fault::new(message).hint(hint(solver)));
    }
    let variables = [&first, &second].map(|side| side.iter().map(|p| p.name.clone()).collect::<Vec<_>>());
    let (mut rows, mut tried) = (vec![], FxHashSet::default());
    let climb = |solver: &mut Solver| {
        for top in TOPS {
            let Some(bindings) = bindings(solver, &first, top)? else { break };
            let mut rung = vec![];
            for binding in bindings.into_iter().filter(|binding| tried.insert(binding.clone())) {
                let mut sides = [None; 2];
                for side in 0..2 {
                    sides[side] = position_with(solver, rulesets[side], &variables[side], &binding)?;
                    if let Some(position) = sides[side] {
                        solver.each_option(position, |solver, _| solver.limits.tick(4).map(|()| true))?;
                    }
                }
                rung.extend((sides != [None; 2]).then_some(Row { binding, sides }));
            }
            rows.append(&mut rung);
        }
        Ok(())
    };
    finishes(solver, BUDGET, climb).map_err(|fault| {
        fault.note(format!("no range was given, so the smallest positions were tried; {}", hint(solver)))
    })?;
    if rows.is_empty() {
        return Err(Fault::new(format!(
            "no position of {} was found that is small enough to compare",
            names[0]
        ))
        .hint(hint(solver)));
    }
    let heap = &solver.heap;
    rows.sort_by(|a, b| {
        let orders = a.binding.iter().zip(&b.binding).map(|(&a, &b)| heap.order(a, b));
        orders.fold(std::cmp::Ordering::Equal, std::cmp::Ordering::then)
    });
    let [variables, _] = variables;
    let all = games[0].position.parameters.iter().map(|parameter| parameter.name.clone());
    let fixed = all.filter(|name| !variables.contains(name)).collect();
    Ok(Cases { names, variables, rows, fixed, tests: rulesets.map(|id| tests(solver, id)) })
}

/// The place of a ruleset's `where` tests.
pub fn tests(solver: &Solver, ruleset: RulesetId) -> Option<Span> {
    let tests = &solver.heap.ruleset(ruleset).game.tests;
    Some(tests.first()?.span.to(tests.last()?.span))
}

/// The position whose parameters of these names have these values, and the others their defaults.
pub fn position_with(
    solver: &mut Solver,
    id: RulesetId,
    names: &[Name],
    values: &[Value],
) -> Result<Option<Value>> {
    let ruleset = solver.heap.ruleset(id).clone();
    let (game, first) = (&ruleset.game, ruleset.game.first_position_slot());
    let mut frame: Vec<_> =
        [Value::Ruleset(id)].into_iter().chain(solver.heap.iter(ruleset.arguments)).collect();
    frame.resize(game.frame, Value::Inf);
    for (index, parameter) in game.position.parameters.iter().enumerate() {
        frame[first + index] =
            match (names.iter().rposition(|name| *name == parameter.name), &parameter.default) {
                (Some(place), _) => values[place],
                (None, Some(default)) => solver.evaluate(default, &frame)?,
                (None, None) => {
                    let message =
                        format!("the parameter `{}` of `{}` is given no range", parameter.name, game.name);
                    return Err(
                        Fault::new(message).hint(format!("add `{}` to the clauses", clause(parameter)))
                    );
                }
            };
    }
    solver.position_at(id, &frame[first..][..game.position.parameters.len()])
}

/// A default is kept after the `;`, and where the values cannot be counted up.
fn varied(signature: &Signature) -> Vec<&Parameter> {
    let open = signature.semicolon.unwrap_or(usize::MAX);
    let varies =
        |(index, p): &(usize, &Parameter)| p.default.is_none() || *index < open && is_countable(&p.kind);
    signature.parameters.iter().enumerate().filter(varies).map(|(_, parameter)| parameter).collect()
}

fn is_countable(kind: &Kind) -> bool {
    matches!(kind, Kind::Nat | Kind::Int | Kind::Bool | Kind::Choice(_) | Kind::Bound)
}

/// `None` if there are too many.
fn bindings(solver: &mut Solver, parameters: &[&Parameter], top: i64) -> Result<Option<Vec<Vec<Value>>>> {
    let mut bindings = vec![vec![]];
    for parameter in parameters {
        let values: Vec<_> = match &parameter.kind {
            Kind::Int => (-top..=top).map(Value::Int).collect(),
            Kind::Bool => vec![Value::False, Value::True],
            Kind::Bound => (0..=top).map(Value::Int).chain([Value::Inf]).collect(),
            Kind::Choice(words) => {
                let text = |word: &Name| solver.heap.text(word).and_then(|text| solver.heap.keep(text));
                words.iter().map(text).collect::<Result<_>>()?
            }
            _ => (0..=top).map(Value::Int).collect(),
        };
        if bindings.len() * values.len() > MOST_BINDINGS {
            return Ok(None);
        }
        let longer = |binding: &Vec<Value>| {
            values.iter().map(|&value| [binding, &[value][..]].concat()).collect::<Vec<_>>()
        };
        bindings = bindings.iter().flat_map(longer).collect();
    }
    Ok(Some(bindings))
}
