//! The two players of a partizan game.

/// In a partizan game, each has moves of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Player {
    /// The one for whom positive values are good.
    Left,
    /// The other.
    Right,
}

impl Player {
    pub(crate) const BOTH: [Self; 2] = [Self::Left, Self::Right];
    pub(crate) const NAMES: [&'static str; 2] = ["left", "right"];

    /// The opponent.
    #[must_use]
    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// As the language writes it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// As a sentence does.
    pub(crate) fn title(self) -> &'static str {
        ["Left", "Right"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::BOTH.into_iter().find(|player| player.name() == name)
    }
}
