//! Depth-first search with a stack of its own, so that depth costs only memory.
//!
//! A position's options are looked up as the rules give them. Those with a known value are done
//! with at once, which lets a known win end the work early; the others wait their turn.

use super::measure::{BAD, CYCLIC, GOOD, Measure, OPEN, UNKNOWN};
use super::{Engine, Solver};
use crate::diagnostic::{Cause, Fault, Result};
use crate::limits::{is_out_of_budget, with_stack};
use crate::theory::values::{self, ENDLESS};
use crate::theory::{Compound, Play};
use crate::value::{Node, Site, Value};

/// How many searches may run inside one another, through rules that ask for values.
const MAX_SEARCHES: u64 = 1 << 20;
/// How many options may wait on the path before they are dropped, to be listed again when needed.
const WAITING: usize = 1 << 22;

#[derive(Clone, Copy)]
pub enum Found {
    Known(u64),
    /// This must be solved first.
    Wanted(Node, Measure),
    /// It depends on the position at this place of the path.
    OnPath(usize),
}

#[derive(Default)]
struct Search {
    path: Vec<Frame>,
    /// For each frame the values of its options so far.
    values: Vec<u64>,
    /// For each frame the options still to do, the next one last.
    waiting: Vec<Waiting>,
    widest: usize,
}

#[derive(Clone, Copy)]
struct Frame {
    node: u32,
    measure: Measure,
    /// Whether its options are listed.
    is_listed: bool,
    values: u32,
    waiting: u32,
}

/// A compound waits as its pieces, with its kind on top, so that it need not be kept.
#[derive(Clone, Copy)]
enum Waiting {
    Node(u32),
    Compound(Compound, u32),
}

enum Progress {
    Done(u64),
    Wanted(Node, Measure),
}

impl Solver {
    /// The value, or a mark from [`CYCLIC`] up.
    pub(super) fn settle(&mut self, position: Value, measure: Measure) -> Result<u64> {
        if self.host.searches >= MAX_SEARCHES {
            let message = format!(
                "the rules ask for values too deeply: the limit is {MAX_SEARCHES} questions inside one another"
            );
            return Err(Fault::caused(Cause::Limit, message)
                .hint("ask for smaller positions first: their values are remembered"));
        }
        if let Value::Compound(pieces) = position {
            self.limits.tick(pieces.len() as u64 / 4)?;
        }
        self.host.searches += 1;
        let value = with_stack(|| {
            let mut search = Search::default();
            loop {
                match self.look_up(position, measure)? {
                    Found::Known(value) => return Ok(value),
                    Found::Wanted(node, measure) => {
                        search.run(self, node, measure).map_err(|fault| search.abandon(self, fault))?
                    }
                    Found::OnPath(_) => return Ok(CYCLIC),
                }
            }
        });
        self.host.searches -= 1;
        value
    }

    #[inline(always)]
    pub(super) fn look_up(&mut self, position: Value, measure: Measure) -> Result<Found> {
        match position {
            Value::Compound(pieces)
                if self.host.engine == Engine::Auto
                    && let Some(found) = self.by_law(pieces, measure)? =>
            {
                Ok(found)
            }
            _ => self.entry(position, measure),
        }
    }

    /// What the table has.
    #[inline(always)]
    pub(super) fn entry(&mut self, position: Value, measure: Measure) -> Result<Found> {
        let node = self.heap.node(position)?;
        match self.host.tables[measure.index()].get(node) {
            value @ ..OPEN => Ok(Found::Known(value)),
            mark => self.missing_entry(node, measure, mark),
        }
    }

    fn missing_entry(&mut self, node: Node, measure: Measure, mark: u64) -> Result<Found> {
        self.limits.tick(6)?;
        if mark != UNKNOWN && (mark - OPEN) >> 32 == self.host.searches {
            return Ok(Found::OnPath(mark as u32 as usize));
        }
        let Some(value) = self.shortcut(node, measure)? else { return Ok(Found::Wanted(node, measure)) };
        self.host.tables[measure.index()].set(node, value);
        Ok(Found::Known(value))
    }

    /// The value by some other way than the search.
    fn shortcut(&mut self, node: Node, measure: Measure) -> Result<Option<u64>> {
        if self.host.engine == Engine::Plain {
            return Ok(None);
        }
        if let Measure::Outcome(play) = measure
            && let known @ ..CYCLIC = self.host.tables[Measure::Grundy(play).index()].get(node)
        {
            return Ok(Some(Measure::Grundy(play).outcome(known)));
        }
        match self.heap.site(node) {
            Site::Tree if measure == Measure::Form => Ok(Some(node.0 as u64)),
            Site::Rules(ruleset, arguments) => self.dense_entry(ruleset, arguments, measure),
            _ => Ok(None),
        }
    }

