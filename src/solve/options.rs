//! The move graph: the options of any position, compounds included.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Solver;
use super::measure::{Measure, UNKNOWN};
use crate::diagnostic::{Cause, Fault, Result};
use crate::limits::with_stack;
use crate::theory::Compound;
use crate::value::{Node, Site, Slice, Value};

/// The work of meeting a position for the first time: fresh memory, and writes far apart.
pub const NEW_POSITION: u64 = 32;
/// One move in a larger compound would be too long a step between two looks at the limits.
const MOST_PIECES: usize = 1 << 20;

type Visit<'a> = &'a mut dyn FnMut(&mut Solver, Value) -> Result<bool>;

impl Solver {
    /// Calls `visit` with each option for as long as it returns true. An option may be a
    /// temporary, and may come more than once.
    #[inline]
    pub fn each_option(
        &mut self,
        position: Value,
        mut visit: impl FnMut(&mut Self, Value) -> Result<bool>,
    ) -> Result<()> {
        let node = match position {
            Value::Compound(pieces) => return self.each_compound_option(pieces, &mut visit),
            _ => self.heap.node(position)?,
        };
        let Site::Rules(ruleset, arguments) = self.heap.site(node) else {
            return self.each_branch(node, &mut visit);
        };
        if !self.host.expanding.insert(node) {
            return Err(Fault::new(format!("the value of {} depends on itself", self.brief(position)))
                .label("this needs the moves that are being listed")
                .hint("rules may ask only for values that do not need the position they are at, such as those of smaller ones"));
        }
        let mut nodes = self.heap.node_count();
        let result = self.each_move(node, ruleset, arguments, |solver, option| {
            let before = std::mem::replace(&mut nodes, solver.heap.node_count());
            solver.limits.tick(NEW_POSITION * nodes.saturating_sub(before) as u64)?;
            visit(solver, option)
        });
        self.host.expanding.remove(&node);
        result
    }

    /// Kept, each once, in the order of the rules; for a compound, sorted.
    pub fn options(&mut self, position: Value) -> Result<Vec<Value>> {
        let mut options = self.distinct_options(position)?;
        if let Value::Compound(_) = position {
            self.sort_positions(&mut options)?;
        }
        Ok(options)
    }

    pub(super) fn sort_positions(&mut self, positions: &mut [Value]) -> Result<()> {
        self.limits.tick(16 * positions.len() as u64)?;
        self.heap.sort_within_limits(positions)
    }

    pub(super) fn distinct_options(&mut self, position: Value) -> Result<Vec<Value>> {
        if let Value::Atom(node) = position
            && let Site::Tree = self.heap.site(node)
        {
            return Ok(self.heap.branches(node).map(|option| self.heap.position(option)).collect());
        }
        self.foresee_options(position)?;
        let mut options = IndexSet::with_hasher(FxBuildHasher);
        let add: Visit = &mut |solver, option| {
            options.insert(solver.heap.keep(option)?);
            solver.limits.tick(6)?;
            Ok(true)
        };
        with_stack(|| self.each_option(position, add))?;
        Ok(options.into_iter().collect())
    }

    pub fn has_ended(&mut self, position: Value) -> Result<bool> {
        let node = self.heap.node(position)?;
        let known = self.host.tables[Measure::Ended.index()].get(node);
        if known != UNKNOWN {
            return Ok(known == 1);
        }
        let mut has_ended = true;
        if let Value::Compound(pieces) = position {
            let is_short = pieces.kind().is_short();
            has_ended = !is_short;
            for index in 0..pieces.len() {
                if with_stack(|| self.has_ended(self.heap.items(pieces)[index]))? == is_short {
                    has_ended = is_short;
                    break;
                }
            }
        } else {
            let stop: Visit = &mut |_, _| {
                has_ended = false;
                Ok(false)
            };
            with_stack(|| self.each_option(position, stop))?;
        }
        self.host.tables[Measure::Ended.index()].set(node, has_ended.into());
        Ok(has_ended)
    }

