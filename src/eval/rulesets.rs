//! Calls that make rulesets and positions, and what happens when the arguments are no position.

use super::calls::{Call, Callee};
use super::code::Role;
use super::moves::CompiledGame;
use super::{Host, Machine};
use crate::diagnostic::{Fault, Result, SourceId};
use crate::ir::{Game, GameId, Kind, Parameter, Signature};
use crate::theory::Compound;
use crate::value::{Node, Ruleset, RulesetId, Value};

/// Why some arguments are no position.
#[derive(Clone, Copy)]
enum Flaw {
    /// The parameter with this index is below 0.
    Negative(usize),
    /// The `where` test with this index fails.
    Test(usize),
}

impl<H: Host> Machine<H> {
    /// What a game's name stands for.
    pub fn game_value(&mut self, id: GameId) -> Result<Value> {
        let game = self.program.games[id.0].clone();
        if game.rules.is_some() {
            return Ok(Value::Family(id));
        }
        let arguments = self.heap.list(&[])?;
        Ok(Value::Ruleset(self.heap.intern_ruleset(Ruleset { id, game, arguments, mark: None })?.0))
    }

    /// The value where a position is needed.
    #[inline]
    pub fn position(&mut self, value: Value) -> Result<Value> {
        match value {
            Value::Atom(_) | Value::Compound(_) => Ok(value),
            Value::Int(0) => Ok(Value::EMPTY),
            _ => self.default_position(value),
        }
    }

    fn default_position(&mut self, value: Value) -> Result<Value> {
        let fault = |hint: String| {
            Fault::new(format!("a position is needed here, not {}", value.sort().name()))
                .label(format!("got {}", self.brief(value)))
                .hint(hint)
        };
        Err(match value {
            Value::Ruleset(id) if self.heap.ruleset(id).game.position.is_all_defaults() => {
                return self.call_ruleset(id, &Call::bare(SourceId::PRELUDE.span(0..0)));
            }
            Value::Ruleset(id) => fault(format!(
                "give its arguments: {}",
                self.heap.ruleset(id).game.position.usage(&self.brief(value))
            )),
            Value::Family(id) => {
                let Game { name, rules, position, .. } = &*self.program.games[id.0];
                let ruleset = rules.as_ref().map_or(String::new(), |rules| rules.usage(name));
                fault(format!(
                    "give its rules and then its position: {}",
                    position.usage(ruleset.trim_matches('`'))
                ))
            }
            Value::Int(number) => {
                fault(format!("only the number 0 stands for a game; for a heap write `nim({number})`"))
            }
            Value::List(_) | Value::Packed(_) | Value::Set(_) => {
                fault("`sum(xs)` plays a list of positions together".to_owned())
            }
            _ => fault("a position is a game with its arguments, such as `nim(3)`".to_owned()),
        })
    }

    pub(super) fn call_family(&mut self, id: GameId, call: &Call<H>) -> Result<Value> {
        let compiled = self.compiled_game(id)?;
        let game = &compiled.game;
        let Some(signature) = &game.rules else { return self.game_value(id) };
        let start = self.stack.len();
        self.stack.push(Value::Inf);
        self.push_all(&call.arguments)?;
        let callee = Callee {
            name: &game.name,
            signature,
            defaults: &compiled.rule_defaults,
            first: 1,
            frame: game.frame,
        };
        self.arrange(&callee, call, start)?;
        let arguments = self.heap.list(&self.stack[start + 1..start + game.first_position_slot()])?;
        let ruleset = Value::Ruleset(
            self.heap.intern_ruleset(Ruleset { id, game: game.clone(), arguments, mark: None })?.0,
        );
        self.stack[start] = ruleset;
        // A test of the rule parameters alone may refuse them with an error, which belongs at this call.
        self.in_frame(start, game.frame, |m| {
            for test in &compiled.tests[..compiled.steady_tests] {
                if !test.holds(m)? {
                    break;
                }
            }
            Ok(ruleset)
        })
    }

    /// `self(...)`, which needs a frame only to try the `where` tests on arguments that are new.
    #[inline]
    pub(super) fn call_self(&mut self, game: &Game, call: &Call<H>) -> Result<Value> {
        let Value::Ruleset(ruleset) = self.slot(Game::SELF) else {
            return self.call(self.slot(Game::SELF), call);
        };
        let start = self.stack.len();
        let position = match self.push_own_arguments(game, call)? {
            None => {
                let arguments = self.heap.bundle(&self.stack[start..])?;
                self.own_position(ruleset, game, arguments, self.heap.known_atom(ruleset, arguments), call)
            }
            Some(index) if game.tests.is_empty() || call.role != Role::Piece => {
                self.no_position(ruleset, start, Flaw::Negative(index), call)
            }
            Some(_) => self.land_own(ruleset, call, start),
        };
        self.stack.truncate(start);
        position
    }

