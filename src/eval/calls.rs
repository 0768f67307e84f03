//! Call sites, and how their arguments become a callee's parameters.

use std::sync::OnceLock;

use super::code::{Code, Compiler, Role};
use super::{Host, Machine};
use crate::diagnostic::{Fault, Result, Span, nearest};
use crate::ir::{Argument, Binding, Expr, ExprKind, Game, Kind, Name, Parameter, Signature, Slot};
use crate::value::{Sort, Value};

pub struct Call<H: Host> {
    pub arguments: Vec<Code<H>>,
    /// Each argument's name, if it has one, and place.
    pub labels: Vec<(Option<Name>, Span)>,
    pub has_names: bool,
    pub is_self: bool,
    pub role: Role,
    pub span: Span,
}

/// The compiled default of each parameter of a signature.
pub type Defaults<H> = Vec<Option<Code<H>>>;

impl<H: Host> Compiler<'_, H> {
    pub fn call(&mut self, callee: &Expr, arguments: &[Argument], role: Role, span: Span) -> Result<Code<H>> {
        if let Some(builtin) = self.machine.program.builtin(callee) {
            return self.builtin(builtin, arguments, role, span);
        }
        let call = self.call_site(callee, arguments, role, span)?;
        if let Some(game) = self.game.clone().filter(|game| call.is_self && call.is_whole(&game.position)) {
            return Ok(Code::run(move |m| m.call_self(&game, &call).map_err(|fault| fault.at(span))));
        }
        let callee = self.expr(callee)?;
        let is_constant = call.arguments.iter().all(|argument| argument.constant().is_some());
        if let (Some(family @ Value::Family(_)), true) = (callee.constant(), is_constant) {
            let known = OnceLock::new();
            return Ok(Code::run(move |m| match known.get() {
                Some(&ruleset) => Ok(ruleset),
                None => m.call(family, &call).map(|ruleset| *known.get_or_init(|| ruleset)),
            }));
        }
        Ok(Code::run(move |m| callee.get(m).and_then(|callee| m.call(callee, &call))))
    }

    pub fn call_site(
        &mut self,
        callee: &Expr,
        arguments: &[Argument],
        role: Role,
        span: Span,
    ) -> Result<Call<H>> {
        let mut call = self.arguments(arguments, span)?;
        call.is_self = self.game.is_some() && matches!(callee.kind, ExprKind::Local(Game::SELF));
        Ok(Call { role, ..call })
    }

    pub fn arguments(&mut self, arguments: &[Argument], span: Span) -> Result<Call<H>> {
        Ok(Call {
            arguments: arguments.iter().map(|argument| self.expr(&argument.value)).collect::<Result<_>>()?,
            labels: arguments.iter().map(|argument| (argument.name.clone(), argument.span)).collect(),
            has_names: arguments.iter().any(|argument| argument.name.is_some()),
            ..Call::bare(span)
        })
    }

    pub fn defaults(&mut self, signature: &Signature) -> Result<Defaults<H>> {
        signature
            .parameters
            .iter()
            .map(|p| p.default.as_ref().map(|default| self.expr(default)).transpose())
            .collect()
    }
}

impl<H: Host> Call<H> {
    /// A call without arguments.
    pub fn bare(span: Span) -> Self {
        Self { arguments: vec![], labels: vec![], has_names: false, is_self: false, role: Role::Value, span }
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
pub struct Callee<'a, H: Host> {
    pub name: &'a str,
    pub signature: &'a Signature,
    pub defaults: &'a Defaults<H>,
    pub first: Slot,
    pub frame: usize,
}

impl<H: Host> Machine<H> {
    pub(super) fn call(&mut self, callee: Value, call: &Call<H>) -> Result<Value> {
        let result = match callee {
            Value::Function(function) => self.call_function(function, call),
            Value::Ruleset(ruleset) => self.call_ruleset(ruleset, call),
            Value::Family(game) => self.call_family(game, call),
            Value::Builtin(builtin) => self.call_builtin(builtin, call),
            other => Err(self.uncallable(other)),
        };
        result.map_err(|fault| fault.at(call.span))
    }

