//! Depth-first search over keys, with a stack of its own. The options of a position are looked up together.

use super::kept::{self, Finding};
use super::machine::{Machine, runs};
use super::store::{Fail, Run};
use super::table::{Entry, Table};
use crate::cache::Journal;
use crate::diagnostic::{Fault, Reason, Result};
use crate::eval::Evaluator;
use crate::limits::Limits;
use crate::solve::couples::{Choice, Part};
use crate::solve::encoded::Encoded;
use crate::solve::measure::{EncodedLaw, Measure, PerMeasure};
use crate::solve::parts::GRUNDY;
use crate::solve::trail::Trail;
use crate::theory::partizan::Short;
use crate::theory::values::Nimber;
use crate::theory::{Compound, Play};

/// Where one option may decide a value, so many are listed at first, and then each time [`MORE`] times as many.
const FIRST: usize = 64;
const MORE: usize = 8;
/// How many words may wait on the path before they are dropped, to be listed again when needed.
const WAITING: usize = 1 << 22;
/// The work of meeting a position for the first time.
const NEW_POSITION: u64 = 16;

/// What lasts from one question to the next.
#[derive(Default)]
pub struct Findings {
    pub tables: PerMeasure<Table>,
    pub choice: Choice,
    /// The positions that couples have met.
    pub parts: Vec<PartRecord>,
    /// Their keys, each after its length.
    pub part_keys: Vec<u64>,
    pub solved: u64,
    /// How many positions were left to the general search.
    pub failed: u64,
    /// How many keys have the value of another that `same` lines join to them.
    pub aliases: u32,
    pub journal: Option<Journal>,
}

impl Findings {
    /// Gives a key a number, unless there are none left.
    pub fn add_part(&mut self, key: &[u64], excluded: u32, limits: &mut Limits) -> Result<Option<Part>> {
        let Ok(part) = Part::try_from(self.parts.len()) else { return Ok(None) };
        self.tables[GRUNDY].insert(key, Entry::Part(part), limits)?;
        self.parts.push(PartRecord { key: self.part_keys.len(), size: None, excluded });
        self.part_keys.push(key.len() as u64);
        self.part_keys.extend(key);
        Ok(Some(part))
    }

    fn learn(&mut self, key: &[u64], finding: Finding, limits: &mut Limits) -> Result<()> {
        match finding {
            Finding::Value(measure, value) => {
                self.tables[measure].insert(key, Entry::Value(value), limits)?
            }
            Finding::Excluded(values) => match self.tables[GRUNDY].get(key) {
                Some(Entry::Part(part)) => self.parts[part as usize].excluded |= values,
                None | Some(Entry::Unknown) => _ = self.add_part(key, values, limits)?,
                Some(Entry::Value(_) | Entry::Open | Entry::Failed) => {}
            },
        }
        Ok(())
    }
}

pub struct PartRecord {
    pub key: usize,
    pub size: Option<u64>,
    /// A bit for each value that it does not have.
    pub excluded: u32,
}

pub struct Search<'a> {
    pub machine: Machine<'a>,
    pub findings: &'a mut Findings,
    /// The one kind of compound that the rules make.
    pub compound: Option<Compound>,
    path: Vec<Frame>,
    /// For each frame its key, and then the options that were unknown when it was listed.
    waiting: Vec<u64>,
    /// For each frame the values of its options so far.
    values: Vec<Encoded>,
    /// How many of the waiting words are keys of the path, and the most that one position's options have taken.
    key_words: usize,
    widest: usize,
    /// The key that must be solved first, and for which measure.
    wanted: (Vec<u64>, Measure),
    /// How many times over the position at hand has fallen apart.
    pub splits: u32,
}

#[derive(Clone, Copy)]
struct Frame {
    measure: Measure,
    /// Where its key and its values start.
    key: usize,
    values: usize,
    /// Where its next waiting option starts, once they are listed.
    next: Option<usize>,
}

/// The measure of the components from which a law gives that of their compound.
pub fn law(kind: Compound, measure: Measure) -> Option<(Measure, EncodedLaw)> {
    let deciding = if let Measure::Outcome(play) = measure { Measure::deciding(kind, play) } else { None };
    [Some(measure), deciding].into_iter().flatten().find_map(|own| Some((own, own.law(kind)?)))
}

/// Tells the cache, if there is one.
#[inline]
pub fn note(journal: &mut Option<Journal>, machine: &Machine, key: &[u64], finding: Finding) {
    if let Some(journal) = journal {
        kept::write(journal, key, finding, machine.store, &machine.solving.limits);
    }
}

