//! Which move kills which, as lists.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::key::{Key, Kind};
use crate::diagnostic::Result;
use crate::limits::Limits;
use crate::theory::Player;
use crate::theory::graph::{Linked, Partition};

/// One move as another sees it: its number, and which of the two kills the other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Link(u32);

impl Link {
    pub const KILLS: u32 = 1;
    pub const KILLED: u32 = 2;
    pub const MUTUAL: u32 = 3;
    /// How many moves there can be.
    pub const MOST: usize = 1 << 30;

    pub fn new(to: usize, way: u32) -> Self {
        Self((to as u32) << 2 | way)
    }

    pub fn to(self) -> usize {
        (self.0 >> 2) as usize
    }

    pub fn way(self) -> u32 {
        self.0 & Self::MUTUAL
    }
}

/// Each move's links are in ascending order. That it kills itself goes without saying.
#[derive(Clone)]
pub struct Graph {
    starts: Vec<usize>,
    links: Vec<Link>,
    /// Whether the game has a kill that is not returned. Its parts inherit this, so that their keys are alike.
    pub is_directed: bool,
    /// Whose each move is. An impartial game has none.
    pub players: Vec<Player>,
}

impl Graph {
    pub fn new(kills: &[Vec<u32>], players: &[Player]) -> Self {
        let mut killers = vec![vec![]; kills.len()];
        for (a, killed) in kills.iter().enumerate() {
            killed.iter().for_each(|&b| killers[b as usize].push(a as u32));
        }
        let mut graph =
            Self { starts: vec![0], links: vec![], is_directed: killers != kills, players: players.to_vec() };
        let mut both = vec![];
        for (a, (killed, killers)) in kills.iter().zip(&killers).enumerate() {
            both.extend(killed.iter().map(|&b| Link::new(b as usize, Link::KILLS)));
            both.extend(killers.iter().map(|&b| Link::new(b as usize, Link::KILLED)));
            both.sort();
            let merged =
                both.chunk_by(|x, y| x.to() == y.to()).map(|ways| Link(ways[0].0 | ways[ways.len() - 1].0));
            graph.links.extend(merged.filter(|link| link.to() != a));
            graph.starts.push(graph.links.len());
            both.clear();
        }
        graph
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn is_partizan(&self) -> bool {
        !self.players.is_empty()
    }

    /// The same game with the players swapped.
    pub fn negative(&self) -> Self {
        Self { players: self.players.iter().map(|player| player.other()).collect(), ..self.clone() }
    }

    /// The work of one pass over the graph.
    pub fn weight(&self) -> u64 {
        (self.starts.len() + self.links.len()) as u64
    }

    pub fn links(&self, a: usize) -> &[Link] {
        &self.links[self.starts[a]..self.starts[a + 1]]
    }

    pub fn are_linked(&self, a: usize, b: usize) -> bool {
        self.links(a).binary_search_by_key(&b, |link| link.to()).is_ok()
    }

    /// The graph of these moves, numbered as they come.
    pub fn induced(&self, moves: &[usize]) -> Self {
        let mut numbers = vec![None; self.len()];
        for (number, &a) in moves.iter().enumerate() {
            numbers[a] = Some(number as u32);
        }
        self.renumbered(moves, |a| numbers[a].map(|number| number as usize))
    }

    /// The same for moves in ascending order, at a cost that the rest of the graph does not add to.
    pub fn part(&self, moves: &[usize]) -> Self {
        self.renumbered(moves, |a| moves.binary_search(&a).ok())
    }

    fn renumbered(&self, moves: &[usize], number: impl Fn(usize) -> Option<usize>) -> Self {
        let mut links = Vec::with_capacity(moves.iter().map(|&a| self.links(a).len()).sum());
        let mut starts = Vec::with_capacity(moves.len() + 1);
        starts.push(0);
        for &a in moves {
            let start = links.len();
            links.extend(
                self.links(a).iter().filter_map(|link| Some(Link::new(number(link.to())?, link.way()))),
            );
            links[start..].sort_unstable();
            starts.push(links.len());
        }
        let players = moves.iter().filter_map(|&a| self.players.get(a).copied()).collect();
        Self { starts, links, is_directed: self.is_directed, players }
    }

    /// The connected parts of these moves, each in ascending order.
    pub fn components(&self, moves: impl Iterator<Item = usize> + Clone) -> Vec<Vec<usize>> {
        let mut is_left = vec![false; self.len()];
        moves.clone().for_each(|a| is_left[a] = true);
        let mut parts = vec![];
        for first in moves {
            if !std::mem::take(&mut is_left[first]) {
                continue;
            }
            let (mut part, mut done) = (vec![first], 0);
            while let Some(&a) = part.get(done) {
                part.extend(
                    self.links(a).iter().map(|link| link.to()).filter(|&b| std::mem::take(&mut is_left[b])),
                );
                done += 1;
            }
            part.sort_unstable();
            parts.push(part);
        }
        parts
    }

    /// An impartial graph of the same value.
    pub fn without_twins(self) -> Self {
        let kept = self.needed_moves();
        if kept.len() == self.len() { self } else { self.induced(&kept) }
    }

    /// Twins are moves that all others treat alike. If they kill each other, one stands for all; if not, only their
    /// parity matters.
    pub fn needed_moves(&self) -> Vec<usize> {
        let mut is_kept = vec![true; self.len()];
        for are_rivals in [true, false] {
            let view = |a: usize| {
                let (below, above) =
                    self.links(a).split_at(self.links(a).partition_point(|link| link.to() < a));
                let own = are_rivals.then_some(Link::new(a, Link::MUTUAL));
                below.iter().copied().chain(own).chain(above.iter().copied())
            };
            let hash = |a| view(a).fold(0, |hash: u64, link| FxBuildHasher.hash_one((hash, link)));
            let mut hashed: Vec<_> = (0..self.len()).map(|a| (hash(a), a)).collect();
            hashed.sort_unstable();
            for alike in hashed.chunk_by(|x, y| x.0 == y.0).filter(|alike| alike.len() > 1) {
                let twins: Vec<_> =
                    alike[1..].iter().filter(|twin| view(twin.1).eq(view(alike[0].1))).collect();
                let spared = if are_rivals { 0 } else { twins.len() % 2 };
                twins[spared..].iter().for_each(|twin| is_kept[twin.1] = false);
            }
        }
        (0..self.len()).filter(|&a| is_kept[a]).collect()
    }

    /// The moves of a connected graph in order of their distance from `first`, and those distances by move.
    pub fn distances(&self, first: usize) -> (Vec<usize>, Vec<u32>) {
        let (mut order, mut distances) = (Vec::with_capacity(self.len()), vec![u32::MAX; self.len()]);
        order.push(first);
        distances[first] = 0;
        for done in 0..self.len() {
            let a = order[done];
            for link in self.links(a) {
                if distances[link.to()] == u32::MAX {
                    distances[link.to()] = distances[a] + 1;
                    order.push(link.to());
                }
            }
        }
        (order, distances)
    }

    /// The moves in cells, as far as their links and players tell them apart.
    pub fn cells(&self, limits: &mut Limits) -> Result<Partition> {
        let colour = |a| self.players.get(a).map_or(0, |&player| player as usize);
        Partition::new(self, &Vec::from_iter((0..self.len()).map(colour)), limits)
    }

    /// The graph renumbered by its shape. Ties are broken once, with no going back, so two graphs of one shape
    /// may rarely come out different. That costs a second search, and no more.
    pub fn by_shape(&self, limits: &mut Limits) -> Result<Self> {
        let (mut cells, mut from) = (self.cells(limits)?, 0);
        while let Some(start) = cells.first_tie(from) {
            let first = cells.order[start];
            (cells, from) = (cells.individualised(self, first, limits)?, start);
        }
        Ok(self.induced(&cells.order))
    }

    /// Spells out the graph as it is numbered.
    pub fn spell(&self, key: &mut Key) {
        let width = 2 + usize::BITS - self.len().leading_zeros();
        key.begin(Kind::Lists);
        key.push(self.len() as u64, 32);
        for a in 0..self.len() {
            let earlier = self.links(a).iter().take_while(|link| link.to() < a);
            earlier.for_each(|link| key.push(link.0.into(), width));
            key.push(0, width);
        }
        self.players.iter().for_each(|&player| key.push(player as u64, 1));
        key.end();
    }
}

impl Linked for Graph {
    fn size(&self) -> usize {
        self.len()
    }

    fn weights(&self, a: usize) -> impl ExactSizeIterator<Item = (usize, u64)> {
        let weight = |way: u32| u64::from(way & Link::KILLS) | u64::from(way & Link::KILLED) << 31;
        self.links(a).iter().map(move |link| (link.to(), weight(link.way())))
    }
}
