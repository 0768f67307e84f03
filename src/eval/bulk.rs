//! `sum(grundy(g(a, b)) for ..., b in 1..N)` takes the answers that are at hand a run at a time.

use super::clauses::Clauses;
use super::code::{Code, Compiler};
use super::{Host, Machine, Question};
use crate::diagnostic::Result;
use crate::ir::{Expr, ExprKind};
use crate::value::Value;

/// So many answers stay in the cache.
const LONGEST_RUN: u64 = 1024;

/// Up to `count` positions, of which one argument changes by `step` from each to the next.
pub struct Run {
    pub first: Vec<i64>,
    pub axis: usize,
    pub step: i64,
    pub count: usize,
}

pub struct Bulk<H: Host> {
    question: Question,
    ruleset: Code<H>,
    arguments: Vec<Code<H>>,
    /// Which of them is the last clause's variable.
    axis: usize,
}

impl<H: Host> Compiler<'_, H> {
    /// `None` unless the item is a question in which the last variable is one argument, and no more.
    pub fn bulk(&mut self, item: &Expr, clauses: &Clauses<H>) -> Result<Option<Bulk<H>>> {
        let (ExprKind::Call { callee, arguments }, Some(counter)) = (&item.kind, clauses.last_counter())
        else {
            return Ok(None);
        };
        let builtin = self.machine.program.builtin(callee).filter(|builtin| builtin.is_question());
        let Some((question, callee, arguments)) =
            builtin.and_then(|builtin| Question::about_call(builtin, arguments))
        else {
            return Ok(None);
        };
        let axis = arguments
            .iter()
            .position(|argument| matches!(argument.value.kind, ExprKind::Local(slot) if slot == counter));
        let is_once = item.free_slots().iter().filter(|&&slot| slot == counter).count() == 1;
        let Some(axis) = axis.filter(|_| is_once && arguments.iter().all(|argument| argument.name.is_none()))
        else {
            return Ok(None);
        };
        let arguments = arguments.iter().map(|argument| self.expr(&argument.value)).collect::<Result<_>>()?;
        Ok(Some(Bulk { question, ruleset: self.expr(callee)?, arguments, axis }))
    }
}

/// Takes in some items.
type Take<'a, H> = &'a mut dyn FnMut(&mut Machine<H>, &[Value]) -> Result<()>;

impl<H: Host> Bulk<H> {
    /// The first item of each run is evaluated in the ordinary way, which checks the call and fills the table.
    pub fn each(
        &self,
        m: &mut Machine<H>,
        clauses: &Clauses<H>,
        item: &Code<H>,
        take: Take<H>,
    ) -> Result<()> {
        let (mut answers, mut misses) = (vec![], 0u64);
        clauses.each_run(m, &mut |m, step, following| {
            answers.clear();
            answers.push(item.get(m)?);
            // Where there is no table, it is looked for less and less often.
            if following > 0 && (misses < 16 || misses % 64 == 0) {
                self.recall(m, step, following.min(LONGEST_RUN) as usize, &mut answers)?;
            }
            misses = if answers.len() > 1 { 0 } else { misses + 1 };
            take(m, &answers).map(|()| answers.len() as u64 - 1)
        })
    }

    fn recall(&self, m: &mut Machine<H>, step: i64, count: usize, answers: &mut Vec<Value>) -> Result<()> {
        let Value::Ruleset(ruleset) = self.ruleset.get(m)? else { return Ok(()) };
        let given = m.integers(&self.arguments)?;
        if let Some((mut first, rest)) =
            given.zip(m.heap.ruleset(ruleset).game.position.literal_defaults(self.arguments.len()))
        {
            first.extend(rest);
            first[self.axis] += step;
            m.host.recall_run(self.question, ruleset, &Run { first, axis: self.axis, step, count }, answers);
        }
        Ok(())
    }
}
