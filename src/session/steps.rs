//! A program run one statement at a time, so that each result, verdict and error has its place.

use rustc_hash::FxHashSet;

use super::{Builder, Session, Tally, Verdict};
use crate::definitions::{Definitions, Revision};
use crate::diagnostic::{Cause, Diagnostic, Location};
use crate::ir::{Action, Definition, GlobalId, Statement};
use crate::limits::with_stack;

/// The statements of a program that are still to run, made by [`Session::steps`]. Each `next` runs one.
pub struct Steps<'a> {
    session: &'a mut Session,
    waiting: std::vec::IntoIter<Statement>,
    before: Definitions,
    revision: Revision,
    /// The statements that did not finish, and the constants that lack their values.
    undone: Vec<Statement>,
    missing: FxHashSet<GlobalId>,
    /// The globals that are known to reach none of those.
    sound: FxHashSet<GlobalId>,
    is_interrupted: bool,
}

/// A `let`, a `check` or a bare expression that has had its turn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The whole statement. A `let` may be in a used file.
    pub location: Location,
    /// What came of it.
    pub ending: Ending,
}

/// What came of a statement.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Ending {
    /// A `let` or a bare expression has run.
    Done,
    /// A `check` has run.
    Checked(Verdict),
    /// It met an error, a limit or an interrupt.
    Stopped(Diagnostic),
    /// It did not run, since it needs the value of a statement that did not finish.
    Skipped,
}

impl Builder {
    /// `play` plays nothing and `save` writes nothing, however they are reached, and each says so in a remark.
    /// For the rest of that run, `read` finds what `save` would have written.
    pub fn dry_run(mut self) -> Self {
        self.io.is_dry = true;
        self
    }
}

impl Session {
    /// Checks a program as [`Self::run`] does, and gives its statements to be run in turn. All the
    /// [`Output`](crate::Output) during one `next` belongs to the statement that it returns.
    ///
    /// Each statement has a timeout of its own, and only an interrupt keeps the later ones from running.
    ///
    /// ```
    /// use kalmar::{Ending, Session, Verdict};
    ///
    /// let mut session = Session::builder().build();
    /// let steps: Vec<_> = session.steps("input", "let n = 1 // 0; n + 1; check 1 < 2")?.collect();
    /// assert!(matches!(steps[0].ending, Ending::Stopped(_)));
    /// assert!(matches!(steps[1].ending, Ending::Skipped));
    /// assert!(matches!(steps[2].ending, Ending::Checked(Verdict::Passed(1))));
    /// assert_eq!(steps[1].location.bytes, 16..21);
    /// # Ok::<(), kalmar::Diagnostic>(())
    /// ```
    pub fn steps(&mut self, name: &str, source: &str) -> Result<Steps<'_>, Diagnostic> {
        self.evaluator.limits.start();
        let before = self.evaluator.definitions.snapshot();
        let waiting = match self.lower(name, source) {
            Ok(entry) => entry.statements.into_iter(),
            Err(faults) => {
                self.evaluator.definitions.undo(before);
                return Err(self.diagnostic(faults));
            }
        };
        let mut revision = Revision::new(&mut self.evaluator.definitions, &before);
        self.follow(&mut revision);
        self.desk.shelf.get_mut().begin_entry();
        let (undone, missing, sound, is_interrupted) = Default::default();
        Ok(Steps { session: self, waiting, before, revision, undone, missing, sound, is_interrupted })
    }
}

impl Steps<'_> {
    /// The statement that is to run next.
    pub fn upcoming(&self) -> Option<Location> {
        let statement = self.waiting.as_slice().first().filter(|_| !self.is_interrupted)?;
        Some(self.session.evaluator.definitions.sources.locate(statement.span))
    }

    /// Whether the statement that is to run next is a `let`.
    pub fn is_at_let(&self) -> bool {
        self.waiting.as_slice().first().is_some_and(|next| matches!(next.action, Action::Let { .. }))
    }

    /// Leaves the next statement undone. Those that need its value will be [skipped](Ending::Skipped).
    pub fn pass_over(&mut self) {
        if let Some(statement) = self.waiting.next() {
            self.leave_undone(statement);
        }
    }

    fn leave_undone(&mut self, statement: Statement) {
        let Definitions { scope, program, .. } = &mut self.session.evaluator.definitions;
        self.missing.extend(statement.exports());
        self.missing.extend(matches!(statement.action, Action::Show(_)).then(|| scope.last_result(program)));
        self.sound.clear();
        self.undone.push(statement);
    }

    fn needs_missing(&mut self, statement: &Statement) -> bool {
        if self.missing.is_empty() {
            return false;
        }
        let program = &self.session.evaluator.definitions.program;
        let (mut open, mut met) = (statement.reads(), FxHashSet::default());
        while let Some((global, meaning)) = open.pop().map(|global| program.resolve(global)) {
            if self.missing.contains(&global) {
                return true;
            }
            if !self.sound.contains(&global) && met.insert(global) {
                open.extend(program.definition(meaning).iter().flat_map(Definition::reads));
            }
        }
        self.sound.extend(met);
        false
    }
}

impl Iterator for Steps<'_> {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let (location, statement, mut tally) = (self.upcoming()?, self.waiting.next()?, Tally::default());
        self.session.evaluator.limits.start();
        let ending = if self.needs_missing(&statement) {
            Ending::Skipped
        } else {
            match with_stack(|| self.session.step(&statement, &mut self.revision, &mut tally)) {
                Ok(()) => tally.last_verdict.map_or(Ending::Done, Ending::Checked),
                Err(fault) => Ending::Stopped(self.session.diagnostic([fault])),
            }
        };
        self.session.follow(&mut self.revision);
        let Definitions { scope, program, .. } = &mut self.session.evaluator.definitions;
        let last = scope.last_result(program);
        if let Ending::Stopped(_) | Ending::Skipped = ending {
            self.leave_undone(statement);
        } else if tally.has_result {
            self.missing.remove(&last);
        }
        self.is_interrupted = matches!(&ending, Ending::Stopped(stop) if stop.cause() == Cause::Interrupted);
        Some(Step { location, ending })
    }
}

/// A `let` that did not get to run leaves its name as it was.
impl Drop for Steps<'_> {
    fn drop(&mut self) {
        self.undone.extend(&mut self.waiting);
        let Self { session, undone, revision, before, .. } = self;
        if !undone.is_empty() {
            with_stack(|| revision.take_back(&mut session.evaluator.definitions, undone, before));
            session.follow(revision);
        }
        session.solver.forget_replaced(&session.evaluator, &before.program);
    }
}
