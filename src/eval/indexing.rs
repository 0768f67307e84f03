//! Items, slices and fields.

use super::code::{Code, Compiler};
use super::{Host, Machine};
use crate::diagnostic::{Fault, Result, Span, counted, nearest};
use crate::ir::Expr;
use crate::value::{Sort, Value};

impl<H: Host> Compiler<'_, H> {
    pub fn index(&mut self, of: &Expr, index: &Expr, span: Span) -> Result<Code<H>> {
        let (spans, of, index) = ([of.span, index.span], self.expr(of)?, self.expr(index)?);
        Ok(Code::run(move |m| {
            let (of, index) = (of.get(m)?, index.get(m)?);
            match index.int().and_then(|index| m.heap.item(of, index as u64)) {
                Some(item) => Ok(item),
                None => m.letter(of, index, &spans).map_err(|fault| fault.at(span)),
            }
        }))
    }

    pub fn slice(
        &mut self,
        of: &Expr,
        from: Option<&Expr>,
        to: Option<&Expr>,
        inclusive: bool,
        span: Span,
    ) -> Result<Code<H>> {
        let (place, of) = (of.span, self.expr(of)?);
        let from = from.map_or(Ok(Code::Constant(Value::Int(0))), |from| self.expr(from))?;
        let to = to.map(|to| self.expr(to)).transpose()?;
        Ok(Code::run(move |m| {
            let (of, from, to) = (of.get(m)?, from.get(m)?, to.as_ref().map(|to| to.get(m)).transpose()?);
            let length = m.indexed_length(of, &[place, span]);
            length.and_then(|length| m.slice(of, length, from, to, inclusive)).map_err(|fault| fault.at(span))
        }))
    }
}

impl<H: Host> Machine<H> {
    /// Any index that is not simply an item of a list.
    fn letter(&mut self, of: Value, index: Value, spans: &[Span; 2]) -> Result<Value> {
        let length = self.indexed_length(of, spans)?;
        let index = self.place_in(length, index).map_err(|fault| fault.at(spans[1]))?;
        let Value::Text(text) = of else { return Err(self.mismatch("an index", "a list", of)) };
        self.heap.letters(&[self.heap.items(text)[index as usize]])
    }

    fn indexed_length(&self, of: Value, spans: &[Span; 2]) -> Result<u64> {
        self.heap.len(of).filter(|_| of.sort() != Sort::Set).ok_or_else(|| {
            let [name, index] = spans.map(|span| self.quote(span));
            let fault = Fault::new(format!("{} has no index: only lists and texts do", of.sort().name()));
            fault.hint(match of.sort() {
                Sort::Set => format!("write `list({name})[...]`, which has the items in ascending order"),
                Sort::Function | Sort::Family | Sort::Ruleset => {
                    format!("a call takes round brackets: `{name}({index})`")
                }
                Sort::Position => {
                    format!("read a parameter by its name, as in `{name}.n`, or take `pieces({name})`")
                }
                _ => format!("`{name}` is {}", self.brief(of)),
            })
        })
    }

    /// An index among so many items.
    pub(super) fn place_in(&self, length: u64, index: Value) -> Result<u64> {
        let index = self.number("an index", index)?;
        u64::try_from(index).ok().filter(|&index| index < length).ok_or_else(|| {
            let fault = Fault::new(format!("index {index} is out of range for {}", counted(length, "item")));
            fault.hint(match length {
                0 => "test `len(xs) > 0` first".to_owned(),
                _ if index < 0 => {
                    "indices do not count from the end: write `last(xs)` or `xs[len(xs) - 1]`".to_owned()
                }
                _ => format!("indices start at 0, so the last is {}", length - 1),
            })
        })
    }

