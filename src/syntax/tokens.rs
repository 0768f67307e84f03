//! The words and signs of a text. Any text can be scanned: the grammar judges it later.

use std::ops::Range;

use pest::unicode::{XID_CONTINUE, XID_START};

pub const RESERVED: [&str; 23] = [
    "game", "fn", "let", "use", "check", "move", "where", "for", "in", "if", "then", "else", "with", "as",
    "by", "and", "or", "not", "xor", "true", "false", "inf", "self",
];

/// Keywords at the start of a statement in a game's body, and names everywhere else.
pub const BODY_WORDS: [&str; 2] = ["same", "show"];

const LONG_OPERATORS: [&str; 11] = ["..<", "..", "==", "!=", "<=", ">=", "<<", ">>", "++", "**", "//"];
const SHORT_OPERATORS: &str = "<>^|&+-*/%=≤≥≠∈×−∨∧⊕⊞±";
pub(super) const QUOTES: [char; 4] = ['"', '“', '”', '„'];
const TAB_WIDTH: u16 = 8;

/// What a token is, by its spelling alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// A word that is not reserved.
    Name,
    /// A reserved word, a sign that is a value (`∞ ↑ ↓ * *2`), the `left` or `right` before `move`, or the `same` or
    /// `show` that starts a statement in a game's body.
    Keyword,
    /// A word that starts with a digit.
    Number,
    /// With its quotes; one that is never closed runs to the end of its line.
    Text,
    /// From `#` to the end of its line.
    Comment,
    /// A sign, `=`, or `v` after an operand.
    Operator,
    /// Round, square or curly.
    Bracket,
    /// `,`, `;`, `:` or `.`.
    Punctuation,
    /// A character that the language does not use.
    Unknown,
}

/// The place and kind of everything but white space, in order.
pub fn tokens(text: &str) -> impl Iterator<Item = (Range<usize>, TokenKind)> {
    scan(text).map(|token| (token.bytes(), token.kind))
}

/// The tokens without the comments.
pub(super) fn code(text: &str) -> impl Iterator<Item = Lexeme<'_>> {
    scan(text).filter(|token| token.kind != TokenKind::Comment)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Lexeme<'a> {
    pub text: &'a str,
    pub kind: TokenKind,
    start: u32,
    /// Of the line that it is on, in columns.
    pub indent: u16,
    pub starts_line: bool,
}

impl Lexeme<'_> {
    pub fn start(&self) -> usize {
        self.start as usize
    }

    pub fn end(&self) -> usize {
        self.start() + self.text.len()
    }

    pub fn bytes(&self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn ends_operand(&self) -> bool {
        matches!(self.kind, TokenKind::Name | TokenKind::Number | TokenKind::Text)
            || matches!(self.text, "true" | "false" | "inf" | "∞" | "self" | "↑" | "↓")
            || self.is_nimber()
            || self.closes()
    }

    pub fn wants_operand(&self) -> bool {
        !self.ends_operand() && self.kind != TokenKind::Unknown
    }

    pub fn is_nimber(&self) -> bool {
        self.kind == TokenKind::Keyword && self.text.starts_with('*')
    }

    pub fn is_name(&self) -> bool {
        self.kind == TokenKind::Name
    }

    pub fn is_infix(&self) -> bool {
        self.kind == TokenKind::Operator || matches!(self.text, "and" | "or" | "xor" | "in" | "as" | "by")
    }

    pub fn opens(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(&self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }

    pub fn starts_statement(&self) -> bool {
        matches!(self.text, "game" | "fn" | "let" | "use" | "check" | "move")
            || self.is_body_word()
            || self.is_player()
    }

    pub fn is_player(&self) -> bool {
        self.kind == TokenKind::Keyword && matches!(self.text, "left" | "right")
    }

    /// Whether, at the start of a line, it could as well go on from the line before.
    pub fn may_continue(&self) -> bool {
        matches!(self.text, "-" | "−" | "(" | "[" | "v" | "±") || self.is_nimber()
    }

    pub fn is_body_word(&self) -> bool {
        self.kind == TokenKind::Keyword && BODY_WORDS.contains(&self.text)
    }

    pub fn is_unclosed_text(&self) -> bool {
        self.kind == TokenKind::Text && !self.text.chars().skip(1).last().is_some_and(|c| QUOTES.contains(&c))
    }
}

/// Where a scan is, as far as `*` and the [`BODY_WORDS`] care.
#[derive(Default)]
struct Place<'a> {
    /// The brackets that are open, without the one of a game's body.
    brackets: usize,
    is_in_head: bool,
    is_in_body: bool,
    /// The last token of the statement so far.
    last: Option<Lexeme<'a>>,
}

impl<'a> Place<'a> {
    fn starts_rule(&self, starts_line: bool) -> bool {
        self.is_in_body
            && self.brackets == 0
            && self.last.is_none_or(|last| starts_line && !last.wants_operand())
    }

    fn awaits_operand(&self, starts_line: bool) -> bool {
        self.last.is_none_or(|last| last.wants_operand()) || starts_line && self.brackets == 0
    }

