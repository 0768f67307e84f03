//! The server's life, and all that must not end it.

use serde_json::{Value, json};

use super::{Client, everywhere};

#[test]
fn the_status_says_whether_it_was_shut_down() {
    for (is_shut_down, exits) in [(true, true), (true, false), (false, true), (false, false)] {
        let mut client = Client::spawn(&[]);
        assert_eq!(client.request("shutdown", Value::Null)["error"]["code"], -32002);
        let capabilities =
            client.request("initialize", json!({ "capabilities": {} }))["result"]["capabilities"].clone();
        assert_eq!(capabilities["hoverProvider"], true);
        serde_json::from_value::<lsp_types::ServerCapabilities>(capabilities).unwrap();
        if is_shut_down {
            assert_eq!(client.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
            assert_eq!(client.request("textDocument/hover", json!({}))["error"]["code"], -32600);
        }
        let _kept_open =
            exits.then(|| client.notify("exit", Value::Null)).map(|()| client.server.stdin.take());
        assert_eq!(client.server.wait().unwrap().code(), Some((!is_shut_down).into()));
    }
}

#[test]
fn a_malformed_message_loses_no_other() {
    let mut client = Client::start(&[]);
    client.open("a.kal", "oops");
    let frames: [&[u8]; 8] = [
        b"Content-Length: 5\r\n\r\n{nope",
        b"Content-Length: 0\r\n\r\n",
        b"Content-Length: 2\r\n\r\n\xff\xfe",
        b"Content-Length: 3\r\n\r\n{\"id\": 1}",
        b"Content-Length: many\r\n\r\n{}",
        b"Content-Length: 99999999999999\r\n\r\n{}",
        b"Content-Type: none\r\n\r\n{}",
        b"\xff no header\n\n",
    ];
    for frame in frames {
        client.write(frame);
        client.wait_for(|message| message["unread"].as_str().is_some_and(|own| own.contains("-32700")));
        assert_eq!(client.problems("a.kal").len(), 1);
    }
    for body in ["[]", "7", "{}", &"[".repeat(100_000), r#"{"id": "mine", "method": 3}"#] {
        client.send(body);
    }
    assert_eq!(client.wait_for(|message| message["id"] == "mine")["error"]["code"], -32600);
    assert_eq!(client.request("textDocument/unheardOf", json!({}))["error"]["code"], -32601);
    let document = json!({ "uri": client.uri("a.kal") });
    for params in [Value::Null, json!([1]), json!({ "textDocument": document, "position": { "line": -1 } })] {
        assert_eq!(client.request("textDocument/hover", params.clone())["error"]["code"], -32602);
        for method in ["didOpen", "didChange", "unheardOf"] {
            client.notify(&format!("textDocument/{method}"), params.clone());
        }
    }
    let changes = json!([{ "text": "1" }, { "range": { "start": 0 }, "text": "2" }]);
    client.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    client.edit("never opened.kal", [0, 0, 0, 0], "1");
    client.edit("a.kal", [0, 0, 0, 0], " ");
    assert_eq!(client.problems("a.kal"), ["0:1-0:5 unknown name `oops`"]);
    let far = json!({ "position": { "line": u32::MAX, "character": u32::MAX } });
    assert_eq!(client.ask("hover", "a.kal", far.clone()), Value::Null);
    assert_eq!(client.ask("hover", "never opened.kal", far), Value::Null);
}

#[test]
fn every_request_is_answered_while_a_file_is_typed() {
    let source = "use \"b.kal\" as b\n## Hé 😀\ngame g(c: s | m, h <= 2)(n; k = [1]) where n < 9 {\n  move self(n - j, k = k) for j in k\n}\nfn f(x) { let (y, _) = x; y }\ncheck good(g(s, h<=1)(b.two).n v 0)";
    let mut client = Client::start(&[("b.kal", "let two = 2")]);
    let methods = "hover completion signatureHelp definition references documentHighlight prepareRename rename \
                   documentSymbol semanticTokens/full codeAction inlayHint formatting";
    for (at, _) in source.char_indices() {
        let (typed, after) = source.split_at(at);
        // The last lines are there already, as when one types in the middle of a file.
        client.open(
            "a.kal",
            &format!("{typed}{}", after.find('\n').filter(|_| at % 2 == 0).map_or("", |end| &after[end..])),
        );
        let column = typed.rsplit('\n').next().unwrap().encode_utf16().count();
        let params = json!({
            "textDocument": { "uri": client.uri("a.kal") }, "range": everywhere(), "newName": "other",
            "position": { "line": typed.matches('\n').count(), "character": column },
            "context": { "includeDeclaration": true, "diagnostics": [] },
        });
        for method in methods.split(' ') {
            let response = client.request(&format!("textDocument/{method}"), params.clone());
            assert!(
                response["error"].is_null() || response["error"]["code"] == -32803,
                "{method} {typed} {response}"
            );
        }
        assert!(client.diagnostics("a.kal").iter().all(|own| own["severity"] == 1), "{typed}");
    }
}

#[test]
fn a_wrong_option_is_named() {
    let mut client = Client::start_with(&[], json!({ "timeout": -1 }));
    let warning = client.wait_for(|message| message["method"] == "window/showMessage");
    assert_eq!(
        warning["params"]["message"],
        "Kalmar ignores the option `timeout`: give a number of seconds above 0"
    );
}
