//! Heaps too large to list their options: those like nim's, and those with a proved period.

use crate::diagnostic::Result;
use crate::solve::measure::CYCLIC;
use crate::solve::options::NEW_POSITION;
use crate::solve::shape::{Point, Theorem};
use crate::solve::{Engine, Measure, Solver};
use crate::theory::Play;
use crate::theory::values::WILD;
use crate::value::{Site, Value};

/// A smaller heap's options are simply listed.
const HUGE: i64 = 1 << 16;

/// The value of a nim heap.
pub fn nim_value(measure: Measure, size: u64) -> Option<u64> {
    let is_small = u64::from(size < 2);
    Some(match measure {
        Measure::Grundy(Play::Normal) => size,
        Measure::Grundy(Play::Misere) => size ^ is_small,
        Measure::Outcome(play) => nim_value(Measure::Grundy(play), size)?.min(1),
        Measure::Ks(play) | Measure::Suspense(play) => size.min(if play == Play::Normal { 1 } else { 2 }),
        Measure::Tameness => Some(size << 1 | is_small).filter(|&tameness| tameness < WILD)?,
        Measure::Finite => 0,
        _ => return None,
    })
}

impl Solver {
    /// For work that needs all the options: gives up at once if a loop of the rules is longer than the budget.
    #[inline]
    pub(in crate::solve) fn foresee_options(&mut self, position: Value) -> Result<()> {
        if !self.limits.has_budget() || self.host.engine == Engine::Plain {
            return Ok(());
        }
        let Value::Atom(node) = position else { return Ok(()) };
        let Site::Rules(ruleset, arguments) = self.heap.site(node) else { return Ok(()) };
        let Some(shape) = self.shape(ruleset)? else { return Ok(()) };
        match shape.rules.bindings(&self.point(arguments)) {
            count if count > HUGE as u64 => self.limits.foresee(count.saturating_mul(NEW_POSITION)),
            _ => Ok(()),
        }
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
        let Some((ruleset, arguments)) = self.heap.parts(heap).filter(|_| self.host.engine == Engine::Auto)
        else {
            return Ok(None);
        };
        let (&[Value::Int(size)], Some(shape)) = (&arguments[..], self.shape(ruleset)?) else {
            return Ok(None);
        };
        let first = shape.rules.axes[0].least;
        let options: Vec<Vec<Option<i64>>> = match (shape.theorem(), play) {
            (Some(Theorem::Nim), _) => {
                // Beside tame games, only a heap of their Grundy value, or of 0 or 1, can be good.
                let is_wild = play == Play::Misere && self.settle(others, Measure::Tameness)? >= WILD;
                let (false, grundy @ ..CYCLIC) =
                    (is_wild, self.settle(others, Measure::Grundy(Play::Normal))?)
                else {
                    return Ok(None);
                };
                let sizes = if grundy < 2 { vec![0, 1] } else { vec![grundy as i64] };
                sizes
                    .into_iter()
                    .filter(|&smaller| smaller < size - first)
                    .map(|smaller| vec![Some(first + smaller)])
                    .collect()
            }
            (Some(Theorem::Recurrence(_)), Play::Normal) if size > HUGE && wanted == 1 => {
                let Some(proof) = self.prove_period(ruleset, size as u64 / 4)? else { return Ok(None) };
                // The values along a run repeat, so that its first moves have them all.
                let (mut point, mut options) = (Point::default(), vec![]);
                point[0] = size;
                for planned in &shape.plan {
                    let add = &mut |pieces: &[Option<Point>]| {
                        options.push(pieces.iter().map(|piece| piece.map(|piece| piece[0])).collect())
                    };
                    shape.rules.each_move(&planned.line, &point, &mut (2 * proof.last_heap + 64), add).ok();
                }
                options
            }
            _ => return Ok(None),
        };
        let mut positions = vec![];
        for heaps in options {
            self.limits.tick(4)?;
            let piece = |heap: Option<i64>| {
                heap.map_or(Ok(Value::EMPTY), |heap| self.heap.atom(ruleset, &[Value::Int(heap)]))
            };
            let pieces = heaps.into_iter().map(piece).collect::<Result<Vec<_>>>()?;
            positions.push(self.heap.compound(crate::theory::Compound::Disjunctive, &pieces)?);
        }
        Ok(Some(positions))
    }
}
