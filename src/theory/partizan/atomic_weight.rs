//! The atomic weight of an all-small game: about how many ups it is worth.

use super::dyadic::Dyadic;
use super::store::{Short, Shorts, Sides, remember};
use crate::diagnostic::{Cause, Fault, Result};
use crate::limits::Limits;

impl Shorts {
    /// `None` unless the value is all-small.
    pub fn atomic_weight(&mut self, g: Short, limits: &mut Limits) -> Result<Option<Short>> {
        self.is_all_small(g).then(|| self.weigh(g, limits)).transpose()
    }

    fn weigh(&mut self, g: Short, limits: &mut Limits) -> Result<Short> {
        if let Some(value) = self.as_up_star(g) {
            return Ok(self.dyadic(Dyadic::new(value.ups.clone(), 0)));
        }
        if let Some(&weight) = self.known.atomic_weights.get(&g) {
            return Ok(weight);
        }
        let costs = [-2, 2].map(|cost| self.dyadic(Dyadic::integer(cost)));
        let mut sides = Sides::default();
        self.gather(g, &mut sides, limits, |shorts, player, option, limits| {
            let weight = shorts.weigh(option, limits)?;
            shorts.add(weight, costs[player as usize], limits)
        })?;
        let mut weight = self.of(&sides[0], &sides[1], limits)?;
        if self.as_dyadic(weight).is_some_and(|x| x.exponent() == 0) {
            // Several integers may fit between the options, and a remote star decides among them.
            let star = self.remote_star(g)?;
            let (is_below, is_above) = (self.at_most(g, star, limits)?, self.at_most(star, g, limits)?);
            weight = self.dyadic(match self.sections(&sides) {
                [Some(low), _] if is_below => low.next(0),
                [_, Some(high)] if is_above => -&high.negative().next(0),
                _ => Dyadic::ZERO,
            });
        }
        remember(&mut self.known.atomic_weights, g, weight, limits)
    }

    fn remote_star(&mut self, g: Short) -> Result<Short> {
        match self.node(g).remote_star {
            u32::MAX => {
                Err(Fault::caused(Cause::Limit, "a nimber in this form is too large for its atomic weight")
                    .hint("the limit is *4294967293"))
            }
            star => Ok(self.nimber(&star.into())),
        }
    }
}
