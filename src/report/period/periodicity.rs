//! What `period` shows.

use super::found::Found;
use crate::answer::Profile;
use crate::diagnostic::{Fault, Result};
use crate::ir::ReportKind;
use crate::render::document::{Block, label, titled};
use crate::render::layout::Layout;
use crate::render::words::clipped;
use crate::report::appraisal::compact;
use crate::report::desk::{Report, Reporting};
use crate::report::detail::{Detail, Members};
use crate::report::figure::Fold;
use crate::solve::Solving;
use crate::value::Value;

/// How much the text lists.
const SHOWN_VALUES: usize = 120;
const SHOWN_EXCEPTIONS: usize = 40;

pub struct Periodicity {
    /// The expression, or the words before the ruleset.
    pub title: String,
    pub ruleset: Option<Value>,
    pub variable: String,
    /// Where the variable starts.
    pub first: i64,
    pub finding: Finding,
}

pub struct Finding {
    pub found: Option<Found>,
    /// How far the values go that it rests on.
    pub last: i64,
    pub ground: Ground,
}

pub enum Ground {
    /// What proves the period, or that there is none; and whether the heaps end somewhere.
    Theorem(String, bool),
    /// With what to try.
    Values(String),
}

impl Report for Periodicity {
    fn profile(&self) -> Profile {
        Profile { kind: "period", fields: ReportKind::Period.fields(), formats: &[] }
    }

    fn field(&self, name: &str, _: &mut Solving) -> Result<Option<Value>> {
        let found = self.finding.found.as_ref();
        Ok(match name {
            "found" => Some(found.is_some().into()),
            "proved" => Some((found.is_some() && self.theorem().is_some()).into()),
            "period" => found.map(|found| found.period),
            "preperiod" => found.map(|found| found.preperiod),
            _ => found.map(|found| found.saltus),
        })
    }

    fn body(&self, solving: &mut Reporting) -> Result<Vec<Block>> {
        let (n, labelled) = (&self.variable, |name, text: &str| Block::prose(label(name), text));
        let ruleset = self.ruleset.map(|ruleset| solving.brief(ruleset)).unwrap_or_default();
        let mut lines = vec![Block::title(&format!("{}{ruleset}", self.title))];
        let Finding { found, last, ground } = &self.finding;
        let range = format!("{n} in {}..{last}", self.first);
        let Some(found) = found else {
            lines.extend(match ground {
                Ground::Theorem(theorem, _) => [
                    labelled("result", "not periodic, with or without a saltus, however far out"),
                    labelled("by", theorem),
                ],
                Ground::Values(advice) => {
                    [labelled("result", &format!("no period found for {range}")), labelled("note", advice)]
                }
            });
            return Ok(lines);
        };
        let [period, start, saltus] =
            [found.period, found.preperiod, found.saltus].map(|own| solving.source(own));
        let saltus =
            if found.saltus == Value::Int(0) { String::new() } else { format!(" with saltus {}", saltus?) };
        let end = if let Ground::Theorem(_, true) = ground { " to the last heap" } else { "" };
        let claim = format!("period {}{saltus}, from {n} = {}{end}", period?, start?);
        lines.extend(match self.theorem() {
            Some(theorem) if self.first == *last => [labelled("proved", &claim), labelled("by", theorem)],
            Some(theorem) => {
                [labelled("proved", &claim), labelled("by", &format!("{theorem}, which needs {range}"))]
            }
            None => [labelled("conjecture", &claim), labelled("holds for", &range)],
        });
        let spelled = |value: &Value| clipped(&compact(solving, *value, 40), 40);
        lines.push(match &found.block {
            Some(block) => Block::words(label("block"), cut(block.iter().map(spelled), SHOWN_VALUES)),
            None => labelled("block", "too long to list"),
        });
        let exception = |(index, value): &(i64, Value)| format!("f({index})={}", spelled(value));
        match found.exceptions.as_deref() {
            Some([]) => {}
            Some(all) => lines
                .push(Block::words(label("exceptions"), cut(all.iter().map(exception), SHOWN_EXCEPTIONS))),
            None if found.preperiod == Value::Int(self.first) => {}
            None => lines.push(labelled("exceptions", "not listed, as the numbers are too large")),
        }
        if let Ground::Values(advice) = ground {
            lines.push(labelled("note", advice));
        }
        Ok(lines)
    }

