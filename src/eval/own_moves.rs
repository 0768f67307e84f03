//! Moves within one ruleset are looked up several at a time, so that their reads from far away in memory overlap.

use super::calls::Call;
use super::clauses::Clauses;
use super::code::{Compiler, Role};
use super::{Host, Machine};
use crate::diagnostic::{Fault, Result};
use crate::ir::{Builtin, Clause, Expr, ExprKind, Game, Kind};
use crate::theory::Compound;
use crate::value::{Node, RulesetId, Value};

const AT_ONCE: usize = 32;

/// A target that is `self(...)`, or `sum(self(...) CLAUSES)` in a game whose pieces cannot be negative.
pub struct OwnTarget<H: Host> {
    call: Call<H>,
    pieces: Option<Clauses<H>>,
}

/// The moves that have not been looked up.
#[derive(Default)]
pub struct Waiting {
    /// For each piece, its bundled arguments.
    pieces: Vec<(Value, Option<Node>)>,
    /// For each sum, where its pieces end.
    ends: Vec<usize>,
}

impl<H: Host> Compiler<'_, H> {
    /// `None` for any other target, and if it or the clauses ask for a value.
    pub(super) fn own_target(&mut self, target: &Expr, clauses: &[Clause]) -> Result<Option<OwnTarget<H>>> {
        let has_loop = clauses.iter().any(|clause| matches!(clause, Clause::For(..)));
        if !has_loop
            || self.machine.host.is_plain()
            || clauses.iter().map(Clause::expr).chain([target]).any(|expr| self.asks(expr))
        {
            return Ok(None);
        }
        let Some(game) = self.game.clone() else { return Ok(None) };
        let (piece, pieces) = match &target.kind {
            ExprKind::Call { callee, arguments }
                if self.machine.program.builtin(callee) == Some(Builtin::Sum)
                    && let [only] = &arguments[..]
                    && let ExprKind::Comprehension { item, clauses } = &only.value.kind
                    && game
                        .position
                        .parameters
                        .iter()
                        .all(|parameter| !matches!(parameter.kind, Kind::Nat)) =>
            {
                (&**item, Some(self.clauses(clauses, false)?))
            }
            _ => (target, None),
        };
        let ExprKind::Call { callee, arguments } = &piece.kind else { return Ok(None) };
        let call = self.call_site(callee, arguments, Role::Target, piece.span)?;
        Ok((call.is_self && call.is_whole(&game.position)).then_some(OwnTarget { call, pieces }))
    }
}

impl<H: Host> OwnTarget<H> {
    /// Calls `visit` with each option for as long as it returns true, and says whether it always did.
    /// A fault may come under a later binding than its own.
    #[inline]
    pub fn each(
        &self,
        m: &mut Machine<H>,
        (ruleset, game): (RulesetId, &Game),
        clauses: &Clauses<H>,
        visit: &mut impl FnMut(&mut Machine<H>, Value) -> Result<bool>,
    ) -> Result<bool> {
        let mut waiting = std::mem::take(&mut m.waiting);
        let add = &mut |m: &mut Machine<H>| {
            let mut add_piece = |m: &mut Machine<H>| {
                let start = m.stack.len();
                if m.push_own_arguments(game, &self.call)?.is_none() {
                    waiting.pieces.push((m.heap.bundle(&m.stack[start..])?, None));
                }
                m.stack.truncate(start);
                Ok(true)
            };
            match &self.pieces {
                None => add_piece(m).map(drop)?,
                Some(pieces) => {
                    pieces.each(m, &mut add_piece).map(|_| waiting.ends.push(waiting.pieces.len()))?
                }
            }
            let is_full = waiting.pieces.len().max(waiting.ends.len()) >= AT_ONCE;
            if is_full { self.flush(m, (ruleset, game), &mut waiting, visit) } else { Ok(true) }
        };
        let goes_on = clauses.each(m, add)? && self.flush(m, (ruleset, game), &mut waiting, visit)?;
        if goes_on {
            m.waiting = waiting;
        }
        Ok(goes_on)
    }

    fn flush(
        &self,
        m: &mut Machine<H>,
        (ruleset, game): (RulesetId, &Game),
        Waiting { pieces, ends }: &mut Waiting,
        visit: &mut impl FnMut(&mut Machine<H>, Value) -> Result<bool>,
    ) -> Result<bool> {
        m.heap.warm(ruleset, pieces.iter().map(|&(arguments, _)| arguments));
        pieces.iter_mut().for_each(|(arguments, node)| *node = m.heap.known_atom(ruleset, *arguments));
        let position = |m: &mut Machine<H>, &(arguments, node): &(Value, Option<Node>)| {
            m.own_position(ruleset, game, arguments, node, &self.call)
        };
        let mut offer = |m: &mut Machine<H>, option| {
            Ok::<_, Fault>(std::mem::take(&mut m.landing.is_void) || visit(m, option)?)
        };
        if self.pieces.is_none() {
            for piece in pieces.iter() {
                let option = position(m, piece)?;
                if !offer(m, option)? {
                    return Ok(false);
                }
            }
        }
        let (kind, mut first) = (m.heap.ruleset(ruleset).mark.unwrap_or(Compound::Disjunctive), 0);
        for end in ends.drain(..) {
            let start = m.stack.len();
            for piece in &pieces[std::mem::replace(&mut first, end)..end] {
                let piece = position(m, piece)?;
                m.stack.push(piece);
            }
            let option = m.heap.compound(kind, &m.stack[start..])?;
            m.stack.truncate(start);
            if !offer(m, option)? {
                return Ok(false);
            }
        }
        pieces.clear();
        Ok(true)
    }
}
