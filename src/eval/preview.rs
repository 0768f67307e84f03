//! Looks ahead in a sweep over clauses, to tell the host which values will be asked for.
//!
//! It tries every binding of the clauses on which the ruleset depends, and of the others only the
//! ends. It runs once the sweep has shown itself to be slow, and it neither prints nor fails.
//! A sweep that may stop early, or that shows its progress, is looked at in stages that double.

use std::sync::Arc;

use super::Evaluator;
use super::calls::Call;
use super::clauses::Clauses;
use super::code::{Code, Compiler};
use super::oracle::{Foreseen, Lent, Question, QuestionAtCall};
use crate::diagnostic::{Cause, Result, Span};
use crate::ir::{Argument, Builtin, Clause, Expr, ExprKind, QuestionKind};
use crate::theory::Play;
use crate::value::Value;

/// So much work is done before looking ahead, and at most so much in it.
const WORK_BEFORE: u64 = 1 << 17;
const WORK_WITHIN: u64 = 1 << 22;
/// Between two stages lies so many times the work of looking ahead.
const PAUSE: u64 = 16;
const MOST_PROBES: usize = 4;
const MOST_FORESEEN: usize = 1 << 16;

/// Clauses, and the questions to look ahead at while they are the outermost sweep.
pub struct Previewed {
    pub clauses: Clauses,
    probes: Option<Arc<[Probe]>>,
}

/// A question in a sweep.
pub struct Probe {
    question: Question,
    /// In a sweep by stages: the clauses up to the first `for`, and whether the ruleset depends on them.
    lead: Option<(Clauses, bool)>,
    all: Clauses,
    ends: Clauses,
    ruleset: Code,
    call: Call,
}

/// The probes of a sweep, while they are compiled.
struct Probing {
    /// How many clauses lead the stages.
    lead: Option<usize>,
    probes: Vec<Probe>,
}

#[derive(Default)]
pub enum Preview {
    #[default]
    None,
    /// The probes of the outermost sweep, its frame, and the work at which they are due.
    Waiting(Arc<[Probe]>, std::ops::Range<usize>, u64),
    Running,
    Done,
}

