//! The session's parts, lent together for one call.

use std::ops::{Deref, DerefMut};

use super::Solver;
use crate::diagnostic::Result;
use crate::eval::{Evaluator, FileRequest, Movers, Request, Survey, Sweep};
use crate::ir::{Expr, ReportKind};
use crate::value::{Node, RulesetId, Value};

/// What rules may reach besides values.
pub trait Reports {
    /// Serves a built-in that makes a report or output.
    fn request(&self, solving: Solving, kind: ReportKind, request: Request) -> Result<Value>;

    fn field(&self, solving: Solving, report: usize, name: &str) -> Result<Value>;

    fn read(&self, ev: &mut Evaluator, request: FileRequest) -> Result<Value>;

    /// The width that a report may take.
    fn columns(&self) -> usize;

    /// Whether both files can be read, and hold the same bytes.
    fn have_one_content(&self, ev: &Evaluator, names: [String; 2]) -> bool;
}

/// The solver at work. It reads the heap and the limits through the evaluator.
pub struct Solving<'a> {
    pub evaluator: &'a mut Evaluator,
    pub solver: &'a mut Solver,
    pub reports: &'a dyn Reports,
}

/// The solver as the evaluator's oracle, while rules run.
pub struct Asked<'a> {
    pub solver: &'a mut Solver,
    pub reports: &'a dyn Reports,
}

impl Asked<'_> {
    #[inline(always)]
    pub fn with<'a>(&'a mut self, evaluator: &'a mut Evaluator) -> Solving<'a> {
        Solving { evaluator, solver: self.solver, reports: self.reports }
    }
}

impl Solving<'_> {
    /// Lends it all on.
    pub fn again(&mut self) -> Solving<'_> {
        Solving { evaluator: self.evaluator, solver: self.solver, reports: self.reports }
    }

    /// Runs `work` on the evaluator, with the solver as its oracle.
    #[inline(always)]
    pub fn lend<T>(&mut self, work: impl FnOnce(&mut Evaluator, &mut Asked) -> T) -> T {
        work(self.evaluator, &mut Asked { solver: self.solver, reports: self.reports })
    }

    pub fn evaluate(&mut self, expr: &Expr, frame: &[Value]) -> Result<Value> {
        self.lend(|ev, oracle| ev.evaluate(oracle, expr, frame))
    }

    pub fn survey(&mut self, sweep: &Sweep) -> Result<Survey> {
        self.lend(|ev, oracle| ev.survey(oracle, sweep))
    }

    pub fn position(&mut self, value: Value) -> Result<Value> {
        self.lend(|ev, oracle| ev.position(oracle, value))
    }

    pub fn position_at(&mut self, ruleset: RulesetId, arguments: &[Value]) -> Result<Option<Value>> {
        self.lend(|ev, oracle| ev.position_at(oracle, ruleset, arguments))
    }

    #[inline(always)]
    pub(super) fn each_move(
        &mut self,
        node: Node,
        movers: Movers,
        mut visit: impl FnMut(&mut Solving, Value) -> Result<bool>,
    ) -> Result<()> {
        self.lend(|ev, oracle| {
            ev.each_move(oracle, node, movers, |ev, oracle, option| visit(&mut oracle.with(ev), option))
        })
    }

    /// Runs `work`, whose result holds no temporary, and leaves the evaluator fit to go on even if it fails.
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let height = self.height();
        let result = work(self);
        self.unwind(height);
        result
    }
}

impl Deref for Solving<'_> {
    type Target = Evaluator;

    #[inline(always)]
    fn deref(&self) -> &Evaluator {
        self.evaluator
    }
}

impl DerefMut for Solving<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Evaluator {
        self.evaluator
    }
}
