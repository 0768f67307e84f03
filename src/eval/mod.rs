//! Runs the IR: expressions are compiled to closures over one [`Evaluator`].
//!
//! The evaluator knows the moves of a position, and nothing of their values: for those it asks the
//! [`Oracle`] that it is lent. Variables, arguments and the items of unfinished lists share one stack.

mod among;
mod arithmetic;
mod builtins;
mod bulk;
mod calls;
mod cells;
mod check;
mod clauses;
mod code;
mod compare;
mod doubts;
mod files;
mod folds;
mod fragments;
mod functions;
mod indexing;
mod inverse;
mod maps;
mod moves;
mod nets;
mod operators;
mod oracle;
mod pictures;
mod preview;
mod questions;
mod ranges;
mod ranks;
mod rulesets;
mod same;
mod shorts;
mod survey;
mod targets;
mod total;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::among::Among;
pub use self::check::{Failure, no_binding};
use self::code::{Code, Compiler};
use self::fragments::Fragments;
use self::functions::Functions;
pub use self::indexing::no_field;
use self::moves::CompiledGame;
pub use self::moves::{Move, Movers, Only};
pub use self::oracle::{FileRequest, Foreseen, Lent, Oracle, Question, Request, Run, Survey, Sweep};
use self::preview::Preview;
pub use self::shorts::PLAYED;
use crate::definitions::Definitions;
use crate::diagnostic::{Fault, Result};
use crate::ir::{Expr, GameId, GlobalId, Meaning, Name, Pattern, Slot};
use crate::limits::Limits;
use crate::theory::graph::Graph;
use crate::value::{Heap, HeapExtent, Printed, Printer, Value};

pub struct Evaluator {
    pub definitions: Definitions,
    pub heap: Heap,
    pub limits: Limits,
    /// Whether sweeps must do without looking ahead.
    is_plain: bool,
    stack: Vec<Value>,
    /// Where the running frame starts.
    base: usize,
    functions: Functions,
    fragments: Fragments,
    games: Vec<Option<Arc<CompiledGame>>>,
    /// The values of those parts of a game that depend on its ruleset alone, by their place in the source.
    steady: FxHashMap<(Value, u32), Value>,
    is_in_rules: bool,
    /// The games of one heap that have been called with a list.
    given_lists: FxHashSet<GameId>,
    preview: Preview,
    /// The clause variables that a fault has passed on its way up.
    blamed: Vec<(Name, Value)>,
    spare: Spare,
    pub shortcuts: Shortcuts,
    /// While a report is written, the long rule arguments that it has named.
    pub shorthand: Vec<(Value, Name)>,
}

/// How often each fast path over collections was taken. No value shows that, so the plan does.
#[derive(Default)]
pub struct Shortcuts {
    pub components: u64,
    pub recalled: u64,
}

/// What the fast paths keep from one use to the next.
#[derive(Default)]
struct Spare {
    graph: builtins::CheckedGraph,
    simple_graph: Option<(Value, Arc<Graph>)>,
}

pub struct Unwinding {
    stack: usize,
    floor: usize,
    scratch: usize,
}

/// How much of a value a message shows.
const BRIEF: usize = 120;

impl Evaluator {
    pub fn new(definitions: Definitions, limits: Limits, is_plain: bool) -> Self {
        let (stack, base, functions, games, steady, is_in_rules, preview, blamed, spare) = Default::default();
        let heap = Heap::new(&limits);
        Self {
            definitions,
            heap,
            limits,
            is_plain,
            stack,
            base,
            functions,
            games,
            steady,
            is_in_rules,
            preview,
            blamed,
            spare,
            fragments: Fragments::default(),
            given_lists: FxHashSet::default(),
            shortcuts: Shortcuts::default(),
            shorthand: vec![],
        }
    }

    /// The kept value of an expression, in a frame that starts with these values.
    pub fn evaluate(&mut self, oracle: Lent, expr: &Expr, frame: &[Value]) -> Result<Value> {
        Compiler::new(self).expr(expr).and_then(|code| self.run_kept(oracle, &code, frame))
    }

