//! Evaluates expressions as far as the rule parameters allow, and leaves [`Term`]s for the rest.

use std::cmp::Ordering;

use super::term::{Op, Term};
use crate::diagnostic::{Cause, Fault, Span};
use crate::ir::{
    Argument, Binary, Binding, Builtin, Comparison, Expr, ExprKind, FunctionId, Kind, Pattern, Takes,
};
use crate::solve::{Figure, Solver};
use crate::value::{Sort, Value};

/// Terms are trees, so a chain of `let`s could double their size at each link.
const LARGEST_TERM: usize = 400;
const DEEPEST_CALL: usize = 8;

#[derive(Clone)]
pub enum Symbol {
    /// A kept value.
    Known(Value),
    Number(Term),
    Truth(Term),
    List(Vec<Symbol>),
    /// The numbers of a range, in some order: the first, the step, and the last index.
    Range([Term; 3]),
    /// Evaluating it is an error.
    Failed,
}

/// What keeps rules from the tables.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub span: Option<Span>,
    pub reason: &'static str,
}

pub enum Obstacle {
    Refused(Refusal),
    /// A limit or an interrupt.
    Stopped(Fault),
}

pub type Attempt<T> = Result<T, Obstacle>;

pub fn refuse<T>(span: Span, reason: &'static str) -> Attempt<T> {
    Err(Obstacle::Refused(Refusal { span: Some(span), reason }))
}

pub struct Reader<'a> {
    pub solver: &'a mut Solver,
    pub frame: Vec<Symbol>,
    /// How many more expressions may be read.
    pub fuel: usize,
    pub depth: usize,
}

impl From<Term> for Symbol {
    fn from(number: Term) -> Self {
        number.number().map_or(Self::Number(number), |number| Self::Known(Value::Int(number)))
    }
}

impl Symbol {
    /// Whatever evaluating it might fail at.
    pub fn risks(&self) -> Vec<Term> {
        match self {
            Self::Known(_) => vec![],
            Self::Number(term) | Self::Truth(term) => {
                term.may_fail().then(|| term.clone()).into_iter().collect()
            }
            Self::List(items) => items.iter().flat_map(Self::risks).collect(),
            Self::Range(parts) => parts.iter().filter(|part| part.may_fail()).cloned().collect(),
            Self::Failed => vec![Term::Fail],
        }
    }

    fn number(&self) -> Option<Term> {
        match self {
            Self::Known(value) => value.int().map(Term::Number),
            Self::Number(term) => Some(term.clone()),
            Self::Failed => Some(Term::Fail),
            _ => None,
        }
    }

    fn truth(&self) -> Option<Term> {
        match self {
            Self::Known(Value::True) => Some(Term::TRUE),
            Self::Known(Value::False) => Some(Term::FALSE),
            Self::Truth(term) => Some(term.clone()),
            Self::Failed => Some(Term::Fail),
            _ => None,
        }
    }

    fn is_inf(&self) -> bool {
        matches!(self, Self::Known(Value::Inf))
    }
}

