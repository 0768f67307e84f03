//! Syntax tree to IR: names get their meanings, and every mistake that shows without running is found.
//!
//! An entry is lowered into a layer of new names over its [`Scope`], which takes the layer only if
//! there was no fault.

mod backward;
mod calls;
mod clauses;
mod code;
mod definitions;
mod expressions;
mod file;
mod lent;
mod mentions;
mod names;
mod query;
mod skim;
#[cfg(test)]
mod tests;
mod unknown;

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

pub use self::mentions::{Inspection, Mention, NameKind, Referent};
use self::names::{Described, Item, Names, add_global};
pub use self::query::{Queried, Query};
use crate::diagnostic::{Fault, Result, SourceId, Sources, Span, composed};
use crate::ir::{Builtin, Entry, Global, GlobalId, Meaning, Name, Program};
use crate::limits::Limits;

/// A file that a `use` names.
pub struct File {
    /// As shown in diagnostics, and the base of relative paths.
    pub name: String,
    /// The same for the same file, however its path is written.
    pub identity: String,
    pub bytes: Vec<u8>,
}

/// Reads a file, given the name of the using source and the path as written.
pub type Loader<'a> = &'a dyn Fn(&str, &str) -> Result<File>;

/// The user's names, with the prelude's and the built-ins behind them.
#[derive(Clone, Default)]
pub struct Scope {
    library: Arc<Names>,
    names: Names,
    settings: IndexMap<Name, Setting>,
    /// The entry that defined or brought each of the names.
    origins: IndexMap<Name, SourceId>,
    /// The names of the last entry, with the items and origins that they had before it.
    shadowed: Vec<(Name, Option<(Item, SourceId)>)>,
}

#[derive(Clone, Copy)]
struct Setting {
    expression: SourceId,
    is_used: bool,
}

/// What a name means, for help and completion.
#[derive(Clone, Debug)]
pub struct About {
    pub name: Name,
    /// Never an alias.
    pub meaning: Meaning,
    /// The global that has this meaning.
    pub global: GlobalId,
    /// Its `##` lines.
    pub help: String,
    /// The whole definition.
    pub span: Option<Span>,
    /// Such as `game nim(n)`.
    pub head: String,
    /// Whether the user defined it, here or in a used file.
    pub is_users: bool,
}

/// The name under which the last result is read.
const LAST_RESULT: &str = "_";

impl Scope {
    /// An empty scope over the prelude in `sources`, and the prelude's `let`s.
    pub fn with_prelude(program: &mut Program, sources: &Sources) -> Result<(Scope, Entry), Vec<Fault>> {
        let builtins = builtins(program);
        let mut prelude = Scope { library: Arc::new(builtins.clone()), ..Scope::default() };
        let no_files = |_: &str, _: &str| Err(Fault::new("the prelude uses no files"));
        let limits = &mut Limits::none();
        let entry = prelude.lower(SourceId::PRELUDE, program, &mut sources.clone(), limits, &no_files)?;
        let mut library = Names::default();
        let is_public = |item: &Item| item.described().is_some_and(|described| !described.help.is_empty());
        library.items.extend(prelude.names.items.into_iter().filter(|(_, item)| is_public(item)));
        for (name, item) in builtins.items {
            library.items.entry(name).or_insert(item);
        }
        Ok((Scope { library: Arc::new(library), ..Scope::default() }, entry))
    }

    /// A scope with none of the user's names.
    pub fn apart(&self) -> Self {
        Self { library: self.library.clone(), ..Self::default() }
    }

    /// Gives the names of those `let`s of the last entry that did not run what they had before.
    pub fn take_back(&mut self, has_not_run: impl Fn(GlobalId) -> bool, program: &mut Program) {
        let mut unknown = FxHashSet::default();
        for (name, before) in std::mem::take(&mut self.shadowed) {
            let Some(Item::Own(own)) = self.names.items.get(&name) else { continue };
            if !has_not_run(own.global) {
                continue;
            }
            if let Some((item, origin)) = before {
                self.names.items.insert(name.clone(), item);
                self.origins.insert(name, origin);
                continue;
            }
            if let Some(builtin) = self.library.items.get(&name).and_then(Item::described) {
                program.globals[own.global.0].meaning = Meaning::Alias(builtin.global);
            }
            unknown.insert(name);
        }
        self.names.items.retain(|name, _| !unknown.contains(name));
    }

    /// Takes away the names that came from these entries, and returns their globals. For earlier code,
    /// each is the built-in of that name again, or else an error to read.
    pub fn retract(&mut self, is_gone: impl Fn(SourceId) -> bool, program: &mut Program) -> Vec<GlobalId> {
        let origins = &self.origins;
        let is_gone = |name: &str| origins.get(name).is_some_and(|&origin| is_gone(origin));
        self.names.items.retain(|name, _| !is_gone(name));
        let gone = self.names.globals.iter().filter(|(name, _)| name.split('.').next().is_some_and(is_gone));
        gone.map(|(name, &global)| {
            let hidden = self.library.items.get(name).and_then(Item::described);
            let successor = hidden.map(|described| described.global).unwrap_or_else(|| {
                program.add_global(Global { name: name.clone(), meaning: Meaning::Constant, is_gone: true })
            });
            program.globals[global.0].meaning = Meaning::Alias(successor);
            global
        })
        .collect()
    }

