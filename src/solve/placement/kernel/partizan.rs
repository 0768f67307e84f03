//! The search of a game whose moves have players. Parts add, and those of one shape share a canonical form.

use std::cmp::Reverse;

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::frame::{Frame, Part};
use super::graph::Graph;
use super::index::Index;
use super::narrow::Narrow;
use super::table::{Entry, Fact, Table};
use super::wide::Wide;
use super::worker::{Step, Stop, Tally, Worker};
use crate::diagnostic::Result;
use crate::limits::{Limits, with_stack};
use crate::theory::Player;
use crate::theory::partizan::{Short, Shorts};

/// The search for a win takes the value of a part with at most so many moves.
const SMALL: usize = 14;
/// The work of that search's first turn.
const FIRST_TURN: u64 = 1 << 16;

/// What is known of partizan parts by their own graph, whichever game they come from.
#[derive(Default)]
pub struct Values {
    table: Table,
    known: Known,
}

#[derive(Default)]
struct Known {
    /// A fact of the table is a place in this list.
    forms: Vec<Short>,
    /// Whether a player wins a part beside a value, moving first.
    wins: FxHashMap<(Entry, Short, Player), bool>,
}

/// One question.
pub struct Inquiry<'a> {
    values: &'a mut Values,
    shorts: &'a mut Shorts,
    limits: &'a mut Limits,
    tally: Tally,
}

impl<'a> Inquiry<'a> {
    pub fn new(values: &'a mut Values, shorts: &'a mut Shorts, limits: &'a mut Limits) -> Self {
        Self { values, shorts, limits, tally: Tally { prefers_mex: true, ..Tally::default() } }
    }

    pub fn positions(&self) -> u64 {
        self.tally.positions
    }

    /// The value of connected graphs side by side.
    pub fn sum<'g>(&mut self, parts: impl IntoIterator<Item = &'g Graph>) -> Result<Short> {
        let mut sum = Short::ZERO;
        for part in parts {
            let mut root = root(part);
            let value = loop {
                if let Some(value) = self.run(u64::MAX, |valuer| root.value(valuer))? {
                    break value;
                }
            };
            sum = self.shorts.add(sum, value, self.limits)?;
        }
        Ok(sum)
    }

    /// A search that one winning move ends is far quicker on an open board, and the value where the board soon falls
    /// apart. So the two take ever longer turns.
    pub fn wins(&mut self, parts: &[Graph], player: Player) -> Result<bool> {
        let mut parts = Vec::from_iter(parts);
        parts.sort_by_key(|part| part.len());
        let Some(mut root) = parts.pop().map(root) else { return Ok(false) };
        let (rest, mut turn) = (self.sum(parts)?, FIRST_TURN);
        loop {
            if let Some(wins) = self.run(turn, |valuer| root.wins(rest, player, valuer))? {
                return Ok(wins);
            }
            // What this finds, the next turn looks up.
            self.run(turn / 4, |valuer| root.value(valuer))?;
            turn = turn.saturating_mul(2);
        }
    }

    /// `None` if the search takes more than this work.
    fn run<T>(&mut self, work: u64, mut search: impl FnMut(&mut Valuer) -> Step<T>) -> Result<Option<T>> {
        let (Values { table, known }, until) = (&mut *self.values, self.limits.work().saturating_add(work));
        while self.limits.work() < until {
            table.grow(self.limits)?;
            let (limits, tally) = (&mut *self.limits, &mut self.tally);
            let worker = Worker { table, limits, tally, journal: None, team: None, pause_at: u64::MAX };
            match search(&mut Valuer { worker, shorts: self.shorts, known, until }) {
                Ok(answer) => return Ok(Some(answer)),
                Err(Stop::Fault(fault)) => return Err(fault),
                Err(Stop::Pause) => {}
            }
        }
        Ok(None)
    }
}

/// A worker with the canonical forms.
struct Valuer<'a> {
    worker: Worker<'a>,
    shorts: &'a mut Shorts,
    known: &'a mut Known,
    /// The search pauses when so much work is done.
    until: u64,
}

impl Valuer<'_> {
    fn begin(&mut self, entry: Entry) -> Step<()> {
        if self.worker.limits.work() >= self.until { Err(Stop::Pause) } else { self.worker.begin(entry) }
    }

    #[inline]
    fn value(&self, entry: Option<Entry>) -> Option<Short> {
        Some(self.known.forms[self.worker.table.fact(entry?).value()? as usize])
    }

    fn learn(&mut self, entry: Entry, value: Short) -> Result<()> {
        let forms = &mut self.known.forms;
        if forms.len() == forms.capacity() {
            self.worker.limits.reserve(forms.len() as u64, size_of::<Short>(), "the table of positions")?;
        }
        self.worker.table.learn(entry, Fact::exactly(forms.len() as u32));
        forms.push(value);
        Ok(())
    }

    fn learn_win(&mut self, key: (Entry, Short, Player), wins: bool) -> Result<()> {
        let known = &mut self.known.wins;
        if known.len() == known.capacity() {
            self.worker.limits.reserve(known.len() as u64, 40, "the table of positions")?;
        }
        known.insert(key, wins);
        Ok(())
    }

    fn add(&mut self, a: Short, b: Short) -> Result<Short> {
        self.shorts.add(a, b, self.worker.limits)
    }
}

