//! The playground's engine. Its one door takes a request as JSON, and gives the reply as JSON.

mod analysis;
mod compare;
mod door;
mod host;
mod mllego;
mod output;
mod play;
mod run;
mod setup;
#[cfg(target_family = "wasm")]
mod stacks;

use serde_json::{Value, from_value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::door::Reply;

/// Answers `{method: "subject.verb", ...}` with `{reply}` or `{failure}`.
#[wasm_bindgen]
pub fn call(request: &str) -> String {
    match dispatch(request) {
        Ok(reply) => json!({ "reply": reply }),
        Err(failure) => json!({ "failure": failure }),
    }
    .to_string()
}

/// A subject's enum is tagged by `method`, and sees only the verb there.
fn dispatch(request: &str) -> Reply {
    let mut request: Value = serde_json::from_str(request)?;
    let method: String = from_value(request["method"].take())?;
    let (subject, verb) = method.split_once('.').unwrap_or((&method, ""));
    request["method"] = verb.into();
    match subject {
        "analysis" => analysis::answer(from_value(request)?),
        "compare" => compare::answer(from_value(request)?),
        "mllego" => mllego::answer(from_value(request)?),
        "play" => play::answer(from_value(request)?),
        "run" => run::answer(from_value(request)?),
        _ => Err(door::Failure::error(format!("the engine has no method `{method}`"))),
    }
}
