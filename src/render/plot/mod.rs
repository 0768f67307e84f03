//! Scatter plots and heat maps.

mod axis;
mod heat;
mod picture;
mod scatter;
mod terminal;
#[cfg(test)]
mod tests;

pub use picture::scene;
pub use terminal::terminal;

/// There are no more colours than this that all can tell apart.
pub const MAX_LABELS: usize = super::colour::KINDS.len();

#[derive(Debug)]
pub struct Plot {
    /// The expression, as the user wrote it.
    pub title: String,
    /// One for a scatter plot, two for a heat map.
    pub variables: Vec<String>,
    /// The second coordinate of a scatter plot's points is 0. There is at least one point.
    pub points: Vec<([i64; 2], Level)>,
    /// The values that are no numbers, as source. There are at most [`MAX_LABELS`].
    pub labels: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Number(i64),
    /// An index into the plot's labels.
    Label(usize),
}

impl Level {
    pub fn number(self) -> Option<i64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}
