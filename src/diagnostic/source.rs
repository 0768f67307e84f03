//! The texts that a session has read, and places in them.

use std::ops::Range;
use std::sync::Arc;

use super::{Fault, Result};

/// The largest source that is read.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceId(u32);

/// A run of bytes in one source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub source: SourceId,
    pub start: u32,
    pub end: u32,
}

impl SourceId {
    /// The built-in library. An error there is shown at the user's call instead.
    pub const PRELUDE: Self = Self(0);

    pub fn span(self, bytes: Range<usize>) -> Span {
        Span { source: self, start: bytes.start as u32, end: bytes.end as u32 }
    }
}

impl Span {
    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn in_prelude(self) -> bool {
        self.source == SourceId::PRELUDE
    }
}

#[derive(Clone, Debug)]
pub struct Sources {
    named: Vec<(Arc<str>, Arc<str>)>,
}

impl Default for Sources {
    fn default() -> Self {
        Self::with_prelude("")
    }
}

impl Sources {
    pub fn with_prelude(text: &str) -> Self {
        Self { named: vec![("built-in".into(), text.into())] }
    }

    /// Adds a text, without its byte-order mark and DOS's end mark, and with every line end made `\n`.
    /// Spans refer to that form, which [`Self::text`] returns.
    pub fn add(&mut self, name: &str, text: &str) -> Result<SourceId> {
        check_size(name, text.len())?;
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).trim_end_matches('\x1a');
        let text = text.replace("\r\n", "\n").replace(['\r', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
        self.named.push((name.into(), text.into()));
        Ok(SourceId(self.named.len() as u32 - 1))
    }

    pub fn name(&self, source: SourceId) -> &str {
        &self.named[source.0 as usize].0
    }

    pub fn text(&self, source: SourceId) -> &Arc<str> {
        &self.named[source.0 as usize].1
    }

    pub fn snippet(&self, span: Span) -> &str {
        self.text(span.source).get(span.bytes()).unwrap_or("")
    }

    /// The snippet with each run of white space made one space.
    pub fn one_line(&self, span: Span) -> String {
        self.snippet(span).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The line on which the span starts, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        let before = self.text(span.source).bytes().take(span.start as usize);
        1 + before.filter(|&byte| byte == b'\n').count()
    }
}

/// Reads a file's bytes as UTF-8, as UTF-16 after a byte-order mark, or else as Windows-1252.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String> {
    check_size(name, bytes.len())?;
    let guess = if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let (text, encoding, malformed) = guess.decode(bytes);
    if text.contains('\0') {
        let fault = Fault::new(format!("{name} is not a text file: it holds zero bytes"));
        return Err(fault.hint("save it as UTF-8; UTF-16 is read only with a byte-order mark"));
    }
    let controls = text.chars().filter(|letter| letter.is_control() && !letter.is_whitespace()).count();
    if controls > 16.max(text.len() / 50) {
        let fault = Fault::new(format!("{name} is not a text file: it holds {controls} control characters"));
        return Err(fault.hint("save it as plain text, in UTF-8"));
    }
    if malformed {
        let fault = Fault::new(format!("{name} is marked as {}, but is not valid in it", encoding.name()));
        return Err(fault.hint("save it again as UTF-8"));
    }
    Ok(text.into_owned())
}

fn check_size(name: &str, bytes: usize) -> Result<()> {
    if bytes <= MAX_SOURCE_BYTES {
        return Ok(());
    }
    let fault = Fault::new(format!("{name} is too large: the limit is {} MiB", MAX_SOURCE_BYTES >> 20));
    Err(fault.hint("split it into several files"))
}
