//! Call sites, and how their arguments become a callee's parameters.

use std::sync::OnceLock;

use super::Evaluator;
use super::arithmetic::ROUNDING;
use super::code::{Code, Compiler};
use super::oracle::Lent;
use crate::diagnostic::{Fault, Result, SourceId, Span, nearest};
use crate::ir::{
    Argument, Binding, Class, Expr, ExprKind, Game, Items, Kind, Name, Parameter, Signature, Slot,
};
use crate::value::{RulesetId, Sort, Value};

pub struct Call {
    pub arguments: Vec<Code>,
    /// Each argument's name, if it has one, and place.
    pub labels: Vec<(Option<Name>, Span)>,
    pub has_names: bool,
    pub is_self: bool,
    /// Whether it makes one piece of a compound target.
    pub is_piece: bool,
    /// Whether its one argument was an item of the list that is written there.
    pub is_listed: bool,
    pub span: Span,
}

/// A call of a ruleset, whose arguments are on the stack from `first` on.
#[derive(Clone, Copy)]
pub struct Aim<'a> {
    pub ruleset: RulesetId,
    pub first: usize,
    pub call: &'a Call,
}

/// What the calls in one target have met.
#[derive(Default)]
pub struct Landing {
    /// Whether a call that is no position is spelled out.
    spells: bool,
    miss: Option<Miss>,
}

enum Miss {
    /// The call that is no position.
    NoMove(String),
    /// A call has two readings, which is an error unless there is no move anyway.
    Doubt(Fault),
}

impl Landing {
    pub fn spelling() -> Self {
        Self { spells: true, miss: None }
    }

    #[inline]
    pub fn miss(&mut self, call: impl FnOnce() -> String) {
        self.miss = Some(Miss::NoMove(if self.spells { call() } else { String::new() }));
    }

    pub fn has_missed(&self) -> bool {
        self.miss.is_some()
    }

    pub fn doubt(&mut self, doubt: Fault) {
        if !matches!(self.miss, Some(Miss::NoMove(_))) {
            self.miss = Some(Miss::Doubt(doubt));
        }
    }

    /// The target's value, or else the call that makes it no move. The next target starts afresh.
    #[inline(always)]
    pub fn end(&mut self, target: Value) -> Result<Result<Value, String>> {
        if self.miss.is_none() {
            return Ok(Ok(target));
        }
        match self.miss.take() {
            Some(Miss::Doubt(doubt)) => Err(doubt),
            Some(Miss::NoMove(call)) => Ok(Err(call)),
            None => Ok(Ok(target)),
        }
    }
}

/// The compiled default of each parameter of a signature.
pub type Defaults = Vec<Option<Code>>;

impl Compiler<'_> {
    pub fn call(&mut self, callee: &Expr, arguments: &[Argument], span: Span) -> Result<Code> {
        if let Some(builtin) = self.ev.definitions.program.builtin(callee) {
            if let (Class::Reading, &ExprKind::Global(global)) = (builtin.class(), &callee.kind) {
                return self.reading(builtin, global, arguments, span);
            }
            return self
                .question(callee, arguments, span)?
                .map_or_else(|| self.builtin(builtin, arguments, span), Ok);
        }
        let call = self.call_site(callee, arguments, span)?;
        let callee = self.expr(callee)?;
        let is_constant = call.arguments.iter().all(|argument| argument.constant().is_some());
        if let (Some(family @ Value::Family(_)), true) = (callee.constant(), is_constant) {
            let known = OnceLock::new();
            return Ok(Code::run(move |ev, oracle| match known.get() {
                Some(&ruleset) => Ok(ruleset),
                None => ev.call(oracle, family, &call).map(|ruleset| *known.get_or_init(|| ruleset)),
            }));
        }
        Ok(Code::run(move |ev, oracle| {
            callee.get(ev, oracle).and_then(|callee| ev.call(oracle, callee, &call))
        }))
    }

    pub fn call_site(&mut self, callee: &Expr, arguments: &[Argument], span: Span) -> Result<Call> {
        let mut call = self.arguments(arguments, span)?;
        call.is_self = self.game.is_some() && matches!(callee.kind, ExprKind::Local(Game::SELF));
        Ok(call)
    }

    pub fn arguments(&mut self, arguments: &[Argument], span: Span) -> Result<Call> {
        Ok(Call {
            arguments: arguments.iter().map(|argument| self.expr(&argument.value)).collect::<Result<_>>()?,
            labels: arguments.iter().map(|argument| (argument.name.clone(), argument.span)).collect(),
            has_names: arguments.iter().any(|argument| argument.name.is_some()),
            ..Call::bare(span)
        })
    }

    pub fn defaults(&mut self, signature: &Signature) -> Result<Defaults> {
        signature
            .parameters
            .iter()
            .map(|p| p.default.as_ref().map(|default| self.expr(default)).transpose())
            .collect()
    }
}

