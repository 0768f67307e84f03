//! `same` lines: which positions they join, and the test that they are true.
//!
//! A line holds if both its sides have the same options, up to all lines. That is not circular as long as the
//! lines that join the options are tested in their turn: the pairs then make a bisimulation up to congruence, which
//! keeps every measure in every compound. So [`testing`] goes on through the options and targets of both sides.
//! [`keys`] picks the position that is solved, and may miss a join, for which [`matching`] then searches.
//! For most games on a board, a [`proof`] takes the place of the tests.

mod account;
mod keys;
mod matching;
mod patterns;
mod proof;
mod survey;
mod testing;

pub use self::account::Sameness;
