//! The working for a partizan position: from each player's options, or a sum's pieces, to its value and its winner.

use indexmap::{IndexMap, IndexSet};

use super::listing::Listed;
use super::notation::cut;
use super::teacher::{LISTED, SHARE, Teacher, Working};
use crate::diagnostic::{Result, counted};
use crate::eval::{Evaluator, Move};
use crate::render::words::COLUMNS;
use crate::report::change::Change;
use crate::report::naming::{is_plain, name};
use crate::report::play::strategy;
use crate::report::reading::{LONGEST, Reading, unless_cyclic};
use crate::solve::{Figure, Measure, Solving};
use crate::theory::partizan::{Notation, Short, Simplification, Winner};
use crate::theory::{Play, Player};
use crate::value::Value;

/// How many steps towards the canonical form are told.
const STEPS: usize = 12;

impl Teacher<'_, '_> {
    pub(super) fn partizan(&mut self, position: Value, outcome: Figure<Reading>) -> Result<()> {
        let measures = match self.play {
            Play::Normal => vec![Measure::Outcome(Play::Normal), Measure::Canonical],
            Play::Misere => vec![Measure::Outcome(Play::Misere)],
        };
        if self.play == Play::Misere {
            self.say("Misère play has no values. A player wins by having no move, or a move after which the other loses.");
        }
        if position.is_sum() && self.play == Play::Normal {
            self.sum_of_values(position, &measures)?;
        } else {
            let lefts = self.options_of(position, Player::Left, &measures)?;
            let rights = self.options_of(position, Player::Right, &measures)?;
            if let (Some(lefts), Some(rights), Play::Normal) = (lefts, rights, self.play) {
                self.simplify([&lefts, &rights])?;
            }
        }
        if self.play == Play::Normal {
            self.state_value(position)?;
        }
        let mut players = Player::BOTH.into_iter().filter(|_| outcome.known().is_some());
        players.try_for_each(|player| self.conclude_for(position, player))
    }

    /// Lists the first few, and one that wins if there is any. Gives them all, unless there are too many.
    fn options_of(
        &mut self,
        position: Value,
        player: Player,
        measures: &[Measure],
    ) -> Result<Option<Vec<Value>>> {
        let Some(ways) =
            self.solving.within_share(8, |solving| first_moves(solving, position, player).map(Some))?.known()
        else {
            self.say(format!("{} has too many options to list.", player.title()));
            return Ok(None);
        };
        let ((options, moves), play): ((Vec<_>, Vec<_>), _) = (ways.into_iter().unzip(), self.play);
        if options.is_empty() {
            self.say(format!("{} has no option.", player.title()));
            return Ok(Some(options));
        }
        let all = |solving: &mut Solving| {
            unless_cyclic(solving, position, |solving| solving.winning_of(position, player, play))
        };
        let winning = self.attempt(Measure::Outcome(play), all)?.known().unwrap_or_default();
        let mut listed: Vec<_> = (0..options.len().min(LISTED)).collect();
        if let Some(first @ LISTED..) = options.iter().position(|option| winning.first() == Some(option)) {
            listed[LISTED - 1] = first;
        }
        let mut made = listed.iter().filter_map(|&index| moves[index].as_ref());
        let is_named = !made.all(|made| is_plain(&self.solving.heap, position, made));
        let row = |index: usize| {
            let name =
                moves[index].as_ref().filter(|_| is_named).map(|made| name(self.solving, &made.variables));
            (
                name.unwrap_or_default(),
                options[index],
                if winning.contains(&options[index]) { "wins" } else { "" },
            )
        };
        let rows = listed.into_iter().map(row).collect();
        self.list(Listed::OptionsOf(player), rows, options.len(), measures)?;
        Ok(Some(options))
    }

    fn sum_of_values(&mut self, position: Value, measures: &[Measure]) -> Result<()> {
        let pieces = self.solving.heap.summands(position)?;
        self.say("In a sum a move is made in one component, and the values add.");
        if position.is_counted() {
            self.say("Of many equal components, one is shown apart from the sum of the rest.");
        }
        let rows = pieces.iter().take(2 * LISTED).map(|&piece| (String::new(), piece, "")).collect();
        self.list(Listed::Components, rows, pieces.len(), measures)?;
        if let (Some(terms), Some(whole)) = (self.shorts(&pieces)?, self.shorts(&[position])?) {
            let term = |&short: &Short| match compact(self.solving, short) {
                signed if signed.starts_with(['-', '±']) => format!("({signed})"),
                plain => plain,
            };
            let rights = vec![cut(terms.iter().map(term), " + "), compact(self.solving, whole[0])];
            self.steps.push(Working::Equation("G".to_owned(), rights));
        }
        Ok(())
    }

    /// The values of them all, if each has one and they take one budget together.
    fn shorts(&mut self, positions: &[Value]) -> Result<Option<Vec<Short>>> {
        let all = |solving: &mut Solving| {
            positions.iter().map(|&own| unless_cyclic(solving, own, |solving| solving.short(own))).collect()
        };
        Ok(self.attempt(Measure::Canonical, all)?.known())
    }

