//! The one position that is solved for all that `same` lines join.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::account::BUDGET;
use crate::diagnostic::{Result, Span};
use crate::limits::with_stack;
use crate::solve::Solving;
use crate::value::{Node, RulesetId, Value};

/// Lines may join positions without end. So a walk over them stops at this many,
const LONGEST_WALK: usize = 1 << 10;
/// or when it has found no lesser position for this long.
const PATIENCE: usize = 1 << 6;
/// How often the pieces of one position may fall apart again.
const MOST_SPLITS: u32 = 1 << 12;
/// The tests get so many more budgets when values are to rest on them,
const MORE_BUDGETS: u64 = 3;
/// and then one part in so many of the work of finding keys.
const SAMPLE: u64 = 4;

impl Solving<'_> {
    /// The kept position to solve in place of this one, which may be itself. Each of its pieces is its own key.
    #[inline]
    pub(in crate::solve) fn same_key(&mut self, node: Node) -> Result<Value> {
        match self.lined(node) {
            Some(ruleset) if self.may_use_same(ruleset)? => self.lined_key(ruleset, node),
            _ => Ok(self.heap.position(node)),
        }
    }

    /// Whether a search may rely on the ruleset's lines. No value from which a period may be proved does.
    pub(in crate::solve) fn may_use_same(&mut self, ruleset: RulesetId) -> Result<bool> {
        let same = &self.solver.same;
        Ok(!same.is_off && !same.refuted.contains_key(&ruleset) && !self.has_period_theorem(ruleset)?)
    }

    /// Records that a search relies on the lines, and has spent so much work on reading them. If that
    /// makes a test due, the search gives [`Self::test_same`] the position at hand before it uses its lines.
    pub(in crate::solve) fn use_same(&mut self, ruleset: RulesetId, work: u64) -> Result<bool> {
        // A table may yet take over, and must not be slower for the lines.
        let is_new = !self.account(ruleset).is_in_use && self.shape(ruleset)?.is_none();
        self.solver.same.is_relied_on = true;
        let account = self.account(ruleset);
        if is_new {
            account.credit = account.credit.max(0) + (MORE_BUDGETS * BUDGET) as i64;
        }
        account.credit += (work / SAMPLE) as i64;
        (account.is_in_use, account.joined) = (true, account.joined + 1);
        Ok(account.credit > 0)
    }

    fn lined_key(&mut self, ruleset: RulesetId, node: Node) -> Result<Value> {
        let (position, before, mut splits) = (Value::Atom(node), self.limits.work(), MOST_SPLITS);
        if self.solver.same.steps.value(node) == Some(node.into()) {
            return Ok(position);
        }
        let mut key = self.aside(|solving| solving.reduced(position, &mut splits))?;
        if splits == 0 {
            self.solver.same.steps.insert(node, node);
            key = position;
        }
        if key != position && self.use_same(ruleset, self.limits.work() - before)? {
            self.test_same(node)?;
        }
        Ok(key)
    }

    /// A kept position that the lines join to this one. Two that they join nearly always give the same.
    pub(super) fn normal_form(&mut self, position: Value) -> Result<Value> {
        let form = self.reduced(position, &mut { MOST_SPLITS })?;
        Ok(if self.has_ended(form)? { Value::EMPTY } else { form })
    }

    fn reduced(&mut self, mut position: Value, splits: &mut u32) -> Result<Value> {
        while let Value::Atom(node) = position {
            self.limits.tick(1)?;
            let next = self.step(node)?;
            if next == node || *splits == 0 {
                return Ok(position);
            }
            position = self.heap.position(next);
            *splits -= u32::from(matches!(position, Value::Compound(_)));
        }
        let Value::Compound(compound) = position else { return Ok(position) };
        let mut parts: Vec<_> = self.heap.copies(compound).collect();
        for copies in &mut parts {
            copies.piece = with_stack(|| self.reduced(copies.piece, splits))?;
        }
        self.limits.tick(8 * parts.len() as u64)?;
        let position = self.heap.compound_of(compound.kind(), &parts)?;
        self.live_part(position)
    }

    /// Kept, and without ended pieces.
    pub(super) fn live_part(&mut self, position: Value) -> Result<Value> {
        let position = self.without_ended_pieces(position)?;
        self.heap.keep(position)
    }

    pub(super) fn targets(&mut self, node: Node) -> Result<Vec<(Span, Value)>> {
        with_stack(|| self.lend(|ev, oracle| ev.same_targets(oracle, node)))
    }

    /// The next position on the way to the key, which is its own next.
    fn step(&mut self, node: Node) -> Result<Node> {
        if let Some(next) = self.known_step(node) {
            return Ok(next);
        }
        let mut class = IndexSet::from_iter([node]);
        let end = self.walk(&mut class)?;
        let steps = &mut self.solver.same.steps;
        class.iter().for_each(|&member| steps.insert(member, node));
        steps.insert(node, end);
        class.get(&end).into_iter().for_each(|&least| steps.insert(least, least));
        Ok(end)
    }

    fn known_step(&self, node: Node) -> Option<Node> {
        match self.lined(node).filter(|ruleset| !self.solver.same.refuted.contains_key(ruleset)) {
            Some(_) => self.solver.same.steps.value(node).map(Node::from),
            None => Some(node),
        }
    }

    /// Follows the lines from the one member of the class, the least target first, and adds what they give. It
    /// ends at a compound or at a position whose step is known, or else gives the least member.
    fn walk(&mut self, class: &mut IndexSet<Node, FxBuildHasher>) -> Result<Node> {
        let (mut least, mut open, mut patience) = (class[0], vec![class[0]], PATIENCE);
        // The members from here on were found since the walk last came to a smaller position.
        let mut level = 0;
        for _ in 0..LONGEST_WALK {
            let Some(member) = open.pop().filter(|_| patience > 0) else { break };
            let (known, mut given) = (class.len(), vec![member]);
            for (_, target) in self.targets(member)? {
                let target = self.live_part(target)?;
                // The search goes from `-g` to `g`, and this would lead it back.
                if self.heap.leaves(target).any(|piece| self.heap.is_negated(piece)) {
                    continue;
                }
                // Such a piece could fall apart for ever.
                let is_no_part = |&piece: &Value| {
                    matches!(piece, Value::Atom(piece) if class.contains(&piece)
                        || self.lined(piece) == self.lined(member) && self.heap.size(piece) > self.heap.size(member))
                };
                if matches!(target, Value::Compound(pieces) if self.heap.items(pieces).iter().any(is_no_part))
                {
                    continue;
                }
                let target = self.heap.node(target)?;
                if self.known_step(target).is_some() {
                    return Ok(target);
                }
                class.insert(target);
                given.push(target);
            }
            given.sort_unstable();
            given.dedup();
            // A line that lists a whole orbit gives the same at each member.
            if class.len() == known && given.len() >= class.len() - level {
                break;
            }
            let mut fresh: Vec<_> =
                class.as_slice()[known..].iter().map(|&node| (self.heap.size(node), node)).collect();
            let order = |a: &(u64, Node), b: &(u64, Node)| {
                a.0.cmp(&b.0).then_with(|| self.heap.order(Value::Atom(a.1), Value::Atom(b.1)))
            };
            fresh.sort_by(|a, b| order(b, a));
            let before = (self.heap.size(least), least);
            patience -= 1;
            if let Some(&best) = fresh.last().filter(|best| order(best, &before).is_lt()) {
                (least, patience) = (best.1, PATIENCE);
                if best.0 < before.0 {
                    (open, fresh, level) = (vec![], vec![best], class.len() - 1);
                }
            }
            self.limits.tick(16 * given.len() as u64)?;
            open.extend(fresh.iter().map(|&(_, node)| node));
        }
        Ok(least)
    }
}
