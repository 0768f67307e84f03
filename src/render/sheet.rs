//! Rows and columns in the formats of other programs. In each, a user's text stays text.

use crate::diagnostic::printable;

#[derive(Debug)]
pub struct Sheet {
    /// The heading. That of a grid holds numbers.
    pub columns: Vec<Cell>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell {
    Number(i64),
    Text(String),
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

impl Sheet {
    pub fn csv(&self) -> String {
        self.separated(b',')
    }

    pub fn tsv(&self) -> String {
        self.separated(b'\t')
    }

    fn separated(&self, delimiter: u8) -> String {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(vec![]);
        self.lines(unlike_formula)
            .for_each(|line| writer.write_record(line).expect("memory takes any record"));
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    pub fn markdown(&self) -> String {
        let mut lines: Vec<_> =
            self.lines(markdown).map(|line| format!("| {} |\n", line.join(" | "))).collect();
        lines.insert(1, format!("|{}\n", self.alignments(" ---: |", " --- |")));
        lines.concat()
    }

    /// A `tabular` that needs no package.
    pub fn tex(&self) -> String {
        let minus = |cell: String| {
            if cell.starts_with('-') && cell.parse::<i64>().is_ok() { format!("${cell}$") } else { cell }
        };
        let line =
            |cells: Vec<String>| cells.into_iter().map(minus).collect::<Vec<_>>().join(" & ") + " \\\\\n";
        let mut lines: Vec<_> = self.lines(tex).map(line).collect();
        lines.insert(1, "\\hline\n".to_owned());
        format!("\\begin{{tabular}}{{{}}}\n{}\\end{{tabular}}\n", self.alignments("r", "l"), lines.concat())
    }

    /// An OEIS b-file, if the rows are pairs of numbers whose first counts up by one.
    pub fn b_file(&self) -> Option<String> {
        let (mut text, mut next) = (String::new(), None);
        for row in &self.rows {
            let [Cell::Number(index), Cell::Number(value)] = row[..] else { return None };
            if next.replace(i128::from(index) + 1).is_some_and(|next| next != index.into()) {
                return None;
            }
            text += &format!("{index} {value}\n");
        }
        Some(text)
    }

    /// The heading and then each row, with the texts escaped.
    fn lines(&self, escape: fn(&str) -> String) -> impl Iterator<Item = Vec<String>> {
        let cell = move |cell: &Cell| match cell {
            Cell::Number(number) => number.to_string(),
            Cell::Text(text) => escape(text),
        };
        [&self.columns].into_iter().chain(&self.rows).map(move |row| row.iter().map(cell).collect())
    }

    fn alignments(&self, numbers: &str, texts: &str) -> String {
        let has_number =
            |column| self.rows.iter().any(|row| matches!(row.get(column), Some(Cell::Number(_))));
        (0..self.columns.len()).map(|column| if has_number(column) { numbers } else { texts }).collect()
    }
}

/// A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe leads it.
fn unlike_formula(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

fn markdown(text: &str) -> String {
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

fn tex(text: &str) -> String {
    const SIGNS: [(char, &str); 20] = [
        ('<', "<"),
        ('>', ">"),
        ('|', "|"),
        ('≤', "\\le"),
        ('≥', "\\ge"),
        ('≠', "\\ne"),
        ('∞', "\\infty"),
        ('∈', "\\in"),
        ('×', "\\times"),
        ('−', "-"),
        ('∨', "\\vee"),
        ('∧', "\\wedge"),
        ('⊕', "\\oplus"),
        ('⊞', "[+]"),
        ('→', "\\to"),
        ('γ', "\\gamma"),
        ('α', "\\alpha"),
        ('β', "\\beta"),
        ('λ', "\\lambda"),
        ('π', "\\pi"),
    ];
    let escape = |letter: char| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '"' => "\\texttt{\\char34}".to_owned(),
        // After the `\\` that ends a row these would be read as its options, and the others make ligatures.
        '[' | ']' | '*' | '-' | '`' | '\'' => format!("{{{letter}}}"),
        _ if letter.is_control() => " ".to_owned(),
        _ => SIGNS
            .iter()
            .find(|(sign, _)| *sign == letter)
            .map_or(letter.into(), |(_, name)| format!("${name}$")),
    };
    text.chars().map(escape).collect()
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
        assert_eq!(sheet.csv(), "n,'-f(n)\n-1,'=1+1\n0,' @x\n1,\"a,\"\"b\"\"\tc\"\n");
        assert_eq!(sheet.tsv(), "n\t'-f(n)\n-1\t'=1+1\n0\t' @x\n1\t\"a,\"\"b\"\"\tc\"\n");
    }

    #[test]
    fn text_is_no_markup() {
        let sheet = sheet(&[(-1, "a|*b*<i>\n\\x{%".into())]);
        let row = r"| -1 | a\|\*b\*&lt;i&gt;<br>\\x{% |";
        assert_eq!(sheet.markdown(), format!("| n | -f(n) |\n| ---: | --- |\n{row}\n"));
        let row = r"$-1$ & a$|${*}b{*}$<$i$>$ \textbackslash{}x\{\% \\";
        let lines = [r"\begin{tabular}{rl}", r"n & {-}f(n) \\", r"\hline", row, r"\end{tabular}", ""];
        assert_eq!(sheet.tex(), lines.join("\n"));
    }

    #[test]
    fn a_b_file_is_numbers_without_gaps() {
        assert_eq!(sheet(&[(3, 7.into()), (4, (-2).into())]).b_file().unwrap(), "3 7\n4 -2\n");
        assert_eq!(sheet(&[(3, 7.into()), (5, 2.into())]).b_file(), None);
        assert_eq!(sheet(&[(3, "P".into())]).b_file(), None);
    }
}
