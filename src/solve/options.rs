//! The move graph: the options of any position, compounds included.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Solving;
use crate::eval::Movers;

use crate::diagnostic::{Cause, Fault, Result};
use crate::limits::with_stack;
use crate::theory::{Compound, Player};
use crate::value::{Node, Site, Slice, Value};

/// The work of meeting a position for the first time: fresh memory, and writes far apart.
pub const NEW_POSITION: u64 = 32;
/// One move in a larger compound would be too long a step between two looks at the limits.
const MOST_PIECES: u64 = 1 << 20;

type VisitOption<'a> = &'a mut dyn FnMut(&mut Solving, Value) -> Result<bool>;

impl Solving<'_> {
    /// Calls `visit` with each option for as long as it returns true. An option may be a
    /// temporary, and may come more than once.
    #[inline]
    pub fn each_option(
        &mut self,
        position: Value,
        visit: impl FnMut(&mut Solving, Value) -> Result<bool>,
    ) -> Result<()> {
        self.each_option_of(position, Movers::Impartial, visit)
    }

    #[inline]
    pub fn each_option_of(
        &mut self,
        position: Value,
        movers: Movers,
        mut visit: impl FnMut(&mut Solving, Value) -> Result<bool>,
    ) -> Result<()> {
        let node = match position {
            Value::Compound(pieces) => {
                self.bound_pieces(pieces)?;
                return self.each_compound_option(pieces, movers, &mut visit);
            }
            _ => self.heap.node(position)?,
        };
        let Site::Rules(..) = self.heap.site(node) else {
            return self.each_branch(node, &mut visit);
        };
        self.begin_expanding(node)?;
        let mut nodes = self.heap.node_count();
        let result = self.each_move(node, movers, |solving, option| {
            let before = std::mem::replace(&mut nodes, solving.heap.node_count());
            solving.limits.tick(NEW_POSITION * nodes.saturating_sub(before) as u64)?;
            visit(solving, option)
        });
        self.solver.expanding.remove(&node);
        result
    }

    /// Notes that the position's rules are running, until the caller takes it out of `expanding`.
    #[inline]
    pub(super) fn begin_expanding(&mut self, node: Node) -> Result<()> {
        if self.solver.expanding.insert(node) {
            return Ok(());
        }
        Err(Fault::new(format!("the value of {} depends on itself", self.brief(Value::Atom(node))))
            .label("this needs the moves that are being listed")
            .hint("rules may ask only for values that do not need the position they are at, such as those of smaller ones"))
    }

    /// Kept, each once, in the order of the rules; for a compound, sorted.
    pub fn options(&mut self, position: Value) -> Result<Vec<Value>> {
        self.ordered_options(position, Movers::Impartial)
    }

    /// The same for one player.
    pub fn options_of(&mut self, position: Value, player: Player) -> Result<Vec<Value>> {
        self.ordered_options(position, Movers::Only(player))
    }

    fn ordered_options(&mut self, position: Value, movers: Movers) -> Result<Vec<Value>> {
        let mut options = match position {
            // One move can be made in a sum of any size, though no search could go on from there.
            Value::Compound(sum) if sum.is_counted() => {
                self.gather(|solving, add| solving.each_compound_option(sum, movers, add))?
            }
            _ => self.distinct_options_of(position, movers)?,
        };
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
        self.distinct_options_of(position, Movers::Impartial)
    }

    pub(super) fn distinct_options_of(&mut self, position: Value, movers: Movers) -> Result<Vec<Value>> {
        if let Value::Atom(node) = position
            && let Site::Tree = self.heap.site(node)
        {
            return Ok(self.heap.branches(node).map(|option| self.heap.position(option)).collect());
        }
        self.foresee_options(position)?;
        self.gather(|solving, add| solving.each_option_of(position, movers, add))
    }

    /// The options that `list` visits, kept, and each once.
    #[inline]
    fn gather(&mut self, list: impl FnOnce(&mut Self, VisitOption) -> Result<()>) -> Result<Vec<Value>> {
        let mut options = IndexSet::with_hasher(FxBuildHasher);
        let add: VisitOption = &mut |solving, option| {
            options.insert(solving.heap.keep(option)?);
            solving.limits.tick(6)?;
            Ok(true)
        };
        with_stack(|| list(self, add))?;
        Ok(options.into_iter().collect())
    }

    pub fn has_ended(&mut self, position: Value) -> Result<bool> {
        let node = self.heap.node(position)?;
        if let Some(known) = self.solver.ended.value(node) {
            return Ok(known.into());
        }
        let mut has_ended = true;
        if let Value::Compound(pieces) = position {
            let is_short = pieces.kind().is_short();
            has_ended = !is_short;
            for index in 0..pieces.len() {
                let item = self.heap.items(pieces)[index];
                if !item.is_whole() && with_stack(|| self.has_ended(item))? == is_short {
                    has_ended = is_short;
                    break;
                }
            }
        } else if self.is_proved_live(position)? {
            has_ended = false;
        } else {
            let stop: VisitOption = &mut |_, _| {
                has_ended = false;
                Ok(false)
            };
            with_stack(|| self.each_option_of(position, Movers::Both, stop))?;
        }
        self.solver.ended.insert(node, has_ended);
        Ok(has_ended)
    }

    fn each_branch(&mut self, tree: Node, visit: VisitOption) -> Result<()> {
        for option in self.distinct_options(Value::Atom(tree))? {
            self.limits.tick(1)?;
            if !visit(self, option)? {
                break;
            }
        }
        Ok(())
    }

    /// Refuses a compound that is too large to play out.
    #[inline]
    pub(super) fn bound_pieces(&mut self, compound: Slice) -> Result<()> {
        let count = self.heap.piece_count(compound);
        // Where every piece moves and splits, their number doubles with each move.
        if count > MOST_PIECES {
            // A report with a budget leaves the figure out, and goes on.
            self.limits.foresee(u64::MAX)?;
            let count = if count == u64::MAX { "more than 10 ** 19".to_owned() } else { count.to_string() };
            let message = format!("a limit was reached: a search met a compound of {count} pieces");
            return Err(Fault::caused(Cause::Limit, message)
                .note(format!("a search lists the moves of at most {MOST_PIECES} pieces"))
                .hint(match compound.is_counted() {
                    true => "`grundy` and `outcome` in normal play take any number of copies; but if a position can split into itself and more, the game is endless",
                    false => "if a position can split into itself and more, the game is endless: make every piece smaller",
                }));
        }
        // Each copy takes a move to play out.
        if compound.is_counted() { self.limits.foresee(NEW_POSITION * count) } else { Ok(()) }
    }

    fn each_compound_option(&mut self, compound: Slice, movers: Movers, visit: VisitOption) -> Result<()> {
        if compound.len() > 1 << 12 {
            self.limits.reserve(compound.len() as u64, 128, "the moves of a compound of so many pieces")?;
        }
        let kind = compound.kind();
        if movers != Movers::Impartial {
            self.refuse_partizan(kind, self.heap.items(compound))?;
        }
        let pieces = match compound.is_counted() {
            true => self.heap.summands(Value::Compound(compound))?,
            false => self.heap.items(compound).to_vec(),
        };
        // Equal pieces stand side by side, and share their choices.
        let groups: Vec<_> = pieces.chunk_by(Value::eq).collect();
        let mut choices = vec![];
        for group in &groups {
            let is_rest = compound.is_counted() && group[0].is_sum();
            let options = if is_rest { vec![] } else { self.distinct_options_of(group[0], movers)? };
            if options.is_empty() && kind.is_short() {
                return Ok(());
            }
            choices.push(options);
        }
        let mut offer = |solving: &mut Solving, next: &[Value]| {
            solving.limits.tick(2 + next.len() as u64)?;
            let mark = solving.heap.mark();
            let option = solving.heap.compound(kind, next)?;
            let goes_on = visit(solving, option)?;
            solving.heap.release(mark);
            Ok(goes_on)
        };
        match kind.moves_in_one() {
            true => move_in_one(&groups, &choices, |next| offer(self, next)),
            false => move_in_many(kind, &groups, choices, |next| offer(self, next)),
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
