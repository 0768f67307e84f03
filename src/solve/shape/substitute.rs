//! Changes of the last loop's variable, which turn a test of it into the loop's own shape.

use super::rules::{Line, Rules, Step};
use super::term::{Op, Term};

const LARGEST_MODULUS: i64 = 8;

impl Line {
    /// `for a in 0..n, b in 0..n if a + b == n` has one loop too many.
    pub fn without_equation(mut self, rules: &Rules) -> Self {
        let (Some(last), 2.., false) = (self.last_loop(), self.loops(), self.may_fail()) else { return self };
        let variable = rules.axes.len() + self.loops() - 1;
        let solution = |step: &Step| {
            let Step::If(Term::Apply(Op::Zero, operands)) = step else { return None };
            let (slope, rest) = operands[0].linear_in(variable)?;
            slope.number().filter(|slope| matches!(slope, 1 | -1)).map(|slope| rest * -slope)
        };
        let (Some(value), Step::For(from, to)) =
            (self.steps.iter().find_map(solution), self.steps[last].clone())
        else {
            return self;
        };
        if from.may_fail() || to.may_fail() {
            return self;
        }
        let bounds = [value.clone() - from, to - value.clone()].map(|room| Step::If(room.non_negative()));
        self.steps.splice(last..=last, bounds);
        self.substitute(last, variable, &value)
    }

    /// `for k in 1..n if odd(k)` is a loop with a step. Each residue gets a line.
    pub fn by_residue(&self, variable: usize) -> Vec<Self> {
        let tested = |step: &Step| if let Step::If(test) = step { modulus(test, variable) } else { None };
        let (Some(last), Some(modulus)) = (self.last_loop(), self.steps.iter().find_map(tested)) else {
            return vec![self.clone()];
        };
        let case = |residue: i64| {
            let mut line = self.clone();
            if let Step::For(from, to) = &mut line.steps[last] {
                let over = |term: Term| Term::apply(Op::OVER, term, Term::Number(modulus));
                (*from, *to) = (over(from.clone() + (modulus - 1 - residue)), over(to.clone() + -residue));
            }
            line.substitute(last, variable, &(Term::Variable(variable) * modulus + residue))
        };
        (0..modulus).map(case).collect()
    }

    fn last_loop(&self) -> Option<usize> {
        self.steps.iter().rposition(|step| matches!(step, Step::For(..)))
    }

    /// In the target, and in the tests from this step on.
    fn substitute(mut self, first: usize, variable: usize, value: &Term) -> Self {
        let inner = self.steps.split_off(first).into_iter().flat_map(|step| match step {
            Step::If(test) => test.with(variable, value).conjuncts().into_iter().map(Step::If).collect(),
            Step::Need(term) => vec![Step::Need(term.with(variable, value))],
            Step::For(..) => vec![step],
        });
        self.steps.extend(inner);
        self.pieces
            .iter_mut()
            .flatten()
            .flatten()
            .for_each(|argument| *argument = argument.with(variable, value));
        self
    }
}

/// A small number modulo which the term reads the variable.
fn modulus(term: &Term, variable: usize) -> Option<i64> {
    match term {
        Term::Apply(Op::MODULO, operands) if operands[0].reads(variable) => {
            operands[0].linear_in(variable)?.0.number()?;
            operands[1].number().filter(|modulus| (2..=LARGEST_MODULUS).contains(modulus))
        }
        _ => term.children().into_iter().find_map(|child| modulus(child, variable)),
    }
}
