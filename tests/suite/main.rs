//! The integration tests, one module a topic.

mod command;
mod common;
mod conformance;
mod diagnostics;
mod docs;
mod layers;
mod library;
mod mllego;
mod repl;
mod reports;
mod session;
