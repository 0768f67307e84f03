//! Values as short source that evaluates to them.

use super::{Heap, RulesetId, Slice, Value};
use crate::diagnostic::Result;
use crate::ir::{ExprKind, Kind, Name, Parameter, Program, Signature};
use crate::limits::{Limits, with_stack};
use crate::theory::Compound;

pub struct Printer<'a> {
    pub heap: &'a Heap,
    pub program: &'a Program,
    /// Names that the user has defined. They cannot serve as bare choice words, or as aliases.
    pub is_taken: &'a dyn Fn(&str) -> bool,
    pub limits: &'a mut Limits,
    /// Printing stops once it has this many bytes.
    pub room: usize,
    pub out: String,
}

/// How tightly an expression holds together: it needs brackets beside any tighter operator.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grip {
    As,
    Selective,
    Conjunctive,
    Sum,
    Call,
}

impl Printer<'_> {
    pub fn print(mut self, value: Value) -> Result<String> {
        self.value(value)?;
        if self.out.len() > self.room {
            self.out.truncate(self.out.floor_char_boundary(self.room));
            self.out.push('…');
        }
        Ok(self.out)
    }

    fn value(&mut self, value: Value) -> Result<()> {
        let heap = self.heap;
        match value {
            Value::Int(number) => self.out += &number.to_string(),
            Value::Inf => self.out += "inf",
            Value::False => self.out += "false",
            Value::True => self.out += "true",
            Value::Text(text) => {
                self.limits.tick(text.len() as u64)?;
                self.out += &format!("\"{}\"", heap.string(text));
            }
            Value::List(_) | Value::Packed(_) | Value::Range(_) => self.list("[", heap.iter(value), "]")?,
            Value::Set(_) | Value::Bits(_) => self.list("{", heap.iter(value), "}")?,
            Value::EMPTY => self.out += "empty",
            Value::Atom(_) | Value::Compound(_) => self.position(value, Grip::As, true)?,
            Value::Ruleset(id) => {
                self.ruleset(id)?;
                self.mark(heap.ruleset(id).mark);
            }
            Value::Family(id) => self.out += &self.program.games[id.0].name,
            Value::Function(id) => self.out += &self.program.functions[id.0].name,
            Value::Builtin(builtin) => self.out += builtin.name(),
            Value::Report(_) => self.out += "<report>",
        }
        Ok(())
    }

    /// Writes the items between two brackets, as far as there is room.
    fn joined<T>(
        &mut self,
        [open, between, close]: [&str; 3],
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.out += open;
        with_stack(|| {
            for (index, item) in items.into_iter().enumerate() {
                if self.out.len() > self.room {
                    break;
                }
                self.limits.tick(1)?;
                self.out += if index > 0 { between } else { "" };
                write(self, item)?;
            }
            self.out += close;
            Ok(())
        })
    }

    fn list(&mut self, open: &str, items: impl IntoIterator<Item = Value>, close: &str) -> Result<()> {
        self.joined([open, ", ", close], items, Self::value)
    }

    /// Marks are left out inside a compound that shows its one mark for all its pieces.
    fn position(&mut self, position: Value, beside: Grip, shows_marks: bool) -> Result<()> {
        let mark = self.common_mark(position).filter(|_| shows_marks);
        let grip = match position {
            _ if mark.is_some() => Grip::As,
            Value::Compound(pieces) => grip_of(pieces.kind()),
            _ => Grip::Call,
        };
        self.out += if grip < beside { "(" } else { "" };
        match (position, self.heap.parts(position)) {
            _ if mark.is_some() => self.position(position, Grip::Call, false)?,
            (Value::Compound(pieces), _) => self.compound(pieces, shows_marks)?,
            (_, Some((id, arguments))) => {
                self.ruleset(id)?;
                self.arguments(&self.heap.ruleset(id).game.position, &arguments)?;
            }
            (Value::EMPTY, None) => self.out += "0",
            _ => self.out += "…",
        }
        self.mark(mark);
        self.out += if grip < beside { ")" } else { "" };
        Ok(())
    }

    /// The mark that one `as` after the whole position would give it.
    fn common_mark(&self, position: Value) -> Option<Compound> {
        let mark = |piece| self.heap.parts(piece).and_then(|(id, _)| self.heap.ruleset(id).mark);
        let Value::Compound(pieces) = position else { return mark(position) };
        let kind = Some(pieces.kind());
        kind.filter(|_| {
            self.heap.items(pieces).iter().all(|&piece| piece == Value::EMPTY || mark(piece) == kind)
        })
    }

    fn mark(&mut self, mark: Option<Compound>) {
        if let Some(kind) = mark {
            self.out += " as ";
            self.out += kind.name();
        }
    }

    fn compound(&mut self, compound: Slice, shows_marks: bool) -> Result<()> {
        let mut pieces = self.heap.pieces(Value::Compound(compound));
        // `0 + 0 + g` would add the two numbers first.
        pieces.sort_by_key(|&piece| piece == Value::EMPTY);
        let kind = compound.kind();
        let (open, between, close, beside) = match kind.operator() {
            Some(operator) => (String::new(), format!(" {operator} "), "", grip_of(kind)),
            None => (format!("compound({}, [", self.word(kind.name())), ", ".to_owned(), "])", Grip::As),
        };
        self.joined([&open, &between, close], pieces, |printer, piece| {
            printer.position(piece, beside, shows_marks)
        })
    }

    fn word(&self, choice: &str) -> String {
        if choice.split('/').all(self.is_taken) { format!("\"{choice}\"") } else { choice.to_owned() }
    }

    fn ruleset(&mut self, id: RulesetId) -> Result<()> {
        let ruleset = self.heap.ruleset(id);
        let alias: Option<&Name> = self.heap.alias(id).filter(|alias| !(self.is_taken)(alias));
        self.out += alias.unwrap_or(&ruleset.game.name);
        match ruleset.game.rules.as_ref().filter(|_| alias.is_none()) {
            Some(rules) => self.arguments(rules, &self.heap.iter(ruleset.arguments).collect::<Vec<_>>()),
            None => Ok(()),
        }
    }

    /// A bound, or a parameter after the `;`, is left out where it has its default.
    fn arguments(&mut self, signature: &Signature, arguments: &[Value]) -> Result<()> {
        let by_name = signature.semicolon.unwrap_or(usize::MAX);
        let mut is_named = false;
        let mut shown = vec![];
        for (index, (parameter, &argument)) in signature.parameters.iter().zip(arguments).enumerate() {
            let is_optional = index >= by_name || parameter.kind == Kind::Bound;
            is_named |= is_optional;
            if !(is_optional && is_default(parameter, argument)) {
                shown.push((parameter, argument, is_named));
            }
        }
        // Before a `;`, a call gives all by position or none.
        let open = signature.parameters.iter().take(by_name);
        let all_named = signature.semicolon.is_some() && open.clone().any(|p| p.kind == Kind::Bound);
        self.joined(["(", ", ", ")"], shown, |printer, (parameter, argument, is_named)| {
            if is_named || all_named {
                printer.out += &parameter.name;
                printer.out += if parameter.kind == Kind::Bound { "<=" } else { " = " };
            }
            match (&parameter.kind, argument) {
                (Kind::Choice(_), Value::Text(text)) => {
                    printer.out += &printer.word(&printer.heap.string(text))
                }
                (Kind::Game, Value::EMPTY) => printer.out += "0",
                _ => printer.value(argument)?,
            }
            Ok(())
        })
    }
}

fn grip_of(kind: Compound) -> Grip {
    match kind {
        Compound::Selective => Grip::Selective,
        Compound::Conjunctive => Grip::Conjunctive,
        Compound::Disjunctive => Grip::Sum,
        _ => Grip::Call,
    }
}

fn is_default(parameter: &Parameter, argument: Value) -> bool {
    match parameter.default.as_ref().map(|default| &default.kind) {
        Some(ExprKind::Number(number)) => argument == Value::Int(*number),
        Some(ExprKind::Inf) => argument == Value::Inf,
        Some(ExprKind::Bool(truth)) => argument == Value::from(*truth),
        _ => false,
    }
}
