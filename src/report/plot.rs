//! `plot`: the values of expressions over one or two variables.

use super::appraisal::{BRIEF, compact};
use super::desk::{Report, Reporting};
use super::detail::{Detail, Members};
use super::figure::{self, Fold};
use super::series::{Series, code, heading};
use crate::answer::{FileFormat::*, Profile};
use crate::diagnostic::{Fault, Result};
use crate::eval::Survey;
use crate::limits::Limits;
use crate::render::abridge::told_apart;
use crate::render::document::{Artwork, Block};
use crate::render::layout::Layout;
use crate::render::plot::{Height, MAX_LABELS, Plot};
use crate::render::sheet::{Cell, Sheet};
use crate::render::words::clipped;
use crate::solve::Solving;
use crate::theory::exact::Rational;
use crate::theory::exact::whole::{divide, log2, power};
use crate::value::Value;

struct Plotted {
    /// Its labels are still to be spelt.
    plot: Plot,
    /// What the plot's labels stand for.
    labels: Vec<Value>,
    series: Series,
    /// Those of the variables, and then of the expressions.
    headings: Vec<String>,
}

pub fn plot(solving: &mut Solving, survey: Survey) -> Result<impl Report + use<>> {
    let series = Series::new(solving, "plot", 2, survey)?;
    check_series(solving, &series)?;
    let labels = series.distinct(solving, |value| !is_number(value))?;
    if labels.len() > MAX_LABELS {
        let (count, first) = (labels.len(), solving.brief(labels[0]));
        let hint = match labels[0] {
            Value::Form(_) => "plot its `outcome`, `mean` or `temperature`; `table` shows any value",
            _ => "plot a number, such as `len(...)`, or a test; `table` shows any value",
        };
        return Err(Fault::new(format!(
            "a plot can tell {MAX_LABELS} values apart that are no numbers, and there are {count}, such as {first}"
        ))
        .hint(hint));
    }
    solving.limits.reserve(
        (series.survey.rows().len() * series.survey.columns.len()) as u64,
        size_of::<([i64; 2], Height)>(),
        "this plot",
    )?;
    let (exponent, mut points) = (exponent(solving, &series)?, vec![]);
    let count = series.survey.columns.len();
    let places = series.points().flat_map(|([x, y], _)| (0..count as i64).map(move |own| [x, y + own]));
    for (point, value) in places.zip(series.values()) {
        let height = match (value, exponent) {
            (Value::Int(number), None) => Height::Number(number),
            (_, Some(exponent)) if let Some(number) = solving.heap.as_rational(value) => {
                Height::Number(in_units(&number, exponent, &mut solving.limits)?)
            }
            _ => Height::Label(code(solving, &labels, value) as usize),
        };
        points.push((point, height));
    }
    let names: Vec<_> = (0..count).map(|column| heading(solving, &series.survey, column)).collect();
    let (title, legend) = match &names[..] {
        [only] => (clipped(only, 80), vec![]),
        _ => (String::new(), told_apart(&names, 40)),
    };
    let variables = series.variables.iter().map(|name| clipped(name, 30)).collect();
    let (points, headings) = (points.into(), [&series.variables[..], &names].concat());
    let plot =
        Plot { title, legend, quantity: None, downward: false, variables, points, labels: vec![], exponent };
    Ok(Plotted { plot, labels, series, headings })
}

fn is_number(value: Value) -> bool {
    value.is_whole() || matches!(value, Value::Fraction(_))
}

/// Several series must share one pair of axes.
fn check_series(solving: &Solving, Series { variables, survey, .. }: &Series) -> Result<()> {
    if let (Some(&second), [_, other]) = (survey.columns.get(1), &variables[..]) {
        let fault = Fault::new("a heat map shows one value, and several series need one variable").at(second);
        return Err(fault.hint(format!("fix one, as in `with {other} = 1`, or make a plot for each value")));
    }
    if let Some(&extra) = survey.columns.get(MAX_LABELS) {
        let fault =
            Fault::new(format!("a plot can tell {MAX_LABELS} series apart, not {}", survey.columns.len()));
        return Err(fault
            .at(extra)
            .hint("make two plots, or a heat map with the series as its second variable"));
    }
    let has =
        |column: usize, test: fn(Value) -> bool| survey.rows().any(|row| test(row[variables.len() + column]));
    let columns = || 0..survey.columns.len();
    if let Some(numeric) = columns().find(|&own| has(own, is_number))
        && let Some(other) = columns().find(|&own| !has(own, |value| is_number(value) || value == Value::Inf))
    {
        let [numeric, name] = [numeric, other].map(|own| heading(solving, survey, own));
        let fault = Fault::new(format!("`{name}` has no numbers, and cannot share an axis with `{numeric}`"));
        return Err(fault
            .at(survey.columns[other])
            .hint("make numbers of it, as in `if good(g) then 1 else 0`"));
    }
    Ok(())
}

