//! Calls that make rulesets and positions, and what happens when the arguments are no position.

use std::ops::Range;

use super::Evaluator;
use super::calls::{Aim, Call, Callee, Landing};
use super::oracle::Lent;
use crate::diagnostic::{Cause, Fault, Result, SourceId};
use crate::ir::{Game, GameId, Items, Kind, Meaning, Parameter, Program, Signature};
use crate::theory::Compound;
use crate::value::{Ruleset, RulesetId, Sort, Value};

/// Why some arguments are no position.
#[derive(Clone, Copy)]
enum Flaw {
    /// The parameter with this index is below 0.
    Negative(usize),
    /// The `where` test with this index fails.
    Test(usize),
}

impl Evaluator {
    /// What a game's name stands for.
    pub fn game_value(&mut self, id: GameId) -> Result<Value> {
        let game = self.definitions.program.games[id.0].clone();
        if game.rules.is_some() {
            return Ok(Value::Family(id));
        }
        let arguments = self.heap.list(&[])?;
        Ok(Value::Ruleset(
            self.heap.intern_ruleset(Ruleset { id, game, arguments, mark: None, is_negated: false })?.0,
        ))
    }

    /// Whether neither its game nor any game or function among its arguments has been replaced.
    pub fn is_present(&self, ruleset: RulesetId, program: &Program) -> bool {
        let Ruleset { id, arguments, .. } = self.heap.ruleset(ruleset);
        program.is_present(Meaning::Game(*id))
            && self.heap.iter(*arguments).all(|argument| match argument {
                Value::Function(id) => program.is_present(Meaning::Function(id)),
                Value::Family(id) => program.is_present(Meaning::Game(id)),
                Value::Ruleset(inner) => program.is_present(Meaning::Game(self.heap.ruleset(inner).id)),
                _ => true,
            })
    }

    /// The value where a position is needed.
    #[inline]
    pub fn position(&mut self, oracle: Lent, value: Value) -> Result<Value> {
        match value {
            Value::Atom(_) | Value::Compound(_) => Ok(value),
            Value::Int(0) => Ok(Value::EMPTY),
            _ => self.default_position(oracle, value),
        }
    }

    fn default_position(&mut self, oracle: Lent, value: Value) -> Result<Value> {
        let fault = |hint: String| {
            Fault::new(format!("a position is needed here, not {}", value.sort().name()))
                .label(format!("got {}", self.brief(value)))
                .hint(hint)
        };
        Err(match value {
            Value::Ruleset(id) if self.heap.ruleset(id).game.position.is_all_defaults() => {
                return self.call_ruleset(oracle, id, &Call::bare(SourceId::PRELUDE.span(0..0)), None);
            }
            Value::Ruleset(id) => fault(format!(
                "give its arguments: {}",
                self.heap.ruleset(id).game.position.usage(&self.brief(value))
            )),
            Value::Family(id) => {
                let Game { name, rules, position, .. } = &*self.definitions.program.games[id.0];
                let ruleset = rules.as_ref().map_or(String::new(), |rules| rules.usage(name));
                fault(format!(
                    "give its rules and then its position: {}",
                    position.usage(ruleset.trim_matches('`'))
                ))
            }
            Value::Int(_) | Value::Big(_) => fault(format!(
                "only the number 0 stands for a game; for a heap write `nim({})`",
                self.brief(value)
            )),
            Value::List(_) | Value::Packed(_) | Value::Set(_) => {
                fault("`sum(xs)` plays a list of positions together".to_owned())
            }
            Value::Form(form) => fault(match self.heap.shorts.as_nimber(form.into()) {
                Some(size) if let Ok(size) = u64::try_from(&size) => {
                    format!("this is a value; for the heap write `nim({size})`")
                }
                _ => format!("this is a value; to play it write `position({})`", self.brief(value)),
            }),
            Value::Board(_) => fault(format!("give it to a game, as in `cram_on({})`", self.brief(value))),
            _ => fault("a position is a game with its arguments, such as `nim(3)`".to_owned()),
        })
    }

