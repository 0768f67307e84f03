//! `guess`: a conjectured formula for the values of an expression.

use serde_json::json;

use super::series::{Series, code};
use crate::diagnostic::{Fault, Result, counted, printable};
use crate::eval::{Report, Survey};
use crate::render::colour::Paint;
use crate::render::words::{COLUMNS, clipped, labelled};
use crate::solve::{Solver, Tables};
use crate::theory::guess::{self, Alphabet, Extent, Guess, MAX_VARIABLES, Sample};
use crate::value::{Sort, Value};

struct Guessed {
    title: String,
    variables: Vec<String>,
    /// How many values there were.
    count: usize,
    guess: Option<Guess>,
}

pub fn guess(solver: &mut Solver, survey: Survey) -> Result<Value> {
    let series = Series::new(solver, "guess", MAX_VARIABLES, survey)?;
    let mut symbols = series.symbols(solver)?;
    let alphabet = if symbols.is_empty() {
        Alphabet::Numbers
    } else if symbols.iter().all(|symbol| symbol.sort() == Sort::Truth) {
        symbols = vec![Value::False, Value::True];
        Alphabet::Truths
    } else {
        Alphabet::Symbols(symbols.iter().map(|&symbol| solver.source(symbol)).collect::<Result<_>>()?)
    };
    let count = series.points::<0>().len();
    solver.limits.reserve(count as u64, size_of::<Sample>(), "the search for a formula")?;
    let samples =
        series.points().map(|(point, value)| Sample { point, value: code(solver, &symbols, value) });
    let samples = samples.collect();
    let guess = guess::guess(&series.variables, samples, &alphabet, &mut solver.limits)?;
    Ok(solver.add_report(Guessed { title: series.title, variables: series.variables, count, guess }))
}

impl Report<Tables> for Guessed {
    fn kind(&self) -> &'static str {
        "guess"
    }

    fn fields(&self) -> &'static [&'static str] {
        &["found", "source"]
    }

    fn field(&self, name: &str, solver: &mut Solver) -> Result<Value> {
        match (name, &self.guess) {
            ("found", guess) => Ok(guess.is_some().into()),
            (_, Some(guess)) => solver.heap.text(&guess.source),
            (_, None) => Ok(Solver::NOTHING),
        }
    }

    fn text(&self, solver: &mut Solver) -> Result<String> {
        let title = Paint(solver.io.colour).bold(&clipped(&self.title, COLUMNS));
        let Some(Guess { source, description, fitted, tested }) = &self.guess else {
            let verdict = format!("no formula found for {}", counted(self.count, "value"));
            let tried = "periods, polynomials by residue class, recurrences on digits, norms and Beatty \
                         sequences; more values may show one";
            return Ok([title, labelled("result", &verdict), labelled("tried", tried)].join("\n"));
        };
        let lines = [
            title,
            labelled("conjecture", description),
            labelled("fitted on", &format!("{}, {}", counted(fitted.count, "value"), self.ranges(fitted))),
            labelled("tested on", &format!("the other {}, {}", tested.count, self.ranges(tested))),
            String::new(),
            printable(source),
        ];
        Ok(lines.join("\n"))
    }

    fn details(&self, _: &mut Solver) -> Result<Vec<(&'static str, serde_json::Value)>> {
        let extent = |Extent { count, ranges }: &Extent| {
            let ranges: Vec<_> = ranges.iter().map(|range| [*range.start(), *range.end()]).collect();
            json!({"count": count, "ranges": ranges})
        };
        let guess = self.guess.as_ref();
        Ok(vec![
            ("variables", json!(self.variables)),
            ("description", json!(guess.map(|guess| &guess.description))),
            ("fitted", json!(guess.map(|guess| extent(&guess.fitted)))),
            ("tested", json!(guess.map(|guess| extent(&guess.tested)))),
        ])
    }

    fn formats(&self) -> &'static [&'static str] {
        &["kal"]
    }

    fn file(&self, _: &str, _: &mut Solver) -> Result<Vec<u8>> {
        let Some(Guess { source, tested, .. }) = &self.guess else {
            let fault = Fault::new("there is no source to save, since no formula was found");
            return Err(fault.hint("test the report's field `found` first"));
        };
        let (title, ranges) = (printable(&self.title), self.ranges(tested));
        Ok(format!("# A conjecture for {title}, tested {ranges}.\n{source}").into_bytes())
    }
}

impl Guessed {
    fn ranges(&self, extent: &Extent) -> String {
        let ranges = self.variables.iter().zip(&extent.ranges);
        let ranges: Vec<_> =
            ranges.map(|(name, range)| format!("{name} in {}..{}", range.start(), range.end())).collect();
        format!("with {}", ranges.join(", "))
    }
}