    fn simplify(&mut self, options: [&[Value]; 2]) -> Result<()> {
        let (Some(lefts), Some(rights)) = (self.shorts(options[0])?, self.shorts(options[1])?) else {
            return Ok(());
        };
        let mut sides = [&lefts, &rights].map(|side| side.iter().copied().collect::<IndexSet<_>>());
        self.say("By the different values of the options, with Left's before the bar:");
        self.form(&sides);
        let all = |solving: &mut Solving| {
            let Evaluator { heap, limits, .. } = &mut **solving;
            heap.shorts.simplification(&lefts, &rights, limits).map(Some)
        };
        let Some(steps) = self.solving.within_share(SHARE, all)?.known() else { return Ok(()) };
        if steps.is_empty() {
            self.say("No option is dominated or reversible.");
        }
        let groups: Vec<_> = steps.chunk_by(go_together).collect();
        for group in groups.iter().take(STEPS) {
            self.tell(group, &mut sides);
            self.form(&sides);
        }
        if let rest @ 1.. = groups.len().saturating_sub(STEPS) {
            self.say(format!("It takes {} of these kinds.", counted(rest, "more step")));
        }
        Ok(())
    }

    /// Says what some steps that go together do, and does it.
    fn tell(&mut self, group: &[Simplification], sides: &mut [IndexSet<Short>; 2]) {
        let spelt = |short: Short| compact(self.solving, short);
        let words = match group[0] {
            Simplification::Dominated { player, by, .. } => {
                let gone = group.iter().map(
                    |&(Simplification::Dominated { option, .. }
                     | Simplification::Reversible { option, .. })| option,
                );
                gone.clone().for_each(|option| _ = sides[player as usize].shift_remove(&option));
                let (noun, verb) = if group.len() == 1 { ("option", "is") } else { ("options", "are") };
                let (gone, better) = (cut(gone.map(spelt), ", "), ["greater", "less"][player as usize]);
                format!(
                    "{}'s {noun} {gone} {verb} dominated by {}, which is {better}:",
                    player.title(),
                    spelt(by)
                )
            }
            Simplification::Reversible { player, option, through, ref replacements } => {
                sides[player as usize].shift_remove(&option);
                sides[player as usize].extend(replacements);
                let (own, other, sign) =
                    (player.title(), player.other().title(), ["≤", "≥"][player as usize]);
                let (option, through) = (spelt(option), spelt(through));
                let result = match replacements.is_empty() {
                    true => format!("{own} has no option from there, so it goes"),
                    false => format!("{own}'s options from there take its place"),
                };
                format!(
                    "{own}'s option {option} is reversible: {other} can reply to {through}, and {through} {sign} G. {result}:"
                )
            }
        };
        self.say(words);
    }

    fn form(&mut self, sides: &[IndexSet<Short>; 2]) {
        let [lefts, rights] =
            sides.each_ref().map(|side| cut(side.iter().map(|&own| compact(self.solving, own)), ", "));
        let inside = format!("{lefts} | {rights}");
        self.steps.push(Working::Equation("G".to_owned(), vec![format!("{{{}}}", inside.trim())]));
    }

    fn state_value(&mut self, position: Value) -> Result<()> {
        let value =
            |solving: &mut Solving| unless_cyclic(solving, position, |solving| solving.short(position));
        let words = match self.attempt(Measure::Canonical, value)? {
            Figure::Known(value) => {
                let order = match self.solving.heap.shorts.outcome(value) {
                    Winner::Left => ". It is greater than 0, so Left wins",
                    Winner::Right => ". It is less than 0, so Right wins",
                    Winner::Next => ". It is confused with 0, so whoever starts wins",
                    Winner::Previous => ", so whoever starts loses",
                };
                format!("The canonical form is {}{order}.", compact(self.solving, value))
            }
            Figure::Absent => {
                let cycle = self.solving.finite_value(position, Measure::Birthday)?.err().unwrap_or_default();
                format!("There is no value, since play can go round {cycle}.")
            }
            Figure::LeftOut => "The value is left out, as it takes long: ask for it with `value`.".to_owned(),
        };
        self.say(words);
        Ok(())
    }

    fn conclude_for(&mut self, position: Value, player: Player) -> Result<()> {
        let play = self.play;
        let win = |solving: &mut Solving| match solving.wins_first(position, player, play)? {
            true => strategy(solving, position, player, play).map(Some),
            false => Ok(None),
        };
        match self.solving.within_budget(win)? {
            Figure::Known(Some(option)) => {
                let change = Change::by(self.solving, position, option, &[player])?.abridged(2 * COLUMNS);
                let words = ["A winning move for Left:", "A winning move for Right:"][player as usize];
                self.steps.push(Working::Move(words, change));
            }
            Figure::Known(None) => {
                self.say(format!("{}, moving first, has no move, and so wins.", player.title()))
            }
            Figure::Absent => self.say(format!("{}, moving first, loses.", player.title())),
            Figure::LeftOut => {}
        }
        Ok(())
    }
}

/// Each option, with the first move to it unless the position is a compound.
fn first_moves(
    solving: &mut Solving,
    position: Value,
    player: Player,
) -> Result<IndexMap<Value, Option<Move>>> {
    if let Value::Compound(_) = position {
        return Ok(solving.options_of(position, player)?.into_iter().map(|option| (option, None)).collect());
    }
    let mut moves = IndexMap::new();
    for tried in solving.moves_of(position, player)? {
        if let Ok(option) = tried.target {
            moves.entry(option).or_insert(Some(tried));
        }
    }
    Ok(moves)
}

fn compact(solving: &Solving, short: Short) -> String {
    solving.heap.shorts.spell(short, Notation::Compact, LONGEST)
}

/// Whether one option dominates both.
fn go_together(a: &Simplification, b: &Simplification) -> bool {
    use Simplification::Dominated;
    matches!((a, b), (Dominated { player: p, by: g, .. }, Dominated { player: q, by: h, .. }) if (p, g) == (q, h))
}
