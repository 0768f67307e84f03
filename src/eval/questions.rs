//! Calls that ask for the value of a position.

use super::calls::Call;
use super::code::{Code, Compiler, Role};
use super::{Host, Machine};
use crate::diagnostic::{Result, Span};
use crate::ir::{Argument, Builtin, ExprKind};
use crate::theory::Play;
use crate::value::{RulesetId, Value};

/// One of the built-ins from `outcome` to `ended`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    pub builtin: Builtin,
    pub play: Play,
}

impl Builtin {
    pub fn is_question(self) -> bool {
        self as u64 <= Self::Ended as u64
    }
}

impl<H: Host> Compiler<'_, H> {
    /// `grundy(g(a, b))` and its like, which need not intern the position. `None` for any other form.
    pub fn question(
        &mut self,
        builtin: Builtin,
        arguments: &[Argument],
        span: Span,
    ) -> Result<Option<Code<H>>> {
        let (position, play) = match arguments {
            [position] => (position, Some(Play::Normal)),
            [position, Argument { value, .. }] if let ExprKind::Text(play) = &value.kind => {
                (position, Play::named(play))
            }
            _ => return Ok(None),
        };
        let (ExprKind::Call { callee, arguments }, Some(play)) = (&position.value.kind, play) else {
            return Ok(None);
        };
        if self.machine.program.builtin(callee).is_some() {
            return Ok(None);
        }
        let call = self.call_site(callee, arguments, Role::Value, position.value.span)?;
        let (callee, question) = (self.expr(callee)?, Question { builtin, play });
        Ok(Some(Code::run(move |m| {
            let answer = match callee.get(m)? {
                Value::Ruleset(ruleset)
                    if call.labels.len() <= m.heap.ruleset(ruleset).game.position.parameters.len() =>
                {
                    m.ask_at(question, ruleset, &call, span)
                }
                callee => m
                    .call(callee, &call)
                    .and_then(|game| m.position(game).map_err(|fault| fault.at(call.span)))
                    .and_then(|game| H::answer(m, question, game)),
            };
            answer.map_err(|fault| fault.at(span))
        })))
    }
}

impl<H: Host> Machine<H> {
    #[inline(always)]
    fn ask_at(
        &mut self,
        question: Question,
        ruleset: RulesetId,
        call: &Call<H>,
        span: Span,
    ) -> Result<Value> {
        let start = self.push_all(&call.arguments)?;
        if call.is_whole(&self.heap.ruleset(ruleset).game.position)
            && let Some(answer) = self.host.recall(question, ruleset, &self.stack[start..])
        {
            self.stack.truncate(start);
            return Ok(answer);
        }
        self.ask_anew(question, ruleset, call, start, span).map_err(|fault| fault.at(call.span))
    }

    fn ask_anew(
        &mut self,
        question: Question,
        ruleset: RulesetId,
        call: &Call<H>,
        start: usize,
        span: Span,
    ) -> Result<Value> {
        self.push_ruleset(ruleset);
        self.stack[start..].rotate_left(call.labels.len());
        self.land(ruleset, call, start, |m, arguments| {
            if let Some(answer) = m.host.recall(question, ruleset, &m.stack[arguments.clone()]) {
                return Ok(answer);
            }
            let numbers: Option<Vec<_>> =
                m.stack[arguments.clone()].iter().map(|argument| argument.int()).collect();
            let answer = numbers.map_or(Ok(None), |numbers| H::answer_at(m, question, ruleset, &numbers));
            let answer = answer.transpose().unwrap_or_else(|| {
                let position = m.heap.atom(ruleset, &m.stack[arguments])?;
                H::answer(m, question, position)
            });
            answer.map_err(|fault| fault.at(span))
        })
    }
}
