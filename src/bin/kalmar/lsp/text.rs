//! A text with the editor's positions: lines that end in `\n`, `\r\n` or `\r`, and columns of UTF-16.

use std::ops;

use lsp_types::{Position, Range};
use ropey::Rope;

/// A copy is cheap.
#[derive(Clone)]
pub struct Text(Rope);

impl Text {
    pub fn new(text: &str) -> Self {
        Self(Rope::from_str(text))
    }

    pub fn string(&self) -> String {
        String::from(&self.0)
    }

    pub fn replace(&mut self, range: Range, new: &str) {
        let [start, end] = [range.start, range.end].map(|position| self.character(position));
        self.0.remove(start.min(end)..start.max(end));
        self.0.insert(start.min(end), new);
    }

    pub fn offset(&self, position: Position) -> usize {
        self.0.char_to_byte(self.character(position))
    }

    pub fn position(&self, offset: usize) -> Position {
        let character = self.0.byte_to_char(offset.min(self.0.len_bytes()));
        let line = self.0.char_to_line(character);
        let column = self.0.char_to_utf16_cu(character) - self.0.char_to_utf16_cu(self.0.line_to_char(line));
        Position { line: line as u32, character: column as u32 }
    }

    pub fn range(&self, bytes: &ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    /// A position past the end of its line, or of the text, is that end.
    fn character(&self, Position { line, character }: Position) -> usize {
        let Some(text) = self.0.get_line(line as usize) else { return self.0.len_chars() };
        let end =
            text.chars_at(text.len_chars()).reversed().take_while(|own| matches!(own, '\n' | '\r')).count();
        let column = text.utf16_cu_to_char((character as usize).min(text.len_utf16_cu() - end));
        self.0.line_to_char(line as usize) + column
    }
}
