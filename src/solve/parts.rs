//! Couples in the general search, where a part is a position of some ruleset.

use super::couples::{Choice, Known, Listing, Part, Parts};
use super::encoded::{Encoded, NodeTable, Settled};
use super::lookup::Found;
use super::{Engine, Measure, Solving};
use crate::diagnostic::Result;
use crate::theory::values::{Nimber, Outcome};
use crate::theory::{Compound, Play};
use crate::value::{Node, RulesetId, Site, Sort, Value};

pub const GRUNDY: Measure = Measure::Grundy(Play::Normal);
/// A list with a larger number is taken for heaps.
const MOST_MARKS: i64 = 3;

#[derive(Default)]
pub struct Couples {
    /// By the ruleset's number.
    choices: Vec<Choice>,
    /// The values that each position is known not to have, a bit for each.
    pub excluded: NodeTable,
}

impl Couples {
    /// How many positions they have listed for the ruleset.
    pub fn listed(&self, ruleset: RulesetId) -> u64 {
        self.choices.get(ruleset.0).map_or(0, |choice| choice.listed)
    }
}

impl Solving<'_> {
    /// Takes note of a Grundy value from the mex, one of `solved` for this question. Gives the position's
    /// ruleset if it is time for couples.
    #[inline]
    pub(super) fn note_mex(&mut self, node: Node, value: Settled, solved: u64) -> Option<RulesetId> {
        let (Site::Rules(ruleset, _), Engine::Auto) = (self.heap.site(node), self.solver.engine) else {
            return None;
        };
        let choices = &mut self.solver.couples.choices;
        if choices.len() <= ruleset.0 {
            choices.resize_with(ruleset.0 + 1, Choice::default);
        }
        choices[ruleset.0].note(value.ok().map(|value| Nimber::from(value).0));
        choices[ruleset.0].is_time(solved).then_some(ruleset)
    }

    /// Whether the position has only numbers, or lists of numbers that are not just marks on a strip. Such
    /// positions are few beside their moves, so that couples would need nearly all of them, and more than once.
    fn is_of_heaps(&self, position: Value) -> bool {
        if let Value::Compound(pieces) = position {
            return self
                .heap
                .items(pieces)
                .iter()
                .all(|&piece| matches!(piece, Value::Compound(_)) || self.is_of_heaps(piece));
        }
        self.heap.parts(position).is_none_or(|(_, arguments)| self.are_heaps(&arguments))
    }

    /// The same for the arguments of one piece.
    pub(super) fn are_heaps(&self, arguments: &[Value]) -> bool {
        arguments.iter().all(|&argument| match argument.sort() {
            Sort::List => {
                self.heap.iter(argument).any(|item| item.int().is_some_and(|heap| heap > MOST_MARKS))
            }
            sort => matches!(sort, Sort::Number | Sort::Truth),
        })
    }

    /// The Grundy value or the outcome in normal play, on the ruleset's credit, unless couples give up.
    #[cold]
    pub(super) fn by_couples(
        &mut self,
        ruleset: RulesetId,
        position: Value,
        measure: Measure,
    ) -> Result<Option<Encoded>> {
        if self.is_of_heaps(position) {
            return Ok(None);
        }
        let mut choice = std::mem::take(&mut self.solver.couples.choices[ruleset.0]);
        let value = self.answer_by(&mut choice, position, measure);
        self.solver
            .couples
            .choices
            .get_mut(ruleset.0)
            .into_iter()
            .for_each(|own| std::mem::swap(own, &mut choice));
        value
    }

    fn answer_by(
        &mut self,
        choice: &mut Choice,
        position: Value,
        measure: Measure,
    ) -> Result<Option<Encoded>> {
        let (mut parts, mut heap) = (vec![], 0);
        let mut add = |part, known| match known {
            Some(value) => heap ^= value,
            None => parts.push(part),
        };
        if !self.each_part(position, &mut add)? {
            return Ok(None);
        }
        if measure != GRUNDY {
            return Ok(choice.is_zero(self, &parts, heap)?.map(|is_zero| Outcome::good_if(is_zero).into()));
        }
        for part in parts {
            let Some(value) = choice.value(self, part)? else { return Ok(None) };
            heap ^= value;
        }
        Ok(Some(Nimber(heap).into()))
    }

    /// Visits each part with its value, if that is known. It is false for a cycle, or a compound that is no sum.
    fn each_part(&mut self, position: Value, visit: &mut impl FnMut(Part, Option<u64>)) -> Result<bool> {
        let node = match position {
            Value::Atom(node) => node,
            Value::Compound(sum) if sum.kind() == Compound::Disjunctive => {
                let sum = if sum.is_counted() { self.heap.by_parity(sum)? } else { sum };
                for index in 0..sum.len() {
                    if !self.each_part(self.heap.items(sum)[index], visit)? {
                        return Ok(false);
                    }
                }
                return Ok(true);
            }
            _ => return Ok(false),
        };
        match self.entry(position, GRUNDY)? {
            Found::Known(value) => visit(node.0 as Part, Some(Nimber::from(value).0)),
            Found::Cyclic(_) => return Ok(false),
            Found::Wanted(..) | Found::OnPath(_) => match self.same_key(node)? {
                key if key == position => visit(node.0 as Part, None),
                key => return self.each_part(key, visit),
            },
        }
        Ok(true)
    }
}

impl Parts for Solving<'_> {
    fn list(&mut self, part: Part, listing: &mut Listing) -> Result<bool> {
        self.solver.solved += 1;
        let (solved, mark, mut is_fit) = (self.solver.solved, self.heap.mark(), true);
        self.limits.advance("positions", solved, None);
        self.limits.tick(2)?;
        self.each_option(Value::Atom(Node(part as usize)), |solving, option| {
            is_fit = solving.each_part(option, &mut |part, known| match known {
                Some(value) => listing.add_value(value),
                None => listing.add(part),
            })?;
            Ok(is_fit && listing.end_option())
        })?;
        self.heap.release(mark);
        Ok(is_fit)
    }

    fn size(&mut self, part: Part) -> u64 {
        self.heap.size(Node(part as usize))
    }

    fn known(&mut self, part: Part) -> Known {
        let (node, number) = (Node(part as usize), |value| Nimber::from(value).0);
        match self.solver.tables[GRUNDY].value(node) {
            Some(value) => Known::Value(number(value)),
            None => Known::Not(self.solver.couples.excluded.value(node).map_or(0, number) as u32),
        }
    }

    fn learn(&mut self, part: Part, known: Known) {
        match known {
            Known::Value(value) => self.solver.tables[GRUNDY].insert(Node(part as usize), Nimber(value)),
            Known::Not(values) => {
                self.solver.couples.excluded.insert(Node(part as usize), Nimber(values.into()))
            }
        }
    }
}