impl Call {
    /// A call without arguments.
    pub fn bare(span: Span) -> Self {
        Self {
            arguments: vec![],
            labels: vec![],
            has_names: false,
            is_self: false,
            is_piece: false,
            is_listed: false,
            span,
        }
    }

    /// Whether its arguments are just the parameters, in their order.
    #[inline]
    pub fn is_whole(&self, signature: &Signature) -> bool {
        !self.has_names
            && self.labels.len() == signature.parameters.len()
            && (self.is_self || signature.semicolon.is_none())
    }

    /// Whether they are the first parameters, and the defaults may supply the others.
    pub fn is_prefix(&self, signature: &Signature) -> bool {
        let count = self.labels.len();
        !self.has_names
            && !self.is_self
            && signature.semicolon.is_none_or(|open| count == open)
            && signature.parameters.get(count..).is_some_and(|rest| rest.iter().all(|p| p.default.is_some()))
    }
}

/// A callee's parameters, and where they lie in its frame.
pub struct Callee<'a> {
    pub name: &'a str,
    pub signature: &'a Signature,
    pub defaults: &'a Defaults,
    pub first: Slot,
    pub frame: usize,
}

impl Evaluator {
    pub(super) fn call(&mut self, oracle: Lent, callee: Value, call: &Call) -> Result<Value> {
        let result = match callee {
            Value::Function(function) => self.call_function(oracle, function, call),
            Value::Ruleset(ruleset) => self.call_ruleset(oracle, ruleset, call, None),
            Value::Family(game) => self.call_family(oracle, game, call),
            Value::Builtin(builtin) => self.call_builtin(oracle, builtin, call),
            other => Err(self.uncallable(other)),
        };
        result.map_err(|fault| fault.at(call.span))
    }

    /// Calls a function or a built-in with values for its parameters of these names.
    pub fn call_with(&mut self, oracle: Lent, callee: Value, given: Vec<(Name, Value)>) -> Result<Value> {
        let nowhere = SourceId::PRELUDE.span(0..0);
        let written = given.into_iter().map(|(name, value)| ((Some(name), nowhere), Code::Constant(value)));
        let (labels, arguments) = written.unzip();
        self.call(oracle, callee, &Call { arguments, labels, has_names: true, ..Call::bare(nowhere) })
    }

    /// Completes the callee's frame, which starts at `start` and ends so far with the arguments as
    /// they were written. A position's `nat` may still be negative.
    #[inline]
    pub(super) fn arrange(&mut self, oracle: Lent, callee: &Callee, call: &Call, start: usize) -> Result<()> {
        let (first, count) = (start + callee.first, call.labels.len());
        if call.is_whole(callee.signature) || call.is_prefix(callee.signature) {
            return self.fill(oracle, callee, call, start, |index| (index < count).then_some(index));
        }
        let name = if call.is_self { "self" } else { callee.name };
        let Binding::Parameters(places) = callee.signature.bind_names(name, &call.labels)? else {
            return Err(Fault::new(format!("`{name}` takes one heap here")));
        };
        let written = self.stack.split_off(first);
        self.stack.extend(places.iter().map(|place| place.map_or(Value::Nothing, |place| written[place])));
        self.fill(oracle, callee, call, start, |index| places[index])
    }

