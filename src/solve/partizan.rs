//! The values, outcomes and best moves of partizan positions, from the one search.

use super::encoded::Encoded;
use super::laws::day;
use super::measure::Measure;
use super::parts::GRUNDY;
use super::{Figure, Solving};
use crate::diagnostic::{Fault, Reason, Result};
use crate::eval::Evaluator;
use crate::theory::partizan::{Short, Winner};
use crate::theory::values::{Nimber, Outcome};
use crate::theory::{Play, Player};
use crate::value::{Node, RulesetId, Site, Value};

const CYCLE_BUDGET: u64 = 1 << 18;

pub(super) const BY_SUMS_ALONE: &str =
    "partizan positions combine by `+` and `-` alone, and so do those with a partizan option";

/// Whether the search itself has refused a partizan position, and not some call in the rules.
pub(super) fn is_refusal(fault: &Fault) -> bool {
    fault.is(Reason::Partizan) && fault.place().is_none()
}

impl Solving<'_> {
    /// Does the first, unless the position is partizan, or turns out to be by some option. Then it does the second.
    pub fn either<T>(
        &mut self,
        position: Value,
        impartial: impl FnOnce(&mut Self) -> Result<T>,
        partizan: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if !self.heap.is_partizan(position) {
            let height = self.height();
            match impartial(self) {
                Err(fault) if fault.is(Reason::Partizan) => self.unwind(height),
                result => return result,
            }
        }
        // A refusal that no rule has asked for comes from a compound that is no sum.
        partizan(self).map_err(|fault| if is_refusal(&fault) { fault.hint(BY_SUMS_ALONE) } else { fault })
    }

    /// The canonical form of any position in normal play.
    pub fn short(&mut self, position: Value) -> Result<Short> {
        let general = |solving: &mut Self, measure| solving.value(position, measure).map(Short::from);
        // Without a nimber there is a cycle, which either question refuses in its own words.
        let impartial =
            |solving: &mut Self| solving.nimber(position)?.map_or_else(|| general(solving, GRUNDY), Ok);
        self.either(position, impartial, |solving| general(solving, Measure::Canonical))
    }

    /// The value of an impartial position, unless a cycle keeps it from having one.
    pub(super) fn nimber(&mut self, position: Value) -> Result<Option<Short>> {
        let grundy = match self.wide_grundy(position, Play::Normal)? {
            None => self.finite_encoded(position, GRUNDY)?.ok().map(|grundy| Nimber::from(grundy).0.into()),
            wide => wide,
        };
        Ok(grundy.map(|grundy| self.heap.shorts.nimber(&grundy)))
    }

    pub fn winner(&mut self, position: Value, play: Play) -> Result<Winner> {
        let left = self.wins_first(position, Player::Left, play)?;
        Ok(Winner::of([left, self.wins_first(position, Player::Right, play)?]))
    }

    pub fn wins_first(&mut self, position: Value, player: Player, play: Play) -> Result<bool> {
        let measure = Measure::Wins(player, play);
        match self.early_cycle(position)? {
            Some(cycle) => Err(self.has_cycle(position, measure, &cycle)),
            None => self.value(position, measure).map(bool::from),
        }
    }

    /// A search for a win may end before it meets a cycle. So that a small game is refused whichever move comes first,
    /// each ruleset has a little work for a search of all its positions.
    fn early_cycle(&mut self, position: Value) -> Result<Option<String>> {
        for piece in Vec::from_iter(self.heap.leaves(position)) {
            let Value::Atom(node) = piece else { continue };
            let Site::Rules(ruleset, _) = self.heap.site(node) else { continue };
            let (spent, start) =
                (self.solver.cycle_work.get(&ruleset).copied().unwrap_or(0), self.limits.work());
            if spent >= CYCLE_BUDGET {
                continue;
            }
            let search = |solving: &mut Self| Ok(solving.finite_encoded(piece, Measure::Birthday)?.err());
            match self.within(CYCLE_BUDGET - spent, search) {
                Ok(Figure::Known(cycle)) => return Ok(Some(cycle)),
                Err(fault) if !fault.is(Reason::Memory) => return Err(fault),
                _ => *self.solver.cycle_work.entry(ruleset).or_default() += self.limits.work() - start,
            }
        }
        Ok(None)
    }

    /// The player's options after which the opponent, moving first, loses.
    pub fn winning_of(&mut self, position: Value, player: Player, play: Play) -> Result<Vec<Value>> {
        let mut winning = vec![];
        for option in self.options_of(position, player)? {
            winning.extend((!self.wins_first(option, player.other(), play)?).then_some(option));
        }
        Ok(winning)
    }

    /// The first of the player's options here after which the opponent, moving first, loses.
    pub fn first_win(&mut self, options: &[Value], player: Player, play: Play) -> Result<Option<Value>> {
        for &option in options {
            if !self.wins_first(option, player.other(), play)? {
                return Ok(Some(option));
            }
        }
        Ok(None)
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

    /// The birthday of a position that plays as a canonical form does, if it is such a one.
    pub(super) fn birthday_played(
        &mut self,
        ruleset: RulesetId,
        arguments: Value,
    ) -> Result<Option<Encoded>> {
        let Some(value) = self.value_played(ruleset, arguments)? else { return Ok(None) };
        let Evaluator { heap, limits, .. } = &mut *self.evaluator;
        day(heap.shorts.birthday(value, limits)?).map(Some)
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
            // No rule asks for this. If it comes back to a position whose moves are being listed, that is a cycle.
            let (position, expanding) = (Value::Atom(node), std::mem::take(&mut self.solver.expanding));
            let found =
                self.either(position, |solving| solving.as_impartial(position, measure), |_| Ok(None));
            self.solver.expanding = expanding;
            if let found @ Some(_) = found? {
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
        let Measure::Wins(_, play) = measure else { return Ok(self.nimber(position)?.map(Encoded::from)) };
        let outcome = self.outcome(position, play)?;
        Ok((outcome != Outcome::Draw).then(|| (outcome == Outcome::Bad).into()))
    }
}
