//! Messages to and from the editor.
//!
//! The reader of `lsp-server` gives up at a malformed message, and allocates whatever a header announces.
//! This one looks for the next header.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, Notification, RequestId, Response};
use serde_json::{Value, json};

use crate::stop;

/// The largest source fits, even with every character escaped.
const MAX_BYTES: u64 = 128 << 20;
const LENGTH: &str = "content-length:";

/// Why a message gets no result.
pub struct Refusal(pub ErrorCode, pub String);

pub enum Received {
    Message(Message),
    Malformed(Option<RequestId>, Refusal),
}

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Self(ErrorCode::InvalidParams, error.to_string())
    }
}

/// The next message, until the input ends.
pub fn receive(input: &mut impl BufRead) -> Option<Received> {
    let unread = |why: String| Some(Received::Malformed(None, Refusal(ErrorCode::ParseError, why)));
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = vec![];
        input.take(MAX_BYTES).read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match line.trim() {
            "" if has_header => break,
            "" => {}
            // What is left of a malformed message may stand before it.
            line => {
                length = line.rsplit_once(LENGTH).map_or(length, |(_, number)| number.trim().parse().ok());
                has_header = true;
            }
        }
    }
    let Some(length) = length.filter(|&length| length <= MAX_BYTES) else {
        return unread(format!("a message needs a Content-Length of at most {MAX_BYTES}"));
    };
    let mut body = vec![];
    input.take(length).read_to_end(&mut body).ok()?;
    let value: Value = match serde_json::from_str(&String::from_utf8_lossy(&body)) {
        Ok(value) => value,
        Err(error) => return unread(error.to_string()),
    };
    let id = value.get("id").and_then(|id| serde_json::from_value(id.clone()).ok());
    Some(match serde_json::from_value(value) {
        Ok(message) => Received::Message(message),
        Err(_) => {
            let why = "this is no request, response or notification";
            Received::Malformed(id, Refusal(ErrorCode::InvalidRequest, why.into()))
        }
    })
}

pub fn respond(id: Option<RequestId>, result: Result<Value, Refusal>) {
    match (id, result) {
        (Some(id), Ok(result)) => send(Response { id, response_result: Ok(result) }),
        (Some(id), Err(Refusal(code, why))) => send(Response::new_err(id, code as i32, why)),
        // A `Response` cannot be without an id.
        (None, Err(Refusal(code, why))) => {
            let error = json!({ "code": code as i32, "message": why });
            let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
            write(|out| {
                write!(out, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| out.flush())
            });
        }
        (None, Ok(_)) => {}
    }
}

pub fn notify(method: &str, params: Value) {
    send(Notification { method: method.into(), params });
}

pub fn send(message: impl Into<Message>) {
    write(|out| message.into().write(out));
}

fn write(writer: impl FnOnce(&mut io::StdoutLock) -> io::Result<()>) {
    // The editor has gone.
    if writer(&mut io::stdout().lock()).is_err() {
        stop::exit(1);
    }
}
