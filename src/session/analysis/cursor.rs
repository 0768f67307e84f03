//! What each word of an analysed text is, and what the text defines.

use std::ops::Range;

use super::{Analysis, Token};
use crate::diagnostic::{Location, Span, beside, printable};
use crate::lower::{Mention, NameKind, Referent};
use crate::prelude;
use crate::syntax::{self, TokenKind};

/// What a name stands for, to show beside the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Help {
    /// Where the name stands.
    pub bytes: Range<usize>,
    /// What it is.
    pub kind: NameKind,
    /// As source: `game nim(n)`, `let N = 5`, or just the name of a parameter or variable.
    pub head: String,
    /// The `##` lines above its definition.
    pub text: String,
    /// For a name of the library, a line that uses it.
    pub example: Option<&'static str>,
}

/// A token, with what is known of it if it is a name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Highlight {
    /// Its place and its kind.
    pub token: Token,
    /// What it stands for. A kind, a choice and most fields stand for nothing.
    pub name: Option<NameKind>,
    /// Whether it is defined just here.
    pub is_definition: bool,
    /// Whether it is a name of the library.
    pub is_built_in: bool,
}

/// A top-level definition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// In Unicode's composed form.
    pub name: String,
    /// A game, function, constant or file.
    pub kind: NameKind,
    /// As in [`Help`].
    pub head: String,
    /// Where the name stands.
    pub bytes: Range<usize>,
    /// The whole statement.
    pub statement: Range<usize>,
}

