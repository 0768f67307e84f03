//! Looks ahead in a sweep over clauses, to tell the host which values will be asked for.
//!
//! It tries every binding of the clauses on which the ruleset depends, and of the others only the
//! ends. It runs once the sweep has shown itself to be slow, and it neither prints nor fails.

use std::sync::Arc;

use super::clauses::Clauses;
use super::code::{Code, Compiler};
use super::{Host, Machine, Question};
use crate::diagnostic::{Cause, Result};
use crate::ir::{Builtin, Clause, Expr, ExprKind};
use crate::theory::Play;
use crate::value::{RulesetId, Value};

/// So much work is done before looking ahead, and at most so much in it.
const WORK_BEFORE: u64 = 1 << 17;
const WORK_WITHIN: u64 = 1 << 22;
const MOST_PROBES: usize = 4;
const MOST_FORESEEN: usize = 1 << 16;

/// A question that will be asked, about a position or for the period of a ruleset.
pub struct Foreseen {
    pub question: Question,
    pub ruleset: RulesetId,
    /// For a period, the limit if there is one.
    pub arguments: Vec<i64>,
    /// How many bindings it stands for.
    pub weight: u64,
}

/// A question in a sweep.
pub struct Probe<H: Host> {
    question: Question,
    all: Clauses<H>,
    ends: Clauses<H>,
    ruleset: Code<H>,
    arguments: Vec<Code<H>>,
}

pub enum Preview<H: Host> {
    None,
    /// The probes of the outermost sweep, its frame, and the work at which they are due.
    Waiting(Arc<[Probe<H>]>, std::ops::Range<usize>, u64),
    Running,
    Done,
}

impl<H: Host> Compiler<'_, H> {
    /// Clauses under which every item is evaluated at every binding.
    pub fn sweep(&mut self, clauses: &[Clause], items: &[&Expr]) -> Result<Clauses<H>> {
        let mut probes = vec![];
        if self.game.is_none() && !self.machine.host.is_plain() {
            self.probe_under(&mut vec![], clauses, items, &mut probes)?;
        }
        Ok(self.clauses(clauses, false)?.with_probes(probes))
    }

    fn probe_under<'a>(
        &mut self,
        outer: &mut Vec<&'a Clause>,
        clauses: &'a [Clause],
        items: &[&'a Expr],
        probes: &mut Vec<Probe<H>>,
    ) -> Result<()> {
        let height = outer.len();
        let asking = clauses.iter().position(|clause| self.asks(clause.expr()));
        outer.extend(&clauses[..asking.unwrap_or(clauses.len())]);
        match asking {
            Some(clause) => self.probe(outer, clauses[clause].expr(), probes)?,
            None => items.iter().try_for_each(|item| self.probe(outer, item, probes))?,
        }
        outer.truncate(height);
        Ok(())
    }

    pub fn asks(&self, expr: &Expr) -> bool {
        expr.any(&mut |part| {
            self.machine
                .program
                .builtin(part)
                .is_some_and(|builtin| builtin.is_question() || builtin == Builtin::Period)
        })
    }

    fn probe<'a>(
        &mut self,
        clauses: &mut Vec<&'a Clause>,
        expr: &'a Expr,
        probes: &mut Vec<Probe<H>>,
    ) -> Result<()> {
        let (callee, arguments) = match &expr.kind {
            _ if probes.len() >= MOST_PROBES => return Ok(()),
            ExprKind::Comprehension { item, clauses: own } => {
                return self.probe_under(clauses, own, &[item], probes);
            }
            ExprKind::If { test: first, .. } | ExprKind::Or(first, _) | ExprKind::And(first, _) => {
                return self.probe(clauses, first, probes);
            }
            ExprKind::Survey { .. } => return Ok(()),
            ExprKind::Call { callee, arguments } => (self.machine.program.builtin(callee), &arguments[..]),
            _ => (None, &[][..]),
        };
        let (question, ruleset, numbers) = match (callee, arguments) {
            (Some(Builtin::First | Builtin::Any | Builtin::All), _) => return Ok(()),
            (Some(builtin @ Builtin::Period), [ruleset, limit @ ..]) => {
                (Question { builtin, play: Play::Normal }, &ruleset.value, limit)
            }
            (Some(builtin), _)
                if builtin.is_question()
                    && let Some(found @ (_, _, numbers)) = Question::about_call(builtin, arguments)
                    && numbers.iter().all(|number| number.name.is_none()) =>
            {
                found
            }
            _ => return expr.children().into_iter().try_for_each(|child| self.probe(clauses, child, probes)),
        };
        if self.asks(ruleset) || numbers.iter().any(|number| self.asks(&number.value)) {
            return Ok(());
        }
        let read = ruleset.free_slots();
        let binds = |clause: &&Clause| {
            clause
                .pattern()
                .is_some_and(|pattern| pattern.variables().iter().any(|(slot, _)| read.contains(slot)))
        };
        let (all, ends) = clauses.split_at(clauses.iter().rposition(binds).map_or(0, |last| last + 1));
        probes.push(Probe {
            question,
            all: self.clauses(all.iter().copied(), false)?,
            ends: self.clauses(ends.iter().copied(), false)?,
            ruleset: self.expr(ruleset)?,
            arguments: numbers.iter().map(|number| self.expr(&number.value)).collect::<Result<_>>()?,
        });
        Ok(())
    }
}