    /// Returns the first of them that is a negative `nat`.
    #[inline(always)]
    pub(super) fn push_own_arguments(&mut self, game: &Game, call: &Call<H>) -> Result<Option<usize>> {
        let mut negative = None;
        for (index, (argument, parameter)) in call.arguments.iter().zip(&game.position.parameters).enumerate()
        {
            let value = argument.get(self)?;
            let value = self
                .admit(&game.name, &game.position, parameter, value)
                .map_err(|fault| fault.at(call.labels[index].1))?;
            if matches!((value, &parameter.kind), (Value::Int(..0), Kind::Nat)) {
                negative = negative.or(Some(index));
            }
            self.stack.push(value);
        }
        Ok(negative)
    }

    /// The position with these bundled arguments, none of them negative. `known` is its node if it has been met.
    #[inline(always)]
    pub(super) fn own_position(
        &mut self,
        ruleset: RulesetId,
        game: &Game,
        arguments: Value,
        known: Option<Node>,
        call: &Call<H>,
    ) -> Result<Value> {
        let is_checked =
            |node: Node| node.0 >= self.checked_from && self.heap.ruleset(ruleset).mark.is_none();
        match known {
            Some(node) if game.tests.is_empty() || is_checked(node) => Ok(Value::Atom(node)),
            _ if game.tests.is_empty() => self.heap.bundled_atom(ruleset, arguments),
            _ => {
                let start = self.stack.len();
                self.heap.unpack(ruleset, arguments, &mut self.stack);
                self.land_own(ruleset, call, start)
            }
        }
    }

    /// The arguments are on the stack from `start` on.
    fn land_own(&mut self, ruleset: RulesetId, call: &Call<H>, start: usize) -> Result<Value> {
        self.push_ruleset(ruleset);
        self.stack[start..].rotate_left(call.labels.len());
        self.land(ruleset, call, start, |m, arguments| m.heap.atom(ruleset, &m.stack[arguments]))
    }

    pub(super) fn call_ruleset(&mut self, ruleset: RulesetId, call: &Call<H>) -> Result<Value> {
        let start = self.push_ruleset(ruleset);
        let first = self.push_all(&call.arguments)?;
        let Ruleset { game, mark, .. } = self.heap.ruleset(ruleset);
        if call.labels.len() < 2 || call.has_names || call.is_self || !game.position.takes_heaps() {
            return self.land(ruleset, call, start, |m, arguments| m.heap.atom(ruleset, &m.stack[arguments]));
        }
        let kind = mark.unwrap_or(Compound::Disjunctive);
        let mut heaps = self.stack.split_off(first);
        self.stack.truncate(start);
        for (heap, label) in heaps.iter_mut().zip(&call.labels) {
            let call =
                Call { labels: vec![label.clone()], role: call.role.of_pieces(), ..Call::bare(call.span) };
            self.push_ruleset(ruleset);
            self.stack.push(*heap);
            *heap =
                self.land(ruleset, &call, start, |m, arguments| m.heap.atom(ruleset, &m.stack[arguments]))?;
        }
        self.heap.compound(kind, &heaps)
    }

    /// The position with these arguments, one for each parameter, if there is one.
    pub fn position_at(&mut self, ruleset: RulesetId, arguments: &[Value]) -> Result<Option<Value>> {
        let span = SourceId::PRELUDE.span(0..0);
        let call = Call {
            labels: vec![(None, span); arguments.len()],
            is_self: true,
            role: Role::Target,
            ..Call::bare(span)
        };
        let outer = std::mem::take(&mut self.landing);
        let position = self.guarded(|m| {
            let start = m.push_ruleset(ruleset);
            m.stack.extend_from_slice(arguments);
            m.land(ruleset, &call, start, |m, arguments| m.heap.atom(ruleset, &m.stack[arguments]))
        });
        let is_void = std::mem::replace(&mut self.landing, outer).is_void;
        Ok(Some(position?).filter(|_| !is_void))
    }

    /// Starts a game's frame, with `self` and the rule arguments.
    #[inline]
    pub(super) fn push_ruleset(&mut self, ruleset: RulesetId) -> usize {
        let start = self.stack.len();
        self.stack.push(Value::Ruleset(ruleset));
        self.stack.extend(self.heap.iter(self.heap.ruleset(ruleset).arguments));
        start
    }

