//! Finds the entries of a frame's parts.
//!
//! A part is keyed by its shape, so one entry serves all its images under every symmetry, and its copies in other
//! places and games. That key takes time, so what is found is also noted under a quick one.

use super::frame::{Frame, Part};
use super::graph::Graph;
use super::key::{Key, Kind, hash};
use super::lanes::{LANES, Lanes};
use super::table::{Entry, scaled};
use super::worker::{Step, Worker};
use crate::theory::Player;

/// Games with one-way kills tend to have many parts and few symmetries, so only their smallest are sure to pay.
const DIRECTED_SHAPED: usize = 16;
/// Couples come back to few parts, and so many stay in the processor's cache. The mex comes back to all.
const RECENT: usize = 1 << 14;
/// How much work may go to the shapes of large parts before any of it has paid.
const CREDIT: i64 = 1 << 21;

/// How many moves a part may have, to be keyed by its shape whatever that costs.
pub fn always_shaped(graph: &Graph) -> usize {
    if graph.is_directed && !graph.is_partizan() { DIRECTED_SHAPED } else { LANES }
}

pub struct Index<F: Frame> {
    /// The parts that were met last, by their sets.
    recent: Vec<Option<(F::Set, Entry)>>,
    noted: usize,
    lanes: Lanes,
    /// The set that the lanes hold.
    loaded: Option<F::Set>,
    /// The frame's own entry, which tells its sets from those of others.
    name: Option<Entry>,
    quick: Key,
    shape: Key,
}

impl<F: Frame> Index<F> {
    pub fn new(frame: &F) -> Self {
        Self {
            recent: vec![None; 16],
            noted: 0,
            lanes: Lanes::new(frame.graph()),
            loaded: None,
            name: None,
            quick: Key::default(),
            shape: Key::default(),
        }
    }

    /// The entry of a part of `whole`, if it has one.
    #[inline(always)]
    pub fn find(
        &mut self,
        frame: &F,
        part: &Part<F::Set>,
        whole: &Part<F::Set>,
        worker: &mut Worker,
    ) -> Step<Option<Entry>> {
        match self.recall(&part.set) {
            None => locate(self, frame, part, Some(whole), worker),
            entry => Ok(entry),
        }
    }

    /// The part's entry, which is made if there is none.
    #[inline]
    pub fn enter(&mut self, frame: &F, part: &Part<F::Set>, worker: &mut Worker) -> Step<Entry> {
        match part.entry.or_else(|| self.recall(&part.set)) {
            None => Ok(locate(self, frame, part, None, worker)?.expect("an entry is made")),
            Some(entry) => Ok(entry),
        }
    }

    #[inline(always)]
    fn recall(&self, set: &F::Set) -> Option<Entry> {
        let (known, entry) = self.recent[scaled(hash(F::words(set)), self.recent.len())].as_ref()?;
        (known == set).then_some(*entry)
    }

    #[inline(always)]
    fn note(&mut self, set: &F::Set, entry: Entry, worker: &Worker) {
        self.noted += 1;
        let len = self.recent.len();
        if self.noted > len {
            self.noted = 0;
            let most = if worker.tally.prefers_mex { 4 * worker.table.len() } else { RECENT };
            if 2 * len <= most && worker.limits.has_room(2 * size_of_val(&self.recent[..]) as u64) {
                let old = std::mem::replace(&mut self.recent, vec![None; 2 * len]);
                old.into_iter().flatten().for_each(|(set, entry)| self.put(set, entry));
            }
        }
        self.put(set.clone(), entry);
    }

    #[inline(always)]
    fn put(&mut self, set: F::Set, entry: Entry) {
        let place = scaled(hash(F::words(&set)), self.recent.len());
        self.recent[place] = Some((set, entry));
    }

