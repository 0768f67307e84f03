//! The texts that a session has read.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::{Fault, Result, SourceId, Span};

/// The largest source that is read.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;

/// What a line may end with. `\r\n` is tried before `\r`.
pub const LINE_ENDS: [&str; 6] = ["\n", "\r\n", "\r", "\u{85}", "\u{2028}", "\u{2029}"];

/// A run of bytes in a text as it was given, with its own line ends and any byte-order mark.
///
/// In a file that is not valid UTF-8, it counts the bytes of the decoded text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The name under which the text was given, or the path of a used file.
    pub source: String,
    /// How many texts have been given under that name since: 0 in the newest, 1 in the one before it.
    pub age: usize,
    /// It starts and ends between two characters, and may be empty.
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Sources {
    named: Vec<Stored>,
}

#[derive(Clone, Debug)]
struct Stored {
    name: Arc<str>,
    text: Arc<str>,
    /// For each byte of the given text that `text` lacks, the offset in `text` that follows it.
    dropped: Arc<[u32]>,
    /// How the first line of the given text ends.
    line_end: &'static str,
}

impl Stored {
    fn new(name: &str, given: &str) -> Self {
        let unmarked = given.strip_prefix('\u{feff}').unwrap_or(given);
        let (mut dropped, mut line_end) = (vec![0; given.len() - unmarked.len()], None);
        let (mut text, mut rest) = (String::with_capacity(given.len()), unmarked.trim_end_matches('\x1a'));
        while let Some(at) = rest.find(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']) {
            let end = LINE_ENDS.into_iter().find(|end| rest[at..].starts_with(end)).unwrap_or("\n");
            text.extend([&rest[..at], "\n"]);
            dropped.resize(dropped.len() + end.len() - 1, text.len() as u32);
            (rest, line_end) = (&rest[at + end.len()..], line_end.or(Some(end)));
        }
        Self {
            name: name.into(),
            text: (text + rest).into(),
            dropped: dropped.into(),
            line_end: line_end.unwrap_or("\n"),
        }
    }
}

impl Default for Sources {
    fn default() -> Self {
        Self::with_prelude("")
    }
}

impl Sources {
    pub fn with_prelude(text: &str) -> Self {
        Self { named: vec![Stored::new("built-in", text)] }
    }

    /// Adds a text, without its byte-order mark and DOS's end mark, and with every line end made `\n`.
    /// Spans refer to that form, which [`Self::text`] returns.
    pub fn add(&mut self, name: &str, text: &str) -> Result<SourceId> {
        check_size(name, text.len())?;
        self.named.push(Stored::new(name, text));
        Ok(self.newest())
    }

    pub fn newest(&self) -> SourceId {
        SourceId(self.named.len() as u32 - 1)
    }

    /// The first source of this name among those that were added after `earlier`.
    pub fn find_after(&self, earlier: SourceId, name: &str) -> Option<SourceId> {
        (earlier.0 + 1..=self.newest().0).map(SourceId).find(|&source| self.name(source) == name)
    }

    pub fn name(&self, source: SourceId) -> &str {
        &self.named[source.0 as usize].name
    }

    /// The name of the file that this source means by `path`.
    pub fn beside(&self, source: SourceId, path: &str) -> String {
        beside(self.name(source), path)
    }

    pub fn text(&self, source: SourceId) -> &Arc<str> {
        &self.named[source.0 as usize].text
    }

    /// The bytes of the text as it was given that the span stands for.
    pub fn given_bytes(&self, span: Span) -> Range<usize> {
        let Stored { text, dropped, .. } = &self.named[span.source.0 as usize];
        let given = |offset: u32| {
            let offset = text.floor_char_boundary(offset as usize);
            offset + dropped.partition_point(|&next| next as usize <= offset)
        };
        given(span.start)..given(span.end.max(span.start))
    }

    pub fn locate(&self, span: Span) -> Location {
        let (name, later) = (self.name(span.source), self.named.iter().skip(span.source.0 as usize + 1));
        let age = later.filter(|stored| *stored.name == *name).count();
        Location { source: name.to_owned(), age, bytes: self.given_bytes(span) }
    }

    pub fn line_end(&self, source: SourceId) -> &str {
        self.named[source.0 as usize].line_end
    }

    pub fn snippet(&self, span: Span) -> &str {
        self.text(span.source).get(span.bytes()).unwrap_or("")
    }

    /// The snippet with each run of white space made one space.
    pub fn one_line(&self, span: Span) -> String {
        self.snippet(span).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The character of its line at which the span starts, counted from 1.
    pub(super) fn column(&self, span: Span) -> usize {
        let text = self.text(span.source);
        1 + text[..text.floor_char_boundary(span.start as usize)]
            .chars()
            .rev()
            .take_while(|&own| own != '\n')
            .count()
    }

    /// The line on which the span starts, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        let before = self.text(span.source).bytes().take(span.start as usize);
        1 + before.filter(|&byte| byte == b'\n').count()
    }
}

/// The name of the file that the source of this name means by `path`.
pub fn beside(source: &str, path: &str) -> String {
    Path::new(source).parent().unwrap_or(Path::new("")).join(path).to_string_lossy().into_owned()
}

/// The text of a source, unless it is too large.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String> {
    check_size(name, bytes.len()).map(|()| decoded(bytes))
}

/// Reads a file's bytes as UTF-8, or as its byte-order mark says. What is not valid becomes U+FFFF,
/// which is no character. It does no harm in a comment, and `check_decoded` refuses it anywhere else.
pub fn decoded(bytes: &[u8]) -> String {
    // The mark stays in the text, so that locations count it.
    let encoding = encoding_rs::Encoding::for_bom(bytes).map_or(encoding_rs::UTF_8, |(encoding, _)| encoding);
    let (text, is_malformed) = encoding.decode_without_bom_handling(bytes);
    if is_malformed { text.replace('\u{fffd}', "\u{ffff}") } else { text.into_owned() }
}

/// Refuses a word, sign or text that was not saved as UTF-8.
pub fn check_decoded(token: &str, span: Span) -> Result<()> {
    let Some((at, mark)) = token.match_indices(['\u{ffff}', '\0']).next() else { return Ok(()) };
    let (message, hint) = match mark {
        "\0" => ("a source holds no zero bytes", "save the file as UTF-8; UTF-16 needs a byte-order mark"),
        _ => ("these bytes are not UTF-8", "save the file as UTF-8"),
    };
    let start = span.start as usize + at;
    Err(Fault::new(message).at(span.source.span(start..start + mark.len())).label("not text").hint(hint))
}

/// A name in the form in which names are compared: Unicode's composed one, NFC.
pub fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}

fn check_size(name: &str, bytes: usize) -> Result<()> {
    if bytes <= MAX_SOURCE_BYTES {
        return Ok(());
    }
    let fault = Fault::new(format!("{name} is too large: the limit is {} MiB", MAX_SOURCE_BYTES >> 20));
    Err(fault.hint("split it into several files"))
}
