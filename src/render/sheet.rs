//! Rows and columns in the formats of other programs. In each, a user's text stays text.

use std::borrow::Borrow;

use super::latex::{formula, latex};
use crate::diagnostic::{Fault, Result, printable};
use crate::theory::exact::Whole;

/// TeX's greatest length is that of some 1,100 rows in a font of 12 points, and it has memory for 40,000 cells.
const MOST_ROWS: usize = 1000;
const MOST_CELLS: usize = 30_000;
/// The rows of a page, and its columns besides the first.
const PAGE: [usize; 2] = [36, 10];
/// TeX reads no line of over 200,000 bytes.
const LONGEST_LINE: usize = 190_000;

/// Rows of cells under a heading.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sheet {
    /// The heading. That of a grid holds numbers.
    pub columns: Vec<Cell>,
    /// Each has a cell for each column.
    pub rows: Vec<Vec<Cell>>,
}

/// What a [`Sheet`] holds in one place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cell {
    /// A whole number that fits in 64 bits. A column with any kind of number is set flush right.
    Number(i64),
    /// Any other whole number, in decimal.
    BigNumber(String),
    /// A number that is not whole, such as `-7/2`.
    Fraction(String),
    /// An infinite Grundy value with its exits, such as `∞(1, 2)`. For programs it is `inf`.
    Infinite(String),
    /// The value of a partizan game that is no number.
    Form {
        /// For people: in the textbook's notation, and cut short if it is long.
        compact: String,
        /// For programs: the same, as far as a spreadsheet's cell holds it. `value` reads it.
        text: String,
    },
    /// Anything else, as it is shown.
    Text(String),
    /// A figure that takes too long, or does not exist: `?` for people, and empty for programs.
    LeftOut,
}

impl Cell {
    pub(crate) fn is_number(&self) -> bool {
        !matches!(self, Self::Text(_) | Self::LeftOut)
    }

    pub(crate) fn spelled(&self, escape: fn(&str) -> String) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::BigNumber(source) | Self::Fraction(source) | Self::Infinite(source) => source.clone(),
            Self::Text(text) | Self::Form { compact: text, .. } => escape(text),
            Self::LeftOut => "?".to_owned(),
        }
    }
}

impl From<i64> for Cell {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// CSV or TSV.
pub fn separated(rows: impl IntoIterator<Item: IntoIterator<Item: Borrow<Cell>>>, delimiter: u8) -> String {
    // A row that starts with a bare `#` would be read as a comment.
    let mut writer =
        csv::WriterBuilder::new().delimiter(delimiter).comment(Some(b'#')).flexible(true).from_writer(vec![]);
    for row in rows {
        let cells = row.into_iter().map(|cell| match cell.borrow() {
            Cell::LeftOut => String::new(),
            Cell::Infinite(_) => "inf".to_owned(),
            // A spreadsheet would make a date of it.
            Cell::Fraction(source) => format!("'{source}"),
            Cell::Form { text, .. } => unlike_formula(text),
            cell => cell.spelled(unlike_formula),
        });
        writer.write_record(cells).expect("memory takes any record");
    }
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}

impl Sheet {
    pub(crate) fn markdown(&self) -> String {
        let mut lines: Vec<_> = self
            .lines(|cell| cell.spelled(markdown))
            .map(|line| format!("| {} |\n", line.join(" | ")))
            .collect();
        lines.insert(1, format!("|{}\n", self.alignments(" ---: |", " --- |")));
        lines.concat()
    }

    /// A `tabular` that needs no package. One that is too large for TeX is cut into pages, each with the heading and
    /// the first column.
    pub(crate) fn tex(&self) -> Result<String> {
        let (width, alignments) = (self.columns.len(), self.alignments("r", "l"));
        if self.rows.len() <= MOST_ROWS && self.rows.len() * width <= MOST_CELLS {
            return self.tabular(&self.rows, &Vec::from_iter(0..width), &alignments);
        }
        let mut pages = vec![];
        for start in (1..width.max(2)).step_by(PAGE[1]) {
            let columns: Vec<_> = [0].into_iter().chain(start..width.min(start + PAGE[1])).collect();
            for rows in self.rows.chunks(PAGE[0]) {
                pages.push(self.tabular(rows, &columns, &alignments)?);
            }
        }
        Ok(pages.join("\n"))
    }

