//! Problems as data, their fixes, and what `analyse` finds in a text.

use std::io;

use kalmar::{Context, Files, NameKind, Problem, Session, TokenKind, analyse};

use crate::common::{assert_none, files_under, has_extension};
use crate::diagnostics::NAMES;

const LINE_ENDS: [&str; 5] = ["\n", "\r\n", "\r", "\u{85}", "\u{2028}"];
const RULES: &str = "\u{feff}## One heap.\r\ngame heap(size) { move self(size - 1) }\r\n";

struct Folder;

impl Files for Folder {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if path == "rules.kal" { Ok(RULES.into()) } else { Err(io::ErrorKind::NotFound.into()) }
    }

    fn write(&self, _: &str, _: &[u8]) -> io::Result<()> {
        panic!("an analysis writes nothing")
    }
}

fn context() -> Context {
    let mut session = Session::builder().build();
    session.run("names", NAMES).unwrap();
    session.context().files(Folder)
}

fn fixed(text: &str, problem: &Problem) -> Option<String> {
    let (fix, mut text) = (problem.fix.clone()?, text.to_owned());
    text.replace_range(fix.location.bytes, &fix.replacement);
    Some(text)
}

/// Each name as `name kind definition: uses`, by the offsets at which they start.
fn names(text: &str) -> Vec<String> {
    let names = analyse("input", text, &context()).names().into_iter();
    let shown = names.map(|name| {
        let place = name.definition.map_or("-".into(), |place| {
            format!("{}{}", if name.is_defined_here { "" } else { &place.source }, place.bytes.start)
        });
        let uses: String = name.uses.iter().map(|bytes| format!(" {}", bytes.start)).collect();
        format!("{} {:?} {place}:{uses}", name.name, name.kind)
    });
    shown.collect()
}

#[test]
fn spans_count_the_callers_bytes() {
    for (mark, end) in ["", "\u{feff}"].into_iter().flat_map(|mark| LINE_ENDS.map(|end| (mark, end))) {
        let text = mark.to_owned()
            + &"let cafe\u{301} = 1\n\n# é\nlet caf\u{e9} = 2\n\"e\u{301}\"; cafe\u{301}s\n"
                .replace('\n', end);
        let refusal = Session::builder().build().run("menu", &text).unwrap_err();
        let [twice, unknown] = refusal.problems() else { panic!("{refusal}") };
        let spans = twice.spans.iter().chain(&unknown.spans);
        let marked: Vec<_> = spans.map(|label| &text[label.location.bytes.clone()]).collect();
        assert_eq!(marked, ["caf\u{e9}", "cafe\u{301}", "cafe\u{301}s"]);
        assert_eq!(fixed(&text, unknown), Some(text.replace("cafe\u{301}s", "caf\u{e9}")));

        let context = Context::default();
        let analysis = analyse("menu", &text, &context);
        assert_eq!(analysis.problems(), refusal.problems());
        let tokens: Vec<_> =
            analysis.tokens().into_iter().map(|token| (&text[token.bytes], token.kind)).collect();
        assert_eq!(
            tokens[3..6],
            [("1", TokenKind::Number), ("# é", TokenKind::Comment), ("let", TokenKind::Keyword)]
        );
    }
}

#[test]
fn a_message_is_one_line_and_the_rest_are_notes() {
    let mut session = Session::builder().build();
    let fault = session.run("input", "game g(n) { move self(n - 1 // (n - 2)) }; grundy(g(2))").unwrap_err();
    assert_eq!(fault.message().lines().count(), 1);
    let notes = &fault.problems()[0].notes;
    assert!(notes.iter().any(|note| note.contains("g(2)")), "{notes:?}");
}

#[test]
fn each_fix_is_what_its_hint_says() {
    let context = context();
    for (wrong, right) in [
        ("grundy(kayels(5))", "grundy(kayles(5))"),
        ("gmae h(n) { move 0 }", "game h(n) { move 0 }"),
        ("game h(xs: array) { move 0 }", "game h(xs: list) { move 0 }"),
        ("game h(n) { self(n - 1) }", "game h(n) { move self(n - 1) }"),
        (
            "game h(n) { move {self(0), self(1)} if n > 1 }",
            "game h(n) { move self(0) if n > 1; move self(1) if n > 1 }",
        ),
        ("outcome(g, misre)", "outcome(g, misere)"),
        ("outcome(g) == \"p\"", "outcome(g) == \"P\""),
        ("digits(5, bsae = 2)", "digits(5, base = 2)"),
        ("lego(s, h<3)", "lego(s, h<=2)"),
        ("2(n + 1)", "2 * (n + 1)"),
        ("2^{n + 1}", "2 ** (n + 1)"),
        ("xs[1..<]", "xs[1..]"),
        ("xs[0..4 by 2]", "[xs[i] for i in 0..4 by 2]"),
        ("nim as selective(3)", "(nim as selective)(3)"),
        ("use \"rules.kal\" as r; r.haep(1)", "use \"rules.kal\" as r; r.heap(1)"),
        ("// a note\r\n1", "# a note\r\n1"),
        ("/* a\r\n note */\r\n1", "# a\r\n# note\r\n1"),
        ("1; p && q # both", "1; p and q # both"),
    ] {
        let problems = analyse("input", wrong, &context).problems();
        assert_eq!(fixed(wrong, &problems[0]).as_deref(), Some(right), "{problems:?}");
        assert_eq!(analyse("input", right, &context).problems(), []);
    }
    for doubtful in
        ["[10,000]", "nothing_like_it", "/* a note */ 1", "digits(5, 2, bsae = 2)", "2(n + # one\n1)"]
    {
        assert_eq!(analyse("input", doubtful, &context).problems()[0].fix, None, "{doubtful}");
    }
}

