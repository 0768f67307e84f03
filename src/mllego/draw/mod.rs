//! Pictures of proof nets and of the bricks. Those of the bricks share one layout and one palette.

mod layout;
pub mod net;
mod palette;
mod svg;
mod terminal;

pub use palette::Palette;
pub use svg::{Portrait, portrait, svg};
pub use terminal::Screen;
