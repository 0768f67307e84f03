//! `sum`, `min`, `any` and their like, which take their items one at a time and store none they need not.

use rustc_hash::FxHashSet;

use super::Evaluator;
use super::bulk::Runs;
use super::code::{Code, Compiler};
use super::maps::Counts;
use super::oracle::Lent;
use super::preview::Previewed;
use super::total::Total;
use crate::diagnostic::{Fault, Result, Span};
use crate::ir::{Argument, Builtin, Class, Expr, ExprKind, FoldKind};
use crate::theory::exact::Whole;
use crate::theory::number;
use crate::theory::partizan::Short;
use crate::value::{Cursor, Sort, Value};

impl Compiler<'_> {
    /// A fold over one collection, or over clauses.
    pub fn fold(&mut self, builtin: Builtin, items: &Expr, span: Span) -> Result<Code> {
        let stops_early = matches!(builtin, Builtin::First | Builtin::Any | Builtin::All);

        if let ExprKind::Comprehension { item, clauses } = &items.kind {
            let clauses = if stops_early {
                self.clauses(clauses, true).map(Previewed::never)
            } else {
                self.sweep(clauses, &[item])
            }?;
            let bulk = clauses.clauses.last_counter().map_or(Ok(None), |counter| self.bulk(item, counter))?;
            let (place, item) = (item.span, self.expr(item)?);
            if let Some(bulk) = bulk.filter(|_| !stops_early) {
                return Ok(Code::run(move |ev, oracle| {
                    let mut fold = Fold::new(builtin, ev);
                    let mut runs = Runs::default();
                    // The first item of each run is evaluated in the ordinary way, which checks the call and fills the table.
                    let add = &mut |ev: &mut Evaluator, oracle: Lent, step, following| {
                        let first = item.get(ev, oracle)?;
                        let rest = bulk.recall(ev, oracle, step, following, &mut runs)?;
                        let added = fold.add(ev, oracle, first).and_then(|_| fold.add_all(ev, oracle, rest));
                        added.map(|()| rest.len() as u64).map_err(|fault| fault.at(place))
                    };
                    clauses
                        .run(ev, |ev, clauses| clauses.each_run(ev, oracle, add))
                        .and_then(|_| fold.finish(ev, oracle))
                        .map_err(|fault| fault.at(span))
                }));
            }
            return Ok(Code::run(move |ev, oracle| {
                let mut fold = Fold::new(builtin, ev);
                let add = &mut |ev: &mut Evaluator, oracle: Lent| {
                    let item = item.get(ev, oracle)?;
                    fold.add(ev, oracle, item).map_err(|fault| fault.at(place))
                };
                clauses
                    .each(ev, oracle, add)
                    .and_then(|_| fold.finish(ev, oracle))
                    .map_err(|fault| fault.at(span))
            }));
        }
        if stops_early && matches!(items.kind, ExprKind::Range { .. }) {
            let source = self.source(items, true)?;
            return Ok(Code::run(move |ev, oracle| {
                let mut fold = Fold::new(builtin, ev);
                let walked = source
                    .open(ev, oracle, builtin.name())
                    .and_then(|items| ev.walk(items, |ev, item| fold.add(ev, oracle, item)));
                walked.and_then(|_| fold.finish(ev, oracle)).map_err(|fault| fault.at(span))
            }));
        }
        let items = self.expr(items)?;
        Ok(Code::run(move |ev, oracle| {
            items
                .get(ev, oracle)
                .and_then(|items| ev.fold(oracle, builtin, items))
                .map_err(|fault| fault.at(span))
        }))
    }

    /// A fold over several arguments.
    pub fn fold_arguments(&mut self, builtin: Builtin, arguments: &[Argument], span: Span) -> Result<Code> {
        let items = arguments.iter().map(|item| self.expr(&item.value)).collect::<Result<Vec<_>>>()?;
        let fold = move |ev: &mut Evaluator, oracle: Lent, items: &[Value]| {
            ev.fold_several(oracle, builtin, items).map_err(|fault| fault.at(span))
        };
        Ok(match <[_; 2]>::try_from(items) {
            Ok([a, b]) => {
                Code::run(move |ev, oracle| match (builtin, a.get(ev, oracle)?, b.get(ev, oracle)?) {
                    (Builtin::Min, Value::Int(a), Value::Int(b)) => Ok(Value::Int(a.min(b))),
                    (Builtin::Max, Value::Int(a), Value::Int(b)) => Ok(Value::Int(a.max(b))),
                    (_, a, b) => fold(ev, oracle, &[a, b]),
                })
            }
            Err(items) => Code::run(move |ev, oracle| {
                let items = items.iter().map(|item| item.get(ev, oracle)).collect::<Result<Vec<_>>>()?;
                fold(ev, oracle, &items)
            }),
        })
    }
}

