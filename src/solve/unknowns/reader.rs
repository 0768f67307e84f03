//! Runs expressions on unknowns. Whatever has only a few cases is left to the evaluator, case by case.

use rustc_hash::{FxHashMap, FxHashSet};

use super::diagram::{Diagram, Diagrams};
use super::unknown::Unknown;
use crate::diagnostic::{Cause, Result};
use crate::ir::{Builtin, Clause, Expr, Pattern};
use crate::solve::Solving;
use crate::solve::attempt::{Attempt, Obstacle, refuse, unfit};
use crate::value::{RulesetId, Sort, Value};

pub struct Reader<'a, 's> {
    pub solving: &'a mut Solving<'s>,
    pub diagrams: Diagrams,
    pub ruleset: RulesetId,
    pub frame: Vec<Unknown>,
    /// The positions at which the running code is reached. It must not fail at any of them.
    pub reach: Diagram,
    /// The tests of `where`, which hold at every position.
    pub granted: FxHashSet<Diagram>,
    /// Off where every target is known to pass them.
    pub heeds_where: bool,
    /// How many cells the position has.
    pub cells: usize,
    /// How many calls are open.
    pub depth: usize,
    /// The letter `#`.
    pub wall: Value,
    /// For each test on the parts of a split, by its address, the most cells in a part that it drops.
    pub(super) dropped: FxHashMap<usize, usize>,
}

pub const MAY_FAIL: &str = "may be an error";

type Visit<'v, 'a, 's> = &'v mut dyn FnMut(&mut Reader<'a, 's>) -> Attempt<()>;

impl<'a, 's> Reader<'a, 's> {
    pub fn new(solving: &'a mut Solving<'s>, ruleset: RulesetId, cells: usize) -> Attempt<Self> {
        let (wall, diagrams, granted) = (solving.heap.text("#")?, Diagrams::new(), FxHashSet::default());
        let wall = solving.heap.keep(wall)?;
        Ok(Self {
            solving,
            diagrams,
            ruleset,
            frame: vec![],
            reach: Diagram::TRUE,
            granted,
            heeds_where: true,
            cells,
            depth: 0,
            wall,
            dropped: FxHashMap::default(),
        })
    }

    pub fn spend(&mut self, work: usize) -> Attempt<()> {
        Ok(self.solving.limits.tick(work as u64 + std::mem::take(&mut self.diagrams.steps))?)
    }

    /// The value of an expression that reads no unknown.
    pub fn constant(&mut self, expr: &Expr) -> Attempt<Option<Value>> {
        let fragment = self.solving.fragment(expr);
        if fragment.slots.iter().any(|&slot| self.frame[slot].known().is_none()) {
            return Ok(None);
        }
        let frame: Vec<_> =
            self.frame.iter().map(|unknown| unknown.known().unwrap_or(Value::Nothing)).collect();
        match or_nothing(self.solving.lend(|ev, oracle| fragment.value(ev, oracle, expr, &frame)))? {
            Value::Nothing => refuse(expr.span, MAY_FAIL),
            value => Ok(Some(value)),
        }
    }

    /// The expression's own operation, for each case of its operands.
    pub fn case_by_case(&mut self, expr: &Expr, operands: &[Unknown]) -> Attempt<Unknown> {
        let fragment = self.solving.fragment(expr);
        let operands = operands.iter().map(|operand| self.cases(operand)).collect::<Attempt<Vec<_>>>()?;
        self.combine(&operands, |solving, values| {
            or_nothing(solving.lend(|ev, oracle| fragment.operate(ev, oracle, expr, values)))
        })
    }

    /// The kept value of a built-in, whose arguments are in the order of its parameters.
    pub fn call_builtin(&mut self, builtin: Builtin, arguments: &[Value]) -> Attempt<Value> {
        match or_nothing(self.solving.lend(|ev, oracle| ev.apply_builtin(oracle, builtin, arguments)))? {
            Value::Nothing => unfit(MAY_FAIL),
            value => Ok(value),
        }
    }

    /// `make` gives [`Value::Nothing`] for an error.
    pub fn combine(
        &mut self,
        operands: &[Diagram],
        mut make: impl FnMut(&mut Solving, &[Value]) -> Attempt<Value>,
    ) -> Attempt<Unknown> {
        let mut has_failed = false;
        let result = self.diagrams.combine(operands, &mut |values| {
            let value =
                if values.contains(&Value::Nothing) { Value::Nothing } else { make(self.solving, values)? };
            has_failed |= value == Value::Nothing;
            Ok(value)
        })?;
        if has_failed {
            let fails = self.diagrams.test(result, |value| value == Value::Nothing)?;
            self.require_never(fails, MAY_FAIL)?;
        }
        Ok(self.unknown(result))
    }

    pub fn unknown(&self, diagram: Diagram) -> Unknown {
        self.diagrams.constant(diagram).map_or(Unknown::Cases(diagram), Unknown::Known)
    }

    pub fn require_never(&mut self, test: Diagram, reason: &'static str) -> Attempt<()> {
        match self.diagrams.and(self.reach, test)? {
            Diagram::FALSE => Ok(()),
            _ => unfit(reason),
        }
    }

