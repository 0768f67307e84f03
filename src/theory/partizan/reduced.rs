//! The reduced canonical form, after Grossman and Siegel: the simplest game that is infinitesimally close.

use super::dyadic::Dyadic;
use super::store::{Short, Shorts, Sides, remember};
use crate::diagnostic::Result;
use crate::limits::Limits;
use crate::theory::Player;

impl Shorts {
    pub fn reduced(&mut self, g: Short, limits: &mut Limits) -> Result<Short> {
        let [left, right] = &self.node(g).sections;
        if left.stop == right.stop {
            return Ok(self.dyadic(left.stop.clone()));
        }
        if let Some(&reduced) = self.known.reduced.get(&g) {
            return Ok(reduced);
        }
        let mut sides = Sides::default();
        self.gather(g, &mut sides, limits, |shorts, _, option, limits| shorts.reduced(option, limits))?;
        let close = self.of(&sides[0], &sides[1], limits)?;
        for player in Player::BOTH {
            let options = std::mem::take(&mut sides[player as usize]);
            sides[player as usize] = self.reduce_options(close, player, options, limits)?;
        }
        let reduced = self.simplify(&mut sides, limits)?;
        remember(&mut self.known.reduced, g, reduced, limits)
    }

    /// What is left of a hot game's reduced options, without those that are dominated or reversible but for an
    /// infinitesimal.
    fn reduce_options(
        &mut self,
        g: Short,
        player: Player,
        mut options: Vec<Short>,
        limits: &mut Limits,
    ) -> Result<Vec<Short>> {
        let mut kept = Vec::new();
        while let Some(option) = options.pop() {
            let replies = self.unfold(option, player.other(), limits)?.map(|place| self.option(place));
            let replies: Vec<_> = replies.collect();
            if let Some(reply) =
                self.first(&replies, |shorts, reply| shorts.nearly_favours(player, g, reply, limits))?
            {
                options.extend(self.unfold(reply, player, limits)?.map(|place| self.option(place)));
            } else if self
                .first(&kept, |shorts, other| shorts.nearly_favours(player, other, option, limits))?
                .is_none()
            {
                for other in std::mem::replace(&mut kept, vec![option]) {
                    if !self.nearly_favours(player, option, other, limits)? {
                        kept.push(other);
                    }
                }
            }
        }
        Ok(kept)
    }

    /// Whether `g` is at least as good as `h` for this player, but for an infinitesimal.
    fn nearly_favours(&mut self, player: Player, g: Short, h: Short, limits: &mut Limits) -> Result<bool> {
        limits.tick(1)?;
        let (low, high) = if player == Player::Left { (h, g) } else { (g, h) };
        if Player::BOTH.into_iter().any(|side| self.section(low, side).stop > self.section(high, side).stop) {
            return Ok(false);
        }
        if self.at_most(low, high, limits)? {
            return Ok(true);
        }
        let lead = self.subtract(high, low, limits)?;
        Ok(self.section(lead, Player::Right).stop >= Dyadic::ZERO)
    }
}
