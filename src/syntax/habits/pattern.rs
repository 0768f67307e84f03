//! Patterns over tokens.
//!
//! A pattern is written like the source that it matches. Words match whatever their capitals and
//! underscores, `length/size` is either word, and the round brackets after a word match square ones
//! too. Signs written without a space must have none, and `SPACE` asks for one. `START` and `END`
//! are the ends of the statement, and a capital letter is a hole:
//!
//! | hole | matches |
//! | --- | --- |
//! | `A B C D` | an expression, as long as possible |
//! | `I J` | the same without `and`, `or` and `not` |
//! | `R S` | anything with balanced brackets, or nothing, as short as possible |
//! | `X Y` | an operand with its calls, indices and fields |
//! | `N M`, `K`, `Q`, `W` | a name, a number, a text, a reserved word |
//! | `U`, `V` | a name that is unknown, a name of a value |
//! | `F` | the name of a function or game, here or in another language |
//! | `G`, `H` | such a name of Kalmar's with other capitals; an `F` that is no field |
//! | `E` | an `F` that starts with a capital |
//! | `Z`, `O` | a `*` that is a nimber; a sign that no operand starts with |
//! | `T` | the name of a type in C |

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::glossary::{Glossary, folded};
use crate::syntax::tokens::{self, Lexeme, TokenKind};

/// How many pieces may be tried against one text, since holes backtrack.
const FUEL: usize = 200_000;

const ENDS_EXPRESSION: [&str; 22] = [
    ",", ";", ":", "=", "?", "for", "with", "if", "then", "else", "where", "let", "fn", "game", "check",
    "move", "use", "return", "do", "elif", "elseif", "end",
];
const TYPES: [&str; 16] = [
    "int", "long", "short", "unsigned", "signed", "char", "bool", "void", "float", "double", "auto",
    "size_t", "int64_t", "uint64_t", "static", "const",
];

pub(super) struct Motif {
    /// Each with whether it must touch the token before it.
    pieces: Vec<(MotifPart, bool)>,
}

enum MotifPart {
    Word(Vec<String>),
    Sign(&'static str),
    Hole(char),
    Start,
    End,
    Space,
}

/// A text to match against.
pub(super) struct Phrase<'a> {
    pub text: &'a str,
    pub tokens: Vec<Lexeme<'a>>,
    folded: Vec<String>,
    present: FxHashSet<String>,
    /// For each token the next one, or after an opening bracket the one past its partner.
    pub past: Vec<usize>,
    pub glossary: &'a Glossary<'a>,
    fuel: Cell<usize>,
}

/// In tokens.
#[derive(Clone, Default)]
pub(super) struct Capture {
    pub whole: Range<usize>,
    /// The word with which the pattern starts.
    pub key: Option<usize>,
    pub holes: Vec<(char, Range<usize>)>,
}

impl Motif {
    pub fn new(text: &'static str) -> Self {
        let (mut pieces, mut previous): (Vec<(MotifPart, bool)>, Option<Lexeme>) = (vec![], None);
        let is_loose = |token: Lexeme| token.kind == TokenKind::Bracket || ",ABCDIJRS".contains(token.text);
        let mut tokens = tokens::code(text).peekable();
        while let Some(mut token) = tokens.next() {
            let touches = previous
                .is_some_and(|last| last.end() == token.start() && !is_loose(last) && !is_loose(token));
            let piece = match (token.text, token.text.as_bytes()) {
                ("START", _) => MotifPart::Start,
                ("SPACE", _) => MotifPart::Space,
                ("END", _) => MotifPart::End,
                (_, &[letter @ b'A'..=b'Z']) => MotifPart::Hole(letter.into()),
                (word, [b'a'..=b'z', ..]) => {
                    let mut words = vec![folded(word)];
                    while tokens.next_if(|next| next.text == "/" && next.start() == token.end()).is_some() {
                        token = tokens.next().expect("a word follows the slash");
                        words.push(folded(token.text));
                    }
                    MotifPart::Word(words)
                }
                (sign, _) => MotifPart::Sign(sign),
            };
            pieces.push((piece, touches));
            previous = Some(token);
        }
        Self { pieces }
    }

    /// The words that it takes for a function's name.
    pub fn callees(&self) -> &[String] {
        match &self.pieces[..] {
            [(MotifPart::Word(words), _), (MotifPart::Sign("("), _), ..] => words,
            _ => &[],
        }
    }

    #[cfg(test)]
    pub fn binds(&self, hole: char) -> bool {
        let first = self.pieces.iter().find(|(piece, _)| !matches!(piece, MotifPart::Start));
        hole == '0' && matches!(first, Some((MotifPart::Word(_), _)))
            || self.pieces.iter().any(|(piece, _)| matches!(piece, MotifPart::Hole(own) if *own == hole))
    }

