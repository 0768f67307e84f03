//! The Grundy values or the outcomes of a game on one heap, from its least heap on.

use crate::diagnostic::{Cause, Fault, Result};
use crate::ir::{Kind, Parameter};
use crate::solve::Solving;
use crate::theory::Play;
use crate::theory::partizan::Winner;
use crate::theory::values::Outcome;
use crate::value::{RulesetId, Value};

/// A game whose least heap is no smaller starts late.
const LATE: i64 = 128;
/// Without a limit, the search covers so many heaps, if its budget lasts.
const MOST: i64 = 1 << 20;
/// How many heaps are tried one by one, in the search for a position.
const SCANNED: i64 = 1 << 14;

pub struct Heaps {
    pub ruleset: RulesetId,
    pub play: Play,
    /// Then a value is an index into [`Self::WINNERS`], in either play.
    pub is_partizan: bool,
    pub has_theorem: bool,
    pub first: i64,
    pub values: Vec<i64>,
}

impl Heaps {
    /// In misère play, a value is an index into these.
    pub const OUTCOMES: [Outcome; 3] = [Outcome::Bad, Outcome::Good, Outcome::Draw];
    pub const WINNERS: [Winner; 4] = [Winner::Left, Winner::Right, Winner::Next, Winner::Previous];
    /// In normal play, this stands for `inf`.
    pub const INFINITE: i64 = -1;

    pub fn new(solving: &mut Solving, game: Value, play: Play) -> Result<Self> {
        let ruleset = heap_game(solving, game)?;
        let Some(first) = least_heap(solving, ruleset)? else {
            let fault =
                Fault::new(format!("no heap was found that is a position of {}", solving.brief(game)));
            return Err(fault.hint("`period` needs a `where` that holds for every heap from some size on"));
        };
        let is_partizan = solving.heap.ruleset(ruleset).game.is_partizan();
        let has_theorem = !is_partizan && solving.has_period_theorem(ruleset)?;
        Ok(Self { ruleset, play, is_partizan, has_theorem, first, values: vec![] })
    }

    pub fn next(&self) -> i64 {
        self.first + self.values.len() as i64
    }

    /// The limit that was given, if one was.
    pub fn limit(&self, solving: &Solving, given: Option<Value>) -> Result<Option<i64>> {
        let limit = match given {
            None => return Ok(None),
            Some(Value::Int(limit)) if limit >= self.first => return Ok(Some(limit)),
            Some(limit) => solving.brief(limit),
        };
        let fault = Fault::new(format!("the limit is the last heap to compute, and cannot be {limit}"));
        Err(fault.hint(match self.first {
            ..=10_000 => "write a heap's size, as in `limit = 10_000`".to_owned(),
            first => format!("write a heap's size, as in `limit = {}`", first + 10_000),
        }))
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
        if self.first < LATE { 0 } else { self.first }
    }

    pub fn extend(&mut self, solving: &mut Solving, last: i64) -> Result<()> {
        solving.limits.reserve(last.abs_diff(self.first), size_of::<i64>(), "the values of these heaps")?;
        // The theorems hold only for rules without gaps, up to their last heap.
        let is_whole = solving.heap.ruleset(self.ruleset).game.tests.is_empty()
            || self.has_theorem && is_position(solving, self.ruleset, last)?;
        for heap in self.next()..=last {
            if !is_whole && !is_position(solving, self.ruleset, heap)? {
                return Err(self.gap(solving, heap)?);
            }
            self.values.push(self.value(solving, heap)?);
        }
        Ok(())
    }

    fn value(&self, solving: &mut Solving, heap: i64) -> Result<i64> {
        if self.play == Play::Normal && !self.is_partizan {
            return Ok(solving.heap_value(self.ruleset, heap)?.map_or(Self::INFINITE, |own| own.0 as i64));
        }
        solving.limits.tick(16)?;
        let position = solving.heap.atom(self.ruleset, &[Value::Int(heap)])?;
        if self.is_partizan {
            let winner = solving.winner(position, self.play)?;
            return Ok(Self::WINNERS.iter().take_while(|&&own| own != winner).count() as i64);
        }
        let outcome = solving.outcome(position, self.play)?;
        Ok(Self::OUTCOMES.iter().take_while(|&&own| own != outcome).count() as i64)
    }

