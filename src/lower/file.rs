//! One source from top to bottom: its uses, its definitions, then its statements.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::code::Translator;
use super::mentions::{Inspection, Mentions, NameKind, Use};
use super::names::{Described, Item, Members, Names, Namespace};
use super::{LAST_RESULT, Loader, Scope, definitions, unknown};
use crate::diagnostic::{Cause, Fault, Result, SourceId, Sources, Span, decode};
use crate::ir::{Action, Entry, Meaning, Name, Origin, Program, Statement};
use crate::limits::{Limits, with_stack};
use crate::syntax::tree::{self, StatementKind, Word};
use crate::syntax::{self, excerpt};

/// How long a chain of files that use each other may be.
const MAX_USES: usize = 100;

/// The work on one entry, with the files that it uses.
struct Lowering<'a> {
    scope: &'a Scope,
    program: &'a mut Program,
    sources: &'a mut Sources,
    limits: &'a mut Limits,
    loader: Loader<'a>,
    faults: Vec<Fault>,
    /// The definitions of each file that is finished, by identity.
    finished: FxHashMap<String, Arc<Members>>,
    /// The identities and names of the used files that are not, outermost first.
    open: Vec<(String, String)>,
}

impl Scope {
    /// Checks a file, `-e` or prompt entry, and adds its definitions. After a fault, `program` is of no use.
    pub fn lower(
        &mut self,
        source: SourceId,
        program: &mut Program,
        sources: &mut Sources,
        limits: &mut Limits,
        loader: Loader,
    ) -> Result<Entry, Vec<Fault>> {
        let (faults, finished, open) = Default::default();
        let mut lowering = Lowering { scope: self, program, sources, limits, loader, faults, finished, open };
        let mut names = Namespace::new(&self.library, &self.names, false);
        let statements =
            with_stack(|| lowering.source(source, "", &mut names)).map_err(|limit| vec![limit])?;
        if !lowering.faults.is_empty() {
            return Err(lowering.faults);
        }
        let layer = names.layer;
        for (name, setting) in &mut self.settings {
            let own = layer.items.get(name).and_then(Item::described);
            let own = own.filter(|own| own.span.is_some_and(|span| span.source == source));
            setting.is_used |=
                own.is_some_and(|own| program.globals[own.global.0].meaning == Meaning::Constant);
        }
        let before = |name: &Name| self.names.items.get(name).cloned().zip(self.origins.get(name).copied());
        self.shadowed = layer.items.keys().map(|name| (name.clone(), before(name))).collect();
        self.origins.extend(layer.items.keys().map(|name| (name.clone(), source)));
        self.names.items.extend(layer.items);
        self.names.globals.extend(layer.globals);
        Ok(Entry { statements })
    }

    /// The faults and names of a source, however wrong it is. It leaves its definitions in `program`, to be thrown away.
    pub fn inspect(
        &self,
        source: SourceId,
        program: &mut Program,
        sources: &mut Sources,
        limits: &mut Limits,
        loader: Loader,
    ) -> Inspection {
        let (faults, finished, open) = Default::default();
        let mut lowering = Lowering { scope: self, program, sources, limits, loader, faults, finished, open };
        let mut names = Namespace::new(&self.library, &self.names, false);
        names.mentions = Mentions::of(source);
        let limit = with_stack(|| lowering.source(source, "", &mut names).err());
        let visible = names.visible().flat_map(|name| match names.item(name) {
            Some(Item::File(members)) => members
                .iter()
                .map(|(member, own)| (format!("{name}.{member}"), own.referent(lowering.program)))
                .collect(),
            Some(Item::Own(own) | Item::Used(own, _)) => {
                vec![(name.to_owned(), own.referent(lowering.program))]
            }
            _ => vec![],
        });
        let (visible, faults) = (visible.collect(), lowering.faults.into_iter().chain(limit).collect());
        names.mentions.finish(faults, visible)
    }
}

