//! Values and reports, copied out of the heap as an answer's data.

use super::desk::{Report, Reporting};
use super::detail::Detail;
use crate::answer::{Nest, Notch, Tape, UNOPENED, Wording};
use crate::diagnostic::Result;
use crate::limits::with_stack;
use crate::value::{Sort, Value};

/// What is recorded of a report within a value. Opening it may mean solving, so that waits until it is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inner {
    Data,
    /// Its data; and whatever is recorded as source gets a seal.
    Sealed,
    /// Its text, if it lies within at most so many collections.
    Text(u8),
    Nothing,
}

impl Inner {
    /// The same, for the items of a collection.
    fn deeper(self) -> Self {
        match self {
            Self::Text(depth) => depth.checked_sub(1).map_or(Self::Nothing, Self::Text),
            other => other,
        }
    }
}

impl Reporting<'_> {
    pub(super) fn record(&mut self, value: Value, inner: Inner, tape: &mut Tape) -> Result<()> {
        self.limits.tick(1)?;
        match value {
            Value::Nothing => tape.push(Notch::Nothing),
            Value::Int(number) => tape.push(Notch::Number(number)),
            Value::Big(_) => tape.word(Wording::BigNumber, &self.source(value)?),
            Value::Fraction(_) => tape.word(Wording::Fraction, &self.source(value)?),
            Value::Inf => tape.push(Notch::Infinity),
            Value::Form(_) => self.record_source(Wording::Form, value, inner, tape)?,
            Value::False | Value::True => tape.push(Notch::Truth(value == Value::True)),
            Value::Text(_) => tape.word(Wording::Text, &self.unquoted(value)?),
            Value::Board(_) => self.record_source(Wording::Board, value, inner, tape)?,
            Value::Atom(_) | Value::Compound(_) => {
                self.record_source(Wording::Position, value, inner, tape)?
            }
            Value::Ruleset(_) | Value::Family(_) => {
                self.record_source(Wording::Ruleset, value, inner, tape)?
            }
            Value::Function(_) | Value::Builtin(_) => {
                self.record_source(Wording::Function, value, inner, tape)?
            }
            Value::Report(_) => match (inner, self.desk.report(value)) {
                (Inner::Data | Inner::Sealed, Some(report)) => {
                    self.record_report(&*report, value, true, inner, tape)?
                }
                (Inner::Text(_), _) => tape.word(Wording::Unopened, &self.unquoted(value)?),
                _ => tape.word(Wording::Unopened, UNOPENED),
            },
            Value::Map(map) => {
                let has_names = self.heap.keys(map).iter().all(|key| key.sort() == Sort::Text);
                let fill = |tape: &mut Tape| {
                    (0..map.len() / 2).try_for_each(|place| {
                        self.record(self.heap.keys(map)[place], inner.deeper(), tape)?;
                        self.record(self.heap.values(map)[place], inner.deeper(), tape)
                    })
                };
                return with_stack(|| tape.nest(Nest::Map { has_names }, fill));
            }
            Value::List(_) | Value::Packed(_) | Value::Range(_) | Value::Set(_) | Value::Bits(_) => {
                let Some(mut items) = self.heap.cursor(value) else { return Ok(()) };
                let fill = |tape: &mut Tape| {
                    while let Some(item) = self.heap.next(&mut items) {
                        self.record(item, inner.deeper(), tape)?;
                    }
                    Ok(())
                };
                return with_stack(|| {
                    tape.nest(if value.sort() == Sort::Set { Nest::Set } else { Nest::List }, fill)
                });
            }
        }
        Ok(())
    }

    fn record_source(&mut self, wording: Wording, value: Value, inner: Inner, tape: &mut Tape) -> Result<()> {
        let source = self.source(value)?;
        tape.word(wording, &source);
        if inner == Inner::Sealed {
            let seal = self.desk.sealer.borrow_mut().seal(&mut self.solving, value)?;
            tape.seals.insert(source, seal);
        }
        Ok(())
    }

    /// The report that is this value.
    pub(super) fn record_report(
        &mut self,
        report: &dyn Report,
        value: Value,
        has_details: bool,
        inner: Inner,
        tape: &mut Tape,
    ) -> Result<()> {
        let mut members = vec![];
        for &name in report.profile().fields {
            members.push((name, report.member(name, self)?));
        }
        if has_details {
            members.extend(report.details(self)?);
        }
        let changed = self.changed_since(value);
        members.extend((!changed.is_empty()).then(|| ("old", changed.iter().map(|name| &**name).collect())));
        self.record_detail(Detail::record(members), inner, tape)
    }

    pub(super) fn record_detail(&mut self, detail: Detail, inner: Inner, tape: &mut Tape) -> Result<()> {
        match detail {
            Detail::Absent => tape.push(Notch::Nothing),
            Detail::Value(value) => self.record(value, inner, tape)?,
            Detail::Option(option) if inner == Inner::Sealed => self.record(option, inner, tape)?,
            Detail::Option(option) => {
                tape.word(Wording::Position, &self.print(|out| out.option(option))?.text)
            }
            Detail::Text(text) => tape.word(Wording::Text, &text),
            Detail::List(items) => tape.nest(Nest::List, |tape| {
                items.into_iter().try_for_each(|item| self.record_detail(item, inner, tape))
            })?,
            Detail::Record(members) => tape.nest(Nest::Record, |tape| {
                members.into_iter().try_for_each(|(name, member)| {
                    tape.word(Wording::Text, name);
                    self.record_detail(member, inner, tape)
                })
            })?,
        }
        Ok(())
    }
}
