//! Whether something is unchanged from one file to the other, with all that it reads.
//!
//! Code is compared by its structure, without places and the names of variables; a constant by its
//! value. Two definitions that stand in the same place are taken to be alike until their turn comes.

use std::mem::{discriminant, take};

use rustc_hash::{FxHashMap, FxHashSet};

use super::version::{Defined, Version};
use crate::diagnostic::Result;
use crate::ir::{
    Argument, Clause, Expr, ExprKind, Function, Game, GlobalId, Name, Pattern, Rule, Signature, Slot,
};
use crate::limits::with_stack;
use crate::solve::Solving;
use crate::value::{RulesetId, Value};

pub struct Likeness<'a> {
    solving: &'a Solving<'a>,
    versions: &'a [Version; 2],
    paired: FxHashSet<[Defined; 2]>,
    waiting: Vec<[Defined; 2]>,
    /// From each side to the other. `==` tells two copies of a game or function apart, so each has one partner.
    partners: [FxHashMap<Defined, Defined>; 2],
    seen: FxHashSet<[Value; 2]>,
    /// The games whose code is being compared.
    own: Option<[&'a Game; 2]>,
    /// In the code that is being compared, each variable's place on the other side, which a `show` line may have shifted.
    slots: FxHashMap<Slot, Slot>,
    /// Whether a report was passed over.
    has_report: bool,
    /// The names of fields and arguments whose place is known only when the code runs.
    spoken: FxHashSet<Name>,
    /// The names of parameters that the other side does not have in that place.
    renamed: FxHashSet<Name>,
    work: u64,
}

/// Whether `start` holds, and all the definitions that it has come upon are alike.
pub fn is_unchanged(
    solving: &mut Solving,
    versions: &[Version; 2],
    start: impl FnOnce(&mut Likeness) -> bool,
) -> Result<bool> {
    let mut likeness = Likeness::new(solving, versions);
    let is_alike = start(&mut likeness) && !likeness.has_report && likeness.finish();
    let work = likeness.work;
    solving.limits.tick(work).map(|()| is_alike)
}

/// Whether the values are equal but for the code of the games, functions and reports in them.
pub fn have_one_form(solving: &mut Solving, versions: &[Version; 2], [a, b]: [Value; 2]) -> Result<bool> {
    let mut likeness = Likeness::new(solving, versions);
    let (is_alike, work) = (likeness.values(a, b), likeness.work);
    solving.limits.tick(work).map(|()| is_alike)
}

impl<'a> Likeness<'a> {
    fn new(solving: &'a Solving<'a>, versions: &'a [Version; 2]) -> Self {
        let (paired, waiting, partners, seen, own, has_report, spoken, renamed, work) = Default::default();
        Self {
            solving,
            versions,
            paired,
            waiting,
            partners,
            seen,
            own,
            slots: FxHashMap::default(),
            has_report,
            spoken,
            renamed,
            work,
        }
    }

    fn finish(&mut self) -> bool {
        let program = &self.solving.definitions.program;
        while let Some(pair) = self.waiting.pop() {
            self.own = None;
            self.slots.clear();
            let is_alike = match pair {
                [Defined::Game(a), Defined::Game(b)] => self.games(&program.games[a.0], &program.games[b.0]),
                [Defined::Function(a), Defined::Function(b)] => {
                    self.functions(&program.functions[a.0], &program.functions[b.0])
                }
                [Defined::Constant(a), Defined::Constant(b)] => self.constants(a, b),
                _ => false,
            };
            if !is_alike {
                return false;
            }
        }
        self.spoken.is_disjoint(&self.renamed)
    }

    fn definitions(&mut self, a: Defined, b: Defined) -> bool {
        self.waiting.extend((a != b && self.paired.insert([a, b])).then_some([a, b]));
        let games = &self.solving.definitions.program.games;
        match (a, b) {
            (Defined::Constant(_), _) => true,
            // Positions are sorted by the names of their games.
            (Defined::Game(a), Defined::Game(b)) if games[a.0].name != games[b.0].name => false,
            _ => *self.partners[0].entry(a).or_insert(b) == b && *self.partners[1].entry(b).or_insert(a) == a,
        }
    }

    fn games(&mut self, a: &'a Game, b: &'a Game) -> bool {
        self.own = Some([a, b]);
        self.all(a.rules.as_slice(), b.rules.as_slice(), Self::signatures)
            && self.signatures(&a.position, &b.position)
            && self.all(&a.tests, &b.tests, Self::exprs)
            && self.all(&lines(a), &lines(b), |this, a, b| match (a, b) {
                (Rule::Let(p, a), Rule::Let(q, b)) => this.patterns(p, q) && this.exprs(a, b),
                (Rule::Move { player: a, .. }, Rule::Move { player: b, .. }) if a != b => false,
                (Rule::Move { target: a, clauses: p, .. }, Rule::Move { target: b, clauses: q, .. })
                | (Rule::Same { target: a, clauses: p, .. }, Rule::Same { target: b, clauses: q, .. }) => {
                    this.clauses(p, q) && this.exprs(a, b)
                }
                _ => false,
            })
    }

