//! The server's state, and what each message does to it.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::mpsc::Sender;

use indexmap::IndexSet;
use kalmar::{Context, Files, analyse};
use lsp_server::{ErrorCode, Message, Notification, Request};
use lsp_types::{DiagnosticSeverity, DidOpenTextDocumentParams, Range, Uri};
use serde_json::{Value, from_value, json};

use super::answers::{self, Answer, Asked};
use super::problems::{self, Finding};
use super::settings::{Settings, Values};
use super::text::Text;
use super::values::{Note, Run, Workers};
use super::wire::{self, Received, Refusal};
use super::workspace::{Workspace, path_of};

pub enum Event {
    Received(Received),
    /// This buffer has new values.
    Computed(Uri),
    /// The input has ended.
    Closed,
}

pub struct Server {
    stage: Stage,
    settings: Settings,
    /// What the editor can do.
    client: Value,
    folders: Vec<PathBuf>,
    workspace: Workspace,
    context: Context,
    workers: Workers,
    events: Sender<Event>,
    documents: HashMap<Uri, Document>,
    /// The buffers to check again, in order.
    outdated: IndexSet<Uri>,
    /// How many requests it has sent.
    requests: i32,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    New,
    Serving,
    ShutDown,
}

/// What is known of an open buffer.
#[derive(Default)]
struct Document {
    findings: Vec<Finding>,
    /// The identities of the files that it uses.
    uses: HashSet<String>,
    /// Whether it has been saved, and not edited since.
    is_saved: bool,
    run: Option<Run>,
    /// Those of the run, as the editor has been told of them.
    notes: Vec<Note>,
}

impl Server {
    pub fn new(settings: Settings, events: Sender<Event>) -> Self {
        let (client, folders, workspace, context, documents, outdated, requests) = Default::default();
        let (stage, workers) = (Stage::New, Workers::new());
        Self {
            stage,
            settings,
            client,
            folders,
            workspace,
            context,
            workers,
            events,
            documents,
            outdated,
            requests,
        }
    }

