//! Pictures side by side: the pieces of a compound, a move, and a gallery of positions.

use super::letters::{Diagram, Look};
use crate::render::styled::Styled;
use crate::render::words::clipped;

const INDENT: &str = "  ";
/// Between two positions of a gallery.
const GAP: usize = 3;

/// A position: each piece, with the signs between them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Strip(pub Vec<Diagram>);

impl Strip {
    pub fn has_picture(&self) -> bool {
        !self.0.iter().all(Diagram::is_word)
    }

    pub fn has_board(&self) -> bool {
        self.0.iter().any(|diagram| diagram.look == Look::Board)
    }

    /// A move: this position beside the next.
    pub fn before(&self, next: &Self) -> Self {
        Self([&self.0[..], &[Diagram::word(" → ")], &next.0].concat())
    }

    /// In columns and lines, if it is not broken.
    pub fn size(&self) -> [usize; 2] {
        let lines = self.lines();
        [width(&lines), lines.len()]
    }

    /// All of one width.
    pub fn lines(&self) -> Vec<Styled> {
        in_a_row(&self.0)
    }

    /// Fitted into so many columns and lines, if it can be.
    pub fn set(&self, [columns, most_lines]: [usize; 2]) -> Option<Styled> {
        let room = columns - INDENT.len();
        stacked(self.bands(room), room, most_lines)
    }

    /// A move: this position beside the next, or else above it.
    pub fn set_before(&self, next: &Self, [columns, most_lines]: [usize; 2]) -> Option<Styled> {
        let room = columns - INDENT.len();
        let (both, next) = (self.before(next), Self::default().before(next));
        stacked(
            if both.size()[0] <= room {
                both.bands(room)
            } else {
                [self.bands(room), next.bands(room)].concat()
            },
            room,
            most_lines,
        )
    }

    /// It breaks after a picture, so that each band but the first starts with a sign.
    fn bands(&self, room: usize) -> Vec<Vec<Styled>> {
        let mut bands: Vec<Vec<Diagram>> = vec![];
        for piece in self.0.chunk_by(|before, next| before.is_word() && !next.is_word()) {
            match bands.last_mut() {
                Some(band) if width(&in_a_row(&[&band[..], piece].concat())) <= room => {
                    band.extend_from_slice(piece)
                }
                _ => bands.push(piece.to_vec()),
            }
        }
        bands.iter().map(|band| in_a_row(band)).collect()
    }
}

/// Positions under their captions, as many as fit in so many columns and lines, and how many those are.
pub fn gallery(items: &[(String, Strip)], [columns, most_lines]: [usize; 2]) -> Option<(Styled, usize)> {
    let room = columns - INDENT.len();
    let frame = |(caption, strip): &(String, Strip)| {
        let lines = strip.lines();
        [vec![clipped(caption, width(&lines).max(room / 2 - GAP)).into()], lines].concat()
    };
    let frames: Vec<_> = items.iter().map(frame).collect();
    let each = frames.iter().map(|frame| width(frame)).max()?;
    let (mut bands, mut count, mut used) = (vec![], 0, 0);
    for row in frames.chunks(((room + GAP) / (each + GAP)).max(1)) {
        let band = beside(row.iter().map(|frame| (each, 0, &frame[..])), GAP);
        if used + band.len() > most_lines {
            break;
        }
        (count, used) = (count + row.len(), used + band.len() + 1);
        bands.push(band);
    }
    let has_picture = items[..count].iter().any(|(_, strip)| strip.has_picture());
    stacked(bands, room, most_lines).filter(|_| has_picture).map(|lines| (lines, count))
}

fn width(lines: &[Styled]) -> usize {
    lines.iter().map(Styled::width).max().unwrap_or(0)
}

/// Pictures start at the top, and words stand at half the height of the lowest.
fn in_a_row(diagrams: &[Diagram]) -> Vec<Styled> {
    let heights = diagrams.iter().filter(|diagram| !diagram.is_word()).map(|diagram| diagram.size()[1]);
    let middle = heights.min().map_or(0, |height| (height - 1) / 2);
    let all: Vec<_> = diagrams.iter().map(|diagram| (diagram.is_word(), diagram.lines())).collect();
    beside(
        all.iter().map(|(is_word, lines)| (width(lines), if *is_word { middle } else { 0 }, &lines[..])),
        1,
    )
}

/// Each column has its width, the number of its first line, and its lines.
fn beside<'a>(
    columns: impl Iterator<Item = (usize, usize, &'a [Styled])> + Clone,
    gap: usize,
) -> Vec<Styled> {
    let height = columns.clone().map(|(_, top, lines)| top + lines.len()).max().unwrap_or(0);
    let line = |y: usize| {
        let part = |(index, (width, top, lines)): (usize, (usize, usize, &[Styled]))| {
            let part = lines.get(y.wrapping_sub(top)).cloned().unwrap_or_default().padded(width);
            Styled::from(" ".repeat(if index == 0 { 0 } else { gap })).then(part)
        };
        columns.clone().enumerate().map(part).collect()
    };
    (0..height).map(line).collect()
}

/// The bands indented, with an empty line between each two, unless they are too wide or too many.
fn stacked(bands: Vec<Vec<Styled>>, room: usize, most_lines: usize) -> Option<Styled> {
    let lines = bands.join(&Styled::default());
    let fits = lines.len() <= most_lines && width(&lines) <= room;
    fits.then(|| Styled::lines(lines.into_iter().map(|line| Styled::from(INDENT).then(line))))
}
