//! `table`.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::appraisal::{Appraisal, Appraiser};
use super::desk::{Report, Reporting};
use super::detail::{Detail, Members};
use super::figure::{self, Fold};
use super::infinity;
use super::series::heading;
use super::shorthand::Shorthand;
use crate::answer::{FileFormat::*, Profile};
use crate::diagnostic::{Fault, Reason, Result};
use crate::eval::Survey;
use crate::ir::ReportKind;
use crate::render::document::Block;
use crate::render::layout::Layout;
use crate::render::sheet::{Cell, Sheet};
use crate::render::table::Grid;
use crate::solve::{Exits, Figure, Measure, Measured, Solving};
use crate::theory::Play;
use crate::value::Value;

/// What an impartial position gives as a cell.
const FIGURES: [(&str, Measure); 3] = [
    ("outcome", Measure::Outcome(Play::Normal)),
    ("grundy", Measure::Grundy(Play::Normal)),
    ("ks", Measure::Ks(Play::Normal)),
];

struct Tabulated {
    /// The variables, and then the columns.
    headings: Vec<String>,
    /// For each heading, whether a user chose it.
    named: Vec<bool>,
    variables: usize,
    /// The columns that hold canonical forms, and show those of misère play in short.
    forms: Vec<usize>,
    /// Row after row. A figure that is left out is `None`.
    cells: Vec<Option<Value>>,
    exits: CellExits,
    /// Whether some column of positions is.
    is_partizan: bool,
}

/// By the place of each infinite Grundy value among the cells. They too may be left out.
type CellExits = BTreeMap<usize, Option<Exits>>;

/// What a variable or an expression holds.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    Values,
    Impartial,
    /// Positions of which some are partizan.
    Partizan,
}

/// Where the rows of a table with two variables lie in the plane.
struct Plane {
    across: Vec<Value>,
    down: Vec<Value>,
    rows: FxHashMap<(Option<Value>, Option<Value>), usize>,
}

pub fn table(solving: &mut Solving, survey: Survey) -> Result<impl Report + use<>> {
    let variables = survey.variables.len();
    if survey.cells.is_empty() {
        let fault = Fault::new("this table is empty: its clauses give no binding");
        return Err(
            fault.hint("look for an empty range, or an `if` that never holds; `5..1 by -1` counts down")
        );
    }
    let mut contents = vec![Content::Values; variables];
    for index in 0..survey.columns.len() {
        contents.push(content(solving, &survey, index)?);
    }
    let solved = match contents.iter().all(|&own| own == Content::Values) {
        true => None,
        false => Some(solved(solving, &survey, &mut contents)?),
    };
    let mut headings: Vec<_> = survey.variables.iter().map(|name| name.to_string()).collect();
    let (mut named, mut forms) = (vec![false; variables], vec![]);
    for (index, &content) in contents[variables..].iter().enumerate() {
        forms.extend(survey.canonical.contains(&index).then_some(headings.len()));
        let (source, is_named) = (heading(solving, &survey, index), survey.name(index).is_some());
        let is_alone = survey.columns.len() == 1 && !is_named;
        let of_figure = |name: &str| if is_alone { name.to_owned() } else { format!("{name}({source})") };
        match content {
            Content::Values => headings.push(source),
            Content::Impartial => headings.extend(FIGURES.map(|(name, _)| of_figure(name))),
            Content::Partizan => headings.extend(Appraisal::FIGURES.map(of_figure)),
        }
        named.resize(headings.len(), is_named);
    }
    let (cells, exits) =
        solved.unwrap_or_else(|| (survey.cells.into_iter().map(present).collect(), CellExits::new()));
    Ok(Tabulated {
        headings,
        named,
        variables,
        forms,
        cells,
        exits,
        is_partizan: contents.contains(&Content::Partizan),
    })
}

