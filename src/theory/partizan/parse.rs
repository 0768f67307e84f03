//! Values from text, as CGSuite and the textbook write them.
//!
//! ```text
//! sum  = term { "+" term | "±" term }
//! term = [ "±" | "-" ] [ number | "(" sum ")" | "{" lists between bars "}" ] [ ups ] [ nimber ] [ tiny ]
//! ```

use super::dyadic::Dyadic;
use super::store::{Short, Shorts};
use crate::diagnostic::{Fault, Result};
use crate::limits::{Limits, with_stack};
use crate::theory::exact::whole::saturated;
use crate::theory::exact::{self, Whole};

const MOST_NESTING: usize = 10_000;
const PLUS_MINUS: [&str; 2] = ["+-", "±"];
const MINUS: [&str; 2] = ["-", "−"];

impl Shorts {
    pub fn parse(&mut self, text: &str, limits: &mut Limits) -> Result<Short> {
        let mut reader = Reader { shorts: self, limits, text, rest: text, depth: 0 };
        let g = reader.sum()?;
        if reader.rest.is_empty() { Ok(g) } else { Err(reader.expected("the end")) }
    }
}

struct Reader<'a> {
    shorts: &'a mut Shorts,
    limits: &'a mut Limits,
    text: &'a str,
    rest: &'a str,
    depth: usize,
}

impl<'a> Reader<'a> {
    /// Takes the spaces around it too.
    fn sum(&mut self) -> Result<Short> {
        let mut sum = self.term()?;
        loop {
            self.rest = self.rest.trim_start();
            if !self.sees(&PLUS_MINUS) && !self.take(&["+"]) {
                return Ok(sum);
            }
            let term = self.term()?;
            sum = self.shorts.add(sum, term, self.limits)?;
        }
    }

    fn term(&mut self) -> Result<Short> {
        self.rest = self.rest.trim_start();
        self.limits.tick(1)?;
        if self.depth == MOST_NESTING {
            return Err(self.wrong(&format!("it is nested more than {MOST_NESTING} deep")));
        }
        self.depth += 1;
        let term = with_stack(|| if self.take(&PLUS_MINUS) { self.switch() } else { self.signed() });
        self.depth -= 1;
        term
    }

    fn switch(&mut self) -> Result<Short> {
        self.rest = self.rest.trim_start();
        let is_braced = self.take(&["{"]);
        let lefts = if is_braced { self.braces()?.0 } else { vec![self.term()?] };
        let rights: Vec<_> = lefts.iter().map(|&left| self.shorts.negate(left)).collect();
        let switch = self.shorts.of(&lefts, &rights, self.limits)?;
        if is_braced { self.infinitesimals(switch) } else { Ok(switch) }
    }

    /// A minus belongs to the number after it, if there is one: `-2v` is −2 + ↓.
    fn signed(&mut self) -> Result<Short> {
        let is_negative = self.take(&MINUS);
        let sign = |shorts: &Shorts, g| if is_negative { shorts.negate(g) } else { g };
        if let Some(x) = self.number()? {
            return self.infinitesimals(sign(self.shorts, x));
        }
        let start = self.rest.len();
        let first = if self.take(&["{"]) {
            match self.braces()? {
                (form, true) => form[0],
                _ => return Err(self.wrong("these braces need a `|` between Left's options and Right's")),
            }
        } else if self.take(&["("]) {
            self.bracketed()?
        } else {
            Short::ZERO
        };
        let g = self.infinitesimals(first)?;
        if self.rest.len() == start { Err(self.expected("a value")) } else { Ok(sign(self.shorts, g)) }
    }

    fn number(&mut self) -> Result<Option<Short>> {
        let start = self.rest;
        if self.digits().is_empty() {
            return Ok(None);
        }
        if self.take(&["/"]) && self.digits().is_empty() {
            return Err(self.expected("a denominator"));
        }
        let x = exact::parse(&start[..start.len() - self.rest.len()], self.limits)?;
        let Some(x) = x.as_ref().and_then(Dyadic::of) else {
            self.rest = start;
            return Err(self.wrong("a fraction must be dyadic, with a power of two as its denominator"));
        };
        Ok(Some(self.shorts.dyadic(x)))
    }

    /// `g` plus the ups, the nimber and the tiny that follow it.
    fn infinitesimals(&mut self, g: Short) -> Result<Short> {
        let parts = [self.ups()?, self.nimber()?, self.tiny()?];
        parts.into_iter().try_fold(g, |sum, part| self.shorts.add(sum, part, self.limits))
    }

    fn ups(&mut self) -> Result<Short> {
        let g = if self.take(&["^^", "⇑", "↑↑"]) {
            self.shorts.up(&2.into())
        } else if self.take(&["vv", "⇓", "↓↓"]) {
            self.shorts.up(&(-2).into())
        } else if self.take(&["^", "↑"]) {
            self.after_up()?
        } else if self.take(&["v", "↓"]) {
            self.after_up().map(|g| self.shorts.negate(g))?
        } else {
            Short::ZERO
        };
        Ok(g)
    }

