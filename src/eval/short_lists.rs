//! A comprehension that does simple arithmetic on a short list of small numbers works on all its items at once.
//!
//! Games over lists make such a list for every move. Whatever does not fit, an error above all, is
//! left to the ordinary code, which gives the same result.

use super::code::Compiler;
use super::{Host, Machine};
use crate::ir::{Binary, Builtin, Clause, Comparison, Expr, ExprKind, Pattern, Slot};
use crate::value::{Packed, Value};

const WIDTH: usize = 16;
type Lanes = [i16; WIDTH];

/// No input is larger, and there are few enough steps that no sum of inputs overflows.
const LARGEST: i64 = 1000;
const MOST_STEPS: usize = 32;

pub struct ShortList {
    list: Slot,
    steps: Vec<Step>,
    /// The steps that give the item, and the test of the `if` clauses.
    item: usize,
    test: Option<usize>,
}

/// An operand is the number of an earlier step. True is all ones.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Index,
    Item,
    Number(i16),
    Variable(Slot),
    Add(usize, usize),
    Subtract(usize, usize),
    Min(usize, usize),
    Max(usize, usize),
    Less(usize, usize),
    AtMost(usize, usize),
    Equal(usize, usize),
    Not(usize),
    And(usize, usize),
    Or(usize, usize),
    If(usize, usize, usize),
}

struct Reader<'a> {
    program: &'a crate::ir::Program,
    list: Slot,
    index: Option<Slot>,
    item: Option<Slot>,
    steps: Vec<Step>,
    /// Steps that come twice count twice, as they do in a sum.
    fuel: usize,
}

impl<H: Host> Compiler<'_, H> {
    pub fn short_list(&self, item: &Expr, clauses: &[Clause]) -> Option<ShortList> {
        let (Clause::For(pattern, items), tests) =
            clauses.split_first().filter(|_| !self.machine.host.is_plain())?
        else {
            return None;
        };
        let program = &self.machine.program;
        let variable = |expr: &Expr| if let ExprKind::Local(slot) = expr.kind { Some(slot) } else { None };
        let argument = |expr: &Expr, builtin| match &expr.kind {
            ExprKind::Call { callee, arguments }
                if program.builtin(callee) == Some(builtin)
                    && let [only] = &arguments[..] =>
            {
                variable(&only.value).filter(|_| only.name.is_none())
            }
            _ => None,
        };
        let (list, index, own) = match (pattern, &items.kind) {
            (Pattern::Name(index, _), ExprKind::Range { from, to, inclusive: false, step: None })
                if matches!(from.kind, ExprKind::Number(0)) =>
            {
                (argument(to, Builtin::Len)?, Some(*index), None)
            }
            (Pattern::Name(own, _), _) => (variable(items)?, None, Some(*own)),
            (Pattern::List(pair, _), _) => {
                let [Pattern::Name(index, _), Pattern::Name(own, _)] = pair[..] else { return None };
                (argument(items, Builtin::Enumerate)?, Some(index), Some(own))
            }
        };

        let mut reader = Reader { program, list, index, item: own, steps: vec![], fuel: MOST_STEPS };
        let mut test = None;
        for clause in tests {
            let Clause::If(next) = clause else { return None };
            let next = reader.truth(next)?;
            test = Some(test.map_or(Some(next), |test| reader.add(Step::And(test, next)))?);
        }
        Some(ShortList { list, item: reader.number(item)?, test, steps: reader.steps })
    }
}