impl Evaluator {
    /// The start of what a fold is given.
    pub(super) fn folded(&self, builtin: Builtin, items: Value) -> Result<Cursor> {
        self.heap.cursor(items).filter(|_| items.sort() != Sort::Map).ok_or_else(|| {
            let what = format!("`{}`", builtin.name());
            let hint = format!("write `{0}([a, b, c])` or `{0}(f(x) for x in xs)`", builtin.name());
            let other = || self.mismatch(&what, "a list, a set or clauses", items).hint(hint);
            self.refuse_map(&what, items).err().unwrap_or_else(other)
        })
    }

    pub(super) fn fold(&mut self, oracle: Lent, builtin: Builtin, items: Value) -> Result<Value> {
        let cursor = self.folded(builtin, items)?;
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
        self.walk(cursor, |ev, item| fold.add(ev, oracle, item))?;
        fold.finish(self, oracle)
    }

    pub(super) fn fold_several(&mut self, oracle: Lent, builtin: Builtin, items: &[Value]) -> Result<Value> {
        let mut fold = Fold::new(builtin, self);
        items.iter().try_for_each(|&item| fold.add(self, oracle, item).map(drop))?;
        fold.finish(self, oracle)
    }
}

struct Fold {
    kind: FoldKind,
    name: &'static str,
    so_far: Option<Value>,
    /// The rest of a sum, a product or the like, beside the word in `so_far`.
    total: Total,
    /// The items that must be stored are on the stack from here on.
    start: usize,
    floor: usize,
    /// For `mex`: the numbers above the least that is missing so far.
    ahead: FxHashSet<i64>,
    /// For `sum`: how many zeros came before the first position, each of them an ended game.
    zeros: usize,
    /// For `sum`: that of the forms, if there are any.
    forms: Option<Short>,
    counts: Counts,
}

impl Fold {
    #[inline]
    fn new(builtin: Builtin, ev: &Evaluator) -> Self {
        let Class::Fold(kind) = builtin.class() else { unreachable!("only a fold is folded") };
        Self {
            kind,
            name: builtin.name(),
            so_far: None,
            total: Total::default(),
            start: ev.stack.len(),
            floor: ev.heap.floor,
            ahead: FxHashSet::default(),
            zeros: 0,
            forms: None,
            counts: Counts::default(),
        }
    }

    /// Says whether more items are wanted.
    #[inline(always)]
    fn add(&mut self, ev: &mut Evaluator, oracle: Lent, item: Value) -> Result<bool> {
        match (self.kind, &mut self.so_far, item) {
            (FoldKind::Sum, Some(Value::Int(sum)), Value::Int(item)) if sum.checked_add(item).is_some() => {
                *sum += item
            }
            (FoldKind::Sum, None, Value::Atom(_)) if self.zeros == 0 => ev.stack.push(item),
            _ => return self.add_any(ev, oracle, item),
        }
        Ok(true)
    }

    /// For a fold that does not stop early, and items of one sort.
    fn add_all(&mut self, ev: &mut Evaluator, oracle: Lent, items: &[Value]) -> Result<()> {
        if self.kind == FoldKind::Count && matches!(items.first(), Some(Value::True | Value::False)) {
            let count = items.iter().filter(|item| matches!(item, Value::True)).count();
            self.so_far = Some(Value::Int(self.number_or(0) + count as i64));
            return Ok(());
        }
        items.iter().try_for_each(|&item| self.add(ev, oracle, item).map(drop))
    }

