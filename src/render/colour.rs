//! Colours that colour-blind readers can tell apart: Okabe and Ito's for kinds, viridis for amounts.

use std::fmt;

use anstyle::{Ansi256Color, Color, Reset, Style};

use super::words::COLUMNS;

/// Red, green and blue. It displays as in CSS: `#0072b2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(pub [u8; 3]);

pub const WHITE: Colour = Colour::hex(0xffffff);
pub const PALE: Colour = Colour::hex(0xe8e8e8);
pub const GREY: Colour = Colour::hex(0x999999);
pub const INK: Colour = Colour::hex(0x222222);
pub const BLUE: Colour = Colour::hex(0x0072b2);
pub const ORANGE: Colour = Colour::hex(0xe69f00);
pub const VERMILION: Colour = Colour::hex(0xd55e00);
pub const GREEN: Colour = Colour::hex(0x009e73);
/// Left is blue and Right is red, as in the textbook.
pub const PLAYERS: [Colour; 2] = [BLUE, VERMILION];
pub const KINDS: [Colour; 8] = [
    BLUE,
    ORANGE,
    GREEN,
    Colour::hex(0xcc79a7),
    Colour::hex(0x56b4e9),
    VERMILION,
    Colour::hex(0xf0e442),
    INK,
];
const VIRIDIS: [u32; 9] =
    [0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725];

impl Colour {
    pub(crate) const fn hex(code: u32) -> Self {
        Self([(code >> 16) as u8, (code >> 8) as u8, code as u8])
    }

    /// From dark at 0 to light at 1.
    pub(crate) fn amount(share: f64) -> Self {
        let place = share.clamp(0.0, 1.0) * (VIRIDIS.len() - 1) as f64;
        let below = (place as usize).min(VIRIDIS.len() - 2);
        Self::hex(VIRIDIS[below]).mixed(Self::hex(VIRIDIS[below + 1]), place - below as f64)
    }

    pub(crate) fn mixed(self, other: Self, share: f64) -> Self {
        Self(std::array::from_fn(|i| {
            (f64::from(self.0[i]) * (1.0 - share) + f64::from(other.0[i]) * share).round() as u8
        }))
    }

    /// Ink or white, whichever can be read on this colour.
    pub(crate) fn contrast(self) -> Self {
        let [red, green, blue] = self.0.map(u32::from);
        if 3 * red + 6 * green + blue > 1300 { INK } else { WHITE }
    }

    /// The nearest in the cube of a 256-colour terminal, which more terminals have than true colour.
    fn ansi(self) -> Option<Color> {
        let step =
            |part: u8| (0..6u8).min_by_key(|&i| [0u8, 95, 135, 175, 215, 255][i as usize].abs_diff(part));
        Some(
            Ansi256Color(16 + self.0.iter().fold(0, |code, &part| 6 * code + step(part).unwrap_or(0))).into(),
        )
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

/// Text for a terminal of some width, in colour if that is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paint {
    pub colour: bool,
    pub columns: usize,
}

impl Default for Paint {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl Paint {
    /// For a file, or where there is no terminal.
    pub const PLAIN: Self = Self { colour: false, columns: COLUMNS };
    pub const COLOURED: Self = Self { colour: true, ..Self::PLAIN };

    pub fn ink(self, text: &str, colour: Colour) -> String {
        self.styled(text, Style::new().fg_color(colour.ansi()))
    }

    pub fn on(self, text: &str, colour: Colour, ground: Colour) -> String {
        let ground = if self.colour { Style::new().bg_color(ground.ansi()) } else { Style::new() };
        format!("{ground}{}", self.ink(text, colour))
    }

    pub fn bold(self, text: &str) -> String {
        self.styled(text, Style::new().bold())
    }

    fn styled(self, text: &str, style: Style) -> String {
        if self.colour { format!("{style}{text}{Reset}") } else { text.to_owned() }
    }
}
