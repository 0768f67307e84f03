//! `diff` and `kalmar diff`.

use std::fs;

use kalmar::{Format, Session};
use serde_json::{Value, json};

use crate::common::{Ran, Transcript, kalmar_in, shown};

fn as_json(source: &str) -> Value {
    serde_json::from_str(&Session::builder().format(Format::Json).build().eval(source).unwrap()).unwrap()
}

fn files(old: &str, new: &str, arguments: &[&str]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.kal"), old).unwrap();
    fs::write(folder.path().join("new.kal"), new).unwrap();
    kalmar_in(folder.path(), &[&["diff", "old.kal", "new.kal"], arguments].concat(), b"")
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    let flat = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in parts {
        assert!(flat.contains(part), "no `{part}` in:\n{text}");
    }
}

#[test]
fn the_fields_agree_with_the_definitions() {
    let source = "
        fn heaps(g) = {o.n for o in options(g)}
        let sets = [set(xs) for xs in subsets(1..4)]
        check [d.differences, d.outcome, d.grundy, d.ks] == [
            [[n] for n in 0..12 if heaps(f(n)) != heaps(g(n))],
            [[n] for n in 0..12 if outcome(f(n)) != outcome(g(n))],
            [[n] for n in 0..12 if grundy(f(n)) != grundy(g(n))],
            [[n] for n in 0..12 if ks(f(n)) != ks(g(n))],
          ] for a in sets, b in sets with f = subtraction(a), g = subtraction(b), d = diff(f(n), g(n) for n in 0..12)";
    assert_has(&shown(source), &["ok:", "(256 cases)"]);
}

