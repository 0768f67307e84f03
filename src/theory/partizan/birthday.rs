//! The day on which a value is born: the height of its canonical form.

use super::store::{Short, Shorts, remember};
use crate::diagnostic::Result;
use crate::limits::{Limits, with_stack};
use crate::theory::exact::Whole;

impl Shorts {
    pub fn birthday(&mut self, g: Short, limits: &mut Limits) -> Result<Whole> {
        if let Some(value) = self.as_up_star(g) {
            return limits.tick(value.work()).map(|()| value.birthday());
        }
        if let Some(day) = self.known.birthdays.get(&g) {
            return Ok(day.clone());
        }
        let mut latest = Whole::ZERO;
        for option in self.sides(g).concat() {
            limits.tick(1)?;
            latest = latest.max(with_stack(|| self.birthday(option, limits))?);
        }
        remember(&mut self.known.birthdays, g, latest + 1, limits)
    }
}
