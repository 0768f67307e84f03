//! The built-ins that ask about a position.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::dense::Job;
use super::measure::{BAD, CYCLIC, GOOD, Measure};
use super::{Engine, Solver, Tables};
use crate::diagnostic::{Fault, Result};
use crate::eval::{Foreseen, Host, Question, Run};
use crate::ir::Builtin;
use crate::theory::values::{ENDLESS, preference};
use crate::theory::{Compound, Play};
use crate::value::{Heap, RulesetId, Value};

impl Question {
    /// The measure whose value answers it.
    #[inline]
    fn measure(self) -> Option<Measure> {
        match self.builtin {
            Builtin::Outcome | Builtin::Good => Some(Measure::Outcome(self.play)),
            Builtin::Grundy => Some(Measure::Grundy(self.play)),
            Builtin::Ks | Builtin::Remoteness => Some(Measure::Ks(self.play)),
            Builtin::Suspense => Some(Measure::Suspense(self.play)),
            _ => None,
        }
    }

    /// The answer for a value of its measure, unless it is a text.
    #[inline]
    fn plain_answer(self, value: u64) -> Option<Value> {
        match self.builtin {
            Builtin::Outcome => None,
            Builtin::Good => Some((value == GOOD).into()),
            _ => Some(self.measure()?.number(value)),
        }
    }
}

/// `P`, `N` or `D`.
pub fn letter(outcome: u64) -> &'static str {
    match outcome {
        GOOD => "P",
        BAD => "N",
        _ => "D",
    }
}

impl Host for Tables {
    fn answer(solver: &mut Solver, question: Question, position: Value) -> Result<Value> {
        let play = question.play;
        if let Some(measure) = question.measure() {
            let value = solver.value(position, measure)?;
            return solver.spell(question, value);
        }
        let items = match question.builtin {
            Builtin::Ended => return solver.has_ended(position).map(Value::from),
            Builtin::Best => return solver.best(position, play)?.ok_or_else(|| no_best(solver, position)),
            Builtin::Genus => {
                solver.genus(position)?.into_iter().map(|value| Value::Int(value as i64)).collect()
            }
            Builtin::Winning => solver.winning(position, play)?,
            Builtin::Line => solver.line(position, play)?,
            Builtin::Positions => solver.positions(position)?,
            _ => solver.options(position)?,
        };
        solver.heap.list(&items)
    }

    fn answer_at(
        solver: &mut Solver,
        question: Question,
        ruleset: RulesetId,
        arguments: &[i64],
    ) -> Result<Option<Value>> {
        let Some(measure) = question.measure() else {
            return Ok(None);
        };
        solver
            .dense_value(ruleset, arguments, measure)?
            .map(|value| solver.spell(question, value))
            .transpose()
    }

    #[inline(always)]
    fn recall(&mut self, question: Question, ruleset: RulesetId, arguments: &[i64]) -> Option<Value> {
        question.plain_answer(self.dense.recall(ruleset, arguments, question.measure()?)?)
    }

    fn recall_run(&mut self, question: Question, ruleset: RulesetId, run: &Run, answers: &mut Vec<Value>) {
        match question.measure() {
            _ if question.builtin == Builtin::Outcome => {}
            Some(measure @ Measure::Outcome(_)) => {
                self.dense.recall_run(ruleset, run, measure, |value| (value == GOOD).into(), answers)
            }
            Some(measure) => {
                self.dense.recall_run(ruleset, run, measure, |value| Value::Int(value as i64), answers)
            }
            None => {}
        }
    }

    fn is_plain(&self) -> bool {
        self.engine == Engine::Plain
    }

    fn foresee(solver: &mut Solver, questions: Vec<Foreseen>) -> Result<()> {
        let mut jobs = vec![];
        for Foreseen { question, ruleset, arguments, weight } in questions {
            // Without a limit, a period is sought within a budget, which must not get a head start.
            let is_period = question.builtin == Builtin::Period && arguments.len() == 1;
            let measure = if is_period { Some(Measure::Grundy(Play::Normal)) } else { question.measure() };
            let point = std::array::from_fn(|axis| arguments.get(axis).copied().unwrap_or(0));
            jobs.extend(measure.map(|measure| Job { ruleset, measure, point, weight }));
        }
        solver.prepare(jobs)
    }

    fn forget(&mut self) {
        *self = Self::new(self.engine, self.threads);
    }

    fn shed(&mut self, heap: &Heap) {
        self.tables.iter_mut().for_each(|table| table.truncate(heap.node_count()));
        // Their values are nodes.
        self.tables[Measure::Form.index()].truncate(0);
        self.tables[Measure::MisereForm.index()].truncate(0);
        self.dense = Default::default();
    }
}

fn no_best(solver: &Solver, position: Value) -> Fault {
    Fault::new(format!("there is no best move: {} has ended", solver.brief(position)))
        .hint("test `not ended(g)` first")
}

