//! The moves that a game's rules give.

use std::sync::Arc;

use super::calls::Defaults;
use super::clauses::Clauses;
use super::code::{Code, Compiler, Role, Test};
use super::own_moves::OwnTarget;
use super::{Host, Machine};
use crate::diagnostic::{Cause, Fault, Result, Span};
use crate::ir::{Expr, ExprKind, Game, GameId, Pattern, Rule, Slot};
use crate::value::{Node, RulesetId, Site, Value};

pub struct CompiledGame<H: Host> {
    pub game: Arc<Game>,
    pub rule_defaults: Defaults<H>,
    pub defaults: Defaults<H>,
    pub tests: Vec<Test<H>>,
    /// How many of the first tests read no position parameter.
    pub steady_tests: usize,
    body: Vec<Line<H>>,
}

enum Line<H: Host> {
    Let(Pattern, Code<H>),
    Move { target: Code<H>, own: Option<OwnTarget<H>>, clauses: Clauses<H>, place: Span, span: Span },
}

/// What the calls in the target that is being evaluated have met.
#[derive(Default)]
pub struct Landing {
    pub is_in_rules: bool,
    /// One of them is no position, so there is no move.
    pub is_void: bool,
    /// One of them is a negative piece, which is an error unless there is no move anyway.
    pub negative: Option<Fault>,
    /// The call that is no position, if that is wanted.
    pub missed: Option<String>,
}

/// One binding of a `move` line.
pub struct Move {
    pub line: Span,
    /// The position, or else the call that is none.
    pub target: Result<Value, String>,
}

impl<H: Host> Machine<H> {
    /// Calls `visit` with each option of a position, repeats too, for as long as it returns true.
    /// An option may be a temporary.
    #[inline]
    pub fn each_move(
        &mut self,
        node: Node,
        ruleset: RulesetId,
        arguments: Value,
        mut visit: impl FnMut(&mut Self, Value) -> Result<bool>,
    ) -> Result<()> {
        self.run_rules(node, ruleset, arguments, None, &mut |m, _, target| {
            target.map_or(Ok(true), |target| visit(m, target))
        })
    }

    /// All that the rules try at a position that is no compound, in their order.
    pub fn moves(&mut self, position: Value) -> Result<Vec<Move>> {
        let node = self.heap.node(position)?;
        let mut moves = vec![];
        if let Site::Rules(ruleset, arguments) = self.heap.site(node) {
            self.run_rules(node, ruleset, arguments, Some(String::new()), &mut |m, line, target| {
                let target = target.map(|target| m.heap.keep(target)).transpose()?;
                moves.push(Move {
                    line,
                    target: target.ok_or_else(|| m.landing.missed.clone().unwrap_or_default()),
                });
                Ok(true)
            })?;
        }
        Ok(moves)
    }

    #[inline]
    fn run_rules(
        &mut self,
        node: Node,
        ruleset: RulesetId,
        arguments: Value,
        missed: Option<String>,
        visit: &mut impl FnMut(&mut Self, Span, Option<Value>) -> Result<bool>,
    ) -> Result<()> {
        self.limits.tick(4)?;
        let compiled = self.compiled_game(self.heap.ruleset(ruleset).id)?;
        let outer =
            std::mem::replace(&mut self.landing, Landing { is_in_rules: true, missed, ..Landing::default() });
        let (start, mark) = (self.push_ruleset(ruleset), self.heap.mark());
        self.heap.unpack(ruleset, arguments, &mut self.stack);
        let result = self.in_frame(start, compiled.game.frame, |m| {
            for line in &compiled.body {
                match line {
                    Line::Let(pattern, value) => value.get(m).and_then(|value| m.bind(pattern, value))?,
                    Line::Move { own: Some(own), target, clauses, place, span }
                        if m.landing.missed.is_none() =>
                    {
                        let go_on = &mut |m: &mut Self, option| visit(m, *span, Some(option));
                        match own.each(m, (ruleset, &compiled.game), clauses, go_on) {
                            Ok(true) => {}
                            Ok(false) => break,
                            // One move at a time, the error comes under its own binding.
                            Err(fault) if fault.cause() == Cause::Error => {
                                clauses.each(m, &mut |m| m.target(ruleset, target, *place).map(|_| true))?;
                                return Err(fault);
                            }
                            Err(fault) => return Err(fault),
                        }
                    }
                    Line::Move { target, clauses, place, span, .. } => {
                        let go_on = &mut |m: &mut Self| {
                            let target = m.target(ruleset, target, *place)?;
                            visit(m, *span, target)
                        };
                        if !clauses.each(m, go_on)? {
                            break;
                        }
                    }
                }
            }
            Ok(())
        });
        self.landing = outer;
        self.heap.release(mark);
        result.map_err(|fault| match fault.cause() {
            Cause::Error if fault.wants_notes() => {
                fault.note(format!("at the position {}", self.brief(Value::Atom(node))))
            }
            _ => fault,
        })
    }

