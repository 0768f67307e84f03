//! The values of partizan games: their arithmetic and order, and how they stand for positions.

use super::Evaluator;
use super::oracle::{Lent, Question};
use crate::diagnostic::{Fault, Result, Span};
use crate::ir::{Binary, Comparison, GameId, QuestionKind};
use crate::theory::partizan::{Notation, Short};
use crate::theory::{Compound, Play, Player};
use crate::value::{RulesetId, Sort, Value};

/// The library's game that plays as a value does.
pub const PLAYED: &str = "position";

const LONGEST_TEXT: usize = 1_000_000;

impl Evaluator {
    /// A form or a dyadic number. `what` names the one who takes it.
    pub fn short(&mut self, what: &str, value: Value) -> Result<Short> {
        self.heap.as_short(value)?.ok_or_else(|| match value {
            Value::Fraction(_) | Value::Inf => {
                Fault::new(format!("{} is not the value of a game that ends", self.brief(value)))
                    .hint("such a number is dyadic: its denominator is a power of 2, as in `3/8`")
            }
            Value::Text(_) => {
                self.mismatch(what, "a value", value).hint(format!("write `value({})`", self.brief(value)))
            }
            _ => self.mismatch(what, "a value or a position", value),
        })
    }

    /// The same, or the value of a position.
    pub fn short_of(&mut self, oracle: Lent, what: &str, game: Value) -> Result<Short> {
        let value = match game.sort() {
            Sort::Position | Sort::Ruleset | Sort::Family => {
                let position = self.position(oracle, game)?;
                let question = Question { kind: QuestionKind::Simplest, play: Play::Normal, player: None };
                oracle.answer(self, question, position)?
            }
            _ => game,
        };
        self.short(what, value)
    }

    /// The values as a sorted list.
    pub(super) fn short_list(&mut self, shorts: &[Short]) -> Result<Value> {
        self.limits.reserve(shorts.len() as u64, 2 * size_of::<Value>(), "a list of values")?;
        let mut values = shorts.iter().map(|&own| self.heap.short_value(own)).collect::<Result<Vec<_>>>()?;
        self.heap.sort_within_limits(&mut values)?;
        self.heap.list(&values)
    }

    /// A question about anything that may stand where a position does. Some have an answer for a value too.
    pub(super) fn ask(
        &mut self,
        oracle: Lent,
        question: Question,
        game: Value,
        place: Option<Span>,
    ) -> Result<Value> {
        use QuestionKind::*;
        let at = |fault: Fault| place.into_iter().fold(fault, Fault::at);
        let short = match (question.kind, game) {
            (Simplest, Value::Text(text)) => {
                let text = self.heap.string(text);
                self.heap.shorts.parse(&text, &mut self.limits).map_err(at)?
            }
            // A number is more likely meant as a heap here.
            (Good, Value::Form(form)) => form.into(),
            (Simplest | Outcome | Options | Birthday, _) if game.sort().is_short() => {
                self.short("", game).map_err(at)?
            }
            _ => {
                return self
                    .position(oracle, game)
                    .map_err(at)
                    .and_then(|game| oracle.answer(self, question, game));
            }
        };
        let (shorts, limits) = (&mut self.heap.shorts, &mut self.limits);
        match (question.kind, question.play) {
            (_, Play::Misere) => self.played(short).and_then(|game| oracle.answer(self, question, game)),
            (Outcome, _) => {
                let winner = shorts.outcome(short);
                self.heap.text(winner.letter())
            }
            (Good, _) => Ok(Value::False),
            (Birthday, _) => shorts.birthday(short, limits).and_then(|day| self.heap.whole(&day)),
            (Options, _) => {
                let player = question.player.or(shorts.as_nimber(short).map(|_| Player::Left));
                let Some(player) = player else { return Err(self.whose_options(game)) };
                let options = shorts.options(short, player, limits)?;
                self.short_list(&options)
            }
            _ => self.heap.short_value(short),
        }
    }

    /// As CGSuite writes it.
    pub(super) fn form_as_text(&mut self, form: Short) -> Result<String> {
        let text = self.heap.shorts.spell(form, Notation::CgSuite, LONGEST_TEXT);
        self.limits.reserve(text.len() as u64, size_of::<Value>(), "the text of this value")?;
        if text.ends_with('…') {
            let message = format!("the text of this value is too long: the limit is {LONGEST_TEXT} letters");
            return Err(Fault::new(message).hint("ask for its `reduced` form, or its `options`"));
        }
        Ok(text)
    }

    fn whose_options(&self, value: Value) -> Fault {
        let shown = self.brief(value);
        Fault::new(format!("Left and Right have different options in {shown}"))
            .hint(format!("write `options({shown}, left)` or `options({shown}, right)`"))
    }

