//! The cells of a position, and the states that each can be in.

use std::ops::Range;

use crate::diagnostic::Result;
use crate::solve::unknowns::{Diagram, Diagrams, Letters, Unknown};
use crate::value::{Heap, Sort, Value};

/// What one parameter of the position holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holding {
    /// No cells: play never changes it.
    Constant(Value),
    Set,
    Board {
        width: usize,
        height: usize,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Spot {
    pub parameter: usize,
    /// An item of a set, or a place among a board's letters.
    pub item: Value,
    /// Whether the item is there, or the letter. The first is the state from which play starts.
    pub states: Vec<Value>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Layout {
    pub(super) holdings: Vec<Holding>,
    /// By parameter, and then by item.
    pub(super) cells: Vec<Spot>,
}

impl Layout {
    /// A position, with one state for each cell.
    pub fn of(heap: &mut Heap, arguments: &[Value]) -> Result<Self> {
        let (mut holdings, mut cells) = (vec![], vec![]);
        for (parameter, &argument) in arguments.iter().enumerate() {
            holdings.push(match argument {
                Value::Board(board) => {
                    let (width, height, letters) = heap.board_parts(board);
                    for (place, letter) in (0..).zip(letters.to_vec()) {
                        let letter = heap.letters(&[letter])?;
                        cells.push(Spot {
                            parameter,
                            item: Value::Int(place),
                            states: vec![heap.keep(letter)?],
                        });
                    }
                    Holding::Board { width, height }
                }
                _ if argument.sort() == Sort::Set => {
                    cells.extend(heap.iter(argument).map(|item| Spot {
                        parameter,
                        item,
                        states: vec![Value::True],
                    }));
                    Holding::Set
                }
                _ => Holding::Constant(argument),
            });
        }
        Ok(Self { holdings, cells })
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// The cells of one parameter.
    pub(super) fn span(&self, parameter: usize) -> Range<usize> {
        let start = |parameter| self.cells.partition_point(|cell| cell.parameter < parameter);
        start(parameter)..start(parameter + 1)
    }

    fn find(&self, heap: &Heap, parameter: usize, item: Value) -> std::result::Result<usize, usize> {
        self.cells
            .binary_search_by(|cell| cell.parameter.cmp(&parameter).then_with(|| heap.order(cell.item, item)))
    }

    /// Lets a cell have the state too. An item that has no cell so far starts outside its set.
    pub(super) fn allow(&mut self, heap: &Heap, parameter: usize, item: Value, state: Value) {
        match self.find(heap, parameter, item) {
            Ok(cell) if self.cells[cell].states.contains(&state) => {}
            Ok(cell) => self.cells[cell].states.push(state),
            Err(cell) => self.cells.insert(cell, Spot { parameter, item, states: vec![Value::False, state] }),
        }
    }

    /// What each cell holds in the position, if that has no other cells.
    fn contents(&self, heap: &Heap, position: &Self) -> Option<Vec<Value>> {
        let mut contents = vec![Value::False; self.len()];
        for Spot { parameter, item, states } in &position.cells {
            contents[self.find(heap, *parameter, *item).ok()?] = states[0];
        }
        (self.holdings == position.holdings).then_some(contents)
    }

    /// The state of each cell in a position, if this has them all.
    pub(super) fn states(&self, heap: &Heap, position: &Self) -> Option<Vec<usize>> {
        self.states_of(self.contents(heap, position)?)
    }

    /// As [`Self::states`], for a board that may stand anywhere in this one, with walls round it.
    pub(super) fn shifted_states(&self, position: &Self, wall: Value) -> Option<Vec<usize>> {
        let ((parameter, [width, height]), (own, [wide, high])) =
            (self.only_board()?, position.only_board()?);
        let mut holdings = position.holdings.clone();
        holdings[own] = Holding::Board { width, height };
        if holdings != self.holdings || own != parameter {
            return None;
        }
        let mut corners = (0..=height.checked_sub(high)?)
            .flat_map(|top| (0..(width + 1).saturating_sub(wide)).map(move |left| (left, top)));
        corners.find_map(|(left, top)| {
            self.states_of((0..self.len()).map(|cell| {
                match ((cell % width).wrapping_sub(left), (cell / width).wrapping_sub(top)) {
                    (x, y) if x < wide && y < high => position.cells[x + y * wide].states[0],
                    _ => wall,
                }
            }))
        })
    }

    fn states_of(&self, contents: impl IntoIterator<Item = Value>) -> Option<Vec<usize>> {
        self.cells
            .iter()
            .zip(contents)
            .map(|(cell, content)| cell.states.iter().position(|&state| state == content))
            .collect()
    }

    /// The parameter and its size, if all cells are those of one board.
    pub(super) fn only_board(&self) -> Option<(usize, [usize; 2])> {
        let mut varying =
            self.holdings.iter().enumerate().filter(|(_, holding)| !matches!(holding, Holding::Constant(_)));
        let (Some((parameter, &Holding::Board { width, height })), None) = (varying.next(), varying.next())
        else {
            return None;
        };
        Some((parameter, [width, height]))
    }

    /// A start from which play may reach both this one's and the position: each cell as it stands in the position,
    /// unless that is a later state here.
    pub fn joined(&self, heap: &Heap, position: &Self) -> Option<Self> {
        let mut joined = (self.holdings == position.holdings).then(|| self.clone())?;
        for Spot { parameter, item, states } in &position.cells {
            if let Err(cell) = joined.find(heap, *parameter, *item) {
                joined
                    .cells
                    .insert(cell, Spot { parameter: *parameter, item: *item, states: states.clone() });
            }
        }
        let contents = joined.contents(heap, position)?;
        for (cell, content) in joined.cells.iter_mut().zip(contents) {
            cell.states = vec![if cell.states.contains(&content) { cell.states[0] } else { content }];
        }
        Some(joined)
    }

    /// What each cell holds, and the arguments that they make.
    pub(super) fn unknowns(&self, diagrams: &mut Diagrams) -> (Vec<Diagram>, Vec<Unknown>) {
        let content = |(number, cell): (usize, &Spot)| {
            let states = cell.states.iter().map(|&state| diagrams.leaf(state)).collect();
            diagrams.fork(number, states)
        };
        let contents: Vec<_> = self.cells.iter().enumerate().map(content).collect();
        let argument = |(parameter, &holding)| match holding {
            Holding::Constant(value) => Unknown::Known(value),
            Holding::Set => Unknown::Set(
                self.span(parameter).map(|cell| (self.cells[cell].item, contents[cell])).collect(),
            ),
            Holding::Board { width, height } => Unknown::Board(
                Letters { width, height, letters: contents[self.span(parameter)].to_vec() }.into(),
            ),
        };
        let arguments = self.holdings.iter().enumerate().map(argument).collect();
        (contents, arguments)
    }
}
