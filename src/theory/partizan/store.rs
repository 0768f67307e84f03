//! The store of canonical forms. Each is kept once, beside its negative.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::Arc;

use dashu_int::ops::Abs;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::dyadic::{Dyadic, Section};
use super::up_star::UpStar;
use super::wall::Wall;
use crate::diagnostic::{Cause, Fault, Result};
use crate::limits::Limits;
use crate::theory::Player;
use crate::theory::exact::whole::saturated;
use crate::theory::exact::{Rational, Whole};

const WHAT: &str = "the canonical forms";
/// Options and forms are counted in 32 bits.
const MOST: u64 = 1 << 31;

/// The value of a short game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Short(pub u32);

impl Short {
    pub const ZERO: Self = Self(0);
}

/// Left's options and Right's.
pub(super) type Sides = [Vec<Short>; 2];

pub(super) struct Node {
    pub sections: [Section; 2],
    pub up_star: Option<Box<UpStar>>,
    pub negative: Short,
    /// Where Left's options start, and Right's, and where those end. An `UpStar` has none until they are needed.
    bounds: [u32; 3],
    /// How many options the store held before this form.
    options_before: u32,
    /// So many ups outweigh all that is infinitesimal in the form. `u32::MAX` is no bound.
    pub many_ups: u32,
    /// From this one up, every nimber is remote for the form, and for the form plus ups. `u32::MAX` is no bound.
    pub remote_star: u32,
    pub is_all_small: bool,
    /// For each player, the last draft that was compared with this form, doubled, plus the answer.
    pub verdicts: [u64; 2],
}

/// What has been worked out, and can be again.
#[derive(Default)]
pub(super) struct Known {
    pub at_most: FxHashMap<(Short, Short), bool>,
    pub sums: FxHashMap<(Short, Short), Short>,
    pub birthdays: FxHashMap<Short, Whole>,
    pub left_walls: FxHashMap<Short, Arc<Wall>>,
    pub reduced: FxHashMap<Short, Short>,
    pub atomic_weights: FxHashMap<Short, Short>,
}

/// Records a result, unless the table would have to grow past the memory limit.
pub(super) fn remember<K: Hash + Eq, V: Clone>(
    table: &mut FxHashMap<K, V>,
    key: K,
    value: V,
    limits: &mut Limits,
) -> Result<V> {
    if table.len() == table.capacity() {
        limits.reserve(2 * table.len() as u64, size_of::<(K, V)>() + 1, WHAT)?;
    }
    table.insert(key, value.clone());
    Ok(value)
}

pub struct Shorts {
    nodes: Vec<Node>,
    /// Each player's options of each form, in the fixed order.
    options: Vec<Short>,
    by_options: HashTable<(Short, u32)>,
    by_up_star: FxHashMap<UpStar, Short>,
    /// The `UpStar`s whose options have been listed, in that order.
    unfolded: Vec<Short>,
    /// Empty lists, kept so that a sum need not allocate.
    pub(super) spare: Vec<Sides>,
    pub(super) drafts: u64,
    pub(super) known: Known,
}

impl Default for Shorts {
    fn default() -> Self {
        let mut shorts = Self {
            nodes: Vec::new(),
            options: Vec::new(),
            by_options: HashTable::new(),
            by_up_star: FxHashMap::default(),
            unfolded: Vec::new(),
            spare: Vec::new(),
            drafts: 0,
            known: Known::default(),
        };
        shorts.dyadic(Dyadic::ZERO);
        shorts
    }
}

