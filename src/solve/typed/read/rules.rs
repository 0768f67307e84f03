//! A ruleset's lines and targets, with those of the rulesets that its moves lead to.

use std::sync::Arc;

use super::reader::{Halt, Member, Reader, Reading, branch, unfit};
use crate::ir::{Argument, Binary, Builtin, Expr, ExprKind, Game, Rule};
use crate::solve::Solving;
use crate::solve::attempt::Attempt;
use crate::solve::typed::store::Store;
use crate::solve::typed::term::{Piece, Register, Symbol, Term, UNUSED};
use crate::solve::typed::types::{LARGEST_TYPE, Type};
use crate::theory::{Compound, Player};
use crate::value::{Ruleset, RulesetId, Value};

/// So many rulesets can share a table.
const MOST_MEMBERS: usize = 64;

/// Rulesets that are closed under moves.
pub struct Read {
    pub bodies: Vec<Body>,
    /// The one kind of compound that their moves make.
    pub compound: Option<Compound>,
    /// With the constants.
    pub store: Store,
    pub registers: usize,
}

/// Each term reads the position's arguments from the registers from the given one on.
pub struct Body {
    pub member: Member,
    pub game: Arc<Game>,
    pub moves: (Register, Term),
    /// Those of each player, if they differ.
    pub turns: Option<[(Register, Term); 2]>,
    pub domain: Option<(Register, Term)>,
    /// Each `same` line, those that spell a compound first, and how many those are.
    pub same: Vec<(Register, Term)>,
    pub splitting_lines: usize,
}

/// What a part of a target stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Whole,
    Component,
}

/// Reads the rulesets until their moves widen no type, and lead to no other.
pub fn read(solving: &mut Solving, members: Vec<Member>) -> Attempt<Read> {
    let mut reader = Reader::new(solving, members);
    loop {
        let members = reader.members.clone();
        reader.registers = UNUSED + 1;
        let mut bodies: Vec<_> = match members.iter().map(|member| reader.body(member)).collect() {
            Ok(bodies) => bodies,
            Err(Halt::Obstacle(obstacle)) => return Err(obstacle),
            Err(Halt::Fails) => unreachable!("each routine is a branch"),
        };
        if reader.members == members {
            // These may be placement games.
            let may_place = |ty: &Type| matches!(ty, Type::Set(_) | Type::Board);
            for Body { member, .. } in &mut bodies[1..] {
                member.is_foreign |= !member.leads_on && member.types.iter().any(may_place);
            }
            let Reader { compound, store, registers, .. } = reader;
            return Ok(Read { bodies, compound, store, registers });
        }
    }
}

impl Reader<'_, '_> {
    fn body(&mut self, member: &Member) -> Reading<Body> {
        let game = self.solving.heap.ruleset(member.ruleset).game.clone();
        let rules = if member.is_foreign { &[] } else { &game.body[..] };
        let is_move = |rule: &Rule| matches!(rule, Rule::Let(..) | Rule::Move { .. });
        let moves = self.routine(member, |this| this.lines(rules.iter().filter(|rule| is_move(rule))))?;
        let mut turn = |player: Player| {
            let is_open =
                |rule: &&Rule| !matches!(rule, Rule::Move { player: Some(own), .. } if *own != player);
            self.routine(member, |this| this.lines(rules.iter().filter(|rule| is_move(rule)).filter(is_open)))
        };
        let turns = if game.is_partizan() { Some([turn(Player::Left)?, turn(Player::Right)?]) } else { None };
        let tests = |this: &mut Self| {
            Ok(Term::All(game.tests.iter().map(|test| branch(this.truth(test))).collect::<Reading<_>>()?))
        };
        let domain = (!game.tests.is_empty()).then(|| self.routine(member, tests)).transpose()?;
        let (mut same, mut splitting_lines) = (vec![], 0);
        for line in rules {
            let Rule::Same { target, .. } = line else { continue };
            let is_splitting = self.solving.definitions.program.spells_compound(target);
            // No search goes to a negative.
            if !matches!(target.kind, ExprKind::Negate(_))
                && (!is_splitting || self.solving.heap.ruleset(member.ruleset).mark.is_none())
            {
                let lines = |this: &mut Self| this.lines(game.rules_for(|rule| std::ptr::eq(rule, line)));
                same.insert(
                    if is_splitting { splitting_lines } else { same.len() },
                    self.routine(member, lines)?,
                );
                splitting_lines += usize::from(is_splitting);
            }
        }
        Ok(Body { member: member.clone(), game, moves, turns, domain, same, splitting_lines })
    }

