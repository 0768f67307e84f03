//! The language server, through its protocol.

mod client;
mod names;
mod neovim;
mod problems;
mod protocol;
mod values;

use serde_json::{Value, json};

use self::client::Client;

impl Client {
    /// The result of a request about a document, or else its error's message.
    fn ask(&mut self, method: &str, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        let response = self.request(&format!("textDocument/{method}"), params);
        response.get("result").unwrap_or(&response["error"]["message"]).clone()
    }

    /// Opens the text without its `¦`, and asks about the place of that.
    fn ask_at(&mut self, method: &str, name: &str, marked: &str, mut params: Value) -> Value {
        let before = marked.split_once('¦').unwrap().0;
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        params["position"] = json!({ "line": before.matches('\n').count(), "character": column });
        self.open(name, &marked.replace('¦', ""));
        self.ask(method, name, params)
    }

    fn tell(&mut self, method: &str, name: &str) {
        self.notify(&format!("textDocument/{method}"), json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    /// Each as its range and the first line of its message.
    fn problems(&mut self, name: &str) -> Vec<String> {
        let shown = |own: &Value| {
            format!("{} {}", span(&own["range"]), text(&own["message"]).lines().next().unwrap())
        };
        self.diagnostics(name).iter().map(shown).collect()
    }

    /// A location as its file in the folder, and its range.
    fn place(&self, location: &Value) -> String {
        format!(
            "{} {}",
            text(&location["uri"]).trim_start_matches(&(self.uri("") + "/")),
            span(&location["range"])
        )
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

fn span(range: &Value) -> String {
    ["start", "end"].map(|end| format!("{}:{}", range[end]["line"], range[end]["character"])).join("-")
}

fn everywhere() -> Value {
    json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 1_000_000, "character": 0 } })
}

/// The text after edits that come in order.
fn applied(old: &str, edits: &Value) -> String {
    let mut units: Vec<_> = old.encode_utf16().collect();
    for edit in items(edits).iter().rev() {
        let [start, end] = ["start", "end"].map(|end| {
            let [line, column] =
                ["line", "character"].map(|own| edit["range"][end][own].as_u64().unwrap() as usize);
            old.split_inclusive('\n').take(line).flat_map(str::encode_utf16).count() + column
        });
        units.splice(start..end, text(&edit["newText"]).encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}
