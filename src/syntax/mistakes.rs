//! Why a statement does not parse, in the user's terms. Where another language's habit is the cause,
//! [`super::habits`] can say more.

use pest::error::{Error, InputLocation};

use super::layout::Chunk;
use super::tokens::{Lexeme, TokenKind};
use super::{Rule, excerpt};
use crate::diagnostic::{Fault, SourceId, nearest};

const STATEMENTS: [(&str, &str); 6] = [
    ("game", "a game is written `game NAME(PARAMETERS) { move TARGET ... }`"),
    ("fn", "a function is written `fn NAME(PARAMETERS) = EXPR`"),
    ("let", "a constant is written `let NAME = EXPR`"),
    ("use", "a file is used with `use \"file.kal\"`, or `use \"file.kal\" as NAME`"),
    ("check", "a check is written `check TEST`, or `check TEST for n in 0..9`"),
    ("move", "a move is written `move TARGET`, or `move TARGET for k in 1..3 if TEST`"),
];

const BODY_LINES: [(&str, &str); 2] = [
    ("same", "write `same TARGET` or `same TARGET CLAUSES`, as in `game two(a, b) { ...; same self(b, a) }`"),
    ("show", "write `show BOARD` or `show TEXT`, as in `game heap(n) { ...; show \"o\" * n }`"),
];

/// A statement, cut where the grammar gave up.
struct Impasse<'a> {
    read: &'a [Lexeme<'a>],
    unread: &'a [Lexeme<'a>],
    follows: bool,
    text: &'a str,
    source: SourceId,
}

pub(super) fn explain(error: &Error<Rule>, chunk: &Chunk, text: &str, source: SourceId) -> Fault {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let at = chunk.tokens[0].start() + at;
    let (read, unread) = chunk.tokens.split_at(chunk.tokens.partition_point(|token| token.end() <= at));
    let stop = Impasse { read, unread, follows: chunk.follows, text, source };
    let fault = (stop.strange_character())
        .or_else(|| stop.bad_start())
        .or_else(|| stop.stray_body_line())
        .or_else(|| stop.misspelled_keyword())
        .or_else(|| stop.reserved_name())
        .or_else(|| stop.unfinished_if())
        .or_else(|| stop.missing_part())
        .unwrap_or_else(|| stop.out_of_place());
    let end = chunk.tokens[chunk.tokens.len() - 1].end();
    fault.at(source.span(unread.first().map_or(end..end, Lexeme::bytes)))
}

