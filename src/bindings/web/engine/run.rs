//! A file run statement by statement, and the entries at a prompt that continue from it.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use kalmar::{Ending, HTML_STYLE, Session, Source, Verdict};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::door::{Failure, Reply, place};
use crate::setup::{Limits, Workspace, builder};
use crate::{host, output};

#[derive(Deserialize)]
#[serde(tag = "method", rename_all = "camelCase")]
pub enum Request {
    /// Begins a new session.
    Start {
        limits: Limits,
    },
    /// Runs a text in the session. With `only`, it runs just the statements of those indices.
    Enter {
        name: String,
        source: String,
        files: Workspace,
        only: Option<Vec<usize>>,
    },
    Render {
        id: usize,
        format: String,
    },
    /// The style sheet for the HTML of answers.
    Style,
}

struct Desk {
    session: Session,
    texts: Texts,
}

/// The files, and the entry that is running.
#[derive(Clone)]
struct Texts {
    files: Workspace,
    entry: Arc<Mutex<Source>>,
}

thread_local! {
    static DESK: RefCell<Option<Desk>> = RefCell::default();
}

pub fn answer(request: Request) -> Reply {
    match request {
        Request::Start { limits } => {
            DESK.take();
            output::forget();
            DESK.set(Some(Desk::new(limits)));
            Ok(Value::Null)
        }
        Request::Enter { name, source, files, only } => DESK.with_borrow_mut(|desk| {
            let desk = desk.as_mut().ok_or_else(|| Failure::error("no session has been started"))?;
            desk.texts.files.replace(files);
            desk.enter(&name, &source, only.as_deref())
        }),
        Request::Render { id, format } => output::render(id, &format),
        Request::Style => Ok(HTML_STYLE.into()),
    }
}

impl Texts {
    fn get(&self, name: &str) -> Option<String> {
        let entry = self.entry.lock().ok()?;
        if entry.name == name { Some(entry.text.clone()) } else { self.files.text(name) }
    }
}

impl Desk {
    fn new(limits: Limits) -> Self {
        let texts = Texts { files: Workspace::default(), entry: Arc::new(Source::new("", "").into()) };
        let shared = texts.clone();
        let show = move |own| {
            host::emit(&output::event(own, &|name| shared.get(name)));
            Ok(())
        };
        let invite = |position: &str, play, player: kalmar::Player| {
            host::emit(
                &json!({ "kind": "play", "position": position, "misere": play == kalmar::Play::Misere, "side": player.name() }),
            );
        };
        Self { session: builder(&texts.files, limits).output(show).matches_as(invite).build(), texts }
    }

    fn enter(&mut self, name: &str, source: &str, only: Option<&[usize]>) -> Reply {
        *self.texts.entry.lock().expect("a panic ends the worker") = Source::new(name, source);
        let texts = &|name: &str| self.texts.get(name);
        let mut steps = self.session.steps(name, source).map_err(|own| Failure::placed(&own, texts))?;
        host::emit(&json!({ "kind": "accepted" }));
        for index in 0.. {
            let Some(location) = steps.upcoming() else { break };
            if only.is_some_and(|only| only.binary_search(&index).is_err()) {
                steps.pass_over();
                continue;
            }
            host::emit(&json!({ "kind": "statement", "index": index, "place": place(&location, texts) }));
            let is_let = steps.is_at_let();
            let Some(step) = steps.next() else { break };
            let (ending, failure) = match &step.ending {
                Ending::Checked(Verdict::Failed(_)) => ("failed", None),
                Ending::Checked(Verdict::Proved) => ("proved", None),
                Ending::Checked(_) => ("passed", None),
                Ending::Stopped(diagnostic) => ("stopped", Some(Failure::placed(diagnostic, texts))),
                Ending::Skipped => ("skipped", None),
                _ if is_let => ("defined", None),
                _ => ("done", None),
            };
            host::emit(&json!({ "kind": "ending", "index": index, "ending": ending, "failure": failure }));
        }
        Ok(Value::Null)
    }
}