    fn routine(
        &mut self,
        member: &Member,
        read: impl FnOnce(&mut Self) -> Reading<Term>,
    ) -> Reading<(Register, Term)> {
        let first = self.registers;
        let term = self.in_game(member.ruleset, |this, game| {
            for (slot, ty) in (game.first_position_slot()..).zip(&member.types) {
                this.frame[slot] = Symbol::Varying(Term::Register(this.register()).typed(ty.clone()));
            }
            read(this)
        });
        Ok((first, branch(term)?))
    }

    /// Runs `work` in the ruleset's frame, which has `self` and the rule arguments.
    fn in_game<T>(
        &mut self,
        ruleset: RulesetId,
        work: impl FnOnce(&mut Self, &Game) -> Reading<T>,
    ) -> Reading<T> {
        let Ruleset { game, arguments, .. } = self.solving.heap.ruleset(ruleset).clone();
        let first = [Value::Ruleset(ruleset)].into_iter().chain(self.solving.heap.iter(arguments)).collect();
        self.in_frame(first, game.frame, |this| work(this, &game))
    }

    fn lines<'r>(&mut self, rules: impl IntoIterator<Item = &'r Rule>) -> Reading<Term> {
        let mut lines = vec![];
        for rule in rules {
            match rule {
                Rule::Let(pattern, value) => {
                    let mut steps = vec![];
                    let bound = self.symbol(value).and_then(|symbol| self.bind(pattern, symbol, &mut steps));
                    bound.map_err(|halt| halt.at(value))?;
                    lines.extend((!steps.is_empty()).then(|| Term::TRUE.after(steps)));
                }
                Rule::Move { target, clauses, .. } | Rule::Same { target, clauses, .. } => {
                    lines.push(self.clauses(clauses, true, &mut |this| {
                        Ok(Term::Offer(Box::new(this.target(target, Role::Whole)?)))
                    })?)
                }
                Rule::Show(_) => {}
            }
        }
        Ok(Term::All(lines))
    }

    /// The term that gives the target's pieces.
    fn target(&mut self, expr: &Expr, role: Role) -> Reading<Term> {
        self.spend(16)?;
        let term = match &expr.kind {
            ExprKind::If { test, then, otherwise } => match self.truth(test)? {
                Term::Word(truth) => self.target(if truth != 0 { then } else { otherwise }, role),
                test => {
                    Ok(test.choose(branch(self.target(then, role))?, branch(self.target(otherwise, role))?))
                }
            },
            ExprKind::Binary(operator, left, right) if let Some(kind) = operator.compound() => {
                self.compound(kind).and_then(|()| self.components_of([&**left, right]))
            }
            ExprKind::Binary(Binary::Multiply, ..) | ExprKind::As { .. } => unfit("is no plain compound"),
            ExprKind::Call { callee, arguments } => self.called_target(callee, arguments, role, expr),
            _ => self.ended(expr),
        };
        term.map_err(|halt| halt.at(expr))
    }

    fn ended(&mut self, expr: &Expr) -> Reading<Term> {
        match self.constant(expr)? {
            Some(Value::EMPTY | Value::Int(0)) => {
                Ok(Term::Piece(Piece { ruleset: None, arguments: vec![], is_component: false }))
            }
            _ => unfit("is no call of a ruleset"),
        }
    }

    /// Notes that the moves make this kind of compound.
    fn compound(&mut self, kind: Compound) -> Reading<()> {
        if self.members.iter().any(|member| self.solving.heap.ruleset(member.ruleset).mark.is_some()) {
            return unfit("is a compound that `as` plays in another way");
        }
        if *self.compound.get_or_insert(kind) == kind {
            Ok(())
        } else {
            unfit("is a second kind of compound")
        }
    }

    fn components_of<'e>(&mut self, targets: impl IntoIterator<Item = &'e Expr>) -> Reading<Term> {
        targets
            .into_iter()
            .map(|target| self.target(target, Role::Component))
            .collect::<Reading<_>>()
            .map(Term::All)
    }

    /// The list that `sum` or `compound` takes.
    fn listed_components(&mut self, list: &Expr) -> Reading<Term> {
        match &list.kind {
            ExprKind::List(items) => self.components_of(items),
            ExprKind::Comprehension { item, clauses } => {
                self.clauses(clauses, true, &mut |this| this.target(item, Role::Component))
            }
            _ => unfit("has components that are not written out"),
        }
    }

    fn called_target(
        &mut self,
        callee: &Expr,
        arguments: &[Argument],
        role: Role,
        call: &Expr,
    ) -> Reading<Term> {
        let is_plain = arguments.iter().all(|argument| argument.name.is_none());
        match (self.solving.definitions.program.builtin(callee), arguments) {
            (Some(Builtin::Sum), [list]) if is_plain => {
                self.compound(Compound::Disjunctive).and_then(|()| self.listed_components(&list.value))
            }
            (Some(Builtin::Sum), [_, _, ..]) if is_plain => {
                self.compound(Compound::Disjunctive)?;
                self.components_of(arguments.iter().map(|argument| &argument.value))
            }
            // Within another, a compound of no components would be one that has ended.
            (Some(Builtin::Compound), [kind, list])
                if is_plain
                    && role == Role::Whole
                    && let Symbol::Known(Value::Text(kind)) = self.symbol(&kind.value)?
                    && let Some(kind) = Compound::named(&self.solving.heap.string(kind)) =>
            {
                self.compound(kind).and_then(|()| self.listed_components(&list.value))
            }
            (None, _) if let Symbol::Known(Value::Ruleset(ruleset)) = self.symbol(callee)? => {
                self.piece(ruleset, matches!(callee.kind, ExprKind::Local(Game::SELF)), arguments, role)
            }
            _ => self.ended(call),
        }
    }

    fn piece(
        &mut self,
        ruleset: RulesetId,
        is_self: bool,
        arguments: &[Argument],
        role: Role,
    ) -> Reading<Term> {
        let (game, mut steps) = (self.solving.heap.ruleset(ruleset).game.clone(), vec![]);
        let name = if is_self { "self" } else { &game.name };
        let given = self.given(name, &game.position, arguments)?;
        let arguments = self.in_game(ruleset, |this, game| {
            let (first, count) = (game.first_position_slot(), given.len());
            this.pass(name, &game.position, given, first, &mut steps)?;
            (first..first + count)
                .map(|slot| this.typed(this.frame[slot].clone()))
                .collect::<Reading<Vec<_>>>()
        });
        // A list for a heap is a sum of heaps, and no error.
        let arguments = match arguments {
            Err(Halt::Fails) if !is_self && game.position.takes_heaps() => {
                return unfit("may be a sum of heaps");
            }
            arguments => arguments?,
        };
        let index = self.member_of(ruleset)?;
        let mut converted = vec![];
        for (place, argument) in arguments.into_iter().enumerate() {
            let ty =
                self.members[index].types[place].join(&argument.ty).filter(|ty| ty.size() <= LARGEST_TYPE);
            let Some(ty) = ty else { return unfit("gives a parameter values of no one type") };
            self.members[index].types[place] = ty.clone();
            converted.push(self.convert(argument, &ty)?.typed(ty));
        }
        let piece =
            Piece { ruleset: Some(index), arguments: converted, is_component: role == Role::Component };
        Ok(Term::Piece(piece).after(steps))
    }

    /// The ruleset's place among the members, which it joins if it is new.
    fn member_of(&mut self, ruleset: RulesetId) -> Reading<usize> {
        let is_running = |member: &&mut Member| matches!(self.frame[Game::SELF], Symbol::Known(Value::Ruleset(own)) if own == member.ruleset);
        self.members
            .iter_mut()
            .filter(is_running)
            .for_each(|member| member.leads_on |= member.ruleset != ruleset);
        if let Some(index) = self.members.iter().position(|member| member.ruleset == ruleset) {
            return Ok(index);
        }
        let is_marked = |ruleset| self.solving.heap.ruleset(ruleset).mark.is_some();
        if is_marked(ruleset) || is_marked(self.members[0].ruleset) {
            return unfit("leaves a ruleset that is marked by `as`, or enters one");
        }
        let is_foreign = self.solving.shape(ruleset)?.is_some();
        if self.members.len() == MOST_MEMBERS {
            return unfit("leads to too many rulesets");
        }
        let types = vec![Type::Never; self.solving.heap.ruleset(ruleset).game.position.parameters.len()];
        self.members.push(Member { ruleset, types, leads_on: false, is_foreign });
        Ok(self.members.len() - 1)
    }
}
