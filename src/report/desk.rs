//! A session's reports and its I/O.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::appraisal;
use super::detail::{Detail, Members};
use super::seal::Sealer;
use crate::answer::Profile;
use crate::data::Shelf;
use crate::definitions::Readings;
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::io::{Io, Output};
use crate::ir::Name;
use crate::limits::with_stack;
use crate::render::colour::Paint;
use crate::render::document::{Block, painted, titled};
use crate::render::layout::Layout;
use crate::render::sheet::Cell;
use crate::solve::Solving;
use crate::value::{OLD, Value};

/// A report may run rules that make reports, so all who use the desk share it. None holds a borrow across a call.
pub struct Desk {
    pub io: RefCell<Io>,
    pub shelf: RefCell<Shelf>,
    pub sealer: RefCell<Sealer>,
    pub reports: RefCell<Vec<(Arc<dyn Report>, Readings)>>,
    /// What the running statement reads. A report that it makes is of this time.
    pub readings: Readings,
}

/// The solver at work, with the desk in reach.
pub struct Reporting<'a> {
    pub solving: Solving<'a>,
    pub desk: &'a Desk,
}

/// A report holds only kept values, and spells them when it is shown: by then they may be old.
pub trait Report: Send + Sync {
    fn profile(&self) -> Profile;

    /// Asked only for one of the profile's fields. `None` if the first, such as `found`, is false.
    fn field(&self, _name: &str, _: &mut Solving) -> Result<Option<Value>> {
        Ok(None)
    }

    /// A field as the report's data has it.
    fn member(&self, name: &str, solving: &mut Solving) -> Result<Detail> {
        self.field(name, solving).map(Detail::from)
    }

    /// What its data has besides the fields.
    fn details(&self, _: &mut Solving) -> Result<Members> {
        Ok(vec![])
    }

    fn body(&self, solving: &mut Reporting) -> Result<Vec<Block>>;

    fn appendix(&self, _: &mut Reporting) -> Result<Option<Block>> {
        Ok(None)
    }

    /// The lines of the rules that its body names as a cause.
    fn causes(&self) -> Vec<Span> {
        vec![]
    }

    /// Whether it can be laid out so. Any report can have a title.
    fn admit(&self, _: &mut Solving, layout: &Layout) -> Result<()> {
        layout.asks_for_axes().map_or(Ok(()), |argument| {
            let kind = self.profile().kind;
            let fault = Fault::new(format!(
                "`{argument}` does not apply to this `{kind}`, which has no axes or rows"
            ));
            Err(fault.hint("it takes a `title`; the other arguments are for `table`, `plot` and `period`"))
        })
    }

    /// The body, in a layout that it admits.
    fn arranged(&self, solving: &mut Reporting, layout: &Layout) -> Result<Vec<Block>> {
        Ok(titled(self.body(solving)?, layout.title.as_deref()))
    }

    /// The headings of its rows in a layout, if it has axes.
    fn labelled(&self, _: &Layout) -> Option<Vec<String>> {
        None
    }

    /// If it is a figure, the report within and its layout.
    fn as_figure(&self) -> Option<(&Arc<dyn Report>, &Layout)> {
        None
    }
}

impl Desk {
    pub fn new(io: Io) -> Self {
        Self {
            io: io.into(),
            shelf: RefCell::default(),
            sealer: RefCell::default(),
            reports: RefCell::default(),
            readings: Readings::default(),
        }
    }

    pub fn say(&self, output: Output) -> Result<()> {
        (self.io.borrow_mut().show)(output).map_err(|error| match error.kind() {
            std::io::ErrorKind::BrokenPipe => Fault::caused(Cause::Interrupted, "the output was closed"),
            _ => Fault::new(format!("cannot write the output: {error}")),
        })
    }

    pub(super) fn add(&self, report: impl Report + 'static) -> Value {
        let mut reports = self.reports.borrow_mut();
        reports.push((Arc::new(report), self.readings.clone()));
        Value::Report(reports.len() - 1)
    }

    /// A report that is as old as the one with this number, which it is made from.
    pub(super) fn derive(&self, source: usize, report: impl Report + 'static) -> Value {
        let mut reports = self.reports.borrow_mut();
        let readings = reports[source].1.clone();
        reports.push((Arc::new(report), readings));
        Value::Report(reports.len() - 1)
    }

    pub(super) fn report(&self, value: Value) -> Option<Arc<dyn Report>> {
        if let Value::Report(index) = value { Some(self.reports.borrow()[index].0.clone()) } else { None }
    }
}

impl Reporting<'_> {
    /// The names that the report was made from, and that mean something else by now.
    pub(super) fn changed_since(&self, report: Value) -> Vec<Name> {
        let Value::Report(index) = report else { return vec![] };
        self.definitions.changed_since(&self.desk.reports.borrow()[index].1)
    }

    /// The mark of a report that was made under other definitions than the present ones.
    pub(super) fn age(&self, report: Value) -> Option<String> {
        let names = self.changed_since(report);
        (!names.is_empty())
            .then(|| format!("{OLD} This report is from before `{}` changed.", names.join("`, `")))
    }

    /// The body of the report that is this value, and then its age.
    pub(super) fn body(&mut self, report: &dyn Report, value: Value) -> Result<Vec<Block>> {
        let mut body = with_stack(|| report.body(self))?;
        if let Some(age) = self.age(value) {
            if let Some(Block::Verbatim(last)) = body.last_mut() {
                *last = std::mem::take(last).trimmed();
            }
            body.push(Block::line(age));
        }
        Ok(body)
    }

    /// The value as source, but a text without its quotes, and a report as it shows.
    pub(super) fn unquoted(&mut self, value: Value) -> Result<String> {
        match (value, self.desk.report(value)) {
            (Value::Nothing, _) => Ok(String::new()),
            (Value::Text(text), _) => self.limits.tick(text.len() as u64).map(|()| self.heap.string(text)),
            (_, Some(report)) => Ok(painted(&self.body(&*report, value)?, Paint::PLAIN)),
            _ => self.source(value),
        }
    }

    pub(super) fn cell(&mut self, value: Value) -> Result<Cell> {
        Ok(match value {
            Value::Int(number) => Cell::Number(number),
            Value::Big(_) => Cell::BigNumber(self.source(value)?),
            Value::Fraction(_) => Cell::Fraction(self.source(value)?),
            Value::Form(form) => appraisal::cell(self, form.into())?,
            _ => Cell::Text(self.unquoted(value)?),
        })
    }
}

impl<'a> Deref for Reporting<'a> {
    type Target = Solving<'a>;

    fn deref(&self) -> &Solving<'a> {
        &self.solving
    }
}

impl DerefMut for Reporting<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.solving
    }
}

impl<'a> AsMut<Solving<'a>> for Reporting<'a> {
    fn as_mut(&mut self) -> &mut Solving<'a> {
        &mut self.solving
    }
}

impl Solving<'_> {
    /// The kept position that a value stands for, if it is one or a ruleset with defaults for all.
    pub(super) fn as_position(&mut self, value: Value) -> Result<Option<Value>> {
        match value {
            Value::Ruleset(id) if !self.heap.ruleset(id).game.position.is_all_defaults() => Ok(None),
            Value::Ruleset(_) | Value::Atom(_) | Value::Compound(_) => self.position(value).map(Some),
            _ => Ok(None),
        }
    }
}