impl<H: Host> Machine<H> {
    /// Says whether this is the outermost sweep, whose end must then reset the preview.
    pub(super) fn expect(&mut self, probes: &Arc<[Probe<H>]>) -> bool {
        let is_outermost = matches!(self.preview, Preview::None) && !self.limits.has_budget();
        if is_outermost {
            self.preview = Preview::Waiting(
                probes.clone(),
                self.base..self.stack.len(),
                self.limits.work() + WORK_BEFORE,
            );
        }
        is_outermost
    }

    /// Called where a value is about to be computed.
    #[inline]
    pub(super) fn look_ahead(&mut self) -> Result<()> {
        match &self.preview {
            Preview::Waiting(probes, frame, due)
                if self.limits.work() >= *due && !self.limits.has_budget() && !self.landing.is_in_rules =>
            {
                self.run_probes(&probes.clone(), frame.clone())
            }
            _ => Ok(()),
        }
    }

    #[cold]
    fn run_probes(&mut self, probes: &[Probe<H>], frame: std::ops::Range<usize>) -> Result<()> {
        self.preview = Preview::Running;
        let (mut foreseen, start) = (vec![], self.stack.len());
        let outer = self.limits.begin_budget(WORK_WITHIN);
        let result = self.guarded(|m| {
            m.stack.extend_from_within(frame.clone());
            m.in_frame(start, frame.len(), |m| {
                probes.iter().try_for_each(|probe| probe.run(m, &mut foreseen))
            })
        });
        self.limits.end_budget(outer);
        self.preview = Preview::Done;
        match result {
            Err(fault) if fault.cause() == Cause::Interrupted => Err(fault),
            _ => H::foresee(self, foreseen),
        }
    }
}

impl<H: Host> Probe<H> {
    fn run(&self, m: &mut Machine<H>, foreseen: &mut Vec<Foreseen>) -> Result<()> {
        let note = &mut |m: &mut Machine<H>| {
            self.ends.each_end(m, &mut |m, weight| {
                let Value::Ruleset(ruleset) = self.ruleset.get(m)? else { return Ok(()) };
                let given = m.integers(&self.arguments)?;
                let signature = &m.heap.ruleset(ruleset).game.position;
                let rest = signature.literal_defaults(self.arguments.len());
                let arguments = if self.question.builtin == Builtin::Period {
                    given
                } else {
                    given.zip(rest).map(|(given, rest)| [given, rest].concat())
                };
                foreseen.extend(arguments.map(|arguments| Foreseen {
                    question: self.question,
                    ruleset,
                    arguments,
                    weight,
                }));
                Ok(())
            })?;
            Ok(foreseen.len() < MOST_FORESEEN)
        };
        self.all.each(m, note).map(drop)
    }
}
