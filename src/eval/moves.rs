//! The moves that a game's rules give.

use std::sync::Arc;

use super::Evaluator;
use super::among::Among;
use super::calls::{Defaults, Landing};
use super::clauses::Clauses;
use super::code::{Code, Compiler, Test};
use super::inverse::Inverse;
use super::oracle::{Lends, Lent};
use super::same::SameRule;
use super::targets::{CompiledTarget, Role};
use crate::diagnostic::{Cause, Fault, Reason, Result, Span};
use crate::ir::{Condition, Expr, ExprKind, Game, GameId, Kind, Name, Order, Pattern, Rule, Slot};
use crate::theory::exact::Whole;
use crate::theory::{Compound, Player};
use crate::value::{Node, Ruleset, RulesetId, Site, Sort, Value};

pub struct CompiledGame {
    pub game: Arc<Game>,
    pub rule_defaults: Defaults,
    pub defaults: Defaults,
    pub tests: Vec<Test>,
    /// How many of the first tests read no position parameter.
    pub steady_tests: usize,
    /// The tests once more, in their smallest parts, if any of those puts the position in order.
    pub conditions: Vec<(Test, Option<Order>)>,
    body: Vec<CompiledRule>,
    pub same: Vec<SameRule>,
    is_partizan: bool,
}

enum CompiledRule {
    Let(Pattern, Code),
    Move(MoveLine),
}

struct MoveLine {
    player: Option<Player>,
    span: Span,
    clauses: Clauses,
    target: CompiledTarget,
    /// The target's.
    place: Span,
    inverse: Option<Box<Inverse>>,
}

/// One binding of a `move` line.
pub struct Move {
    pub line: Span,
    /// Those of its clauses, except `_` and any that a later one hides.
    pub variables: Vec<(Name, Value)>,
    /// The position, or else the call that is none.
    pub target: Result<Value, String>,
}

/// Whose moves are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Movers {
    /// It must make no difference, so a partizan position is refused.
    Impartial,
    Both,
    Only(Player),
}

