//! A move on a board, as the letters that it needs and those that it writes.

use crate::solve::unknowns::{Split, States};
use crate::theory::Player;

/// A letter is its place in an alphabet, which starts with the wall.
pub const WALL: usize = 0;

#[derive(PartialEq, Eq, Hash)]
pub struct Pattern {
    pub player: Option<Player>,
    /// The cells that it reads or writes, ascending.
    pub cells: Vec<Use>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Use {
    pub cell: usize,
    /// The letters with which there is no move.
    pub barred: States,
    pub written: Option<usize>,
}

impl Pattern {
    /// The same move with each cell in a new place, unless one has none.
    pub fn moved(&self, place: impl Fn(usize) -> Option<usize>) -> Option<Self> {
        let moved = |&own: &Use| Some(Use { cell: place(own.cell)?, ..own });
        let mut cells = self.cells.iter().map(moved).collect::<Option<Vec<_>>>()?;
        cells.sort_unstable_by_key(|own| own.cell);
        Some(Self { cells, player: self.player })
    }

    /// Whether it cannot tell any letter from the one that takes its place.
    pub fn is_blind_to(&self, renamed: &[usize]) -> bool {
        let is_blind = |own: &Use| (0..).zip(renamed).all(|(old, &new)| own.bars(old) == own.bars(new));
        self.cells.iter().all(is_blind)
    }

    /// Whether one part of the split has all its cells whenever it is a move. Parts of up to `dropped` cells are lost.
    pub fn survives(&self, split: Split, dropped: usize, width: usize) -> bool {
        let cells = self.cells.iter().map(|own| own.cell).collect();
        self.cells.len() > dropped
            && self.cells.iter().all(|own| own.bars(WALL))
            && split.keeps_together(cells, width)
    }
}

impl Use {
    fn bars(&self, letter: usize) -> bool {
        self.barred >> letter & 1 == 1
    }
}
