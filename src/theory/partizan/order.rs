//! Who wins a game, and the partial order that comes of it: G ≤ H if Left, moving second, wins H − G.

use super::dyadic::Section;
use super::store::{Short, Shorts, remember};
use super::up_star::UpStar;
use crate::diagnostic::Result;
use crate::limits::{Limits, with_stack};
use crate::theory::Player;
use crate::theory::exact::Whole;

/// An outcome class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Winner {
    Left,
    Right,
    Next,
    Previous,
}

impl Winner {
    /// From whether Left wins moving first, and whether Right does.
    pub fn of(wins_first: [bool; 2]) -> Self {
        match wins_first {
            [true, false] => Self::Left,
            [false, true] => Self::Right,
            [true, true] => Self::Next,
            [false, false] => Self::Previous,
        }
    }

    pub fn letter(self) -> &'static str {
        ["L", "R", "N", "P"][self as usize]
    }

    pub fn wins_first(self, player: Player) -> bool {
        matches!((self, player), (Self::Next, _) | (Self::Left, Player::Left) | (Self::Right, Player::Right))
    }
}

/// Whether G ≤ H, if their sections tell. They do if either is a number.
#[inline]
pub(super) fn by_sections(g: &[Section; 2], h: &[Section; 2]) -> Option<bool> {
    if g[0] > h[0] || g[1] > h[1] { Some(false) } else { (g[0] < h[1]).then_some(true) }
}

impl Shorts {
    pub fn outcome(&self, g: Short) -> Winner {
        let ([left, right], [below, above]) = (&self.node(g).sections, &self.node(Short::ZERO).sections);
        Winner::of([left > below, right < above])
    }

    #[inline]
    pub fn at_most(&mut self, g: Short, h: Short, limits: &mut Limits) -> Result<bool> {
        if g == h {
            return Ok(true);
        }
        match by_sections(&self.node(g).sections, &self.node(h).sections) {
            Some(answer) => Ok(answer),
            None => self.compare_closely(g, h, limits),
        }
    }

    /// Whether `g` is at least as good as `h` for this player.
    #[inline]
    pub fn favours(&mut self, player: Player, g: Short, h: Short, limits: &mut Limits) -> Result<bool> {
        let (low, high) = if player == Player::Left { (h, g) } else { (g, h) };
        self.at_most(low, high, limits)
    }

    fn compare_closely(&mut self, g: Short, h: Short, limits: &mut Limits) -> Result<bool> {
        if let (Some(g), Some(h)) = (self.as_up_star(g), self.as_up_star(h)) {
            return Ok(g.at_most(h));
        }
        // G ≤ H is the same question as −H ≤ −G.
        let key = if g.0 <= self.negate(h).0 { (g, h) } else { (self.negate(h), self.negate(g)) };
        if let Some(&answer) = self.known.at_most.get(&key) {
            return Ok(answer);
        }
        let (g, h) = (self.stand_in(g, h), self.stand_in(h, g));
        let answer = !with_stack(|| -> Result<bool> {
            Ok(self.can_match(Player::Left, g, h, limits)? || self.can_match(Player::Right, h, g, limits)?)
        })?;
        remember(&mut self.known.at_most, key, answer, limits)
    }

    /// Whether the player has an option of `g` that is at least as good as `h`.
    fn can_match(&mut self, player: Player, g: Short, h: Short, limits: &mut Limits) -> Result<bool> {
        if self.falls_short(player, g, &self.node(h).sections) {
            return Ok(false);
        }
        for place in self.unfold(g, player, limits)? {
            limits.tick(1)?;
            if self.favours(player, self.option(place), h, limits)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `g` is an `UpStar` whose stop is worse for the player than that of a game with these sections. Then so
    /// is the stop of each option, and there is no need to list them.
    pub(super) fn falls_short(&self, player: Player, g: Short, sections: &[Section; 2]) -> bool {
        self.node(g).up_star.is_some()
            && match player {
                Player::Left => self.section(g, player).stop < sections[0].stop,
                Player::Right => self.section(g, player).stop > sections[1].stop,
            }
    }

    /// A value that compares with `other` as `g` does, and has no more ups and no larger nimber than that needs.
    fn stand_in(&mut self, g: Short, other: Short) -> Short {
        let (ours, theirs) = (self.node(g), self.node(other));
        match &ours.up_star {
            Some(value) if ours.many_ups - 2 > theirs.many_ups || ours.remote_star > theirs.remote_star => {
                let cut = |n: &Whole, most: u32| match most {
                    ..0xffff_fff0 => n.clone().clamp(-Whole::from(most), most.into()),
                    _ => n.clone(),
                };
                let (ups, star) = (cut(&value.ups, theirs.many_ups), cut(&value.star, theirs.remote_star));
                self.up_star(UpStar::new(&value.number, ups, star))
            }
            _ => g,
        }
    }

    /// Keeps, once each, those that no other is as good as for this player.
    pub(super) fn keep_best(
        &mut self,
        player: Player,
        games: &mut Vec<Short>,
        limits: &mut Limits,
    ) -> Result<()> {
        let mut kept = 0;
        'games: for next in 0..games.len() {
            let g = games[next];
            limits.tick(1 + kept as u64)?;
            if games[..kept].contains(&g) {
                continue;
            }
            let mut place = 0;
            while place < kept {
                if self.favours(player, games[place], g, limits)? {
                    continue 'games;
                } else if self.favours(player, g, games[place], limits)? {
                    kept -= 1;
                    games[place] = games[kept];
                } else {
                    place += 1;
                }
            }
            games[kept] = g;
            kept += 1;
        }
        games.truncate(kept);
        Ok(())
    }
}
