//! Comparisons and `in`. Two kinds of value do not compare, since `false` would hide a mistake.

use std::cmp::Ordering;

use super::Evaluator;
use super::code::{Code, Compiler};
use super::oracle::Lent;
use crate::diagnostic::{Fault, Result, Span};
use crate::ir::{Comparison, Expr, Name};
use crate::value::{Sort, Value};

impl Comparison {
    /// Whether it holds between two things in this order. Nothing is `in` a thing of its own kind.
    #[inline(always)]
    pub fn holds(self, order: Ordering) -> Option<bool> {
        match self {
            Self::Equal => Some(order.is_eq()),
            Self::NotEqual => Some(order.is_ne()),
            Self::Less => Some(order.is_lt()),
            Self::AtMost => Some(order.is_le()),
            Self::Greater => Some(order.is_gt()),
            Self::AtLeast => Some(order.is_ge()),
            Self::In | Self::NotIn => None,
        }
    }
}

/// One comparison of a chain.
struct Link {
    comparison: Comparison,
    spans: [Span; 2],
    ambiguous: Option<Name>,
}

impl Compiler<'_> {
    pub fn comparison(
        &mut self,
        first: &Expr,
        rest: &[(Comparison, Expr)],
        ambiguous: Option<Name>,
    ) -> Result<Code> {
        if let [(comparison @ (Comparison::In | Comparison::NotIn), items)] = rest
            && let Some(range) = self.range(items, false)?
        {
            let link = Link { comparison: *comparison, spans: [first.span, items.span], ambiguous };
            let item = self.expr(first)?;
            return Ok(Code::run(move |ev, oracle| {
                let item = item.get(ev, oracle)?;
                let near = range.near(ev, oracle, item)?;
                Ok(link.holds_slowly(ev, oracle, item, near)?.into())
            }));
        }
        let mut links = vec![];
        let mut before = first.span;
        for (comparison, next) in rest {
            let spans = [std::mem::replace(&mut before, next.span), next.span];
            links.push((
                Link { comparison: *comparison, spans, ambiguous: ambiguous.clone() },
                self.expr(next)?,
            ));
        }
        let first = self.expr(first)?;
        let [(link, second)] = match <[_; 1]>::try_from(links) {
            Ok(only) => only,
            Err(links) => return Ok(Code::run(move |ev, oracle| chain(ev, oracle, &first, &links))),
        };
        macro_rules! closures {
            ($($name:ident)*) => {
                match link.comparison {
                    $(Comparison::$name => Code::run(move |ev, oracle| {
                        let (a, b) = (first.get(ev, oracle)?, second.get(ev, oracle)?);
                        Ok(link.holds(oracle, Comparison::$name, ev, a, b)?.into())
                    }),)*
                }
            };
        }
        Ok(closures!(Equal NotEqual Less AtMost Greater AtLeast In NotIn))
    }
}

fn chain(ev: &mut Evaluator, oracle: Lent, first: &Code, links: &[(Link, Code)]) -> Result<Value> {
    let mut before = first.get(ev, oracle)?;
    for (link, next) in links {
        let next = next.get(ev, oracle)?;
        if !link.holds(oracle, link.comparison, ev, before, next)? {
            return Ok(Value::False);
        }
        before = next;
    }
    Ok(Value::True)
}

/// Whether both are values, and not both numbers.
fn meets_form(a: Value, b: Value) -> bool {
    a.sort().max(b.sort()) == Sort::Form
}

impl Link {
    #[inline(always)]
    fn holds(
        &self,
        oracle: Lent,
        comparison: Comparison,
        ev: &mut Evaluator,
        a: Value,
        b: Value,
    ) -> Result<bool> {
        if let (Value::Int(a), Value::Int(b)) = (a, b)
            && let Some(truth) = comparison.holds(a.cmp(&b))
        {
            return Ok(truth);
        }
        self.holds_slowly(ev, oracle, a, b)
    }

    fn holds_slowly(&self, ev: &mut Evaluator, oracle: Lent, a: Value, b: Value) -> Result<bool> {
        let result = match &self.ambiguous {
            Some(hint) if a.sort() == Sort::Truth && b.sort() == Sort::Truth => {
                let symbol = self.comparison.symbol();
                let message = format!("`{symbol}` between truth values needs brackets beside `and` or `or`");
                Err(Fault::new(message).label("this can be read in two ways").hint(&**hint))
            }
            _ => ev.compare(oracle, self.comparison, a, b, &self.spans),
        };
        result.map_err(|fault| fault.at(self.spans[0].to(self.spans[1])))
    }
}

