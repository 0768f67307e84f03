//! The canonical form of a game with given options: the one with no dominated option and no reversible one.

use super::dyadic::{Dyadic, Section};
use super::order::by_sections;
use super::store::{Short, Shorts, Sides};
use super::up_star::UpStar;
use crate::diagnostic::Result;
use crate::limits::{Limits, with_stack};
use crate::theory::Player;
use crate::theory::exact::Whole;

/// A game that is no number, on its way to canonical form. Its options change, and its value does not.
struct Draft<'a> {
    sides: &'a mut Sides,
    sections: [Section; 2],
    serial: u64,
}

impl Shorts {
    /// The value of { lefts | rights }.
    pub fn of(&mut self, lefts: &[Short], rights: &[Short], limits: &mut Limits) -> Result<Short> {
        self.with_sides(|shorts, sides| {
            sides[0].extend(lefts);
            sides[1].extend(rights);
            shorts.simplify(sides, limits)
        })
    }

    /// The value of the game whose options are those of `g`, each changed. A number counts as having none.
    pub(super) fn map_options(
        &mut self,
        g: Short,
        limits: &mut Limits,
        change: impl FnMut(&mut Self, Player, Short, &mut Limits) -> Result<Short>,
    ) -> Result<Short> {
        self.with_sides(|shorts, sides| {
            shorts.gather(g, sides, limits, change)?;
            shorts.simplify(sides, limits)
        })
    }

    /// Adds the options of `g` to the lists, each changed. A number counts as having none.
    pub(super) fn gather(
        &mut self,
        g: Short,
        sides: &mut Sides,
        limits: &mut Limits,
        mut change: impl FnMut(&mut Self, Player, Short, &mut Limits) -> Result<Short>,
    ) -> Result<()> {
        with_stack(|| {
            for player in Player::BOTH {
                for place in self.unfold(g, player, limits)? {
                    limits.tick(1)?;
                    let option = self.option(place);
                    sides[player as usize].push(change(self, player, option, limits)?);
                }
            }
            Ok(())
        })
    }

    /// Lends two empty lists.
    pub(super) fn with_sides<T>(&mut self, work: impl FnOnce(&mut Self, &mut Sides) -> T) -> T {
        let mut sides = self.spare.pop().unwrap_or_default();
        let result = work(self, &mut sides);
        if self.spare.len() < 256 {
            sides.iter_mut().for_each(Vec::clear);
            self.spare.push(sides);
        }
        result
    }

    /// The value of the game with these options. The lists are used up.
    pub(super) fn simplify(&mut self, sides: &mut Sides, limits: &mut Limits) -> Result<Short> {
        let bounds = self.sections(sides);
        limits.tick(1 + bounds.iter().flatten().map(|section| section.stop.work()).sum::<u64>())?;
        let sections = match bounds {
            [Some(left), Some(right)] if left >= right => [left.clone(), right.clone()],
            [low, high] => return Ok(self.dyadic(Section::simplest(low, high))),
        };
        let is_tepid = sections[0].stop == sections[1].stop;
        if is_tepid && let Some(value) = self.by_mex(sides, &sections[0].stop) {
            return Ok(self.up_star(value));
        }
        self.drafts += 1;
        let mut draft = Draft { sides, sections, serial: self.drafts };
        let mut is_changed = [true; 2];
        let mut is_irreversible = false;
        loop {
            for player in Player::BOTH.into_iter().filter(|&player| is_changed[player as usize]) {
                self.keep_best(player, &mut draft.sides[player as usize], limits)?;
            }
            if is_tepid && let Some(value) = self.recognise(draft.sides, &draft.sections[0].stop) {
                return Ok(self.up_star(value));
            }
            if is_irreversible {
                return self.intern(draft.sides, limits);
            }
            if let Some(g) = self.find(draft.sides) {
                return Ok(g);
            }
            for player in Player::BOTH {
                is_changed[player as usize] = self.bypass(&mut draft, player, limits)?;
            }
            is_irreversible = true;
        }
    }

    /// x + *m, if every option is x plus a nimber, and m is the least that either player lacks.
    fn by_mex(&self, sides: &Sides, x: &Dyadic) -> Option<UpStar> {
        let star =
            |&g: &Short| self.as_up_star(g).filter(|g| g.ups.is_zero() && g.number == *x).map(|g| &g.star);
        if !sides.iter().flatten().all(|g| star(g).is_some()) {
            return None;
        }
        let [left, right] = sides.each_ref().map(|side| mex(side.iter().filter_map(star), side.len()));
        (left == right).then(|| UpStar::new(x, 0, left))
    }

