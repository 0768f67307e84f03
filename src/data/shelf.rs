//! The files that a session has read.
//!
//! An entry reads a file once. A game or function must behave in one way for ever, since its values are
//! remembered. So what it reads is kept, in an edition of the files. When one of those has changed, a new edition
//! starts, and that is a redefinition of `read`.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::file::{File, load};
use super::format::Format;
use crate::diagnostic::{Fault, Result};
use crate::eval::{Evaluator, FileRequest};
use crate::io::Files;
use crate::limits::Limits;
use crate::value::Value;

type Bytes = Arc<Vec<u8>>;

#[derive(Default)]
pub struct Shelf {
    /// What this entry has read, by identity.
    present: FxHashMap<String, Bytes>,
    /// What games and functions have read, by edition and name.
    kept: FxHashMap<(i64, String), Bytes>,
    edition: i64,
    /// Whether the newest edition is known to agree with the files.
    is_checked: bool,
    /// The results of this entry's calls.
    values: FxHashMap<FileRequest, Value>,
}

impl Shelf {
    /// From now on, each file is read again.
    pub fn begin_entry(&mut self) {
        (self.present, self.values, self.is_checked) = Default::default();
    }

    /// From now on, the file of this identity is read again.
    pub fn note_saved(&mut self, identity: &str) {
        if self.present.remove(identity).is_some() {
            (self.values, self.is_checked) = Default::default();
        }
    }

    /// For the rest of this entry, the file of this identity reads as these bytes.
    pub fn pretend_saved(&mut self, identity: String, bytes: Vec<u8>) {
        self.note_saved(&identity);
        self.present.insert(identity, bytes.into());
    }

    /// The heap has been rolled back.
    pub fn forget_values(&mut self) {
        self.values.clear();
    }

    /// Starts a new edition and gives its number, if a file has changed that a game or function has read.
    pub fn renew(&mut self, files: &dyn Files, limits: &mut Limits) -> Option<i64> {
        if std::mem::replace(&mut self.is_checked, true) {
            return None;
        }
        let mut newest = self.kept.iter().filter(|((edition, _), _)| *edition == self.edition);
        if newest.all(|((_, name), kept)| {
            present(&mut self.present, files, name, limits).is_ok_and(|now| now == *kept)
        }) {
            return None;
        }
        self.edition += 1;
        Some(self.edition)
    }

    pub fn have_one_content(&mut self, files: &dyn Files, names: [String; 2], limits: &mut Limits) -> bool {
        let [first, second] = names.map(|name| present(&mut self.present, files, &name, limits).ok());
        first.is_some() && first == second
    }

    /// The kept result of a call of `read` or `read_lines`.
    pub fn read(&mut self, ev: &mut Evaluator, files: &dyn Files, request: FileRequest) -> Result<Value> {
        if let Some(&known) = self.values.get(&request) {
            return Ok(known);
        }
        let FileRequest { builtin, arguments: [path, options @ ..], source, edition } = request;
        let Some(Value::Text(path)) = path else {
            let fault = ev.mismatch(
                &format!("`{}`", builtin.name()),
                "a file's name",
                path.unwrap_or(Value::Nothing),
            );
            return Err(fault.hint("put it in quotes, as in `read(\"b002187.txt\")`"));
        };
        let name = ev.definitions.sources.beside(source, &ev.heap.string(path));
        let format = Format::of(ev, builtin, &name, &options)?;
        // The work is not counted, so that no report or plan depends on who reads a file first.
        let mut limits = ev.limits.clone();
        limits.end_budget(None);
        let bytes = self.bytes(files, &name, edition, &mut limits)?;
        let file = File::new(&name, &bytes, &mut limits)?;
        let value = format.value(file, &mut ev.heap, &mut limits).and_then(|value| ev.heap.keep(value))?;
        self.values.insert(request, value);
        Ok(value)
    }

    fn bytes(
        &mut self,
        files: &dyn Files,
        name: &str,
        edition: Option<i64>,
        limits: &mut Limits,
    ) -> Result<Bytes> {
        let mut now = || present(&mut self.present, files, name, limits);
        let Some(edition) = edition else { return now() };
        match self.kept.entry((edition, name.to_owned())) {
            Entry::Vacant(place) => Ok(place.insert(now()?).clone()),
            Entry::Occupied(kept) if self.is_checked || edition != self.edition || now()? == *kept.get() => {
                Ok(kept.get().clone())
            }
            Entry::Occupied(_) => {
                let fault =
                    Fault::new(format!("this statement has saved {name}, which a game or function had read"));
                Err(fault.hint("let the `save` be a statement of its own, or save under another name"))
            }
        }
    }
}

fn present(
    known: &mut FxHashMap<String, Bytes>,
    files: &dyn Files,
    name: &str,
    limits: &mut Limits,
) -> Result<Bytes> {
    Ok(match known.entry(files.identity(name)) {
        Entry::Occupied(known) => known.get().clone(),
        Entry::Vacant(place) => place.insert(load(files, name, limits)?.into()).clone(),
    })
}