    fn each_branch(&mut self, tree: Node, visit: Visit) -> Result<()> {
        for option in self.distinct_options(Value::Atom(tree))? {
            self.limits.tick(1)?;
            if !visit(self, option)? {
                break;
            }
        }
        Ok(())
    }

    fn each_compound_option(&mut self, compound: Slice, visit: Visit) -> Result<()> {
        // Where every piece moves and splits, their number doubles with each move.
        if compound.len() > MOST_PIECES {
            // A report with a budget leaves the figure out, and goes on.
            self.limits.foresee(u64::MAX)?;
            let message =
                format!("a limit was reached: a search met a compound of {} pieces", compound.len());
            return Err(Fault::caused(Cause::Limit, message)
                .note(format!("moves are listed for at most {MOST_PIECES} pieces"))
                .hint("if a position can split into itself and more, the game is endless: make every piece smaller"));
        }
        if compound.len() > 1 << 12 {
            self.limits.reserve(compound.len() as u64, 128, "the moves of a compound of so many pieces")?;
        }
        let (kind, pieces) = (compound.kind(), self.heap.items(compound).to_vec());
        // Equal pieces stand side by side, and share their choices.
        let groups: Vec<_> = pieces.chunk_by(Value::eq).collect();
        let mut choices = vec![];
        for group in &groups {
            let options = self.distinct_options(group[0])?;
            if options.is_empty() && kind.is_short() {
                return Ok(());
            }
            choices.push(options);
        }
        let mut offer = |solver: &mut Self, next: &[Value]| {
            solver.limits.tick(2 + next.len() as u64)?;
            let mark = solver.heap.mark();
            let option = solver.heap.compound(kind, next)?;
            let goes_on = visit(solver, option)?;
            solver.heap.release(mark);
            Ok(goes_on)
        };
        match kind {
            Compound::Disjunctive | Compound::Diminished => {
                move_in_one(&groups, &choices, |next| offer(self, next))
            }
            _ => move_in_many(kind, &groups, choices, |next| offer(self, next)),
        }
    }
}

fn move_in_one(
    groups: &[&[Value]],
    choices: &[Vec<Value>],
    mut offer: impl FnMut(&[Value]) -> Result<bool>,
) -> Result<()> {
    let (mut next, mut place) = (groups.concat(), 0);
    for (group, options) in groups.iter().zip(choices) {
        for &option in options {
            next[place] = option;
            if !offer(&next)? {
                return Ok(());
            }
        }
        next[place] = group[0];
        place += group.len();
    }
    Ok(())
}

fn move_in_many(
    kind: Compound,
    groups: &[&[Value]],
    mut choices: Vec<Vec<Value>>,
    mut offer: impl FnMut(&[Value]) -> Result<bool>,
) -> Result<()> {
    if choices.iter().all(Vec::is_empty) {
        return Ok(());
    }
    let may_stay = matches!(kind, Compound::Selective | Compound::Shortened);
    for (group, options) in groups.iter().zip(&mut choices) {
        if may_stay || options.is_empty() {
            options.insert(0, group[0]);
        }
    }
    let group_of: Vec<_> = groups
        .iter()
        .enumerate()
        .flat_map(|(index, group)| std::iter::repeat_n(index, group.len()))
        .collect();
    let (mut chosen, mut next) = (vec![0; group_of.len()], groups.concat());
    // Where pieces may stay, the first choice of all is no move.
    let mut is_move = !may_stay;
    loop {
        next.iter_mut()
            .zip(&group_of)
            .zip(&chosen)
            .for_each(|((piece, &group), &choice)| *piece = choices[group][choice]);
        if std::mem::replace(&mut is_move, true) && !offer(&next)? {
            return Ok(());
        }
        let Some(free) = (0..chosen.len()).rfind(|&place| chosen[place] + 1 < choices[group_of[place]].len())
        else {
            return Ok(());
        };
        chosen[free] += 1;
        // Among equal pieces the choices never descend, so that each combination comes once.
        for place in free + 1..chosen.len() {
            chosen[place] = if group_of[place] == group_of[free] { chosen[free] } else { 0 };
        }
    }
}