    /// All the values that it can have, spelt out.
    pub fn cases(&mut self, unknown: &Unknown) -> Attempt<Diagram> {
        let (items, is_set) = match unknown {
            Unknown::Known(value) => return Ok(self.diagrams.leaf(*value)),
            Unknown::Cases(diagram) => return Ok(*diagram),
            Unknown::All(truth, tests) => {
                // From the last, since tests tend to come in the order of their cells.
                let all = tests.iter().try_rfold(Diagram::TRUE, |all, &test| self.diagrams.and(test, all))?;
                return if *truth { Ok(all) } else { self.diagrams.not(all) };
            }
            Unknown::Set(items) => {
                (items.iter().map(|&(item, test)| (Unknown::Known(item), test)).collect(), true)
            }
            Unknown::List(items) => (items.to_vec(), false),
            _ => return unfit("uses the whole of a board, a part or a position"),
        };
        let mut operands = vec![];
        for (item, test) in &items {
            operands.extend([*test, self.cases(item)?]);
        }
        self.diagrams.combine(&operands, &mut |values| {
            let items: Vec<_> =
                values.chunks(2).filter(|pair| pair[0] == Value::True).map(|pair| pair[1]).collect();
            self.solving.limits.tick(values.len() as u64)?;
            let heap = &mut self.solving.heap;
            let collection = match is_set {
                _ if items.contains(&Value::Nothing) => Value::Nothing,
                true => heap.set(&items)?,
                false => heap.list(&items)?,
            };
            Ok(heap.keep(collection)?)
        })
    }

    pub fn truth(&mut self, unknown: &Unknown) -> Attempt<Diagram> {
        let cases = self.cases(unknown)?;
        if self.diagrams.is_truth(cases) {
            return Ok(cases);
        }
        let is_other = self.diagrams.test(cases, |value| value.sort() != Sort::Truth)?;
        self.require_never(is_other, MAY_FAIL)?;
        self.diagrams.test(cases, |value| value == Value::True)
    }

    /// Tests that all hold just if it is this truth value.
    pub fn tests(&mut self, unknown: &Unknown, truth: bool) -> Attempt<Vec<Diagram>> {
        match unknown {
            Unknown::All(own, tests) if *own == truth => Ok(tests.to_vec()),
            _ => self
                .truth(unknown)
                .and_then(|test| Ok(vec![if truth { test } else { self.diagrams.not(test)? }])),
        }
    }

    /// Runs `work` where the test holds too, unless that is nowhere.
    pub fn given<T>(
        &mut self,
        test: Diagram,
        work: impl FnOnce(&mut Self) -> Attempt<T>,
    ) -> Attempt<Option<T>> {
        let (outer, reach) = (self.reach, self.diagrams.and(self.reach, test)?);
        if reach == Diagram::FALSE {
            return Ok(None);
        }
        self.reach = reach;
        let result = work(self);
        self.reach = outer;
        result.map(Some)
    }

    /// The items that a `for` may meet, each with the test for it.
    pub fn items(&mut self, collection: &Unknown) -> Attempt<Vec<(Unknown, Diagram)>> {
        let items: Vec<_> = match *collection {
            Unknown::Set(ref items) => {
                items.iter().map(|&(item, test)| (Unknown::Known(item), test)).collect()
            }
            Unknown::List(ref items) => items.to_vec(),
            Unknown::Known(known) if self.solving.heap.len(known).is_some() => {
                let items = self.solving.items("`for`", known)?.into_iter();
                items
                    .map(|item| Ok((Unknown::Known(self.solving.heap.keep(item)?), Diagram::TRUE)))
                    .collect::<Attempt<_>>()?
            }
            Unknown::Cases(cases) => {
                let mut items = vec![];
                for case in self.diagrams.values(cases, |_| 0) {
                    let is_case = self.diagrams.test(cases, |value| value == case)?;
                    let own = self.given(is_case, |reader| reader.items(&Unknown::Known(case)))?;
                    items.extend(own.into_iter().flatten().map(|(item, _)| (item, is_case)));
                }
                items
            }
            _ => return unfit("has no items that can be told beforehand"),
        };
        self.spend(items.len() / 2).map(|()| items)
    }

    /// Calls `visit` under each binding that may arise, with the reach narrowed to where it does.
    pub fn each_binding(&mut self, clauses: &[Clause], visit: Visit<'_, 'a, 's>) -> Attempt<()> {
        let Some((clause, rest)) = clauses.split_first() else { return visit(self) };
        let value = self.read(clause.expr())?;
        let at = |obstacle: Obstacle| obstacle.at(clause.expr().span);
        let bindings = match clause {
            Clause::If(_) => vec![(Unknown::Known(Value::Nothing), self.truth(&value).map_err(at)?)],
            Clause::With(..) => vec![(value, Diagram::TRUE)],
            Clause::For(..) => self.items(&value).map_err(at)?,
        };
        for (item, test) in bindings {
            let mark = self.solving.heap.mark();
            self.given(test, |reader| {
                clause.pattern().map_or(Ok(()), |pattern| reader.bind(pattern, item))?;
                reader.each_binding(rest, visit)
            })?;
            self.solving.heap.release(mark);
        }
        Ok(())
    }

    pub fn bind(&mut self, pattern: &Pattern, value: Unknown) -> Attempt<()> {
        let (patterns, span) = match pattern {
            Pattern::List(patterns, span) => (patterns, *span),
            Pattern::Name(slot, _) => {
                self.frame[*slot] = value;
                return Ok(());
            }
        };
        let is_list =
            matches!(value, Unknown::List(_)) || value.known().is_some_and(|list| list.sort() == Sort::List);
        let items = if is_list { self.items(&value)? } else { vec![] };
        if !is_list || items.len() != patterns.len() || items.iter().any(|&(_, test)| test != Diagram::TRUE) {
            return refuse(span, MAY_FAIL);
        }
        patterns.iter().zip(items).try_for_each(|(pattern, (item, _))| self.bind(pattern, item))
    }
}

/// [`Value::Nothing`] in place of an error or a report.
fn or_nothing(result: Result<Value>) -> Attempt<Value> {
    match result {
        Err(fault) if fault.cause() == Cause::Error => Ok(Value::Nothing),
        Ok(value) if value.sort() == Sort::Report => Ok(Value::Nothing),
        value => Ok(value?),
    }
}
