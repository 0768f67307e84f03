//! Kalmar: a language and solver for impartial combinatorial games.
#![allow(dead_code)]

mod diagnostic;
mod eval;
mod io;
mod ir;
mod limits;
mod lower;
mod mllego;
mod prelude;
mod render;
mod report;
mod session;
mod solve;
mod syntax;
mod theory;
mod value;

pub use diagnostic::{Cause, Diagnostic};
pub use io::{Files, Format, Output};
pub use limits::{Interrupt, Progress};
pub use session::{Builder, Session};
pub use solve::Engine;

/// What the `kalmar` binary needs. This is no promise, and may change in any release.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod internal {
    pub use crate::diagnostic::{Cause, Diagnostic, Fault, MAX_SOURCE_BYTES, Sources, decode, printable};
    pub use crate::limits::{Interrupt, Limits};

    pub mod mllego {
        pub use crate::mllego::*;
    }
}