impl Reader<'_> {
    fn add(&mut self, step: Step) -> Option<usize> {
        self.fuel = self.fuel.checked_sub(1)?;
        self.steps.iter().position(|&known| known == step).or_else(|| {
            self.steps.push(step);
            Some(self.steps.len() - 1)
        })
    }

    fn number(&mut self, expr: &Expr) -> Option<usize> {
        let is = |expr: &Expr, slot| matches!(expr.kind, ExprKind::Local(own) if Some(own) == slot);
        let step = match &expr.kind {
            _ if is(expr, self.index) => Step::Index,
            _ if is(expr, self.item) => Step::Item,
            ExprKind::Index { of, index } if is(of, Some(self.list)) && is(index, self.index) => Step::Item,
            ExprKind::Number(number @ 0..LARGEST) => Step::Number(*number as i16),
            ExprKind::Local(slot) => Step::Variable(*slot),
            ExprKind::Binary(Binary::Add, a, b) => Step::Add(self.number(a)?, self.number(b)?),
            ExprKind::Binary(Binary::Subtract, a, b) => Step::Subtract(self.number(a)?, self.number(b)?),
            ExprKind::If { test, then, otherwise } => {
                Step::If(self.truth(test)?, self.number(then)?, self.number(otherwise)?)
            }
            ExprKind::Call { callee, arguments }
                if let [a, b] = &arguments[..]
                    && a.name.is_none()
                    && b.name.is_none() =>
            {
                match self.program.builtin(callee)? {
                    Builtin::Min => Step::Min(self.number(&a.value)?, self.number(&b.value)?),
                    Builtin::Max => Step::Max(self.number(&a.value)?, self.number(&b.value)?),
                    _ => return None,
                }
            }
            _ => return None,
        };
        self.add(step)
    }

    fn truth(&mut self, expr: &Expr) -> Option<usize> {
        let step = match &expr.kind {
            ExprKind::Not(test) => Step::Not(self.truth(test)?),
            ExprKind::And(a, b) => Step::And(self.truth(a)?, self.truth(b)?),
            ExprKind::Or(a, b) => Step::Or(self.truth(a)?, self.truth(b)?),
            ExprKind::Compare { first, rest, .. } if let [(comparison, second)] = &rest[..] => {
                let (a, b) = (self.number(first)?, self.number(second)?);
                match comparison {
                    Comparison::Less => Step::Less(a, b),
                    Comparison::Greater => Step::Less(b, a),
                    Comparison::AtMost => Step::AtMost(a, b),
                    Comparison::AtLeast => Step::AtMost(b, a),
                    Comparison::Equal => Step::Equal(a, b),
                    Comparison::NotEqual => Step::Not(self.add(Step::Equal(a, b))?),
                    Comparison::In | Comparison::NotIn => return None,
                }
            }
            _ => return None,
        };
        self.add(step)
    }
}

/// The lanes of each step, and the list whose items are in them.
pub struct Registers {
    lanes: [Lanes; MOST_STEPS],
    unpacked: Option<(Packed, Lanes)>,
}

impl Default for Registers {
    fn default() -> Self {
        Self { lanes: [[0; WIDTH]; MOST_STEPS], unpacked: None }
    }
}

impl ShortList {
    #[inline]
    pub fn make<H: Host>(&self, m: &mut Machine<H>) -> Option<Value> {
        let Value::Packed(list) = m.slot(self.list) else { return None };
        let (frame, Registers { lanes, unpacked }) = (&m.stack[m.base..], &mut *m.registers);
        let small = |number: i64| (number.unsigned_abs() < LARGEST as u64).then_some(number as i16);
        // All the moves of a position start from the same list.
        if unpacked.is_none_or(|(known, _)| known != list) {
            let mut items = [0; WIDTH];
            for (index, item) in items.iter_mut().enumerate().take(list.len()) {
                *item = small(list.get(index))?;
            }
            *unpacked = Some((list, items));
        }
        let items = &unpacked.as_ref()?.1;
        for (index, step) in self.steps.iter().enumerate() {
            let at = |operand: usize| &lanes[operand % MOST_STEPS];
            lanes[index % MOST_STEPS] = match *step {
                Step::Index => std::array::from_fn(|lane| lane as i16),
                Step::Item => *items,
                Step::Number(number) => [number; WIDTH],
                Step::Variable(slot) => [small(frame[slot].int()?)?; WIDTH],
                Step::Add(a, b) => each(at(a), at(b), i16::wrapping_add),
                Step::Subtract(a, b) => each(at(a), at(b), i16::wrapping_sub),
                Step::Min(a, b) => each(at(a), at(b), i16::min),
                Step::Max(a, b) => each(at(a), at(b), i16::max),
                Step::Less(a, b) => each(at(a), at(b), |a, b| -i16::from(a < b)),
                Step::AtMost(a, b) => each(at(a), at(b), |a, b| -i16::from(a <= b)),
                Step::Equal(a, b) => each(at(a), at(b), |a, b| -i16::from(a == b)),
                Step::Not(a) => each(at(a), at(a), |a, _| !a),
                Step::And(a, b) => each(at(a), at(b), |a, b| a & b),
                Step::Or(a, b) => each(at(a), at(b), |a, b| a | b),
                Step::If(test, a, b) => each(
                    &each(&each(at(a), at(b), |a, b| a ^ b), at(test), |both, test| both & test),
                    at(b),
                    |a, b| a ^ b,
                ),
            };
        }
        let (mut items, mut count) = (lanes[self.item], list.len());
        if let Some(test) = self.test {
            count = 0;
            for (&item, &holds) in lanes[self.item].iter().zip(&lanes[test]).take(list.len()) {
                items[count % WIDTH] = item;
                count += holds as usize & 1;
            }
        }
        Packed::of_numbers(items[..count].iter().map(|&item| Some(item.into()))).map(Value::Packed)
    }
}

#[inline(always)]
fn each(a: &Lanes, b: &Lanes, op: impl Fn(i16, i16) -> i16) -> Lanes {
    let mut out = [0; WIDTH];
    for lane in 0..WIDTH {
        out[lane] = op(a[lane], b[lane]);
    }
    out
}