/// The run of words that follows its length at this place.
#[inline]
pub fn run_at(words: &[u64], place: usize) -> &[u64] {
    &words[place + 1..][..words[place] as usize]
}

impl<'a> Search<'a> {
    pub fn new(machine: Machine<'a>, findings: &'a mut Findings, compound: Option<Compound>) -> Self {
        let (path, waiting, values, key_words, widest, splits) = Default::default();
        let wanted = (vec![], GRUNDY);
        Self { machine, findings, compound, path, waiting, values, key_words, widest, wanted, splits }
    }

    /// The value of a position, unless it is left to the general search.
    pub fn answer(mut self, key: &[u64], measure: Measure, is_of_heaps: bool) -> Result<Option<Encoded>> {
        let may_couple = matches!(measure, GRUNDY | Measure::Outcome(Play::Normal)) && !is_of_heaps;
        self.findings
            .journal
            .iter_mut()
            .for_each(|journal| journal.begin_search(&self.machine.solving.limits));
        let value =
            self.settle(key, measure, may_couple).and_then(|value| self.machine.tell_work().map(|()| value));
        let Some(fault) = self.machine.fault.take() else {
            // All that lead to a failure are marked, so that no later question finds the way to it again.
            self.findings.failed += self.path.len() as u64;
            if value.is_err() {
                self.findings.choice.note(None);
            }
            self.leave_path(Entry::Failed);
            return Ok(value.ok());
        };
        let fault = self.placed(fault);
        self.leave_path(Entry::Unknown);
        Err(fault)
    }

    /// Says where the search was.
    #[cold]
    fn placed(&mut self, fault: Fault) -> Fault {
        if !Trail::is_wanted(&fault) {
            return fault;
        }
        let position = |place: usize| self.machine.position(run_at(&self.waiting, self.path[place].key)).ok();
        let trail = Trail::by_places(self.path.len(), position);
        trail.place(&self.machine.solving, fault, self.path.len())
    }

    fn leave_path(&mut self, entry: Entry) {
        for frame in self.path.drain(..) {
            self.findings.tables[frame.measure].set(run_at(&self.waiting, frame.key), entry);
        }
        (self.waiting, self.values, self.key_words) = Default::default();
    }

    fn settle(&mut self, key: &[u64], measure: Measure, may_couple: bool) -> Run<Encoded> {
        let mut mexes = 0;
        loop {
            let Some(&frame) = self.path.last() else {
                match self.position_value(key, measure)? {
                    Some(value) => return Ok(value),
                    None => self.descend()?,
                }
                continue;
            };
            let Some(value) = self.advance(frame)? else {
                self.descend()?;
                continue;
            };
            self.finish(frame, value);
            if frame.measure == GRUNDY {
                self.findings.choice.note(Some(Nimber::from(value).0));
                mexes += 1;
                if may_couple && self.findings.choice.is_time(mexes) {
                    mexes = 0;
                    self.leave_path(Entry::Unknown);
                    self.resume()?;
                    if let Some(value) = self.by_couples(key, measure)? {
                        note(&mut self.findings.journal, &self.machine, key, Finding::Value(measure, value));
                        return Ok(value);
                    }
                }
            }
            if self
                .findings
                .journal
                .as_ref()
                .is_some_and(|own| own.wants_to_read(&self.machine.solving.limits))
            {
                self.leave_path(Entry::Unknown);
                self.resume()?;
            }
        }
    }

    /// Takes in what the cache has, unless that has been done. The path is empty.
    #[cold]
    fn resume(&mut self) -> Run<()> {
        let (findings, Machine { solving, rulesets, store, .. }) = (&mut *self.findings, &mut self.machine);
        let Some(mut journal) = findings.journal.take_if(|journal| journal.may_read(&solving.limits)) else {
            return Ok(());
        };
        let read = journal.read(&mut solving.limits, |words, limits| {
            kept::read(words, rulesets, store, |key, finding| findings.learn(key, finding, limits))
        });
        // The question may need far less than the file holds, so it starts afresh without that.
        if read.as_ref().is_err_and(|fault| fault.is(Reason::Memory)) {
            *findings = Findings::default();
            return Ok(());
        }
        findings.journal = Some(journal);
        self.machine.obey(read)
    }

