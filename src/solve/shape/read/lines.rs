//! The statements of each member, as lines. Each way in which a target can come out is a line of its own.

use std::rc::Rc;

use super::reader::{MOST_LINES, Member, Reader};
use super::symbol::{Symbol, sides};
use crate::ir::{Clause, Pattern, Rule};
use crate::solve::Solving;
use crate::solve::attempt::{Attempt, unfit};
use crate::solve::shape::merge::merge;
use crate::solve::shape::rules::Rules;
use crate::solve::shape::term::Term;
use crate::solve::shape::variant::Part;
use crate::theory::Compound;
use crate::value::{RulesetId, Value};

/// The rules of one variant, and of all that its moves lead to.
pub fn read(solving: &mut Solving, ruleset: RulesetId, variant: &[Part], horizon: i64) -> Attempt<Rules> {
    let span = solving.heap.ruleset(ruleset).game.origin.span;
    let (mut reader, mut all) = (Reader::new(solving, span, horizon), vec![]);
    reader.member(ruleset, variant.to_vec())?;
    while let Some(member) = reader.members.get(all.len()).cloned() {
        reader.moves_of(&member)?;
        let Some(rules) = Rules::new(&member.nats, member.domain.clone(), std::mem::take(&mut reader.lines))
        else {
            return unfit("`where` gives an `int` parameter no lower bound");
        };
        all.push(rules);
    }
    if reader.has_horizon && all.len() > 1 {
        return unfit("a test is more than arithmetic, in rules that lead to another game");
    }
    let rules = merge(all, &mut reader.solving.limits)?;
    let (is_abridged, is_bounded) =
        (rules.is_abridged || reader.is_abridged, rules.is_bounded || reader.is_bounded);
    Ok(Rules { is_abridged, is_bounded, horizon: reader.has_horizon.then_some(horizon), ..rules })
}

/// One way in which a target can come out.
#[derive(Clone, Default)]
struct Branch {
    tests: Vec<Term>,
    /// Each with the index of its member.
    pieces: Vec<Option<(usize, Vec<Term>)>>,
    kind: Option<Compound>,
    /// The heaps that `as` moves into a kind of compound which an empty one would end.
    recast: Vec<Term>,
}

impl Branch {
    /// The work of copying it, which shares its terms.
    fn size(&self) -> u64 {
        (self.tests.len() + 2 * self.pieces.len()) as u64
    }
}

impl Reader<'_, '_> {
    pub fn moves_of(&mut self, member: &Rc<Member>) -> Attempt<()> {
        (self.frame, self.own) = (member.frame.clone(), Some(member.clone()));
        let game = self.solving.heap.ruleset(member.ruleset).game.clone();
        if game.is_partizan() || self.solving.heap.ruleset(member.ruleset).is_negated {
            return unfit("tells the players apart");
        }
        game.rules_of_play().into_iter().try_for_each(|rule| self.rule(rule))
    }

    fn rule(&mut self, rule: &Rule) -> Attempt<()> {
        match rule {
            Rule::Move { target, clauses, span, .. } => {
                self.span = *span;
                self.clauses(clauses, &mut |this| {
                    this.note_binding(clauses);
                    let branches = this.target(target).and_then(|target| this.branches(&target));
                    let branches = branches.map_err(|obstacle| obstacle.at(target.span))?;
                    branches.into_iter().try_for_each(|branch| this.finish(branch))
                })
            }
            // It is evaluated even where no move reads it.
            Rule::Let(pattern, value) => {
                self.span = value.span;
                self.read(value).and_then(|symbol| self.bind(pattern, symbol))?;
                self.dead_end(0).map(|()| self.steps.clear())
            }
            Rule::Same { .. } | Rule::Show(_) => Ok(()),
        }
    }

    fn note_binding(&mut self, clauses: &[Clause]) {
        let Some(proof) = &mut self.proof else { return };
        let patterns =
            clauses.iter().filter(|own| matches!(own, Clause::For(..))).filter_map(Clause::pattern);
        let bound = |(slot, _)| match &self.frame[slot] {
            &Symbol::Known(value) => Some((slot, Ok(value))),
            Symbol::Number(term) => Some((slot, Err(term.clone()))),
            _ => None,
        };
        proof.binding = patterns.flat_map(Pattern::variables).filter_map(bound).collect();
    }

