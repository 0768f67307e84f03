//! Heaps too large to list their options: those like nim's, those with a proved period, and those in a table.

use indexmap::IndexSet;

use super::lookup::volume;
use super::shape::RuleShape;
use crate::diagnostic::Result;
use crate::eval::Only;
use crate::solve::encoded::Encoded;
use crate::solve::options::NEW_POSITION;
use crate::solve::shape::{Method, Point, Theorem, point_of};
use crate::solve::{Engine, Measure, Measured, Solving};
use crate::theory::exact::Whole;
use crate::theory::values::{Length, Nimber, Outcome, Tameness};
use crate::theory::{Compound, Play};
use crate::value::{RulesetId, Site, Value};

/// A smaller heap's options are simply listed.
const HUGE: i64 = 1 << 16;
/// So are those of a heap with more good ones.
const MOST_PROMISING: usize = 1 << 10;

/// A heap that is as far out as any theorem can tell, and fits in 64 bits.
pub const STAND_IN: i64 = 1 << 62;

/// The heap itself, or one near [`STAND_IN`] that lies a multiple of the period below it.
pub fn stand_in(heap: &Whole, period: u64) -> i64 {
    let near = || i64::try_from((heap - STAND_IN) % Whole::from(period) + STAND_IN);
    i64::try_from(heap).or_else(|_| near()).unwrap_or(STAND_IN)
}

/// The value of a nim heap.
pub fn nim_value(measure: Measure, size: u64) -> Option<Encoded> {
    let tameness = if size < 2 { Tameness::Fickle(Nimber(size)) } else { Tameness::Firm(Nimber(size)) };
    Some(match measure {
        Measure::Grundy(play) => tameness.grundy(play)?.into(),
        Measure::Outcome(play) => tameness.grundy(play)?.outcome().into(),
        Measure::Ks(play) | Measure::Suspense(play) => {
            Length(size.min(if play == Play::Normal { 1 } else { 2 })).into()
        }
        Measure::Tameness if Nimber(size) <= Encoded::MOST_TAME => tameness.into(),
        Measure::Birthday if Length(size) < Length::ENDLESS => Length(size).into(),
        Measure::Birthday | Measure::Canonical | Measure::Wins(..) => return None,
        Measure::Finite => Encoded::default(),
        Measure::Tameness | Measure::Foreclosed(_) | Measure::Form | Measure::MisereForm | Measure::Genus => {
            return None;
        }
    })
}

