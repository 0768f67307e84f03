//! What the rules of a heap game say about all large heaps, and so which theorem applies.
//!
//! A large heap is written `modulus * t + residue`. For each residue every term must be linear in
//! `t` from some point on, and every test settled; if one is not, there is no theorem.

use std::collections::BTreeSet;

use super::method::Planned;
use super::rules::{Line, Point, Rules, Step};
use super::term::{Op, Term};
use crate::theory::{Compound, number};

const LARGEST_MODULUS: i64 = 5040;
/// How many moves of constant loops are looked at, over all residues.
const FUEL: u64 = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub enum Theorem {
    /// The moves are exactly those to every smaller heap.
    Nim,
    Recurrence(Recurrence),
}

/// Large heaps have finitely many steps back, and perhaps splits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recurrence {
    /// The rules have their final form from this heap on.
    settled: u64,
    /// They depend on the heap only modulo this.
    modulus: u64,
    /// The most counters that a move takes away.
    reach: u64,
    /// For splits: the least heap that all of them may leave, and the least difference of two heaps that all allow.
    splits: Option<(u64, u64)>,
}

impl Recurrence {
    pub fn name(self) -> &'static str {
        if self.splits.is_some() { "the Guy–Smith theorem" } else { "a repeated window" }
    }

    /// The values repeat for ever from `preperiod` on, if they do so up to this heap.
    pub fn last_heap(self, period: u64, preperiod: u64) -> u64 {
        let common = number::lcm(period as i64, self.modulus as i64);
        common.map_or(u64::MAX, |common| self.last_heap_for(common as u64, preperiod))
    }

    /// The same, if the rules too repeat with this period.
    pub fn last_heap_for(self, period: u64, preperiod: u64) -> u64 {
        // From this heap on, the options of n and n + period have the same values.
        let follows = match self.splits {
            None => preperiod + self.reach,
            Some((least, 0)) => 2 * preperiod.max(least).max(1) + period + self.reach,
            Some((least, gap)) => 2 * (preperiod.max(least).max(1) + period) + gap + self.reach,
        };
        (follows.max(self.settled) + period).saturating_sub(1)
    }
}

impl Theorem {
    pub fn of(rules: &Rules, plan: &[Planned]) -> Option<Self> {
        let [axis] = rules.axes[..] else { return None };
        let is_sum = |line: &Line| line.pieces.len() == 1 || line.kind == Some(Compound::Disjunctive);
        if axis.least < 0 || axis.greatest < i64::MAX || !rules.is_box() || !rules.lines.iter().all(is_sum) {
            return None;
        }
        let modulus = plan
            .iter()
            .flat_map(|planned| terms(&planned.line))
            .try_fold(1, |all, term| common(all, modulus(term)?))?;
        let mut far =
            Far { modulus, residue: 0, least: axis.least, from: 0, fuel: FUEL, moves: BTreeSet::new() };
        let mut all = vec![];
        for residue in 0..modulus {
            far.residue = residue;
            for Planned { line, .. } in plan {
                far.follow(
                    line,
                    &line.steps,
                    &mut vec![Linear { slope: modulus.into(), start: residue.into() }],
                )?;
            }
            all.push(std::mem::take(&mut far.moves));
        }
        let settled =
            u64::try_from(far.from * i128::from(modulus)).ok().filter(|&settled| settled < 1 << 60)?;
        if all.iter().all(|moves| reaches_all(moves, axis.least)) && starts_like_nim(rules, settled) {
            return Some(Self::Nim);
        }
        let modulus = if all.iter().all(|moves| *moves == all[0]) { 1 } else { modulus as u64 };
        let mut recurrence = Recurrence { settled, modulus, ..Recurrence::default() };
        for Move { pieces, run } in all.iter().flatten() {
            for piece in pieces {
                match *piece {
                    Heap::Fixed(heap) => recurrence.settled = recurrence.settled.max(heap as u64 + 1),
                    Heap::Less(taken) => recurrence.reach = recurrence.reach.max(taken as u64),
                }
            }
            match *run {
                Some(Run::Split { taken, least, gap }) => {
                    let (old_least, old_gap) = recurrence.splits.unwrap_or_default();
                    recurrence.splits = Some((old_least.max(least as u64), old_gap.max(gap as u64)));
                    recurrence.reach = recurrence.reach.max(taken as u64);
                }
                Some(Run::Ray { .. }) => return None,
                None => {}
            }
        }
        Some(Self::Recurrence(recurrence))
    }
}

fn terms(line: &Line) -> impl Iterator<Item = &Term> {
    let of_steps = line.steps.iter().flat_map(|step| match step {
        Step::For(from, to) => vec![from, to],
        Step::If(term) | Step::Need(term) => vec![term],
    });
    of_steps.chain(line.arguments())
}

fn common(a: i64, b: i64) -> Option<i64> {
    number::lcm(a, b).filter(|modulus| (1..=LARGEST_MODULUS).contains(modulus))
}