    /// From now on, a top-level `let` of this name in an entry takes this expression.
    pub fn set(&mut self, name: &str, expression: SourceId) {
        self.settings.insert(composed(name).into(), Setting { expression, is_used: false });
    }

    /// Each name given to [`Self::set`], with its expression.
    pub fn settings(&self) -> impl Iterator<Item = (&str, SourceId)> {
        self.settings.iter().map(|(name, setting)| (&**name, setting.expression))
    }

    /// The names given to [`Self::set`] that no `let` has had so far.
    pub fn unused_settings(&self) -> Vec<String> {
        let unused = self.settings.iter().filter(|(_, setting)| !setting.is_used);
        unused.map(|(name, _)| name.to_string()).collect()
    }

    /// The constant that `_` reads.
    pub fn last_result(&mut self, program: &mut Program) -> GlobalId {
        let add = || add_global(program, LAST_RESULT.into(), Meaning::Constant);
        *self.names.globals.entry(LAST_RESULT.into()).or_insert_with(add)
    }

    /// The same with its name, if there has been a result.
    pub fn last_result_so_far(&self) -> Option<(Name, GlobalId)> {
        self.names.globals.get_key_value(LAST_RESULT).map(|(name, &global)| (name.clone(), global))
    }

    /// What a name, or `file.name`, means here.
    pub fn lookup(&self, name: &str, program: &Program) -> Option<About> {
        let name = &*composed(name);
        let (first, member) =
            name.split_once('.').map_or((name, None), |(file, member)| (file, Some(member)));
        let users = self.names.items.get(first);
        let described = match (users.or_else(|| self.library.items.get(first))?, member) {
            (Item::File(members), Some(member)) => members.get(member)?,
            (item, None) => item.described()?,
            _ => return None,
        };
        Some(about(name.into(), described, users.is_some(), program))
    }

    /// The user's definitions, without those of used files.
    pub fn own_names(&self, program: &Program) -> impl Iterator<Item = About> {
        self.names.items.iter().filter_map(|(name, item)| match item {
            Item::Own(described) => Some(about(name.clone(), described, true, program)),
            _ => None,
        })
    }

    /// The entries that have defined or brought names, in order.
    pub fn origins(&self) -> BTreeSet<SourceId> {
        self.origins.values().copied().collect()
    }

    /// Whether the `use` with this path, and this name after `as`, still brings anything.
    pub fn is_in_use(&self, path: Span, name: Option<&str>) -> bool {
        self.names.items.iter().any(|(own, item)| match item {
            Item::File(_) => name == Some(own) && self.origins.get(own) == Some(&path.source),
            Item::Used(_, used) => *used == path,
            _ => false,
        })
    }

    /// A scope in which only these names count as the user's, each with the global that takes the place of its own.
    pub fn only(&self, names: &IndexSet<Name>, mut instead: impl FnMut(GlobalId) -> GlobalId) -> Self {
        let mut library = Names::clone(&self.library);
        library.items.extend(self.names.items.clone());
        let mut moved =
            |own: &Arc<Described>| Arc::new(Described { global: instead(own.global), ..(**own).clone() });
        let mut own = Names::default();
        for name in names.iter().map(|name| name.split('.').next().unwrap_or(name)) {
            let item = match library.items.shift_remove(name) {
                Some(Item::Own(described) | Item::Used(described, _)) => Item::Own(moved(&described)),
                Some(Item::File(members)) => Item::File(Arc::new(
                    members.iter().map(|(name, own)| (name.clone(), moved(own))).collect(),
                )),
                _ => continue,
            };
            own.items.insert(name.into(), item);
        }
        Self { library: Arc::new(library), names: own, ..Self::default() }
    }

    /// All that is visible: the user's names, those of used files, the prelude's and the built-ins.
    pub fn names(&self, program: &Program) -> Vec<About> {
        let (mut own, mut used) = (vec![], vec![]);
        let users = |name, described: &Described| about(name, described, true, program);
        for (name, item) in &self.names.items {
            match item {
                Item::Own(described) => own.push(users(name.clone(), described)),
                Item::Used(described, _) => used.push(users(name.clone(), described)),
                Item::File(members) => used
                    .extend(members.iter().map(|(member, it)| users(format!("{name}.{member}").into(), it))),
                Item::Ambiguous(..) | Item::Unread => {}
            }
        }
        let library = self.library.items.iter().filter(|(name, _)| !self.names.items.contains_key(*name));
        let library =
            library.filter_map(|(name, item)| Some(about(name.clone(), item.described()?, false, program)));
        own.into_iter().chain(used).chain(library).collect()
    }
}

fn about(name: Name, described: &Described, is_users: bool, program: &Program) -> About {
    let Described { global, span, .. } = *described;
    let (help, head) = (described.help.to_string(), described.head.to_string());
    let (global, meaning) = program.resolve(global);
    About { name, meaning, global, help, span, head, is_users }
}

fn builtins(program: &mut Program) -> Names {
    let functions = Builtin::ALL.iter().map(|&b| (b.name(), Meaning::Builtin(b), b.usage(), b.help()));
    let ended = "The game that has ended. Where a position is needed, `0` stands for it.";
    let mut names = Names::default();
    for (name, meaning, head, help) in functions.chain([("empty", Meaning::Empty, "empty", ended)]) {
        let global = add_global(program, name.into(), meaning);
        let described = Described { global, help: help.into(), span: None, name: None, head: head.into() };
        names.items.insert(name.into(), Item::Own(described.into()));
    }
    names
}