    fn tabular(&self, rows: &[Vec<Cell>], columns: &[usize], alignments: &str) -> Result<String> {
        let spell = |cell: &Cell| match cell {
            Cell::Text(text) | Cell::Infinite(text) => latex(text),
            Cell::Form { compact, .. } => formula(compact),
            cell if cell.spelled(printable).starts_with('-') => Ok(format!("${}$", cell.spelled(printable))),
            cell => Ok(cell.spelled(printable)),
        };
        let line = |row: &Vec<Cell>| {
            let cells = columns.iter().filter_map(|&column| row.get(column)).map(spell);
            let line = cells.collect::<Result<Vec<_>>>()?.join(" & ") + " \\\\\n";
            let too_long = || Fault::new("a row is too long for TeX to read").hint("save it as `.csv`");
            if line.len() <= LONGEST_LINE { Ok(line) } else { Err(too_long()) }
        };
        let alignments: String = columns.iter().map(|&column| &alignments[column..=column]).collect();
        let (head, body) = (line(&self.columns)?, rows.iter().map(line).collect::<Result<String>>()?);
        Ok(format!("\\begin{{tabular}}{{{alignments}}}\n{head}\\hline\n{body}\\end{{tabular}}\n"))
    }

    /// An OEIS b-file, if the rows are pairs of numbers whose first counts up by one.
    pub(crate) fn b_file(&self) -> Option<String> {
        let (mut text, mut next) = (String::new(), None);
        for row in &self.rows {
            let whole = |cell: &Cell| {
                matches!(cell, Cell::Number(_) | Cell::BigNumber(_)).then(|| cell.spelled(printable))
            };
            let [index, value] = &row[..] else { return None };
            let (index, value) = (whole(index)?.parse::<Whole>().ok()?, whole(value)?);
            if next.replace(&index + 1).is_some_and(|next: Whole| next != index) {
                return None;
            }
            text += &format!("{index} {value}\n");
        }
        Some(text)
    }

    /// The heading and then each row.
    fn lines(&self, spell: fn(&Cell) -> String) -> impl Iterator<Item = Vec<String>> {
        [&self.columns].into_iter().chain(&self.rows).map(move |row| row.iter().map(spell).collect())
    }

    fn alignments(&self, numbers: &str, texts: &str) -> String {
        let has_number =
            |column: usize| self.rows.iter().any(|row| row.get(column).is_some_and(Cell::is_number));
        (0..self.columns.len()).map(|column| if has_number(column) { numbers } else { texts }).collect()
    }
}

/// A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe leads it.
fn unlike_formula(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

pub(super) fn markdown(text: &str) -> String {
    let escape = |letter| match letter {
        '\n' => "<br>".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    printable(text).chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sheet(rows: &[(i64, Cell)]) -> Sheet {
        let rows = rows.iter().map(|(n, value)| vec![Cell::Number(*n), value.clone()]).collect();
        Sheet { columns: vec!["n".into(), "-f(n)".into()], rows }
    }

    #[test]
    fn a_spreadsheet_gets_no_formula() {
        let sheet = sheet(&[(-1, "=1+1".into()), (0, " @x".into()), (1, "a,\"b\"\tc".into())]);
        let lines = || [&sheet.columns].into_iter().chain(&sheet.rows);
        assert_eq!(separated(lines(), b','), "n,'-f(n)\n-1,'=1+1\n0,' @x\n1,\"a,\"\"b\"\"\tc\"\n");
        assert_eq!(separated(lines(), b'\t'), "n\t'-f(n)\n-1\t'=1+1\n0\t' @x\n1\t\"a,\"\"b\"\"\tc\"\n");
    }

    #[test]
    fn text_is_no_markup() {
        let sheet = sheet(&[(-1, "a|*b*<i>\n\\x{%".into())]);
        let row = r"| -1 | a\|\*b\*&lt;i&gt;<br>\\x{% |";
        assert_eq!(sheet.markdown(), format!("| n | -f(n) |\n| ---: | --- |\n{row}\n"));
        let row = r"$-1$ & a$|${*}b{*}$<$i$>$ \textbackslash{}x\{\% \\";
        let lines = [r"\begin{tabular}{rl}", r"n & {-}f(n) \\", r"\hline", row, r"\end{tabular}", ""];
        assert_eq!(sheet.tex().unwrap(), lines.join("\n"));
    }

    #[test]
    fn a_b_file_is_numbers_without_gaps() {
        assert_eq!(sheet(&[(3, 7.into()), (4, (-2).into())]).b_file().unwrap(), "3 7\n4 -2\n");
        assert_eq!(sheet(&[(3, 7.into()), (5, 2.into())]).b_file(), None);
        assert_eq!(sheet(&[(3, "P".into())]).b_file(), None);
    }
}