    /// Breaks with the exit status.
    pub fn handle(&mut self, event: Event) -> ControlFlow<u8> {
        let end = ControlFlow::Break((self.stage != Stage::ShutDown).into());
        match event {
            Event::Closed => return end,
            Event::Received(Received::Message(Message::Notification(own))) if own.method == "exit" => {
                return end;
            }
            Event::Received(Received::Malformed(id, refusal)) => wire::respond(id, Err(refusal)),
            Event::Received(Received::Message(Message::Request(Request { id, method, params }))) => {
                self.catch_up();
                wire::respond(Some(id), guarded(|| self.answer(&method, params)));
            }
            _ if self.stage != Stage::Serving => {}
            Event::Received(Received::Message(Message::Notification(Notification { method, params }))) => {
                if let Err(Refusal(_, why)) = guarded(|| self.follow(&method, params)) {
                    wire::notify(
                        "window/logMessage",
                        json!({ "type": 1, "message": format!("{method}: {why}") }),
                    );
                }
            }
            Event::Received(Received::Message(Message::Response(_))) => {}
            Event::Computed(uri) => {
                if let Some(Document { run: Some(run), notes, .. }) = self.documents.get_mut(&uri) {
                    *notes = run.notes();
                    self.publish(&uri);
                    self.refresh_hints();
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Checks the buffers that have changed, or whose used files have.
    pub fn catch_up(&mut self) {
        for uri in std::mem::take(&mut self.outdated) {
            let (Some(buffer), Some(document)) = (self.workspace.buffer(&uri), self.documents.get_mut(&uri))
            else {
                continue;
            };
            let checked = guarded(|| {
                let analysis = analyse(&buffer.name, &buffer.text.string(), &self.context);
                document.uses =
                    analysis.used_files().iter().map(|name| self.workspace.identity(name)).collect();
                Ok(problems::all(&analysis, &buffer, &self.workspace))
            });
            document.findings = checked.unwrap_or_else(|Refusal(_, why)| {
                vec![(problems::diagnostic(Range::default(), DiagnosticSeverity::Warning, why), None)]
            });
            self.publish(&uri);
        }
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer {
        let refuse = |code, why: &str| Err(Refusal(code, why.into()));
        match (self.stage, method, answers::answerer(method)) {
            (Stage::New, "initialize", _) => Ok(self.initialize(&params)),
            (Stage::New, ..) => refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            (Stage::ShutDown, ..) => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
            (_, "initialize", _) => refuse(ErrorCode::InvalidRequest, "the server is initialized already"),
            (_, "shutdown", _) => {
                (self.stage, self.documents) = (Stage::ShutDown, HashMap::new());
                Ok(Value::Null)
            }
            (.., None) => refuse(ErrorCode::MethodNotFound, &format!("unknown method {method}")),
            (.., Some(answerer)) => {
                let (uri, closed) = (document_of(&params)?, Document::default());
                let on_disk = || self.workspace.view(&path_of(&uri)?.to_string_lossy());
                let Some(buffer) = &self.workspace.buffer(&uri).or_else(on_disk) else {
                    return Ok(Value::Null);
                };
                let (Self { workspace, folders, .. }, document) =
                    (&*self, self.documents.get(&uri).unwrap_or(&closed));
                let analysis = analyse(&buffer.name, &buffer.text.string(), &self.context);
                let (findings, notes) = (&document.findings, &document.notes);
                answerer(Asked { params, buffer, analysis, findings, notes, workspace, folders })
            }
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        (self.stage, self.client) = (Stage::Serving, params["capabilities"].clone());
        self.folders = paths(&params["workspaceFolders"]);
        if self.folders.is_empty() {
            self.folders = paths(&json!([{ "uri": params["rootUri"] }]));
        }
        if let Some(folder) = self.folders.first() {
            self.workspace = self.workspace.within(folder);
        }
        self.context = Context::default().files(self.workspace.clone());
        if self.can("/workspace/inlayHint/refreshSupport") {
            self.settings.values = Values::Hints;
        }
        for (name, value) in params["initializationOptions"].as_object().into_iter().flatten() {
            if let Err(hint) = self.settings.set(name, value) {
                let message = format!("Kalmar ignores the option `{name}`: {hint}");
                wire::notify("window/showMessage", json!({ "type": 2, "message": message }));
            }
        }
        let about = json!({ "name": "kalmar", "version": env!("CARGO_PKG_VERSION") });
        json!({ "capabilities": answers::capabilities(), "serverInfo": about })
    }

    fn follow(&mut self, method: &str, params: Value) -> Result<(), Refusal> {
        match method {
            "initialized" if self.can("/workspace/didChangeWatchedFiles/dynamicRegistration") => {
                let (method, options) = (
                    "workspace/didChangeWatchedFiles",
                    json!({ "watchers": [{ "globPattern": "**/*.kal" }] }),
                );
                let watch = json!({ "id": "files", "method": method, "registerOptions": options });
                self.ask("client/registerCapability", json!({ "registrations": [watch] }));
            }
            "textDocument/didOpen" => {
                let DidOpenTextDocumentParams { text_document: own } = from_value(params)?;
                let before =
                    path_of(&own.uri).and_then(|path| self.workspace.read(&path.to_string_lossy()).ok());
                self.workspace.add(own.uri.clone(), &own.text, own.version);
                self.documents.entry(own.uri.clone()).or_default().is_saved = false;
                self.outdate(&own.uri);
                // Just to look at a used file takes no values away.
                if before.is_none_or(|bytes| bytes != own.text.as_bytes()) {
                    self.outdate_users(&own.uri);
                }
            }
            "textDocument/didChange" => self.edit(&params)?,
            "textDocument/didSave" => {
                let uri = document_of(&params)?;
                self.compute(&uri);
                for user in self.users(&uri) {
                    if self.documents[&user].is_saved && self.documents[&user].run.is_none() {
                        self.compute(&user);
                    }
                }
            }
            "textDocument/didClose" => {
                let uri = document_of(&params)?;
                let Some(buffer) = self.workspace.buffers().remove(&uri) else { return Ok(()) };
                self.documents.remove(&uri);
                wire::notify("textDocument/publishDiagnostics", json!({ "uri": uri, "diagnostics": [] }));
                if !self
                    .workspace
                    .read(&buffer.name)
                    .is_ok_and(|bytes| bytes == buffer.text.string().as_bytes())
                {
                    self.outdate_users(&uri);
                }
            }
            "workspace/didChangeWatchedFiles" => {
                for change in params["changes"].as_array().into_iter().flatten() {
                    let uri = from_value(change["uri"].clone())?;
                    if !self.documents.contains_key(&uri) {
                        self.outdate_users(&uri);
                    }
                }
            }
            "workspace/didChangeWorkspaceFolders" => {
                let [added, removed] = ["added", "removed"].map(|own| paths(&params["event"][own]));
                self.folders.retain(|folder| !removed.contains(folder));
                self.folders.extend(added);
            }
            _ => {}
        }
        Ok(())
    }

    /// All the changes, or if one is malformed none.
    fn edit(&mut self, params: &Value) -> Result<(), Refusal> {
        let uri = document_of(params)?;
        let Some(mut buffer) = self.workspace.buffer(&uri) else { return Ok(()) };
        buffer.version = from_value(params["textDocument"]["version"].clone()).unwrap_or(buffer.version);
        for change in from_value::<Vec<Value>>(params["contentChanges"].clone())? {
            let text: String = from_value(change["text"].clone())?;
            match from_value(change["range"].clone())? {
                Some(range) => buffer.text.replace(range, &text),
                None => buffer.text = Text::new(&text),
            }
        }
        self.workspace.buffers().insert(uri.clone(), buffer);
        self.documents.entry(uri.clone()).or_default().is_saved = false;
        self.outdate(&uri);
        self.outdate_users(&uri);
        Ok(())
    }

    /// Its problems are to be found again, and its values are gone.
    fn outdate(&mut self, uri: &Uri) {
        self.outdated.insert(uri.clone());
        let Some(document) = self.documents.get_mut(uri) else { return };
        document.run = None;
        if !std::mem::take(&mut document.notes).is_empty() {
            self.refresh_hints();
        }
    }

    fn outdate_users(&mut self, uri: &Uri) {
        self.users(uri).iter().for_each(|user| self.outdate(user));
    }

    /// The buffers that use this file.
    fn users(&self, uri: &Uri) -> Vec<Uri> {
        let Some(path) = path_of(uri) else { return vec![] };
        let identity = self.workspace.identity(&path.to_string_lossy());
        self.documents
            .iter()
            .filter(|(_, own)| own.uses.contains(&identity))
            .map(|(uri, _)| uri.clone())
            .collect()
    }

    fn compute(&mut self, uri: &Uri) {
        // A used file may have changed on the disk, in an editor that does not tell.
        self.outdate(uri);
        self.catch_up();
        let (Some(buffer), Some(document)) = (self.workspace.buffer(uri), self.documents.get_mut(uri)) else {
            return;
        };
        document.is_saved = true;
        if document.findings.is_empty() && self.settings.values != Values::Off {
            let events = self.events.clone();
            document.run =
                Some(self.workers.start(buffer, self.workspace.clone(), self.settings, move |uri| {
                    _ = events.send(Event::Computed(uri))
                }));
        }
    }

    fn publish(&self, uri: &Uri) {
        let (Some(buffer), Some(document)) = (self.workspace.buffer(uri), self.documents.get(uri)) else {
            return;
        };
        let of_note = |note: &Note| match &note.finding {
            Some((diagnostic, _)) => Some(diagnostic.clone()),
            None => (self.settings.values == Values::Diagnostics).then(|| {
                let end = note.bytes.end;
                problems::diagnostic(
                    buffer.text.range(&(end..end)),
                    DiagnosticSeverity::Hint,
                    note.label.clone(),
                )
            }),
        };
        let own = document.findings.iter().map(|own| own.0.clone());
        let all: Vec<_> = own.chain(document.notes.iter().filter_map(of_note)).collect();
        let params = json!({ "uri": uri, "version": buffer.version, "diagnostics": all });
        wire::notify("textDocument/publishDiagnostics", params);
    }

    fn refresh_hints(&mut self) {
        if self.can("/workspace/inlayHint/refreshSupport") {
            self.ask("workspace/inlayHint/refresh", Value::Null);
        }
    }

    fn can(&self, capability: &str) -> bool {
        self.client.pointer(capability) == Some(&Value::Bool(true))
    }

    fn ask(&mut self, method: &str, params: Value) {
        self.requests = self.requests.wrapping_add(1);
        wire::send(Request { id: self.requests.into(), method: method.into(), params });
    }
}

/// A fault of Kalmar's own costs one message, and not the user's server.
fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    let why = "Kalmar has failed here by a fault of its own, which the server's log shows";
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Refusal(ErrorCode::InternalError, why.into())))
}

fn document_of(params: &Value) -> Result<Uri, Refusal> {
    Ok(from_value(params["textDocument"]["uri"].clone())?)
}

/// Those of a list of workspace folders.
fn paths(folders: &Value) -> Vec<PathBuf> {
    folders.as_array().into_iter().flatten().filter_map(|own| path_of(&own["uri"].as_str()?.into())).collect()
}
