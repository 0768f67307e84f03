//! What lies past the range: a proof that the sides agree, or the smallest binding at which they do not.

use super::cases::{Case, Cases, Extent, defaults};
use super::cause::Parting;
use super::claim::{Claim, compared, local};
use super::matcher::Matcher;
use super::moves::Moves;
use super::range::all_positions;
use crate::diagnostic::{Cause, Result};
use crate::ir::{Clause, Comparison, Expr, ExprKind, Slot};
use crate::solve::{Decision, Engine, Patience, Solving, Statement};
use crate::theory::Play;
use crate::theory::exact::Whole;
use crate::value::Value;

/// For each thing that is shown of a far difference, and for trying all the bindings below it.
const BUDGET: u64 = 2_000_000;
const ROUNDS: usize = 32;

pub struct Proof {
    /// The bindings that it speaks of, in words.
    pub range: String,
    /// Unless plain values are compared.
    pub play: Option<Play>,
    /// Whether a side has a `where`.
    pub has_tests: bool,
    pub is_unchanged: bool,
    pub difference: Option<Difference>,
    /// Why it is not proved that the sides agree: everywhere, or else below the difference.
    pub doubt: Option<String>,
}

pub struct Difference {
    pub binding: Vec<Value>,
    /// Unless they take too long. `None` on a side that has no such position.
    pub sides: Option<[Option<Value>; 2]>,
    /// The side whose position is good.
    pub good: Option<usize>,
    /// If the positions or their moves differ just there.
    pub parting: Option<Parting>,
}

type Binding = Vec<(Slot, Value)>;

impl Proof {
    /// `None` if the range is all that was asked about. Plain values have no `moves`.
    pub fn seek(solving: &mut Solving, cases: &Cases, moves: Option<&Moves>) -> Result<Option<Self>> {
        // Only an endless range asks for a proof.
        let (claim, is_same, patience) = match &cases.extent {
            Extent::Finite => return Ok(None),
            Extent::Endless(claim) => (*claim.clone(), false, Patience::FULL),
            &Extent::Rulesets([a, b]) => (all_positions(solving, [a, b]), a == b, Patience::BRIEF),
        };
        let range = format!("{}{}", claim.range, defaults(", with", claim.fixed.iter()));
        let (has_tests, is_unchanged) = (cases.tests != [None; 2], is_same || cases.is_unchanged);
        let play = moves.map(|_| cases.play);
        let mut proof = Self { range, play, has_tests, is_unchanged, difference: None, doubt: None };
        if solving.solver.engine == Engine::Plain {
            proof.doubt = Some("`--engine plain` proves nothing".into());
        } else if !is_unchanged && moves.is_some_and(|moves| moves.is_partizan) {
            proof.doubt = Some("only impartial games have proofs".into());
        } else if let (false, Some(obstacle)) = (is_unchanged, claim.obstacle) {
            proof.doubt = Some(obstacle.into());
        } else if !is_unchanged {
            let is_number =
                |&(index, _): &(usize, &Slot)| cases.rows.iter().all(|row| row.binding[index].is_whole());
            let numbers: Vec<_> =
                claim.variables.iter().enumerate().filter(is_number).map(|own| *own.1).collect();
            let mut least = None;
            for test in claim.tests(play) {
                let doubt = lower(solving, &claim, (&test, &numbers), patience, &mut least)?;
                proof.doubt = proof.doubt.or(doubt);
            }
            proof.difference = least.map(|own| Difference::at(solving, &claim, own, play)).transpose()?;
        }
        Ok(Some(proof))
    }

    pub fn is_proved(&self) -> bool {
        self.difference.is_none() && self.doubt.is_none()
    }
}

