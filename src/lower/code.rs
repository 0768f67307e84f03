//! The code of one top-level statement: its frame, and what each name in it means.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::LAST_RESULT;
use super::mentions::{NameKind, Referent};
use super::names::{Item, Members, Namespace, add_global};
use crate::diagnostic::{Fault, Sources, Span};
use crate::ir::{ExprKind, Game, GameId, Kind, Meaning, Name, Program, Slot};
use crate::syntax::excerpt;
use crate::syntax::tree::{self, Word};

pub(super) struct Translator<'a, 'n> {
    pub program: &'a mut Program,
    pub sources: &'a Sources,
    pub names: &'a mut Namespace<'n>,
    pub faults: &'a mut Vec<Fault>,
    /// The innermost statement.
    pub statement: Span,
    /// The game or function being defined.
    pub owner: Option<(Name, Meaning)>,
    /// The game that `self` is, in its body.
    pub ruleset: Option<GameId>,
    /// The kind of each slot, as far as it is known.
    pub frame: Vec<Kind>,
    /// The slots of each visible name and where each is bound, innermost last, and the names in the order of binding.
    locals: FxHashMap<Name, Vec<(Slot, Span)>>,
    bound: Vec<Name>,
    /// The `if` clauses being lowered, innermost last.
    pub filters: Vec<Filter>,
    /// Whether the innermost call goes through a variable.
    pub is_indirect: bool,
}

/// An `if` clause, which must not read a name that only a later clause binds.
pub(super) struct Filter {
    pub span: Span,
    /// The slots from here on are bound within its sequence of clauses.
    pub first: Slot,
    /// The last clause of that sequence to bind each name, and its keyword.
    pub binders: Rc<FxHashMap<Name, (&'static str, Span)>>,
}

/// Stands in for an expression with a fault; such code never runs.
pub(super) const FAULTY: ExprKind = ExprKind::Inf;

impl<'a, 'n> Translator<'a, 'n> {
    pub fn new(
        program: &'a mut Program,
        sources: &'a Sources,
        names: &'a mut Namespace<'n>,
        faults: &'a mut Vec<Fault>,
        statement: Span,
    ) -> Self {
        let (owner, ruleset, frame, locals, bound, filters, is_indirect) = Default::default();
        Self {
            program,
            sources,
            names,
            faults,
            statement,
            owner,
            ruleset,
            frame,
            locals,
            bound,
            filters,
            is_indirect,
        }
    }

    /// Gives the name a new slot. No name bound since the slot `group` may be the same.
    pub fn bind(&mut self, name: &Word, kind: Kind, group: Slot) -> Slot {
        self.frame.push(kind);
        self.bind_to(self.frame.len() - 1, name, group, NameKind::Variable);
        self.frame.len() - 1
    }

    pub fn bind_to(&mut self, slot: Slot, name: &Word, group: Slot, kind: NameKind) {
        self.names.mentions.define(name.span, &name.text, kind);
        if self.local(&name.text).is_some_and(|slot| slot >= group) && &*name.text != LAST_RESULT {
            let fault = Fault::new(format!("the name `{}` is given twice", name.text)).at(name.span);
            self.faults.push(
                fault.label("the second").hint("rename one; `_` stands for a value that is not needed"),
            );
        }
        self.locals.entry(name.text.clone()).or_default().push((slot, name.span));
        self.bound.push(name.text.clone());
    }

    /// Runs `work`, and then forgets the names that it bound.
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.bound.len();
        let result = work(self);
        for name in self.bound.drain(outer..) {
            self.locals.get_mut(&name).and_then(Vec::pop);
        }
        result
    }

    /// Whether this code runs in its entry and never again, so that it meets only what is known now.
    pub fn is_run_at_once(&self) -> bool {
        self.owner.is_none()
    }

    pub fn local(&self, name: &str) -> Option<Slot> {
        self.locals.get(name)?.last().map(|&(slot, _)| slot)
    }

    /// What the name stands for here, for a front end.
    pub fn referent(&self, name: &str) -> Referent {
        if let Some(&(_, place)) = self.locals.get(name).and_then(|slots| slots.last()) {
            return Referent::Place(place);
        }
        let Namespace { layer, earlier, library, pending, hidden, .. } = &*self.names;
        let item = match self.is_run_at_once() && pending.contains_key(name) && hidden.contains_key(name) {
            true => earlier.items.get(name).or_else(|| library.items.get(name)),
            false => self.names.item(name),
        };
        match item {
            Some(Item::Own(described) | Item::Used(described, _)) => described.referent(self.program),
            // That of this source is found when all its mentions are known.
            Some(Item::File(_)) if !layer.items.contains_key(name) => Referent::Global {
                place: None,
                whole: None,
                kind: NameKind::File,
                head: "".into(),
                help: "".into(),
            },
            _ => Referent::Unknown,
        }
    }

    pub fn mention(&mut self, name: &str, span: Span) {
        if self.names.mentions.are_wanted() {
            self.names.mentions.add(span, name, self.referent(name));
        }
    }

    pub fn locals(&self) -> impl Iterator<Item = &str> {
        self.bound.iter().map(|name| &**name)
    }

    /// Whether the name is a `let`, a parameter or a clause variable of the user's.
    pub fn is_variable(&self, name: &str) -> bool {
        let global = self.names.users(name).and_then(Item::described).map(|described| described.global);
        self.local(name).is_some() || global.is_some_and(|id| self.program.resolve(id).1 == Meaning::Constant)
    }

