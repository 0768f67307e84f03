//! Arithmetic, and the operators on collections and positions.

use super::code::{Code, Compiler, Role};
use super::{Host, Machine};
use crate::diagnostic::{Fault, Result, Span, nearest};
use crate::ir::{Binary, Expr};
use crate::theory::{Compound, number};
use crate::value::{Sort, Value};

impl Binary {
    /// The result on two finite numbers, unless that is an error.
    #[inline(always)]
    pub fn on_numbers(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => (number::remainder(a, b)? == 0).then(|| a.checked_div(b))?,
            Self::FloorDivide => number::floor_divide(a, b),
            Self::Remainder => number::remainder(a, b),
            Self::Power => number::power(a, b),
            Self::KsSum => number::ks_sum(a, b),
            Self::BitOr => Some(a | b),
            Self::Xor => Some(a ^ b),
            Self::BitAnd => Some(a & b),
            Self::ShiftLeft => number::shift_left(a, b),
            Self::ShiftRight => (b >= 0).then(|| a >> b.min(63)),
            Self::Select | Self::Conjoin | Self::Join => None,
        }
    }

    /// The compound that it makes of positions.
    pub fn compound(self) -> Option<Compound> {
        Compound::ALL.into_iter().find(|kind| kind.operator() == Some(self.symbol()))
    }
}

impl<H: Host> Compiler<'_, H> {
    pub fn binary(&mut self, operator: Binary, left: &Expr, right: &Expr, role: Role) -> Result<Code<H>> {
        let role = if operator.compound().is_some() { role.of_pieces() } else { Role::Value };
        let (spans, left, right) =
            ([left.span, right.span], self.in_role(left, role)?, self.in_role(right, role)?);
        if let (Some(Value::Int(a)), Some(Value::Int(b))) = (left.constant(), right.constant())
            && let Some(result) = operator.on_numbers(a, b)
        {
            return Ok(Code::Constant(Value::Int(result)));
        }
        // Each operator gets a closure of its own, so that none has to look at which it is.
        macro_rules! closures {
            ($($name:ident)*) => {
                match operator {
                    $(Binary::$name => Code::run(move |m| {
                        let (a, b) = (left.get(m)?, right.get(m)?);
                        if let (Value::Int(a), Value::Int(b)) = (a, b)
                            && let Some(result) = Binary::$name.on_numbers(a, b)
                        {
                            return Ok(Value::Int(result));
                        }
                        m.operate(Binary::$name, a, b, &spans)
                    }),)*
                }
            };
        }
        Ok(
            closures!(Select Conjoin BitOr Xor BitAnd ShiftLeft ShiftRight Add Join Subtract KsSum Multiply Divide FloorDivide Remainder Power),
        )
    }

    pub fn negate(&mut self, operand: &Expr, span: Span) -> Result<Code<H>> {
        let operand = self.expr(operand)?;
        if let Some(negated) = operand.constant().and_then(|value| value.int()?.checked_neg()) {
            return Ok(Code::Constant(Value::Int(negated)));
        }
        Ok(Code::run(move |m| {
            let value = operand.get(m)?;
            let negated = m
                .number("`-`", value)
                .and_then(|number| number.checked_neg().ok_or_else(|| overflow(&format!("-({number})"))));
            negated.map(Value::Int).map_err(|fault| fault.at(span))
        }))
    }
}

#[cold]
pub fn overflow(what: &str) -> Fault {
    Fault::new(format!("overflow: {what} does not fit in 64 bits"))
        .hint("numbers lie between -2 ** 63 and 2 ** 63 - 1")
}

#[cold]
fn infinite(what: &str) -> Fault {
    Fault::new(format!("{what} needs a finite number: there is no arithmetic on `inf`"))
        .hint("`inf` can only be compared; test for it first, as in `if x == inf then ... else ...`")
}

impl<H: Host> Machine<H> {
    #[inline]
    pub fn number(&self, what: &str, value: Value) -> Result<i64> {
        match value {
            Value::Int(number) => Ok(number),
            Value::Inf => Err(infinite(what)),
            other => Err(self.mismatch(what, "a number", other)),
        }
    }

