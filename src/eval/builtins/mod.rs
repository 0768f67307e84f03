//! The functions that are written in Rust.

mod graphs;
mod lists;
mod numbers;

pub use graphs::CheckedGraph;

use super::calls::Call;
use super::code::{Code, Compiler, Role};
use super::{Host, Machine, Question, Request};
use crate::diagnostic::{Fault, Result, Span};
use crate::ir::{Argument, Binding, Builtin, Kind, Takes};
use crate::theory::{Compound, Play};
use crate::value::Value;

/// No built-in with fixed parameters has more.
const MOST_PARAMETERS: usize = 3;

/// For each parameter its argument, if one was given.
type Arguments = [Option<Value>; MOST_PARAMETERS];

impl<H: Host> Compiler<'_, H> {
    pub fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Argument],
        role: Role,
        span: Span,
    ) -> Result<Code<H>> {
        let has_names = arguments.iter().any(|argument| argument.name.is_some());
        match arguments {
            _ if has_names => {}
            [only] if builtin.is_fold() => return self.fold(builtin, &only.value, role, span),
            [_, _, ..] if builtin.takes() == Takes::Several => {
                return self.fold_arguments(builtin, arguments, role, span);
            }
            _ if builtin.is_question()
                && let Some(code) = self.question(builtin, arguments, span)? =>
            {
                return Ok(code);
            }
            _ => {}
        }
        let mut call = self.arguments(arguments, span)?;
        if builtin == Builtin::Compound && role != Role::Value {
            let games =
                arguments.iter().position(|argument| argument.name.as_deref() == Some("games")).unwrap_or(1);
            if let Some(argument) = arguments.get(games) {
                call.arguments[games] = self.pieces(&argument.value, Role::Piece)?;
            }
        }
        let parameters = &builtin.signature().parameters;
        let is_plain =
            builtin.takes() == Takes::Parameters && !has_names && arguments.len() == parameters.len();
        if !is_plain || parameters.iter().any(|parameter| parameter.kind != Kind::Any) {
            return Ok(Code::run(move |m| m.call_builtin(builtin, &call).map_err(|fault| fault.at(span))));
        }
        Ok(Code::run(move |m| {
            let mut given = [None; MOST_PARAMETERS];
            for (given, argument) in given.iter_mut().zip(&call.arguments) {
                *given = Some(argument.get(m)?);
            }
            m.apply(builtin, given).map_err(|fault| fault.at(span))
        }))
    }
}

impl<H: Host> Machine<H> {
    pub(super) fn call_builtin(&mut self, builtin: Builtin, call: &Call<H>) -> Result<Value> {
        let start = self.push_all(&call.arguments)?;
        let mut written = self.stack.split_off(start);
        match builtin.takes() {
            Takes::Several if written.len() > 1 && !call.has_names => {
                return self.fold_several(builtin, &written);
            }
            Takes::Columns if builtin == Builtin::Print && !call.has_names => {
                return self.request_with(builtin, &written.into_iter().map(Some).collect::<Vec<_>>());
            }
            Takes::Columns | Takes::Column => {
                let fault =
                    Fault::new(format!("`{}` needs clauses, and must be called by its name", builtin.name()));
                return Err(fault.hint(format!("write `{}(grundy(nim(n)) for n in 0..9)`", builtin.name())));
            }
            _ => {}
        }
        let signature = builtin.signature();
        let mut given = [None; MOST_PARAMETERS];
        if let Binding::Parameters(places) = signature.bind_names(builtin.name(), &call.labels)? {
            for ((given, parameter), place) in given.iter_mut().zip(&signature.parameters).zip(places) {
                let Some(place) = place else { continue };
                let admitted = self.admit(builtin.name(), signature, parameter, written[place]);
                written[place] = admitted.map_err(|fault| fault.at(call.labels[place].1))?;
                *given = Some(written[place]);
            }
        }
        self.apply(builtin, given)
    }

    fn apply(&mut self, builtin: Builtin, given: Arguments) -> Result<Value> {
        use Builtin::*;
        let [first, second, _] = given.map(|argument| argument.unwrap_or(Value::Inf));
        match builtin {
            Components => self.components(first, second),
            Graph => self.graph(first, second),
            Len | Reverse | Enumerate | Zip | Put | Without | Subsets | Tuples | Partitions => {
                self.on_lists(builtin, given)
            }
            Pieces => {
                let position = self.position(first)?;
                let pieces = self.heap.pieces(position);
                self.limits.tick(pieces.len() as u64)?;
                self.heap.list(&pieces)
            }
            Compound => self.compound(first, second),
            Error => Err(Fault::new(match first {
                Value::Text(text) => self.heap.string(text),
                other => self.brief(other),
            })),
            Table | Plot | Diff | Period | Guess | Explain | Draw | Mllego | Save | Play | Print => {
                self.request_with(builtin, &given[..builtin.signature().parameters.len()])
            }
            _ if builtin.is_question() => {
                let position = self.position(first)?;
                H::answer(self, Question { builtin, play: self.play(given[1]) }, position)
            }
            _ if builtin.is_fold() => self.fold(builtin, first),
            _ => self.on_numbers(builtin, given),
        }
    }

    /// The play that an admitted argument names.
    pub fn play(&self, argument: Option<Value>) -> Play {
        match argument.and_then(|argument| self.choice(&Play::NAMES, argument)) {
            Some(1..) => Play::Misere,
            _ => Play::Normal,
        }
    }

    fn compound(&mut self, rule: Value, games: Value) -> Result<Value> {
        let kind: Compound = self.compound_named(rule)?;
        let games = self.items("`compound`", games)?;
        let games = games.into_iter().map(|game| self.position(game)).collect::<Result<Vec<_>>>()?;
        self.heap.compound(kind, &games)
    }

    fn request_with(&mut self, builtin: Builtin, given: &[Option<Value>]) -> Result<Value> {
        let kept = given
            .iter()
            .map(|argument| argument.map(|value| self.heap.keep(value)).transpose())
            .collect::<Result<_>>()?;
        self.request(builtin, Request::Arguments(kept))
    }
}
