//! Moves as a player makes them: by the variables of the rules, in one component.

use super::{Engine, Solving};
use crate::diagnostic::{Fault, Result};
use crate::eval::{Move, Movers, Only};
use crate::ir::Name;
use crate::limits::with_stack;
use crate::theory::exact::Whole;
use crate::theory::exact::whole::saturated;
use crate::theory::{Compound, Play, Player};
use crate::value::Value;

/// A move of a whole position. Its values are kept.
#[derive(Clone)]
pub struct Step {
    /// The component in which it is made, which is no compound.
    pub piece: Value,
    pub variables: Vec<(Name, Value)>,
    /// The whole position after it.
    pub option: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    All,
    /// Those of just one among equal components.
    Distinct,
    Winning(Play),
    /// One player's, or with a play just those that win.
    Of(Player, Option<Play>),
}

/// What the other pieces of a sum mean for a win in one.
pub(super) enum Prospect {
    /// No move wins, since they have an infinite Grundy value.
    Hopeless,
    /// They may have no value that can be found, so each move is tried by itself.
    Unknown,
    /// Their value may tell which moves are worth trying.
    Settled,
}

/// A piece of this size has too many moves to try each.
const LARGE: u64 = 1 << 12;

/// From the outside in, each compound that holds a piece, with its other components.
type Around = Vec<(Compound, Vec<Value>)>;

