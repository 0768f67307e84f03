//! Placement games: each cell changes at most once, and each move is barred by some fixed changes.
//!
//! [`proof`] shows from the rules that a game is one, and finds which move kills which. [`kernel`] searches that graph.

mod kernel;
mod proof;

use std::collections::VecDeque;

use self::kernel::{Kernel, Shapes, Values};
use self::proof::{Layout, Model};
use super::attempt::Refusal;
use super::encoded::Encoded;
use super::measure::Measure;
use super::parts::GRUNDY;
use super::{Engine, Solving};
use crate::cache::{Journal, KeyMaker};
use crate::diagnostic::Result;
use crate::theory::values::{Nimber, Outcome};
use crate::theory::{Compound, Play};
use crate::value::{Copies, Node, RulesetId, Site, Sort, Value};

/// The work that a proof may take, besides [`WORK_FOR_PAIR`] for each pair of cells.
const BUDGET: u64 = 1 << 25;
const WORK_FOR_PAIR: u64 = 32;
const MOST_WORK: u64 = 1 << 31;
/// After a refusal, this many times its work must pass before a position of that size is tried again.
const PAUSE: u64 = 32;
/// A ruleset that has needed so many proofs gets the next for all their positions together.
const PROOFS_APART: u32 = 8;
const MOST_KEPT_FOR_RULESET: usize = 4;
const MOST_RULESETS_KEPT: usize = 256;
/// From so many cells on, another search goes before the proof, with so much work for each pair of them.
const MANY_CELLS: u64 = 256;
const SEARCH_FOR_PAIR: u64 = 4;
const MOST_SEARCH: u64 = 1 << 26;
/// A piece with fewer cells is valued at once, and its value is then kept for other sums.
const LARGE_PIECE: u64 = 12;

fn is_served(measure: Measure, is_partizan: bool) -> bool {
    match measure {
        GRUNDY | Measure::Outcome(Play::Normal) => !is_partizan,
        Measure::Canonical | Measure::Wins(_, Play::Normal) => is_partizan,
        _ => false,
    }
}

/// A position with sets or boards.
#[derive(Clone, Copy)]
struct Cells {
    ruleset: RulesetId,
    bundled: Value,
    cells: u64,
    is_partizan: bool,
}

#[derive(Default)]
pub struct Placements {
    /// By the ruleset's number.
    records: Vec<Option<Box<Record>>>,
    /// The rulesets that have searches, the oldest first.
    kept: VecDeque<RulesetId>,
    shapes: Shapes,
    values: Values,
}

#[derive(Default)]
struct Record {
    /// The one used last comes last.
    searches: Vec<(Model, Kernel)>,
    proofs: u32,
    setback: Option<Setback>,
    /// While its rules are read, which may ask for values, or while another search goes first.
    is_busy: bool,
    most_moves: usize,
    positions: u64,
    has_uncounted_positions: bool,
    journal: Option<Journal>,
}

#[derive(Clone, Copy)]
struct Setback {
    refusal: Refusal,
    /// A position with more cells is tried at once; any other, when so much work is done.
    cells: u64,
    work: u64,
}

impl Placements {
    pub fn retain(&mut self, is_kept: impl Fn(RulesetId) -> bool) {
        let records = self.records.iter_mut().enumerate();
        records.filter(|&(ruleset, _)| !is_kept(RulesetId(ruleset))).for_each(|(_, record)| *record = None);
    }

    pub fn hand_over(&mut self) {
        self.records.iter_mut().flatten().flat_map(|record| &mut record.journal).for_each(Journal::hand_over);
    }

    pub fn serves(&self, ruleset: RulesetId) -> bool {
        matches!(self.records.get(ruleset.0), Some(Some(record)) if record.proofs > 0)
    }

    fn record(&mut self, ruleset: RulesetId) -> &mut Record {
        if self.records.len() <= ruleset.0 {
            self.records.resize_with(ruleset.0 + 1, || None);
        }
        self.records[ruleset.0].get_or_insert_default()
    }

    fn keep(&mut self, ruleset: RulesetId, model: Model, kernel: Kernel) {
        let record = self.record(ruleset);
        record.proofs += 1;
        record.most_moves = record.most_moves.max(model.kills.len());
        record.searches.push((model, kernel));
        match record.searches.len() {
            1 => self.kept.push_back(ruleset),
            count if count > MOST_KEPT_FOR_RULESET => drop(record.searches.remove(0)),
            _ => {}
        }
        if self.kept.len() > MOST_RULESETS_KEPT
            && let Some(oldest) = self.kept.pop_front()
        {
            self.record(oldest).searches = vec![];
        }
    }
}

