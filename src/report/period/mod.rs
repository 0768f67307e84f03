//! `period`: where the values of single heaps, or of an expression, start to repeat.

mod found;
mod heaps;
mod periodicity;
mod saltus;

use std::borrow::Cow;
use std::collections::BTreeSet;

use self::found::Found;
use self::heaps::Heaps;
use self::periodicity::{Finding, Ground, Periodicity};
use super::desk::Report;
use super::series::{Series, code};
use crate::diagnostic::{Cause, Fault, Reason, Result};
use crate::eval::{Survey, Sweep};
use crate::solve::{Figure, Patience, Periodic, Proof, Solving};
use crate::theory::Play;
use crate::theory::automata::Numeration;
use crate::theory::partizan::Winner;
use crate::theory::period::{Period, Saltus};
use crate::theory::values::Outcome;
use crate::value::{Sort, Value};

/// Where a theorem applies, a proof is worth more work than a bare position gets.
const PROOF_BUDGET: u64 = 300_000_000;
/// An endless range is followed for so many values before a proof is tried, and at most for so many items.
const GLANCE: usize = 16;
const MOST_ITEMS: i64 = 1 << 20;

pub fn of_expression(solving: &mut Solving, sweep: &Sweep) -> Result<impl Report + use<>> {
    let is_endless = solving.is_endless(sweep);
    let survey = if is_endless { start_of(solving, sweep, GLANCE)? } else { solving.survey(sweep)? };
    let series = series(solving, survey)?;
    let ([first], value) = series.points().next().expect("a series has a value");
    let finding = match is_endless {
        false => {
            conjecture(solving, &series, "values alone prove nothing; end the range in `inf` for a proof")?
        }
        true => proved_or(solving, sweep, (first, value.sort()), |solving| {
            let series = start_of(solving, sweep, usize::MAX).and_then(|all| self::series(solving, all))?;
            conjecture(solving, &series, "a finite range may go further")
        })?,
    };
    let (title, variable) = (series.title, series.variables[0].clone());
    Ok(Periodicity { title, ruleset: None, variable, first, finding })
}

/// The first values of an endless sweep: so many at least, if its budget lasts.
fn start_of(solving: &mut Solving, sweep: &Sweep, wanted: usize) -> Result<Survey> {
    let mut longest = None;
    solving.within_budget(|solving| {
        for count in (0..=MOST_ITEMS.ilog2()).map(|power| 1 << power) {
            let survey = longest.insert(solving.survey(&solving.cut_short(sweep, count + 1))?);
            if survey.rows().len() >= wanted || survey.variables.len() > 1 {
                break;
            }
        }
        Ok(Some(()))
    })?;
    solving.limits.foresee(0)?;
    longest.ok_or_else(|| {
        Fault::caused(Cause::Limit, "`period` has spent its budget on the first values")
            .hint("with a finite range there is no budget")
    })
}

fn series(solving: &mut Solving, survey: Survey) -> Result<Series> {
    let series = Series::new(solving, "period", 1, survey)?;
    let numbers = || series.points().map(|([own], _)| own);
    let gap = numbers().zip(numbers().skip(1)).find(|(from, to)| from.checked_add(1) != Some(*to));
    let Some((from, to)) = gap else { return Ok(series) };
    let variable = &series.variables[0];
    Err(Fault::new(format!("a period needs `{variable}` to count up by one, but {to} follows {from}"))
        .hint("put the step in the expression, as in `period(f(2 * k) for k in 0..500)`"))
}

/// The advice is for a period that is found.
fn conjecture(solving: &mut Solving, series: &Series, advice: &str) -> Result<Finding> {
    let (symbols, first) = (series.symbols(solving)?, series.points().next().map_or(0, |([own], _)| own));
    let values: Vec<_> = series.points::<0>().map(|(_, value)| code(solving, &symbols, value)).collect();
    let mut found = shown(solving, (first, &values), &symbols)?;
    let has_forms = symbols.iter().any(|symbol| matches!(symbol, Value::Form(_)));
    let mut is_sought = !series.has_wide_numbers();
    if found.is_none() && has_forms {
        let values = Vec::from_iter(series.values());
        let sought = solving.within_budget(|solving| saltus::among_forms(solving, first, &values))?;
        is_sought = !matches!(sought, Figure::LeftOut);
        found = sought.known();
    }
    let advice = match found {
        Some(_) if has_forms => "values alone prove nothing",
        Some(_) => advice,
        None if has_forms && !is_sought => "the search for a saltus was left out, as it takes long",
        None if !is_sought => "a saltus is sought only among whole numbers within 64 bits",
        None => "a longer range may show a period",
    };
    Ok(Finding { found, last: first + (values.len() as i64 - 1), ground: Ground::Values(advice.to_owned()) })
}

