//! Runs the IR: expressions are compiled to closures over one [`Machine`].
//!
//! The evaluator knows the moves of a position, and nothing of their values: for those it asks its
//! [`Host`]. Variables, arguments and the items of unfinished lists share one stack.

mod builtins;
mod bulk;
mod calls;
mod check;
mod clauses;
mod code;
mod compare;
mod folds;
mod functions;
mod indexing;
mod moves;
mod operators;
mod own_moves;
mod preview;
mod questions;
mod report;
mod rulesets;
mod short_lists;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::bulk::Run;
pub use self::check::Verdict;
use self::code::Compiler;
use self::functions::Functions;
pub use self::moves::Move;
use self::moves::{CompiledGame, Landing};
pub use self::preview::Foreseen;
use self::preview::Preview;
pub use self::questions::Question;
pub use self::report::{Report, Reporter, Request, Survey};
use crate::diagnostic::{Cause, Fault, Result, Sources};
use crate::io::{Io, Output};
use crate::ir::{Expr, GlobalId, Name, Pattern, Program, Slot};
use crate::limits::Limits;
use crate::value::{Extent, Heap, Printer, RulesetId, Value};

/// Whoever knows the values of positions.
pub trait Host: Sized + Send + 'static {
    fn answer(machine: &mut Machine<Self>, question: Question, position: Value) -> Result<Value>;

    /// The answer at a position that has been checked but not interned, if it can be had that way.
    fn answer_at(
        machine: &mut Machine<Self>,
        question: Question,
        ruleset: RulesetId,
        arguments: &[i64],
    ) -> Result<Option<Value>>;

    /// The answer, if the arguments are known to be a position whose answer is at hand.
    fn recall(&mut self, question: Question, ruleset: RulesetId, arguments: &[i64]) -> Option<Value>;

    /// The same along a run, as far as they are at hand.
    fn recall_run(&mut self, question: Question, ruleset: RulesetId, run: &Run, answers: &mut Vec<Value>);

    /// Whether every move must be made and looked up by itself.
    fn is_plain(&self) -> bool;

    fn foresee(machine: &mut Machine<Self>, questions: Vec<Foreseen>) -> Result<()>;

    /// Drops every value, since a definition has changed.
    fn forget(&mut self);

    /// Drops what refers to the nodes and rulesets that the heap has just freed.
    fn shed(&mut self, heap: &Heap);
}

pub struct Machine<H: Host> {
    pub heap: Heap,
    pub limits: Limits,
    pub program: Program,
    pub sources: Sources,
    pub io: Io,
    pub host: H,
    /// The names of the user's own, which printing must not use for anything else.
    pub taken: FxHashSet<Name>,
    reporter: Reporter<H>,
    reports: Vec<Arc<dyn Report<H>>>,
    stack: Vec<Value>,
    /// Where the running frame starts.
    base: usize,
    constants: FxHashMap<GlobalId, Value>,
    functions: Functions<H>,
    games: Vec<Option<Arc<CompiledGame<H>>>>,
    /// The values of those parts of a game that depend on its ruleset alone, by their place in the source.
    steady: FxHashMap<(Value, u32), Value>,
    landing: Landing,
    /// Empty, and kept for its memory.
    waiting: own_moves::Waiting,
    preview: Preview<H>,
    /// The clause variables that a fault has passed on its way up.
    blamed: Vec<(Name, Value)>,
    graph: builtins::CheckedGraph,
    registers: Box<short_lists::Registers>,
    /// The positions from this node on were checked under the present definitions.
    checked_from: usize,
}

/// What had been kept at some moment.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    heap: Extent,
    reports: usize,
}

/// How much of a value a message shows.
const BRIEF: usize = 120;

impl<H: Host> Machine<H> {
    pub fn new(host: H, reporter: Reporter<H>, sources: Sources) -> Self {
        Self {
            heap: Heap::default(),
            limits: Limits::default(),
            program: Program::default(),
            sources,
            io: Io::default(),
            host,
            taken: FxHashSet::default(),
            reporter,
            reports: vec![],
            stack: vec![],
            base: 0,
            constants: FxHashMap::default(),
            functions: Functions::default(),
            games: vec![],
            steady: FxHashMap::default(),
            landing: Landing::default(),
            waiting: Default::default(),
            preview: Preview::None,
            blamed: vec![],
            graph: builtins::CheckedGraph::default(),
            registers: Box::default(),
            checked_from: 0,
        }
    }

    /// The kept value of an expression, in a frame that starts with these values.
    pub fn evaluate(&mut self, expr: &Expr, frame: &[Value]) -> Result<Value> {
        let code = Compiler::new(self).expr(expr)?;
        self.guarded(|machine| {
            let start = machine.stack.len();
            machine.stack.extend_from_slice(frame);
            let value = machine.in_frame(start, frame.len(), |machine| code.get(machine))?;
            machine.heap.keep(value)
        })
    }

