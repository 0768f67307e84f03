//! Frames whose sets fit in a few words.

use std::array;
use std::ops::{BitAnd, BitOr, BitXor, Sub};

use super::frame::{Frame, Part, all_ones};
use super::graph::{Graph, Link};

#[derive(Clone, Copy, PartialEq)]
pub struct Bits<const W: usize>([u64; W]);

macro_rules! operator {
    ($trait:ident, $method:ident, $word:expr) => {
        impl<const W: usize> $trait for Bits<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|index| $word(self.0[index], other.0[index])))
            }
        }
    };
}

operator!(BitAnd, bitand, u64::bitand);
operator!(BitOr, bitor, u64::bitor);
operator!(BitXor, bitxor, u64::bitxor);
operator!(Sub, sub, |a: u64, b: u64| a & !b);

impl<const W: usize> Bits<W> {
    const EMPTY: Self = Self([0; W]);

    #[inline(always)]
    fn only(a: usize) -> Self {
        Self(array::from_fn(|index| u64::from(W == 1 || index == a / 64) << (a % 64)))
    }

    #[inline(always)]
    fn has(self, a: usize) -> bool {
        self.0[a / 64 % W] >> (a % 64) & 1 == 1
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    fn iter(self) -> impl Iterator<Item = usize> {
        all_ones(self.0)
    }
}

#[derive(Clone, Copy)]
struct Move<const W: usize> {
    /// These three include the move itself.
    kills: Bits<W>,
    killers: Bits<W>,
    near: Bits<W>,
    /// The moves that may lose a link when this one is made.
    border: Bits<W>,
}

pub struct Narrow<const W: usize> {
    graph: Graph,
    moves: Vec<Move<W>>,
    remoteness: Vec<u32>,
    /// The pairs of one position that kill each other, each with the moves that tell the two apart.
    rivals: Vec<(Bits<W>, Bits<W>)>,
    rivals_of: Bits<W>,
}

impl<const W: usize> Narrow<W> {
    pub fn new(graph: Graph) -> Self {
        let linked = |a: usize, way: u32| {
            let links = graph.links(a).iter().filter(|link| link.way() & way != 0);
            links.fold(Bits::only(a), |set, link| set | Bits::only(link.to()))
        };
        let moves = (0..graph.len()).map(|a| (linked(a, Link::KILLS), linked(a, Link::KILLED)));
        let moves =
            moves.map(|(kills, killers)| Move { kills, killers, near: kills | killers, border: kills });
        let mut frame = Self {
            moves: moves.collect(),
            remoteness: vec![],
            rivals: vec![],
            rivals_of: Bits::EMPTY,
            graph,
        };
        for a in 0..frame.moves.len() {
            frame.moves[a].border = frame.around(frame.moves[a].kills);
        }
        let sums: Vec<_> = (0..frame.moves.len()).map(|a| frame.sum_of_distances(a)).collect();
        let least = sums.iter().copied().min().unwrap_or(0).max(1);
        frame.remoteness = sums.iter().map(|sum| (100 * sum / least) as u32).collect();
        frame
    }

    #[inline(always)]
    fn around(&self, set: Bits<W>) -> Bits<W> {
        set.iter().fold(set, |around, a| around | self.moves[a].near)
    }

    fn sum_of_distances(&self, a: usize) -> usize {
        let (mut ball, mut ring, mut sum) = (Bits::only(a), Bits::only(a), 0);
        while !ring.is_empty() {
            sum += self.moves.len() - ball.len();
            ring = self.around(ring) - ball;
            ball = ball | ring;
        }
        sum
    }

