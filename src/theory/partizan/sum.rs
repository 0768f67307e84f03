//! Sums of values: disjunctive and ordinal.

use dashu_int::ops::{BitTest, UnsignedAbs};
use rustc_hash::FxHashMap;

use super::store::{Short, Shorts, remember};
use crate::diagnostic::Result;
use crate::limits::{Limits, with_stack};
use crate::theory::Player;
use crate::theory::exact::Whole;
use crate::theory::exact::whole::{bits, make_room};

impl Shorts {
    pub fn add(&mut self, g: Short, h: Short, limits: &mut Limits) -> Result<Short> {
        let (g, h) = if g.0 <= h.0 { (g, h) } else { (h, g) };
        if g == Short::ZERO {
            return Ok(h);
        }
        if let (Some(g), Some(h)) = (self.as_up_star(g), self.as_up_star(h)) {
            limits.tick(g.work() + h.work())?;
            return Ok(self.up_star(g.plus(h)));
        }
        let (minus_g, minus_h) = (self.negate(g), self.negate(h));
        if minus_g == h {
            return Ok(Short::ZERO);
        }
        // A form lies beside its negative, so one entry serves for G + H and −G − H.
        if (minus_g.0, minus_h.0) < (g.0, h.0) {
            return self.add(minus_g, minus_h, limits).map(|sum| self.negate(sum));
        }
        if let Some(&sum) = self.known.sums.get(&(g, h)) {
            return Ok(sum);
        }
        let sum = match self.beside_nimber(g, h, limits)? {
            Some(sum) => sum,
            None => self.with_sides(|shorts, sides| {
                shorts.gather(g, sides, limits, |shorts, _, option, limits| shorts.add(option, h, limits))?;
                shorts.gather(h, sides, limits, |shorts, _, option, limits| shorts.add(g, option, limits))?;
                // By number translation, a number only shifts the options, and they stay canonical.
                if shorts.is_number(g) || shorts.is_number(h) {
                    shorts.intern(sides, limits)
                } else {
                    shorts.simplify(sides, limits)
                }
            })?,
        };
        remember(&mut self.known.sums, (g, h), sum, limits)
    }

    /// The sum, if one part is a large nimber in which nobody need move. By the gift horse principle that takes one
    /// comparison a move, where the search for dominated options would compare every two.
    fn beside_nimber(&mut self, g: Short, h: Short, limits: &mut Limits) -> Result<Option<Short>> {
        let is_large = |g| self.as_up_star(g).is_some_and(|g| g.ups.is_zero() && bits(&g.star) > 2);
        let (g, nimber) = if is_large(g) {
            (h, g)
        } else if is_large(h) {
            (g, h)
        } else {
            return Ok(None);
        };
        let sum =
            self.map_options(g, limits, |shorts, _, option, limits| shorts.add(option, nimber, limits))?;
        for place in self.unfold(nimber, Player::Left, limits)? {
            limits.tick(1)?;
            let option = self.add(g, self.option(place), limits)?;
            if self.at_most(sum, option, limits)? || self.at_most(option, sum, limits)? {
                return Ok(None);
            }
        }
        Ok(Some(sum))
    }

    pub fn subtract(&mut self, g: Short, h: Short, limits: &mut Limits) -> Result<Short> {
        self.add(g, self.negate(h), limits)
    }

    /// The sum of so many copies.
    pub fn times(&mut self, count: &Whole, g: Short, limits: &mut Limits) -> Result<Short> {
        if let Some(value) = self.as_up_star(g) {
            make_room(bits(count) + 64 * value.work(), limits)?;
            return Ok(self.up_star(value.times(count)));
        }
        let g = if *count < Whole::ZERO { self.negate(g) } else { g };
        let count = count.unsigned_abs();
        (0..count.bit_len()).rev().try_fold(Short::ZERO, |sum, place| {
            limits.tick(1)?;
            let double = self.add(sum, sum, limits)?;
            if count.bit(place) { self.add(double, g, limits) } else { Ok(double) }
        })
    }

    /// The most that the player's moves gain, in the fixed order: Gᴸ − G for Left, and G − Gᴿ for Right.
    pub fn incentives(&mut self, g: Short, player: Player, limits: &mut Limits) -> Result<Vec<Short>> {
        let g = if player == Player::Left { g } else { self.negate(g) };
        let mut gains = self.options(g, Player::Left, limits)?;
        for gain in &mut gains {
            *gain = self.subtract(*gain, g, limits)?;
        }
        self.keep_best(Player::Left, &mut gains, limits)?;
        gains.sort_by(|&g, &h| self.order(g, h));
        Ok(gains)
    }

    /// G : H, in which a move in G ends H. That depends on G's options, and not only on its value.
    pub fn ordinal_sum(&mut self, options: [&[Short]; 2], h: Short, limits: &mut Limits) -> Result<Short> {
        self.stack_on(options, h, &mut FxHashMap::default(), limits)
    }

    fn stack_on(
        &mut self,
        base: [&[Short]; 2],
        h: Short,
        known: &mut FxHashMap<Short, Short>,
        limits: &mut Limits,
    ) -> Result<Short> {
        if let Some(&sum) = known.get(&h) {
            return Ok(sum);
        }
        let mut sides = base.map(<[Short]>::to_vec);
        for player in Player::BOTH {
            for option in self.options(h, player, limits)? {
                limits.tick(1)?;
                sides[player as usize].push(with_stack(|| self.stack_on(base, option, known, limits))?);
            }
        }
        let sum = self.simplify(&mut sides, limits)?;
        remember(known, h, sum, limits)
    }
}