    /// Puts the wanted key on the path.
    fn descend(&mut self) -> Run<()> {
        if self.waiting.len() + self.values.len() > WAITING + 8 * self.widest + 2 * self.key_words {
            self.drop_options();
        }
        let ((key, measure), solving) = (&self.wanted, &mut self.machine.solving);
        solving.evaluator.limits.advance("positions", solving.solver.solved + self.path.len() as u64, None);
        let opened = self.findings.tables[*measure].insert(key, Entry::Open, &mut solving.limits);
        self.machine.obey(opened)?;
        self.path.push(Frame {
            measure: *measure,
            key: self.waiting.len(),
            values: self.values.len(),
            next: None,
        });
        self.waiting.push(key.len() as u64);
        self.waiting.extend(key);
        self.key_words += 1 + key.len();
        self.machine.tick(NEW_POSITION)?;
        let turn = self.machine.solving.go_deeper(self.path.len(), None);
        self.machine.obey(turn)
    }

    /// Keeps just the keys of the path.
    #[cold]
    fn drop_options(&mut self) {
        let mut end = 0;
        for frame in &mut self.path {
            let words = frame.key..frame.key + 1 + self.waiting[frame.key] as usize;
            *frame = Frame { key: end, values: 0, next: None, ..*frame };
            self.waiting.copy_within(words.clone(), end);
            end += words.len();
        }
        self.waiting.truncate(end);
        self.values.clear();
    }

    fn finish(&mut self, frame: Frame, value: Encoded) {
        let key = run_at(&self.waiting, frame.key);
        self.findings.tables[frame.measure].set(key, Entry::Value(value));
        note(&mut self.findings.journal, &self.machine, key, Finding::Value(frame.measure, value));
        self.key_words -= 1 + key.len();
        self.waiting.truncate(frame.key);
        self.values.truncate(frame.values);
        self.path.pop();
        self.findings.solved += 1;
        self.machine.solving.solver.solved += 1;
    }

    /// Works on the last position of the path, until it has its value or another is wanted.
    fn advance(&mut self, frame: Frame) -> Run<Option<Encoded>> {
        let (first, measure) = (frame.key + 1 + self.waiting[frame.key] as usize, frame.measure);
        if frame.next.is_none()
            && let Some(value) = self.list(frame, first)?
        {
            return Ok(Some(value));
        }
        let (waiting, mut next) = (std::mem::take(&mut self.waiting), frame.next.unwrap_or(first));
        let mut work = || {
            for option in runs(&waiting[next..]) {
                let value = if option.is_empty() {
                    Some(Encoded::BAR)
                } else {
                    self.option_value(option, measure.swapped())?
                };
                let Some(value) = value else { return Ok(None) };
                if let Some(value) = measure.decided_by(value) {
                    return Ok(Some(value));
                }
                self.values.push(value);
                next += 1 + option.len();
            }
            let value = self.machine.solving.combine(measure, &mut self.values[frame.values..]);
            self.machine.obey(value).map(Some)
        };
        let value = work();
        self.waiting = waiting;
        let last = self.path.len() - 1;
        self.path[last].next = Some(next);
        value
    }

    /// Takes in the values of the known options, and lets the others wait from `first` on. It gives the position's
    /// value if one of them decides that.
    fn list(&mut self, frame: Frame, first: usize) -> Run<Option<Encoded>> {
        if frame.measure == Measure::Canonical {
            return self.list_turns(frame).map(|()| None);
        }
        let may_stop = matches!(frame.measure, Measure::Outcome(_) | Measure::Tameness | Measure::Wins(..));
        let mut wanted = if may_stop { FIRST } else { usize::MAX };
        loop {
            let is_all =
                self.machine.list(run_at(&self.waiting, frame.key), frame.measure.movers(false), wanted)?;
            let options = std::mem::take(&mut self.machine.options);
            let decided = self.take_in(&options, frame.measure.swapped());
            self.widest = self.widest.max(options.len());
            self.machine.tick(options.len() as u64 / 2)?;
            self.machine.options = options;
            if is_all || !matches!(decided, Ok(None)) {
                return decided;
            }
            self.waiting.truncate(first);
            self.values.truncate(frame.values);
            wanted *= MORE;
        }
    }

    /// All the options of a canonical form wait, known or not, so that each player's values stay on one side of the bar.
    fn list_turns(&mut self, frame: Frame) -> Run<()> {
        self.machine.list_turns(run_at(&self.waiting, frame.key))?;
        let options = std::mem::take(&mut self.machine.options);
        self.findings.tables[frame.measure].warm(&options);
        for option in runs(&options) {
            if self.is_position(option, frame.measure)? {
                self.waiting.push(option.len() as u64);
                self.waiting.extend(option);
            }
        }
        self.widest = self.widest.max(options.len());
        self.machine.options = options;
        self.machine.tick(self.machine.options.len() as u64 / 2)
    }

