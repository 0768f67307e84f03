//! Rulesets, positions and compounds.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::heap::too_large;
use super::index::{Index, Key, MOST_OWNERS};
use super::{Heap, Value};
use crate::diagnostic::Result;
use crate::ir::{Game, GameId, Name};
use crate::limits::Limits;
use crate::theory::Compound;

/// An interned position. Nodes are numbered in the order in which they are met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node(pub usize);

impl Node {
    pub const EMPTY: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RulesetId(pub usize);

#[derive(Clone, Debug)]
pub struct Ruleset {
    pub id: GameId,
    pub game: Arc<Game>,
    /// The list of the rule arguments.
    pub arguments: Value,
    /// How its compounds are played, after `as`.
    pub mark: Option<Compound>,
}

/// What a node stands for.
#[derive(Clone, Copy, Debug)]
pub enum Site {
    /// A position of a ruleset, with its one argument, or else the list of them.
    Rules(RulesetId, Value),
    /// A bare game tree, which the solver has made.
    Tree,
    Compound(super::Slice),
}

/// Stands in place of a ruleset's number in a tree or a compound.
const NO_RULES: u32 = u32::MAX;

pub(super) struct Positions {
    owners: Vec<u32>,
    arguments: Vec<Value>,
    known: Index,
    /// The next table, and how many nodes it has, where a limit has stopped its making.
    unfinished: Option<(Index, usize)>,
    rulesets: Vec<Ruleset>,
    known_rulesets: FxHashMap<(GameId, Value, Option<Compound>), RulesetId>,
    aliases: FxHashMap<(GameId, Value), Name>,
}

impl Default for Positions {
    fn default() -> Self {
        let mut positions = Self {
            owners: vec![],
            arguments: vec![],
            known: Index::default(),
            unfinished: None,
            rulesets: vec![],
            known_rulesets: FxHashMap::default(),
            aliases: FxHashMap::default(),
        };
        // The tree without options is `Node::EMPTY`.
        if let Some(nothing) = super::Packed::new(&[]) {
            positions.intern(&mut Limits::default(), NO_RULES, Value::Packed(nothing)).ok();
        }
        positions
    }
}

impl Positions {
    #[inline]
    fn intern(&mut self, limits: &mut Limits, owner: u32, arguments: Value) -> Result<Node> {
        self.find(owner, arguments).map_or_else(|| self.add(limits, owner, arguments), Ok)
    }

    #[inline(always)]
    fn find(&self, owner: u32, arguments: Value) -> Option<Node> {
        self.known.find(Key::new(owner, arguments))
    }

    fn add(&mut self, limits: &mut Limits, owner: u32, arguments: Value) -> Result<Node> {
        let node = u32::try_from(self.owners.len() + 1).map_err(|_| too_large())? - 1;
        if self.owners.len() >= self.known.room() {
            return self.rehash(limits, owner, arguments);
        }
        self.owners.push(owner);
        self.arguments.push(arguments);
        self.known.insert(Key::new(owner, arguments), node);
        Ok(Node(node as usize))
    }

    /// Reading the nodes in order is much quicker than letting the table grow by itself, and the
    /// old table can go first. If a limit stops this, there is no table, and the next node carries it on.
    #[cold]
    #[inline(never)]
    fn rehash(&mut self, limits: &mut Limits, owner: u32, arguments: Value) -> Result<Node> {
        self.known = Index::default();
        let (known, done) = match &mut self.unfinished {
            Some(unfinished) => unfinished,
            None => {
                let room = 16.max(self.owners.len() * 3 / 2);
                limits.reserve(room as u64, Index::COST, "the table of positions")?;
                self.unfinished.insert((Index::with_room(room), 0))
            }
        };
        for (&owner, &arguments) in self.owners[*done..].iter().zip(&self.arguments[*done..]) {
            limits.tick(1)?;
            known.insert(Key::new(owner, arguments), *done as u32);
            *done += 1;
        }
        (self.known, self.unfinished) = (std::mem::take(known), None);
        self.intern(limits, owner, arguments)
    }

    pub fn counts(&self) -> (usize, usize) {
        (self.owners.len(), self.rulesets.len())
    }

