//! Expressions to closures.

use std::sync::Arc;

use super::{Host, Machine};
use crate::diagnostic::{Fault, Result, Span};
use crate::ir::{Builtin, Expr, ExprKind, Game, GameId, Global, GlobalId, Meaning};
use crate::value::Value;

type Closure<H> = Box<dyn Fn(&mut Machine<H>) -> Result<Value> + Send + Sync>;

/// Variables and constants are read in place, which saves most calls.
pub enum Code<H: Host> {
    Slot(usize),
    /// A kept value.
    Constant(Value),
    Run(Closure<H>),
}

impl<H: Host> Code<H> {
    pub fn run(closure: impl Fn(&mut Machine<H>) -> Result<Value> + Send + Sync + 'static) -> Self {
        Self::Run(Box::new(closure))
    }

    #[inline(always)]
    pub fn get(&self, machine: &mut Machine<H>) -> Result<Value> {
        match self {
            Self::Slot(slot) => Ok(machine.slot(*slot)),
            Self::Constant(value) => Ok(*value),
            Self::Run(closure) => closure(machine),
        }
    }

    pub fn constant(&self) -> Option<Value> {
        if let Self::Constant(value) = self { Some(*value) } else { None }
    }
}

/// An expression that must be true or false.
pub struct Test<H: Host> {
    pub code: Code<H>,
    pub what: &'static str,
    pub span: Span,
}

impl<H: Host> Test<H> {
    #[inline(always)]
    pub fn holds(&self, machine: &mut Machine<H>) -> Result<bool> {
        match self.code.get(machine)? {
            Value::True => Ok(true),
            Value::False => Ok(false),
            other => Err(self.fault(machine, other)),
        }
    }

    #[cold]
    fn fault(&self, machine: &Machine<H>, given: Value) -> Fault {
        let fault = machine.mismatch(self.what, "true or false", given).at(self.span);
        let source = machine.quote(self.span);
        match given {
            Value::Int(_) => {
                fault.hint(format!("a number is never a truth value: compare it, as in `{source} != 0`"))
            }
            Value::Atom(_) | Value::Compound(_) => {
                fault.hint(format!("write `good({source})` or `ended({source})`"))
            }
            Value::Function(_) | Value::Builtin(_) => fault.hint(format!("call it: `{source}(...)`")),
            _ if machine.heap.len(given).is_some() => {
                fault.hint(format!("write `len({source}) > 0`, or use `all` or `any`"))
            }
            _ => fault,
        }
    }
}

/// Where an expression stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Value,
    /// The target of a move, where a call that gives no position means no move.
    Target,
    /// A piece of a compound target.
    Piece,
}

impl Role {
    pub fn of_pieces(self) -> Self {
        if self == Self::Value { self } else { Self::Piece }
    }
}

pub struct Compiler<'a, H: Host> {
    pub machine: &'a mut Machine<H>,
    /// The game whose rules these are.
    pub game: Option<Arc<Game>>,
}

impl<'a, H: Host> Compiler<'a, H> {
    pub fn new(machine: &'a mut Machine<H>) -> Self {
        Self { machine, game: None }
    }

    pub fn expr(&mut self, expr: &Expr) -> Result<Code<H>> {
        self.in_role(expr, Role::Value)
    }

    pub fn test(&mut self, expr: &Expr, what: &'static str) -> Result<Test<H>> {
        Ok(Test { code: self.expr(expr)?, what, span: expr.span })
    }

