//! What the search asks before it lists a position's moves: the tables, the laws, and each faster method in turn.

use super::encoded::{Cycle, Encoded, Knowledge, Settled};
use super::measure::Measure;
use super::{Engine, Solving};
use crate::diagnostic::Result;
use crate::eval::Movers;
use crate::theory::values::Tameness;
use crate::value::{Node, Site, Value};

#[derive(Clone, Copy)]
pub enum Found {
    Known(Encoded),
    Cyclic(Cycle),
    /// This must be solved first.
    Wanted(Node, Measure),
    /// It depends on the position at this place of the path.
    OnPath(usize),
}

impl From<Settled> for Found {
    fn from(settled: Settled) -> Self {
        settled.map_or_else(Self::Cyclic, Self::Known)
    }
}

impl Solving<'_> {
    #[inline(always)]
    pub(super) fn look_up(&mut self, position: Value, measure: Measure) -> Result<Found> {
        match position {
            Value::Compound(pieces)
                if self.solver.engine == Engine::Auto
                    && let Some(found) = self.by_law(pieces, measure)? =>
            {
                Ok(found)
            }
            _ => self.entry(position, measure),
        }
    }

    /// What the table has.
    #[inline(always)]
    pub(super) fn entry(&mut self, position: Value, measure: Measure) -> Result<Found> {
        let node = self.heap.node(position)?;
        match self.solver.tables[measure].value(node) {
            Some(value) => Ok(Found::Known(value)),
            None => self.missing_entry(node, measure),
        }
    }

    fn missing_entry(&mut self, node: Node, measure: Measure) -> Result<Found> {
        let knowledge = self.solver.tables[measure].get(node);
        if let Knowledge::Settled(settled) = knowledge {
            return Ok(settled.into());
        }
        self.limits.tick(6)?;
        // Play has gone round even if it is now the other player's turn.
        for knowledge in [knowledge, self.solver.tables[measure.swapped()].get(node)] {
            if let Knowledge::Open { search, place } = knowledge
                && search == self.solver.searches
            {
                return Ok(Found::OnPath(place as usize));
            }
        }
        if self.solver.engine == Engine::Auto && self.heap.is_negated(Value::Atom(node)) {
            return self.by_negative(node, measure);
        }
        self.test_same(node)?;
        let value = match self.shortcut(node, measure)? {
            Some(value) => value,
            None => match self.same_key(node)? {
                key if key == self.heap.position(node) => return Ok(Found::Wanted(node, measure)),
                key => match self.look_up(key, measure)? {
                    Found::Known(value) => value,
                    other => return Ok(other),
                },
            },
        };
        self.solver.tables[measure].insert(node, value);
        Ok(Found::Known(value))
    }

    /// The value of `-g` from that of `g`.
    fn by_negative(&mut self, node: Node, measure: Measure) -> Result<Found> {
        let plain = self.heap.negative(Value::Atom(node))?;
        let value = match self.entry(plain, measure.swapped())? {
            Found::Known(value) if measure == Measure::Canonical => {
                self.heap.shorts.negate(value.into()).into()
            }
            Found::Known(value) => value,
            other => return Ok(other),
        };
        self.solver.tables[measure].insert(node, value);
        Ok(Found::Known(value))
    }

    /// The value by some other way than the search.
    fn shortcut(&mut self, node: Node, measure: Measure) -> Result<Option<Encoded>> {
        if self.solver.engine == Engine::Plain {
            return Ok(None);
        }
        if let Measure::Outcome(play) = measure
            && let Some(known) = self.solver.tables[Measure::Grundy(play)].value(node)
        {
            return Ok(Measure::Grundy(play).outcome(known).map(Encoded::from));
        }
        match self.heap.site(node) {
            Site::Tree if measure == Measure::Form => Ok(Some(node.into())),
            Site::Rules(ruleset, arguments) if measure.is_partizan() => {
                self.partizan_shortcut(node, ruleset, arguments, measure)
            }
            Site::Rules(ruleset, arguments)
                if measure == Measure::Birthday
                    && let found @ Some(_) = self.birthday_played(ruleset, arguments)? =>
            {
                Ok(found)
            }
            // The search refuses it.
            Site::Rules(..)
                if measure.movers(false) == Movers::Impartial && self.heap.is_partizan(Value::Atom(node)) =>
            {
                Ok(None)
            }
            Site::Rules(ruleset, arguments) => {
                if let found @ Some(_) = self.proved_entry(ruleset, arguments, measure)? {
                    return Ok(found);
                }
                if measure == Measure::Genus
                    && let Some(tameness) = self.dense_entry(ruleset, arguments, Measure::Tameness)?
                    && let Some(genus) = Tameness::from(tameness).genus()
                {
                    return Ok(Some(self.solver.keep_genus(genus)));
                }
                if let found @ Some(_) = self.dense_entry(ruleset, arguments, measure)? {
                    return Ok(found);
                }
                match self.placement_entry(node, measure)? {
                    None if !self.solver.is_glancing => self.typed_entry(ruleset, arguments, measure),
                    found => Ok(found),
                }
            }
            _ => Ok(None),
        }
    }
}