impl Evaluator {
    pub(super) fn compare(
        &mut self,
        oracle: Lent,
        comparison: Comparison,
        a: Value,
        b: Value,
        spans: &[Span; 2],
    ) -> Result<bool> {
        match comparison {
            Comparison::Equal => self.equal(oracle, a, b, spans),
            Comparison::NotEqual => Ok(!self.equal(oracle, a, b, spans)?),
            Comparison::In => self.contains(oracle, b, a, spans),
            Comparison::NotIn => Ok(!self.contains(oracle, b, a, spans)?),
            _ if meets_form(a, b) => self.order_forms(comparison, a, b),
            _ if a.sort() != b.sort() => Err(self.two_kinds(a, b, spans)),
            _ if matches!(a.sort(), Sort::Number | Sort::Text) => {
                self.heap.poll()?;
                Ok(comparison.holds(self.heap.order(a, b)) == Some(true))
            }
            _ => Err(self.unordered(comparison, a, spans)),
        }
    }

    fn equal(&mut self, oracle: Lent, a: Value, b: Value, spans: &[Span; 2]) -> Result<bool> {
        match (a.sort(), b.sort()) {
            (Sort::Ruleset, Sort::Position) | (Sort::Position, Sort::Ruleset) => {
                let (a, b) = (self.position(oracle, a)?, self.position(oracle, b)?);
                Ok(self.heap.same(a, b))
            }
            (Sort::Number, Sort::Form) | (Sort::Form, Sort::Number) => {
                let fraction = [a, b].into_iter().find(|side| matches!(side, Value::Fraction(_)));
                fraction.map(|number| self.short("`==`", number)).transpose().map(|_| false)
            }
            (first, second) if first != second => Err(self.two_kinds(a, b, spans)),
            _ if a == b => Ok(true),
            _ if self.heap.same(a, b) => self.heap.poll().map(|()| true),
            _ => {
                self.heap.poll()?;
                let (a, b) = self.heap.first_difference(a, b);
                match (a.sort().min(b.sort()), a.sort().max(b.sort())) {
                    (Sort::Number, Sort::Position) => Err(self.clash(a, b).hint(
                        "write `empty` for the game that has ended, or `value(g)` for a position's value",
                    )),
                    (Sort::Form, Sort::Position) => {
                        Err(self.clash(a, b).hint("write `value(g)` for the value of a position"))
                    }
                    (Sort::Position, Sort::Ruleset) => Err(self
                        .clash(a, b)
                        .hint("in a list or set, write `()` after a ruleset for its position")),
                    _ => Ok(false),
                }
            }
        }
    }

    fn contains(&mut self, oracle: Lent, collection: Value, item: Value, spans: &[Span; 2]) -> Result<bool> {
        let is_there = match (collection, item) {
            (Value::Text(text), Value::Text(part)) => {
                self.limits.tick((text.len() + part.len()) as u64 / 4)?;
                return Ok(self.heap.string(text).contains(&self.heap.string(part)));
            }
            (Value::Text(_), _) => return Err(self.two_kinds(item, collection, spans)),
            (Value::Set(_), _) => self.heap.poll().map(|()| self.heap.set_contains(collection, item))?,
            (Value::Bits(_), _) => self.heap.set_contains(collection, item),
            (Value::Map(map), _) => self.heap.poll().map(|()| self.heap.look_up(map, item).is_some())?,
            (Value::Range(range), _) => self.heap.place_in_range(range, item).is_some(),
            (Value::List(_) | Value::Packed(_), _) => {
                self.limits.tick(self.heap.len(collection).unwrap_or(0) / 4)?;
                self.heap.iter(collection).any(|own| self.heap.same(own, item))
            }
            _ => return Err(self.no_collection("`in`", collection, &self.quote(spans[1]))),
        };
        let looked_at = if let Value::Range(_) = collection { 1 } else { usize::MAX };
        let has = |sort| match collection {
            Value::Set(set) => self.heap.items(set).binary_search_by_key(&sort, |own| own.sort()).is_ok(),
            Value::Map(map) => self.heap.keys(map).binary_search_by_key(&sort, |own| own.sort()).is_ok(),
            _ => self.heap.iter(collection).take(looked_at).any(|own| own.sort() == sort),
        };
        let first = self.heap.iter(collection).next();
        let has_kin =
            || if item.sort().is_short() { has(Sort::Number) || has(Sort::Form) } else { has(item.sort()) };
        match first {
            Some(other) if !is_there && !has_kin() => match item {
                Value::Ruleset(_) if has(Sort::Position) => {
                    let position = self.position(oracle, item)?;
                    self.contains(oracle, collection, position, spans)
                }
                _ => Err(self
                    .two_kinds(item, other, spans)
                    .label(format!("no item is {}", item.sort().name()))),
            },
            _ => Ok(is_there),
        }
    }

