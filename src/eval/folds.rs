//! `sum`, `min`, `any` and their like, which take their items one at a time and store none they need not.

use rustc_hash::FxHashSet;

use super::code::{Code, Compiler, Role};
use super::operators::overflow;
use super::{Host, Machine};
use crate::diagnostic::{Fault, Result, Span};
use crate::ir::{Argument, Builtin, Expr, ExprKind};
use crate::theory::number;
use crate::value::{Sort, Value};

impl Builtin {
    pub fn is_fold(self) -> bool {
        (Self::Min as u64..=Self::LeastEvenGreatestOdd as u64).contains(&(self as u64))
    }
}

impl<H: Host> Compiler<'_, H> {
    /// A fold over one collection, or over clauses.
    pub fn fold(&mut self, builtin: Builtin, items: &Expr, role: Role, span: Span) -> Result<Code<H>> {
        let stops_early = matches!(builtin, Builtin::First | Builtin::Any | Builtin::All);
        let role = if builtin == Builtin::Sum { role.of_pieces() } else { Role::Value };
        if let ExprKind::Comprehension { item, clauses } = &items.kind {
            let clauses =
                if stops_early { self.clauses(clauses, true) } else { self.sweep(clauses, &[item]) }?;
            let (place, bulk, item) = (item.span, self.bulk(item, &clauses)?, self.in_role(item, role)?);
            if let Some(bulk) = bulk.filter(|_| !stops_early) {
                return Ok(Code::run(move |m| {
                    let mut fold = Fold::new(builtin, m);
                    let add = &mut |m: &mut Machine<H>, items: &[Value]| {
                        items
                            .iter()
                            .try_for_each(|&item| fold.add(m, item).map(drop))
                            .map_err(|fault| fault.at(place))
                    };
                    bulk.each(m, &clauses, &item, add)
                        .and_then(|_| fold.finish(m))
                        .map_err(|fault| fault.at(span))
                }));
            }
            return Ok(Code::run(move |m| {
                let mut fold = Fold::new(builtin, m);
                let add = &mut |m: &mut Machine<H>| {
                    let item = item.get(m)?;
                    fold.add(m, item).map_err(|fault| fault.at(place))
                };
                clauses.each(m, add).and_then(|_| fold.finish(m)).map_err(|fault| fault.at(span))
            }));
        }
        if stops_early && matches!(items.kind, ExprKind::Range { .. }) {
            let source = self.source(items, true)?;
            return Ok(Code::run(move |m| {
                let mut fold = Fold::new(builtin, m);
                let walked = source.each(m, builtin.name(), |m, item| fold.add(m, item));
                walked.and_then(|_| fold.finish(m)).map_err(|fault| fault.at(span))
            }));
        }
        let items = self.pieces(items, role)?;
        Ok(Code::run(move |m| {
            items.get(m).and_then(|items| m.fold(builtin, items)).map_err(|fault| fault.at(span))
        }))
    }

    /// A fold over several arguments.
    pub fn fold_arguments(
        &mut self,
        builtin: Builtin,
        arguments: &[Argument],
        role: Role,
        span: Span,
    ) -> Result<Code<H>> {
        let role = if builtin == Builtin::Sum { role.of_pieces() } else { Role::Value };
        let items =
            arguments.iter().map(|item| self.in_role(&item.value, role)).collect::<Result<Vec<_>>>()?;
        let fold = move |m: &mut Machine<H>, items: &[Value]| {
            m.fold_several(builtin, items).map_err(|fault| fault.at(span))
        };
        Ok(match <[_; 2]>::try_from(items) {
            Ok([a, b]) => Code::run(move |m| match (builtin, a.get(m)?, b.get(m)?) {
                (Builtin::Min, Value::Int(a), Value::Int(b)) => Ok(Value::Int(a.min(b))),
                (Builtin::Max, Value::Int(a), Value::Int(b)) => Ok(Value::Int(a.max(b))),
                (_, a, b) => fold(m, &[a, b]),
            }),
            Err(items) => Code::run(move |m| {
                let items = items.iter().map(|item| item.get(m)).collect::<Result<Vec<_>>>()?;
                fold(m, &items)
            }),
        })
    }

    /// A list whose items, where they are written out, have this role.
    pub fn pieces(&mut self, list: &Expr, role: Role) -> Result<Code<H>> {
        match &list.kind {
            _ if role == Role::Value => self.expr(list),
            ExprKind::List(items) => self.collection(items, role, Machine::pop_list, list.span),
            ExprKind::Comprehension { item, clauses } => self.comprehension(item, clauses, role, list.span),
            ExprKind::If { test, then, otherwise } => {
                let test = self.test(test, "`if`")?;
                let (then, otherwise) = (self.pieces(then, role)?, self.pieces(otherwise, role)?);
                Ok(Code::run(move |m| if test.holds(m)? { then.get(m) } else { otherwise.get(m) }))
            }
            _ => self.expr(list),
        }
    }
}

