//! The search for one expression that gives all the values.
//!
//! It looks among the terms of a bank, then among pairs of them that a look-up can match, and last among the
//! terms for which the bank has no room.

use rustc_hash::FxHashMap;

use super::bank::{Bank, MAX_COST, Operator, UNDEFINED, digest, probes};
use super::data::{Observed, Sample};
use super::term::{Formula, Named, Proposal, Sign};
use crate::diagnostic::Result;
use crate::limits::Limits;
use crate::theory::number::gcd;

const FULL_TRIAL: usize = 100;
/// The smallest formula may fail on values that the search has not seen, so it has a few rivals.
const KEPT: usize = 3;

pub struct Search<'a> {
    pub bank: Bank<'a>,
    /// The formulas that give all of the data.
    found: Vec<Formula>,
    /// The samples that formulas have failed at. The next ones mostly fail there too.
    witnesses: Vec<Sample>,
    /// How many more may be tried, of which one that gets past the witnesses counts as [`FULL_TRIAL`].
    trials: usize,
}

impl<'a> Search<'a> {
    /// Searches a bank of so many terms, and their pairs.
    pub fn new(data: &'a Observed, terms: usize, limits: &mut Limits) -> Result<Self> {
        let bank = Bank::new(data, probes(data, if terms < 2000 { 16 } else { 32 }), terms, limits)?;
        let trials = FULL_TRIAL * (8 + terms / 1500);
        let mut search = Self { bank, found: vec![], witnesses: vec![], trials };
        let mut level = Some(search.bank.varying());
        while let Some(terms) = level {
            for term in terms {
                if search.bank.column(term) == search.bank.wanted {
                    search.attempt(search.bank.formula(term), limits)?;
                }
            }
            level = if search.found.is_empty() { search.bank.grow(limits)? } else { None };
        }
        search.trials = trials;
        if data.is_truths() {
            search.bounds(limits)?;
            search.trials = trials;
            search.equations(limits)?;
        } else {
            search.sums(limits)?;
        }
        Ok(search)
    }

    /// The smallest few.
    pub fn proposals(&mut self) -> Vec<Proposal> {
        self.found.sort_by_cached_key(Formula::size);
        let propose = |formula: &Formula| {
            Proposal::new(formula.clone(), if formula.recurs() { "a recurrence" } else { "a closed form" })
        };
        self.found.iter().take(KEPT).map(propose).collect()
    }

    /// Tries so many terms past the bank. Nearly all fail at the first probe.
    pub fn go_on(&mut self, mut count: usize, limits: &mut Limits) -> Result<()> {
        self.trials = 32 * FULL_TRIAL;
        for cost in self.bank.cost()..=MAX_COST {
            let mut batches = self.bank.batches(cost);
            if self.bank.data.is_truths() {
                let differences = batches.iter().filter(|batch| batch.0 == Operator::Sign(Sign::Subtract));
                let comparisons = differences.flat_map(|(_, lefts, rights)| {
                    [Sign::AtMost, Sign::Greater]
                        .map(|sign| (Operator::Sign(sign), lefts.clone(), rights.clone()))
                });
                batches = comparisons.chain(batches.iter().cloned()).collect();
            }
            batches.sort_by_key(|(_, lefts, rights)| lefts.len() * rights.len());
            for (operator, lefts, rights) in batches {
                for left in lefts {
                    let Some(rest) = count.checked_sub(rights.len()) else { return Ok(()) };
                    count = rest;
                    limits.tick(rights.len() as u64)?;
                    for right in rights.clone() {
                        let bank = &self.bank;
                        let (a, b) = (bank.column(left), bank.column(right));
                        if (0..a.len()).all(|i| bank.apply(operator, a[i], b[i], i) == bank.wanted[i]) {
                            self.attempt(operator.of(bank.formula(left), bank.formula(right)), limits)?;
                        }
                    }
                }
            }
            if !self.found.is_empty() {
                break;
            }
        }
        Ok(())
    }

    fn attempt(&mut self, formula: Formula, limits: &mut Limits) -> Result<()> {
        let Some(trials) = self.trials.checked_sub(1) else { return Ok(()) };
        let data = self.bank.data;
        self.trials = trials;
        limits.tick(8 + self.witnesses.len() as u64)?;
        if self.found.len() >= KEPT && self.found.iter().all(|found| found.size() <= formula.size()) {
            return Ok(());
        }
        if self.witnesses.iter().all(|witness| data.bears_out(&formula, witness)) {
            self.trials = trials.saturating_sub(FULL_TRIAL);
            limits.tick(data.samples.len() as u64)?;
            let mut late = data.samples.iter().rev().filter(|sample| !data.is_early(sample));
            match late.find(|sample| !data.bears_out(&formula, sample)) {
                Some(witness) => self.witnesses.push(*witness),
                None => self.found.extend(data.patched(formula)),
            }
        }
        Ok(())
    }

    /// The term 0, and those that vary and have a value at every probe.
    fn total_terms(&self) -> Vec<usize> {
        let is_total = |&term: &usize| !self.bank.column(term).contains(&UNDEFINED);
        [0].into_iter().chain(self.bank.varying().filter(is_total)).collect()
    }

