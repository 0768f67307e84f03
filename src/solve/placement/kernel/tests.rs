//! The kernel against the mex, or the canonical form, of every position.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{Kernel, Shapes, Values};
use crate::diagnostic::{Cause, Reason};
use crate::limits::{Limits, with_stack};
use crate::theory::Player;
use crate::theory::partizan::{Short, Shorts};

type Kills = Vec<Vec<u32>>;

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    /// Each pair is linked with a chance of `percent`. In a directed graph a link goes either way or both.
    fn graph(&mut self, len: usize, percent: usize, is_directed: bool) -> Kills {
        let mut ways = vec![0; len * len];
        for way in &mut ways {
            *way = usize::from(self.below(100) < percent) * if is_directed { 1 + self.below(3) } else { 3 };
        }
        relation(len, |a, b| if a < b { ways[a * len + b] & 1 != 0 } else { ways[b * len + a] & 2 != 0 })
    }

    fn shuffled(&mut self, kills: &Kills) -> Kills {
        let mut old: Vec<_> = (0..kills.len()).collect();
        (1..old.len()).for_each(|last| old.swap(last, self.below(last + 1)));
        relation(kills.len(), |a, b| kills[old[a]].binary_search(&(old[b] as u32)).is_ok())
    }
}

fn seeds(count: u64) -> impl Iterator<Item = Random> {
    let factor = std::env::var("KALMAR_SEEDS").map_or(1, |seeds| seeds.parse::<u64>().unwrap().div_ceil(100));
    (0..count * factor).map(|seed| Random(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15)))
}

fn relation(len: usize, kills: impl Fn(usize, usize) -> bool) -> Kills {
    (0..len).map(|a| (0..len).filter(|&b| a == b || kills(a, b)).map(|b| b as u32).collect()).collect()
}

fn grid(width: usize, height: usize) -> Kills {
    relation(width * height, |a, b| (a % width).abs_diff(b % width) + (a / width).abs_diff(b / width) == 1)
}

fn cram(width: usize, height: usize) -> Kills {
    let cells = grid(width, height);
    let pairs = cells
        .iter()
        .zip(0..)
        .flat_map(|(near, a)| near.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
    let pairs: Vec<_> = pairs.collect();
    relation(pairs.len(), |a, b| pairs[a].iter().any(|cell| pairs[b].contains(cell)))
}

fn chomp(width: usize, height: usize) -> Kills {
    relation(width * height - 1, |a, b| {
        (b + 1) % width >= (a + 1) % width && (b + 1) / width >= (a + 1) / width
    })
}

fn all(kills: &Kills) -> Vec<u32> {
    (0..kills.len() as u32).collect()
}

fn grundy(kills: &Kills, shapes: &mut Shapes) -> u32 {
    let limits = &mut Limits::none();
    Kernel::new(kills, &[], limits).unwrap().grundy(&all(kills), shapes, limits).unwrap()
}

/// A table whose searches call in the other threads almost at once.
fn shared_by(threads: usize) -> Shapes {
    let mut shapes = Shapes::default();
    (shapes.threads, shapes.long_search) = (threads, 3);
    shapes
}

/// The definition, with parts added up.
struct Naive<'a> {
    kills: &'a Kills,
    near: Kills,
    values: FxHashMap<Vec<u32>, u32>,
}

impl<'a> Naive<'a> {
    fn new(kills: &'a Kills) -> Self {
        let does_kill = |a: usize, b: usize| kills[a].binary_search(&(b as u32)).is_ok();
        Self {
            kills,
            near: relation(kills.len(), |a, b| does_kill(a, b) || does_kill(b, a)),
            values: FxHashMap::default(),
        }
    }

    fn after(&self, a: u32, live: &[u32]) -> Vec<u32> {
        live.iter().copied().filter(|b| self.kills[a as usize].binary_search(b).is_err()).collect()
    }

    /// The connected part of the first move, and the other moves.
    fn first_part(&self, live: &[u32]) -> (Vec<u32>, Vec<u32>) {
        let (mut part, mut done) = (Vec::from_iter(live.first().copied()), 0);
        let mut rest = live[part.len()..].to_vec();
        while let Some(&a) = part.get(done) {
            part.extend(rest.extract_if(.., |b| self.near[a as usize].binary_search(b).is_ok()));
            done += 1;
        }
        part.sort_unstable();
        (part, rest)
    }