impl Analysis<'_> {
    /// The help for the name or the `self` that the offset is in, or at the end of.
    ///
    /// ```
    /// let context = kalmar::Context::default();
    /// let analysis = kalmar::analyse("input", "## Doubles.\nfn twice(n) = 2 * n\ntwice(4)", &context);
    /// let help = analysis.help(33).unwrap();
    /// assert_eq!((&*help.head, &*help.text), ("fn twice(n)", "Doubles."));
    /// assert_eq!(analysis.definition(33).unwrap().bytes, 15..20);
    /// ```
    pub fn help(&self, at: usize) -> Option<Help> {
        let (bytes, mention) = self.meant_at(at)?;
        Some(Help { bytes, ..self.explain(&mention.name, &self.origin(mention).referent, mention.place()) })
            .filter(|help| help.kind != NameKind::Unknown)
    }

    /// Where the name at the offset is defined, unless it is built in. For `self` that is the name of the game,
    /// and for the path in a `use` the start of that file.
    pub fn definition(&self, at: usize) -> Option<Location> {
        if let Some(used) = self.inspection().uses.iter().find(|own| self.bytes(own.path.span).contains(&at))
        {
            return Some(Location { source: beside(&self.given.name, &used.path.text), age: 0, bytes: 0..0 });
        }
        let place = self.meant_at(at)?.1.place().filter(|place| !place.in_prelude())?;
        Some(self.sources.borrow().locate(place))
    }

    /// The [tokens](Self::tokens), each name with what it stands for.
    pub fn highlights(&self) -> Vec<Highlight> {
        let highlight = |token: Token| {
            let mention =
                (token.kind == TokenKind::Name).then(|| self.mention_at(token.bytes.start)).flatten();
            let (name, place) = (mention.map(|own| self.kind(own)), mention.and_then(Mention::place));
            let is_known = name.is_some_and(|kind| kind != NameKind::Unknown);
            let is_definition = mention.is_some_and(|own| Some(own.span) == place);
            Highlight {
                token,
                name,
                is_definition,
                is_built_in: is_known && place.is_none_or(Span::in_prelude),
            }
        };
        self.tokens().into_iter().map(highlight).collect()
    }

    /// The top-level definitions of the text, in order.
    pub fn outline(&self) -> Vec<Symbol> {
        let symbol = |mention: &Mention| {
            let bytes = self.bytes(mention.span);
            let statement = self.bytes(self.statement_at(bytes.start)?.0);
            let Help { kind, head, .. } = self.explain(&mention.name, &mention.referent, Some(mention.span));
            Some(Symbol { name: mention.name.to_string(), kind, head, bytes, statement })
        };
        let defined = self.inspection().mentions.iter().filter(|own| own.place() == Some(own.span));
        let is_top = |own: &&Mention| !matches!(self.kind(own), NameKind::Parameter | NameKind::Variable);
        defined.filter(is_top).filter_map(symbol).collect()
    }

    /// The word at the offset, and its mention. That of `self` is the name of its game.
    pub(super) fn meant_at(&self, at: usize) -> Option<(Range<usize>, &Mention)> {
        if let Some(mention) = self.mention_at(at) {
            return Some((self.bytes(mention.span), mention));
        }
        let index = self.code().partition_point(|token| token.bytes.end < at);
        let index =
            (index..index + 2).find(|&own| self.word(own) == "self" && self.code()[own].bytes.start <= at)?;
        Some((self.code()[index].bytes.clone(), self.game_at(at)?))
    }

    /// The name of the game in whose definition the offset is.
    pub(super) fn game_at(&self, at: usize) -> Option<&Mention> {
        let start = self.bytes(self.statement_at(at)?.0).start;
        let first = self.code().partition_point(|token| token.bytes.start < start);
        self.mention_at(self.code().get(first + 1).filter(|_| self.word(first) == "game")?.bytes.start)
    }

    /// The mention that defines the name, if this one only points to it.
    pub(super) fn origin<'m>(&'m self, mention: &'m Mention) -> &'m Mention {
        let (Referent::Place(place), mentions) = (&mention.referent, &self.inspection().mentions) else {
            return mention;
        };
        let found = mentions.binary_search_by_key(&place.start, |own| own.span.start).ok();
        found.map(|index| &mentions[index]).filter(|own| own.span == *place).unwrap_or(mention)
    }

    pub(super) fn kind(&self, mention: &Mention) -> NameKind {
        self.origin(mention).referent.kind()
    }

    /// The help of a definition whose name stands at `place`, without any bytes.
    pub(super) fn explain(&self, name: &str, referent: &Referent, place: Option<Span>) -> Help {
        let kind = referent.kind();
        let (whole, text) = match (referent, place) {
            (Referent::Global { whole, help, .. }, _) => (*whole, help.to_string()),
            (_, Some(place)) if !matches!(kind, NameKind::Parameter | NameKind::Variable) => {
                let (whole, sources) = (self.statement_at(self.bytes(place).start), self.sources.borrow());
                let above =
                    |whole: Span| syntax::help_above(sources.text(whole.source), whole.start as usize);
                (whole.map(|own| own.0), whole.map(|own| above(own.0)).unwrap_or_default())
            }
            _ => (None, String::new()),
        };
        let head = match (kind, place, whole, referent) {
            (NameKind::Game, Some(place), ..) => format!("game {}", self.head_at(place)),
            (NameKind::Function, Some(place), ..) => format!("fn {}", self.head_at(place)),
            (_, _, Some(whole), _) => syntax::excerpt(self.sources.borrow().snippet(whole)),
            (.., Referent::Global { head, .. }) if !head.is_empty() => head.to_string(),
            _ => name.to_owned(),
        };
        let is_built_in = matches!(referent, Referent::Global { .. }) && place.is_none_or(Span::in_prelude);
        let example = is_built_in.then(|| prelude::example(name)).flatten();
        Help { bytes: 0..0, kind, head: printable(&head), text: printable(&text), example }
    }

    /// The name of a game or function and its lists of parameters, on one line, as far as they are written.
    fn head_at(&self, name: Span) -> String {
        let sources = self.sources.borrow();
        let text = &sources.text(name.source)[name.start as usize..];
        let (mut head, mut end, mut depth) = (String::new(), 0, 0);
        for (bytes, _) in syntax::tokens(text).filter(|(_, kind)| *kind != TokenKind::Comment) {
            let word = &text[bytes.clone()];
            if depth == 0 && end > 0 && word != "(" || matches!(word, "fn" | "let" | "use" | "check" | "move")
            {
                break;
            }
            depth += i32::from(word == "(") - i32::from(word == ")");
            head.extend([
                if bytes.start > end && !head.ends_with('(') && word != ")" { " " } else { "" },
                word,
            ]);
            end = bytes.end;
        }
        head
    }
}
