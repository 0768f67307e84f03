//! The code of the built-ins that `ir/library.rs` declares, as plain functions by subject.

mod arithmetic;
mod boards;
mod components;
mod enumerations;
mod games;
mod graphs;
mod lists;
mod maps;
mod numbers;
mod regions;
mod texts;
mod types;
mod values;

pub use self::components::CheckedGraph;
use self::types::{Given, Returned};
use self::{
    boards::*, components::*, enumerations::*, games::*, graphs::*, lists::*, maps::*, numbers::*,
    regions::*, texts::*, values::*,
};
use super::Evaluator;
use super::calls::Call;
use super::code::{Code, Compiler};
use super::oracle::{Lent, Question, Request};
use crate::diagnostic::{Fault, Result, Span};
use crate::ir::{
    Argument, Binding, Builtin, Class, Expr, ExprKind, Kind, ReportKind, Takes, Type, with_builtins,
};
use crate::theory::{Play, Player};
use crate::value::Value;

/// No built-in with fixed parameters has more.
/// Only a report may have more, so that they do not weigh on every call.
const MOST_PARAMETERS: usize = 3;

/// For each parameter its argument, if one was given.
type Supplied = [Option<Value>; MOST_PARAMETERS];

macro_rules! dispatch {
    (@take $given:ident $type:ident) => { $given.next::<types::$type>()? };
    (@take $given:ident $type:ident none) => { $given.optional::<types::$type>()? };
    (@take $given:ident $type:ident $default:literal) => { $given.optional::<types::$type>()?.unwrap_or_else(|| $default.into()) };
    (@call arithmetic $($rest:tt)*) => { dispatch!(@call function $($rest)*) };
    (@call function $given:ident $name:ident($($parameter:ident $type:ident $(= $default:tt)?;)*) $result:ident) => {{
        $(let $parameter = dispatch!(@take $given $type $($default)?);)*
        let result: types::$result = $name(&mut $given, $($parameter),*)?;
        result.give($given.ev)
    }};
    (@list enumeration $given:ident $name:ident($($parameter:ident $type:ident $(= $default:tt)?;)*)) => {{
        $(let $parameter = dispatch!(@take $given $type $($default)?);)*
        $name($given, $($parameter),*)
    }};
    (@list $($other:tt)*) => { unreachable!("it is of another class") };
    (@call $($other:tt)*) => { unreachable!("it is of another class") };
    ($($topic:literal { $(
        $builtin:ident = $class:ident $([$takes:expr])? $name:ident($($parameter:ident: $type:ident $(= $default:tt)?),*)
            -> $result:ident, $help:literal;
    )* })*) => {
        fn call_enumeration(given: &mut Given) -> Result<Enumeration> {
            match given.builtin {
                $($(Builtin::$builtin => dispatch!(@list $class given $name($($parameter $type $(= $default)?;)*)),)*)*
            }
        }

        #[inline]
        fn call_function(mut given: Given) -> Result<Value> {
            match given.builtin {
                $($(Builtin::$builtin => dispatch!(@call $class given $name($($parameter $type $(= $default)?;)*) $result),)*)*
            }
        }
    };
}

with_builtins!(dispatch);

/// A call of an enumeration that a `for` runs through.
pub struct Enumerated(Builtin, Call);

impl Enumerated {
    pub fn open(&self, ev: &mut Evaluator, oracle: Lent) -> Result<Enumeration> {
        let (Self(builtin, call), start) = (self, ev.push_all(oracle, &self.1.arguments)?);
        let written = ev.stack.split_off(start);
        let mut given = [None; MOST_PARAMETERS];
        let opened = ev.supply(oracle, *builtin, call, &written, &mut given).and_then(|()| {
            call_enumeration(&mut Given {
                ev,
                oracle,
                builtin: *builtin,
                all: &given,
                arguments: given.iter(),
            })
        });
        opened.map_err(|fault| fault.at(call.span))
    }
}