    /// `k * b + c`, alone or joined to a term `a` by `+`, `-` or `xor`. What `a` leaves is looked up by its shape.
    fn sums(&mut self, limits: &mut Limits) -> Result<()> {
        let (terms, mut shapes) = (self.total_terms(), FxHashMap::default());
        for &term in &terms {
            limits.tick(4)?;
            if let Some((shape, unit)) = shape(self.bank.column(term)) {
                shapes.entry(shape).or_insert((term, unit));
            }
        }
        let mut rest = vec![];
        for (a, sign) in
            terms.iter().flat_map(|&a| [Sign::Add, Sign::Subtract, Sign::Xor].map(|sign| (a, sign)))
        {
            limits.tick(4)?;
            let undo = |(&wanted, &own): (&i64, &i64)| match sign {
                Sign::Add => wanted.wrapping_sub(own),
                Sign::Subtract => wanted.wrapping_add(own),
                _ => wanted ^ own,
            };
            rest.clear();
            rest.extend(self.bank.wanted.iter().zip(self.bank.column(a)).map(undo));
            let matched = || {
                let (shape, scale) = shape(&rest)?;
                let &(b, unit) = shapes.get(&shape)?;
                let factor = (scale.checked_rem(unit)? == 0).then(|| scale / unit)?;
                let shift = rest[0].checked_sub(factor.checked_mul(self.bank.column(b)[0])?)?;
                let multiples = [(factor, self.bank.formula(b)), (shift, 1.into())];
                let joined = |factor| [(factor, self.bank.formula(a))].into_iter().chain(multiples.clone());
                Some(match sign {
                    Sign::Add if a == 0 => Formula::combination(multiples),
                    _ if a == 0 => return None,
                    Sign::Add => Formula::combination(joined(1)),
                    Sign::Subtract => Formula::combination(joined(-1)),
                    _ => self.bank.formula(a).with(sign, Formula::combination(multiples)),
                })
            };
            if let Some(formula) = matched() {
                self.attempt(formula, limits)?;
            }
            if self.trials == 0 {
                break;
            }
        }
        Ok(())
    }

    /// `a == b + c`, or its opposite: the two terms rise and fall together where it holds, and nowhere else.
    fn equations(&mut self, limits: &mut Limits) -> Result<()> {
        const MAX_PARTNERS: usize = 6;
        let (sign, side) =
            if self.bank.data.commonest() == 0 { (Sign::Equal, 1) } else { (Sign::Unequal, 0) };
        let (inside, outside): (Vec<_>, Vec<_>) =
            (0..self.bank.wanted.len()).partition(|&probe| self.bank.wanted[probe] == side);
        let Some(&first) = inside.first() else { return Ok(()) };
        let mut alike: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for a in self.total_terms() {
            limits.tick(4)?;
            let column = self.bank.column(a);
            let key = digest(inside.iter().map(|&probe| column[probe].wrapping_sub(column[first])));
            let partners = alike.entry(key).or_default();
            for &b in partners.iter() {
                let gap = |probe: usize| self.bank.column(a)[probe].wrapping_sub(self.bank.column(b)[probe]);
                if self.trials > 0 && outside.iter().all(|&probe| gap(probe) != gap(first)) {
                    let (a, partner) = (self.bank.formula(a), self.bank.formula(b));
                    let test = match gap(first) {
                        shift if b == 0 => a.compared(sign, shift),
                        0 => partner.with(sign, a),
                        shift => a.with(sign, partner + shift),
                    };
                    self.attempt(test, limits)?;
                }
            }
            partners.extend((partners.len() < MAX_PARTNERS).then_some(a));
        }
        Ok(())
    }

    /// `a <= c`, its opposite, or `is_square(a)`.
    fn bounds(&mut self, limits: &mut Limits) -> Result<()> {
        for term in self.total_terms() {
            limits.tick(4)?;
            let mut pairs = self.bank.column(term).iter().zip(&self.bank.wanted);
            if pairs.all(|(&value, &wanted)| Named::IsSquare.apply(value, 0) == Some(wanted)) {
                self.attempt(Named::IsSquare.of([self.bank.formula(term)]), limits)?;
            }
            let (mut least, mut greatest) = ([i64::MAX; 2], [i64::MIN; 2]);
            for (&value, &side) in self.bank.column(term).iter().zip(&self.bank.wanted) {
                let side = side as usize;
                (least[side], greatest[side]) = (least[side].min(value), greatest[side].max(value));
            }
            for (sign, low) in [(Sign::AtMost, 1), (Sign::Greater, 0)] {
                if self.trials > 0 && least[low] <= greatest[low] && greatest[low] < least[1 - low] {
                    let bound = 0.clamp(greatest[low], least[1 - low] - 1);
                    self.attempt(self.bank.formula(term).compared(sign, bound), limits)?;
                }
            }
        }
        Ok(())
    }
}

/// What a column shares with all `k * column + c`, and the unit in which it moves. None for a constant.
fn shape(column: &[i64]) -> Option<(u64, i64)> {
    let steps = || column.iter().map(|value| value.wrapping_sub(column[0]));
    let sign = steps().find(|&step| step != 0)?.signum();
    let size = steps().try_fold(0, |size, step| if size == 1 { Some(1) } else { gcd(step, size) })?;
    let unit = sign * size;
    Some((digest(steps().map(|step| if size == 1 { step.wrapping_mul(sign) } else { step / unit })), unit))
}
