//! What people write out of habit from other languages, and what Kalmar writes instead.
//!
//! Most habits are rows in three text files, which [`table`] reads. A statement with a mistake is
//! rewritten by one row after another. The first row names the mistake, and the last text is
//! offered if it parses and its [`calls`] fit.
//! Nothing here changes what a program means: it has been refused already.

mod arrows;
mod calls;
mod glossary;
mod habit;
mod numbers;
mod pattern;
mod table;

use std::cell::Cell;
use std::ops::Range;

pub use self::glossary::{Glossary, Usage};
use self::habit::{Habit, MAX_BYTES, trouble};
use self::pattern::Phrase;
use self::table::{FORMS, HabitRow, SLIPS, WORDS};
use super::{TokenKind, excerpt};
use crate::diagnostic::{Fault, Span};

const MAX_STEPS: usize = 30;
/// Of a longer statement, only the part that changes is offered.
const MAX_OFFER: usize = 150;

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
    let (hint, new) = match mended {
        Some(Mended::Text(new)) => (offer(&new).or_else(|| first.offer(text))?, Some(new)),
        Some(Mended::Advice(advice)) => (advice, None),
        None => match first.advice.clone() {
            Some(advice) => (advice, None),
            None => (first.offer(text).filter(|_| first.mends_its_part(text))?, first.applied(text)),
        },
    };
    let (changed, new) = new.as_deref().map(|new| difference(text, new)).unzip();
    let span = |bytes: Range<usize>| {
        statement.source.span(statement.start as usize + bytes.start..statement.start as usize + bytes.end)
    };
    let first_line = text[first.place.clone()].lines().next().unwrap_or_default();
    let label = if first.replacement.is_some() { "change this" } else { "not in Kalmar" };
    let fault = Fault::new(first.message).at(span(first.place.start..first.place.start + first_line.len()));
    Some((fault.label(label).hint(hint).fix(span(changed.unwrap_or_default()), new), span(first.bytes)))
}

/// The bytes of `old` between what the two texts share at their ends, and what `new` has there.
fn difference<'a>(old: &str, new: &'a str) -> (Range<usize>, &'a str) {
    fn shared(pairs: impl Iterator<Item = (char, char)>) -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(letter, _)| letter.len_utf8()).sum()
    }
    let head = shared(old.chars().zip(new.chars()));
    let tail = shared(old[head..].chars().rev().zip(new[head..].chars().rev()));
    (head..old.len() - tail, &new[head..new.len() - tail])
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
    fn mend(&self, mut text: String, slips: &[HabitRow]) -> Option<Mended> {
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
                    None => {
                        return Some(
                            phrase.wrong_call().map_or_else(|| Mended::Text(text.clone()), Mended::Advice),
                        );
                    }
                },
            };
            text = step.applied(&text)?;
        }
        None
    }

    /// The slip that mends the text. It may recur, but with two kinds of guess anything would parse.
    fn slip(&self, phrase: &Phrase, at: usize, slips: &[HabitRow]) -> Option<(Habit, Mended)> {
        let left = |text: &str, at: usize| text.len().saturating_sub(at);
        slips.chunks(1).find_map(|only| {
            let step = only[0].step(phrase, Some(at), false)?;
            let new = step.applied(phrase.text)?;
            let gets_further = trouble(&new).is_none_or(|to| left(&new, to) < left(phrase.text, at));
            Some((step, gets_further.then(|| self.mend(new, only))??))
        })
    }
}

/// The habit that keeps a text from parsing at the byte `at`.
fn foreign_form(phrase: &Phrase, at: usize) -> Option<Habit> {
    let row = || FORMS.iter().chain(&*WORDS).find_map(|row| row.step(phrase, Some(at), false));
    arrows::step(phrase, at)
        .or_else(row)
        .or_else(|| numbers::step(phrase.tokens.iter().find(|token| token.bytes().contains(&at))?))
}

/// The first sign that Kalmar spells otherwise. With those gone, the forms around them can be seen.
fn foreign_sign(phrase: &Phrase) -> Option<Habit> {
    let sign = phrase.tokens.iter().find(|token| token.kind == TokenKind::Unknown)?;
    FORMS
        .iter()
        .filter_map(|row| row.step(phrase, Some(sign.start()), false))
        .find(|step| step.replacement.is_some())
}

/// In a text that parses, another language's word at the byte `at`, or anywhere.
fn foreign_word(phrase: &Phrase, at: Option<usize>) -> Option<Habit> {
    WORDS.iter().find_map(|row| row.step(phrase, at, true))
}
