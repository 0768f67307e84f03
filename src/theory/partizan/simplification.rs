//! The way to a canonical form step by step, as the textbook takes it.

use super::store::{Short, Shorts};
use crate::diagnostic::Result;
use crate::limits::Limits;
use crate::theory::Player;

/// A change to a player's options that keeps the game's value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Simplification {
    /// The option goes, since the player has a better one.
    Dominated { player: Player, option: Short, by: Short },
    /// The opponent's reply `through` leaves the player no better off than the game does, so the player's options
    /// from there take the option's place.
    Reversible { player: Player, option: Short, through: Short, replacements: Vec<Short> },
}

impl Shorts {
    /// The steps from { lefts | rights } to its canonical form. Equal options count as one.
    pub fn simplification(
        &mut self,
        lefts: &[Short],
        rights: &[Short],
        limits: &mut Limits,
    ) -> Result<Vec<Simplification>> {
        let g = self.of(lefts, rights, limits)?;
        let mut sides = [lefts.to_vec(), rights.to_vec()];
        let mut steps = Vec::new();
        loop {
            for player in Player::BOTH {
                self.drop_dominated(player, &mut sides[player as usize], &mut steps, limits)?;
            }
            let before = steps.len();
            for player in Player::BOTH {
                for option in std::mem::take(&mut sides[player as usize]) {
                    let replies = self.options(option, player.other(), limits)?;
                    let reverses = |shorts: &mut Self, reply| shorts.favours(player, g, reply, limits);
                    let Some(through) = self.first(&replies, reverses)? else {
                        sides[player as usize].push(option);
                        continue;
                    };
                    let replacements = self.options(through, player, limits)?;
                    sides[player as usize].extend(&replacements);
                    steps.push(Simplification::Reversible { player, option, through, replacements });
                }
            }
            if steps.len() == before {
                return Ok(steps);
            }
        }
    }

    fn drop_dominated(
        &mut self,
        player: Player,
        options: &mut Vec<Short>,
        steps: &mut Vec<Simplification>,
        limits: &mut Limits,
    ) -> Result<()> {
        options.sort_by(|&g, &h| self.order(g, h));
        options.dedup();
        let mut best = options.clone();
        self.keep_best(player, &mut best, limits)?;
        best.sort_by(|&g, &h| self.order(g, h));
        for &option in options.iter().filter(|option| !best.contains(option)) {
            let by = self.first(&best, |shorts, other| shorts.favours(player, other, option, limits))?;
            steps.extend(by.map(|by| Simplification::Dominated { player, option, by }));
        }
        *options = best;
        Ok(())
    }

    pub(super) fn first(
        &mut self,
        games: &[Short],
        mut test: impl FnMut(&mut Self, Short) -> Result<bool>,
    ) -> Result<Option<Short>> {
        for &g in games {
            if test(self, g)? {
                return Ok(Some(g));
            }
        }
        Ok(None)
    }
}
