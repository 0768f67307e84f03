//! Whether two positions have the same options, the names of their rulesets aside.
//!
//! Options that match are pairs to compare in turn. If all the pairs that play reaches have the same
//! options, the two games are the same, and so are all their values.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::cases::Case;
use crate::diagnostic::Result;
use crate::eval::Movers;
use crate::ir::Name;
use crate::limits::with_stack;
use crate::report::movers::movers;
use crate::solve::Solving;
use crate::theory::Player;
use crate::value::{Node, RulesetId, Sort, Value};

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
    Name(Name),
    Items(u8, Vec<u32>),
}

#[derive(Default)]
pub struct Matcher {
    /// The rulesets of the positions in the range, side by side.
    partners: FxHashSet<[RulesetId; 2]>,
    /// The variants themselves, whose names never count.
    own: FxHashSet<RulesetId>,
    /// Other rulesets that have turned out to be unlike what stood in their place. Their names count.
    distinct: FxHashSet<u32>,
    names: FxHashMap<RulesetId, u32>,
    parts: IndexSet<Part, FxBuildHasher>,
    /// The shape and the rank of each position that is no compound.
    atoms: FxHashMap<Value, (u32, u32)>,
    /// The pairs that were met, and once they are compared, whether they differ.
    pub pairs: IndexMap<[Value; 2], Option<bool>, FxBuildHasher>,
    /// Whether a position of one of those is partizan.
    pub has_met_partizan: bool,
}

fn rulesets(solving: &Solving, [a, b]: [Value; 2]) -> Option<[RulesetId; 2]> {
    Some([solving.heap.parts(a)?.0, solving.heap.parts(b)?.0])
}

impl Matcher {
    pub fn new(solving: &mut Solving, rows: &[Case]) -> Result<Self> {
        let pairs = rows.iter().filter_map(Case::both);
        let partners: FxHashSet<_> = pairs.clone().filter_map(|pair| rulesets(solving, pair)).collect();
        let mut matcher =
            Self { own: partners.iter().flatten().copied().collect(), partners, ..Self::default() };
        // Of the components of compounds, the variants are those whose names only one side has.
        let mut named = |side: usize| {
            let pieces = pairs.clone().flat_map(|pair| solving.heap.components(pair[side]));
            let ids: FxHashSet<_> =
                pieces.filter_map(|copies| Some(solving.heap.parts(copies.piece)?.0)).collect();
            ids.into_iter()
                .map(|id| Ok((matcher.name(solving, id)?, id)))
                .collect::<Result<FxHashMap<_, _>>>()
        };
        let (first, second) = (named(0)?, named(1)?);
        let lone = first
            .iter()
            .chain(&second)
            .filter(|(name, _)| first.contains_key(*name) != second.contains_key(*name));
        matcher.own.extend(lone.map(|(_, &id)| id));
        Ok(matcher)
    }

    /// One number for the rulesets that have one name, the same rule arguments, the same mark and the same sign.
    fn name(&mut self, solving: &mut Solving, id: RulesetId) -> Result<u32> {
        if let Some(&known) = self.names.get(&id) {
            return Ok(known);
        }
        let ruleset = solving.heap.ruleset(id).clone();
        let mut items = with_stack(|| self.items(solving, vec![ruleset.arguments]))?;
        items.push(self.number(Part::Name(ruleset.game.name.clone())));
        items.extend(ruleset.mark.map(|mark| mark as u32));
        items.extend(ruleset.is_negated.then_some(u32::MAX));
        let name = self.number(Part::Items(Sort::Family as u8, items));
        self.names.insert(id, name);
        Ok(name)
    }