    pub(super) fn call_family(&mut self, oracle: Lent, id: GameId, call: &Call) -> Result<Value> {
        let compiled = self.compiled_game(id)?;
        let game = &compiled.game;
        let Some(signature) = &game.rules else { return self.game_value(id) };
        let start = self.stack.len();
        self.stack.push(Value::Nothing);
        self.push_all(oracle, &call.arguments)?;
        let callee = Callee {
            name: &game.name,
            signature,
            defaults: &compiled.rule_defaults,
            first: 1,
            frame: game.frame,
        };
        self.arrange(oracle, &callee, call, start)?;
        let arguments = self.heap.list(&self.stack[start + 1..start + game.first_position_slot()])?;
        let ruleset = Value::Ruleset(
            self.heap
                .intern_ruleset(Ruleset { id, game: game.clone(), arguments, mark: None, is_negated: false })?
                .0,
        );
        self.stack[start] = ruleset;
        // A test of the rule parameters alone may refuse them with an error, which belongs at this call.
        self.in_frame(start, game.frame, |ev| {
            for test in &compiled.tests[..compiled.steady_tests] {
                if !test.holds(ev, oracle)? {
                    break;
                }
            }
            Ok(ruleset)
        })
    }

    /// `self(...)` in a target, which needs a frame only to try the `where` tests on arguments that are new.
    #[inline]
    pub(super) fn call_self(
        &mut self,
        oracle: Lent,
        game: &Game,
        call: &Call,
        landing: &mut Landing,
    ) -> Result<Value> {
        let Value::Ruleset(ruleset) = self.slot(Game::SELF) else {
            unreachable!("rules run with their ruleset")
        };
        let aim = Aim { ruleset, first: self.stack.len(), call };
        let position = match self.push_own_arguments(oracle, game, call)? {
            None => {
                let arguments = self.heap.bundle(&self.stack[aim.first..])?;
                match self.own_position(ruleset, game, arguments)? {
                    Some(position) => Ok(position),
                    None => self.land_own(oracle, aim, landing),
                }
            }
            Some(index) if game.tests.is_empty() || !call.is_piece => {
                Ok(self.miss(aim, Flaw::Negative(index), landing))
            }
            Some(_) => self.land_own(oracle, aim, landing),
        };
        self.stack.truncate(aim.first);
        position
    }

    /// Whether it is or holds a `nat` that is negative.
    #[inline(always)]
    pub fn is_negative(&self, parameter: &Parameter, value: Value) -> bool {
        match parameter.kind {
            Kind::Nat => matches!(self.heap.clamped(value), Some(..0)),
            Kind::List(Items::Nat) | Kind::Set(Items::Nat) => self.heap.least_number(value) < Some(0),
            _ => false,
        }
    }

    /// Returns the first of them that is negative.
    #[inline(always)]
    fn push_own_arguments(&mut self, oracle: Lent, game: &Game, call: &Call) -> Result<Option<usize>> {
        let mut negative = None;
        for (index, (argument, parameter)) in call.arguments.iter().zip(&game.position.parameters).enumerate()
        {
            let value = argument.get(self, oracle)?;
            let value = self
                .admit(oracle, &game.name, &game.position, parameter, value)
                .map_err(|fault| fault.at(call.labels[index].1))?;
            if self.is_negative(parameter, value) {
                negative = negative.or(Some(index));
            }
            self.stack.push(value);
        }
        Ok(negative)
    }

    /// The position with these bundled arguments, none of them negative, unless they must be checked first.
    #[inline(always)]
    fn own_position(&mut self, ruleset: RulesetId, game: &Game, arguments: Value) -> Result<Option<Value>> {
        // Only these can hold a list or set with a negative number.
        if matches!(arguments, Value::List(_) | Value::Set(_) | Value::Range(_))
            && self.may_gain_negative(game, arguments)
        {
            return Ok(None);
        }
        if game.tests.is_empty() {
            return self.heap.bundled_atom(ruleset, arguments).map(Some);
        }
        // `as` makes the positions of a marked ruleset without their tests.
        let known =
            self.heap.known_atom(ruleset, arguments).filter(|_| self.heap.ruleset(ruleset).mark.is_none());
        Ok(known.map(Value::Atom))
    }

    /// Checks arguments that are on the stack without a frame.
    fn land_own(&mut self, oracle: Lent, aim: Aim, landing: &mut Landing) -> Result<Value> {
        let aim = self.framed(aim);
        self.land(oracle, aim, Some(landing))
    }

