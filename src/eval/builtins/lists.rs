//! Built-ins on lists and texts.

use super::Arguments;
use crate::diagnostic::{Fault, Result};
use crate::eval::{Host, Machine};
use crate::ir::Builtin;
use crate::theory::number;
use crate::value::{Sort, Value};

impl<H: Host> Machine<H> {
    pub(super) fn on_lists(&mut self, builtin: Builtin, given: Arguments) -> Result<Value> {
        let [first, second, third] = given.map(|argument| argument.unwrap_or(Value::Inf));
        let start = self.stack.len();
        match builtin {
            Builtin::Len => {
                let length = self.heap.len(first).ok_or_else(|| self.no_collection("`len`", first, "g"))?;
                return Ok(Value::Int(length as i64));
            }
            Builtin::Reverse | Builtin::Put | Builtin::Without => {
                return self.edit(builtin, first, second, third);
            }
            Builtin::Enumerate => {
                for (index, item) in self.items("`enumerate`", first)?.into_iter().enumerate() {
                    self.push_list(&[Value::Int(index as i64), item])?;
                }
            }
            Builtin::Zip => {
                let (left, right) = (self.items("`zip`", first)?, self.items("`zip`", second)?);
                if left.len() != right.len() {
                    let fault = Fault::new(format!(
                        "`zip` needs lists of equal length, not {} and {}",
                        left.len(),
                        right.len()
                    ));
                    return Err(fault.hint("cut the longer one, as in `xs[..<len(ys)]`"));
                }
                left.into_iter().zip(right).try_for_each(|(a, b)| self.push_list(&[a, b]))?;
            }
            Builtin::Subsets => {
                let size = given[1].map(|size| self.size("`subsets`", size)).transpose()?;
                self.subsets(first, size)?;
            }
            Builtin::Tuples => self.tuples(first, self.size("`tuples`", second)?)?,
            _ => {
                let parts = given[1].map(|parts| self.size("`partitions`", parts)).transpose()?;
                self.partitions(self.number("`partitions`", first)?, parts)?;
            }
        }
        self.pop_list(start)
    }

    fn edit(&mut self, builtin: Builtin, list: Value, index: Value, item: Value) -> Result<Value> {
        let Some(length) = self.heap.len(list).filter(|_| list.sort() != Sort::Set) else {
            return Err(self.mismatch(&format!("`{}`", builtin.name()), "a list or a text", list));
        };
        self.limits.reserve(length, 2 * size_of::<Value>(), "a copy of this list")?;
        let start = self.stack.len();
        self.stack.extend(self.heap.iter(list));
        if builtin == Builtin::Reverse {
            self.stack[start..].reverse();
            return self.pop_like(list, start);
        }
        let place = start + self.place_in(length, index)? as usize;
        match (builtin, list, item) {
            (Builtin::Without, ..) => drop(self.stack.remove(place)),
            (_, Value::Text(_), Value::Text(letter)) if letter.len() == 1 => {
                self.stack[place] = self.heap.items(letter)[0]
            }
            (_, Value::Text(_), _) => {
                let fault = Fault::new(format!("`put` puts one letter in a text, not {}", self.brief(item)));
                return Err(fault.hint("for a longer part write `w[..<i] ++ part ++ w[i + 1..]`"));
            }
            _ => self.stack[place] = item,
        }
        self.pop_like(list, start)
    }

    fn size(&self, what: &str, size: Value) -> Result<usize> {
        let size = self.number(what, size)?;
        size.try_into()
            .map_err(|_| Fault::new(format!("{what} needs a size from 0 up, not the negative {size}")))
    }

    fn push_list(&mut self, items: &[Value]) -> Result<()> {
        self.limits.tick(1 + items.len() as u64)?;
        let list = self.heap.list(items)?;
        self.stack.push(list);
        Ok(())
    }

    /// The shorter ones come first, and those of one size in the order of their items.
    fn subsets(&mut self, items: Value, size: Option<usize>) -> Result<()> {
        let items = self.items("`subsets`", items)?;
        let total = items.len();
        let count = match size {
            Some(size) => number::binomial(total as i64, size as i64),
            None => number::power(2, total as i64),
        };
        self.reserve_lists(count, &format!("the subsets of {total} items"))?;
        for size in size.map_or(0..=total, |size| size..=size.min(total)) {
            let mut chosen: Vec<_> = (0..size).collect();
            loop {
                self.push_list(&chosen.iter().map(|&index| items[index]).collect::<Vec<_>>())?;
                let Some(free) = (0..size).rfind(|&place| chosen[place] < total - size + place) else {
                    break;
                };
                let next = chosen[free] + 1;
                chosen[free..].iter_mut().zip(next..).for_each(|(place, index)| *place = index);
            }
        }
        Ok(())
    }

    fn tuples(&mut self, items: Value, size: usize) -> Result<()> {
        let items = self.items("`tuples`", items)?;
        let count = number::power(items.len() as i64, size as i64);
        self.reserve_lists(count, &format!("the tuples of {size} out of {} items", items.len()))?;
        if count == Some(0) {
            return Ok(());
        }
        self.limits.reserve(size as u64, 3 * size_of::<Value>(), "one such tuple")?;
        let mut chosen = vec![0; size];
        loop {
            self.push_list(&chosen.iter().map(|&index| items[index]).collect::<Vec<_>>())?;
            let Some(free) = chosen.iter().rposition(|&index| index + 1 < items.len()) else { return Ok(()) };
            chosen[free] += 1;
            chosen[free + 1..].fill(0);
        }
    }

    /// In ascending order, as lists sort.
    fn partitions(&mut self, n: i64, parts: Option<usize>) -> Result<()> {
        if n <= 0 || parts.is_some_and(|parts| parts == 0 || parts as i64 > n) {
            return if n == 0 && parts.unwrap_or(0) == 0 { self.push_list(&[]) } else { Ok(()) };
        }
        if parts.is_none() {
            // Hardy and Ramanujan's estimate, halved to stay below the true number.
            let estimate =
                (std::f64::consts::PI * (2.0 * n as f64 / 3.0).sqrt()).exp() / (8.0 * n as f64 * 3f64.sqrt());
            self.reserve_lists(Some(estimate as i64), &format!("the partitions of {n}"))?;
        }
        let (mut chosen, mut left, mut least) = (vec![], n, 1);
        loop {
            // Fill up with the least part, while what remains can still be split into parts as large.
            let has_room = |count: usize, left: i64| match parts {
                Some(parts) => count + 1 < parts && left / (parts - count) as i64 >= least,
                None => left / 2 >= least,
            };
            while has_room(chosen.len(), left) {
                self.limits.tick(1)?;
                chosen.push(Value::Int(least));
                left -= least;
            }
            if left >= least && parts.is_none_or(|parts| chosen.len() + 1 == parts) {
                self.push_list(&[&chosen[..], &[Value::Int(left)]].concat())?;
            }
            let Some(Value::Int(last)) = chosen.pop() else { return Ok(()) };
            (left, least) = (left + last, last + 1);
        }
    }

    fn reserve_lists(&mut self, count: Option<i64>, what: &str) -> Result<()> {
        self.limits.reserve(count.map_or(u64::MAX, |count| count as u64), 2 * size_of::<Value>(), what)
    }
}
