//! Arithmetic, and the operators on collections and positions.

use super::Evaluator;
use super::code::{Code, Compiler};
use super::oracle::Lent;
use crate::diagnostic::{Cause, Fault, Result, Span, nearest};
use crate::ir::{Binary, Expr};
use crate::theory::exact::Whole;
use crate::theory::{Compound, number};
use crate::value::{Copies, Sort, Value};

impl Binary {
    /// The result on two numbers, if it is a whole number that fits in 64 bits too.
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

impl Compiler<'_> {
    pub fn binary(&mut self, operator: Binary, left: &Expr, right: &Expr) -> Result<Code> {
        let (spans, left, right) = ([left.span, right.span], self.expr(left)?, self.expr(right)?);
        if let (Some(Value::Int(a)), Some(Value::Int(b))) = (left.constant(), right.constant())
            && let Some(result) = operator.on_numbers(a, b)
        {
            return Ok(Code::Constant(Value::Int(result)));
        }
        // Each operator gets a closure of its own, so that none has to look at which it is.
        macro_rules! closures {
            ($($name:ident)*) => {
                match operator {
                    $(Binary::$name => Code::run(move |ev, oracle| {
                        let (a, b) = (left.get(ev, oracle)?, right.get(ev, oracle)?);
                        if let (Value::Int(a), Value::Int(b)) = (a, b)
                            && let Some(result) = Binary::$name.on_numbers(a, b)
                        {
                            return Ok(Value::Int(result));
                        }
                        ev.operate(oracle, Binary::$name, a, b, &spans)
                    }),)*
                }
            };
        }
        Ok(
            closures!(Select Conjoin BitOr Xor BitAnd ShiftLeft ShiftRight Add Join Subtract KsSum Multiply Divide FloorDivide Remainder Power),
        )
    }

    pub fn negate(&mut self, operand: &Expr, span: Span) -> Result<Code> {
        let operand = self.expr(operand)?;
        if let Some(number @ (Value::Int(_) | Value::Big(_))) = operand.constant() {
            return self.ev.negate(number).and_then(|negated| self.ev.heap.keep(negated)).map(Code::Constant);
        }
        Ok(Code::run(move |ev, oracle| {
            let value = operand.get(ev, oracle)?;
            ev.negate(value).map_err(|fault| fault.at(span))
        }))
    }
}

impl Evaluator {
    /// All but the arithmetic within 64 bits.
    pub(super) fn operate(
        &mut self,
        oracle: Lent,
        operator: Binary,
        a: Value,
        b: Value,
        spans: &[Span; 2],
    ) -> Result<Value> {
        use {Binary::*, Sort::*};
        let result = match (operator, a, b) {
            (Subtract, Value::Bits(a), Value::Bits(b)) => return Ok(Value::Bits(a & !b)),
            (BitOr, Value::Bits(a), Value::Bits(b)) => return Ok(Value::Bits(a | b)),
            (BitAnd, Value::Bits(a), Value::Bits(b)) => return Ok(Value::Bits(a & b)),
            (Xor, Value::Bits(a), Value::Bits(b)) => return Ok(Value::Bits(a ^ b)),
            (Select | Conjoin, Value::Int(0), Value::Int(0)) => return Ok(Value::EMPTY),
            _ => match (operator, a.sort(), b.sort()) {
                (Add, Position | Ruleset, Number | Form) => self.with_value(oracle, [a, b], *spans),
                (Add, Number | Form, Position | Ruleset) => {
                    self.with_value(oracle, [b, a], [spans[1], spans[0]])
                }
                (Add | Select | Conjoin, Position | Ruleset, _)
                | (Add | Select | Conjoin, _, Position | Ruleset) => {
                    self.play_together(oracle, operator, a, b, spans)
                }
                (_, Number, Number) if !matches!(operator, Select | Conjoin | Join) => self
                    .calculate(operator, a, b)
                    .map_err(|fault| self.with_operands(fault, operator, a, b, spans)),
                (Subtract, Position | Ruleset, _) | (Subtract, _, Position | Ruleset) => {
                    let b = if b.sort() == Ruleset { self.position(oracle, b) } else { Ok(b) };
                    let b = b.and_then(|b| self.negate(b)).map_err(|fault| fault.at(spans[1]))?;
                    self.operate(oracle, Add, a, b, spans)
                }
                (Add | Subtract | Multiply, Number | Form, Number | Form) => {
                    self.calculate_forms(operator, a, b, spans)
                }
                (Subtract, Set, Set) => self.merge(a, b, |a, b| a && !b),
                (BitOr, Set, Set) => self.merge(a, b, |a, b| a || b),
                (BitAnd, Set, Set) => self.merge(a, b, |a, b| a && b),
                (Xor, Set, Set) => self.merge(a, b, |a, b| a != b),
                (Join, List, List) | (Join | Add, Text, Text) => self.join(a, b),
                (Multiply, List | Text, Number) => self.repeat(a, b),
                (Multiply, Number, Position | Ruleset) => self.copies(oracle, a, b, spans),
                (Multiply, Number, Text) => self.repeat(b, a),
                _ => Err(self.misuse(operator, a, b, spans)),
            },
        };
        result.map_err(|fault| fault.at(spans[0].to(spans[1])))
    }

    fn play_together(
        &mut self,
        oracle: Lent,
        operator: Binary,
        a: Value,
        b: Value,
        spans: &[Span; 2],
    ) -> Result<Value> {
        let kind = match operator {
            Binary::Add => Compound::Disjunctive,
            Binary::Select => Compound::Selective,
            _ => Compound::Conjunctive,
        };
        let a = self.position(oracle, a).map_err(|fault| fault.at(spans[0]))?;
        let b = self.position(oracle, b).map_err(|fault| fault.at(spans[1]))?;
        self.refuse_partizan(kind, &[a, b])?;
        self.heap.compound(kind, &[a, b])
    }

