//! Values as text.

use std::fmt::{self, Write};

use dashu_int::ops::Abs;
use rustc_hash::FxHashMap;

use super::dyadic::Dyadic;
use super::store::{Short, Shorts};
use super::up_star::UpStar;
use crate::limits::with_stack;
use crate::theory::Player;
use crate::theory::exact::Whole;

/// CGSuite gives braces to a form that needs a bar of this length.
const LONGEST_BAR: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// Kalmar's own: `2 * ↑ + *3`, `{{2 | 1} | 0}`.
    Source,
    /// The textbook's: `⇑*3`, `{{2|1}|0}`.
    Compact,
    /// As CGSuite prints: `^^*3`, `{2|1||0}`.
    CgSuite,
}

impl Shorts {
    /// If the value takes more than `most` letters, the text has that many and then `…`.
    pub fn spell(&self, g: Short, notation: Notation, most: usize) -> String {
        let page = Page { text: String::new(), room: most };
        let mut speller =
            Speller { shorts: self, notation, page, bars: FxHashMap::default(), runs: FxHashMap::default() };
        if speller.value(g, &Dyadic::ZERO).is_err() {
            speller.page.text.push('…');
        }
        speller.page.text
    }
}

/// Fails when it is full, which ends the walk over a form that is far longer written than stored.
struct Page {
    text: String,
    room: usize,
}

impl Write for Page {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for letter in text.chars() {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.text.push(letter);
        }
        Ok(())
    }
}

/// How a form is written. Where a player is named, Right's is the negative of Left's.
enum Shape<'a> {
    UpStar(&'a UpStar),
    /// ±{ Left's options }.
    Switch,
    /// The stop plus tiny(`of` + `shift`).
    Tiny {
        player: Player,
        of: Short,
        shift: &'a Dyadic,
    },
    /// The stop plus ↑ⁿ, or plus ↑ + ↑² + … + ↑ⁿ, and perhaps plus *.
    Uptimal {
        player: Player,
        brackets: [char; 2],
        n: usize,
        has_star: bool,
    },
    Braces,
}

/// A form is written with a number added to it, its `shift`, because the store need not hold that sum.
struct Speller<'a> {
    shorts: &'a Shorts,
    notation: Notation,
    page: Page,
    bars: FxHashMap<(Short, Dyadic), usize>,
    runs: FxHashMap<(Short, bool), Option<usize>>,
}

impl<'a> Speller<'a> {
    fn value(&mut self, g: Short, shift: &Dyadic) -> fmt::Result {
        let stop = self.stop(g) + shift;
        with_stack(|| match self.shape(g, shift) {
            Shape::UpStar(value) => self.up_star(&stop, value),
            Shape::Switch => self.switch(self.shorts.sides(g)[0], shift),
            Shape::Tiny { player, of, shift } => {
                self.leading(&stop)?;
                let names = self.pick([["tiny(", "miny("], ["tiny(", "miny("], ["Tiny(", "Miny("]]);
                self.page.write_str(names[player as usize])?;
                self.value(of, shift)?;
                self.page.write_char(')')
            }
            Shape::Uptimal { player, brackets: [open, close], n, has_star } => {
                self.leading(&stop)?;
                let (arrow, star) = (["^", "v"][player as usize], if has_star { "*" } else { "" });
                write!(self.page, "{arrow}{open}{n}{close}{star}")
            }
            Shape::Braces => {
                self.page.write_char('{')?;
                self.options(g, shift)?;
                self.page.write_char('}')
            }
        })
    }

    fn pick<T: Copy>(&self, choices: [T; 3]) -> T {
        choices[self.notation as usize]
    }

