//! Runs a ruleset's expressions on a position whose cells are unknown.
//!
//! What one run finds holds for every way in which the cells can stand, and not just for the positions that some play
//! has reached. So a proof can rest on it.

mod boards;
mod collections;
mod diagram;
mod expressions;
mod parts;
mod reader;
mod unknown;

pub use self::diagram::{Diagram, Diagrams, States, barred_at};
pub use self::reader::{MAY_FAIL, Reader};
pub use self::unknown::{Letters, Split, Unknown, are_connected};
