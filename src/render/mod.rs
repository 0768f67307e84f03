//! Plain data in, text or bytes out.

pub mod colour;
pub mod diff;
pub mod graph;
pub mod plot;
pub mod png;
mod scene;
pub mod sheet;
pub mod svg;
pub mod table;
pub mod words;