    /// Checks the arguments, which end the frame begun at `start`, and if they are a position
    /// hands `finish` their place on the stack.
    #[inline]
    pub(super) fn land(
        &mut self,
        ruleset: RulesetId,
        call: &Call<H>,
        start: usize,
        finish: impl FnOnce(&mut Self, std::ops::Range<usize>) -> Result<Value>,
    ) -> Result<Value> {
        let compiled = self.compiled_game(self.heap.ruleset(ruleset).id)?;
        let game = &compiled.game;
        let (signature, first) = (&game.position, game.first_position_slot());
        self.arrange(
            &Callee { name: &game.name, signature, defaults: &compiled.defaults, first, frame: game.frame },
            call,
            start,
        )?;
        let first = start + first;
        self.in_frame(start, game.frame, |m| match m.flaw(&compiled, first, call.role)? {
            None => finish(m, first..first + signature.parameters.len()),
            Some(flaw) => m.no_position(ruleset, first, flaw, call),
        })
    }

    fn flaw(&mut self, compiled: &CompiledGame<H>, first: usize, role: Role) -> Result<Option<Flaw>> {
        let mut arguments = compiled.game.position.parameters.iter().zip(&self.stack[first..]);
        let negative = arguments
            .position(|(parameter, value)| matches!((&parameter.kind, value), (Kind::Nat, Value::Int(..0))));
        if negative.is_some() && role != Role::Piece {
            return Ok(negative.map(Flaw::Negative));
        }
        for (index, test) in compiled.tests.iter().enumerate() {
            match test.holds(self) {
                Ok(true) => {}
                Ok(false) => return Ok(Some(Flaw::Test(index))),
                // The tests were not written for negative numbers.
                Err(fault) if negative.is_some() && fault.cause() == crate::diagnostic::Cause::Error => break,
                Err(fault) => return Err(fault.note(format!("in the `where` of `{}`", compiled.game.name))),
            }
        }
        Ok(negative.map(Flaw::Negative))
    }

    /// In a target, the move is struck out and `empty` stands in. Anywhere else it is an error.
    fn no_position(&mut self, ruleset: RulesetId, first: usize, flaw: Flaw, call: &Call<H>) -> Result<Value> {
        match (call.role, flaw) {
            (Role::Value, _) => return Err(self.flaw_fault(ruleset, first, flaw, call)),
            (Role::Piece, Flaw::Negative(index)) => {
                self.landing.negative = Some(self.negative_piece(ruleset, first, index, call))
            }
            _ => self.landing.is_void = true,
        }
        if self.landing.missed.is_some() {
            self.landing.missed = Some(self.spell_call(ruleset, first));
        }
        Ok(Value::EMPTY)
    }

    fn spell_call(&self, ruleset: RulesetId, first: usize) -> String {
        let Signature { parameters, semicolon, .. } = &self.heap.ruleset(ruleset).game.position;
        let spell = |(index, parameter): (usize, &Parameter)| match self.brief(self.stack[first + index]) {
            value if semicolon.is_some_and(|first| index >= first) => format!("{} = {value}", parameter.name),
            value => value,
        };
        let arguments: Vec<_> = parameters.iter().enumerate().map(spell).collect();
        let name = self.brief(Value::Ruleset(ruleset));
        format!("{}({})", name.split(" as ").next().unwrap_or(&name), arguments.join(", "))
    }

    #[cold]
    fn flaw_fault(&self, ruleset: RulesetId, first: usize, flaw: Flaw, call: &Call<H>) -> Fault {
        let (game, spelled) = (&self.heap.ruleset(ruleset).game, self.spell_call(ruleset, first));
        let fault = match flaw {
            Flaw::Negative(index) => {
                let name = &game.position.parameters[index].name;
                Fault::new(format!("{spelled} is not a position: `{name}` must be at least 0"))
                    .label(format!("`{name}` is negative"))
            }
            Flaw::Test(index) => {
                let span = game.tests[index].span;
                let fault =
                    Fault::new(format!("{spelled} is not a position: `{}` does not hold", self.quote(span)));
                if span.in_prelude() { fault } else { fault.also(span, "this test fails") }
            }
        };
        fault.at(call.span).hint(if self.landing.is_in_rules {
            "only a call written in a move's target may miss, and then means no move; guard this one with `if`"
        } else {
            "keep to the game's positions; in a range, add an `if` that leaves this case out"
        })
    }

    #[cold]
    fn negative_piece(&self, ruleset: RulesetId, first: usize, index: usize, call: &Call<H>) -> Fault {
        let name = &self.heap.ruleset(ruleset).game.position.parameters[index].name;
        let named = call.labels.iter().find(|(label, _)| label.as_ref() == Some(name));
        let written =
            named.or(call.labels.get(index)).map_or(name.to_string(), |(_, span)| self.quote(*span));
        let written = if named.is_some() {
            written.split_once('=').map_or(&*written, |(_, value)| value.trim())
        } else {
            &written
        };
        Fault::new(format!(
            "the piece {} is negative: is that no move, or an empty heap?",
            self.spell_call(ruleset, first)
        ))
        .at(call.span)
        .label(format!("`{name}` is below 0"))
        .hint(format!("for no move, add `if {written} >= 0`; for an empty heap, write `max(0, {written})`"))
    }
}
