//! Each kind of expression, on unknowns.

use std::rc::Rc;

use super::diagram::Diagram;
use super::reader::{MAY_FAIL, Reader};
use super::unknown::{Split, Unknown};
use crate::ir::{
    Argument, Binary, Binding, Builtin, Class, Clause, Definition, Expr, ExprKind, FunctionId, Items, Kind,
    Pattern, Signature,
};
use crate::limits::with_stack;
use crate::solve::attempt::{Attempt, unfit};
use crate::theory::Compound;
use crate::value::{Sort, Value};

const DEEPEST_CALL: usize = 64;
/// The work of reading one expression.
const READING: usize = 4;

impl Reader<'_, '_> {
    pub fn read(&mut self, expr: &Expr) -> Attempt<Unknown> {
        if let ExprKind::Local(slot) = expr.kind {
            return Ok(self.frame[slot].clone());
        }
        self.spend(READING)?;
        match self.constant(expr)? {
            Some(value) => Ok(Unknown::Known(value)),
            None => with_stack(|| self.varying(expr)).map_err(|obstacle| obstacle.at(expr.span)),
        }
    }

    fn varying(&mut self, expr: &Expr) -> Attempt<Unknown> {
        match &expr.kind {
            ExprKind::Not(operand) => match self.read(operand)? {
                Unknown::All(truth, tests) => Ok(Unknown::All(!truth, tests)),
                other => Ok(Unknown::All(false, [self.truth(&other)?].into())),
            },
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let (truth, left) = (matches!(expr.kind, ExprKind::And(..)), self.read(left)?);
                let mut tests = self.tests(&left, truth)?;
                // To read the right side in more places than it runs can only refuse more.
                let goes_on = if let [only] = tests[..] { only } else { Diagram::TRUE };
                let right = self.given(goes_on, |reader| {
                    reader.read(right).and_then(|right| reader.tests(&right, truth))
                })?;
                tests.extend(right.into_iter().flatten());
                Ok(Unknown::All(truth, tests.into()))
            }
            ExprKind::If { test, then, otherwise } => {
                let test = self.read(test).and_then(|test| self.truth(&test))?;
                let fails = self.diagrams.not(test)?;
                match (
                    self.given(test, |reader| reader.read(then))?,
                    self.given(fails, |reader| reader.read(otherwise))?,
                ) {
                    (Some(then), Some(otherwise)) => self.choose(test, &then, &otherwise),
                    (then, otherwise) => then.or(otherwise).map_or_else(|| unfit(MAY_FAIL), Ok),
                }
            }
            ExprKind::Comprehension { item, clauses } => self.comprehension(item, clauses),
            ExprKind::Survey { .. } | ExprKind::Map(_) => {
                unfit("is a map or a report that depends on the position")
            }
            _ => {
                let operands = expr
                    .children()
                    .into_iter()
                    .map(|operand| self.read(operand))
                    .collect::<Attempt<Vec<_>>>()?;
                let is_known = operands.iter().all(|operand| operand.known().is_some());
                match if is_known { None } else { self.as_a_whole(expr, &operands)? } {
                    Some(result) => Ok(result),
                    None => self.case_by_case(expr, &operands),
                }
            }
        }
    }

    /// The operations that have a way for unknowns with many cases.
    fn as_a_whole(&mut self, expr: &Expr, operands: &[Unknown]) -> Attempt<Option<Unknown>> {
        Ok(Some(match (&expr.kind, operands) {
            (ExprKind::List(_), _) => {
                Unknown::List(operands.iter().map(|item| (item.clone(), Diagram::TRUE)).collect())
            }
            (ExprKind::Set(_), [items]) => Unknown::Set(self.members(items)?),
            (ExprKind::Binary(Binary::Add, ..), [Unknown::Position(_), Unknown::Position(_)]) => {
                self.sum_of(operands)?
            }
            (ExprKind::Binary(operator, ..), [a, b]) => return self.operate(*operator, a, b),
            (ExprKind::Compare { rest, .. }, [a, b]) => return self.compare(rest[0].0, a, b),
            (ExprKind::Index { .. }, [Unknown::Board(board), Unknown::Known(cell)]) => {
                self.letter(board, *cell).map(|letter| self.unknown(letter))?
            }
            (ExprKind::Field { name, .. }, [Unknown::Board(board)])
                if ["width", "height"].contains(&&**name) =>
            {
                Unknown::Known(Value::Int(if &**name == "width" { board.width } else { board.height } as i64))
            }
            (ExprKind::Call { arguments, .. }, [Unknown::Known(callee), given @ ..]) => match *callee {
                Value::Function(function) => self.inline(function, arguments, given)?,
                Value::Builtin(builtin) => return self.builtin(builtin, arguments, given),
                Value::Ruleset(ruleset) if ruleset == self.ruleset => {
                    let (position, test) = self.position(expr, arguments, given)?;
                    let fails = self.diagrams.not(test)?;
                    self.require_never(fails, MAY_FAIL).map(|()| position)?
                }
                _ => return unfit("leads to another game"),
            },
            _ => return Ok(None),
        }))
    }

    fn comprehension(&mut self, item: &Expr, clauses: &[Clause]) -> Attempt<Unknown> {
        if let [Clause::For(Pattern::Name(slot, _), source), tests @ ..] = clauses
            && let Unknown::Parts(parts) = self.read(source)?
        {
            return self.each_part(parts, *slot, tests, item);
        }
        // An item's test must stand alone, but a failure counts only within the outer reach.
        let (outer, mut items) = (std::mem::replace(&mut self.reach, Diagram::TRUE), vec![]);
        let mut collect = |reader: &mut Self| {
            let test = reader.reach;
            items.extend(reader.given(outer, |reader| reader.read(item))?.map(|item| (item, test)));
            Ok(())
        };
        let collected = self.each_binding(clauses, &mut collect);
        self.reach = outer;
        collected.map(|()| Unknown::List(items.into()))
    }

    fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Argument],
        given: &[Unknown],
    ) -> Attempt<Option<Unknown>> {
        if matches!(builtin.class(), Class::Question(_) | Class::Report(_)) {
            return unfit("asks for the value of a position");
        }
        if builtin == Builtin::Sum
            && matches!(given, [Unknown::Position(_), _, ..])
            && arguments.iter().all(|argument| argument.name.is_none())
        {
            return self.sum_of(given).map(Some);
        }
        let Ok(Binding::Parameters(places)) = builtin.signature().bind(builtin.name(), arguments) else {
            return Ok(None);
        };
        let arguments: Vec<_> = places.iter().map(|place| place.map(|place| given[place].clone())).collect();
        let is_sum = |rule| matches!(rule, Value::Text(rule) if self.solving.heap.string(rule) == Compound::Disjunctive.name());
        match (builtin, &arguments[..]) {
            (Builtin::Sum, [Some(Unknown::Pieces(pieces)), ..]) if given.len() == 1 => {
                Ok(Some(Unknown::Position(pieces.clone())))
            }
            (Builtin::Sum, [Some(Unknown::List(items)), ..])
                if given.len() == 1
                    && matches!(items[..], [(Unknown::Position(_), _), ..])
                    && items.iter().all(|item| item.1 == Diagram::TRUE) =>
            {
                self.sum_of(&Vec::from_iter(items.iter().map(|item| item.0.clone()))).map(Some)
            }
            (Builtin::Len, [Some(Unknown::OfSize(size))]) => {
                Ok(Some(Unknown::Known(Value::Int(*size as i64))))
            }
            (Builtin::Cells, [Some(Unknown::BoardOfSize(size)), None]) => Ok(Some(Unknown::OfSize(*size))),
            (Builtin::Compound, [Some(Unknown::Known(rule)), Some(Unknown::Pieces(pieces))])
                if is_sum(*rule) =>
            {
                Ok(Some(Unknown::Position(pieces.clone())))
            }
            _ if arguments.iter().skip_while(|argument| argument.is_some()).any(Option::is_some) => Ok(None),
            _ => self
                .on_board(builtin, &arguments)?
                .map_or_else(|| self.on_collection(builtin, &arguments), |result| Ok(Some(result))),
        }
    }

    fn inline(
        &mut self,
        function: FunctionId,
        arguments: &[Argument],
        given: &[Unknown],
    ) -> Attempt<Unknown> {
        let function = self.solving.definitions.program.functions[function.0].clone();
        let (Ok(Binding::Parameters(places)), ..DEEPEST_CALL) =
            (function.signature.bind(&function.name, arguments), self.depth)
        else {
            return unfit("is recursive, or a wrong call");
        };
        self.solving.hold(Definition::Function(function.clone()));
        let outer = std::mem::replace(&mut self.frame, vec![Unknown::Known(Value::Nothing); function.frame]);
        self.depth += 1;
        for (slot, (parameter, place)) in function.signature.parameters.iter().zip(places).enumerate() {
            let argument = match (place, &parameter.default) {
                (None, Some(default)) => self.read(default)?,
                _ => given[place.unwrap_or(0)].clone(),
            };
            self.admit(&function.signature, slot, &argument)?;
            self.frame[slot] = argument;
        }
        for (pattern, value) in &function.lets {
            self.read(value).and_then(|value| self.bind(pattern, value))?;
        }
        let result = self.read(&function.result)?;
        (self.frame, self.depth) = (outer, self.depth - 1);
        Ok(result)
    }

    /// Refuses an argument that may not be of its parameter's kind, or that would be converted to it.
    fn admit(&mut self, signature: &Signature, place: usize, argument: &Unknown) -> Attempt<()> {
        let parameter = &signature.parameters[place];
        let values = match (&parameter.kind, argument) {
            (Kind::Any, _) | (Kind::Set(Items::Any), Unknown::Set(_)) => return Ok(()),
            (Kind::List(Items::Any), Unknown::List(_)) | (Kind::Board, Unknown::Board(_)) => return Ok(()),
            (_, Unknown::Part(part)) => return self.admit(signature, place, &part.whole),
            (_, Unknown::Set(members)) => vec![self.all_of(members)?],
            _ => self.cases(argument).map(|cases| self.diagrams.values(cases, |_| 0))?,
        };
        let is_admitted = |value| {
            self.solving.lend(|ev, oracle| ev.admit(oracle, "", signature, parameter, value)).ok()
                == Some(value)
        };
        if values.into_iter().all(is_admitted) { Ok(()) } else { unfit(MAY_FAIL) }
    }

    /// A call of the game itself, and the test for its arguments to be a position.
    pub fn position(
        &mut self,
        call: &Expr,
        arguments: &[Argument],
        given: &[Unknown],
    ) -> Attempt<(Unknown, Diagram)> {
        let game = self.solving.heap.ruleset(self.ruleset).game.clone();
        let is_self = matches!(&call.kind, ExprKind::Call { callee, .. } if self.depth == 0 && matches!(callee.kind, ExprKind::Local(0)));
        let Ok(Binding::Parameters(places)) =
            game.position.bind(if is_self { "self" } else { &game.name }, arguments)
        else {
            return unfit(MAY_FAIL);
        };
        let Some(arguments) =
            places.iter().map(|&place| Some(given[place?].clone())).collect::<Option<Rc<[_]>>>()
        else {
            return unfit("leaves a parameter to its default");
        };
        arguments
            .iter()
            .enumerate()
            .try_for_each(|(place, argument)| self.admit(&game.position, place, argument))?;
        let mut tests = vec![];
        if self.heeds_where {
            let outer = self.enter(&arguments);
            self.depth += 1;
            tests =
                if self.depth < DEEPEST_CALL { self.conditions()? } else { return unfit("is recursive") };
            (self.frame, self.depth) = (outer, self.depth - 1);
            tests.retain(|test| !self.granted.contains(test));
        }
        let is_piece = arguments
            .iter()
            .any(|argument| matches!(argument, Unknown::Part(part) if part.split != Split::Trim));
        let position = if is_piece { Unknown::Piece(arguments) } else { Unknown::Position(arguments) };
        Ok((position, self.cases(&Unknown::All(true, tests.into()))?))
    }

    /// Starts the game's frame at these arguments, and gives back the frame before it.
    pub fn enter(&mut self, arguments: &[Unknown]) -> Vec<Unknown> {
        let heap = &self.solving.evaluator.heap;
        let ruleset = heap.ruleset(self.ruleset);
        let rules = [Value::Ruleset(self.ruleset)].into_iter().chain(heap.iter(ruleset.arguments));
        let mut frame: Vec<_> = rules.map(Unknown::Known).chain(arguments.iter().cloned()).collect();
        frame.resize(ruleset.game.frame, Unknown::Known(Value::Nothing));
        std::mem::replace(&mut self.frame, frame)
    }

    /// The tests of `where`, in the game's frame.
    pub fn conditions(&mut self) -> Attempt<Vec<Diagram>> {
        let (game, mut tests) = (self.solving.heap.ruleset(self.ruleset).game.clone(), vec![]);
        for test in &game.tests {
            tests.extend(self.read(test).and_then(|test| self.tests(&test, true))?);
        }
        Ok(tests)
    }

    /// A target, and the test for it to be a position.
    pub fn target(&mut self, target: &Expr) -> Attempt<(Rc<[Unknown]>, Diagram)> {
        let (position, test) = match &target.kind {
            ExprKind::Call { callee, arguments }
                if self.constant(callee)? == Some(Value::Ruleset(self.ruleset)) =>
            {
                let given = arguments
                    .iter()
                    .map(|argument| self.read(&argument.value))
                    .collect::<Attempt<Vec<_>>>()?;
                self.position(target, arguments, &given)?
            }
            _ => (self.read(target)?, Diagram::TRUE),
        };
        let game = &self.solving.heap.ruleset(self.ruleset).game;
        let has_order = || {
            game.conditions(&self.solving.definitions.program)
                .iter()
                .any(|condition| condition.order.is_some())
        };
        match position {
            // A move that only breaks an order has two readings.
            _ if test != Diagram::TRUE && has_order() => unfit(MAY_FAIL),
            Unknown::Position(arguments) => Ok((arguments, test)),
            Unknown::Known(other) if other.sort() == Sort::Position => unfit("leads to a fixed position"),
            _ => unfit("is more than one position of the game itself"),
        }
    }
}
