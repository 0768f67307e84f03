//! A thermograph, drawn as the textbook does: temperature runs up, and values grow to the left.

use unicode_width::UnicodeWidthStr;

use super::colour::{Colour, INK, PALE, PLAYERS, Paint};
use super::plot::BRAILLE;
use super::scene::{Anchor, Area, LETTER, Pen, Primitive, Scene, Step};
use super::styled::{Flow, Styled};
use super::table::flush_right;
use super::words::{clipped, padded};
use crate::theory::Player;

/// A whole axis, in the units of a [`Reading`].
pub const AXIS: u32 = 1 << 20;
/// The part of the height that the walls take. The rest is the mast's.
const WALLS: f64 = 0.8;
/// In characters.
const SIZE: [usize; 2] = [41, 11];
const LONGEST_NUMBER: usize = 16;
const LINE: f64 = 20.0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thermograph {
    pub title: String,
    /// Left's and Right's, each from the ground to the foot of the mast.
    pub walls: [Vec<Corner>; 2],
    /// The mean and the temperature.
    pub caption: String,
}

/// A value and a temperature.
pub type Corner = [Reading; 2];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// How far along its axis it lies: from the Left stop to the Right stop, or from the ground to the mast.
    pub place: u32,
    pub number: String,
}

impl Thermograph {
    /// Each wall and then the mast, as shares of the width from the left, and of the height from the top.
    fn strokes(&self) -> [(Vec<[f64; 2]>, Colour); 3] {
        let [left, right] = self.walls.each_ref().map(|wall| Vec::from_iter(wall.iter().map(point)));
        let mast = left.last().map_or(vec![], |&[x, y]| vec![[x, y], [x, 0.0]]);
        [(left, PLAYERS[0]), (right, PLAYERS[1]), (mast, INK)]
    }

    /// The numbers along an axis, with their shares of it. Where two would crowd, the mast's and the stops are kept.
    fn ticks(&self, axis: usize, room: impl Fn(&str) -> f64) -> Vec<(f64, String)> {
        let ends = [self.walls[0].last(), self.walls[0].first(), self.walls[1].first()];
        let mut ticks: Vec<(f64, String)> = vec![];
        for corner in ends.into_iter().flatten().chain(self.walls.iter().flatten()) {
            let (at, number) = (point(corner)[axis], clipped(&corner[axis].number, LONGEST_NUMBER));
            if ticks.iter().all(|(other, text)| (at - other).abs() >= (room(text) + room(&number)) / 2.0) {
                ticks.push((at, number));
            }
        }
        ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        ticks
    }
}

fn point(corner: &Corner) -> [f64; 2] {
    let [across, up] = corner.each_ref().map(|own| f64::from(own.place) / f64::from(AXIS));
    [across, 1.0 - WALLS * up]
}

fn widest(ticks: &[(f64, String)]) -> usize {
    ticks.iter().map(|(_, number)| number.width()).max().unwrap_or(0)
}

