//! Replies and failures, with places as JavaScript counts them: in units of UTF-16.

use std::ops::Range;

use kalmar::{Cause, Diagnostic, Location, Problem};
use serde::Serialize;
use serde_json::{Value, json};

pub type Reply = Result<Value, Failure>;

/// What becomes an `EngineError`.
#[derive(Serialize)]
pub struct Failure {
    message: String,
    cause: &'static str,
    problems: Vec<Value>,
    /// As a terminal shows it, with the lines of source.
    text: String,
}

/// Gives the newest text of a name.
pub type Texts<'a> = &'a dyn Fn(&str) -> Option<String>;

impl Failure {
    pub fn error(message: impl Into<String>) -> Self {
        Diagnostic::error(message, None).into()
    }

    /// With offsets for the places that lie in these texts.
    pub fn placed(diagnostic: &Diagnostic, texts: Texts) -> Self {
        let cause = match diagnostic.cause() {
            Cause::Check => "check",
            Cause::Limit => "limit",
            Cause::Interrupted => "stopped",
            _ => "error",
        };
        let problems = diagnostic.problems().iter().map(|own| problem(own, texts)).collect();
        let text = without_options(&diagnostic.to_string());
        Self { message: diagnostic.message().to_owned(), cause, problems, text }
    }
}

/// Its places have lines and columns, but no offsets.
impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::placed(&diagnostic, &|_| None)
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::error(format!("the engine cannot read the request: {error}"))
    }
}

pub fn problem(Problem { message, spans, notes, hint, fix, .. }: &Problem, texts: Texts) -> Value {
    let spans = spans.iter().map(|label| {
        let mut span = place(&label.location, texts);
        [span["line"], span["column"]] = label.start.map(Value::from);
        span["text"] = json!(label.text);
        span
    });
    let fix = fix.as_ref().map(|fix| {
        let mut edit = place(&fix.location, texts);
        edit["insert"] = json!(fix.replacement);
        edit
    });
    let (spans, hint) = (Value::from_iter(spans), hint.as_deref().map(without_options));
    json!({ "message": message, "spans": spans, "notes": notes, "hint": hint, "fix": fix })
}

/// A page has settings where the command has options.
fn without_options(hint: &str) -> String {
    hint.replace("raise --timeout", "raise the time limit")
        .replace("raise --max-memory", "raise the memory limit")
}

/// `{source, range}`. The range is null if the text is not at hand.
pub fn place(Location { source, age, bytes, .. }: &Location, texts: Texts) -> Value {
    let text = texts(source).filter(|text| *age == 0 && text.get(bytes.clone()).is_some());
    json!({ "source": source, "range": text.map(|text| range(&text, bytes)) })
}

/// `{from, to}`.
pub fn range(text: &str, bytes: &Range<usize>) -> Value {
    let from = units(&text[..bytes.start]);
    json!({ "from": from, "to": from + units(&text[bytes.clone()]) })
}

pub fn units(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// The byte at which so many units end.
pub fn offset(text: &str, units: usize) -> usize {
    let mut passed = 0;
    let is_reached = |&(_, letter): &(usize, char)| {
        passed += letter.len_utf16();
        passed > units
    };
    text.char_indices().find(is_reached).map_or(text.len(), |(at, _)| at)
}