impl Compiler<'_> {
    /// Clauses under which every item is evaluated at every binding.
    pub fn sweep(&mut self, clauses: &[Clause], items: &[&Expr]) -> Result<Previewed> {
        self.staged_sweep(clauses, items, false)
    }

    /// A sweep whose preview, if `is_staged`, gets no further ahead than the sweep has come.
    pub fn staged_sweep(
        &mut self,
        clauses: &[Clause],
        items: &[&Expr],
        is_staged: bool,
    ) -> Result<Previewed> {
        let first = clauses.iter().position(|clause| matches!(clause, Clause::For(..)));
        let mut found = Probing { lead: first.filter(|_| is_staged).map(|first| first + 1), probes: vec![] };
        if self.game.is_none() && !self.ev.is_plain {
            self.probe_under(&mut vec![], clauses, items, &mut found)?;
        }
        let probes = (!found.probes.is_empty()).then(|| found.probes.into());
        Ok(Previewed { clauses: self.clauses(clauses, false)?, probes })
    }

    pub fn comprehension(&mut self, item: &Expr, clauses: &[Clause], span: Span) -> Result<Code> {
        let (item, clauses) = (self.expr(item)?, self.sweep(clauses, &[item])?);
        Ok(Code::run(move |ev, oracle| {
            clauses
                .run(ev, |ev, clauses| clauses.collect(ev, oracle, |ev, oracle| item.get(ev, oracle)))
                .map_err(|fault| fault.at(span))
        }))
    }

    fn probe_under<'a>(
        &mut self,
        outer: &mut Vec<&'a Clause>,
        clauses: &'a [Clause],
        items: &[&'a Expr],
        found: &mut Probing,
    ) -> Result<()> {
        let height = outer.len();
        let asking = clauses.iter().position(|clause| self.asks(clause.expr()));
        outer.extend(&clauses[..asking.unwrap_or(clauses.len())]);
        match asking {
            Some(clause) => self.probe(outer, clauses[clause].expr(), found)?,
            None => items.iter().try_for_each(|item| self.probe(outer, item, found))?,
        }
        outer.truncate(height);
        Ok(())
    }

    pub fn asks(&self, expr: &Expr) -> bool {
        let program = &self.ev.definitions.program;
        expr.any(&mut |part| {
            program.question(part).is_some() || program.builtin(part) == Some(Builtin::Period)
        })
    }

    fn probe<'a>(
        &mut self,
        clauses: &mut Vec<&'a Clause>,
        expr: &'a Expr,
        found: &mut Probing,
    ) -> Result<()> {
        let program = &self.ev.definitions.program;
        let (question, ruleset, numbers) = match &expr.kind {
            _ if found.probes.len() >= MOST_PROBES => return Ok(()),
            ExprKind::Comprehension { item, clauses: own } => {
                return self.probe_under(clauses, own, &[item], found);
            }
            ExprKind::If { test: first, .. } | ExprKind::Or(first, _) | ExprKind::And(first, _) => {
                return self.probe(clauses, first, found);
            }
            ExprKind::Survey { .. } => return Ok(()),
            ExprKind::Call { callee, .. }
                if matches!(program.builtin(callee), Some(Builtin::First | Builtin::Any | Builtin::All)) =>
            {
                return Ok(());
            }
            ExprKind::Call { callee, arguments } if program.builtin(callee) == Some(Builtin::Period) => {
                // Without a limit, a period is sought within a budget, which must not get a head start.
                let [ruleset, limit] = &arguments[..] else { return Ok(()) };
                if limit.name.as_deref() == Some("play") {
                    return Ok(());
                }
                let heap = Argument { name: None, ..limit.clone() };
                (
                    Question { kind: QuestionKind::Grundy, play: Play::Normal, player: None },
                    &ruleset.value,
                    vec![heap],
                )
            }
            ExprKind::Call { callee, arguments }
                if let Some(asked) = QuestionAtCall::of(program, callee, arguments) =>
            {
                (asked.question, asked.callee, asked.arguments.to_vec())
            }
            _ => return expr.children().into_iter().try_for_each(|child| self.probe(clauses, child, found)),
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
        let count = found.lead.filter(|&count| count <= clauses.len()).unwrap_or(0);
        let (lead, clauses) = clauses.split_at(count);
        let (all, ends) = clauses.split_at(clauses.iter().rposition(binds).map_or(0, |last| last + 1));
        found.probes.push(Probe {
            question,
            lead: match lead {
                [] => None,
                _ => Some((self.clauses(lead.iter().copied(), false)?, lead.iter().any(binds))),
            },
            all: self.clauses(all.iter().copied(), false)?,
            ends: self.clauses(ends.iter().copied(), false)?,
            ruleset: self.expr(ruleset)?,
            call: self.arguments(&numbers, expr.span)?,
        });
        Ok(())
    }
}

impl Previewed {
    /// For clauses whose walk may stop at any binding.
    pub fn never(clauses: Clauses) -> Self {
        Self { clauses, probes: None }
    }

    /// Runs `walk`, which goes through the clauses, with the preview due if this is the outermost sweep.
    #[inline]
    pub fn run<T>(&self, ev: &mut Evaluator, walk: impl FnOnce(&mut Evaluator, &Clauses) -> T) -> T {
        let probes =
            self.probes.as_ref().filter(|_| matches!(ev.preview, Preview::None) && !ev.limits.has_budget());
        if let Some(probes) = probes {
            ev.preview =
                Preview::Waiting(probes.clone(), ev.base..ev.stack.len(), ev.limits.work() + WORK_BEFORE);
        }
        let result = walk(ev, &self.clauses);
        if probes.is_some() {
            ev.preview = Preview::None;
        }
        result
    }

    #[inline]
    pub fn each(
        &self,
        ev: &mut Evaluator,
        oracle: Lent,
        mut visit: impl FnMut(&mut Evaluator, Lent) -> Result<bool>,
    ) -> Result<bool> {
        self.run(ev, |ev, clauses| clauses.each(ev, oracle, &mut visit))
    }
}