impl Solving<'_> {
    /// All that the rules try at a position that is no compound, in their order.
    pub fn moves(&mut self, position: Value) -> Result<Vec<Move>> {
        self.moves_to(position, Movers::Impartial, None)
    }

    /// The same for one player.
    pub fn moves_of(&mut self, position: Value, player: Player) -> Result<Vec<Move>> {
        self.moves_to(position, Movers::Only(player), None)
    }

    /// As [`Self::moves`], or with `heaps` at least those that leave one of them.
    fn moves_to(&mut self, position: Value, movers: Movers, heaps: Option<&[Whole]>) -> Result<Vec<Move>> {
        let mut moves = vec![];
        self.each_tried_by(position, movers, heaps.map(Only::Heaps), |tried| {
            moves.push(tried);
            true
        })?;
        Ok(moves)
    }

    /// Calls `visit` with each of [`Self::moves`], or at least with those asked for, for as long as it returns true.
    pub fn each_tried(
        &mut self,
        position: Value,
        only: Option<Only>,
        visit: impl FnMut(Move) -> bool,
    ) -> Result<()> {
        self.each_tried_by(position, Movers::Impartial, only, visit)
    }

    pub fn each_tried_by(
        &mut self,
        position: Value,
        movers: Movers,
        only: Option<Only>,
        visit: impl FnMut(Move) -> bool,
    ) -> Result<()> {
        let node = self.heap.node(position)?;
        self.begin_expanding(node)?;
        let result = with_stack(|| self.lend(|ev, oracle| ev.each_tried(oracle, node, movers, only, visit)));
        self.solver.expanding.remove(&node);
        result
    }

    /// A map for each of [`Self::steps`].
    pub(super) fn move_maps(&mut self, position: Value, sought: Sought) -> Result<Vec<Value>> {
        if let Some(kind) = self.moving_in_several(position)? {
            let message = format!("in a {} compound, one move can be in several components", kind.name());
            return Err(Fault::new(message).label("so its moves have no single piece").hint(match sought {
                Sought::All | Sought::Distinct | Sought::Of(_, None) => {
                    "`options(g)` gives the positions after a move, and `moves` takes each of `pieces(g)`"
                }
                Sought::Winning(_) | Sought::Of(_, Some(_)) => {
                    "`options(g)` gives the positions after a move, and `winning(g)` the good ones"
                }
            }));
        }
        let ends = [self.heap.text("piece")?, self.heap.text("option")?];
        let mut maps = vec![];
        for Step { piece, variables, option } in self.steps(position, sought)? {
            self.limits.tick(16 + variables.len() as u64)?;
            let mark = self.heap.mark();
            // Of two pairs with one key the first counts, so a variable gives way.
            let mut pairs = vec![(ends[0], piece), (ends[1], option)];
            for (name, value) in variables {
                pairs.push((self.heap.text(&name)?, value));
            }
            let map = self.heap.map(pairs)?;
            maps.push(self.heap.keep(map)?);
            self.heap.release(mark);
        }
        Ok(maps)
    }

    /// The kind of a compound in the position, at any depth, whose moves need not be in one component.
    pub fn moving_in_several(&mut self, position: Value) -> Result<Option<Compound>> {
        let Value::Compound(compound) = position else { return Ok(None) };
        if !compound.kind().moves_in_one() {
            return Ok(Some(compound.kind()));
        }
        self.limits.tick(compound.len() as u64)?;
        let mut pieces = self.heap.items(compound).to_vec();
        pieces.dedup();
        with_stack(|| {
            pieces.into_iter().find_map(|piece| self.moving_in_several(piece).transpose()).transpose()
        })
    }

    /// The moves of a position that has no [`Self::moving_in_several`].
    pub fn steps(&mut self, position: Value, sought: Sought) -> Result<Vec<Step>> {
        let mut steps = vec![];
        match sought {
            Sought::Winning(play)
                if self.solver.engine == Engine::Auto && !self.is_bad(position, play)? => {}
            _ => self.add_steps(position, &mut vec![], sought, &mut steps)?,
        }
        Ok(steps)
    }

    pub fn steps_of(&mut self, position: Value, player: Player) -> Result<Vec<Step>> {
        self.steps(position, Sought::Of(player, None))
    }

    fn add_steps(
        &mut self,
        piece: Value,
        around: &mut Around,
        sought: Sought,
        steps: &mut Vec<Step>,
    ) -> Result<()> {
        let Value::Compound(compound) = piece else {
            return self.add_own_steps(piece, around, sought, steps);
        };
        if compound.kind().is_short() && self.has_ended(piece)? {
            return Ok(());
        }
        let (pieces, mut place) = (self.heap.summands(piece)?, 0);
        for copies in self.heap.components(piece) {
            self.limits.tick(pieces.len() as u64)?;
            place += pieces[place..].iter().take_while(|&&other| other != copies.piece).count();
            let start = steps.len();
            around.push((compound.kind(), [&pieces[..place], &pieces[place + 1..]].concat()));
            with_stack(|| self.add_steps(copies.piece, around, sought, steps))?;
            around.pop();
            let own = start..steps.len();
            let repeats =
                if own.is_empty() || sought == Sought::Distinct { 0 } else { saturated(&copies.count) - 1 };
            let count = repeats.saturating_mul(own.len() as u64);
            self.limits.reserve(count, 2 * size_of::<Step>(), "listing the moves of each copy")?;
            for _ in 0..repeats {
                self.limits.tick(own.len() as u64)?;
                steps.extend_from_within(own.clone());
            }
        }
        Ok(())
    }

    pub(super) fn prospect(&mut self, piece: Value, others: Value, play: Play) -> Result<Prospect> {
        let has_law = play == Play::Normal && self.solver.engine == Engine::Auto;
        Ok(if self.may_be_endless(others) && self.size_of_position(piece) < LARGE {
            Prospect::Unknown
        } else if has_law && self.is_labelled(others)? && self.smith_value(others)?.is_none() {
            Prospect::Hopeless
        } else {
            Prospect::Settled
        })
    }

    /// Those that may win the piece's sum with `others`.
    fn promising_moves(&mut self, piece: Value, others: Value, play: Play) -> Result<Vec<Move>> {
        match self.prospect(piece, others, play)? {
            Prospect::Hopeless => return Ok(vec![]),
            Prospect::Unknown => return self.moves(piece),
            Prospect::Settled => {}
        }
        if let Some(moves) = self.proved_moves(piece, others, play, usize::MAX)? {
            return Ok(moves);
        }
        let promising = match self.promising_options(piece, others, play, usize::MAX)? {
            None => return self.moves(piece),
            Some(none) if none.is_empty() => return Ok(vec![]),
            Some(options) => options,
        };
        let size = |&heap: &Value| self.heap.as_whole(*self.heap.parts(heap)?.1.first()?);
        let heaps: Option<Vec<_>> = promising.iter().map(size).collect();
        let mut moves = self.moves_to(piece, Movers::Impartial, heaps.as_deref())?;
        moves.retain(|own| own.target.as_ref().is_ok_and(|target| promising.contains(target)));
        Ok(moves)
    }

    fn add_own_steps(
        &mut self,
        piece: Value,
        around: &Around,
        sought: Sought,
        steps: &mut Vec<Step>,
    ) -> Result<()> {
        let mark = self.heap.mark();
        let moves = match (sought, &around[..]) {
            (Sought::Winning(play), []) => self.promising_moves(piece, Value::EMPTY, play)?,
            (Sought::Winning(play), [(Compound::Disjunctive, others)]) => {
                let others = self.heap.compound(Compound::Disjunctive, others)?;
                self.promising_moves(piece, others, play)?
            }
            (Sought::Of(player, _), _) => self.moves_of(piece, player)?,
            _ => self.moves(piece)?,
        };
        for Move { variables, target, .. } in moves {
            let Ok(mut option) = target else { continue };
            self.heap.release(mark);
            for (kind, others) in around.iter().rev() {
                self.limits.tick(2 + others.len() as u64)?;
                option = self.heap.compound(*kind, &[others, &[option][..]].concat())?;
            }
            let is_sought = match sought {
                Sought::Winning(play) => self.is_good(option, play)?,
                Sought::Of(player, Some(play)) => !self.wins_first(option, player.other(), play)?,
                Sought::All | Sought::Distinct | Sought::Of(_, None) => true,
            };
            if is_sought {
                steps.push(Step { piece, variables, option: self.heap.keep(option)? });
            }
        }
        self.heap.release(mark);
        Ok(())
    }
}