#[test]
fn without_a_range_two_octal_games_are_seen_to_part() {
    let report = as_json(r#"diff(octal("0.161"), octal("0.36"))"#);
    assert_eq!([&report["differences"][0], &report["grundy"][0]], [&json!([2]), &json!([519])]);
    // The KS value of a sum has no law, so only a part was compared, and no whole is claimed.
    assert_eq!([&report["ks"], &report["partial"]["ks"]["differences"][0]], [&Value::Null, &json!([2])]);
}

#[test]
fn a_value_that_was_left_out_is_whole_when_it_is_read() {
    let source = r#"let (f, g) = (octal("0.161"), octal("0.36"))
        let far = diff(f(n), g(n) for n in 0..60)
        far
        check far.ks == [[n] for n in 0..60 if ks(f(n)) != ks(g(n))]"#;
    assert_has(&shown(source), &["KS: only up to n =", "ok:"]);
}

#[test]
fn names_of_rulesets_do_not_count_but_their_moves_do() {
    let same = "game a(n) { move a2(n - 1) }; game a2(n) { move a(k) for k in 0..<min(n, 3) }
        game b(n) { move b2(n - 1) }; game b2(n) { move b(k) for k in [2, 1, 0] if k < n }
        game wrap(g: game) { move self(o) for o in options(g) }\n";
    for pair in
        ["a(n), b(n)", "a(n) + nim(n), nim(n) + b(n)", "wrap(a(n)), wrap(b(n))", "a(n) v a2(1), b(n) v b2(1)"]
    {
        let text = shown(&format!("{same}diff({pair} for n in 0..6)"));
        assert!(text.starts_with("The same moves."), "{text}");
    }
    let other = "game a(n) { move nim(n) }; game b(n) { move grundys(n) }; diff(a(n), b(n) for n in 0..3)";
    assert_eq!(as_json(other)["same"], false);
    assert_eq!(
        as_json("diff(grundys(n), grundys(n) as selective for n in 0..4)")["differences"],
        json!([[3], [4]])
    );
}

#[test]
fn the_cause_is_found_outside_the_range() {
    let source = "game a(n) { move self(n - 1); move self(0) if n == 4 }
        diff(a(n), subtraction({1})(n) for n in 10..12)";
    assert_has(
        &shown(source),
        &["The values differ", "at a(4), which play reaches", "move self(0) if n == 4"],
    );
}

#[test]
fn cycles_and_endless_games_are_compared() {
    let ring = "game a(n) { move self((n + 1) % 3) }; game b(n) { move self(n + 1) if n < 2 }
        diff(a(n), b(n) for n in 0..2)";
    assert_has(&shown(ring), &["outcome 3 of 3 n = 0 D P", "A cycle leaves 3 positions without"]);
    let endless =
        "game a(n) { move self(n + 1) }; game b(n) { move self(1 + n) }; diff(a(n), b(n) for n in 0..2)";
    assert_has(&shown(endless), &["The same moves.", "and the nearest"]);
}

#[test]
fn it_fits_a_terminal_in_colour_too() {
    let colour = regex_lite::Regex::new("\x1b\\[[0-9;]*m").unwrap();
    for source in [
        "diff(lego(s/m)(a, b), lego(s/m, h<=2)(a, b) for a in 1..3, b in 1..4)",
        "diff(a * b, a + b for a in -1000000..-999950, b in 0..40)",
        "diff([n] * n, [n] * 30 for n in 0..60)",
        "diff(n * 10 ** 9, n for n in 1..99)",
        "diff(a + b + c, a * b * c for a in 1..4, b in 1..4, c in 1..4)",
    ] {
        let (plain, painted) =
            (shown(source), Transcript::new(Session::builder().colour(true)).run(source).all);
        assert!(
            plain.starts_with("The values differ") && plain.lines().all(|line| line.chars().count() <= 80),
            "{plain}"
        );
        assert_eq!(colour.replace_all(&painted, ""), plain);
    }
}

#[test]
fn bad_use_says_what_to_write() {
    for (source, hint) in [
        ("diff(lego, nim)", "`lego(cuts, h)`"),
        ("diff(nim, wythoff)", "diff(nim(n), wythoff(a, b) for"),
        ("diff(chomp, chomp)", "for rows in"),
        ("diff(nim, kayles for n in 0..5)", "`nim(n)`"),
        ("diff(nim(n), n for n in 0..5)", "grundy(nim(n))"),
        ("diff(good(nim(n)), n for n in 0..5)", "two values of one kind"),
        ("diff(n, n for n in 5..1)", "empty range"),
        ("game g(n) where n > 10 ** 6 { move 0 }; diff(g, g)", "give the positions"),
    ] {
        assert_has(&shown(source), &["×", hint]);
    }
}

#[test]
fn respelled_files_are_the_same_and_their_checks_do_not_run() {
    let old = "let K = 2\ngame g(n) { move self(a) + self(n - a) for a in 1..<n if a <= K }\ncheck false\nprint(1 // 0)";
    let new = "let K = 2\ngame g(m) { move self(m - b) + self(b) for b in K..1 by -1 if b < m }";
    let ran = files(old, new, &["--for", "n in 0..30", "--set", "K=3"]);
    assert_eq!((ran.status, &*ran.err), (0, ""));
    assert_has(&ran.out, &["g: The same moves.", "31 positions, n in 0..30", "other names"]);
}

#[test]
fn games_are_matched_by_name() {
    let old = "game gone(n) { move 0 }\ngame wider(n) { move 0 }\nlet take = subtraction({1})\ngame cut(n) { move 0 }";
    let new = "game come(n) { move 0 }\ngame wider(n, m) { move 0 }\nlet take = subtraction({1, 3})\ngame cut(n) where n != 4 { move 0 }";
    let ran = files(old, new, &["--for=n in 0..9", "--format=json"]);
    let lines = ran.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut found: Vec<_> =
        lines.map(|line| format!("{} {} {}", line["game"], line["status"], line["differences"][0])).collect();
    found.sort();
    let expected = r#""come" "added" null; "cut" "differs" [4]; "gone" "removed" null; "take" "differs" [3]; "wider" "signature" null"#;
    assert_eq!((ran.status, &*found.join("; ")), (1, expected));
}

#[test]
fn a_change_in_a_helper_is_the_cause_in_the_game_that_uses_it() {
    let old = "game g(n) { move h(n) }\ngame h(n) { move self(n - 2) }";
    let ran = files(old, &old.replace("n - 2", "n - 3"), &["g", "--for", "n in 0..9"]);
    assert_eq!(ran.status, 1);
    assert_has(&ran.out, &["at h(2), which play reaches", "by old.kal:2"]);
}

#[test]
fn a_family_asks_for_its_rules() {
    let old = "game f(k)(n) { move self(n - k) }";
    let new = "game f(k)(n) { move self(n - min(k, 2)) }";
    let ran = files(old, new, &[]);
    assert_eq!(ran.status, 2);
    assert_has(&ran.err, &["kalmar diff old.kal new.kal 'f(K)'"]);
    let status = |arguments: &[&str]| files(old, new, arguments).status;
    assert_eq!([status(&["f(2)", "--for=n in 0..9"]), status(&["f(3)", "--for=n in 0..9"])], [0, 1]);
    assert_eq!([status(&["--for=k in 1..2, n in 0..9"]), status(&["--for=k in 1..3, n in 0..9"])], [0, 1]);
    assert_eq!(
        [status(&["f(1)", "--for=x in 0..9"]), status(&["f(1)", "--for=n in 9..0"]), status(&["e"])],
        [2; 3]
    );
}
