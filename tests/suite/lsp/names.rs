//! What the server says of names, and how it changes them.

use serde_json::{Value, json};

use super::{Client, applied, items, span, text};

const RULES: &str = "\u{feff}## One *heap*, of `size`.\r\ngame heap(most <= 2)(size) { move self(size = size - k) for k in 1..most }\r\n";

fn client() -> Client {
    Client::start(&[
        ("rules.kal", RULES),
        ("far/user.kal", "use \"../rules.kal\" as r\nr.heap(most<=3)(size = 4).size"),
        ("stranger.kal", "fn heap(size) = size.size"),
        (".old/user.kal", "use \"../rules.kal\"\nheap"),
    ])
}

#[test]
fn a_hover_has_the_head_and_the_help() {
    let mut client = client();
    let mut hover = |marked| client.ask_at("hover", "a.kal", marked, json!({}))["contents"]["value"].clone();
    let heap = "```kalmar\ngame heap(most <= 2)(size)\n```\n\nOne \\*heap\\*, of `size`.";
    assert_eq!(hover("use \"rules.kal\" as r; r.he¦ap(1)"), heap);
    assert_eq!(hover("## Five.\nlet N = 2 + 3\nN¦"), "```kalmar\nlet N = 2 + 3\n```\n\nFive.");
    assert_eq!(hover("## Open.\ngame g(n) {\n  move se¦lf("), "```kalmar\ngame g(n)\n```\n\nOpen.");
    assert!(text(&hover("¦grundy(0)")).contains("grundy(g, play = normal)\n```\n\nThe Grundy value"));
    assert!(text(&hover("fn f(nim) = ¦nim")).ends_with("A parameter."));
    assert_eq!([hover("# ni¦m"), hover("oo¦ps")], [Value::Null, Value::Null]);
}

#[test]
fn completions_suit_their_place() {
    let mut client = client();
    for (marked, expected) in [
        ("fn zest(zebra) = 1 + ze¦", "zebra zest"),
        ("fn f(zebra) = 1\nze¦", ""),
        ("wher¦", "where"),
        ("use \"rules.kal\" as rul\nrul¦", "rul"),
        ("use \"rules.kal\" as r\nr.¦\n1", "heap"),
        ("use \"rules.kal\"\nheap(2)(3).¦", "most size"),
        ("game g(left, right) { move 0 }\nfn f(p) = p.ri¦", "right"),
        ("period(kayles).prep¦", "preperiod"),
        ("grundy(nim(1), mise¦)", "misere"),
        ("game g(cut: zig | zag, zone = 1)(n) { move 0 }\ng(z¦", "zig zag zone zip"),
        ("# gru¦", ""),
        ("\"gru¦\"", ""),
    ] {
        let offers = client.ask_at("completion", "a.kal", marked, json!({}));
        assert_eq!(
            Vec::from_iter(items(&offers).iter().map(|own| text(&own["label"]))).join(" "),
            expected,
            "{marked}"
        );
    }
    let offers = client.ask_at("completion", "a.kal", "fn f(alpha) = 1 + ¦\nlet b = 1", json!({}));
    assert!(items(&offers).iter().any(|own| own["label"] == "alpha"));
    let offer = &client.ask_at("completion", "a.kal", "use \"rules.kal\"; \"😀\"; hea¦", json!({}))[0];
    assert_eq!(
        (text(&offer["detail"]), &*span(&offer["textEdit"]["range"])),
        ("game heap(most <= 2)(size)", "0:23-0:26")
    );
}

