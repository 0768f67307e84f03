//! The editor's side of the protocol, with a real server at the other.

use std::collections::{HashMap, VecDeque};
use std::io::{BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};

use lsp_server::Message;
use serde_json::{Value, json};
use tempfile::TempDir;
use url::Url;

/// Only so that a server that hangs fails its test.
const PATIENCE: Duration = Duration::from_secs(120);

/// When it is dropped, the server's input ends, and so does the server.
pub struct Client {
    pub folder: TempDir,
    pub server: Child,
    messages: Receiver<Value>,
    /// What came while a response was awaited.
    unread: VecDeque<Value>,
    /// The latest of each URI.
    diagnostics: HashMap<String, Value>,
    count: i32,
}

impl Client {
    /// A server that has not been initialized, in a new folder with these files.
    pub fn spawn(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_kalmar"));
        command.args(["lsp", "--stdio", "--max-memory=400M"]).current_dir(&folder);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let ((sender, messages), mut output) =
            (mpsc::channel(), BufReader::new(server.stdout.take().unwrap()));
        thread::spawn(move || {
            // A response without an id is no `Message`, and comes as the reader's complaint.
            while let Some(message) = Message::read(&mut output).transpose() {
                _ = sender.send(
                    message.map_or_else(|error| json!({ "unread": error.to_string() }), |own| json!(own)),
                );
            }
        });
        Self { folder, server, messages, unread: VecDeque::new(), diagnostics: HashMap::new(), count: 0 }
    }

    pub fn start(files: &[(&str, &str)]) -> Self {
        Self::start_with(files, json!({ "values": "hints", "timeout": 100 }))
    }

    pub fn start_with(files: &[(&str, &str)], options: Value) -> Self {
        let mut client = Self::spawn(files);
        let capabilities = json!({ "workspace": { "inlayHint": { "refreshSupport": true } } });
        let root = client.uri("");
        client.request(
            "initialize",
            json!({ "rootUri": root, "capabilities": capabilities, "initializationOptions": options }),
        );
        client.notify("initialized", json!({}));
        client
    }

    /// A name with a colon is a URI already.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            name.into()
        } else {
            Url::from_file_path(self.folder.path().join(name)).unwrap().into()
        }
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: &str) {
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        self.send(
            &json!({ "jsonrpc": "2.0", "id": self.count, "method": method, "params": params }).to_string(),
        );
        loop {
            match self.receive() {
                message if message["id"] == self.count && message["method"].is_null() => return message,
                message => self.unread.push_back(message),
            }
        }
    }

    /// The first message not yet seen that passes the test.
    pub fn wait_for(&mut self, test: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.unread.pop_front().unwrap_or_else(|| self.receive()))
            .find(test)
            .unwrap()
    }

    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).expect("the server answers");
        if message["method"] == "textDocument/publishDiagnostics" {
            let params = &message["params"];
            self.diagnostics.insert(params["uri"].as_str().unwrap().into(), params["diagnostics"].clone());
        }
        message
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "languageId": "kalmar", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    /// Replaces the range from the first line and column to the second.
    pub fn edit(&mut self, name: &str, [a, b, c, d]: [u32; 4], text: &str) {
        self.count += 1;
        let range = json!({ "start": { "line": a, "character": b }, "end": { "line": c, "character": d } });
        let document = json!({ "uri": self.uri(name), "version": self.count });
        let changes = json!([{ "range": range, "text": text }]);
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    }

    /// Those after all that has been sent, since a request is answered only then.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.request("nothing", Value::Null);
        self.diagnostics[&self.uri(name)].as_array().unwrap().clone()
    }
}