    #[inline(never)]
    fn take_in(&mut self, mut options: &[u64], measure: Measure) -> Run<Option<Encoded>> {
        self.findings.tables[measure].warm(options);
        loop {
            for value in self.findings.tables[measure].take_known(&mut options) {
                if let Some(value) = measure.decided_by(value) {
                    return Ok(Some(value));
                }
                self.values.push(value);
            }
            let Some(option) = runs(options).next() else { return Ok(None) };
            options = &options[1 + option.len()..];
            let key = run_at(option, 0);
            let value = match self.findings.tables[measure].get(key) {
                Some(Entry::Value(value)) if key.len() + 1 == option.len() => value,
                _ if !self.is_position(option, measure)? => continue,
                _ if let Some(value) = self.option_value(option, measure)? => value,
                _ => {
                    self.waiting.push(option.len() as u64);
                    self.waiting.extend(option);
                    continue;
                }
            };
            if let Some(value) = measure.decided_by(value) {
                return Ok(Some(value));
            }
            self.values.push(value);
        }
    }

    /// Whether all the pieces pass their `where` tests, as those in a table have.
    #[inline]
    pub fn is_position(&mut self, option: &[u64], measure: Measure) -> Run<bool> {
        runs(option).try_fold(true, |all, key| {
            let is_known = !self.machine.has_tests(key) || self.findings.tables[measure].get(key).is_some();
            Ok((is_known || self.machine.admits(key)?) && all)
        })
    }

    /// `None` if a piece is wanted first.
    pub fn option_value(&mut self, option: &[u64], measure: Measure) -> Run<Option<Encoded>> {
        if option[0] as usize + 1 == option.len() {
            return self.position_value(&option[1..], measure);
        }
        if measure.is_partizan() {
            return self.sum_value(option, measure);
        }
        let ((own, law), mut total) = (self.compound.and_then(|kind| law(kind, measure)).ok_or(Fail)?, None);
        for key in runs(option) {
            let Some(value) = self.position_value(key, own)? else { return Ok(None) };
            total = Some(total.map_or(value, |total| law.apply(total, value)));
        }
        let value = if own == measure {
            total
        } else {
            total.and_then(|total| own.outcome(total)).map(Encoded::from)
        };
        // A sum of KS values can pass 64 bits, which only the general search reports.
        value
            .filter(|&value| !matches!(own, Measure::Ks(_)) || value.cell(u32::MAX).is_some())
            .ok_or(Fail)
            .map(Some)
    }

    /// In normal play, a partizan measure of a sum comes from the values of its pieces.
    fn sum_value(&mut self, option: &[u64], measure: Measure) -> Run<Option<Encoded>> {
        let mut total = Short::ZERO;
        for key in runs(option) {
            let Some(value) = self.position_value(key, Measure::Canonical)? else { return Ok(None) };
            let Evaluator { heap, limits, .. } = &mut *self.machine.solving.evaluator;
            let sum = heap.shorts.add(total, value.into(), limits);
            total = self.machine.obey(sum)?;
        }
        Ok(Some(self.machine.solving.of_value(total, measure)))
    }

    pub fn take_foreign(&mut self, key: &[u64], measure: Measure) -> Run<Encoded> {
        let value = self.machine.foreign_value(key, measure)?;
        let entered =
            self.findings.tables[measure].insert(key, Entry::Value(value), &mut self.machine.solving.limits);
        self.machine.obey(entered).map(|()| value)
    }

    #[inline]
    fn position_value(&mut self, key: &[u64], measure: Measure) -> Run<Option<Encoded>> {
        let entry = self.findings.tables[measure].get(key);
        match (entry, measure) {
            (Some(Entry::Value(value)), _) => return Ok(Some(value)),
            (Some(Entry::Open | Entry::Failed), _) => return Err(Fail),
            (_, Measure::Outcome(play))
                if let Some(Entry::Value(value)) = self.findings.tables[Measure::Grundy(play)].get(key) =>
            {
                return Ok(Some(Nimber::from(value).outcome().into()));
            }
            (_, Measure::Wins(..))
                if let Some(Entry::Open) = self.findings.tables[measure.swapped()].get(key) =>
            {
                return Err(Fail);
            }
            _ if self.machine.is_foreign(key) => return self.take_foreign(key, measure).map(Some),
            (None, _) if self.machine.same_lines(key) > 0 => {
                return self.with_same(key, measure, |search, option| search.option_value(option, measure));
            }
            _ => {}
        }
        self.wanted.0.clear();
        self.wanted.0.extend(key);
        self.wanted.1 = measure;
        Ok(None)
    }
}
