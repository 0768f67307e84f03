//! The working from a compound's components: the law, or why there is none.

use super::listing::Listed;
use super::notation::{cut, operator, short, symbol};
use super::teacher::{LISTED, MISERE, NORMAL, Teacher, Working};
use crate::diagnostic::Result;
use crate::report::change::rule;
use crate::solve::{Figure, Measure, Measured, Solving};
use crate::theory::values::{Foreclosed, Length};
use crate::theory::{Compound, Play};
use crate::value::Value;

const CAN_END: Measured = Measured::Foreclosed(Foreclosed::CanEnd);
const SMITH: &str = "Finite Grundy values γ combine by xor (⊕), and the sum is good just when that is 0. In ∞(K), the exits K \
    are the finite values of the options. One ∞ beside a finite value has that xored into its exits, and two leave no \
    exit. ∞ wins for the player to move if 0 is an exit, and is a draw otherwise:";

impl Teacher<'_, '_> {
    pub(super) fn compound(&mut self, position: Value, kind: Compound) -> Result<()> {
        let (play, pieces) = (self.play, self.solving.heap.summands(position)?);
        let (outcome, deciding) = (Measure::Outcome(play), Measure::deciding(kind, play));
        self.say(format!("In a {} compound {}.", kind.name(), rule(kind)));
        if position.is_counted() {
            self.say("Of many equal components, one is shown apart from the sum of the rest. In a xor they cancel in pairs.");
        }
        if let Some(grundy) = self.giant(position)? {
            self.say(format!("The xor of the components' Grundy values is {grundy}."));
            return Ok(());
        }
        self.spare_far_heaps(position);
        let measures = match (deciding, kind) {
            (Some(deciding), _) => vec![outcome, deciding],
            (None, Compound::Disjunctive) => vec![outcome, NORMAL, MISERE, Measure::Tameness],
            (None, _) => vec![outcome, Measure::Ks(Play::Normal)],
        };
        let rows: Vec<_> = pieces.iter().take(2 * LISTED).map(|&piece| (String::new(), piece, "")).collect();
        self.list(Listed::Components, rows, pieces.len(), &measures)?;
        if let Some(cyclic) = self.cyclic(&pieces, deciding)? {
            let cyclic = short(self.solving, cyclic, 60);
            self.say(format!("No law holds, since play in {cyclic} can go on for ever. The outcome comes from the compound's own moves."));
            return Ok(());
        }
        match (deciding, kind) {
            (Some(NORMAL), _) if self.show_cycle(position)? => self.law(position, kind, SMITH)?,
            (Some(_), _) => self.law(position, kind, statement(kind, play))?,
            (None, Compound::Disjunctive) => self.misere_sum(position, &pieces)?,
            (None, _) => self.misere_selective(&pieces)?,
        }
        for (measure, name) in [(Measure::Grundy(play), "Grundy"), (Measure::Ks(play), "KS")] {
            let is_told = measure.law(kind).is_some() || measure == MISERE && kind == Compound::Disjunctive;
            // These are an aside, and often hopeless.
            let aside = |solving: &mut Solving| solving.measured(position, measure);
            if !is_told && let Figure::Known(value) = self.solving.within_share(16, aside)? {
                let value = self.spelt(position, value)?;
                self.say(format!(
                    "No law gives the {name} value. From the compound's own options it is {value}."
                ));
            }
        }
        Ok(())
    }

    /// A component with a cycle, unless the law is one that holds with cycles.
    fn cyclic(&mut self, pieces: &[Value], deciding: Option<Measure>) -> Result<Option<Value>> {
        for &piece in pieces.iter().filter(|_| !matches!(deciding, Some(Measure::Ks(_)))) {
            if self.value(piece, deciding.unwrap_or(Measure::Finite))? == Figure::Absent {
                return Ok(Some(piece));
            }
        }
        Ok(None)
    }

    /// The words, and then the law with the components' values filled in.
    pub(super) fn law(&mut self, position: Value, kind: Compound, words: &str) -> Result<()> {
        let Some(measure) = Measure::deciding(kind, self.play) else { return Ok(()) };
        let pieces = self.solving.heap.summands(position)?;
        let (Some(values), Figure::Known(total)) =
            (self.values(&pieces, measure)?, self.value(position, measure)?)
        else {
            return Ok(());
        };
        let (terms, spelt) = (self.all_spelt(&pieces, &values)?.into_iter(), self.spelt(position, total)?);
        let floor = 2 - self.play as u64;
        let formula = match (operator(measure, kind), kind) {
            (Some(sign), _) => cut(terms, sign),
            (None, Compound::Diminished) if total <= CAN_END => {
                let state = if total == CAN_END { "can end in one move" } else { "has ended" };
                self.say(format!("{words} Here a component {state}."));
                return Ok(());
            }
            (None, Compound::Diminished) => cut(terms, " ⊕ "),
            (None, _) if total < Measured::Length(Length(floor)) => cut(terms, " ∧ "),
            (None, _) => {
                format!("{floor} + ({})", cut(terms.map(|term| format!("({term} - {floor})")), " ⊞ "))
            }
        };
        self.say(words);
        self.steps.push(Working::Equation(symbol(measure).to_owned(), vec![formula, spelt]));
        Ok(())
    }

    fn misere_selective(&mut self, pieces: &[Value]) -> Result<()> {
        let mut live = 0;
        for &piece in pieces {
            live += usize::from(!self.solving.has_ended(piece)?);
        }
        self.say(match live {
            0 => "No component has a move left.",
            1 => "Only one component has a move left, so its misère outcome is that of the whole.",
            _ => "While two or more components have a move left, the outcome is that of normal play: good just when every component is good in normal play, with an even ks.",
        });
        Ok(())
    }
}

fn statement(kind: Compound, play: Play) -> &'static str {
    match (kind, play) {
        (Compound::Disjunctive, _) => {
            "Grundy values γ combine by xor (⊕), and the sum is good just when that is 0:"
        }
        (Compound::Conjunctive, Play::Normal) => {
            "The least KS value decides (∧ is min), and is even just when the whole is good:"
        }
        (Compound::Conjunctive, _) => {
            "The least misère KS value decides (∧ is min), and is odd just when the whole is good:"
        }
        (Compound::Continued, Play::Normal) => {
            "The greatest suspense S decides (∨ is max), and is even just when the whole is good:"
        }
        (Compound::Continued, _) => {
            "The greatest misère suspense decides (∨ is max), and is odd just when the whole is good:"
        }
        (Compound::Selective, _) => {
            "The whole is good just when every component is. KS values combine by ⊞, the sum less 1 if both are odd:"
        }
        (Compound::Shortened, Play::Normal) => {
            "The whole is good just when a component has ended or all are good. The least KS value decides if it is below 2; else what lies above 2 combines by ⊞, the sum less 1 if both are odd:"
        }
        (Compound::Shortened, _) => {
            "The whole is good just when every component is. Unless one has ended, what lies above 1 of their KS values combines by ⊞, the sum less 1 if both are odd:"
        }
        (Compound::Diminished, Play::Normal) => {
            "F is the Grundy value without the moves that end a component or let the opponent end it. Unless one has ended or can end, the whole is good just when the xor of F is 0."
        }
        (Compound::Diminished, _) => {
            "F′ is the Grundy value without the moves that end a component. Unless one has ended, the whole is good just when the xor of F′ is 0."
        }
    }
}
