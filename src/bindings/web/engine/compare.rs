//! Two versions of a file, compared as `kalmar diff` does.

use kalmar::{DiffOptions, Output, Play, Source};
use serde::Deserialize;
use serde_json::Value;

use crate::door::{Failure, Reply, place};
use crate::setup::{Limits, Workspace, builder};
use crate::{host, output};

#[derive(Deserialize)]
#[serde(tag = "method", rename_all = "camelCase")]
pub enum Request {
    /// Sends an answer for each definition, with its `causes`, and says whether anything differs.
    Run {
        versions: [(String, String); 2],
        games: Vec<String>,
        clauses: Option<String>,
        misere: bool,
        files: Workspace,
        limits: Limits,
    },
}

pub fn answer(Request::Run { versions, games, clauses, misere, files, limits }: Request) -> Reply {
    output::forget();
    let [old, new] = versions.clone().map(|(name, text)| Source::new(name, text));
    let session = builder(&files, limits);
    let texts = move |name: &str| {
        versions
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, text)| text.clone())
            .or_else(|| files.text(name))
    };
    let shared = texts.clone();
    let show = move |own: Output| {
        let causes = if let Output::Result(answer) = &own { answer.causes() } else { &[] };
        let causes = Value::from_iter(causes.iter().map(|cause| place(cause, &shared)));
        let mut event = output::event(own, &shared);
        event["causes"] = causes;
        host::emit(&event);
        Ok(())
    };
    let mut options = DiffOptions::default();
    (options.games, options.clauses) = (games, clauses);
    options.play = if misere { Play::Misere } else { Play::Normal };
    let differs = session.output(show).build().diff_with(&old, &new, &options);
    differs.map(Value::from).map_err(|diagnostic| Failure::placed(&diagnostic, &texts))
}
