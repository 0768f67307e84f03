//! Keys a small part by its own graph, wherever it lies and however it is turned.
//!
//! Each move has a colour, in a lane of a vector. A round mixes into it the colours of the moves that it is
//! linked to. Once all colours differ they put the moves in order, and the key is the graph in that order.

use multiversion::multiversion;

use super::graph::{Graph, Link};
use super::key::{Key, Kind};

/// The most moves that the lanes hold.
pub const LANES: usize = 128;
/// What a colour is multiplied by, for each way of a link. It is odd just if the row's move kills.
const WEIGHTS: [u16; 4] = [0, 0x6A09, 0xBB66, 1];
/// That of the link which a move of Right's has to itself. It is odd, so the key shows it.
const RIGHTS_WEIGHT: u16 = 0x9E3B;
/// Enough to tell nearly all parts apart.
const SKETCH_ROUNDS: usize = 3;

/// The graph of one position, of which any subset can be keyed.
#[derive(Default)]
pub struct Lanes {
    /// Of each move, a weight for each lane.
    rows: Vec<u16>,
    width: usize,
    is_directed: bool,
    is_partizan: bool,
    /// By a move's number in the frame.
    lanes: Vec<u8>,
    /// The lanes of the part that was sketched last, and its colours.
    chosen: Vec<u8>,
    colours: Vec<u16>,
}

macro_rules! by_width {
    ($function:ident($lanes:ident $(, $argument:expr)*)) => {
        match $lanes.width {
            16 => $function::<16>($lanes $(, $argument)*),
            32 => $function::<32>($lanes $(, $argument)*),
            64 => $function::<64>($lanes $(, $argument)*),
            _ => $function::<LANES>($lanes $(, $argument)*),
        }
    };
}

impl Lanes {
    pub fn new(graph: &Graph) -> Self {
        let (is_directed, is_partizan) = (graph.is_directed, graph.is_partizan());
        Self { is_directed, is_partizan, lanes: vec![0; graph.len()], ..Self::default() }
    }

    /// Starts on a position. Its links follow.
    #[inline]
    pub fn load(&mut self, moves: impl Iterator<Item = usize>, size: usize) {
        self.width = size.next_power_of_two().max(16);
        self.rows.clear();
        self.rows.resize(size * self.width, 0);
        self.colours.resize(self.width, 0);
        moves.enumerate().for_each(|(lane, a)| self.lanes[a] = lane as u8);
    }

    #[inline(always)]
    pub fn link(&mut self, a: usize, links: impl Iterator<Item = Link>) {
        let row = &mut self.rows[usize::from(self.lanes[a]) * self.width..][..self.width];
        for link in links {
            row[usize::from(self.lanes[link.to()])] = WEIGHTS[link.way() as usize];
        }
    }

    #[inline]
    pub fn give_to_right(&mut self, a: usize) {
        let lane = usize::from(self.lanes[a]);
        self.rows[lane * self.width + lane] = RIGHTS_WEIGHT;
    }

    /// A hash that parts of one shape share, and that costs a fraction of their key.
    #[inline]
    pub fn sketch(&mut self, moves: impl Iterator<Item = usize>, size: usize) -> u32 {
        self.chosen.resize(size, 0);
        self.chosen.iter_mut().zip(moves).for_each(|(lane, a)| *lane = self.lanes[a]);
        by_width!(sketch(self))
    }

    /// Spells out the part that was sketched last.
    pub fn spell(&self, key: &mut Key) {
        // A triangle with its diagonal is that of one more move without.
        let size = self.chosen.len() + usize::from(self.is_partizan && !self.is_directed);
        key.begin(Kind::Matrix { size, is_directed: self.is_directed });
        by_width!(spell(self, key));
        key.end();
    }
}

fn sketch<const L: usize>(lanes: &mut Lanes) -> u32 {
    let part = Part::<L> { rows: lanes.rows.as_chunks().0, chosen: &lanes.chosen };
    let colours = &mut lanes.colours.as_chunks_mut().0[0];
    *colours = [1; L];
    mix(&part, colours, SKETCH_ROUNDS);
    let sum = part.lanes().map(|lane| u32::from(colours[lane]).pow(2)).fold(0, u32::wrapping_add);
    (sum ^ sum >> 15).wrapping_mul(0x85EB_CA6B)
}