    pub fn name(&mut self, name: &Name, span: Span) -> ExprKind {
        self.mention(name, span);
        if let Some(fault) = self.read_too_early(name, span) {
            return self.refuse(fault);
        }
        match (self.local(name), &self.owner) {
            _ if &**name == LAST_RESULT => self.last_result(name, span),
            (Some(slot), _) => ExprKind::Local(slot),
            (None, None) if self.names.pending.contains_key(name) => self.pending(name, span),
            (None, _) => self.global(name, span),
        }
    }

    fn global(&mut self, name: &Name, span: Span) -> ExprKind {
        let fault = match self.names.item(name) {
            Some(Item::Own(described) | Item::Used(described, _)) => {
                let alias = Meaning::Alias(described.global);
                return ExprKind::Global(self.names.global(name, alias, self.program));
            }
            Some(Item::Ambiguous(first, second)) => {
                let (first, second) = (self.quote(*first), self.quote(*second));
                let fault = Fault::new(format!("`{name}` is ambiguous: both {first} and {second} define it"));
                fault
                    .label("which one?")
                    .hint(format!("write `use {second} as other`, and then `other.{name}`"))
            }
            Some(Item::File(members)) => {
                let example = members.keys().next().map_or("name", |member| member);
                let fault = Fault::new(format!("`{name}` is a used file, not a value")).label("a file");
                fault.hint(format!("name one of its definitions, as in `{name}.{example}`"))
            }
            Some(Item::Unread) => return FAULTY,
            None => return self.unknown(name, span),
        };
        self.refuse(fault.at(span))
    }

    /// A name whose `let` is this statement or a later one.
    fn pending(&mut self, name: &Name, span: Span) -> ExprKind {
        let definition = self.names.pending[name];
        let is_own = definition.start < self.statement.end;
        match self.names.hidden.get(name) {
            Some(&(global, Meaning::Constant)) => ExprKind::Global(global),
            // In `let primes = primes(100)`, the name can only mean what it meant before.
            Some(&(_, meaning @ (Meaning::Function(_) | Meaning::Game(_)))) if is_own => {
                ExprKind::Global(add_global(self.program, name.clone(), meaning))
            }
            Some(&(global, _)) if is_own => ExprKind::Global(global),
            _ => {
                let fault = Fault::new(format!("`{name}` is read before its `let` has run")).at(span);
                let written = self.quote(self.statement);
                let hint = if !is_own {
                    format!("move `let {name} = ...` above this statement")
                } else if written.contains(" in ") && !written.contains(" for ") {
                    "a `let` has no `in`: end it with a newline or `;`".to_owned()
                } else {
                    format!("a `let` cannot use its own value; for recursion, write `fn {name}(n) = ...`")
                };
                self.refuse(fault.label("has no value yet").also(definition, "defined here").hint(hint))
            }
        }
    }

    fn last_result(&mut self, name: &Name, span: Span) -> ExprKind {
        let fault = if self.local(name).is_some() {
            Fault::new("`_` stands for a value that is not needed, and cannot be read")
                .hint("give the variable a name")
        } else if self.owner.is_some() || self.names.is_used_file {
            let fault = Fault::new("`_`, the last result, cannot be read in a definition");
            fault.hint("keep it first, with `let previous = _`")
        } else {
            return ExprKind::Global(self.names.global(name, Meaning::Constant, self.program));
        };
        self.refuse(fault.at(span).label("has no value here"))
    }

    pub fn ruleset(&mut self, span: Span) -> ExprKind {
        if self.ruleset.is_some() {
            return ExprKind::Local(Game::SELF);
        }
        let fault = Fault::new("`self` has a meaning only in the body of a game")
            .at(span)
            .label("outside a game's body");
        self.refuse(fault.hint(match &self.owner {
            Some((name, Meaning::Function(_))) => {
                format!(
                    "a function calls itself by its name, `{name}`; a game can pass it `self` as an argument"
                )
            }
            Some(_) => "`where` tests and defaults read only the parameters".to_owned(),
            None => "write the game's name".to_owned(),
        }))
    }

    /// The used file that `expr` names, with that name.
    pub fn file<'e>(&self, expr: &'e tree::Expr) -> Option<(&'e Name, Arc<Members>)> {
        let name = expr.name().filter(|name| self.local(name).is_none())?;
        if let Item::File(members) = self.names.item(name)? { Some((name, members.clone())) } else { None }
    }

    /// What the expression names, if it is a name or `file.name` and no local variable.
    pub fn meaning(&self, expr: &tree::Expr) -> Option<Meaning> {
        let global = match &expr.kind {
            tree::ExprKind::Name(name) if self.local(name).is_none() => {
                if self.owner.is_none() && self.names.pending.contains_key(name) {
                    return self.names.hidden.get(name).map(|&(_, meaning)| meaning);
                }
                self.names.item(name)?.described()?.global
            }
            tree::ExprKind::Field(of, member) => self.file(of)?.1.get(&member.text)?.global,
            _ => return None,
        };
        Some(self.program.resolve(global).1)
    }

    pub fn refuse(&mut self, fault: Fault) -> ExprKind {
        self.faults.push(fault);
        FAULTY
    }

    /// Says to write `new`, which is made of quotes, for `old`. It is no fix if they leave anything out.
    pub fn rewrite(&self, fault: Fault, old: Span, new: String) -> Fault {
        let is_whole = self.quote(old).split_whitespace().eq(self.sources.snippet(old).split_whitespace());
        fault.hint(format!("write `{new}`")).fix(old, is_whole.then_some(new))
    }

    pub fn quote(&self, span: Span) -> String {
        excerpt(self.sources.snippet(span))
    }
}
