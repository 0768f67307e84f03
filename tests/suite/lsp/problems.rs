//! Problems as one types, their fixes, and formatting.

use std::fs;

use serde_json::json;

use super::{Client, applied, everywhere, items, text};

#[test]
fn columns_count_utf16_with_any_line_ends() {
    let mut client = Client::start(&[]);
    for end in ["\n", "\r\n", "\r"] {
        client.open("a b é.kal", &format!("\u{feff}one{end}# 😀{end}\"😀é\"; two\u{2028}three{end}"));
        let expected =
            ["0:1-0:4 unknown name `one`", "2:7-2:10 unknown name `two`", "2:11-2:16 unknown name `three`"];
        assert_eq!(client.problems("a b é.kal"), expected);
        client.edit("a b é.kal", [0, 1, 2, 3], &format!("let two = 2{end}\"😀😀"));
        client.edit("a b é.kal", [1, 13, 1, 999], "tow");
        client.edit("a b é.kal", [99, 0, 99, 0], "four");
        assert_eq!(
            client.problems("a b é.kal"),
            ["1:13-1:16 unknown name `tow`", "2:0-2:4 unknown name `four`"]
        );
    }
    client.tell("didClose", "a b é.kal");
    assert_eq!(client.problems("a b é.kal"), [""; 0]);
}

#[test]
fn use_sees_unsaved_buffers_and_follows_their_edits() {
    let mut client =
        Client::start(&[("lib/rules.kal", "use \"../deep é.kal\"\nlet a = b"), ("deep é.kal", "let b = 1")]);
    client.open("main.kal", "use \"lib/rules.kal\"\na");
    assert_eq!(client.problems("main.kal"), [""; 0]);
    // An editor may spell a URI in its own way.
    let deep = client.uri("deep é.kal").replace("deep", "%64eep").replace("%C3%A9", "%c3%a9");
    client.open(&deep, "let c = 1");
    assert_eq!(client.problems("main.kal"), ["0:4-0:19 rules.kal:2: unknown name `b`"]);
    let related = &client.diagnostics("main.kal")[0]["relatedInformation"][0]["location"];
    assert_eq!(client.place(related), "lib/rules.kal 1:8-1:9");
    client.edit(&deep, [0, 4, 0, 5], "b");
    assert_eq!(client.problems("main.kal"), [""; 0]);
    client.edit(&deep, [0, 4, 0, 5], "d");
    assert_eq!(client.problems("main.kal").len(), 1);
    client.tell("didClose", &deep);
    assert_eq!(client.problems("main.kal"), [""; 0]);
    fs::remove_file(client.folder.path().join("deep é.kal")).unwrap();
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": deep, "type": 3 }] }));
    assert!(client.problems("main.kal")[0].contains("cannot read"));
}

#[test]
fn buffers_need_no_files() {
    let mut client = Client::start(&[]);
    client.open("untitled:Untitled-1", "use \"new.kal\"\nfresh + 1");
    assert!(client.problems("untitled:Untitled-1")[0].starts_with("0:4-0:13 cannot read new.kal"));
    client.open("new.kal", "let fresh = 1");
    assert_eq!(client.problems("untitled:Untitled-1"), [""; 0]);
    client.edit("new.kal", [0, 0, 0, 0], "use \"new.kal\"\n");
    assert!(client.problems("new.kal")[0].contains("uses itself"));
}

#[test]
fn a_hint_that_rewrites_is_a_quick_fix() {
    let mut client = Client::start(&[]);
    let wrong = "\"😀\"; grundy(kayels(5))\r\nlego(s, h<3)\r\nnothing_like_it";
    client.open("a.kal", wrong);
    assert!(text(&client.diagnostics("a.kal")[0]["message"]).ends_with("help: did you mean `kayles`?"));
    let actions =
        client.ask("codeAction", "a.kal", json!({ "range": everywhere(), "context": { "diagnostics": [] } }));
    let fixed =
        items(&actions).iter().map(|own| applied(wrong, &own["edit"]["changes"][client.uri("a.kal")]));
    assert_eq!(Vec::from_iter(fixed), [wrong.replace("kayels", "kayles"), wrong.replace("<3", "<=2")]);
    assert_eq!(actions[0]["title"], "Write `kayles`");
}

#[test]
fn formatting_edits_only_a_text_that_parses() {
    let mut client = Client::start(&[]);
    let options = json!({ "options": { "tabSize": 8, "insertSpaces": false } });
    for untidy in ["# 😀\r\ngame g(n){\r\nmove self(n-1)\r\n}\r\n", "1+1\n\n\n\n2"] {
        client.open("a.kal", untidy);
        let tidy = applied(untidy, &client.ask("formatting", "a.kal", options.clone()));
        assert!(tidy != untidy && tidy == kalmar::format("a.kal", untidy).unwrap(), "{tidy}");
    }
    client.open("a.kal", "1+(");
    assert_eq!(client.ask("formatting", "a.kal", options), json!([]));
}