/// Makes `least` ever smaller failures of the test, until it is proved to hold below. Otherwise says why it is not.
fn lower(
    solving: &mut Solving,
    whole: &Claim,
    (test, numbers): (&Expr, &[Slot]),
    patience: Patience,
    least: &mut Option<Binding>,
) -> Result<Option<String>> {
    let mut cleared = Whole::ZERO;
    for round in 0..ROUNDS {
        let (mut claim, size) = (whole.clone(), whole.size(numbers));
        let sum = least.as_ref().map(|own| solving.evaluate(&size, &framed(&claim, own))).transpose()?;
        // The prover's second difference is its least. Tests may go down in small steps, so then the gap is halved.
        let is_halved = round > 2 && round % 2 == 1;
        let bound = sum.and_then(|own| solving.heap.as_whole(own));
        let bound = bound.map(|own| if is_halved { (own + &cleared) / 2 } else { own });
        if let Some(bound) = &bound {
            let bound = solving.heap.whole(bound).and_then(|own| solving.heap.keep(own))?;
            // The prover keeps the largest variable least, so the sum is made one.
            let sum = local(claim.bind(&"sum".into(), ExprKind::List(vec![size])), claim.span);
            let bound = local(claim.slot(bound), claim.span);
            claim.clauses.push(Clause::If(compared(sum, Comparison::Less, bound)));
        }
        let statement = Statement { test, clauses: &claim.clauses, frame: &claim.frame, span: claim.span };
        match solving.guarded(|solving| failure(solving, statement, patience, bound.clone())) {
            Ok(Ok(None)) if is_halved => cleared = bound.unwrap_or_default(),
            Ok(Ok(None)) => return Ok(None),
            Ok(Ok(Some(mut binding))) => {
                binding.retain(|own| own.0 < whole.frame.len());
                *least = Some(binding);
            }
            Ok(Err(doubt)) => return Ok(Some(doubt)),
            // What goes wrong past the range spoils only the proof. A limit of the whole run is met again.
            Err(fault) if matches!(fault.cause(), Cause::Error | Cause::Limit) => {
                solving.limits.poll()?;
                return Ok(Some(format!("further out, {}", fault.message())));
            }
            Err(fault) => return Err(fault),
        }
    }
    Ok(Some("the search for a smaller one was given up".into()))
}

/// A binding at which it is false, or why that is undecided. No variable is above the bound, if there is one.
fn failure(
    solving: &mut Solving,
    statement: Statement,
    patience: Patience,
    bound: Option<Whole>,
) -> Result<Result<Option<Binding>, String>> {
    let setback = match solving.decide(statement, patience)? {
        Decision::Proved => return Ok(Ok(None)),
        Decision::Failed(failure) => return Ok(Ok(Some(failure.binding).filter(|own| !own.is_empty()))),
        Decision::Undecided(_, setback) => setback.map(|own| solving.setback(own)).unwrap_or_default(),
    };
    let Some(bound) = bound else { return Ok(Err(setback)) };
    let Statement { test, frame, .. } = statement;
    let clauses: Vec<_> = statement.clauses.iter().map(|clause| solving.ended(clause, &bound)).collect();
    let try_all = |solving: &mut Solving| {
        solving.lend(|ev, oracle| ev.first_failure(oracle, test, &clauses, frame, &mut 0)).map(Some)
    };
    Ok(solving.within(BUDGET, try_all)?.known().map(|failure| Some(failure?.binding)).ok_or(setback))
}

fn framed(claim: &Claim, binding: &Binding) -> Vec<Value> {
    let mut frame = claim.frame.clone();
    binding.iter().for_each(|&(slot, value)| frame[slot] = value);
    frame
}

impl Difference {
    fn at(solving: &mut Solving, claim: &Claim, binding: Binding, play: Option<Play>) -> Result<Self> {
        let frame = framed(claim, &binding);
        let binding: Vec<_> = claim.variables.iter().map(|&slot| frame[slot]).collect();
        let side = |solving: &mut Solving, side: usize| {
            let side = &claim.sides[side];
            let withs = claim.clauses.iter().filter(|clause| matches!(clause, Clause::With(..))).cloned();
            let clauses = withs.chain(side.exists.clone().map(Clause::If)).collect();
            let kind = ExprKind::Comprehension { item: side.value.clone().into(), clauses };
            let list = solving.evaluate(&Expr { kind, span: claim.span }, &frame)?;
            let value = solving.heap.iter(list).next();
            value.map(|own| if play.is_some() { solving.position(own) } else { Ok(own) }).transpose()
        };
        let sides = shown(solving, |solving| Ok([side(solving, 0)?, side(solving, 1)?]))?;
        let (mut good, mut parting) = (None, None);
        if let (Some(play), Some(sides)) = (play, sides) {
            let case = Case { binding: vec![], sides };
            for (side, position) in case.both().into_iter().flatten().enumerate() {
                if good.is_none() {
                    let is_good = shown(solving, |solving| solving.is_good(position, play))?;
                    good = is_good.map(|is_good| if is_good { side } else { 1 - side });
                }
            }
            parting = shown(solving, |solving| {
                let mut matcher = Matcher::new(solving, &[case])?;
                Parting::new(solving, &mut matcher, None, sides)
            })?;
            parting =
                parting.filter(|own| sides.contains(&None) || own.only.iter().any(|own| !own.is_empty()));
        }
        Ok(Self { binding, sides, good, parting })
    }
}

/// The difference stands even if this cannot be found.
fn shown<T>(solving: &mut Solving, work: impl FnOnce(&mut Solving) -> Result<T>) -> Result<Option<T>> {
    match solving.within(BUDGET, |solving| work(solving).map(Some)) {
        Err(fault) if fault.cause() == Cause::Limit => solving.limits.poll().map(|()| None),
        found => Ok(found?.known()),
    }
}
