//! Calls that ask for the value of a position.

use std::sync::OnceLock;

use super::Evaluator;
use super::calls::{Aim, Call};
use super::code::{Code, Compiler};
use super::oracle::{Lent, Question, QuestionAtCall};
use crate::diagnostic::{Fault, Result, Span};
use crate::ir::{Argument, Binding, Expr};

use crate::value::{RulesetId, Value};

impl Compiler<'_> {
    /// `grundy(g(a, b))` and its like, which need not intern the position. `None` for any other form.
    pub fn question(&mut self, callee: &Expr, arguments: &[Argument], span: Span) -> Result<Option<Code>> {
        let Some(QuestionAtCall { question, callee, arguments: given }) =
            QuestionAtCall::of(&self.ev.definitions.program, callee, arguments)
        else {
            return Ok(None);
        };
        if self.ev.definitions.program.builtin(callee).is_some() {
            return Ok(None);
        }
        let call = self.call_site(callee, given, arguments[0].value.span)?;
        let callee = self.expr(callee)?;
        let usual = OnceLock::new();
        Ok(Some(Code::run(move |ev, oracle| {
            let callee = callee.get(ev, oracle)?;
            let answer = match callee {
                Value::Ruleset(ruleset) => match usual
                    .get_or_init(|| (ruleset, ev.defaults_after(ruleset, &call)))
                {
                    (first, Some(defaults))
                        if *first == ruleset || ev.heap.ruleset(*first).id == ev.heap.ruleset(ruleset).id =>
                    {
                        ev.ask_at(oracle, question, ruleset, &call, defaults, span)
                    }
                    _ => ev.ask_slowly(oracle, question, callee, &call, span),
                },
                _ => ev.ask_slowly(oracle, question, callee, &call, span),
            };
            answer.map_err(|fault| fault.at(span))
        })))
    }
}

impl Evaluator {
    /// The values that complete the call's arguments, if these are the first parameters and the others default to constants.
    fn defaults_after(&mut self, ruleset: RulesetId, call: &Call) -> Option<Vec<Value>> {
        let compiled = self.compiled_game(self.heap.ruleset(ruleset).id).ok()?;
        let signature = &compiled.game.position;
        let rest = compiled
            .defaults
            .get(call.labels.len()..)
            .filter(|_| call.is_whole(signature) || call.is_prefix(signature))?;
        rest.iter().map(|default| default.as_ref()?.constant()).collect()
    }

    /// For each parameter its argument or constant default, if all are of their kinds. No `where` is tested.
    pub(super) fn completed(
        &mut self,
        oracle: Lent,
        ruleset: RulesetId,
        call: &Call,
        given: &[Value],
    ) -> Option<Vec<Value>> {
        let compiled = self.compiled_game(self.heap.ruleset(ruleset).id).ok()?;
        let signature = &compiled.game.position;
        let Ok(Binding::Parameters(places)) = signature.bind_names("", &call.labels) else { return None };
        let argument = |((parameter, default), place): ((_, &Option<Code>), Option<usize>)| {
            let value = place.map_or_else(|| default.as_ref()?.constant(), |place| Some(given[place]))?;
            self.admit(oracle, "", signature, parameter, value)
                .ok()
                .filter(|&own| !self.is_negative(parameter, own))
        };
        signature.parameters.iter().zip(&compiled.defaults).zip(places).map(argument).collect()
    }

    #[inline(always)]
    fn ask_at(
        &mut self,
        oracle: Lent,
        question: Question,
        ruleset: RulesetId,
        call: &Call,
        defaults: &[Value],
        span: Span,
    ) -> Result<Value> {
        let start = self.push_all(oracle, &call.arguments)?;
        defaults.iter().for_each(|&default| self.stack.push(default));
        if let Some(answer) = oracle.recall(question, &self.heap, ruleset, &self.stack[start..]) {
            self.stack.truncate(start);
            return Ok(answer);
        }
        self.stack.truncate(start + call.arguments.len());
        self.ask_anew(oracle, question, Aim { ruleset, first: start, call }, span)
    }

    fn ask_slowly(
        &mut self,
        oracle: Lent,
        question: Question,
        callee: Value,
        call: &Call,
        span: Span,
    ) -> Result<Value> {
        if let Value::Ruleset(ruleset) = callee
            && call.labels.len() <= self.heap.ruleset(ruleset).game.position.parameters.len()
        {
            let start = self.push_all(oracle, &call.arguments)?;
            return self.ask_anew(oracle, question, Aim { ruleset, first: start, call }, span);
        }
        let game = self.call(oracle, callee, call)?;
        self.ask(oracle, question, game, Some(call.span))
    }

    /// Asks about arguments that are on the stack without a frame.
    fn ask_anew(&mut self, oracle: Lent, question: Question, given: Aim, span: Span) -> Result<Value> {
        let at_call = |fault: Fault| fault.at(given.call.span);
        if self.gives_heaps(given) {
            let sum = self.sum_of_heaps(oracle, given, None).map_err(at_call)?;
            return oracle.answer(self, question, sum);
        }
        self.look_ahead(oracle).map_err(at_call)?;
        let aim = self.framed(given);
        self.check_position(oracle, aim).map_err(at_call)?;
        let arguments = self.stack[self.places(aim)].to_vec();
        let answer = oracle
            .answer_at(self, question, aim.ruleset, &arguments)
            .transpose()
            .unwrap_or_else(|| self.atom(aim).and_then(|position| oracle.answer(self, question, position)));
        self.stack.truncate(given.first);
        answer.map_err(|fault| fault.at(span))
    }
}