    /// Sketches a part of `held`, which the lanes then hold.
    #[inline(always)]
    fn sketch(&mut self, frame: &F, part: &Part<F::Set>, held: &Part<F::Set>) -> u32 {
        if self.loaded.as_ref() != Some(&held.set) {
            self.lanes.load(F::members(&held.set), held.size);
            for a in F::members(&held.set) {
                self.lanes.link(a, frame.links(a, &held.set));
            }
            if frame.graph().is_partizan() {
                let rights = F::members(&held.set).filter(|&a| frame.graph().players[a] == Player::Right);
                rights.for_each(|a| self.lanes.give_to_right(a));
            }
            self.loaded = Some(held.set.clone());
        }
        self.lanes.sketch(F::members(&part.set), part.size)
    }

    #[inline(always)]
    fn by_lanes(
        &mut self,
        frame: &F,
        part: &Part<F::Set>,
        whole: Option<&Part<F::Set>>,
        worker: &mut Worker,
    ) -> Step<Option<Entry>> {
        let held = whole.filter(|whole| whole.size <= LANES).unwrap_or(part);
        let sketch = self.sketch(frame, part, held);
        let work = (part.size * held.size / 128) as u64;
        worker.tick(work)?;
        if whole.is_some() && !worker.table.may_have(sketch) {
            return Ok(None);
        }
        self.lanes.spell(&mut self.shape);
        worker.tick(4 * work)?;
        Ok(if whole.is_some() {
            worker.table.find(&self.shape)
        } else {
            Some(worker.table.enter(&self.shape, sketch)?)
        })
    }

    /// The shape of a large part costs more than a search of it that finds all options known. So it is worked out
    /// only while most shapes turn out to be known, or for a fixed share of all work.
    fn on_credit(&mut self, frame: &F, part: &Part<F::Set>, worker: &mut Worker) -> Step<Entry> {
        let work = if part.size <= LANES {
            self.sketch(frame, part, part);
            self.lanes.spell(&mut self.shape);
            (part.size * part.size / 4) as u64
        } else {
            let graph = frame.graph().induced(&F::members(&part.set).collect::<Vec<_>>());
            graph.by_shape(worker.limits)?.spell(&mut self.shape);
            4 * graph.weight()
        };
        worker.limits.tick(work)?;
        let known = worker.table.find(&self.shape);
        worker.tally.debt += if known.is_some() { -(work as i64) / 4 } else { work as i64 };
        Ok(known.map_or_else(|| worker.table.enter(&self.shape, 0), Ok)?)
    }

    fn spell_subset(&mut self, frame: &F, set: &F::Set, worker: &mut Worker) -> Step<()> {
        let name = match self.name {
            Some(name) => name,
            None => {
                frame.graph().spell(&mut self.quick);
                *self.name.insert(worker.table.enter(&self.quick, 0)?)
            }
        };
        self.quick.begin(Kind::Subset);
        F::words(set).iter().for_each(|&word| self.quick.push(word, 64));
        self.quick.push(name.number().into(), 64);
        self.quick.end();
        Ok(())
    }
}

/// With a `whole` this only looks for the part, and without one it enters it.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn locate<F: Frame>(
    index: &mut Index<F>,
    frame: &F,
    part: &Part<F::Set>,
    whole: Option<&Part<F::Set>>,
    worker: &mut Worker,
) -> Step<Option<Entry>> {
    let (is_thin, is_large) = (frame.is_thin(), part.size > always_shaped(frame.graph()));
    if is_thin {
        frame.spell(&part.set, &mut index.quick);
    } else if is_large {
        index.spell_subset(frame, &part.set, worker)?;
    }
    let has_quick_key = is_thin || is_large;
    let mut entry = if has_quick_key { worker.table.find(&index.quick) } else { None };
    if entry.is_none() {
        if !is_large {
            entry = index.by_lanes(frame, part, whole, worker)?;
        } else if worker.tally.debt < CREDIT || is_thin && whole.is_none() {
            entry = Some(index.on_credit(frame, part, worker)?);
        }
        entry = match entry {
            Some(entry) if has_quick_key => Some(worker.table.alias(&index.quick, entry)?),
            None if whole.is_none() => Some(worker.table.enter(&index.quick, 0)?),
            entry => entry,
        };
    }
    if let Some(entry) = entry.filter(|_| !is_thin) {
        index.note(&part.set, entry, worker);
    }
    Ok(entry)
}
