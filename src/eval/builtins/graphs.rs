//! Graphs, as lists of neighbour sets.

use crate::diagnostic::{Fault, Result};
use crate::eval::{Host, Machine};
use crate::value::{Sort, Value, ones};

/// The last graph that was found to be one, since rules ask about the same graph at every move.
#[derive(Default)]
pub struct CheckedGraph {
    value: Option<Value>,
    neighbours: Vec<Vec<usize>>,
    /// Among the first 64 vertices.
    masks: Vec<u64>,
}

impl<H: Host> Machine<H> {
    pub(super) fn graph(&mut self, size: Value, edges: Value) -> Result<Value> {
        let size = self.number("`graph`", size)?;
        let size =
            usize::try_from(size).map_err(|_| Fault::new(format!("a graph cannot have {size} vertices")))?;
        self.limits.reserve(size as u64, 4 * size_of::<Value>(), "this graph")?;
        let mut neighbours = vec![vec![]; size];
        for edge in self.items("`graph`", edges)? {
            self.limits.tick(2)?;
            let ends: Vec<_> = self.heap.iter(edge).take(3).collect();
            let (&[a, b], Sort::List | Sort::Set) = (&ends[..], edge.sort()) else {
                return Err(Fault::new(format!("an edge is a pair of vertices, not {}", self.brief(edge)))
                    .hint("write `graph(3, [(0, 1), (1, 2)])`"));
            };
            neighbours[self.vertex(a, size)?].push(b);
            neighbours[self.vertex(b, size)?].push(a);
        }
        let sets = neighbours.iter().map(|set| self.heap.set(set)).collect::<Result<Vec<_>>>()?;
        self.heap.list(&sets)
    }

    #[inline]
    pub(super) fn components(&mut self, graph: Value, vertices: Value) -> Result<Value> {
        if self.graph.value != Some(graph) {
            self.check_graph(graph)?;
        }
        let (start, masks) = (self.stack.len(), &self.graph.masks);
        match vertices {
            Value::Bits(mut left) if left.checked_shr(masks.len() as u32).unwrap_or(0) == 0 => {
                self.limits.tick(u64::from(left.count_ones()) / 4)?;
                while left != 0 {
                    let (before, mut edge) = (left, left & left.wrapping_neg());
                    while edge != 0 {
                        left &= !edge;
                        edge = ones(edge).fold(0, |around, vertex| around | masks[vertex]) & left;
                    }
                    self.stack.push(Value::Bits(before & !left));
                }
            }
            _ => self.push_components(vertices)?,
        }
        self.pop_list(start)
    }

    fn push_components(&mut self, vertices: Value) -> Result<()> {
        let size = self.graph.neighbours.len();
        let vertices = self.items("`components`", vertices)?;
        let mut vertices =
            vertices.into_iter().map(|vertex| self.vertex(vertex, size)).collect::<Result<Vec<_>>>()?;
        vertices.sort_unstable();
        let mut is_left = vec![false; size];
        vertices.iter().for_each(|&vertex| is_left[vertex] = true);
        for vertex in vertices {
            let (mut part, mut edge) = (vec![], vec![vertex]);
            while let Some(vertex) = edge.pop() {
                self.limits.tick(1)?;
                if std::mem::take(&mut is_left[vertex]) {
                    part.push(Value::Int(vertex as i64));
                    edge.extend(self.graph.neighbours[vertex].iter().filter(|&&next| is_left[next]));
                }
            }
            if !part.is_empty() {
                let part = self.heap.set(&part)?;
                self.stack.push(part);
            }
        }
        Ok(())
    }

    fn check_graph(&mut self, graph: Value) -> Result<()> {
        let wanted = "a graph, which is a list of neighbour sets";
        let mut neighbours = vec![];
        let sets = if graph.sort() == Sort::List {
            self.items("", graph)?
        } else {
            return Err(self.mismatch("`components`", wanted, graph));
        };
        for &set in &sets {
            if set.sort() != Sort::Set {
                return Err(Fault::new(format!(
                    "`components` takes {wanted}, and {} is no set",
                    self.brief(set)
                ))
                .hint("`graph(n, edges)` makes one"));
            }
            self.limits.tick(self.heap.len(set).unwrap_or(0))?;
            neighbours.push(
                self.heap
                    .iter(set)
                    .map(|vertex| self.vertex(vertex, sets.len()))
                    .collect::<Result<Vec<_>>>()?,
            );
        }
        for (a, around) in neighbours.iter().enumerate() {
            if let Some(b) = around.iter().find(|&&b| neighbours[b].binary_search(&a).is_err()) {
                let fault =
                    Fault::new(format!("in this graph {b} is a neighbour of {a}, but {a} is none of {b}"));
                return Err(fault.hint("an edge goes both ways; `graph(n, edges)` sees to that"));
            }
        }
        let mask = |around: &Vec<usize>| {
            around.iter().filter(|&&vertex| vertex < 64).fold(0, |mask, vertex| mask | 1 << vertex)
        };
        let masks = neighbours.iter().take(64).map(mask).collect();
        self.graph =
            CheckedGraph { value: Some(graph).filter(|graph| !graph.is_temporary()), neighbours, masks };
        Ok(())
    }

    fn vertex(&self, vertex: Value, size: usize) -> Result<usize> {
        vertex
            .int()
            .and_then(|vertex| usize::try_from(vertex).ok())
            .filter(|&vertex| vertex < size)
            .ok_or_else(|| {
                Fault::new(format!("{} is no vertex of this graph", self.brief(vertex)))
                    .hint(format!("its vertices are `0..<{size}`"))
            })
    }
}