    fn admit(&self, solving: &mut Solving, layout: &Layout) -> Result<()> {
        match (layout.per_row, layout.asks_for_axes()) {
            (Some(per_row), _) => self.values(solving, per_row).map(drop),
            (None, None) => Ok(()),
            (None, Some(argument)) => {
                let fault = Fault::new(format!(
                    "`{argument}` is for a period's table of values, which needs `per_row`"
                ));
                Err(fault.hint("write, for example, `figure(period(kayles), per_row = 12)`"))
            }
        }
    }

    fn arranged(&self, solving: &mut Reporting, layout: &Layout) -> Result<Vec<Block>> {
        let mut body = self.body(solving)?;
        let subject = body.remove(0);
        let mut body = match &layout.title {
            None => [vec![subject], body].concat(),
            title => titled(body, title.as_deref()),
        };
        if let Some(per_row) = layout.per_row {
            let values = self.values(solving, per_row)?;
            let fold = Fold::new(per_row, (self.first..=i64::MAX).take(values.len()).map(Value::Int))?;
            let cells = values.into_iter().map(|value| solving.cell(value)).collect::<Result<_>>()?;
            let (name, variable) =
                (layout.y.as_deref().unwrap_or(""), layout.x.as_ref().unwrap_or(&self.variable));
            body.extend([Block::Gap, Block::Grid(fold.grid(name, variable, cells, layout))]);
        }
        Ok(body)
    }

    fn details(&self, solving: &mut Solving) -> Result<Members> {
        let (block, exceptions) = match &self.finding.found {
            Some(found) => (found.block.as_deref(), found.exceptions.as_deref()),
            None => (Some(&[][..]), Some(&[][..])),
        };
        let count = block.map_or(0, <[_]>::len) + 4 * exceptions.map_or(0, <[_]>::len);
        solving.limits.reserve(count as u64, 2 * size_of::<Detail>(), "this period as JSON")?;
        let exception = |&(index, value): &(i64, Value)| Detail::from_iter([Value::Int(index), value]);
        Ok(vec![
            ("theorem", self.theorem().into()),
            ("computed", Detail::from_iter([self.first, self.finding.last])),
            ("block", block.map(|all| Detail::from_iter(all.iter().copied())).into()),
            ("exceptions", exceptions.map(|all| Detail::from_iter(all.iter().map(exception))).into()),
        ])
    }
}

impl Periodicity {
    /// From the first value through one whole period, and on to the end of a row as far as the period is known to hold.
    fn values(&self, solving: &mut Solving, per_row: usize) -> Result<Vec<Value>> {
        let unlisted = |why: &str| {
            Fault::new(format!("`per_row` has no values to fold, since {why}"))
                .hint("fold a table, as in `figure(table(grundy(g(n)) for n in 0..99), per_row = 10)`")
        };
        let found = self.finding.found.as_ref().ok_or_else(|| unlisted("no period was found"))?;
        let too_large = || unlisted("they are too many or too large");
        let (Some(block), Some(start), Some(saltus)) =
            (&found.block, found.preperiod.int(), found.saltus.int())
        else {
            return Err(too_large());
        };
        let exceptions =
            found.exceptions.as_deref().or((start == self.first).then_some(&[])).ok_or_else(too_large)?;
        let (before, period) = (start.abs_diff(self.first) as usize, block.len());
        let known = match self.finding.ground {
            Ground::Theorem(_, false) => usize::MAX,
            _ => (self.finding.last.abs_diff(self.first) as usize + 1).max(before + period),
        };
        let count = (before + period).next_multiple_of(per_row).min(known);
        solving.limits.reserve(count as u64, 100, "the table of this period")?;
        let carried = |place: usize| {
            let (steps, period) = (place as i64 - before as i64, period as i64);
            match block[steps.rem_euclid(period) as usize] {
                Value::Int(own) => {
                    let value = i128::from(own) + i128::from(steps.div_euclid(period)) * i128::from(saltus);
                    value.try_into().ok().map(Value::Int)
                }
                other => (saltus == 0).then_some(other),
            }
        };
        let mut values: Vec<_> = (0..count).map(carried).collect();
        for &(index, value) in exceptions {
            values[index.abs_diff(self.first) as usize] = Some(value);
        }
        values.into_iter().collect::<Option<_>>().ok_or_else(too_large)
    }

    fn theorem(&self) -> Option<&str> {
        if let Ground::Theorem(theorem, _) = &self.finding.ground { Some(theorem) } else { None }
    }
}

/// At most so many of the items, and then how many there are.
fn cut(items: impl ExactSizeIterator<Item = String>, most: usize) -> impl Iterator<Item = String> {
    let count = items.len();
    items.take(most).chain((count > most).then(|| format!("… ({count} in all)")))
}
