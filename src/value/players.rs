//! Positions whose players differ, or are swapped.

use super::{Copies, Heap, Ruleset, RulesetId, Site, Value};
use crate::diagnostic::Result;
use crate::limits::with_stack;

impl Heap {
    /// Whether its ruleset, or that of a component, has a line for one player. Its options are not looked at.
    pub fn is_partizan(&self, position: Value) -> bool {
        match position {
            Value::Atom(node) if let Site::Rules(id, _) = self.site(node) => {
                self.ruleset(id).game.is_partizan()
            }
            Value::Compound(_) => self.leaves(position).any(|piece| self.is_partizan(piece)),
            _ => false,
        }
    }

    /// The pieces at any depth. A compound that stands in several places is opened once.
    pub fn leaves(&self, position: Value) -> impl Iterator<Item = Value> {
        let (mut open, mut seen) = (vec![position], rustc_hash::FxHashSet::default());
        std::iter::from_fn(move || {
            loop {
                match open.pop()? {
                    Value::Compound(pieces) if seen.insert(pieces) => open.extend(self.items(pieces)),
                    piece @ Value::Atom(_) => return Some(piece),
                    _ => {}
                }
            }
        })
    }

    pub fn negated(&mut self, id: RulesetId) -> Result<RulesetId> {
        let own = self.ruleset(id).clone();
        Ok(self.intern_ruleset(Ruleset { is_negated: !own.is_negated, ..own })?.0)
    }

    /// Whether it is `-g` for a `g` that is no compound.
    #[inline]
    pub fn is_negated(&self, position: Value) -> bool {
        matches!(position, Value::Atom(node) if matches!(self.site(node), Site::Rules(id, _) if self.ruleset(id).is_negated))
    }

    /// `-position`.
    pub fn negative(&mut self, position: Value) -> Result<Value> {
        match position {
            Value::Atom(node) if let Site::Rules(id, arguments) = self.site(node) => {
                self.negated(id).and_then(|id| self.bundled_atom(id, arguments))
            }
            Value::Compound(pieces) => {
                self.limits.tick(pieces.len() as u64)?;
                let mut parts: Vec<_> = self.copies(pieces).collect();
                for Copies { piece, .. } in &mut parts {
                    *piece = with_stack(|| self.negative(*piece))?;
                }
                self.compound_of(pieces.kind(), &parts)
            }
            other => Ok(other),
        }
    }
}
