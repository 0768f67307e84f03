//! What has been done with each ruleset's `same` lines, and how much testing is still due.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::proof::Proof;
use crate::diagnostic::{Fault, Result, Span, counted};
use crate::ir::{GameId, Rule};
use crate::solve::encoded::NodeTable;
use crate::solve::{Engine, Solving};
use crate::value::{Heap, Node, RulesetId, Site, Value};

/// The work of testing a ruleset's lines, however its values are found.
pub const BUDGET: u64 = 4_000_000;
/// So many rulesets of one game get all of that. The nth after them gets about one part in n.
const FULL_BUDGETS: u64 = 4;
pub const LEAST_BUDGET: u64 = BUDGET / 256;

#[derive(Default)]
pub struct Sameness {
    pub(super) accounts: FxHashMap<RulesetId, Account>,
    pub(super) proofs: FxHashMap<RulesetId, Proof>,
    /// For each position whose lines have been read, the next on the way to its key.
    pub(super) steps: NodeTable,
    /// The lines of these are never used again.
    pub(super) refuted: FxHashMap<RulesetId, Fault>,
    /// On how many positions each line has passed, by its place in the source.
    pub(super) passed: FxHashMap<(RulesetId, u32), u64>,
    /// How many rulesets of each game have an account.
    members: FxHashMap<GameId, u64>,
    /// While lines are read or tested, the values that rules ask for are found without them.
    pub is_off: bool,
    /// Whether any value rests on a line.
    pub is_relied_on: bool,
    /// Whether one did when a line failed.
    pub has_misled: bool,
}

#[derive(Default)]
pub(super) struct Account {
    /// The credit that it started with.
    pub budget: u64,
    /// Positions are tested while this is above 0.
    pub credit: i64,
    /// Whether the search has begun to use the lines.
    pub is_in_use: bool,
    pub tested: FxHashSet<Node>,
    /// The positions that tests have met, the smallest first.
    pub waiting: BinaryHeap<(Reverse<u64>, Node)>,
    pub met: FxHashSet<Node>,
    /// How often the search has gone to another position instead.
    pub joined: u64,
}

impl Sameness {
    /// Whether a question about the ruleset must pass through the test, even if a table has the answer.
    #[inline(always)]
    pub fn is_due(&self, ruleset: RulesetId) -> bool {
        !self.accounts.is_empty() && self.accounts.get(&ruleset).is_some_and(|account| account.credit > 0)
    }

    /// Whether the lines are proved for all that the position with these arguments leads to. Each target of a move or
    /// a line then passes the `where` too.
    pub fn is_proved(&self, heap: &Heap, ruleset: RulesetId, arguments: &[Value]) -> bool {
        matches!(arguments, &[Value::Board(board)] if self.proofs.get(&ruleset).is_some_and(|proof| proof.covers(heap, board)))
    }

    /// Keeps only what is known of false lines, for the rulesets that the heap still has.
    pub fn shed(&mut self, heap: &Heap) {
        let (mut refuted, mut passed) = (std::mem::take(&mut self.refuted), std::mem::take(&mut self.passed));
        refuted.retain(|ruleset, _| ruleset.0 < heap.ruleset_count());
        passed.retain(|(ruleset, _), _| ruleset.0 < heap.ruleset_count());
        *self = Self { refuted, passed, is_relied_on: self.is_relied_on, ..Self::default() };
    }
}

impl Solving<'_> {
    /// The position's ruleset, if that has `same` lines and the engine heeds them.
    #[inline]
    pub(super) fn lined(&self, node: Node) -> Option<RulesetId> {
        let Site::Rules(ruleset, _) = self.heap.site(node) else { return None };
        (self.has_same_lines(ruleset) && !self.heap.ruleset(ruleset).is_negated).then_some(ruleset)
    }

    #[inline]
    fn has_same_lines(&self, ruleset: RulesetId) -> bool {
        self.heap.ruleset(ruleset).game.body.iter().any(|rule| matches!(rule, Rule::Same { .. }))
            && self.solver.engine == Engine::Auto
    }

    /// Makes the ruleset's tests due, before a table is filled that could answer without them.
    pub(in crate::solve) fn expect_same(&mut self, ruleset: RulesetId) {
        if self.has_same_lines(ruleset) {
            self.account(ruleset);
        }
    }

    pub(super) fn account(&mut self, ruleset: RulesetId) -> &mut Account {
        let Sameness { accounts, members, .. } = &mut self.solver.same;
        accounts.entry(ruleset).or_insert_with(|| {
            let count = members.entry(self.evaluator.heap.ruleset(ruleset).id).or_default();
            *count += 1;
            Account::new((BUDGET * FULL_BUDGETS / *count).clamp(LEAST_BUDGET, BUDGET))
        })
    }

    /// Records that a line is false. No table of the search keeps a value that may rest on it.
    pub(super) fn refute(&mut self, rulesets: [RulesetId; 2], fault: &Fault) {
        let same = &mut self.solver.same;
        rulesets.into_iter().for_each(|ruleset| _ = same.refuted.insert(ruleset, fault.clone()));
        same.accounts.values_mut().for_each(|account| *account = Account::new(BUDGET));
        same.steps = NodeTable::default();
        same.has_misled |= same.is_relied_on;
        if same.is_relied_on {
            self.solver.forget_values();
        }
    }

    /// Runs `work` with the lines off. It may list the moves of a position whose rules are running.
    pub(super) fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let expanding = std::mem::take(&mut self.solver.expanding);
        self.solver.same.is_off = true;
        let result = self.guarded(work);
        (self.solver.expanding, self.solver.same.is_off) = (expanding, false);
        result
    }

    /// The ruleset's `same` lines, as the plan shows them.
    pub(in crate::solve) fn describe_same(&self, ruleset: RulesetId) -> Vec<String> {
        let (same, own) = (&self.solver.same, self.heap.ruleset(ruleset));
        let passed = |span: Span| same.passed.get(&(ruleset, span.start)).copied().unwrap_or(0);
        let mut lines = vec![];
        for rule in &own.game.body {
            let Rule::Same { target, span, .. } = rule else { continue };
            lines.push(format!("  {}", self.quote(*span)));
            lines.push(match own.mark.is_some() && self.definitions.program.spells_compound(target) {
                true => "    not used under `as`".to_owned(),
                false => format!("    tested on {}", counted(passed(*span), "position")),
            });
        }
        let Some(account) = same.accounts.get(&ruleset) else { return lines };
        let proof = same.proofs.get(&ruleset);
        let refusal = proof.and_then(|proof| proof.refusal);
        lines.extend(refusal.map(|refusal| format!("  no proof of `same`: {}", self.explained(refusal))));
        let proved =
            proof.map(|proof| proof.sizes.len()).filter(|&sizes| sizes > 0 && account.tested.is_empty());
        let extent = match account.credit {
            _ if same.refuted.contains_key(&ruleset) => "a test has failed",
            _ if let Some(sizes) = proved => &format!("proved for all boards of {}", counted(sizes, "size")),
            1.. if account.waiting.is_empty() => "the tests took in every position",
            _ => "the tests have spent their budget",
        };
        lines.push(match account.joined {
            0 => format!("  `same`: {extent}, and no value rests on a line"),
            count => {
                format!("  `same`: {extent}, and the search took another position {}", counted(count, "time"))
            }
        });
        lines
    }
}

impl Account {
    pub fn new(budget: u64) -> Self {
        Self { budget, credit: budget as i64, ..Self::default() }
    }
}
