//! `diff`: where two variants part, and which rule is the cause.

mod cause;
mod data;
mod example;
mod moves;
mod pictures;
mod range;
mod text;
mod values;

use self::moves::Moves;
pub use self::range::smallest;
use self::values::Values;
#[cfg(feature = "cli")]
pub use self::{example::clause, range::position_with, range::tests};
use super::show::as_position;
use crate::diagnostic::{Fault, Result, Span};
use crate::eval::{Request, Survey};
use crate::ir::Name;
use crate::limits::with_stack;
use crate::solve::Solver;
use crate::value::{Heap, Sort, Value};

/// What is compared. Every value in it is kept.
pub struct Cases {
    pub names: [String; 2],
    pub variables: Vec<Name>,
    pub rows: Vec<Row>,
    /// The parameters that were left at their defaults.
    pub fixed: Vec<Name>,
    /// For each side the `where` tests, if the rows come from one ruleset that has some.
    pub tests: [Option<Span>; 2],
}

pub struct Row {
    pub binding: Vec<Value>,
    /// `None` on a side whose `where` has no such position.
    pub sides: [Option<Value>; 2],
}

pub struct Diff {
    cases: Cases,
    /// The numbers of the rows, the smallest binding first.
    by_size: Vec<usize>,
    /// For each row, whether its values differ, or its positions' options.
    differs: Vec<bool>,
    /// Unless plain values are compared.
    games: Option<(Moves, Values)>,
}

pub fn diff(solver: &mut Solver, request: Request) -> Result<Value> {
    let cases = match request {
        Request::Survey(survey) => surveyed(solver, &survey)?,
        Request::Arguments(arguments) => {
            let sides = [0, 1].map(|side| arguments.get(side).copied().flatten().unwrap_or(Value::EMPTY));
            let names = sides.map(|side| solver.brief(side));
            match sides {
                [Value::Ruleset(a), Value::Ruleset(b)] => smallest(solver, [a, b], |calls, clauses| {
                    format!("give the positions: `diff({}, {} for {clauses})`", calls[0], calls[1])
                })?,
                _ => Cases::new(names, vec![], vec![Row { binding: vec![], sides: sides.map(Some) }]),
            }
        }
    };
    let diff = Diff::new(solver, cases)?;
    Ok(solver.add_report(diff))
}

fn surveyed(solver: &mut Solver, survey: &Survey) -> Result<Cases> {
    solver.limits.reserve(survey.rows().len() as u64, 200, "the cases of this diff")?;
    let count = survey.variables.len();
    let row = |row: &[Value]| Row {
        binding: row[..count].to_vec(),
        sides: [0, 1].map(|side| Some(row[count + side])),
    };
    let names = [0, 1].map(|side| solver.sources.one_line(survey.columns[side]));
    Ok(Cases::new(names, survey.variables.clone(), survey.rows().map(row).collect()))
}

impl Cases {
    pub fn new(names: [String; 2], variables: Vec<Name>, rows: Vec<Row>) -> Self {
        Self { names, variables, rows, fixed: vec![], tests: [None; 2] }
    }
}

impl Row {
    fn both(&self) -> Option<[Value; 2]> {
        Some([self.sides[0]?, self.sides[1]?])
    }
}

impl Diff {
    pub fn new(solver: &mut Solver, mut cases: Cases) -> Result<Self> {
        if cases.rows.is_empty() {
            return Err(Fault::new("there is nothing to compare: the clauses give no binding")
                .hint("look for an empty range, or an `if` that never holds; `5..1 by -1` counts down"));
        }
        let by_size = by_size(solver, &cases.rows)?;
        let is_game = |side: &Value| matches!(side.sort(), Sort::Position | Sort::Ruleset | Sort::Family);
        if !cases.rows.iter().any(|row| row.sides.iter().flatten().any(is_game)) {
            let differs = cases.rows.iter().map(|row| values_differ(solver, row)).collect::<Result<_>>()?;
            return Ok(Self { cases, by_size, differs, games: None });
        }
        for side in cases.rows.iter_mut().flat_map(|row| &mut row.sides).flatten() {
            *side = position(solver, *side)?;
        }
        let started = solver.limits.work();
        let (differs, moves) = Moves::compare(solver, &cases.rows, &by_size)?;
        let effort = solver.limits.work() - started;
        let values = Values::new(&cases.rows, &by_size, &moves, effort);
        Ok(Self { cases, by_size, differs, games: Some((moves, values)) })
    }