    pub fn truncate(&mut self, nodes: usize, rulesets: usize) {
        self.owners.truncate(nodes);
        self.owners.shrink_to_fit();
        self.arguments.truncate(nodes);
        self.arguments.shrink_to_fit();
        (self.known, self.unfinished) = (Index::default(), None);
        self.rulesets.truncate(rulesets);
        self.known_rulesets.retain(|_, id| id.0 < rulesets);
    }
}

impl Heap {
    /// The ruleset's number, and whether it is new.
    pub fn intern_ruleset(&mut self, mut ruleset: Ruleset) -> Result<(RulesetId, bool)> {
        ruleset.arguments = self.keep(ruleset.arguments)?;
        let Positions { rulesets, known_rulesets, .. } = &mut self.positions;
        let next =
            Some(rulesets.len()).filter(|&next| next < MOST_OWNERS).map(RulesetId).ok_or_else(too_large)?;
        let id = *known_rulesets.entry((ruleset.id, ruleset.arguments, ruleset.mark)).or_insert(next);
        rulesets.extend((id == next).then_some(ruleset));
        Ok((id, id == next))
    }

    #[inline]
    pub fn ruleset(&self, id: RulesetId) -> &Ruleset {
        &self.positions.rulesets[id.0]
    }

    /// Gives a member of a family a name of its own, under which it prints and sorts.
    pub fn set_alias(&mut self, id: RulesetId, name: Name) {
        let ruleset = self.ruleset(id);
        self.positions.aliases.insert((ruleset.id, ruleset.arguments), name);
    }

    pub fn alias(&self, id: RulesetId) -> Option<&Name> {
        let ruleset = self.ruleset(id);
        self.positions.aliases.get(&(ruleset.id, ruleset.arguments))
    }

    /// The position with these arguments, which the caller has checked.
    #[inline]
    pub fn atom(&mut self, ruleset: RulesetId, arguments: &[Value]) -> Result<Value> {
        let arguments = self.bundle(arguments)?;
        self.bundled_atom(ruleset, arguments)
    }

    #[inline]
    pub fn bundled_atom(&mut self, ruleset: RulesetId, arguments: Value) -> Result<Value> {
        self.positions.intern(&mut self.limits, ruleset.0 as u32, arguments).map(Value::Atom)
    }

    /// The position with these bundled arguments, if it has been met.
    #[inline(always)]
    pub fn known_atom(&self, ruleset: RulesetId, arguments: Value) -> Option<Node> {
        self.positions.find(ruleset.0 as u32, arguments)
    }

    /// Makes it quick to find the positions with these bundled arguments next.
    #[inline(always)]
    pub fn warm(&self, ruleset: RulesetId, arguments: impl Iterator<Item = Value>) {
        self.positions.known.warm(arguments.map(|arguments| Key::new(ruleset.0 as u32, arguments)));
    }

    /// A position's arguments as one kept value.
    #[inline(always)]
    pub fn bundle(&mut self, arguments: &[Value]) -> Result<Value> {
        let arguments = if let [only] = arguments { *only } else { self.list(arguments)? };
        self.keep(arguments)
    }

    /// The game tree with these options, which are trees, ascending and without repeats.
    pub fn tree(&mut self, options: impl IntoIterator<Item = Node>) -> Result<Node> {
        let list = self.numbers(options.into_iter().map(|node| node.0 as i64))?;
        let list = self.keep(list)?;
        self.positions.intern(&mut self.limits, NO_RULES, list)
    }

    /// The options of a game tree, ascending.
    pub fn branches(&self, tree: Node) -> impl Iterator<Item = Node> + '_ {
        self.iter(self.positions.arguments[tree.0]).filter_map(|option| Some(Node(option.int()? as usize)))
    }

    #[inline]
    pub fn node(&mut self, position: Value) -> Result<Node> {
        if let Value::Atom(node) = position {
            return Ok(node);
        }
        let compound = self.keep(position)?;
        self.positions.intern(&mut self.limits, NO_RULES, compound)
    }

    pub fn node_count(&self) -> usize {
        self.positions.owners.len()
    }

    #[inline]
    pub fn site(&self, node: Node) -> Site {
        match (self.positions.owners[node.0], self.positions.arguments[node.0]) {
            (NO_RULES, Value::Compound(pieces)) => Site::Compound(pieces),
            (NO_RULES, _) => Site::Tree,
            (owner, arguments) => Site::Rules(RulesetId(owner as usize), arguments),
        }
    }