    fn run_kept(&mut self, oracle: Lent, code: &Code, frame: &[Value]) -> Result<Value> {
        self.guarded(|ev| {
            let start = ev.stack.len();
            ev.stack.extend_from_slice(frame);
            let value = ev.in_frame(start, frame.len(), |ev| code.get(ev, oracle))?;
            ev.heap.keep(value)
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
        let values = self.in_frame(self.stack.len(), frame, |ev| {
            ev.bind(pattern, value)?;
            exports
                .iter()
                .map(|&(slot, global)| Ok((global, ev.heap.keep(ev.slot(slot))?)))
                .collect::<Result<Vec<_>>>()
        })?;
        values.into_iter().for_each(|(global, value)| self.definitions.set_constant(global, value));
        Ok(())
    }

    /// Drops the compiled code, since the definitions have been revised, and what only replaced functions remember.
    pub fn forget_code(&mut self) {
        let program = &self.definitions.program;
        self.functions.forget(|function| program.is_present(Meaning::Function(function)));
        self.given_lists.retain(|game| game.0 < program.games.len());
        self.heap.refresh_games(program);
        (self.games, self.steady, self.fragments) = Default::default();
    }

    /// Drops all that functions and rules remember.
    pub fn forget_results(&mut self) {
        (self.functions, self.games, self.steady, self.fragments, self.spare) = Default::default();
    }

    /// Does the work without what functions and rules remember.
    pub fn afresh<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        use std::mem::take;
        let remembered = (
            take(&mut self.functions),
            take(&mut self.games),
            take(&mut self.steady),
            take(&mut self.fragments),
        );
        let result = work(self);
        (self.functions, self.games, self.steady, self.fragments) = remembered;
        result
    }

    /// Frees the work of a statement that did not finish.
    pub fn roll_back(&mut self, extent: HeapExtent) {
        self.forget_results();
        self.heap.roll_back(extent);
    }

    /// Frees the temporaries of a statement.
    pub fn tidy(&mut self) {
        self.stack = vec![];
        self.heap.clear_scratch();
    }

    /// How far the stack and the temporaries reach, for [`Self::unwind`].
    pub fn height(&self) -> Unwinding {
        Unwinding { stack: self.stack.len(), floor: self.heap.floor, scratch: self.heap.mark() }
    }

    /// Leaves the evaluator fit to go on after work that may have failed, and frees its temporaries.
    pub fn unwind(&mut self, height: Unwinding) {
        self.stack.truncate(height.stack);
        self.heap.floor = height.floor;
        self.heap.release(height.scratch);
    }

    /// Runs `work`, whose result holds no temporary, and unwinds.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let height = self.height();
        let result = work(self);
        self.unwind(height);
        result
    }

    /// The value as source that evaluates to it.
    pub fn source(&mut self, value: Value) -> Result<String> {
        Ok(self.print(|printer| printer.value(value))?.text)
    }

    /// The value as source for a message, cut short if it is long.
    pub fn brief(&self, value: Value) -> String {
        self.print_briefly(|printer| printer.value(value)).text
    }

    pub fn print(&mut self, write: impl FnOnce(&mut Printer) -> Result<()>) -> Result<Printed> {
        self.print_up_to(usize::MAX, write)
    }

    pub fn print_up_to(
        &mut self,
        room: usize,
        write: impl FnOnce(&mut Printer) -> Result<()>,
    ) -> Result<Printed> {
        let Definitions { program, taken, .. } = &self.definitions;
        Printer::new(&self.heap, program, taken, &self.shorthand, &mut self.limits, room).print(write)
    }

    pub fn print_briefly(&self, write: impl FnOnce(&mut Printer) -> Result<()>) -> Printed {
        let Definitions { program, taken, .. } = &self.definitions;
        Printer::new(&self.heap, program, taken, &self.shorthand, &mut Limits::none(), BRIEF)
            .print(write)
            .unwrap_or_default()
    }

    /// Says that `what` takes one kind of value and was given another.
    #[cold]
    pub fn mismatch(&self, what: &str, wanted: &str, given: Value) -> Fault {
        let fault = Fault::new(format!("{what} takes {wanted}, not {}", given.sort().name()));
        let fault = fault.label(format!("got {}", self.brief(given)));
        match given {
            Value::Board(_) if wanted.contains("a list") => fault.hint(cells::BOARD_AS_LIST),
            _ => fault,
        }
    }

    /// The items of a list or set, or the letters of a text, each as a text.
    pub fn items(&mut self, what: &str, collection: Value) -> Result<Vec<Value>> {
        self.refuse_map(what, collection)?;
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
        self.stack.resize(start + size, Value::Nothing);
        let result = self.in_place(start, work);
        self.stack.truncate(start);
        result
    }

    /// Runs `work` in the whole frame that is on the stack from `start` on, and leaves that there.
    #[inline]
    fn in_place<T>(&mut self, start: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.base, start);
        let result = work(self);
        self.base = outer;
        result
    }

    fn push_list(&mut self, items: &[Value]) -> Result<()> {
        self.limits.tick(1 + items.len() as u64)?;
        let list = self.heap.list(items)?;
        self.stack.push(list);
        Ok(())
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