    fn functions(&mut self, a: &'a Function, b: &'a Function) -> bool {
        self.signatures(&a.signature, &b.signature)
            && self.all(&a.lets, &b.lets, |this, (p, a), (q, b)| this.patterns(p, q) && this.exprs(a, b))
            && self.exprs(&a.result, &b.result)
    }

    /// A report cannot be looked into, so one is unchanged if the `let` that made it is.
    fn constants(&mut self, a: GlobalId, b: GlobalId) -> bool {
        let values = self.solving.definitions.constant(a).zip(self.solving.definitions.constant(b));
        let origins = self.versions[0].origin(a).zip(self.versions[1].origin(b));
        values.is_some_and(|(a, b)| self.values(a, b))
            && (!take(&mut self.has_report)
                || origins
                    .is_some_and(|((p, a, i), (q, b, j))| i == j && self.patterns(p, q) && self.exprs(a, b)))
    }

    fn signatures(&mut self, a: &'a Signature, b: &'a Signature) -> bool {
        a.semicolon == b.semicolon
            && self.all(&a.parameters, &b.parameters, |this, a, b| {
                this.renamed.extend([&a.name, &b.name].into_iter().filter(|_| a.name != b.name).cloned());
                a.kind == b.kind && this.all(a.default.as_slice(), b.default.as_slice(), Self::exprs)
            })
    }

    pub fn clauses(&mut self, a: &[Clause], b: &[Clause]) -> bool {
        self.binders(a, b) && self.all(a, b, |this, a, b| this.exprs(a.expr(), b.expr()))
    }

    pub fn exprs(&mut self, a: &Expr, b: &Expr) -> bool {
        self.work += 1;
        self.tops(a, b)
            && with_stack(|| self.all(&a.children(), &b.children(), |this, a, b| this.exprs(a, b)))
    }

    /// The two expressions without their children.
    fn tops(&mut self, a: &Expr, b: &Expr) -> bool {
        use ExprKind::*;
        let program = &self.solving.definitions.program;
        if let [Some(a), Some(b)] = [a, b].map(|expr| Defined::named_by(expr, program)) {
            return self.definitions(a, b);
        }
        match (&a.kind, &b.kind) {
            (Number(a), Number(b)) => a == b,
            (Big(a), Big(b)) => a == b,
            (Bool(a), Bool(b)) => a == b,
            (Text(a), Text(b)) => a == b,
            (Local(a), Local(b)) => self.slots.get(a).unwrap_or(a) == b,
            (Global(a), Global(b)) => program.resolve(*a) == program.resolve(*b),
            (Binary(a, ..), Binary(b, ..)) => a == b,
            (Range { inclusive: a, .. }, Range { inclusive: b, .. }) => a == b,
            (Slice { from: p, inclusive: a, .. }, Slice { from: q, inclusive: b, .. }) => {
                a == b && p.is_some() == q.is_some()
            }
            (Compare { rest: a, ambiguous: p, .. }, Compare { rest: b, ambiguous: q, .. }) => {
                p.is_some() == q.is_some() && self.all(a, b, |_, a, b| a.0 == b.0)
            }
            (Comprehension { clauses: a, .. }, Comprehension { clauses: b, .. }) => self.binders(a, b),
            (Survey { kind: f, names: m, clauses: a, .. }, Survey { kind: g, names: n, clauses: b, .. }) => {
                f == g && m == n && self.binders(a, b)
            }
            (Field { name: a, .. }, Field { name: b, .. }) => self.words(a, b),
            (Call { callee: f, arguments: a }, Call { callee: g, arguments: b }) => {
                let lists = [self.parameters(f, 0), self.parameters(g, 1)];
                self.all(a, b, |this, a, b| this.labels(lists, a, b)) && self.files([f, g], a)
            }
            (Inf | List(_) | Set(_) | Map(_) | Negate(_) | Not(_) | And(..) | Or(..), _)
            | (If { .. } | As { .. } | Index { .. }, _) => discriminant(&a.kind) == discriminant(&b.kind),
            _ => false,
        }
    }

    /// Whether two calls with these arguments get the same data, if they read a file. Each has its own folder.
    fn files(&self, callees: [&Expr; 2], arguments: &[Argument]) -> bool {
        let definitions = &self.solving.definitions;
        if !matches!(callees[0].kind, ExprKind::Global(global) if definitions.program.reads_files(global)) {
            return true;
        }
        let names = |path| callees.map(|callee| definitions.sources.beside(callee.span.source, path));
        let [old, new] = names("");
        old == new
            || matches!(arguments, [Argument { name: None, value: Expr { kind: ExprKind::Text(path), .. }, .. }, ..]
                if self.solving.reports.have_one_content(self.solving, names(path)))
    }

