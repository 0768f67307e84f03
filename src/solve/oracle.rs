//! The solver as the evaluator's oracle: from a built-in's question to its answer.

use super::Solving;
use super::dense::Job;
use super::encoded::Encoded;
use super::loan::Asked;
use super::measure::{Measure, Measured};
use super::moves::Sought;
use super::partizan::{BY_SUMS_ALONE, is_refusal};
use crate::diagnostic::{Fault, Reason, Result};
use crate::eval::{Evaluator, FileRequest, Foreseen, Oracle, Question, Request};
use crate::ir::{QuestionKind, ReportKind};
use crate::theory::values::{Nimber, Outcome};
use crate::theory::{Play, Player};
use crate::value::{Heap, RulesetId, Value};

impl Question {
    /// The measure whose value answers it.
    #[inline]
    fn measure(self) -> Option<Measure> {
        match self.kind {
            QuestionKind::Outcome | QuestionKind::Good => Some(Measure::Outcome(self.play)),
            QuestionKind::Grundy => Some(Measure::Grundy(self.play)),
            QuestionKind::Ks | QuestionKind::Remoteness => Some(Measure::Ks(self.play)),
            QuestionKind::Suspense => Some(Measure::Suspense(self.play)),
            QuestionKind::Birthday => Some(Measure::Birthday),
            QuestionKind::Simplest | QuestionKind::IsTame | QuestionKind::Exits => None,
            QuestionKind::Ended | QuestionKind::Best | QuestionKind::Genus | QuestionKind::Winning => None,
            QuestionKind::Line | QuestionKind::Positions | QuestionKind::Options => None,
            QuestionKind::Moves | QuestionKind::WinningMoves => None,
        }
    }

    /// The answer for a value of its measure, unless it is a text.
    #[inline]
    fn plain_answer(self, value: Encoded) -> Option<Value> {
        match self.measure()?.read(value) {
            Measured::Outcome(outcome) if self.kind == QuestionKind::Good => {
                Some((outcome == Outcome::Good).into())
            }
            measured => measured.number(),
        }
    }
}

impl Oracle for Asked<'_> {
    fn answer(&mut self, ev: &mut Evaluator, question: Question, position: Value) -> Result<Value> {
        let solving = &mut self.with(ev);
        let impartial = |solving: &mut Solving| solving.answer_impartial(question, position);
        match (question.kind, question.player) {
            (QuestionKind::Outcome | QuestionKind::Good, _) | (_, Some(_)) => {
                solving.either(position, impartial, |solving| solving.answer_partizan(question, position))
            }
            _ => impartial(solving).map_err(|fault| solving.what_to_ask(fault, question, position)),
        }
    }

    fn answer_at(
        &mut self,
        ev: &mut Evaluator,
        question: Question,
        ruleset: RulesetId,
        arguments: &[Value],
    ) -> Result<Option<Value>> {
        let (Some(measure), mut solving) = (question.measure(), self.with(ev)) else { return Ok(None) };
        solving
            .asked_value(ruleset, arguments, measure)?
            .map(|value| solving.spell(question, value))
            .transpose()
    }

    fn recall(
        &mut self,
        question: Question,
        heap: &Heap,
        ruleset: RulesetId,
        arguments: &[Value],
    ) -> Option<Value> {
        let measure = question.measure().filter(|_| !self.solver.same.is_due(ruleset))?;
        question.plain_answer(self.solver.dense.recall(heap, ruleset, arguments, measure)?)
    }

    fn recall_run(
        &mut self,
        question: Question,
        heap: &Heap,
        ruleset: RulesetId,
        ends: [&[Value]; 2],
        count: usize,
        answers: &mut Vec<Value>,
    ) {
        let (dense, is_due) = (&mut self.solver.dense, self.solver.same.is_due(ruleset));
        let Some(measure) = question.measure().filter(|_| question.kind != QuestionKind::Outcome && !is_due)
        else {
            return;
        };
        let Some(run) = &dense.run(heap, ruleset, ends, count) else { return };
        // Tables hold no draws, so every other value is a plain number.
        if question.kind == QuestionKind::Good {
            dense.recall_run(ruleset, run, measure, |value| (value == Outcome::Good.into()).into(), answers)
        } else {
            dense.recall_run(ruleset, run, measure, |value| Nimber::from(value).into(), answers)
        }
    }

    fn is_partizan(&mut self, ev: &mut Evaluator, position: Value) -> Result<bool> {
        let search = |solving: &mut Solving| {
            let impartial = |solving: &mut Solving| solving.nimber(position).map(|_| Some(false));
            solving.either(position, impartial, |_| Ok(Some(true)))
        };
        Ok(ev.heap.is_partizan(position) || self.with(ev).within_share(8, search)?.known() == Some(true))
    }

    fn foresee(&mut self, ev: &mut Evaluator, questions: Vec<Foreseen>) -> Result<()> {
        let (mut solving, mut jobs) = (self.with(ev), vec![]);
        for Foreseen { question, ruleset, arguments, weight } in questions {
            if let Some(measure) = question.measure()
                && !solving.solver.races.is_leased(ruleset, measure)
                && let Some((variant, point)) = solving.locate(ruleset, &arguments)?
            {
                jobs.push(Job { ruleset, variant, measure, point, weight });
            }
        }
        solving.prepare(jobs)
    }

    fn request(&mut self, ev: &mut Evaluator, kind: ReportKind, request: Request) -> Result<Value> {
        self.reports.request(self.with(ev), kind, request)
    }

    fn field(&mut self, ev: &mut Evaluator, report: usize, name: &str) -> Result<Value> {
        self.reports.field(self.with(ev), report, name)
    }

    fn read(&mut self, ev: &mut Evaluator, request: FileRequest) -> Result<Value> {
        self.reports.read(ev, request)
    }
}

