//! `table`.

use rustc_hash::FxHashMap;

use super::save::written;
use super::show::{as_position, cell, unquoted};
use crate::diagnostic::{Fault, Result};
use crate::eval::{Report, Survey};
use crate::render::colour::Paint;
use crate::render::sheet::{Cell, Sheet};
use crate::render::table::{grid, long};
use crate::solve::{Figure, Measure, Solver, Tables, letter};
use crate::theory::Play;
use crate::value::Value;

/// What a position gives as a cell.
const FIGURES: [(&str, Measure); 3] = [
    ("outcome", Measure::Outcome(Play::Normal)),
    ("grundy", Measure::Grundy(Play::Normal)),
    ("ks", Measure::Ks(Play::Normal)),
];

struct Table {
    /// The variables, and then the columns.
    headings: Vec<String>,
    variables: usize,
    /// Row after row. A figure that is left out, or does not exist, is [`Solver::NOTHING`].
    cells: Vec<Value>,
}

/// Where the rows of a table with two variables lie in the plane.
struct Plane {
    across: Vec<Value>,
    down: Vec<Value>,
    rows: FxHashMap<(Value, Value), usize>,
}

pub fn table(solver: &mut Solver, survey: Survey) -> Result<Value> {
    let variables = survey.variables.len();
    if survey.cells.is_empty() {
        let fault = Fault::new("this table is empty: its clauses give no binding");
        return Err(
            fault.hint("look for an empty range, or an `if` that never holds; `5..1 by -1` counts down")
        );
    }
    let mut headings: Vec<_> = survey.variables.iter().map(|name| name.to_string()).collect();
    let mut has_positions = vec![false; variables];
    for (index, &span) in survey.columns.iter().enumerate() {
        let mut cells = survey.rows().map(|row| row[variables + index]);
        let is_position = cells.clone().any(|cell| cell != Value::Int(0))
            && cells.try_fold(true, |all, cell| {
                Ok::<_, Fault>(all && (cell == Value::Int(0) || as_position(solver, cell)?.is_some()))
            })?;
        let source = solver.sources.one_line(span);
        match (is_position, survey.columns.len()) {
            (false, _) => headings.push(source),
            (true, 1) => headings.extend(FIGURES.map(|(name, _)| name.to_owned())),
            (true, _) => headings.extend(FIGURES.map(|(name, _)| format!("{name}({source})"))),
        }
        has_positions.push(is_position);
    }
    let cells =
        if has_positions.contains(&true) { solved(solver, &survey, &has_positions)? } else { survey.cells };
    Ok(solver.add_report(Table { headings, variables, cells }))
}

/// Each figure that is left out shrinks the budget of its column, so that a hopeless column costs little.
fn solved(solver: &mut Solver, survey: &Survey, has_positions: &[bool]) -> Result<Vec<Value>> {
    let (mut cells, mut shares) = (vec![], vec![[1u64; 3]; has_positions.len()]);
    for (index, &cell) in survey.cells.iter().enumerate() {
        let column = index % has_positions.len();
        if !has_positions[column] {
            cells.push(cell);
            continue;
        }
        let position = solver.position(cell)?;
        for ((_, measure), share) in FIGURES.into_iter().zip(&mut shares[column]) {
            let figure =
                solver.within_share(*share, |solver| Ok(solver.finite_value(position, measure)?.ok()))?;
            *share = if figure == Figure::LeftOut { (*share * 2).min(1 << 10) } else { *share };
            cells.push(match (figure.known(), measure) {
                (None, _) => Solver::NOTHING,
                (Some(outcome), Measure::Outcome(_)) => {
                    solver.heap.text(letter(outcome)).and_then(|text| solver.heap.keep(text))?
                }
                (Some(value), _) => measure.number(value),
            });
        }
    }
    Ok(cells)
}