impl Solver {
    /// An outcome, Grundy value, KS value or suspense. A draw is [`ENDLESS`].
    pub fn value(&mut self, position: Value, measure: Measure) -> Result<u64> {
        self.finite_value(position, measure)?.map_err(|cycle| {
            let name = match measure {
                Measure::Suspense(_) => "suspense",
                Measure::Genus => "genus",
                _ => "Grundy value",
            };
            Fault::new(format!("{} has no {name}: the game has a cycle", self.brief(position)))
                .note(format!("play can go round {cycle}"))
                .hint("`outcome` and `ks` work with cycles")
        })
    }

    /// The value, or else the cycle that keeps the position from having one.
    pub fn finite_value(&mut self, position: Value, measure: Measure) -> Result<Result<u64, String>> {
        match (self.settle(position, measure)?, measure) {
            (value @ ..CYCLIC, _) => Ok(Ok(value)),
            (_, Measure::Outcome(_) | Measure::Ks(_)) => self.retrograde(position, measure).map(Ok),
            (mark, _) => Ok(Err(((mark - CYCLIC) as usize)
                .checked_sub(1)
                .map_or("for ever".to_owned(), |cycle| self.host.cycles[cycle].clone()))),
        }
    }

    fn spell(&mut self, question: Question, value: u64) -> Result<Value> {
        question.plain_answer(value).map_or_else(|| self.heap.text(letter(value)), Ok)
    }

    pub fn is_good(&mut self, position: Value, play: Play) -> Result<bool> {
        Ok(self.value(position, Measure::Outcome(play))? == GOOD)
    }

    pub fn genus(&mut self, position: Value) -> Result<Vec<u64>> {
        let grundy = self.value(position, Measure::Grundy(Play::Normal))?;
        let sequence = self.value(position, Measure::Genus)?;
        Ok([&[grundy], &self.host.genera[sequence as usize][..]].concat())
    }

    /// The good options, in the order of [`Self::options`].
    pub fn winning(&mut self, position: Value, play: Play) -> Result<Vec<Value>> {
        let mut winning = self.good_options(position, play, usize::MAX)?;
        if let Value::Compound(_) = position {
            self.sort_positions(&mut winning)?;
        }
        Ok(winning)
    }

    /// As many good options as are wanted, and as there are.
    pub fn good_options(&mut self, position: Value, play: Play, wanted: usize) -> Result<Vec<Value>> {
        if self.host.engine == Engine::Auto && self.value(position, Measure::Outcome(play))? != BAD {
            return Ok(vec![]);
        }
        let mut found = IndexSet::with_hasher(FxBuildHasher);
        let pieces = match position {
            Value::Compound(pieces) if pieces.kind() == Compound::Disjunctive => self.heap.pieces(position),
            _ => vec![position],
        };
        for (index, &piece) in
            pieces.iter().enumerate().filter(|&(index, piece)| index == 0 || pieces[index - 1] != *piece)
        {
            let others = self
                .heap
                .compound(Compound::Disjunctive, &[&pieces[..index], &pieces[index + 1..]].concat())?;
            let options = match self.promising_options(piece, others, play, wanted)? {
                Some(options) => options,
                None => self.options(piece)?,
            };
            for option in options {
                let mut next = pieces.clone();
                next[index] = option;
                let option = self.heap.compound(Compound::Disjunctive, &next)?;
                self.limits.tick(next.len() as u64)?;
                if self.is_good(option, play)?
                    && found.insert(self.heap.keep(option)?)
                    && found.len() == wanted
                {
                    return Ok(found.into_iter().collect());
                }
            }
        }
        Ok(found.into_iter().collect())
    }

    /// `None` if the game has ended.
    pub fn best(&mut self, position: Value, play: Play) -> Result<Option<Value>> {
        let mut best = None;
        // Any win is better than all else, and outcomes are often far cheaper than KS values.
        let winning = if self.host.engine == Engine::Auto { self.winning(position, play)? } else { vec![] };
        if let [only] = winning[..] {
            return Ok(Some(only));
        }
        for option in if winning.is_empty() { self.options(position)? } else { winning } {
            let rank = preference(self.value(option, Measure::Ks(play))?, play);
            best = best.filter(|&(best, _)| best <= rank).or(Some((rank, option)));
        }
        Ok(best.map(|(_, option)| option))
    }

    fn line(&mut self, position: Value, play: Play) -> Result<Vec<Value>> {
        if self.value(position, Measure::Outcome(play))? == ENDLESS {
            let fault = Fault::new(format!("{} is a draw, so its line never ends", self.brief(position)));
            return Err(fault.hint("`best(g)` gives a move that keeps the draw"));
        }
        let mut line = vec![self.heap.keep(position)?];
        while let Some(next) = self.guarded(|solver| solver.best(line[line.len() - 1], play))? {
            line.push(next);
        }
        Ok(line)
    }

    fn positions(&mut self, position: Value) -> Result<Vec<Value>> {
        let mut positions = IndexSet::with_hasher(FxBuildHasher);
        positions.insert(self.heap.keep(position)?);
        let mut next = 0;
        while let Some(&position) = positions.get_index(next) {
            self.limits.advance("positions", next as u64, None);
            positions.extend(self.distinct_options(position)?);
            next += 1;
        }
        let mut positions: Vec<_> = positions.into_iter().collect();
        self.sort_positions(&mut positions)?;
        Ok(positions)
    }
}
