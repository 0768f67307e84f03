//! How deep each line starts.

use super::roles::{Part, Role};

const STEP: usize = 2;

/// A place in a line, as the text was given and as it is laid out.
#[derive(Clone, Copy)]
pub struct Column {
    pub old: usize,
    pub new: usize,
}

/// A body, a bracket or an `if` that is still open.
struct Frame {
    role: Role,
    /// The indent of a line that closes it, or that starts with its `then` or `else`.
    outer: usize,
    /// The indent of other lines in it.
    inner: usize,
    /// In a body, the indent of the line on which the latest statement starts.
    statement: usize,
    /// What follows a bracket on its own line. The lines that stood right under that stay under it.
    first: Option<Column>,
}

pub struct Indenter<'a> {
    frames: Vec<Frame>,
    /// The indent of the latest line of code, and its first token.
    line: (usize, &'a str),
    last: Option<&'a Part<'a>>,
}

impl<'a> Indenter<'a> {
    pub fn new() -> Self {
        let file = Frame { role: Role::Body, outer: 0, inner: 0, statement: 0, first: None };
        Self { frames: vec![file], line: (0, ""), last: None }
    }

    /// The indent of a line that starts with this token, which stood in the column `old`.
    pub fn of_code(&self, part: &Part, old: usize) -> usize {
        let top = self.top();
        match part.token.text {
            _ if part.starts_statement && part.token.may_continue() => top.inner.min(top.statement),
            _ if part.starts_statement => top.inner,
            ")" | "]" | "}" | "then" | "else" => top.outer,
            _ if part.role == Role::Body => top.statement,
            _ if self.last.is_some_and(|last| matches!(last.token.text, "then" | "else")) => {
                self.line.0 + STEP
            }
            _ if top.role == Role::Body => top.statement + STEP,
            _ => top.first.filter(|first| first.old == old).map_or(top.inner, |first| first.new),
        }
    }

    /// A comment on a line of its own goes with the code that follows it.
    pub fn of_comment(&self, next: Option<&Part>, old: usize) -> usize {
        next.filter(|next| !next.token.closes()).map_or(self.top().inner, |next| self.of_code(next, old))
    }

    pub fn is_in_body(&self) -> bool {
        self.top().role == Role::Body
    }

    /// Follows what a token opens or closes.
    pub fn pass(&mut self, part: &'a Part<'a>, column: Column) {
        let (token, last) = (part.token, self.last.replace(part));
        if token.starts_line {
            self.line = (column.new, token.text);
        }
        let (indent, leader) = self.line;
        let top = self.frames.last_mut().expect("the file is never closed");
        if !token.starts_line && last.is_some_and(|last| last.token.opens()) {
            top.first = Some(column);
        }
        if part.starts_statement {
            top.statement = indent;
        }
        let (outer, inner) = match part.role {
            Role::Body => (top.statement, top.statement + STEP),
            Role::Conditional if !matches!(leader, "if" | "then" | "else") => (indent + STEP, indent + STEP),
            _ => (indent, indent + STEP),
        };
        if token.opens() || part.role == Role::Conditional {
            self.frames.push(Frame { role: part.role, outer, inner, statement: inner, first: None });
        } else if token.closes() || token.text == "else" {
            self.frames.pop();
        }
    }

    fn top(&self) -> &Frame {
        self.frames.last().expect("the file is never closed")
    }
}