    /// The player's options that only the first side has, and those that only the second has.
    pub fn unmatched(
        &mut self,
        solving: &mut Solving,
        pair: [Value; 2],
        player: Player,
    ) -> Result<[Vec<Outline>; 2]> {
        let [first, second] =
            [self.options(solving, pair[0], player)?, self.options(solving, pair[1], player)?];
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

    pub fn differ(&mut self, solving: &mut Solving, pair: [Value; 2]) -> Result<bool> {
        if let Some(&Some(differs)) = self.pairs.get(&pair) {
            return Ok(differs);
        }
        if let [Value::Compound(_), Value::Compound(_)] = pair {
            let [a, b] = [self.outline(solving, pair[0])?, self.outline(solving, pair[1])?];
            if a.shape == b.shape {
                self.meet(&a, &b);
            }
        }
        let (players, mut differs) = (movers(solving, &pair), false);
        self.has_met_partizan |= players.len() > 1;
        for &player in players.iter().filter(|_| pair[0] != pair[1]) {
            differs |= self.unmatched(solving, pair, player)?.iter().any(|only| !only.is_empty());
        }
        self.pairs.insert(pair, Some(differs));
        Ok(differs)
    }

    fn meet(&mut self, a: &Outline, b: &Outline) {
        for (a, b) in a.atoms.iter().zip(&b.atoms).filter(|(a, b)| a.1 != b.1) {
            self.pairs.entry([Value::Atom(a.1), Value::Atom(b.1)]).or_default();
        }
    }

    /// Compares the pairs that play reaches: all of them, or only those of other rulesets.
    pub fn follow(&mut self, solving: &mut Solving, wants_all: bool) -> Result<()> {
        let mut next = 0;
        while let Some((&pair, &differs)) = self.pairs.get_index(next) {
            next += 1;
            if differs.is_none()
                && (wants_all || rulesets(solving, pair).is_none_or(|ids| !self.partners.contains(&ids)))
            {
                solving.limits.tick(16)?;
                self.differ(solving, pair)?;
            }
        }
        Ok(())
    }

    /// A move into another game is not the same move merely because the arguments are. Says whether
    /// any such game has newly come to light, so that the comparison must be made again.
    pub fn tell_apart(&mut self, solving: &mut Solving) -> Result<bool> {
        let differing = self.pairs.iter().filter(|(_, differs)| **differs == Some(true));
        let unlike: FxHashSet<_> = differing.filter_map(|(&pair, _)| rulesets(solving, pair)).collect();
        let known = self.distinct.len();
        for ids in unlike {
            let names = [self.name(solving, ids[0])?, self.name(solving, ids[1])?];
            let others = (0..2).filter(|&side| names[0] != names[1] && !self.own.contains(&ids[side]));
            self.distinct.extend(others.map(|side| names[side]));
        }
        if self.distinct.len() > known {
            self.atoms.clear();
        }
        Ok(self.distinct.len() > known)
    }

    fn options(&mut self, solving: &mut Solving, position: Value, player: Player) -> Result<Vec<Outline>> {
        let mut options = vec![];
        solving.each_option_of(position, Movers::Only(player), |solving, option| {
            options.push(self.outline(solving, option)?);
            Ok(true)
        })?;
        options.sort_unstable();
        options.dedup();
        Ok(options)
    }

    pub fn outline(&mut self, solving: &mut Solving, position: Value) -> Result<Outline> {
        solving.limits.tick(4)?;
        let Value::Compound(compound) = position else {
            let (shape, rank) = self.atom(solving, position)?;
            return Ok(Outline { shape: vec![shape], atoms: vec![(rank, solving.heap.node(position)?)] });
        };
        let mut pieces: Vec<Outline> = Vec::with_capacity(compound.len());
        for index in 0..compound.len() {
            let item = solving.heap.items(compound)[index];
            match pieces.last_mut().filter(|_| item.is_whole()) {
                Some(last) => last.shape.insert(0, self.number(Part::Plain(item))),
                None => pieces.push(with_stack(|| self.outline(solving, item))?),
            }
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

    fn atom(&mut self, solving: &mut Solving, atom: Value) -> Result<(u32, u32)> {
        if let Some(&known) = self.atoms.get(&atom) {
            return Ok(known);
        }
        let Some((ruleset, arguments)) = solving.heap.parts(atom) else {
            return Ok((self.number(Part::Plain(atom)), 0));
        };
        let (mut items, mut rank) = (self.items(solving, arguments)?, ruleset.0 as u32);
        if !self.own.contains(&ruleset) {
            let name = self.name(solving, ruleset)?;
            rank = u32::MAX - name;
            items.extend(self.distinct.contains(&name).then_some(rank));
        }
        let known = (self.number(Part::Items(Sort::Ruleset as u8, items)), rank);
        self.atoms.insert(atom, known);
        Ok(known)
    }

    /// Arguments may hold positions, whose names are left aside too.
    fn items(&mut self, solving: &mut Solving, values: Vec<Value>) -> Result<Vec<u32>> {
        solving.limits.tick(values.len() as u64)?;
        let mut numbers = vec![];
        for value in values {
            let part = match value {
                Value::Atom(_) | Value::Compound(_) => {
                    Part::Items(Sort::Position as u8, with_stack(|| self.outline(solving, value))?.shape)
                }
                Value::List(slice) | Value::Set(slice) => {
                    let items = solving.heap.items(slice).to_vec();
                    let mut items = with_stack(|| self.items(solving, items))?;
                    if value.sort() == Sort::Set {
                        items.sort_unstable();
                    }
                    Part::Items(value.sort() as u8, items)
                }
                Value::Map(map) => {
                    let items = solving.heap.items(map).to_vec();
                    let items = with_stack(|| self.items(solving, items))?;
                    let (keys, values) = items.split_at(items.len() / 2);
                    let mut pairs: Vec<_> =
                        keys.iter().zip(values).map(|(&key, &value)| [key, value]).collect();
                    pairs.sort_unstable();
                    Part::Items(Sort::Map as u8, pairs.concat())
                }
                Value::Ruleset(id) => Part::Items(Sort::Family as u8, vec![self.name(solving, id)?]),
                Value::Family(id) => Part::Name(solving.definitions.program.games[id.0].name.clone()),
                Value::Function(id) => Part::Name(solving.definitions.program.functions[id.0].name.clone()),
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
