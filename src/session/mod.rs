//! The public face: source in, results and diagnostics out.

mod builder;
#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "cli")]
mod diff;
#[cfg(feature = "cli")]
pub mod prompt;

use std::path::Path;

use rustc_hash::FxHashSet;

pub use self::builder::Builder;
use crate::diagnostic::{Cause, Diagnostic, Fault, Result, Sources, counted, printable};
use crate::eval::Verdict;
use crate::io::{Files, Output};
use crate::ir::{Action, Entry, Meaning, Statement};
use crate::limits::{Interrupt, with_stack};
use crate::lower::{File, Scope};
use crate::solve::{Solver, Tables};
use crate::value::Value;
use crate::{prelude, report, syntax};

/// Definitions, and all the values found under them so far.
///
/// An error, a limit or an interrupt stops only the run in which it happens: what was defined and
/// solved before stays.
pub struct Session {
    solver: Solver,
    scope: Scope,
    /// Whether all entries share one timeout, and an interrupt between two of them counts.
    is_one_run: bool,
}

/// What an entry has come to so far.
#[derive(Default)]
struct Tally {
    failed_checks: usize,
    /// Whether results are collected here instead of being shown.
    is_quiet: bool,
    /// Whether a bare expression shows how it is solved, in place of its value.
    is_plan: bool,
    last_result: Option<String>,
}

impl Session {
    /// Starts setting up a session.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Checks a program, and then runs it. `name` is shown in diagnostics, and is the path from
    /// which its `use`s start.
    ///
    /// A check that fails is an [`Output::Failure`], and later statements still run; the result is
    /// then an error with [`Cause::Check`].
    pub fn run(&mut self, name: &str, source: &str) -> Result<(), Diagnostic> {
        self.enter(name, source, &mut Tally::default())
    }

    /// Like [`Self::run`], but returns the value of the last bare expression, in the session's
    /// format, and shows none. It is empty if there was none.
    pub fn eval(&mut self, source: &str) -> Result<String, Diagnostic> {
        let mut tally = Tally { is_quiet: true, ..Tally::default() };
        self.enter("input", source, &mut tally)?;
        Ok(tally.last_result.unwrap_or_default())
    }

    /// From now on, a top-level `let` of this name takes this expression in place of its own.
    pub fn set(&mut self, name: &str, expression: &str) -> Result<(), Diagnostic> {
        let source = self.solver.sources.add(&format!("--set {name}"), expression);
        self.scope.set(name, source.map_err(|fault| self.diagnostic([fault]))?);
        Ok(())
    }

    /// A handle that stops whatever this session is running.
    pub fn interrupt(&self) -> Interrupt {
        self.solver.limits.interrupt.clone()
    }

    fn new(Builder { io, limits, engine, threads }: Builder) -> Self {
        let mut solver =
            Solver::new(Tables::new(engine, threads), report::serve, Sources::with_prelude(prelude::SOURCE));
        let (scope, entry) =
            Scope::with_prelude(&mut solver.program, &solver.sources).unwrap_or_else(|faults| {
                panic!("the prelude is wrong: {}", Diagnostic::new(faults, &solver.sources))
            });
        let mut session = Self { solver, scope, is_one_run: false };
        for statement in &entry.statements {
            with_stack(|| session.execute(statement, &mut Tally::default())).expect("the prelude runs");
        }
        let solver = &mut session.solver;
        for about in session.scope.names(&solver.program) {
            if let Some(Value::Ruleset(ruleset)) = solver.constant(about.global) {
                solver.heap.set_alias(ruleset, about.name);
            }
        }
        solver.heap.obey(&limits);
        (solver.io, solver.limits) = (io, limits);
        session
    }

    fn enter(&mut self, name: &str, text: &str, tally: &mut Tally) -> Result<(), Diagnostic> {
        if !self.is_one_run {
            self.solver.limits.start();
        }
        let meanings = self.meanings();
        let entry = self.lower(name, text).map_err(|faults| self.diagnostic(faults))?;
        self.perform(&entry, &meanings, tally)
    }

    fn meanings(&self) -> Vec<Meaning> {
        self.solver.program.globals.iter().map(|global| global.meaning).collect()
    }

    /// Runs a checked entry, before which the globals had these meanings.
    fn perform(&mut self, entry: &Entry, meanings: &[Meaning], tally: &mut Tally) -> Result<(), Diagnostic> {
        with_stack(|| {
            entry.statements.iter().enumerate().try_for_each(|(at, statement)| {
                self.execute(statement, tally).map_err(|fault| {
                    self.keep_old_meanings(entry, at, meanings);
                    self.diagnostic([fault])
                })
            })
        })?;
        match tally.failed_checks {
            0 => Ok(()),
            count => {
                Err(self
                    .diagnostic([Fault::caused(Cause::Check, format!("{} failed", counted(count, "check")))]))
            }
        }
    }

