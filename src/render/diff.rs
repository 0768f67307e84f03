//! Two sequences side by side, and a map of where two tables differ.

use unicode_width::UnicodeWidthStr;

use super::colour::{BLUE, GREY, ORANGE, Paint, VERMILION};
use super::table::flush_right;
use super::words::{COLUMNS, clipped, flowed};

pub const SIDES: [&str; 2] = ["A", "B"];
/// The most cells that a map has across, and up.
pub const MAP: [usize; 2] = [25, 21];

/// The most strips that a pair of sequences takes.
const STRIPS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    GoodInA,
    GoodInB,
    Differs,
    BothGood,
    Same,
}

pub fn tag(side: usize, paint: Paint) -> String {
    tinted(SIDES[side], side, paint)
}

fn tinted(text: &str, side: usize, paint: Paint) -> String {
    paint.ink(text, [BLUE, ORANGE][side])
}

/// A term is its index, its two values, and whether they differ. `more` says whether there are terms
/// before these, and after.
pub fn sequences(
    title: &str,
    variable: &str,
    terms: &[([String; 3], bool)],
    more: [bool; 2],

    paint: Paint,
) -> String {
    let variable = clipped(variable, 12);
    let margin = 2 + variable.width();
    let width_of = |terms: &[([String; 3], bool)]| {
        1 + terms.iter().flat_map(|(cells, _)| cells).map(|cell| cell.width()).max().unwrap_or(0)
    };
    let fitting = (1..=terms.len()).take_while(|&count| {
        margin + 5 + count * width_of(&terms[..terms.len().min(count * STRIPS)]) <= COLUMNS
    });
    let fitting = fitting.last().unwrap_or(1);
    let mut shown = &terms[..terms.len().min(fitting * STRIPS)];
    let last = shown.iter().rposition(|(_, differs)| *differs).unwrap_or(0);
    shown = &shown[..shown.len().min((last / fitting + 1) * fitting)];
    let (width, mut lines) = (width_of(shown), vec![paint.bold(title)]);
    for (index, strip) in shown.chunks(fitting).enumerate() {
        let before = if more[0] && index == 0 { " …" } else { "  " };
        let is_last = (index + 1) * fitting >= shown.len();
        let after = if is_last && (more[1] || shown.len() < terms.len()) { " …" } else { "" };
        let row = |row: usize| {
            let cell = |(cells, differs): &([String; 3], bool)| match flush_right(
                &clipped(&cells[row], width),
                width,
            ) {
                cell if *differs && row > 0 => tinted(&cell, row - 1, paint),
                cell => cell,
            };
            strip.iter().map(cell).collect::<String>()
        };
        lines.push(format!("  {variable}{before}{}{after}", row(0)));
        lines.extend(
            (0..2).map(|side| format!("{}{}  {}", " ".repeat(margin - 1), tag(side, paint), row(side + 1))),
        );
        let marks: String =
            strip.iter().map(|(_, differs)| flush_right(if *differs { "^" } else { "" }, width)).collect();
        lines.push(format!("{:margin$}  {marks}", "").trim_end().to_owned());
    }
    lines.join("\n").trim_end().to_owned()
}

/// The first variable runs right and the second up, as in a table.
pub fn map(
    title: &str,
    names: [&str; 2],
    [across, up]: [&[i64]; 2],
    mark: impl Fn([i64; 2]) -> Option<Mark>,
    is_outcome: bool,
    paint: Paint,
) -> String {
    let glyph = |mark| match mark {
        Mark::GoodInA => tag(0, paint),
        Mark::GoodInB => tag(1, paint),
        Mark::Differs => paint.ink("×", VERMILION),
        Mark::BothGood => "=".to_owned(),
        Mark::Same => paint.ink("·", GREY),
    };
    let names = names.map(|name| clipped(name, 8));
    let margin = 2 + up.iter().map(|y| y.to_string().len()).fold(names[1].width(), usize::max);
    let (mut lines, mut used) = (vec![paint.bold(title), flush_right(&names[1], margin)], vec![]);
    for &y in up.iter().rev() {
        let marks: Vec<_> = across.iter().map(|&x| mark([x, y])).collect();
        used.extend(marks.iter().flatten().copied());
        let cells: String =
            marks.into_iter().map(|mark| format!(" {}", mark.map_or(" ".to_owned(), glyph))).collect();
        lines.push(format!("{y:margin$} │{cells}").trim_end().to_owned());
    }
    // A label starts under its column, and they stand far enough apart to be read.
    let longest = across.iter().map(|x| x.to_string().len()).max().unwrap_or(1);
    let step = if longest == 1 { 1 } else { (longest / 2 + 1).max(4) };
    let is_tick = |index: usize| index.is_multiple_of(step);
    let rule: String = (0..across.len()).map(|index| if is_tick(index) { "─┬" } else { "──" }).collect();
    let labels: String = across.iter().step_by(step).map(|x| format!("{x:<0$}", 2 * step)).collect();
    lines.push(format!("{:margin$} └{rule} {}", "", names[0]));
    lines.push(format!("{:margin$}   {}", "", labels.trim_end()));
    used.sort_unstable();
    used.dedup();
    let meaning = |mark| match mark {
        Mark::GoodInA => "good only in A",
        Mark::GoodInB => "good only in B",
        Mark::BothGood => "good in both",
        Mark::Differs if is_outcome => "a draw in one",
        Mark::Same if is_outcome => "good in neither",
        Mark::Differs => "differ",
        Mark::Same => "the same",
    };
    lines.push(flowed("  ", used.into_iter().map(|mark| format!("{} {}  ", glyph(mark), meaning(mark)))));
    lines.join("\n")
}
