//! Frames of any size. A move's links are kept as the words of a set that are not empty.
//!
//! A long thin graph is numbered from one end to the other, and is the frame of just one position. A move then
//! costs only the links around it, and a part is keyed by shifting words.

use std::ops::Range;

use super::frame::{Frame, NARROWEST, Part, all_ones, ones};
use super::graph::{Graph, Link};
use super::key::{Key, Kind, hash};
use crate::theory::Player;

/// In a thin graph some two moves are so many links apart, and no link spans more numbers than the band.
const THIN_LENGTH: u32 = 36;
const THIN_BAND: usize = 32;

/// A word's index, and its bits.
type Word = (usize, u64);

pub struct Wide {
    graph: Graph,
    kills: Rows,
    near: Rows,
    thin: Option<Thin>,
    /// The part that is being gathered.
    gathered: Vec<Word>,
}

struct Thin {
    band: usize,
    /// For each distance up to the band and each way, the moves with such a link to a later one. Right's moves stand at
    /// the distance 0.
    diagonals: Vec<(usize, u32, Vec<u64>)>,
}

struct Rows {
    starts: Vec<usize>,
    words: Vec<Word>,
}

impl Rows {
    /// Each row includes its own move.
    fn new(graph: &Graph, ways: u32) -> Self {
        let mut rows = Self { starts: vec![0], words: vec![] };
        for a in 0..graph.len() {
            let start = rows.words.len();
            rows.words.push((a / 64, 1 << (a % 64)));
            for b in graph.links(a).iter().filter(|link| link.way() & ways != 0).map(|link| link.to()) {
                match &mut rows.words[start..] {
                    [(index, bits), ..] | [.., (index, bits)] if *index == b / 64 => *bits |= 1 << (b % 64),
                    _ => rows.words.push((b / 64, 1 << (b % 64))),
                }
            }
            rows.starts.push(rows.words.len());
        }
        rows
    }

    #[inline]
    fn of(&self, a: usize) -> &[Word] {
        &self.words[self.starts[a]..self.starts[a + 1]]
    }
}

impl Wide {
    pub fn new(graph: Graph) -> Self {
        let (kills, near) = (Rows::new(&graph, Link::KILLS), Rows::new(&graph, Link::MUTUAL));
        Self { graph, kills, near, thin: None, gathered: vec![] }
    }

    /// The frame of a graph that is thin, however it was numbered.
    pub fn thin(graph: &Graph) -> Option<Self> {
        let order = (graph.len() > THIN_LENGTH as usize).then(|| lengthwise(graph))??;
        let graph = graph.induced(&order);
        let band =
            (0..graph.len()).filter_map(|a| Some(graph.links(a).last()?.to().saturating_sub(a))).max()?;
        if band > THIN_BAND {
            return None;
        }
        let empty = vec![0; graph.len().div_ceil(64)];
        let mut diagonals = vec![];
        for way in
            [Link::KILLS, Link::KILLED, Link::MUTUAL].into_iter().skip(if graph.is_directed { 0 } else { 2 })
        {
            let mut sets = vec![empty.clone(); band + 1];
            for a in 0..graph.len() {
                for link in graph.links(a).iter().filter(|link| link.to() > a && link.way() == way) {
                    sets[link.to() - a][a / 64] |= 1 << (a % 64);
                }
            }
            let sets = sets.into_iter().enumerate().filter(|(_, set)| *set != empty);
            diagonals.extend(sets.map(|(distance, set)| (distance, way, set)));
        }
        if graph.is_partizan() {
            let mut rights = empty;
            let is_right = |a: &usize| graph.players[*a] == Player::Right;
            (0..graph.len()).filter(is_right).for_each(|a| rights[a / 64] |= 1 << (a % 64));
            diagonals.push((0, 0, rights));
        }
        Some(Self { thin: Some(Thin { band, diagonals }), ..Self::new(graph) })
    }