    fn grundy(&mut self, live: &[u32]) -> u32 {
        if let Some(&value) = self.values.get(live) {
            return value;
        }
        let (part, rest) = self.first_part(live);
        if !rest.is_empty() {
            return self.grundy(&part) ^ self.grundy(&rest);
        }
        let options: Vec<_> =
            live.iter().map(|&a| with_stack(|| self.grundy(&self.after(a, live)))).collect();
        let value = (0..).find(|value| !options.contains(value)).unwrap();
        self.values.insert(part, value);
        value
    }
}

/// On one thread with this table, and on three with a new one.
fn agrees(kills: &Kills, random: &mut Random, shapes: &mut Shapes) {
    let naive = &mut Naive::new(kills);
    agrees_along_a_play(naive, random, shapes);
    agrees_along_a_play(naive, random, &mut shared_by(3));
}

/// Asks about the start and the positions of a random play, in a random way.
fn agrees_along_a_play(naive: &mut Naive, random: &mut Random, shapes: &mut Shapes) {
    let (kills, limits) = (naive.kills, &mut Limits::none());
    let (mut kernel, mut live) = (Kernel::new(kills, &[], limits).unwrap(), all(kills));
    loop {
        let value = naive.grundy(&live);
        for asked in [0, random.below(value as usize + 3) as u32, value].into_iter().skip(random.below(4)) {
            assert_eq!(
                kernel.equals(&live, asked, shapes, limits).unwrap(),
                asked == value,
                "{kills:?} {live:?}"
            );
        }
        assert_eq!(kernel.grundy(&live, shapes, limits).unwrap(), value, "{kills:?} {live:?}");
        if live.is_empty() {
            return;
        }
        live = naive.after(live[random.below(live.len())], &live);
    }
}

#[test]
fn small_graphs_share_one_table() {
    let shapes = &mut Shapes::default();
    for mut random in seeds(400) {
        let (len, percent, is_directed) = (random.below(13), 10 + random.below(80), random.below(2) == 0);
        agrees(&random.graph(len, percent, is_directed), &mut random, shapes);
    }
}

#[test]
fn dense_graphs_on_both_sides_of_each_width() {
    for mut random in seeds(1) {
        for (len, percent) in [
            (16, 30),
            (17, 30),
            (32, 60),
            (33, 60),
            (64, 85),
            (65, 85),
            (128, 93),
            (129, 93),
            (256, 97),
            (257, 97),
        ] {
            let mut kills = random.graph(len, percent, false);
            agrees(&kills, &mut random, &mut Shapes::default());
            // Moves that leave most others alive, so that large parts are met too.
            for a in [(); 3].map(|_| random.below(len)) {
                kills[a].retain(|&b| b as usize == a || random.below(8) == 0);
            }
            agrees(&kills, &mut random, &mut Shapes::default());
        }
    }
}

/// Two copies of a graph, linked so that exchanging them is a symmetry; and then with moves that may spoil it.
#[test]
fn symmetric_and_nearly_symmetric_graphs() {
    for mut random in seeds(16) {
        let (half, is_directed) = (12 + random.below(2), random.below(2) == 0);
        let [within, across] =
            [45, 45].map(|percent| random.graph(half, percent + 30 * usize::from(is_directed), is_directed));
        let (touching, extra) = (random.below(2 * half), random.below(2));
        let kills = relation(2 * half + extra, |a, b| match (a / half, b / half) {
            (2, _) | (_, 2) => a.min(b) % half < 3,
            (x, y) if x == y => within[a % half].contains(&((b % half) as u32)),
            _ if a % half == b % half => a % half == touching,
            _ => across[a % half].contains(&((b % half) as u32)),
        });
        agrees(&random.shuffled(&kills), &mut random, &mut Shapes::default());
    }
}

#[test]
fn twins_of_both_kinds() {
    for mut random in seeds(150) {
        let is_directed = random.below(2) == 0;
        let (kinds, rivals) = (random.graph(4, 60, is_directed), random.below(16));
        let of: Vec<_> = (0..10).map(|_| random.below(4)).collect();
        let kills = relation(10, |a, b| {
            if of[a] == of[b] { rivals >> of[a] & 1 == 1 } else { kinds[of[a]].contains(&(of[b] as u32)) }
        });
        agrees(&kills, &mut random, &mut Shapes::default());
    }
}