/// The search of one connected graph, in a frame that suits it.
trait Root {
    fn value(&mut self, valuer: &mut Valuer) -> Step<Short>;

    fn wins(&mut self, beside: Short, player: Player, valuer: &mut Valuer) -> Step<bool>;
}

fn root(graph: &Graph) -> Box<dyn Root> {
    if let (Some(frame), Some(negative)) = (Wide::thin(graph), Wide::thin(&graph.negative())) {
        return Search::boxed([frame, negative]);
    }
    let graphs = [graph.clone(), graph.negative()];
    match graph.len().div_ceil(64) {
        1 => Search::boxed(graphs.map(Narrow::<1>::new)),
        2 => Search::boxed(graphs.map(Narrow::<2>::new)),
        3 | 4 => Search::boxed(graphs.map(Narrow::<4>::new)),
        _ => Search::boxed(graphs.map(Wide::new)),
    }
}

struct Search<F: Frame> {
    frame: F,
    index: Index<F>,
    /// With the players swapped, to find the negative of a part.
    negative: (F, Index<F>),
    start: Part<F::Set>,
    rights: F::Set,
}

/// The moves of a position, each with its player and the number of its parts; and all those parts.
type Options<Set> = (Vec<(Player, usize)>, Vec<Part<Set>>);

impl<F: Frame> Root for Search<F> {
    fn value(&mut self, valuer: &mut Valuer) -> Step<Short> {
        self.value_of(&self.start.clone(), valuer)
    }

    fn wins(&mut self, beside: Short, player: Player, valuer: &mut Valuer) -> Step<bool> {
        self.wins_beside(&self.start.clone(), beside, player, valuer)
    }
}

impl<F: Frame> Search<F> {
    /// The two frames number the moves alike.
    fn boxed([frame, negative]: [F; 2]) -> Box<dyn Root> {
        let (graph, all) = (frame.graph(), 0..frame.graph().len());
        let (index, negative_index) = (Index::new(&frame), Index::new(&negative));
        Box::new(Self {
            start: Part { size: all.len(), set: frame.set_of(all.clone()), entry: None },
            rights: frame.set_of(all.filter(|&a| graph.players[a] == Player::Right)),
            negative: (negative, negative_index),
            frame,
            index,
        })
    }

    /// A thin frame can play only its whole position, so a part of that needs one of its own.
    fn own_frame(&self, part: &Part<F::Set>, valuer: &mut Valuer) -> Step<Option<Box<dyn Root>>> {
        if !self.frame.is_thin() || part.size == self.start.size {
            return Ok(None);
        }
        let graph = self.frame.graph().induced(&Vec::from_iter(F::members(&part.set)));
        valuer.worker.tick(8 * graph.weight())?;
        Ok(Some(root(&graph)))
    }

    fn value_of(&mut self, part: &Part<F::Set>, valuer: &mut Valuer) -> Step<Short> {
        let entry = self.index.enter(&self.frame, part, &mut valuer.worker)?;
        if let Some(value) = valuer.value(Some(entry)) {
            return Ok(value);
        }
        let (frame, index) = &mut self.negative;
        let negative = index.find(frame, part, part, &mut valuer.worker)?;
        let value = match valuer.value(negative) {
            Some(negative) => valuer.shorts.negate(negative),
            None if let Some(mut root) = self.own_frame(part, valuer)? => with_stack(|| root.value(valuer))?,
            None => valuer.begin(entry).and_then(|()| with_stack(|| self.by_options(part, valuer)))?,
        };
        valuer.learn(entry, value)?;
        Ok(value)
    }

    fn by_options(&mut self, whole: &Part<F::Set>, valuer: &mut Valuer) -> Step<Short> {
        let (moves, parts) = look_up_options(self, whole, &mut valuer.worker)?;
        let (mut parts, mut options) = (parts.iter(), [vec![], vec![]]);
        for (player, count) in moves {
            let mut sum = Short::ZERO;
            for part in parts.by_ref().take(count) {
                let value = self.value_of(part, valuer)?;
                sum = valuer.add(sum, value)?;
            }
            options[player as usize].push(sum);
        }
        Ok(valuer.shorts.of(&options[0], &options[1], valuer.worker.limits)?)
    }