#[test]
fn signature_help_marks_the_parameter() {
    let mut client = client();
    for (marked, expected) in [
        ("digits(max(1, 2), ¦", "base = 10"),
        ("digits([1, 2, ¦", "n"),
        ("digits(base = ¦)", "base = 10"),
        ("max(1, 2, ¦)", "items"),
        ("sum(a for a in 1..2, b in ¦", "items"),
        ("use \"rules.kal\" as r\nr.heap(¦", "most <= 2"),
        ("use \"rules.kal\"\nheap(2)(¦", "size"),
        ("kayles(¦", "n"),
        ("game g(r)(é, b: list(nat); c = (1, 2)) {\n  move self(1, (2 + ¦", "b: list(nat)"),
        ("fn f(a, b) = 1\nf(1, 2, ¦)", "none active"),
        ("digits(1)¦", "no call"),
        ("digits(\nlet a = ¦", "no call"),
        ("fn f(a, ¦", "no call"),
    ] {
        let help = client.ask_at("signatureHelp", "a.kal", marked, json!({}));
        let (signature, number) = (&help["signatures"][0], |own: &Value| own.as_u64().unwrap() as usize);
        let found = match help.is_null() {
            true => "no call".into(),
            false => items(&signature["parameters"]).get(number(&help["activeParameter"])).map_or(
                "none active".into(),
                |own| {
                    let units: Vec<_> = text(&signature["label"]).encode_utf16().collect();
                    String::from_utf16_lossy(&units[number(&own["label"][0])..number(&own["label"][1])])
                },
            ),
        };
        assert_eq!(found, expected, "{marked}");
    }
}

#[test]
fn definitions_and_references_cross_files() {
    let mut client = client();
    for (marked, expected) in [
        ("use \"rules.kal\"; ¦heap", "rules.kal 1:5-1:9"),
        ("use \"far/../rules.kal\"; heap(mo¦st<=1)", "rules.kal 1:10-1:14"),
        ("use \"ru¦les.kal\"", "rules.kal 0:0-0:0"),
        ("let n = 1; fn f(n) = [n¦ for n in 1..n]", "a.kal 0:28-0:29"),
    ] {
        let found = client.ask_at("definition", "a.kal", marked, json!({}));
        assert_eq!(client.place(&found), expected);
    }
    assert_eq!(client.ask_at("definition", "a.kal", "¦nim(1)", json!({})), Value::Null);
    let all = ["a.kal 0:17-0:21", "far/user.kal 1:2-1:6", "rules.kal 1:5-1:9"];
    for (include, expected) in [(true, &all[..]), (false, &all[..2])] {
        let context = json!({ "context": { "includeDeclaration": include } });
        let found = client.ask_at("references", "a.kal", "use \"rules.kal\"; ¦heap", context);
        assert_eq!(Vec::from_iter(items(&found).iter().map(|own| client.place(own))), expected);
    }
}

#[test]
fn a_rename_reaches_arguments_fields_and_other_files() {
    let mut client = client();
    for (marked, old) in
        [("¦heap(most<=1)(size = 2)", "heap"), ("heap(¦most<=1)(2)", "most"), ("heap(1)(¦size = 2)", "size")]
    {
        let marked = format!("use \"rules.kal\"; \"😀\"; {marked}");
        let changes =
            client.ask_at("rename", "a.kal", &marked, json!({ "newName": "größer" }))["changes"].clone();
        assert_eq!(changes.as_object().map(|own| own.len()), Some(3), "{changes}");
        let user = std::fs::read_to_string(client.folder.path().join("far/user.kal")).unwrap();
        let (help, rules) = RULES.trim_start_matches('\u{feff}').split_at(RULES.find('\n').unwrap() - 2);
        for (name, kept, code) in [
            ("a.kal", "", &*marked.replace('¦', "")),
            ("far/user.kal", "", &user),
            ("rules.kal", help, rules),
        ] {
            let new = applied(&format!("{kept}{code}"), &changes[client.uri(name)]);
            assert_eq!(new, kept.to_owned() + &code.replace(old, "größer"));
        }
    }
}

#[test]
fn a_rename_changes_just_one_name() {
    let mut client = client();
    for (marked, expected) in [
        ("let n = 1; fn f(¦n) = [n for n in 1..n] # n", "let n = 1; fn f(x) = [n for n in 1..x] # n"),
        ("use \"rules.kal\" as ¦r; r.heap", "use \"rules.kal\" as x; x.heap"),
        ("fn f(¦base) = digits(9, base = base)", "fn f(x) = digits(9, base = x)"),
        ("let ¦a = 1; fn f(x) = x; a\n1 + (", "let x = 1; fn f(x) = x; x\n1 + ("),
        ("let ¦v = 0; v v v", "let x = 0; x v x"),
    ] {
        let changes = client.ask_at("rename", "a.kal", marked, json!({ "newName": "x" }));
        assert_eq!(
            applied(&marked.replace('¦', ""), &changes["changes"][client.uri("a.kal")]),
            expected,
            "{changes}"
        );
    }
}