    fn slice(
        &mut self,
        of: Value,
        length: u64,
        from: Value,
        to: Option<Value>,
        inclusive: bool,
    ) -> Result<Value> {
        let from = self.number("a slice", from)?;
        let end = to.map_or(Ok(length as i64), |to| {
            Ok(self.number("a slice", to)?.saturating_add(inclusive.into()))
        })?;
        // `xs[1..-1]` is another language's way to count from the end, and must not pass for empty.
        if from.min(end) < 0 || from.max(end) as u64 > length || inclusive && end == 0 && from > 0 {
            let fault = Fault::new(format!(
                "the slice {from}..<{end} is out of range for {}",
                counted(length, "item")
            ));
            return Err(fault.hint("a slice lies within `0..<len(xs)`, and does not count from the end"));
        }
        let count = (end - from).max(0);
        if let Value::Range(range) = of {
            let [first, step, _] = self.heap.range_parts(range);
            return self.heap.range(first.wrapping_add(from.wrapping_mul(step)), step, count);
        }
        let start = self.stack.len();
        match of {
            Value::List(items) | Value::Text(items) => {
                self.stack.extend_from_slice(&self.heap.items(items)[from as usize..][..count as usize]);
            }
            _ => self.stack.extend(self.heap.iter(of).skip(from as usize).take(count as usize)),
        }
        self.pop_like(of, start)
    }

    pub(super) fn field(&mut self, of: Value, name: &str) -> Result<Value> {
        if let Some(report) = self.report(of) {
            return match report.fields().iter().find(|&&field| field == name) {
                Some(field) => match report.field(field, self)? {
                    Self::NOTHING => Err(Fault::new(format!("nothing was found, so there is no `{field}`"))
                        .hint("test the field `found` first")),
                    value => Ok(value),
                },
                None => Err(no_field(
                    &format!("a `{}` report has no field", report.kind()),
                    name,
                    report.fields(),
                )),
            };
        }
        let (ruleset, arguments) = match (of, self.heap.parts(of)) {
            (Value::Ruleset(ruleset), _) => (ruleset, None),
            (_, Some((ruleset, arguments))) => (ruleset, Some(arguments)),
            _ => return Err(self.fieldless(of, name)),
        };
        let ruleset = self.heap.ruleset(ruleset).clone();
        let names = |signature: &crate::ir::Signature| {
            signature.parameters.iter().map(|p| p.name.clone()).collect::<Vec<_>>()
        };
        let (own, rules) = (names(&ruleset.game.position), ruleset.game.rules.as_ref().map_or(vec![], names));
        if let Some(index) = own.iter().position(|own| &**own == name) {
            return match arguments {
                Some(arguments) => Ok(arguments[index]),
                None => self.position(of).and_then(|position| self.field(position, name)),
            };
        }
        let index = rules.iter().position(|own| &**own == name);
        index.and_then(|index| self.heap.item(ruleset.arguments, index as u64)).ok_or_else(|| {
            let names: Vec<_> = own.iter().chain(&rules).map(|name| &**name).collect();
            no_field(&format!("`{}` has no parameter", ruleset.game.name), name, &names)
        })
    }

    #[cold]
    fn fieldless(&self, of: Value, name: &str) -> Fault {
        let (what, hint) = match of {
            Value::Compound(_) => {
                ("a compound", format!("its components have parameters: `[p.{name} for p in pieces(g)]`"))
            }
            Value::EMPTY => ("the game `empty`", "test `g != empty` first".to_owned()),
            _ => (
                of.sort().name(),
                "only positions and reports have fields; there are no methods, so write `f(x)` for `x.f()`"
                    .to_owned(),
            ),
        };
        Fault::new(format!("{what} has no field `{name}`"))
            .label(format!("read from {}", self.brief(of)))
            .hint(hint)
    }
}

fn no_field(lead: &str, name: &str, fields: &[&str]) -> Fault {
    let is_builtin = crate::ir::Builtin::ALL.iter().any(|builtin| builtin.name() == name);
    Fault::new(format!("{lead} `{name}`")).hint(match nearest(name, fields.iter().copied()) {
        _ if is_builtin => format!("`{name}` is a function: write `{name}(...)`"),
        Some(near) => format!("did you mean `{near}`?"),
        None if fields.is_empty() => "it has none".to_owned(),
        None => format!("it has `{}`", fields.join("`, `")),
    })
}
