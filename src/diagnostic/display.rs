//! Faults as the user sees them, drawn by miette.

use std::fmt;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode,
    SourceSpan, SpanContents,
};

use super::{Cause, Fault, Sources, Span};

/// Of a longer line, only a margin on each side of the place is shown.
const MAX_LINE: usize = 240;
const MARGIN: usize = 30;
/// How much of a long place, and of a long message, is shown.
const MAX_PLACE: usize = 400;
const MAX_WORDS: usize = 1500;
const MAX_PROBLEMS: usize = 20;

/// One or more problems, each with its place in the source and a hint. It displays without colour.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    cause: Cause,
    problems: Vec<Problem>,
    left_out: usize,
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn new(faults: impl IntoIterator<Item = Fault>, sources: &Sources) -> Self {
        let mut faults = faults.into_iter().peekable();
        let cause = faults.peek().map_or(Cause::Error, Fault::cause);
        let problems = faults.by_ref().take(MAX_PROBLEMS).map(|fault| Problem::new(fault, sources)).collect();
        Self { cause, problems, left_out: faults.count() }
    }

    /// What kind of trouble this is.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// The first problem in one line, without its place.
    pub fn message(&self) -> &str {
        self.problems.first().map_or("", |problem| &problem.message)
    }

    /// Every problem with its source line, for a terminal.
    pub fn render(&self, colour: bool) -> String {
        let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_context_lines(0);
        let mut text = String::new();
        for problem in &self.problems {
            if handler.render_report(&mut text, problem).is_err() {
                text += &format!("{problem}\n");
            }
        }
        if self.left_out > 0 {
            text += &format!("  and at least {} more\n", self.left_out);
        }
        text.trim_end().to_owned()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}

/// The text with each control character, but for line ends, replaced by a visible sign.
pub fn printable(text: &str) -> String {
    text.chars().map(visible).collect()
}

fn visible(letter: char) -> char {
    match letter {
        '\n' | '\t' => letter,
        '\0'..='\x1f' => char::from_u32(0x2400 + letter as u32).unwrap_or('\u{fffd}'),
        '\x7f'..='\u{9f}'
        | '\u{61c}'
        | '\u{200e}'
        | '\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ => letter,
    }
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_WORDS) {
        Some((cut, _)) => printable(&text[..cut]) + "…",
        None => printable(text),
    }
}

#[derive(Clone, Debug)]
struct Problem {
    message: String,
    help: Option<String>,
    excerpt: Option<Excerpt>,
}

impl Problem {
    fn new(fault: Fault, sources: &Sources) -> Self {
        let details = *fault.0;
        let mut notes = details.notes;
        let mut excerpt = details.place.map(|place| Excerpt::around(place, details.label, sources));
        for (span, label) in details.others {
            if !excerpt.as_mut().is_some_and(|excerpt| excerpt.mark(span, Some(label.clone()), sources)) {
                let (name, line) = (sources.name(span.source), sources.line(span));
                notes.extend((!span.in_prelude()).then(|| format!("{name}:{line}: {label}")));
            }
        }
        let lines = std::iter::once(&details.message).chain(&notes).map(|line| shortened(line));
        Self {
            message: lines.collect::<Vec<_>>().join("\n"),
            help: details.hint.map(|hint| shortened(&hint)),
            excerpt,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}

impl miette::Diagnostic for Problem {
    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.excerpt.as_ref().map(|excerpt| excerpt as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.excerpt.as_ref().map(|excerpt| Box::new(excerpt.labels.iter().cloned()) as _)
    }
}

/// The lines around a place, clipped: miette cannot draw very long ones.
#[derive(Clone, Debug)]
struct Excerpt {
    name: String,
    text: String,
    /// The bytes of `text` before what is shown of the source.
    lead: usize,
    shown: Span,
    /// Where the place is in the whole source, from 0, in lines and characters.
    line: usize,
    column: usize,
    labels: Vec<LabeledSpan>,
}

impl Excerpt {
    fn around(place: Span, label: Option<String>, sources: &Sources) -> Self {
        let whole = sources.text(place.source);
        // A place past the last line is shown at the end of that line.
        let start = whole.floor_char_boundary((place.start as usize).min(whole.trim_end().len()));
        let end = whole.floor_char_boundary((place.end as usize).clamp(start, start + MAX_PLACE));
        let line_start = whole[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = whole[end..].find('\n').map_or(whole.len(), |at| end + at);
        let margin = if line_end - line_start > MAX_LINE { MARGIN } else { MAX_LINE };
        let from = whole.floor_char_boundary(line_start.max(start.saturating_sub(margin)));
        let to = whole.floor_char_boundary(line_end.min(end + margin));
        let (head, tail) = (if from > line_start { "…" } else { "" }, if to < line_end { "…" } else { "" });
        let mut excerpt = Self {
            name: printable(sources.name(place.source)),
            text: format!("{head}{}{tail}\n", printable(&whole[from..to])),
            lead: head.len(),
            shown: place.source.span(from..to),
            line: sources.line(place.source.span(start..end)) - 1,
            column: whole[line_start..start].chars().count(),
            labels: vec![],
        };
        excerpt.mark(place.source.span(start..end), label, sources);
        excerpt
    }

    /// Adds a label, if its span is in view.
    fn mark(&mut self, span: Span, label: Option<String>, sources: &Sources) -> bool {
        let in_view =
            span.source == self.shown.source && self.shown.start <= span.start && span.end <= self.shown.end;
        if in_view {
            let offset = |end| self.lead + printable(sources.snippet(Span { end, ..self.shown })).len();
            let label = label.map(|label| shortened(&label));
            self.labels.push(LabeledSpan::new_with_span(label, offset(span.start)..offset(span.end)));
        }
        in_view
    }
}

impl SourceCode for Excerpt {
    fn read_span(
        &self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'_> + '_>, MietteError> {
        let (name, whole, lines) =
            (self.name.clone(), (0..self.text.len()).into(), self.text.lines().count());
        Ok(Box::new(MietteSpanContents::new_named(
            name,
            self.text.as_bytes(),
            whole,
            self.line,
            self.column,
            lines,
        )))
    }
}
