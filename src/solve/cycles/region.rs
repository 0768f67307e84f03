//! The part of the move graph that has been explored, without the positions whose values are known.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::diagnostic::Result;
use crate::limits::Limits;
use crate::solve::encoded::Encoded;
use crate::solve::lookup::Found;
use crate::solve::parts::GRUNDY;
use crate::solve::{Engine, Measure, Solving};
use crate::theory::Compound;
use crate::theory::values::Length;
use crate::value::{Node, Value};

/// Its members are numbered as they were met, and 0 is the position in question.
pub struct Region {
    /// An outcome, a KS value, or the Grundy value of normal play.
    pub measure: Measure,
    pub reach: Reach,
    nodes: IndexSet<Node, FxBuildHasher>,
    members: Vec<Member>,
    known: Vec<Encoded>,
    links: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Every member is listed, and each option is searched before it becomes one.
    Whole,
    /// Nothing is searched, since that might never end.
    Partial,
}

/// What a member's value follows from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sources {
    #[default]
    Unlisted,
    Options,
    /// By the law of this compound.
    Pieces(Compound),
}

#[derive(Default)]
struct Member {
    sources: Sources,
    known: Range<usize>,
    links: Range<usize>,
}

/// For each member, those that have it among their sources.
pub struct Listeners {
    starts: Vec<usize>,
    all: Vec<u32>,
}

impl Listeners {
    pub fn of(&self, member: usize) -> impl ExactSizeIterator<Item = usize> {
        self.all[self.starts[member]..self.starts[member + 1]].iter().map(|&own| own as usize)
    }
}

impl Region {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn node(&self, member: usize) -> Node {
        self.nodes[member]
    }

    pub fn sources(&self, member: usize) -> Sources {
        self.members[member].sources
    }

    pub fn is_listed(&self, member: usize) -> bool {
        self.sources(member) != Sources::Unlisted
    }

    /// The values of its sources that are no members.
    pub fn known(&self, member: usize) -> &[Encoded] {
        &self.known[self.members[member].known.clone()]
    }

    /// Its sources that are members.
    pub fn links(&self, member: usize) -> &[u32] {
        &self.links[self.members[member].links.clone()]
    }

    pub fn listeners(&self, limits: &mut Limits) -> Result<Listeners> {
        limits.reserve((self.links.len() + 24 * self.len()) as u64, 4, "the moves among these positions")?;
        let (mut starts, mut all) = (vec![0; self.len() + 2], vec![0; self.links.len()]);
        self.links.iter().for_each(|&link| starts[link as usize + 2] += 1);
        (2..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        for member in 0..self.len() {
            limits.tick(1 + self.links(member).len() as u64 / 2)?;
            for &link in self.links(member) {
                all[starts[link as usize + 1]] = member as u32;
                starts[link as usize + 1] += 1;
            }
        }
        Ok(Listeners { starts, all })
    }

    /// The unsettled members that play reaches without meeting a settled one, each with its distance, the nearest first.
    pub fn unsettled(
        &self,
        is_settled: impl Fn(usize) -> bool,
        limits: &mut Limits,
    ) -> Result<Vec<(usize, u32)>> {
        let (mut found, mut is_met, mut next) = (vec![], vec![false; self.len()], 0);
        found.extend((!is_settled(0)).then_some((0, 0)));
        is_met[0] = true;
        while let Some(&(member, distance)) = found.get(next) {
            limits.tick(1 + self.links(member).len() as u64 / 2)?;
            for link in self.links(member).iter().map(|&link| link as usize) {
                if !std::mem::replace(&mut is_met[link], true) && !is_settled(link) {
                    found.push((link, distance + 1));
                }
            }
            next += 1;
        }
        Ok(found)
    }

    fn add(&mut self, node: Node) -> u32 {
        let (index, is_new) = self.nodes.insert_full(node);
        self.members.extend(is_new.then(Member::default));
        index as u32
    }

    fn list(&mut self, member: usize, sources: Sources, mut known: Vec<Encoded>, links: &[u32]) {
        if sources == Sources::Options {
            known.sort_unstable();
            known.dedup();
        }
        self.members[member] = Member {
            sources,
            known: self.known.len()..self.known.len() + known.len(),
            links: self.links.len()..self.links.len() + links.len(),
        };
        self.known.extend(known);
        self.links.extend(links);
    }
}

impl Solving<'_> {
    pub(super) fn region(&mut self, position: Value, measure: Measure, reach: Reach) -> Result<Region> {
        let (nodes, members, known, links) = Default::default();
        let mut region = Region { measure, reach, nodes, members, known, links };
        region.add(self.stand_in(position)?);
        Ok(region)
    }

