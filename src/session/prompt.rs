//! What the prompt needs of a session. None of it is a promise.

use rustc_hash::FxHashSet;

use super::{Session, Tally};
use crate::diagnostic::{Diagnostic, Fault, SourceId, Span, printable};
use crate::io::Output;
use crate::ir::{Builtin, GameId, Meaning};
use crate::lower::About;
use crate::syntax::{self, RESERVED, tree::StatementKind};
use crate::theory::{Compound, Play};
use crate::value::{Heap, Value};

/// A name that is in scope, for help and completion.
pub struct Definition {
    pub name: String,
    /// Such as `game nim(n)`, or `let N = 5`.
    pub head: String,
    pub help: String,
    /// The part of the library that it belongs to; `None` for the user's own.
    pub topic: Option<&'static str>,
}

/// The words that mean something without a definition.
pub fn words() -> impl Iterator<Item = &'static str> {
    RESERVED.into_iter().chain(Compound::NAMES).chain(Play::NAMES)
}

#[doc(hidden)]
impl Session {
    /// The user's definitions, then the library's.
    pub fn names(&self) -> Vec<Definition> {
        self.scope.names(&self.solver.program).into_iter().map(|about| self.definition(about)).collect()
    }

    /// A definition as it was written, with the private functions of the library that it calls.
    pub fn source_of(&self, name: &str) -> Option<String> {
        let About { span, help, .. } = self.scope.lookup(name, &self.solver.program)?;
        let mut spans = vec![span?];
        if spans[0].in_prelude() {
            self.add_private_functions(&mut spans);
        }
        let help: String = help.lines().map(|line| format!("## {line}\n")).collect();
        let sources: Vec<_> = spans.iter().map(|&span| self.solver.sources.snippet(span)).collect();
        Some(help + &sources.join("\n\n"))
    }

    /// Like [`Self::run`], but in place of the earlier entries with the names in `replaced`: what they
    /// defined is gone, unless this one is refused before it runs. A remark names each `let` that is left
    /// with the old rules of a game.
    pub fn revise(&mut self, name: &str, text: &str, replaced: &[String]) -> Result<(), Diagnostic> {
        self.solver.limits.start();
        let (games, scope, before) = (self.games(), self.scope.clone(), self.meanings());
        let (program, sources) = (&mut self.solver.program, &self.solver.sources);
        let gone =
            self.scope.retract(|source| replaced.iter().any(|old| old == sources.name(source)), program);
        let meanings = self.meanings();
        let entry = self.lower(name, text).map_err(|faults| {
            self.scope = scope;
            self.solver.program.globals.iter_mut().zip(before).for_each(|(global, old)| global.meaning = old);
            let fault = Fault::new(format!("{name} was not loaded: the earlier definitions stay"));
            self.diagnostic(faults.into_iter().chain((!gone.is_empty()).then_some(fault)))
        })?;
        if !gone.is_empty() {
            gone.into_iter().for_each(|global| self.solver.unset_constant(global));
            self.solver.forget();
        }
        let result = self.perform(&entry, &meanings, &mut Tally::default());
        let remarked = self
            .outdated(&(&games - &self.games()))
            .into_iter()
            .try_for_each(|remark| self.solver.say(Output::Remark(printable(&remark))));
        result.and(remarked.map_err(|fault| self.diagnostic([fault])))
    }
}

impl Session {
    fn definition(&self, About { name, meaning, global, help, span, head, is_users }: About) -> Definition {
        let topic = match meaning {
            _ if is_users => None,
            Meaning::Builtin(builtin) => Some(builtin.topic()),
            Meaning::Empty => Some(Builtin::Outcome.topic()),
            _ => Some("Games and boards"),
        };
        let head = match (self.solver.constant(global), span) {
            (Some(_), Some(span)) if !is_users => self.solver.sources.one_line(span),
            (Some(value), _) => format!("let {name} = {}", self.solver.brief(value)),
            // The head of `file.name` has only the name that its own file gives it.
            _ => head.replacen(
                &format!(" {}", name.rsplit('.').next().unwrap_or(&name)),
                &format!(" {name}"),
                1,
            ),
        };
        Definition { name: name.to_string(), head, help, topic }
    }

    fn add_private_functions(&self, spans: &mut Vec<Span>) {
        let text = self.solver.sources.text(SourceId::PRELUDE);
        let statements = syntax::parse(text, SourceId::PRELUDE).statements;
        let private = |word: &str| {
            statements.iter().find(|statement| {
                matches!(&statement.kind, StatementKind::Function(function) if *function.name.text == *word)
                    && syntax::help_above(text, statement.span.start as usize).is_empty()
            })
        };
        let mut next = 0;
        while let Some(source) = spans.get(next).map(|span| &text[span.bytes()]) {
            for called in syntax::tokens(source).into_iter().filter_map(|(bytes, _)| private(&source[bytes]))
            {
                if !spans.contains(&called.span) {
                    spans.push(called.span);
                }
            }
            next += 1;
        }
    }

    /// The games that have a name.
    fn games(&self) -> FxHashSet<GameId> {
        let names = self.scope.names(&self.solver.program).into_iter();
        names
            .filter_map(|about| if let Meaning::Game(id) = about.meaning { Some(id) } else { None })
            .collect()
    }

    /// A remark for each of the user's `let`s that holds one of these games.
    fn outdated(&self, games: &FxHashSet<GameId>) -> Vec<String> {
        let lets = self.scope.names(&self.solver.program).into_iter();
        let lets = lets.filter(|about| about.is_users && !games.is_empty());
        lets.filter_map(|About { name, global, .. }| {
            let game = game_in(&self.solver.heap, self.solver.constant(global)?, games)?;
            let game = &self.solver.program.games[game.0].name;
            Some(format!("note: `{name}` keeps the old rules of `{game}`, until its `let` is entered again"))
        })
        .collect()
    }
}

/// One of the games that occurs anywhere in a kept value.
fn game_in(heap: &Heap, value: Value, games: &FxHashSet<GameId>) -> Option<GameId> {
    let (mut open, mut seen) = (vec![value], FxHashSet::default());
    while let Some(value) = open.pop() {
        let inner = match value {
            Value::Family(game) if games.contains(&game) => return Some(game),
            Value::Ruleset(id) => vec![Value::Family(heap.ruleset(id).id), heap.ruleset(id).arguments],
            Value::Atom(_) => {
                heap.parts(value).map_or(vec![], |(id, rest)| [vec![Value::Ruleset(id)], rest].concat())
            }
            Value::Compound(_) => heap.pieces(value),
            Value::List(_) | Value::Set(_) => heap.iter(value).filter(|item| item.int().is_none()).collect(),
            _ => vec![],
        };
        open.extend(inner.into_iter().filter(|&value| seen.insert(value)));
    }
    None
}
