//! Short expressions, cheapest first. Of all that agree on a few samples, the probes, only the first is kept.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::data::{Observed, Sample};
use super::term::{Formula, Named, Sign};
use crate::diagnostic::Result;
use crate::limits::Limits;

/// Stands where a term has no value. A term that reaches this number is taken to have none.
pub const UNDEFINED: i64 = i64::MIN;
/// The first terms are the numbers up to this one, each at its own index.
pub const MAX_CONSTANT: usize = 16;
pub const MAX_COST: usize = 14;
const MAX_NORM_COST: usize = 4;
/// A few terms that give the probes' values are all kept, since the other samples may tell them apart.
const MAX_RIVALS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Sign(Sign),
    Named(Named),
    /// The sequence's own value at an earlier place.
    Recur,
}

/// An operator, and the terms for its two operands. One of one operand ignores the second.
pub type Batch = (Operator, Range<usize>, Range<usize>);

enum Term {
    Given(Formula),
    Made(Operator, usize, usize),
}

pub struct Bank<'a> {
    pub data: &'a Observed,
    pub probes: Vec<Sample>,
    /// The probes' values.
    pub wanted: Vec<i64>,
    terms: Vec<Term>,
    /// For each term in turn, its value at each probe.
    columns: Vec<i64>,
    /// The terms of each cost.
    levels: Vec<Range<usize>>,
    seen: FxHashSet<u64>,
    rivals: usize,
    capacity: usize,
    /// A power far above all numbers of the data would only serve as a disguised test.
    max_exponent: i64,
}

impl<'a> Bank<'a> {
    pub fn new(
        data: &'a Observed,
        probes: Vec<Sample>,
        capacity: usize,
        limits: &mut Limits,
    ) -> Result<Self> {
        limits.reserve(2 * capacity as u64, 8 * probes.len() + 64, "the search for a formula")?;
        let wanted = probes.iter().map(|probe| probe.value).collect();
        let numbers = probes.iter().flat_map(|probe| probe.point.into_iter().chain([probe.value]));
        let max_exponent = i64::from(numbers.map(i64::unsigned_abs).fold(2, u64::max).ilog2()) + 2;
        let (terms, columns, levels, seen, rivals) = Default::default();
        let mut bank =
            Self { data, probes, wanted, terms, columns, levels, seen, rivals, capacity, max_exponent };
        for number in 0..=MAX_CONSTANT as i64 {
            bank.terms.push(Term::Given(number.into()));
            bank.columns.extend(bank.probes.iter().map(|_| number));
        }
        data.variables().into_iter().for_each(|variable| bank.give(variable));
        bank.levels = vec![0..0, MAX_CONSTANT + 1..bank.count()];
        Ok(bank)
    }

    pub fn count(&self) -> usize {
        self.terms.len()
    }

    /// The greatest cost of which it has terms.
    pub fn cost(&self) -> usize {
        self.levels.len() - 1
    }

    pub fn column(&self, term: usize) -> &[i64] {
        &self.columns[term * self.probes.len()..][..self.probes.len()]
    }

    /// The terms that are no constants.
    pub fn varying(&self) -> Range<usize> {
        MAX_CONSTANT + 1..self.count()
    }

    pub fn formula(&self, term: usize) -> Formula {
        match &self.terms[term] {
            Term::Given(formula) => formula.clone(),
            &Term::Made(operator, left, right) => operator.of(self.formula(left), self.formula(right)),
        }
    }

    /// Adds the terms of the next cost, as far as there is room, and gives them.
    pub fn grow(&mut self, limits: &mut Limits) -> Result<Option<Range<usize>>> {
        let (start, cost) = (self.count(), self.levels.len());
        if start >= self.capacity || cost > MAX_COST {
            return Ok(None);
        }
        // On some data nearly all terms agree, and the bank would never be full.
        let batches = self.batches(cost).into_iter();
        let pairs = batches.flat_map(|(operator, lefts, rights)| {
            lefts.flat_map(move |left| rights.clone().map(move |right| (operator, left, right)))
        });
        let width = self.probes.len();
        for (operator, left, right) in pairs.take(3 * self.capacity) {
            if self.count() >= self.capacity {
                break;
            }
            limits.tick(1 + width as u64 / 8)?;
            for probe in 0..width {
                let (a, b) = (self.columns[left * width + probe], self.columns[right * width + probe]);
                self.columns.push(self.apply(operator, a, b, probe));
            }
            self.keep(Term::Made(operator, left, right));
        }
        // These come last, so that `min(a, b) + 1` is kept and not `min(a + 1, b + 1)`.
        for formula in self.symmetric(cost - 1).into_iter().take(self.capacity / 4) {
            limits.tick(width as u64)?;
            self.give(formula);
        }
        self.levels.push(start..self.count());
        Ok(Some(start..self.count()))
    }

