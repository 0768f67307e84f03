//! Boards whose letters are unknown. The evaluator does the geometry, on a blank board of the same size.

use std::rc::Rc;

use super::diagram::Diagram;
use super::reader::{MAY_FAIL, Reader};
use super::unknown::{Letters, Parted, Split, Unknown};
use crate::ir::Builtin;
use crate::solve::attempt::{Attempt, unfit};
use crate::value::{Sort, Value};

impl Reader<'_, '_> {
    /// `None` if it is no board.
    pub fn letters(&mut self, board: &Unknown) -> Attempt<Option<Rc<Letters>>> {
        let Unknown::Known(Value::Board(board)) = *board else {
            return Ok(if let Unknown::Board(letters) = board { Some(letters.clone()) } else { None });
        };
        let (width, height, letters) = self.solving.heap.board_parts(board);
        let letters = letters.to_vec();
        self.spend(2 * letters.len())?;
        let letters = letters.into_iter().map(|letter| self.leaf_of(letter)).collect::<Attempt<_>>()?;
        Ok(Some(Letters { width, height, letters }.into()))
    }

    /// The letter with this code point.
    pub fn leaf_of(&mut self, letter: Value) -> Attempt<Diagram> {
        let text = self.solving.heap.letters(&[letter])?;
        Ok(self.diagrams.leaf(self.solving.heap.keep(text)?))
    }

    /// The place of a cell among the letters, or `None` outside the board.
    fn place(&self, board: &Letters, cell: Value) -> Attempt<Option<usize>> {
        let heap = &self.solving.heap;
        match [0, 1, 2].map(|index| heap.item(cell, index)) {
            [Some(Value::Int(x)), Some(Value::Int(y)), None] => Ok(board.place([x, y])),
            _ => unfit(MAY_FAIL),
        }
    }

    pub fn letter(&mut self, board: &Letters, cell: Value) -> Attempt<Diagram> {
        Ok(self
            .place(board, cell)?
            .map_or_else(|| self.diagrams.leaf(self.wall), |place| board.letters[place]))
    }

    /// Each value that it can have must be a letter that a board takes.
    fn checked_letter(&mut self, letter: &Unknown) -> Attempt<Diagram> {
        let cases = self.cases(letter)?;
        for case in self.diagrams.values(cases, |_| 0) {
            self.call_builtin(Builtin::Board, &[Value::Int(1), Value::Int(1), case])?;
        }
        Ok(cases)
    }

    /// What a built-in gives for a board without walls, and these further arguments.
    fn on_blank(&mut self, builtin: Builtin, board: &Letters, further: &[Value]) -> Attempt<Vec<Value>> {
        self.spend(board.letters.len() / 8)?;
        let blank =
            self.solving.heap.board(board.width, &vec![Value::Int('.' as i64); board.letters.len()])?;
        let cells = self.call_builtin(builtin, &[&[blank], further].concat())?;
        Ok(self.solving.heap.iter(cells).collect())
    }

    /// The boards that a built-in makes by moving the cells. It is run on a board whose letters are their places.
    fn images(&mut self, builtin: Builtin, board: &Letters) -> Attempt<Vec<Unknown>> {
        self.spend(2 * board.letters.len())?;
        let places = Vec::from_iter((0..board.letters.len() as i64).map(Value::Int));
        let numbered = self.solving.heap.board(board.width, &places)?;
        let (made, heap) = (self.call_builtin(builtin, &[numbered])?, &self.solving.heap);
        let image = |image| {
            let Value::Board(image) = image else { return None };
            let (width, height, places) = heap.board_parts(image);
            let letters = places.iter().map(|place| Some(board.letters[place.int()? as usize]));
            Some(Unknown::Board(Letters { width, height, letters: letters.collect::<Option<_>>()? }.into()))
        };
        Ok(image(made).map_or_else(|| heap.iter(made).filter_map(image).collect(), |only| vec![only]))
    }

