//! Faults as a caller gets them: as data, and drawn for a terminal.

use std::fmt;

use super::drawing::Drawing;
use super::words::shortened;
use super::{Cause, Fault, Location, Sources};

const MAX_PROBLEMS: usize = 20;

/// One or more problems, each with its place in the source and a hint. It displays without colour.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    cause: Cause,
    problems: Vec<Problem>,
    drawings: Vec<Drawing>,
    left_out: usize,
}

/// One thing that is wrong. Its words hold no control characters but line ends and tabs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is, and then the other places that bear on it. It is empty for a problem with no place.
    pub spans: Vec<Label>,
    /// What was going on, a line each: the position being solved, the values of clause variables.
    pub notes: Vec<String>,
    /// What to do about it.
    pub hint: Option<String>,
    /// The hint as an edit, where it is one sure replacement.
    pub fix: Option<Fix>,
}

/// A place that a [`Problem`] points at.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// The place.
    pub location: Location,
    /// The line on which it starts, and the character in that line, both counted from 1.
    pub start: [usize; 2],
    /// A few words to show beside it.
    pub text: Option<String>,
}

/// An edit that removes a [`Problem`]. The fixes of two problems in one statement may overlap.
///
/// ```
/// let mut text = String::from("grundy(kayels(5))");
/// let mistake = kalmar::Session::builder().build().run("input", &text).unwrap_err();
/// let fix = mistake.problems()[0].fix.clone().unwrap();
/// text.replace_range(fix.location.bytes, &fix.replacement);
/// assert_eq!(text, "grundy(kayles(5))");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// What is replaced.
    pub location: Location,
    /// What takes its place, with the line ends of the source.
    pub replacement: String,
}

impl Diagnostic {
    pub(crate) fn new(faults: impl IntoIterator<Item = Fault>, sources: &Sources) -> Self {
        let mut faults = faults.into_iter().peekable();
        let cause = faults.peek().map_or(Cause::Error, Fault::cause);
        let both = |fault: Fault| (Problem::new(&fault, sources), Drawing::new(&fault.0, sources));
        let (problems, drawings) = faults.by_ref().take(MAX_PROBLEMS).map(both).unzip();
        Self { cause, problems, drawings, left_out: faults.count() }
    }

    /// An error of a front end's own, such as a file that it cannot read, to show like any other.
    pub fn error(message: impl Into<String>, hint: Option<&str>) -> Self {
        Self::new([hint.into_iter().fold(Fault::new(message), Fault::hint)], &Sources::default())
    }

    /// What kind of trouble this is.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// The first problem in one line, without its place.
    pub fn message(&self) -> &str {
        self.problems.first().map_or("", |problem| &problem.message)
    }

    /// The problems as data: at least one, and at most the first twenty.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Every problem with its source line, for a terminal.
    pub fn render(&self, colour: bool) -> String {
        let mut text = String::new();
        self.drawings.iter().for_each(|drawing| drawing.draw(&mut text, colour));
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

impl Problem {
    pub(crate) fn new(Fault(details): &Fault, sources: &Sources) -> Self {
        let words: Vec<_> =
            [&details.message].into_iter().chain(&details.notes).map(|words| shortened(words)).collect();
        let mut lines = words.iter().flat_map(|words| words.split('\n')).map(str::to_owned);
        let label = |span, text: Option<&str>| Label {
            location: sources.locate(span),
            start: [sources.line(span), sources.column(span)],
            text: text.map(shortened),
        };
        let place = details.place.map(|place| label(place, details.label.as_deref()));
        let others = details.others.iter().filter(|(span, _)| place.is_some() && !span.in_prelude());
        let others: Vec<_> = others.map(|(span, text)| label(*span, Some(text))).collect();
        Self {
            message: lines.next().unwrap_or_default(),
            spans: place.into_iter().chain(others).collect(),
            notes: lines.collect(),
            hint: details.hint.as_deref().map(shortened),
            fix: details.fix.as_ref().map(|(span, replacement)| Fix {
                location: sources.locate(*span),
                replacement: replacement.replace('\n', sources.line_end(span.source)),
            }),
        }
    }
}