impl Lowering<'_> {
    /// The statements to run, unless a limit is reached. The session writes `prefix` before the names of this source.
    fn source(&mut self, source: SourceId, prefix: &str, names: &mut Namespace) -> Result<Vec<Statement>> {
        let mut tree = syntax::parse_within(self.sources.text(source), source, self.limits)?;
        names.excused.extend(tree.excused.drain(..));
        let mut faults = vec![];
        let used: Vec<_> = tree
            .statements
            .iter()
            .map(|s| self.bring(s, prefix, names, &mut faults))
            .collect::<Result<_>>()?;
        let mut places = FxHashMap::default();
        let declared: Vec<_> = (tree.statements.iter())
            .map(|statement| {
                faults.extend(self.defined_twice(statement, &mut places));
                self.tick(statement).map(|()| self.declare(statement, prefix, names))
            })
            .collect::<Result<_>>()?;
        names.learn_fields(self.program);
        faults.extend(unknown::syntax_faults(&mut tree, names, self.program, self.sources));
        let mut statements = vec![];
        for ((statement, used), meaning) in tree.statements.iter().zip(used).zip(declared) {
            statements.extend(used);
            names.mentions.statement = Some(statement.span);
            let known = faults.len();
            let mut code = Translator::new(self.program, self.sources, names, &mut faults, statement.span);
            match (&statement.kind, meaning) {
                (StatementKind::Game(game), Some(Meaning::Game(id))) => code.game(game, id),
                (StatementKind::Function(function), Some(Meaning::Function(id))) => {
                    code.function(function, id)
                }
                (StatementKind::Let(pattern, value), _) => {
                    statements.extend(code.constant(pattern, value, self.scope))
                }
                _ => statements.extend(code.action(statement)),
            }
            let is_faulty = code.faults.len() > known || is_unread(statement);
            if is_faulty {
                code.skim(statement.span);
            }
            names.mentions.statements.push((statement.span, is_faulty));
            self.tick(statement)?;
        }
        faults.sort_by_key(|fault| {
            fault.place().filter(|place| place.source == source).map(|place| place.start)
        });
        self.faults.append(&mut faults);
        Ok(statements)
    }

    fn tick(&mut self, &tree::Statement { span, .. }: &tree::Statement) -> Result<()> {
        self.limits.tick(span.bytes().len() as u64).map_err(|fault| fault.at(span))
    }

    fn defined_twice(&self, statement: &tree::Statement, places: &mut FxHashMap<Name, Span>) -> Vec<Fault> {
        let twice = |name: &Word| {
            let first = *places.entry(name.text.clone()).or_insert(name.span);
            // Twice in one pattern is the pattern's own fault.
            (first.start < statement.span.start).then(|| {
                let fault = Fault::new(format!("`{}` is defined twice", name.text)).at(name.span);
                let hint = "a name has one meaning in a file: rename or remove one of the two";
                fault.label("defined again here").also(first, "first defined here").hint(hint)
            })
        };
        defined_by(statement).into_iter().filter_map(twice).collect()
    }

    /// Makes the statement's names known, so that code above it can refer to them.
    fn declare(
        &mut self,
        statement: &tree::Statement,
        prefix: &str,
        names: &mut Namespace,
    ) -> Option<Meaning> {
        let (meaning, head) = match &statement.kind {
            StatementKind::Game(definition) | StatementKind::Function(definition) => {
                let home = names.global(&definition.name.text, Meaning::Constant, self.program);
                let origin = Origin { home, span: statement.span, is_in_used_file: names.is_used_file };
                let meaning = definitions::declare(statement, definition, prefix, origin, self.program);
                (meaning, Some(excerpt(self.sources.snippet(statement.span.to(definition.parameters.span)))))
            }
            StatementKind::Let(..) => (Meaning::Constant, None),
            _ => return None,
        };
        let help =
            syntax::help_above(self.sources.text(statement.span.source), statement.span.start as usize);
        for name in defined_by(statement) {
            if meaning == Meaning::Constant {
                names.pending.insert(name.text.clone(), name.span);
                let before = names.item(&name.text).and_then(Item::described).map(|before| before.global);
                names.hidden.extend(before.map(|global| (name.text.clone(), self.program.resolve(global))));
            }
            let global = names.define(&name.text, meaning, self.program);
            let head = head.clone().unwrap_or_else(|| format!("let {}", name.text));
            let (span, help) = (Some(statement.span), help.as_str().into());
            let described = Described { global, help, span, name: Some(name.span), head: head.into() };
            names.mentions.add(name.span, &name.text, described.referent(self.program));
            names.layer.items.insert(name.text.clone(), Item::Own(described.into()));
        }
        Some(meaning)
    }

    /// Adds the names that a `use` brings, and returns the `let`s to run in its place.
    fn bring(
        &mut self,
        statement: &tree::Statement,
        prefix: &str,
        names: &mut Namespace,
        faults: &mut Vec<Fault>,
    ) -> Result<Vec<Statement>> {
        let StatementKind::Use { path, name } = &statement.kind else { return Ok(vec![]) };
        if let Some(name) = name {
            names.mentions.define(name.span, &name.text, NameKind::File);
        }
        let prefix = name.as_ref().map_or(prefix.to_owned(), |name| format!("{prefix}{}.", name.text));
        let known = self.faults.len();
        let (members, lets) = match self.used_file(path, &prefix) {
            Err(limit) if limit.cause() != Cause::Error => return Err(limit.at(path.span)),
            file => file.map_err(|fault| faults.push(fault.at(path.span))).ok().unzip(),
        };
        names.mentions.uses.push(Use { path: path.clone(), last: self.sources.newest() });
        let is_whole = members.is_some() && self.faults.len() == known;
        match (name, members) {
            (Some(name), Some(members)) if is_whole => {
                for (member, described) in members.iter() {
                    let whole = format!("{}.{member}", name.text).into();
                    names.define(&whole, Meaning::Alias(described.global), self.program);
                }
                names.layer.items.insert(name.text.clone(), Item::File(members));
            }
            (Some(name), _) => drop(names.layer.items.insert(name.text.clone(), Item::Unread)),
            (None, members) => {
                names.excuses_all |= !is_whole;
                for (member, described) in members.iter().flat_map(|members| members.iter()) {
                    self.bring_name(member, described, path.span, names);
                }
            }
        }
        Ok(lets.unwrap_or_default())
    }

    fn bring_name(&mut self, name: &Name, described: &Arc<Described>, path: Span, names: &mut Namespace) {
        let item = match names.layer.items.get(name) {
            None => {
                names.define(name, Meaning::Alias(described.global), self.program);
                Item::Used(described.clone(), path)
            }
            Some(Item::Used(other, first)) if other.global != described.global => {
                Item::Ambiguous(*first, path)
            }
            Some(_) => return,
        };
        names.layer.items.insert(name.clone(), item);
    }

    /// A used file's definitions, and its `let`s unless an earlier `use` has run them.
    fn used_file(&mut self, path: &Word, prefix: &str) -> Result<(Arc<Members>, Vec<Statement>)> {
        let file = (self.loader)(self.sources.name(path.span.source), &path.text)?;
        self.limits.tick(file.bytes.len() as u64)?;
        if let Some(members) = self.finished.get(&file.identity) {
            return Ok((members.clone(), vec![]));
        }
        self.check_chain(&file.identity)?;
        let source = self.sources.add(&file.name, &decode(&file.name, &file.bytes)?)?;
        let earlier = Names::default();
        let mut names = Namespace::new(&self.scope.library, &earlier, true);
        self.open.push((file.identity.clone(), file.name));
        let mut statements = self.source(source, prefix, &mut names)?;
        self.open.pop();
        statements.retain(|statement| matches!(statement.action, Action::Let { .. }));
        let own = |(name, item)| if let Item::Own(described) = item { Some((name, described)) } else { None };
        let members = Arc::new(names.layer.items.into_iter().filter_map(own).collect::<Members>());
        self.finished.insert(file.identity, members.clone());
        Ok((members, statements))
    }

    fn check_chain(&self, identity: &str) -> Result<()> {
        if let Some(at) = self.open.iter().position(|(open, _)| open == identity) {
            let names: Vec<_> = self.open[at..].iter().map(|(_, name)| name.as_str()).collect();
            let fault = match names[..] {
                [only] => Fault::new(format!("{only} uses itself")).hint("remove this `use`"),
                _ => Fault::new(format!("{} uses itself, in a cycle: {} → {0}", names[0], names.join(" → ")))
                    .hint("move what these files share to one that uses none of them"),
            };
            return Err(fault.label("this file is still being read"));
        }
        if self.open.len() >= MAX_USES {
            let fault =
                Fault::new(format!("files use each other too deeply: the limit is a chain of {MAX_USES}"));
            return Err(fault.label("one file too many").hint("use them all from one file"));
        }
        Ok(())
    }
}

fn defined_by(statement: &tree::Statement) -> Vec<&Word> {
    let mut names = match &statement.kind {
        StatementKind::Game(definition) | StatementKind::Function(definition) => vec![&definition.name],
        StatementKind::Let(pattern, _) => pattern.names(),
        StatementKind::Use { name, .. } => name.iter().collect(),
        _ => vec![],
    };
    names.retain(|name| &*name.text != LAST_RESULT);
    names
}

/// Whether the statement, or one in its body, could not be read.
fn is_unread(statement: &tree::Statement) -> bool {
    match &statement.kind {
        StatementKind::Game(definition) | StatementKind::Function(definition) => {
            definition.body.iter().any(is_unread)
        }
        kind => matches!(kind, StatementKind::Broken),
    }
}
