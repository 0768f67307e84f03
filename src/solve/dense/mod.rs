//! Tables for rules over numbers.
//!
//! A table pays only if the game reaches a fair part of its box. So a ruleset starts with the
//! general solver, and may have a larger box the more positions that meets.

mod batch;
mod columns;
mod fronts;
mod heaps;
mod kernel;
mod lanes;
mod periods;
mod single;
mod sweep;
mod table;
mod threads;

use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;

pub use self::periods::Proof;
use self::periods::Search;
use self::sweep::{Sweep, Worker};
use self::table::Entry;
pub use self::threads::Job;
use super::shape::{self, MOST_AXES, Method, Planned, Point, Refusal, Rules, Term, Theorem};
use super::{Engine, Measure, Solver};
use crate::diagnostic::Result;
use crate::eval::Run;
use crate::limits::Limits;
use crate::theory::Play;
use crate::value::{RulesetId, Value};

/// A box of so many cells is always worth it.
const SMALL_BOX: u64 = 4096;
/// How many more cells each position that the general solver meets allows, and each that is asked for.
const PER_DISCOVERY: u64 = 32;
const PER_QUESTION: u64 = 8;

#[derive(Default)]
pub struct Dense {
    /// By the ruleset's number.
    pub states: Vec<State>,
    worker: Worker,
    pool: OnceLock<Option<Arc<ThreadPool>>>,
}

#[derive(Default)]
pub enum State {
    #[default]
    Unread,
    /// Its rules may ask for values while they are read.
    Reading,
    Refused(Refusal),
    Read(Box<Tabled>),
}

pub struct Shape {
    pub rules: Rules,
    pub plan: Vec<Planned>,
    /// The axes that get a view of the table; the rows run along the first.
    views: Vec<usize>,
    is_box: bool,
    theorem: OnceLock<Option<Theorem>>,
}

pub struct Tabled {
    pub shape: Arc<Shape>,
    /// For each measure that a table can hold, the one that serves for it.
    serving: [Option<Measure>; TABLED],
    pub tables: [Option<Box<Stock>>; TABLED],
    allowance: u64,
}

/// The measures before this index can have tables.
const TABLED: usize = 8;

/// One measure's values.
pub struct Stock {
    pub sweep: Sweep,
    pub period: Search,
    /// The allowance at which it is worth another try.
    retry: u64,
}

impl Shape {
    fn new(rules: Rules) -> Self {
        let plan = shape::plan(&rules);
        let mut views = vec![row_axis(&rules)];
        for planned in &plan {
            if let Method::Split(axis) = planned.method
                && !views.contains(&axis)
            {
                views.push(axis);
            }
        }
        Self { is_box: rules.is_box(), rules, plan, views, theorem: OnceLock::new() }
    }

    pub fn theorem(&self) -> Option<Theorem> {
        *self.theorem.get_or_init(|| Theorem::of(&self.rules, &self.plan))
    }

    /// About how many positions the rays lead to from this one, one after another.
    fn reach(&self, point: &Point) -> u64 {
        let rays = self.plan.iter().filter(|planned| planned.method == Method::Ray);
        let lengths = rays.filter_map(|ray| ray.line.first_loop(&point[..self.rules.axes.len()]));
        lengths.fold(1, |all: u64, length| all.saturating_mul(length.max(1)))
    }

    /// The measure whose table gives this one. Every compound in the rules must have a law for it.
    pub fn serving(&self, measure: Measure) -> Option<Measure> {
        let kinds = self.rules.lines.iter().filter(|line| line.pieces.len() > 1).filter_map(|line| line.kind);
        let has_laws = |measure: &Measure| {
            measure.index() < TABLED && kinds.clone().all(|kind| measure.law(kind).is_some())
        };
        let found = Some(measure).filter(has_laws);
        let Measure::Outcome(play) = measure else { return found };
        found.or(kinds.clone().next().and_then(|kind| Measure::deciding(kind, play)).filter(has_laws))
    }
}

