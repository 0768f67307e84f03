//! Where statements end: newlines, `;`, indentation and brackets.

use super::tokens::{self, Lexeme};
use super::{MAX_NESTING, Rule, excerpt};
use crate::diagnostic::{Fault, SourceId, Span};

/// The tokens of one statement. Those of a definition with a body end with its `{`.
pub(super) struct Chunk<'a> {
    pub tokens: &'a [Lexeme<'a>],
    pub body: Vec<Chunk<'a>>,
    /// Past the body, if there is one.
    pub end: usize,
    /// Only a newline parts it from a statement before it.
    pub follows: bool,
    /// Why it is not worth parsing.
    pub fault: Option<Fault>,
}

impl Chunk<'_> {
    /// The rule of the grammar that reads it.
    pub fn rule(&self) -> Rule {
        if self.tokens[0].is_body_word() { Rule::body_line } else { Rule::statement }
    }
}

pub(super) fn cut<'a>(tokens: &'a [Lexeme<'a>], text: &'a str, source: SourceId) -> Vec<Chunk<'a>> {
    Cutter { tokens, text, source, at: 0, wants_more: false }.block(None, 0)
}

/// Whether a prompt should ask for another line before it runs this text.
pub fn is_incomplete(text: &str) -> bool {
    let tokens: Vec<_> = tokens::code(text).collect();
    let mut layout = Cutter { tokens: &tokens, text, source: SourceId::PRELUDE, at: 0, wants_more: false };
    layout.block(None, 0);
    layout.wants_more
        || text.trim_end().lines().last().is_some_and(|line| line.trim_start().starts_with("##"))
}

struct Cutter<'a> {
    tokens: &'a [Lexeme<'a>],
    text: &'a str,
    source: SourceId,
    at: usize,
    /// The text ended in the middle of a statement that more text could finish.
    wants_more: bool,
}

/// What is open within a statement.
#[derive(Default)]
struct Open<'a> {
    /// Brackets, and each `if` that waits for its `else`.
    stack: Vec<Lexeme<'a>>,
    brackets: usize,
    /// A line has ended in `:`, as in Python. The whole block is then one mistake.
    is_block: bool,
}

