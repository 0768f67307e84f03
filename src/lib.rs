//! A language and solver for impartial combinatorial games.
//!
//! A [`Session`] takes Kalmar source, and keeps its definitions and every value found under them.
//!
//! ```
//! use kalmar::{Cause, Session};
//! use std::time::Duration;
//!
//! let mut session = Session::builder().timeout(Duration::from_secs(60)).build();
//! session.run("take.kal", "game take(n) { move self(n - k) for k in [1, 3, 4] }")?;
//! assert_eq!(session.eval("[grundy(take(n)) for n in 0..6]")?, "[0, 1, 0, 1, 2, 3, 2]");
//!
//! let mistake = session.eval("grundy(tkae(5))").unwrap_err();
//! assert_eq!(mistake.cause(), Cause::Error);
//! assert!(mistake.to_string().contains("`take`"));
//! # Ok::<(), kalmar::Diagnostic>(())
//! ```
//!
//! A session touches nothing outside itself. Its [`Builder`] gives it somewhere to print, [`Files`] for
//! `use` and `save`, and limits. With [`Format::Json`], each result is one JSON value.
//!
//! The default feature `cli` builds the `kalmar` command. A program that embeds Kalmar can leave it
//! out, with `default-features = false`.
//!
//! The API is what these pages show. What they hide, the module `internal` and a few methods, is public
//! only so that the command can reach it, and may change or go in any release.
#![warn(missing_docs)]
// The lint cannot tell that `internal` is no part of the public API, so it counts in the build without it.
#![cfg_attr(feature = "cli", allow(missing_docs))]
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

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
    pub use crate::diagnostic::{Fault, MAX_SOURCE_BYTES, Sources, decode, nearest, printable};
    pub use crate::limits::Limits;
    pub use crate::session::prompt::{Definition, words};
    pub use crate::syntax::{TokenKind, is_incomplete, tokens};

    pub mod mllego {
        pub use crate::mllego::*;
    }
}