    #[inline]
    pub fn apply(&self, operator: Operator, a: i64, b: i64, probe: usize) -> i64 {
        let value = match operator {
            _ if a == UNDEFINED || b == UNDEFINED => None,
            Operator::Sign(Sign::Power) if b > self.max_exponent => None,
            Operator::Sign(sign) => sign.apply(a, b),
            Operator::Named(named) => named.apply(a, b),
            Operator::Recur if a < self.probes[probe].point[0] => self.data.value_at(a),
            Operator::Recur => None,
        };
        value.unwrap_or(UNDEFINED)
    }

    /// All ways to make a term of this cost from cheaper ones. An operator costs more the rarer it is in games.
    pub fn batches(&self, cost: usize) -> Vec<Batch> {
        use self::{Named::*, Sign::*};
        let (sign, named) = (Operator::Sign, Operator::Named);
        let level = |spent: usize| cost.checked_sub(spent).and_then(|rest| self.levels.get(rest)).cloned();
        let mut batches = vec![];
        let commuting =
            [Add, Xor, BitOr, BitAnd, Multiply].map(sign).into_iter().chain([Min, Max].map(named));
        let joining = commuting.map(|operator| (operator, 1, true)).chain([
            (sign(Subtract), 1, false),
            (sign(Divide), 2, false),
            (sign(Remainder), 2, false),
            (named(Gcd), 2, true),
        ]);
        for (operator, price, commutes) in joining {
            for (right, rights) in self.levels.iter().enumerate().skip(1) {
                let lefts = level(price + right).filter(|lefts| !commutes || lefts.start >= rights.start);
                batches.extend(lefts.map(|lefts| (operator, lefts, rights.clone())));
            }
        }
        // For an operator, the constants that it takes at a price of 1, 2 and 3.
        let with_constant: [(Operator, [Range<usize>; 3]); 16] = [
            (Operator::Recur, [0..usize::from(self.data.arity == 1), 0..0, 0..0]),
            (sign(Add), [1..2, 2..3, 3..9]),
            (sign(Subtract), [1..2, 2..3, 3..9]),
            (sign(Divide), [2..3, 3..6, 6..MAX_CONSTANT + 1]),
            (sign(Remainder), [2..3, 3..6, 6..MAX_CONSTANT + 1]),
            (sign(Multiply), [2..3, 3..5, 5..9]),
            (named(Valuation), [2..3, 3..4, 4..11]),
            (named(Ilog), [2..3, 3..4, 4..11]),
            (named(Abs), [0..1, 0..0, 0..0]),
            (named(Popcount), [0..1, 0..0, 0..0]),
            (named(Isqrt), [0..1, 0..0, 0..0]),
            (sign(Power), [2..3, 0..0, 3..4]),
            (sign(Xor), [0..0, 1..2, 2..4]),
            (named(Min), [0..0, 1..2, 2..5]),
            (named(Max), [0..0, 0..1, 1..3]),
            (named(DigitSum), [0..0, 0..0, 3..11]),
        ];
        for price in (1..=3).rev() {
            let Some(terms) = level(price) else { continue };
            let bases = [2..3, 3..4, 4..6][price - 1].clone();
            batches.push((sign(Power), bases, terms.clone()));
            for (operator, constants) in &with_constant {
                batches.push((*operator, terms.clone(), constants[price - 1].clone()));
            }
        }
        batches.retain(|(_, lefts, rights)| !lefts.is_empty() && !rights.is_empty());
        batches
    }

