//! A position's picture as shapes.

use unicode_width::UnicodeWidthStr;

use super::letters::{Diagram, Look};
use super::strip::Strip;
use crate::render::colour::{Colour, GREY, INK, Paint, VERMILION, WHITE};
use crate::render::scene::{Anchor, Area, FONT, LETTER, Pen, Primitive, Scene};

const CELL: f64 = 15.0;
/// Lines of text lie so close that the strokes of box-drawing letters meet.
const LINE: f64 = 1.15 * FONT;
const GAP: f64 = 6.0;
const CHANGED: Colour = Colour::hex(0xfbd9bf);
const WALL: Colour = Colour::hex(0x555555);

impl Strip {
    pub fn extent(&self) -> [f64; 2] {
        let extents = self.0.iter().map(Diagram::extent);
        extents.fold([-GAP, 0.0], |[width, height], [more, own]| [width + GAP + more, height.max(own)])
    }

    pub fn scene(&self, title: &str) -> Scene {
        let [width, height] = self.extent().map(|length| length + 2.0 * GAP);
        Scene { width, height, title: title.to_owned(), shapes: self.shapes([GAP; 2], INK) }
    }

    /// With the title written above it.
    pub fn headed_scene(&self, title: &str) -> Scene {
        let (Scene { width, height, .. }, heading) = (self.scene(title), GAP + LINE);
        let width = width.max(title.width() as f64 * LETTER + 2.0 * GAP);
        let shapes = self.shapes([GAP, GAP + heading], INK);
        let mut scene = Scene { width, height: height + heading, title: title.to_owned(), shapes };
        scene.text([GAP, GAP + LINE / 2.0], Anchor::Start, title, INK);
        scene
    }

    /// With its top left corner at this place. Texts are written in `ink`, and boards have colours of their own.
    pub fn shapes(&self, [mut left, top]: [f64; 2], ink: Colour) -> Vec<Primitive> {
        let (height, mut shapes) = (self.extent()[1], vec![]);
        for diagram in &self.0 {
            let [width, own] = diagram.extent();
            let top = if diagram.is_word() { top + (height - own) / 2.0 } else { top };
            shapes.extend(match diagram.look {
                Look::Board => diagram.cells([left, top]),
                Look::Text | Look::Word => diagram.writing([left, top], ink),
            });
            left += width + GAP;
        }
        shapes
    }
}

impl Diagram {
    fn extent(&self) -> [f64; 2] {
        match self.look {
            Look::Board => self.size().map(|count| count as f64 * CELL),
            Look::Text | Look::Word => {
                let lines = self.close_lines();
                let width = lines.iter().map(|line| line.width()).max().unwrap_or(0);
                [width as f64 * LETTER, lines.len() as f64 * LINE]
            }
        }
    }

    /// A wall is a dark square, `.` an empty one, and a space none.
    fn cells(&self, [left, top]: [f64; 2]) -> Vec<Primitive> {
        let mut shapes = vec![];
        for (y, row) in self.rows.iter().enumerate() {
            for (x, spot) in row.iter().enumerate().filter(|(_, spot)| spot.letter != ' ') {
                let area = Area::new(left + x as f64 * CELL, top + y as f64 * CELL, CELL, CELL);
                let fills = if spot.is_marked { [CHANGED, VERMILION] } else { [WHITE, WALL] };
                let fill = fills[usize::from(spot.letter == '#')];
                shapes.push(Primitive::Frame { area, corner: 0.0, fill, pen: Some(Pen::solid(GREY, 1.0)) });
                if !matches!(spot.letter, '#' | '.') {
                    let centre = [area.left + CELL / 2.0, area.top + CELL / 2.0];
                    shapes.push(Primitive::text(centre, Anchor::Middle, self.glyph(spot.letter), INK));
                }
            }
        }
        shapes
    }

    fn writing(&self, [left, top]: [f64; 2], colour: Colour) -> Vec<Primitive> {
        let lines = self.close_lines().into_iter().enumerate().map(|(y, line)| Primitive::Letters {
            at: [left, top + (y as f64 + 0.5) * LINE],
            text: line.painted(Paint::PLAIN),
            colour,
        });
        lines.collect()
    }
}
