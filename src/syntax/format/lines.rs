//! The spaces within each line, and the places of comments.

use unicode_width::UnicodeWidthStr;

use super::indent::{Column, Indenter};
use super::roles::{Part, Role};
use crate::syntax::TokenKind;

const MAX_EMPTY_LINES: usize = 2;
const COMMENT_GAP: usize = 2;

#[derive(Default)]
struct Line<'a> {
    code: String,
    width: usize,
    /// One that follows code or goes on from such a one, with the column in which it stood.
    comment: Option<(usize, &'a str)>,
}

impl Line<'_> {
    fn push(&mut self, spaces: usize, text: &str) {
        self.code.extend(std::iter::repeat_n(' ', spaces));
        self.code += text;
        self.width += spaces + text.width();
    }

    fn column(&self) -> Option<usize> {
        self.comment.map(|(column, _)| column)
    }
}

pub fn laid_out(text: &str, parts: &[Part]) -> String {
    let (mut lines, mut indenter) = (Vec::<Line>::new(), Indenter::new());
    let (mut end, mut old) = (0, 0);
    let is_code = |part: &&Part| part.token.kind != TokenKind::Comment;
    let mut code = parts.iter().filter(is_code).peekable();
    for (at, part) in parts.iter().enumerate() {
        let (token, gap) = (part.token, &text[end..part.token.start()]);
        if token.starts_line {
            let breaks = if at == 0 { 1 } else { gap.matches('\n').count().min(1 + MAX_EMPTY_LINES) };
            lines.resize_with(lines.len() + breaks, Line::default);
        }
        old = if token.starts_line { token.indent.into() } else { old + gap.width() };
        let (line, above) = lines.split_last_mut().expect("the first token starts a line");
        if is_code(&part) {
            code.next();
            let spaces = match token.starts_line {
                true => indenter.of_code(part, old),
                false => is_spaced(parts, at, indenter.is_in_body()).into(),
            };
            indenter.pass(part, Column { old, new: line.width + spaces });
            line.push(spaces, token.text);
        } else if token.starts_line && above.last().and_then(Line::column) != Some(old) {
            line.push(indenter.of_comment(code.peek().copied(), old), token.text.trim_end());
        } else {
            line.comment = Some((old, token.text.trim_end()));
        }
        (end, old) = (token.end(), old + token.text.width());
    }
    joined(lines)
}

/// Whether a space goes before the token at this index, which does not start a line.
fn is_spaced(parts: &[Part], at: usize, is_in_body: bool) -> bool {
    let (last, part) = (&parts[at - 1], &parts[at]);
    let touches = |at: usize| parts[at - 1].token.end() == parts[at].token.start();
    let is_tight = |sign: usize| parts[sign].role == Role::Free && touches(sign) && touches(sign + 1);
    match (last.token.text, part.token.text) {
        (_, "," | ";" | ":") | ("{", "}") => false,
        _ if part.token.closes() || last.token.opens() => is_in_body,
        _ if matches!(part.role, Role::Suffix | Role::Joint) => false,
        _ if matches!(last.role, Role::Prefix | Role::Joint) => false,
        _ => !is_tight(at - 1) && !is_tight(at),
    }
}

/// Comments that stood in one column stay in one, which moves only to make room.
fn joined(mut lines: Vec<Line>) -> String {
    let mut text = String::new();
    for run in lines.chunk_by_mut(|a, b| a.column() == b.column()) {
        let least = run.iter().map(|line| line.width + COMMENT_GAP).max().unwrap_or(0);
        for line in run {
            if let Some((column, comment)) = line.comment {
                line.push(column.max(least) - line.width, comment);
            }
            text.extend([&line.code, "\n"]);
        }
    }
    text
}