impl Report<Tables> for Table {
    fn kind(&self) -> &'static str {
        "table"
    }

    fn fields(&self) -> &'static [&'static str] {
        &["rows"]
    }

    fn field(&self, _: &str, solver: &mut Solver) -> Result<Value> {
        solver.limits.reserve(self.cells.len() as u64, 2 * size_of::<Value>(), "the rows of this table")?;
        let rows = self.rows().map(|row| solver.heap.list(row)).collect::<Result<Vec<_>>>()?;
        solver.heap.list(&rows)
    }

    fn details(&self, _: &mut Solver) -> Result<Vec<(&'static str, serde_json::Value)>> {
        Ok(vec![("columns", self.headings.clone().into())])
    }

    fn text(&self, solver: &mut Solver) -> Result<String> {
        let paint = Paint(solver.io.colour);
        let mut text = match self.plane(solver)? {
            Some(plane) => {
                let mut grids = vec![];
                for column in 2..self.headings.len() {
                    let sheet = self.grid(solver, &plane, column)?;
                    grids.push(grid(
                        &self.headings[column],
                        [&self.headings[0], &self.headings[1]],
                        &sheet,
                        paint,
                    ));
                }
                grids.join("\n\n")
            }
            None => long(&self.sheet(solver, true)?, paint),
        };
        if self.cells.contains(&Solver::NOTHING) {
            text += "\n? is left out: it takes long, or is the Grundy value of a game with a cycle.\n  A column such as `grundy(g)` has no budget.";
        }
        Ok(text)
    }

    fn formats(&self) -> &'static [&'static str] {
        &["csv", "tsv", "md", "tex", "txt"]
    }

    fn file(&self, format: &str, solver: &mut Solver) -> Result<Vec<u8>> {
        let is_for_reading = matches!(format, "md" | "tex");
        let sheet = match self.plane(solver)?.filter(|_| is_for_reading && self.headings.len() == 3) {
            Some(plane) => self.grid(solver, &plane, 2)?,
            None => self.sheet(solver, is_for_reading)?,
        };
        written(&sheet, format)
    }
}

impl Table {
    fn rows(&self) -> std::slice::Chunks<'_, Value> {
        self.cells.chunks(self.headings.len())
    }

    fn sheet(&self, solver: &mut Solver, marks_gaps: bool) -> Result<Sheet> {
        solver.limits.reserve(self.cells.len() as u64, 100, "the text of this table")?;
        let rows = self.rows().map(|row| row.iter().map(|&value| shown(solver, value, marks_gaps)).collect());
        Ok(Sheet {
            columns: self.headings.iter().cloned().map(Cell::Text).collect(),
            rows: rows.collect::<Result<_>>()?,
        })
    }

    /// `None` unless there are two variables, no pair of their values comes twice, and the pairs fill a fair part of the plane.
    fn plane(&self, solver: &mut Solver) -> Result<Option<Plane>> {
        if self.variables != 2 {
            return Ok(None);
        }
        solver.limits.reserve(self.rows().len() as u64, 120, "the grid of this table")?;
        let rows: FxHashMap<_, _> =
            self.rows().enumerate().map(|(index, row)| ((row[0], row[1]), index)).collect();
        let [across, down] = [0, 1].map(|variable| -> Result<_> {
            let mut values: Vec<_> = self.rows().map(|row| row[variable]).collect();
            solver.heap.sort_within_limits(&mut values)?;
            values.dedup();
            Ok(values)
        });
        let (across, mut down): (Vec<_>, Vec<_>) = (across?, down?);
        down.reverse();
        let is_grid = rows.len() == self.rows().len() && across.len() * down.len() <= 1000 + 16 * rows.len();
        Ok(is_grid.then_some(Plane { across, down, rows }))
    }

    fn grid(&self, solver: &mut Solver, plane: &Plane, column: usize) -> Result<Sheet> {
        solver.limits.reserve(
            (plane.across.len() * plane.down.len()) as u64,
            100,
            "the text of this table",
        )?;
        let mut columns = vec![Cell::Text(format!("{} \\ {}", self.headings[1], self.headings[0]))];
        for &x in &plane.across {
            columns.push(cell(solver, x)?);
        }
        let mut rows = vec![];
        for &y in &plane.down {
            let mut row = vec![cell(solver, y)?];
            for &x in &plane.across {
                let value =
                    plane.rows.get(&(x, y)).map(|index| self.cells[index * self.headings.len() + column]);
                row.push(value.map_or(Ok(Cell::Text(String::new())), |value| shown(solver, value, true))?);
            }
            rows.push(row);
        }
        Ok(Sheet { columns, rows })
    }
}

fn shown(solver: &mut Solver, value: Value, marks_gaps: bool) -> Result<Cell> {
    solver.limits.tick(4)?;
    match value {
        Solver::NOTHING if marks_gaps => Ok(Cell::Text("?".into())),
        Value::Report(_) => {
            unquoted(solver, value).map(|text| Cell::Text(text.lines().next().unwrap_or_default().to_owned()))
        }
        _ => cell(solver, value),
    }
}