    /// Of moves that kill each other and are otherwise alike, one stands for all. `rest` is a subset of `whole`.
    /// The one that stays joins the border, where the other may have been.
    #[inline(always)]
    fn without_twins(&mut self, mut rest: Bits<W>, whole: Bits<W>, border: &mut Bits<W>) -> Bits<W> {
        if self.rivals_of != whole {
            self.list_rivals(whole);
        }
        let are_twins = |rest: Bits<W>, &(pair, differences): &(Bits<W>, Bits<W>)| {
            ((rest ^ pair) & (pair | differences)).is_empty()
        };
        if self.rivals.iter().fold(false, |any, rivals| any | are_twins(rest, rivals)) {
            for rivals in &self.rivals {
                if are_twins(rest, rivals) {
                    rest = rest - Bits::only(rivals.0.iter().next().unwrap_or_default());
                    *border = *border | rivals.0;
                }
            }
        }
        rest
    }

    #[inline(always)]
    fn list_rivals(&mut self, whole: Bits<W>) {
        self.rivals.clear();
        self.rivals_of = whole;
        let mut later = whole;
        for a in whole.iter() {
            later = later - Bits::only(a);
            let Move { kills, killers, .. } = self.moves[a];
            let players = &self.graph.players;
            for b in (kills & killers & later).iter().filter(|&b| players.get(a) == players.get(b)) {
                let differences = (kills ^ self.moves[b].kills) | (killers ^ self.moves[b].killers);
                self.rivals.push((Bits::only(a) | Bits::only(b), differences));
            }
        }
    }

    #[inline(always)]
    fn split(&self, mut rest: Bits<W>, border: Bits<W>, parts: &mut Vec<Part<Bits<W>>>) -> u32 {
        let mut heap = 0;
        // Every part reaches the border, so the one that takes the last of it is all that is left.
        while let Some(first) = (rest & border).iter().next() {
            let mut part = self.moves[first].near & rest;
            let mut done = Bits::only(first);
            while !((rest & border) - part).is_empty()
                && let Some(a) = (part - done).iter().next()
            {
                part = part | (self.moves[a].near & rest);
                done = done | Bits::only(a);
            }
            if ((rest & border) - part).is_empty() {
                part = rest;
            }
            rest = rest - part;
            match part.len() {
                1 if !self.graph.is_partizan() => heap ^= 1,
                size => parts.push(Part { set: part, size, entry: None }),
            }
        }
        heap
    }
}

impl<const W: usize> Frame for Narrow<W> {
    type Set = Bits<W>;

    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn set_of(&self, moves: impl Iterator<Item = usize>) -> Bits<W> {
        moves.fold(Bits::EMPTY, |set, a| set | Bits::only(a))
    }

    #[inline(always)]
    fn words(set: &Bits<W>) -> &[u64] {
        &set.0
    }

    #[inline(always)]
    fn members(set: &Bits<W>) -> impl Iterator<Item = usize> {
        set.iter()
    }

    #[inline(always)]
    fn links(&self, a: usize, set: &Bits<W>) -> impl Iterator<Item = Link> {
        let Move { kills, killers, near, .. } = self.moves[a];
        let way = move |b| u32::from(kills.has(b)) * Link::KILLS + u32::from(killers.has(b)) * Link::KILLED;
        ((near & *set) - Bits::only(a)).iter().map(move |b| Link::new(b, way(b)))
    }

    #[inline(always)]
    fn toll(&self, a: usize, set: &Bits<W>) -> usize {
        (self.moves[a].kills & *set).len()
    }

    #[inline(always)]
    fn killed(&self, a: usize, set: &Bits<W>) -> Bits<W> {
        self.moves[a].kills & *set
    }

    #[inline(always)]
    fn play(&mut self, a: usize, set: &Bits<W>, parts: &mut Vec<Part<Bits<W>>>) -> u32 {
        let Move { kills, mut border, .. } = self.moves[a];
        let rest = self.without_twins(*set - kills, *set, &mut border);
        self.split(rest, border, parts)
    }

    fn remove(&mut self, a: usize, set: &Bits<W>, parts: &mut Vec<Part<Bits<W>>>) -> u32 {
        self.split(*set - Bits::only(a), *set, parts)
    }

    #[inline(always)]
    fn remoteness(&self, a: usize) -> u32 {
        self.remoteness[a]
    }
}
