//! What people write out of habit from other languages, and what Kalmar writes instead.
//!
//! The habits are rows in three text files, which [`table`] reads. A statement with a mistake is
//! rewritten by one row after another. The first row names the mistake, and the last text is
//! offered if it parses. Nothing here changes what a program means: it has been refused already.

mod numbers;
mod pattern;
mod table;

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use self::pattern::{Phrase, folded};
use self::table::{FORMS, Row, SLIPS, WORDS};
use super::{TokenKind, excerpt, parse};
use crate::diagnostic::{Fault, SourceId, Span};

/// Longer statements are not rewritten.
const MAX_BYTES: usize = 4000;
const MAX_STEPS: usize = 30;
/// Of a longer statement, only the part that changes is offered.
const MAX_OFFER: usize = 150;

/// The names that have a meaning where a statement stands.
#[derive(Default)]
pub struct Glossary<'a> {
    values: FxHashSet<&'a str>,
    callables: FxHashSet<&'a str>,
    /// The callables, by their names without capitals and underscores.
    spellings: FxHashMap<String, &'a str>,
    /// What may follow a `.`.
    pub fields: FxHashSet<&'a str>,
}

impl<'a> Glossary<'a> {
    /// Adds a name, unless it is hidden by one added before.
    pub fn add(&mut self, name: &'a str, is_callable: bool) {
        if self.knows(name) {
            return;
        }
        if is_callable {
            self.callables.insert(name);
            self.spellings.entry(folded(name)).or_insert(name);
        } else {
            self.values.insert(name);
        }
    }

    fn knows(&self, name: &str) -> bool {
        self.values.contains(name) || self.callables.contains(name)
    }
}

/// One habit in a text.
struct Step {
    message: String,
    /// For when there is no corrected text to offer.
    advice: Option<String>,
    place: Range<usize>,
    /// The bytes that it covers, and what stands for them in Kalmar.
    bytes: Range<usize>,
    replacement: Option<String>,
}

impl Step {
    fn applied(&self, text: &str) -> Option<String> {
        let (before, new, after) =
            (&text[..self.bytes.start], self.replacement.as_ref()?, &text[self.bytes.end..]);
        // A replacement asks for a space at either end by having one.
        let before = if new.starts_with(' ') { before.trim_end_matches(' ') } else { before };
        let after = if new.ends_with(' ') { after.trim_start_matches(' ') } else { after };
        Some(format!("{before}{new}{after}").trim().to_owned())
    }

    /// Whether any trouble that is left lies past the change.
    fn mends_its_part(&self, text: &str) -> bool {
        let unchanged = text.len() - self.bytes.end;
        self.applied(text).is_some_and(|new| trouble(&new).is_some_and(|at| at + unchanged > new.len()))
    }

    /// The hint that shows this change alone.
    fn offer(&self, text: &str) -> Option<String> {
        let (old, new) = (excerpt(&text[self.bytes.clone()]), excerpt(self.replacement.as_ref()?));
        Some(if new.is_empty() { format!("remove `{old}`") } else { format!("write `{new}` for `{old}`") })
    }
}

/// The habit behind the trouble at `place` in `statement`, and all that it accounts for.
pub fn explain(source: &str, statement: Span, place: Span, glossary: &Glossary) -> Option<(Fault, Span)> {
    let text = source.get(statement.bytes()).filter(|text| text.len() <= MAX_BYTES)?;
    let at = place.start.checked_sub(statement.start)? as usize;
    let (phrase, parses) = (Phrase::new(text, glossary), trouble(text).is_none());
    let mender = Mender { glossary, steps: Cell::new(MAX_STEPS) };
    let habit = if parses { foreign_word(&phrase, Some(at)) } else { foreign_form(&phrase, at) };
    let (first, mended) = match habit {
        Some(first) => {
            // A guess across lines would join what were statements.
            let slips = if text.contains('\n') { &[] } else { &SLIPS[..] };
            let mended = first.applied(text).and_then(|text| mender.mend(text, slips));
            (first, mended)
        }
        None if parses => return None,
        None => mender.slip(&phrase, at, &SLIPS).map(|(first, mended)| (first, Some(mended)))?,
    };
    let hint = match mended {
        Some(Mended::Text(new)) => offer(&new).or_else(|| first.offer(text)),
        Some(Mended::Advice(advice)) => Some(advice),
        None => first.advice.clone().or_else(|| first.offer(text).filter(|_| first.mends_its_part(text))),
    }?;
    let span = |bytes: Range<usize>| {
        statement.source.span(statement.start as usize + bytes.start..statement.start as usize + bytes.end)
    };
    let first_line = text[first.place.clone()].lines().next().unwrap_or_default();
    let label = if first.replacement.is_some() { "change this" } else { "not in Kalmar" };
    let fault = Fault::new(first.message).at(span(first.place.start..first.place.start + first_line.len()));
    Some((fault.label(label).hint(hint), span(first.bytes)))
}