    pub fn position(&self, node: Node) -> Value {
        if let Site::Compound(pieces) = self.site(node) { Value::Compound(pieces) } else { Value::Atom(node) }
    }

    /// The ruleset and arguments of a position that is neither a compound nor `empty`.
    pub fn parts(&self, position: Value) -> Option<(RulesetId, Vec<Value>)> {
        let Value::Atom(node) = position else { return None };
        let Site::Rules(ruleset, arguments) = self.site(node) else { return None };
        let mut all = vec![];
        self.unpack(ruleset, arguments, &mut all);
        Some((ruleset, all))
    }

    /// Appends the arguments that a [`Site::Rules`] holds.
    #[inline]
    pub fn unpack(&self, ruleset: RulesetId, arguments: Value, to: &mut Vec<Value>) {
        match self.ruleset(ruleset).game.position.parameters.len() {
            1 => to.push(arguments),
            _ => to.extend(self.iter(arguments)),
        }
    }

    /// The positions played together. Its pieces are kept in an order that is quick to find, which
    /// is not the order in which they are shown.
    pub fn compound(&mut self, kind: Compound, pieces: &[Value]) -> Result<Value> {
        if let [only] = pieces {
            return Ok(*only);
        }
        let start = self.mark();
        for &piece in pieces {
            match piece {
                Value::Compound(inner) if inner.kind() == kind => {
                    self.limits.reserve(
                        inner.len() as u64,
                        size_of::<Value>(),
                        "the pieces of a compound",
                    )?;
                    for index in 0..inner.len() {
                        self.scratch.push(self.items(inner)[index]);
                    }
                }
                _ => {
                    let piece = self.keep(piece)?;
                    self.scratch.push(piece);
                }
            }
        }
        let pieces = &mut self.scratch[start..];
        pieces.sort_unstable_by_key(|piece| match *piece {
            Value::Atom(node) => (None, node),
            other => (other.slice(), Node::EMPTY),
        });
        if pieces.last().is_none_or(|&last| last == Value::EMPTY) {
            return Ok(Value::EMPTY);
        }
        Ok(Value::Compound(self.pushed_since(start)?.played(kind)))
    }

    /// A compound's components in the order of `sort`; otherwise the position alone, unless it is `empty`.
    pub fn pieces(&self, position: Value) -> Vec<Value> {
        let mut pieces = match position {
            Value::Compound(pieces) => self.items(pieces).to_vec(),
            Value::EMPTY => vec![],
            atom => vec![atom],
        };
        self.sort(&mut pieces);
        pieces
    }

    pub fn marked(&mut self, id: RulesetId, kind: Compound) -> Result<RulesetId> {
        if self.ruleset(id).mark == Some(kind) {
            return Ok(id);
        }
        Ok(self.intern_ruleset(Ruleset { mark: Some(kind), ..self.ruleset(id).clone() })?.0)
    }

    /// `position as kind`.
    pub fn recast(&mut self, position: Value, kind: Compound) -> Result<Value> {
        match position {
            Value::Atom(node) => match self.site(node) {
                Site::Rules(ruleset, arguments) => {
                    let marked = self.marked(ruleset, kind)?;
                    if marked == ruleset {
                        return Ok(position);
                    }
                    self.positions.intern(&mut self.limits, marked.0 as u32, arguments).map(Value::Atom)
                }
                _ => Ok(position),
            },
            Value::Compound(pieces) => {
                self.limits.tick(pieces.len() as u64)?;
                let (mut pieces, mut done) = (self.items(pieces).to_vec(), 0);
                while let Some(&piece) = pieces.get(done) {
                    if let Value::Compound(inner) = piece {
                        // A part may be shared, so this can grow far past the compound itself.
                        self.limits.tick(inner.len() as u64)?;
                        pieces.swap_remove(done);
                        pieces.extend(self.items(inner));
                    } else {
                        pieces[done] = self.recast(piece, kind)?;
                        done += 1;
                    }
                }
                self.compound(kind, &pieces)
            }
            other => Ok(other),
        }
    }
}