    /// Splits what is left after the move `a`.
    #[inline(always)]
    fn split(&mut self, mut rest: Vec<u64>, a: usize, parts: &mut Vec<Part<Vec<u64>>>) -> u32 {
        // Every part has a move in the edge, so the one that takes the last of it is all that is left.
        let reach = self.thin.as_ref().map_or(self.graph.len(), |thin| thin.band);
        let edge = a.saturating_sub(2 * reach)..(a + 2 * reach + 1).min(self.graph.len());
        let words = edge.start / 64..edge.end.div_ceil(64);
        let mut left: u32 =
            words.clone().map(|index| (rest[index] & within(&edge, index)).count_ones()).sum();
        // Each move of a thin frame is linked to an earlier one, so those before the dead are in one part.
        let mut intact = a.saturating_sub(reach);
        let (gathered, mut heap) = (&mut self.gathered, 0);
        while left > 0 {
            gathered.clear();
            for range in [0..edge.start.min(intact), edge.start..intact] {
                for index in range.start / 64..range.end.div_ceil(64) {
                    left -= Self::gather(gathered, (index, within(&range, index)), &mut rest, &edge);
                }
            }
            let mut done = edge.start.min(std::mem::take(&mut intact)).div_ceil(64);
            if gathered.is_empty() {
                let mut edges = words.clone().map(|index| (index, rest[index] & within(&edge, index)));
                let (index, bits) = edges.find(|word| word.1 != 0).unwrap_or_default();
                left -= Self::gather(gathered, (index, bits & bits.wrapping_neg()), &mut rest, &edge);
            }
            'flood: while let Some(&(index, bits)) = gathered.get(done) {
                for b in ones(bits, 64 * index) {
                    if left == 0 {
                        break 'flood;
                    }
                    self.near
                        .of(b)
                        .iter()
                        .for_each(|&word| left -= Self::gather(gathered, word, &mut rest, &edge));
                }
                done += 1;
            }
            let count = |bits: &u64| bits.count_ones() as usize;
            let size = gathered.iter().map(|word| count(&word.1)).sum::<usize>()
                + if left == 0 { rest.iter().map(count).sum() } else { 0 };
            if size == 1 && !self.graph.is_partizan() {
                heap ^= 1;
                continue;
            }
            let mut set = if left == 0 { std::mem::take(&mut rest) } else { vec![0; rest.len()] };
            gathered.iter().for_each(|&(index, bits)| set[index] |= bits);
            parts.push(Part { set, size, entry: None });
        }
        heap
    }

    /// Moves the bits from `rest` to the part that is being gathered, and counts those of them that are in `edge`.
    #[inline]
    fn gather(gathered: &mut Vec<Word>, (index, bits): Word, rest: &mut [u64], edge: &Range<usize>) -> u32 {
        let bits = bits & rest[index];
        if bits != 0 {
            rest[index] ^= bits;
            gathered.push((index, bits));
        }
        (bits & within(edge, index)).count_ones()
    }
}

/// The moves by their distance from one end, if the other end is far. Where the graph repeats itself, so does this order.
fn lengthwise(graph: &Graph) -> Option<Vec<usize>> {
    let degree = |a: usize| graph.links(a).len() as u64;
    let colour = |a: usize| {
        let around =
            graph.links(a).iter().map(|link| u64::from(hash(&[degree(link.to()), link.way().into()])));
        degree(a) << 48 ^ around.sum::<u64>()
    };
    let farthest = |from: usize| {
        let (order, distances) = graph.distances(from);
        let length = distances[*order.last()?];
        let end = order.into_iter().rev().take_while(|&a| distances[a] == length).min_by_key(|&a| colour(a));
        end.filter(|_| 2 * length >= THIN_LENGTH)
    };
    let (mut order, distances) = graph.distances(farthest(0)?);
    if distances[*order.last()?] < THIN_LENGTH {
        return None;
    }
    let (mut places, mut next) = (vec![0; graph.len()], 0);
    for layer in order.chunk_by_mut(|&a, &b| distances[a] == distances[b]) {
        layer.sort_by_cached_key(|&a| {
            let earlier = graph.links(a).iter().filter(|link| distances[link.to()] < distances[a]);
            let places = earlier.map(|link| places[link.to()]);
            (places.clone().min(), places.clone().max(), places.fold(0, usize::wrapping_add), colour(a))
        });
        for &mut a in layer {
            places[a] = next;
            next += 1;
        }
    }
    Some(order)
}

