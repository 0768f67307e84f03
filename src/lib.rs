//! Kalmar: a language and solver for impartial combinatorial games.
#![allow(dead_code)]

mod diagnostic;
mod ir;
mod limits;
mod lower;
mod syntax;
mod theory;
