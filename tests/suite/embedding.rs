//! What a program that embeds Kalmar relies on: values in, whole answers out, HTML, and the real files.

use std::fs;

use kalmar::{Answer, Data, Disk, FileFormat, Files, Given, Session};

fn session() -> Session {
    Session::builder().max_memory(4 << 30).build()
}

fn with(session: &mut Session, source: &str, value: Given) -> Result<Answer, String> {
    session.eval_with(source, &[("x".into(), value)]).map_err(|error| error.message().to_owned())
}

#[test]
fn a_given_value_has_the_one_form_of_its_source() {
    let numbers = |items: &[i64]| items.iter().copied().map(Given::Number).collect();
    let cases = [
        (Given::BigNumber(vec![0xff; 20]), "-1"),
        (Given::BigNumber([&[0; 8][..], &[1]].concat()), "1 << 64"),
        (Given::Fraction(vec![6], vec![0xfc]), "-3/2"),
        (Given::Fraction(vec![6], vec![3]), "2"),
        (Given::Range { first: 90, step: -3, count: 31 }, "90..0 by -3"),
        (Given::Range { first: 1, step: 1, count: -5 }, "[]"),
        (Given::Set(numbers(&[70, 1, 70])), "{1, 70}"),
        (Given::Map(vec![(Given::List(numbers(&[1])), Given::Infinity)]), "{[1]: inf}"),
        (Given::Builtin("len".into()), "len"),
    ];
    for (given, source) in cases {
        let answer = with(&mut session(), &format!("x == ({source})"), given).unwrap();
        assert_eq!(answer.data(), Data::Truth(true), "{source}");
    }
}

#[test]
fn a_wrong_value_is_refused_and_leaves_the_session_sound() {
    let mut session = session();
    for wrong in [
        Given::Fraction(vec![1], vec![]),
        Given::Range { first: i64::MAX, step: 1, count: 2 },
        Given::Range { first: 0, step: 0, count: 100 },
        Given::Builtin("nim".into()),
        Given::Sealed("nim(1)".into(), kalmar::Seal(0)),
    ] {
        assert!(with(&mut session, "x", Given::List(vec![Given::Text("kept".into()), wrong])).is_err());
        assert_eq!(with(&mut session, "x", Given::Text("kept".into())).unwrap().data(), Data::Text("kept"));
    }
}

#[test]
fn each_call_has_its_own_values() {
    let mut session = session();
    session.run("input", "let x = 1\nfn f() = x").unwrap();
    for n in 2..6 {
        let source = "[f(), sum(grundy(nim(i + x)) for i in 0..1), all(i < 2 * x for i in 0..6)]";
        let answer = with(&mut session, source, Given::Number(n)).unwrap();
        assert_eq!(answer.to_string(), format!("[1, {}, {}]", 2 * n + 1, n > 3));
    }
    assert!(with(&mut session, "let x = 9", Given::Number(2)).unwrap_err().contains("defines it too"));
    assert_eq!(session.eval("[x, f()]").unwrap().to_string(), "[1, 1]");
}

#[test]
fn a_seal_follows_all_that_the_rules_read() {
    let seal = |step: &str, unread: &str| {
        let rules = "fn f(n) = n - step\nlet fs = [f]\ngame g(n) { move self(fs[0](n)) }";
        let answer = session().eval_with(&format!("{unread}\nlet step = {step}\n{rules}\ng(3)"), &[]);
        answer.unwrap().seal("g(3)").unwrap()
    };
    assert_eq!(seal("2", ""), seal("1 + 1", "fn other() = 0"));
    assert_ne!(seal("2", ""), seal("3", ""));
}

#[test]
fn a_large_report_is_whole_and_offers_just_what_it_can_write() {
    let mut session = session();
    for (source, offered, lacking) in [
        ("table(n for n in 1..60000)", FileFormat::Json, FileFormat::Svg),
        ("plot(n for n in 1..3)", FileFormat::Png, FileFormat::Dot),
        ("[period(nim, limit = 10)]", FileFormat::Json, FileFormat::Markdown),
    ] {
        let answer = session.eval_with(source, &[]).unwrap();
        let formats = answer.formats();
        assert!(formats.contains(&offered) && !formats.contains(&lacking), "{source}");
        assert!(answer.render(offered).is_ok() && answer.render(lacking).is_err(), "{source}");
    }
}

#[test]
fn html_has_tables_and_pictures_but_no_ids_and_none_of_a_users_tags() {
    let mut session = session();
    for (source, tag) in [
        (r#""<script>""#, "&lt;script&gt;"),
        (r#"table("<script>" for n in 0..999)"#, "1000 × 2 cells"),
        (r#"table("<script>" for x in 0..99 for y in 0..1)"#, "2 × 100 cells"),
        (r#"figure(draw(nim(2)), title = "<script>")"#, "<svg"),
        (r#"board("<script>")"#, "<svg"),
        (r#"cram_on(board("<script>..."))"#, "<svg"),
        (r#"mllego("a |- a")"#, "<svg"),
    ] {
        let html = session.eval(source).unwrap().html();
        assert!(html.contains(tag) && !html.contains("<script") && !html.contains(" id="), "{html}");
        assert!(html.len() < 20_000, "{source}");
    }
}

#[test]
fn a_disk_keeps_only_its_own_sources_from_being_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let (path, disk) = (folder.path().join("rules.kal"), Disk::default());
    fs::write(&path, "1").unwrap();
    disk.clone().read(path.to_str().unwrap()).unwrap();
    assert_eq!(disk.files_read(), std::slice::from_ref(&path));
    assert!(disk.replace(&path, b"2").is_err());
    Disk::default().replace(&path, b"3").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"3");
}