/// The power of ten that tells about 10,000 heights apart, if the values cannot be drawn as they are.
fn exponent(solving: &mut Solving, series: &Series) -> Result<Option<i32>> {
    let values = || series.values();
    if !values().any(|value| matches!(value, Value::Big(_) | Value::Fraction(_))) {
        return Ok(None);
    }
    let numbers = || values().filter_map(|value| solving.heap.as_rational(value));
    let (Some(least), Some(greatest)) = (numbers().min(), numbers().max()) else { return Ok(None) };
    let digits = |number: &Rational| {
        ((log2(&number.numerator) - log2(&number.denominator)) * std::f64::consts::LOG10_2) as i32
    };
    let longest = digits(&greatest.clone().max(-least.clone()));
    let span = greatest.plus(&-least, &mut solving.limits)?;
    Ok(Some(if span.numerator.is_zero() { longest - 4 } else { (digits(&span) - 4).max(longest - 15) }))
}

/// The nearest number of units of `10 ** exponent`.
fn in_units(number: &Rational, exponent: i32, limits: &mut Limits) -> Result<i64> {
    let scale = power(&10.into(), &exponent.abs().into(), limits)?;
    let (above, below) = match exponent {
        ..0 => (&number.numerator * scale, number.denominator.clone()),
        _ => (number.numerator.clone(), &number.denominator * scale),
    };
    Ok(divide(&(2 * above + &below), &(2 * below), limits)?.0.try_into().unwrap_or(0))
}

impl Report for Plotted {
    fn profile(&self) -> Profile {
        Profile { kind: "plot", fields: &[], formats: &[Svg, Png, Tikz, Csv, Tsv, Markdown, Tex, BFile] }
    }

    fn details(&self, solving: &mut Solving) -> Result<Members> {
        self.reserve_rows::<Detail>(solving)?;
        let rows = self.series.survey.rows().map(|row| row.iter().copied().collect::<Detail>());
        Ok(vec![("rows", rows.collect()), ("columns", self.headings.iter().cloned().collect())])
    }

    fn body(&self, solving: &mut Reporting) -> Result<Vec<Block>> {
        self.arranged(solving, &Layout::default())
    }

    fn labelled(&self, layout: &Layout) -> Option<Vec<String>> {
        Some(layout.headings(&self.headings, self.series.variables.len()))
    }

    fn admit(&self, _: &mut Solving, layout: &Layout) -> Result<()> {
        let variables = self.series.variables.len();
        if layout.per_row.is_some() && !self.plot.legend.is_empty() {
            let fault = Fault::new("`per_row` folds one series into a heat map, and this plot has several");
            return Err(fault.hint("plot one of them, or fold a `table` of them all"));
        }
        figure::admit_axes("plot", layout, variables, || self.indices())
    }

    fn arranged(&self, solving: &mut Reporting, layout: &Layout) -> Result<Vec<Block>> {
        let labels = self.labels.iter().map(|&label| compact(solving, label, BRIEF)).collect();
        let mut plot = Plot { labels, downward: layout.runs_down(), ..self.plot.clone() };
        let (title, x, mut y) = (layout.title.clone(), layout.x.clone(), layout.y.clone());
        plot.variables[0] = x.unwrap_or_else(|| plot.variables[0].clone());
        if let Some(per_row) = layout.per_row {
            self.reserve_rows::<Height>(solving)?;
            let fold = Fold::new(per_row, self.indices())?;
            plot.points = plot
                .points
                .iter()
                .enumerate()
                .map(|(place, &(_, height))| (fold.point(place), height))
                .collect();
            plot.variables.insert(0, "offset".to_owned());
            plot.title = y.take().unwrap_or(plot.title);
        }
        match plot.variables.get_mut(1) {
            Some(second) => *second = y.unwrap_or_else(|| second.clone()),
            None => plot.quantity = y,
        }
        plot.title = match (title, &layout.y, layout.per_row) {
            (Some(title), Some(y), Some(_)) => format!("{title}: {y}"),
            (title, ..) => title.unwrap_or(plot.title),
        };
        let has_form = self.labels.iter().any(|label| matches!(label, Value::Form(_)));
        let hides_form = has_form && plot.variables.len() == 1 && self.series.values().any(is_number);
        let advice =
            hides_form.then(|| Block::prose("", "A form has no height: plot its `mean` or `temperature`."));
        Ok([Block::picture(Artwork::Plot(plot))].into_iter().chain(advice).collect())
    }

    fn appendix(&self, solving: &mut Reporting) -> Result<Option<Block>> {
        self.reserve_rows::<Cell>(solving)?;
        let rows =
            self.series.survey.rows().map(|row| row.iter().map(|&value| solving.cell(value)).collect());
        let (columns, rows) =
            (self.headings.iter().cloned().map(Cell::from).collect(), rows.collect::<Result<_>>()?);
        Ok(Some(Block::Table(Sheet { columns, rows })))
    }
}

impl Plotted {
    fn indices(&self) -> impl Iterator<Item = Value> {
        self.series.survey.rows().map(|row| row[0])
    }

    fn reserve_rows<T>(&self, solving: &mut Solving) -> Result<()> {
        let count = self.plot.points.len() as u64;
        solving
            .limits
            .reserve(count, 5 * size_of::<T>(), "the rows of this plot")
            .and(solving.limits.tick(4 * count))
    }
}