impl Solving<'_> {
    /// The value of a position, if it is one of a placement game.
    pub(super) fn placement_entry(&mut self, node: Node, measure: Measure) -> Result<Option<Encoded>> {
        let Some(site) = self.cells_of(node).filter(|site| is_served(measure, site.is_partizan)) else {
            return Ok(None);
        };
        if let found @ Some(_) = self.before_proof(node, site, measure)? {
            return Ok(found);
        }
        if site.is_partizan {
            return self.by_partizan_kernel(site, measure);
        }
        self.by_kernel(site, matches!(measure, Measure::Outcome(_)).then_some(0))
    }

    /// The value of a sum with large pieces of placement games. Two equal ones cancel, and for an
    /// outcome the largest is only asked whether it balances the rest.
    pub(super) fn placement_sum(&mut self, position: Value, measure: Measure) -> Result<Option<Encoded>> {
        let large = |solving: &Self, piece| match piece {
            Value::Atom(node) if solving.solver.tables[GRUNDY].value(node).is_none() => solving
                .cells_of(node)
                .filter(|site| site.cells >= LARGE_PIECE && !site.is_partizan)
                .map(|site| (node, site)),
            _ => None,
        };
        let Value::Compound(sum) = position else { return Ok(None) };
        if self.solver.engine == Engine::Plain
            || !(position.is_sum() && is_served(measure, false))
            || self.heap.items(sum).iter().all(|&piece| large(self, piece).is_none())
        {
            return Ok(None);
        }
        let (mut rest, mut placed) = (vec![], vec![]);
        for copies in Vec::from_iter(self.heap.copies(sum)) {
            match large(self, copies.piece) {
                Some((node, site)) if let Some(live) = self.live_moves(site)? => {
                    // The plan lists the rulesets whose shape has been read.
                    self.shape(site.ruleset)?;
                    self.test_same(node)?;
                    placed.extend(copies.are_odd().then_some((live.len(), copies.piece, site)));
                }
                _ => rest.push(copies),
            }
        }
        if placed.is_empty() && rest.len() == self.heap.copies(sum).count() {
            return Ok(None);
        }
        placed.sort_by_key(|&(moves, ..)| moves);
        let largest = placed.pop_if(|_| measure != GRUNDY);
        rest.extend(placed.into_iter().map(|(_, piece, _)| Copies::one(piece)));
        let rest = self.heap.compound_of(Compound::Disjunctive, &rest)?;
        let Ok(heap) = self.settle(rest, GRUNDY)? else { return Ok(None) };
        match largest {
            Some((.., site)) => self.by_kernel(site, Some(Nimber::from(heap).0)),
            None if measure == GRUNDY => Ok(Some(heap)),
            None => Ok(Some(Nimber::from(heap).outcome().into())),
        }
    }

    /// The proof for many cells may take longer than the whole game, so another search first has a little of that time.
    fn before_proof(&mut self, node: Node, site: Cells, measure: Measure) -> Result<Option<Encoded>> {
        let record = self.solver.placements.record(site.ruleset);
        if site.cells < MANY_CELLS || record.is_busy || record.proofs > 0 || record.setback.is_some() {
            return Ok(None);
        }
        record.is_busy = true;
        let budget = site.cells.saturating_pow(2).saturating_mul(SEARCH_FOR_PAIR).min(MOST_SEARCH);
        let found = self.within(budget, |solving| Ok(solving.settle(Value::Atom(node), measure)?.ok()));
        self.solver.placements.record(site.ruleset).is_busy = false;
        Ok(found?.known())
    }

    /// The outcome of the position beside a nim heap, or without one its Grundy value.
    fn by_kernel(&mut self, site: Cells, heap: Option<u64>) -> Result<Option<Encoded>> {
        let Some(live) = self.live_moves(site)? else { return Ok(None) };
        let (Placements { records, shapes, .. }, limits) =
            (&mut self.solver.placements, &mut self.evaluator.limits);
        let Some(Record { searches, positions, has_uncounted_positions, journal, .. }) =
            records[site.ruleset.0].as_deref_mut()
        else {
            return Ok(None);
        };
        let Some((_, kernel)) = searches.last_mut() else { return Ok(None) };
        (shapes.threads, shapes.journal) = (self.solver.threads, journal.take());
        let before = kernel.positions();
        let value = match heap {
            // No value is above the number of moves.
            Some(heap) if heap > live.len() as u64 => Ok(Outcome::Bad.into()),
            Some(heap) => kernel
                .equals(&live, heap as u32, shapes, limits)
                .map(|is_zero| Outcome::good_if(is_zero).into()),
            None => kernel.grundy(&live, shapes, limits).map(|value| Nimber(value.into()).into()),
        };
        *journal = shapes.journal.take();
        *positions += kernel.positions() - before;
        *has_uncounted_positions |= kernel.has_uncounted_positions();
        value.map(Some)
    }

    fn by_partizan_kernel(&mut self, site: Cells, measure: Measure) -> Result<Option<Encoded>> {
        let Some(live) = self.live_moves(site)? else { return Ok(None) };
        let (Placements { records, values, .. }, shorts, limits) =
            (&mut self.solver.placements, &mut self.evaluator.heap.shorts, &mut self.evaluator.limits);
        let Some(Record { searches, positions, .. }) = records[site.ruleset.0].as_deref_mut() else {
            return Ok(None);
        };
        let Some((_, kernel)) = searches.last_mut() else { return Ok(None) };
        let before = kernel.positions();
        let value = match measure {
            Measure::Wins(player, _) => kernel.wins(&live, player, values, shorts, limits).map(Encoded::from),
            _ => kernel.short(&live, values, shorts, limits).map(Encoded::from),
        };
        *positions += kernel.positions() - before;
        value.map(Some)
    }

    /// The moves that are left, as numbered by what is then the ruleset's last search.
    fn live_moves(&mut self, Cells { ruleset, bundled, cells, .. }: Cells) -> Result<Option<Vec<u32>>> {
        let record = self.solver.placements.record(ruleset);
        let is_paused = record.is_busy
            || record
                .setback
                .is_some_and(|setback| cells <= setback.cells && self.evaluator.limits.work() < setback.work);
        if is_paused && record.searches.is_empty() {
            return Ok(None);
        }
        self.limits.reserve(cells, 128, "the cells of this position")?;
        let mut arguments = vec![];
        self.heap.unpack(ruleset, bundled, &mut arguments);
        let position = self.guarded(|solving| Layout::of(&mut solving.heap, &arguments))?;
        let (heap, searches) = (&self.evaluator.heap, &mut self.solver.placements.record(ruleset).searches);
        let mut known = searches.iter().enumerate().rev();
        if let Some((place, live)) =
            known.find_map(|(place, (model, _))| Some((place, model.live_moves(heap, &position)?)))
        {
            searches[place..].rotate_left(1);
            return self.limits.tick(4 * cells).map(|()| Some(live));
        }
        if is_paused { Ok(None) } else { self.prove(ruleset, position, cells) }
    }

    /// `None` unless the position has a set or a board, and is neither negated nor under `as`.
    #[inline]
    fn cells_of(&self, node: Node) -> Option<Cells> {
        let Site::Rules(ruleset, bundled) = self.heap.site(node) else { return None };
        let cells = |argument: Value| match argument {
            Value::Board(board) => Some(self.heap.board_parts(board).2.len() as u64),
            _ => self.heap.len(argument).filter(|_| argument.sort() == Sort::Set),
        };
        let own = self.heap.ruleset(ruleset);
        let cells = match own.game.position.parameters.len() {
            1 => cells(bundled),
            _ => self.heap.iter(bundled).filter_map(cells).reduce(u64::saturating_add),
        };
        let cells = cells.filter(|_| own.mark.is_none() && !own.is_negated)?;
        Some(Cells { ruleset, bundled, cells, is_partizan: own.game.is_partizan() })
    }

    #[cold]
    fn prove(&mut self, ruleset: RulesetId, position: Layout, cells: u64) -> Result<Option<Vec<u32>>> {
        let record = self.solver.placements.record(ruleset);
        let last =
            record.searches.last().filter(|_| record.proofs >= PROOFS_APART && record.setback.is_none());
        let joined = last.and_then(|(model, _)| model.layout.joined(&self.evaluator.heap, &position));
        for layout in joined.into_iter().chain([position.clone()]) {
            let pairs = (layout.len() as u64).saturating_pow(2);
            let (start, budget) =
                (self.limits.work(), pairs.saturating_mul(WORK_FOR_PAIR).min(MOST_WORK) + BUDGET);
            self.solver.placements.record(ruleset).is_busy = true;
            let proof = self.attempt(budget, |solving| {
                let model = Model::prove(solving, ruleset, layout)?;
                Ok((Kernel::new(&model.kills, &model.players, &mut solving.limits)?, model))
            });
            let (now, placements) = (self.evaluator.limits.work(), &mut self.solver.placements);
            placements.record(ruleset).is_busy = false;
            match proof? {
                Ok((kernel, model)) => {
                    if let Some(live) = model.live_moves(&self.evaluator.heap, &position) {
                        placements.keep(ruleset, model, kernel);
                        self.open_journal(ruleset)?;
                        return Ok(Some(live));
                    }
                }
                Err(refusal) => {
                    let cells = if refusal == Refusal::TOO_COSTLY { u64::MAX } else { cells };
                    placements.record(ruleset).setback =
                        Some(Setback { refusal, cells, work: now + PAUSE * (now - start) });
                }
            }
        }
        Ok(None)
    }

    fn open_journal(&mut self, ruleset: RulesetId) -> Result<()> {
        if let Some(dossier) = self.table_dossier(ruleset)? {
            let journal = &mut self.solver.placements.record(ruleset).journal;
            journal.get_or_insert_with(|| dossier.journal(&mut KeyMaker::new("graphs")));
        }
        Ok(())
    }

    /// What the plan says of a ruleset.
    pub(super) fn placement_remarks(&self, ruleset: RulesetId) -> Vec<String> {
        let Some(Some(record)) = self.solver.placements.records.get(ruleset.0) else { return vec![] };
        let Record { proofs, most_moves, positions, has_uncounted_positions, setback, .. } = &**record;
        let at_least = if *has_uncounted_positions { "at least " } else { "" };
        let searched =
            format!("placement kernel: {most_moves} moves, {at_least}{positions} positions searched");
        let refused =
            setback.map(|setback| format!("no placement game: {}", self.explained(setback.refusal)));
        (*proofs > 0).then_some(searched).into_iter().chain(refused).collect()
    }
}
