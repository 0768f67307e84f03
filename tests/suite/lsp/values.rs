//! The values and verdicts of a saved file.

use std::fs;

use serde_json::{Value, json};

use super::{Client, everywhere, items, text};
use crate::common::ROOT;

const ENDLESS: &str = "first(n for n in 1..inf if n < 0)";

impl Client {
    fn labels(&mut self, name: &str) -> Vec<String> {
        let hints = self.ask("inlayHint", name, json!({ "range": everywhere() }));
        items(&hints)
            .iter()
            .map(|own| format!("{} {}", own["position"]["line"], text(&own["label"])))
            .collect()
    }

    fn labels_once(&mut self, name: &str, test: impl Fn(&[String]) -> bool) -> Vec<String> {
        loop {
            self.wait_for(|message| message["method"] == "workspace/inlayHint/refresh");
            let labels = self.labels(name);
            if test(&labels) {
                return labels;
            }
        }
    }

    /// The labels of a text once it is saved and computed.
    fn saved(&mut self, name: &str, source: &str) -> Vec<String> {
        self.open(name, &format!("{source}\n\"end\""));
        self.tell("didSave", name);
        let is_done = |all: &[String]| {
            all.last().is_some_and(|own| own.ends_with("\"end\"")) && !all.iter().any(|own| is_waiting(own))
        };
        self.labels_once(name, is_done).split_last().unwrap().1.to_vec()
    }
}

fn is_waiting(label: &str) -> bool {
    label.split_once(' ').unwrap().1 == "…"
}

#[test]
fn the_manual_has_the_labels_that_a_save_gives() {
    let manual = fs::read_to_string(format!("{ROOT}/docs/editors.md")).unwrap();
    let example = manual.split_once("```text\n").unwrap().1.split_once("```").unwrap().0;
    let (lines, labels): (Vec<_>, Vec<_>) =
        example.lines().map(|line| line.split_once("  ").unwrap()).unzip();
    let mut client = Client::start(&[]);
    let expected: Vec<_> =
        labels.iter().enumerate().map(|(line, label)| format!("{line} {}", label.trim())).collect();
    assert_eq!(client.saved("a.kal", &lines.join("\n")), expected);
    let lines: Vec<_> =
        client.diagnostics("a.kal").iter().map(|own| own["range"]["start"]["line"].clone()).collect();
    assert_eq!(lines, [4, 5]);
    let hover = client.ask("hover", "a.kal", json!({ "position": { "line": 1, "character": 8 } }));
    assert!(text(&hover["contents"]["value"]).contains("the player to move wins"));
}

#[test]
fn a_partizan_summary_is_one_line() {
    let source = "game spare(n) { left move self(n - 1) }\nspare(2)\ndomineering(board(3, 2))";
    let labels = Client::start(&[]).saved("a.kal", source);
    let spare =
        "outcome L, value 2, mean 2, temperature -1, Left's best spare(2) → spare(1), Right's best none";
    assert_eq!(labels[0], format!("1 ⇒ {spare}"));
    let start = "2 ⇒ outcome N, value {2|-1/2}, mean 3/4, temperature 5/4, Left's best x = 1, y = 0: ";
    assert!(labels[1].starts_with(start) && labels[1].ends_with('…'), "{labels:?}");
}

#[test]
fn opening_runs_nothing_and_an_edit_takes_the_values_away() {
    let mut client = Client::start(&[("b.kal", "let two = 2")]);
    client.open("opened.kal", "check false");
    let source = "use \"b.kal\"\ncheck two == 3";
    for edited in ["a.kal", "b.kal"] {
        assert_eq!(client.saved("a.kal", source), ["1 ✗ failed"]);
        client.open("b.kal", "let two = 2");
        assert_eq!(client.labels("a.kal").len(), 2);
        client.edit(edited, [0, 0, 0, 0], " ");
        assert_eq!((client.labels("a.kal"), client.problems("a.kal")), (vec![], vec![]));
    }
    client.edit("b.kal", [0, 11, 0, 12], "3");
    client.tell("didSave", "b.kal");
    assert_eq!(client.labels_once("a.kal", |all| all.len() == 2)[0], "1 ✓ ok");
    assert_eq!((client.labels("opened.kal"), client.problems("opened.kal")), (vec![], vec![]));
}

#[test]
fn save_and_play_do_nothing_however_they_are_reached() {
    let used = "fn keep(name) = save(name, table(n * n for n in 1..2))\nlet early = keep(\"used.csv\")";
    let mut client = Client::start(&[("b.kal", used), ("old.csv", "mine")]);
    let source = "use \"b.kal\"\nkeep(\"old.csv\")\nlet start = play\nstart(nim(2))\nkeep(\"new.csv\")\nlen(read(\"new.csv\"))";
    let expected = [
        "0 ⇒ not saved: used.csv",
        "1 ⇒ not saved: old.csv",
        "3 ⇒ not played",
        "4 ⇒ not saved: new.csv",
        "5 ⇒ 2",
    ];
    assert_eq!(client.saved("a.kal", source), expected);
    assert_eq!(client.problems("a.kal"), [""; 0]);
    assert_eq!(fs::read_dir(&client.folder).unwrap().count(), 2);
    assert_eq!(fs::read_to_string(client.folder.path().join("old.csv")).unwrap(), "mine");
}

