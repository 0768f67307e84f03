//! Boards: the array of their letters, with a width. A cell is a pair.

use super::arena::Store;
use super::word::{Fail, Run, Word, board, height, len, need, pair, places, unpair, width};

const WALL: Word = '#' as Word;

/// A symmetry of the square is a sum of these, which are done in the order transpose, mirror, flip.
pub const FLIP: Word = 1;
pub const MIRROR: Word = 2;
pub const TRANSPOSE: Word = 4;

/// The place of a cell among the letters.
#[inline(always)]
fn place(board: Word, [x, y]: [Word; 2]) -> Option<usize> {
    let (width, place) = (width(board) as Word, x + y * width(board) as Word);
    ((x as u64) < width as u64 && (place as u64) < len(board) as u64).then_some(place as usize)
}

/// The steps to the cells around one, row by row.
#[inline(always)]
fn around(diagonal: Word) -> &'static [[Word; 2]] {
    match diagonal {
        0 => &[[0, -1], [-1, 0], [1, 0], [0, 1]],
        _ => &[[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]],
    }
}

/// The letter, if a cell can hold it.
#[inline(always)]
fn fit(letter: Word) -> Run {
    need(!['|', '\n', '\r'].map(|end| end as Word).contains(&letter)).map(|()| letter)
}

impl Store {
    #[inline(always)]
    pub fn letter(&self, board: Word, cell: [Word; 2]) -> Word {
        place(board, cell).map_or(WALL, |place| self.words[places(board).start + place])
    }

    /// The cells with this letter, or else all that are no wall.
    pub fn cells(&mut self, board: Word, letter: Option<Word>) -> Run {
        let (sought, is_wanted) = (fit(letter.unwrap_or(WALL))?, letter.is_some());
        self.make_room(len(board))?;
        let (older, free) = self.words.split_at_mut(self.top);
        let mut count = 0;
        for (y, row) in (0..).zip(older[places(board)].chunks(width(board).max(1))) {
            for (x, &own) in (0..).zip(row) {
                free[count] = pair(x, y)?;
                count += usize::from((own == sought) == is_wanted);
            }
        }
        Ok(self.claim(count))
    }

    pub fn neighbours(&mut self, board: Word, cell: Word, diagonal: Word) -> Run {
        let ([x, y], mut count) = (unpair(cell), 0);
        self.make_room(8)?;
        for &[dx, dy] in around(diagonal) {
            self.words[self.top + count] = pair(x + dx, y + dy)?;
            count += usize::from(self.letter(board, [x + dx, y + dy]) != WALL);
        }
        Ok(self.claim(count))
    }

    pub fn ray(&mut self, board: Word, cell: Word, step: Word) -> Run {
        need(step != 0)?;
        let (start, [mut x, mut y], [dx, dy]) = (self.stack.len(), unpair(cell), unpair(step));
        while self.letter(board, [x + dx, y + dy]) != WALL {
            (x, y) = (x + dx, y + dy);
            self.push(pair(x, y)?)?;
        }
        self.pop_array(start)
    }

    #[inline]
    pub fn put_cell(&mut self, old: Word, cell: Word, letter: Word) -> Run {
        let (place, letter) = (place(old, unpair(cell)).ok_or(Fail)?, fit(letter)?);
        board(self.changed(old, |letters| letters[place] = letter)?, width(old))
    }

    pub fn put_cells(&mut self, old: Word, cells: Word, letter: Word) -> Run {
        let (new, letter) = (self.changed(old, |_| {})?, fit(letter)?);
        for cell in places(cells) {
            let place = place(old, unpair(self.words[cell])).ok_or(Fail)?;
            self.words[places(new).start + place] = letter;
        }
        board(new, width(old))
    }

    pub fn replace_letter(&mut self, whole: Word, old: Word, new: Word) -> Run {
        let (old, new) = (fit(old)?, fit(new)?);
        let replace = |letters: &mut [Word]| {
            letters.iter_mut().for_each(|letter| *letter = if *letter == old { new } else { *letter })
        };
        board(self.changed(whole, replace)?, width(whole))
    }

    pub fn trim(&mut self, board: Word) -> Run {
        let cells = self.cells(board, None)?;
        self.cut_out(board, cells)
    }

    /// The least board that has just these cells of this one.
    fn cut_out(&mut self, whole: Word, cells: Word) -> Run {
        let stretch = |(low, high): ([Word; 2], [Word; 2]), ([x, y], _): ([Word; 2], _)| {
            ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)])
        };
        let corners = self.items(cells).iter().map(|&cell| (unpair(cell), unpair(cell))).reduce(stretch);
        let Some(([left, top], [right, bottom])) = corners else { return Ok(0) };
        let across = right - left + 1;
        let letters = self.make((across * (bottom - top + 1)) as usize, |older, letters| {
            letters.fill(WALL);
            for [x, y] in older[places(cells)].iter().map(|&cell| unpair(cell)) {
                letters[(x - left + (y - top) * across) as usize] =
                    older[places(whole).start + x as usize + y as usize * width(whole)];
            }
        })?;
        board(letters, across as usize)
    }

    pub fn regions(&mut self, whole: Word, diagonal: Word) -> Run {
        let (start, cells) = (self.stack.len(), self.cells(whole, None)?);
        // This copy gets a wall wherever a region has been.
        let left = places(self.changed(whole, |_| {})?).start;
        let visit = |store: &mut Self, [x, y]: [Word; 2]| match place(whole, [x, y]) {
            Some(place) if std::mem::replace(&mut store.words[left + place], WALL) != WALL => {
                store.push(pair(x, y)?)
            }
            _ => Ok(()),
        };
        self.work += len(cells) as u64;
        for first in places(cells) {
            let (region, mut done) = (self.stack.len(), self.stack.len());
            visit(self, unpair(self.words[first]))?;
            while let Some([x, y]) = self.stack.get(done).copied().map(unpair) {
                around(diagonal).iter().try_for_each(|[dx, dy]| visit(self, [x + dx, y + dy]))?;
                done += 1;
            }
            if done > region {
                let part = self.pop_array(region).and_then(|cells| self.cut_out(whole, cells))?;
                self.push(part)?;
            }
        }
        self.pop_array(start)
    }

    pub fn image(&mut self, old: Word, symmetry: Word) -> Run {
        // Each side of the image, with the distance between the old places of two neighbours along it.
        let mut sides = [(width(old) as isize, 1), (height(old) as isize, width(old) as isize)];
        if symmetry & TRANSPOSE != 0 {
            sides.reverse();
        }
        let mut corner = places(old).start as isize;
        for ((length, stride), turn) in sides.iter_mut().zip([MIRROR, FLIP]) {
            if symmetry & turn != 0 {
                corner += (*length - 1) * *stride;
                *stride = -*stride;
            }
        }
        let [(across, right), (_, down)] = sides;
        let letters = self.make(len(old), |older, letters| {
            for (y, row) in (0..).zip(letters.chunks_mut(across.max(1) as usize)) {
                (0..)
                    .zip(row)
                    .for_each(|(x, letter)| *letter = older[(corner + x * right + y * down) as usize]);
            }
        })?;
        board(letters, across as usize)
    }

    pub fn symmetries(&mut self, board: Word) -> Run {
        self.tabulate(8, |store, symmetry| store.image(board, symmetry as Word))
    }
}