fn content(solving: &mut Solving, survey: &Survey, column: usize) -> Result<Content> {
    let mut content = Content::Values;
    if survey.canonical.contains(&column) {
        return Ok(content);
    }
    for cell in survey.rows().map(|row| row[survey.variables.len() + column]) {
        match solving.as_position(cell)? {
            None if cell == Value::Int(0) => {}
            None => return Ok(Content::Values),
            Some(position) if solving.heap.is_partizan(position) => content = Content::Partizan,
            Some(_) if content == Content::Values => content = Content::Impartial,
            Some(_) => {}
        }
    }
    Ok(content)
}

/// A call of `print` or `save` has no value to show.
fn present(cell: Value) -> Option<Value> {
    (cell != Value::Nothing).then_some(cell)
}

/// A column may prove to be partizan through an option. It is then marked so, and all starts again.
fn solved(
    solving: &mut Solving,
    survey: &Survey,
    contents: &mut [Content],
) -> Result<(Vec<Option<Value>>, CellExits)> {
    let (mut cells, mut exits) = (vec![], CellExits::new());
    let mut budgets = vec![([1u64; 3], Appraiser::default()); contents.len()];
    for (index, &cell) in survey.cells.iter().enumerate() {
        let column = index % contents.len();
        let (shares, appraiser) = &mut budgets[column];
        match contents[column] {
            Content::Values => cells.push(present(cell)),
            Content::Impartial => match add_figures(solving, cell, shares, &mut cells, &mut exits) {
                Err(fault) if fault.is(Reason::Partizan) => {
                    contents[column] = Content::Partizan;
                    return solved(solving, survey, contents);
                }
                result => result?,
            },
            Content::Partizan => {
                let position = solving.position(cell)?;
                cells.extend(appraiser.appraise(solving, position, Play::Normal)?.figures(solving)?);
            }
        }
    }
    Ok((cells, exits))
}

/// Each figure that is left out shrinks the budget of its column, so that a hopeless column costs little.
fn add_figures(
    solving: &mut Solving,
    cell: Value,
    shares: &mut [u64; 3],
    cells: &mut Vec<Option<Value>>,
    exits: &mut CellExits,
) -> Result<()> {
    let position = solving.position(cell)?;
    for ((_, measure), share) in FIGURES.into_iter().zip(shares) {
        let figure = solving.within_share(*share, |solving| solving.measured(position, measure))?;
        if figure == Figure::Known(Measured::Infinite) {
            exits.insert(cells.len(), solving.exits_within(*share, position)?);
        }
        let is_long = figure == Figure::LeftOut || exits.get(&cells.len()).is_some_and(Option::is_none);
        *share = if is_long { (*share * 2).min(1 << 10) } else { *share };
        let value = |figure: Measured| match figure.number() {
            Some(number) => Ok(number),
            None => solving.heap.text(&figure.to_string()).and_then(|text| solving.heap.keep(text)),
        };
        cells.push(figure.known().map(value).transpose()?);
    }
    Ok(())
}

impl Report for Tabulated {
    fn profile(&self) -> Profile {
        Profile {
            kind: "table",
            fields: ReportKind::Table.fields(),
            formats: &[Csv, Tsv, Markdown, Tex, BFile],
        }
    }

    fn field(&self, _: &str, solving: &mut Solving) -> Result<Option<Value>> {
        solving.limits.reserve(self.cells.len() as u64, 2 * size_of::<Value>(), "the rows of this table")?;
        let (mut rows, mut cells) = (vec![], vec![]);
        for row in self.rows() {
            cells.splice(.., row.iter().map(|cell| cell.unwrap_or(Value::Nothing)));
            rows.push(solving.heap.list(&cells)?);
        }
        solving.heap.list(&rows).map(Some)
    }