fn shown(solving: &mut Solving, values: (i64, &[i64]), symbols: &[Value]) -> Result<Option<Found>> {
    let saltus = if symbols.is_empty() { Saltus::Allowed } else { Saltus::Zero };
    let period = Period::find(values.1, saltus, &mut solving.limits)?;
    period.map(|period| Found::among(solving, period, values, symbols)).transpose()
}

/// What an automaton proves, or else what the values show. Only if that is a period is an automaton sought for long.
fn proved_or(
    solving: &mut Solving,
    sweep: &Sweep,
    start @ (first, sort): (i64, Sort),
    conjecture: impl FnOnce(&mut Solving) -> Result<Finding>,
) -> Result<Finding> {
    let Periodic { numeration, cycle } = match solving.prove_repetition(sweep, start, Patience::BRIEF)? {
        Some(Ok(proved)) => proved,
        _ => {
            let mut finding = conjecture(solving)?;
            let Finding { found: Some(_), ground: Ground::Values(advice), .. } = &mut finding else {
                return Ok(finding);
            };
            match solving.prove_repetition(sweep, start, Patience::FAIR)? {
                Some(Ok(proved)) => proved,
                Some(Err(setback)) => {
                    *advice = format!("not proved: {}; {advice}", solving.setback(setback));
                    return Ok(finding);
                }
                None => return Ok(finding),
            }
        }
    };
    let symbols = symbols(solving, sort)?;
    let found = cycle.map(|cycle| Found::proved(solving, cycle, first, &symbols)).transpose()?;
    let theorem = match numeration {
        Numeration::Base(base) => format!("an automaton in base {base} that gives every value"),
        Numeration::Fibonacci => "an automaton in Zeckendorf's numeration that gives every value".to_owned(),
    };
    Ok(Finding { found, last: first, ground: Ground::Theorem(theorem, false) })
}

/// The truth values or outcomes that the numbers from 0 up stand for.
fn symbols(solving: &mut Solving, sort: Sort) -> Result<Vec<Value>> {
    let letter = |own: &Outcome| solving.heap.text(own.letter()).and_then(|own| solving.heap.keep(own));
    match sort {
        Sort::Truth => Ok(vec![Value::False, Value::True]),
        Sort::Text => Heaps::OUTCOMES.iter().map(letter).collect(),
        _ => Ok(vec![]),
    }
}

/// The arguments are the ruleset, the limit and the play.
pub fn of_ruleset(solving: &mut Solving, given: &[Option<Value>]) -> Result<impl Report + use<>> {
    let is_play =
        |own: Value| matches!(own, Value::Text(word) if Play::named(&solving.heap.string(word)).is_some());
    let (game, limit, play) = match *given {
        [Some(game), Some(play), None] if is_play(play) => (game, None, Some(play)),
        _ => (given[0].expect("a call has been matched to the signature"), given[1], given[2]),
    };
    let play = solving.play(play);
    let mut heaps = Heaps::new(solving, game, play)?;
    let (ruleset, first, limit) = (heaps.ruleset, heaps.first, heaps.limit(solving, limit)?);
    let impartial =
        (!heaps.is_partizan).then(|| solving.guarded(|solving| of_impartial(solving, &mut heaps, limit)));
    let finding = match impartial {
        Some(found) if !found.as_ref().is_err_and(|fault| fault.is(Reason::Partizan)) => found?,
        _ => {
            heaps = Heaps { is_partizan: true, has_theorem: false, values: vec![], ..heaps };
            of_partizan(solving, &mut heaps, limit)?
        }
    };
    let title = match play {
        Play::Normal if heaps.is_partizan => "Outcomes of ",
        Play::Normal => "Grundy values of ",
        Play::Misere => "Misère outcomes of ",
    };
    let variable = solving.heap.ruleset(ruleset).game.position.parameters[0].name.to_string();
    Ok(Periodicity { title: title.to_owned(), ruleset: Some(game), variable, first, finding })
}

