//! The games, functions and globals of a session, and the statements of an entry.

use std::sync::Arc;

use super::{
    Builtin, Class, Clause, Expr, ExprKind, FunctionId, GameId, GlobalId, Name, Pattern, QuestionKind,
    Signature, Slot,
};
use crate::diagnostic::Span;
use crate::theory::Player;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    pub fn add_global(&mut self, global: Global) -> GlobalId {
        self.globals.push(global);
        GlobalId(self.globals.len() - 1)
    }

    /// The global that `id` stands for, past any aliases.
    pub fn resolve(&self, mut id: GlobalId) -> (GlobalId, Meaning) {
        loop {
            match self.globals[id.0].meaning {
                Meaning::Alias(other) => id = other,
                meaning => return (id, meaning),
            }
        }
    }

    /// The question that an expression names.
    pub fn question(&self, expr: &Expr) -> Option<QuestionKind> {
        if let Class::Question(kind) = self.builtin(expr)?.class() { Some(kind) } else { None }
    }

    /// Whether the global is `read` or `read_lines`.
    pub fn reads_files(&self, global: GlobalId) -> bool {
        matches!(self.resolve(global).1, Meaning::Builtin(builtin) if builtin.class() == Class::Reading)
    }

    /// Whether a target is written as a compound, though it may come to one piece.
    pub fn spells_compound(&self, target: &Expr) -> bool {
        match &target.kind {
            ExprKind::If { then, otherwise, .. } => {
                self.spells_compound(then) || self.spells_compound(otherwise)
            }
            ExprKind::Call { callee, .. } => {
                matches!(self.builtin(callee), Some(Builtin::Sum | Builtin::Compound))
            }
            ExprKind::Binary(..) | ExprKind::As { .. } => true,
            _ => false,
        }
    }

    /// The built-in that an expression names.
    pub fn builtin(&self, expr: &Expr) -> Option<Builtin> {
        let ExprKind::Global(global) = expr.kind else { return None };
        if let (_, Meaning::Builtin(builtin)) = self.resolve(global) { Some(builtin) } else { None }
    }
}

/// Where a game or function comes from.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// The global that names it, until another definition takes its place.
    pub home: GlobalId,
    /// The whole definition.
    pub span: Span,
    pub is_in_used_file: bool,
}

/// The parameters fill the first slots of the frame.
#[derive(Clone, Debug)]
pub struct Function {
    /// As the session writes it: `rules.f` for a function from `use "..." as rules`.
    pub name: Name,
    pub origin: Origin,
    pub signature: Signature,
    pub lets: Vec<(Pattern, Expr)>,
    pub result: Expr,
    pub frame: usize,
}

/// The frame holds `self` in slot 0, then the rule parameters, then the position parameters.
#[derive(Clone, Debug)]
pub struct Game {
    /// As the session writes it, like a function's.
    pub name: Name,
    pub origin: Origin,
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

    /// Whether a line is for one player alone.
    pub fn is_partizan(&self) -> bool {
        self.body.iter().any(|rule| matches!(rule, Rule::Move { player: Some(_), .. }))
    }

    /// Whether it is the library's game of this name, whatever the name has come to mean.
    pub fn is_built_in(&self, name: &str) -> bool {
        self.origin.span.in_prelude() && *self.name == *name
    }

    /// The slot of the first position parameter.
    pub fn first_position_slot(&self) -> Slot {
        1 + self.rules.as_ref().map_or(0, |rules| rules.parameters.len())
    }
}

#[derive(Clone, Debug)]
pub enum Rule {
    Let(Pattern, Expr),
    Move {
        /// Without one, the move is open to both.
        player: Option<Player>,
        target: Expr,
        clauses: Vec<Clause>,
        span: Span,
    },
    /// The position plays as the target does, move for move.
    Same {
        target: Expr,
        clauses: Vec<Clause>,
        span: Span,
    },
    /// A board or a text that pictures the position. A game has at most one.
    Show(Expr),
}

/// A checked file, `-e` or prompt entry. Its games and functions are in the [`Program`] already.
#[derive(Debug, Default)]
pub struct Entry {
    /// What to run, in order. The `let`s of a used file stand where it is used.
    pub statements: Vec<Statement>,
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