    /// All but the arithmetic that comes out well.
    fn operate(&mut self, operator: Binary, a: Value, b: Value, spans: &[Span; 2]) -> Result<Value> {
        use {Binary::*, Sort::*};
        let result = match (operator, a, b) {
            (Subtract, Value::Bits(a), Value::Bits(b)) => return Ok(Value::Bits(a & !b)),
            (BitOr, Value::Bits(a), Value::Bits(b)) => return Ok(Value::Bits(a | b)),
            (BitAnd, Value::Bits(a), Value::Bits(b)) => return Ok(Value::Bits(a & b)),
            (Xor, Value::Bits(a), Value::Bits(b)) => return Ok(Value::Bits(a ^ b)),
            (Select | Conjoin, Value::Int(0), Value::Int(0)) => return Ok(Value::EMPTY),
            _ => match (operator, a.sort(), b.sort()) {
                (Add | Select | Conjoin, Position | Ruleset, _)
                | (Add | Select | Conjoin, _, Position | Ruleset) => {
                    self.play_together(operator, a, b, spans)
                }
                (Subtract, Set, Set) => self.merge(a, b, |a, b| a && !b),
                (BitOr, Set, Set) => self.merge(a, b, |a, b| a || b),
                (BitAnd, Set, Set) => self.merge(a, b, |a, b| a && b),
                (Xor, Set, Set) => self.merge(a, b, |a, b| a != b),
                (Join, List, List) | (Join | Add, Text, Text) => self.join(a, b),
                (Multiply, List | Text, Number) => self.repeat(a, b),
                (Multiply, Number, Text) => self.repeat(b, a),
                _ => Err(self.misuse(operator, a, b, spans)),
            },
        };
        result.map_err(|fault| fault.at(spans[0].to(spans[1])))
    }

    fn play_together(&mut self, operator: Binary, a: Value, b: Value, spans: &[Span; 2]) -> Result<Value> {
        let kind = match operator {
            Binary::Add => Compound::Disjunctive,
            Binary::Select => Compound::Selective,
            _ => Compound::Conjunctive,
        };
        let a = self.position(a).map_err(|fault| fault.at(spans[0]))?;
        let b = self.position(b).map_err(|fault| fault.at(spans[1]))?;
        self.heap.compound(kind, &[a, b])
    }

    fn merge(&mut self, a: Value, b: Value, wanted: fn(bool, bool) -> bool) -> Result<Value> {
        self.limits.reserve(self.total_length(a, b), 2 * size_of::<Value>(), "a set")?;
        self.heap.merge(a, b, wanted)
    }

    fn total_length(&self, a: Value, b: Value) -> u64 {
        self.heap.len(a).unwrap_or(0) + self.heap.len(b).unwrap_or(0)
    }

    fn join(&mut self, a: Value, b: Value) -> Result<Value> {
        self.limits.reserve(self.total_length(a, b), 2 * size_of::<Value>(), "joining these")?;
        let start = self.stack.len();
        self.stack.extend(self.heap.iter(a).chain(self.heap.iter(b)));
        self.pop_like(a, start)
    }

    fn repeat(&mut self, items: Value, times: Value) -> Result<Value> {
        let (length, times) = (self.heap.len(items).unwrap_or(0), self.number("a repeat", times)?);
        if items.sort() == Sort::List && length != 1 {
            return Err(Fault::new(format!(
                "only a list of one item repeats, as in `[x] * n`; this has {length}"
            ))
            .hint("to scale a pair write `(k * x, k * y)`; to repeat a list, `[x for i in 1..n, x in xs]`"));
        }
        let Ok(times) = u64::try_from(times) else {
            return Err(Fault::new(format!("cannot repeat a negative number of times: {times}"))
                .hint("write `max(0, n)`"));
        };
        let count = length.saturating_mul(times);
        self.limits.reserve(count, 2 * size_of::<Value>(), &format!("a repeat of {count} items"))?;
        let (start, once) = (self.stack.len(), self.heap.iter(items).collect::<Vec<_>>());
        self.stack.extend(once.iter().cycle().take(count as usize));
        self.pop_like(items, start)
    }

    /// Makes a text or a list, whichever `model` is, of what is on the stack from `start` on.
    pub(super) fn pop_like(&mut self, model: Value, start: usize) -> Result<Value> {
        if model.sort() != Sort::Text {
            return self.pop_list(start);
        }
        self.limits.reserve((self.stack.len() - start) as u64, size_of::<Value>(), "a text")?;
        let text = self.heap.letters(&self.stack[start..]);
        self.stack.truncate(start);
        text
    }

    pub(super) fn played_as(&mut self, game: Value, compound: Value) -> Result<Value> {
        let kind = self.compound_named(compound)?;
        match game {
            Value::Ruleset(ruleset) => self.heap.marked(ruleset, kind).map(Value::Ruleset),
            _ => self.position(game).and_then(|position| self.heap.recast(position, kind)),
        }
    }

