//! What the evaluator asks of others: the values of positions, reports and files.
//!
//! Rules ask for values, and values need rules. So neither side owns the other: each call is lent both.

use std::sync::Arc;

use super::Evaluator;
use crate::diagnostic::{Result, SourceId, Span};
use crate::ir::{Argument, Builtin, Clause, Expr, ExprKind, Name, Program, QuestionKind, ReportKind};
use crate::theory::{Play, Player};
use crate::value::{Heap, RulesetId, Value};

pub trait Oracle {
    fn answer(&mut self, ev: &mut Evaluator, question: Question, position: Value) -> Result<Value>;

    /// The answer at a position that has been checked but not interned, if it can be had that way.
    fn answer_at(
        &mut self,
        ev: &mut Evaluator,
        question: Question,
        ruleset: RulesetId,
        arguments: &[Value],
    ) -> Result<Option<Value>>;

    /// The answer, if the arguments are known to be a position whose answer is at hand.
    fn recall(
        &mut self,
        question: Question,
        heap: &Heap,
        ruleset: RulesetId,
        arguments: &[Value],
    ) -> Option<Value>;

    /// Appends up to `count` answers, as far as they are at hand. `ends` are the arguments that were asked about last,
    /// and the next; in all that follow, one number goes on in the same steps.
    fn recall_run(
        &mut self,
        question: Question,
        heap: &Heap,
        ruleset: RulesetId,
        ends: [&[Value]; 2],
        count: usize,
        answers: &mut Vec<Value>,
    );

    /// Whether the position is partizan, if only by an option that a short search finds.
    fn is_partizan(&mut self, ev: &mut Evaluator, position: Value) -> Result<bool>;

    fn foresee(&mut self, ev: &mut Evaluator, questions: Vec<Foreseen>) -> Result<()>;

    fn request(&mut self, ev: &mut Evaluator, kind: ReportKind, request: Request) -> Result<Value>;

    fn field(&mut self, ev: &mut Evaluator, report: usize, name: &str) -> Result<Value>;

    fn read(&mut self, ev: &mut Evaluator, request: FileRequest) -> Result<Value>;
}

pub type Lent<'a, 'o> = &'a mut (dyn Oracle + 'o);

/// An oracle of a known type or of any, so that a visitor of moves gets back the one that it lent.
pub trait Lends {
    fn lend(&mut self) -> &mut dyn Oracle;
}

impl<O: Oracle> Lends for O {
    fn lend(&mut self) -> &mut dyn Oracle {
        self
    }
}

impl Lends for dyn Oracle + '_ {
    fn lend(&mut self) -> &mut dyn Oracle {
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    pub kind: QuestionKind,
    pub play: Play,
    pub player: Option<Player>,
}

/// A question about a position that is written as a call.
pub struct QuestionAtCall<'a> {
    pub question: Question,
    pub callee: &'a Expr,
    pub arguments: &'a [Argument],
}

impl<'a> QuestionAtCall<'a> {
    /// `None` unless the play, if there is one, is written as a word.
    pub fn of(program: &Program, callee: &Expr, arguments: &'a [Argument]) -> Option<Self> {
        let (kind, has_play) =
            (program.question(callee)?, program.builtin(callee)?.signature().parameters.len() == 2);
        let (position, play) = match arguments {
            _ if arguments.iter().any(|argument| argument.name.is_some()) => return None,
            [position] => (position, Play::Normal),
            [position, play] if has_play && let ExprKind::Text(play) = &play.value.kind => {
                (position, Play::named(play)?)
            }
            _ => return None,
        };
        let ExprKind::Call { callee, arguments } = &position.value.kind else { return None };
        Some(Self { question: Question { kind, play, player: None }, callee, arguments })
    }
}

/// Up to `count` positions, of which one argument changes by `step` from each to the next.
pub struct Run {
    pub first: Vec<i64>,
    pub axis: usize,
    pub step: i64,
    pub count: usize,
}

/// A question that will be asked about a position. A period with a limit needs the Grundy value there.
pub struct Foreseen {
    pub question: Question,
    pub ruleset: RulesetId,
    pub arguments: Vec<Value>,
    /// How many bindings it stands for.
    pub weight: u64,
}

/// A call's kept values. The caller places a fault that has no place.
pub enum Request {
    /// For each parameter its argument, if one was given. `print` has as many as it was given.
    Arguments(Vec<Option<Value>>),
    Survey(Survey),
    Sweep(Sweep),
}

/// A call with clauses that has not been run: the report surveys it, and may prove something about it.
#[derive(Clone)]
pub struct Sweep {
    pub columns: Arc<[Expr]>,
    pub clauses: Arc<[Clause]>,
    /// The kept values of the variables that it reads from outside, and room for its own.
    pub frame: Vec<Value>,
    pub span: Span,
}

/// A call of `read` or `read_lines`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileRequest {
    pub builtin: Builtin,
    /// For each parameter its kept argument, if one was given.
    pub arguments: [Option<Value>; 3],
    /// The one that holds the call.
    pub source: SourceId,
    /// In a game or function, the edition of the files that it reads.
    pub edition: Option<i64>,
}

/// The values of some expressions under each binding of some clauses.
pub struct Survey {
    /// Those of the `for` clauses.
    pub variables: Vec<Name>,
    /// Each expression's place in the source.
    pub columns: Vec<Span>,
    /// What the first of them are called, if they are given names.
    pub names: Vec<Option<Name>>,
    /// The columns that are calls of `value`.
    pub canonical: Vec<usize>,
    /// Row after row: the variables, and then the expressions.
    pub cells: Vec<Value>,
}

impl Survey {
    pub fn name(&self, column: usize) -> Option<String> {
        self.names.get(column)?.as_deref().map(str::to_owned)
    }

    pub fn rows(&self) -> std::slice::Chunks<'_, Value> {
        self.cells.chunks((self.variables.len() + self.columns.len()).max(1))
    }
}
