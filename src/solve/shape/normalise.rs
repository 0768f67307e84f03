//! From a ruleset's definition to its [`Rules`]: constants folded in, constant loops unrolled, every
//! other loop counting up by one, and each branch of a target a line of its own.

use super::rules::{Line, MOST_AXES, Rules, Step};
use super::symbolic::{Attempt, Obstacle, Reader, Refusal, Symbol, refuse};
use super::term::{Op, Term};
use crate::diagnostic::{Result, Span};
use crate::ir::{Binding, Builtin, Clause, Expr, ExprKind, Game, Kind, Pattern, Rule};
use crate::solve::Solver;
use crate::theory::Compound;
use crate::value::{Ruleset, RulesetId, Value};

/// A longer constant list of numbers stays a loop.
const LONGEST_UNROLLED: usize = 16;
const MOST_LINES: usize = 1000;
const FUEL: usize = 100_000;

/// The rules, or else what stands in the way.
pub fn normalise(solver: &mut Solver, id: RulesetId) -> Result<Result<Rules, Refusal>> {
    let ruleset = solver.heap.ruleset(id).clone();
    let parameters = &ruleset.game.position.parameters;
    let whole = |reason| Ok(Err(Refusal { span: None, reason }));
    if !parameters.iter().all(|parameter| matches!(parameter.kind, Kind::Nat | Kind::Int)) {
        return whole("a position parameter is no number");
    }
    if !(1..=MOST_AXES).contains(&parameters.len()) {
        return whole("a table has from one to six parameters");
    }
    let mut frame = vec![Symbol::Known(Value::Ruleset(id))];
    frame.extend(solver.heap.iter(ruleset.arguments).map(Symbol::Known));
    frame.extend((0..parameters.len()).map(|index| Symbol::Number(Term::Variable(index))));
    frame.resize(ruleset.game.frame, Symbol::Failed);
    let reader = Reader { solver, frame, fuel: FUEL, depth: 0 };
    let mut normaliser = Normaliser { reader, id, ruleset: &ruleset, steps: vec![], lines: vec![] };
    match normaliser.game(&ruleset.game) {
        Err(Obstacle::Stopped(fault)) => Err(fault),
        Err(Obstacle::Refused(refusal)) => Ok(Err(refusal)),
        Ok(domain) => {
            let nats: Vec<_> = parameters.iter().map(|parameter| parameter.kind == Kind::Nat).collect();
            Rules::new(&nats, domain, normaliser.lines).map_or_else(
                || whole("`where` gives an `int` parameter no lower bound"),
                |rules| Ok(Ok(rules)),
            )
        }
    }
}

struct Normaliser<'a> {
    reader: Reader<'a>,
    id: RulesetId,
    ruleset: &'a Ruleset,
    /// Those of the line so far.
    steps: Vec<Step>,
    lines: Vec<Line>,
}

/// Reads the rest of a line.
type GoOn<'a, T> = &'a mut dyn FnMut(&mut T) -> Attempt<()>;

/// One way in which a target can come out.
#[derive(Clone, Default)]
struct Branch {
    tests: Vec<Term>,
    pieces: Vec<Option<Vec<Term>>>,
    kind: Option<Compound>,
}