    #[inline(always)]
    fn target(&mut self, ruleset: RulesetId, code: &Code<H>, place: Span) -> Result<Option<Value>> {
        let target = code.get(self)?;
        if self.landing.is_void || self.landing.negative.is_some() {
            let negative = self.landing.negative.take();
            return if std::mem::take(&mut self.landing.is_void) {
                Ok(None)
            } else {
                negative.map_or(Ok(None), Err)
            };
        }
        let target = self.position(target).map_err(|fault| self.no_target(fault, target, place))?;
        match self.heap.ruleset(ruleset).mark {
            None => Ok(Some(target)),
            Some(kind) => self.heap.recast(target, kind).map(Some),
        }
    }

    #[cold]
    fn no_target(&self, fault: Fault, target: Value, place: Span) -> Fault {
        let source = self.quote(place);
        match target {
            Value::Ruleset(_) | Value::Family(_) => fault.at(place),
            _ => Fault::new(format!("a move leads to a position, not to {}", target.sort().name()))
                .at(place)
                .label(format!("this is {}", self.brief(target)))
                .hint(if source.starts_with('(') && source.ends_with(')') {
                    format!("write `self{source}`")
                } else {
                    format!("write `self({source})`")
                }),
        }
    }

    pub(super) fn compiled_game(&mut self, id: GameId) -> Result<Arc<CompiledGame<H>>> {
        if let Some(Some(compiled)) = self.games.get(id.0) {
            return Ok(compiled.clone());
        }
        let game = self.program.games[id.0].clone();
        let compiled = Arc::new(Compiler { machine: self, game: Some(game.clone()) }.rules(game)?);
        self.games.resize(self.program.games.len(), None);
        Ok(self.games[id.0].insert(compiled).clone())
    }
}

impl<H: Host> Compiler<'_, H> {
    fn rules(&mut self, game: Arc<Game>) -> Result<CompiledGame<H>> {
        let mut steady: Vec<Slot> = (0..game.first_position_slot()).collect();
        let is_steady =
            |expr: &Expr, steady: &[Slot]| expr.free_slots().iter().all(|slot| steady.contains(slot));
        let mut tests = vec![];
        for test in &game.tests {
            tests.push(Test {
                code: self.once(test, is_steady(test, &steady))?,
                what: "`where`",
                span: test.span,
            });
        }
        let steady_tests = game.tests.iter().take_while(|test| is_steady(test, &steady)).count();
        let mut body = vec![];
        for rule in &game.body {
            body.push(match rule {
                Rule::Let(pattern, value) => {
                    let is_steady = is_steady(value, &steady);
                    steady.extend(pattern.variables().iter().map(|(slot, _)| slot).filter(|_| is_steady));
                    Line::Let(pattern.clone(), self.once(value, is_steady)?)
                }
                Rule::Move { target, clauses, span } => {
                    let (place, own, target) =
                        (target.span, self.own_target(target, clauses)?, self.in_role(target, Role::Target)?);
                    Line::Move { target, own, clauses: self.clauses(clauses, false)?, place, span: *span }
                }
            });
        }
        let rule_defaults = game.rules.as_ref().map_or(Ok(vec![]), |rules| self.defaults(rules))?;
        let defaults = self.defaults(&game.position)?;
        Ok(CompiledGame { game, rule_defaults, defaults, tests, steady_tests, body })
    }

    /// Work that depends on the ruleset alone is done once for each.
    fn once(&mut self, expr: &Expr, is_steady: bool) -> Result<Code<H>> {
        let (code, place) = (self.expr(expr)?, expr.span.start);
        if !is_steady
            || !expr
                .any(&mut |part| matches!(part.kind, ExprKind::Call { .. } | ExprKind::Comprehension { .. }))
        {
            return Ok(code);
        }
        Ok(Code::run(move |m| {
            let key = (m.slot(Game::SELF), place);
            if let Some(&known) = m.steady.get(&key) {
                return Ok(known);
            }
            let value = code.get(m).and_then(|value| m.heap.keep(value))?;
            m.steady.insert(key, value);
            Ok(value)
        }))
    }
}