    /// The leftmost match that is wanted.
    pub fn find(&self, phrase: &Phrase, is_wanted: &dyn Fn(&Capture) -> bool) -> Option<Capture> {
        let may_occur = |(piece, _): &(MotifPart, bool)| match piece {
            MotifPart::Word(words) => words.iter().any(|word| phrase.present.contains(word)),
            MotifPart::Sign(sign) => "()".contains(sign) || phrase.present.contains(*sign),
            _ => true,
        };
        if !self.pieces.iter().all(may_occur) {
            return None;
        }
        (0..phrase.tokens.len()).find_map(|start| {
            let mut found = Capture { whole: start..start, ..Capture::default() };
            self.extend(0, start, phrase, &mut found, is_wanted).then_some(found)
        })
    }

    /// Matches the pieces from `index` on to the tokens from `at` on.
    fn extend(
        &self,
        index: usize,
        at: usize,
        phrase: &Phrase,
        found: &mut Capture,
        is_wanted: &dyn Fn(&Capture) -> bool,
    ) -> bool {
        let Some((piece, touches)) = self.pieces.get(index) else {
            found.whole.end = at;
            return is_wanted(found);
        };
        let token = phrase.tokens.get(at);
        if !phrase.spend(1) || *touches && !phrase.touches(at) {
            return false;
        }
        let rest = |at, found: &mut Capture| self.extend(index + 1, at, phrase, found, is_wanted);
        match piece {
            MotifPart::Start => at == 0 && rest(at, found),
            MotifPart::Space => !phrase.touches(at) && rest(at, found),
            MotifPart::End => token.is_none() && rest(at, found),
            MotifPart::Word(words) => {
                if self.pieces[..index].iter().all(|(piece, _)| matches!(piece, MotifPart::Start)) {
                    found.key = Some(at);
                }
                token.is_some() && words.contains(&phrase.folded[at]) && rest(at + 1, found)
            }
            MotifPart::Sign(sign) => {
                let is_call = index == 1 && !self.callees().is_empty();
                let fits = |text| text == *sign || is_call && text == "[" || *sign == ")" && text == "]";
                token.is_some_and(|token| fits(token.text)) && rest(at + 1, found)
            }
            MotifPart::Hole(hole) => phrase.ends(*hole, at).into_iter().any(|end| {
                found.holes.push((*hole, at..end));
                rest(end, found) || found.holes.pop().is_none()
            }),
        }
    }
}

impl<'a> Phrase<'a> {
    pub fn new(text: &'a str, glossary: &'a Glossary) -> Self {
        let tokens: Vec<_> = tokens::code(text).collect();
        let (mut past, mut open): (Vec<_>, _) = ((1..=tokens.len()).collect(), vec![]);
        for (index, token) in tokens.iter().enumerate() {
            if token.opens() {
                open.push(index);
            } else if let Some(opener) = open.pop_if(|_| token.closes()) {
                past[opener] = index + 1;
            }
        }
        let folded: Vec<_> = tokens.iter().map(|token| folded(token.text)).collect();
        let present = folded.iter().cloned().collect();
        Self { text, tokens, folded, present, past, glossary, fuel: Cell::new(FUEL) }
    }

    pub fn bytes(&self, tokens: &Range<usize>) -> Range<usize> {
        match &self.tokens[tokens.clone()] {
            [] => 0..0,
            some => some[0].start()..some[some.len() - 1].end(),
        }
    }

    /// The source of the tokens, less the `_` that ends a name in Mathematica's `x_` and LaTeX's `x_{i}`.
    pub fn plain(&self, tokens: &Range<usize>) -> String {
        let (mut text, mut from) = (String::new(), self.bytes(tokens).start);
        for token in &self.tokens[tokens.clone()] {
            let is_marked = token.is_name() && token.text.len() > 1 && token.text.ends_with('_');
            text += &self.text[from..token.end() - usize::from(is_marked)];
            from = token.end();
        }
        text
    }

    /// Whether the tokens need no brackets beside an operator.
    pub fn is_operand(&self, tokens: &Range<usize>) -> bool {
        self.operand_ends(tokens.start).contains(&tokens.end)
    }

    /// Kalmar's spelling of the function that the token names.
    pub fn spelling(&self, at: usize) -> Option<&str> {
        let (name, glossary) = (self.tokens[at].text, self.glossary);
        let respelled =
            || glossary.spellings.get(&self.folded[at]).filter(|_| name.len() > 1 && !glossary.knows(name));
        let own = matches!(&self.tokens[..], [keyword, own, ..] if keyword.text == "fn" && own.text == name);
        own.then_some(name).or(glossary.callables.get(name).or_else(respelled).copied())
    }