    /// Lists a member's sources. After a fault it is still unlisted.
    pub(super) fn explore(&mut self, region: &mut Region, member: usize) -> Result<()> {
        let (node, measure) = (region.node(member), region.measure);
        if measure == GRUNDY
            && let Some(smith) = self.solver.smith.get(node)
        {
            match smith.as_words() {
                Ok(value) => region.list(member, Sources::Pieces(Compound::Disjunctive), vec![value], &[]),
                // ∞(K) is the value of a game in which a player may pass, or move to a value in K.
                Err(exits) => region.list(member, Sources::Options, exits, &[member as u32]),
            }
            return Ok(());
        }
        let (sources, all) = match self.heap.position(node) {
            Value::Compound(pieces) if self.has_law(region, pieces.kind()) => {
                let few = if pieces.is_counted() { self.heap.by_parity(pieces)? } else { pieces };
                (Sources::Pieces(pieces.kind()), self.heap.items(few).to_vec())
            }
            position => (Sources::Options, self.distinct_options(position)?),
        };
        let (mut known, mut links) = (vec![], vec![]);
        for source in all {
            self.limits.tick(2)?;
            let value = match region.reach {
                Reach::Whole => self.settled_or_by_law(source, measure)?,
                Reach::Partial => self.glance(source, measure)?,
            };
            match value {
                Some(value) => known.push(value),
                None => links.push(region.add(self.stand_in(source)?)),
            }
        }
        region.list(member, sources, known, &links);
        Ok(())
    }

    /// The bounds on a KS value in a partial region come from options alone.
    fn has_law(&self, region: &Region, kind: Compound) -> bool {
        self.solver.engine == Engine::Auto
            && match region.measure {
                Measure::Ks(play) => region.reach == Reach::Whole && Length::ks_law(kind, play).is_some(),
                measure => measure == GRUNDY && kind == Compound::Disjunctive,
            }
    }

    /// The value, if a table or a theorem has it.
    pub(super) fn glance(&mut self, position: Value, measure: Measure) -> Result<Option<Encoded>> {
        let outer = std::mem::replace(&mut self.solver.is_glancing, true);
        let found = self.look_up(position, measure);
        self.solver.is_glancing = outer;
        Ok(if let Found::Known(value) = found? { Some(value) } else { None })
    }

    /// The position that is solved in place of this one.
    pub(super) fn stand_in(&mut self, position: Value) -> Result<Node> {
        let position = match position {
            Value::Atom(node) if let key @ Value::Atom(_) = self.same_key(node)? => key,
            _ => self.without_ended_pieces(position)?,
        };
        self.heap.node(position)
    }

    /// A game that splits on its way round a cycle would otherwise gather ended pieces without end.
    pub(in crate::solve) fn without_ended_pieces(&mut self, position: Value) -> Result<Value> {
        let (Value::Compound(pieces), Engine::Auto) = (position, self.solver.engine) else {
            return Ok(position);
        };
        let mut live = vec![];
        for copies in self.heap.copies(pieces).collect::<Vec<_>>() {
            if pieces.kind().is_short() || !self.has_ended(copies.piece)? {
                live.push(copies);
            }
        }
        self.heap.compound_of(pieces.kind(), &live)
    }
}