impl Normaliser<'_> {
    /// Gathers the lines, and returns the domain.
    fn game(&mut self, game: &Game) -> Attempt<Term> {
        let domain =
            game.tests.iter().try_fold(Term::TRUE, |all, test| Ok(all.and(self.reader.truth(test)?)))?;
        for rule in &game.body {
            match rule {
                Rule::Move { target, clauses, span } => {
                    self.clauses(clauses, &mut |this| this.finish(target, *span))?
                }
                Rule::Let(pattern, value) => {
                    let symbol = self.reader.read(value)?;
                    // It is evaluated even where no move reads it.
                    for risk in symbol.risks() {
                        let steps = vec![Step::Need(risk), Step::If(Term::FALSE)];
                        self.lines.push(Line { span: value.span, steps, pieces: vec![None], kind: None });
                    }
                    self.reader.bind(pattern, symbol, value.span)?;
                }
            }
        }
        Ok(domain)
    }

    fn clauses(&mut self, clauses: &[Clause], go_on: GoOn<Self>) -> Attempt<()> {
        let height = self.steps.len();
        match clauses.split_first() {
            None => go_on(self)?,
            Some((Clause::If(test), rest)) => match self.reader.truth(test)? {
                Term::FALSE => {}
                test => {
                    self.steps.extend(test.conjuncts().into_iter().map(Step::If));
                    self.clauses(rest, go_on)?;
                }
            },
            Some((Clause::With(pattern, value), rest)) => {
                self.with(pattern, value, &mut |this| this.clauses(rest, go_on))?
            }
            Some((Clause::For(pattern, items), rest)) => {
                self.each(pattern, items, &mut |this| this.clauses(rest, go_on))?
            }
        }
        self.steps.truncate(height);
        Ok(())
    }

    fn with(&mut self, pattern: &Pattern, value: &Expr, go_on: GoOn<Self>) -> Attempt<()> {
        let (symbol, height) = (self.reader.read(value)?, self.steps.len());
        self.steps.extend(symbol.risks().into_iter().map(Step::Need));
        self.reader.bind(pattern, symbol, value.span)?;
        go_on(self)?;
        self.steps.truncate(height);
        Ok(())
    }

    /// Calls `go_on` once for each item, or once within a new loop.
    fn each(&mut self, pattern: &Pattern, items: &Expr, go_on: GoOn<Self>) -> Attempt<()> {
        let height = self.steps.len();
        match &items.kind {
            ExprKind::Set(list) if matches!(list.kind, ExprKind::Range { .. }) => {
                return self.each(pattern, list, go_on);
            }
            _ if self.reader.is_constant(items) => {}
            // The order of moves, and repeats among them, change no value.
            ExprKind::Set(list) => return self.each(pattern, list, go_on),
            ExprKind::Comprehension { item, clauses } => {
                return self.clauses(clauses, &mut |this| this.with(pattern, item, go_on));
            }
            _ => {}
        }
        if let ExprKind::If { test, then, otherwise } = &items.kind {
            let test = self.reader.truth(test)?;
            for (test, items) in [(test.clone(), then), (!test, otherwise)]
                .into_iter()
                .filter(|(test, _)| *test != Term::FALSE)
            {
                self.steps.extend(test.conjuncts().into_iter().map(Step::If));
                self.each(pattern, items, go_on)?;
                self.steps.truncate(height);
            }
            return Ok(());
        }
        for item in self.items(items)? {
            self.reader.bind(pattern, item, items.span)?;
            go_on(self)?;
        }
        self.steps.truncate(height);
        Ok(())
    }

    fn items(&mut self, items: &Expr) -> Attempt<Vec<Symbol>> {
        match &items.kind {
            ExprKind::Call { callee, arguments }
                if self.reader.solver.program.builtin(callee) == Some(Builtin::Partitions)
                    && let [whole, parts] = &arguments[..]
                    && whole.name.is_none()
                    && let Symbol::Number(whole) = self.reader.read(&whole.value)?
                    && let Symbol::Known(Value::Int(2)) = self.reader.read(&parts.value)? =>
            {
                let last = Term::apply(Op::OVER, whole.clone(), Term::Number(2)) + -1;
                let pair = |index: Term| [index.clone() + 1, whole.clone() - index + -1].map(Symbol::from);
                return Ok(self
                    .count(last)
                    .into_iter()
                    .map(|index| Symbol::List(pair(index).into()))
                    .collect());
            }
            ExprKind::Call { callee, arguments }
                if self.reader.solver.program.builtin(callee) == Some(Builtin::Primes)
                    && let [limit] = &arguments[..]
                    && let Symbol::Number(limit) = self.reader.read(&limit.value)? =>
            {
                let primes = self.numbers(limit, |index| index);
                if let [Symbol::Number(number)] = &primes[..] {
                    self.steps.push(Step::If(Term::apply(
                        Op::Builtin(Builtin::IsPrime),
                        number.clone(),
                        Term::FALSE,
                    )));
                }
                return Ok(primes);
            }
            _ => {}
        }
        let is_range = matches!(items.kind, ExprKind::Range { .. });
        match if is_range { self.reader.varying(items)? } else { self.reader.read(items)? } {
            Symbol::List(items) => {
                self.steps.extend(items.iter().flat_map(Symbol::risks).map(Step::Need));
                Ok(items)
            }
            Symbol::Range([first, step, last]) => {
                Ok(self.numbers(last, |index| first.clone() + Term::apply(Op::TIMES, index, step.clone())))
            }
            Symbol::Known(Value::Range(range)) => {
                let [first, step, count] = self.reader.solver.heap.range_parts(range);
                Ok(self.numbers(Term::Number(count - 1), |index| index * step + first))
            }
            Symbol::Known(list) if let Some(numbers) = self.reader.numbers(list) => {
                let numbers: std::sync::Arc<[i64]> = numbers.into();
                Ok(self.numbers(Term::Number(numbers.len() as i64 - 1), |index| {
                    Term::item(numbers.clone(), index)
                }))
            }
            Symbol::Known(list @ (Value::List(slice) | Value::Set(slice))) if slice.len() <= MOST_LINES => {
                Ok(self.reader.solver.heap.iter(list).map(Symbol::Known).collect())
            }
            _ => refuse(items.span, "is no range, and no constant list"),
        }
    }

    fn numbers(&mut self, last: Term, item: impl Fn(Term) -> Term) -> Vec<Symbol> {
        self.count(last).into_iter().map(|index| item(index).into()).collect()
    }

    /// Each index up to `last`: written out if there are few, or else as a new loop's variable.
    fn count(&mut self, last: Term) -> Vec<Term> {
        if let Some(last) = last.number().filter(|&last| last < LONGEST_UNROLLED as i64) {
            return (0..=last).map(Term::Number).collect();
        }
        let loops = self.steps.iter().filter(|step| matches!(step, Step::For(..))).count();
        self.steps.push(Step::For(Term::Number(0), last));
        vec![Term::Variable(self.ruleset.game.position.parameters.len() + loops)]
    }

    fn finish(&mut self, target: &Expr, span: Span) -> Attempt<()> {
        for Branch { tests, pieces, kind } in self.target(target)? {
            let steps = self
                .steps
                .iter()
                .cloned()
                .chain(tests.iter().flat_map(Term::conjuncts).map(Step::If))
                .collect();
            self.lines.push(Line { span, steps, pieces, kind });
        }
        if self.lines.len() > MOST_LINES { refuse(span, "unrolls to too many lines") } else { Ok(()) }
    }

    fn target(&mut self, target: &Expr) -> Attempt<Vec<Branch>> {
        match &target.kind {
            ExprKind::If { test, then, otherwise } => {
                let (test, mut all) = (self.reader.truth(test)?, vec![]);
                for (test, target) in [(test.clone(), then), (!test, otherwise)]
                    .into_iter()
                    .filter(|(test, _)| *test != Term::FALSE)
                {
                    all.extend(
                        self.target(target)?
                            .into_iter()
                            .map(|own| Branch { tests: [vec![test.clone()], own.tests].concat(), ..own }),
                    );
                }
                Ok(all)
            }
            ExprKind::Binary(operator, left, right) if let Some(kind) = operator.compound() => {
                self.compound(kind, &[left, right], target.span)
            }
            ExprKind::Call { callee, arguments } => {
                let by_position: Vec<_> = arguments
                    .iter()
                    .filter(|argument| argument.name.is_none())
                    .map(|argument| &argument.value)
                    .collect();
                match (self.reader.read(callee)?, &by_position[..]) {
                    (Symbol::Known(Value::Ruleset(id)), _) if id == self.id => {
                        self.own_position(callee, arguments, target.span)
                    }
                    (Symbol::Known(Value::Builtin(Builtin::Sum)), [list]) => {
                        self.listed(Compound::Disjunctive, list)
                    }
                    (Symbol::Known(Value::Builtin(Builtin::Sum)), pieces @ [_, _, ..]) => {
                        self.compound(Compound::Disjunctive, pieces, target.span)
                    }
                    (Symbol::Known(Value::Builtin(Builtin::Compound)), [kind, list])
                        if let Symbol::Known(Value::Text(name)) = self.reader.read(kind)?
                            && let Some(kind) = Compound::named(&self.reader.solver.heap.string(name)) =>
                    {
                        self.listed(kind, list)
                    }
                    _ => refuse(target.span, "is not `self` with its arguments, nor `0`"),
                }
            }
            _ => match self.reader.read(target) {
                Ok(Symbol::Known(Value::Int(0) | Value::EMPTY)) => {
                    Ok(vec![Branch { pieces: vec![None], ..Branch::default() }])
                }
                Err(stopped @ Obstacle::Stopped(_)) => Err(stopped),
                _ => refuse(target.span, "is not `self` with its arguments, nor `0`"),
            },
        }
    }

    fn own_position(
        &mut self,
        callee: &Expr,
        arguments: &[crate::ir::Argument],
        span: Span,
    ) -> Attempt<Vec<Branch>> {
        let name = if matches!(callee.kind, ExprKind::Local(Game::SELF)) { "self" } else { "" };
        let Ok(Binding::Parameters(places)) = self.ruleset.game.position.bind(name, arguments) else {
            return refuse(span, "does not give each parameter once");
        };
        let number = |place: Option<usize>| match place {
            Some(place) => self.reader.number(&arguments[place].value),
            None => refuse(span, "does not give each parameter once"),
        };
        Ok(vec![Branch {
            pieces: vec![Some(places.into_iter().map(number).collect::<Attempt<_>>()?)],
            ..Branch::default()
        }])
    }

    fn listed(&mut self, kind: Compound, list: &Expr) -> Attempt<Vec<Branch>> {
        match &list.kind {
            ExprKind::List(pieces) if !pieces.is_empty() => {
                self.compound(kind, &pieces.iter().collect::<Vec<_>>(), list.span)
            }
            _ => refuse(list.span, "has a number of pieces that is not written out"),
        }
    }

    fn compound(&mut self, kind: Compound, pieces: &[&Expr], span: Span) -> Attempt<Vec<Branch>> {
        let kind = Some(self.ruleset.mark.unwrap_or(kind));
        let mut all = vec![Branch { kind, ..Branch::default() }];
        for piece in pieces {
            let branches = self.target(piece)?;
            if branches.iter().any(|branch| branch.kind.is_some() && branch.kind != kind)
                || all.len() * branches.len() > MOST_LINES
            {
                return refuse(span, "nests one compound in another");
            }
            let join = |a: &Branch, b: &Branch| Branch {
                tests: [&a.tests[..], &b.tests].concat(),
                pieces: [&a.pieces[..], &b.pieces].concat(),
                kind,
            };
            all = all
                .iter()
                .flat_map(|before| branches.iter().map(move |branch| join(before, branch)))
                .collect();
        }
        Ok(all)
    }
}
