//! The public face: source in, results and diagnostics out.

mod analysis;
mod builder;
mod check;
mod describe;
mod diff;
mod format;
mod given;
mod mllego;
mod play;
mod prompt;
mod script;
mod several;
mod steps;

pub use self::analysis::{
    Analysis, Call, Completion, Context, Help, Highlight, Identifier, Offer, Symbol, Token, analyse,
};
pub use self::builder::Builder;
pub use self::check::Verdict;
pub use self::describe::Description;
pub use self::format::format;
pub use self::given::Given;
pub use self::script::Script;
pub use self::several::Source;
pub use self::steps::{Ending, Step, Steps};
use crate::answer::Answer;
use crate::definitions::{Definitions, Revision};
use crate::diagnostic::{Cause, Diagnostic, Fault, Result, beside, counted, printable};
use crate::eval::Evaluator;
use crate::io::{Files, Output};
use crate::ir::{Action, Entry, Statement};
use crate::limits::{Interrupt, Limits, STACK, with_stack};
use crate::lower::{File, Scope};
use crate::render::document::Block;
use crate::report::{Desk, Match, Reporting};
use crate::solve::{Engine, Solver, Solving};
use crate::theory::{Play, Player};
use crate::value::Value;
use crate::{prelude, report};

/// Definitions, and all the values found under them so far.
///
/// An error, a limit or an interrupt stops only the run in which it happens: what was defined and
/// solved before stays.
pub struct Session {
    evaluator: Evaluator,
    solver: Solver,
    desk: Desk,
    /// What the last redefinition or reload changed, before and after.
    redefinition: Option<[Scope; 2]>,
}

/// What an entry has come to so far.
#[derive(Default)]
struct Tally {
    failed_checks: usize,
    purpose: Purpose,
    last_result: Answer,
    opening: Option<Value>,
    last_verdict: Option<Verdict>,
    /// Whether a statement has given `_` a value.
    has_result: bool,
}

/// What becomes of a bare expression.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Purpose {
    #[default]
    Show,
    /// Its answer is collected.
    Eval,
    /// Its whole answer is collected.
    Whole,
    /// Its value is collected.
    Keep,
    /// It shows how it is solved, in place of its value.
    Plan,
    /// It is where a match starts.
    Play(Player, Play),
}

impl Tally {
    fn new(purpose: Purpose) -> Self {
        Self { purpose, ..Self::default() }
    }
}

impl Session {
    /// The stack that a run sets aside on its thread, and again for each stretch of a deep recursion.
    /// Used or not, it counts against a limit on the address space, such as `ulimit -v`.
    pub const STACK_BYTES: usize = STACK;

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

    /// Like [`Self::run`], but returns the value of the last bare expression, and shows none. If there was
    /// none, it is the default [`Answer`], which displays as an empty string.
    pub fn eval(&mut self, source: &str) -> Result<Answer, Diagnostic> {
        let mut tally = Tally::new(Purpose::Eval);
        self.enter("input", source, &mut tally)?;
        Ok(tally.last_result)
    }

    /// From now on, a top-level `let` of this name takes this expression in place of its own. It is read
    /// only then, as a source named `--set NAME`.
    pub fn set(&mut self, name: &str, expression: &str) -> Result<(), Diagnostic> {
        let source = self.evaluator.definitions.sources.add(&format!("--set {name}"), expression);
        let source = source.map_err(|fault| self.diagnostic([fault]))?;
        self.evaluator.definitions.scope.set(name, source);
        Ok(())
    }

    /// A handle that stops whatever this session is running.
    pub fn interrupt(&self) -> Interrupt {
        self.evaluator.limits.interrupt.clone()
    }

    fn new(Builder { io, limits, engine, threads, cache }: Builder) -> Self {
        let (definitions, entry) = Definitions::with_prelude(prelude::SOURCE).expect("the prelude is right");
        let mut session = Self {
            evaluator: Evaluator::new(definitions, limits, engine == Engine::Plain),
            solver: Solver::new(engine, threads, cache),
            desk: Desk::new(io),
            redefinition: None,
        };
        // No limit of the user's may stop the prelude.
        let limits = std::mem::replace(&mut session.evaluator.limits, Limits::none());
        for statement in &entry.statements {
            with_stack(|| session.execute(statement, &mut Tally::default())).expect("the prelude runs");
        }
        let Evaluator { definitions, heap, .. } = &mut session.evaluator;
        for about in definitions.scope.names(&definitions.program) {
            if let Some(Value::Ruleset(ruleset)) = definitions.constant(about.global) {
                heap.set_alias(ruleset, about.name);
            }
        }
        session.evaluator.limits = limits;
        session
    }