/// The bits of a word that lie in the range.
#[inline]
fn within(range: &Range<usize>, index: usize) -> u64 {
    let below = |place: usize| !u64::MAX.unbounded_shl(place.saturating_sub(64 * index).min(64) as u32);
    below(range.end) & !below(range.start)
}

/// The 64 bits from a place on.
#[inline]
fn bits_from(set: &[u64], place: usize) -> u64 {
    let word = |index: usize| set.get(index).copied().unwrap_or(0);
    word(place / 64) >> (place % 64) | word(place / 64 + 1) << 1 << (63 - place % 64)
}

impl Frame for Wide {
    type Set = Vec<u64>;

    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn set_of(&self, moves: impl Iterator<Item = usize>) -> Vec<u64> {
        let mut set = vec![0; self.graph.len().div_ceil(64)];
        moves.for_each(|a| set[a / 64] |= 1 << (a % 64));
        set
    }

    fn words(set: &Vec<u64>) -> &[u64] {
        set
    }

    fn members(set: &Vec<u64>) -> impl Iterator<Item = usize> {
        all_ones(set)
    }

    fn links(&self, a: usize, set: &Vec<u64>) -> impl Iterator<Item = Link> {
        self.graph.links(a).iter().copied().filter(|link| set[link.to() / 64] >> (link.to() % 64) & 1 == 1)
    }

    #[inline]
    fn toll(&self, a: usize, set: &Vec<u64>) -> usize {
        self.kills.of(a).iter().map(|&(index, bits)| (set[index] & bits).count_ones() as usize).sum()
    }

    fn killed(&self, a: usize, set: &Vec<u64>) -> Vec<u64> {
        let mut killed = vec![0; set.len()];
        self.kills.of(a).iter().for_each(|&(index, bits)| killed[index] |= set[index] & bits);
        killed
    }

    #[inline(always)]
    fn play(&mut self, a: usize, set: &Vec<u64>, parts: &mut Vec<Part<Vec<u64>>>) -> u32 {
        let mut rest = set.clone();
        self.kills.of(a).iter().for_each(|&(index, bits)| rest[index] &= !bits);
        self.split(rest, a, parts)
    }

    fn remove(&mut self, a: usize, set: &Vec<u64>, parts: &mut Vec<Part<Vec<u64>>>) -> u32 {
        let mut rest = set.clone();
        rest[a / 64] &= !(1 << (a % 64));
        self.split(rest, a, parts)
    }

    fn is_outgrown_by(&self, size: usize) -> bool {
        if self.is_thin() { size < self.graph.len() } else { size <= NARROWEST }
    }

    fn move_work(&self, size: usize) -> u64 {
        (8 + self.graph.len() / 64 + if self.is_thin() { 0 } else { size / 4 }) as u64
    }

    fn is_thin(&self) -> bool {
        self.thin.is_some()
    }

    /// A part is connected, so its links say which moves it has.
    #[inline]
    fn spell(&self, set: &Vec<u64>, key: &mut Key) {
        let Some(thin) = &self.thin else { return };
        let first = all_ones(set).next().unwrap_or(0);
        let last = set
            .iter()
            .rposition(|&word| word != 0)
            .map_or(0, |index| 64 * index + set[index].ilog2() as usize);
        key.begin(Kind::Diagonals);
        key.push((last - first) as u64, 64);
        for (distance, way, diagonal) in &thin.diagonals {
            let word =
                |place| bits_from(diagonal, place) & bits_from(set, place) & bits_from(set, place + distance);
            let words = (first..last + usize::from(*distance == 0)).step_by(64).map(word);
            if words.clone().any(|word| word != 0) {
                key.push((*distance as u64) << 2 | u64::from(*way), 64);
                words.for_each(|word| key.push(word, 64));
            }
        }
        key.end();
    }
}