/// The moves that are wanted. Others may be passed over.
#[derive(Clone, Copy)]
pub enum Only<'a> {
    /// Those that leave one of these heaps.
    Heaps(&'a [Whole]),
    Among(&'a [Among]),
}

impl Evaluator {
    /// Calls `visit` with each option of a position, repeats too, for as long as it returns true.
    /// An option may be a temporary.
    #[inline]
    pub fn each_move<O: Lends>(
        &mut self,
        oracle: &mut O,
        node: Node,
        movers: Movers,
        mut visit: impl FnMut(&mut Self, &mut O, Value) -> Result<bool>,
    ) -> Result<()> {
        self.run_rules(oracle, node, movers, Landing::default(), None, &mut |ev, oracle, _, target| {
            target.map_or(Ok(true), |option| visit(ev, oracle, option))
        })
    }

    /// Calls `visit` with all that the rules try, in their order, for as long as it returns true.
    pub fn each_tried(
        &mut self,
        oracle: Lent,
        node: Node,
        movers: Movers,
        only: Option<Only>,
        mut visit: impl FnMut(Move) -> bool,
    ) -> Result<()> {
        self.run_rules(oracle, node, movers, Landing::spelling(), only, &mut |ev, _, line, target| {
            let mut variables: Vec<(Name, Value)> = vec![];
            for (slot, name) in line.clauses.variables(true).into_iter().filter(|(_, name)| &**name != "_") {
                variables.retain(|(earlier, _)| *earlier != name);
                variables.push((name, ev.heap.keep(ev.slot(slot))?));
            }
            let target = if let Ok(option) = target { Ok(ev.heap.keep(option)?) } else { target };
            Ok(visit(Move { line: line.span, variables, target }))
        })
    }

    /// The one walk over a position's moves.
    #[inline]
    fn run_rules<O: Lends + ?Sized>(
        &mut self,
        oracle: &mut O,
        node: Node,
        movers: Movers,
        mut landing: Landing,
        only: Option<Only>,
        visit: &mut impl FnMut(&mut Self, &mut O, &MoveLine, Result<Value, String>) -> Result<bool>,
    ) -> Result<()> {
        let Site::Rules(ruleset, arguments) = self.heap.site(node) else { return Ok(()) };
        self.limits.tick(4)?;
        let compiled = self.compiled_game(self.heap.ruleset(ruleset).id)?;
        let is_negated = self.heap.ruleset(ruleset).is_negated;
        let passed_over = match movers {
            Movers::Impartial if compiled.is_partizan => return Err(self.needs_impartial(Value::Atom(node))),
            Movers::Only(player) => Some(if is_negated { player } else { player.other() }),
            Movers::Impartial | Movers::Both => None,
        };
        // The rules run as they are written, and each target is negated after.
        let written = if is_negated { self.heap.negated(ruleset)? } else { ruleset };
        let was_in_rules = std::mem::replace(&mut self.is_in_rules, true);
        let (start, mark) = (self.push_ruleset(written), self.heap.mark());
        self.heap.unpack(ruleset, arguments, &mut self.stack);
        let result = self.in_frame(start, compiled.game.frame, |ev| {
            for rule in &compiled.body {
                let goes_on = match rule {
                    CompiledRule::Let(pattern, value) => {
                        value.get(ev, oracle.lend()).and_then(|value| ev.bind(pattern, value)).map(|()| true)
                    }
                    CompiledRule::Move(MoveLine { player: own @ Some(_), .. }) if *own == passed_over => {
                        continue;
                    }
                    CompiledRule::Move(line @ MoveLine { inverse: Some(inverse), .. })
                        if let Some(Only::Heaps(heaps)) = only =>
                    {
                        inverse.each(ev, oracle, heaps, &mut |ev: &mut Self, oracle: &mut O| {
                            let target = ev.target(oracle.lend(), ruleset, line, &mut landing)?;
                            visit(ev, oracle, line, target)
                        })
                    }
                    CompiledRule::Move(line) if let Some(Only::Among(lines)) = only => {
                        let Some(among) = lines.iter().find(|own| own.line == line.span) else { continue };
                        among.each(&line.clauses, ev, oracle, &mut |ev, oracle| {
                            let target = ev.target(oracle.lend(), ruleset, line, &mut landing)?;
                            visit(ev, oracle, line, target)
                        })
                    }
                    CompiledRule::Move(line) => {
                        line.clauses.each(ev, oracle, &mut |ev: &mut Self, oracle: &mut O| {
                            let target = ev.target(oracle.lend(), ruleset, line, &mut landing)?;
                            visit(ev, oracle, line, target)
                        })
                    }
                };
                if !goes_on? {
                    break;
                }
            }
            Ok(())
        });
        self.is_in_rules = was_in_rules;
        self.heap.release(mark);
        result.map_err(|fault| self.offer_list(fault, ruleset)).map_err(|fault| match fault.cause() {
            Cause::Error if fault.wants_notes() => {
                fault.note(format!("at the position {}", self.brief(Value::Atom(node))))
            }
            _ => fault,
        })
    }

    /// The position, or else the call that is none.
    #[inline(always)]
    fn target(
        &mut self,
        oracle: Lent,
        ruleset: RulesetId,
        line: &MoveLine,
        landing: &mut Landing,
    ) -> Result<Result<Value, String>> {
        let target = (line.target)(self, oracle, landing)?;
        let target = match landing.end(target)? {
            Ok(Value::Form(form)) => self.played(form.into())?,
            Ok(target) => self
                .position(oracle, target)
                .map_err(|fault| self.no_target(fault, ruleset, target, line.place))?,
            no_move => return Ok(no_move),
        };
        let &Ruleset { mark, is_negated, .. } = self.heap.ruleset(ruleset);
        let target = if is_negated { self.heap.negative(target)? } else { target };
        let Some(kind) = mark else { return Ok(Ok(target)) };
        self.refuse_empty_heap(target, kind, line.place)?;
        self.heap.recast(target, kind).map(Ok)
    }

    /// Partizan positions combine by `+` alone.
    pub fn refuse_partizan(&self, kind: Compound, pieces: &[Value]) -> Result<()> {
        let is_unfit = |piece: &&Value| kind != Compound::Disjunctive && self.heap.is_partizan(**piece);
        let Some(&piece) = pieces.iter().find(is_unfit) else { return Ok(()) };
        let message =
            format!("{} is partizan, and cannot be in a {} compound", self.brief(piece), kind.name());
        Err(Fault::new(message).hint("partizan positions combine by `+` and `-` alone"))
    }

    #[cold]
    pub fn needs_impartial(&self, position: Value) -> Fault {
        let message = format!("this is only for impartial games, and {} is partizan", self.brief(position));
        Fault::because(Reason::Partizan, message).hint(
            "ask for `value(g)`, `outcome(g)` or `temperature(g)`; for moves name a player, as in \
             `options(g, left)` or `winning(g, right)`",
        )
    }

    #[cold]
    fn no_target(&self, fault: Fault, ruleset: RulesetId, target: Value, place: Span) -> Fault {
        let (source, game) = (self.quote(place), &self.heap.ruleset(ruleset).game);
        let holds_value = game.position.parameters.iter().any(|own| own.kind == Kind::Value);
        let may_be_value = target.sort() == Sort::Number && (holds_value || game.is_partizan());
        match target {
            Value::Ruleset(_) | Value::Family(_) => fault.at(place),
            _ => Fault::new(format!("a move leads to a position, not to {}", target.sort().name()))
                .at(place)
                .label(format!("this is {}", self.brief(target)))
                .hint(if place.in_prelude() {
                    "give positions, such as `nim(1)` for a heap of 1".to_owned()
                } else if may_be_value {
                    let played = format!("`position({source})` for the game with this value");
                    match !holds_value && target.is_whole() && game.position.parameters.len() == 1 {
                        true => format!("write `self({source})`, or {played}"),
                        false => format!("write {played}"),
                    }
                } else if source.starts_with('(') && source.ends_with(')') {
                    format!("write `self{source}`")
                } else {
                    format!("write `self({source})`")
                }),
        }
    }

    pub(super) fn compiled_game(&mut self, id: GameId) -> Result<Arc<CompiledGame>> {
        if let Some(Some(compiled)) = self.games.get(id.0) {
            return Ok(compiled.clone());
        }
        let game = self.definitions.program.games[id.0].clone();
        let compiled = Arc::new(Compiler { ev: self, game: Some(game.clone()) }.rules(game)?);
        self.games.resize(self.definitions.program.games.len(), None);
        Ok(self.games[id.0].insert(compiled).clone())
    }
}

impl Compiler<'_> {
    fn rules(&mut self, game: Arc<Game>) -> Result<CompiledGame> {
        let mut steady: Vec<Slot> = (0..game.first_position_slot()).collect();
        let mut tests = vec![];
        for test in &game.tests {
            tests.push(Test {
                code: self.once(test, is_steady(test, &steady))?,
                what: "`where`",
                span: test.span,
            });
        }
        let steady_tests = game.tests.iter().take_while(|test| is_steady(test, &steady)).count();
        let mut conditions = vec![];
        for Condition { test, order } in game.conditions(&self.ev.definitions.program) {
            conditions.push((self.test(&test, "`where`")?, order));
        }
        let mut body = vec![];
        for rule in game.rules_of_play() {
            body.push(match rule {
                Rule::Let(pattern, value) => {
                    CompiledRule::Let(pattern.clone(), self.body_let(pattern, value, &mut steady)?)
                }
                Rule::Move { player, target, clauses, span } => CompiledRule::Move(MoveLine {
                    player: *player,
                    span: *span,
                    inverse: self.inverse(target, clauses)?.map(Box::new),
                    target: self.target(target, Role::Whole)?,
                    place: target.span,
                    clauses: self.clauses(clauses, false)?,
                }),
                Rule::Same { .. } | Rule::Show(_) => continue,
            });
        }
        let same = self.same_rules(&game, &mut steady)?;
        let rule_defaults = game.rules.as_ref().map_or(Ok(vec![]), |rules| self.defaults(rules))?;
        let defaults = self.defaults(&game.position)?;
        Ok(CompiledGame {
            is_partizan: game.is_partizan(),
            game,
            rule_defaults,
            defaults,
            tests,
            steady_tests,
            conditions,
            body,
            same,
        })
    }

    /// The value of a `let`. If it depends on the ruleset alone, its variables join the `steady` slots.
    pub(super) fn body_let(
        &mut self,
        pattern: &Pattern,
        value: &Expr,
        steady: &mut Vec<Slot>,
    ) -> Result<Code> {
        let is_steady = is_steady(value, steady);
        steady.extend(pattern.variables().iter().map(|(slot, _)| slot).filter(|_| is_steady));
        self.once(value, is_steady)
    }

    /// Work that depends on the ruleset alone is done once for each.
    fn once(&mut self, expr: &Expr, is_steady: bool) -> Result<Code> {
        let (code, place) = (self.expr(expr)?, expr.span.start);
        if !is_steady
            || !expr
                .any(&mut |part| matches!(part.kind, ExprKind::Call { .. } | ExprKind::Comprehension { .. }))
        {
            return Ok(code);
        }
        Ok(Code::run(move |ev, oracle| {
            let key = (ev.slot(Game::SELF), place);
            if let Some(&known) = ev.steady.get(&key) {
                return Ok(known);
            }
            let value = code.get(ev, oracle).and_then(|value| ev.heap.keep(value))?;
            ev.steady.insert(key, value);
            Ok(value)
        }))
    }
}

fn is_steady(expr: &Expr, steady: &[Slot]) -> bool {
    expr.free_slots().iter().all(|slot| steady.contains(slot))
}
