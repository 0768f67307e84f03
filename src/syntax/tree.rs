//! The syntax tree: what was written, with its brackets, before any name has a meaning.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Fault, Span};
use crate::theory::Player;

#[derive(Debug, Default)]
pub struct Tree {
    pub statements: Vec<Statement>,
    pub faults: Vec<Fault>,
    /// The faults that a habit may explain: their indices, and their statement without any body.
    pub unread: Vec<(Range<usize>, Span)>,
    /// The names in statements that could not be read. These may define them, so none is unknown.
    pub excused: Vec<Arc<str>>,
}

/// A name or a text, and where it stands.
#[derive(Clone, Debug)]
pub struct Word {
    pub text: Arc<str>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Game(Box<DefinitionNode>),
    Function(Box<DefinitionNode>),
    Let(Pattern, Expr),
    Use {
        path: Word,
        name: Option<Word>,
    },
    Check(Expr, Vec<Clause>),
    Move(Option<Player>, Expr, Vec<Clause>),
    Same(Expr, Vec<Clause>),
    /// The `show` of a game's body.
    Picture(Expr),
    /// A bare expression.
    Show(Expr),
    /// It could not be read, and a fault says why.
    Broken,
}

/// A game or a function. The body of `fn f(n) = n` is the one statement `n`.
#[derive(Debug)]
pub struct DefinitionNode {
    pub name: Word,
    /// The first list of a game that has two.
    pub rules: Option<Parameters>,
    pub parameters: Parameters,
    pub tests: Vec<Expr>,
    pub body: Vec<Statement>,
}

#[derive(Debug)]
pub struct Parameters {
    pub list: Vec<Parameter>,
    /// How many stand before the `;`.
    pub semicolon: Option<usize>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Word,
    /// What follows the `:`: one kind, or several choices.
    pub marks: Vec<Word>,
    pub is_bound: bool,
    pub default: Option<Expr>,
}

#[derive(Debug)]
pub enum Pattern {
    Name(Word),
    List(Vec<Pattern>, Span),
}

#[derive(Debug)]
pub struct Clause {
    pub kind: ClauseKind,
    pub expr: Expr,
    /// Without the `for` or `with`, which several may share.
    pub span: Span,
}

#[derive(Debug)]
pub enum ClauseKind {
    For(Pattern),
    If,
    With(Pattern),
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// The number of levels from here down.
    pub depth: usize,
}

#[derive(Debug)]
pub enum ExprKind {
    /// Its digits, without `_`.
    Number(Box<str>),
    Inf,
    Bool(bool),
    Text(Arc<str>),
    Name(Arc<str>),
    /// `self`.
    Ruleset,
    Group(Box<Expr>),
    Items(Bracket, Vec<Expr>, Vec<Clause>),
    /// Each key, and then its value.
    Map(Vec<Expr>, Vec<Clause>),
    /// Left's options and Right's.
    Form([Vec<Expr>; 2]),
    /// `*2`, with its digits. Those of `*` are `1`.
    Nimber(Box<str>),
    Up,
    Down,
    /// `±x`.
    Switch(Box<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    Range {
        from: Box<Expr>,
        to: Box<Expr>,
        inclusive: bool,
        step: Option<Box<Expr>>,
    },
    If {
        test: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Call {
        callee: Box<Expr>,
        arguments: Vec<Argument>,
        clauses: Vec<Clause>,
    },
    Index(Box<Expr>, Box<Expr>),
    Slice {
        of: Box<Expr>,
        from: Option<Box<Expr>>,
        to: Option<Box<Expr>>,
        inclusive: bool,
    },
    Field(Box<Expr>, Word),
}

#[derive(Debug)]
pub struct Argument {
    pub name: Option<Word>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Square,
    Curly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Compare(Comparison),
    As,
    Through,
    Until,
    By,
    /// It takes the values of both its sides.
    Strict(Binary),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Binary {
    Select,
    Conjoin,
    BitOr,
    Xor,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    Add,
    Join,
    Subtract,
    KsSum,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

impl Binary {
    pub fn symbol(self) -> &'static str {
        ["v", "^", "|", "xor", "&", "<<", ">>", "+", "++", "-", "⊞", "*", "/", "//", "%", "**"][self as usize]
    }
}

impl Comparison {
    pub fn symbol(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">=", "in", "not in"][self as usize]
    }
}

impl Pattern {
    /// The names that it binds, from left to right.
    pub fn names(&self) -> Vec<&Word> {
        match self {
            Self::Name(name) => vec![name],
            Self::List(items, _) => items.iter().flat_map(Self::names).collect(),
        }
    }
}

impl Clause {
    pub fn pattern(&self) -> Option<&Pattern> {
        match &self.kind {
            ClauseKind::For(pattern) | ClauseKind::With(pattern) => Some(pattern),
            ClauseKind::If => None,
        }
    }
}

impl Argument {
    /// With the name.
    pub fn span(&self) -> Span {
        self.name.as_ref().map_or(self.value.span, |name| name.span.to(self.value.span))
    }
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        use ExprKind::*;
        fn deepest<'a>(parts: impl IntoIterator<Item = &'a Expr>) -> usize {
            parts.into_iter().map(|part| part.depth).max().unwrap_or(0)
        }
        let below = match &kind {
            Number(_) | Inf | Bool(_) | Text(_) | Name(_) | Ruleset | Nimber(_) | Up | Down => 0,
            Form(sides) => deepest(sides.iter().flatten()),
            Group(of) | Switch(of) | Negate(of) | Not(of) | Field(of, _) => of.depth,
            Binary(_, a, b) | Index(a, b) => a.depth.max(b.depth),
            Items(_, items, clauses) | Map(items, clauses) => depth_under(clauses, deepest(items)),
            Compare(first, rest) => first.depth.max(deepest(rest.iter().map(|(_, next)| next))),
            Range { from, to, step, .. } => from.depth.max(to.depth).max(deepest(step.as_deref())),
            If { test, then, otherwise } => test.depth.max(then.depth).max(otherwise.depth),
            Slice { of, from, to, .. } => of.depth.max(deepest(from.iter().chain(to).map(|end| &**end))),
            Call { callee, arguments, clauses } => {
                callee.depth.max(depth_under(clauses, deepest(arguments.iter().map(|a| &a.value))))
            }
        };
        Self { kind, span, depth: below + 1 }
    }

    pub fn name(&self) -> Option<&Arc<str>> {
        if let ExprKind::Name(name) = &self.kind { Some(name) } else { None }
    }

    /// The expression inside any round brackets.
    pub fn ungrouped(&self) -> &Expr {
        if let ExprKind::Group(inner) = &self.kind { inner.ungrouped() } else { self }
    }
}

/// The depth of an item with its clauses, each of which holds all that follows it.
pub(super) fn depth_under(clauses: &[Clause], item: usize) -> usize {
    clauses.iter().rfold(item, |inner, clause| 1 + inner.max(clause.expr.depth))
}
