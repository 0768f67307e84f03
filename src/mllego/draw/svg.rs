//! The bricks as SVG, seen from the front and a little from above and the right.

use std::cmp::Reverse;

use unicode_width::UnicodeWidthStr;

use super::layout::{BrickLayout, Placed, Rectangle};
use super::palette::{Palette, named};
use crate::diagnostic::Result;
use crate::limits::Limits;
use crate::mllego::bricks::{Bricks, Dye, Model, Mould, Number, clipped};
use crate::render::colour::{Colour, WHITE};
use crate::render::svg::document;

/// The grid in pixels: from stud to stud, and the height of a plate.
const STUD: usize = 36;
const PLATE: usize = 15;
/// How far right and up the back of a brick lies.
const DEPTH: (usize, usize) = (18, 16);
const MARGIN: usize = 12;
const LETTER: usize = 10;
/// The most holes on each side of a block's middle.
const HOLES: usize = 4;
const BLACK: Colour = Colour::hex(0);

/// One model, seen from the front.
pub struct Portrait {
    pub width: usize,
    pub height: usize,
    /// SVG elements, with no ground behind them.
    pub body: String,
    /// The front of each piece in pixels, in the order of their numbers.
    pub fronts: Vec<(Number, Rectangle)>,
}

pub fn svg(bricks: &Bricks, limits: &mut Limits) -> Result<String> {
    let Portrait { width, height, body, .. } = portrait(bricks, bricks.start, &Palette::new(bricks), limits)?;
    Ok(document(width as f64, height as f64, &bricks.brief(bricks.start), [body].into_iter()))
}

pub fn portrait(bricks: &Bricks, model: Model, palette: &Palette, limits: &mut Limits) -> Result<Portrait> {
    let studs = |number| {
        let holes = if bricks.piece(number).shape == Mould::Holed { 2 } else { 1 };
        (holes + label_studs(bricks, number)).max(3)
    };
    let mut layout = BrickLayout::new(bricks, model, studs, limits)?;
    let (left, top) = (MARGIN, MARGIN + DEPTH.1 + 4);
    let (width, height) =
        (left + layout.width * STUD + DEPTH.0 + MARGIN, top + layout.height * PLATE + MARGIN);
    let pixels = |area: Rectangle| Rectangle {
        x: left + area.x * STUD,
        y: top + area.y * PLATE,
        width: area.width * STUD,
        height: area.height * PLATE,
    };
    let fronts = layout.places.iter().map(|place| (place.piece, pixels(place.area))).collect();
    // Fronts hide everything, so they come last; sides and tops are painted from the far end.
    layout.places.sort_by_key(|place| (Reverse(place.area.y + place.area.height), place.area.x));
    let mut far = "<g font-family=\"sans-serif\" stroke-linejoin=\"round\">\n".to_owned();
    let mut near = String::new();
    for &Placed { piece, area, bare } in &layout.places {
        limits.tick(64 + if bare { 16 * area.width as u64 } else { 0 })?;
        let Rectangle { x, y, width, height } = pixels(area);
        let brick = Front { x, y, width, height, paint: palette.paint(bricks.piece(piece).colour) };
        far += &brick.back(bare);
        near += &brick.front(bricks, piece);
    }
    Ok(Portrait { width, height, body: far + &near + "</g>", fronts })
}

/// Names hold nothing that XML would need escaped.
fn label(bricks: &Bricks, number: Number) -> String {
    match bricks.piece(number).colour {
        colour @ Dye::Named(_) if named(bricks.name(colour)).is_none() => clipped(bricks.name(colour), 24),
        _ => String::new(),
    }
}

fn label_studs(bricks: &Bricks, number: Number) -> usize {
    (label(bricks, number).width() * LETTER).div_ceil(STUD)
}

/// A piece's front, in pixels.
struct Front {
    x: usize,
    y: usize,
    width: usize,
    height: usize,
    paint: Colour,
}

impl Front {
    /// The right side, and the top with its studs if that is bare.
    fn back(&self, bare: bool) -> String {
        let Self { x, y, width, height, paint } = *self;
        let (right, up) = DEPTH;
        let (dark, light) = (paint.mixed(BLACK, 0.28), paint.mixed(WHITE, 0.25));
        let mut text = format!("<g stroke=\"{}\">", self.edge());
        text += &format!(
            "<path d=\"M{} {y}l{right} -{up}v{height}l-{right} {up}z\" fill=\"{dark}\"/>",
            x + width
        );
        if bare {
            text += &format!("<path d=\"M{x} {y}l{right} -{up}h{width}l-{right} {up}z\" fill=\"{light}\"/>");
            for middle in (x + (STUD + right) / 2..x + width).step_by(STUD) {
                let crown = y - up / 2 - 6;
                text += &format!(
                    "<path d=\"M{} {crown}v6a10 4.5 0 0 0 20 0v-6z\" fill=\"{paint}\"/>\
                     <ellipse cx=\"{middle}\" cy=\"{crown}\" rx=\"10\" ry=\"4.5\" fill=\"{light}\"/>",
                    middle - 10
                );
            }
        }
        text + "</g>\n"
    }

    fn front(&self, bricks: &Bricks, number: Number) -> String {
        let Self { x, y, width, height, paint } = *self;
        let piece = bricks.piece(number);
        let (middle, level, edge, ink) = (x + width / 2, y + height / 2, self.edge(), paint.contrast());
        let dashes = if piece.colour == Dye::Blank { " stroke-dasharray=\"5 3\"" } else { "" };
        let mut text = format!(
            "<g id=\"piece-{number}\"><rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
             fill=\"{paint}\" stroke=\"{edge}\"{dashes}/>"
        );
        if piece.shape == Mould::Holed {
            let clear = label_studs(bricks, number) * STUD / 2;
            let (rim, pit) = (paint.mixed(WHITE, 0.35), paint.mixed(BLACK, 0.8));
            for offset in (clear + STUD / 2..=(width - STUD) / 2).step_by(STUD).take(HOLES) {
                for centre in [middle - offset, middle + offset] {
                    text += &format!(
                        "<circle cx=\"{centre}\" cy=\"{}\" r=\"9\" fill=\"{pit}\" stroke=\"{rim}\" stroke-width=\"3\"/>",
                        level + 1
                    );
                }
            }
        }
        text += &format!(
            "<text x=\"{}\" y=\"{}\" font-size=\"10\" fill=\"{ink}\">{number}</text>",
            x + 3,
            y + 11
        );
        let label = label(bricks, number);
        if !label.is_empty() {
            let (size, drop) = if piece.shape == Mould::Plate { (11, 4) } else { (16, 6) };
            text += &format!(
                "<text x=\"{middle}\" y=\"{}\" font-size=\"{size}\" font-weight=\"bold\" text-anchor=\"middle\" \
                 fill=\"{ink}\">{label}</text>",
                level + drop
            );
        }
        text + "</g>\n"
    }

    fn edge(&self) -> Colour {
        self.paint.mixed(BLACK, 0.55)
    }
}