pub fn terminal(graph: &Thermograph, paint: Paint) -> String {
    let rows = if graph.walls[0].len() > 1 { SIZE[1] } else { 3 };
    let heights = graph.ticks(1, |_| 1.0 / (rows - 1) as f64);
    let margin = widest(&heights).min(paint.columns / 3);
    let columns = SIZE[0].min(paint.columns - margin - 3);
    let last = [2 * columns - 2, 4 * rows - 1].map(|own| own as f64);
    let dot = |at: [f64; 2]| [0, 1].map(|axis| (at[axis] * last[axis]).round() as usize);
    let mut cells = vec![vec![(0, INK); columns]; rows];
    for (points, colour) in graph.strokes() {
        for pair in points.windows(2) {
            let ([x0, y0], [x1, y1]) = (dot(pair[0]), dot(pair[1]));
            let steps = x0.abs_diff(x1).max(y0.abs_diff(y1)).max(1);
            for step in 0..=steps {
                let between = |from, to| (from * (steps - step) + to * step + steps / 2) / steps;
                let (x, y): (usize, usize) = (between(x0, x1), between(y0, y1));
                let cell = &mut cells[y / 4][x / 2];
                *cell = (cell.0 | BRAILLE[x % 2][y % 4], colour);
            }
        }
    }
    // Ink would not show on a dark screen.
    let glyph = |&(bits, colour): &(u32, Colour)| match char::from_u32(0x2800 + bits).filter(|_| bits > 0) {
        Some(dots) if colour != INK => Styled::ink(dots, colour),
        dots => dots.unwrap_or(' ').into(),
    };
    let mut lines = vec![paint.bold(&Flow::wrapped(&graph.title, paint)), flush_right("t", margin + 2)];
    for (row, cells) in cells.iter().enumerate() {
        let axis = match heights.iter().find(|&&(y, _)| dot([0.0, y])[1] / 4 == row) {
            Some((_, number)) => flush_right(&clipped(number, margin), margin) + " ┤",
            None => flush_right("│", margin + 2),
        };
        lines.push(
            Styled::from(axis).then(cells.iter().map(glyph).collect::<Styled>()).trimmed().painted(paint),
        );
    }
    let (mut rule, mut numbers) = (vec!['─'; columns], String::new());
    for (x, number) in graph.ticks(0, |number| (number.width() + 2) as f64 / columns as f64) {
        let column = dot([x, 0.0])[0] / 2;
        let start =
            (margin + 2 + column).saturating_sub(number.width() / 2).min(paint.columns - number.width());
        if numbers.is_empty() || start > numbers.width() {
            rule[column] = '┬';
            numbers = padded(&numbers, start) + &number;
        }
    }
    lines.extend([flush_right("└", margin + 2) + &String::from_iter(rule), numbers]);
    lines.push(Flow::wrapped(&graph.caption, paint));
    for (player, wall) in Player::BOTH.into_iter().zip(&graph.walls) {
        let lead = Styled::ink(format!("{}'s wall", player.title()), PLAYERS[player as usize]).padded(14);
        let corners = wall.iter().map(|[x, t]| format!("({}, {})", t.number, x.number));
        lines.push(Flow::new(lead, corners).painted(paint));
    }
    lines.join("\n")
}

pub fn scene(graph: &Thermograph) -> Scene {
    const INSET: f64 = 40.0;
    let [width, height] = [420.0, if graph.walls[0].len() > 1 { 300.0 } else { 120.0 }];
    let heights = graph.ticks(1, |_| 16.0 / height);
    let values = graph.ticks(0, |number| (number.width() + 2) as f64 * LETTER / width);
    let frame = Area::new(24.0 + LETTER * widest(&heights) as f64, 64.0, width + 2.0 * INSET, height);
    let placed = |[x, y]: [f64; 2]| [frame.left + INSET + x * width, frame.top + y * height];
    let words = graph.title.width().max(graph.caption.width()) as f64 * LETTER;
    let mut scene = Scene {
        width: frame.left + frame.width.max(words) + 1.5 * LINE,
        height: frame.bottom() + 4.0 * LINE,
        title: graph.title.clone(),
        shapes: vec![],
    };
    scene.text([frame.left, 22.0], Anchor::Start, &graph.title, INK);
    scene.text([frame.left, frame.top - 14.0], Anchor::Middle, "t", INK);
    for (y, number) in heights {
        let [_, y] = placed([0.0, y]);
        scene.fill(Area::new(frame.left, y - 0.5, frame.width, 1.0), PALE);
        scene.fill(Area::new(frame.left - 5.0, y - 0.5, 5.0, 1.0), INK);
        scene.text([frame.left - 9.0, y], Anchor::End, number, INK);
    }
    for (x, number) in values {
        let [x, _] = placed([x, 0.0]);
        scene.fill(Area::new(x - 0.5, frame.top, 1.0, height), PALE);
        scene.fill(Area::new(x - 0.5, frame.bottom(), 1.0, 5.0), INK);
        scene.text([x, frame.bottom() + 16.0], Anchor::Middle, number, INK);
    }
    scene.fill(Area::new(frame.left - 0.5, frame.top, 1.0, height), INK);
    scene.fill(Area::new(frame.left, frame.bottom() - 0.5, frame.width, 1.0), INK);
    for (points, colour) in graph.strokes() {
        let steps = points.into_iter().map(placed).enumerate();
        let steps = steps.map(|(index, at)| if index == 0 { Step::Jump(at) } else { Step::Straight(at) });
        scene.shapes.push(Primitive::Line(steps.collect(), Pen::solid(colour, 2.5)));
    }
    let row = frame.bottom() + 2.0 * LINE;
    scene.text([frame.left, row], Anchor::Start, "Left's wall", PLAYERS[0]);
    scene.text([frame.right(), row], Anchor::End, "Right's wall", PLAYERS[1]);
    scene.text([frame.left, row + LINE], Anchor::Start, &graph.caption, INK);
    scene
}
