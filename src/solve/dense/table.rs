//! A flat table of values over a box of positions.
//!
//! A cell holds the complement of its value. So fresh memory, which costs nothing until it is
//! touched, reads as unknown, and the xor of two cells is that of their values.

use crate::eval::Run;
use crate::solve::shape::{MOST_AXES, Point, Rules};

pub const UNKNOWN: u32 = 0;
/// Left to the general solver.
pub const FAILED: u32 = 1;
/// No position.
pub const VOID: u32 = 2;
/// The cells from here up hold values.
pub const SOLVED: u32 = 4;

/// The first places are no positions: columns point there for no move, for a move that needs a
/// closer look, and for the game that has ended.
pub const NO_MOVE: i32 = 0;
pub const TROUBLE: i32 = 1;
pub const ENDED: i32 = 2;
pub const FIRST_PLACE: usize = 32;

pub trait Cell:
    Copy
    + Ord
    + Send
    + Sync
    + bytemuck::Pod
    + Into<u32>
    + std::ops::BitXor<Output = Self>
    + std::ops::Not<Output = Self>
{
    /// Values stay below this.
    const LIMIT: u32;

    fn cut(bits: u32) -> Self;

    #[inline(always)]
    fn value(self) -> u32 {
        (!self).into()
    }
}

impl Cell for u16 {
    const LIMIT: u32 = 1 << 15;

    #[inline(always)]
    fn cut(bits: u32) -> Self {
        bits as u16
    }
}

impl Cell for u32 {
    /// Leaves room to add two values, and a bit to spare.
    const LIMIT: u32 = 1 << 29;

    #[inline(always)]
    fn cut(bits: u32) -> Self {
        bits
    }
}

pub enum Cells {
    Narrow(Vec<u16>),
    Wide(Vec<u32>),
}

/// Runs the same code on the cells, whatever their width.
macro_rules! with_cells {
    ($table:expr, $cells:ident => $body:expr) => {
        match $table {
            $crate::solve::dense::table::Cells::Narrow($cells) => $body,
            $crate::solve::dense::table::Cells::Wide($cells) => $body,
        }
    };
}
pub(super) use with_cells;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Unknown,
    Failed,
    Void,
    Value(u32),
}

/// One copy of the values, laid out so that one axis is contiguous.
#[derive(Clone)]
pub struct View {
    pub axis: usize,
    pub base: usize,
    pub strides: [usize; MOST_AXES],
}

#[derive(Clone)]
pub struct Layout {
    pub arity: usize,
    pub least: Point,
    pub sizes: [usize; MOST_AXES],
    /// The first is along the rows.
    pub views: Vec<View>,
    pub places: usize,
}

impl Layout {
    /// `None` if a place would not fit in a lane.
    pub fn new(rules: &Rules, sizes: [usize; MOST_AXES], axes: &[usize]) -> Option<Self> {
        let (arity, mut least) = (rules.axes.len(), Point::default());
        least.iter_mut().zip(&rules.axes).for_each(|(least, axis)| *least = axis.least);
        let (mut views, mut places) = (vec![], FIRST_PLACE);
        for &axis in axes {
            // Rows whose length is a large power of two would all fall into the same lines of the cache.
            let (mut strides, mut stride) = (
                [0; MOST_AXES],
                if sizes[axis] < 256 { sizes[axis] } else { sizes[axis].next_multiple_of(32) | 32 },
            );
            strides[axis] = 1;
            for other in (0..arity).rev().filter(|&other| other != axis) {
                strides[other] = stride;
                stride = stride.checked_mul(sizes[other])?;
            }
            views.push(View { axis, base: places, strides });
            places = places.checked_add(stride)?;
        }
        (places < i32::MAX as usize).then_some(Self { arity, least, sizes, views, places })
    }

    pub fn row_axis(&self) -> usize {
        self.views[0].axis
    }

    /// `None` outside the box.
    #[inline(always)]
    pub fn place(&self, point: &[i64]) -> Option<usize> {
        let view = &self.views[0];
        let mut place = view.base;
        for (axis, number) in point.iter().enumerate().take(MOST_AXES) {
            let offset = Some(number.wrapping_sub(self.least[axis]) as usize)
                .filter(|&offset| offset < self.sizes[axis])?;
            place += offset * view.strides[axis];
        }
        Some(place)
    }

    #[inline]
    pub fn place_of(&self, point: &Point) -> Option<usize> {
        self.place(&point[..self.arity])
    }

    /// The place in some view of a point inside the box.
    #[inline]
    pub fn place_in(&self, view: &View, point: &Point) -> usize {
        view.base
            + (0..self.arity)
                .map(|axis| (point[axis] - self.least[axis]) as usize * view.strides[axis])
                .sum::<usize>()
    }

    /// The point at a place of the first view.
    pub fn point(&self, place: usize) -> Point {
        let (view, mut point) = (&self.views[0], self.least);
        let mut rest = place - view.base;
        for axis in self.outer_axes().chain([view.axis]) {
            point[axis] += (rest / view.strides[axis]) as i64;
            rest %= view.strides[axis];
        }
        point
    }

