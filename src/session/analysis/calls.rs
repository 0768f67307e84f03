//! The call that a cursor is in. It goes by tokens, since a call that is being typed has no tree.

use std::ops::Range;

use super::{Analysis, Help};
use crate::diagnostic::composed;
use crate::ir::{Meaning, Takes};
use crate::lower::{NameKind, Referent};
use crate::syntax::{self, TokenKind};

/// What a call takes, and which of that the cursor is at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// Such as `game split(least)(n)`.
    pub head: String,
    /// The bytes of `head` that each parameter takes, of the list that is being filled.
    pub parameters: Vec<Range<usize>>,
    /// The index of the one that the argument at the cursor is for.
    pub active: Option<usize>,
    /// The `##` lines above the definition.
    pub help: String,
}

impl Call {
    pub(super) fn parameter(&self, index: usize) -> &str {
        &self.head[self.parameters[index].clone()]
    }
}

impl Analysis<'_> {
    /// The innermost call whose brackets are open at the offset, and whose callee is known.
    ///
    /// ```
    /// let context = kalmar::Context::default();
    /// let call = kalmar::analyse("input", "digits(max(1, 2), ", &context).call(18).unwrap();
    /// assert_eq!(&call.head[call.parameters[call.active.unwrap()].clone()], "base = 10");
    /// ```
    pub fn call(&self, at: usize) -> Option<Call> {
        let first = self.bytes(self.statement_at(at)?.0).start;
        let [first, mut end] = [first, at].map(|at| self.code().partition_point(|own| own.bytes.start < at));
        let cursor = end;
        for _ in 0..syntax::MAX_NESTING {
            end = self.opening(end).filter(|&open| open >= first)?;
            if let Some(call) = self.call_from(end, cursor) {
                return Some(call);
            }
        }
        None
    }

    /// The index of the innermost bracket that is open before the token with this index.
    pub(super) fn opening(&self, index: usize) -> Option<usize> {
        let mut depth = 0;
        (0..index).rev().take_while(|&own| !matches!(self.word(own), "fn" | "let" | "check" | "move")).find(
            |&own| {
                depth += nesting(self.word(own));
                depth > 0
            },
        )
    }

    /// The call that the bracket with this index opens, for a cursor before the token with the index `cursor`.
    pub(super) fn call_from(&self, open: usize, cursor: usize) -> Option<Call> {
        let before = open.checked_sub(1).filter(|_| self.word(open) == "(")?;
        let is_second = self.word(before) == ")";
        let index = if is_second { self.opening(before)?.checked_sub(1)? } else { before };
        let (callee, is_ruleset) = self.callee(index)?;
        let mut lists = parameter_lists(&callee.head);
        let parameters = match (is_second, is_ruleset) {
            (false, false) => lists.into_iter().next()?,
            (true, false) => lists.into_iter().nth(1)?,
            (false, true) => lists.pop()?,
            (true, true) => return None,
        };
        let mut call = Call { head: callee.head, parameters, active: None, help: callee.text };
        let (place, start) = self.argument(open, cursor);
        let is_named = matches!(self.word(start + 1), "=" | "<=" | "≤");
        let is_it = |&own: &usize| is_named && name_of(call.parameter(own)) == composed(self.word(start));
        let (count, named) = (call.parameters.len(), (0..call.parameters.len()).find(is_it));
        let takes_several = match self.context.scope.lookup(self.word(index), &self.context.program) {
            _ if callee.kind == NameKind::Game => count == 1,
            Some(about) if let Meaning::Builtin(builtin) = about.meaning => {
                call.head == about.head && matches!(builtin.takes(), Takes::Several | Takes::Columns)
            }
            _ => false,
        };
        let place = Some(if takes_several { 0 } else { place });
        call.active = named.or(place.filter(|&place| place < count && self.word(start + 1) != "="));
        Some(call)
    }

    /// How many arguments come before the one at the cursor, and the index of its first token.
    fn argument(&self, open: usize, cursor: usize) -> (usize, usize) {
        let (mut place, mut start, mut depth) = (0, open + 1, 0);
        for index in open + 1..cursor {
            match self.word(index) {
                "," | ";" if depth == 0 => (place, start) = (place + 1, index + 1),
                // The commas of clauses part no arguments.
                "for" | "with" if depth == 0 => break,
                word => depth += nesting(word),
            }
        }
        (place, start)
    }

    /// The game or function that the token with this index names, and whether any rule parameters are given already.
    pub(super) fn callee(&self, index: usize) -> Option<(Help, bool)> {
        let (start, before) = (self.code().get(index)?.bytes.start, self.word(index.wrapping_sub(1)));
        let help = match before {
            "game" | "fn" => return None,
            "." => self.visible(&format!("{}.{}", self.word(index.wrapping_sub(2)), self.word(index)))?,
            _ => self.help(start).filter(|help| help.bytes.start == start)?,
        };
        match help.kind {
            NameKind::Game | NameKind::Function => Some((help, self.word(index) == "self")),
            // A ruleset with a name of its own, as in `let kayles = octal("0.77")`.
            NameKind::Constant => {
                let (family, rules) = help.head.split_once('=')?.1.trim().split_once('(')?;
                let family = self.visible(family).filter(|own| own.kind == NameKind::Game)?;
                let is_ruleset = parameter_lists(&family.head).len() == 2 && !rules.contains(")(");
                is_ruleset.then_some((Help { text: help.text, ..family }, true))
            }
            _ => None,
        }
    }

    fn visible(&self, name: &str) -> Option<Help> {
        let name = composed(name);
        let (name, referent) = self.inspection().visible.iter().find(|own| own.0 == name)?;
        let Referent::Global { place, .. } = referent else { return None };
        Some(self.explain(name, referent, *place))
    }
}

fn nesting(word: &str) -> i32 {
    i32::from(matches!(word, "(" | "[" | "{")) - i32::from(matches!(word, ")" | "]" | "}"))
}

/// The bytes of each parameter, in each list of a head.
pub(super) fn parameter_lists(head: &str) -> Vec<Vec<Range<usize>>> {
    let (mut lists, mut depth, mut is_new) = (Vec::<Vec<Range<usize>>>::new(), 0, true);
    for (bytes, _) in syntax::tokens(head) {
        let (word, outer) = (&head[bytes.clone()], depth);
        depth += nesting(word);
        match lists.last_mut() {
            _ if outer == 0 || depth == 0 => {
                lists.extend((depth > 0).then(Vec::new));
                is_new = true;
            }
            _ if depth == 1 && matches!(word, "," | ";") => is_new = true,
            Some(list) if std::mem::take(&mut is_new) => list.push(bytes),
            list => list.and_then(|list| list.last_mut()).into_iter().for_each(|last| last.end = bytes.end),
        }
    }
    lists
}

/// The `h` of `h <= inf`.
pub(super) fn name_of(parameter: &str) -> &str {
    syntax::tokens(parameter).find(|own| own.1 == TokenKind::Name).map_or("", |own| &parameter[own.0])
}
