//! Outputs as HTML, and the answers that are kept for their downloads.

use std::cell::RefCell;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use kalmar::{Answer, Data, Output};
use serde_json::{Value, json};

use crate::door::{Failure, Reply, Texts};

thread_local! {
    static ANSWERS: RefCell<Vec<Answer>> = RefCell::default();
}

/// The event for an output. An answer is kept under its `id`, until [`forget`].
pub fn event(output: Output, texts: Texts) -> Value {
    match output {
        Output::Result(answer) => shown(answer),
        Output::Remark(text) => json!({ "kind": "remark", "text": text }),
        Output::Failure(failure) => json!({ "kind": "failure", "failure": Failure::placed(&failure, texts) }),
        other => json!({ "kind": "remark", "text": format!("{other:?}") }),
    }
}

pub fn shown(answer: Answer) -> Value {
    let formats = answer.formats().into_iter();
    let formats = formats
        .map(|own| json!({ "name": format!("{own:?}"), "extension": own.extension().unwrap_or("txt") }));
    let position = match answer.data().field("position") {
        Some(Data::Position(source)) => json!(source),
        _ => Value::Null,
    };
    let (html, formats) = (answer.html(), Value::from_iter(formats));
    let id = ANSWERS.with_borrow_mut(|answers| {
        answers.push(answer);
        answers.len() - 1
    });
    json!({ "kind": "answer", "id": id, "html": html, "formats": formats, "position": position })
}

pub fn forget() {
    ANSWERS.take();
}

/// A kept answer in one of its formats, as base64.
pub fn render(id: usize, format: &str) -> Reply {
    ANSWERS.with_borrow(|answers| {
        let gone = || Failure::error("this result is no longer at hand: run it again");
        let answer = answers.get(id).ok_or_else(gone)?;
        let format =
            answer.formats().into_iter().find(|own| format!("{own:?}") == format).ok_or_else(gone)?;
        Ok(BASE64_STANDARD.encode(answer.render(format)?).into())
    })
}
