//! What can be said of values for which no formula is found.

use super::data::{Observed, Sample};
use super::source::{self, Alphabet};
use super::term::Formula;
use super::{cases, norm};
use crate::diagnostic::Result;
use crate::limits::Limits;

const MAX_TERMS: usize = 36;
/// How unlikely it must be, in bits, that a part's formula gives its untried values by chance.
const PART_BITS: f64 = 24.0;
const PART_TERMS: usize = 1500;

#[derive(Clone, Debug, Default)]
pub struct Structure {
    pub norms: Option<Norms>,
    pub part: Option<Part>,
    pub terms: Option<Terms>,
}

/// One value is taken just where the norms of the variables are equal.
#[derive(Clone, Debug)]
pub struct Norms {
    pub value: i64,
    /// One norm for all variables, or one for each: numbers with their norms, counted as they first appear.
    /// A number whose norm is equal to no other is left out.
    pub tables: Vec<Vec<(i64, i64)>>,
}

/// A formula for the samples that pass a test. Both are source.
#[derive(Clone, Debug)]
pub struct Part {
    pub test: String,
    pub formula: String,
    pub count: usize,
}

/// The start of the values, as the OEIS would list them.
#[derive(Clone, Debug)]
pub struct Terms {
    pub reading: Reading,
    pub terms: Vec<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// The values, with the last variable running fastest.
    Rows,
    Antidiagonals,
    /// The numbers at which a sequence of truth values, or of two symbols, has this value.
    Members(i64),
}

pub fn structure(
    data: &Observed,
    variables: &[String],
    alphabet: &Alphabet,
    limits: &mut Limits,
) -> Result<Structure> {
    limits.tick(20 * data.samples.len() as u64)?;
    let norms = [1, 0].into_iter().filter(|&value| value == 0 || data.is_truths()).find_map(|value| {
        let marked = data.revalued(|sample| Some((sample.value == value).into()))?;
        Some(Norms { value, tables: norm::tables(&marked)? })
    });
    // Norms say all that a part could about the good points.
    let part = if norms.is_some() && data.is_truths() { None } else { part(data, alphabet, limits)? };
    let part = part.map(|(test, formula, count)| Part {
        test: source::expression(&test, variables, &Alphabet::Truths),
        formula: source::expression(&formula, variables, alphabet),
        count,
    });
    Ok(Structure { norms, part, terms: Some(terms(data, alphabet)).filter(|own| !own.terms.is_empty()) })
}

/// The case that tells the most. Like any formula, it is fitted on the start and tested on the rest.
fn part(
    data: &Observed,
    alphabet: &Alphabet,
    limits: &mut Limits,
) -> Result<Option<(Formula, Formula, usize)>> {
    let corner = data.corner(0.5);
    let Some(start) = data.within(&corner) else { return Ok(None) };
    let (counts, mut best, mut most) = (data.counts(), None, 0.0);
    let surprise = |sample: &&Sample| (data.samples.len() as f64 / counts[&sample.value] as f64).log2();
    // Symbols have no arithmetic, so a formula that predicts a new one has only counted them.
    let seen = start.counts();
    let is_counted =
        |sample: &&Sample| matches!(alphabet, Alphabet::Symbols(_)) && !seen.contains_key(&sample.value);
    for (test, formula) in cases::parts(&start, PART_TERMS, limits)? {
        limits.tick(2 * data.samples.len() as u64)?;
        let is_right = |sample: &Sample| match test.at(&sample.point) {
            Some(1) => formula.at(&sample.point) == Some(sample.value),
            answer => answer.is_some(),
        };
        if !data.samples.iter().all(is_right) {
            continue;
        }
        let part: Vec<_> = data.samples.iter().filter(|sample| test.at(&sample.point) == Some(1)).collect();
        let tested: f64 = part.iter().filter(|sample| !sample.is_within(&corner)).map(surprise).sum();
        let gain = part.iter().map(surprise).sum::<f64>() - (2 * test.size() + formula.size()) as f64;
        if tested >= PART_BITS && gain > most && !part.iter().any(is_counted) {
            (best, most) = (Some((test, formula, part.len())), gain);
        }
    }
    Ok(best)
}

fn terms(data: &Observed, alphabet: &Alphabet) -> Terms {
    let first = |reading, terms: &mut dyn Iterator<Item = i64>| Terms {
        reading,
        terms: terms.take(MAX_TERMS).collect(),
    };
    if data.arity == 1 && *alphabet != Alphabet::Numbers && data.is_truths() {
        let is_rare = |symbols: &[String]| symbols.len() == 2 && data.commonest() == 0;
        let value = if let Alphabet::Symbols(symbols) = alphabet { is_rare(symbols).into() } else { 1 };
        let members = data.samples.iter().filter(|sample| sample.value == value);
        return first(Reading::Members(value), &mut members.map(|sample| sample.point[0]));
    }
    let (rows, columns) = (data.axis(0), data.axis(1));
    if data.arity == 2
        && rows.len().min(columns.len()) > 1
        && rows.len() * columns.len() == data.samples.len()
    {
        let places =
            (0..rows.len().min(columns.len())).flat_map(|sum| (0..=sum).map(move |row| (row, sum - row)));
        let mut values = places.map(|(row, column)| data.samples[row * columns.len() + column].value);
        return first(Reading::Antidiagonals, &mut values);
    }
    first(Reading::Rows, &mut data.samples.iter().map(|sample| sample.value))
}
