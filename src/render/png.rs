//! A scene as PNG.

use std::ops::Range;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::colour::{Colour, WHITE};
use super::scene::{Area, Pen, Point, Primitive, Scene, Step};

/// Pixels for each unit of the scene, which keeps a picture sharp on a dense screen and in print.
const SCALE: f64 = 2.0;
const GLYPHS: RasterHeight = RasterHeight::Size32;
/// The font has Latin letters only.
const SPELLINGS: [(char, &str); 17] = [
    ('≤', "<="),
    ('≥', ">="),
    ('≠', "!="),
    ('∞', "inf"),
    ('∈', "in"),
    ('−', "-"),
    ('∨', "v"),
    ('∧', "^"),
    ('⊕', "xor"),
    ('⊞', "[+]"),
    ('…', "..."),
    ('γ', "g"),
    ('↑', "^"),
    ('↓', "v"),
    ('⇑', "^^"),
    ('⇓', "vv"),
    ('±', "+-"),
];

pub fn png(scene: &Scene) -> Vec<u8> {
    let [width, height] = [scene.width, scene.height].map(|length| (length * SCALE).ceil() as usize);
    let mut canvas = Canvas { width, height, pixels: vec![WHITE; width * height] };
    for shape in &scene.shapes {
        match shape {
            Primitive::Box(area, colour) => canvas.cells(*area, 1, &[Some(*colour)]),
            Primitive::Cells { area, columns, colours } => canvas.cells(*area, *columns, colours),
            Primitive::Dots { centres, radius, colour } => {
                centres.iter().for_each(|&at| canvas.dot(at, *radius, *colour))
            }
            Primitive::Text { at, anchor, text, colour } => canvas.text(*at, *anchor as usize, text, *colour),
            Primitive::Line(steps, pen) => {
                for pair in steps.windows(2) {
                    if let [Step::Jump(from) | Step::Straight(from), Step::Straight(to)] = *pair {
                        canvas.stroke(from, to, *pen);
                    }
                }
            }
            _ => unreachable!("only plots and thermographs become PNG, and they have no outlines"),
        }
    }
    encode(width, png::ColorType::Rgb, &canvas.pixels.iter().flat_map(|pixel| pixel.0).collect::<Vec<_>>())
}

/// One pixel for each cell.
pub fn bitmap(columns: usize, colours: &[Option<Colour>]) -> Vec<u8> {
    let pixel = |colour: &Option<Colour>| {
        colour.map_or([255, 255, 255, 0], |Colour([red, green, blue])| [red, green, blue, 255])
    };
    encode(columns, png::ColorType::Rgba, &colours.iter().flat_map(pixel).collect::<Vec<_>>())
}

fn encode(width: usize, kind: png::ColorType, bytes: &[u8]) -> Vec<u8> {
    let mut file = vec![];
    let mut encoder =
        png::Encoder::new(&mut file, width as u32, (bytes.len() / kind.samples() / width) as u32);
    encoder.set_color(kind);
    // A plot has few colours, and a filter only makes more of them.
    encoder.set_filter(png::Filter::NoFilter);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(bytes));
    written.expect("whole rows can be written to memory");
    file
}

struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<Colour>,
}

impl Canvas {
    fn blend(&mut self, x: i64, y: i64, colour: Colour, share: f64) {
        if (0..self.width as i64).contains(&x) && (0..self.height as i64).contains(&y) {
            let pixel = &mut self.pixels[y as usize * self.width + x as usize];
            *pixel = if share >= 1.0 { colour } else { pixel.mixed(colour, share.max(0.0)) };
        }
    }

    fn cells(&mut self, area: Area, columns: usize, colours: &[Option<Colour>]) {
        let (xs, ys) = (covered(area.left, area.right()), covered(area.top, area.bottom()));
        let place = |at: i64, within: &Range<i64>, count| {
            (at - within.start) as usize * count / (within.end - within.start) as usize
        };
        for y in ys.clone() {
            let row = &colours[place(y, &ys, colours.len() / columns) * columns..];
            for x in xs.clone() {
                row[place(x, &xs, columns)].into_iter().for_each(|colour| self.blend(x, y, colour, 1.0));
            }
        }
    }

    fn dot(&mut self, [x, y]: [f64; 2], radius: f64, colour: Colour) {
        for row in covered(y - radius - 1.0, y + radius + 1.0) {
            for column in covered(x - radius - 1.0, x + radius + 1.0) {
                let distance = (column as f64 + 0.5 - x * SCALE).hypot(row as f64 + 0.5 - y * SCALE);
                self.blend(column, row, colour, radius * SCALE + 0.5 - distance);
            }
        }
    }

    fn stroke(&mut self, [x0, y0]: Point, [x1, y1]: Point, Pen { colour, width, .. }: Pen) {
        let (along, down) = (x1 - x0, y1 - y0);
        let square = (along * along + down * down).max(f64::MIN_POSITIVE);
        for row in covered(y0.min(y1) - width, y0.max(y1) + width) {
            for column in covered(x0.min(x1) - width, x0.max(x1) + width) {
                let (x, y) = ((column as f64 + 0.5) / SCALE - x0, (row as f64 + 0.5) / SCALE - y0);
                let nearest = ((x * along + y * down) / square).clamp(0.0, 1.0);
                let distance = (x - nearest * along).hypot(y - nearest * down);
                self.blend(column, row, colour, (width / 2.0 - distance) * SCALE + 0.5);
            }
        }
    }

    /// `halves` of the text stand left of the place.
    fn text(&mut self, [x, y]: [f64; 2], halves: usize, text: &str, colour: Colour) {
        let text =
            SPELLINGS.iter().fold(text.to_owned(), |text, (sign, spelling)| text.replace(*sign, spelling));
        let advance = get_raster_width(FontWeight::Regular, GLYPHS);
        let left = (x * SCALE) as i64 - (text.chars().count() * advance * halves / 2) as i64;
        let top = (y * SCALE) as i64 - GLYPHS.val() as i64 / 2 - 1;
        for (index, letter) in text.chars().enumerate() {
            let glyph =
                [letter, '?'].into_iter().find_map(|letter| get_raster(letter, FontWeight::Regular, GLYPHS));
            for (row, inks) in (top..).zip(glyph.iter().flat_map(|glyph| glyph.rows())) {
                for (column, &ink) in (left + (index * advance) as i64..).zip(inks) {
                    self.blend(column, row, colour, f64::from(ink) / 255.0);
                }
            }
        }
    }
}

fn covered(from: f64, to: f64) -> Range<i64> {
    (from * SCALE).round() as i64..(to * SCALE).round() as i64
}
