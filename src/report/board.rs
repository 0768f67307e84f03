//! `draw` of a board.

use super::desk::{Report, Reporting};
use super::detail::Members;
use crate::answer::FileFormat::{Svg, Tikz};
use crate::answer::Profile;
use crate::diagnostic::{Cause, Fault, Result};
use crate::render::diagram::{Diagram, Strip};
use crate::render::document::{Artwork, Block};
use crate::render::styled::Styled;
use crate::solve::Solving;
use crate::value::{Slice, Value};

const MOST_CELLS: usize = 100_000;

struct DrawnBoard(Slice);

pub fn draw(solving: &Solving, board: Slice) -> Result<impl Report + use<>> {
    if solving.heap.board_parts(board).2.len() > MOST_CELLS {
        let fault =
            Fault::caused(Cause::Limit, format!("a board of over {MOST_CELLS} cells is too large to draw"));
        return Err(fault.hint("a board by itself prints its rows"));
    }
    Ok(DrawnBoard(board))
}

/// A row to a line.
pub fn rows(solving: &mut Solving, board: Slice) -> Result<Styled> {
    solving.limits.reserve(board.len() as u64, 16, "the picture of this board")?;
    Ok(Styled::lines(Diagram::board(&solving.heap.row_strings(board)).close_lines()))
}

pub fn picture(solving: &mut Solving, board: Slice) -> Result<Block> {
    solving.limits.tick(16 * board.len() as u64)?;
    let strip = Strip(vec![Diagram::board(&solving.heap.row_strings(board))]);
    Ok(Block::picture(Artwork::Position(strip, solving.brief(Value::Board(board)))))
}

impl Report for DrawnBoard {
    fn profile(&self) -> Profile {
        Profile { kind: "draw", fields: &[], formats: &[Svg, Tikz] }
    }

    fn details(&self, _: &mut Solving) -> Result<Members> {
        Ok(vec![("board", Value::Board(self.0).into())])
    }

    fn body(&self, solving: &mut Reporting) -> Result<Vec<Block>> {
        Ok(vec![Block::Verbatim(rows(solving, self.0)?.in_strips(solving.reports.columns()))])
    }

    fn appendix(&self, solving: &mut Reporting) -> Result<Option<Block>> {
        picture(solving, self.0).map(Some)
    }
}
