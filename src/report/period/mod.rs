//! `period`: where a heap game's Grundy values, or an expression's values, start to repeat.

mod heaps;

use serde_json::json;

use self::heaps::Heaps;
use super::json::tree;
use super::series::{Series, code};
use crate::diagnostic::{Fault, Result};
use crate::eval::{Report, Survey};
use crate::render::colour::Paint;
use crate::render::words::{COLUMNS, clipped, labelled, labelled_items};
use crate::solve::{Proof, Solver, Tables};
use crate::theory::period::{Period, Saltus};
use crate::value::Value;

/// Where a theorem applies, a proof is worth more work than a bare position gets.
const PROOF_BUDGET: u64 = 300_000_000;
/// How much the text lists.
const SHOWN_VALUES: usize = 120;
const SHOWN_EXCEPTIONS: usize = 40;

struct Periodicity {
    title: String,
    variable: String,
    /// The variable's range, as far as the search went.
    first: i64,
    last: i64,
    /// From the first on, at least to the end of the block.
    values: Vec<i64>,
    /// If there are any, the values are indices into these.
    symbols: Vec<Value>,
    period: Option<Period>,
    theorem: Option<&'static str>,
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
    let (title, advice, last) = (series.title, advice.to_owned(), first + (values.len() as i64 - 1));
    Ok(solver.add_report(Periodicity {
        title,
        variable,
        first,
        last,
        values,
        symbols,
        period,
        theorem: None,
        advice,
    }))
}

pub fn of_ruleset(solver: &mut Solver, game: Value, limit: Option<Value>) -> Result<Value> {
    let mut heaps = Heaps::new(solver, game)?;
    let (ruleset, first) = (heaps.ruleset, heaps.first);
    let limit = match limit {
        None => None,
        Some(Value::Int(limit)) if limit >= first => Some(limit),
        Some(limit) => {
            let limit = solver.brief(limit);
            let fault = Fault::new(format!("the limit is the last heap to compute, and cannot be {limit}"));
            let hint = match first {
                ..=10_000 => "write a heap's size, as in `limit = 10_000`".to_owned(),
                _ => format!("write a heap's size, as in `limit = {}`", first + 10_000),
            };
            return Err(fault.hint(hint));
        }
    };
    let proof = match limit {
        Some(limit) => solver.prove_period(ruleset, limit as u64)?,
        None => {
            let limit = heaps.default_limit() as u64;
            solver.within(PROOF_BUDGET, |solver| solver.prove_period(ruleset, limit))?.known()
        }
    };
    let (period, last) = match proof {
        Some(Proof { period, preperiod, saltus, last_heap, .. }) => {
            heaps.extend(solver, (preperiod + period - 1) as i64)?;
            let preperiod = (preperiod - first as u64) as usize;
            (Some(Period { period: period as usize, preperiod, saltus }), last_heap as i64)
        }
        None => {
            match limit {
                Some(limit) => heaps.extend(solver, limit)?,
                None => heaps.extend_within_budget(solver)?,
            }
            (Period::find(&heaps.values, Saltus::Allowed, &mut solver.limits)?, heaps.next() - 1)
        }
    };
    let further = format!("`limit = {}` looks further", heaps.limit_past(last));
    let advice = match (period, heaps.has_theorem) {
        (None, _) => further,
        (_, true) => format!("a proof needs more heaps; {further}"),
        (_, false) => format!("Kalmar knows no theorem for these rules; {further}"),
    };
    Ok(solver.add_report(Periodicity {
        title: format!("Grundy values of {}", solver.brief(game)),
        variable: solver.heap.ruleset(ruleset).game.position.parameters[0].name.to_string(),
        first,
        last,
        values: heaps.values,
        symbols: vec![],
        period,
        theorem: proof.map(|proof| proof.theorem),
        advice,
    }))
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
            ("proved", _) => self.theorem.is_some().into(),
            (_, None) => Solver::NOTHING,
            ("period", Some(found)) => Value::Int(found.period as i64),
            ("preperiod", Some(found)) => Value::Int(self.at(found.preperiod)),
            (_, Some(found)) => Value::Int(found.saltus),
        })
    }

    fn text(&self, solver: &mut Solver) -> Result<String> {
        let (paint, n) = (Paint(solver.io.colour), &self.variable);
        let mut lines = vec![paint.bold(&clipped(&self.title, COLUMNS))];
        let range = format!("{n} in {}..{}", self.first, self.last);
        let Some(found) = self.period else {
            lines.push(labelled("result", &format!("no period found for {range}")));
            lines.push(labelled("note", &self.advice));
            return Ok(lines.join("\n"));
        };
        let saltus = if found.saltus == 0 { String::new() } else { format!(" with saltus {}", found.saltus) };
        let claim = format!("period {}{saltus}, from {n} = {}", found.period, self.at(found.preperiod));
        match self.theorem {
            Some(theorem) if self.first == self.last => {
                lines.extend([labelled("proved", &claim), labelled("by", theorem)])
            }
            Some(theorem) => lines.extend([
                labelled("proved", &claim),
                labelled("by", &format!("{theorem}, which needs {range}")),
            ]),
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
        lines.extend(self.theorem.is_none().then(|| labelled("note", &self.advice)));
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
            ("theorem", json!(self.theorem)),
            ("computed", json!([self.first, self.last])),
            ("block", block.into()),
            ("exceptions", exceptions.into()),
        ])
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
    items.take(most).chain((count > most).then(|| format!("… ({count} in all)")))
}