    fn add_any(&mut self, ev: &mut Evaluator, oracle: Lent, item: Value) -> Result<bool> {
        use FoldKind::*;
        let name = self.name;
        let refuse = |ev: &Evaluator, wanted| ev.mismatch(&format!("`{name}`"), wanted, item);
        let next = match (self.kind, item) {
            (Sum, _) => return self.add_to_sum(ev, oracle, item).map(|()| true),
            (Sort | Set | List, _) => {
                ev.heap.retain(item);
                ev.stack.push(item);
                return Ok(true);
            }
            (Tally, _) => return self.counts.add(ev, item).map(|()| true),
            (Group, _) => return ev.push_grouped(item).map(|()| true),
            (First | Last, _) => item,
            (All | Any, Value::True | Value::False) => item,
            (Count, Value::True | Value::False) => {
                Value::Int(self.number_or(0) + i64::from(item == Value::True))
            }
            (Count, _) => {
                return Err(refuse(ev, "truth values")
                    .hint("it counts the `true`s: write `count(TEST for x in xs)`, or `len(xs)`"));
            }
            (All | Any, _) => return Err(refuse(ev, "truth values")),
            (Min | Max, _) => self.extreme(ev, item)?,
            (Mex, Value::Inf | Value::Big(_)) => return Ok(true),
            (Mex, Value::Int(_)) if self.ahead.len() == self.ahead.capacity().max(1) => {
                ev.limits.reserve(self.ahead.len() as u64, 21, "the numbers that `mex` has seen")?;
                self.ahead.reserve(1);
                return self.add_any(ev, oracle, item);
            }
            (LeastEvenGreatestOdd, _) => {
                let rank = |value| match value {
                    Value::Inf => Ok((1, Whole::ZERO)),
                    _ => ev
                        .whole(&format!("`{name}`"), value)
                        .map(|n| if &n % 2 == 0 { (0, n) } else { (2, -n) }),
                };
                let best = self.so_far.unwrap_or(item);
                match (item, best) {
                    (Value::Int(a), Value::Int(b)) => {
                        Value::Int(std::cmp::min_by_key(a, b, |&n| if n & 1 == 0 { (0, n) } else { (1, !n) }))
                    }
                    _ => {
                        if rank(item)? < rank(best)? {
                            item
                        } else {
                            best
                        }
                    }
                }
            }
            (_, Value::Int(number)) if let Some(next) = self.next_number(number) => next,
            _ => return self.add_to_total(ev, item).map(|()| true),
        };
        if self.so_far.replace(next) != Some(next) {
            ev.heap.retain(next);
        }
        Ok(!matches!((self.kind, item), (First, _) | (All, Value::False) | (Any, Value::True)))
    }

    fn number_or(&self, start: i64) -> i64 {
        self.so_far.and_then(Value::int).unwrap_or(start)
    }

    fn next_number(&mut self, item: i64) -> Option<Value> {
        use FoldKind::*;
        Some(Value::Int(match self.kind {
            Product => self.number_or(1).checked_mul(item)?,
            Gcd => number::gcd(self.number_or(0), item)?,
            Lcm => number::lcm(self.number_or(1), item)?,
            NimSum => self.number_or(0) ^ item,
            Mex if item == self.number_or(0) => (item + 1..).find(|next| !self.ahead.remove(next))?,
            Mex => {
                if item > self.number_or(0) {
                    self.ahead.insert(item);
                }
                self.number_or(0)
            }
            _ => return None,
        }))
    }

    /// A number that the running word cannot take in.
    fn add_to_total(&mut self, ev: &mut Evaluator, item: Value) -> Result<()> {
        let what = &format!("`{}`", self.name);
        let number = match self.kind {
            FoldKind::Sum | FoldKind::Product => ev.rational(what, item)?,
            _ => ev.whole(what, item)?.into(),
        };
        self.so_far.get_or_insert(Value::Int(matches!(self.kind, FoldKind::Product | FoldKind::Lcm).into()));
        self.total.add(self.kind, number, &mut ev.limits)
    }

