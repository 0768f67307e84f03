//! The rulesets and positions that have been met, each under its number.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Value;
use super::handle::{Node, Packed, RulesetId, too_large};
use super::index::{Index, Key};
use crate::diagnostic::Result;
use crate::ir::{Game, GameId, Name};
use crate::limits::Limits;
use crate::theory::Compound;

#[derive(Clone, Debug)]
pub struct Ruleset {
    pub id: GameId,
    pub game: Arc<Game>,
    /// The list of the rule arguments.
    pub arguments: Value,
    /// How its compounds are played, after `as`.
    pub mark: Option<Compound>,
    /// Whether the players are swapped. Such a ruleset has positions, but is no value itself.
    pub is_negated: bool,
}

/// Stands in place of a ruleset's number in a tree or a compound.
pub const NO_RULES: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Positions {
    pub owners: Vec<u32>,
    pub arguments: Vec<Value>,
    pub known: Index,
    /// The next table, and how many nodes it has, where a limit has stopped its making.
    unfinished: Option<(Index, usize)>,
    pub rulesets: Vec<Ruleset>,
    pub known_rulesets: FxHashMap<(GameId, Value, Option<Compound>, bool), RulesetId>,
    pub aliases: FxHashMap<(GameId, Value), Name>,
}

impl Positions {
    /// Just [`Node::EMPTY`], the tree without options.
    pub fn new() -> Self {
        let mut positions = Self::default();
        positions.intern(&mut Limits::none(), NO_RULES, Value::Packed(Packed::EMPTY)).ok();
        positions
    }

    #[inline]
    pub fn intern(&mut self, limits: &mut Limits, owner: u32, arguments: Value) -> Result<Node> {
        self.find(owner, arguments).map_or_else(|| self.add(limits, owner, arguments), Ok)
    }

    #[inline(always)]
    pub fn find(&self, owner: u32, arguments: Value) -> Option<Node> {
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
