//! Decision diagrams: a value that depends on the states of some cells. Equal functions are one diagram.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::limits::with_stack;
use crate::solve::attempt::{Attempt, unfit};
use crate::value::Value;

/// One operation may take so many steps. A condition that needs more is far from a list of cells.
const MOST_STEPS: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Diagram(u32);

impl Diagram {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

#[derive(PartialEq, Eq, Hash)]
enum Vertex {
    /// A kept value. [`Value::Nothing`] stands where the rules would fail, but never get.
    Leaf(Value),
    /// A cell, and what follows for each of its states. Cells ascend along every path.
    Fork(usize, Rc<[Diagram]>),
}

/// A set of one cell's states, a bit each.
pub type States = u64;

/// The states of one cell among those that [`Diagrams::bars`] gives.
pub fn barred_at(bars: &[(usize, States)], cell: usize) -> States {
    bars.binary_search_by_key(&cell, |bar| bar.0).map_or(0, |place| bars[place].1)
}

pub struct Diagrams {
    vertices: IndexSet<Vertex, FxBuildHasher>,
    /// For each vertex, whether all its leaves are truth values.
    is_truth: Vec<bool>,
    /// The steps since the work was last counted.
    pub steps: u64,
}

type Done<K> = FxHashMap<K, Diagram>;

impl Diagrams {
    pub fn new() -> Self {
        let vertices = [Value::False, Value::True].map(Vertex::Leaf).into_iter().collect();
        Self { vertices, is_truth: vec![true; 2], steps: 0 }
    }

    fn add(&mut self, vertex: Vertex) -> Diagram {
        let is_truth =
            matches!(&vertex, Vertex::Fork(_, next) if next.iter().all(|&next| self.is_truth(next)));
        let (index, is_new) = self.vertices.insert_full(vertex);
        self.is_truth.extend(is_new.then_some(is_truth));
        Diagram(index as u32)
    }

    pub fn leaf(&mut self, value: Value) -> Diagram {
        self.add(Vertex::Leaf(value))
    }

    pub fn fork(&mut self, cell: usize, next: Vec<Diagram>) -> Diagram {
        if next.iter().all(|&other| other == next[0]) {
            next[0]
        } else {
            self.add(Vertex::Fork(cell, next.into()))
        }
    }

    fn vertex(&self, diagram: Diagram) -> &Vertex {
        &self.vertices[diagram.0 as usize]
    }

    pub fn constant(&self, diagram: Diagram) -> Option<Value> {
        if let Vertex::Leaf(value) = self.vertex(diagram) { Some(*value) } else { None }
    }

    pub fn is_truth(&self, diagram: Diagram) -> bool {
        self.is_truth[diagram.0 as usize]
    }

    /// The first cell that any of them asks about, and its number of states.
    fn first_cell(&self, diagrams: &[Diagram]) -> Option<(usize, usize)> {
        let cell = |&diagram| {
            if let Vertex::Fork(cell, next) = self.vertex(diagram) { Some((*cell, next.len())) } else { None }
        };
        diagrams.iter().filter_map(cell).min()
    }

    /// For a cell that is the diagram's first, or that it does not ask about.
    fn given(&self, diagram: Diagram, cell: usize, state: usize) -> Diagram {
        match self.vertex(diagram) {
            Vertex::Fork(own, next) if *own == cell => next[state],
            _ => diagram,
        }
    }

    fn step(&mut self, done: usize) -> Attempt<()> {
        self.steps += 8;
        if done > MOST_STEPS { unfit("its rules tie too many cells together") } else { Ok(()) }
    }

    /// `if test then a else b`.
    #[inline]
    pub fn choose(&mut self, test: Diagram, a: Diagram, b: Diagram) -> Attempt<Diagram> {
        self.choose_with([test, a, b], &mut Done::default())
    }

    #[inline]
    fn choose_with(&mut self, all: [Diagram; 3], done: &mut Done<[Diagram; 3]>) -> Attempt<Diagram> {
        match all {
            [Diagram::TRUE, a, _] | [Diagram::FALSE, _, a] | [a, Diagram::TRUE, Diagram::FALSE] => Ok(a),
            [_, a, b] if a == b => Ok(a),
            [test, a, Diagram::FALSE] if test == a => Ok(a),
            _ => with_stack(|| self.choose_by_cell(all, done)),
        }
    }

    fn choose_by_cell(&mut self, all: [Diagram; 3], done: &mut Done<[Diagram; 3]>) -> Attempt<Diagram> {
        if let Some(&known) = done.get(&all) {
            return Ok(known);
        }
        self.step(done.len())?;
        let (cell, states) = self.first_cell(&all).expect("a test has only truth values");
        let next = (0..states)
            .map(|state| self.choose_with(all.map(|diagram| self.given(diagram, cell, state)), done));
        let next = next.collect::<Attempt<_>>()?;
        Ok(*done.entry(all).or_insert(self.fork(cell, next)))
    }