impl Solving<'_> {
    /// For work that needs all the options: gives up at once if a loop of the rules is longer than the budget.
    #[inline]
    pub fn foresee_options(&mut self, position: Value) -> Result<()> {
        if !self.limits.has_budget() || self.solver.engine == Engine::Plain {
            return Ok(());
        }
        let Value::Atom(node) = position else { return Ok(()) };
        let Site::Rules(ruleset, arguments) = self.heap.site(node) else { return Ok(()) };
        let Some(shape) = self.shape(ruleset)? else { return Ok(()) };
        let giant = || {
            let numbers = self.heap.parts(position)?.1.into_iter().map(|own| self.heap.as_whole(own));
            Some(point_of(&numbers.map(|own| Some(stand_in(&own?, 1))).collect::<Option<Vec<_>>>()?))
        };
        match shape.point(&self.heap, arguments).or_else(giant).map(|point| shape.rules.bindings(&point)) {
            Some(count) if count > HUGE as u64 => self.limits.foresee(count.saturating_mul(NEW_POSITION)),
            _ => Ok(()),
        }
    }

    /// The planner's theorem for a game of one heap.
    pub(in crate::solve) fn heap_theorem(&mut self, ruleset: RulesetId) -> Result<Option<Theorem>> {
        self.shape(ruleset)?.map_or(Ok(None), |shape| shape.theorem(&self.limits))
    }

    /// About how many moves a table of the position would read one by one.
    pub(in crate::solve) fn table_reads(&mut self, ruleset: RulesetId, arguments: &[Value]) -> Result<u64> {
        let Some((variant, point)) = self.locate(ruleset, arguments)? else { return Ok(0) };
        let tabled = self.solver.dense.states[ruleset.0].tabled(variant);
        Ok(tabled.map_or(0, |tabled| tabled.shape.read_moves(&point).saturating_mul(volume(&point))))
    }

    /// The Grundy value of a sum with pieces whose own are too large for a table's words. `None` for any other
    /// position, and where [`Self::nim_equivalent`] has none.
    #[inline]
    pub fn giant_grundy(&mut self, position: Value, play: Play) -> Result<Option<Whole>> {
        let is_big = |&piece: &Value| matches!(piece, Value::Atom(node) if matches!(self.heap.site(node), Site::Rules(_, Value::Big(_) | Value::Int(STAND_IN..))));
        let pieces = match position {
            Value::Compound(pieces) if pieces.kind() == Compound::Disjunctive => self.heap.items(pieces),
            _ => std::slice::from_ref(&position),
        };
        if self.solver.engine == Engine::Plain
            || !pieces.iter().any(|own| is_big(own) || self.may_be_proved_giant(*own))
        {
            return Ok(None);
        }
        let (mut giants, mut rest) = (None, vec![]);
        for copies in self.heap.components(position) {
            let size = match self.giant_size(copies.piece)? {
                // Only a nim heap is known to be tame.
                None if play == Play::Normal => self.proved_giant(copies.piece, play)?,
                size => size,
            };
            match size {
                Some(size) => *giants.get_or_insert(Whole::ZERO) ^= size * u8::from(copies.are_odd()),
                None => rest.push(copies),
            }
        }
        let Some(giants) = giants else { return Ok(None) };
        let rest = self.heap.compound_of(Compound::Disjunctive, &rest)?;
        Ok(self.nim_equivalent(rest, play)?.map(|rest| rest ^ giants))
    }

    fn giant_size(&mut self, piece: Value) -> Result<Option<Whole>> {
        Ok(self.nim_size(piece, STAND_IN)?.filter(|size| *size >= STAND_IN.into()))
    }

    /// The nim heap whose game tree it has by a theorem, if its own heap is at least so large.
    pub(in crate::solve) fn nim_size(&mut self, piece: Value, least: i64) -> Result<Option<Whole>> {
        let Some((ruleset, arguments)) = self.heap.parts(piece) else { return Ok(None) };
        let &[heap] = &arguments[..] else { return Ok(None) };
        let Some(heap) = self.heap.as_whole(heap).filter(|heap| *heap >= least.into()) else {
            return Ok(None);
        };
        let Some(shape) = self.shape(ruleset)? else { return Ok(None) };
        let is_nim = matches!(shape.theorem(&self.limits)?, Some(Theorem::Nim));
        Ok(is_nim.then(|| heap - shape.rules.axes[0].least))
    }

    /// The nim heap that the position plays like beside a large one. One of infinite value has none, nor in
    /// misère play a wild one or one with a cycle.
    pub(in crate::solve) fn nim_equivalent(&mut self, position: Value, play: Play) -> Result<Option<Whole>> {
        if let Some(grundy) = self.giant_grundy(position, play)? {
            return Ok(Some(grundy));
        }
        if play == Play::Misere
            && !self.settle(position, Measure::Tameness)?.is_ok_and(|value| value != Tameness::Wild.into())
        {
            return Ok(None);
        }
        self.smith_value(position)
    }

    /// Options of a huge heap that are worth trying, to win its sum with `others`: all the good ones
    /// are among them, or if only one is wanted, one is if there is any.
    pub(in crate::solve) fn promising_options(
        &mut self,
        heap: Value,
        others: Value,
        play: Play,
        wanted: usize,
    ) -> Result<Option<Vec<Value>>> {
        let Some((ruleset, arguments)) = self.heap.parts(heap).filter(|_| self.solver.engine == Engine::Auto)
        else {
            return Ok(None);
        };
        let size = arguments.first().and_then(|&size| self.heap.as_whole(size));
        let (Some(size), Some(shape)) = (size, self.shape(ruleset)?) else { return Ok(None) };
        let options: Vec<Vec<Option<Whole>>> = match (shape.theorem(&self.limits)?, play) {
            (Some(Theorem::Nim), _) if !shape.rules.is_abridged => {
                // Beside tame games, only a heap of their Grundy value, or of 0 or 1, can be good.
                let Some(grundy) = self.nim_equivalent(others, play)? else { return Ok(None) };
                let sizes = if grundy <= Whole::ONE { vec![Whole::ZERO, Whole::ONE] } else { vec![grundy] };
                let heaps = sizes.into_iter().map(|smaller| smaller + shape.rules.axes[0].least);
                let heaps: Vec<_> = heaps.filter(|smaller| *smaller < size).collect();
                // The rules may say `0` for the least heap.
                let has_ended = shape.plan.iter().any(|planned| planned.line.pieces == [None]);
                if has_ended && heaps.contains(&shape.rules.axes[0].least.into()) {
                    return Ok(None);
                }
                heaps.into_iter().map(|smaller| vec![Some(smaller)]).collect()
            }
            (Some(Theorem::Recurrence(recurrence)), _)
                if size > HUGE.into() && wanted == 1 && !shape.rules.is_abridged =>
            {
                // With a proof within a quarter of the heap, the two ends of a split stay apart.
                let limit = stand_in(&size, 1) as u64 / 4;
                let proof = match play {
                    Play::Normal => self.prove_period(ruleset, limit)?,
                    Play::Misere => {
                        self.pretended_period(ruleset, others).filter(|own| own.last_heap <= limit)
                    }
                };
                let Some((proof, period)) =
                    proof.and_then(|proof| Some((proof, recurrence.with_rules(proof.period)?)))
                else {
                    return if play == Play::Misere {
                        self.tabled_options(heap, &shape, others, play)
                    } else {
                        Ok(None)
                    };
                };
                let near = stand_in(&size, period);
                let restored = |heap: i64| if heap > near / 2 { &size - (near - heap) } else { heap.into() };
                let (point, mut options, mut fuel) = (point_of(&[near]), vec![], near as u64);
                // The values along a split repeat, so that the moves at its two ends have them all.
                let lines = shape.plan.iter().flat_map(|planned| match planned.method {
                    Method::Split(_) => planned.line.ends(proof.last_heap as i64).into(),
                    _ => vec![planned.line.clone()],
                });
                for line in lines {
                    let add = &mut |pieces: &[Option<Point>]| {
                        options
                            .push(pieces.iter().map(|piece| piece.map(|piece| restored(piece[0]))).collect())
                    };
                    if !shape.rules.each_move(&line, &point, &mut fuel, &mut self.limits, add)? {
                        return Ok(None);
                    }
                }
                options
            }
            _ => return self.tabled_options(heap, &shape, others, play),
        };
        let mut positions = vec![];
        for heaps in options {
            self.limits.tick(4)?;
            let piece = |heap: Option<Whole>| {
                heap.map_or(Ok(Value::EMPTY), |heap| {
                    self.heap.whole(&heap).and_then(|heap| self.heap.atom(ruleset, &[heap]))
                })
            };
            let pieces = heaps.into_iter().map(piece).collect::<Result<Vec<_>>>()?;
            positions.push(self.heap.compound(Compound::Disjunctive, &pieces)?);
        }
        Ok(Some(positions))
    }

    /// The options whose values in the table win the sum with `others`, in the order of the rules.
    fn tabled_options(
        &mut self,
        heap: Value,
        shape: &RuleShape,
        others: Value,
        play: Play,
    ) -> Result<Option<Vec<Value>>> {
        let (node, rules, arity) = (self.heap.node(heap)?, &shape.rules, shape.rules.axes.len());
        let Site::Rules(ruleset, arguments) = self.heap.site(node) else { return Ok(None) };
        let is_single = !rules.is_abridged && rules.lines.iter().all(|line| line.kind.is_none());
        let point = shape.point(&self.heap, arguments);
        let Some(point) = point.filter(|point| is_single && rules.bindings(point) > HUGE as u64) else {
            return Ok(None);
        };
        let (measure, wanted) = match play {
            _ if others == Value::EMPTY => (Measure::Outcome(play), Outcome::Good.into()),
            Play::Normal
                if let Some(Measured::Nimber(grundy)) = self.measured(others, Measure::Grundy(play))? =>
            {
                (Measure::Grundy(play), grundy.into())
            }
            _ => return Ok(None),
        };
        if self.dense_value(ruleset, &point.map(Value::Int)[..arity], measure)?.is_none() {
            return Ok(None);
        }
        let (dense, values, mut found) = (&mut self.solver.dense, &self.evaluator.heap, IndexSet::new());
        let add = &mut |pieces: &[Option<Point>]| {
            let value = pieces[0]
                .and_then(|option| dense.recall(values, ruleset, &option.map(Value::Int)[..arity], measure));
            if value.is_none_or(|value| value == wanted) && found.len() <= MOST_PROMISING {
                found.insert(pieces[0]);
            }
        };
        for line in &rules.lines {
            if !rules.each_move(line, &point, &mut { u64::MAX }, &mut self.evaluator.limits, add)? {
                return Ok(None);
            }
        }
        if found.len() > MOST_PROMISING {
            return Ok(None);
        }
        let position = |option: &Option<Point>| {
            option
                .map_or(Ok(Value::EMPTY), |option| self.heap.atom(ruleset, &option.map(Value::Int)[..arity]))
        };
        let positions: IndexSet<_> = found.iter().map(position).collect::<Result<_>>()?;
        if positions.len() < 2 {
            return Ok(Some(positions.into_iter().collect()));
        }
        // The lines have lost that order.
        let heaps: Vec<_> = found.iter().flatten().map(|option| option[0].into()).collect();
        let mut ordered = IndexSet::new();
        self.each_tried(heap, Some(Only::Heaps(&heaps)), |tried| {
            ordered.extend(tried.target.ok().filter(|target| positions.contains(target)));
            true
        })?;
        Ok(Some(ordered.into_iter().collect()))
    }
}
