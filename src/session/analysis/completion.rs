//! What may be typed at a cursor, each with its help.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::calls::{name_of, parameter_lists};
use super::{Analysis, Help};
use crate::diagnostic::composed;
use crate::lower::{NameKind, Referent};
use crate::syntax::TokenKind;

/// What [`Analysis::offers`] finds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The start of a word, up to the cursor. An offer takes its place.
    pub bytes: Range<usize>,
    /// Those that start so. The choices and parameters of the call there come first.
    pub offers: Vec<Offer>,
}

/// A word that may stand at the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offer {
    /// What is typed.
    pub word: String,
    /// What it stands for. A keyword or a choice stands for nothing, and a field is a parameter.
    pub kind: Option<NameKind>,
    /// As in [`Help`], for a top-level name. For a parameter or a choice of the call, how that is declared.
    pub head: String,
    /// The `##` lines above its definition.
    pub help: String,
}

impl Offer {
    fn new(word: &str, kind: Option<NameKind>, head: &str) -> Self {
        Self { word: word.into(), kind, head: head.into(), help: String::new() }
    }
}

impl Analysis<'_> {
    /// The [completions](Self::completions) of the word that ends at the offset, with their help. In a call they
    /// include its parameters and choices. A comment, a text and a number have none.
    pub fn offers(&self, at: usize) -> Completion {
        let is_in = |bytes: &Range<usize>| bytes.start < at && at <= bytes.end;
        let start = match self.tokens().into_iter().find(|token| is_in(&token.bytes)) {
            Some(token) if self.given.text[token.bytes.clone()] == *"v" => token.bytes.start,
            Some(token) => match token.kind {
                TokenKind::Name | TokenKind::Keyword => token.bytes.start,
                TokenKind::Comment | TokenKind::Text | TokenKind::Number => return Completion::default(),
                _ => at,
            },
            None => at,
        };
        let Some(prefix) = self.given.text.get(start..at).map(composed) else { return Completion::default() };
        let index = self.code().partition_point(|token| token.bytes.start < start);
        let all = match self.word(index.wrapping_sub(1)) {
            "." => self.after_dot(index.wrapping_sub(2), &prefix, at),
            "(" | "," | ";" | "=" => [self.in_call(index, at), self.top_level("", &prefix, at)].concat(),
            _ => self.top_level("", &prefix, at),
        };
        let mut offers = IndexMap::new();
        for offer in all.into_iter().filter(|offer| offer.word.starts_with(&*prefix)) {
            offers.entry(offer.word.clone()).or_insert(offer);
        }
        Completion { bytes: start..at, offers: offers.into_values().collect() }
    }

    /// The completions that start with `path` and then `prefix`, without the path.
    fn top_level(&self, path: &str, prefix: &str, at: usize) -> Vec<Offer> {
        let (inspection, statement) = (self.inspection(), self.statement_at(at).map(|own| own.0));
        let visible = inspection.visible.iter().rev().map(|(name, referent)| (&**name, referent));
        let own = inspection.mentions.iter().filter(|mention| match mention.referent {
            Referent::Itself(NameKind::Parameter | NameKind::Variable) => mention.statement == statement,
            Referent::Itself(_) => true,
            _ => false,
        });
        let known: FxHashMap<_, _> = visible.chain(own.map(|own| (&*own.name, &own.referent))).collect();
        let offer = |whole: &String| {
            let word = &whole[path.len()..];
            match (word.split_once('.'), known.get(&**whole)) {
                (Some((file, _)), _) => Offer::new(file, Some(NameKind::File), ""),
                (_, Some(referent @ Referent::Global { place, .. })) => {
                    let Help { kind, head, text, .. } = self.explain(word, referent, *place);
                    Offer { word: word.into(), kind: Some(kind), head, help: text }
                }
                (_, Some(referent)) => Offer::new(word, Some(referent.kind()), ""),
                (_, None) => Offer::new(word, (!path.is_empty()).then_some(NameKind::Parameter), ""),
            }
        };
        self.completions(&format!("{path}{prefix}"), at).iter().map(offer).collect()
    }

    /// The members or fields of what ends with the token of this index.
    fn after_dot(&self, index: usize, prefix: &str, at: usize) -> Vec<Offer> {
        let callee = match self.word(index) {
            ")" => self.opening(index).and_then(|open| self.callee(open.checked_sub(1)?)),
            "self" => self.callee(index),
            _ => None,
        };
        let games: Vec<String> = match (callee, self.word(index)) {
            (Some((game, _)), _) if game.kind == NameKind::Game => vec![game.head],
            (_, word) => {
                let path = if word == ")" { ".".to_owned() } else { format!("{}.", composed(word)) };
                let known = self.top_level(&path, prefix, at);
                if !known.is_empty() || self.inspection().visible.iter().any(|own| own.0.starts_with(&path)) {
                    return known;
                }
                // It may be a position of any of the user's games.
                let games = self.inspection().visible.iter().filter_map(|(_, referent)| match referent {
                    Referent::Global { kind: NameKind::Game, place: Some(place), head, .. } => {
                        (!place.in_prelude()).then(|| head.to_string())
                    }
                    _ => None,
                });
                games.collect()
            }
        };
        let fields =
            games.iter().flat_map(|head| parameter_lists(head).into_iter().flatten().map(|own| &head[own]));
        fields.map(|field| Offer::new(name_of(field), Some(NameKind::Parameter), field)).collect()
    }

    /// The choices for the argument that starts with the token of this index, and the names that it may be passed by.
    fn in_call(&self, index: usize, at: usize) -> Vec<Offer> {
        let cursor = self.code().partition_point(|token| token.bytes.start < at);
        let Some(call) = self.opening(index).and_then(|open| self.call_from(open, cursor)) else {
            return vec![];
        };
        let active = call.active.map_or("", |own| call.parameter(own));
        let marks = active.split('=').next().and_then(|own| own.split_once(':')).map_or("", |own| own.1);
        let choices =
            marks.split('|').filter(|_| marks.contains('|')).map(|own| Offer::new(own.trim(), None, active));
        let optional =
            (0..call.parameters.len()).map(|own| call.parameter(own)).filter(|own| own.contains(['=', '[']));
        choices.chain(optional.map(|own| Offer::new(name_of(own), Some(NameKind::Parameter), own))).collect()
    }
}
