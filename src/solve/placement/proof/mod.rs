//! Proves from one run of the rules on unknown cells that a game is a placement game, and finds which moves kill which.

mod layout;
mod model;
mod moves;
mod splits;

pub use self::layout::Layout;
pub use self::model::Model;