/// Chains of cliques with a few flaws, in which some moves kill further than they are killed.
#[test]
fn thin_graphs_in_any_numbering() {
    let shapes = &mut Shapes::default();
    for mut random in seeds(6) {
        let (reach, len) = (1 + random.below(2), 50 + random.below(25));
        let flaws = [(); 4].map(|_| random.below(len));
        let is_ring = random.below(3) == 0;
        let is_directed = random.below(2) == 0;
        let kills = relation(len, |a, b| {
            let distance = if is_ring { a.abs_diff(b).min(len - a.abs_diff(b)) } else { a.abs_diff(b) };
            distance <= reach || distance == reach + 1 && flaws.contains(&a.min(b)) && (a < b || !is_directed)
        });
        agrees(&random.shuffled(&kills), &mut random, shapes);
    }
}

#[test]
fn posets_with_large_values() {
    for mut random in seeds(1) {
        for (width, height) in [(5, 5), (3, 12), (2, 36)] {
            agrees(&random.shuffled(&chomp(width, height)), &mut random, &mut Shapes::default());
        }
    }
    // Chomp on two rows is lost just if the second is one shorter.
    let (kills, limits, shapes) = (chomp(140, 2), &mut Limits::none(), &mut Shapes::default());
    let mut kernel = Kernel::new(&kills, &[], limits).unwrap();
    assert!(kernel.equals(&all(&kills)[..278], 0, shapes, limits).unwrap());
    assert!(!kernel.equals(&all(&kills)[..277], 0, shapes, limits).unwrap());
    assert_eq!(grundy(&relation(300, |a, b| a < b), shapes), 300);
}

#[test]
fn trees_are_cut_by_the_colon_principle() {
    fn is_above(a: usize, b: usize) -> bool {
        a == b || a < b && is_above(a, (b - 1) / 2)
    }
    fn value(a: usize, len: usize) -> u32 {
        if a < len { 1 + (value(2 * a + 1, len) ^ value(2 * a + 2, len)) } else { 0 }
    }
    for len in [14, 44, 100, 400] {
        assert_eq!(grundy(&relation(len, is_above), &mut Shapes::default()), value(0, len));
    }
}

#[test]
fn a_long_path_is_dawsons_chess() {
    let mut values = vec![0, 1];
    for len in 2..=300usize {
        let options: Vec<_> =
            (0..len).map(|at| values[at.saturating_sub(1)] ^ values[len.saturating_sub(at + 2)]).collect();
        values.push((0..).find(|value| !options.contains(value)).unwrap());
    }
    let shapes = &mut Shapes::default();
    for len in [300, 63, 64, 65, 129, 257] {
        assert_eq!(grundy(&Random(1).shuffled(&grid(len, 1)), shapes), values[len]);
    }
}

#[test]
fn mirrors_spare_the_search() {
    let cube = relation(64, |a, b| (a ^ b).count_ones() == 1);
    for (kills, is_lost) in
        [(cram(8, 10), true), (cram(8, 9), false), (grid(11, 11), false), (grid(10, 10), true), (cube, true)]
    {
        let limits = &mut Limits::none();
        let mut kernel = Kernel::new(&Random(2).shuffled(&kills), &[], limits).unwrap();
        assert_eq!(kernel.equals(&all(&kills), 0, &mut Shapes::default(), limits).unwrap(), is_lost);
        assert_eq!(kernel.positions(), 0);
    }
}

#[test]
fn a_shape_is_solved_once() {
    let (shapes, limits) = (&mut Shapes::default(), &mut Limits::none());
    assert_eq!(grundy(&cram(4, 5), shapes), 2);
    let kills = Random(3).shuffled(&cram(5, 4));
    let mut kernel = Kernel::new(&kills, &[], limits).unwrap();
    assert_eq!(kernel.grundy(&all(&kills), shapes, limits).unwrap(), 2);
    assert_eq!(kernel.positions(), 0);
}

#[test]
fn a_search_that_is_stopped_leaves_true_facts() {
    let (kills, shapes, limits) = (cram(4, 5), &mut Shapes::default(), &mut Limits::none());
    let mut kernel = Kernel::new(&kills, &[], limits).unwrap();
    for attempt in 1.. {
        let outer = limits.begin_budget(1000 * attempt);
        match kernel.grundy(&all(&kills), shapes, limits) {
            Ok(value) => return assert!(value == 2 && attempt > 2),
            Err(fault) => assert!(fault.is(Reason::Budget)),
        }
        limits.end_budget(outer);
    }
}