/// Its outcomes, since its values often grow without end.
fn of_partizan(solving: &mut Solving, heaps: &mut Heaps, limit: Option<i64>) -> Result<Finding> {
    match limit {
        Some(limit) => heaps.extend(solving, limit)?,
        None => heaps.extend_within_budget(solving)?,
    }
    let letter = |own: &Winner| solving.heap.text(own.letter()).and_then(|own| solving.heap.keep(own));
    let symbols = Heaps::WINNERS.iter().map(letter).collect::<Result<Vec<_>>>()?;
    let (first, last) = (heaps.first, heaps.next() - 1);
    let mut advice = format!("`limit = {}` looks further", heaps.limit_past(last));
    if heaps.play == Play::Normal {
        let game = solving.brief(Value::Ruleset(heaps.ruleset));
        advice +=
            &format!("; for the values, ask `period(value({game}(n)) for n in {first}..{})`", first + 50);
    }
    Ok(Finding {
        found: shown(solving, (first, &heaps.values), &symbols)?,
        last,
        ground: Ground::Values(advice),
    })
}

fn of_impartial(solving: &mut Solving, heaps: &mut Heaps, limit: Option<i64>) -> Result<Finding> {
    let Heaps { ruleset, play, first, .. } = *heaps;
    let sort = if play == Play::Normal { Sort::Number } else { Sort::Text };
    Ok(match (by_recurrence(solving, heaps, limit)?, limit) {
        (Some(finding), _) => finding,
        (None, Some(limit)) => {
            heaps.extend(solving, limit)?;
            let reason = match (heaps.has_theorem, play) {
                (_, Play::Misere) => "a proof is sought only without a limit; ",
                (true, _) => "a proof needs more heaps; ",
                (false, _) => "Kalmar knows no theorem for these rules; ",
            };
            by_values(solving, heaps, sort, reason)?
        }
        (None, None) => {
            let sweep = solving.heap_sweep(ruleset, first, play);
            proved_or(solving, &sweep, (first, sort), |solving| {
                heaps.extend_within_budget(solving)?;
                by_values(solving, heaps, sort, "")
            })?
        }
    })
}

/// A proof from the shape of the rules, which takes enough heaps and no automaton.
fn by_recurrence(solving: &mut Solving, heaps: &mut Heaps, limit: Option<i64>) -> Result<Option<Finding>> {
    let (ruleset, first, most) = (heaps.ruleset, heaps.first, heaps.default_limit() as u64);
    let proof = match limit {
        _ if heaps.play == Play::Misere => None,
        Some(limit) => solving.prove_period(ruleset, limit as u64)?,
        None => solving.within(PROOF_BUDGET, |solving| solving.prove_period(ruleset, most))?.known(),
    };
    let Some(Proof { period, preperiod, saltus, last_heap, theorem }) = proof else { return Ok(None) };
    heaps.extend(solving, (preperiod + period - 1) as i64)?;
    let period = Period { period: period as usize, preperiod: (preperiod - first as u64) as usize, saltus };
    let found = Some(Found::among(solving, period, (first, &heaps.values), &[])?);
    let ground = Ground::Theorem(theorem.to_owned(), solving.has_last_heap(ruleset)?);
    Ok(Some(Finding { found, last: last_heap as i64, ground }))
}

/// The reason is why a period that they show has no proof.
fn by_values(solving: &mut Solving, heaps: &Heaps, sort: Sort, reason: &str) -> Result<Finding> {
    let (mut symbols, last) = (symbols(solving, sort)?, heaps.next() - 1);
    let mut values = Cow::from(&heaps.values);
    if values.contains(&Heaps::INFINITE) {
        let own = |&value: &i64| if value == Heaps::INFINITE { Value::Inf } else { Value::Int(value) };
        symbols = BTreeSet::from_iter(&heaps.values).into_iter().map(own).collect();
        symbols.rotate_left(1);
        values = heaps.values.iter().map(|value| code(solving, &symbols, own(value))).collect();
    }
    let found = shown(solving, (heaps.first, &values), &symbols)?;
    let reason = if found.is_some() { reason } else { "" };
    let ground = Ground::Values(format!("{reason}`limit = {}` looks further", heaps.limit_past(last)));
    Ok(Finding { found, last, ground })
}
