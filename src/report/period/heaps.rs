//! The Grundy values of a game on one heap, from its least heap on.

use crate::diagnostic::{Fault, Result};
use crate::ir::{Kind, Parameter};
use crate::solve::Solver;
use crate::value::{RulesetId, Value};

/// Without a limit, the search covers at least so many heaps, and at most so many if its budget lasts.
const FEWEST: i64 = 128;
const MOST: i64 = 1 << 20;
/// How many heaps are tried one by one, in the search for a position.
const SCANNED: i64 = 1 << 14;

pub struct Heaps {
    pub ruleset: RulesetId,
    pub has_theorem: bool,
    pub first: i64,
    pub values: Vec<i64>,
}

impl Heaps {
    pub fn new(solver: &mut Solver, game: Value) -> Result<Self> {
        let ruleset = heap_game(solver, game)?;
        let Some(first) = least_heap(solver, ruleset)? else {
            let fault = Fault::new(format!("no heap was found that is a position of {}", solver.brief(game)));
            return Err(fault.hint("`period` needs a `where` that holds for every heap from some size on"));
        };
        Ok(Self { ruleset, has_theorem: solver.has_period_theorem(ruleset)?, first, values: vec![] })
    }

    pub fn next(&self) -> i64 {
        self.first + self.values.len() as i64
    }

    pub fn default_limit(&self) -> i64 {
        self.origin() + MOST
    }

    /// A round limit, well past this heap.
    pub fn limit_past(&self, heap: i64) -> i64 {
        let count = heap - self.origin();
        self.origin() + 10i64.pow((count + count / 2 + 1).ilog10() + 1)
    }

    /// Limits count from 0, which keeps them round, unless the game starts late.
    fn origin(&self) -> i64 {
        if self.first < FEWEST { 0 } else { self.first }
    }

    pub fn extend(&mut self, solver: &mut Solver, last: i64) -> Result<()> {
        solver.limits.reserve(last.abs_diff(self.first), size_of::<i64>(), "the values of these heaps")?;
        // The theorems hold only for rules without gaps.
        let may_have_gaps = !self.has_theorem && !solver.heap.ruleset(self.ruleset).game.tests.is_empty();
        for heap in self.next()..=last {
            if may_have_gaps && !is_position(solver, self.ruleset, heap)? {
                return Err(self.gap(solver, heap)?);
            }
            self.values.push(solver.heap_value(self.ruleset, heap)? as i64);
        }
        Ok(())
    }

    /// Ends at a power of two, so that a small change in the work seldom changes the report.
    pub fn extend_within_budget(&mut self, solver: &mut Solver) -> Result<()> {
        let (origin, limit) = (self.origin(), self.default_limit());
        self.extend(solver, origin + FEWEST)?;
        solver.within_budget(|solver| self.extend(solver, limit).map(Some))?;
        let last = origin + (1 << (self.next() - 1 - origin).ilog2());
        self.values.truncate((last + 1 - self.first) as usize);
        Ok(())
    }

    /// The hint offers the heaps after the gap, at the pace of the first two, or else those before it.
    fn gap(&self, solver: &mut Solver, heap: i64) -> Result<Fault> {
        let name = solver.brief(Value::Ruleset(self.ruleset));
        let next = position_from(solver, self.ruleset, heap)?;
        let second = position_from(solver, self.ruleset, next.unwrap_or(heap) + 1)?;
        let (argument, range) = match next.zip(second) {
            Some((a, b)) if b == a + 1 => ("n".to_owned(), format!("{a}..{}", a + 500)),
            Some((a, b)) => (format!("{a} + {} * n", b - a), "0..500".to_owned()),
            None => ("n".to_owned(), format!("{}..<{heap}", self.first)),
        };
        Ok(Fault::new(format!("`period` needs every heap, but {heap} is no position of {name}"))
            .hint(format!("give the heaps, as in `period(grundy({name}({argument})) for n in {range})`")))
    }
}

fn is_position(solver: &mut Solver, ruleset: RulesetId, heap: i64) -> Result<bool> {
    Ok(solver.position_at(ruleset, &[Value::Int(heap)])?.is_some())
}

fn position_from(solver: &mut Solver, ruleset: RulesetId, start: i64) -> Result<Option<i64>> {
    for heap in start..start + SCANNED {
        solver.limits.tick(1)?;
        if is_position(solver, ruleset, heap)? {
            return Ok(Some(heap));
        }
    }
    Ok(None)
}

/// Past the heaps that are scanned, it doubles and then bisects, as all above the least must be positions.
fn least_heap(solver: &mut Solver, ruleset: RulesetId) -> Result<Option<i64>> {
    if let Some(heap) = position_from(solver, ruleset, 0)? {
        return Ok(Some(heap));
    }
    let (mut below, mut least) = (SCANNED - 1, SCANNED);
    while !is_position(solver, ruleset, least)? {
        let Some(double) = least.checked_mul(2) else { return Ok(None) };
        (below, least) = (least, double);
    }
    while below + 1 < least {
        let middle = below.midpoint(least);
        *if is_position(solver, ruleset, middle)? { &mut least } else { &mut below } = middle;
    }
    Ok(Some(least))
}

fn heap_game(solver: &Solver, game: Value) -> Result<RulesetId> {
    let hint = match game {
        Value::Ruleset(id) if solver.heap.ruleset(id).game.position.takes_heaps() => return Ok(id),
        Value::Ruleset(id)
            if let [Parameter { name, kind: Kind::Int, .. }] =
                &solver.heap.ruleset(id).game.position.parameters[..] =>
        {
            let game = solver.brief(game);
            let fault = Fault::new(format!(
                "`period` needs a heap, which is never negative, but `{name}` of {game} is an `int`"
            ));
            return Err(
                fault.hint(format!("give the range, as in `period(grundy({game}(n)) for n in 0..500)`"))
            );
        }
        Value::Ruleset(id) => {
            let position = solver.heap.ruleset(id).game.position.usage(&solver.brief(game));
            let fault = Fault::new(format!("`period` needs a game on one heap, and {position} is none"));
            return Err(
                fault.hint("let one number run, as in `period(grundy(wythoff(3, n)) for n in 0..500)`")
            );
        }
        Value::Family(_) => "give its rules, as in `period(octal(\"0.77\"))`".to_owned(),
        _ if let Some((id, _)) = solver.heap.parts(game) => {
            format!("leave out the heap: `period({})`", solver.brief(Value::Ruleset(id)))
        }
        _ => "write `period(kayles)`, or give clauses: `period(xs[i] for i in 0..<len(xs))`".to_owned(),
    };
    Err(solver.mismatch("`period`", "a ruleset", game).hint(hint))
}
