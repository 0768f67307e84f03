//! Fitting text into a picture or a terminal.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::diagnostic::printable;

pub const COLUMNS: usize = 80;

/// The text on one line, without control characters, and cut to a width.
pub fn clipped(text: &str, width: usize) -> String {
    let text = printable(text).split(['\n', '\t']).map(str::trim).collect::<Vec<_>>().join(" ");
    if text.width() <= width {
        return text;
    }
    let mut used = 0;
    let fits = |letter: &char| {
        used += letter.width().unwrap_or(0);
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// The items after a lead, separated by spaces, on lines that fit the terminal. They may be in colour.
pub fn flowed(lead: &str, items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let indent = shown_width(lead);
    let (mut text, mut column) = (lead.to_owned(), indent);
    for item in items {
        let width = shown_width(item.as_ref());
        if column > indent && column + 1 + width > COLUMNS {
            text.truncate(text.trim_end().len());
            text += &format!("\n{:indent$}", "");
            column = indent;
        } else if column > indent {
            text.push(' ');
            column += 1;
        }
        text += item.as_ref();
        column += width;
    }
    text.trim_end().to_owned()
}

/// Source after a lead, broken only where it still reads the same: outside texts, and never before an operator.
pub fn flowed_source(lead: &str, source: &str) -> String {
    let (mut words, mut is_in_text) = (Vec::<String>::new(), false);
    for word in source.split(' ') {
        match words.last_mut() {
            Some(last) if is_in_text || ["+", "++", "-", "^", "v"].contains(&word) => {
                last.extend([" ", word])
            }
            _ => words.push(word.to_owned()),
        }
        is_in_text ^= word.matches('"').count() % 2 == 1;
    }
    flowed(lead, words)
}

/// A move after a lead. If it is too long for a line, its arrow starts the next, just left of the indent.
pub fn flowed_move(lead: &str, change: &str) -> String {
    let indent = shown_width(lead);
    match change.split_once(" → ") {
        Some((from, to)) if indent + change.width() > COLUMNS => {
            format!("{}\n{}", flowed_source(lead, from), flowed_source(&format!("{:>indent$}", "→ "), to))
        }
        _ => flowed_source(lead, change),
    }
}

/// A line of a report: a label, and words that flow beside it.
pub fn labelled(label: &str, text: &str) -> String {
    labelled_items(label, printable(text).split(' '))
}

pub fn labelled_items(label: &str, items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    flowed(&format!("  {label:<11} "), items)
}

pub fn paragraph(text: &str) -> String {
    flowed("", text.split(' '))
}

fn shown_width(text: &str) -> usize {
    let mut parts = text.split('\x1b');
    let first = parts.next().unwrap_or_default().width();
    first + parts.map(|part| part.split_once('m').map_or(0, |(_, shown)| shown.width())).sum::<usize>()
}

/// Text as the content of an XML element or attribute.
pub fn xml(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