#[test]
fn threads_change_no_value_and_no_count() {
    for (kills, value) in [(cram(4, 5), 2), (chomp(5, 5), 6), (grid(120, 1), 3)] {
        let counts = [1, 2, 5].map(|threads| {
            let (shapes, limits) = (&mut shared_by(threads), &mut Limits::none());
            let mut kernel = Kernel::new(&kills, &[], limits).unwrap();
            assert_eq!(kernel.grundy(&all(&kills), shapes, limits).unwrap(), value);
            assert!(kernel.positions() == 3 && kernel.has_uncounted_positions());
            limits.begin_budget(1 << 40);
            kernel.grundy(&all(&kills)[1..], shapes, limits).unwrap();
            (kernel.positions(), limits.work())
        });
        assert!(counts.iter().all(|count| *count == counts[0]), "{counts:?}");
    }
}

#[test]
fn a_long_search_tells_its_progress_and_stops_at_each_limit() {
    for (threads, limit) in [1, 3].into_iter().flat_map(|threads| (0..3).map(move |limit| (threads, limit))) {
        let (kills, mut limits) = (cram(7, 7), Limits::none());
        let (looks, told) = (AtomicU64::new(0), Arc::new(AtomicU64::new(0)));
        let ([written, time, memory], interrupt) = ([(); 3].map(|_| told.clone()), limits.interrupt.clone());
        // Time and memory follow the progress that is told, so each limit lies at 100 positions.
        limits.clock =
            Arc::new(move || Duration::from_secs((time.load(Relaxed) << 32) + looks.fetch_add(1, Relaxed)));
        limits.gauge = Arc::new(move || memory.load(Relaxed) << 20);
        limits.watcher = Some(Arc::new(move |progress| {
            written.store(progress.done, Relaxed);
            if limit == 0 && progress.done > 100 {
                interrupt.raise();
            }
        }));
        limits.max_memory = (limit == 1).then_some(100 << 20);
        limits.timeout = (limit == 2).then_some(Duration::from_secs(100 << 32));
        let mut kernel = Kernel::new(&kills, &[], &mut limits).unwrap();
        let fault = kernel.grundy(&all(&kills), &mut shared_by(threads), &mut limits).unwrap_err();
        assert_eq!((fault.cause() == Cause::Interrupted, fault.is(Reason::Memory)), (limit == 0, limit == 1));
        assert!(kernel.has_uncounted_positions() && told.load(Relaxed) >= 100);
    }
}

impl Naive<'_> {
    /// The canonical form by the definition, with parts added up.
    fn short(
        &self,
        live: &[u32],
        players: &[Player],
        shorts: &mut Shorts,
        known: &mut FxHashMap<Vec<u32>, Short>,
    ) -> Short {
        if let Some(&value) = known.get(live) {
            return value;
        }
        let (limits, (part, rest)) = (&mut Limits::none(), self.first_part(live));
        let mut short = |live: &[u32]| with_stack(|| self.short(live, players, shorts, known));
        let value = if rest.is_empty() {
            let [lefts, rights] = Player::BOTH.map(|player| {
                let own = live.iter().filter(|&&a| players[a as usize] == player);
                Vec::from_iter(own.map(|&a| short(&self.after(a, live))))
            });
            shorts.of(&lefts, &rights, limits)
        } else {
            let (part, rest) = (short(&part), short(&rest));
            shorts.add(part, rest, limits)
        };
        *known.entry(live.to_vec()).or_insert(value.unwrap())
    }
}

#[test]
fn moves_with_players_share_one_table() {
    let (values, shorts, limits) = (&mut Values::default(), &mut Shorts::default(), &mut Limits::none());
    for mut random in seeds(60) {
        let is_directed = random.below(3) == 0;
        let kills = match random.below(12) {
            0 => cram(4, 3),
            1 => random.graph(70, 90, false),
            2 => random.graph(260, 98, false),
            3..6 => random.graph(10, 35, is_directed),
            _ => random.graph(18, if is_directed { 70 } else { 30 }, is_directed),
        };
        let players = Vec::from_iter(kills.iter().map(|_| Player::BOTH[random.below(2)]));
        let (naive, known) = (Naive::new(&kills), &mut FxHashMap::default());
        let (mut kernel, mut live) = (Kernel::new(&kills, &players, limits).unwrap(), all(&kills));
        while !live.is_empty() {
            let value = naive.short(&live, &players, shorts, known);
            for player in Player::BOTH {
                let wins = kernel.wins(&live, player, values, shorts, limits).unwrap();
                assert_eq!(wins, shorts.outcome(value).wins_first(player), "{kills:?} {players:?} {live:?}");
            }
            assert!(
                kernel.short(&live, values, shorts, limits).unwrap() == value,
                "{kills:?} {players:?} {live:?}"
            );
            live = naive.after(live[random.below(live.len())], &live);
        }
    }
}