    /// Runs a top-level `let`.
    pub fn define(
        &mut self,
        pattern: &Pattern,
        value: Value,
        frame: usize,
        exports: &[(Slot, GlobalId)],
    ) -> Result<()> {
        let values = self.in_frame(self.stack.len(), frame, |machine| {
            machine.bind(pattern, value)?;
            exports.iter().map(|&(slot, _)| machine.heap.keep(machine.slot(slot))).collect::<Result<Vec<_>>>()
        })?;
        for (&(_, global), value) in exports.iter().zip(values) {
            if self.set_constant(global, value).is_some_and(|old| old != value) {
                self.forget();
            }
        }
        Ok(())
    }

    pub fn constant(&self, global: GlobalId) -> Option<Value> {
        self.constants.get(&global).copied()
    }

    /// Returns the value that it had.
    pub fn set_constant(&mut self, global: GlobalId, kept: Value) -> Option<Value> {
        self.constants.insert(global, kept)
    }

    pub fn unset_constant(&mut self, global: GlobalId) {
        self.constants.remove(&global);
    }

    /// Drops all that was compiled or computed under the present definitions.
    pub fn forget(&mut self) {
        self.forget_code();
        self.checked_from = self.heap.node_count();
        self.host.forget();
    }

    fn forget_code(&mut self) {
        self.functions = Functions::default();
        self.games.clear();
        self.steady = FxHashMap::default();
        self.graph = builtins::CheckedGraph::default();
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { heap: self.heap.extent(), reports: self.reports.len() }
    }

    /// Frees the work of a statement that did not finish.
    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.forget_code();
        self.reports.truncate(checkpoint.reports);
        self.heap.roll_back(checkpoint.heap);
        self.host.shed(&self.heap);
    }

    /// Frees the temporaries of a statement.
    pub fn tidy(&mut self) {
        self.stack = vec![];
        self.heap.clear_scratch();
    }

    /// Runs `work`, whose result holds no temporary, and leaves the machine fit to go on even if it fails.
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (height, floor, mark) = (self.stack.len(), self.heap.floor(), self.heap.mark());
        let result = work(self);
        self.stack.truncate(height);
        self.heap.set_floor(floor);
        self.heap.release(mark);
        result
    }

    pub fn say(&mut self, output: Output) -> Result<()> {
        (self.io.show)(output).map_err(|error| match error.kind() {
            std::io::ErrorKind::BrokenPipe => Fault::caused(Cause::Interrupted, "the output was closed"),
            _ => Fault::new(format!("cannot write the output: {error}")),
        })
    }

    /// The value as source that evaluates to it.
    pub fn source(&mut self, value: Value) -> Result<String> {
        let Self { heap, program, taken, limits, .. } = self;
        let is_taken = &|name: &str| taken.contains(name);
        Printer { heap, program, is_taken, limits, room: usize::MAX, out: String::new() }.print(value)
    }

    /// The same for a message, cut short if it is long.
    pub fn brief(&self, value: Value) -> String {
        let Self { heap, program, taken, .. } = self;
        let (is_taken, limits) = (&|name: &str| taken.contains(name), &mut Limits::default());
        Printer { heap, program, is_taken, limits, room: BRIEF, out: String::new() }
            .print(value)
            .unwrap_or_default()
    }

    /// Says that `what` takes one kind of value and was given another.
    #[cold]
    pub fn mismatch(&self, what: &str, wanted: &str, given: Value) -> Fault {
        let fault = Fault::new(format!("{what} takes {wanted}, not {}", given.sort().name()));
        fault.label(format!("got {}", self.brief(given)))
    }

    /// The items of a list or set, or the letters of a text, each as a text.
    pub fn items(&mut self, what: &str, collection: Value) -> Result<Vec<Value>> {
        let count =
            self.heap.len(collection).ok_or_else(|| self.mismatch(what, "a list or a set", collection))?;
        self.limits.reserve(count, 2 * size_of::<Value>(), &format!("a list of {count} items"))?;
        let items: Vec<_> = self.heap.iter(collection).collect();
        match collection {
            Value::Text(_) => items.into_iter().map(|letter| self.heap.letters(&[letter])).collect(),
            _ => Ok(items),
        }
    }

    #[inline(always)]
    fn slot(&self, slot: Slot) -> Value {
        self.stack[self.base + slot]
    }

    #[inline(always)]
    fn set_slot(&mut self, slot: Slot, value: Value) {
        self.stack[self.base + slot] = value;
    }

    /// Runs `work` in a frame of `size` slots, whose first values are on the stack from `start` on.
    #[inline]
    fn in_frame<T>(
        &mut self,
        start: usize,
        size: usize,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.stack.resize(start + size, Value::Inf);
        let outer = std::mem::replace(&mut self.base, start);
        let result = work(self);
        self.base = outer;
        self.stack.truncate(start);
        result
    }

    /// Makes a list of what is on the stack from `start` on.
    #[inline]
    fn pop_list(&mut self, start: usize) -> Result<Value> {
        self.limits.reserve((self.stack.len() - start) as u64, size_of::<Value>(), "a list")?;
        let list = self.heap.list(&self.stack[start..]);
        self.stack.truncate(start);
        list
    }

    #[inline]
    fn pop_set(&mut self, start: usize) -> Result<Value> {
        self.limits.reserve((self.stack.len() - start) as u64, 2 * size_of::<Value>(), "a set")?;
        let set = self.heap.set(&self.stack[start..]);
        self.stack.truncate(start);
        set
    }
}