    #[inline]
    pub fn and(&mut self, a: Diagram, b: Diagram) -> Attempt<Diagram> {
        self.choose(a, b, Diagram::FALSE)
    }

    #[inline]
    pub fn or(&mut self, a: Diagram, b: Diagram) -> Attempt<Diagram> {
        self.choose(a, Diagram::TRUE, b)
    }

    #[inline]
    pub fn not(&mut self, a: Diagram) -> Attempt<Diagram> {
        self.choose(a, Diagram::FALSE, Diagram::TRUE)
    }

    /// What `make` makes of the operands' values, in each case that can arise.
    pub fn combine(
        &mut self,
        operands: &[Diagram],
        make: &mut dyn FnMut(&[Value]) -> Attempt<Value>,
    ) -> Attempt<Diagram> {
        self.combine_with(operands, make, &mut Done::default())
    }

    fn combine_with(
        &mut self,
        operands: &[Diagram],
        make: &mut dyn FnMut(&[Value]) -> Attempt<Value>,
        done: &mut Done<Vec<Diagram>>,
    ) -> Attempt<Diagram> {
        if let Some(&known) = done.get(operands) {
            return Ok(known);
        }
        self.step(4 * done.len())?;
        let combined = match self.first_cell(operands) {
            None => self
                .leaf(make(&Vec::from_iter(operands.iter().filter_map(|&operand| self.constant(operand))))?),
            Some((cell, states)) => {
                let next = (0..states).map(|state| {
                    let operands: Vec<_> =
                        operands.iter().map(|&operand| self.given(operand, cell, state)).collect();
                    with_stack(|| self.combine_with(&operands, make, done))
                });
                let next = next.collect::<Attempt<_>>()?;
                self.fork(cell, next)
            }
        };
        done.insert(operands.to_vec(), combined);
        Ok(combined)
    }

    /// Whether it has a value that passes the test.
    pub fn test(&mut self, diagram: Diagram, holds: impl Fn(Value) -> bool) -> Attempt<Diagram> {
        match self.vertex(diagram) {
            Vertex::Leaf(value) => Ok(Diagram(holds(*value).into())),
            // The commonest case by far: the letter of one cell.
            Vertex::Fork(..) if let Some((cell, values)) = self.of_one_cell(diagram) => {
                Ok(self.fork(cell, values.into_iter().map(|value| Diagram(holds(value).into())).collect()))
            }
            Vertex::Fork(..) => self.combine(&[diagram], &mut |values| Ok(holds(values[0]).into())),
        }
    }

    /// The values that it can have while each cell keeps out of its `barred` states.
    pub fn values(&mut self, diagram: Diagram, barred: impl Fn(usize) -> States) -> Vec<Value> {
        let (mut values, mut open, mut seen) = (vec![], vec![diagram], FxHashSet::default());
        while let Some(diagram) = open.pop() {
            match self.vertex(diagram) {
                _ if !seen.insert(diagram) => {}
                Vertex::Leaf(value) => values.push(*value),
                Vertex::Fork(cell, next) => {
                    let barred = barred(*cell);
                    open.extend(
                        (0..next.len()).filter(|state| barred >> state & 1 == 0).map(|state| next[state]),
                    );
                }
            }
        }
        self.steps += 2 * seen.len() as u64;
        values
    }

    /// The test beside each value of the other diagram with which it can hold.
    pub fn by_value(&mut self, test: Diagram, other: Diagram) -> Attempt<Vec<Diagram>> {
        let mut cases = vec![];
        for value in self.values(other, |_| 0) {
            cases.push(self.test(other, |own| own == value).and_then(|is_value| self.and(test, is_value))?);
        }
        cases.retain(|&case| case != Diagram::FALSE);
        Ok(cases)
    }

    /// The cell, and the value for each of its states, if it depends on just one.
    pub fn of_one_cell(&self, diagram: Diagram) -> Option<(usize, Vec<Value>)> {
        let Vertex::Fork(cell, next) = self.vertex(diagram) else { return None };
        Some((*cell, next.iter().map(|&next| self.constant(next)).collect::<Option<_>>()?))
    }

    /// The states that make a test fail, by cell, if it is just that no cell be in one.
    pub fn bars(&self, mut test: Diagram) -> Option<Vec<(usize, States)>> {
        let mut bars = vec![];
        while let Vertex::Fork(cell, next) = self.vertex(test) {
            test = *next.iter().find(|&&next| next != Diagram::FALSE)?;
            let barred = |(state, &other): (usize, &Diagram)| match other {
                Diagram::FALSE => Some(1 << state),
                _ => (other == test).then_some(0),
            };
            bars.push((*cell, next.iter().enumerate().map(barred).sum::<Option<States>>()?));
        }
        (test == Diagram::TRUE).then_some(bars)
    }
}