    #[cold]
    pub(super) fn clash(&self, a: Value, b: Value) -> Fault {
        let fault = Fault::new(format!("cannot compare {} with {}", a.sort().name(), b.sort().name()));
        fault.label(format!("{} against {}", self.brief(a), self.brief(b)))
    }

    #[cold]
    fn two_kinds(&self, a: Value, b: Value, spans: &[Span; 2]) -> Fault {
        let (lesser, greater) =
            if a.sort() < b.sort() { ((a, spans[0]), (b, spans[1])) } else { ((b, spans[1]), (a, spans[0])) };
        let (first, second) = (self.quote(lesser.1), self.quote(greater.1));
        let is_outcome = |value| matches!(value, Value::Text(text) if ["P", "N", "D", "L", "R"].contains(&&*self.heap.string(text)));
        let mut words = first.split(|c: char| !c.is_alphanumeric() && c != '_');
        let choice = words.find(|word| matches!(*word, "up" | "down") && !is_outcome(greater.0));
        self.clash(a, b).hint(match (lesser.0.sort(), greater.0.sort()) {
            (Sort::Number, Sort::Position | Sort::Ruleset) => {
                format!("write `good({second})` for a win by the player who just moved, `ended({second})` for no moves, or `value({second})`")
            }
            (Sort::Form, Sort::Position | Sort::Ruleset) => format!("write `value({second})`"),
            (Sort::Form, Sort::Text) if let Some(word) = choice => format!("a choice is a text: write `\"{word}\"`, since the bare word is a value"),
            (Sort::Form, Sort::Text) => format!("write `outcome({first})`, or `value({second})` for the value that a text spells"),
            (Sort::Text, Sort::Position) => format!("write `outcome({second})`"),
            (Sort::Number, Sort::Truth) => "a truth value is never a number: test it as it is, or with `not`".to_owned(),
            (Sort::Number | Sort::Truth, Sort::Text) if is_outcome(greater.0) => "an outcome is \"P\", \"N\" or \"D\", or in a partizan game \"L\" or \"R\"".to_owned(),
            (Sort::Number, Sort::Text) => "`number(t)` makes a number of a text, and `text(n)` a text of a number".to_owned(),
            (Sort::List, Sort::Set) => format!("write `set({first})`, or `list({second})`"),
            (Sort::List | Sort::Set, Sort::Map) => format!("take `keys({second})`, `values({second})` or `items({second})`; the empty map is `{{:}}`"),
(Sort::Text, Sort::Board) => format!("write `board({first})`, or for one letter `{second}[x, y]`"),
(Sort::List, Sort::Board) => format!("write `board({first})`, or `rows({second})`"),
            (_, Sort::Function | Sort::Family) => format!("call it: `{second}(...)`"),
            _ => "both sides must be the same kind of value".to_owned(),
        })
    }

    #[cold]
    fn unordered(&self, comparison: Comparison, given: Value, spans: &[Span; 2]) -> Fault {
        let (symbol, [a, b]) = (comparison.symbol(), spans.map(|span| self.quote(span)));
        let (part, whole) =
            if matches!(comparison, Comparison::Less | Comparison::AtMost) { (&a, &b) } else { (&b, &a) };
        self.mismatch(&format!("`{symbol}`"), "numbers or texts", given).hint(match given.sort() {
            Sort::List => format!("item by item, write `all(x {symbol} y for (x, y) in zip({a}, {b}))`; `sort`, `min` and `max` order lists"),
            Sort::Set => format!("for a subset write `{part} - {whole} == {{}}`"),
            Sort::Position => format!("write `value({a}) {symbol} value({b})`, or compare their `grundy` or `ks` values"),
            _ => "only `==` and `!=` compare these".to_owned(),
        })
    }
}
