//! Up and down as CGSuite writes them: `^`, `v*`, `1/2^^*3`.

use std::ops::Range;

use super::habit::Habit;
use super::pattern::Phrase;
use crate::limits::Limits;
use crate::syntax::tokens::Lexeme;
use crate::theory::partizan::{Notation, Shorts};

/// It respells all of them at once, if the trouble at the byte `at` is in one or just after it.
pub(super) fn step(phrase: &Phrase, at: usize) -> Option<Habit> {
    let (text, words) = (phrase.text, words(phrase));
    let is_at =
        |word: &Range<usize>| (word.start..=text.len() - text[word.end..].trim_start().len()).contains(&at);
    let place = words.iter().find(|(word, _)| is_at(word))?.0.clone();
    let (start, mut new) = (words[0].0.start, String::new());
    let end = words.iter().fold(start, |from, (word, source)| {
        new.extend([&text[from..word.start], source]);
        word.end
    });
    let message = "up and down are written `↑` and `↓`".into();
    Some(Habit { message, advice: None, place, bytes: start..end, replacement: Some(new) })
}

/// The bytes of each, and its source.
fn words(phrase: &Phrase) -> Vec<(Range<usize>, String)> {
    let binds = |token: &Lexeme| matches!(token.text, "fn" | "game" | "move" | "for" | "with");
    let may_be_variable = phrase.glossary.knows("v") || phrase.tokens.iter().any(binds);
    let is_letter = |c: char| c.is_ascii_digit() || "^*/".contains(c) || c == 'v' && !may_be_variable;
    let is_part = |token: &Lexeme| token.text.chars().all(is_letter);
    let (mut words, mut last, mut shorts) = (vec![], None::<&Lexeme>, Shorts::default());
    for run in phrase.tokens.chunk_by(|a, b| a.end() == b.start() && is_part(a) && is_part(b)) {
        let (before, bytes) = (last.replace(&run[run.len() - 1]), run[0].start()..run[run.len() - 1].end());
        let word = &phrase.text[bytes.clone()];
        let Some((number, rest)) = word.split_once(['^', 'v']).filter(|_| is_part(&run[0])) else { continue };
        let is_power =
            !number.is_empty() && rest.trim_start_matches('^').starts_with(|c: char| c.is_ascii_digit());
        if !is_power
            && before.is_none_or(Lexeme::wants_operand)
            && let Ok(value) = shorts.parse(word, &mut Limits::none())
        {
            let source = shorts.spell(value, Notation::Source, 2 * word.len() + 20);
            // In `-1^` the sign is the number's own.
            let takes_all = |sign: &Lexeme| {
                sign.text == "*" || sign.text == "-" && (number.is_empty() || sign.end() < bytes.start)
            };
            let needs_brackets = source.contains(' ') && before.is_some_and(takes_all);
            words.push((bytes, if needs_brackets { format!("({source})") } else { source }));
        }
    }
    words
}
