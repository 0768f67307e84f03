//! Text to syntax tree.
//!
//! [`tokens`] scans the text, [`layout`] cuts it into statements, pest parses each of them, and
//! [`statements`], [`expressions`] and [`operators`] build the tree. Where pest fails, [`mistakes`]
//! says why, and [`habits`] looks for another language behind it.

mod clauses;
mod commas;
mod expressions;
mod format;
mod forms;
pub mod habits;
mod layout;
mod mistakes;
mod operators;
mod statements;
mod tokens;
pub mod tree;

pub use clauses::parse_clauses;
pub use format::formatted;
pub use layout::is_incomplete;
pub use statements::{help_above, parse, parse_expression, parse_within};
pub use tokens::{BODY_WORDS, RESERVED, TokenKind, tokens};

/// How many words, numbers and signs a source may have, which bounds the time and memory to read it.
pub const MAX_TOKENS: usize = 2_000_000;
/// How long a list of parameters may be. Arguments are matched to them one by one.
pub const MAX_PARAMETERS: usize = 1000;
/// How many brackets and unfinished `if`s may be open at once.
pub const MAX_NESTING: usize = 200;
/// How deep a tree may be, so that every walk over one has room on the stack.
pub const MAX_DEPTH: usize = 5000;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/kalmar.pest"]
struct KalmarGrammar;

/// The source of a text. What no quotes can hold is joined on, as `chr(34)`.
pub fn quoted(text: &str) -> String {
    const UNQUOTABLE: [char; 8] = ['"', '\n', '\r', '\u{85}', '\u{2028}', '\u{2029}', '\0', '\u{ffff}'];
    if !text.contains(UNQUOTABLE) {
        return format!("\"{text}\"");
    }
    let mut parts = vec![];
    for part in text.split_inclusive(UNQUOTABLE) {
        let plain = part.trim_end_matches(UNQUOTABLE);
        parts.extend((!plain.is_empty()).then(|| quoted(plain)));
        parts.extend(part[plain.len()..].chars().map(|letter| format!("chr({})", letter as u32)));
    }
    parts.join(" ++ ")
}

/// Source as a hint quotes it: on one line, without comments, and with the middle of a long one left out.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 160;
    if text.len() > LONGEST {
        let head = &text[..text.floor_char_boundary(LONGEST / 3)];
        let tail = &text[text.floor_char_boundary(text.len() - LONGEST / 3)..];
        return format!("{} … {}", excerpt(head), excerpt(tail));
    }
    let (mut line, mut end) = (String::new(), 0);
    for token in tokens::code(text) {
        if token.start() > end && !line.is_empty() {
            line.push(' ');
        }
        line += token.text;
        end = token.end();
    }
    line
}