impl<H: Host> Machine<H> {
    pub(super) fn fold(&mut self, builtin: Builtin, items: Value) -> Result<Value> {
        let Some(cursor) = self.heap.cursor(items) else {
            let fault = self.mismatch(&format!("`{}`", builtin.name()), "a list, a set or clauses", items);
            return Err(
                fault.hint(format!("write `{0}([a, b, c])` or `{0}(f(x) for x in xs)`", builtin.name()))
            );
        };
        let length = self.heap.len(items).unwrap_or(0);
        match (builtin, items.sort()) {
            (Builtin::List, Sort::List) | (Builtin::Set, Sort::Set) => return Ok(items),
            (Builtin::Last, Sort::List) if length > 0 => {
                return Ok(self.heap.item(items, length - 1).unwrap_or(items));
            }
            (Builtin::Set | Builtin::Sort, _) => {
                self.limits.reserve(length, 3 * size_of::<Value>(), "so many items")?
            }
            _ => {}
        }
        let mut fold = Fold::new(builtin, self);
        self.walk(cursor, |m, item| fold.add(m, item))?;
        fold.finish(self)
    }

    pub(super) fn fold_several(&mut self, builtin: Builtin, items: &[Value]) -> Result<Value> {
        let mut fold = Fold::new(builtin, self);
        items.iter().try_for_each(|&item| fold.add(self, item).map(drop))?;
        fold.finish(self)
    }
}

struct Fold {
    builtin: Builtin,
    so_far: Option<Value>,
    /// The items that must be stored are on the stack from here on.
    start: usize,
    floor: usize,
    /// For `mex`: the numbers above the least that is missing so far.
    ahead: FxHashSet<i64>,
    /// For `sum`: how many zeros came before the first position, each of them an ended game.
    zeros: usize,
}

impl Fold {
    #[inline]
    fn new<H: Host>(builtin: Builtin, m: &Machine<H>) -> Self {
        Self {
            builtin,
            so_far: None,
            start: m.stack.len(),
            floor: m.heap.floor(),
            ahead: FxHashSet::default(),
            zeros: 0,
        }
    }

    /// Says whether more items are wanted.
    #[inline(always)]
    fn add<H: Host>(&mut self, m: &mut Machine<H>, item: Value) -> Result<bool> {
        match (self.builtin, &mut self.so_far, item) {
            (Builtin::Sum, Some(Value::Int(sum)), Value::Int(item)) if sum.checked_add(item).is_some() => {
                *sum += item
            }
            (Builtin::Sum, None, Value::Atom(_)) if self.zeros == 0 => m.stack.push(item),
            _ => return self.add_any(m, item),
        }
        Ok(true)
    }

    fn add_any<H: Host>(&mut self, m: &mut Machine<H>, item: Value) -> Result<bool> {
        use Builtin::*;
        let name = self.builtin.name();
        let refuse = |m: &Machine<H>, wanted| m.mismatch(&format!("`{name}`"), wanted, item);
        let next = match (self.builtin, item) {
            (Sum, _) => return self.add_to_sum(m, item).map(|()| true),
            (Sort | Set | List, _) => {
                m.heap.retain(item);
                m.stack.push(item);
                return Ok(true);
            }
            (First | Last, _) => item,
            (All | Any, Value::True | Value::False) => item,
            (Count, Value::True | Value::False) => {
                Value::Int(self.number_or(0) + i64::from(item == Value::True))
            }
            (Count, _) => {
                return Err(refuse(m, "truth values")
                    .hint("it counts the `true`s: write `count(TEST for x in xs)`, or `len(xs)`"));
            }
            (All | Any, _) => return Err(refuse(m, "truth values")),
            (Min | Max, _) => m.heap.poll().and_then(|()| self.extreme(m, item))?,
            (Mex, Value::Inf) => return Ok(true),
            (Mex, Value::Int(_)) if self.ahead.len() == self.ahead.capacity().max(1) => {
                m.limits.reserve(self.ahead.len() as u64, 21, "the numbers that `mex` has seen")?;
                self.ahead.reserve(1);
                return self.add_any(m, item);
            }
            (LeastEvenGreatestOdd, Value::Inf)
                if self.so_far.is_none_or(|best| best.int().is_none_or(|best| best & 1 == 1)) =>
            {
                item
            }
            (LeastEvenGreatestOdd, Value::Inf) => return Ok(true),
            (_, Value::Int(number)) => {
                self.next_number(number).ok_or_else(|| overflow(&format!("the {name}")))?
            }
            _ => {
                return Err(m
                    .number(&format!("`{name}`"), item)
                    .err()
                    .unwrap_or_else(|| refuse(m, "numbers")));
            }
        };
        if self.so_far.replace(next) != Some(next) {
            m.heap.retain(next);
        }
        Ok(!matches!((self.builtin, item), (First, _) | (All, Value::False) | (Any, Value::True)))
    }