impl<'a> Cutter<'a> {
    /// The statements of the file, or of the body of the definition that starts with `owner`.
    fn block(&mut self, owner: Option<Lexeme>, depth: usize) -> Vec<Chunk<'a>> {
        let mut chunks: Vec<Chunk> = vec![];
        let mut previous = None;
        while let Some(&token) = self.tokens.get(self.at) {
            if owner.is_some_and(|owner| token.text == "}" || leaves_body(token, owner)) {
                break;
            } else if token.text == ";" {
                (self.at, previous) = (self.at + 1, None);
            } else if let Some(comment) = self.foreign_comment() {
                chunks.push(comment);
            } else {
                let mut chunk = self.statement(depth);
                chunk.follows = previous.is_some();
                chunk.fault = chunk.fault.or_else(|| self.bad_start(token, previous?));
                chunks.push(chunk);
                previous = Some(token);
            }
        }
        chunks
    }

    fn statement(&mut self, depth: usize) -> Chunk<'a> {
        let (start, first) = (self.at, self.tokens[self.at]);
        let is_named = self.tokens.get(start + 1).is_none_or(|name| !matches!(name.text, "." | "="));
        let mut awaits_body = matches!(first.text, "game" | "fn") && is_named && depth < MAX_NESTING;
        let (mut open, mut fault) = (Open::default(), None);
        while let Some(&token) = self.tokens.get(self.at) {
            let after_operand = self.at > start && self.tokens[self.at - 1].ends_operand();
            let is_body = awaits_body && token.text == "{" && open.brackets == 0 && after_operand;
            if is_body {
                self.at += 1;
                return self.with_body(start, depth, fault);
            }
            if self.at > start && self.ends_here(first, &open, depth > 0) {
                break;
            }
            awaits_body &= !(token.text == "=" && open.brackets == 0 && first.text == "fn");
            open.is_block |= token.starts_line
                && open.brackets == 0
                && self.at > start
                && self.tokens[self.at - 1].text == ":";
            let mistake = self.track(token, after_operand, &mut open);
            fault = fault.or(mistake);
            self.at += 1;
        }
        let tokens = &self.tokens[start..self.at];
        let last = tokens[tokens.len() - 1];
        let starts_block = last.text == ":" && open.stack.last().is_none_or(|top| top.text != "{");
        if self.at == self.tokens.len() && fault.is_none() && !starts_block && !open.is_block {
            self.wants_more = awaits_body || !open.stack.is_empty() || last.wants_operand();
        }
        let unclosed = open.stack.iter().rfind(|token| token.opens());
        let fault = fault.or_else(|| unclosed.map(|&bracket| self.unclosed(bracket, first, last)));
        Chunk { tokens, body: vec![], end: last.end(), follows: false, fault }
    }

    fn with_body(&mut self, start: usize, depth: usize, mut fault: Option<Fault>) -> Chunk<'a> {
        let (tokens, brace) = (&self.tokens[start..self.at], self.tokens[self.at - 1]);
        let body = self.block(Some(tokens[0]), depth + 1);
        match self.tokens.get(self.at) {
            Some(token) if token.text == "}" => self.at += 1,
            next => {
                self.wants_more = next.is_none();
                let unclosed = Fault::new("this body is never closed").at(self.span(brace));
                fault = Some(unclosed.label("opened here").hint("add `}` after its last statement"));
            }
        }
        Chunk { tokens, body, end: self.tokens[self.at - 1].end(), follows: false, fault }
    }

    /// Whether the statement that starts with `first` ends before the next token.
    fn ends_here(&self, first: Lexeme, open: &Open, in_body: bool) -> bool {
        let (last, token) = (self.tokens[self.at - 1], self.tokens[self.at]);
        let is_new = token.starts_line && token.starts_statement() && token.indent <= first.indent;
        if is_new && last.text != ":" {
            return true;
        }
        if token.text == "}" && in_body {
            return open.stack.iter().rev().take(MAX_NESTING).all(|bracket| bracket.text != "{");
        }
        if open.brackets > 0 {
            return false;
        }
        let continues = || match token.text {
            "where" | "then" | "else" | "and" | "or" | "as" => true,
            _ if open.is_block => token.indent > first.indent || token.text == "elif",
            "for" | "with" => token.indent > first.indent,
            "if" => token.indent > first.indent && !self.has_then(),
            _ => false,
        };
        token.text == ";" || token.starts_line && !last.wants_operand() && !continues()
    }

    /// Whether the `if` that comes next has a `then`, and so starts an expression, not a clause.
    fn has_then(&self) -> bool {
        let (mut brackets, mut ifs) = (0, 1);
        for pair in self.tokens[self.at..].windows(2) {
            let (last, token) = (pair[0], pair[1]);
            let joins = matches!(token.text, "then" | "else" | "and" | "or" | "as") || !last.ends_operand();
            match token.text {
                _ if brackets > 0 => brackets += usize::from(token.opens()),
                _ if token.starts_line && !joins || token.closes() => return false,
                "for" | "with" | ";" => return false,
                "if" if last.ends_operand() => return false,
                "if" => ifs += 1,
                "then" if ifs == 1 => return true,
                "then" => ifs -= 1,
                _ => brackets += usize::from(token.opens()),
            }
            brackets -= usize::from(token.closes());
        }
        false
    }

    /// Follows what the token opens or closes.
    fn track(&self, token: Lexeme<'a>, after_operand: bool, open: &mut Open<'a>) -> Option<Fault> {
        if token.text.starts_with(char::is_control) {
            let fault = Fault::new("a control character stands outside any text").at(self.span(token));
            return Some(
                fault.label("here").hint("remove it; text copied from a terminal may hold colour codes"),
            );
        }
        if token.opens() || token.text == "if" && !after_operand {
            open.brackets += usize::from(token.opens());
            open.stack.push(token);
            return (open.stack.len() == MAX_NESTING + 1).then(|| self.too_deep(token));
        }
        if token.text == "else" {
            open.stack.pop_if(|top| top.text == "if");
        } else if token.closes() {
            while open.stack.pop_if(|top| top.text == "if").is_some() {}
            open.brackets = open.brackets.saturating_sub(1);
            let opener = open.stack.pop();
            return opener
                .is_none_or(|opener| closer(opener) != token.text)
                .then(|| self.unmatched(token, opener));
        }
        token.is_unclosed_text().then(|| self.unclosed_text(token))
    }

    /// A statement that could as well be the rest of the one before it.
    fn bad_start(&self, token: Lexeme, previous: Lexeme) -> Option<Fault> {
        let (sign, place) = (token.text, self.span(token));
        if !token.starts_line {
            let fault = Fault::new("a statement follows a body on the same line").at(place);
            return Some(
                fault.label("starts here").hint("put it on a line of its own, or write `;` before it"),
            );
        }
        let is_doubtful = token.may_continue() && token.indent > previous.indent;
        is_doubtful.then(|| {
            let fault = Fault::new(format!("an indented line that starts with `{sign}` is ambiguous")).at(place);
            fault.label("a new statement, or the rest of the line before?").hint(format!(
                "to continue, put the `{sign}` at the end of the line before; to start anew, remove the indent"
            ))
        })
    }

    /// Skips another language's comment, whose words and brackets should cause no more faults.
    fn foreign_comment(&mut self) -> Option<Chunk<'a>> {
        let first = self.tokens[self.at];
        let rest = &self.text[first.start()..];
        let kinds = [
            ("//", "\n"),
            ("-- ", "\n"),
            ("%", "\n"),
            ("/*", "*/"),
            ("(* ", "*)"),
            ("{- ", "-}"),
            ("\"\"\"", "\"\"\""),
        ];
        let (opening, closing) = kinds.into_iter().find(|(opening, _)| rest.starts_with(opening))?;
        let inside = &rest[opening.len()..];
        let words = inside.split(closing).next().unwrap_or(inside);
        if closing == "\n" && !words.trim_start_matches([' ', '/', '%']).starts_with(char::is_alphabetic) {
            return None;
        }
        // `(* + 1)` starts with a nimber.
        let follows_operand = |next: &Lexeme| next.is_infix() || next.closes() || next.text == ",";
        if opening == "(* " && self.tokens.get(self.at + 2).is_some_and(follows_operand) {
            return None;
        }
        let (start, end) = (self.at, first.start() + opening.len() + words.len() + closing.len());
        self.at += self.tokens[start..].iter().take_while(|token| token.start() < end).count();
        let place = self.source.span(first.start()..first.start() + opening.trim_end().len());
        let lines = words.trim_start_matches(['/', '%', '*']).trim().lines();
        let comment = |line: &str| format!("# {}", line.trim()).trim_end().to_owned();
        let hint = format!("write `{}`", comment(&excerpt(lines.clone().next().unwrap_or_default())));
        // A `#` would also hide any code that follows the comment in its line.
        let (end, after) = if closing == "\n" { (end - 1, Some("")) } else { (end, self.text.get(end..)) };
        let ends_line =
            after.is_some_and(|after| after.lines().next().is_none_or(|rest| rest.trim().is_empty()));
        let new = ends_line.then(|| lines.map(comment).collect::<Vec<_>>().join("\n"));
        let fault = Fault::new("a comment starts with `#`").at(place).label("not a comment sign here");
        let fault = Some(fault.hint(hint).fix(self.source.span(first.start()..end), new));
        let tokens = &self.tokens[start..=start];
        Some(Chunk { tokens, body: vec![], end: first.end(), follows: false, fault })
    }

    fn unclosed(&self, bracket: Lexeme, first: Lexeme, last: Lexeme) -> Fault {
        let fault = Fault::new(format!("this `{}` is never closed", bracket.text)).at(self.span(bracket));
        let inside = &self.text[first.start()..last.end()];
        let comment = self.text[last.end()..].lines().next().unwrap_or_default().trim_start();
        fault.label("opened here").hint(match inside.contains('\n') {
            _ if comment.starts_with('#') && comment.contains(closer(bracket)) => {
                format!("`#` starts a comment, which hides the `{}`; to pick items, write `[x for x in xs if x > 2]`", closer(bracket))
            }
            true => format!("add the missing `{}`", closer(bracket)),
            false => format!("add the missing `{0}`, as in `{1}{0}`", closer(bracket), excerpt(inside)),
        })
    }

    fn unmatched(&self, token: Lexeme, opener: Option<Lexeme>) -> Fault {
        let Some(opener) = opener else {
            let fault = Fault::new(format!("this `{}` is unmatched", token.text)).at(self.span(token));
            return fault.label("nothing is open here").hint("remove it, or add the opening bracket");
        };
        let (opening, closing) = (opener.text, closer(opener));
        let fault = Fault::new(format!("this `{opening}` is not closed before the `{}`", token.text));
        let hint = match (opening, token.text) {
            ("[", ")") => "close it with `]`; a range without its end is written `a..<b`".to_owned(),
            _ => format!("close it with `{closing}`"),
        };
        fault.at(self.span(token)).label("does not match").also(self.span(opener), "opened here").hint(hint)
    }

    fn unclosed_text(&self, token: Lexeme) -> Fault {
        let fault = Fault::new("this text is never closed").at(self.span(token));
        let fault = fault.label("runs to the end of the line");
        fault.hint("add the closing quote `\"`; a text stays on one line, and `\\` escapes nothing")
    }

    fn too_deep(&self, token: Lexeme) -> Fault {
        let fault = Fault::new(format!("the nesting is too deep: the limit is {MAX_NESTING} levels"));
        fault.at(self.span(token)).label("one level too many").hint("give inner parts names with `let`")
    }

    fn span(&self, token: Lexeme) -> Span {
        self.source.span(token.bytes())
    }
}

/// Whether the token starts a statement that shows that a body has lost its `}`.
fn leaves_body(token: Lexeme, owner: Lexeme) -> bool {
    matches!(token.text, "game" | "fn" | "use" | "check") && token.starts_line && token.indent <= owner.indent
}

fn closer(opener: Lexeme) -> &'static str {
    match opener.text {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}
