//! Depth-first search with a stack of its own, so that depth costs only memory.
//!
//! A position's options are looked up as the rules give them. Those with a known value are done
//! with at once, which lets a known win end the work early; the others wait their turn.

use super::encoded::{Cycle, Encoded, Knowledge, Settled};
use super::lookup::Found;
use super::measure::{Measure, Structure};
use super::trail::Trail;
use super::{Engine, Solving};
use crate::diagnostic::{Cause, Fault, Result};
use crate::limits::with_stack;
use crate::theory::values::Genus;
use crate::theory::{Compound, Play};
use crate::value::{Node, Site, Value};

/// How many searches may run inside one another, through rules that ask for values.
const MAX_SEARCHES: u32 = 1 << 20;
/// How many options may wait on the path before they are dropped, to be listed again when needed.
const WAITING: usize = 1 << 22;

#[derive(Default)]
struct Search {
    path: Vec<Frame>,
    /// For each frame the values of its options so far.
    values: Vec<Encoded>,
    /// For each frame the options still to do, the next one last.
    waiting: Vec<Waiting>,
    widest: usize,
    /// How many Grundy values it has found since couples were last tried.
    mexes: u64,
}

#[derive(Clone, Copy)]
struct Frame {
    node: u32,
    measure: Measure,
    /// Whether its options are listed.
    is_listed: bool,
    /// Whether Left's options of a canonical form are done, so that Right's are at hand.
    is_second_turn: bool,
    /// Whether an option lies on a cycle. A good option may still give an outcome.
    meets_cycle: bool,
    values: u32,
    waiting: u32,
}

/// A compound waits as its pieces, with its kind on top, so that it need not be kept.
#[derive(Clone, Copy)]
enum Waiting {
    Node(u32),
    Compound(Compound, u32),
}

enum Headway {
    Done(Settled),
    Wanted(Node, Measure),
}

impl Solving<'_> {
    pub(super) fn settle(&mut self, position: Value, measure: Measure) -> Result<Settled> {
        let most = self.limits.max_depth.min(MAX_SEARCHES as usize) as u32;
        if self.solver.searches >= most {
            let message = format!(
                "the rules ask for values too deeply: the limit is {most} questions inside one another"
            );
            return Err(Fault::caused(Cause::Limit, message)
                .hint("ask for smaller positions first: their values are remembered"));
        }
        if let Value::Compound(pieces) = position {
            self.limits.tick(pieces.len() as u64 / 4)?;
        }
        self.solver.searches += 1;
        let value = with_stack(|| {
            let mut search = Search::default();
            loop {
                match self.look_up(position, measure)? {
                    Found::Known(value) => return Ok(Ok(value)),
                    Found::Cyclic(cycle) => return Ok(Err(cycle)),
                    Found::Wanted(node, wanted) => {
                        let answer = search.run(self, node, wanted, (position, measure));
                        if let Some(value) = answer.map_err(|fault| search.abandon(self, fault))? {
                            return Ok(Ok(value));
                        }
                    }
                    Found::OnPath(_) => return Ok(Err(Cycle(None))),
                }
            }
        });
        self.solver.searches -= 1;
        value
    }

    /// The value of a position from those of all its options.
    pub(super) fn combine(&mut self, measure: Measure, options: &mut [Encoded]) -> Result<Encoded> {
        Ok(match measure.combine(options) {
            Ok(value) => value,
            Err(Structure::Form) => {
                self.heap.tree(distinct(options).map(Node::from).collect::<Vec<_>>())?.into()
            }
            Err(Structure::MisereForm) => {
                let options = options.iter().map(|&option| option.into()).collect();
                self.solver.forms.forms.of(options, &mut self.evaluator.limits)?.into()
            }
            Err(Structure::Canonical) => self.canonical_form(options)?.into(),
            Err(Structure::Genus) => {
                let options: Vec<_> = distinct(options).map(|option| self.solver.genus(option)).collect();
                let genus = Genus::of(&options);
                self.solver.keep_genus(genus)
            }
        })
    }
}

fn distinct(words: &mut [Encoded]) -> impl Iterator<Item = Encoded> {
    words.sort_unstable();
    words.chunk_by(Encoded::eq).map(|same| same[0])
}