/// The last parameter that moves take much from. One that they only add to will not do, and one that
/// they both add to and take from comes first, since rows could not be put in order along it.
fn row_axis(rules: &Rules) -> usize {
    let fitness = |&axis: &usize| {
        let arguments = || {
            rules
                .lines
                .iter()
                .flat_map(|line| line.pieces.iter().flatten())
                .map(move |arguments| &arguments[axis])
        };
        let changes: Vec<_> =
            arguments().map(|argument| (argument.clone() - Term::Variable(axis)).number()).collect();
        let loops = arguments().any(|argument| {
            (rules.axes.len()..rules.axes.len() + MOST_AXES).any(|variable| argument.reads(variable))
        });
        let is_narrow = rules.axes[axis].greatest.abs_diff(rules.axes[axis].least) < 16;
        let rises = changes.iter().any(|change| matches!(change, Some(1..)));
        let falls = loops || changes.iter().any(|change| matches!(change, Some(..0)));
        (falls || !rises, !is_narrow, rises && falls, falls)
    };
    (0..rules.axes.len()).max_by_key(fitness).unwrap_or(0)
}

impl Dense {
    /// Appends the values along a run, as far as they are in a table.
    #[inline]
    pub fn recall_run<T>(
        &mut self,
        ruleset: RulesetId,
        run: &Run,
        measure: Measure,
        convert: impl Fn(u64) -> T,
        values: &mut Vec<T>,
    ) {
        let Some(State::Read(tabled)) = self.states.get_mut(ruleset.0) else { return };
        let Some(&Some(serving)) = tabled.serving.get(measure.index()) else { return };
        let Some(table) = tabled.tables[serving.index()].as_ref().map(|stock| &stock.sweep.table) else {
            return;
        };
        let taken = match serving == measure {
            true => table.read_run(run, |value| convert(value.into()), values),
            false => table.read_run(run, |value| convert(serving.outcome(value.into())), values),
        };
        tabled.allowance += PER_QUESTION * taken as u64;
    }

    /// The value, if it is in a table.
    #[inline(always)]
    pub fn recall(&mut self, ruleset: RulesetId, arguments: &[i64], measure: Measure) -> Option<u64> {
        let State::Read(tabled) = self.states.get_mut(ruleset.0)? else { return None };
        let serving = (*tabled.serving.get(measure.index())?)?;
        let table = &tabled.tables[serving.index()].as_ref()?.sweep.table;
        let Entry::Value(value) = table.at(table.layout.place(arguments)?) else {
            return None;
        };
        tabled.allowance += PER_QUESTION;
        Some(if serving == measure { value.into() } else { serving.outcome(value.into()) })
    }
}

impl Tabled {
    fn new(shape: Shape) -> Self {
        let plays = [Play::Normal, Play::Misere];
        let measures = [Measure::Outcome, Measure::Grundy, Measure::Ks, Measure::Suspense]
            .map(|measure| plays.map(measure));
        let serving = std::array::from_fn(|index| shape.serving(measures.as_flattened()[index]));
        Self { shape: Arc::new(shape), serving, tables: Default::default(), allowance: SMALL_BOX }
    }

    fn stock(&mut self, serving: Measure) -> Option<&mut Stock> {
        let slot = &mut self.tables[serving.index()];
        if slot.is_none() {
            let sweep = Sweep::new(self.shape.clone(), serving)?;
            *slot = Some(Box::new(Stock { sweep, period: Search::default(), retry: 0 }));
        }
        slot.as_deref_mut()
    }

    /// The value at a position, if a table is the way to it.
    fn value(
        &mut self,
        mut point: Point,
        measure: Measure,
        worker: &mut Worker,
        pool: Option<&Arc<ThreadPool>>,
        limits: &mut Limits,
    ) -> Result<Option<u64>> {
        let is_far = self.shape.rules.axes.len() == 1 && point[0] >= 64;
        let theorem = is_far.then(|| self.shape.theorem()).flatten();
        if let Some(Theorem::Nim) = theorem {
            return Ok(heaps::nim_value(measure, point[0].abs_diff(self.shape.rules.axes[0].least)));
        }
        let Some(&Some(serving)) = self.serving.get(measure.index()) else { return Ok(None) };
        let allowance = self.allowance;
        let Some(Stock { sweep, period, retry }) = self.stock(serving) else { return Ok(None) };
        if let (Some(Theorem::Recurrence(recurrence)), Measure::Grundy(_) | Measure::Outcome(_)) =
            (theorem, serving)
            && (recurrence.last_heap(1, 0) < allowance << 8)
            && period.run(sweep, recurrence, point[0], worker, limits)?
            && let Some(proof) = &period.proof
        {
            point[0] = proof.reduce(point[0] as u64) as i64;
        }
        if sweep.table.get(&point) == Entry::Unknown && allowance >= sweep.volume(&point).max(*retry) {
            if let Some(pool) = pool {
                sweep.share_out(&point, allowance, pool, worker, limits)?;
            }
            if !sweep.demand(&point, allowance, worker, limits)? {
                *retry = 2 * allowance;
            }
        }
        let Entry::Value(value) = sweep.table.get(&point) else { return Ok(None) };
        Ok(Some(if serving == measure { value.into() } else { serving.outcome(value.into()) }))
    }
}

