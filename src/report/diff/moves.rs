//! Whether two positions have the same options, the names of their rulesets aside.
//!
//! Options that match are pairs to compare in turn. If all the pairs that play reaches have the same
//! options, the two games are the same, and so are all their values.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::cause::Cause;
use super::{Row, finishes, size};
use crate::diagnostic::Result;
use crate::limits::with_stack;
use crate::solve::Solver;
use crate::value::{Node, RulesetId, Sort, Value};

/// For following play out of the range.
const BUDGET: u64 = 4_000_000;

pub struct Moves {
    /// How many positions outside the range were compared, since play reaches them.
    pub beyond: usize,
    /// Whether that is all of them.
    pub is_closed: bool,
    pub cause: Option<Cause>,
}

/// A position without the names of its rulesets.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Outline {
    shape: Vec<u32>,
    /// Its pieces, in the order of the shape, each after a rank that settles ties alike on both sides.
    atoms: Vec<(u32, Node)>,
}

#[derive(PartialEq, Eq, Hash)]
enum Part {
    Plain(Value),
    Name(String),
    Items(u8, Vec<u32>),
}

#[derive(Default)]
pub struct Matcher {
    /// The rulesets of the positions in the range, side by side.
    partners: FxHashSet<[RulesetId; 2]>,
    /// The variants themselves, whose names never count.
    own: FxHashSet<RulesetId>,
    /// Other rulesets that have turned out to be unlike what stood in their place. Their names count.
    distinct: FxHashSet<String>,
    parts: IndexSet<Part, FxBuildHasher>,
    /// The shape and the rank of each position that is no compound.
    atoms: FxHashMap<Value, (u32, u32)>,
    /// The pairs that were met, and once they are compared, whether they differ.
    pairs: IndexMap<[Value; 2], Option<bool>, FxBuildHasher>,
}

impl Moves {
    /// Also says for each row whether it differs.
    pub fn compare(solver: &mut Solver, rows: &[Row], by_size: &[usize]) -> Result<(Vec<bool>, Self)> {
        let mut matcher = Matcher::new(solver, rows);
        loop {
            matcher.pairs = rows.iter().filter_map(Row::both).map(|pair| (pair, None)).collect();
            let (in_range, mut differs) = (matcher.pairs.len(), vec![]);
            for row in rows {
                solver.limits.advance("positions", differs.len() as u64, Some(rows.len() as u64));
                differs.push(row.both().map_or(Ok(true), |pair| matcher.differ(solver, pair))?);
            }
            // A compound has no `move` line of its own, so its components are the better cause.
            let mut differing = by_size.iter().copied().filter(|&row| differs[row]);
            let has_rules =
                |&row: &usize| rows[row].sides.iter().flatten().any(|side| matches!(side, Value::Atom(_)));
            let (first, first_with_rules) = (differing.clone().next(), differing.find(has_rules));
            let is_closed =
                finishes(solver, BUDGET, |solver| matcher.follow(solver, first_with_rules.is_none()))?;
            if matcher.tell_apart(solver) {
                continue;
            }
            let outside = || {
                matcher.pairs.iter().skip(in_range).filter_map(|(pair, differs)| Some((*pair, (*differs)?)))
            };
            let beyond = outside().count();
            let reached = outside()
                .filter(|&(_, differs)| differs)
                .map(|(pair, _)| pair)
                .min_by_key(|pair| size(&solver.heap, pair));
            let place = match (first_with_rules, reached, first) {
                (None, Some(pair), _) => Some((None, pair.map(Some))),
                (Some(row), ..) | (_, _, Some(row)) => Some((Some(row), rows[row].sides)),
                _ => None,
            };
            let cause = place.map(|(row, sides)| Cause::new(solver, &mut matcher, row, sides)).transpose()?;
            return Ok((differs, Self { beyond, is_closed, cause }));
        }
    }
}

fn rulesets(solver: &Solver, [a, b]: [Value; 2]) -> Option<[RulesetId; 2]> {
    Some([solver.heap.parts(a)?.0, solver.heap.parts(b)?.0])
}

fn name(solver: &Solver, ruleset: RulesetId) -> String {
    solver.brief(Value::Ruleset(ruleset))
}

impl Matcher {
    fn new(solver: &Solver, rows: &[Row]) -> Self {
        let pairs = rows.iter().filter_map(Row::both);
        let partners: FxHashSet<_> = pairs.clone().filter_map(|pair| rulesets(solver, pair)).collect();
        let mut own: FxHashSet<_> = partners.iter().flatten().copied().collect();
        // Of the components of compounds, the variants are those whose names only one side has.
        let [first, second] = [0, 1].map(|side| {
            let pieces = pairs.clone().flat_map(|pair| solver.heap.pieces(pair[side]));
            let ids: FxHashSet<_> = pieces.filter_map(|piece| Some(solver.heap.parts(piece)?.0)).collect();
            ids.into_iter().map(|id| (name(solver, id), id)).collect::<FxHashMap<_, _>>()
        });
        let lone = first
            .iter()
            .chain(&second)
            .filter(|(name, _)| first.contains_key(*name) != second.contains_key(*name));
        own.extend(lone.map(|(_, &id)| id));
        Self { partners, own, ..Self::default() }
    }

    /// The options that only the first side has, and those that only the second has.
    pub fn unmatched(&mut self, solver: &mut Solver, pair: [Value; 2]) -> Result<[Vec<Outline>; 2]> {
        let [first, second] = [self.options(solver, pair[0])?, self.options(solver, pair[1])?];
        let (mut only, mut second) = ([vec![], vec![]], second.into_iter().peekable());
        for option in first {
            only[1].extend(std::iter::from_fn(|| second.next_if(|other| other.shape < option.shape)));
            match second.next_if(|other| other.shape == option.shape) {
                Some(other) => self.meet(&option, &other),
                None => only[0].push(option),
            }
        }
        only[1].extend(second);
        Ok(only)
    }