    fn extreme(&self, ev: &mut Evaluator, item: Value) -> Result<Value> {
        let best = self.so_far.unwrap_or(item);
        Ok(if ev.order_of_one_kind(item, best)?.is_lt() == (self.kind == FoldKind::Min) {
            item
        } else {
            best
        })
    }

    fn add_to_sum(&mut self, ev: &mut Evaluator, oracle: Lent, item: Value) -> Result<()> {
        let has_positions = ev.stack.len() > self.start;
        match (item, self.so_far) {
            (Value::Int(0), None) if !has_positions => self.zeros += 1,
            (Value::Int(0), _) if has_positions => ev.stack.push(Value::EMPTY),
            (Value::Int(number), _) if let Some(sum) = self.number_or(0).checked_add(number) => {
                self.so_far = Some(Value::Int(sum))
            }
            _ if item.sort() == Sort::Number => self.add_to_total(ev, item)?,
            (Value::Form(form), _) => {
                self.forms = Some(ev.heap.shorts.add(
                    self.forms.unwrap_or(Short::ZERO),
                    form.into(),
                    &mut ev.limits,
                )?)
            }
            _ if matches!(item.sort(), Sort::Position | Sort::Ruleset) => {
                let position = ev.position(oracle, item)?;
                ev.heap.retain(position);
                ev.stack.extend(
                    std::iter::repeat_n(Value::EMPTY, std::mem::take(&mut self.zeros)).chain([position]),
                );
            }
            (Value::True | Value::False, _) => {
                return Err(ev
                    .mismatch("`sum`", "numbers or positions", item)
                    .hint("`count(...)` says how many are true"));
            }
            _ => return Err(ev.mismatch("`sum`", "numbers or positions", item)),
        }
        Ok(())
    }

    /// The numbers and forms are added up first, and stand beside the positions as one.
    fn finish_sum(&self, ev: &mut Evaluator, oracle: Lent, number: Option<Value>) -> Result<Value> {
        let mut value = number;
        if let Some(forms) = self.forms {
            let number = ev.short("`sum`", number.unwrap_or(Value::Int(0)))?;
            let sum = ev.heap.shorts.add(number, forms, &mut ev.limits)?;
            value = Some(ev.heap.short_value(sum)?);
        }
        if let Some(value) = value.filter(|_| ev.stack.len() == self.start) {
            return Ok(value);
        }
        let sum = ev.heap.compound(crate::theory::Compound::Disjunctive, &ev.stack[self.start..])?;
        ev.stack.truncate(self.start);
        value.map_or(Ok(sum), |value| ev.add_to_position(oracle, sum, value))
    }

    #[inline]
    fn finish(self, ev: &mut Evaluator, oracle: Lent) -> Result<Value> {
        use FoldKind::*;
        ev.heap.floor = self.floor;
        let so_far = match self.so_far {
            Some(Value::Int(word)) if !self.total.is_empty() => {
                let total = self.total.finish(self.kind, Whole::from(word).into(), &mut ev.limits)?;
                Some(ev.heap.rational(&total)?)
            }
            other => other,
        };
        match (self.kind, so_far) {
            (Sum, _) if ev.stack.len() > self.start || self.forms.is_some() => {
                self.finish_sum(ev, oracle, so_far)
            }
            (_, Some(value)) => Ok(value),
            (Sort, None) => {
                ev.heap.sort_within_limits(&mut ev.stack[self.start..])?;
                ev.pop_list(self.start)
            }
            (List, None) => ev.pop_list(self.start),
            (Tally, None) => self.counts.into_map(ev),
            (Group, None) => ev.pop_group(self.start),
            (Set, None) => ev.pop_set(self.start),
            (Sum | Gcd | Mex | NimSum | Count, None) => Ok(Value::Int(0)),
            (Product | Lcm, None) => Ok(Value::Int(1)),
            (All | Any, None) => Ok((self.kind == All).into()),
            _ => Err(Fault::new(format!("`{}` has no items to choose from", self.name))
                .label("this is empty")
                .hint("test for that first, with `len` or `any`")),
        }
    }
}