impl Solver {
    /// The ruleset's shape, if its rules are over numbers.
    pub(super) fn shape(&mut self, ruleset: RulesetId) -> Result<Option<Arc<Shape>>> {
        Ok(self.tabled(ruleset)?.map(|(tabled, ..)| tabled.shape.clone()))
    }

    #[inline]
    fn tabled(&mut self, ruleset: RulesetId) -> Result<Option<(&mut Tabled, &mut Worker, &mut Limits)>> {
        if let None | Some(State::Unread) = self.host.dense.states.get(ruleset.0) {
            self.read_shape(ruleset)?;
        }
        let Dense { states, worker, .. } = &mut self.host.dense;
        Ok(if let State::Read(tabled) = &mut states[ruleset.0] {
            Some((tabled, worker, &mut self.limits))
        } else {
            None
        })
    }

    #[cold]
    fn read_shape(&mut self, ruleset: RulesetId) -> Result<()> {
        let states = &mut self.host.dense.states;
        states.resize_with(states.len().max(ruleset.0 + 1), State::default);
        states[ruleset.0] = State::Reading;
        let read = shape::normalise(self, ruleset);
        self.host.dense.states[ruleset.0] = State::Unread;
        self.host.dense.states[ruleset.0] = match read? {
            Ok(rules) => State::Read(Box::new(Tabled::new(Shape::new(rules)))),
            Err(refusal) => State::Refused(refusal),
        };
        self.limits.tick(200)
    }

    /// For a position that the general solver has met.
    #[inline]
    pub(super) fn dense_entry(
        &mut self,
        ruleset: RulesetId,
        arguments: Value,
        measure: Measure,
    ) -> Result<Option<u64>> {
        if self.tabled(ruleset)?.is_none() {
            return Ok(None);
        }
        self.tabled_value(ruleset, self.point(arguments), measure, PER_DISCOVERY)
    }

    /// The bundled arguments of a game over numbers.
    fn point(&self, arguments: Value) -> Point {
        let mut point = Point::default();
        point[0] = arguments.int().unwrap_or(0);
        for (number, argument) in point.iter_mut().zip(self.heap.iter(arguments)) {
            *number = argument.int().unwrap_or(0);
        }
        point
    }

    /// For a position that is asked about.
    pub(super) fn dense_value(
        &mut self,
        ruleset: RulesetId,
        arguments: &[i64],
        measure: Measure,
    ) -> Result<Option<u64>> {
        if self.host.engine == Engine::Plain {
            return Ok(None);
        }
        let point = std::array::from_fn(|axis| arguments.get(axis).copied().unwrap_or(0));
        let size = point.iter().fold(1u64, |size, number| size.saturating_mul(number.unsigned_abs().max(1)));
        // The search would earn as much by listing the options, unless an early win spares it that.
        let options = match self.tabled(ruleset)? {
            Some((tabled, _, limits)) if !limits.has_budget() && size > tabled.allowance / PER_QUESTION => {
                let worth = match measure {
                    Measure::Outcome(_) => tabled.shape.rules.bindings(&point).min(1 << 16),
                    _ => tabled
                        .shape
                        .reach(&point)
                        .min(size)
                        .max(tabled.shape.rules.bindings(&point))
                        .min(1 << 27),
                };
                (worth * PER_QUESTION).saturating_sub(tabled.allowance)
            }
            _ => 0,
        };
        self.tabled_value(ruleset, point, measure, PER_QUESTION + options)
    }

    fn tabled_value(
        &mut self,
        ruleset: RulesetId,
        point: Point,
        measure: Measure,
        credit: u64,
    ) -> Result<Option<u64>> {
        // Work within a budget must count the same on any number of threads.
        let is_large = point.iter().filter(|number| number.abs_diff(0) >= 32).count() >= 2;
        let pool = if is_large && !self.limits.has_budget() { self.host.pool() } else { None };
        let Some((tabled, worker, limits)) = self.tabled(ruleset)? else { return Ok(None) };
        tabled.allowance += credit;
        tabled.value(point, measure, worker, pool.as_ref(), limits)
    }
}
