//! What a session says of its definitions, and of how it solves them.

use super::{Session, Tally};
use crate::diagnostic::{Diagnostic, Location, SourceId, Span, printable};
use crate::ir::{Builtin, Meaning};
use crate::lower::About;
use crate::syntax::tree::{Statement, StatementKind};
use crate::value::Value;
use crate::{prelude, syntax};

/// A name that a [`Session`] knows, for help.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// As an entry writes it: `nim`, or `file.name`.
    pub name: String,
    /// Such as `game nim(n)`, or `let N = 5`.
    pub head: String,
    /// The `##` lines above its definition.
    pub help: String,
    /// The part of the library that it belongs to; `None` for the user's own.
    pub topic: Option<&'static str>,
    /// The definition as it was written, with its help and the private functions of the library that it
    /// calls; `None` for one that is part of the interpreter.
    pub source: Option<String>,
    /// Where the user has defined it.
    pub location: Option<Location>,
    /// For a name of the library, a line that uses it. A short result follows as a comment.
    pub example: Option<&'static str>,
}

impl Session {
    /// The user's definitions, then the library's.
    pub fn definitions(&self) -> Vec<Description> {
        let own = &self.evaluator.definitions;
        let prelude = syntax::parse(own.sources.text(SourceId::PRELUDE), SourceId::PRELUDE).statements;
        own.scope.names(&own.program).into_iter().map(|about| self.describe(about, &prelude)).collect()
    }

    /// The method of each `move` line, for the rulesets that have been asked about. It is for people to
    /// read, and its words may change.
    pub fn plan(&mut self) -> String {
        printable(&self.solving().plan())
    }

    /// Like [`Self::run`], but each bare expression shows the [plan](Self::plan) of the rulesets in it, and
    /// is not solved.
    pub fn show_plan(&mut self, source: &str) -> Result<(), Diagnostic> {
        self.enter("input", source, &mut Tally::new(super::Purpose::Plan))
    }

    fn describe(
        &self,
        About { name, meaning, global, help, span, head, is_users }: About,
        prelude: &[Statement],
    ) -> Description {
        let sources = &self.evaluator.definitions.sources;
        let topic = match meaning {
            _ if is_users => None,
            Meaning::Builtin(builtin) => Some(builtin.topic()),
            Meaning::Empty => Some(Builtin::Outcome.topic()),
            _ if matches!(self.evaluator.definitions.constant(global), Some(Value::Form(_))) => {
                Some(Builtin::Form.topic())
            }
            _ => Some("Games and boards"),
        };
        let head = match (self.evaluator.definitions.constant(global), span) {
            (Some(_), Some(span)) if !is_users => sources.one_line(span),
            (Some(value), _) => format!("let {name} = {}", self.evaluator.brief(value)),
            // The head of `file.name` has only the name that its own file gives it.
            _ => head.replacen(
                &format!(" {}", name.rsplit('.').next().unwrap_or(&name)),
                &format!(" {name}"),
                1,
            ),
        };
        let source = span.map(|span| {
            let spans =
                if span.in_prelude() { self.with_private_functions(span, prelude) } else { vec![span] };
            let help: String = help.lines().map(|line| format!("## {line}\n")).collect();
            help + &spans.into_iter().map(|span| sources.snippet(span)).collect::<Vec<_>>().join("\n\n")
        });
        let location = span.filter(|_| is_users).map(|span| sources.locate(span));
        let example = topic.and_then(|_| prelude::example(&name));
        Description { name: name.to_string(), head, help, topic, source, location, example }
    }

    fn with_private_functions(&self, definition: Span, prelude: &[Statement]) -> Vec<Span> {
        let (text, mut spans) =
            (self.evaluator.definitions.sources.text(SourceId::PRELUDE), vec![definition]);
        let private = |word: &str| {
            prelude.iter().find(|statement| {
                matches!(&statement.kind, StatementKind::Function(function) if *function.name.text == *word)
                    && syntax::help_above(text, statement.span.start as usize).is_empty()
            })
        };
        let mut next = 0;
        while let Some(source) = spans.get(next).map(|span| &text[span.bytes()]) {
            for called in syntax::tokens(source).filter_map(|(bytes, _)| private(&source[bytes])) {
                if !spans.contains(&called.span) {
                    spans.push(called.span);
                }
            }
            next += 1;
        }
        spans
    }
}
