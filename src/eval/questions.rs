//! Calls that ask for the value of a position.

use std::sync::OnceLock;

use super::calls::Call;
use super::code::{Code, Compiler, Role};
use super::{Host, Machine};
use crate::diagnostic::{Result, Span};
use crate::ir::{Argument, Builtin, Expr, ExprKind};
use crate::theory::Play;
use crate::value::{RulesetId, Value};

/// One of the built-ins from `outcome` to `ended`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    pub builtin: Builtin,
    pub play: Play,
}

impl Question {
    /// If the position is written as a call, and the play as a word: the question, the callee and its arguments.
    pub fn about_call(builtin: Builtin, arguments: &[Argument]) -> Option<(Self, &Expr, &[Argument])> {
        let (position, play) = match arguments {
            _ if arguments.iter().any(|argument| argument.name.is_some()) => return None,
            [position] => (position, Play::Normal),
            [position, play]
                if builtin.signature().parameters.len() == 2
                    && let ExprKind::Text(play) = &play.value.kind =>
            {
                (position, Play::named(play)?)
            }
            _ => return None,
        };
        let ExprKind::Call { callee, arguments } = &position.value.kind else { return None };
        Some((Self { builtin, play }, callee, arguments))
    }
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
        let Some((question, callee, given)) = Question::about_call(builtin, arguments) else {
            return Ok(None);
        };
        if self.machine.program.builtin(callee).is_some() {
            return Ok(None);
        }
        let call = self.call_site(callee, given, Role::Value, arguments[0].value.span)?;
        let callee = self.expr(callee)?;
        let usual = OnceLock::new();
        Ok(Some(Code::run(move |m| {
            let callee = callee.get(m)?;
            let answer = match callee {
                Value::Ruleset(ruleset) => match usual
                    .get_or_init(|| (ruleset, m.defaults_after(ruleset, &call)))
                {
                    (first, Some(defaults))
                        if *first == ruleset || m.heap.ruleset(*first).id == m.heap.ruleset(ruleset).id =>
                    {
                        m.ask_at(question, ruleset, &call, defaults, span)
                    }
                    _ => m.ask_slowly(question, callee, &call, span),
                },
                _ => m.ask_slowly(question, callee, &call, span),
            };
            answer.map_err(|fault| fault.at(span))
        })))
    }
}

/// A position with more parameters is in no table.
const MOST_NUMBERS: usize = 8;

impl<H: Host> Machine<H> {
    /// The numbers that complete the call's arguments, if these are the first parameters and the others default to literals.
    fn defaults_after(&self, ruleset: RulesetId, call: &Call<H>) -> Option<Vec<i64>> {
        let signature = &self.heap.ruleset(ruleset).game.position;
        let is_plain = signature.parameters.len() <= MOST_NUMBERS
            && (call.is_whole(signature) || call.is_prefix(signature));
        signature.literal_defaults(call.labels.len()).filter(|_| is_plain)
    }

    #[inline(always)]
    fn ask_at(
        &mut self,
        question: Question,
        ruleset: RulesetId,
        call: &Call<H>,
        defaults: &[i64],
        span: Span,
    ) -> Result<Value> {
        let (start, mut numbers, mut count) = (self.stack.len(), [0; MOST_NUMBERS], 0);
        for argument in &call.arguments {
            match argument.get(self)? {
                Value::Int(number) => numbers[count % MOST_NUMBERS] = number,
                other => {
                    self.stack
                        .extend(numbers[..count].iter().map(|&number| Value::Int(number)).chain([other]));
                    self.push_all(&call.arguments[count + 1..])?;
                    return self
                        .ask_anew(question, ruleset, call, start, span)
                        .map_err(|fault| fault.at(call.span));
                }
            }
            count += 1;
        }
        numbers[count..].iter_mut().zip(defaults).for_each(|(number, default)| *number = *default);
        if let Some(answer) = self.host.recall(question, ruleset, &numbers[..count + defaults.len()]) {
            return Ok(answer);
        }
        self.stack.extend(numbers[..count].iter().map(|&number| Value::Int(number)));
        self.ask_anew(question, ruleset, call, start, span).map_err(|fault| fault.at(call.span))
    }

    fn ask_slowly(&mut self, question: Question, callee: Value, call: &Call<H>, span: Span) -> Result<Value> {
        if let Value::Ruleset(ruleset) = callee
            && call.labels.len() <= self.heap.ruleset(ruleset).game.position.parameters.len()
        {
            let start = self.push_all(&call.arguments)?;
            return self.ask_anew(question, ruleset, call, start, span).map_err(|fault| fault.at(call.span));
        }
        let game = self.call(callee, call)?;
        let position = self.position(game).map_err(|fault| fault.at(call.span))?;
        H::answer(self, question, position)
    }

    /// The arguments are on the stack from `start` on.
    fn ask_anew(
        &mut self,
        question: Question,
        ruleset: RulesetId,
        call: &Call<H>,
        start: usize,
        span: Span,
    ) -> Result<Value> {
        self.look_ahead()?;
        self.push_ruleset(ruleset);
        self.stack[start..].rotate_left(call.labels.len());
        self.land(ruleset, call, start, |m, arguments| {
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