impl Evaluator {
    /// Starts work that play might never do: in it, any report or output is an error. [`Self::end_quiet`] takes the result.
    pub fn begin_quiet(&mut self) -> Preview {
        std::mem::replace(&mut self.preview, Preview::Running)
    }

    pub fn end_quiet(&mut self, outer: Preview) {
        self.preview = outer;
    }

    /// Called where a value is about to be computed.
    #[inline]
    pub(super) fn look_ahead(&mut self, oracle: Lent) -> Result<()> {
        match &self.preview {
            Preview::Waiting(probes, frame, due)
                if self.limits.work() >= *due && !self.limits.has_budget() && !self.is_in_rules =>
            {
                self.run_probes(oracle, &probes.clone(), frame.clone())
            }
            _ => Ok(()),
        }
    }

    #[cold]
    fn run_probes(
        &mut self,
        oracle: Lent,
        probes: &Arc<[Probe]>,
        frame: std::ops::Range<usize>,
    ) -> Result<()> {
        self.preview = Preview::Running;
        let (mut foreseen, start, before) = (vec![], self.stack.len(), self.limits.work());
        let outer = self.limits.begin_budget(WORK_WITHIN);
        let result = self.guarded(|ev| {
            probes.iter().try_for_each(|probe| {
                ev.stack.extend_from_within(frame.clone());
                ev.in_frame(start, frame.len(), |ev| probe.run(ev, oracle, &mut foreseen))
            })
        });
        self.limits.end_budget(outer);
        let pause = WORK_BEFORE + PAUSE * (self.limits.work() - before);
        let result = match result {
            Err(fault) if fault.cause() == Cause::Interrupted => Err(fault),
            _ => oracle.foresee(self, foreseen),
        };
        self.preview = match probes.iter().any(|probe| probe.lead.is_some()) {
            true => Preview::Waiting(probes.clone(), frame, self.limits.work() + pause),
            false => Preview::Done,
        };
        result
    }
}

impl Probe {
    /// The frame starts as a copy of the sweep's, and so shows how far that has come.
    fn run(&self, ev: &mut Evaluator, oracle: Lent, foreseen: &mut Vec<Foreseen>) -> Result<()> {
        let Some((lead, is_family)) = &self.lead else {
            return self.note_all(ev, oracle, 1, foreseen).map(drop);
        };
        let present: Vec<_> =
            lead.variables(false).into_iter().map(|(slot, _)| (slot, ev.slot(slot))).collect();
        let (mut count, mut reached) = (0, None);
        let stage = &mut |ev: &mut Evaluator, oracle: Lent| {
            count += 1;
            let is_present = || present.iter().all(|&(slot, value)| ev.heap.same(ev.slot(slot), value));
            reached = reached.or_else(|| is_present().then_some(count));
            let Some(reached) = reached else { return Ok(true) };
            Ok(self.note_all(ev, oracle, if *is_family { 1 } else { count }, foreseen)?
                && count < 2 * reached)
        };
        lead.each(ev, oracle, stage).map(drop)
    }

    /// Each binding stands for `times` as many. Says whether there is room for more.
    fn note_all(
        &self,
        ev: &mut Evaluator,
        oracle: Lent,
        times: u64,
        foreseen: &mut Vec<Foreseen>,
    ) -> Result<bool> {
        let note = &mut |ev: &mut Evaluator, oracle: Lent| {
            self.ends.each_end(ev, oracle, &mut |ev, oracle, weight| {
                let Value::Ruleset(ruleset) = self.ruleset.get(ev, oracle)? else { return Ok(()) };
                let given = ev.values(oracle, &self.call.arguments)?;
                let Some(arguments) = ev.completed(oracle, ruleset, &self.call, &given) else {
                    return Ok(());
                };
                let arguments = arguments.into_iter().map(|own| ev.heap.keep(own)).collect::<Result<_>>()?;
                foreseen.push(Foreseen {
                    question: self.question,
                    ruleset,
                    arguments,
                    weight: weight.saturating_mul(times),
                });
                Ok(())
            })?;
            Ok(foreseen.len() < MOST_FORESEEN)
        };
        self.all.each(ev, oracle, note)
    }
}