#[test]
fn a_rename_that_could_change_a_meaning_is_refused() {
    let mut client = client();
    for (marked, new, reason) in [
        ("¦nim(1)", "x", "built in"),
        ("fn ¦f() = 1", "grundy", "built in"),
        ("let ¦a = 1", "for", "reserved"),
        ("let ¦a = 1", "_", "reserved"),
        ("let ¦a = 1", "b c", "no name"),
        ("let ¦a = 1", "", "no name"),
        ("let ¦a = 1; let b = 2", "b", "defined twice"),
        ("let ¦a = 1\nfn f(n) = n + a", "n", "a.kal:2)"),
        ("let a = 1; fn f(¦n) = n + a", "a", "is taken"),
        ("fn f(¦n) = len([n])", "len", "is taken"),
        ("let ¦a = \"m\"; lego(a)", "s", "ambiguous"),
        ("use \"rules.kal\"; fn ¦f(n) = n; heap(1)", "heap", "is taken"),
        ("use \"rules.kal\"; ¦heap(1); let pile = 1", "pile", "`pile`"),
        ("game g(¦n) { move 0 }; fn f(p) = p.n", "x", "only a run"),
        ("game g(r)(¦n) { move 0 }; let one = g(1); one(n = 1)", "x", "only a run"),
        ("use \"stranger.kal\"; game g(¦size) { move 0 }; heap(g(1))", "x", "stranger.kal:1)"),
        ("fn f(¦n) = n; let g = f; g(n = 1)", "x", "only a run"),
        ("game g(n) { move self(¦k) for k in 0..<n }; moves(g(1))[0][\"k\"]", "x", "only a run"),
        ("let ¦a = 1\nfn f(b, (a, c)) = a +", "x", "mistake"),
    ] {
        let refusal = client.ask_at("rename", "a.kal", marked, json!({ "newName": new }));
        assert!(refusal.as_str().is_some_and(|own| own.contains(reason)), "{marked}: {refusal}");
    }
    assert_eq!(span(&client.ask_at("prepareRename", "a.kal", "let ab¦c = 1", json!({}))), "0:4-0:7");
}

#[test]
fn the_outline_survives_a_half_typed_definition() {
    let mut client = client();
    client.open(
        "a.kal",
        "use \"rules.kal\" as r\nlet (a, b) = (1, 2)\nfn f(n) = n +\ngame g(n) {\n  let c = 1\n}",
    );
    let symbols = client.ask("documentSymbol", "a.kal", json!({}));
    let shown = items(&symbols)
        .iter()
        .map(|own| format!("{} {} {}", text(&own["name"]), own["kind"], span(&own["range"])));
    assert_eq!(
        Vec::from_iter(shown),
        ["r 2 0:0-0:20", "a 14 1:0-1:19", "b 14 1:0-1:19", "f 12 2:0-2:13", "g 5 3:0-5:1"]
    );
}

#[test]
fn semantic_tokens_say_what_each_word_is() {
    let mut client = client();
    client.open("a.kal", "# 😀\r\nfn f(v) = empty v nim(v)");
    let data = client.ask("semanticTokens/full", "a.kal", json!({}));
    let expected = [
        [0, 0, 4, 3, 0],
        [1, 0, 2, 0, 0],
        [0, 3, 1, 6, 1],
        [0, 2, 1, 7, 1],
        [0, 3, 1, 4, 0],
        [0, 2, 5, 8, 6],
        [0, 6, 1, 4, 0],
        [0, 2, 3, 5, 2],
        [0, 4, 1, 7, 0],
    ];
    assert_eq!(data["data"], json!(expected.concat()));
}
