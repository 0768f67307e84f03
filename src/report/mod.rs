//! Reports, and how any result becomes an answer.

mod appraisal;
mod board;
mod change;
mod desk;
mod detail;
pub mod diff;
mod draw;
mod explain;
mod figure;
mod guess;
mod infinity;
mod mllego;
mod movers;
mod naming;
mod period;
mod pictures;
mod play;
mod plot;
mod prove;
mod quotient;
mod reading;
mod record;
mod save;
mod seal;
mod series;
mod serve;
mod shorthand;
mod show;
mod sketch;
mod summary;
mod table;
mod thermograph;
mod ways;

pub use self::desk::{Desk, Reporting};
pub use self::play::{Act, Choice, Choices, Drawing, Match, PartizanValues, Piece, Ply, Seat, Shift, Values};
pub use self::show::{show, whole};