/// The hint that shows a whole corrected statement, if that is short.
fn offer(text: &str) -> Option<String> {
    let line = if text.contains('\n') { excerpt(text) } else { text.to_owned() };
    match text.len() {
        1..=MAX_OFFER if trouble(&line).is_none() => Some(format!("write `{line}`")),
        1..=MAX_OFFER => Some(format!("write\n{text}")),
        _ => None,
    }
}

struct Mender<'a> {
    glossary: &'a Glossary<'a>,
    /// How many more texts may be tried.
    steps: Cell<usize>,
}

enum Mended {
    Text(String),
    /// It came down to a word that Kalmar has nothing for.
    Advice(String),
}

impl Mender<'_> {
    /// The text with every habit rewritten, if that parses.
    fn mend(&self, mut text: String, slips: &[Row]) -> Option<Mended> {
        while text.len() <= 2 * MAX_BYTES {
            self.steps.set(self.steps.get().checked_sub(1)?);
            let phrase = Phrase::new(&text, self.glossary);
            let step = match trouble(&text) {
                Some(at) => match foreign_sign(&phrase).or_else(|| foreign_form(&phrase, at)) {
                    Some(step) => step,
                    None => return Some(self.slip(&phrase, at, slips)?.1),
                },
                None => match foreign_word(&phrase, None) {
                    Some(step) if step.replacement.is_some() => step,
                    Some(step) => return step.advice.map(Mended::Advice),
                    None if phrase.calls_a_stranger() => return None,
                    None => return Some(Mended::Text(text)),
                },
            };
            text = step.applied(&text)?;
        }
        None
    }

    /// The slip that mends the text. It may recur, but with two kinds of guess anything would parse.
    fn slip(&self, phrase: &Phrase, at: usize, slips: &[Row]) -> Option<(Step, Mended)> {
        let left = |text: &str, at: usize| text.len().saturating_sub(at);
        slips.chunks(1).find_map(|only| {
            let step = only[0].step(phrase, Some(at), false)?;
            let new = step.applied(phrase.text)?;
            let gets_further = trouble(&new).is_none_or(|to| left(&new, to) < left(phrase.text, at));
            Some((step, gets_further.then(|| self.mend(new, only))??))
        })
    }
}

/// Where the text stops being Kalmar. It may be the head of a definition, up to its `{`.
fn trouble(text: &str) -> Option<usize> {
    let whole = if text.ends_with('{') { format!("{text}}}") } else { text.to_owned() };
    let places = parse(&whole, SourceId::PRELUDE).faults.into_iter().filter_map(|fault| fault.place());
    places.map(|place| place.start as usize).min()
}

/// The habit that keeps a text from parsing at the byte `at`.
fn foreign_form(phrase: &Phrase, at: usize) -> Option<Step> {
    let row = FORMS.iter().chain(&*WORDS).find_map(|row| row.step(phrase, Some(at), false));
    row.or_else(|| numbers::step(phrase.tokens.iter().find(|token| token.bytes().contains(&at))?))
}

/// The first sign that Kalmar spells otherwise. With those gone, the forms around them can be seen.
fn foreign_sign(phrase: &Phrase) -> Option<Step> {
    let sign = phrase.tokens.iter().find(|token| token.kind == TokenKind::Unknown)?;
    FORMS
        .iter()
        .filter_map(|row| row.step(phrase, Some(sign.start()), false))
        .find(|step| step.replacement.is_some())
}

/// In a text that parses, another language's word at the byte `at`, or anywhere.
fn foreign_word(phrase: &Phrase, at: Option<usize>) -> Option<Step> {
    WORDS.iter().find_map(|row| row.step(phrase, at, true))
}
