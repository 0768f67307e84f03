//! Scatter plots and heat maps.

mod axis;
mod heat;
mod marks;
mod picture;
mod scatter;
mod terminal;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use picture::scene;
pub use terminal::{BRAILLE, terminal};

/// There are no more colours than this that all can tell apart.
pub const MAX_LABELS: usize = super::colour::KINDS.len();

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plot {
    /// What stands above it, unless it is empty.
    pub title: String,
    /// The names of a scatter plot's series, if it has several. There are at most [`MAX_LABELS`].
    pub legend: Vec<String>,
    /// What a scatter plot's upright axis is called.
    pub quantity: Option<String>,
    /// Whether a heat map's second variable runs down.
    pub downward: bool,
    /// One for a scatter plot, two for a heat map.
    pub variables: Vec<String>,
    /// The second coordinate of a scatter plot's points is their series. There is at least one point.
    pub points: Arc<[([i64; 2], Height)]>,
    /// The values that are no numbers, as source. There are at most [`MAX_LABELS`].
    pub labels: Vec<String>,
    /// Where some value is a fraction or passes 64 bits, all are rounded to multiples of 10 to this power.
    pub exponent: Option<i32>,
}

impl Plot {
    /// The number that a height stands for.
    fn spelled(&self, height: i64) -> String {
        let Some(exponent) = self.exponent.filter(|_| height != 0) else { return height.to_string() };
        let (sign, all) = (if height < 0 { "-" } else { "" }, height.unsigned_abs().to_string());
        let (digits, before_point) = (all.trim_end_matches('0'), all.len() as i32 + exponent);
        let with_point = |digits: &str, at| {
            format!("{sign}{}.{}", &digits[..at], &digits[at..]).trim_end_matches('.').to_owned()
        };
        match before_point {
            -5..=0 => with_point(&("0".repeat(1 + before_point.unsigned_abs() as usize) + digits), 1),
            1..=9 => with_point(&format!("{digits:0<0$}", before_point as usize), before_point as usize),
            _ => format!("{}e{}", with_point(digits, 1), before_point - 1),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Height {
    Number(i64),
    /// An index into the plot's labels.
    Label(usize),
}

impl Height {
    pub fn number(self) -> Option<i64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}
