//! A language and solver for combinatorial games.
//!
//! A [`Session`] takes Kalmar source, and keeps its definitions and every value found under them.
//!
//! ```
//! use kalmar::{Cause, Session};
//! use std::time::Duration;
//!
//! let mut session = Session::builder().timeout(Duration::from_secs(60)).build();
//! session.run("take.kal", "game take(n) { move self(n - k) for k in [1, 3, 4] }")?;
//! assert_eq!(session.eval("[grundy(take(n)) for n in 0..6]")?.to_string(), "[0, 1, 0, 1, 2, 3, 2]");
//!
//! let mistake = session.eval("grundy(tkae(5))").unwrap_err();
//! assert_eq!(mistake.cause(), Cause::Error);
//! assert!(mistake.to_string().contains("`take`"));
//! # Ok::<(), kalmar::Diagnostic>(())
//! ```
//!
//! A session touches nothing outside itself. Its [`Builder`] gives it somewhere to print, [`Files`] for
//! `use`, `read` and `save`, a [`Store`] for the tables of long runs, and limits.
//! With [`Format::Json`], each result is one JSON value.
//!
//! | to | use |
//! | --- | --- |
//! | get a value, as text, [`Data`] or a [`Document`] | [`Session::eval`], which gives an [`Answer`] |
//! | pass values in, and work with the result | [`Session::eval_with`] and [`Session::run_with`], which take each as a [`Given`] |
//! | show a result in a web page | [`Answer::html`], with [`HTML_STYLE`] |
//! | play a game step by step | [`Session::play`] or [`Session::resume`], which give a [`Match`] |
//! | run a program, and receive its [`Output`] | [`Session::run`], or [`Session::run_all`] for several [`Source`]s |
//! | know which statement each result or error belongs to | [`Session::steps`], and for a preview [`Builder::dry_run`] |
//! | stop a run, or watch it | [`Interrupt`], [`Progress`] |
//! | show what is wrong | [`Diagnostic::render`], or [`Diagnostic::problems`] for spans, hints and fixes |
//! | highlight, check, complete, explain or rename in an editor | [`analyse`] |
//! | give a text the usual layout | [`format()`] |
//! | make a prompt | [`Session::revise`], [`Session::reload`], [`Session::definitions`], [`Session::context`] |
//! | see how a game is solved | [`Session::plan`] |
//! | compare two versions of a file | [`Session::diff`], [`Session::diff_with`] |
//! | solve, draw or play the brick puzzle | [`mllego`] |
//!
//! The `kalmar` command uses nothing but this API. The default feature `cli` builds it, and a program that
//! embeds Kalmar can leave it out, with `default-features = false`. The feature `native`, which `cli`
//! implies, adds what needs an operating system: `Disk` for the real files, and `machine` for the default limits.
#![warn(missing_docs)]

mod answer;
mod cache;
mod data;
mod definitions;
mod diagnostic;
#[cfg(test)]
#[path = "../tests/suite/dice.rs"]
#[expect(dead_code, reason = "only the suite fills templates")]
mod dice;
#[cfg(feature = "native")]
mod disk;
mod eval;
mod io;
mod ir;
mod limits;
mod lower;
#[cfg(feature = "native")]
pub mod machine;
pub mod mllego;
mod prelude;
mod render;
mod report;
mod session;
mod solve;
mod syntax;
mod theory;
mod value;

pub use answer::{Answer, Data, Elements, Fields, FileFormat, Format, Pairs, Seal};
pub use cache::Store;
pub use diagnostic::{Cause, Diagnostic, Fix, Label, Location, Problem, nearest, printable};
#[cfg(feature = "native")]
pub use disk::Disk;
pub use io::{Files, Output};
#[cfg(target_family = "wasm")]
pub use limits::switch_stacks;
pub use limits::{Interrupt, Progress};
pub use lower::NameKind;
pub use render::colour::Colour;
pub use render::document::{Block, Document, Picture};
pub use render::html::HTML_STYLE;
pub use render::sheet::{Cell, Sheet};
pub use render::styled::{Flow, Stretch, Styled};
pub use render::table::Grid;
pub use report::diff::files::DiffOptions;
pub use report::{Act, Choice, Choices, Drawing, Match, PartizanValues, Piece, Ply, Seat, Shift, Values};
pub use session::{
    Analysis, Builder, Call, Completion, Context, Description, Ending, Given, Help, Highlight, Identifier,
    Offer, Script, Session, Source, Step, Steps, Symbol, Token, Verdict, analyse, format,
};
pub use solve::Engine;
pub use syntax::TokenKind;
pub use theory::values::Outcome;
pub use theory::{Play, Player};