    /// The value, if these are the canonical options of an `UpStar` with the number x.
    fn recognise(&self, sides: &Sides, x: &Dyadic) -> Option<UpStar> {
        let near = |g: Short| self.as_up_star(g).filter(|g| g.number == *x);
        let is = |g: Short, star: Whole| near(g).is_some_and(|g| g.ups.is_zero() && g.star == star);
        if let Some(value) = self.by_mex(sides, x) {
            return Some(value);
        }
        [(0, Whole::ONE), (1, Whole::NEG_ONE)].into_iter().find_map(|(side, sign)| {
            match (&sides[side][..], &sides[1 - side][..]) {
                (&[ours], &[theirs]) if is(ours, Whole::ZERO) => near(theirs)
                    .filter(|g| g.ups.is_zero() || g.ups.sign() == sign.sign())
                    .map(|g| UpStar::new(x, &g.ups + sign, &g.star ^ Whole::ONE)),
                (&[a, b], &[c]) if is(c, Whole::ZERO) => (a == c && is(b, Whole::ONE)
                    || b == c && is(a, Whole::ONE))
                .then(|| UpStar::new(x, sign, 1)),
                _ => None,
            }
        })
    }

    /// Replaces each of the player's reversible options, and tells whether there was one.
    fn bypass(&mut self, draft: &mut Draft, player: Player, limits: &mut Limits) -> Result<bool> {
        let (mut next, mut is_changed) = (0, false);
        while let Some(&option) = draft.sides[player as usize].get(next) {
            let Some(reply) = self.reversal(draft, player, option, limits)? else {
                next += 1;
                continue;
            };
            // What a number would leave in its place is dominated.
            let places = self.unfold(reply, player, limits)?;
            let side = &mut draft.sides[player as usize];
            side.swap_remove(next);
            for replacement in places.map(|place| self.option(place)) {
                limits.tick(1 + side.len() as u64 / 8)?;
                if !side.contains(&replacement) {
                    side.push(replacement);
                }
            }
            is_changed = true;
        }
        Ok(is_changed)
    }

    /// The opponent's reply to an option that leaves the player no better off than before it.
    fn reversal(
        &mut self,
        draft: &Draft,
        player: Player,
        option: Short,
        limits: &mut Limits,
    ) -> Result<Option<Short>> {
        if self.falls_short(player.other(), option, &draft.sections) {
            return Ok(None);
        }
        for place in self.unfold(option, player.other(), limits)? {
            limits.tick(1)?;
            let reply = self.option(place);
            if self.draft_favours(player, draft, reply, limits)? {
                return Ok(Some(reply));
            }
        }
        Ok(None)
    }

    /// Whether the draft is at least as good as `h` for this player.
    fn draft_favours(
        &mut self,
        player: Player,
        draft: &Draft,
        h: Short,
        limits: &mut Limits,
    ) -> Result<bool> {
        let node = self.node(h);
        let (low, high) = match player {
            Player::Left => (&node.sections, &draft.sections),
            Player::Right => (&draft.sections, &node.sections),
        };
        if let Some(answer) = by_sections(low, high) {
            return Ok(answer);
        }
        let verdict = node.verdicts[player as usize];
        if verdict / 2 == draft.serial {
            return Ok(verdict % 2 == 1);
        }
        let answer = with_stack(|| -> Result<bool> {
            let (opponent, threats) = (player.other(), &draft.sides[player.other() as usize]);
            limits.tick(threats.len() as u64)?;
            for &threat in threats {
                if self.favours(opponent, threat, h, limits)? {
                    return Ok(false);
                }
            }
            if self.falls_short(player, h, &draft.sections) {
                return Ok(true);
            }
            for place in self.unfold(h, player, limits)? {
                limits.tick(1)?;
                if self.draft_favours(opponent, draft, self.option(place), limits)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        self.node_mut(h).verdicts[player as usize] = 2 * draft.serial + u64::from(answer);
        Ok(answer)
    }
}

/// The least whole number that is not among these, of which there are `count`.
fn mex<'a>(stars: impl Iterator<Item = &'a Whole>, count: usize) -> usize {
    let stars = stars.filter_map(|star| usize::try_from(star).ok()).filter(|&star| star < count);
    if count <= 64 {
        return stars.fold(0u64, |seen, star| seen | 1 << star).trailing_ones() as usize;
    }
    let mut is_seen = vec![false; count];
    stars.for_each(|star| is_seen[star] = true);
    is_seen.iter().take_while(|&&is_seen| is_seen).count()
}
