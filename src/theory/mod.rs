//! The mathematics alone. Nothing here knows how games are written or stored.

pub mod automata;
mod compound;
pub mod conway;
pub mod exact;
pub mod forms;
pub mod graph;
pub mod guess;
pub mod learn;
pub mod number;
pub mod partizan;
pub mod period;
mod player;
pub mod quotient;
pub mod sequence;
pub mod values;

pub use self::player::Player;
pub use compound::{Compound, Play};
