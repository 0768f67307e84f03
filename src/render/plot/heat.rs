//! A heat map's cells and their legend, whatever they are then drawn on.

use std::collections::BTreeSet;

use super::axis::Scale;
use super::{Height, Plot};
use crate::render::colour::{BLUE, Colour, INK, KINDS, ORANGE, PALE, PLAYERS};
use crate::render::words::clipped;

/// With more different numbers than this, the legend is a bar.
const MAX_LISTED: usize = 10;
/// More shades cannot be told apart, and only make a file larger.
const SHADES: f64 = 63.0;

pub struct Heat {
    pub axes: [Scale; 2],
    /// How many places along each axis go into a cell.
    pub bin: [u128; 2],
    pub columns: usize,
    pub rows: usize,
    downward: bool,
    /// Row by row from the top.
    pub cells: Vec<Option<Shade>>,
    /// What the ends of the bar stand for, if there is one.
    pub bar: Option<[String; 2]>,
    /// The shade for a share of the bar.
    pub ramp: fn(f64) -> Shade,
    pub keys: Vec<(Shade, String)>,
    pub note: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Shade {
    pub colour: Colour,
    /// What stands for it without colour.
    pub glyph: char,
    /// The number that the cell holds, unless it holds several.
    pub number: Option<i64>,
}

/// Glyphs for amounts, from little to much.
pub const RAMP: [char; 5] = ['·', '░', '▒', '▓', '█'];
/// The glyph of `false` and of `"N"`, which are the background to the values that matter.
pub const FAINT: char = '·';
const ABSENT: Shade = Shade { colour: PALE, glyph: FAINT, number: None };
/// The outcomes of a partizan game.
const WINNERS: [(&str, Colour, char); 4] =
    [("\"L\"", PLAYERS[0], 'L'), ("\"R\"", PLAYERS[1], 'R'), ("\"N\"", PALE, FAINT), ("\"P\"", INK, 'P')];

impl Heat {
    pub fn axes(plot: &Plot) -> [Scale; 2] {
        [0, 1]
            .map(|variable| Scale::of_cells(&plot.points.iter().map(|(point, _)| point[variable]).collect()))
    }

    /// With at most so many columns and rows.
    pub fn new(plot: &Plot, axes: [Scale; 2], most: [usize; 2]) -> Self {
        let bin = [0, 1].map(|i| axes[i].bin_size(most[i]));
        let [columns, rows] = [0, 1].map(|i| axes[i].places().div_ceil(bin[i]) as usize);
        let cells = vec![None; columns * rows];
        let mut heat = Self {
            axes,
            bin,
            columns,
            rows,
            downward: plot.downward,
            cells,
            bar: None,
            ramp: amount,
            keys: vec![],
            note: None,
        };
        let mut taken = vec![false; columns * rows];
        if plot.points.iter().any(|(point, _)| std::mem::replace(&mut taken[heat.cell(*point)], true)) {
            heat.average(plot);
        } else {
            heat.copy(plot);
        }
        heat
    }

    /// The column, or the row from the top, that a coordinate falls in.
    pub fn line(&self, variable: usize, coordinate: i64) -> usize {
        let line = (self.axes[variable].place(coordinate) / self.bin[variable]) as usize;
        if variable == 1 && !self.downward { self.rows - 1 - line } else { line }
    }

    fn cell(&self, [x, y]: [i64; 2]) -> usize {
        self.line(1, y) * self.columns + self.line(0, x)
    }

    fn copy(&mut self, plot: &Plot) {
        let numbers = Vec::from_iter(
            plot.points.iter().filter_map(|(_, level)| level.number()).collect::<BTreeSet<_>>(),
        );
        let (range, is_listed) =
            (Scale::of(numbers.iter().copied()), plot.exponent.is_none() && numbers.len() <= MAX_LISTED);
        let of_number = |number: i64| {
            let rank = numbers.partition_point(|&other| other < number);
            let shade = match is_listed {
                true => {
                    let digit = if range.least >= 0 && range.greatest <= 9 {
                        b'0' + number as u8
                    } else {
                        b'a' + rank as u8
                    };
                    Shade { glyph: digit.into(), ..amount(rank as f64 / (numbers.len() - 1).max(1) as f64) }
                }
                false => amount(range.share(number)),
            };
            Shade { number: plot.exponent.is_none().then_some(number), ..shade }
        };
        let kinds = kinds(&plot.labels, !numbers.is_empty());
        for &(point, level) in plot.points.iter() {
            let cell = self.cell(point);
            self.cells[cell] = Some(match level {
                Height::Number(number) => of_number(number),
                Height::Label(label) => kinds[label],
            });
        }
        match is_listed {
            true => self.keys.extend(numbers.iter().map(|&number| (of_number(number), number.to_string()))),
            false => self.bar = Some([range.least, range.greatest].map(|end| plot.spelled(end))),
        }
        self.keys.extend(kinds.into_iter().zip(plot.labels.iter().map(|label| clipped(label, 20))));
    }