/// The order of a player's options makes no difference to it.
fn fingerprint(sides: [&[Short]; 2]) -> u32 {
    let mix = |x: u64| {
        let x = (x + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (x ^ x >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    };
    let sum = |side: usize| {
        sides[side].iter().fold(0u64, |sum, g| sum.wrapping_add(mix(2 * u64::from(g.0) + side as u64)))
    };
    (sum(0).wrapping_add(sum(1)) >> 32) as u32
}

/// The table reads both ends of a hash.
fn spread(fingerprint: u32) -> u64 {
    FxBuildHasher.hash_one(fingerprint)
}

impl Shorts {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Forgets the forms that were made since the store had this length.
    pub fn truncate(&mut self, len: usize) {
        let len = len.max(1);
        let Some(first) = self.nodes.get(len) else { return };
        let kept = first.options_before;
        for g in (len..self.len()).map(|index| Short(index as u32)) {
            if let Some(value) = &self.nodes[g.0 as usize].up_star {
                self.by_up_star.remove(value);
            } else if let Ok(entry) =
                self.by_options.find_entry(spread(fingerprint(self.sides(g))), |e| e.0 == g)
            {
                entry.remove();
            }
        }
        while let Some(g) = self.unfolded.pop_if(|g| self.nodes[g.0 as usize].bounds[0] >= kept) {
            self.node_mut(g).bounds = [0; 3];
        }
        self.nodes.truncate(len);
        self.options.truncate(kept as usize);
        self.known = Known::default();
    }

    /// `None` unless the number is dyadic.
    pub fn number(&mut self, x: &Rational) -> Option<Short> {
        Dyadic::of(x).map(|x| self.dyadic(x))
    }

    /// *n, for an n from 0 up.
    pub fn nimber(&mut self, n: &Whole) -> Short {
        self.up_star(UpStar::new(&Dyadic::ZERO, 0, n.clone()))
    }

    /// k·↑, for any k.
    pub fn up(&mut self, k: &Whole) -> Short {
        self.up_star(UpStar::new(&Dyadic::ZERO, k.clone(), 0))
    }

    pub fn negate(&self, g: Short) -> Short {
        self.node(g).negative
    }

    pub fn is_number(&self, g: Short) -> bool {
        self.as_dyadic(g).is_some()
    }

    pub fn as_number(&self, g: Short) -> Option<Rational> {
        self.as_dyadic(g).map(Dyadic::rational)
    }

    pub fn as_nimber(&self, g: Short) -> Option<Whole> {
        self.as_up_star(g).filter(|g| g.number.is_zero() && g.ups.is_zero()).map(|g| g.star.clone())
    }

    /// The number that play reaches, if this player starts and both stop at the first number.
    pub fn stop(&self, g: Short, player: Player) -> Rational {
        self.section(g, player).stop.rational()
    }

    pub fn is_infinitesimal(&self, g: Short) -> bool {
        self.node(g).sections.iter().all(|section| section.stop.is_zero())
    }

    /// Whether, throughout the canonical form, either both players can move or neither.
    pub fn is_all_small(&self, g: Short) -> bool {
        self.node(g).is_all_small
    }

    /// A player's canonical options, in the fixed order.
    pub fn options(&mut self, g: Short, player: Player, limits: &mut Limits) -> Result<Vec<Short>> {
        let Some(x) = self.as_dyadic(g) else {
            let places = self.unfold(g, player, limits)?;
            return Ok(self.options[places].to_vec());
        };
        limits.tick(x.work())?;
        let step = Dyadic::unit(x.exponent());
        let option = match player {
            Player::Left => (x.exponent() > 0 || *x > Dyadic::ZERO).then(|| x - &step),
            Player::Right => (x.exponent() > 0 || *x < Dyadic::ZERO).then(|| x + &step),
        };
        Ok(option.map(|option| self.dyadic(option)).into_iter().collect())
    }

    /// A total order that goes by structure alone: numbers, then numbers with nimbers, then with ups too, and then
    /// the rest, by Left's options and Right's as words go in a dictionary.
    pub fn order(&self, mut g: Short, mut h: Short) -> Ordering {
        fn key(g: &UpStar) -> impl Ord {
            (!g.is_number(), !g.ups.is_zero(), &g.number, &g.ups, &g.star)
        }
        while g != h {
            match (self.as_up_star(g), self.as_up_star(h)) {
                (Some(g), Some(h)) => return key(g).cmp(&key(h)),
                (None, None) => {}
                (g, h) => return g.is_none().cmp(&h.is_none()),
            }
            let (ours, theirs) = (self.sides(g), self.sides(h));
            let side = usize::from(ours[0] == theirs[0]);
            match ours[side].iter().zip(theirs[side]).find(|(g, h)| g != h) {
                Some(pair) => (g, h) = (*pair.0, *pair.1),
                None => return ours[side].len().cmp(&theirs[side].len()),
            }
        }
        Ordering::Equal
    }

    pub(super) fn node(&self, g: Short) -> &Node {
        &self.nodes[g.0 as usize]
    }

    pub(super) fn node_mut(&mut self, g: Short) -> &mut Node {
        &mut self.nodes[g.0 as usize]
    }

    pub(super) fn section(&self, g: Short, player: Player) -> &Section {
        &self.node(g).sections[player as usize]
    }

    pub(super) fn as_up_star(&self, g: Short) -> Option<&UpStar> {
        self.node(g).up_star.as_deref()
    }

    pub(super) fn as_dyadic(&self, g: Short) -> Option<&Dyadic> {
        self.as_up_star(g).filter(|g| g.is_number()).map(|g| &g.number)
    }

    /// The options of a form that is no `UpStar`.
    pub(super) fn sides(&self, g: Short) -> [&[Short]; 2] {
        let [start, middle, end] = self.node(g).bounds.map(|bound| bound as usize);
        [&self.options[start..middle], &self.options[middle..end]]
    }

    /// The places of a player's options, for [`Self::option`]. A number has none here, as nobody need move in one.
    #[inline]
    pub(super) fn unfold(&mut self, g: Short, player: Player, limits: &mut Limits) -> Result<Range<usize>> {
        if self.node(g).bounds[2] == 0 && !self.is_number(g) {
            self.list_options(g, limits)?;
        }
        let bounds = &self.node(g).bounds;
        Ok(bounds[player as usize] as usize..bounds[player as usize + 1] as usize)
    }

    pub(super) fn option(&self, place: usize) -> Short {
        self.options[place]
    }

    #[cold]
    fn list_options(&mut self, g: Short, limits: &mut Limits) -> Result<()> {
        let Some(value) = self.as_up_star(g).cloned() else { return Ok(()) };
        let mut sides = Sides::default();
        if value.ups.is_zero() {
            let count = saturated(&value.star);
            limits.reserve(count, 3 * size_of::<Node>(), "the options of this nimber")?;
            self.make_room(count.saturating_mul(2), limits)?;
            for star in 0..count {
                limits.tick(value.work())?;
                sides[0].push(self.up_star(UpStar::new(&value.number, 0, star)));
            }
            sides[1] = sides[0].clone();
        } else {
            limits.tick(value.work())?;
            self.make_room(3, limits)?;
            sides[0].extend(value.left_options().into_iter().map(|option| self.up_star(option)));
            let rights = value.negative().left_options();
            sides[1].extend(rights.iter().map(|option| self.up_star(option.negative())));
        }
        self.node_mut(g).bounds = self.append(&sides);
        self.unfolded.push(g);
        Ok(())
    }

    pub(super) fn dyadic(&mut self, x: Dyadic) -> Short {
        self.up_star(x.into())
    }

    pub(super) fn up_star(&mut self, value: UpStar) -> Short {
        if let Some(&g) = self.by_up_star.get(&value) {
            return g;
        }
        let negative = value.negative();
        let g = Short(self.len() as u32);
        if negative == value {
            self.push_up_star(value, g);
        } else {
            self.push_up_star(value, Short(g.0 + 1));
            self.push_up_star(negative, g);
        }
        g
    }

    fn push_up_star(&mut self, value: UpStar, negative: Short) {
        let small = |n: Whole| u32::try_from(n).unwrap_or(u32::MAX);
        self.by_up_star.insert(value.clone(), Short(self.len() as u32));
        self.nodes.push(Node {
            sections: value.sections(),
            negative,
            bounds: [0; 3],
            options_before: self.options.len() as u32,
            many_ups: small((&value.ups).abs() + 2),
            remote_star: small((&value.star | Whole::ONE) + 1),
            is_all_small: value.number.is_zero(),
            verdicts: [0; 2],
            up_star: Some(Box::new(value)),
        });
    }

    /// The stored form with just these options, if it is no `UpStar`. No option may be listed twice.
    pub(super) fn find(&self, sides: &Sides) -> Option<Short> {
        let print = fingerprint([&sides[0], &sides[1]]);
        let same = |(ours, theirs): (&[Short], &Vec<Short>)| {
            ours.len() == theirs.len() && ours.iter().all(|option| theirs.contains(option))
        };
        let fits =
            |&(g, other): &(Short, u32)| other == print && self.sides(g).into_iter().zip(sides).all(same);
        self.by_options.find(spread(print), fits).map(|entry| entry.0)
    }

    /// Stores a canonical form that is no `UpStar`. The lists are used up.
    pub(super) fn intern(&mut self, sides: &mut Sides, limits: &mut Limits) -> Result<Short> {
        if let Some(g) = self.find(sides) {
            return Ok(g);
        }
        self.make_room(2 * (sides[0].len() + sides[1].len()) as u64, limits)?;
        let g = self.push_form(sides);
        sides.swap(0, 1);
        sides.iter_mut().flatten().for_each(|option| *option = self.negate(*option));
        let negative = self.find(sides).unwrap_or_else(|| self.push_form(sides));
        self.node_mut(g).negative = negative;
        self.node_mut(negative).negative = g;
        Ok(g)
    }

    fn push_form(&mut self, sides: &mut Sides) -> Short {
        sides.iter_mut().for_each(|side| side.sort_unstable_by(|&g, &h| self.order(g, h)));
        let g = Short(self.len() as u32);
        let bounds = self.append(sides);
        let options = || sides.iter().flatten().map(|&option| self.node(option));
        let node = Node {
            sections: self
                .sections(sides)
                .map(|section| section.expect("only a number lacks options").clone()),
            up_star: None,
            negative: g,
            bounds,
            options_before: bounds[0],
            many_ups: options().fold(0, |most, option| option.many_ups.saturating_add(1).max(most)),
            remote_star: options().fold(0, |most, option| option.remote_star.max(most)),
            is_all_small: options().all(|option| option.is_all_small),
            verdicts: [0; 2],
        };
        self.nodes.push(node);
        let print = fingerprint(self.sides(g));
        self.by_options.insert_unique(spread(print), (g, print), |entry| spread(entry.1));
        g
    }

    /// The best section that each player can move to. They are the game's own, unless it is a number.
    pub(super) fn sections(&self, sides: &Sides) -> [Option<&Section>; 2] {
        [
            sides[0].iter().map(|&option| self.section(option, Player::Right)).max(),
            sides[1].iter().map(|&option| self.section(option, Player::Left)).min(),
        ]
    }

    fn append(&mut self, sides: &Sides) -> [u32; 3] {
        let start = self.options.len();
        self.options.extend(sides.iter().flatten());
        [start, start + sides[0].len(), self.options.len()].map(|bound| bound as u32)
    }

    /// Refuses before a form with so many options would pass a limit.
    fn make_room(&self, options: u64, limits: &mut Limits) -> Result<()> {
        if options.saturating_add(self.options.len().max(self.len()) as u64) > MOST {
            return Err(Fault::caused(
                Cause::Limit,
                "the canonical forms have too many options: the limit is 2 ** 31",
            )
            .hint("ask for a smaller case"));
        }
        if self.len() + 2 > self.nodes.capacity() {
            limits.reserve(self.len() as u64, size_of::<Node>(), WHAT)?;
        }
        limits.tick(options)
    }
}