    /// Ends at a power of two, so that a small change in the work seldom changes the report.
    pub fn extend_within_budget(&mut self, solving: &mut Solving) -> Result<()> {
        let (origin, limit) = (self.origin(), self.default_limit());
        solving.within_budget(|solving| self.extend(solving, limit).map(Some))?;
        if self.values.is_empty() {
            solving.limits.foresee(0)?;
            let message = format!("`period` has spent its budget on the first heap, {}", self.first);
            return Err(Fault::caused(Cause::Limit, message)
                .hint(format!("with a limit there is no budget: write `limit = {}`", self.first + 10)));
        }
        let last = origin + (self.next() - 1 - origin).checked_ilog2().map_or(0, |power| 1 << power);
        self.values.truncate((last.max(self.first) + 1 - self.first) as usize);
        Ok(())
    }

    /// The hint offers the heaps after the gap, at the pace of the first two, or else those before it.
    fn gap(&self, solving: &mut Solving, heap: i64) -> Result<Fault> {
        let name = solving.brief(Value::Ruleset(self.ruleset));
        let next = position_from(solving, self.ruleset, heap)?;
        let second = position_from(solving, self.ruleset, next.unwrap_or(heap) + 1)?;
        let (argument, range) = match next.zip(second) {
            Some((a, b)) if b == a + 1 => ("n".to_owned(), format!("{a}..{}", a + 500)),
            Some((a, b)) => (format!("{a} + {} * n", b - a), "0..500".to_owned()),
            None => ("n".to_owned(), format!("{}..<{heap}", self.first)),
        };
        let value = match self.play {
            Play::Normal if self.is_partizan => format!("outcome({name}({argument}))"),
            Play::Normal => format!("grundy({name}({argument}))"),
            Play::Misere => format!("outcome({name}({argument}), misere)"),
        };
        Ok(Fault::new(format!("`period` needs every heap, but {heap} is no position of {name}"))
            .hint(format!("give the heaps, as in `period({value} for n in {range})`")))
    }
}

fn is_position(solving: &mut Solving, ruleset: RulesetId, heap: i64) -> Result<bool> {
    Ok(solving.position_at(ruleset, &[Value::Int(heap)])?.is_some())
}

fn position_from(solving: &mut Solving, ruleset: RulesetId, start: i64) -> Result<Option<i64>> {
    for heap in start..start + SCANNED {
        solving.limits.tick(1)?;
        if is_position(solving, ruleset, heap)? {
            return Ok(Some(heap));
        }
    }
    Ok(None)
}

/// Past the heaps that are scanned, it doubles and then bisects, as all above the least must be positions.
fn least_heap(solving: &mut Solving, ruleset: RulesetId) -> Result<Option<i64>> {
    if let Some(heap) = position_from(solving, ruleset, 0)? {
        return Ok(Some(heap));
    }
    let (mut below, mut least) = (SCANNED - 1, SCANNED);
    while !is_position(solving, ruleset, least)? {
        let Some(double) = least.checked_mul(2) else { return Ok(None) };
        (below, least) = (least, double);
    }
    while below + 1 < least {
        let middle = below.midpoint(least);
        *if is_position(solving, ruleset, middle)? { &mut least } else { &mut below } = middle;
    }
    Ok(Some(least))
}

fn heap_game(solving: &Solving, game: Value) -> Result<RulesetId> {
    let hint = match game {
        Value::Ruleset(id) if solving.heap.ruleset(id).game.position.takes_heaps() => return Ok(id),
        Value::Ruleset(id)
            if let [Parameter { name, kind: Kind::Int, .. }] =
                &solving.heap.ruleset(id).game.position.parameters[..] =>
        {
            let game = solving.brief(game);
            let fault = Fault::new(format!(
                "`period` needs a heap, which is never negative, but `{name}` of {game} is an `int`"
            ));
            return Err(
                fault.hint(format!("give the range, as in `period(grundy({game}(n)) for n in 0..500)`"))
            );
        }
        Value::Ruleset(id) => {
            let position = solving.heap.ruleset(id).game.position.usage(&solving.brief(game));
            let fault = Fault::new(format!("`period` needs a game on one heap, and {position} is none"));
            return Err(
                fault.hint("let one number run, as in `period(grundy(wythoff(3, n)) for n in 0..500)`")
            );
        }
        Value::Family(_) => "give its rules, as in `period(octal(\"0.77\"))`".to_owned(),
        _ if let Some((id, _)) = solving.heap.parts(game) => {
            format!("leave out the heap: `period({})`", solving.brief(Value::Ruleset(id)))
        }
        _ => "write `period(kayles)`, or give clauses: `period(xs[i] for i in 0..<len(xs))`".to_owned(),
    };
    Err(solving.mismatch("`period`", "a ruleset", game).hint(hint))
}
