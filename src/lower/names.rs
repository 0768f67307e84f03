//! The top-level names of a session or a used file, and the globals behind them.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::mentions::{Mentions, NameKind, Referent};
use crate::diagnostic::Span;
use crate::ir::{Global, GlobalId, Kind, Meaning, Name, Program};

#[derive(Clone, Default)]
pub(super) struct Names {
    /// In the order of definition.
    pub items: IndexMap<Name, Item>,
    /// The one global of each name that was defined, used or read here. Code reads only these, so
    /// that a later definition reaches it.
    pub globals: FxHashMap<Name, GlobalId>,
}

#[derive(Clone)]
pub(super) enum Item {
    Own(Arc<Described>),
    /// With the path in the `use` that brought it.
    Used(Arc<Described>, Span),
    /// From `use ... as NAME`.
    File(Arc<Members>),
    /// The paths of two `use`s that bring it.
    Ambiguous(Span, Span),
    /// The name of a file that could not be read.
    Unread,
}

pub(super) type Members = IndexMap<Name, Arc<Described>>;

#[derive(Clone)]
pub(super) struct Described {
    pub global: GlobalId,
    pub help: Arc<str>,
    /// The whole definition, and its name.
    pub span: Option<Span>,
    pub name: Option<Span>,
    pub head: Arc<str>,
}

impl Described {
    pub fn referent(&self, program: &Program) -> Referent {
        let kind = NameKind::of(program.resolve(self.global).1);
        let (head, help) = (self.head.clone(), self.help.clone());
        Referent::Global { place: self.name, whole: self.span, kind, head, help }
    }
}

impl Item {
    pub fn described(&self) -> Option<&Arc<Described>> {
        match self {
            Self::Own(described) | Self::Used(described, _) => Some(described),
            _ => None,
        }
    }
}

/// The names that one source sees.
pub(super) struct Namespace<'a> {
    pub library: &'a Names,
    pub earlier: &'a Names,
    /// What this source adds.
    pub layer: Names,
    /// Its `let`s that have not run yet, at the statement being lowered.
    pub pending: FxHashMap<Name, Span>,
    /// What the names of its `let`s meant before.
    pub hidden: FxHashMap<Name, (GlobalId, Meaning)>,
    /// The texts that each of its `let`s can be, if it holds an outcome.
    pub texts: FxHashMap<GlobalId, Vec<Name>>,
    /// Names that a statement with a fault may define.
    pub excused: FxHashSet<Name>,
    /// A file that could not be read may define any name.
    pub excuses_all: bool,
    /// The places whose unknown names follow from a habit that has been reported.
    pub explained: Vec<Span>,
    /// The top-level names that each unknown one may be a misspelling of. While a definition is renamed, all
    /// its uses ask the same.
    pub alike: FxHashMap<Name, Vec<Name>>,
    /// How often a habit has been looked for.
    pub offers: usize,
    /// The parameters of every game, with their words if they are a choice in each.
    pub fields: FxHashMap<Name, Option<Vec<Name>>>,
    pub is_used_file: bool,
    pub mentions: Mentions,
}

impl<'a> Namespace<'a> {
    pub fn new(library: &'a Names, earlier: &'a Names, is_used_file: bool) -> Self {
        let (layer, pending, hidden, texts, excused, explained, alike, fields) = Default::default();
        let (excuses_all, offers) = (false, 0);
        Self {
            library,
            earlier,
            layer,
            pending,
            hidden,
            texts,
            excused,
            excuses_all,
            explained,
            alike,
            offers,
            fields,
            is_used_file,
            mentions: Mentions::default(),
        }
    }

    pub fn learn_fields(&mut self, program: &Program) {
        let lists = program.games.iter().flat_map(|game| game.rules.iter().chain([&game.position]));
        for parameter in lists.flat_map(|list| &list.parameters) {
            match (self.fields.entry(parameter.name.clone()).or_insert(Some(vec![])), &parameter.kind) {
                (Some(all), Kind::Choice(words)) => all.extend_from_slice(words),
                (all, _) => *all = None,
            }
        }
        for words in self.fields.values_mut().flatten() {
            words.sort();
            words.dedup();
        }
    }

    pub fn users(&self, name: &str) -> Option<&Item> {
        self.layer.items.get(name).or_else(|| self.earlier.items.get(name))
    }

    pub fn item(&self, name: &str) -> Option<&Item> {
        self.users(name).or_else(|| self.library.items.get(name))
    }

    pub fn visible(&self) -> impl Iterator<Item = &str> {
        [&self.layer, self.earlier, self.library]
            .into_iter()
            .flat_map(|names| names.items.keys())
            .map(|name| &**name)
    }

    /// This scope's global for the name. If there is none yet, it gets one with this meaning.
    pub fn global(&mut self, name: &Name, meaning: Meaning, program: &mut Program) -> GlobalId {
        let known = self.earlier.globals.get(name).copied();
        let add = || add_global(program, name.clone(), meaning);
        known.unwrap_or_else(|| *self.layer.globals.entry(name.clone()).or_insert_with(add))
    }

    /// Gives the name a meaning, for earlier code too.
    pub fn define(&mut self, name: &Name, meaning: Meaning, program: &mut Program) -> GlobalId {
        let global = self.global(name, meaning, program);
        program.globals[global.0].meaning = meaning;
        global
    }
}

pub(super) fn add_global(program: &mut Program, name: Name, meaning: Meaning) -> GlobalId {
    program.add_global(Global { name, meaning, is_gone: false })
}