    fn labels(&mut self, lists: [Option<&Signature>; 2], a: &Argument, b: &Argument) -> bool {
        let place = |list: &Signature, name: &Name| list.parameters.iter().position(|p| p.name == *name);
        match (&a.name, &b.name, lists) {
            (Some(a), Some(b), [Some(first), Some(second)]) => place(first, a) == place(second, b),
            (Some(a), Some(b), _) => self.words(a, b),
            (a, b, _) => a == b,
        }
    }

    fn words(&mut self, a: &Name, b: &Name) -> bool {
        self.spoken.insert(a.clone());
        a == b
    }

    /// The parameters of a callee that is known without running anything.
    fn parameters(&self, callee: &Expr, side: usize) -> Option<&'a Signature> {
        let program = &self.solving.definitions.program;
        let game = |expr| match Defined::named_by(expr, program)? {
            Defined::Game(id) => Some(&*program.games[id.0]),
            _ => None,
        };
        match (&callee.kind, Defined::named_by(callee, program)) {
            (ExprKind::Local(Game::SELF), _) => Some(&self.own?[side].position),
            (ExprKind::Call { callee, .. }, _) => game(callee).map(|family| &family.position),
            (_, Some(Defined::Function(id))) => Some(&program.functions[id.0].signature),
            _ => game(callee).map(|game| game.rules.as_ref().unwrap_or(&game.position)),
        }
    }

    /// Both are kept.
    pub fn values(&mut self, a: Value, b: Value) -> bool {
        self.work += 1;
        a == b || !self.seen.insert([a, b]) || with_stack(|| self.insides(a, b))
    }

    fn insides(&mut self, a: Value, b: Value) -> bool {
        let heap = &self.solving.heap;
        let items =
            |this: &mut Self, a: &[Value], b: &[Value]| this.all(a, b, |this, &a, &b| this.values(a, b));
        match (a, b) {
            (Value::List(a), Value::List(b))
            | (Value::Set(a), Value::Set(b))
            | (Value::Map(a), Value::Map(b)) => items(self, heap.items(a), heap.items(b)),
            (Value::Compound(p), Value::Compound(q)) => {
                p.kind() == q.kind() && items(self, &heap.sorted_items(p), &heap.sorted_items(q))
            }
            (Value::Atom(_), Value::Atom(_)) => (heap.parts(a).zip(heap.parts(b)))
                .is_some_and(|((p, a), (q, b))| self.rulesets(p, q) && items(self, &a, &b)),
            (Value::Ruleset(a), Value::Ruleset(b)) => self.rulesets(a, b),
            (Value::Family(a), Value::Family(b)) => self.definitions(Defined::Game(a), Defined::Game(b)),
            (Value::Function(a), Value::Function(b)) => {
                self.definitions(Defined::Function(a), Defined::Function(b))
            }
            (Value::Report(_), Value::Report(_)) => {
                self.has_report = true;
                true
            }
            _ => false,
        }
    }

    fn rulesets(&mut self, a: RulesetId, b: RulesetId) -> bool {
        let [a, b] = [a, b].map(|id| self.solving.heap.ruleset(id));
        (a.mark, a.is_negated) == (b.mark, b.is_negated)
            && self.definitions(Defined::Game(a.id), Defined::Game(b.id))
            && self.values(a.arguments, b.arguments)
    }

    fn all<'i, T>(&mut self, a: &'i [T], b: &'i [T], test: impl Fn(&mut Self, &'i T, &'i T) -> bool) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| test(self, a, b))
    }

    /// The clauses without their expressions.
    fn binders(&mut self, a: &[Clause], b: &[Clause]) -> bool {
        self.all(a, b, |this, a, b| {
            discriminant(a) == discriminant(b)
                && a.pattern().zip(b.pattern()).is_none_or(|(a, b)| this.patterns(a, b))
        })
    }

    fn patterns(&mut self, a: &Pattern, b: &Pattern) -> bool {
        match (a, b) {
            (Pattern::Name(a, _), Pattern::Name(b, _)) => {
                self.slots.insert(*a, *b).is_none_or(|known| known == *b)
            }
            (Pattern::List(a, _), Pattern::List(b, _)) => self.all(a, b, Self::patterns),
            _ => false,
        }
    }
}

/// A picture is no part of play, so the `show` line and the `let`s that only it reads are left out.
fn lines(game: &Game) -> Vec<&Rule> {
    [game.rules_of_play(), game.rules_for(|rule| matches!(rule, Rule::Same { .. }))].concat()
}