    /// Whether the player wins the sum of a part and a value, moving first.
    fn wins_beside(
        &mut self,
        whole: &Part<F::Set>,
        beside: Short,
        player: Player,
        valuer: &mut Valuer,
    ) -> Step<bool> {
        let entry = self.index.enter(&self.frame, whole, &mut valuer.worker)?;
        let whole = &Part { entry: Some(entry), ..whole.clone() };
        if whole.size <= SMALL || valuer.value(whole.entry).is_some() {
            let value = self.value_of(whole, valuer)?;
            let sum = valuer.add(value, beside)?;
            return Ok(valuer.shorts.outcome(sum).wins_first(player));
        }
        if let Some(&wins) = valuer.known.wins.get(&(entry, beside, player)) {
            return Ok(wins);
        }
        let wins = with_stack(|| match self.own_frame(whole, valuer)? {
            Some(mut root) => root.wins(beside, player, valuer),
            None => valuer.begin(entry).and_then(|()| self.has_winning_move(whole, beside, player, valuer)),
        })?;
        valuer.learn_win((entry, beside, player), wins)?;
        Ok(wins)
    }

    fn has_winning_move(
        &mut self,
        whole: &Part<F::Set>,
        beside: Short,
        player: Player,
        valuer: &mut Valuer,
    ) -> Step<bool> {
        let (frame, mut parts) = (&self.frame, vec![]);
        valuer.worker.tick(whole.size as u64 * frame.move_work(whole.size))?;
        let is_own = |a: usize| frame.graph().players[a] == player;
        let mut moves = Vec::from_iter(
            F::members(&whole.set).filter(|&a| is_own(a) && !self.is_dominated(a, &whole.set)),
        );
        // First those that cost the other player the most moves, and this one the fewest.
        moves.sort_by_cached_key(|&a| {
            let killed = frame.killed(a, &whole.set);
            let loss: i64 = F::members(&killed).map(|b| if is_own(b) { 1 } else { -1 }).sum();
            (loss, frame.remoteness(a))
        });
        for a in moves {
            valuer.worker.tick(2 * self.frame.move_work(whole.size))?;
            self.frame.play(a, &whole.set, &mut parts);
            parts.sort_unstable_by_key(|part| Reverse(part.size));
            // All parts but the largest are valued, which leaves one question for that one.
            let mut rest = beside;
            for part in parts.iter().skip(1) {
                let value = self.value_of(part, valuer)?;
                rest = valuer.add(rest, value)?;
            }
            let is_answered = match parts.first() {
                Some(largest) => self.wins_beside(largest, rest, player.other(), valuer)?,
                None => valuer.shorts.outcome(rest).wins_first(player.other()),
            };
            if !is_answered {
                return Ok(true);
            }
            parts.clear();
        }
        for option in valuer.shorts.options(beside, player, valuer.worker.limits)? {
            if !self.wins_beside(whole, option, player.other(), valuer)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A move left to a player never harms them. So a move is no better than another of theirs that kills no more of
    /// their own, and no fewer of the opponent's. Of two that kill the same, the first stays.
    #[inline(always)]
    fn is_dominated(&self, a: usize, set: &F::Set) -> bool {
        let (players, killed) = (&self.frame.graph().players, self.frame.killed(a, set));
        let to_own = if players[a] == Player::Right { 0 } else { u64::MAX };
        let is_as_good = |b: usize| {
            let other = self.frame.killed(b, set);
            let mut words = F::words(&killed).iter().zip(F::words(&other)).zip(F::words(&self.rights));
            words.all(|((a, b), rights)| (a ^ b) & (a ^ rights ^ to_own) == 0) && (b < a || other != killed)
        };
        F::members(&killed).any(|b| players[b] == players[a] && is_as_good(b))
    }
}

/// All are looked up before any is searched, while the index holds their position.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn look_up_options<F: Frame>(
    search: &mut Search<F>,
    whole: &Part<F::Set>,
    worker: &mut Worker,
) -> Step<Options<F::Set>> {
    let (mut moves, mut parts) = (Vec::with_capacity(whole.size), Vec::with_capacity(2 * whole.size));
    // From the middle, or a long row would lose one move at a time, on a stack as deep as it is long.
    let (members, half) = (|| F::members(&whole.set), whole.size / 2);
    for a in members().skip(half).chain(members().take(half)) {
        worker.tick(2 * search.frame.move_work(whole.size))?;
        if !search.is_dominated(a, &whole.set) {
            let first = parts.len();
            search.frame.play(a, &whole.set, &mut parts);
            for part in &mut parts[first..] {
                part.entry = search.index.find(&search.frame, part, whole, worker)?;
            }
            moves.push((search.frame.graph().players[a], parts.len() - first));
        }
    }
    Ok((moves, parts))
}
