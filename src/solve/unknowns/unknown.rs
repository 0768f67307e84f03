//! The value of an expression at a position whose cells are unknown.

use std::rc::Rc;

use super::diagram::Diagram;
use crate::value::Value;

#[derive(Clone)]
pub enum Unknown {
    /// A kept value, the same at every position.
    Known(Value),
    /// One of a few values.
    Cases(Diagram),
    /// Whether it is this truth value that all the tests hold. They are not multiplied out until they must be.
    All(bool, Rc<[Diagram]>),
    /// The items that it may have, in order, each with the test for it.
    Set(Rc<[(Value, Diagram)]>),
    List(Rc<[(Unknown, Diagram)]>),
    Board(Rc<Letters>),
    /// The list of the parts of a set or a board.
    Parts(Rc<Parted>),
    /// Any one of them. It can only be made a position.
    Part(Rc<Parted>),
    /// A set, or a board, of which only the number of cells is known.
    OfSize(usize),
    BoardOfSize(usize),
    /// A position of the game itself. If an argument is a part, it is the sum over all those parts.
    Position(Rc<[Unknown]>),
    /// The position of one part.
    Piece(Rc<[Unknown]>),
    /// The list of those.
    Pieces(Rc<[Unknown]>),
}

/// A board. Each letter is a text.
#[derive(Clone)]
pub struct Letters {
    pub width: usize,
    pub height: usize,
    pub letters: Vec<Diagram>,
}

pub struct Parted {
    pub whole: Unknown,
    pub split: Split,
}

/// How the rules take a position apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Split {
    /// A sum of positions that are written out. This lists the set of items that each may have.
    Among(Value),
    /// `components`, in this graph.
    Components(Value),
    Regions {
        diagonal: bool,
    },
    /// `trim`, whose one part is the whole.
    Trim,
}

impl Split {
    /// Whether these cells of a board, if none is a wall, are sure to be in one part.
    pub fn keeps_together(self, cells: Vec<usize>, width: usize) -> bool {
        let Self::Regions { diagonal } = self else { return self == Self::Trim };
        are_connected(cells, |a, b| {
            let (across, down) = ((a % width).abs_diff(b % width), (a / width).abs_diff(b / width));
            across + down <= 1 || diagonal && across.max(down) == 1
        })
    }
}

pub fn are_connected(mut apart: Vec<usize>, are_joined: impl Fn(usize, usize) -> bool) -> bool {
    let mut open = Vec::from_iter(apart.pop());
    while let Some(cell) = open.pop() {
        open.extend(apart.extract_if(.., |&mut other| other == cell || are_joined(cell, other)));
    }
    apart.is_empty()
}

impl Unknown {
    pub fn known(&self) -> Option<Value> {
        if let Self::Known(value) = self { Some(*value) } else { None }
    }
}

impl Letters {
    /// The place of a pair of numbers among the letters, or `None` outside the board.
    pub fn place(&self, [x, y]: [i64; 2]) -> Option<usize> {
        let within = |number, length| usize::try_from(number).ok().filter(|&number| number < length);
        Some(within(x, self.width)? + within(y, self.height)? * self.width)
    }
}