    fn lower(&mut self, name: &str, text: &str) -> Result<Entry, Vec<Fault>> {
        let solver = &mut self.solver;
        let source = solver.sources.add(name, text).map_err(|fault| vec![fault])?;
        let files = &*solver.io.files;
        let loader = &|using: &str, path: &str| read(files, using, path);
        let entry =
            self.scope.lower(source, &mut solver.program, &mut solver.sources, &mut solver.limits, loader)?;
        for &global in &entry.replaced {
            if solver.program.globals[global.0].meaning != Meaning::Constant {
                solver.unset_constant(global);
            }
        }
        // A constant that is set again makes the solver forget only if its value changes.
        if entry.replaced.iter().any(|&global| solver.constant(global).is_none()) {
            solver.forget();
        }
        self.note_users_names();
        Ok(entry)
    }

    fn note_users_names(&mut self) {
        let names = self.scope.names(&self.solver.program).into_iter();
        self.solver.taken = names.filter(|about| about.is_users).map(|about| about.name).collect();
    }

    /// A `let` that did not get to run takes nothing away.
    fn keep_old_meanings(&mut self, entry: &Entry, failed: usize, meanings: &[Meaning]) {
        let mut not_run = FxHashSet::default();
        for statement in &entry.statements[failed..] {
            if let Action::Let { exports, .. } = &statement.action {
                not_run.extend(exports.iter().map(|&(_, global)| global));
            }
        }
        if self.scope.take_back(|global| not_run.contains(&global), &mut self.solver.program) {
            self.solver.forget();
        }
        self.note_users_names();
        for &global in &entry.replaced {
            if self.solver.program.globals[global.0].meaning == Meaning::Constant
                && self.solver.constant(global).is_none()
                && let Some(&old) = meanings.get(global.0)
            {
                self.solver.program.globals[global.0].meaning = old;
                self.solver.forget();
            }
        }
    }

    fn execute(&mut self, statement: &Statement, tally: &mut Tally) -> Result<()> {
        let checkpoint = self.solver.checkpoint();
        let result = self.act(statement, tally).map_err(|fault| fault.at(statement.span));
        self.solver.tidy();
        if result.as_ref().is_err_and(|fault| self.solver.limits.is_crowded(fault)) {
            self.solver.roll_back(checkpoint);
        }
        result
    }

    fn act(&mut self, Statement { action, frame, span }: &Statement, tally: &mut Tally) -> Result<()> {
        let solver = &mut self.solver;
        solver.limits.advance("", 0, None);
        match action {
            Action::Let { pattern, value, exports } => {
                let value = solver.evaluate(value, &vec![Value::Inf; *frame])?;
                solver.define(pattern, value, *frame, exports)
            }
            Action::Check { test, clauses } => match solver.check(test, clauses, *frame, *span)? {
                Verdict::Passed(count) => {
                    let cases = if clauses.is_empty() {
                        String::new()
                    } else {
                        format!("  ({})", counted(count, "case"))
                    };
                    let test = printable(&syntax::excerpt(solver.sources.snippet(*span)));
                    solver.say(Output::Remark(format!("ok: {test}{cases}")))
                }
                Verdict::Failed(fault) => {
                    tally.failed_checks += 1;
                    solver.say(Output::Failure(Diagnostic::new([fault], &solver.sources)))
                }
            },
            Action::Show(expr) => {
                let value = solver.evaluate(expr, &vec![Value::Inf; *frame])?;
                if tally.is_plan {
                    let plan = solver.plan_for(value)?;
                    return solver.say(Output::Result(printable(&plan)));
                }
                let Some(text) = report::show(solver, value)? else { return Ok(()) };
                if tally.is_quiet {
                    tally.last_result = Some(text);
                } else {
                    solver.say(Output::Result(text))?;
                }
                let last = self.scope.last_result(&mut solver.program);
                solver.set_constant(last, value);
                Ok(())
            }
        }
    }

    fn diagnostic(&self, faults: impl IntoIterator<Item = Fault>) -> Diagnostic {
        Diagnostic::new(faults, &self.solver.sources)
    }
}

/// The file that `using` names by `path`.
fn read(files: &dyn Files, using: &str, path: &str) -> Result<File> {
    let name = Path::new(using).parent().unwrap_or(Path::new("")).join(path).to_string_lossy().into_owned();
    match files.read(&name) {
        Ok(bytes) => Ok(File { identity: files.identity(&name), name, bytes }),
        Err(error) => Err(Fault::new(format!("cannot read {name}: {error}"))
            .hint("the path starts from the folder of the file that uses it")),
    }
}