impl Reader<'_> {
    pub fn number(&mut self, expr: &Expr) -> Attempt<Term> {
        self.read(expr)?.number().map_or_else(|| refuse(expr.span, "is no finite number"), Ok)
    }

    pub fn truth(&mut self, expr: &Expr) -> Attempt<Term> {
        self.read(expr)?.truth().map_or_else(|| refuse(expr.span, "is no truth value"), Ok)
    }

    pub fn read(&mut self, expr: &Expr) -> Attempt<Symbol> {
        let Some(fuel) = self.fuel.checked_sub(1) else { return refuse(expr.span, "is too large to unroll") };
        self.fuel = fuel;
        let symbol = match &expr.kind {
            ExprKind::Number(number) => return Ok(Symbol::Known(Value::Int(*number))),
            ExprKind::Local(slot) => return Ok(self.frame[*slot].clone()),
            _ if self.is_constant(expr) => return self.constant(expr),
            _ => self.varying(expr)?,
        };
        Ok(match symbol {
            Symbol::Number(Term::Number(number)) => Symbol::Known(Value::Int(number)),
            Symbol::Truth(Term::Number(number)) => Symbol::Known((number != 0).into()),
            Symbol::Number(term) | Symbol::Truth(term) if term.size() > LARGEST_TERM => {
                return refuse(expr.span, "is too large");
            }
            Symbol::Range(parts) if parts.iter().any(|part| part.size() > LARGEST_TERM) => {
                return refuse(expr.span, "is too large");
            }
            other => other,
        })
    }

    pub fn is_constant(&self, expr: &Expr) -> bool {
        expr.free_slots().iter().all(|&slot| matches!(self.frame[slot], Symbol::Known(_)))
    }

    /// Play may never get here, so neither an error nor endless work may get out.
    fn constant(&mut self, expr: &Expr) -> Attempt<Symbol> {
        let frame: Vec<_> = self
            .frame
            .iter()
            .map(|symbol| if let Symbol::Known(value) = symbol { *value } else { Value::Inf })
            .collect();
        match self.solver.within_budget(|solver| solver.evaluate(expr, &frame).map(Some)) {
            Ok(Figure::Known(value)) if value.sort() != Sort::Report => Ok(Symbol::Known(value)),
            Ok(_) => refuse(expr.span, "is no constant that is quick to compute"),
            Err(fault) if fault.cause() == Cause::Error => Ok(Symbol::Failed),
            Err(fault) if fault.cause() == Cause::Limit => refuse(expr.span, "reaches a limit"),
            Err(fault) => Err(Obstacle::Stopped(fault)),
        }
    }

    /// Leaves the expression's own operation as it is, even if that could be done now.
    pub fn varying(&mut self, expr: &Expr) -> Attempt<Symbol> {
        Ok(match &expr.kind {
            ExprKind::Negate(operand) => Symbol::Number(self.number(operand)? * -1),
            ExprKind::Not(operand) => Symbol::Truth(!self.truth(operand)?),
            ExprKind::And(left, right) => Symbol::Truth(match self.truth(left)? {
                Term::FALSE => Term::FALSE,
                left => left.and(self.truth(right)?),
            }),
            ExprKind::Or(left, right) => Symbol::Truth(match self.truth(left)? {
                Term::TRUE => Term::TRUE,
                left => left.or(self.truth(right)?),
            }),
            ExprKind::Binary(operator, left, right)
                if !matches!(operator, Binary::Select | Binary::Conjoin | Binary::Join) =>
            {
                Symbol::Number(Term::apply(Op::Binary(*operator), self.number(left)?, self.number(right)?))
            }
            ExprKind::Compare { first, rest, ambiguous } => {
                let (mut before, mut links) = (self.read(first)?, vec![]);
                for (comparison, next) in rest {
                    let next = self.read(next)?;
                    let link = self
                        .compare(*comparison, &before, &next)
                        .filter(|_| ambiguous.is_none() || next.truth().is_none());
                    links.push(link.map_or_else(|| refuse(expr.span, "compares more than numbers"), Ok)?);
                    before = next;
                }
                Symbol::Truth(links.into_iter().fold(Term::TRUE, Term::and))
            }
            ExprKind::If { test, then, otherwise } => match self.truth(test)? {
                Term::Number(truth) => self.read(if truth != 0 { then } else { otherwise })?,
                test => choose(test, &self.read(then)?, &self.read(otherwise)?)
                    .map_or_else(|| refuse(expr.span, "chooses among more than numbers"), Ok)?,
            },
            ExprKind::List(items) => {
                Symbol::List(items.iter().map(|item| self.read(item)).collect::<Attempt<_>>()?)
            }
            ExprKind::Range { from, to, inclusive, step } => {
                let (from, to) = (self.number(from)?, self.number(to)?);
                let step = step.as_ref().map_or(Ok(Term::Number(1)), |step| self.number(step))?;
                let back = Term::choose(step.clone().non_negative(), Term::Number(-1), Term::Number(1));
                let to = if *inclusive { to } else { to + back };
                let last = Term::apply(Op::OVER, to - from.clone(), step.clone());
                Symbol::Range([from, step, last])
            }
            ExprKind::Index { of, index } => match (self.read(of)?, self.number(index)?) {
                (Symbol::List(items), Term::Number(index))
                    if items.iter().all(|item| item.risks().is_empty()) =>
                {
                    items.get(index as usize).cloned().unwrap_or(Symbol::Failed)
                }
                (Symbol::Known(list), index)
                    if list.sort() == Sort::List
                        && let Some(numbers) = self.numbers(list) =>
                {
                    Symbol::Number(Term::item(numbers.into(), index))
                }
                _ => return refuse(expr.span, "is no item of a constant list of numbers"),
            },
            ExprKind::Call { callee, arguments } => match self.read(callee)? {
                Symbol::Known(Value::Builtin(builtin)) => self.builtin(builtin, arguments, expr.span)?,
                Symbol::Known(Value::Function(function)) => self.inline(function, arguments, expr.span)?,
                _ => return refuse(expr.span, "makes a position or a ruleset outside the target"),
            },
            _ => return refuse(expr.span, "depends on the position, and is more than arithmetic"),
        })
    }

    /// The items of a list or set that is not too long, if all are finite numbers.
    pub fn numbers(&self, collection: Value) -> Option<Vec<i64>> {
        let is_fit = matches!(collection.sort(), Sort::List | Sort::Set)
            && self.solver.heap.len(collection)? <= 1 << 24;
        self.solver
            .heap
            .iter(collection)
            .take_while(|_| is_fit)
            .map(Value::int)
            .collect::<Option<_>>()
            .filter(|_| is_fit)
    }

    fn compare(&self, comparison: Comparison, a: &Symbol, b: &Symbol) -> Option<Term> {
        use Comparison::*;
        if matches!(comparison, In | NotIn) {
            return self.member(a.number()?, b).map(|test| if comparison == In { test } else { !test });
        }
        if a.is_inf() || b.is_inf() {
            let is_number =
                |symbol: &Symbol| symbol.is_inf() || symbol.number().is_some_and(|term| !term.may_fail());
            let order: Ordering = a.is_inf().cmp(&b.is_inf());
            return comparison
                .holds(order)
                .filter(|_| is_number(a) && is_number(b))
                .map(|truth| Term::Number(truth.into()));
        }
        let truths = a.truth().zip(b.truth()).filter(|_| matches!(comparison, Equal | NotEqual));
        let (a, b) = a.number().zip(b.number()).or(truths)?;
        // A difference that overflows is `Fail`, which only leaves the position to the general solver.
        Some(match comparison {
            Equal => (a - b).is_zero(),
            NotEqual => !(a - b).is_zero(),
            Less => (b - a + -1).non_negative(),
            AtMost => (b - a).non_negative(),
            Greater => (a - b + -1).non_negative(),
            _ => (a - b).non_negative(),
        })
    }

    fn member(&self, item: Term, collection: &Symbol) -> Option<Term> {
        let any = |items: Vec<Term>| {
            items.into_iter().rev().fold(Term::FALSE, |rest, own| (item.clone() - own).is_zero().or(rest))
        };
        let numbers = match collection {
            Symbol::List(items) if collection.risks().is_empty() => {
                return items.iter().map(Symbol::number).collect::<Option<_>>().map(any);
            }
            Symbol::Range([first, Term::Number(1), last]) if collection.risks().is_empty() => {
                let offset = item - first.clone();
                return Some(offset.clone().non_negative().and((last.clone() - offset).non_negative()));
            }
            Symbol::Known(collection) => self.numbers(*collection)?,
            _ => return None,
        };
        if numbers.len() <= 8 {
            return Some(any(numbers.into_iter().map(Term::Number).collect()));
        }
        let (least, greatest) = (*numbers.iter().min()?, *numbers.iter().max()?);
        let mut marks = vec![0; greatest.checked_sub(least).filter(|&span| span < 1 << 22)? as usize + 1];
        numbers.iter().for_each(|number| marks[(number - least) as usize] = 1);
        let (offset, room) = (item.clone() - Term::Number(least), Term::Number(greatest) - item);
        Some(offset.clone().non_negative().and(room.non_negative()).and(Term::item(marks.into(), offset)))
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Argument], span: Span) -> Attempt<Symbol> {
        let op = match builtin {
            _ if builtin.is_question() => return refuse(span, "asks for the value of a position"),
            Builtin::Error => return Ok(Symbol::Failed),
            Builtin::Reverse | Builtin::Sort | Builtin::List
                if let [Argument { name: None, value, .. }] = arguments
                    && let range @ Symbol::Range(_) = self.read(value)? =>
            {
                return Ok(range);
            }
            Builtin::Sum => Op::Binary(Binary::Add),
            Builtin::Product => Op::TIMES,
            Builtin::NimSum => Op::Binary(Binary::Xor),
            _ if builtin.on_numbers(2, 2).is_some() => Op::Builtin(builtin),
            _ => return refuse(span, "depends on the position, and is more than arithmetic"),
        };
        let is_several = builtin.takes() == Takes::Several;
        let is_plain = if is_several {
            arguments.len() > 1
        } else {
            arguments.len() == builtin.signature().parameters.len()
        };
        let mut operands =
            arguments.iter().map(|argument| self.read(&argument.value)).collect::<Attempt<Vec<_>>>()?;
        operands.retain(|operand| !(op == Op::MIN && operand.is_inf()));
        let operands: Option<Vec<_>> = operands.iter().map(Symbol::number).collect();
        let result = match operands
            .filter(|_| is_plain && arguments.iter().all(|argument| argument.name.is_none()))
        {
            Some(operands) if is_several => operands.into_iter().reduce(|a, b| Term::apply(op, a, b)),
            Some(operands) => {
                Some(Term::apply(op, operands[0].clone(), operands.get(1).cloned().unwrap_or(Term::FALSE)))
            }
            None => None,
        };
        let Some(result) = result else { return refuse(span, "takes more than numbers, each written out") };
        Ok(if builtin.on_numbers(2, 2).is_some_and(|value| value.sort() == Sort::Truth) {
            Symbol::Truth(result)
        } else {
            Symbol::Number(result)
        })
    }

    fn inline(&mut self, function: FunctionId, arguments: &[Argument], span: Span) -> Attempt<Symbol> {
        let function = self.solver.program.functions[function.0].clone();
        let (Ok(Binding::Parameters(places)), ..DEEPEST_CALL) =
            (function.signature.bind(&function.name, arguments), self.depth)
        else {
            return refuse(span, "is recursive, or a wrong call");
        };
        let given =
            arguments.iter().map(|argument| self.read(&argument.value)).collect::<Attempt<Vec<_>>>()?;
        let outer = std::mem::replace(&mut self.frame, vec![Symbol::Failed; function.frame]);
        self.depth += 1;
        let mut risks = vec![];
        for (slot, (parameter, place)) in function.signature.parameters.iter().zip(places).enumerate() {
            self.frame[slot] = match (place, &parameter.default) {
                (None, Some(default)) => self.read(default)?,
                _ => given[place.unwrap_or(0)].clone(),
            };
            risks.extend(self.frame[slot].risks());
            match (&parameter.kind, self.frame[slot].number()) {
                (Kind::Any, _) | (Kind::Int | Kind::Bound, Some(_)) => {}
                (Kind::Nat, Some(number)) => {
                    risks.push(Term::choose(number.non_negative(), Term::TRUE, Term::Fail))
                }
                _ => return refuse(span, "has a parameter whose kind must be checked"),
            }
        }
        for (pattern, value) in &function.lets {
            let symbol = self.read(value)?;
            risks.extend(symbol.risks());
            self.bind(pattern, symbol, value.span)?;
        }
        let result = self.read(&function.result)?;
        (self.frame, self.depth) = (outer, self.depth - 1);
        let result = risks.iter().try_fold(result, |result, risk| choose(risk.is_zero(), &result, &result));
        result.map_or_else(|| refuse(span, "gives more than a number"), Ok)
    }

    pub fn bind(&mut self, pattern: &Pattern, symbol: Symbol, span: Span) -> Attempt<()> {
        let (patterns, items) = match (pattern, symbol) {
            (Pattern::Name(slot, _), symbol) => {
                self.frame[*slot] = symbol;
                return Ok(());
            }
            (Pattern::List(patterns, _), Symbol::List(items)) => (patterns, items),
            (Pattern::List(patterns, _), Symbol::Known(list)) if list.sort() == Sort::List => {
                (patterns, self.solver.heap.iter(list).take(patterns.len() + 1).map(Symbol::Known).collect())
            }
            (Pattern::List(patterns, _), _) => (patterns, vec![Symbol::Failed; patterns.len() + 1]),
        };
        if patterns.len() != items.len() {
            return refuse(span, "does not fit its pattern");
        }
        patterns.iter().zip(items).try_for_each(|(pattern, item)| self.bind(pattern, item, span))
    }
}

fn choose(test: Term, then: &Symbol, otherwise: &Symbol) -> Option<Symbol> {
    if let (Symbol::Range(then), Symbol::Range(otherwise)) = (then, otherwise) {
        let part = |index: usize| Term::choose(test.clone(), then[index].clone(), otherwise[index].clone());
        // Only the length needs a test that is there for its error.
        let same =
            |index: usize| if then[index] == otherwise[index] { then[index].clone() } else { part(index) };
        return Some(Symbol::Range([same(0), same(1), part(2)]));
    }
    match (then.number().zip(otherwise.number()), then.truth().zip(otherwise.truth())) {
        (Some(_), Some(_)) => Some(Symbol::Failed),
        (Some((then, otherwise)), _) => Some(Symbol::Number(Term::choose(test, then, otherwise))),
        (_, truths) => truths.map(|(then, otherwise)| Symbol::Truth(Term::choose(test, then, otherwise))),
    }
}