    /// Completes the callee's frame, which starts at `start` and ends so far with the arguments as
    /// they were written. A position's `nat` may still be negative.
    #[inline]
    pub(super) fn arrange(&mut self, callee: &Callee<H>, call: &Call<H>, start: usize) -> Result<()> {
        let (first, count) = (start + callee.first, call.labels.len());
        if call.is_whole(callee.signature) || call.is_prefix(callee.signature) {
            return self.fill(callee, call, start, |index| (index < count).then_some(index));
        }
        let name = if call.is_self { "self" } else { callee.name };
        let Binding::Parameters(places) = callee.signature.bind_names(name, &call.labels)? else {
            return Err(Fault::new(format!("`{name}` takes one heap here")));
        };
        let written = self.stack.split_off(first);
        self.stack.extend(places.iter().map(|place| place.map_or(Value::Inf, |place| written[place])));
        self.fill(callee, call, start, |index| places[index])
    }

    /// Supplies the defaults and checks the kinds. `written` gives each parameter's argument.
    #[inline]
    fn fill(
        &mut self,
        callee: &Callee<H>,
        call: &Call<H>,
        start: usize,
        written: impl Fn(usize) -> Option<usize>,
    ) -> Result<()> {
        self.stack.resize(start + callee.frame, Value::Inf);
        for (index, parameter) in callee.signature.parameters.iter().enumerate() {
            let place = start + callee.first + index;
            if let (None, Some(default)) = (written(index), &callee.defaults[index]) {
                let outer = std::mem::replace(&mut self.base, start);
                let value = default.get(self);
                self.base = outer;
                self.stack[place] = value?;
            }
            let value = self.admit(callee.name, callee.signature, parameter, self.stack[place]);
            self.stack[place] = value
                .map_err(|fault| fault.at(written(index).map_or(call.span, |place| call.labels[place].1)))?;
        }
        Ok(())
    }

    /// The value as the parameter holds it.
    #[inline(always)]
    pub(super) fn admit(
        &mut self,
        callee: &str,
        signature: &Signature,
        parameter: &Parameter,
        value: Value,
    ) -> Result<Value> {
        match (&parameter.kind, value.sort()) {
            (Kind::Nat, _) if value.int().is_some_and(|number| number >= 0 || signature.is_position) => {
                Ok(value)
            }
            (Kind::Int, _) if value.int().is_some() => Ok(value),
            (Kind::Any, _)
            | (Kind::Bound, Sort::Number)
            | (Kind::Bool, Sort::Truth)
            | (Kind::Text, Sort::Text)
            | (Kind::List, Sort::List)
            | (Kind::Set, Sort::Set) => Ok(value),
            (Kind::Game, _) => self.position(value),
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
        let wanted = match kind {
            Kind::Nat => "a number from 0 up".to_owned(),
            Kind::Int => "a finite number".to_owned(),
            Kind::Bound => "a number or `inf`".to_owned(),
            Kind::Bool => "true or false".to_owned(),
            Kind::Text => "a text".to_owned(),
            Kind::List => "a list".to_owned(),
            Kind::Set => "a set".to_owned(),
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
            (Kind::Choice(words), _, Value::Text(text)) => {
                nearest(&self.heap.string(text), words.iter().map(|word| &**word))
                    .map(|near| format!("did you mean `{near}`?"))
            }
            (Kind::Nat, Sort::Truth, _) => Some(mark("bool")),
            (Kind::Nat, Sort::Text, _) => Some(mark("text")),
            (Kind::Nat, Sort::List, _) => Some(mark("list")),
            (Kind::Nat, Sort::Set, _) => Some(mark("set")),
            (Kind::Nat, Sort::Position, _) => Some(mark("game")),
            (Kind::List, Sort::Set, _) => Some("write `list(...)`".to_owned()),
            (Kind::Set, Sort::List, _) => Some("write `set(...)`".to_owned()),
            (Kind::List, ..) => Some("put the items in square brackets".to_owned()),
            (Kind::Set, ..) => Some("put the items in braces".to_owned()),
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
            Sort::Position => "the game has its arguments already: give them all in one pair of brackets",
            _ => "only functions, games and families of games take arguments",
        })
    }
}
