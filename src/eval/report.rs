//! What the evaluator knows of reports: how to ask for one, and how to read it.

use std::sync::Arc;

use super::code::{Code, Compiler};
use super::preview::Preview;
use super::{Host, Machine};
use crate::diagnostic::{Fault, Result, Span};
use crate::ir::{Builtin, Clause, Expr, Name};
use crate::value::Value;

/// A report holds only kept values.
pub trait Report<H: Host>: Send + Sync {
    /// The built-in that makes it.
    fn kind(&self) -> &'static str;

    fn fields(&self) -> &'static [&'static str] {
        &[]
    }

    /// Asked only for one of [`Self::fields`].
    fn field(&self, _name: &str, _machine: &mut Machine<H>) -> Result<Value> {
        Ok(Value::EMPTY)
    }

    /// Whether a field takes so long that it is computed only if asked for by name.
    fn is_left_out(&self, _name: &str, _machine: &mut Machine<H>) -> Result<bool> {
        Ok(false)
    }

    /// For a terminal of 80 columns, in colour if the machine's `io` says so. An empty text shows nothing.
    fn text(&self, machine: &mut Machine<H>) -> Result<String>;

    /// What JSON shows besides the fields.
    fn details(&self, _machine: &mut Machine<H>) -> Result<Vec<(&'static str, serde_json::Value)>> {
        Ok(vec![])
    }

    /// The extensions of the files that it can be, other than `json`.
    fn formats(&self) -> &'static [&'static str] {
        &[]
    }

    /// Asked only for one of [`Self::formats`].
    fn file(&self, _format: &str, _machine: &mut Machine<H>) -> Result<Vec<u8>> {
        Ok(vec![])
    }
}

/// Serves the built-ins that make reports or output.
pub type Reporter<H> = fn(&mut Machine<H>, Builtin, Request) -> Result<Value>;

/// A call's kept values. The caller places a fault that has no place.
pub enum Request {
    /// For each parameter its argument, if one was given. `print` has as many as it was given.
    Arguments(Vec<Option<Value>>),
    Survey(Survey),
}

/// The values of some expressions under each binding of some clauses.
pub struct Survey {
    /// Those of the `for` clauses.
    pub variables: Vec<Name>,
    /// Each expression's place in the source.
    pub columns: Vec<Span>,
    /// Row after row: the variables, and then the expressions.
    pub cells: Vec<Value>,
}

impl Survey {
    pub fn rows(&self) -> std::slice::Chunks<'_, Value> {
        self.cells.chunks((self.variables.len() + self.columns.len()).max(1))
    }
}

impl<H: Host> Compiler<'_, H> {
    pub fn survey(
        &mut self,
        builtin: Builtin,
        columns: &[Expr],
        clauses: &[Clause],
        span: Span,
    ) -> Result<Code<H>> {
        let clauses = self.sweep(clauses, &columns.iter().collect::<Vec<_>>())?;
        let spans: Vec<_> = columns.iter().map(|column| column.span).collect();
        let columns = columns.iter().map(|column| self.expr(column)).collect::<Result<Vec<_>>>()?;
        let (slots, variables): (Vec<_>, Vec<_>) = clauses.variables(false).into_iter().unzip();
        let prints = builtin == Builtin::Print;
        let cells: Vec<_> = slots.into_iter().filter(|_| !prints).map(Code::Slot).chain(columns).collect();
        Ok(Code::run(move |m| {
            let mut survey = Survey { variables: variables.clone(), columns: spans.clone(), cells: vec![] };
            let add_row = &mut |m: &mut Machine<H>| {
                for cell in &cells {
                    survey.cells.push(cell.get(m).and_then(|value| m.heap.keep(value))?);
                }
                if prints {
                    m.request(builtin, Request::Arguments(survey.cells.drain(..).map(Some).collect()))?;
                }
                Ok(true)
            };
            clauses
                .each(m, add_row)
                .and_then(|_| m.request(builtin, Request::Survey(survey)))
                .map_err(|fault| fault.at(span))
        }))
    }
}

impl<H: Host> Machine<H> {
    /// What `print`, `save` and `play` return, which shows nothing.
    pub const NOTHING: Value = Value::Report(usize::MAX);

    pub(super) fn request(&mut self, builtin: Builtin, request: Request) -> Result<Value> {
        if let Preview::Running = self.preview {
            return Err(Fault::new("a preview shows nothing"));
        }
        self.look_ahead()?;
        (self.reporter)(self, builtin, request)
    }

    pub fn add_report(&mut self, report: impl Report<H> + 'static) -> Value {
        self.reports.push(Arc::new(report));
        Value::Report(self.reports.len() - 1)
    }

    pub fn report(&self, value: Value) -> Option<Arc<dyn Report<H>>> {
        if let Value::Report(index) = value { self.reports.get(index).cloned() } else { None }
    }
}