    /// Heaps are mostly alike, so one function of each variable, joined by one operator, is paid for only once.
    fn symmetric(&self, cost: usize) -> Vec<Formula> {
        use self::{Named::*, Sign::*};
        if self.data.arity == 1 || cost > MAX_NORM_COST {
            return vec![];
        }
        let signs = [Add, Xor, BitOr, BitAnd, Multiply, Subtract].map(Operator::Sign);
        let operators = || signs.into_iter().chain([Min, Max].map(Operator::Named));
        let mut formulas = vec![];
        for norm in self.levels[cost].clone().filter(|&term| self.is_norm(term)) {
            let norm = self.formula(norm);
            let norms = || self.data.variables().into_iter().map(|variable| norm.of("norm", variable));
            formulas.extend(operators().filter_map(|operator| norms().reduce(|a, b| operator.of(a, b))));
        }
        formulas
    }

    /// Whether it reads the first variable once, and nothing else.
    fn is_norm(&self, term: usize) -> bool {
        match self.terms[term] {
            Term::Given(ref formula) => *formula == Formula::Variable(0),
            Term::Made(_, left, right) => left.min(right) <= MAX_CONSTANT && self.is_norm(left.max(right)),
        }
    }

    fn give(&mut self, formula: Formula) {
        self.columns.extend(self.probes.iter().map(|probe| formula.at(&probe.point).unwrap_or(UNDEFINED)));
        self.keep(Term::Given(formula));
    }

    /// Takes the term whose column has just been written, if that says something new.
    fn keep(&mut self, term: Term) {
        let column = &self.columns[self.terms.len() * self.probes.len()..];
        let is_useful = 2 * column.iter().filter(|&&value| value == UNDEFINED).count() < column.len()
            && column.iter().any(|&value| value != column[0]);
        let is_rival = self.rivals < MAX_RIVALS && column == self.wanted;
        if is_useful && (self.seen.insert(digest(column.iter().copied())) || is_rival) {
            self.rivals += usize::from(is_rival);
            self.terms.push(term);
        } else {
            self.columns.truncate(self.terms.len() * self.probes.len());
        }
    }
}

impl Operator {
    pub fn of(self, left: Formula, right: Formula) -> Formula {
        match self {
            Self::Sign(Sign::Multiply) if matches!(right, Formula::Number(_)) => right * left,
            Self::Sign(sign) => left.with(sign, right),
            Self::Named(named @ (Named::Abs | Named::Popcount | Named::Isqrt)) => named.of([left]),
            Self::Named(named) => named.of([left, right]),
            Self::Recur => Formula::Recur(Box::new(left)),
        }
    }
}

/// About so many samples that tell formulas apart: of every value, on both sides of a change, small and large.
/// The very first are left out, since they may be exceptions, or the start of a recurrence.
pub fn probes(data: &Observed, count: usize) -> Vec<Sample> {
    let samples = &data.samples;
    let mut order: Vec<_> = (0..samples.len()).collect();
    order.sort_by_key(|&place| samples[place].point[..data.arity].iter().max());
    let order = &order[(samples.len() / 4).min(if data.arity == 1 { 12 } else { 4 })..];
    if order.len() <= count {
        return order.iter().map(|&place| samples[place]).collect();
    }
    let commonest = data.commonest();
    let (usual, unusual): (Vec<_>, Vec<_>) =
        order.iter().partition(|&&place| samples[place].value == commonest);
    let changes = |&place: &usize| {
        let around = &samples[place.saturating_sub(1)..samples.len().min(place + 2)];
        around.iter().any(|other| other.value != samples[place].value)
    };
    let edges: Vec<_> = order.iter().copied().filter(changes).collect();
    let kinds = [&unusual[..], &edges, &unusual, &usual, order];
    let mut places = vec![];
    for turn in 0..8 * count {
        // Multiples of the golden ratio spread evenly, and keep to no residue class. Cubes favour the small.
        let share = ((turn + 1) as f64 * 0.618_033_988_749_895).fract();
        let (kind, share) =
            (kinds[turn % kinds.len()], if turn % 2 == 0 { share } else { share * share * share });
        let place = kind.get((share * kind.len() as f64) as usize);
        places.extend(place.filter(|place| places.len() < count && !places.contains(place)));
    }
    places.into_iter().map(|&place| samples[place]).collect()
}

/// It stands for a column, so it has 64 bits on every machine, which a table's hasher has not.
pub fn digest(values: impl Iterator<Item = i64>) -> u64 {
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    values.fold(GOLDEN, |digest, value| {
        let product = (digest ^ value as u64).wrapping_mul(GOLDEN);
        product ^ product >> 29
    })
}