    fn stop(&self, g: Short) -> &'a Dyadic {
        &self.shorts.section(g, Player::Left).stop
    }

    /// The number before an infinitesimal.
    fn leading(&mut self, x: &Dyadic) -> fmt::Result {
        let plus = self.pick([" + ", "", ""]);
        if x.is_zero() { Ok(()) } else { write!(self.page, "{}{plus}", x.rational()) }
    }

    fn up_star(&mut self, x: &Dyadic, value: &UpStar) -> fmt::Result {
        if value.is_number() {
            return write!(self.page, "{}", x.rational());
        }
        self.leading(x)?;
        let (count, way) = ((&value.ups).abs(), usize::from(value.ups < Whole::ZERO));
        let arrow = self.pick([["↑", "↓"], ["↑", "↓"], ["^", "v"]])[way];
        match (u8::try_from(&count), self.notation) {
            (Ok(0), _) => {}
            (Ok(1), _) => self.page.write_str(arrow)?,
            (_, Notation::Source) => write!(self.page, "{count} * {arrow}")?,
            (Ok(2), Notation::Compact) => self.page.write_str(["⇑", "⇓"][way])?,
            (Ok(2), Notation::CgSuite) => write!(self.page, "{arrow}{arrow}")?,
            _ => write!(self.page, "{arrow}{count}")?,
        }
        let plus = if count.is_zero() { "" } else { self.pick([" + ", "", ""]) };
        match u8::try_from(&value.star) {
            Ok(0) => Ok(()),
            Ok(1) => write!(self.page, "{plus}*"),
            _ => write!(self.page, "{plus}*{}", value.star),
        }
    }

    fn switch(&mut self, options: &[Short], shift: &Dyadic) -> fmt::Result {
        let [open, close] = match *options {
            [option] if self.is_one_term(option, shift) => ["", ""],
            [_] => ["(", ")"],
            _ => ["{", "}"],
        };
        let sign = self.pick(["±", "±", "+-"]);
        write!(self.page, "{sign}{open}")?;
        self.list(options, shift)?;
        self.page.write_str(close)
    }

    fn is_one_term(&mut self, g: Short, shift: &Dyadic) -> bool {
        let is_small = (self.stop(g) + shift).is_zero();
        match self.shape(g, shift) {
            Shape::UpStar(value) => {
                value.is_number() || is_small && value.star.is_zero() && self.notation != Notation::Source
            }
            Shape::Switch => false,
            Shape::Tiny { .. } => is_small,
            Shape::Uptimal { has_star, .. } => is_small && !has_star,
            Shape::Braces => true,
        }
    }

    fn list(&mut self, options: &[Short], shift: &Dyadic) -> fmt::Result {
        for (place, &option) in options.iter().enumerate() {
            if place > 0 {
                self.page.write_str(self.pick([", ", ",", ","]))?;
            }
            self.value(option, shift)?;
        }
        Ok(())
    }

    /// What stands between a form's braces.
    fn options(&mut self, g: Short, shift: &Dyadic) -> fmt::Result {
        for (place, side) in self.shorts.sides(g).into_iter().enumerate() {
            if place > 0 {
                let bar = self.pick([" | ", "|", "|"]);
                (0..self.bars(g, shift)).try_for_each(|_| self.page.write_str(bar))?;
            }
            match self.unbraced(side, shift) {
                Some(option) => with_stack(|| self.options(option, shift))?,
                None => self.list(side, shift)?,
            }
        }
        Ok(())
    }

    /// A player's only option, if it drops its braces for a longer bar beside it.
    fn unbraced(&mut self, side: &[Short], shift: &Dyadic) -> Option<Short> {
        let (&[option], Notation::CgSuite) = (side, self.notation) else { return None };
        (matches!(self.shape(option, shift), Shape::Braces) && self.bars(option, shift) < LONGEST_BAR)
            .then_some(option)
    }

    fn bars(&mut self, g: Short, shift: &Dyadic) -> usize {
        if self.notation != Notation::CgSuite {
            return 1;
        }
        if let Some(&bars) = self.bars.get(&(g, shift.clone())) {
            return bars;
        }
        let inner = with_stack(|| self.shorts.sides(g).map(|side| self.unbraced(side, shift)));
        let bars = 1 + inner.into_iter().flatten().fold(0, |most, g| self.bars(g, shift).max(most));
        self.bars.insert((g, shift.clone()), bars);
        bars
    }

    fn shape(&mut self, g: Short, shift: &Dyadic) -> Shape<'a> {
        if let Some(value) = self.shorts.as_up_star(g) {
            return Shape::UpStar(value);
        }
        if self.is_switch(g, shift) {
            return Shape::Switch;
        }
        [(Player::Left, g), (Player::Right, self.shorts.negate(g))]
            .into_iter()
            .find_map(|(player, g)| self.tiny(player, g).or_else(|| self.uptimal(player, g)))
            .unwrap_or(Shape::Braces)
    }

    fn is_switch(&self, g: Short, shift: &Dyadic) -> bool {
        let sides = self.shorts.sides(g);
        if shift.is_zero() {
            return self.shorts.negate(g) == g && (sides[0].len() == 1 || self.notation != Notation::Source);
        }
        let shifted = |g| self.shorts.as_up_star(g).map(|value| value.plus(&shift.clone().into()));
        let [&[left], &[right]] = sides else { return false };
        shifted(left).is_some_and(|left| Some(left.negative()) == shifted(right))
    }

    /// x + tiny(H) is {x | {x | x − H}}.
    fn tiny(&self, player: Player, g: Short) -> Option<Shape<'a>> {
        let [&[left], &[right]] = self.shorts.sides(g) else { return None };
        let (x, None) = (self.shorts.as_dyadic(left)?, self.shorts.as_up_star(right)) else { return None };
        let [&[answer], &[threat]] = self.shorts.sides(right) else { return None };
        (answer == left && self.stop(threat) < x).then(|| Shape::Tiny {
            player,
            of: self.shorts.negate(threat),
            shift: x,
        })
    }

    /// ↑ⁿ is {0 | ↓[n − 1] + *}, and ↑ⁿ + * is {0, * | ↓[n − 1]}.
    fn uptimal(&mut self, player: Player, g: Short) -> Option<Shape<'a>> {
        if self.notation != Notation::CgSuite {
            return None;
        }
        let x = self.stop(g);
        [false, true].into_iter().find_map(|has_star| {
            if let Some(n) = self.run(g, has_star) {
                return Some(Shape::Uptimal { player, brackets: ['[', ']'], n, has_star });
            }
            let [lefts, &[right]] = self.shorts.sides(g) else { return None };
            let fits = lefts.len() == 1 + usize::from(has_star)
                && lefts.iter().zip(0..).all(|(&left, star)| self.is(left, x, 0, star))
                && self.stop(right) == x;
            let n = 1 + fits.then(|| self.run(self.shorts.negate(right), !has_star))??;
            Some(Shape::Uptimal { player, brackets: ['<', '>'], n, has_star })
        })
    }

    /// The n for which `g` is a number plus ↑[n], which is {↑[n − 1] | *}; or, with a star, plus ↑[n] + *, which is
    /// {0, ↑[n − 1] + * | 0}.
    fn run(&mut self, g: Short, has_star: bool) -> Option<usize> {
        let x = self.stop(g);
        if self.shorts.as_up_star(g).is_some() {
            return self.is(g, x, 1, has_star.into()).then_some(1);
        }
        let shorter = match (self.shorts.sides(g), has_star) {
            ([&[shorter], &[right]], false) if self.is(right, x, 0, 1) => shorter,
            ([&[left, shorter], &[right]], true) if left == right && self.is(right, x, 0, 0) => shorter,
            _ => return None,
        };
        if let Some(&n) = self.runs.get(&(g, has_star)) {
            return n;
        }
        let n = with_stack(|| self.run(shorter, has_star)).filter(|_| self.stop(shorter) == x).map(|n| n + 1);
        self.runs.insert((g, has_star), n);
        n
    }

    fn is(&self, g: Short, x: &Dyadic, ups: u8, star: u8) -> bool {
        self.shorts.as_up_star(g) == Some(&UpStar::new(x, ups, star))
    }
}
