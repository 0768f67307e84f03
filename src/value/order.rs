//! Equality, and the one order of sets and `sort`.

use std::cmp::Ordering;
use std::sync::{Arc, PoisonError};

use super::{Heap, Node, RulesetId, Site, Slice, Sort, Value};
use crate::diagnostic::Result;
use crate::limits::with_stack;

/// So many numbers, or other values, are sorted without a look at the limits.
const RUN_OF_NUMBERS: usize = 1 << 21;
const RUN: usize = 16;

impl Heap {
    /// Counts the comparisons so far as work: one of two long lists is many steps.
    #[inline]
    pub fn poll(&mut self) -> Result<()> {
        self.limits.tick(1 + std::mem::take(self.comparisons.items.get_mut()))
    }

    /// Whether the values are equal. Two kinds of value are just unequal here.
    #[inline]
    pub fn same(&self, a: Value, b: Value) -> bool {
        a == b || ((a.is_temporary() || b.is_temporary()) && self.same_items(a, b))
    }

    fn same_items(&self, a: Value, b: Value) -> bool {
        let (Some(first), Some(second)) = (a.slice(), b.slice()) else { return false };
        self.comparisons.count(first.len());
        std::mem::discriminant(&a) == std::mem::discriminant(&b)
            && (first.len(), first.kind()) == (second.len(), second.kind())
            && self.items(first).iter().zip(self.items(second)).all(|(&a, &b)| self.same(a, b))
    }

    /// The innermost items at which two unequal collections first part.
    pub fn first_difference(&self, mut a: Value, mut b: Value) -> (Value, Value) {
        while a.sort() == b.sort() && matches!(a.sort(), Sort::List | Sort::Set | Sort::Map) {
            let has_only_numbers = |value| !matches!(value, Value::List(_) | Value::Set(_) | Value::Map(_));
            if has_only_numbers(a) && has_only_numbers(b) {
                break;
            }
            let shared = self.len(a).min(self.len(b)).unwrap_or(0);
            self.comparisons.count(usize::try_from(shared).unwrap_or(usize::MAX));
            let differs = |&(a, b): &(Value, Value)| !self.same(a, b);
            let difference = match (a, b) {
                (Value::Map(a), Value::Map(b)) => self.by_turns(a).zip(self.by_turns(b)).find(differs),
                _ => self.iter(a).zip(self.iter(b)).find(differs),
            };
            match difference {
                Some(pair) => (a, b) = pair,
                None => break,
            }
        }
        (a, b)
    }

    /// Like [`Self::sort`], but a limit can stop it. The items are then of no use.
    pub fn sort_within_limits(&mut self, items: &mut [Value]) -> Result<()> {
        self.merge_sort(items, |item| item, Self::sort)
    }

    /// Sorts by the first of each pair, within the limits. Ties keep their order.
    pub fn sort_by_keys(&mut self, pairs: &mut [(Value, Value)]) -> Result<()> {
        self.merge_sort(pairs, |pair| pair.0, |heap, run| run.sort_by(|a, b| heap.order(a.0, b.0)))
    }

    fn merge_sort<T: Copy>(
        &mut self,
        items: &mut [T],
        key: impl Fn(T) -> Value + Copy,
        sort_run: impl Fn(&Self, &mut [T]) + Copy,
    ) -> Result<()> {
        if items.len() <= RUN
            || items.len() <= RUN_OF_NUMBERS && items.iter().all(|&item| key(item).int().is_some())
        {
            sort_run(self, items);
            self.comparisons.count(items.len());
            return self.poll();
        }
        let middle = items.len() / 2;
        self.merge_sort(&mut items[..middle], key, sort_run)?;
        self.merge_sort(&mut items[middle..], key, sort_run)?;
        self.limits.reserve(middle as u64, size_of::<T>(), "sorting these items")?;
        let (left, mut from_left, mut from_right) = (items[..middle].to_vec(), 0, middle);
        while let Some(&item) = left.get(from_left) {
            self.poll()?;
            let right =
                items.get(from_right).copied().filter(|&right| self.order(key(right), key(item)).is_lt());
            items[from_left + from_right - middle] = right.unwrap_or(item);
            *if right.is_some() { &mut from_right } else { &mut from_left } += 1;
        }
        Ok(())
    }

    pub fn sort(&self, items: &mut [Value]) {
        if items.iter().all(|item| matches!(item, Value::Int(_))) {
            items.sort_unstable_by_key(|item| item.int());
        } else {
            items.sort_by(|&a, &b| self.order(a, b));
        }
    }

    #[inline]
    pub fn order(&self, a: Value, b: Value) -> Ordering {
        match (a, b) {
            (Value::Int(a), Value::Int(b)) => a.cmp(&b),
            _ if a == b => Ordering::Equal,
            (Value::Text(a), Value::Text(b)) => self.order_texts(a, b),
            _ => a.sort().cmp(&b.sort()).then_with(|| with_stack(|| self.order_within_sort(a, b))),
        }
    }

