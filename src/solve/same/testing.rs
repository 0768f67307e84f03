//! Tests the `same` lines on a position, and on all that its moves and lines lead to, while there is credit.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::account::{Account, BUDGET, LEAST_BUDGET};
use super::matching::{Side, Unmatched};
use crate::diagnostic::{Fault, Result, Span};
use crate::eval::Movers;
use crate::solve::Solving;
use crate::theory::Player;
use crate::value::{Node, RulesetId, Site, Value};

/// What a question costs that finds nothing to test, so that a table's answers are slowed only for a while.
const IDLE: i64 = 8;

struct Tests {
    account: Account,
    sides: FxHashMap<(Value, Movers), Rc<Side>>,
    /// Whether any position was too large to test in full.
    is_cut: bool,
}

/// A line of this ruleset is false.
type Failure = (RulesetId, Fault);

impl Solving<'_> {
    /// Tests the lines from this position on, as far as that is due. The work counts toward no report's budget.
    #[inline]
    pub(in crate::solve) fn test_same(&mut self, node: Node) -> Result<()> {
        match self.lined(node) {
            Some(ruleset) if !self.solver.same.is_off => self.test_lined(ruleset, node),
            _ => Ok(()),
        }
    }

    /// The same for a position that a table is to answer.
    pub(in crate::solve) fn test_same_at(&mut self, ruleset: RulesetId, arguments: &[Value]) -> Result<()> {
        if !self.solver.same.refuted.contains_key(&ruleset) {
            self.account(ruleset).credit -= IDLE;
        }
        let position = self.heap.atom(ruleset, arguments)?;
        let node = self.heap.node(position)?;
        self.test_same(node)
    }

    fn test_lined(&mut self, ruleset: RulesetId, node: Node) -> Result<()> {
        if self.prove_lined(ruleset, node)? {
            return Ok(());
        }
        let account = self.account(ruleset);
        if account.credit <= 0 || account.waiting.is_empty() && account.tested.contains(&node) {
            return Ok(());
        }
        // After any fault the tests start afresh, so that the same question meets it again.
        let account = std::mem::replace(account, Account::new(BUDGET));
        *self.account(ruleset) = self.run_tests(ruleset, node, account)?;
        Ok(())
    }

    /// Whether a proof covers the position, now if not before. All the proofs of a ruleset share one budget.
    fn prove_lined(&mut self, ruleset: RulesetId, node: Node) -> Result<bool> {
        let Site::Rules(_, Value::Board(board)) = self.heap.site(node) else { return Ok(false) };
        if self.heap.ruleset(ruleset).mark.is_some() || self.solver.same.refuted.contains_key(&ruleset) {
            return Ok(false);
        }
        let proof = self.solver.same.proofs.entry(ruleset).or_default();
        let is_covered = proof.covers(&self.evaluator.heap, board);
        if is_covered || proof.refusal.is_some() {
            return Ok(is_covered);
        }
        let (mut proof, start) = (std::mem::take(proof), self.limits.work());
        let budget = self.account(ruleset).budget.saturating_sub(proof.work);
        let extend =
            |solving: &mut Self| solving.attempt(budget, |solving| proof.extend(solving, ruleset, board));
        proof.refusal = self.aside(extend)?.err();
        proof.work += self.limits.work() - start;
        let is_proved = proof.refusal.is_none();
        self.solver.same.proofs.insert(ruleset, proof);
        if is_proved {
            // A few tests cost next to nothing, and guard against a fault in the proof.
            self.run_tests(ruleset, node, Account::new(LEAST_BUDGET))?;
        }
        Ok(is_proved)
    }

    fn run_tests(&mut self, ruleset: RulesetId, node: Node, account: Account) -> Result<Account> {
        let mut tests = Tests { account, sides: FxHashMap::default(), is_cut: false };
        let budget = self.limits.pause_budget();
        let failure = self.aside(|solving| tests.run(solving, node));
        self.limits.resume_budget(budget);
        if let Some((owner, fault)) = failure? {
            self.refute([owner, ruleset], &fault);
            return Err(fault);
        }
        // Once a line has failed, a question is answered only if the tests show that it is clear of that.
        if let Some(fault) = self.solver.same.refuted.get(&ruleset)
            && (tests.is_cut || tests.account.credit <= 0)
        {
            return Err(fault.clone());
        }
        Ok(tests.account)
    }
}

