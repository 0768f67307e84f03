//! A move's target, in which a call that makes no position means no move.

use super::Evaluator;
use super::calls::Landing;
use super::code::Compiler;
use super::oracle::Lent;
use crate::diagnostic::{Fault, Result, Span};
use crate::ir::{Argument, Binary, Binding, Builtin, Expr, ExprKind};
use crate::value::Value;

/// Gives a value that counts only if the landing has no miss.
pub type CompiledTarget = Box<dyn Fn(&mut Evaluator, Lent, &mut Landing) -> Result<Value> + Send + Sync>;

/// What a part of a target stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Whole,
    Piece,
    /// The list that `sum` or `compound` takes.
    Pieces,
}

impl Compiler<'_> {
    pub fn target(&mut self, expr: &Expr, role: Role) -> Result<CompiledTarget> {
        let span = expr.span;
        Ok(match (&expr.kind, role) {
            (ExprKind::If { test, then, otherwise }, _) => {
                let (test, then, otherwise) =
                    (self.test(test, "`if`")?, self.target(then, role)?, self.target(otherwise, role)?);
                Box::new(move |ev, oracle, landing| if test.holds(ev, oracle)? { &then } else { &otherwise }(ev, oracle, landing))
            }
            (ExprKind::List(items), Role::Pieces) => self.pieces(items.iter())?,
            (ExprKind::Comprehension { item, clauses }, Role::Pieces) => {
                let (item, clauses) = (self.target(item, Role::Piece)?, self.clauses(clauses, false)?);
                Box::new(move |ev, oracle, landing| {
                    clauses.collect(ev, oracle, |ev, oracle| item(ev, oracle, landing))
                })
            }
            (&ExprKind::Binary(operator, ref left, ref right), Role::Whole | Role::Piece)
                if operator.compound().is_some()
                    || matches!(operator, Binary::Multiply | Binary::Subtract) =>
            {
                let (spans, left, right) = (
                    [left.span, right.span],
                    self.target(left, Role::Piece)?,
                    self.target(right, Role::Piece)?,
                );
                Box::new(move |ev, oracle, landing| {
                    match (left(ev, oracle, landing)?, right(ev, oracle, landing)?) {
                        (Value::Int(a), Value::Int(b)) if let Some(sum) = operator.on_numbers(a, b) => {
                            Ok(Value::Int(sum))
                        }
                        // The stand-in for a call that has missed is impartial, and would refuse a number.
                        (Value::EMPTY, other) | (other, Value::EMPTY)
                            if landing.has_missed()
                                && operator != Binary::Multiply
                                && other.sort().is_short() =>
                        {
                            Ok(Value::EMPTY)
                        }
                        (a, b) => ev.operate(oracle, operator, a, b, &spans),
                    }
                })
            }
            (ExprKind::Negate(game), Role::Whole | Role::Piece) => {
                let game = self.target(game, role)?;
                Box::new(move |ev, oracle, landing| {
                    game(ev, oracle, landing).and_then(|game| ev.negate(game).map_err(|fault| fault.at(span)))
                })
            }
            (ExprKind::As { game, compound }, Role::Whole | Role::Piece) => {
                let (game, compound) = (self.target(game, role)?, self.expr(compound)?);
                Box::new(move |ev, oracle, landing| {
                    let (game, compound) = (game(ev, oracle, landing)?, compound.get(ev, oracle)?);
                    ev.played_as(oracle, game, compound).map_err(|fault| fault.at(span))
                })
            }
            (ExprKind::Call { callee, arguments }, Role::Whole | Role::Piece)
                if let Some(target) = self.called_target(callee, arguments, role, span)? =>
            {
                target
            }
            _ => {
                let code = self.expr(expr)?;
                Box::new(move |ev, oracle, _| code.get(ev, oracle))
            }
        })
    }

    /// `None` for a call that is the same in a target as anywhere.
    fn called_target(
        &mut self,
        callee: &Expr,
        arguments: &[Argument],
        role: Role,
        span: Span,
    ) -> Result<Option<CompiledTarget>> {
        let at = move |fault: Fault| fault.at(span);
        let values = || arguments.iter().map(|argument| &argument.value);
        Ok(Some(match self.ev.definitions.program.builtin(callee) {
            Some(Builtin::Sum)
                if !arguments.is_empty() && arguments.iter().all(|argument| argument.name.is_none()) =>
            {
                let list = if let [only] = arguments {
                    self.target(&only.value, Role::Pieces)?
                } else {
                    self.pieces(values())?
                };
                Box::new(move |ev, oracle, landing| {
                    list(ev, oracle, landing).and_then(|list| ev.fold(oracle, Builtin::Sum, list)).map_err(at)
                })
            }
            Some(Builtin::Compound)
                if let Ok(Binding::Parameters(places)) =
                    Builtin::Compound.signature().bind("compound", arguments)
                    && let [Some(rule), Some(games)] = places[..] =>
            {
                let (rule, games) =
                    (self.expr(&arguments[rule].value)?, self.target(&arguments[games].value, Role::Pieces)?);
                Box::new(move |ev, oracle, landing| {
                    let given = [Some(rule.get(ev, oracle)?), Some(games(ev, oracle, landing)?), None];
                    ev.apply(oracle, Builtin::Compound, given).map_err(at)
                })
            }
            Some(_) => return Ok(None),
            None => {
                let mut call = self.call_site(callee, arguments, span)?;
                call.is_piece = role == Role::Piece;
                if let Some(game) =
                    self.game.clone().filter(|game| call.is_self && call.is_whole(&game.position))
                {
                    return Ok(Some(Box::new(move |ev, oracle, landing| {
                        ev.call_self(oracle, &game, &call, landing).map_err(at)
                    })));
                }
                let callee = self.expr(callee)?;
                Box::new(move |ev, oracle, landing| match callee.get(ev, oracle)? {
                    Value::Ruleset(ruleset) => {
                        ev.call_ruleset(oracle, ruleset, &call, Some(landing)).map_err(at)
                    }
                    other => ev.call(oracle, other, &call),
                })
            }
        }))
    }

    fn pieces<'e>(&mut self, items: impl Iterator<Item = &'e Expr>) -> Result<CompiledTarget> {
        let items = items.map(|item| self.target(item, Role::Piece)).collect::<Result<Vec<_>>>()?;
        Ok(Box::new(move |ev, oracle, landing| {
            let start = ev.stack.len();
            for item in &items {
                let item = item(ev, oracle, landing)?;
                ev.stack.push(item);
            }
            ev.pop_list(start)
        }))
    }
}
