//! Values as JSON. It is written directly, since a value may nest deeper than a tree could be dropped.

use crate::diagnostic::Result;
use crate::limits::with_stack;
use crate::solve::Solver;
use crate::value::{Sort, Value};

pub fn json(solver: &mut Solver, value: Value) -> Result<String> {
    let mut out = String::new();
    write(solver, value, &mut out)?;
    Ok(out)
}

fn write(solver: &mut Solver, value: Value, out: &mut String) -> Result<()> {
    solver.limits.tick(1)?;
    if let Some(report) = solver.report(value) {
        let mut members = vec![];
        for name in report.fields() {
            let field = if report.is_left_out(name, solver)? {
                Solver::NOTHING
            } else {
                report.field(name, solver)?
            };
            members.push(format!("{}:{}", quoted(name), json(solver, field)?));
        }
        members.extend(
            report.details(solver)?.iter().map(|(name, detail)| format!("{}:{detail}", quoted(name))),
        );
        *out += &format!("{{{}}}", members.join(","));
        return Ok(());
    }
    match (value, solver.heap.cursor(value)) {
        (Value::Int(number), _) => *out += &number.to_string(),
        (Value::Text(text), _) => {
            solver.limits.tick(text.len() as u64)?;
            *out += &quoted(&solver.heap.string(text));
        }
        (Solver::NOTHING, _) => *out += "null",
        (_, Some(mut items)) => {
            out.push('[');
            while let Some(item) = solver.heap.next(&mut items) {
                with_stack(|| write(solver, item, out))?;
                out.push(',');
            }
            out.truncate(out.trim_end_matches(',').len());
            out.push(']');
        }
        _ if value.sort() == Sort::Truth => *out += &solver.source(value)?,
        _ => *out += &quoted(&solver.source(value)?),
    }
    Ok(())
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A value as part of a report's details. One that nests too deep for a tree is given as its JSON text.
pub fn tree(solver: &mut Solver, value: Value) -> Result<serde_json::Value> {
    let text = json(solver, value)?;
    Ok(serde_json::from_str(&text).unwrap_or_else(|_| text.into()))
}