impl Tests {
    fn run(&mut self, solving: &mut Solving, first: Node) -> Result<Option<Failure>> {
        let mut next = Some(first);
        while let Some(node) = next {
            if self.account.tested.insert(node)
                && let Some(failure) = solving.guarded(|solving| self.test(solving, node))?
            {
                return Ok(Some(failure));
            }
            next =
                if self.account.credit > 0 { self.account.waiting.pop().map(|(_, node)| node) } else { None };
        }
        Ok(None)
    }

    fn test(&mut self, solving: &mut Solving, node: Node) -> Result<Option<Failure>> {
        let Some(ruleset) = solving.lined(node) else { return Ok(None) };
        let (position, start) = (Value::Atom(node), solving.limits.work());
        for &movers in turns(solving, [position; 2]) {
            self.side(solving, position, movers)?;
        }
        let targets = solving.within(BUDGET / 4, |solving| solving.targets(node).map(Some))?.known();
        self.is_cut |= targets.is_none();
        for line in targets.unwrap_or_default().chunk_by(|a, b| a.0 == b.0) {
            let mut is_whole = true;
            for &(span, target) in line {
                if solving.limits.work() - start > BUDGET {
                    (is_whole, self.is_cut) = (false, true);
                    break;
                }
                for &movers in turns(solving, [position, target]) {
                    let (own, other) =
                        (self.side(solving, position, movers)?, self.side(solving, target, movers)?);
                    is_whole &= own.is_whole && other.is_whole;
                    for (sides, pair) in
                        [([&own, &other], [position, target]), ([&other, &own], [target, position])]
                    {
                        if let Some(unmatched) = solving.unmatched(sides[0], sides[1])? {
                            return Ok(Some((
                                ruleset,
                                false_line(solving, span, position, pair, movers, unmatched),
                            )));
                        }
                    }
                }
            }
            *solving.solver.same.passed.entry((ruleset, line[0].0.start)).or_default() += u64::from(is_whole);
        }
        self.account.credit -= (solving.limits.work() - start) as i64;
        Ok(None)
    }

    /// The position and its options are then to be tested too.
    fn side(&mut self, solving: &mut Solving, position: Value, movers: Movers) -> Result<Rc<Side>> {
        if let Some(side) = self.sides.get(&(position, movers)) {
            return Ok(side.clone());
        }
        let side = Rc::new(solving.side(position, movers)?);
        self.is_cut |= !side.is_whole;
        let mut open: Vec<_> = side.options.iter().map(|option| option.0).chain([position]).collect();
        while let Some(piece) = open.pop() {
            solving.limits.tick(4)?;
            match piece {
                Value::Compound(pieces) => open.extend(solving.heap.items(pieces)),
                Value::Atom(node) if solving.lined(node).is_some() && self.account.met.insert(node) => {
                    self.account.waiting.push((Reverse(solving.heap.size(node)), node))
                }
                _ => {}
            }
        }
        self.sides.insert((position, movers), side.clone());
        Ok(side)
    }
}

/// Where the players differ, the options of each must match.
fn turns(solving: &Solving, pair: [Value; 2]) -> &'static [Movers] {
    match pair.iter().any(|&position| solving.heap.is_partizan(position)) {
        true => &[Movers::Only(Player::Left), Movers::Only(Player::Right)],
        false => &[Movers::Both],
    }
}

/// The first of the pair has the option that the second lacks.
fn false_line(
    solving: &Solving,
    line: Span,
    position: Value,
    pair: [Value; 2],
    movers: Movers,
    unmatched: Unmatched,
) -> Fault {
    let whose =
        if let Movers::Only(player) = movers { format!(" for {}", player.title()) } else { String::new() };
    let [position, has, lacks, option] =
        [position, pair[0], pair[1], unmatched.option].map(|value| solving.brief(value));
    let fault =
        Fault::new(format!("this `same` line is false at {position}: {lacks} lacks an option{whose}"))
            .at(line)
            .label("both sides must have the same options")
            .note(format!("{has} can move to {option}, and no option of {lacks} is the same as that"));
    let open =
        unmatched.is_open.then_some("the lines join these options to more positions than were looked at");
    open.into_iter()
        .fold(fault, Fault::note)
        .hint("correct the line, or limit it with an `if`; equal values are not enough, the moves must match")
}
