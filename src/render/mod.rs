//! Plain data in, text or bytes out.

pub mod abridge;
pub mod automaton;
pub mod colour;
pub mod diagram;
pub mod diff;
pub mod document;
pub mod graph;
pub mod html;
pub mod latex;
pub mod layout;
pub mod network;
pub mod paper;
pub mod plot;
pub mod png;
pub mod scene;
pub mod sheet;
pub mod styled;
pub mod svg;
pub mod table;
pub mod thermograph;
pub mod tikz;
pub mod words;