    fn details(&self, solving: &mut Solving) -> Result<Members> {
        let (mut details, width) =
            (vec![("columns", self.headings.iter().cloned().collect())], self.headings.len());
        let of_cell = |(&place, exits): (&usize, &Option<Exits>)| {
            let exits = infinity::detail(solving, exits.as_ref())?;
            Ok(Detail::record([
                ("row", (place / width).into()),
                ("column", (place % width).into()),
                ("exits", exits),
            ]))
        };
        if !self.exits.is_empty() {
            details.push(("exits", self.exits.iter().map(of_cell).collect::<Result<_>>()?));
        }
        Ok(details)
    }

    fn body(&self, solving: &mut Reporting) -> Result<Vec<Block>> {
        self.arranged(solving, &Layout::default())
    }

    fn labelled(&self, layout: &Layout) -> Option<Vec<String>> {
        Some(layout.headings(&self.headings, self.variables))
    }

    fn admit(&self, solving: &mut Solving, layout: &Layout) -> Result<()> {
        figure::admit_axes("table", layout, self.variables, || self.indices())?;
        if layout.y.is_some() && self.variables == 1 && self.headings.len() > 2 {
            let fault = Fault::new("`y` labels one column of values, and this table has several");
            return Err(
                fault.hint("name each, as in `table(value = grundy(g(n)), length = ks(g(n)) for n in 0..9)`")
            );
        }
        if layout.downward == Some(true) && self.variables == 2 && self.plane(solving)?.is_none() {
            let fault = Fault::new("`downward` turns a grid, and this table is a list of rows");
            return Err(
                fault.hint("a grid has each pair of values at most once, and fills a fair part of the plane")
            );
        }
        Ok(())
    }

    fn arranged(&self, solving: &mut Reporting, layout: &Layout) -> Result<Vec<Block>> {
        let headings = layout.headings(&self.headings, self.variables);
        let mut body = Vec::from_iter(layout.title.as_deref().map(Block::heading));
        let plane = self.plane(solving)?;
        if plane.is_none() && layout.per_row.is_none() {
            let cells = self.rows().flat_map(|row| row.iter().enumerate());
            let spelled = cells.filter(|cell| !self.forms.contains(&cell.0)).filter_map(|cell| *cell.1);
            let shorthand = Shorthand::of(solving, spelled)?;
            body.push(Block::Table(shorthand.apply(solving, |solving| self.sheet(solving, &headings))?));
            body.extend(shorthand.legend(solving, usize::MAX)?);
        }
        for column in self.variables..headings.len() {
            let mut grid = match (&plane, layout.per_row) {
                (Some(plane), _) => self.grid(solving, plane, &headings, column, layout)?,
                (None, Some(per_row)) => {
                    solving.limits.reserve(self.rows().len() as u64, 100, "the text of this table")?;
                    let cells = (0..self.rows().len())
                        .map(|row| self.shown(solving, row, column))
                        .collect::<Result<_>>()?;
                    Fold::new(per_row, self.indices())?.grid(&headings[column], &headings[0], cells, layout)
                }
                (None, None) => break,
            };
            grid.is_named |= self.named[column];
            if layout.title.is_some() && !grid.is_named && headings.len() == self.variables + 1 {
                grid.title.clear();
            }
            body.extend((column > self.variables).then_some(Block::Gap));
            body.push(Block::Grid(grid));
        }
        body.extend((!self.exits.is_empty()).then(|| Block::prose("", infinity::LEGEND)));
        if self.cells.contains(&None) {
            body.push(Block::line("? is left out, as it takes long."));
            let call = if self.is_partizan { "value" } else { "grundy" };
            body.push(Block::prose("  ", &format!("A column such as `{call}(g)` has no budget.")));
        }
        Ok(body)
    }

    fn appendix(&self, solving: &mut Reporting) -> Result<Option<Block>> {
        self.sheet(solving, &self.headings).map(Block::Table).map(Some)
    }
}