#[test]
fn each_fix_removes_its_problem() {
    let habits = include_str!("../diagnostics/habits.tsv").lines().skip(1);
    let habits = habits.map(|row| row.split('\t').next().unwrap().replace('⏎', "\n"));
    let programs = files_under("tests/diagnostics").into_iter().filter(|path| has_extension(path, "kal"));
    let (context, mut fixes, mut complaints) = (context(), 0, vec![]);
    for text in habits.chain(programs.map(|path| std::fs::read_to_string(path).unwrap())) {
        let text = format!("\u{feff}# e\u{301}\n{text}").replace('\n', "\r\n");
        let before = analyse("input", &text, &context).problems();
        for (problem, new) in before.iter().filter_map(|problem| Some((problem, fixed(&text, problem)?))) {
            let after = analyse("input", &new, &context).problems();
            let alike = |all: &[Problem]| all.iter().filter(|other| other.message == problem.message).count();
            fixes += 1;
            complaints.extend((alike(&after) >= alike(&before)).then(|| format!("{text}\n{new}\n{after:?}")));
        }
    }
    assert_none(complaints);
    assert!(fixes > 150, "{fixes}");
}

#[test]
fn each_use_leads_to_its_definition() {
    assert_eq!(
        names("fn f(n) = sum(n for n in 1..n); f(n = n); oops"),
        [
            "f Function 3: 32",
            "n Parameter 5: 28 34",
            "sum Function -: 10",
            "n Variable 20: 14",
            "n Constant names5: 38",
            "oops Unknown -: 42"
        ]
    );
    assert_eq!(names("let a = a; a"), ["a Constant 4: 11", "a Constant names8: 8"]);
    let text = "use \"rules.kal\" as r; r.heap(size = 1)";
    assert_eq!(names(text), ["r File 19: 22", "heap Game rules.kal22: 24", "size Parameter rules.kal27: 29"]);
    let heap = &analyse("input", text, &context()).names()[1];
    assert_eq!((&*heap.head, &*heap.help, heap.kind), ("game heap(size)", "One heap.", NameKind::Game));
}

#[test]
fn names_survive_a_statement_that_cannot_be_read() {
    assert_eq!(
        names("h(1)\ngame h(top) { move nim(top - k) for k in"),
        ["h Game 10: 0", "top Parameter 12: 28", "nim Game -: 24", "k Variable 41: 34"]
    );
}

#[test]
fn completions_are_those_of_the_statement() {
    let (text, context) = ("use \"rules.kal\" as r; fn one(zebra) = ze; fn zest(zero) = (ze", context());
    let analysis = analyse("input", text, &context);
    assert!(analysis.is_unfinished());
    assert_eq!(analysis.completions("ze", text.find("ze;").unwrap() + 2), ["zebra", "zest"]);
    assert_eq!(analysis.completions("ze", text.len()), ["zero", "zest"]);
    assert_eq!(analysis.completions("r.", 0), ["r.heap"]);
    assert_eq!(analysis.completions("wher", 0), ["where"]);
}

#[test]
fn an_analysis_runs_nothing_and_keeps_nothing() {
    let context = context();
    assert_eq!(
        analyse("input", "let ff = 1 // 0; fn new() = 1; save(1, \"x.csv\")", &context).problems(),
        []
    );
    assert_eq!(analyse("input", "ff(1, 2); new()", &context).problems().len(), 2);
    let huge = " ".repeat(17 << 20);
    assert!(analyse("input", &huge, &context).problems()[0].message.contains("too large"));
}

#[test]
fn an_unfinished_statement_keeps_its_variables_past_its_last_word() {
    let context = context();
    for text in ["fn f(alpha) = 1 + ", "game g(alpha) {\n  move ", "[1 for alpha in 1..3 if "] {
        assert_eq!(analyse("input", text, &context).completions("alp", text.len()), ["alpha"], "{text}");
    }
    assert_eq!(analyse("input", "fn f(alpha) = 1\n", &context).completions("alp", 16), [""; 0]);
}

#[test]
fn a_location_tells_apart_the_texts_of_one_name() {
    let mut session = Session::builder().build();
    session.eval("fn f(n) = 100 // n").unwrap();
    let ages =
        ["f(0)", "1 // 0"].map(|text| session.eval(text).unwrap_err().problems()[0].spans[0].location.age);
    assert_eq!(ages, [1, 0]);
}

#[test]
fn same_and_show_are_keywords_only_where_they_start_a_rule() {
    let source = "let same = nim(1); same v same
        game g(show: game, v: text) where {1} != {2} {
          let same = [1,
            same] ++
            same
          SAME self(show, v); SHOW v # a comment
          move self(show, v) if {
            same} != {}
        }
        show(same)
        fn f(show) { show }
        game h(n) { SHOW if n > 0 then \"o\" else \"\" }";
    let text = source.to_lowercase();
    let tokens = analyse("input", &text, &Context::default()).tokens();
    for (place, kind) in tokens
        .into_iter()
        .map(|token| (token.bytes, token.kind))
        .filter(|(place, _)| matches!(&text[place.clone()], "same" | "show"))
    {
        assert_eq!(
            kind == TokenKind::Keyword,
            source[place.clone()] != text[place.clone()],
            "{}",
            &source[..place.end]
        );
    }
}

#[test]
fn a_file_that_cannot_be_read_is_one_problem() {
    let context = Context::default();
    for text in ["use \"missing.kal\" as rules\nrules.f(1)", "use \"missing.kal\"\nrules.f(1)"] {
        assert_eq!(analyse("a.kal", text, &context).problems().len(), 1, "{text}");
    }
}
