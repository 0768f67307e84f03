//! The mathematics alone. Nothing here knows how games are written or stored.

mod compound;
pub mod guess;
pub mod period;

pub use compound::{Compound, Play};