impl Tabulated {
    fn sheet(&self, solving: &mut Reporting, headings: &[String]) -> Result<Sheet> {
        solving.limits.reserve(self.cells.len() as u64, 100, "the text of this table")?;
        let rows = (0..self.rows().len())
            .map(|row| (0..headings.len()).map(|column| self.shown(solving, row, column)).collect());
        Ok(Sheet {
            columns: headings.iter().cloned().map(Cell::Text).collect(),
            rows: rows.collect::<Result<_>>()?,
        })
    }

    fn indices(&self) -> impl Iterator<Item = Value> {
        self.rows().map(|row| row[0].unwrap_or(Value::Nothing))
    }

    fn rows(&self) -> std::slice::Chunks<'_, Option<Value>> {
        self.cells.chunks(self.headings.len())
    }

    /// `None` unless there are two variables, no pair of their values comes twice, and the pairs fill a fair part of the plane.
    fn plane(&self, solving: &mut Solving) -> Result<Option<Plane>> {
        if self.variables != 2 {
            return Ok(None);
        }
        solving.limits.reserve(self.rows().len() as u64, 120, "the grid of this table")?;
        let rows: FxHashMap<_, _> =
            self.rows().enumerate().map(|(index, row)| ((row[0], row[1]), index)).collect();
        let [across, down] = [0, 1].map(|variable| -> Result<_> {
            let mut values: Vec<_> = self.rows().filter_map(|row| row[variable]).collect();
            solving.heap.sort_within_limits(&mut values)?;
            values.dedup();
            Ok(values)
        });
        let (across, down): (Vec<_>, Vec<_>) = (across?, down?);
        let is_grid = rows.len() == self.rows().len()
            && across.len().saturating_mul(down.len()) <= 1000 + 16 * rows.len();
        Ok(is_grid.then_some(Plane { across, down, rows }))
    }

    fn grid(
        &self,
        solving: &mut Reporting,
        plane: &Plane,
        headings: &[String],
        column: usize,
        layout: &Layout,
    ) -> Result<Grid> {
        solving.limits.reserve(
            (plane.across.len() * plane.down.len()) as u64,
            100,
            "the text of this table",
        )?;
        let heading = plane.across.iter().map(|&x| solving.cell(x)).collect::<Result<_>>()?;
        let names = [0, 1].map(|variable| headings[variable].clone());
        let mut grid = Grid::new(headings[column].clone(), names, heading, layout.runs_down());
        for &y in &plane.down {
            let mut row = vec![solving.cell(y)?];
            for &x in &plane.across {
                row.push(match plane.rows.get(&(Some(x), Some(y))) {
                    Some(&index) => self.shown(solving, index, column)?,
                    None => Cell::Text(String::new()),
                });
            }
            grid.sheet.rows.push(row);
        }
        if !grid.downward {
            grid.sheet.rows.reverse();
        }
        Ok(grid)
    }

    /// Of a report, the first line.
    fn shown(&self, solving: &mut Reporting, row: usize, column: usize) -> Result<Cell> {
        solving.limits.tick(4)?;
        let place = row * self.headings.len() + column;
        match self.cells[place] {
            Some(Value::Inf) if let Some(exits) = self.exits.get(&place) => {
                Ok(infinity::cell(Measured::Infinite, exits.as_ref()))
            }
            None => Ok(Cell::LeftOut),
            Some(report @ Value::Report(_)) => {
                Ok(solving.unquoted(report)?.lines().next().unwrap_or_default().into())
            }
            Some(form @ (Value::Atom(_) | Value::Compound(_)))
                if self.forms.contains(&column) && !is_large_heap(solving, form) =>
            {
                Ok(solving.form_in_short(form)?.map_or(Cell::LeftOut, Cell::Text))
            }
            Some(value) => solving.cell(value),
        }
    }
}

/// Conway's notation has one digit for a heap.
fn is_large_heap(solving: &Solving, form: Value) -> bool {
    solving.heap.parts(form).is_some_and(|(_, size)| matches!(size[..], [Value::Int(10..) | Value::Big(_)]))
}