    /// Supplies the defaults and checks the kinds. `written` gives each parameter's argument.
    #[inline]
    fn fill(
        &mut self,
        oracle: Lent,
        callee: &Callee,
        call: &Call,
        start: usize,
        written: impl Fn(usize) -> Option<usize>,
    ) -> Result<()> {
        self.stack.resize(start + callee.frame, Value::Nothing);
        for (index, parameter) in callee.signature.parameters.iter().enumerate() {
            let place = start + callee.first + index;
            if let (None, Some(default)) = (written(index), &callee.defaults[index]) {
                self.stack[place] = self.in_place(start, |ev| default.get(ev, oracle))?;
            }
            let value = self.admit(oracle, callee.name, callee.signature, parameter, self.stack[place]);
            self.stack[place] = value
                .map_err(|fault| fault.at(written(index).map_or(call.span, |place| call.labels[place].1)))?;
        }
        Ok(())
    }

    /// The value as the parameter holds it.
    #[inline(always)]
    pub fn admit(
        &mut self,
        oracle: Lent,
        callee: &str,
        signature: &Signature,
        parameter: &Parameter,
        value: Value,
    ) -> Result<Value> {
        match (&parameter.kind, value.sort()) {
            (Kind::Nat, _)
                if self.heap.clamped(value).is_some_and(|number| number >= 0 || signature.is_position) =>
            {
                Ok(value)
            }
            (Kind::Int, _) if value.is_whole() => Ok(value),
            (Kind::Any, _)
            | (Kind::Bound, Sort::Number)
            | (Kind::Bool, Sort::Truth)
            | (Kind::Text, Sort::Text)
            | (Kind::Map, Sort::Map)
            | (Kind::Board, Sort::Board)
            | (Kind::Value, Sort::Number | Sort::Form)
            | (Kind::List(Items::Any), Sort::List)
            | (Kind::Set(Items::Any), Sort::Set) => Ok(value),
            (Kind::List(items), Sort::List) | (Kind::Set(items), Sort::Set)
                if self
                    .heap
                    .least_number(value)
                    .is_some_and(|least| least >= 0 || *items == Items::Int || signature.is_position) =>
            {
                Ok(value)
            }
            (Kind::Game, _) => self.position(oracle, value),
            (Kind::Choice(words), _) if self.choice(words, value).is_some() => Ok(value),
            _ => Err(self.unfit(callee, parameter, value)),
        }
    }

    /// Which of the words the value is.
    pub(super) fn choice(&self, words: &[impl AsRef<str>], value: Value) -> Option<usize> {
        let Value::Text(text) = value else { return None };
        let letters = self.heap.items(text);
        words.iter().position(|word| {
            word.as_ref().chars().map(|letter| Value::Int(letter as i64)).eq(letters.iter().copied())
        })
    }

