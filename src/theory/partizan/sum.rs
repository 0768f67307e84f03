//! Sums of values: disjunctive and ordinal.

use dashu_int::ops::{BitTest, UnsignedAbs};
use rustc_hash::FxHashMap;

use super::store::{Node, Short, Shorts, remember};
use crate::diagnostic::Result;
use crate::limits::{Limits, with_stack};
use crate::theory::Player;
use crate::theory::exact::Whole;
use crate::theory::exact::whole::{bits, make_room};

/// Below this nimber, or so many ups, it is quicker to try each move in a sum than to weigh incentives.
const LARGE: u32 = 64;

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
        let sum = if self.outweighs(g, h, limits)? {
            self.map_options(g, limits, |shorts, _, option, limits| shorts.add(option, h, limits))?
        } else if self.outweighs(h, g, limits)? {
            self.map_options(h, limits, |shorts, _, option, limits| shorts.add(g, option, limits))?
        } else {
            self.with_sides(|shorts, sides| {
                shorts.gather(g, sides, limits, |shorts, _, option, limits| shorts.add(option, h, limits))?;
                shorts.gather(h, sides, limits, |shorts, _, option, limits| shorts.add(g, option, limits))?;
                // By number translation, a number only shifts the options, and they stay canonical.
                if shorts.is_number(g) || shorts.is_number(h) {
                    shorts.intern(sides, limits)
                } else {
                    shorts.simplify(sides, limits)
                }
            })?
        };
        remember(&mut self.known.sums, (g, h), sum, limits)
    }

    /// Whether `h` has a large nimber or many ups, and each move in it gains no more than some move in the hot game
    /// `g`. Then their sum needs none of the many followers of `h`.
    fn outweighs(&mut self, g: Short, h: Short, limits: &mut Limits) -> Result<bool> {
        let (hot, other) = (self.node(g), self.node(h));
        // Nothing within g passes this, so its incentives do not lead back here.
        let is_large =
            other.remote_star > hot.remote_star.max(LARGE) || other.many_ups > hot.many_ups.max(LARGE);
        let Some(value) =
            other.up_star.as_ref().filter(|_| is_large && hot.sections[0].stop > hot.sections[1].stop)
        else {
            return Ok(false);
        };
        let is_nimber = value.ups.is_zero();
        for player in Player::BOTH {
            let gains = self.incentives(g, player, limits)?;
            let lesser = if is_nimber {
                // Its incentives are nimbers, of which all the remote ones compare alike.
                let remote = gains.iter().map(|&gain| self.node(gain).remote_star).max().unwrap_or(0);
                limits.reserve(remote.into(), 3 * size_of::<Node>(), "the incentives of this nimber")?;
                (1..=remote).map(|star| self.nimber(&star.into())).collect()
            } else {
                self.incentives(h, player, limits)?
            };
            let mut all = [&gains[..], &lesser].concat();
            self.keep_best(Player::Left, &mut all, limits)?;
            if all.iter().any(|best| !gains.contains(best)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Two values with the same sum as these. Those that add at once are added first.
    fn halves(&mut self, terms: &[Short], limits: &mut Limits) -> Result<[Short; 2]> {
        let (easy, mut hard): (Vec<_>, Vec<_>) = terms.iter().partition(|&&g| self.as_up_star(g).is_some());
        let mut total =
            |terms: Vec<Short>| terms.into_iter().try_fold(Short::ZERO, |sum, g| self.add(sum, g, limits));
        let last = Some(total(easy)?).filter(|&easy| easy != Short::ZERO).or_else(|| hard.pop());
        Ok([total(hard)?, last.unwrap_or(Short::ZERO)])
    }

    pub fn sum(&mut self, terms: &[Short], limits: &mut Limits) -> Result<Short> {
        self.halves(terms, limits).and_then(|[g, h]| self.add(g, h, limits))
    }

    /// Whether the player wins the sum by moving first. A comparison takes the place of the last addition.
    pub fn wins_sum(&mut self, player: Player, terms: &[Short], limits: &mut Limits) -> Result<bool> {
        let [g, h] = self.halves(terms, limits)?;
        self.favours(player.other(), g, self.negate(h), limits).map(|loses| !loses)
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