    /// The number of the row of a point inside the box.
    pub fn row(&self, point: &Point) -> usize {
        self.outer_axes()
            .fold(0, |row, axis| row * self.sizes[axis] + (point[axis] - self.least[axis]) as usize)
    }

    pub fn row_count(&self) -> usize {
        self.outer_axes().map(|axis| self.sizes[axis]).product()
    }

    /// The first point of a row.
    pub fn row_start(&self, mut row: usize) -> Point {
        let mut point = self.least;
        for axis in self.outer_axes().rev() {
            point[axis] += (row % self.sizes[axis]) as i64;
            row /= self.sizes[axis];
        }
        point
    }

    /// From the one whose cells lie furthest apart.
    pub fn outer_axes(&self) -> impl DoubleEndedIterator<Item = usize> {
        let row_axis = self.row_axis();
        (0..self.arity).filter(move |&axis| axis != row_axis)
    }
}

pub struct Table {
    pub layout: Layout,
    pub cells: Cells,
    /// For each row, how many of its first cells are done.
    pub filled: Vec<u32>,
    /// The value of the game that has ended.
    ended: u32,
}

impl Table {
    pub fn new(layout: Layout, is_wide: bool, ended: u32) -> Self {
        let mut cells =
            if is_wide { Cells::Wide(vec![0; layout.places]) } else { Cells::Narrow(vec![0; layout.places]) };
        with_cells!(&mut cells, cells => cells[..3].copy_from_slice(&[VOID, FAILED, !ended].map(Cell::cut)));
        Self { filled: vec![0; layout.row_count()], layout, cells, ended }
    }

    pub fn is_wide(&self) -> bool {
        matches!(self.cells, Cells::Wide(_))
    }

    #[inline(always)]
    pub fn at(&self, place: usize) -> Entry {
        let (code, value): (u32, _) =
            with_cells!(&self.cells, cells => (Into::into(cells[place]), cells[place].value()));
        match code {
            SOLVED.. => Entry::Value(value),
            UNKNOWN => Entry::Unknown,
            VOID => Entry::Void,
            _ => Entry::Failed,
        }
    }

    #[inline]
    pub fn get(&self, point: &Point) -> Entry {
        self.layout.place_of(point).map_or(Entry::Unknown, |place| self.at(place))
    }

    /// Appends the values along a run, until a point has none. Returns how many it gave.
    #[inline]
    pub fn read_run<T>(&self, run: &Run, convert: impl Fn(u32) -> T, values: &mut Vec<T>) -> usize {
        let (Self { layout, cells, .. }, Run { first, axis, step, count }) = (self, run);
        let Some(place) = layout.place(first) else { return 0 };
        let offset = (first[*axis] - layout.least[*axis]) as usize;
        let room = if *step > 0 { layout.sizes[*axis] - 1 - offset } else { offset };
        let count = (*count).min(1 + (room as u64 / step.unsigned_abs()) as usize);
        let stride = layout.views[0].strides[*axis].wrapping_mul(*step as usize);
        with_cells!(cells, cells => {
            let cell = |index: usize| cells[place.wrapping_add(index.wrapping_mul(stride))];
            let count = (0..count).position(|index| cell(index) < Cell::cut(SOLVED)).unwrap_or(count);
            values.extend((0..count).map(|index| convert(cell(index).value())));
            count
        })
    }

    /// Fills the next cell of its row. A value must be within the width's limit.
    pub fn push(&mut self, point: &Point, entry: Entry) {
        let code = match entry {
            Entry::Value(value) => !value,
            Entry::Void => VOID,
            Entry::Failed | Entry::Unknown => FAILED,
        };
        for view in &self.layout.views {
            with_cells!(&mut self.cells, cells => cells[self.layout.place_in(view, point)] = Cell::cut(code));
        }
        self.filled[self.layout.row(point)] += 1;
    }

    /// Copies one row into a table with a box at least as large, and cells at least as wide.
    pub fn copy_row(&self, row: usize, to: &mut Table) {
        let (start, count, axis) =
            (self.layout.row_start(row), self.filled[row] as usize, self.layout.row_axis());
        let from = self.layout.place_in(&self.layout.views[0], &start);
        for view in &to.layout.views {
            let (first, stride) = (to.layout.place_in(view, &start), view.strides[axis]);
            with_cells!(&self.cells, old => with_cells!(&mut to.cells, new => {
                for (new, &old) in new[first..].iter_mut().step_by(stride).zip(&old[from..from + count]) {
                    let code: u32 = Into::into(old);
                    *new = Cell::cut(if code < SOLVED { code } else { !old.value() });
                }
            }));
        }
        to.filled[to.layout.row(&start)] = count as u32;
    }

    pub fn ended(&self) -> u32 {
        self.ended
    }
}