    pub fn in_role(&mut self, expr: &Expr, role: Role) -> Result<Code<H>> {
        let span = expr.span;
        Ok(match &expr.kind {
            ExprKind::Number(number) => Code::Constant(Value::Int(*number)),
            ExprKind::Inf => Code::Constant(Value::Inf),
            ExprKind::Bool(truth) => Code::Constant((*truth).into()),
            ExprKind::Text(text) => {
                let text = self.machine.heap.text(text)?;
                Code::Constant(self.machine.heap.keep(text)?)
            }
            ExprKind::Local(slot) => Code::Slot(*slot),
            ExprKind::Global(global) => self.global(*global, span),
            ExprKind::Function(function) => Code::Constant(Value::Function(*function)),
            ExprKind::Game(game) => self.game(*game, span),
            ExprKind::List(items) => self.collection(items, Role::Value, Machine::pop_list, span)?,
            ExprKind::Set(list) => match &list.kind {
                ExprKind::List(items) => self.collection(items, Role::Value, Machine::pop_set, span)?,
                _ => self.fold(Builtin::Set, list, Role::Value, span)?,
            },
            ExprKind::Comprehension { item, clauses } => {
                self.comprehension(item, clauses, Role::Value, span)?
            }
            ExprKind::Range { .. } => self.range(expr)?,
            ExprKind::Negate(operand) => self.negate(operand, span)?,
            ExprKind::Not(operand) => {
                let operand = self.test(operand, "`not`")?;
                Code::run(move |m| Ok((!operand.holds(m)?).into()))
            }
            ExprKind::And(left, right) => {
                let (left, right) = (self.test(left, "`and`")?, self.test(right, "`and`")?);
                Code::run(move |m| Ok((left.holds(m)? && right.holds(m)?).into()))
            }
            ExprKind::Or(left, right) => {
                let (left, right) = (self.test(left, "`or`")?, self.test(right, "`or`")?);
                Code::run(move |m| Ok((left.holds(m)? || right.holds(m)?).into()))
            }
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, role)?,
            ExprKind::Compare { first, rest, ambiguous } => {
                self.comparison(first, rest, ambiguous.clone())?
            }
            ExprKind::If { test, then, otherwise } => {
                let test = self.test(test, "`if`")?;
                let (then, otherwise) = (self.in_role(then, role)?, self.in_role(otherwise, role)?);
                Code::run(move |m| if test.holds(m)? { then.get(m) } else { otherwise.get(m) })
            }
            ExprKind::As { game, compound } => {
                let (game, compound) = (self.in_role(game, role)?, self.expr(compound)?);
                Code::run(move |m| {
                    let (game, compound) = (game.get(m)?, compound.get(m)?);
                    m.played_as(game, compound).map_err(|fault| fault.at(span))
                })
            }
            ExprKind::Index { of, index } => self.index(of, index, span)?,
            ExprKind::Slice { of, from, to, inclusive } => {
                self.slice(of, from.as_deref(), to.as_deref(), *inclusive, span)?
            }
            ExprKind::Field { of, name } => {
                let (of, name) = (self.expr(of)?, name.clone());
                Code::run(move |m| {
                    of.get(m).and_then(|of| m.field(of, &name)).map_err(|fault| fault.at(span))
                })
            }
            ExprKind::Call { callee, arguments } => self.call(callee, arguments, role, span)?,
            ExprKind::Survey { builtin, columns, clauses } => {
                self.survey(*builtin, columns, clauses, span)?
            }
        })
    }

    fn global(&mut self, global: GlobalId, span: Span) -> Code<H> {
        let (global, meaning) = self.machine.program.resolve(global);
        let value = match meaning {
            Meaning::Builtin(builtin) => Some(Value::Builtin(builtin)),
            Meaning::Function(function) => Some(Value::Function(function)),
            Meaning::Game(game) => return self.game(game, span),
            Meaning::Empty => Some(Value::EMPTY),
            Meaning::Constant | Meaning::Alias(_) => self.machine.constant(global),
        };
        let read = move |m: &mut Machine<H>| {
            m.constant(global).ok_or_else(|| unset(&m.program.globals[global.0]).at(span))
        };
        value.map_or_else(|| Code::run(read), Code::Constant)
    }

    fn game(&mut self, game: GameId, span: Span) -> Code<H> {
        match self.machine.game_value(game) {
            Ok(value) => Code::Constant(value),
            Err(fault) => Code::run(move |_| Err(fault.clone().at(span))),
        }
    }

    pub fn collection(
        &mut self,
        items: &[Expr],
        role: Role,
        finish: impl Fn(&mut Machine<H>, usize) -> Result<Value> + Send + Sync + 'static,
        span: Span,
    ) -> Result<Code<H>> {
        let items = items.iter().map(|item| self.in_role(item, role)).collect::<Result<Vec<_>>>()?;
        let is_constant = items.iter().all(|item| item.constant().is_some());
        let code = Code::run(move |m| {
            let start = m.push_all(&items)?;
            finish(m, start).map_err(|fault| fault.at(span))
        });
        if !is_constant {
            return Ok(code);
        }
        let value = code.get(self.machine)?;
        Ok(Code::Constant(self.machine.heap.keep(value)?))
    }
}

fn unset(Global { name, is_gone, .. }: &Global) -> Fault {
    match &**name {
        _ if *is_gone => Fault::new(format!("`{name}` is no longer defined"))
            .hint("the file that defined it has been loaded again without it: define it, or change this"),
        "_" => Fault::new("there is no last result yet").hint("`_` stands for the last value that was shown"),
        _ => Fault::new(format!("`{name}` is read before its `let` has run"))
            .label("it has no value yet")
            .hint(format!("move `let {name} = ...` above the statement that needs it")),
    }
}

impl<H: Host> Machine<H> {
    /// Puts the values on the stack, and returns where they start.
    #[inline(always)]
    pub(super) fn push_all(&mut self, codes: &[Code<H>]) -> Result<usize> {
        let start = self.stack.len();
        for code in codes {
            let value = code.get(self)?;
            self.stack.push(value);
        }
        Ok(start)
    }

    /// The values, if all are finite numbers.
    pub(super) fn integers(&mut self, codes: &[Code<H>]) -> Result<Option<Vec<i64>>> {
        codes.iter().map(|code| Ok(code.get(self)?.int())).collect()
    }

    /// The source at a span, for a hint.
    pub fn quote(&self, span: Span) -> String {
        crate::syntax::excerpt(self.sources.snippet(span))
    }
}
