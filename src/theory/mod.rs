//! The mathematics alone. Nothing here knows how games are written or stored.

mod compound;

pub use compound::{Compound, Play};