    /// The value of a position from those of all its options.
    fn combine(&mut self, measure: Measure, options: &mut [u64]) -> Result<u64> {
        Ok(match measure {
            Measure::Outcome(play) if options.is_empty() => {
                if play == Play::Normal {
                    GOOD
                } else {
                    BAD
                }
            }
            Measure::Outcome(_) => {
                options.iter().copied().max().filter(|&most| most >= ENDLESS).unwrap_or(GOOD)
            }
            Measure::Grundy(play) => values::grundy(options, play),
            Measure::Ks(play) => values::ks(options, play),
            Measure::Suspense(play) => values::suspense(options, play),
            Measure::Foreclosed(play) => values::foreclosed(options, play),
            Measure::Tameness => values::tameness(options),
            Measure::Finite => 0,
            Measure::Ended => options.is_empty().into(),
            Measure::Form => self.heap.tree(distinct(options))?.0 as u64,
            Measure::MisereForm => self.simplified(&distinct(options))?.0 as u64,
            Measure::Genus => {
                let sequences: Vec<_> =
                    distinct(options).iter().map(|number| &self.host.genera[number.0][..]).collect();
                let genus = values::genus(&sequences);
                self.host.genera.insert_full(genus).0 as u64
            }
        })
    }

    /// A few of the positions, with arrows between them.
    pub fn trail(&self, positions: impl ExactSizeIterator<Item = Value>) -> String {
        let count = positions.len();
        let show = |(index, position)| match index {
            _ if count <= 8 || index < 4 || index + 3 >= count => Some(self.brief(position)),
            4 => Some(format!("({} more)", count - 7)),
            _ => None,
        };
        positions.enumerate().filter_map(show).collect::<Vec<_>>().join(" → ")
    }
}

fn distinct(numbers: &mut [u64]) -> Vec<Node> {
    numbers.sort_unstable();
    numbers.chunk_by(u64::eq).map(|same| Node(same[0] as usize)).collect()
}

impl Search {
    fn run(&mut self, solver: &mut Solver, node: Node, measure: Measure) -> Result<()> {
        self.descend(solver, node, measure);
        while let Some(&frame) = self.path.last() {
            solver.limits.advance("positions", solver.host.solved + self.path.len() as u64, None);
            solver.limits.tick(2)?;
            let mark = solver.heap.mark();
            let progress = self.advance(solver, frame)?;
            solver.heap.release(mark);
            match progress {
                Progress::Wanted(node, measure) => self.descend(solver, node, measure),
                Progress::Done(value) => {
                    let frame = self.path.pop().unwrap_or(frame);
                    self.values.truncate(frame.values as usize);
                    self.waiting.truncate(frame.waiting as usize);
                    solver.host.tables[frame.measure.index()].set(frame.node(), value);
                    solver.host.solved += 1;
                }
            }
        }
        Ok(())
    }

    fn descend(&mut self, solver: &mut Solver, node: Node, measure: Measure) {
        if self.values.len() + self.waiting.len() > WAITING + 8 * self.widest + 2 * self.path.len() {
            self.path
                .iter_mut()
                .for_each(|frame| *frame = Frame { is_listed: false, values: 0, waiting: 0, ..*frame });
            self.values.clear();
            self.waiting.clear();
        }
        solver.host.tables[measure.index()]
            .set(node, OPEN + (solver.host.searches << 32) + self.path.len() as u64);
        let (values, waiting) = (self.values.len() as u32, self.waiting.len() as u32);
        self.path.push(Frame { node: node.0 as u32, measure, is_listed: false, values, waiting });
    }

    /// Works on the last position of the path, until it is done or needs another.
    fn advance(&mut self, solver: &mut Solver, frame: Frame) -> Result<Progress> {
        if !frame.is_listed
            && let Some(progress) = self.list(solver, frame)?
        {
            return Ok(progress);
        }
        while self.waiting.len() > frame.waiting as usize {
            let (option, start) = self.next_waiting(solver)?;
            let value = match solver.look_up(option, frame.measure)? {
                Found::Known(value) => value,
                Found::Wanted(node, measure) => return Ok(Progress::Wanted(node, measure)),
                Found::OnPath(place) => cycle(solver, &self.path[place..]),
            };
            if let Some(value) = frame.measure.decided_by(value) {
                return Ok(Progress::Done(value));
            }
            self.waiting.truncate(start);
            self.values.push(value);
        }
        solver.combine(frame.measure, &mut self.values[frame.values as usize..]).map(Progress::Done)
    }

