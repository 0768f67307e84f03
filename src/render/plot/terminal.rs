//! A plot in characters.

use unicode_width::UnicodeWidthStr;

use super::Plot;
use super::axis::Scale;
use super::heat::{FAINT, Heat, RAMP, Shade};
use super::marks::GLYPHS;
use super::scatter::Scatter;
use crate::render::colour::{BLUE, GREY, INK, KINDS, PALE, Paint};
use crate::render::styled::{Flow, Styled};
use crate::render::words::{clipped, padded};

const SCATTER_ROWS: usize = 20;
/// A heat map of more rows than this is averaged into half as many.
const HEAT_ROWS: usize = 72;
/// The numbers beside the rows are cut short before they leave the plot less room than this.
const LEAST_ROOM: usize = 8;
/// Where points of several series fall on one character.
const SEVERAL: char = '*';
/// The bit of each dot of a Braille character, by column and then by row from the top.
pub const BRAILLE: [[u32; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];

pub fn terminal(plot: &Plot, paint: Paint) -> String {
    let title = (!plot.title.is_empty()).then(|| paint.bold(&Flow::wrapped(&plot.title, paint)));
    let mut lines = Vec::from_iter(title);
    lines.extend(if plot.variables.len() == 1 { scatter(plot, paint) } else { heat_map(plot, paint) });
    lines.join("\n")
}

fn scatter(plot: &Plot, paint: Paint) -> Vec<String> {
    let scatter = Scatter::new(plot);
    let (across, up) = (&scatter.across, &scatter.up);
    let rows = up.places().min(SCATTER_ROWS as u128) as usize;
    let has_own_rows = rows as u128 == up.places();
    let ticks = scatter.ticks(if has_own_rows { rows } else { rows / 2 });
    let margin =
        ticks.iter().map(|(_, text)| text.width()).max().unwrap_or(0).min(paint.columns - LEAST_ROOM);
    let room = paint.columns - margin - 3;
    // Where every value can have a character to itself, a round dot is easier to read than Braille.
    let is_sparse = across.places() <= room as u128;
    let gap = if is_sparse { (room / across.places() as usize).min(4) } else { 1 };
    let columns = if is_sparse { (across.places() as usize - 1) * gap + 1 } else { room };
    let right =
        |x| if is_sparse { 2 * gap * across.place(x) as usize } else { scaled(across, x, 2 * columns) };
    let down = |y| match has_own_rows {
        true => 4 * (rows - 1 - up.place(y) as usize) + 1,
        false => 4 * rows - 1 - scaled(up, y, 4 * rows),
    };
    // For each character, its Braille dots and a bit for each series in it.
    let mut dots = vec![vec![(0, 0u8); columns]; rows];
    for ([x, y], series) in scatter.points().map(|([x, y], series)| ([right(x), down(y)], series)) {
        let (bits, members) = &mut dots[y / 4][x / 2];
        (*bits, *members) = (*bits | BRAILLE[x % 2][y % 4], *members | 1 << series);
    }
    let glyph = |&(bits, _): &(u32, u8)| match bits {
        0 => ' ',
        _ if is_sparse => '●',
        _ => char::from_u32(0x2800 + bits).unwrap_or('?'),
    };
    let rows = dots.iter().map(|row| match plot.legend[..] {
        [] => paint.ink(row.iter().map(glyph).collect::<String>().trim_end(), BLUE),
        _ => row.iter().map(|&(_, members)| mark(members)).collect::<Styled>().trimmed().painted(paint),
    });
    let ticks = ticks.into_iter().map(|(y, text)| (down(y) / 4, text));
    let mut lines = Vec::from_iter(plot.quantity.iter().map(|name| upright_name(name, margin, paint)));
    lines.extend(framed(rows.collect(), ticks, margin));
    lines.extend(footing(across, |x| right(x) / 2, columns, margin, &plot.variables[0], paint));
    if !plot.legend.is_empty() {
        let keys =
            plot.legend.iter().enumerate().map(|(series, name)| mark(1 << series).then(format!(" {name} ")));
        let is_shared = dots.iter().flatten().any(|(_, members)| members.count_ones() > 1);
        let keys = keys.chain(is_shared.then(|| format!("{SEVERAL} several").into()));
        lines.push(Flow::new(" ".repeat(margin + 2), keys).painted(paint));
    }
    lines.extend(scatter.note().as_deref().map(|note| Flow::wrapped(note, paint)));
    lines
}

/// The mark of the series that have these bits. Ink would not show on a dark screen.
fn mark(members: u8) -> Styled {
    let series = members.trailing_zeros() as usize;
    match members.count_ones() {
        0 => " ".into(),
        1 if KINDS[series] == INK => GLYPHS[series].into(),
        1 => Styled::ink(GLYPHS[series], KINDS[series]),
        _ => SEVERAL.into(),
    }
}

fn upright_name(name: &str, margin: usize, paint: Paint) -> String {
    Flow::prose(" ".repeat(margin + 1), name).painted(paint)
}

fn scaled(axis: &Scale, value: i64, count: usize) -> usize {
    (axis.share(value) * (count - 1) as f64).round() as usize
}

fn heat_map(plot: &Plot, paint: Paint) -> Vec<String> {
    let axes = Heat::axes(plot);
    let margin = axes[1].digits().min(paint.columns - LEAST_ROOM);
    let room = paint.columns - margin - 3;
    let is_exact = axes[0].places() <= room as u128 && axes[1].places() <= HEAT_ROWS as u128;
    let heat = Heat::new(
        plot,
        axes,
        if is_exact || paint.colour { [room, HEAT_ROWS] } else { [room / 2, HEAT_ROWS / 2] },
    );
    // Two characters make a square cell, and so does half of one.
    let square = if 2 * heat.columns <= room { 2 } else { 1 };
    let longest = heat.cells.iter().filter_map(|cell| Some((*cell)?.number?.to_string().len())).max();
    let spelled = longest.map(|longest| longest + 1).filter(|width| width * heat.columns <= room);
    let width = spelled.unwrap_or(square);
    let is_black_and_white =
        heat.bar.is_none() && heat.keys.iter().all(|(shade, _)| ['█', FAINT].contains(&shade.glyph));
    let stacked = if width == 1 && (paint.colour || is_black_and_white) { 2 } else { 1 };
    let lines: Vec<_> = heat.cells.chunks(heat.columns).collect();
    let rows = lines.rchunks(stacked).rev().map(|pair| {
        let cell = |x: usize| match pair {
            _ if spelled.is_some() => in_figures(pair[0][x], width, paint),
            _ if stacked == 1 => whole(pair[0][x], width, paint).painted(paint),
            [upper, lower] => halves(upper[x], lower[x], paint),
            _ => halves(None, pair[0][x], paint),
        };
        (0..heat.columns).map(cell).collect::<String>().trim_end().to_owned()
    });
    let rows: Vec<_> = rows.collect();
    let count = rows.len();
    let ticks = heat.axes[1].ticks(if count <= 12 { count } else { count / 2 }).into_iter();
    let ticks = ticks.map(|y| (count - 1 - (heat.rows - 1 - heat.line(1, y)) / stacked, y.to_string()));
    let mut lines = vec![upright_name(&plot.variables[1], margin, paint)];
    lines.extend(framed(rows, ticks, margin));
    lines.extend(footing(
        &heat.axes[0],
        |x| heat.line(0, x) * width + width.saturating_sub(2),
        heat.columns * width,
        margin,
        &plot.variables[0],
        paint,
    ));
    if spelled.is_none() || !plot.labels.is_empty() {
        lines.push(legend(&heat, stacked == 2, spelled.is_some(), margin, paint));
    }
    lines.extend(heat.note.as_deref().map(|note| Flow::wrapped(note, paint)));
    lines
}

fn in_figures(shade: Option<Shade>, width: usize, paint: Paint) -> String {
    let Some(Shade { colour, glyph, number }) = shade else { return " ".repeat(width) };
    let text = number.map_or(glyph.to_string(), |number| number.to_string());
    paint.on(&format!("{text:>0$} ", width - 1), colour.contrast(), colour)
}

fn whole(shade: Option<Shade>, width: usize, paint: Paint) -> Styled {
    let Some(Shade { colour, glyph, .. }) = shade else { return " ".repeat(width).into() };
    match glyph {
        FAINT if colour == PALE => Styled::ink(padded("·", width), GREY),
        _ if RAMP.contains(&glyph) && paint.colour => Styled::ink("█".repeat(width), colour),
        _ if RAMP[1..].contains(&glyph) => glyph.to_string().repeat(width).into(),
        _ => Styled::on(padded(&glyph.to_string(), width), colour.contrast(), colour),
    }
}

fn halves(upper: Option<Shade>, lower: Option<Shade>, paint: Paint) -> String {
    let shown = |shade: Option<Shade>| shade.filter(|shade| !is_background(shade)).map(|shade| shade.colour);
    match (shown(upper), shown(lower)) {
        (None, None) => " ".to_owned(),
        (Some(upper), None) => paint.ink("▀", upper),
        (None, Some(lower)) => paint.ink("▄", lower),
        (Some(upper), Some(lower)) if upper == lower => paint.ink("█", upper),
        (Some(upper), Some(lower)) => paint.on("▀", upper, lower),
    }
}

fn legend(heat: &Heat, is_stacked: bool, is_spelled: bool, margin: usize, paint: Paint) -> String {
    let bar = heat.bar.iter().filter(|_| !is_spelled).map(|[least, greatest]| {
        let steps = if paint.colour { 16 } else { RAMP.len() };
        let bar: Styled = (0..steps)
            .map(|step| whole(Some((heat.ramp)(step as f64 / (steps - 1) as f64)), 1, paint))
            .collect();
        Styled::from(format!("{least} ")).then(bar).then(format!(" {greatest} "))
    });
    let key = |(shade, text): &(Shade, String)| match is_stacked {
        true if is_background(shade) => format!("blank {text} ").into(),
        true => Styled::ink("█", shade.colour).then(format!(" {text} ")),
        false if shade.glyph.to_string() == *text => whole(Some(*shade), 1, paint),
        false => whole(Some(*shade), 1, paint).then(format!(" {text} ")),
    };
    let keys = heat.keys.iter().filter(|(shade, _)| !is_spelled || shade.number.is_none());
    Flow::new(" ".repeat(margin + 2), bar.chain(keys.map(key))).painted(paint)
}

fn is_background(shade: &Shade) -> bool {
    shade.glyph == FAINT && shade.colour == PALE
}

/// The rows behind the upright axis, whose ticks are given by row.
fn framed(rows: Vec<String>, ticks: impl Iterator<Item = (usize, String)>, margin: usize) -> Vec<String> {
    let mut labels = vec![None; rows.len()];
    ticks.for_each(|(row, text)| labels[row] = Some(clipped(&text, margin)));
    let line = |(row, label): (String, Option<String>)| match label {
        Some(text) => format!("{}{text} ┤{row}", " ".repeat(margin - text.width())),
        None => format!("{} │{row}", " ".repeat(margin)),
    };
    rows.into_iter().zip(labels).map(line).collect()
}

/// The level axis, its numbers, and its name.
fn footing(
    axis: &Scale,
    column: impl Fn(i64) -> usize,
    columns: usize,
    margin: usize,
    name: &str,
    paint: Paint,
) -> [String; 2] {
    let (mut rule, mut numbers) = (vec!['─'; columns], String::new());
    for tick in axis.ticks(columns / (axis.digits() + 2) + 1) {
        let text = tick.to_string();
        let start = (margin + 2 + column(tick))
            .saturating_sub((text.len() - 1) / 2)
            .min(paint.columns.saturating_sub(text.len()));
        if numbers.is_empty() || start > numbers.len() {
            rule[column(tick)] = '┬';
            numbers = padded(&numbers, start) + &text;
        }
    }
    let rule = format!("{} └{}", " ".repeat(margin), String::from_iter(rule));
    if rule.width() + 1 + name.width() <= paint.columns {
        return [format!("{rule} {name}"), numbers];
    }
    let indent = (margin + 2 + columns.saturating_sub(name.width()) / 2)
        .min(paint.columns.saturating_sub(name.width()));
    [rule, format!("{numbers}\n{}", Flow::prose(" ".repeat(indent), name).painted(paint))]
}
