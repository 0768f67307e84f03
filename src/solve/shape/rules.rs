//! One ruleset over numbers, and what its lines mean, move by move.

use super::term::{Op, Term};
use crate::diagnostic::Span;
use crate::theory::Compound;

pub const MOST_AXES: usize = 6;

/// A position's arguments, and zeros after them.
pub type Point = [i64; MOST_AXES];

pub struct Rules {
    pub axes: Vec<Axis>,
    /// The `where` tests, all in one.
    pub domain: Term,
    pub lines: Vec<Line>,
}

/// A position parameter. Every position lies within its bounds.
#[derive(Clone, Copy)]
pub struct Axis {
    pub is_nat: bool,
    pub least: i64,
    pub greatest: i64,
}

/// A `move` line, or one case of it.
#[derive(Clone, Debug)]
pub struct Line {
    pub span: Span,
    pub steps: Vec<Step>,
    /// Each is `self` with these arguments, or else the game that has ended.
    pub pieces: Vec<Option<Vec<Term>>>,
    /// Present if the target is written as a compound, even of one piece.
    pub kind: Option<Compound>,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// The next variable counts up from the one to the other, both included.
    For(Term, Term),
    If(Term),
    /// This is evaluated, and may be an error.
    Need(Term),
}

/// Why the moves of a position were not all listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Error,
    OutOfFuel,
}

impl Line {
    pub fn loops(&self) -> usize {
        self.steps.iter().filter(|step| matches!(step, Step::For(..))).count()
    }

    /// How many bindings its first loop has at a position, if it gets there.
    pub fn first_loop(&self, position: &[i64]) -> Option<u64> {
        for step in &self.steps {
            match step {
                Step::For(from, to) => {
                    return to.at(position)?.checked_sub(from.at(position)?)?.try_into().ok();
                }
                Step::If(test) if test.at(position)? == 0 => break,
                _ => {}
            }
        }
        None
    }

    /// Whether a test or a `with` can be an error.
    pub fn may_fail(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::If(term) | Step::Need(term) if term.may_fail()))
    }

    pub fn arguments(&self) -> impl Iterator<Item = &Term> {
        self.pieces.iter().flatten().flatten()
    }
}

impl Rules {
    /// Reads each axis's bounds off the domain. `None` if an `int` has no lower one.
    pub fn new(nats: &[bool], domain: Term, lines: Vec<Line>) -> Option<Self> {
        let axis = |&is_nat| Axis { is_nat, least: if is_nat { 0 } else { i64::MIN }, greatest: i64::MAX };
        let mut axes: Vec<_> = nats.iter().map(axis).collect();
        for (index, factor, constant) in domain.conjuncts().iter().filter_map(bound) {
            let (axis, edge) = (&mut axes[index], constant.div_euclid(factor.checked_abs()?));
            if factor > 0 {
                axis.least = axis.least.max(edge.checked_neg()?)
            } else {
                axis.greatest = axis.greatest.min(edge)
            }
        }
        axes.iter().all(|axis| axis.least.unsigned_abs() < 1 << 62).then_some(Self { axes, domain, lines })
    }

    /// Whether every point within the axes' bounds is a position.
    pub fn is_box(&self) -> bool {
        self.domain.conjuncts().iter().all(|test| bound(test).is_some())
    }

    /// About how many bindings the lines have at a position, counting only the first loop of each.
    pub fn bindings(&self, point: &Point) -> u64 {
        let counts = self.lines.iter().filter_map(|line| line.first_loop(&point[..self.axes.len()]));
        counts.fold(0, u64::saturating_add)
    }

    pub fn is_position(&self, point: &Point) -> Result<bool, Stop> {
        Ok(!self.is_negative(point) && self.domain.at(point).ok_or(Stop::Error)? != 0)
    }

    fn is_negative(&self, point: &Point) -> bool {
        self.axes.iter().zip(point).any(|(axis, &number)| axis.is_nat && number < 0)
    }

    /// Calls `visit` with the pieces of each move that a line gives. Each binding burns one unit of fuel.
    pub fn each_move(
        &self,
        line: &Line,
        point: &Point,
        fuel: &mut u64,
        visit: &mut dyn FnMut(&[Option<Point>]),
    ) -> Result<(), Stop> {
        let mut pieces = vec![None; line.pieces.len()];
        follow(&line.steps, &mut point[..self.axes.len()].to_vec(), fuel, &mut |variables| {
            if self.land(line, variables, &mut pieces)? {
                visit(&pieces);
            }
            Ok(())
        })
    }

    /// Fills in the pieces of the target, and says whether it is a position.
    fn land(&self, line: &Line, variables: &[i64], pieces: &mut [Option<Point>]) -> Result<bool, Stop> {
        let (mut is_void, mut has_negative) = (false, false);
        for (piece, arguments) in pieces.iter_mut().zip(&line.pieces) {
            let Some(arguments) = arguments else { continue };
            let point = piece.insert(Point::default());
            for (number, argument) in point.iter_mut().zip(arguments) {
                *number = argument.at(variables).ok_or(Stop::Error)?;
            }
            if line.kind.is_some() && self.is_negative(point) {
                has_negative = true;
                is_void |= self.domain.at(point) == Some(0);
            } else {
                is_void |= !self.is_position(point)?;
            }
        }
        if has_negative && !is_void { Err(Stop::Error) } else { Ok(!is_void) }
    }
}

fn follow(
    steps: &[Step],
    variables: &mut Vec<i64>,
    fuel: &mut u64,
    visit: &mut dyn FnMut(&[i64]) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let Some((step, rest)) = steps.split_first() else { return visit(variables) };
    let at = |term: &Term| term.at(variables).ok_or(Stop::Error);
    match step {
        Step::If(test) if at(test)? == 0 => Ok(()),
        Step::If(_) => follow(rest, variables, fuel, visit),
        Step::Need(term) => at(term).and_then(|_| follow(rest, variables, fuel, visit)),
        Step::For(from, to) => (at(from)?..=at(to)?).try_for_each(|number| {
            *fuel = fuel.checked_sub(1).ok_or(Stop::OutOfFuel)?;
            variables.push(number);
            follow(rest, variables, fuel, visit)?;
            variables.pop();
            Ok(())
        }),
    }
}

/// The variable, its factor and the constant of a test `factor * variable + constant >= 0`.
fn bound(test: &Term) -> Option<(usize, i64, i64)> {
    let Term::Apply(Op::NonNegative, operands) = test else { return None };
    let (constant, parts) = operands[0].summands();
    if let [(Term::Variable(index), factor)] = parts[..] { Some((index, factor, constant)) } else { None }
}
