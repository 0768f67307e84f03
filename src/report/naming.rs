//! A move's name: its variables with their values, as in `x = 4`.

use crate::diagnostic::{composed, printable};
use crate::eval::{Move, PLAYED};
use crate::ir::Name;
use crate::solve::Solving;
use crate::value::{Heap, Sort, Value};

/// A longer value is no easier to read than the positions.
const LONGEST_VALUE: usize = 40;

/// Empty if there is nothing to tell.
pub fn name(solving: &Solving, variables: &[(Name, Value)]) -> String {
    let spelt = variables.iter().map(|(name, value)| (name, printable(&solving.brief(*value))));
    let short = spelt.filter(|(_, value)| value.chars().count() <= LONGEST_VALUE);
    short.map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
}

/// Whether each of the move's variables can be read off the piece and what it becomes. A number can if the piece
/// has only numbers, and it is one that is left or an amount by which one changes. Any other value must be
/// an argument of what is left, or that itself. Where a value is played, the option says it all.
pub fn is_plain(heap: &Heap, piece: Value, made: &Move) -> bool {
    let is_played = heap.parts(piece).is_some_and(|(id, _)| heap.ruleset(id).game.is_built_in(PLAYED));
    let (Ok(&option), false) = (made.target.as_ref(), is_played) else { return true };
    let arguments = |piece| heap.parts(piece).map(|(_, arguments)| arguments);
    let before = arguments(piece).unwrap_or_default();
    let after: Vec<_> = match option {
        Value::Compound(pieces) => heap.items(pieces).iter().copied().filter_map(arguments).collect(),
        _ => arguments(option).into_iter().collect(),
    };
    let is_change = |amount: i64| {
        before.iter().enumerate().any(|(place, old)| {
            let new = after.iter().filter_map(|arguments| arguments.get(place)?.int()).map(i128::from);
            let is_gap = |new| {
                old.int().is_some_and(|old| i128::from(old).abs_diff(new) == amount.unsigned_abs().into())
            };
            new.clone().chain([new.sum()]).any(is_gap)
        })
    };
    let is_left = |value| value == option || after.iter().flatten().any(|&argument| argument == value);
    made.variables.iter().all(|&(_, value)| match value {
        Value::Int(number) => {
            before.iter().all(|old| matches!(old.sort(), Sort::Number | Sort::Truth))
                && (is_left(value) || is_change(number))
        }
        _ => is_left(value),
    })
}

/// What a player typed, if it has the form of a name: variables and values, without spaces.
pub struct TypedName(Vec<(String, String)>);

impl TypedName {
    pub fn read(typed: &str) -> Option<Self> {
        let pair = |part: &str| {
            let (name, value) = part.split_once('=')?;
            let is_name = tight(name).chars().all(|letter| !letter.is_ascii_punctuation() || letter == '_');
            is_name.then(|| (tight(name), tight(value)))
        };
        outer_parts(typed, ',').into_iter().map(pair).collect::<Option<_>>().map(Self)
    }

    /// If the move has these values, how many other variables it has. A text needs no quotes, and a list may have round brackets.
    pub fn fit(&self, solving: &Solving, variables: &[(Name, Value)]) -> Option<usize> {
        let is_found = |(name, typed): &(String, String)| {
            variables.iter().filter(|(own, _)| **own == **name).any(|&(_, value)| {
                let source = tight(&solving.brief(value));
                source == *typed
                    || source == typed.replace('(', "[").replace(')', "]")
                    || source == format!("\"{typed}\"")
            })
        };
        self.0.iter().all(is_found).then(|| variables.len().saturating_sub(self.0.len()))
    }
}

fn tight(text: &str) -> String {
    composed(text).split_whitespace().collect()
}

/// Splits the text at each separator that is in no brackets or quotes.
pub fn outer_parts(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0, false);
    let separates = |letter| {
        is_quoted ^= letter == '"';
        if !is_quoted {
            depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        }
        letter == separator && depth == 0 && !is_quoted
    };
    text.split(separates).collect()
}
