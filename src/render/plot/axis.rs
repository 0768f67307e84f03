//! An axis of whole numbers, cut into bins.

#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub least: i64,
    pub greatest: i64,
    /// Every value is `least` and a multiple of this.
    step: u64,
}

impl Axis {
    pub fn of(values: impl Iterator<Item = i64>) -> Self {
        let mut values = values.peekable();
        let first = values.peek().copied().unwrap_or(0);
        let mut axis = Self { least: first, greatest: first, step: 0 };
        for value in values {
            (axis.least, axis.greatest) = (axis.least.min(value), axis.greatest.max(value));
            let mut other = value.abs_diff(first);
            while other != 0 && axis.step != 1 {
                (axis.step, other) = (other, axis.step % other);
            }
        }
        Self { step: axis.step.max(1), ..axis }
    }

    /// The same range, with a place for every whole number.
    pub fn dense(self) -> Self {
        Self { step: 1, ..self }
    }

    /// How many places there are for values.
    pub fn places(self) -> u128 {
        self.place(self.greatest) + 1
    }

    pub fn place(self, value: i64) -> u128 {
        (value.abs_diff(self.least) / self.step).into()
    }

    /// How many places go into a bin, if there may be so many bins.
    pub fn bin_size(self, most: usize) -> u128 {
        self.places().div_ceil(most as u128)
    }

    /// From 0 at the least value to 1 at the greatest.
    pub fn share(self, value: i64) -> f64 {
        match self.greatest.abs_diff(self.least) {
            0 => 0.5,
            span => value.abs_diff(self.least) as f64 / span as f64,
        }
    }

    /// Round values, at most so many of them but at least one.
    pub fn ticks(self, most: usize) -> Vec<i64> {
        let (least, greatest, step) =
            (i128::from(self.least), i128::from(self.greatest), i128::from(self.step));
        let gaps =
            (0..20).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i128.pow(power) * step.min(1 << 56)));
        let origin = least.rem_euclid(step);
        for gap in gaps {
            let (first, last) =
                ((least - origin + gap - 1).div_euclid(gap), (greatest - origin).div_euclid(gap));
            if (0..most.max(1) as i128).contains(&(last - first)) {
                return (first..=last).map(|index| (origin + index * gap) as i64).collect();
            }
        }
        vec![self.least]
    }

    /// The width of the longest number on it.
    pub fn digits(self) -> usize {
        self.least.to_string().len().max(self.greatest.to_string().len())
    }
}
