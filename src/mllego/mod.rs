//! MLL-EGO, Olivier Laurent's brick puzzle. It can be won exactly when a sequent of multiplicative
//! linear logic is provable.
//!
//! [`Builder::mllego`](crate::Builder::mllego) gives a [`Kit`], which holds the limits. With it a [`Puzzle`]
//! is read, and then solved, converted or drawn. It is played as data in a [`Playthrough`], or in words in
//! a [`Conversation`].
//!
//! ```
//! use kalmar::Session;
//! use kalmar::mllego::{BrickMove, Outlook, Playthrough, Puzzle};
//! use std::time::Duration;
//!
//! let kit = Session::builder().timeout(Duration::from_secs(60)).mllego();
//! let puzzle = Puzzle::read(&kit, "modus ponens", "a, a -o b |- b")?;
//! assert_eq!(puzzle.convert()?, "~a / [a, ~b] / b");
//! assert!(puzzle.solve(None)?.winnable);
//!
//! let mut game = Playthrough::new(puzzle);
//! assert_eq!(game.moves(), [BrickMove::Break(1), BrickMove::Break(5)]);
//! game.play(BrickMove::Break(5))?;
//! while let Outlook::Winnable(hint) = game.outlook()? {
//!     game.play(hint)?;
//! }
//! assert!(game.is_won());
//! assert_eq!((game.history().len(), game.packages().len()), (3, 2));
//! # Ok::<(), kalmar::Diagnostic>(())
//! ```

mod bricks;
mod conversation;
mod convert;
mod derivation;
mod draw;
mod formula;
mod kit;
mod lessons;
mod loss;
mod net;
mod parse;
mod plates;
mod playthrough;
mod proof;
mod puzzle;
mod reading;
mod rules;
mod solution;
mod solve;
mod tabletop;
#[cfg(test)]
mod tests;
mod walkthrough;

pub use bricks::Mould;
pub use conversation::Conversation;
pub use draw::Screen;
pub use kit::Kit;
pub use lessons::{LEVELS, Lesson};
pub use playthrough::{LooseModel, Outlook, Piece, Playthrough};
pub use proof::Notation;
pub use puzzle::{ProofNet, Puzzle};
pub use rules::{BrickMove, Share};
pub use solution::Solution;
pub use tabletop::{DrawnModel, DrawnPackage, DrawnPiece};
pub use walkthrough::{ProofRule, Walkthrough};
// The report `mllego(..)` works under the limits and the sources of its session.
pub(crate) use {bricks::Bricks, draw::svg, parse::parse, solution::solve};
