//! `period`: where a heap game's Grundy values, or an expression's values, start to repeat.

use serde_json::json;

use super::json::tree;
use super::save::written;
use super::series::{Series, code};
use crate::diagnostic::{Fault, Result, counted};
use crate::eval::{Host, Question, Report, Survey};
use crate::ir::Builtin;
use crate::render::colour::Paint;
use crate::render::sheet::{Cell, Sheet};
use crate::render::words::{COLUMNS, clipped, labelled, labelled_items};
use crate::solve::{Figure, Solver, Tables};
use crate::theory::Play;
use crate::theory::period::{Period, Saltus};
use crate::value::{RulesetId, Value};

/// Without a limit, the heaps double from the first of these to the last, while the work budget lasts.
const FIRST_LIMIT: i64 = 128;
const LAST_LIMIT: i64 = 1 << 20;
/// How much the text lists.
const SHOWN_VALUES: usize = 120;
const SHOWN_EXCEPTIONS: usize = 40;

struct Periodicity {
    title: String,
    variable: String,
    /// The variable's value at the first of the values.
    first: i64,
    values: Vec<i64>,
    /// If there are any, the values are indices into these.
    symbols: Vec<Value>,
    period: Option<Period>,
    /// The theorem, and how it applies.
    proof: Option<String>,
    /// What to try, if there is no proof.
    advice: String,
}

pub fn of_expression(solver: &mut Solver, survey: Survey) -> Result<Value> {
    let series = Series::new(solver, "period", 1, survey)?;
    let (symbols, variable) = (series.symbols(solver)?, series.variables[0].clone());
    let steps = series.points().zip(series.points().skip(1));
    if let Some((([from], _), ([to], _))) =
        steps.into_iter().find(|(([from], _), ([to], _))| from.checked_add(1) != Some(*to))
    {
        let fault =
            Fault::new(format!("a period needs `{variable}` to count up by one, but {to} follows {from}"));
        return Err(fault.hint("put the step in the expression, as in `period(f(2 * k) for k in 0..500)`"));
    }
    let first = series.points().next().map_or(0, |([first], _)| first);
    let values: Vec<_> = series.points::<0>().map(|(_, value)| code(solver, &symbols, value)).collect();
    let saltus = if symbols.is_empty() { Saltus::Allowed } else { Saltus::Zero };
    let period = Period::find(&values, saltus, &mut solver.limits)?;
    let advice = match period {
        Some(_) => "values alone prove nothing; `period(RULESET)` looks for a proof",
        None => "a longer range may show a period",
    };
    let (title, advice) = (series.title, advice.to_owned());
    Ok(solver.add_report(Periodicity {
        title,
        variable,
        first,
        values,
        symbols,
        period,
        proof: None,
        advice,
    }))
}

pub fn of_ruleset(solver: &mut Solver, game: Value, limit: Option<Value>) -> Result<Value> {
    let ruleset = heap_game(solver, game)?;
    let mut values = vec![];
    match limit {
        Some(Value::Int(limit @ 0..)) => extend(solver, ruleset, &mut values, limit)?,
        Some(limit) => {
            let fault = Fault::new(format!(
                "the limit is the last heap to compute, and cannot be {}",
                solver.brief(limit)
            ));
            return Err(fault.hint("write a number, as in `limit = 10_000`"));
        }
        None => {
            extend(solver, ruleset, &mut values, FIRST_LIMIT)?;
            let work = |solver: &mut Solver| extend(solver, ruleset, &mut values, LAST_LIMIT).map(Some);
            if solver.within_budget(work)? == Figure::LeftOut {
                values.truncate((1 << (values.len() - 1).ilog2()) + 1);
            }
        }
    }
    let period = Period::find(&values, Saltus::Allowed, &mut solver.limits)?;
    let variable = solver.heap.ruleset(ruleset).game.position.parameters[0].name.to_string();
    let title = format!("Grundy values of {}", solver.brief(game));
    let advice = format!("`limit = {}` looks further", 10i64.pow((2 * values.len()).ilog10() + 1));
    Ok(solver.add_report(Periodicity {
        title,
        variable,
        first: 0,
        values,
        symbols: vec![],
        period,
        proof: None,
        advice,
    }))
}

fn heap_game(solver: &Solver, game: Value) -> Result<RulesetId> {
    let hint = match game {
        Value::Ruleset(id) if solver.heap.ruleset(id).game.position.takes_heaps() => return Ok(id),
        Value::Ruleset(id) => {
            let position = solver.heap.ruleset(id).game.position.usage(&solver.brief(game));
            let fault = Fault::new(format!("`period` needs a game on one heap, and {position} is none"));
            return Err(
                fault.hint("let one number run, as in `period(grundy(wythoff(3, n)) for n in 0..500)`")
            );
        }
        Value::Family(_) => "give its rules, as in `period(octal(\"0.77\"))`".to_owned(),
        _ if let Some((id, _)) = solver.heap.parts(game) => {
            format!("leave out the heap: `period({})`", solver.brief(Value::Ruleset(id)))
        }
        _ => "write `period(kayles)`, or give clauses: `period(xs[i] for i in 0..<len(xs))`".to_owned(),
    };
    Err(solver.mismatch("`period`", "a ruleset", game).hint(hint))
}

