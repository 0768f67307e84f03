//! Thermographs, means and temperatures; cooling and heating.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::dyadic::Dyadic;
use super::store::{Short, Shorts, remember};
use super::wall::Wall;
use crate::diagnostic::{Fault, Result};
use crate::limits::{Limits, with_stack};
use crate::theory::Player;
use crate::theory::exact::Rational;

/// The stops of a game cooled by each t from 0 up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Thermograph {
    /// Left's and Right's. Each lists `(t, x)` at t = 0, at each bend, and at the foot of the mast.
    pub walls: [Vec<(Rational, Rational)>; 2],
    pub mean: Rational,
    pub temperature: Rational,
}

impl Shorts {
    pub fn mean(&mut self, g: Short, limits: &mut Limits) -> Result<Rational> {
        Ok(self.foot(g, limits)?.1.rational())
    }

    /// That of a number with denominator 2ᵏ is −1/2ᵏ.
    pub fn temperature(&mut self, g: Short, limits: &mut Limits) -> Result<Rational> {
        match self.as_dyadic(g) {
            Some(x) => Ok(-Dyadic::unit(x.exponent()).rational()),
            None => Ok(self.foot(g, limits)?.0.rational()),
        }
    }

    pub fn thermograph(&mut self, g: Short, limits: &mut Limits) -> Result<Thermograph> {
        let (top, mean) = self.foot(g, limits)?;
        let corners = |wall: Arc<Wall>, place: fn(&Dyadic) -> Dyadic| {
            let bends = wall.0.iter().filter(|piece| piece.t < top);
            let bends = bends.map(|piece| (piece.t.rational(), place(&piece.x).rational()));
            bends.chain([(top.rational(), mean.rational())]).collect()
        };
        let left = corners(self.left_wall(g, limits)?, Dyadic::clone);
        let right = corners(self.left_wall(self.negate(g), limits)?, |x| -x);
        Ok(Thermograph {
            walls: [left, right],
            mean: mean.rational(),
            temperature: self.temperature(g, limits)?,
        })
    }

    /// The `(t, x)` at which the mast starts.
    fn foot(&mut self, g: Short, limits: &mut Limits) -> Result<(Dyadic, Dyadic)> {
        let (left, right) = (self.left_wall(g, limits)?, self.left_wall(self.negate(g), limits)?);
        Ok(((&left.top().t).max(&right.top().t).clone(), left.top().x.clone()))
    }

    fn left_wall(&mut self, g: Short, limits: &mut Limits) -> Result<Arc<Wall>> {
        let [left, right] = &self.node(g).sections;
        if left.stop == right.stop {
            return Ok(Arc::new(Wall::mast(left.stop.clone())));
        }
        if let Some(wall) = self.known.left_walls.get(&g) {
            return Ok(wall.clone());
        }
        let negative = self.negate(g);
        let scaffolds = [self.scaffold(g, limits)?, self.scaffold(negative, limits)?];
        let [ours, theirs] = Wall::raise(scaffolds).map(Arc::new);
        remember(&mut self.known.left_walls, negative, theirs, limits)?;
        remember(&mut self.known.left_walls, g, ours, limits)
    }

    /// The best that Left gets by moving in a hot game, at each tax.
    fn scaffold(&mut self, g: Short, limits: &mut Limits) -> Result<Wall> {
        let mut best: Option<Wall> = None;
        for place in self.unfold(g, Player::Left, limits)? {
            limits.tick(1)?;
            let wall = with_stack(|| self.left_wall(self.negate(self.option(place)), limits))?.taxed();
            limits.tick(wall.0.iter().map(|piece| piece.x.work()).sum())?;
            best = Some(if let Some(best) = best { best.max(&wall) } else { wall });
        }
        Ok(best.expect("a hot game has options"))
    }

    /// The game with a tax of t on each move, until it is frozen to its mean.
    pub fn cool(&mut self, g: Short, t: &Rational, limits: &mut Limits) -> Result<Short> {
        let t = degrees(t)?;
        if t.is_zero() { Ok(g) } else { self.pay(g, &-&t, &mut FxHashMap::default(), limits) }
    }

    /// The game with a bonus of t for each move, until a number is reached.
    pub fn heat(&mut self, g: Short, t: &Rational, limits: &mut Limits) -> Result<Short> {
        let t = degrees(t)?;
        if t.is_zero() { Ok(g) } else { self.pay(g, &t, &mut FxHashMap::default(), limits) }
    }

    /// Heats by a positive bonus, and cools by a negative one.
    fn pay(
        &mut self,
        g: Short,
        bonus: &Dyadic,
        known: &mut FxHashMap<Short, Short>,
        limits: &mut Limits,
    ) -> Result<Short> {
        if self.is_number(g) {
            return Ok(g);
        }
        if let Some(&paid) = known.get(&g) {
            return Ok(paid);
        }
        if *bonus < Dyadic::ZERO {
            let (temperature, mean) = self.foot(g, limits)?;
            if -bonus > temperature {
                return Ok(self.dyadic(mean));
            }
        }
        let bonuses = [bonus.clone(), -bonus].map(|bonus| self.dyadic(bonus));
        let paid = self.map_options(g, limits, |shorts, player, option, limits| {
            let option = shorts.pay(option, bonus, known, limits)?;
            shorts.add(option, bonuses[player as usize], limits)
        })?;
        remember(known, g, paid, limits)
    }
}

fn degrees(t: &Rational) -> Result<Dyadic> {
    Dyadic::of(t).filter(|t| *t >= Dyadic::ZERO).ok_or_else(|| {
        Fault::new("a game is cooled or heated by a dyadic number from 0 up")
            .hint("give a number whose denominator is a power of two, such as `1` or `3/4`")
    })
}
