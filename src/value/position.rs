//! Rulesets, positions and compounds.

use rustc_hash::FxHashSet;

use super::copies::{Copies, MOST_SPELLED};
use super::handle::too_large;
use super::index::MOST_OWNERS;
use super::nodes::{NO_RULES, Positions};
use super::{Heap, Node, Ruleset, RulesetId, Value};
use crate::diagnostic::Result;
use crate::ir::{Name, Program};
use crate::limits::with_stack;
use crate::theory::Compound;

/// What a node stands for.
#[derive(Clone, Copy, Debug)]
pub enum Site {
    /// A position of a ruleset, with its one argument, or else the list of them.
    Rules(RulesetId, Value),
    /// A bare game tree, which the solver has made.
    Tree,
    Compound(super::Slice),
}

impl Heap {
    /// The ruleset's number, and whether it is new.
    pub fn intern_ruleset(&mut self, mut ruleset: Ruleset) -> Result<(RulesetId, bool)> {
        ruleset.arguments = self.keep(ruleset.arguments)?;
        let Positions { rulesets, known_rulesets, .. } = &mut self.positions;
        let next =
            Some(rulesets.len()).filter(|&next| next < MOST_OWNERS).map(RulesetId).ok_or_else(too_large)?;
        let id = *known_rulesets
            .entry((ruleset.id, ruleset.arguments, ruleset.mark, ruleset.is_negated))
            .or_insert(next);
        rulesets.extend((id == next).then_some(ruleset));
        Ok((id, id == next))
    }

    #[inline]
    pub fn ruleset(&self, id: RulesetId) -> &Ruleset {
        &self.positions.rulesets[id.0]
    }

    /// Takes each ruleset's rules anew from the program, which may have pointed them to other globals.
    pub fn refresh_games(&mut self, program: &Program) {
        for ruleset in &mut self.positions.rulesets {
            ruleset.game = program.games[ruleset.id.0].clone();
        }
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

    pub fn ruleset_count(&self) -> usize {
        self.positions.rulesets.len()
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

    /// These kept values, and all that they hold at any depth, each once. Numbers are passed over.
    pub fn all_within(&self, values: impl IntoIterator<Item = Value>) -> impl Iterator<Item = Value> {
        let (mut given, mut open, mut seen) = (values.into_iter(), vec![], FxHashSet::default());
        std::iter::from_fn(move || {
            let mut waiting = std::iter::from_fn(|| open.pop().or_else(|| given.next()));
            let value = waiting.find(|&value: &Value| value.int().is_none() && seen.insert(value))?;
            match value {
                Value::Ruleset(id) => {
                    open.extend([self.ruleset(id).arguments, Value::Family(self.ruleset(id).id)])
                }
                Value::Atom(node) if let Site::Rules(id, arguments) = self.site(node) => {
                    open.extend([arguments, Value::Ruleset(id)])
                }
                Value::Compound(pieces) => open.extend(self.sorted_items(pieces).into_iter().rev()),
                Value::List(items) | Value::Set(items) | Value::Map(items) => {
                    open.extend(self.items(items).iter().rev().filter(|item| item.int().is_none()))
                }
                _ => {}
            }
            Some(value)
        })
    }

    /// Appends the arguments that a [`Site::Rules`] holds.
    #[inline]
    pub fn unpack(&self, ruleset: RulesetId, arguments: Value, to: &mut Vec<Value>) {
        match self.ruleset(ruleset).game.position.parameters.len() {
            1 => to.push(arguments),
            _ => to.extend(self.iter(arguments)),
        }
    }

    /// The positions played together.
    pub fn compound(&mut self, kind: Compound, pieces: &[Value]) -> Result<Value> {
        if let [only] = pieces {
            return Ok(*only);
        }
        let start = self.mark();
        for &piece in pieces {
            match piece {
                Value::Compound(inner) if inner.kind() == kind => {
                    if inner.is_counted() {
                        return self.counted_sum(start, pieces.iter().copied().map(Copies::one).collect());
                    }
                    let count = inner.len();
                    self.limits.reserve(count as u64, size_of::<Value>(), "the pieces of a compound")?;
                    for index in 0..count {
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
        pieces.sort_unstable_by_key(|piece| piece.place());
        if pieces.last().is_none_or(|&last| last == Value::EMPTY) {
            return Ok(Value::EMPTY);
        }
        let has_many = pieces.windows(MOST_SPELLED + 1).any(|span| span[0] == span[MOST_SPELLED]);
        let compound = self.pushed_since(start)?.played(kind);
        if has_many && kind == Compound::Disjunctive {
            return self.counted_sum(start, self.copies(compound).collect());
        }
        Ok(Value::Compound(compound))
    }

    /// Gives up the sum that was begun at `start` of scratch space.
    #[cold]
    fn counted_sum(&mut self, start: usize, parts: Vec<Copies>) -> Result<Value> {
        self.scratch.truncate(start);
        self.compound_of(Compound::Disjunctive, &parts)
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
            Value::Atom(node) if let Site::Rules(ruleset, arguments) = self.site(node) => {
                let marked = self.marked(ruleset, kind)?;
                if marked == ruleset { Ok(position) } else { self.bundled_atom(marked, arguments) }
            }
            Value::Compound(sum) if sum.is_counted() => {
                self.limits.tick(sum.len() as u64)?;
                let mut parts: Vec<_> = self.copies(sum).collect();
                for Copies { piece, .. } in &mut parts {
                    *piece = with_stack(|| self.recast(*piece, kind))?;
                }
                self.compound_of(kind, &parts)
            }
            Value::Compound(pieces) => {
                self.limits.tick(pieces.len() as u64)?;
                let (mut pieces, mut done) = (self.items(pieces).to_vec(), 0);
                while let Some(&piece) = pieces.get(done) {
                    if let Value::Compound(inner) = piece
                        && !inner.is_counted()
                    {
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