impl Impasse<'_> {
    fn strange_character(&self) -> Option<Fault> {
        let token = self.unread.first().filter(|token| token.kind == TokenKind::Unknown)?;
        let code = u32::from(token.text.chars().next()?);
        let fault = Fault::new(format!("the character `{}` (U+{code:04X}) has no meaning here", token.text));
        Some(fault.label("not part of Kalmar").hint("remove it, or put it in a text or after `#`"))
    }

    /// A line that starts with what can only continue a statement.
    fn bad_start(&self) -> Option<Fault> {
        let token = self.unread.first().filter(|_| self.read.is_empty());
        let has_then = || self.read.iter().chain(self.unread).any(|token| token.text == "then");
        let clause = self.read.first().filter(|first| first.text == "if" && !has_then());
        let clause = clause.or(token.filter(|token| matches!(token.text, "for" | "with")));
        if let Some(clause) = clause.filter(|clause| self.follows || clause.text != "if") {
            let fault = match self.follows {
                true => {
                    Fault::new("a clause on a line of its own must be indented deeper than its statement")
                        .hint("indent this line, or join it to the line before")
                }
                false => Fault::new("a clause follows the expression that it governs")
                    .hint(format!("write `[EXPR {}]`", self.quote(self.unread))),
            };
            return Some(fault.at(self.source.span(clause.bytes())).label("starts a new statement"));
        }
        let sign = token.filter(|token| token.is_infix())?.text;
        let fault = Fault::new(format!("a line cannot start with the operator `{sign}`"));
        Some(fault.label("has nothing on its left").hint(match self.follows {
            true => format!("put the `{sign}` at the end of the line before, or brackets around both lines"),
            false => format!("write a value before it, as in `a {sign} b`"),
        }))
    }

    /// `same nim(1)` outside a game's body.
    fn stray_body_line(&self) -> Option<Fault> {
        let ([word], Some(next)) = (self.read, self.unread.first()) else { return None };
        let (_, form) = BODY_LINES.iter().find(|(name, _)| *name == word.text && word.is_name())?;
        let bare = if word.text == "show" { "; to see a value, write it alone or call `print`" } else { "" };
        (next.ends_operand() && !next.closes() || next.text == "{").then(|| {
            let fault = Fault::new(format!("`{}` stands only in the body of a game", word.text));
            fault.at(self.source.span(word.bytes())).label("cannot stand here").hint(format!("{form}{bare}"))
        })
    }

    /// `gmae g(n)`, `a adn b`.
    fn misspelled_keyword(&self) -> Option<Fault> {
        let inner = ["for", "in", "if", "then", "else", "with", "where", "and", "or", "not", "xor", "v"];
        let near = |token: &Lexeme, keywords: &[&'static str]| {
            nearest(token.text, keywords.iter().copied()).filter(|_| token.is_name())
        };
        let (last, next) = (self.read.last().filter(|last| last.ends_operand())?, self.unread.first()?);
        let first = near(last, &STATEMENTS.map(|(keyword, _)| keyword))
            .filter(|_| self.read.len() == 1 && !next.wants_operand());
        let (token, keyword) =
            first.map(|word| (last, word)).or_else(|| Some((next, near(next, &inner)?)))?;
        let fault = Fault::new(format!("`{}` is not a keyword", token.text));
        let place = self.source.span(token.bytes());
        let fault = fault.at(place).label("a keyword is needed here");
        Some(fault.hint(format!("did you mean `{keyword}`?")).fix(place, Some(keyword)))
    }

    fn reserved_name(&self) -> Option<Fault> {
        let word =
            self.unread.first().filter(|token| token.kind == TokenKind::Keyword && !token.is_nimber())?.text;
        let is_left_out = word == "in" && self.unread.get(1).is_some_and(Lexeme::ends_operand);
        let wants_name = matches!(self.read.last()?.text, "let" | "fn" | "game" | "for" | "with" | ".");
        (wants_name && !is_left_out).then(|| {
            let fault = Fault::new(format!("`{word}` is a reserved word, and cannot be a name"));
            fault.label("reserved").hint(format!("choose another name, such as `my_{word}`"))
        })
    }

    fn unfinished_if(&self) -> Option<Fault> {
        let (mut open, mut after_operand) = (vec![], false);
        for token in self.read {
            match token.text {
                "if" if !after_operand => open.push(token),
                "then" if open.pop_if(|top| top.text == "if").is_some() => open.push(token),
                _ if token.opens() => open.push(token),
                _ if token.closes() || token.text == "else" => _ = open.pop(),
                _ => {}
            }
            after_operand = token.ends_operand();
        }
        let last = open.pop().filter(|last| !last.opens() && after_operand)?;
        let missing = if last.text == "if" { "then" } else { "else" };
        let fault = Fault::new(format!("this `{}` has no `{missing}`", last.text));
        let fault = fault
            .label(format!("`{missing}` is needed here"))
            .also(self.source.span(last.bytes()), "after this");
        Some(
            fault.hint("write `if t then a else b`; to keep only some items or moves, put `if t` after them"),
        )
    }

    fn missing_part(&self) -> Option<Fault> {
        let (last, next) = (self.read.last()?, self.unread.first());
        let (first, is_head) = (self.read[0].text, !self.read.iter().any(|token| token.text == "="));
        let (what, hint) = match last.text {
            "game" | "fn" | "let" if self.read.len() == 1 => ("a name", self.form()),
            "as" if first == "use" => ("a name", self.form()),
            "use" => ("a file's name in quotes", self.form()),
            "check" | "move" | "=" => ("a value", self.form()),
            _ if last.is_body_word() => ("a value", self.form()),
            "for" | "with" => ("a variable", "write `for k in 1..3`, or `with half = n // 2`"),
            "." => ("a parameter's name", "`g.n` reads a parameter; a range is written `1..9`"),
            ".." | "..<" => ("the range's end", "write `1..9`; a range without an end is `1..inf`"),
            _ if last.wants_operand() && (last.is_infix() || last.kind == TokenKind::Keyword) => (
                "a value",
                "finish the expression, as in `a + b`; a line that ends in an operator goes on in the next",
            ),
            _ if next.is_none() && first == "game" => ("the game's body", self.form()),
            _ if next.is_none() && is_head && matches!(first, "fn" | "let") => ("`= EXPR`", self.form()),
            _ => match self.read {
                [.., keyword, _] if keyword.text == "for" => ("`in`", "write `for k in 1..3`"),
                [.., keyword, _] if keyword.text == "with" => ("`=`", "write `with half = n // 2`"),
                _ => return None,
            },
        };
        let fault = Fault::new(format!("{what} is missing after `{}`", excerpt(last.text)));
        Some(fault.label(if next.is_some() { "needed before this" } else { "needed here" }).hint(hint))
    }

    fn out_of_place(&self) -> Fault {
        let Some(token) = self.unread.first() else {
            return Fault::new("the statement ends too early").label("more is needed here").hint(self.form());
        };
        let (word, last) = (excerpt(token.text), self.read.last());
        let is_value = token.opens() || token.ends_operand() && !token.closes();
        let in_head = matches!(self.read.first().map(|first| first.text), Some("game" | "fn"))
            && !self.read.iter().any(|token| matches!(token.text, "=" | "where"));
        if let Some(last) = last.filter(|last| last.ends_operand() && is_value && !in_head) {
            let last = excerpt(last.text);
            let fault =
                Fault::new(format!("an operator or a comma is missing between `{last}` and `{word}`"));
            return fault.label("follows a complete value").hint(
                "join the two with an operator, or part them with `,` or `;`; a call is written `f(x)`",
            );
        }
        Fault::new(format!("`{word}` cannot stand here")).label("out of place").hint(match token.text {
            _ if token.starts_statement() => {
                "it starts a statement: put it on a line of its own, outside any brackets"
            }
            _ if in_head => "parameters are written `(n, xs: list, side: near | far, h <= inf, k = 1)`; tests follow `where`",
            "then" | "else" => "a choice is written `if t then a else b`",
            "for" | "if" | "with" if self.read.first().is_some_and(|first| first.is_body_word()) => self.form(),
            "for" | "if" | "with" => "clauses stand after a move, a check, or the one expression in brackets",
            "where" => "`where` follows a game's parameters; elsewhere, test with `if` and name with `with`",
            ":" => {
                "`:` marks a parameter's kind, or a value in a map; a range is `a..b`, a list is joined with `[x] ++ xs`, \
                 and an ordinal sum is `ordinal_sum(g, h)`"
            }
            "," => "commas part the items in brackets, and the variables of a clause",
            _ => self.form(),
        })
    }

    /// How a statement of this kind is written.
    fn form(&self) -> &'static str {
        let first = self.read.first().filter(|first| first.starts_statement());
        let mut forms = STATEMENTS.iter().chain(&BODY_LINES);
        let form = forms.find(|(word, _)| {
            first.is_some_and(|first| first.text == *word || first.is_player() && *word == "move")
        });
        form.map_or(
            "a statement is an expression, or starts with `game`, `fn`, `let`, `check` or `use`",
            |form| form.1,
        )
    }

    fn quote(&self, tokens: &[Lexeme]) -> String {
        excerpt(&self.text[tokens[0].start()..tokens[tokens.len() - 1].end()])
    }
}
