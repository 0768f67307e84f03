//! The rules, with names resolved to slots; and the signature of every built-in.
//!
//! A global is read through its [`GlobalId`] whenever code is compiled, so that a later entry can
//! give the name another meaning. For the same reason a call keeps its arguments as written.

mod builtin;
mod expr;
mod signature;

use std::sync::Arc;

pub use builtin::{Builtin, Takes};
pub use expr::{Argument, Binary, Clause, Comparison, Expr, ExprKind, Pattern, Slot};
pub use signature::{Binding, Kind, Parameter, Signature};

use crate::diagnostic::Span;

pub type Name = Arc<str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlobalId(pub usize);
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub usize);
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GameId(pub usize);

/// Everything defined so far. Functions and games are only ever added, since a value may still
/// hold one that has been replaced.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub functions: Vec<Arc<Function>>,
    pub games: Vec<Arc<Game>>,
    pub globals: Vec<Global>,
}

/// A name in the scope of one file, or of the session.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: Name,
    pub meaning: Meaning,
    /// Whether it stands in for a definition that has been taken away.
    pub is_gone: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Builtin(Builtin),
    Function(FunctionId),
    Game(GameId),
    /// The game that has ended.
    Empty,
    /// A `let`, or `_`. The evaluator holds the value, once there is one.
    Constant,
    /// A name from the prelude or a used file, until this scope defines its own.
    Alias(GlobalId),
}

impl Program {
    /// The global that `id` stands for, past any aliases.
    pub fn resolve(&self, mut id: GlobalId) -> (GlobalId, Meaning) {
        loop {
            match self.globals[id.0].meaning {
                Meaning::Alias(other) => id = other,
                meaning => return (id, meaning),
            }
        }
    }

    /// The built-in that an expression names.
    pub fn builtin(&self, expr: &Expr) -> Option<Builtin> {
        let ExprKind::Global(global) = expr.kind else { return None };
        if let (_, Meaning::Builtin(builtin)) = self.resolve(global) { Some(builtin) } else { None }
    }
}

/// The parameters fill the first slots of the frame.
#[derive(Debug)]
pub struct Function {
    /// As the session writes it: `rules.f` for a function from `use "..." as rules`.
    pub name: Name,
    pub signature: Signature,
    pub lets: Vec<(Pattern, Expr)>,
    pub result: Expr,
    pub frame: usize,
}

/// The frame holds `self` in slot 0, then the rule parameters, then the position parameters.
#[derive(Debug)]
pub struct Game {
    /// As the session writes it, like a function's.
    pub name: Name,
    /// Present for a family of rulesets.
    pub rules: Option<Signature>,
    pub position: Signature,
    /// The `where` tests. Neither they nor the defaults read `self`.
    pub tests: Vec<Expr>,
    pub body: Vec<Rule>,
    pub frame: usize,
}

impl Game {
    pub const SELF: Slot = 0;

    /// The slot of the first position parameter.
    pub fn first_position_slot(&self) -> Slot {
        1 + self.rules.as_ref().map_or(0, |rules| rules.parameters.len())
    }
}

#[derive(Debug)]
pub enum Rule {
    Let(Pattern, Expr),
    Move { target: Expr, clauses: Vec<Clause>, span: Span },
}

/// A checked file, `-e` or prompt entry. Its games and functions are in the [`Program`] already.
#[derive(Debug, Default)]
pub struct Entry {
    /// What to run, in order. The `let`s of a used file stand where it is used.
    pub statements: Vec<Statement>,
    /// The globals that had another meaning before this entry, or that one of its `let`s sets again.
    pub replaced: Vec<GlobalId>,
}

#[derive(Debug)]
pub struct Statement {
    pub action: Action,
    pub frame: usize,
    pub span: Span,
}

#[derive(Debug)]
pub enum Action {
    /// Binds the pattern in the frame, then copies each slot to its global.
    Let {
        pattern: Pattern,
        value: Expr,
        exports: Vec<(Slot, GlobalId)>,
    },
    Check {
        test: Expr,
        clauses: Vec<Clause>,
    },
    Show(Expr),
}
