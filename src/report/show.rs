//! A result, in the session's format.

use super::json::json;
use super::summary;
use crate::diagnostic::Result;
use crate::eval::Report;
use crate::io::Format;
use crate::render::sheet::{Cell, Sheet};
use crate::solve::{Solver, Tables};
use crate::value::{Sort, Value};

/// What a bare expression prints, if anything. The value must be kept.
pub fn show(solver: &mut Solver, value: Value) -> Result<Option<String>> {
    if value == Solver::NOTHING {
        return Ok(None);
    }
    if let Some(position) = as_position(solver, value)? {
        return summary::show(solver, position).map(Some);
    }
    Ok(Some(match (solver.io.format, solver.report(value)) {
        (Format::Json, _) => json(solver, value)?,
        (Format::Text, Some(report)) => report.text(solver)?.trim_end().to_owned(),
        (Format::Text, None) => solver.source(value)?,
        (Format::Csv, Some(report)) if report.formats().contains(&"csv") => {
            String::from_utf8_lossy(&report.file("csv", solver)?).trim_end().to_owned()
        }
        (Format::Csv, Some(report)) if report.fields().is_empty() => {
            csv(vec![vec![Cell::Text(report.text(solver)?)]])
        }
        (Format::Csv, Some(report)) => fields(solver, &*report)?.csv().trim_end().to_owned(),
        (Format::Csv, None) => csv(rows(solver, value)?),
    }))
}

/// A report's fields, as one row.
pub fn fields(solver: &mut Solver, report: &dyn Report<Tables>) -> Result<Sheet> {
    let row =
        report.fields().iter().map(|name| report.field(name, solver).and_then(|field| cell(solver, field)));
    let rows = vec![row.collect::<Result<_>>()?];
    Ok(Sheet { columns: report.fields().iter().map(|&name| name.into()).collect(), rows })
}

/// What `print` prints.
pub fn line(solver: &mut Solver, values: &[Value]) -> Result<String> {
    match (solver.io.format, values) {
        (Format::Text, _) => {
            Ok(values.iter().map(|&value| unquoted(solver, value)).collect::<Result<Vec<_>>>()?.join(" "))
        }
        (Format::Json, [only]) => json(solver, *only),
        (Format::Json, _) => Ok(format!(
            "[{}]",
            values.iter().map(|&value| json(solver, value)).collect::<Result<Vec<_>>>()?.join(",")
        )),
        (Format::Csv, _) => {
            Ok(csv(vec![values.iter().map(|&value| cell(solver, value)).collect::<Result<_>>()?]))
        }
    }
}

/// The kept position that a value stands for, if it is one or a ruleset with defaults for all.
pub fn as_position(solver: &mut Solver, value: Value) -> Result<Option<Value>> {
    match value {
        Value::Ruleset(id) if !solver.heap.ruleset(id).game.position.is_all_defaults() => Ok(None),
        Value::Ruleset(_) | Value::Atom(_) | Value::Compound(_) => solver.position(value).map(Some),
        _ => Ok(None),
    }
}

/// The value as source, but a text without its quotes, and a report as it shows.
pub fn unquoted(solver: &mut Solver, value: Value) -> Result<String> {
    match (value, solver.report(value)) {
        (Solver::NOTHING, _) => Ok(String::new()),
        (Value::Text(text), _) => solver.limits.tick(text.len() as u64).map(|()| solver.heap.string(text)),
        (_, Some(report)) => report.text(solver),
        _ => solver.source(value),
    }
}

pub fn cell(solver: &mut Solver, value: Value) -> Result<Cell> {
    value.int().map_or_else(|| unquoted(solver, value).map(Cell::Text), |number| Ok(Cell::Number(number)))
}

/// A list or set has a row for each item, and an item that is a list a cell for each of its own.
fn rows(solver: &mut Solver, value: Value) -> Result<Vec<Vec<Cell>>> {
    let spread = |solver: &mut Solver, value: Value| match value.sort() {
        Sort::List | Sort::Set => solver.items("CSV", value),
        _ => Ok(vec![value]),
    };
    let mut rows = vec![];
    for item in spread(solver, value)? {
        solver.limits.tick(4)?;
        rows.push(spread(solver, item)?.into_iter().map(|value| cell(solver, value)).collect::<Result<_>>()?);
    }
    Ok(rows)
}

pub fn csv(mut rows: Vec<Vec<Cell>>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    Sheet { columns: rows.remove(0), rows }.csv().trim_end_matches(['\r', '\n']).to_owned()
}
