//! Typed values that need no heap. They lie flat, so that no depth of nesting makes anything recurse.

use std::fmt::{self, Write};

use rustc_hash::FxHashMap;

use crate::syntax::quoted;

/// A typed value, borrowed from an [`Answer`](crate::Answer). It displays as Kalmar's source, and a record as `<report>`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Data<'a> {
    /// No value: there was no result, or a field is absent or left out.
    Nothing,
    /// A whole number that fits in 64 bits.
    Number(i64),
    /// Any other whole number, in decimal.
    BigNumber(&'a str),
    /// A number that is not whole, in lowest terms, such as `-7/2`.
    Fraction(&'a str),
    /// `inf`.
    Infinity,
    /// The value of a partizan game that is no number, as source: `{2 | -1/2}`. A huge one ends in `…`.
    Form(&'a str),
    /// `true` or `false`.
    Truth(bool),
    /// A text, without its quotes.
    Text(&'a str),
    /// A list or a tuple.
    List(Elements<'a>),
    /// A set, in order.
    Set(Elements<'a>),
    /// A map, in the order of its keys.
    Map(Pairs<'a>),
    /// A board, as source: `board("x.o|..#")`.
    Board(&'a str),
    /// A position, as source.
    Position(&'a str),
    /// A ruleset or a family of them, as source.
    Ruleset(&'a str),
    /// A function, by its name.
    Function(&'a str),
    /// A report, or a part of one.
    Record(Fields<'a>),
    /// A report inside another value or a printed line, which only [`Format::Json`](crate::Format::Json) and
    /// [`Session::eval_with`](crate::Session::eval_with) open.
    Unopened,
}

/// The items of a list or a set.
#[derive(Clone)]
pub struct Elements<'a> {
    tape: &'a Tape,
    notches: &'a [Notch],
}

/// The keys and values of a map.
#[derive(Clone, PartialEq, Eq)]
pub struct Pairs<'a>(Elements<'a>);

/// The names and values of a record, in order.
#[derive(Clone, PartialEq, Eq)]
pub struct Fields<'a>(Elements<'a>);

/// One value, with each collection before its items.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tape {
    notches: Vec<Notch>,
    /// All the words, one after another, and where each ends.
    letters: String,
    ends: Vec<usize>,
    /// By source.
    pub seals: FxHashMap<String, Seal>,
}

/// A hash of what a value's source stood for, with the text of each game and function that it reaches, with all that
/// these read. It is the same in every session that has those rules, unless they read files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seal(pub u128);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notch {
    Nothing,
    Number(i64),
    Infinity,
    Truth(bool),
    /// With its number among the words.
    Word(Wording, usize),
    /// With how many of the next notches lie within it.
    Open(Nest, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wording {
    BigNumber,
    Fraction,
    Form,
    Text,
    Board,
    Position,
    Ruleset,
    Function,
    /// What a cell of CSV shows of a report.
    Unopened,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nest {
    List,
    Set,
    /// Each key before its value. It has names if all the keys are texts.
    Map {
        has_names: bool,
    },
    /// Each field's name before its value.
    Record,
}

impl Nest {
    /// What opens it, what stands between its items in turn, and what closes it.
    fn signs(self, notation: Dialect) -> (&'static str, [&'static str; 2], &'static str) {
        match (self, notation) {
            (Self::List, Dialect::Source) => ("[", [", "; 2], "]"),
            (Self::Set, Dialect::Source) => ("{", [", "; 2], "}"),
            (Self::Map { .. } | Self::Record, Dialect::Source) => ("{", [": ", ", "], "}"),
            (Self::List | Self::Set, Dialect::Json) => ("[", [","; 2], "]"),
            (Self::Map { has_names: false }, Dialect::Json) => ("[[", [",", "],["], "]]"),
            (Self::Map { has_names: true } | Self::Record, Dialect::Json) => ("{", [":", ","], "}"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Source,
    Json,
}

impl<'a> Data<'a> {
    /// The field of this name, if this is a record that has one.
    pub fn field(&self, name: &str) -> Option<Data<'a>> {
        let Self::Record(fields) = self else { return None };
        fields.clone().find(|(own, _)| *own == name).map(|(_, value)| value)
    }
}

impl Tape {
    #[inline]
    pub fn push(&mut self, notch: Notch) {
        self.notches.push(notch);
    }

    pub fn word(&mut self, wording: Wording, word: &str) {
        self.letters += word;
        self.push(Notch::Word(wording, self.ends.len()));
        self.ends.push(self.letters.len());
    }

    /// All that `fill` adds lies within the collection.
    pub fn nest<E>(&mut self, nest: Nest, fill: impl FnOnce(&mut Self) -> Result<(), E>) -> Result<(), E> {
        let start = self.notches.len();
        self.push(Notch::Nothing);
        fill(self)?;
        self.notches[start] = Notch::Open(nest, self.notches.len() - start - 1);
        Ok(())
    }

    pub fn has_unopened(&self) -> bool {
        self.notches.iter().any(|notch| matches!(notch, Notch::Word(Wording::Unopened, _)))
    }

    /// The value as the one item, unless the tape is empty.
    pub(super) fn whole(&self) -> Elements<'_> {
        Elements { tape: self, notches: &self.notches }
    }

    fn spelt(&self, word: usize) -> &str {
        &self.letters[word.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[word]]
    }
}

impl<'a> Elements<'a> {
    /// Each item by itself.
    pub(super) fn singly(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || self.split_first())
    }

    fn split_first(&mut self) -> Option<Self> {
        let within = if let Notch::Open(_, within) = self.notches.first()? { *within } else { 0 };
        Some(Self { tape: self.tape, notches: self.notches.split_off(..=within)? })
    }

    /// What lies within a single collection.
    pub(super) fn inner(&self) -> Self {
        Self { tape: self.tape, notches: self.notches.get(1..).unwrap_or_default() }
    }

    /// A single item as source, but a text without its quotes, and a report as it shows.
    pub(super) fn unquoted(&self) -> String {
        match self.notches {
            [] | [Notch::Nothing] => String::new(),
            [Notch::Word(_, word)] => self.tape.spelt(*word).to_owned(),
            _ => fmt::from_fn(|out| self.write(Dialect::Source, out)).to_string(),
        }
    }

    /// The items, with commas between them.
    pub(super) fn write(&self, notation: Dialect, out: &mut dyn Write) -> fmt::Result {
        self.write_within(Nest::List, notation, out)
    }

    /// The items as they stand between the brackets of this collection.
    fn write_within(&self, nest: Nest, notation: Dialect, out: &mut dyn Write) -> fmt::Result {
        let is_json = notation == Dialect::Json;
        let (mut at, mut between) = (0, "");
        let (mut joints, mut open) = (nest.signs(notation).1, vec![]);
        while let Some(&notch) = self.notches.get(at) {
            at += 1;
            out.write_str(std::mem::take(&mut between))?;
            match notch {
                Notch::Number(number) => write!(out, "{number}")?,
                Notch::Truth(truth) => write!(out, "{truth}")?,
                Notch::Infinity => out.write_str(if is_json { "\"inf\"" } else { "inf" })?,
                Notch::Nothing | Notch::Word(Wording::Unopened, _) => {
                    out.write_str(if is_json { "null" } else { UNOPENED })?
                }
                Notch::Word(wording, word) if is_json && wording != Wording::BigNumber => {
                    out.write_str(&serde_json::to_string(self.tape.spelt(word)).map_err(|_| fmt::Error)?)?
                }
                Notch::Word(Wording::Text, word) => out.write_str(&quoted(self.tape.spelt(word)))?,
                Notch::Word(_, word) => out.write_str(self.tape.spelt(word))?,
                Notch::Open(Nest::Record, within) if !is_json => {
                    out.write_str(UNOPENED)?;
                    at += within;
                }
                Notch::Open(Nest::Map { .. }, 0) if !is_json => out.write_str("{:}")?,
                Notch::Open(nest, within) => {
                    let (opening, own, closing) = nest.signs(notation);
                    out.write_str(opening)?;
                    open.push((at + within, closing, std::mem::replace(&mut joints, own)));
                    if within > 0 {
                        continue;
                    }
                }
            }
            while let Some((_, closing, outer)) = open.pop_if(|(end, ..)| *end == at) {
                out.write_str(closing)?;
                joints = outer;
            }
            between = joints[0];
            joints.reverse();
        }
        Ok(())
    }
}

pub const UNOPENED: &str = "<report>";

impl<'a> Iterator for Elements<'a> {
    type Item = Data<'a>;

    fn next(&mut self) -> Option<Data<'a>> {
        let item = self.split_first()?;
        Some(match item.notches[0] {
            Notch::Nothing => Data::Nothing,
            Notch::Number(number) => Data::Number(number),
            Notch::Word(Wording::BigNumber, word) => Data::BigNumber(self.tape.spelt(word)),
            Notch::Word(Wording::Fraction, word) => Data::Fraction(self.tape.spelt(word)),
            Notch::Word(Wording::Form, word) => Data::Form(self.tape.spelt(word)),
            Notch::Infinity => Data::Infinity,
            Notch::Truth(truth) => Data::Truth(truth),
            Notch::Word(Wording::Text, word) => Data::Text(self.tape.spelt(word)),
            Notch::Word(Wording::Board, word) => Data::Board(self.tape.spelt(word)),
            Notch::Word(Wording::Position, word) => Data::Position(self.tape.spelt(word)),
            Notch::Word(Wording::Ruleset, word) => Data::Ruleset(self.tape.spelt(word)),
            Notch::Word(Wording::Function, word) => Data::Function(self.tape.spelt(word)),
            Notch::Word(Wording::Unopened, _) => Data::Unopened,
            Notch::Open(Nest::List, _) => Data::List(item.inner()),
            Notch::Open(Nest::Set, _) => Data::Set(item.inner()),
            Notch::Open(Nest::Map { .. }, _) => Data::Map(Pairs(item.inner())),
            Notch::Open(Nest::Record, _) => Data::Record(Fields(item.inner())),
        })
    }
}

impl<'a> Iterator for Pairs<'a> {
    type Item = (Data<'a>, Data<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().zip(self.0.next())
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = (&'a str, Data<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let Data::Text(name) = self.0.next()? else { return None };
        Some((name, self.0.next()?))
    }
}

impl PartialEq for Elements<'_> {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |pair| match pair {
            (&Notch::Word(own, a), &Notch::Word(others, b)) => {
                own == others && self.tape.spelt(a) == other.tape.spelt(b)
            }
            (a, b) => a == b,
        };
        self.notches.len() == other.notches.len() && self.notches.iter().zip(other.notches).all(is_same)
    }
}

impl Eq for Elements<'_> {}

impl fmt::Debug for Elements<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.write(Dialect::Source, out)
    }
}

impl fmt::Debug for Pairs<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.0.notches.is_empty() {
            return out.write_str(":");
        }
        self.0.write_within(Nest::Map { has_names: false }, Dialect::Source, out)
    }
}

impl fmt::Debug for Fields<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.write_within(Nest::Record, Dialect::Json, out)
    }
}

impl fmt::Display for Data<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nothing => Ok(()),
            Self::Number(number) => number.fmt(out),
            Self::BigNumber(digits) | Self::Fraction(digits) => out.pad(digits),
            Self::Infinity => out.pad("inf"),
            Self::Truth(truth) => truth.fmt(out),
            Self::Text(text) => out.write_str(&quoted(text)),
            Self::List(items) => write!(out, "[{items:?}]"),
            Self::Set(items) => write!(out, "{{{items:?}}}"),
            Self::Map(pairs) => write!(out, "{{{pairs:?}}}"),
            Self::Form(source)
            | Self::Board(source)
            | Self::Position(source)
            | Self::Ruleset(source)
            | Self::Function(source) => out.pad(source),
            Self::Record(_) | Self::Unopened => out.pad(UNOPENED),
        }
    }
}