    fn number_or(&self, start: i64) -> i64 {
        self.so_far.and_then(Value::int).unwrap_or(start)
    }

    fn next_number(&mut self, item: i64) -> Option<Value> {
        Some(Value::Int(match self.builtin {
            Builtin::Product => self.number_or(1).checked_mul(item)?,
            Builtin::Gcd => number::gcd(self.number_or(0), item)?,
            Builtin::Lcm => number::lcm(self.number_or(1), item)?,
            Builtin::NimSum => self.number_or(0) ^ item,
            Builtin::Mex if item == self.number_or(0) => {
                (item + 1..).find(|next| !self.ahead.remove(next))?
            }
            Builtin::Mex => {
                if item > self.number_or(0) {
                    self.ahead.insert(item);
                }
                self.number_or(0)
            }
            _ => match self.so_far {
                Some(Value::Inf) if item & 1 == 1 => return Some(Value::Inf),
                Some(Value::Int(best)) => {
                    std::cmp::min_by_key(best, item, |&n| if n & 1 == 0 { (0, n) } else { (1, !n) })
                }
                _ => item,
            },
        }))
    }

    fn extreme<H: Host>(&self, m: &Machine<H>, item: Value) -> Result<Value> {
        let best = self.so_far.unwrap_or(item);
        if !matches!(item.sort(), Sort::Number | Sort::Text | Sort::List) {
            return Err(m.mismatch(&format!("`{}`", self.builtin.name()), "numbers, texts or lists", item));
        }
        if best.sort() != item.sort() {
            return Err(m.clash(best, item));
        }
        Ok(if m.heap.order(item, best).is_lt() == (self.builtin == Builtin::Min) { item } else { best })
    }

    fn add_to_sum<H: Host>(&mut self, m: &mut Machine<H>, item: Value) -> Result<()> {
        let has_positions = m.stack.len() > self.start;
        match (item, self.so_far) {
            (Value::Int(0), None) if !has_positions => self.zeros += 1,
            (Value::Int(number), _) if !has_positions => {
                self.so_far = Some(Value::Int(
                    self.number_or(0).checked_add(number).ok_or_else(|| overflow("the sum"))?,
                ));
            }
            (Value::Atom(_) | Value::Compound(_) | Value::Ruleset(_) | Value::Int(_), number) => {
                number
                    .map(|number| m.position(number).and(Err::<(), _>(m.clash(number, item))))
                    .transpose()?;
                let position = m.position(item)?;
                m.heap.retain(position);
                m.stack.extend(
                    std::iter::repeat_n(Value::EMPTY, std::mem::take(&mut self.zeros)).chain([position]),
                );
            }
            (Value::Inf, _) => m.number("`sum`", item).map(drop)?,
            (Value::True | Value::False, _) => {
                return Err(m
                    .mismatch("`sum`", "numbers or positions", item)
                    .hint("`count(...)` says how many are true"));
            }
            _ => return Err(m.mismatch("`sum`", "numbers or positions", item)),
        }
        Ok(())
    }

    #[inline]
    fn finish<H: Host>(self, m: &mut Machine<H>) -> Result<Value> {
        use Builtin::*;
        m.heap.set_floor(self.floor);
        match (self.builtin, self.so_far) {
            (_, Some(value)) => Ok(value),
            (Sum, None) if m.stack.len() > self.start => {
                let sum = m.heap.compound(crate::theory::Compound::Disjunctive, &m.stack[self.start..]);
                m.stack.truncate(self.start);
                sum
            }
            (Sort, None) => {
                m.heap.sort_within_limits(&mut m.stack[self.start..])?;
                m.pop_list(self.start)
            }
            (List, None) => m.pop_list(self.start),
            (Set, None) => m.pop_set(self.start),
            (Sum | Gcd | Mex | NimSum | Count, None) => Ok(Value::Int(0)),
            (Product | Lcm, None) => Ok(Value::Int(1)),
            (All | Any, None) => Ok((self.builtin == All).into()),
            _ => Err(Fault::new(format!("`{}` has no items to choose from", self.builtin.name()))
                .label("this is empty")
                .hint("test for that first, with `len` or `any`")),
        }
    }
}
