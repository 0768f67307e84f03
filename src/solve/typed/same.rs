//! `same` lines: of the positions that they join, the first to get into the table stands for all.

use super::machine::runs;
use super::search::{Findings, Search, run_at};
use super::store::{Run, need};
use super::table::Entry;
use crate::solve::measure::Measure;

/// Lines may join positions without end, so a walk over them stops at this many.
const LARGEST_CLASS: usize = 256;
/// How often the pieces of a position may fall apart again.
const MOST_SPLITS: u32 = 256;
/// So many keys get the value of another into the table. The first to be met are small, and are met again most often.
const MOST_ALIASES: u32 = 1 << 16;

/// The positions that a walk over the lines has found.
struct Class {
    /// Each after its length.
    keys: Vec<u64>,
    count: usize,
    /// Where the last of them starts, and the first whose lines have not been read.
    last: usize,
    next: usize,
}

impl Class {
    fn of(key: &[u64]) -> Self {
        let mut class = Self { keys: Vec::with_capacity(64), count: 0, last: 0, next: 0 };
        class.add(key);
        class
    }

    fn has(&self, key: &[u64]) -> bool {
        runs(&self.keys).any(|own| own.len() == key.len() && own.iter().eq(key))
    }

    fn add(&mut self, key: &[u64]) {
        (self.count, self.last) = (self.count + 1, self.keys.len());
        self.keys.push(key.len() as u64);
        self.keys.extend(key);
    }
}

impl Search<'_> {
    /// Gives `work` the option to solve in place of a key that the table lacks. That is a compound, or in the table.
    pub fn with_same<T>(
        &mut self,
        key: &[u64],
        measure: Measure,
        work: impl FnOnce(&mut Self, &[u64]) -> Run<T>,
    ) -> Run<T> {
        need(self.splits < MOST_SPLITS)?;
        let before = self.machine.work();
        let option = self.walk(key, measure)?;
        if option[1..] != *key {
            self.rely_on_lines(key, self.machine.work() - before)?;
        }
        self.splits += 1;
        let result = work(self, &option);
        self.splits -= 1;
        result
    }

    fn rely_on_lines(&mut self, key: &[u64], work: u64) -> Run<()> {
        let machine = &mut self.machine;
        let (ruleset, height) = (machine.rules(key).ruleset, machine.solving.height());
        let tested =
            machine.solving.use_same(ruleset, work).and_then(|is_due| match is_due && !machine.is_proved {
                true => {
                    let position = machine.position(key)?;
                    machine.solving.heap.node(position).and_then(|node| machine.solving.test_same(node))
                }
                false => Ok(()),
            });
        machine.solving.unwind(height);
        machine.obey(tested)
    }

    /// Follows the lines, breadth first. If they lead to nothing known, the last that they give gets into the table.
    fn walk(&mut self, key: &[u64], measure: Measure) -> Run<Vec<u64>> {
        let mut class = Class::of(key);
        for _ in 0..LARGEST_CLASS {
            if class.next == class.keys.len() || class.count >= LARGEST_CLASS {
                break;
            }
            if let Some(option) = self.widen(&mut class, measure)? {
                return Ok(option);
            }
        }
        let limits = &mut self.machine.solving.limits;
        let entered =
            self.findings.tables[measure].insert(run_at(&class.keys, class.last), Entry::Unknown, limits);
        self.machine.obey(entered).map(|()| class.keys.split_off(class.last))
    }

    /// Adds what the lines give at the next member, unless they give a compound or a key that the table has.
    fn widen(&mut self, class: &mut Class, measure: Measure) -> Run<Option<Vec<u64>>> {
        let (member, known, mut given) = (class.next, class.count, 0);
        class.next += 1 + class.keys[member] as usize;
        let key = run_at(&class.keys, member);
        let (rules, lines) = (self.machine.rules(key), self.machine.same_lines(key));
        for line in 0..lines {
            self.machine.list_targets(&rules.same[line], run_at(&class.keys, member))?;
            let targets = self.machine.options.clone();
            self.findings.tables[measure].warm(&targets);
            for target in runs(&targets) {
                self.machine.tick(2)?;
                let key = run_at(target, 0);
                if runs(target).any(|piece| class.has(piece)) || !self.is_position(target, measure)? {
                    given += 1;
                } else if key.len() + 1 < target.len() || self.findings.tables[measure].get(key).is_some() {
                    if line >= rules.splitting_lines && key.len() + 1 == target.len() {
                        self.alias(run_at(&class.keys, 0), key, measure)?;
                    }
                    return Ok(Some(target.to_vec()));
                } else if line < rules.splitting_lines {
                    // One part is the position without what is of no use, so the walk starts afresh from there.
                    *class = Class::of(key);
                    return Ok(None);
                } else if class.count < LARGEST_CLASS {
                    class.add(key);
                }
            }
        }
        // A line that lists a whole orbit gives the same at each member.
        if class.count == known && given >= known {
            class.next = class.keys.len();
        }
        Ok(None)
    }

    /// Spares later walks from this key, if the other has a value.
    fn alias(&mut self, key: &[u64], other: &[u64], measure: Measure) -> Run<()> {
        let Findings { tables, aliases, .. } = &mut *self.findings;
        let (Some(value @ Entry::Value(_)), ..MOST_ALIASES) = (tables[measure].get(other), *aliases) else {
            return Ok(());
        };
        *aliases += 1;
        let entered = tables[measure].insert(key, value, &mut self.machine.solving.limits);
        self.machine.obey(entered)
    }
}
