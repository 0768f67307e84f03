//! The files and the limits that a request carries.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use kalmar::{Builder, Files, Progress, Session};
use serde::Deserialize;
use serde_json::json;

use crate::host;

/// A module can address 4 GiB, and a table that grows is there twice for a moment.
const MOST_BYTES: u64 = 2 << 30;
/// So many calls fit in the module's stack of variables, with room to spare.
const MOST_CALLS: usize = 20_000;

#[derive(Clone, Copy, Deserialize, PartialEq)]
pub struct Limits {
    /// JSON has null for infinity.
    seconds: Option<f64>,
    bytes: f64,
}

/// The texts of the workspace by their paths, and what `save` has written. Copies share them.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "BTreeMap<String, String>")]
pub struct Workspace(Arc<Mutex<BTreeMap<String, Vec<u8>>>>);

/// A session with these files and limits, which sends the events `progress` and `file`.
pub fn builder(files: &Workspace, Limits { seconds, bytes }: Limits) -> Builder {
    let progress = |Progress { elapsed, unit, done, total, .. }| {
        let seconds = elapsed.as_secs_f64();
        host::emit(
            &json!({ "kind": "progress", "seconds": seconds, "unit": unit, "done": done, "total": total }),
        );
    };
    let builder = Session::builder()
        .files(files.clone())
        .clock(host::time)
        .memory_gauge(host::memory_in_use)
        .max_memory((bytes as u64).min(MOST_BYTES))
        .max_depth(MOST_CALLS)
        .progress(progress);
    match seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds.max(0.0)).ok()) {
        Some(timeout) => builder.timeout(timeout),
        None => builder,
    }
}

impl Workspace {
    pub fn text(&self, path: &str) -> Option<String> {
        String::from_utf8(self.read(path).ok()?).ok()
    }

    /// Takes the files of another, in place of its own.
    pub fn replace(&self, other: Self) {
        *self.contents() = std::mem::take(&mut other.contents());
    }

    fn contents(&self) -> MutexGuard<'_, BTreeMap<String, Vec<u8>>> {
        self.0.lock().expect("a panic ends the worker")
    }
}

impl From<BTreeMap<String, String>> for Workspace {
    fn from(texts: BTreeMap<String, String>) -> Self {
        let files = texts.into_iter().map(|(path, text)| (plain(&path), text.into_bytes()));
        Self(Arc::new(Mutex::new(files.collect())))
    }
}

impl Files for Workspace {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, "there is no such file in the workspace");
        self.contents().get(&plain(path)).cloned().ok_or_else(missing)
    }

    fn write(&self, path: &str, contents: &[u8]) -> io::Result<()> {
        let name = plain(path);
        host::emit(&json!({ "kind": "file", "name": name, "base64": BASE64_STANDARD.encode(contents) }));
        self.contents().insert(name, contents.to_vec());
        Ok(())
    }

    fn identity(&self, path: &str) -> String {
        plain(path)
    }
}

/// The path without `.` and `..`, as far as it stays in the workspace.
fn plain(path: &str) -> String {
    let mut parts = vec![];
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/")
}