    pub(super) fn compound_named(&self, name: Value) -> Result<Compound> {
        let Value::Text(text) = name else {
            return Err(self.mismatch("a compound", "its name as a text", name));
        };
        let name = self.heap.string(text);
        Compound::named(&name).ok_or_else(|| {
            Fault::new(format!("there is no compound {}", self.brief(Value::Text(text)))).hint(match nearest(
                &name,
                Compound::NAMES,
            ) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the compounds are {}", Compound::NAMES.join(", ")),
            })
        })
    }

    #[cold]
    fn misuse(&self, operator: Binary, a: Value, b: Value, spans: &[Span; 2]) -> Fault {
        use {Binary::*, Sort::*};
        let (symbol, [left, right]) = (operator.symbol(), spans.map(|span| self.quote(span)));
        let with = |symbol: &str| format!("`{left} {symbol} {right}`");
        let on = |kinds: &str| Fault::new(format!("`{symbol}` does not work on {kinds}"));
        let fault = match (operator, a.sort(), b.sort()) {
            (Conjoin, Number, Number) => Fault::new(
                "`^` is the conjunctive compound of positions, and takes no numbers",
            )
            .hint(format!(
                "for a power write {}, for the nim sum {}, for the lesser `min({left}, {right})`",
                with("**"),
                with("xor")
            )),
            (Select, Number, Number) => {
                Fault::new("`v` is the selective compound of positions, and takes no numbers").hint(format!(
                    "for heaps write `nim({left}) v nim({right})`; KS values combine as {}",
                    with("⊞")
                ))
            }
            (Join, Number, Number) => on("numbers").hint(format!("to add them write {}", with("+"))),
            (_, Number, Number) => match (a, b) {
                (Value::Int(a), Value::Int(b)) => arithmetic_fault(operator, a, b, &with("//")),
                _ => infinite(&format!("`{symbol}`")),
            },
            (Add, List, List) => on("lists")
                .hint(format!("to join them write {}; to add points, `(x + dx, y + dy)`", with("++"))),
            (Subtract, List, List) => on("lists")
                .hint(format!("write `set({left}) - set({right})`, or for points `(x - dx, y - dy)`")),
            (Add | Join | Select, Set, Set) => {
                on("sets").hint(format!("for their union write {}", with("|")))
            }
            (Conjoin, Set, Set) => on("sets").hint(format!("write {} or {}", with("&"), with("xor"))),
            (BitOr | Select, Truth, Truth) => on("truth values").hint(format!("write {}", with("or"))),
            (BitAnd | Conjoin, Truth, Truth) => on("truth values").hint(format!("write {}", with("and"))),
            (Xor, Truth, Truth) => on("truth values").hint(format!("write `({left}) != ({right})`")),
            (_, first, second) => {
                on(&format!("{} and {}", first.name(), second.name())).hint(match (operator, first, second) {
                    (_, Truth, _) | (_, _, Truth) => {
                        "a truth value is never a number: write `if t then 1 else 0`, or `count(...)`"
                            .to_owned()
                    }
                    (Multiply, Number, Position) => {
                        format!("for so many copies write `sum([{right}] * {left})`")
                    }
                    (Multiply, Position, Number) => {
                        format!("for so many copies write `sum([{left}] * {right})`")
                    }
                    (Multiply, Number, List) => {
                        format!("write `{right} * {left}`; only a list of one item repeats")
                    }
                    (_, Position, _) | (_, _, Position) => {
                        "positions combine by `+`, `^` and `v`; for numbers take `grundy(g)` or `ks(g)`"
                            .to_owned()
                    }
                    (Add | Join, List, _) => format!("to append an item write `{left} ++ [{right}]`"),
                    (Add | Join, _, List) => format!("to put an item in front write `[{left}] ++ {right}`"),
                    (Add | BitOr, Set, Number) => format!("to add an item write `{left} | {{{right}}}`"),
                    (Subtract, Set, Number) => format!("to remove an item write `{left} - {{{right}}}`"),
                    (_, Set, List) | (_, List, Set) => {
                        "`set(xs)` makes a set of a list, and `list(s)` a list of a set".to_owned()
                    }
                    (_, Text, _) | (_, _, Text) => {
                        "`text(n)` makes a text of a number, and `number(t)` a number of a text".to_owned()
                    }
                    (_, Function | Family | Ruleset, _) | (_, _, Function | Family | Ruleset) => {
                        "call it with its arguments".to_owned()
                    }
                    _ => format!("`{symbol}` takes two numbers"),
                })
            }
        };
        let (a, b) = (self.brief(a), self.brief(b));
        if (&a, &b) == (&left, &right) { fault } else { fault.label(format!("{a} {symbol} {b}")) }
    }
}

fn arithmetic_fault(operator: Binary, a: i64, b: i64, rounded: &str) -> Fault {
    match operator {
        Binary::Divide | Binary::FloorDivide | Binary::Remainder if b == 0 => {
            Fault::new("division by zero").hint("test the divisor first, with `if` or `where`")
        }
        Binary::Divide if b != -1 => Fault::new(format!("{a} / {b} does not come out whole"))
            .hint(format!("to round down write {rounded}")),
        Binary::Power if b < 0 => Fault::new(format!("the exponent {b} is negative"))
            .hint("there are only whole numbers; divide with `//`"),
        Binary::ShiftLeft | Binary::ShiftRight if b < 0 => {
            Fault::new(format!("cannot shift by a negative amount: {b}")).hint("shift the other way instead")
        }
        _ => overflow(&format!("{a} {} {b}", operator.symbol())),
    }
}
