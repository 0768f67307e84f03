//! The integration tests, one module a topic.

mod bounded;
mod command;
mod common;
mod conformance;
mod diagnostics;
mod diff;
mod docs;
mod engines;
mod explain;
mod layers;
mod library;
mod limits;
mod mllego;
mod programs;
mod properties;
mod repl;
mod reports;
mod session;
