//! `sort`, `min` and `max` with a `key`, which gives each item its rank.

use std::cmp::Ordering;

use super::Evaluator;
use super::calls::Call;
use super::code::Code;
use super::oracle::Lent;
use crate::diagnostic::{Fault, Result, SourceId};
use crate::ir::Builtin;
use crate::value::{Sort, Value};

impl Evaluator {
    pub(super) fn by_key(
        &mut self,
        oracle: Lent,
        builtin: Builtin,
        items: Value,
        key: Value,
    ) -> Result<Value> {
        if key.sort() != Sort::Function {
            let hint = format!("define `fn f(x) = ...`, and write `{}(xs, key = f)`", builtin.name());
            return Err(self.mismatch("`key`", "a function's name", key).hint(hint));
        }
        let (cursor, floor, nowhere) =
            (self.folded(builtin, items)?, self.heap.floor, SourceId::PRELUDE.span(0..0));
        let better = match builtin {
            Builtin::Min => Some(Ordering::Less),
            Builtin::Max => Some(Ordering::Greater),
            _ => None,
        };
        if better.is_none() {
            self.limits.reserve(
                self.heap.len(items).unwrap_or(0),
                4 * size_of::<Value>(),
                "so many items",
            )?;
        }
        let mut call = Call { labels: vec![(None, nowhere)], ..Call::bare(nowhere) };
        let mut ranked: Vec<(Value, Value)> = vec![];
        self.walk(cursor, |ev, item| {
            call.arguments = vec![Code::Constant(item)];
            let rank = ev.call(oracle, key, &call)?;
            if let (Some(better), Some(&(best, _))) = (better, ranked.first()) {
                if ev.order_of_one_kind(rank, best)? != better {
                    return Ok(true);
                }
                ranked.clear();
            }
            ev.heap.retain(rank);
            ev.heap.retain(item);
            ranked.push((rank, item));
            Ok(true)
        })?;
        self.heap.floor = floor;
        match (better, &ranked[..]) {
            (_, []) => self.fold(oracle, builtin, items),
            (Some(_), &[(_, best), ..]) => Ok(best),
            (None, _) => {
                self.heap.sort_by_keys(&mut ranked)?;
                let start = self.stack.len();
                self.stack.extend(ranked.into_iter().map(|(_, item)| item));
                self.pop_list(start)
            }
        }
    }

    /// How `min` and `max` compare an item with the best so far.
    pub(super) fn order_of_one_kind(&mut self, item: Value, best: Value) -> Result<Ordering> {
        let (a, b) = self.heap.first_difference(item, best);
        if let Some(form) = [a, b].into_iter().find(|side| side.sort() == Sort::Form) {
            let fault =
                Fault::new("forms have only a partial order, so none need be the least or the greatest");
            let hint = "compare two with `<=`, or go by a number, as in `max(xs, key = mean)`";
            return Err(fault.label(format!("got {}", self.brief(form))).hint(hint));
        }
        match item.sort() {
            sort if sort == best.sort() => self.heap.poll().map(|()| self.heap.order(item, best)),
            Sort::Function => {
                Err(self.clash(best, item).hint(format!("to go by it, write `key = {}`", self.brief(item))))
            }
            _ => Err(self.clash(best, item)),
        }
    }
}