/// A modulus under which every division of the heap in the term comes out linear.
fn modulus(term: &Term) -> Option<i64> {
    let inner = term.children().into_iter().try_fold(1, |all, child| common(all, modulus(child)?))?;
    match term {
        Term::Apply(Op::OVER | Op::MODULO, operands) if operands[0].reads(0) => {
            common(1, inner.checked_mul(operands[1].number()?)?)
        }
        _ => Some(inner),
    }
}

/// `slope * t + start`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Linear {
    slope: i128,
    start: i128,
}

impl Linear {
    fn constant(start: impl Into<i128>) -> Self {
        Self { slope: 0, start: start.into() }
    }

    /// Both parts stay within 64 bits.
    fn plus(self, other: Self, factor: i64) -> Option<Self> {
        let part = |a: i128, b: i128| i64::try_from(a + b * i128::from(factor)).ok().map(i128::from);
        Some(Self { slope: part(self.slope, other.slope)?, start: part(self.start, other.start)? })
    }

    fn number(self) -> Option<i64> {
        self.start.try_into().ok().filter(|_| self.slope == 0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Heap {
    Fixed(i64),
    /// So many counters fewer than before the move.
    Less(i64),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Run {
    /// Each heap from `least` up to the old one less `taken`.
    Ray { least: i64, taken: i64 },
    /// Every two heaps of at least `least`, `taken` fewer in all, that differ by at least `gap`.
    Split { taken: i64, least: i64, gap: i64 },
}

/// The moves that leave these heaps, and with them each choice of a run.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    pieces: Vec<Heap>,
    run: Option<Run>,
}

/// Reads lines at all large heaps of one residue.
struct Far {
    modulus: i64,
    residue: i64,
    least: i64,
    /// All that has been decided holds for every `t` from here on.
    from: i128,
    fuel: u64,
    moves: BTreeSet<Move>,
}

impl Far {
    fn follow(&mut self, line: &Line, steps: &[Step], variables: &mut Vec<Linear>) -> Option<()> {
        let Some((step, rest)) = steps.split_first() else {
            let pieces = self
                .pieces(line, variables)?
                .into_iter()
                .map(|piece| self.heap(piece))
                .collect::<Option<_>>()?;
            self.moves.insert(Move { pieces, run: None });
            return Some(());
        };
        let (from, to) = match step {
            Step::If(test) if self.value(test, variables)?.number()? == 0 => return Some(()),
            Step::If(term) | Step::Need(term) => {
                return self.value(term, variables).and_then(|_| self.follow(line, rest, variables));
            }
            Step::For(from, to) => (self.value(from, variables)?, self.value(to, variables)?),
        };
        let length = to.plus(from, -1)?;
        if !self.is_non_negative(length) {
            return Some(());
        }
        let Some(length) = length.number() else {
            return rest.is_empty().then(|| self.run(line, variables, from, to))?;
        };
        (0..=length).try_for_each(|index| {
            self.fuel = self.fuel.checked_sub(1)?;
            variables.push(from.plus(Linear::constant(index), 1)?);
            self.follow(line, rest, variables)?;
            variables.pop().map(drop)
        })
    }

    /// A loop that grows with the heap.
    fn run(&mut self, line: &Line, variables: &[Linear], from: Linear, to: Linear) -> Option<()> {
        let first = self.pieces(line, &[variables, &[from]].concat())?;
        let last = self.pieces(line, &[variables, &[to]].concat())?;
        let (mut pieces, mut rising, mut falling) = (vec![], vec![], vec![]);
        for ((argument, first), last) in line.arguments().zip(first).zip(last) {
            match argument.linear_in(variables.len())?.0.number()? {
                0 => pieces.push(self.heap(first)?),
                1 => rising.push([first, last]),
                -1 => falling.push([last, first]),
                _ => return None,
            }
        }
        let run = match (&rising[..], &falling[..]) {
            ([[low, high]], []) | ([], [[low, high]]) => {
                Run::Ray { least: low.number()?, taken: self.taken(*high)? }
            }
            (&[a], &[b]) => {
                // One piece rises from a fixed heap, and the other falls from the rest.
                let ([low, high], [other_low, other_high]) = if a[0].slope == 0 { (a, b) } else { (b, a) };
                let (least, taken) = (low.number()?, self.taken(low.plus(other_high, 1)?)?);
                let gap = other_low.plus(high, -1)?;
                let gap =
                    if self.is_non_negative(gap.plus(Linear::constant(2), -1)?) { gap.number()? } else { 0 };
                // Past the middle come the same pairs again, unless the other piece gets smaller than this one was.
                let least = match self.is_non_negative(other_low.plus(low, -1)?) {
                    true => least,
                    false => other_low.number()?,
                };
                Some(Run::Split { taken, least, gap }).filter(|_| taken + least > 0)?
            }
            _ => return None,
        };
        self.moves.insert(Move { pieces, run: Some(run) });
        Some(())
    }

    /// `None` unless all are positions.
    fn pieces(&mut self, line: &Line, variables: &[Linear]) -> Option<Vec<Linear>> {
        let piece = |argument| {
            let heap = self.value(argument, variables)?;
            self.is_non_negative(heap.plus(Linear::constant(self.least), -1)?).then_some(heap)
        };
        line.arguments().map(piece).collect()
    }

    fn heap(&self, heap: Linear) -> Option<Heap> {
        heap.number().map(Heap::Fixed).or_else(|| self.taken(heap).filter(|&taken| taken > 0).map(Heap::Less))
    }

    fn taken(&self, left: Linear) -> Option<i64> {
        let whole = Linear { slope: self.modulus.into(), start: self.residue.into() };
        whole.plus(left, -1)?.number().filter(|taken| (0..1 << 60).contains(taken))
    }

    /// Whether it is so in the end; `from` rises to where that is settled.
    fn is_non_negative(&mut self, Linear { slope, start }: Linear) -> bool {
        match slope.signum() {
            0 => return start >= 0,
            1 => self.from = self.from.max(-start.div_euclid(slope)),
            _ => self.from = self.from.max(start.div_euclid(-slope) + 1),
        }
        slope > 0
    }

    fn value(&mut self, term: &Term, variables: &[Linear]) -> Option<Linear> {
        let (op, a, b) = match term {
            Term::Number(number) => return Some(Linear::constant(*number)),
            Term::Variable(index) => return Some(variables[*index]),
            Term::Sum(constant, parts) => {
                return parts.iter().try_fold(Linear::constant(*constant), |sum, (part, factor)| {
                    sum.plus(self.value(part, variables)?, *factor)
                });
            }
            Term::If(parts) => {
                let branch = if self.value(&parts[0], variables)?.number()? != 0 { 1 } else { 2 };
                return self.value(&parts[branch], variables);
            }
            Term::Item(list, index) => {
                return list
                    .get(self.value(index, variables)?.number()? as usize)
                    .map(|&item| Linear::constant(item));
            }
            Term::Apply(op, operands) => {
                (*op, self.value(&operands[0], variables)?, self.value(&operands[1], variables)?)
            }
            Term::Defined(..) | Term::Fail => return None,
        };
        let zero = Linear::constant(0);
        match (op, a.number(), b.number()) {
            (_, Some(a), Some(b)) => op.apply(a, b).map(Linear::constant),
            (Op::NonNegative, ..) => Some(Linear::constant(self.is_non_negative(a))),
            (Op::Zero, ..) => {
                Some(Linear::constant(self.is_non_negative(a) & self.is_non_negative(zero.plus(a, -1)?)))
            }
            (Op::MIN | Op::MAX, ..) => {
                Some(if self.is_non_negative(a.plus(b, -1)?) == (op == Op::MAX) { a } else { b })
            }
            (Op::TIMES, Some(factor), _) => zero.plus(b, factor),
            (Op::TIMES, _, Some(factor)) => zero.plus(a, factor),
            (Op::OVER | Op::MODULO, _, Some(divisor @ 1..)) if a.slope % i128::from(divisor) == 0 => {
                let start = op.apply(a.start.try_into().ok()?, divisor)?.into();
                Some(Linear { slope: if op == Op::OVER { a.slope / i128::from(divisor) } else { 0 }, start })
            }
            _ => None,
        }
    }
}

/// Whether the moves lead to each smaller heap and to nothing else.
fn reaches_all(moves: &BTreeSet<Move>, first: i64) -> bool {
    let mut rays = moves.iter().filter_map(|own| {
        if let Some(Run::Ray { least, taken }) = own.run { Some((least, taken)) } else { None }
    });
    let is_single = |own: &Move| {
        matches!((&own.pieces[..], own.run), ([_], None) | ([], Some(Run::Ray { taken: 1.., .. })))
    };
    let has = |heap| moves.contains(&Move { pieces: vec![heap], run: None });
    moves.iter().all(is_single)
        && rays
            .any(|(least, taken)| (first..least).map(Heap::Fixed).chain((1..taken).map(Heap::Less)).all(has))
}

/// Whether the heaps for which the rules have not yet settled also lead to each smaller heap, and to nothing else.
fn starts_like_nim(rules: &Rules, settled: u64) -> bool {
    let (first, mut fuel) = (rules.axes[0].least, FUEL);
    let is_nim = |heap: i64| {
        let (mut point, mut options) = (Point::default(), BTreeSet::new());
        point[0] = heap;
        let mut add = |pieces: &[Option<Point>]| {
            options.insert(if let [Some(option)] = pieces { option[0] } else { -1 });
        };
        rules.lines.iter().all(|line| rules.each_move(line, &point, &mut fuel, &mut add).is_ok())
            && options.into_iter().eq(first..heap)
    };
    rules.lines.iter().all(|line| line.pieces.len() == 1) && (first..settled as i64).all(is_nim)
}