    fn solving(&mut self) -> Reporting<'_> {
        let Self { evaluator, solver, desk, .. } = self;
        Reporting { solving: Solving { evaluator, solver, reports: desk }, desk }
    }

    fn enter(&mut self, name: &str, text: &str, tally: &mut Tally) -> Result<(), Diagnostic> {
        self.evaluator.limits.start();
        self.enter_for(&[], name, text, tally)
    }

    /// Runs an entry in place of the earlier ones with the names in `replaced`.
    fn enter_for(
        &mut self,
        replaced: &[String],
        name: &str,
        text: &str,
        tally: &mut Tally,
    ) -> Result<(), Diagnostic> {
        let before = self.evaluator.definitions.snapshot();
        let retracted =
            self.evaluator.definitions.retract(replaced).then(|| self.evaluator.definitions.snapshot());
        match self.lower(name, text) {
            Ok(entry) => {
                let revision = Revision::new(&mut self.evaluator.definitions, &before);
                let result = with_stack(|| {
                    self.perform(&entry, revision, retracted.as_ref().unwrap_or(&before), tally)
                });
                // Only now, since a game that reads a constant is itself again once that `let` has run.
                self.solver.forget_replaced(&self.evaluator, &before.program);
                result
            }
            Err(faults) => {
                self.evaluator.definitions.undo(before);
                let stay = retracted
                    .map(|_| Fault::new(format!("{name} was not loaded: the earlier definitions stay")));
                Err(self.diagnostic(faults.into_iter().chain(stay)))
            }
        }
    }

    /// Runs a checked entry. A `let` that does not get to run leaves its name as it was `before`.
    fn perform(
        &mut self,
        entry: &Entry,
        mut revision: Revision,
        before: &Definitions,
        tally: &mut Tally,
    ) -> Result<(), Diagnostic> {
        self.follow(&mut revision);
        self.desk.shelf.get_mut().begin_entry();
        for (at, statement) in entry.statements.iter().enumerate() {
            let result = self.step(statement, &mut revision, tally);
            if result.is_err() {
                revision.take_back(&mut self.evaluator.definitions, &entry.statements[at..], before);
            }
            self.follow(&mut revision);
            result.map_err(|fault| match tally.failed_checks {
                count @ 1.. if fault.cause() == Cause::Limit => {
                    self.diagnostic([fault.note(format!("before this, {} failed", counted(count, "check")))])
                }
                _ => self.diagnostic([fault]),
            })?;
        }
        match tally.failed_checks {
            0 => Ok(()),
            count => {
                Err(self
                    .diagnostic([Fault::caused(Cause::Check, format!("{} failed", counted(count, "check")))]))
            }
        }
    }

    /// Runs one statement of an entry, and has the revision follow what it sets.
    fn step(&mut self, statement: &Statement, revision: &mut Revision, tally: &mut Tally) -> Result<()> {
        self.follow_files(revision);
        let definitions = &self.evaluator.definitions;
        revision.reach(&definitions.program, statement.reads());
        let mut set: Vec<_> = statement.exports().map(|global| (global, definitions.sense(global))).collect();
        self.execute(statement, tally)?;
        if !set.is_empty() {
            let definitions = &mut self.evaluator.definitions;
            definitions.note_let(statement, &self.desk.readings);
            set.retain(|&(global, old)| !old.is_unset() && definitions.sense(global) != old);
            revision.update(definitions, set);
        }
        Ok(())
    }

    /// Outdates the games and functions that read files, if one that they have read has changed.
    fn follow_files(&mut self, revision: &mut Revision) {
        let (Desk { shelf, io, .. }, Evaluator { definitions, limits, .. }) =
            (&mut self.desk, &mut self.evaluator);
        if let Some(edition) = shelf.get_mut().renew(&*io.get_mut().files, limits) {
            revision.begin_edition(definitions, edition);
            self.follow(revision);
        }
    }

    /// Drops what the revision has outdated so far.
    fn follow(&mut self, revision: &mut Revision) {
        if std::mem::take(&mut revision.has_moved) {
            self.evaluator.forget_code();
        }
    }

    fn lower(&mut self, name: &str, text: &str) -> Result<Entry, Vec<Fault>> {
        let (Evaluator { definitions, limits, .. }, files) =
            (&mut self.evaluator, &*self.desk.io.get_mut().files);
        definitions.lower(name, text, limits, &|using, path| read(files, using, path))
    }

    fn execute(&mut self, statement: &Statement, tally: &mut Tally) -> Result<()> {
        let (extent, reports) = (self.evaluator.heap.extent(), self.desk.reports.get_mut().len());
        self.desk.readings = self.evaluator.definitions.readings(statement);
        self.solver.next_statement();
        let result = self.act(statement, tally).map_err(|fault| fault.at(statement.span));
        self.evaluator.tidy();
        self.solver.flush_cache(&self.evaluator.limits);
        self.solver.forget_misled(&mut self.evaluator);
        if result.as_ref().is_err_and(|fault| self.evaluator.limits.is_crowded(fault)) {
            self.evaluator.roll_back(extent);
            self.desk.reports.get_mut().truncate(reports);
            self.desk.shelf.get_mut().forget_values();
            self.solver.shed(&self.evaluator.heap);
        }
        result
    }

    fn act(&mut self, Statement { action, frame, span }: &Statement, tally: &mut Tally) -> Result<()> {
        let solving = &mut self.solving();
        solving.limits.advance("", 0, None);
        match action {
            Action::Let { pattern, value, exports } => {
                let value = solving.evaluate(value, &vec![Value::Nothing; *frame])?;
                solving.define(pattern, value, *frame, exports)
            }
            Action::Check { test, clauses } => match check::run(solving, test, clauses, *frame, *span)? {
                Ok((verdict, remark)) => {
                    tally.last_verdict = Some(verdict);
                    solving.desk.say(Output::Remark(printable(&remark)))
                }
                Err(fault) => {
                    tally.failed_checks += 1;
                    let failure = Diagnostic::new([fault], &solving.definitions.sources);
                    tally.last_verdict = Some(Verdict::Failed(failure.clone()));
                    solving.desk.say(Output::Failure(failure))
                }
            },
            Action::Show(expr) => {
                let value = solving.evaluate(expr, &vec![Value::Nothing; *frame])?;
                match tally.purpose {
                    Purpose::Show | Purpose::Eval | Purpose::Whole => {}
                    Purpose::Keep => {
                        tally.opening = Some(value);
                        return Ok(());
                    }
                    Purpose::Plan => {
                        let plan = Block::Verbatim(printable(&solving.plan_for(value)?).into());
                        return solving
                            .desk
                            .say(Output::Result(Answer::said(vec![plan], Default::default())));
                    }
                    Purpose::Play(player, play) => {
                        return Match::opening(solving, value, player, play)
                            .map(|start| tally.opening = Some(start));
                    }
                }
                let show = if tally.purpose == Purpose::Whole { report::whole } else { report::show };
                let Some(answer) = show(solving, value)? else { return Ok(()) };
                if matches!(tally.purpose, Purpose::Eval | Purpose::Whole) {
                    tally.last_result = answer;
                } else {
                    solving.desk.say(Output::Result(answer))?;
                }
                let definitions = &mut solving.definitions;
                let last = definitions.scope.last_result(&mut definitions.program);
                definitions.set_constant(last, value);
                tally.has_result = true;
                Ok(())
            }
        }
    }

    fn diagnostic(&self, faults: impl IntoIterator<Item = Fault>) -> Diagnostic {
        Diagnostic::new(faults, &self.evaluator.definitions.sources)
    }
}

/// The file that `using` names by `path`.
fn read(files: &dyn Files, using: &str, path: &str) -> Result<File> {
    let name = beside(using, path);
    match files.read(&name) {
        Ok(bytes) => Ok(File { identity: files.identity(&name), name, bytes }),
        Err(error) => Err(Fault::new(format!("cannot read {name}: {error}"))
            .hint("the path starts from the folder of the file that uses it")),
    }
}