    /// A built-in whose arguments are in the order of its parameters. `None` where this has no way for it.
    pub fn on_board(&mut self, builtin: Builtin, arguments: &[Option<Unknown>]) -> Attempt<Option<Unknown>> {
        let given: Vec<_> = arguments.iter().flatten().collect();
        let Some((whole, further)) = given.split_first() else { return Ok(None) };
        let Some(board) = self.letters(whole)? else { return Ok(None) };
        let (wall, known) =
            (self.wall, further.iter().map(|argument| argument.known()).collect::<Option<Vec<_>>>());
        let parted = |split| Rc::new(Parted { whole: (*whole).clone(), split });
        Ok(Some(match (builtin, further, known) {
            (Builtin::Cells | Builtin::Neighbours | Builtin::Ray, _, Some(known)) => {
                let sought = further.first().filter(|_| builtin == Builtin::Cells);
                sought.map(|letter| self.checked_letter(letter)).transpose()?;
                let (mut cells, mut before) = (vec![], Diagram::TRUE);
                for cell in self.on_blank(builtin, &board, if sought.is_some() { &[] } else { &known })? {
                    let letter = self.letter(&board, cell)?;
                    let test = self.diagrams.test(letter, |letter| {
                        if sought.is_some() { letter == known[0] } else { letter != wall }
                    })?;
                    let test = self.diagrams.and(before, test)?;
                    before = if builtin == Builtin::Ray { test } else { before };
                    cells.extend((test != Diagram::FALSE).then_some((Unknown::Known(cell), test)));
                }
                self.spend(4 * cells.len())?;
                Unknown::List(cells.into())
            }
            (Builtin::Put, [cells, letter], _) => self.put(&board, cells, letter)?,
            (Builtin::Replace, [old, new], Some(known)) => {
                let (_, new) = (self.checked_letter(old)?, self.checked_letter(new)?);
                let replaced = board.letters.iter().map(|&letter| {
                    let is_old = self.diagrams.test(letter, |letter| letter == known[0])?;
                    self.diagrams.choose(is_old, new, letter)
                });
                Unknown::Board(Letters { letters: replaced.collect::<Attempt<_>>()?, ..*board }.into())
            }
            (Builtin::Regions, [] | [Unknown::Known(Value::False)], _) => {
                Unknown::Parts(parted(Split::Regions { diagonal: false }))
            }
            (Builtin::Regions, [Unknown::Known(Value::True)], _) => {
                Unknown::Parts(parted(Split::Regions { diagonal: true }))
            }
            (Builtin::Trim, [], _) => Unknown::Part(parted(Split::Trim)),
            (Builtin::Mirror | Builtin::Flip | Builtin::Transpose, [], _) => {
                return Ok(self.images(builtin, &board)?.pop());
            }
            (Builtin::Symmetries, [], _) => Unknown::List(
                self.images(builtin, &board)?.into_iter().map(|image| (image, Diagram::TRUE)).collect(),
            ),
            _ => return Ok(None),
        }))
    }

    fn put(&mut self, board: &Letters, cells: &Unknown, letter: &Unknown) -> Attempt<Unknown> {
        let is_one = |cell: Value| self.solving.heap.item(cell, 0).is_some_and(|x| x.sort() == Sort::Number);
        let cells = match cells.known().filter(|&cell| is_one(cell)) {
            Some(cell) => [(cell, Diagram::TRUE)].into(),
            None if matches!(self.sort(cells), Some(Sort::List | Sort::Set)) => self.members(cells)?,
            None => return unfit(MAY_FAIL),
        };
        let (letter, mut after) = (self.checked_letter(letter)?, board.clone());
        for &(cell, test) in cells.iter() {
            match self.place(board, cell)? {
                Some(place) => {
                    after.letters[place] = self.diagrams.choose(test, letter, board.letters[place])?
                }
                None => self.require_never(test, MAY_FAIL)?,
            }
        }
        self.spend(board.letters.len() / 16).map(|()| Unknown::Board(after.into()))
    }
}