impl Compiler<'_> {
    /// `None` unless it is a call of an enumeration.
    pub fn enumerated(&mut self, expr: &Expr) -> Result<Option<Enumerated>> {
        let ExprKind::Call { callee, arguments } = &expr.kind else { return Ok(None) };
        let builtin = self.ev.definitions.program.builtin(callee);
        let builtin = builtin.filter(|builtin| builtin.class() == Class::Enumeration);
        builtin.map(|builtin| Ok(Enumerated(builtin, self.arguments(arguments, expr.span)?))).transpose()
    }

    pub fn builtin(&mut self, builtin: Builtin, arguments: &[Argument], span: Span) -> Result<Code> {
        let has_names = arguments.iter().any(|argument| argument.name.is_some());
        match (builtin.class(), arguments) {
            _ if has_names => {}
            (Class::Fold(_), [only]) => return self.fold(builtin, &only.value, span),
            (_, [_, _, ..]) if builtin.takes() == Takes::Several => {
                return self.fold_arguments(builtin, arguments, span);
            }
            _ => {}
        }
        let call = self.arguments(arguments, span)?;
        let Some(places) = plain_places(builtin, arguments) else {
            return Ok(Code::run(move |ev, oracle| {
                ev.call_builtin(oracle, builtin, &call).map_err(|fault| fault.at(span))
            }));
        };
        Ok(Code::run(move |ev, oracle| {
            let mut given = [None; MOST_PARAMETERS];
            for (place, argument) in places.into_iter().zip(&call.arguments) {
                given[place] = Some(argument.get(ev, oracle)?);
            }
            ev.apply(oracle, builtin, given).map_err(|fault| fault.at(span))
        }))
    }
}

/// For each argument its parameter, if the call fits and no argument needs to be admitted.
fn plain_places(builtin: Builtin, arguments: &[Argument]) -> Option<[usize; MOST_PARAMETERS]> {
    let signature = Some(builtin.signature())
        .filter(|own| builtin.takes() == Takes::Parameters && own.parameters.len() <= MOST_PARAMETERS)?;
    let Binding::Parameters(given) = signature.bind(builtin.name(), arguments).ok()? else { return None };
    let mut places = [0; MOST_PARAMETERS];
    for (place, argument) in given.into_iter().enumerate() {
        if let Some(argument) = argument {
            places[argument] = (signature.parameters[place].kind == Kind::Any).then_some(place)?;
        }
    }
    Some(places)
}

impl Evaluator {
    pub(super) fn call_builtin(&mut self, oracle: Lent, builtin: Builtin, call: &Call) -> Result<Value> {
        let start = self.push_all(oracle, &call.arguments)?;
        let (name, written) = (builtin.name(), self.stack.split_off(start));
        match builtin.takes() {
            Takes::Several if written.len() > 1 && !call.has_names => {
                return self.fold_several(oracle, builtin, &written);
            }
            Takes::Several
                if let (Builtin::Min | Builtin::Max, [items @ .., key]) = (builtin, &written[..])
                    && let [others @ .., (Some(last), _)] = &call.labels[..]
                    && &**last == "key"
                    && others.len() > 1
                    && others.iter().all(|(name, _)| name.is_none()) =>
            {
                let items = self.heap.list(items)?;
                return self.by_key(oracle, builtin, items, *key);
            }
            Takes::Columns if builtin == Builtin::Print && !call.has_names => {
                return self.request_with(
                    oracle,
                    ReportKind::Print,
                    &written.into_iter().map(Some).collect::<Vec<_>>(),
                );
            }
            Takes::Columns | Takes::Column => {
                let fault = Fault::new(format!("`{name}` needs clauses, and must be called by its name"));
                return Err(fault.hint(format!("write `{name}(grundy(nim(n)) for n in 0..9)`")));
            }
            _ => {}
        }
        if let Class::Report(kind) = builtin.class() {
            let mut given = vec![None; builtin.signature().parameters.len()];
            self.supply(oracle, builtin, call, &written, &mut given)?;
            return self.request_with(oracle, kind, &given);
        }
        let mut given = [None; MOST_PARAMETERS];
        self.supply(oracle, builtin, call, &written, &mut given)?;
        self.apply(oracle, builtin, given)
    }