    /// `+`, `-` or `*`, where one side is a form and the other a value.
    pub(super) fn calculate_forms(
        &mut self,
        operator: Binary,
        a: Value,
        b: Value,
        spans: &[Span; 2],
    ) -> Result<Value> {
        let what = &format!("`{}`", operator.symbol());
        let result = match (operator, a, b) {
            (Binary::Multiply, Value::Int(_) | Value::Big(_), Value::Form(form)) => {
                let count = self.whole(what, a)?;
                self.heap.shorts.times(&count, form.into(), &mut self.limits)?
            }
            (Binary::Multiply, ..) => return Err(self.no_product(a, b, spans)),
            _ => {
                let (a, b) = (self.short(what, a)?, self.short(what, b)?);
                let b = if operator == Binary::Add { b } else { self.heap.shorts.negate(b) };
                self.heap.shorts.add(a, b, &mut self.limits)?
            }
        };
        self.heap.short_value(result)
    }

    #[cold]
    fn no_product(&self, a: Value, b: Value, spans: &[Span; 2]) -> Fault {
        let [left, right] = spans.map(|span| self.quote(span));
        let fault = Fault::new("a form is multiplied only by a whole number, which stands first");
        fault.label(format!("this is {} times {}", a.sort().name(), b.sort().name())).hint(match b {
            Value::Int(0..) if right.bytes().all(|digit| digit.is_ascii_digit()) => {
                format!("to add a nimber write `{left} + *{right}`, and for a multiple `{right} * {left}`")
            }
            Value::Int(_) | Value::Big(_) => {
                format!(
                    "to add a nimber write `{left} + star({right})`, and for a multiple `{right} * {left}`"
                )
            }
            _ => format!("to add them write `{left} + {right}`"),
        })
    }

    /// `<` and its like, as the partial order of values.
    pub(super) fn order_forms(&mut self, comparison: Comparison, a: Value, b: Value) -> Result<bool> {
        use Comparison::*;
        let what = &format!("`{}`", comparison.symbol());
        let (a, b) = (self.short(what, a)?, self.short(what, b)?);
        let (less, more) = if matches!(comparison, Less | AtMost) { (a, b) } else { (b, a) };
        if a == b {
            return Ok(matches!(comparison, AtMost | AtLeast));
        }
        self.heap.shorts.at_most(less, more, &mut self.limits)
    }

    /// The position that plays as the canonical form does.
    pub fn played(&mut self, short: Short) -> Result<Value> {
        let (name, argument) = match self.heap.shorts.as_nimber(short) {
            _ if short == Short::ZERO => return Ok(Value::EMPTY),
            Some(size) => ("nim", self.heap.whole(&size)?),
            None => (PLAYED, self.heap.short_value(short)?),
        };
        let ruleset = self.library_ruleset(name)?;
        self.heap.atom(ruleset, &[argument])
    }

    /// The value of the position with this argument, if [`Self::played`] has made it. The ruleset is not negated.
    pub fn value_played(&mut self, ruleset: RulesetId, value: Value) -> Result<Option<Short>> {
        let own = self.heap.ruleset(ruleset);
        if own.game.is_built_in(PLAYED) && own.mark.is_none() { self.heap.as_short(value) } else { Ok(None) }
    }

    /// The sum of two, of which one is a position and the other may be a value.
    pub(super) fn add_to_position(&mut self, oracle: Lent, position: Value, value: Value) -> Result<Value> {
        let short = self.short("`+`", value)?;
        if value.sort() == Sort::Number && short != Short::ZERO && !oracle.is_partizan(self, position)? {
            let shown = self.brief(value);
            let fault = Fault::new("a position is needed here, not a number").label(format!("got {shown}"));
            return Err(fault.hint(match self.heap.clamped(value) {
                Some(1..) => format!(
                    "for a heap write `nim({shown})`, and for moves that only Left has `position({shown})`"
                ),
                _ => format!("for the partizan game with this value write `position({shown})`"),
            }));
        }
        let played = self.played(short)?;
        self.heap.compound(Compound::Disjunctive, &[position, played])
    }

    /// The built-in game of this name, whatever the name has come to mean.
    pub fn library_ruleset(&mut self, name: &str) -> Result<RulesetId> {
        let id = self.definitions.program.games.iter().position(|game| game.is_built_in(name));
        match id.map(|id| self.game_value(GameId(id))).transpose()? {
            Some(Value::Ruleset(ruleset)) => Ok(ruleset),
            _ => Err(Fault::new(format!("the library has no game `{name}`"))),
        }
    }
}