    /// Whether it calls what looks like another language's function, and is not defined.
    pub fn calls_a_stranger(&self) -> bool {
        (1..self.tokens.len()).any(|at| {
            let is_unknown = self.is_one('U', at - 1) && self.spelling(at - 1).is_none();
            let is_foreign =
                self.is_one('F', at - 1) || self.tokens[at - 1].text.starts_with(char::is_uppercase);
            self.tokens[at].text == "(" && is_unknown && is_foreign && self.tokens[0].text != "game"
        })
    }

    fn spend(&self, fuel: usize) -> bool {
        self.fuel.set(self.fuel.get().saturating_sub(fuel));
        self.fuel.get() > 0
    }

    /// Where a hole that starts at the token `at` may end, the likeliest first.
    fn ends(&self, hole: char, at: usize) -> Vec<usize> {
        let run = |may_pass: &dyn Fn(&Lexeme<'a>) -> bool| {
            let next = |&at: &usize| {
                self.tokens.get(at).filter(|t| !t.closes() && may_pass(t)).map(|_| self.past[at])
            };
            std::iter::successors(Some(at), next).collect::<Vec<_>>()
        };
        let ends: Vec<_> = match hole {
            // The rest of a sign such as `=>` is no value.
            'R' | 'S'
                if self.touches(at)
                    && self.tokens[at - 1].text == "="
                    && "<>".contains(self.tokens[at].text) =>
            {
                vec![]
            }
            'R' | 'S' => run(&|_| true),
            _ if at == self.tokens.len() => vec![],
            'A'..='D' | 'I' | 'J' if self.tokens[at].is_infix() && !"-*|±".contains(self.tokens[at].text) => {
                vec![]
            }
            'A'..='D' | 'I' | 'J' => {
                let is_logic = |word| hole > 'D' && matches!(word, "and" | "or" | "not");
                let is_whole = |&end: &usize| end > at && !self.tokens[end - 1].wants_operand();
                run(&|token| !ENDS_EXPRESSION.contains(&token.text) && !is_logic(token.text))
                    .into_iter()
                    .rev()
                    .filter(is_whole)
                    .collect()
            }
            'X' | 'Y' => self.operand_ends(at).into_iter().rev().collect(),
            _ => self.is_one(hole, at).then_some(at + 1).into_iter().collect(),
        };
        self.spend(ends.len());
        ends
    }

    fn operand_ends(&self, at: usize) -> Vec<usize> {
        let starts = |token: &&Lexeme| token.opens() || token.ends_operand() && !token.closes();
        let first =
            self.tokens.get(at).filter(starts).filter(|_| !self.is_postfix(at)).map(|_| self.past[at]);
        let longer = |&end: &usize| match &self.tokens[end..] {
            [_, ..] if self.is_postfix(end) => Some(self.past[end]),
            [dot, name, ..] if dot.text == "." && name.kind == TokenKind::Name => Some(end + 2),
            _ => None,
        };
        std::iter::successors(first, longer).collect()
    }

    /// Whether the token opens a call or an index.
    fn is_postfix(&self, at: usize) -> bool {
        matches!(self.tokens[at].text, "(" | "[") && self.touches(at) && self.tokens[at - 1].ends_operand()
    }

    fn touches(&self, at: usize) -> bool {
        at > 0 && self.tokens.get(at).is_some_and(|token| token.start() == self.tokens[at - 1].end())
    }

    /// Whether the token fits a hole of one token.
    fn is_one(&self, hole: char, at: usize) -> bool {
        let (Lexeme { text, kind, .. }, glossary) = (self.tokens[at], self.glossary);
        let is_function = || {
            self.spelling(at).is_some()
                || !glossary.knows(text)
                    && glossary.foreign.is_some_and(|foreign| foreign.contains(&self.folded[at]))
        };
        match hole {
            'K' => {
                kind == TokenKind::Number && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_')
            }
            'Z' => self.tokens[at].is_nimber() && text == "*",
            'O' => self.tokens[at].is_infix() || self.tokens[at].closes() || text == ",",
            'Q' => kind == TokenKind::Text,
            'W' => kind == TokenKind::Keyword && at > 0,
            _ if kind != TokenKind::Name => false,
            'U' => !glossary.knows(text),
            'V' => glossary.values.contains(text),
            'F' => is_function(),
            'E' => is_function() && text.starts_with(char::is_uppercase),
            'G' => self.spelling(at).is_some_and(|spelling| spelling != text),
            'H' => is_function() && !glossary.fields.contains(text),
            'T' => TYPES.contains(&text),
            _ => true,
        }
    }
}
