//! The integration tests, one module a topic.

mod diagnostics;
mod mllego;
