//! The user's functions. One that is entered again while it runs is memoised from then on.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::calls::{Call, Callee, Defaults};
use super::code::{Code, Compiler};
use super::{Host, Machine};
use crate::diagnostic::{Cause, Fault, Result};
use crate::ir::{Function, FunctionId, Pattern};
use crate::limits::with_stack;
use crate::value::Value;

/// How many calls may be open at once.
const MAX_CALL_DEPTH: usize = 2_000_000;

pub struct Functions<H: Host> {
    states: Vec<State<H>>,
    memo: FxHashMap<(FunctionId, Value), Value>,
    depth: usize,
}

struct State<H: Host> {
    compiled: Option<Arc<Compiled<H>>>,
    is_running: bool,
    is_recursive: bool,
}

struct Compiled<H: Host> {
    function: Arc<Function>,
    defaults: Defaults<H>,
    lets: Vec<(Pattern, Code<H>)>,
    result: Code<H>,
}

impl<H: Host> Default for Functions<H> {
    fn default() -> Self {
        Self { states: vec![], memo: FxHashMap::default(), depth: 0 }
    }
}

impl<H: Host> Machine<H> {
    pub(super) fn call_function(&mut self, id: FunctionId, call: &Call<H>) -> Result<Value> {
        let compiled = self.compiled_function(id)?;
        let Function { name, signature, frame, .. } = &*compiled.function;
        let start = self.push_all(&call.arguments)?;
        self.arrange(
            &Callee { name, signature, defaults: &compiled.defaults, first: 0, frame: *frame },
            call,
            start,
        )?;
        let state = &mut self.functions.states[id.0];
        state.is_recursive |= std::mem::replace(&mut state.is_running, true);
        let result = if state.is_recursive {
            self.recur(id, &compiled, start)
        } else {
            self.run_body(&compiled, start)
        };
        self.functions.states[id.0].is_running = false;
        result
    }

    fn recur(&mut self, id: FunctionId, compiled: &Compiled<H>, start: usize) -> Result<Value> {
        let Function { name, signature, .. } = &*compiled.function;
        let arguments = self.heap.list(&self.stack[start..][..signature.parameters.len()])?;
        let key = (id, self.heap.keep(arguments)?);
        if let Some(&known) = self.functions.memo.get(&key) {
            self.stack.truncate(start);
            return Ok(known);
        }
        if self.functions.depth >= MAX_CALL_DEPTH {
            let fault = Fault::caused(
                Cause::Limit,
                format!("the recursion of `{name}` is too deep: the limit is {MAX_CALL_DEPTH} calls"),
            );
            let fault = fault.note(format!("the arguments are now {}", self.brief(key.1)));
            return Err(fault.hint(
                "if it is not endless, ask for smaller arguments first: their results are remembered",
            ));
        }
        self.functions.depth += 1;
        let mark = self.heap.mark();
        let result = self.run_body(compiled, start);
        self.functions.depth -= 1;
        let result = result.map_err(|fault| self.in_recursion(fault, name, key.1))?;
        let result = self.heap.keep(result)?;
        self.heap.release(mark);
        let memo = &mut self.functions.memo;
        if memo.len() == memo.capacity() {
            self.limits.reserve(memo.len() as u64, 100, &format!("the remembered results of `{name}`"))?;
            // A table that grows by itself cannot be stopped while it does.
            let mut grown = FxHashMap::with_capacity_and_hasher(16.max(2 * memo.len()), Default::default());
            for (&key, &known) in memo.iter() {
                self.limits.tick(1)?;
                grown.insert(key, known);
            }
            *memo = grown;
        }
        memo.insert(key, result);
        Ok(result)
    }

    /// A limit that is reached so deep is most likely the recursion's doing.
    #[cold]
    fn in_recursion(&self, fault: Fault, name: &str, arguments: Value) -> Fault {
        const DEEP: usize = 10_000;
        if fault.cause() != Cause::Limit || self.functions.depth != DEEP {
            return fault;
        }
        let note = format!(
            "the recursion of `{name}` went more than {DEEP} calls deep, through the arguments {}",
            self.brief(arguments)
        );
        fault
            .note(note)
            .hint("if it is not endless, ask for smaller arguments first: their results are remembered")
    }

    #[inline]
    fn run_body(&mut self, compiled: &Compiled<H>, start: usize) -> Result<Value> {
        self.limits.tick(2)?;
        with_stack(|| {
            self.in_frame(start, compiled.function.frame, |m| {
                for (pattern, value) in &compiled.lets {
                    let value = value.get(m)?;
                    m.bind(pattern, value)?;
                }
                compiled.result.get(m)
            })
        })
    }

    fn compiled_function(&mut self, id: FunctionId) -> Result<Arc<Compiled<H>>> {
        if let Some(compiled) = self.functions.states.get(id.0).and_then(|state| state.compiled.clone()) {
            return Ok(compiled);
        }
        let function = self.program.functions[id.0].clone();
        let mut compiler = Compiler::new(self);
        let defaults = compiler.defaults(&function.signature)?;
        let lets = function
            .lets
            .iter()
            .map(|(pattern, value)| Ok((pattern.clone(), compiler.expr(value)?)))
            .collect::<Result<_>>()?;
        let result = compiler.expr(&function.result)?;
        let unused = || State { compiled: None, is_running: false, is_recursive: false };
        self.functions.states.resize_with(self.program.functions.len(), unused);
        Ok(self.functions.states[id.0]
            .compiled
            .insert(Arc::new(Compiled { function, defaults, lets, result }))
            .clone())
    }
}
