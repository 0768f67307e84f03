//! The values, outcomes and best moves of partizan positions, from the one search.

use super::Solving;
use super::encoded::Encoded;
use super::measure::Measure;
use super::parts::GRUNDY;
use crate::diagnostic::{Fault, Reason, Result};
use crate::eval::Evaluator;
use crate::theory::partizan::{Short, Winner};
use crate::theory::values::{Nimber, Outcome};
use crate::theory::{Play, Player};
use crate::value::{Node, RulesetId, Value};

impl Solving<'_> {
    /// Does the first, unless the position is partizan, or turns out to be by some option. Then it does the second.
    pub fn either<T>(
        &mut self,
        position: Value,
        impartial: impl FnOnce(&mut Self) -> Result<T>,
        partizan: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.heap.is_partizan(position) {
            return partizan(self);
        }
        let height = self.height();
        match impartial(self) {
            Err(fault) if fault.is(Reason::Partizan) => {
                self.unwind(height);
                partizan(self)
            }
            result => result,
        }
    }

    /// The canonical form of any position in normal play.
    pub fn short(&mut self, position: Value) -> Result<Short> {
        let impartial = |solving: &mut Self| {
            let grundy = match solving.wide_grundy(position, Play::Normal)? {
                Some(grundy) => grundy,
                None => solving.grundy(position, Play::Normal)?.0.into(),
            };
            Ok(solving.heap.shorts.nimber(&grundy))
        };
        self.either(position, impartial, |solving| {
            solving.value(position, Measure::Canonical).map(Short::from)
        })
    }

    pub fn winner(&mut self, position: Value, play: Play) -> Result<Winner> {
        let left = self.wins_first(position, Player::Left, play)?;
        Ok(Winner::of([left, self.wins_first(position, Player::Right, play)?]))
    }

    pub fn wins_first(&mut self, position: Value, player: Player, play: Play) -> Result<bool> {
        self.value(position, Measure::Wins(player, play)).map(bool::from)
    }

    /// The player's options after which the opponent, moving first, loses.
    pub fn winning_of(&mut self, position: Value, player: Player, play: Play) -> Result<Vec<Value>> {
        let mut winning = vec![];
        for option in self.options_of(position, player)? {
            winning.extend((!self.wins_first(option, player.other(), play)?).then_some(option));
        }
        Ok(winning)
    }

    /// The first option that no other beats in value and that wins if any does, unless the player has none.
    pub fn best_of(&mut self, position: Value, player: Player) -> Result<Option<Value>> {
        let options = self.options_of(position, player)?;
        let values = options.iter().map(|&option| self.short(option)).collect::<Result<Vec<_>>>()?;
        let Evaluator { heap, limits, .. } = &mut *self.evaluator;
        // Of two confused options, such as * and 0, only one may win.
        let wins = |value| !heap.shorts.outcome(value).wins_first(player.other());
        let mut ranked = Vec::from_iter(options.iter().zip(&values));
        ranked.sort_by_key(|&(_, &value)| !wins(value));
        'options: for (&option, &own) in ranked {
            limits.tick(values.len() as u64)?;
            for &other in values.iter().filter(|&&other| other != own) {
                if heap.shorts.favours(player, other, own, limits)? {
                    continue 'options;
                }
            }
            return Ok(Some(option));
        }
        Ok(None)
    }

    pub(super) fn best_move_of(&mut self, position: Value, player: Player, play: Play) -> Result<Value> {
        if play == Play::Misere {
            let fault = Fault::new("in misère play a partizan position has no value, and so no best move");
            return Err(
                fault.hint(format!("`winning(g, {}, misere)` gives the moves that win", player.name()))
            );
        }
        self.best_of(position, player)?.ok_or_else(|| {
            Fault::new(format!(
                "there is no best move: {} has none in {}",
                player.title(),
                self.brief(position)
            ))
            .hint(format!("test `options(g, {}) != []` first", player.name()))
        })
    }

    /// The canonical form with these options: Left's, a bar, and Right's.
    pub(super) fn canonical_form(&mut self, options: &[Encoded]) -> Result<Short> {
        let (Evaluator { heap, limits, .. }, shorts) = (&mut *self.evaluator, &mut self.solver.options);
        let bar = options.iter().position(|&option| option == Encoded::BAR).unwrap_or(options.len());
        shorts.clear();
        shorts.extend(
            options.iter().filter(|&&option| option != Encoded::BAR).map(|&option| Short::from(option)),
        );
        heap.shorts.of(&shorts[..bar], &shorts[bar..], limits)
    }

    /// What a value says of a partizan measure in normal play.
    pub(super) fn of_value(&self, value: Short, measure: Measure) -> Encoded {
        let Measure::Wins(player, _) = measure else { return value.into() };
        self.heap.shorts.outcome(value).wins_first(player).into()
    }

    /// A partizan measure by some other way than the general search.
    pub(super) fn partizan_shortcut(
        &mut self,
        node: Node,
        ruleset: RulesetId,
        arguments: Value,
        measure: Measure,
    ) -> Result<Option<Encoded>> {
        if matches!(measure, Measure::Canonical | Measure::Wins(_, Play::Normal))
            && let Some(value) = self.value_played(ruleset, arguments)?
        {
            return Ok(Some(self.of_value(value, measure)));
        }
        if let Measure::Wins(_, Play::Normal) = measure
            && let Some(value) = self.solver.tables[Measure::Canonical].value(node)
        {
            return Ok(Some(self.of_value(value.into(), measure)));
        }
        if !self.heap.is_partizan(Value::Atom(node)) && !self.solver.mixed.contains(&ruleset) {
            let position = Value::Atom(node);
            let found =
                self.either(position, |solving| solving.as_impartial(position, measure), |_| Ok(None))?;
            if found.is_some() {
                return Ok(found);
            }
            self.solver.mixed.insert(ruleset);
        }
        self.shape(ruleset)?;
        match self.placement_entry(node, measure)? {
            None => self.typed_entry(ruleset, arguments, measure),
            found => Ok(found),
        }
    }

    /// `None` where a cycle keeps it from having one.
    fn as_impartial(&mut self, position: Value, measure: Measure) -> Result<Option<Encoded>> {
        if let Measure::Wins(_, play) = measure {
            let outcome = self.outcome(position, play)?;
            return Ok((outcome != Outcome::Draw).then(|| (outcome == Outcome::Bad).into()));
        }
        let grundy = match self.wide_grundy(position, Play::Normal)? {
            None => self.finite_encoded(position, GRUNDY)?.ok().map(|grundy| Nimber::from(grundy).0.into()),
            wide => wide,
        };
        Ok(grundy.map(|grundy| self.heap.shorts.nimber(&grundy).into()))
    }
}