    /// Each key of a map, and then its value.
    fn by_turns(&self, map: Slice) -> impl Iterator<Item = Value> + '_ {
        self.pairs(map).flat_map(<[Value; 2]>::from)
    }

    fn order_texts(&self, a: Slice, b: Slice) -> Ordering {
        self.comparisons.count(a.len().min(b.len()));
        let letters = |text| self.items(text).iter().map(|letter| letter.int());
        letters(a).cmp(letters(b))
    }

    fn order_boards(&self, a: Slice, b: Slice) -> Ordering {
        self.comparisons.count(a.len().min(b.len()));
        // The end of a row comes before every letter.
        let letters =
            |board| self.rows(board).flat_map(|row| row.iter().map(|letter| letter.int()).chain([None]));
        letters(a).cmp(letters(b))
    }

    fn order_within_sort(&self, a: Value, b: Value) -> Ordering {
        use Value::*;
        match (a, b) {
            (Int(_) | Big(_) | Fraction(_) | Inf, _) => self.order_numbers(a, b),
            (False, True) | (Atom(_), Compound(_)) | (Builtin(_), Function(_)) | (Report(_), Nothing) => {
                Ordering::Less
            }
            (True, False) | (Compound(_), Atom(_)) | (Function(_), Builtin(_)) | (Nothing, Report(_)) => {
                Ordering::Greater
            }
            (Form(a), Form(b)) => self.shorts.order(a.into(), b.into()),
            (Range(a), Range(b)) => self.range_parts(a).cmp(&self.range_parts(b)),
            (Map(a), Map(b)) => self.order_items(self.by_turns(a), self.by_turns(b)),
            (Board(a), Board(b)) => self.order_boards(a, b),
            (Atom(a), Atom(b)) => self.order_atoms(a, b),
            (Compound(first), Compound(second)) => {
                (first.kind().name().cmp(second.kind().name())).then_with(|| {
                    let (a, b) = (self.sorted_pieces(first), self.sorted_pieces(second));
                    if first.is_counted() || second.is_counted() {
                        return self.order_copies(&a, &b);
                    }
                    self.order_items(a.iter().copied(), b.iter().copied())
                })
            }
            (Ruleset(a), Ruleset(b)) => self.order_rules(a, b).then_with(|| self.order_twins(a, b)),
            (Family(a), Family(b)) => a.0.cmp(&b.0),
            (Function(a), Function(b)) => a.0.cmp(&b.0),
            (Builtin(a), Builtin(b)) => a.name().cmp(b.name()),
            (Report(a), Report(b)) => a.cmp(&b),
            (List(a), List(b)) | (Set(a), Set(b)) => self.order_slices(self.items(a), self.items(b)),
            (Text(_) | List(_) | Packed(_) | Range(_) | Set(_) | Bits(_), _) => {
                self.order_items(self.iter(a), self.iter(b))
            }
            (Form(_) | Map(_) | Board(_) | False | True | Atom(_) | Compound(_), _) => Ordering::Equal,
            (Ruleset(_) | Family(_) | Function(_) | Builtin(_) | Report(_) | Nothing, _) => Ordering::Equal,
        }
    }

    fn sorted_pieces(&self, compound: Slice) -> Arc<[Value]> {
        let is_plain = |&piece: &Value| match piece {
            Value::Atom(node) => matches!(
                self.site(node),
                Site::Tree | Site::Rules(_, Value::Int(_) | Value::Packed(_) | Value::Bits(_))
            ),
            other => other.is_whole(),
        };
        let sort = || self.sorted_items(compound).into();
        self.comparisons.count(compound.len());
        if compound.is_scratch() || self.items(compound).iter().all(is_plain) {
            return sort();
        }
        let known = || self.comparisons.sorted.lock().unwrap_or_else(PoisonError::into_inner);
        let found = known().get(&compound).cloned();
        found.unwrap_or_else(|| {
            let sorted = sort();
            known().insert(compound, sorted.clone());
            sorted
        })
    }

    /// Items that are the same words, as most at the start of two similar sets are, need no closer look.
    fn order_slices(&self, a: &[Value], b: &[Value]) -> Ordering {
        let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        self.comparisons.count(shared);
        self.order_items(a[shared..].iter().copied(), b[shared..].iter().copied())
    }

    fn order_items(&self, a: impl Iterator<Item = Value>, mut b: impl Iterator<Item = Value>) -> Ordering {
        for item in a {
            self.comparisons.count(1);
            let order = b.next().map_or(Ordering::Greater, |other| self.order(item, other));
            if order.is_ne() {
                return order;
            }
        }
        if b.next().is_some() { Ordering::Less } else { Ordering::Equal }
    }

    fn order_atoms(&self, a: Node, b: Node) -> Ordering {
        match (self.site(a), self.site(b)) {
            (Site::Rules(first, left), Site::Rules(second, right)) => (self.order_rules(first, second))
                .then_with(|| self.order(left, right))
                .then_with(|| self.order_twins(first, second)),
            (Site::Rules(..), _) => Ordering::Greater,
            (_, Site::Rules(..)) => Ordering::Less,
            _ => a.cmp(&b),
        }
    }

    fn order_rules(&self, a: RulesetId, b: RulesetId) -> Ordering {
        if a == b {
            return Ordering::Equal;
        }
        let name = |id| self.alias(id).unwrap_or(&self.ruleset(id).game.name);
        name(a).cmp(name(b)).then_with(|| self.order(self.ruleset(a).arguments, self.ruleset(b).arguments))
    }

    /// Rulesets with one name and the same arguments: marked differently, or defined anew.
    fn order_twins(&self, a: RulesetId, b: RulesetId) -> Ordering {
        let key = |id| {
            (
                self.ruleset(id).mark.map(|mark| mark.name()),
                self.ruleset(id).is_negated,
                self.ruleset(id).id.0,
            )
        };
        key(a).cmp(&key(b))
    }
}