    /// A move with two readings makes the line fail, so that the evaluator refuses it in both engines.
    fn finish(&mut self, Branch { tests, pieces, kind, recast }: Branch) -> Attempt<()> {
        let height = self.steps.len();
        tests.iter().for_each(|test| self.test(test));
        let at = |tests: &[Term], numbers: &[Term]| {
            Vec::from_iter(tests.iter().map(|test| test.at_target(numbers)))
        };
        let (mut doubts, mut naturals) = (vec![], vec![]);
        for (member, numbers) in pieces.iter().flatten() {
            doubts.extend(self.members[*member].doubts.iter().map(|tests| at(tests, numbers)));
            naturals
                .extend(kind.iter().flat_map(|_| self.natural_items(*member)).map(|index| &numbers[index]));
        }
        for heap in recast {
            let are_positions = pieces
                .iter()
                .flatten()
                .flat_map(|(own, numbers)| at(&self.members[*own].is_position, numbers));
            doubts.push([heap.is_zero()].into_iter().chain(are_positions).collect());
        }
        for number in
            pieces.iter().flatten().flat_map(|(_, numbers)| numbers).filter(|_| !naturals.is_empty())
        {
            self.need(number)?;
        }
        naturals.into_iter().for_each(|number| self.test(&number.clone().non_negative()));
        doubts.into_iter().try_for_each(|doubt| self.forbid(doubt))?;
        let numbered =
            |(member, numbers): (usize, Vec<Term>)| [vec![Term::Number(member as i64)], numbers].concat();
        let mut pieces: Vec<_> = pieces.into_iter().map(|piece| piece.map(numbered)).collect();
        pieces.resize(pieces.len().max(1), None);
        self.push_line(&self.steps.clone(), &pieces, kind)?;
        self.steps.truncate(height);
        Ok(())
    }

    fn branches(&mut self, target: &Symbol) -> Attempt<Vec<Branch>> {
        let only = |piece| Branch { pieces: vec![piece], ..Branch::default() };
        match target {
            Symbol::Known(Value::Int(0) | Value::EMPTY) => Ok(vec![only(None)]),
            Symbol::Known(position) => self.spelled_out(*position).and_then(|own| self.branches(&own)),
            Symbol::Failed => Ok(vec![Branch { tests: vec![Term::Fail], ..only(None) }]),
            Symbol::Position(member, numbers) => Ok(vec![only(Some((*member, numbers.clone())))]),
            Symbol::Either(test, both) => {
                let mut all = vec![];
                for (test, side) in sides(test.clone(), both.each_ref()) {
                    let branches = self.branches(side)?;
                    self.spend(branches.iter().map(Branch::size).sum())?;
                    let guarded =
                        |own: Branch| Branch { tests: [vec![test.clone()], own.tests].concat(), ..own };
                    all.extend(branches.into_iter().map(guarded));
                }
                Ok(all)
            }
            Symbol::Compound(kind, pieces) => self.compound(*kind, pieces),
            _ => unfit("is no position"),
        }
    }

    fn compound(&mut self, kind: Compound, pieces: &[Symbol]) -> Attempt<Vec<Branch>> {
        let is_recast = self.mark().is_some_and(|mark| mark != kind && mark.is_short());
        let kind = Some(self.mark().unwrap_or(kind));
        let mut all = vec![Branch { kind, ..Branch::default() }];
        for piece in pieces {
            let mut branches = self.branches(piece)?;
            if branches.iter().any(|branch| branch.kind.is_some() && branch.kind != kind)
                || all.len() * branches.len() > MOST_LINES
            {
                return unfit("nests one compound in another");
            }
            let [before, added] = [&all, &branches].map(|part| part.iter().map(Branch::size).sum::<u64>());
            self.spend(before * branches.len() as u64 + added * all.len() as u64)?;
            let is_heap =
                |own: usize| self.members[own].variant == [Part::Number] && self.members[own].nats[0];
            for branch in branches.iter_mut().filter(|_| is_recast) {
                let heaps = branch.pieces.iter().flatten().filter(|(member, _)| is_heap(*member));
                branch.recast = heaps.map(|(_, numbers)| numbers[0].clone()).collect();
            }
            let join = |a: &Branch, b: &Branch| Branch {
                tests: [&a.tests[..], &b.tests].concat(),
                pieces: [&a.pieces[..], &b.pieces].concat(),
                kind,
                recast: [&a.recast[..], &b.recast].concat(),
            };
            all = all.iter().flat_map(|a| branches.iter().map(|b| join(a, b))).collect();
        }
        Ok(all)
    }
}