    /// Compares the values, within their budgets.
    pub fn solve(&self, solver: &mut Solver) -> Result<()> {
        self.games.as_ref().map_or(Ok(()), |(_, values)| values.solve(solver, &self.cases.rows))
    }

    /// Once it is solved: whether any difference was found, also one that play reaches only outside the range.
    pub fn found_any(&self) -> bool {
        self.differs.contains(&true)
            || self.games.as_ref().is_some_and(|(moves, values)| moves.cause.is_some() || values.any_differ())
    }

    /// The rows that differ, the smallest first.
    fn differing(&self) -> impl Iterator<Item = usize> + '_ {
        self.by_size.iter().copied().filter(|&row| self.differs[row])
    }
}

fn position(solver: &mut Solver, side: Value) -> Result<Value> {
    if let Some(position) = as_position(solver, side)? {
        return Ok(position);
    }
    match side {
        Value::Family(id) => {
            let game = &solver.program.games[id.0];
            let usage = game.rules.as_ref().map(|rules| rules.usage(&game.name)).unwrap_or_default();
            Err(Fault::new(format!("`{}` is a family of rulesets, so it cannot be compared", game.name))
                .hint(format!("choose one of the family, by giving its rules: {usage}")))
        }
        Value::Ruleset(id) => {
            let (name, position) = (solver.brief(side), &solver.heap.ruleset(id).game.position);
            Err(Fault::new(format!(
                "the ruleset {name} is compared only with a ruleset, and without clauses"
            ))
            .hint(format!("or give its position: {}", position.usage(&name))))
        }
        Value::Int(0) => Ok(Value::EMPTY),
        _ => Err(Fault::new(format!("a game cannot be compared with {}", side.sort().name()))
            .label(format!("got {}", solver.brief(side)))
            .hint("compare two positions, or ask for a value: `diff(grundy(nim(n)), n for n in 0..9)`")),
    }
}

fn values_differ(solver: &mut Solver, row: &Row) -> Result<bool> {
    solver.limits.tick(1)?;
    let Some([a, b]) = row.both() else { return Ok(true) };
    if a.sort() != b.sort() || a.sort() == Sort::Report {
        return Err(Fault::new(format!("{} cannot be compared with {}", a.sort().name(), b.sort().name()))
            .label(format!("got {} and {}", solver.brief(a), solver.brief(b)))
            .hint("give two values of one kind, such as `good(g)` and `grundy(h) == 0`"));
    }
    // Each of two files has positions and functions of its own, which are the same if they read the same.
    Ok(a != b && (a.sort() < Sort::List || solver.source(a)? != solver.source(b)?))
}

fn by_size(solver: &mut Solver, rows: &[Row]) -> Result<Vec<usize>> {
    solver.limits.tick(8 * rows.len() as u64)?;
    let mut order: Vec<_> = (0..rows.len()).collect();
    order.sort_by_cached_key(|&row| size(&solver.heap, &rows[row].binding));
    Ok(order)
}

/// The sum of all the numbers in the values, and of the lengths of their lists, a few levels deep.
fn size(heap: &Heap, values: &[Value]) -> u64 {
    fn within(heap: &Heap, value: Value, depth: u32) -> u64 {
        let total = |items: &mut dyn Iterator<Item = Value>| {
            let sizes = items.take(256).map(|item| with_stack(|| within(heap, item, depth + 1)));
            sizes.fold(0u64, |total, size| total.saturating_add(size).saturating_add(1))
        };
        match value {
            Value::Int(number) => number.unsigned_abs(),
            Value::Inf => u64::MAX,
            _ if depth > 2 => 0,
            Value::Text(text) => text.len() as u64,
            Value::Compound(pieces) => total(&mut heap.items(pieces).iter().copied()),
            Value::Atom(_) => total(&mut heap.parts(value).into_iter().flat_map(|(_, arguments)| arguments)),
            _ if heap.len(value).is_some() => total(&mut heap.iter(value)),
            _ => 0,
        }
    }
    values.iter().fold(0, |total, &value| total.saturating_add(within(heap, value, 0)))
}

/// Whether `work` came to its end within so many units. What it did until then stands.
fn finishes(solver: &mut Solver, units: u64, work: impl FnOnce(&mut Solver) -> Result<()>) -> Result<bool> {
    Ok(solver.within(units, |solver| work(solver).map(Some))?.known().is_some())
}