    /// Puts the start of a game's frame under the arguments.
    pub(super) fn framed<'a>(&mut self, aim: Aim<'a>) -> Aim<'a> {
        let count = self.push_ruleset(aim.ruleset) - aim.first;
        self.stack[aim.first..].rotate_left(count);
        Aim { first: self.stack.len() - count, ..aim }
    }

    /// In a target, the call notes in `landing` if it makes no position. Anywhere else that is an error.
    pub(super) fn call_ruleset(
        &mut self,
        oracle: Lent,
        ruleset: RulesetId,
        call: &Call,
        landing: Option<&mut Landing>,
    ) -> Result<Value> {
        let start = self.push_ruleset(ruleset);
        let first = self.push_all(oracle, &call.arguments)?;
        let aim = Aim { ruleset, first, call };
        if !self.gives_heaps(aim) {
            return self.land(oracle, aim, landing);
        }
        let sum = self.sum_of_heaps(oracle, aim, landing);
        self.stack.truncate(start);
        sum
    }

    /// Whether the arguments are several heaps of a game of one, or a list of heaps.
    #[inline]
    pub(super) fn gives_heaps(&self, Aim { ruleset, first, call }: Aim) -> bool {
        let are_several = match call.labels.len() {
            1 => self.stack[first].sort() == Sort::List,
            count => count > 1,
        };
        are_several
            && !call.has_names
            && !call.is_self
            && self.heap.ruleset(ruleset).game.position.takes_heaps()
    }

    /// Pops the arguments.
    pub(super) fn sum_of_heaps(
        &mut self,
        oracle: Lent,
        Aim { ruleset, first, call }: Aim,
        mut landing: Option<&mut Landing>,
    ) -> Result<Value> {
        let mut heaps = self.stack.split_off(first);
        let is_listed = heaps.len() == 1;
        if is_listed {
            self.given_lists.insert(self.heap.ruleset(ruleset).id);
            heaps = self.items("a sum of heaps", heaps[0])?;
        }
        for (heap, label) in heaps.iter_mut().zip(call.labels.iter().cycle()) {
            self.limits.tick(4)?;
            let labels = vec![label.clone()];
            let call = Call { labels, is_piece: landing.is_some(), is_listed, ..Call::bare(call.span) };
            self.push_ruleset(ruleset);
            let aim = Aim { ruleset, first: self.stack.len(), call: &call };
            self.stack.push(*heap);
            *heap = (self.land(oracle, aim, landing.as_deref_mut()))
                .map_err(|fault| if is_listed { self.offer_list(fault, ruleset) } else { fault })?;
        }
        self.heap.compound(self.heap.ruleset(ruleset).mark.unwrap_or(Compound::Disjunctive), &heaps)
    }

    /// Rules that were written for a list meet its items as heaps, if the game's head lacks `: list`.
    #[cold]
    pub(super) fn offer_list(&self, fault: Fault, ruleset: RulesetId) -> Fault {
        let Ruleset { id, game, .. } = self.heap.ruleset(ruleset);
        if fault.cause() != Cause::Error || !self.given_lists.contains(id) || game.origin.span.in_prelude() {
            return fault;
        }
        fault.first_hint(format!(
            "`{}` took a list for a sum of heaps; if the list is one position, write `{}: list` in the game's head",
            game.name, game.position.parameters[0].name
        ))
    }

    /// The position with these arguments, one for each parameter, if there is one.
    pub fn position_at(
        &mut self,
        oracle: Lent,
        ruleset: RulesetId,
        arguments: &[Value],
    ) -> Result<Option<Value>> {
        let span = SourceId::PRELUDE.span(0..0);
        let call = Call { labels: vec![(None, span); arguments.len()], is_self: true, ..Call::bare(span) };
        self.guarded(|ev| {
            ev.push_ruleset(ruleset);
            let aim = Aim { ruleset, first: ev.stack.len(), call: &call };
            ev.stack.extend_from_slice(arguments);
            ev.flaw(oracle, aim)?.is_none().then(|| ev.atom(aim)).transpose()
        })
    }

    /// Starts a game's frame, with `self` and the rule arguments.
    #[inline]
    pub(super) fn push_ruleset(&mut self, ruleset: RulesetId) -> usize {
        let start = self.stack.len();
        self.stack.push(Value::Ruleset(ruleset));
        self.stack.extend(self.heap.iter(self.heap.ruleset(ruleset).arguments));
        start
    }

    /// The position whose arguments end a game's frame, which this pops. Where a target misses, `empty` stands in.
    fn land(&mut self, oracle: Lent, aim: Aim, landing: Option<&mut Landing>) -> Result<Value> {
        let start = aim.first - self.heap.ruleset(aim.ruleset).game.first_position_slot();
        let position = match (self.flaw(oracle, aim)?, landing) {
            (None, landing) => {
                if let Some(landing) = landing
                    && let Some(index) = self.gained_negative(aim)
                {
                    landing.doubt(self.negative_item(aim, index));
                }
                self.atom(aim)?
            }
            (Some(flaw), None) => return Err(self.flaw_fault(aim, flaw)),
            (Some(Flaw::Test(_)), Some(landing))
                if let Some(doubt) = self.in_place(start, |ev| ev.disorder(oracle, aim))? =>
            {
                landing.doubt(doubt);
                Value::EMPTY
            }
            (Some(flaw), Some(landing)) => self.miss(aim, flaw, landing),
        };
        self.stack.truncate(start);
        Ok(position)
    }

    /// Completes the frame, whose arguments must be a position.
    pub(super) fn check_position(&mut self, oracle: Lent, aim: Aim) -> Result<()> {
        self.flaw(oracle, aim)?.map_or(Ok(()), |flaw| Err(self.flaw_fault(aim, flaw)))
    }

    pub(super) fn places(&self, aim: Aim) -> Range<usize> {
        aim.first..aim.first + self.parameters(aim.ruleset).len()
    }

    pub(super) fn atom(&mut self, aim: Aim) -> Result<Value> {
        let places = self.places(aim);
        self.heap.atom(aim.ruleset, &self.stack[places])
    }

    /// Completes the frame, and says why its arguments are no position.
    #[inline]
    fn flaw(&mut self, oracle: Lent, aim: Aim) -> Result<Option<Flaw>> {
        let compiled = self.compiled_game(self.heap.ruleset(aim.ruleset).id)?;
        let (game, signature) = (&compiled.game, &compiled.game.position);
        let (first, defaults) = (game.first_position_slot(), &compiled.defaults);
        let callee = Callee { name: &game.name, signature, defaults, first, frame: game.frame };
        self.arrange(oracle, &callee, aim.call, aim.first - first)?;
        let mut arguments = signature.parameters.iter().zip(&self.stack[aim.first..]);
        let negative = arguments.position(|(parameter, &value)| self.is_negative(parameter, value));
        // Only a negative heap in a compound can be read as an empty one.
        if negative.is_some_and(|index| !aim.call.is_piece || signature.parameters[index].kind != Kind::Nat) {
            return Ok(negative.map(Flaw::Negative));
        }
        for (index, test) in compiled.tests.iter().enumerate() {
            match self.in_place(aim.first - first, |ev| test.holds(ev, oracle)) {
                Ok(true) => {}
                Ok(false) => return Ok(Some(Flaw::Test(index))),
                // The tests were not written for negative numbers.
                Err(fault) if negative.is_some() && fault.cause() == Cause::Error => break,
                Err(fault) => return Err(fault.note(format!("in the `where` of `{}`", game.name))),
            }
        }
        Ok(negative.map(Flaw::Negative))
    }

    #[inline]
    fn miss(&self, aim: Aim, flaw: Flaw, landing: &mut Landing) -> Value {
        match flaw {
            Flaw::Negative(index)
                if aim.call.is_piece && self.parameters(aim.ruleset)[index].kind == Kind::Nat =>
            {
                landing.doubt(self.negative_piece(aim, index))
            }
            _ => landing.miss(|| self.spell_call(aim)),
        }
        Value::EMPTY
    }

    pub(super) fn spell_call(&self, Aim { ruleset, first, .. }: Aim) -> String {
        let Signature { parameters, semicolon, .. } = &self.heap.ruleset(ruleset).game.position;
        let spell = |(index, parameter): (usize, &Parameter)| match self.brief(self.stack[first + index]) {
            value if semicolon.is_some_and(|first| index >= first) => format!("{} = {value}", parameter.name),
            value => value,
        };
        let arguments: Vec<_> = parameters.iter().enumerate().map(spell).collect();
        format!("{}({})", self.print_briefly(|printer| printer.ruleset(ruleset)).text, arguments.join(", "))
    }

    #[cold]
    fn flaw_fault(&self, aim: Aim, flaw: Flaw) -> Fault {
        let (game, spelled) = (&self.heap.ruleset(aim.ruleset).game, self.spell_call(aim));
        let fault = match flaw {
            Flaw::Negative(index) => {
                let Parameter { name, kind, .. } = &game.position.parameters[index];
                let what =
                    if *kind == Kind::Nat { format!("`{name}`") } else { format!("each item of `{name}`") };
                Fault::new(format!("{spelled} is not a position: {what} must be at least 0"))
                    .label(format!("{} is negative", what.replace("each item", "an item")))
            }
            Flaw::Test(index) => {
                let span = game.tests[index].span;
                let fault =
                    Fault::new(format!("{spelled} is not a position: `{}` does not hold", self.quote(span)));
                if span.in_prelude() { fault } else { fault.also(span, "this test fails") }
            }
        };
        fault.at(aim.call.span).hint(if self.is_in_rules {
            "only a call written in a move's target may miss, and then means no move; guard this one with `if`"
        } else {
            "keep to the game's positions; in a range, add an `if` that leaves this case out"
        })
    }
}