    /// Numbers give their mean. Other values give the share of the rarest, so that a thin line of them stays in sight.
    fn average(&mut self, plot: &Plot) {
        let count = |label| plot.points.iter().filter(|(_, level)| *level == Height::Label(label)).count();
        let has_numbers = plot.points.iter().any(|(_, level)| level.number().is_some());
        let rarest = (0..plot.labels.len()).min_by_key(|&label| count(label)).filter(|_| !has_numbers);
        let mut sums = vec![(0.0, 0.0); self.cells.len()];
        for &(point, level) in plot.points.iter() {
            let value = match rarest {
                Some(label) => Some(if level == Height::Label(label) { 100.0 } else { 0.0 }),
                None => level.number().map(|number| number as f64),
            };
            let (sum, count) = &mut sums[self.cell(point)];
            (*sum, *count) = value.map_or((*sum, *count), |value| (*sum + value, *count + 1.0));
        }
        let means: Vec<_> = sums.iter().map(|&(sum, count)| (count > 0.0).then(|| sum / count)).collect();
        let [least, greatest] =
            [f64::min, f64::max].map(|pick| means.iter().flatten().copied().reduce(pick).unwrap_or(0.0));
        let least = if rarest.is_some() { 0.0 } else { least };
        let share = |mean: f64| if greatest > least { (mean - least) / (greatest - least) } else { 0.5 };
        let shade = |mean: f64| match rarest {
            Some(_) if mean == 0.0 => ABSENT,
            Some(_) => presence(share(mean)),
            None => amount(share(mean)),
        };
        self.cells = means.iter().map(|mean| mean.map(shade)).collect();
        let [least, greatest] = [least, greatest].map(|end| match plot.exponent {
            Some(_) => plot.spelled(end.round() as i64),
            None => format!("{end:.1}").trim_end_matches(".0").to_owned(),
        });
        if rarest.is_some() {
            (self.ramp, self.bar) = (presence, Some([">0%".to_owned(), greatest + "%"]));
            self.keys.push((ABSENT, "0%".to_owned()));
        } else {
            self.bar = Some([least, greatest]);
        }
        let what = rarest
            .map_or("the mean".into(), |label| format!("the share of {}", clipped(&plot.labels[label], 20)));
        let left_out = if has_numbers && !plot.labels.is_empty() { ", of the numbers only" } else { "" };
        self.note =
            Some(format!("A cell shows {what} over {} × {} places{left_out}.", self.bin[0], self.bin[1]));
    }
}

/// Only the least gets the faintest glyph.
fn amount(share: f64) -> Shade {
    let glyph = RAMP[((share * (RAMP.len() - 1) as f64).ceil() as usize).min(RAMP.len() - 1)];
    Shade { colour: Colour::amount((share * SHADES).round() / SHADES), glyph, number: None }
}

/// Even the least stands out from [`ABSENT`], on a dark screen too.
fn presence(share: f64) -> Shade {
    let blue =
        Colour([0x5f, 0xaf, 0xff]).mixed(Colour([0x00, 0x5f, 0xd7]), (share * SHADES).round() / SHADES);
    Shade { colour: blue, ..amount(share.max(f64::MIN_POSITIVE)) }
}

fn kinds(labels: &[String], beside_numbers: bool) -> Vec<Shade> {
    let is_outcomes = labels.iter().all(|label| ["\"P\"", "\"N\"", "\"D\""].contains(&label.as_str()));
    let is_partizan = !is_outcomes && labels.iter().all(|label| WINNERS.iter().any(|(own, ..)| own == label));
    let is_truths = labels.iter().all(|label| label == "true" || label == "false");
    let look = |(index, label): (usize, &String)| match label.as_str() {
        _ if is_partizan && let Some(&(_, colour, glyph)) = WINNERS.iter().find(|own| own.0 == label) => {
            (colour, glyph)
        }
        "inf" if beside_numbers => (PALE, '∞'),
        "true" | "\"P\"" if is_outcomes || is_truths => (BLUE, '█'),
        "false" | "\"N\"" if is_outcomes || is_truths => (PALE, FAINT),
        _ if is_outcomes => (ORANGE, '▒'),
        _ => (KINDS[index % KINDS.len()], char::from(b'A' + (index % 26) as u8)),
    };
    labels.iter().enumerate().map(look).map(|(colour, glyph)| Shade { colour, glyph, number: None }).collect()
}