#[test]
fn no_value_is_made_of_one_that_is_missing() {
    let mut client = Client::start(&[("b.kal", "\nlet bad = 1 // 0")]);
    let source = "use \"b.kal\"\nlet kayles = bad\nfn f() = kayles\nf()\n7\n1 // 0\n_\n8\n_";
    let labels = client.saved("a.kal", source).join("|").replace(" needs a value that was not computed", "");
    assert_eq!(labels, "0 ✗ error|1 ?|3 ?|4 ⇒ 7|5 ✗ error|6 ?|7 ⇒ 8|8 ⇒ 8");
    assert!(client.problems("a.kal")[0].starts_with("0:4-0:11 b.kal:2: "));
}

#[test]
fn a_slow_line_holds_up_no_other_and_an_edit_cancels_it() {
    let mut client = Client::start_with(&[], json!({ "timeout": 1e6, "fileTimeout": 1e6 }));
    client.open("a.kal", &format!("{ENDLESS}\n6 * 7"));
    client.tell("didSave", "a.kal");
    assert_eq!(client.labels_once("a.kal", |all| all.len() == 2), ["0 …", "1 ⇒ 42"]);
    assert_eq!(client.saved("b.kal", "1 + 1"), ["0 ⇒ 2"]);
    client.edit("a.kal", [0, 0, 0, 0], " ");
    // This needs the long turn, which it gets only if the other has stopped.
    let slow = client.saved("b.kal", "first(n for n in 1..inf if n * n % 20_000_003 == 0)");
    assert_eq!(slow, ["0 ⇒ 20000003"]);
}

#[test]
fn a_limit_is_a_warning() {
    let mut client = Client::start_with(&[], json!({ "timeout": 0.5, "maxMemory": "200M" }));
    let labels = client.saved("a.kal", &format!("{ENDLESS}\nlen([0] * 10 ** 9)"));
    assert!(
        labels[0].contains("time limit of 0.5 s") && labels[1].contains("limit of 200 MiB"),
        "{labels:?}"
    );
    assert_eq!(Vec::from_iter(client.diagnostics("a.kal").iter().map(|own| own["severity"].clone())), [2, 2]);
    let mut client = Client::start_with(&[], json!({ "timeout": 1e6, "fileTimeout": 2 }));
    assert_eq!(client.saved("a.kal", ENDLESS), ["0 ? not computed within the file's time"]);
}

#[test]
fn much_output_is_cut_short() {
    let labels =
        Client::start(&[]).saved("a.kal", "[1..9999]\nprint(n for n in 1..9999)\ntable(n for n in 1..3)");
    assert!(labels[0].starts_with("0 ⇒ [1, 2, 3") && labels[1].starts_with("1 ⇒ 1; 2; 3"), "{labels:?}");
    assert!(labels.iter().all(|own| own.ends_with('…') && own.chars().count() < 110), "{labels:?}");
}

#[test]
fn the_deepest_program_does_not_end_the_server() {
    let source =
        format!("fn deep(n) = n{}\ndeep(1)\nfn endless(n) = endless(n + 1)\nendless(0)", " + n".repeat(4900));
    let labels = Client::start(&[]).saved("a.kal", &source);
    assert!(labels[0] == "1 ⇒ 4901" && labels[1].starts_with("3 ? "), "{labels:?}");
}

#[test]
fn an_editor_without_hints_gets_diagnostics() {
    let mut client = Client::spawn(&[]);
    client.request("initialize", json!({ "capabilities": {} }));
    client.open("untitled:1", "6 * 7");
    client.tell("didSave", "untitled:1");
    let first = |message: &Value| message["params"]["diagnostics"][0].clone();
    let found = first(&client.wait_for(|message| !first(message).is_null()));
    assert_eq!((&found["message"], &found["severity"]), (&json!("⇒ 42"), &json!(4)));
}

#[test]
#[cfg(unix)]
fn a_pipe_is_refused_and_not_waited_for() {
    let mut client = Client::start(&[]);
    assert!(
        std::process::Command::new("mkfifo")
            .arg(client.folder.path().join("pipe.kal"))
            .status()
            .unwrap()
            .success()
    );
    client.open("a.kal", "use \"pipe.kal\"");
    assert!(client.problems("a.kal")[0].ends_with("only plain files are read"));
    assert_eq!(client.saved("a.kal", "read_lines(\"pipe.kal\")"), ["0 ✗ error"]);
    assert!(client.ask_at("rename", "a.kal", "let ¦a = 1", json!({ "newName": "b" }))["changes"].is_object());
}