fn spell<const L: usize>(lanes: &Lanes, key: &mut Key) {
    let part = Part::<L> { rows: lanes.rows.as_chunks().0, chosen: &lanes.chosen };
    let ranks = distinct_ranks(&part, &lanes.colours.as_chunks().0[0]);
    let mut order = [0; L];
    part.lanes().for_each(|lane| order[usize::from(ranks[lane]) % L] = lane as u8);
    let order = &order[..part.chosen.len()];
    let mut killers = [0; L];
    for (block, sources) in order.chunks(16).enumerate() {
        killers_among(&Part { chosen: sources, ..part }, &mut killers);
        let width = sources.len() as u32;
        // Of a symmetric matrix, what lies below the diagonal says all, but for the players.
        let (targets, mut known) =
            if lanes.is_directed { (order, width) } else { (&order[16 * block..], lanes.is_partizan.into()) };
        for four in targets.chunks(4) {
            let (mut bits, mut count) = (0, 0);
            for &lane in four {
                bits = bits << known | u64::from(killers[usize::from(lane)]) >> (width - known);
                count += known;
                known = width.min(known + 1);
            }
            key.push(bits, count);
        }
    }
}

/// Refines until nothing changes, then breaks a tie, with no going back. So two parts of one shape may rarely get
/// different orders. That costs a second search, and no more.
fn distinct_ranks<const L: usize>(part: &Part<L>, colours: &[u16; L]) -> [u16; L] {
    let (size, mut ranks) = (part.chosen.len(), [0; L]);
    // This grows as ties are broken.
    let sum_of = |ranks: &[u16; L]| part.lanes().map(|lane| usize::from(ranks[lane])).sum::<usize>();
    rank(part, colours, &mut ranks);
    let mut sum = sum_of(&ranks);
    while sum < size * (size - 1) / 2 {
        let mut colours = ranks;
        mix(part, &mut colours, size.div_ceil(16));
        // With the old rank on top, moves that were apart stay apart.
        each(&mut colours, |lane, colour| (ranks[lane] << 9 | colour >> 7) ^ 0x8000);
        rank(part, &colours, &mut ranks);
        let before = std::mem::replace(&mut sum, sum_of(&ranks));
        if sum == before {
            let taken = part.lanes().fold(0u128, |taken, lane| taken | 1 << (ranks[lane] % 128));
            let tied = taken.trailing_ones() as u16 - 1;
            let mut is_later = false;
            for lane in part.lanes() {
                let is_tied = ranks[lane] == tied;
                ranks[lane] += u16::from(is_tied & is_later);
                sum += usize::from(is_tied & is_later);
                is_later |= is_tied;
            }
        }
    }
    ranks
}

#[derive(Clone, Copy)]
struct Part<'a, const L: usize> {
    rows: &'a [[u16; L]],
    chosen: &'a [u8],
}

impl<const L: usize> Part<'_, L> {
    #[inline(always)]
    fn lanes(&self) -> impl Iterator<Item = usize> {
        self.chosen.iter().map(|&lane| usize::from(lane))
    }
}

// The loops over lanes are functions of their own, since the compiler makes worse vectors of them together.

#[multiversion(targets("x86_64+avx2"))]
fn mix<const L: usize>(part: &Part<L>, colours: &mut [u16; L], rounds: usize) {
    for _ in 0..rounds {
        each(colours, |_, colour| {
            let colour = colour.wrapping_add(0x7F4B).wrapping_mul(0xA54F);
            (colour ^ colour >> 8).wrapping_mul(0x510F)
        });
        let mut sums = *colours;
        each(&mut sums, |_, colour| colour.wrapping_mul(0x3C6F));
        for source in part.lanes() {
            let (row, colour) = (&part.rows[source], colours[source]);
            each(&mut sums, |lane, sum| sum.wrapping_add(row[lane].wrapping_mul(colour)));
        }
        *colours = sums;
    }
}

/// For each move, how many have a lesser colour.
#[multiversion(targets("x86_64+avx2"))]
fn rank<const L: usize>(part: &Part<L>, colours: &[u16; L], ranks: &mut [u16; L]) {
    let mut counts = [0; L];
    for source in part.lanes() {
        let colour = colours[source] as i16;
        each(&mut counts, |lane, count| count.wrapping_add(u16::from(colour < colours[lane] as i16)));
    }
    *ranks = counts;
}

/// For each move, which of at most 16 kill it.
#[multiversion(targets("x86_64+avx2"))]
fn killers_among<const L: usize>(part: &Part<L>, killers: &mut [u16; L]) {
    let mut bits = [0; L];
    for source in part.lanes() {
        let row = &part.rows[source];
        each(&mut bits, |lane, bits| bits << 1 | row[lane] & 1);
    }
    *killers = bits;
}

#[inline(always)]
fn each<const L: usize>(vector: &mut [u16; L], step: impl Fn(usize, u16) -> u16) {
    vector.iter_mut().enumerate().for_each(|(lane, value)| *value = step(lane, *value));
}