    #[cold]
    pub(super) fn unfit(
        &self,
        callee: &str,
        Parameter { name, kind, .. }: &Parameter,
        value: Value,
    ) -> Fault {
        let of = |items: &Items| match items {
            Items::Any => "",
            Items::Nat => " of whole numbers from 0 up",
            Items::Int => " of whole numbers",
        };
        let is_fraction = |value| matches!(value, Value::Fraction(_));
        let has_fraction = match (kind, value) {
            (Kind::List(_), Value::List(_)) | (Kind::Set(_), Value::Set(_)) => {
                self.heap.iter(value).any(is_fraction)
            }
            _ => matches!(kind, Kind::Nat | Kind::Int) && is_fraction(value),
        };
        let wanted = match kind {
            Kind::Nat => "a whole number from 0 up".to_owned(),
            Kind::Int => "a whole number".to_owned(),
            Kind::Bound => "a number or `inf`".to_owned(),
            Kind::Bool => "true or false".to_owned(),
            Kind::Text => "a text".to_owned(),
            Kind::List(items) => format!("a list{}", of(items)),
            Kind::Set(items) => format!("a set{}", of(items)),
            Kind::Map => "a map".to_owned(),
            Kind::Value => "a number or a form".to_owned(),
            Kind::Board => "a board".to_owned(),
            Kind::Choice(words) => format!("one of `{}`", words.join("`, `")),
            Kind::Game | Kind::Any => "a position".to_owned(),
        };
        let (given, shown) = (value.sort(), self.brief(value));
        let fault = Fault::new(format!("the parameter `{name}` of `{callee}` takes {wanted}, not {shown}"));
        let mark = |mark| {
            format!(
                "a position parameter is a `nat` unless marked: in the game's head write `{name}: {mark}`"
            )
        };
        let hint = match (kind, given, value) {
            _ if has_fraction => Some(ROUNDING.to_owned()),
            (Kind::Choice(_), ..) if &**name == "player" && given != Sort::Text => Some(
                "a variable called `left` or `right` hides that word: write \"left\" or \"right\"".to_owned(),
            ),
            (Kind::Choice(words), _, Value::Text(text)) => {
                nearest(&self.heap.string(text), words.iter().map(|word| &**word))
                    .map(|near| format!("did you mean `{near}`?"))
            }
            (Kind::Nat, Sort::Truth, _) => Some(mark("bool")),
            (Kind::Nat, Sort::Text, _) => Some(mark("text")),
            (Kind::Nat, Sort::List, _) => Some(mark("list")),
            (Kind::Nat, Sort::Set, _) => Some(mark("set")),
            (Kind::Nat, Sort::Form, _) => Some(mark("value")),
            (Kind::Value, Sort::Position, _) => Some("write `value(...)`".to_owned()),
            (Kind::Nat, Sort::Map, _) => Some(mark("map")),
            (Kind::List(_) | Kind::Set(_), Sort::Board, _) => {
                Some(format!("give it `rows(...)` or `cells(...)`, or write `{name}: board`"))
            }
            (Kind::Nat, Sort::Board, _) => Some(mark("board")),
            (Kind::Board, ..) => Some(self.board_hint(value)),
            (Kind::Map, ..) => Some("write `{key: value}`, or `{:}` for the empty map".to_owned()),
            (Kind::List(_) | Kind::Set(_), Sort::Map, _) => {
                Some(format!("give it `keys(...)` or `values(...)`, or write `{name}: map`"))
            }
            (Kind::Nat, Sort::Position, _) => Some(mark("game")),
            (Kind::List(_), Sort::List, _) => Some(format!("for items of any kind, write `{name}: list`")),
            (Kind::Set(_), Sort::Set, _) => Some(format!("for items of any kind, write `{name}: set`")),
            (Kind::List(_), Sort::Set, _) => Some("write `list(...)`".to_owned()),
            (Kind::Set(_), Sort::List, _) => Some("write `set(...)`".to_owned()),
            (Kind::List(_), ..) => Some("put the items in square brackets".to_owned()),
            (Kind::Set(_), ..) => Some("put the items in braces".to_owned()),
            (Kind::Text, Sort::Number, _) => Some(format!("put it in quotes: \"{shown}\"")),
            _ => None,
        };
        hint.into_iter().fold(fault.label(format!("this is {}", given.name())), Fault::hint)
    }

    #[cold]
    fn uncallable(&self, value: Value) -> Fault {
        let fault = Fault::new(format!("{} cannot be called", value.sort().name()));
        fault.label(format!("this calls {}", self.brief(value))).hint(match value.sort() {
            Sort::Number => "a product needs `*`, as in `k * (n + 1)`",
            Sort::List | Sort::Text => "an index takes square brackets, as in `xs[0]`",
            Sort::Board => "a cell takes square brackets, as in `b[x, y]`",
            Sort::Map => "a key takes square brackets, as in `m[key]`",
            Sort::Position => "the game has its arguments already: give them all in one pair of brackets",
            _ => "only functions, games and families of games take arguments",
        })
    }
}
