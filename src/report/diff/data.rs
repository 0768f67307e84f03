//! A diff as data: its fields, its JSON and its files.

use serde_json::json;

use super::Diff;
use super::cause::{Cause, Origin};
use crate::diagnostic::{Fault, Result};
use crate::eval::Report;
use crate::render::diff::SIDES;
use crate::render::sheet::{Cell, Sheet};
use crate::report::json::json;
use crate::report::save::written;
use crate::report::show::cell;
use crate::solve::{Solver, Tables};
use crate::value::Value;

const FIELDS: [&str; 5] = ["differences", "same", "outcome", "grundy", "ks"];

impl Report<Tables> for Diff {
    fn kind(&self) -> &'static str {
        "diff"
    }

    fn fields(&self) -> &'static [&'static str] {
        if self.games.is_some() { &FIELDS } else { &FIELDS[..2] }
    }

    fn field(&self, name: &str, solver: &mut Solver) -> Result<Value> {
        let mut rows: Vec<_> = match (name, &self.games) {
            ("same", _) => return Ok((!self.differs.contains(&true)).into()),
            ("differences", _) => self.differing().collect(),
            (_, None) => vec![],
            (_, Some((_, values))) => values.differing(solver, &self.cases.rows, name)?,
        };
        rows.sort_unstable();
        let bindings = rows.into_iter().map(|row| solver.heap.list(&self.cases.rows[row].binding));
        let bindings = bindings.collect::<Result<Vec<_>>>()?;
        solver.heap.list(&bindings)
    }

    fn is_left_out(&self, name: &str, solver: &mut Solver) -> Result<bool> {
        self.solve(solver)?;
        let Some((_, values)) = &self.games else { return Ok(false) };
        Ok(values.series().iter().any(|series| series.field == name && !values.is_complete(series)))
    }

    fn text(&self, solver: &mut Solver) -> Result<String> {
        self.words(solver, "")
    }

    fn details(&self, solver: &mut Solver) -> Result<Vec<(&'static str, serde_json::Value)>> {
        self.solve(solver)?;
        let variables: Vec<_> = self.cases.variables.iter().map(|name| &**name).collect();
        let mut details = vec![
            ("verdict", json!(self.verdict())),
            ("sides", json!(self.cases.names)),
            ("variables", json!(variables)),
            ("range", json!(self.range(solver))),
            ("compared", json!(self.cases.rows.len())),
        ];
        let Some((moves, values)) = &self.games else { return Ok(details) };
        let mut partial = serde_json::Map::new();
        for series in values.series().iter().filter(|series| !values.is_complete(series)) {
            let found = series.differing().map(|place| self.binding_json(solver, values.shared[place]));
            let found = found.collect::<Result<Vec<_>>>()?;
            partial
                .insert(series.field.into(), json!({"compared": series.pairs.len(), "differences": found}));
        }
        let cause = moves.cause.as_ref().map(|cause| self.cause_json(solver, cause)).transpose()?;
        details.extend([("partial", partial.into()), ("cause", json!(cause))]);
        Ok(details)
    }

    fn formats(&self) -> &'static [&'static str] {
        &["csv", "tsv", "md", "tex"]
    }

    fn file(&self, format: &str, solver: &mut Solver) -> Result<Vec<u8>> {
        written(&self.sheet(solver)?, format)
    }
}

impl Diff {
    fn binding_json(&self, solver: &mut Solver, row: usize) -> Result<serde_json::Value> {
        let binding = solver.heap.list(&self.cases.rows[row].binding)?;
        serde_json::from_str(&json(solver, binding)?)
            .map_err(|_| Fault::new("a variable of this diff is nested too deep for JSON"))
    }

    fn cause_json(&self, solver: &mut Solver, cause: &Cause) -> Result<serde_json::Value> {
        let mut sides = vec![];
        for (position, origins) in cause.sides.iter().zip(&cause.only) {
            let mut only = vec![];
            for Origin { line, options } in origins {
                let options =
                    options.iter().map(|&option| solver.source(option)).collect::<Result<Vec<_>>>()?;
                let sources = &solver.sources;
                only.push(json!({
                    "options": options,
                    "rule": line.map(|line| sources.one_line(line)),
                    "file": line.map(|line| sources.name(line.source)),
                    "line": line.map(|line| sources.line(line)),
                }));
            }
            let position = position.map(|position| solver.source(position)).transpose()?;
            sides.push(json!({"position": position, "only": only}));
        }
        let at = cause.row.map(|row| self.binding_json(solver, row)).transpose()?;
        Ok(json!({"at": at, "sides": sides}))
    }

    /// A row wherever anything differs. A value that was left out is an empty cell.
    pub fn sheet(&self, solver: &mut Solver) -> Result<Sheet> {
        self.solve(solver)?;
        solver.limits.reserve(self.cases.rows.len() as u64, 400, "the rows of this diff")?;
        let mut columns: Vec<Cell> = self.cases.variables.iter().map(|name| Cell::from(&**name)).collect();
        let (mut places, mut all) = (vec![usize::MAX; self.cases.rows.len()], &[][..]);
        match &self.games {
            None => columns.extend(SIDES.map(Cell::from)),
            Some((_, values)) => {
                all = values.series();
                values.shared.iter().enumerate().for_each(|(place, &row)| places[row] = place);
                columns.push("moves".into());
                columns.extend(
                    all.iter().flat_map(|series| SIDES.map(|side| format!("{} {side}", series.field).into())),
                );
            }
        }
        let mut rows = vec![];
        for ((row, &differs), place) in self.cases.rows.iter().zip(&self.differs).zip(places) {
            solver.limits.tick(4)?;
            if !differs && all.iter().filter_map(|series| series.pairs.get(place)).all(|[a, b]| a == b) {
                continue;
            }
            let plain = row.sides.iter().flatten().filter(|_| self.games.is_none());
            let mut cells = row
                .binding
                .iter()
                .chain(plain)
                .map(|&value| cell(solver, value))
                .collect::<Result<Vec<_>>>()?;
            cells.extend(self.games.is_some().then(|| {
                Cell::from(match row.sides {
                    [_, None] => "only in A",
                    [None, _] => "only in B",
                    _ if differs => "differ",
                    _ => "same",
                })
            }));
            for series in all {
                let sides = if place < series.pairs.len() {
                    series.spelled(solver, place)
                } else {
                    Default::default()
                };
                cells.extend(sides.map(|side| side.parse().map_or(Cell::Text(side), Cell::Number)));
            }
            rows.push(cells);
        }
        Ok(Sheet { columns, rows })
    }
}
