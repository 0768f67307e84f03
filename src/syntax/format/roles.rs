//! What the grammar makes of each token, as far as spacing depends on it.

use pest::Parser;

use crate::diagnostic::SourceId;
use crate::limits::with_stack;
use crate::syntax::layout::{self, Chunk};
use crate::syntax::tokens::{self, Lexeme, TokenKind};
use crate::syntax::{KalmarGrammar, Rule};

/// A token or a comment.
pub struct Part<'a> {
    pub token: Lexeme<'a>,
    pub role: Role,
    pub starts_statement: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// The sign of `-a` or `±a`.
    Prefix,
    /// The bracket of `f(x)` or `xs[i]`.
    Suffix,
    /// The dots of a range or a field, or the slash of a choice.
    Joint,
    /// The sign in `7/2`, `lego(s/m)` or `lego(h<=2)`, which is usual with spaces and without.
    Free,
    /// The `if` that has a `then`.
    Conditional,
    /// The `{` of a body.
    Body,
}

impl PartialEq for Part<'_> {
    fn eq(&self, other: &Self) -> bool {
        let reading = |part: &Self| (part.token.kind, part.role, part.starts_statement);
        self.token.text.trim_end() == other.token.text.trim_end() && reading(self) == reading(other)
    }
}

/// All the parts of a text that has no mistakes.
pub fn parts(text: &str, source: SourceId) -> Vec<Part<'_>> {
    let plain = |token| Part { token, role: Role::Plain, starts_statement: false };
    let mut parts: Vec<_> = tokens::scan(text).map(plain).collect();
    let code: Vec<_> = tokens::code(text).collect();
    with_stack(|| mark(&layout::cut(&code, text, source), text, &mut parts));
    parts
}

fn mark(chunks: &[Chunk], text: &str, parts: &mut [Part]) {
    let index = |parts: &[Part], offset| parts.partition_point(|part| part.token.start() < offset);
    for chunk in chunks {
        let (first, last) = (chunk.tokens[0], chunk.tokens[chunk.tokens.len() - 1]);
        parts[index(parts, first.start())].starts_statement = true;
        let pairs = KalmarGrammar::parse(chunk.rule(), &text[first.start()..last.end()]);
        for pair in pairs.into_iter().flat_map(|pairs| pairs.flatten()) {
            let span = pair.as_span();
            let own = index(parts, first.start() + span.start())..index(parts, first.start() + span.end());
            let mut own = parts[own].iter_mut().filter(|part| part.token.kind != TokenKind::Comment);
            let (part, role) = match (pair.as_rule(), pair.as_str()) {
                (Rule::minus | Rule::plus_minus, _) => (own.next(), Role::Prefix),
                (Rule::call | Rule::index | Rule::parameters, _) => (own.next(), Role::Suffix),
                (Rule::collection, _) => (own.nth(1), Role::Suffix),
                (Rule::dots | Rule::field, _) | (Rule::infix, ".." | "..<") => (own.next(), Role::Joint),
                (Rule::infix, "/") => (own.next(), Role::Free),
                (Rule::argument, _) => {
                    (own.nth(1).filter(|sign| matches!(sign.token.text, "<=" | "≤")), Role::Free)
                }
                (Rule::conditional, _) => (own.next(), Role::Conditional),
                (Rule::body, _) => (own.next(), Role::Body),
                (Rule::choice, _) => {
                    own.skip(1).step_by(2).for_each(|slash| slash.role = Role::Joint);
                    continue;
                }
                _ => continue,
            };
            part.into_iter().for_each(|part| part.role = role);
        }
        mark(&chunk.body, text, parts);
    }
}