    fn differ(&mut self, solver: &mut Solver, pair: [Value; 2]) -> Result<bool> {
        if let Some(&Some(differs)) = self.pairs.get(&pair) {
            return Ok(differs);
        }
        if let [Value::Compound(_), Value::Compound(_)] = pair {
            let [a, b] = [self.outline(solver, pair[0])?, self.outline(solver, pair[1])?];
            if a.shape == b.shape {
                self.meet(&a, &b);
            }
        }
        let differs = pair[0] != pair[1] && self.unmatched(solver, pair)?.iter().any(|only| !only.is_empty());
        self.pairs.insert(pair, Some(differs));
        Ok(differs)
    }

    fn meet(&mut self, a: &Outline, b: &Outline) {
        for (a, b) in a.atoms.iter().zip(&b.atoms).filter(|(a, b)| a.1 != b.1) {
            self.pairs.entry([Value::Atom(a.1), Value::Atom(b.1)]).or_default();
        }
    }

    /// Compares the pairs that play reaches: all of them, or only those of other rulesets.
    fn follow(&mut self, solver: &mut Solver, wants_all: bool) -> Result<()> {
        let mut next = 0;
        while let Some((&pair, &differs)) = self.pairs.get_index(next) {
            next += 1;
            if differs.is_none()
                && (wants_all || rulesets(solver, pair).is_none_or(|ids| !self.partners.contains(&ids)))
            {
                solver.limits.tick(16)?;
                self.differ(solver, pair)?;
            }
        }
        Ok(())
    }

    /// A move into another game is not the same move merely because the arguments are. Says whether
    /// any such game has newly come to light, so that the comparison must be made again.
    fn tell_apart(&mut self, solver: &Solver) -> bool {
        let differing = self.pairs.iter().filter(|(_, differs)| **differs == Some(true));
        let unlike: FxHashSet<_> = differing.filter_map(|(&pair, _)| rulesets(solver, pair)).collect();
        let known = self.distinct.len();
        for ids in unlike.into_iter().filter(|ids| name(solver, ids[0]) != name(solver, ids[1])) {
            self.distinct
                .extend(ids.into_iter().filter(|id| !self.own.contains(id)).map(|id| name(solver, id)));
        }
        if self.distinct.len() > known {
            self.atoms.clear();
        }
        self.distinct.len() > known
    }

    fn options(&mut self, solver: &mut Solver, position: Value) -> Result<Vec<Outline>> {
        let mut options = vec![];
        solver.each_option(position, |solver, option| {
            options.push(self.outline(solver, option)?);
            Ok(true)
        })?;
        options.sort_unstable();
        options.dedup();
        Ok(options)
    }

    pub fn outline(&mut self, solver: &mut Solver, position: Value) -> Result<Outline> {
        solver.limits.tick(4)?;
        let Value::Compound(compound) = position else {
            let (shape, rank) = self.atom(solver, position)?;
            return Ok(Outline { shape: vec![shape], atoms: vec![(rank, solver.heap.node(position)?)] });
        };
        let mut pieces = Vec::with_capacity(compound.len());
        for index in 0..compound.len() {
            let piece = solver.heap.items(compound)[index];
            pieces.push(with_stack(|| self.outline(solver, piece))?);
        }
        pieces.sort_unstable();
        let mut whole =
            Outline { shape: vec![u32::MAX - compound.kind() as u32, pieces.len() as u32], atoms: vec![] };
        for piece in pieces {
            whole.shape.extend(piece.shape);
            whole.atoms.extend(piece.atoms);
        }
        Ok(whole)
    }

    fn atom(&mut self, solver: &mut Solver, atom: Value) -> Result<(u32, u32)> {
        if let Some(&known) = self.atoms.get(&atom) {
            return Ok(known);
        }
        let Some((ruleset, arguments)) = solver.heap.parts(atom) else {
            return Ok((self.number(Part::Plain(atom)), 0));
        };
        let (mut items, mut rank) = (self.items(solver, arguments)?, ruleset.0 as u32);
        if !self.own.contains(&ruleset) {
            let name = name(solver, ruleset);
            let counts = self.distinct.contains(&name);
            rank = u32::MAX - self.number(Part::Name(name));
            items.extend(counts.then_some(rank));
        }
        let known = (self.number(Part::Items(Sort::Ruleset as u8, items)), rank);
        self.atoms.insert(atom, known);
        Ok(known)
    }

    /// Arguments may hold positions, whose names are left aside too.
    fn items(&mut self, solver: &mut Solver, values: Vec<Value>) -> Result<Vec<u32>> {
        solver.limits.tick(values.len() as u64)?;
        let mut numbers = vec![];
        for value in values {
            let part = match value {
                Value::Atom(_) | Value::Compound(_) => {
                    Part::Items(Sort::Position as u8, with_stack(|| self.outline(solver, value))?.shape)
                }
                Value::List(slice) | Value::Set(slice) => {
                    let items = solver.heap.items(slice).to_vec();
                    let mut items = with_stack(|| self.items(solver, items))?;
                    if value.sort() == Sort::Set {
                        items.sort_unstable();
                    }
                    Part::Items(value.sort() as u8, items)
                }
                Value::Ruleset(_) | Value::Family(_) | Value::Function(_) => Part::Name(solver.brief(value)),
                _ => Part::Plain(value),
            };
            numbers.push(self.number(part));
        }
        Ok(numbers)
    }

    fn number(&mut self, part: Part) -> u32 {
        self.parts.insert_full(part).0 as u32
    }
}
