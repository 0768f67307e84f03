//! Expressions over variables that are numbers: what `plot`, `period` and `guess` start from.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Fault, Result};
use crate::eval::Survey;
use crate::solve::Solving;
use crate::value::{Sort, Value};

pub struct Series {
    /// The first expression's name, or else its source.
    pub title: String,
    pub variables: Vec<String>,
    pub survey: Survey,
}

impl Series {
    /// `report` is the name of the built-in, which takes at most so many variables.
    pub fn new(solving: &mut Solving, report: &str, most: usize, survey: Survey) -> Result<Self> {
        let title = heading(solving, &survey, 0);
        let variables: Vec<_> = survey.variables.iter().map(|name| name.to_string()).collect();
        if variables.is_empty() {
            let fault = Fault::new(format!("`{report}` needs a variable to run over"));
            return Err(
                fault.hint(format!("write, for example, `{report}(grundy(kayles(n)) for n in 0..200)`"))
            );
        }
        if let Some(extra) = variables.get(most) {
            let allowed = if most == 1 { "one variable".into() } else { format!("at most {most} variables") };
            let fault = Fault::new(format!("`{report}` takes {allowed}, not {}", variables.len()));
            return Err(
                fault.hint(format!("fix one, as in `with {extra} = 1`, or list them all with `table`"))
            );
        }
        if survey.cells.is_empty() {
            let fault = Fault::new(format!("`{report}` has no values: its clauses give no binding"));
            return Err(
                fault.hint("look for an empty range, or an `if` that never holds; `5..1 by -1` counts down")
            );
        }
        for row in survey.rows() {
            solving.limits.tick(1)?;
            if let Some((name, &value)) = variables.iter().zip(row).find(|(_, value)| value.int().is_none()) {
                let value = solving.brief(value);
                let fault = Fault::new(format!(
                    "`{report}` runs over whole numbers within 64 bits, but `{name}` is {value}"
                ));
                return Err(fault.hint(format!(
                    "number the items, as in `for i in 0..<len(xs) with {name} = xs[i]`, or use `table`"
                )));
            }
            for (&value, &span) in row[variables.len()..].iter().zip(&survey.columns) {
                let hint = match value.sort() {
                    Sort::Report => "take one of its fields, as in `period(g).period`".to_owned(),
                    _ => {
                        let Some(position) = solving.as_position(value)? else { continue };
                        let source = solving.definitions.sources.one_line(span);
                        let [first, second, third] = match solving.heap.is_partizan(position) {
                            true => ["outcome", "value", "temperature"],
                            false => ["grundy", "ks", "good"],
                        };
                        format!("write `{first}({source})`, `{second}({source})` or `{third}({source})`")
                    }
                };
                let fault = Fault::new(format!("`{report}` needs a value, not {}", value.sort().name()));
                return Err(fault.at(span).hint(hint));
            }
        }
        Ok(Self { title, variables, survey })
    }

    /// Each binding's numbers, filled up with zeros, and its first value.
    pub fn points<const N: usize>(&self) -> impl ExactSizeIterator<Item = ([i64; N], Value)> {
        self.survey.rows().map(|row| {
            let (variables, value) = row.split_at(self.variables.len());
            (std::array::from_fn(|i| variables.get(i).and_then(|number| number.int()).unwrap_or(0)), value[0])
        })
    }

    /// Those of all the expressions.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.survey.rows().flat_map(|row| &row[self.variables.len()..]).copied()
    }

    /// The different values that pass a test, sorted.
    pub fn distinct(&self, solving: &mut Solving, test: impl Fn(Value) -> bool) -> Result<Vec<Value>> {
        let values: FxHashSet<_> = self.values().filter(|&value| test(value)).collect();
        solving.limits.tick(16 * values.len() as u64)?;
        let mut values = Vec::from_iter(values);
        solving.heap.sort_within_limits(&mut values)?;
        Ok(values)
    }

    /// Whether a value is a fraction or passes 64 bits, so that all count as mere symbols.
    pub fn has_wide_numbers(&self) -> bool {
        self.points::<0>().any(|(_, value)| matches!(value, Value::Big(_) | Value::Fraction(_)))
    }

    /// Nothing if all values are numbers. Else all the different values, for [`code`].
    pub fn symbols(&self, solving: &mut Solving) -> Result<Vec<Value>> {
        let has_symbols = self.points::<0>().any(|(_, value)| value.int().is_none());
        self.distinct(solving, |_| has_symbols)
    }
}

/// A column's name, or else its source.
pub fn heading(solving: &Solving, survey: &Survey, column: usize) -> String {
    survey.name(column).unwrap_or_else(|| solving.definitions.sources.one_line(survey.columns[column]))
}

/// A value's place among the sorted symbols, or if there are none the number that it is.
pub fn code(solving: &Solving, symbols: &[Value], value: Value) -> i64 {
    match value {
        Value::Int(number) if symbols.is_empty() => number,
        _ => symbols.partition_point(|&symbol| solving.heap.order(symbol, value).is_lt()) as i64,
    }
}
