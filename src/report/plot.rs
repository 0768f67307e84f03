//! `plot`: the values of an expression over one or two variables.

use super::json::tree;
use super::save::written;
use super::series::{Series, code};
use super::show::cell;
use crate::diagnostic::{Fault, Result};
use crate::eval::{Report, Survey};
use crate::render::colour::Paint;
use crate::render::plot::{Level, MAX_LABELS, Plot, scene, terminal};
use crate::render::sheet::{Cell, Sheet};
use crate::render::{png::png, svg::svg};
use crate::solve::{Solver, Tables};
use crate::value::Value;

struct Plotted {
    plot: Plot,
    /// What the plot's labels stand for.
    labels: Vec<Value>,
}

pub fn plot(solver: &mut Solver, survey: Survey) -> Result<Value> {
    let series = Series::new(solver, "plot", 2, survey)?;
    let labels = series.distinct(solver, |value| value.int().is_none())?;
    if labels.len() > MAX_LABELS {
        let (count, first) = (labels.len(), solver.brief(labels[0]));
        return Err(Fault::new(format!(
            "a plot can tell {MAX_LABELS} values apart that are no numbers, and there are {count}, such as {first}"
        ))
        .hint("plot a number, such as `len(...)`, or a test; `table` shows any value"));
    }
    solver.limits.reserve(series.points::<2>().len() as u64, size_of::<([i64; 2], Level)>(), "this plot")?;
    let level = |value: Value| {
        value.int().map_or_else(|| Level::Label(code(solver, &labels, value) as usize), Level::Number)
    };
    let plot = Plot {
        points: series.points().map(|(point, value)| (point, level(value))).collect(),
        labels: labels.iter().map(|&label| solver.brief(label)).collect(),
        title: series.title,
        variables: series.variables,
    };
    Ok(solver.add_report(Plotted { plot, labels }))
}

impl Report<Tables> for Plotted {
    fn kind(&self) -> &'static str {
        "plot"
    }

    fn text(&self, solver: &mut Solver) -> Result<String> {
        Ok(terminal(&self.plot, Paint(solver.io.colour)))
    }

    fn details(&self, solver: &mut Solver) -> Result<Vec<(&'static str, serde_json::Value)>> {
        let rows = self.rows(solver, tree)?;
        Ok(vec![("rows", rows.into()), ("columns", self.columns().collect())])
    }

    fn formats(&self) -> &'static [&'static str] {
        &["svg", "png", "csv", "tsv", "md", "tex", "txt"]
    }

    fn file(&self, format: &str, solver: &mut Solver) -> Result<Vec<u8>> {
        match format {
            "svg" => Ok(svg(&scene(&self.plot)).into_bytes()),
            "png" => Ok(png(&scene(&self.plot))),
            _ => {
                let (columns, rows) = (self.columns().map(Cell::from).collect(), self.rows(solver, cell)?);
                written(&Sheet { columns, rows }, format)
            }
        }
    }
}

impl Plotted {
    fn columns(&self) -> impl Iterator<Item = &str> {
        self.plot.variables.iter().chain([&self.plot.title]).map(String::as_str)
    }

    fn rows<T: Clone + From<i64>>(
        &self,
        solver: &mut Solver,
        convert: fn(&mut Solver, Value) -> Result<T>,
    ) -> Result<Vec<Vec<T>>> {
        solver.limits.reserve(self.plot.points.len() as u64, 5 * size_of::<T>(), "the rows of this plot")?;
        let labels = self.labels.iter().map(|&label| convert(solver, label)).collect::<Result<Vec<_>>>()?;
        let row = |&(point, level): &([i64; 2], Level)| {
            solver.limits.tick(4)?;
            let value = match level {
                Level::Number(number) => number.into(),
                Level::Label(label) => labels[label].clone(),
            };
            Ok(point.into_iter().take(self.plot.variables.len()).map(T::from).chain([value]).collect())
        };
        self.plot.points.iter().map(row).collect()
    }
}