impl Search {
    /// Solves the node, unless couples take over and answer the question that needs it.
    fn run(
        &mut self,
        solving: &mut Solving,
        node: Node,
        measure: Measure,
        question: (Value, Measure),
    ) -> Result<Option<Encoded>> {
        self.descend(solving, node, measure);
        while let Some(&frame) = self.path.last() {
            let met = solving.solver.solved + self.path.len() as u64;
            solving.limits.advance("positions", met, None);
            solving.limits.tick(2)?;
            let mark = solving.heap.mark();
            let progress = self.advance(solving, frame)?;
            solving.heap.release(mark);
            match progress {
                Headway::Wanted(node, measure) => {
                    self.descend(solving, node, measure);
                    solving.go_deeper(self.path.len(), Some(node))?;
                }
                Headway::Done(value) => {
                    let frame = self.path.pop().unwrap_or(frame);
                    self.values.truncate(frame.values as usize);
                    self.waiting.truncate(frame.waiting as usize);
                    solving.solver.tables[frame.measure].set(frame.node(), Knowledge::Settled(value));
                    solving.solver.solved += 1;
                    if frame.measure == Measure::Grundy(Play::Normal)
                        && let Some(answer) = self.try_couples(solving, frame.node(), value, question)?
                    {
                        return Ok(Some(answer));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Follows each Grundy value from the mex. The path stays as it is, in case couples give up.
    #[inline]
    fn try_couples(
        &mut self,
        solving: &mut Solving,
        node: Node,
        value: Settled,
        (position, measure): (Value, Measure),
    ) -> Result<Option<Encoded>> {
        self.mexes += 1;
        let (Some(ruleset), Measure::Grundy(Play::Normal) | Measure::Outcome(Play::Normal)) =
            (solving.note_mex(node, value, self.mexes), measure)
        else {
            return Ok(None);
        };
        self.mexes = 0;
        let Some(answer) = solving.by_couples(ruleset, position, measure)? else { return Ok(None) };
        self.unmark(solving);
        if let Value::Atom(node) = position {
            solving.solver.tables[measure].insert(node, answer);
        }
        Ok(Some(answer))
    }

    /// Takes the search's marks out of the tables.
    fn unmark(&self, solving: &mut Solving) {
        for frame in &self.path {
            let table = &mut solving.solver.tables[frame.measure];
            if table.value(frame.node()).is_none() {
                table.set(frame.node(), Knowledge::Unknown);
            }
        }
    }

    fn descend(&mut self, solving: &mut Solving, node: Node, measure: Measure) {
        if self.values.len() + self.waiting.len() > WAITING + 8 * self.widest + 2 * self.path.len() {
            self.path.iter_mut().for_each(|frame| *frame = Frame::new(frame.node(), frame.measure, 0, 0));
            self.values.clear();
            self.waiting.clear();
        }
        solving.solver.tables[measure]
            .set(node, Knowledge::Open { search: solving.solver.searches, place: self.path.len() as u32 });
        self.path.push(Frame::new(node, measure, self.values.len() as u32, self.waiting.len() as u32));
    }

    /// Works on the last position of the path, until it is done or needs another.
    fn advance(&mut self, solving: &mut Solving, frame: Frame) -> Result<Headway> {
        if !frame.is_listed
            && let Some(progress) = self.list(solving, frame)?
        {
            return Ok(progress);
        }
        while self.waiting.len() > frame.waiting as usize {
            let (option, start) = self.next_waiting(solving)?;
            let value = match solving.look_up(option, frame.measure.swapped())? {
                Found::Known(value) => Ok(value),
                Found::Cyclic(cycle) => Err(cycle),
                Found::Wanted(node, measure) => return Ok(Headway::Wanted(node, measure)),
                Found::OnPath(place) => Err(cycle(solving, &self.path[place..])),
            };
            if let Some(value) = self.note(frame.measure, value) {
                return Ok(Headway::Done(value));
            }
            self.waiting.truncate(start);
        }
        if frame.measure == Measure::Canonical && !frame.is_second_turn {
            let (frame, last) =
                (Frame { is_listed: false, is_second_turn: true, ..frame }, self.path.len() - 1);
            self.values.push(Encoded::BAR);
            self.path[last] = frame;
            return self.advance(solving, frame);
        }
        if self.path.last().is_some_and(|frame| frame.meets_cycle) {
            return Ok(Headway::Done(Err(Cycle(None))));
        }
        Ok(Headway::Done(Ok(solving.combine(frame.measure, &mut self.values[frame.values as usize..])?)))
    }

    /// Takes in an option of the last position of the path, and gives that one's value if this decides it.
    #[inline(always)]
    fn note(&mut self, measure: Measure, option: Settled) -> Option<Settled> {
        match option {
            Ok(value) => {
                self.values.push(value);
                measure.decided_by(value).map(Ok)
            }
            Err(_) if matches!(measure, Measure::Outcome(_)) => {
                self.path.last_mut()?.meets_cycle = true;
                None
            }
            Err(_) => Some(option),
        }
    }

    fn list(&mut self, solving: &mut Solving, frame: Frame) -> Result<Option<Headway>> {
        let (position, measure) = (solving.heap.position(frame.node()), frame.measure);
        if let (Value::Compound(pieces), Engine::Auto) = (position, solving.solver.engine)
            && let Some(found) = solving.by_law(pieces, measure)?
        {
            return Ok(Some(match found {
                Found::Known(value) => Headway::Done(Ok(value)),
                Found::Cyclic(cycle) => Headway::Done(Err(cycle)),
                Found::Wanted(node, measure) => Headway::Wanted(node, measure),
                Found::OnPath(place) => Headway::Done(Err(cycle(solving, &self.path[place..]))),
            }));
        }
        if !matches!(measure, Measure::Outcome(_) | Measure::Tameness | Measure::Wins(..)) {
            solving.foresee_options(position)?;
        }
        let mut decided = None;
        solving.each_option_of(position, measure.movers(frame.is_second_turn), |solving, option| {
            match solving.look_up(option, measure.swapped())? {
                Found::Known(value) => decided = self.note(measure, Ok(value)),
                Found::Cyclic(cycle) => decided = self.note(measure, Err(cycle)),
                Found::Wanted(..) | Found::OnPath(_) => self.defer(solving, option)?,
            }
            Ok(decided.is_none())
        })?;
        let width = self.values.len() + self.waiting.len() - (frame.values as usize + frame.waiting as usize);
        if width > i32::MAX as usize / 16 {
            let message = format!("a limit was reached: one position has {width} options");
            return Err(Fault::caused(Cause::Limit, message));
        }
        self.widest = self.widest.max(width);
        self.waiting[frame.waiting as usize..].reverse();
        self.path.last_mut().into_iter().for_each(|frame| frame.is_listed = true);
        Ok(decided.map(Headway::Done))
    }

    fn defer(&mut self, solving: &mut Solving, option: Value) -> Result<()> {
        let (Value::Compound(pieces), false) = (option, option.is_counted()) else {
            self.waiting.push(Waiting::Node(solving.heap.node(option)?.0 as u32));
            return Ok(());
        };
        self.waiting.push(Waiting::Compound(pieces.kind(), pieces.len() as u32));
        (0..pieces.len()).try_for_each(|index| {
            let node = solving.evaluator.heap.node(solving.heap.items(pieces)[index])?;
            self.waiting.push(Waiting::Node(node.0 as u32));
            Ok(())
        })
    }

    /// The option on top, and where it starts.
    fn next_waiting(&self, solving: &mut Solving) -> Result<(Value, usize)> {
        let top = self.waiting.len() - 1;
        let position = |waiting: &Waiting| match *waiting {
            Waiting::Node(node) => solving.heap.position(Node(node as usize)),
            Waiting::Compound(..) => Value::EMPTY,
        };
        let Waiting::Compound(kind, count) = self.waiting[top] else {
            return Ok((position(&self.waiting[top]), top));
        };
        let start = top - count as usize;
        let pieces: Vec<_> = self.waiting[start..top].iter().map(position).collect();
        Ok((solving.heap.compound(kind, &pieces)?, start))
    }

    /// Gives up the search, and says where it was.
    #[cold]
    fn abandon(&self, solving: &mut Solving, fault: Fault) -> Fault {
        self.unmark(solving);
        if !Trail::is_wanted(&fault) {
            return fault;
        }
        Trail::new(&shown(solving, &self.path)).place(solving, fault, self.path.len())
    }
}

impl Frame {
    fn new(node: Node, measure: Measure, values: u32, waiting: u32) -> Self {
        Self {
            node: node.0 as u32,
            measure,
            is_listed: false,
            is_second_turn: false,
            meets_cycle: false,
            values,
            waiting,
        }
    }

    fn node(self) -> Node {
        Node(self.node as usize)
    }
}

/// The positions of a path as the rules made them, without those that the solver has reduced.
fn shown(solving: &Solving, path: &[Frame]) -> Vec<Value> {
    let is_tree = |piece: &Value| matches!(*piece, Value::Atom(node) if node != Node::EMPTY && matches!(solving.heap.site(node), Site::Tree));
    let is_raw = |position: &Value| match position {
        Value::Compound(pieces) => !solving.heap.items(*pieces).iter().any(is_tree),
        atom => !is_tree(atom),
    };
    path.iter().map(|frame| solving.heap.position(frame.node())).filter(is_raw).collect()
}

/// The cycle of a path that leads back to its start. It gets a number if a message may name it.
#[cold]
fn cycle(solving: &mut Solving, path: &[Frame]) -> Cycle {
    use Measure::*;
    if !matches!(
        path[0].measure,
        Grundy(_) | Suspense(_) | Genus | MisereForm | Birthday | Canonical | Wins(..)
    ) {
        return Cycle(None);
    }
    let mut positions = shown(solving, path);
    if positions.is_empty() {
        positions.extend(path.iter().map(|frame| solving.heap.position(frame.node())));
    }
    positions.push(positions[0]);
    solving.solver.cycles.push(Some(Trail::new(&positions)));
    Cycle(u32::try_from(solving.solver.cycles.len() - 1).ok())
}