/// Adds the Grundy values of the heaps up to the limit.
fn extend(solver: &mut Solver, ruleset: RulesetId, values: &mut Vec<i64>, limit: i64) -> Result<()> {
    solver.limits.reserve(limit as u64, size_of::<i64>(), "the values of these heaps")?;
    let question = Question { builtin: Builtin::Grundy, play: Play::Normal };
    for heap in values.len() as i64..=limit {
        solver.limits.tick(1)?;
        let Some(position) = solver.position_at(ruleset, &[Value::Int(heap)])? else {
            let name = solver.brief(Value::Ruleset(ruleset));
            let fault =
                Fault::new(format!("`period` counts heaps from 0, but {heap} is no position of {name}"));
            return Err(
                fault.hint(format!("give the heaps, as in `period(grundy({name}(n)) for n in 1..500)`"))
            );
        };
        values.extend(Tables::answer(solver, question, position)?.int());
    }
    Ok(())
}

impl Report<Tables> for Periodicity {
    fn kind(&self) -> &'static str {
        "period"
    }

    fn fields(&self) -> &'static [&'static str] {
        &["found", "proved", "period", "preperiod", "saltus"]
    }

    fn field(&self, name: &str, _: &mut Solver) -> Result<Value> {
        Ok(match (name, self.period) {
            ("found", period) => period.is_some().into(),
            ("proved", _) => self.proof.is_some().into(),
            (_, None) => Solver::NOTHING,
            ("period", Some(found)) => Value::Int(found.period as i64),
            ("preperiod", Some(found)) => Value::Int(self.at(found.preperiod)),
            (_, Some(found)) => Value::Int(found.saltus),
        })
    }

    fn text(&self, solver: &mut Solver) -> Result<String> {
        let (paint, n) = (Paint(solver.io.colour), &self.variable);
        let mut lines = vec![paint.bold(&clipped(&self.title, COLUMNS))];
        let range = format!("{n} in {}..{}", self.first, self.at(self.values.len() - 1));
        let Some(found) = self.period else {
            lines.push(labelled("result", &format!("no period found for {range}")));
            lines.push(labelled("note", &self.advice));
            return Ok(lines.join("\n"));
        };
        let saltus = if found.saltus == 0 { String::new() } else { format!(" with saltus {}", found.saltus) };
        let claim = format!("period {}{saltus}, from {n} = {}", found.period, self.at(found.preperiod));
        match &self.proof {
            Some(proof) => lines.extend([labelled("proved", &claim), labelled("theorem", proof)]),
            None => lines.extend([labelled("conjecture", &claim), labelled("holds for", &range)]),
        }
        let spelled = |&value: &i64| clipped(&solver.brief(self.value(value)), 40);
        let block = found.block(&self.values).iter().map(spelled);
        lines.push(labelled_items("block", cut(block, SHOWN_VALUES, found.period)));
        let count = found.exceptions(&self.values).count();
        let exception = |index| format!("f({})={}", self.at(index), spelled(&self.values[index]));
        if count > 0 {
            let exceptions = cut(found.exceptions(&self.values).map(exception), SHOWN_EXCEPTIONS, count);
            lines.push(labelled_items("exceptions", exceptions));
        }
        lines.extend(self.proof.is_none().then(|| labelled("note", &self.advice)));
        Ok(lines.join("\n"))
    }

    fn details(&self, solver: &mut Solver) -> Result<Vec<(&'static str, serde_json::Value)>> {
        let (mut block, mut exceptions) = (vec![], vec![]);
        if let Some(found) = self.period {
            let count = found.period + 4 * found.exceptions(&self.values).count();
            solver.limits.reserve(count as u64, size_of::<serde_json::Value>(), "this period as JSON")?;
            for &value in found.block(&self.values) {
                block.push(tree(solver, self.value(value))?);
            }
            for index in found.exceptions(&self.values) {
                exceptions.push(json!([self.at(index), tree(solver, self.value(self.values[index]))?]));
            }
        }
        Ok(vec![
            ("theorem", json!(self.proof)),
            ("computed", json!([self.first, self.at(self.values.len() - 1)])),
            ("block", block.into()),
            ("exceptions", exceptions.into()),
        ])
    }

    fn formats(&self) -> &'static [&'static str] {
        &["txt"]
    }

    fn file(&self, format: &str, solver: &mut Solver) -> Result<Vec<u8>> {
        solver.limits.reserve(self.values.len() as u64, 100, "this b-file")?;
        let row = |(index, &value)| {
            vec![self.at(index).into(), self.value(value).int().map_or("".into(), Cell::Number)]
        };
        written(&Sheet { columns: vec![], rows: self.values.iter().enumerate().map(row).collect() }, format)
    }
}

impl Periodicity {
    fn at(&self, index: usize) -> i64 {
        self.first + index as i64
    }

    fn value(&self, code: i64) -> Value {
        self.symbols.get(code as usize).copied().unwrap_or(Value::Int(code))
    }
}

/// At most so many of `count` items, and then how many more there are.
fn cut(items: impl Iterator<Item = String>, most: usize, count: usize) -> impl Iterator<Item = String> {
    items.take(most).chain((count > most).then(|| format!("… of {}", counted(count, "value"))))
}