    /// `^3` is 3·↑, `^<3>` is ↑³, and `^[3]` is ↑ + ↑² + ↑³.
    fn after_up(&mut self) -> Result<Short> {
        let is_power = self.take(&["<"]);
        if !is_power && !self.take(&["["]) {
            let count = self.count()?.unwrap_or(Whole::ONE);
            return Ok(self.shorts.up(&count));
        }
        let n = self
            .count()?
            .filter(|n| !n.is_zero())
            .ok_or_else(|| self.expected("a whole number from 1 up"))?;
        self.close(if is_power { ">" } else { "]" })?;
        let (star, mut run) = (self.shorts.nimber(&Whole::ONE), Short::ZERO);
        self.limits.reserve(saturated(&n), 256, "this value")?;
        for _ in u64::from(is_power)..saturated(&n) {
            run = self.shorts.of(&[run], &[star], self.limits)?;
        }
        if !is_power {
            return Ok(run);
        }
        let right = self.shorts.subtract(star, run, self.limits)?;
        self.shorts.of(&[Short::ZERO], &[right], self.limits)
    }

    fn nimber(&mut self) -> Result<Short> {
        let n = if self.take(&["*", "∗"]) { self.count()?.unwrap_or(Whole::ONE) } else { Whole::ZERO };
        Ok(self.shorts.nimber(&n))
    }

    fn tiny(&mut self) -> Result<Short> {
        let is_miny = self.take(&["Miny(", "miny("]);
        if !is_miny && !self.take(&["Tiny(", "tiny("]) {
            return Ok(Short::ZERO);
        }
        let g = self.bracketed()?;
        let threat = self.shorts.of(&[Short::ZERO], &[self.shorts.negate(g)], self.limits)?;
        let tiny = self.shorts.of(&[Short::ZERO], &[threat], self.limits)?;
        Ok(if is_miny { self.shorts.negate(tiny) } else { tiny })
    }

    fn bracketed(&mut self) -> Result<Short> {
        let g = self.sum()?;
        self.close(")").map(|()| g)
    }

    /// What follows a `{`, and whether it has a bar. If so it is one form, and else a list. A longer bar binds less.
    fn braces(&mut self) -> Result<(Vec<Short>, bool)> {
        // Left's options, and the length of the bar after them, for each form that is still open.
        let mut open: Vec<(Vec<Short>, usize)> = Vec::new();
        loop {
            let mut list = self.list()?;
            let after = self.rest.trim_start_matches('|');
            let (bars, has_bar) = (self.rest.len() - after.len(), !open.is_empty());
            while let Some((lefts, _)) = open.pop_if(|(_, length)| bars == 0 || *length < bars) {
                list = vec![self.shorts.of(&lefts, &list, self.limits)?];
            }
            if bars == 0 {
                return self.close("}").map(|()| (list, has_bar));
            }
            if open.last().is_some_and(|(_, length)| *length == bars) {
                return Err(self.wrong("two bars of one length leave open which divides the form"));
            }
            open.push((list, bars));
            self.rest = after;
        }
    }

    fn list(&mut self) -> Result<Vec<Short>> {
        self.rest = self.rest.trim_start();
        let mut list = Vec::new();
        if !self.rest.is_empty() && !self.sees(&["|", "}"]) {
            list.push(self.sum()?);
            while self.take(&[","]) {
                list.push(self.sum()?);
            }
        }
        Ok(list)
    }

    fn count(&mut self) -> Result<Option<Whole>> {
        let digits = self.digits();
        Ok(exact::parse(digits, self.limits)?.map(|n| n.numerator))
    }

    fn digits(&mut self) -> &'a str {
        let digits;
        (digits, self.rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        digits
    }

    fn sees(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.rest.starts_with(sign))
    }

    fn take(&mut self, signs: &[&str]) -> bool {
        let rest = signs.iter().find_map(|sign| self.rest.strip_prefix(sign));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn close(&mut self, bracket: &str) -> Result<()> {
        if self.take(&[bracket]) { Ok(()) } else { Err(self.expected(&format!("a closing `{bracket}`"))) }
    }

    fn expected(&self, what: &str) -> Fault {
        let found = self.rest.chars().next().map(|letter| format!(", and found `{}`", letter.escape_debug()));
        self.wrong(&format!("expected {what}{}", found.unwrap_or_default()))
    }

    fn wrong(&self, why: &str) -> Fault {
        let place = match self.rest.len() {
            0 => "its end".to_owned(),
            rest => format!("letter {}", 1 + self.text[..self.text.len() - rest].chars().count()),
        };
        Fault::new(format!("this text is no value: at {place}, {why}"))
            .hint(r#"a value is written like "-1/2", "^2*3", "+-1", "Tiny(2)" or "{2|1||0}""#)
    }
}