    fn with_value(&mut self, oracle: Lent, [game, value]: [Value; 2], spans: [Span; 2]) -> Result<Value> {
        let position = self.position(oracle, game).map_err(|fault| fault.at(spans[0]))?;
        self.add_to_position(oracle, position, value).map_err(|fault| fault.at(spans[1]))
    }

    fn copies(&mut self, oracle: Lent, count: Value, game: Value, spans: &[Span; 2]) -> Result<Value> {
        let piece = self.position(oracle, game).map_err(|fault| fault.at(spans[1]))?;
        let is_fit = |count: &Whole| *count >= Whole::ZERO || self.heap.is_partizan(piece);
        let Some(count) = self.heap.as_whole(count).filter(is_fit) else {
            let (shown, written) = (self.brief(count), self.quote(spans[0]));
            let fault = Fault::new(format!("a number of copies is a whole number from 0 up, not {shown}"));
            return Err(fault.at(spans[0]).hint(match count {
                Value::Inf => "a sum has finitely many components".to_owned(),
                Value::Fraction(_) => format!("to round down, divide with `//` or write `floor({written})`"),
                _ => format!(
                    "for no copies then, write `max(0, {written})`; copies of a negative are `2 * -g`"
                ),
            }));
        };
        let (piece, count) =
            if count < Whole::ZERO { (self.heap.negative(piece)?, -count) } else { (piece, count) };
        let sum = self.heap.compound_of(Compound::Disjunctive, &[Copies { piece, count }])?;
        if let Value::Compound(items) = sum {
            self.limits.tick(items.len() as u64 / 4)?;
        }
        Ok(sum)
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
        let length = self.heap.len(items).unwrap_or(0);
        if items.sort() == Sort::List && length != 1 {
            return Err(Fault::new(format!(
                "only a list of one item repeats, as in `[x] * n`; this has {length}"
            ))
            .hint("to scale a pair write `(k * x, k * y)`; to repeat a list, `[x for i in 1..n, x in xs]`"));
        }
        let Ok(times) = u64::try_from(self.clamped("a repeat", times)?) else {
            let times = self.brief(times);
            return Err(Fault::new(format!("cannot repeat a negative number of times: {times}"))
                .hint("write `max(0, n)`"));
        };
        let count = length.saturating_mul(times);
        self.limits.reserve(count, 2 * size_of::<Value>(), "this repeat")?;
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

    pub(super) fn played_as(&mut self, oracle: Lent, game: Value, compound: Value) -> Result<Value> {
        let kind = self.compound_named(compound)?;
        match game {
            Value::Ruleset(ruleset) => self.heap.marked(ruleset, kind).map(Value::Ruleset),
            _ => {
                let position = self.position(oracle, game)?;
                self.refuse_partizan(kind, &[position]).and_then(|()| self.heap.recast(position, kind))
            }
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
            (Conjoin, Number, Form) => {
                on("values").hint(format!("CGSuite's `^` is written `↑`, as in `{left} + ↑ + {right}`"))
            }
            (Select, Number, Number) => {
                Fault::new("`v` is the selective compound of positions, and takes no numbers").hint(format!(
                    "for heaps write `nim({left}) v nim({right})`; KS values combine as {}",
                    with("⊞")
                ))
            }
            (Join, Number, Number) => on("numbers").hint(format!("to add them write {}", with("+"))),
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
            (_, first, second) => on(&format!("{} and {}", first.name(), second.name()))
                .hint(match (operator, first, second) {
                (_, Truth, _) | (_, _, Truth) => {
                    "a truth value is never a number: write `if t then 1 else 0`, or `count(...)`".to_owned()
                }
                (Multiply, Position, Number) => {
                    format!("the number of copies stands first: write `{right} * {left}`")
                }
                (Multiply, Number, List) => {
                    format!("write `{right} * {left}`; only a list of one item repeats")
                }
                (_, Form, Number | Form) | (_, Number, Form) => {
                    "values combine by `+` and `-`, and `k * x` is a whole multiple".to_owned()
                }
                (_, Position, _) | (_, _, Position) => {
                    "positions combine by `+`, `^` and `v`; for numbers take `grundy(g)` or `ks(g)`"
                        .to_owned()
                }
                (_, Map, _) | (_, _, Map) => {
                    "`m[key]` is a value; `put(m, key, value)` adds a key, and `without(m, key)` removes one"
                        .to_owned()
                }
                (_, Board, _) | (_, _, Board) => {
                    "`put(b, cell, letter)` changes a board, and `board(rows(a) ++ rows(b))` stacks two"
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
            }),
        };
        self.with_operands(fault, operator, a, b, spans)
    }

    /// Shows the operands' values, unless the source does.
    #[cold]
    fn with_operands(&self, fault: Fault, operator: Binary, a: Value, b: Value, spans: &[Span; 2]) -> Fault {
        if fault.cause() != Cause::Error {
            return fault;
        }
        let shown = [a, b].map(|operand| match operand {
            Value::Fraction(_) | Value::Form(_) => format!("({})", self.brief(operand)),
            _ => self.brief(operand),
        });
        match shown == spans.map(|span| self.quote(span)) {
            true => fault,
            false => fault.label(shown.join(&format!(" {} ", operator.symbol()))),
        }
    }
}