fn no_best(solving: &Solving, position: Value) -> Fault {
    Fault::new(format!("there is no best move: {} has ended", solving.brief(position)))
        .hint("test `not ended(g)` first")
}

impl Solving<'_> {
    /// Fits the refusal of a partizan position to the question.
    #[cold]
    fn what_to_ask(&self, fault: Fault, Question { kind, play, .. }: Question, position: Value) -> Fault {
        let name = match kind {
            _ if !is_refusal(&fault) => return fault,
            _ if matches!(position, Value::Compound(_)) && !position.is_sum() => {
                return fault.hint(BY_SUMS_ALONE);
            }
            QuestionKind::Options => "options",
            QuestionKind::Moves => "moves",
            QuestionKind::Best if play == Play::Normal => "best",
            QuestionKind::Best | QuestionKind::Winning => "winning",
            QuestionKind::WinningMoves => "winning_moves",
            _ => return fault,
        };
        let rest = if play == Play::Misere { ", misere" } else { "" };
        Fault::because(
            Reason::Partizan,
            format!("a player is needed, since {} is partizan", self.brief(position)),
        )
        .hint(format!("write `{name}(g, left{rest})` or `{name}(g, right{rest})`"))
    }

    fn answer_partizan(
        &mut self,
        Question { kind, play, player }: Question,
        position: Value,
    ) -> Result<Value> {
        let items = match (kind, player) {
            (QuestionKind::Good, _) => {
                let loses =
                    |solving: &mut Self, player| solving.wins_first(position, player, play).map(|wins| !wins);
                return Ok((loses(self, Player::Left)? && loses(self, Player::Right)?).into());
            }
            (_, None) => {
                return self.winner(position, play).and_then(|winner| self.heap.text(winner.letter()));
            }
            (QuestionKind::Best, Some(player)) => return self.best_move_of(position, player, play),
            (QuestionKind::Winning, Some(player)) => self.winning_of(position, player, play)?,
            (QuestionKind::Moves, Some(player)) => self.move_maps(position, Sought::Of(player, None))?,
            (QuestionKind::WinningMoves, Some(player)) => {
                self.move_maps(position, Sought::Of(player, Some(play)))?
            }
            (_, Some(player)) => self.options_of(position, player)?,
        };
        self.heap.list(&items)
    }

    /// A player makes no difference here.
    fn answer_impartial(&mut self, question: Question, position: Value) -> Result<Value> {
        let (solving, play) = (self, question.play);
        let mut measured =
            |measure| solving.value(position, measure).and_then(|value| solving.spell(question, value));
        let items = match question.kind {
            QuestionKind::Outcome => return measured(Measure::Outcome(play)),
            QuestionKind::Good => return solving.is_good(position, play).map(Value::from),
            QuestionKind::Grundy => return solving.any_grundy(position, play),
            QuestionKind::Ks | QuestionKind::Remoteness => return measured(Measure::Ks(play)),
            QuestionKind::Suspense => return measured(Measure::Suspense(play)),
            QuestionKind::Birthday => return measured(Measure::Birthday),
            QuestionKind::Simplest => return solving.canonical(position, play),
            QuestionKind::IsTame => return solving.is_tame(position).map(Value::from),
            QuestionKind::Exits => return solving.exit_set(position),
            QuestionKind::Ended => return solving.has_ended(position).map(Value::from),
            QuestionKind::Best => {
                return solving.best(position, play)?.ok_or_else(|| no_best(solving, position));
            }
            QuestionKind::Genus => solving.genus(position)?,
            QuestionKind::Winning => solving.winning(position, play)?,
            QuestionKind::Moves => solving.move_maps(position, Sought::All)?,
            QuestionKind::WinningMoves => solving.move_maps(position, Sought::Winning(play))?,
            QuestionKind::Line => solving.line(position, play)?,
            QuestionKind::Positions => solving.positions(position)?,
            QuestionKind::Options => solving.options(position)?,
        };
        solving.heap.list(&items)
    }

    fn spell(&mut self, question: Question, value: Encoded) -> Result<Value> {
        question.plain_answer(value).map_or_else(|| self.heap.text(Outcome::from(value).letter()), Ok)
    }
}