    fn list(&mut self, solver: &mut Solver, frame: Frame) -> Result<Option<Progress>> {
        let (position, measure) = (solver.heap.position(frame.node()), frame.measure);
        if let (Value::Compound(pieces), Engine::Auto) = (position, solver.host.engine) {
            match solver.by_law(pieces, measure)? {
                Some(Found::Known(value)) => return Ok(Some(Progress::Done(value))),
                Some(Found::Wanted(node, measure)) => return Ok(Some(Progress::Wanted(node, measure))),
                Some(Found::OnPath(place)) => {
                    return Ok(Some(Progress::Done(cycle(solver, &self.path[place..]))));
                }
                None => {}
            }
        }
        if !matches!(measure, Measure::Outcome(_) | Measure::Tameness | Measure::Ended) {
            solver.foresee_options(position)?;
        }
        let mut decided = None;
        solver.each_option(position, |solver, option| {
            match solver.look_up(option, measure)? {
                Found::Known(value) => {
                    decided = measure.decided_by(value);
                    self.values.push(value);
                }
                _ => self.defer(solver, option)?,
            }
            Ok(decided.is_none())
        })?;
        let width = self.values.len() + self.waiting.len() - (frame.values as usize + frame.waiting as usize);
        if width > i32::MAX as usize / 16 {
            return Err(Fault::caused(
                Cause::Limit,
                format!("a limit was reached: one position has {width} options"),
            ));
        }
        self.widest = self.widest.max(width);
        self.waiting[frame.waiting as usize..].reverse();
        self.path.last_mut().into_iter().for_each(|frame| frame.is_listed = true);
        Ok(decided.map(Progress::Done))
    }

    fn defer(&mut self, solver: &mut Solver, option: Value) -> Result<()> {
        let Value::Compound(pieces) = option else {
            self.waiting.push(Waiting::Node(solver.heap.node(option)?.0 as u32));
            return Ok(());
        };
        self.waiting.push(Waiting::Compound(pieces.kind(), pieces.len() as u32));
        (0..pieces.len()).try_for_each(|index| {
            let node = solver.heap.node(solver.heap.items(pieces)[index])?;
            self.waiting.push(Waiting::Node(node.0 as u32));
            Ok(())
        })
    }

    /// The option on top, and where it starts.
    fn next_waiting(&self, solver: &mut Solver) -> Result<(Value, usize)> {
        let top = self.waiting.len() - 1;
        let position = |waiting: &Waiting| match *waiting {
            Waiting::Node(node) => solver.heap.position(Node(node as usize)),
            Waiting::Compound(..) => Value::EMPTY,
        };
        let Waiting::Compound(kind, count) = self.waiting[top] else {
            return Ok((position(&self.waiting[top]), top));
        };
        let start = top - count as usize;
        let pieces: Vec<_> = self.waiting[start..top].iter().map(position).collect();
        Ok((solver.heap.compound(kind, &pieces)?, start))
    }

    /// Takes the search's marks out of the tables, and says where it was.
    #[cold]
    fn abandon(&self, solver: &mut Solver, fault: Fault) -> Fault {
        for frame in &self.path {
            solver.host.tables[frame.measure.index()].set(frame.node(), UNKNOWN);
        }
        if fault.cause() != Cause::Limit || is_out_of_budget(&fault) || !fault.wants_notes() {
            return fault;
        }
        let fault = match shown(solver, &self.path) {
            positions if positions.is_empty() => fault,
            positions => fault.note(format!("the search was at {}", solver.trail(positions.into_iter()))),
        };
        match self.path.len() {
            ..100_000 => fault,
            depth => fault.hint(format!(
                "play had gone on for {depth} moves; if the game is endless, make the positions past some bound \
                 draws, with `move self(n) if n > top` as their only move"
            )),
        }
    }
}

impl Frame {
    fn node(self) -> Node {
        Node(self.node as usize)
    }
}

/// The positions of a path as the rules made them, without those that the solver has reduced.
fn shown(solver: &Solver, path: &[Frame]) -> Vec<Value> {
    let is_tree = |piece: &Value| matches!(*piece, Value::Atom(node) if node != Node::EMPTY && matches!(solver.heap.site(node), Site::Tree));
    let is_raw = |position: &Value| match position {
        Value::Compound(pieces) => !solver.heap.items(*pieces).iter().any(is_tree),
        atom => !is_tree(atom),
    };
    path.iter().map(|frame| solver.heap.position(frame.node())).filter(is_raw).collect()
}

/// The mark for a path that leads back to its start.
#[cold]
fn cycle(solver: &mut Solver, path: &[Frame]) -> u64 {
    if !matches!(path[0].measure, Measure::Grundy(_) | Measure::Suspense(_) | Measure::Genus) {
        return CYCLIC;
    }
    let mut positions = shown(solver, path);
    if positions.is_empty() {
        positions.extend(path.iter().map(|frame| solver.heap.position(frame.node())));
    }
    positions.push(positions[0]);
    solver.host.cycles.push(solver.trail(positions.into_iter()));
    CYCLIC + solver.host.cycles.len() as u64
}
