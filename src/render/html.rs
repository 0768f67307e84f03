//! Blocks as a part of a web page. It has no script, no id and no link, and a user's text stays text.

use std::fmt::Write;

use super::colour::{Colour, GREY, INK, KINDS, PALE, WHITE};
use super::document::Block;
use super::sheet::{Cell, Sheet};
use super::styled::{Flow, Stretch, Styled};
use super::table::Grid;
use super::words::{clipped, xml};

/// The style sheet for [`Answer::html`](crate::Answer::html). It takes its colours from the page's text, light or dark.
pub const HTML_STYLE: &str = include_str!("html.css");

/// How many of a large table's first and last rows are shown, and of its columns.
const ROWS: [usize; 2] = [80, 20];
const COLUMNS: [usize; 2] = [60, 10];
const CELL_WIDTH: usize = 200;
/// Of one block's text.
const MOST_BYTES: usize = 100_000;
/// The classes of [`KINDS`] but the last, which is the page's own colour.
const INKS: [&str; 7] = ["blue", "orange", "green", "purple", "sky", "vermilion", "yellow"];

pub fn html(blocks: &[Block]) -> String {
    let mut page = String::from("<div class=\"kalmar\">\n");
    for line in blocks.chunk_by(|a, b| [a, b].contains(&&Block::Joint)) {
        let parts: String = line.iter().map(block).collect();
        page += &if line.len() > 1 { format!("<div class=\"kalmar-joined\">{parts}</div>") } else { parts };
        page.push('\n');
    }
    page + "</div>\n"
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(words) => flow(" kalmar-heading", words),
        Block::Paragraph(words) => flow("", words),
        Block::Quote(words) => flow(" kalmar-quote", words),
        // A line break just after the tag is dropped, so the text's own first one stays.
        Block::Verbatim(text) => format!("<pre>\n{}</pre>", styled(&text.0)),
        Block::Table(sheet) | Block::Tables(sheet, _) => table(sheet, None),
        Block::Grid(grid) => table(&grid.sheet, Some(grid)),
        Block::Picture(picture) | Block::Boards(_, picture) => {
            let class = if picture.is_position() { " kalmar-board" } else { "" };
            // Two pictures on one page would share the ids of their bricks.
            format!(
                "<div class=\"kalmar-picture{class}\">{}</div>",
                picture.svg().replace("<g id=\"", "<g data-id=\"")
            )
        }
        Block::Gap => "<div class=\"kalmar-gap\"></div>".to_owned(),
        Block::Joint => String::new(),
    }
}

fn flow(class: &str, Flow { lead, words }: &Flow) -> String {
    let space = Styled::from(" ");
    let words = styled(words.iter().flat_map(|word| space.0.iter().chain(&word.0)).skip(1));
    format!(
        "<div class=\"kalmar-line{class}\"><span class=\"kalmar-lead\">{}</span><span>{words}</span></div>",
        styled(&lead.0)
    )
}

fn styled<'a>(stretches: impl IntoIterator<Item = &'a Stretch>) -> String {
    let (mut out, mut room) = (String::new(), MOST_BYTES);
    for Stretch { text, ink, ground } in stretches {
        let shown = xml(&text[..text.floor_char_boundary(room)]);
        _ = match (*ink, *ground) {
            (Some(ink), Some(ground)) => {
                write!(out, "<span style=\"color:{ink};background:{ground}\">{shown}</span>")
            }
            (None | Some(INK | WHITE), _) => out.write_str(&shown),
            (Some(ink), None) => write!(out, "<span {}>{shown}</span>", inked(ink)),
        };
        let Some(left) = room.checked_sub(text.len()) else {
            return out + "<span class=\"kalmar-faint\">… the rest is left out</span>";
        };
        room = left;
    }
    out
}

fn inked(ink: Colour) -> String {
    match KINDS.into_iter().zip(INKS).find(|kind| kind.0 == ink) {
        Some((_, name)) => format!("class=\"kalmar-ink kalmar-{name}\""),
        None if [GREY, PALE].contains(&ink) => "class=\"kalmar-faint\"".to_owned(),
        None => format!("class=\"kalmar-ink\" style=\"--kalmar-ink:{ink}\""),
    }
}

/// The places that are shown, with `None` for those between that are not.
fn shown(count: usize, [first, last]: [usize; 2]) -> Vec<Option<usize>> {
    if count <= first + last + 2 {
        return (0..count).map(Some).collect();
    }
    (0..first).map(Some).chain([None]).chain((count - last..count).map(Some)).collect()
}

fn table(sheet: &Sheet, grid: Option<&Grid>) -> String {
    let (rows, columns) = (shown(sheet.rows.len(), ROWS), shown(sheet.columns.len(), COLUMNS));
    let is_text = |column: &Option<usize>| {
        grid.is_none()
            && column.is_some_and(|at| !rows.iter().flatten().any(|&row| sheet.rows[row][at].is_number()))
    };
    let classes =
        Vec::from_iter(columns.iter().map(|own| if is_text(own) { " class=\"kalmar-text\"" } else { "" }));
    let line = |cells: Option<&Vec<Cell>>, is_heading: bool| {
        let cell = |(column, class): (&Option<usize>, &&str)| {
            let tag = if is_heading || grid.is_some() && *column == Some(0) { "th" } else { "td" };
            let text = match cells.zip(*column) {
                Some((cells, column)) => xml(&clipped(&cells[column].spelled(str::to_owned), CELL_WIDTH)),
                None => "…".to_owned(),
            };
            format!("<{tag}{class}>{text}</{tag}>")
        };
        format!("<tr>{}</tr>\n", columns.iter().zip(&classes).map(cell).collect::<String>())
    };
    let heading = line(Some(&sheet.columns), true);
    let body: String = rows.iter().map(|row| line(row.map(|row| &sheet.rows[row]), false)).collect();
    let parts = match grid {
        Some(Grid { downward: false, .. }) => format!("<tbody>\n{body}</tbody><tfoot>{heading}</tfoot>"),
        _ => format!("<thead>{heading}</thead><tbody>\n{body}</tbody>"),
    };
    let title = grid.map(|grid| &grid.title).filter(|title| !title.is_empty());
    let title =
        title.map(|title| format!("<div class=\"kalmar-heading\">{}</div>", xml(title))).unwrap_or_default();
    let mut out = format!("{title}<div class=\"kalmar-table\"><table>{parts}</table></div>");
    if rows.contains(&None) || columns.contains(&None) {
        let (rows, columns) = (sheet.rows.len(), sheet.columns.len() - usize::from(grid.is_some()));
        _ = write!(
            out,
            "<div class=\"kalmar-faint\">{rows} × {columns} cells, of which the middle is left out</div>"
        );
    }
    out
}