    /// Matches the arguments, as they were written, to the parameters.
    fn supply(
        &mut self,
        oracle: Lent,
        builtin: Builtin,
        call: &Call,
        written: &[Value],
        given: &mut [Option<Value>],
    ) -> Result<()> {
        let (name, signature) = (builtin.name(), builtin.signature());
        if let Binding::Parameters(places) = signature.bind_names(name, &call.labels)? {
            for ((given, parameter), place) in given.iter_mut().zip(&signature.parameters).zip(places) {
                let Some(place) = place else { continue };
                let admitted = self.admit(oracle, name, signature, parameter, written[place]);
                *given = Some(admitted.map_err(|fault| fault.at(call.labels[place].1))?);
            }
        }
        Ok(())
    }

    /// The kept value of a built-in, whose arguments are in the order of its parameters.
    pub fn apply_builtin(&mut self, oracle: Lent, builtin: Builtin, arguments: &[Value]) -> Result<Value> {
        let given = std::array::from_fn(|place| arguments.get(place).copied());
        self.guarded(|ev| ev.apply(oracle, builtin, given).and_then(|value| ev.heap.keep(value)))
    }

    pub(super) fn apply(&mut self, oracle: Lent, builtin: Builtin, arguments: Supplied) -> Result<Value> {
        let mut given = Given { ev: self, oracle, builtin, all: &arguments, arguments: arguments.iter() };
        match builtin.class() {
            Class::Arithmetic
                if let (Some(Value::Int(a)), Value::Int(b)) =
                    (arguments[0], arguments[1].unwrap_or(Value::Int(0)))
                    && let Some(result) = builtin.on_numbers(a, b) =>
            {
                Ok(if builtin.result() == Type::Truth { (result != 0).into() } else { Value::Int(result) })
            }
            Class::Function | Class::Arithmetic => call_function(given),
            Class::Enumeration => call_enumeration(&mut given)?.stored(self),
            Class::Fold(_) => match (given.next()?, given.optional()?) {
                (items, Some(key)) => self.by_key(oracle, builtin, items, key),
                (items, None) => self.fold(oracle, builtin, items),
            },
            Class::Question(kind) => {
                let game = given.next()?;
                let (player, play) = self.turn(arguments[1], arguments[2])?;
                self.ask(oracle, Question { kind, play, player }, game, None)
            }
            Class::Reading => Err(super::files::called_indirectly(builtin)),
            Class::Report(kind) => {
                let mut given = arguments.to_vec();
                given.resize(builtin.signature().parameters.len(), None);
                self.request_with(oracle, kind, &given)
            }
        }
    }

    /// The play that an admitted argument names.
    pub fn play(&self, argument: Option<Value>) -> Play {
        match argument.and_then(|argument| self.choice(&Play::NAMES, argument)) {
            Some(1..) => Play::Misere,
            _ => Play::Normal,
        }
    }

    /// The player and the play that two admitted arguments name. Without a player, the first may be the play.
    pub fn turn(&self, first: Option<Value>, second: Option<Value>) -> Result<(Option<Player>, Play)> {
        let player = first.and_then(|first| self.choice(&Player::NAMES, first)).map(|own| Player::BOTH[own]);
        if player.is_none() && first.is_some() && second.is_some() {
            return Err(
                Fault::new("the play is given twice").hint("write `left` or `right` before it, or nothing")
            );
        }
        Ok((player, self.play(second.or(first))))
    }

    fn request_with(&mut self, oracle: Lent, kind: ReportKind, given: &[Option<Value>]) -> Result<Value> {
        let kept = given.iter().map(|argument| argument.map(|value| self.heap.keep(value)).transpose());
        let kept = kept.collect::<Result<_>>()?;
        self.request(oracle, kind, Request::Arguments(kept))
    }
}