    fn pass(&mut self, token: Lexeme<'a>) {
        let last = self.last.replace(token);
        match token.text {
            _ if token.kind == TokenKind::Comment => self.last = last,
            "game" if last.is_some_and(|last| last.text == ":") => {}
            "game" | "fn" | "use" | "check" => {
                (self.brackets, self.is_in_head, self.is_in_body) = (0, token.text == "game", false)
            }
            "let" | "move" => self.brackets = 0,
            ";" => self.last = None,
            "{" if self.is_in_head && self.brackets == 0 && last.is_some_and(|last| last.ends_operand()) => {
                *self = Self { is_in_body: true, ..Self::default() }
            }
            "}" if self.brackets == 0 => self.is_in_body = false,
            _ if token.opens() => self.brackets += 1,
            _ if token.closes() => self.brackets = self.brackets.saturating_sub(1),
            _ => {}
        }
    }
}

pub(super) fn scan(text: &str) -> impl Iterator<Item = Lexeme<'_>> {
    let (mut rest, mut indent, mut after_operand) = (text, 0, false);
    let mut place = Place::default();
    std::iter::from_fn(move || {
        let (gap, ahead) = rest.split_at(rest.len() - rest.trim_start_matches(is_space).len());
        let starts_line = rest.len() == text.len() || gap.contains('\n');
        if starts_line {
            (indent, after_operand) = (width(gap.rsplit('\n').next().unwrap_or(gap)), false);
        }
        let (mut length, kind) = measure(ahead, ahead.chars().next()?);
        let kind = match &ahead[..length] {
            "*" if place.awaits_operand(starts_line) => {
                if ahead[1..].starts_with(|c: char| c.is_ascii_digit()) {
                    length += measure(&ahead[1..], '0').0;
                }
                TokenKind::Keyword
            }
            "v" if after_operand => TokenKind::Operator,
            "left" | "right" if starts_with_move(&ahead[length..]) => TokenKind::Keyword,
            word if BODY_WORDS.contains(&word) && place.starts_rule(starts_line) => TokenKind::Keyword,
            _ => kind,
        };
        let start = (text.len() - ahead.len()) as u32;
        let token = Lexeme { text: &ahead[..length], kind, start, indent, starts_line };
        (rest, after_operand) = (&ahead[length..], token.ends_operand());
        place.pass(token);
        Some(token)
    })
}

/// Whether the next word in this line is `move`.
fn starts_with_move(text: &str) -> bool {
    let rest = text.trim_start_matches(|c| c != '\n' && is_space(c)).strip_prefix("move");
    rest.is_some_and(|rest| !rest.starts_with(is_letter))
}

/// The length and kind of the token with which `text` starts.
fn measure(text: &str, first: char) -> (usize, TokenKind) {
    let word = |text: &str| text.find(|c| !is_letter(c)).unwrap_or(text.len());
    match first {
        '#' => (text.find('\n').unwrap_or(text.len()), TokenKind::Comment),
        '0'..='9' => {
            // `2n` and `1.5` are one token each, so that they can be refused as what they are.
            let whole = word(text);
            let fraction =
                text[whole..].strip_prefix('.').filter(|s| s.starts_with(|c: char| c.is_ascii_digit()));
            (whole + fraction.map_or(0, |digits| 1 + word(digits)), TokenKind::Number)
        }
        '(' | ')' | '[' | ']' | '{' | '}' => (1, TokenKind::Bracket),
        '∞' | '↑' | '↓' => (first.len_utf8(), TokenKind::Keyword),
        _ if QUOTES.contains(&first) => (quoted(text, first), TokenKind::Text),
        _ if first == '_' || XID_START(first) => {
            let word = &text[..word(text)];
            (word.len(), if RESERVED.contains(&word) { TokenKind::Keyword } else { TokenKind::Name })
        }
        _ => match LONG_OPERATORS.iter().find(|&operator| text.starts_with(operator)) {
            Some(operator) => (operator.len(), TokenKind::Operator),
            None if SHORT_OPERATORS.contains(first) => (first.len_utf8(), TokenKind::Operator),
            None if ",;:.".contains(first) => (1, TokenKind::Punctuation),
            None => (first.len_utf8(), TokenKind::Unknown),
        },
    }
}

fn quoted(text: &str, opening: char) -> usize {
    let closed_by = |quotes: &[char]| {
        let (at, end) = text.char_indices().skip(1).find(|(_, c)| *c == '\n' || quotes.contains(c))?;
        (end != '\n').then_some(at + end.len_utf8())
    };
    let straight = if opening == '"' { closed_by(&['"']) } else { None };
    straight.or_else(|| closed_by(&QUOTES)).unwrap_or_else(|| text.find('\n').unwrap_or(text.len()))
}

fn is_letter(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_alphanumeric() || c == '_' } else { c != '·' && XID_CONTINUE(c) }
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{200b}' || c == '\u{feff}'
}

fn width(spaces: &str) -> u16 {
    spaces.chars().fold(0, |column: u16, space| match space {
        '\t' => (column - column % TAB_WIDTH).saturating_add(TAB_WIDTH),
        '\u{200b}' | '\u{feff}' => column,
        _ => column.saturating_add(1),
    })
}
