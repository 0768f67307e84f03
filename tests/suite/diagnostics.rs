//! What the user sees of the mistakes that are found before a program runs.

use kalmar::Session;

use crate::common::Tells;

/// The names that the rows of `habits.tsv` take for granted.
pub const NAMES: &str =
    "let (n, a, b, p, q, xs, ys, g) = (5, 1, 2, true, true, [1], [2], nim(1)); fn ff(x) = x";

/// After a change, read the new snapshots before accepting them: `INSTA_UPDATE=always cargo test`.
#[test]
fn each_bad_program_shows_its_snapshot() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../diagnostics/snapshots");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _guard = settings.bind_to_scope();
    insta::glob!("../diagnostics", "*.kal", |path| {
        let (name, source) =
            (path.file_name().unwrap().to_string_lossy(), std::fs::read_to_string(path).unwrap());
        insta::assert_snapshot!("shown", Session::builder().build().run(&name, &source).unwrap_err());
    });
}

#[test]
fn each_habit_gets_one_answer() {
    let mut session = Session::builder().build();
    session.run("names", NAMES).unwrap();
    let mut wrong = String::new();
    for row in include_str!("../diagnostics/habits.tsv").lines().skip(1) {
        let (source, answer) = row.split_once('\t').unwrap();
        let shown = session.told(&source.replace('⏎', "\n")).unwrap_or_else(|error| error.to_string());
        if !shown.contains(answer) || shown.matches("help: ").count() != 1 {
            wrong += &format!("{row}\n{shown}\n\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn offers_mean_what_the_habits_meant() {
    for (habit, value) in [
        ("[k for k in range(1, 10, 4)]", "[1, 5, 9]"),
        ("Range[3] == [1, 2, 3]", "true"),
        ("Table[Mod[k + 1, 3], {k, 0, 3}]", "[1, 2, 0, 1]"),
        ("Sum[k^2, {k, 1, 3}]", "14"),
        ("[5, 6, 7, 8][1:-1]", "[6, 7]"),
        ("[5, 6, 7, 8][-3:]", "[6, 7, 8]"),
        ("[5, 6, 7, 8][::2]", "[5, 7]"),
        ("[x * x | x <- [1..5], odd x]", "[1, 9, 25]"),
        ("2 * pow(1 + 1, 3) + 1", "17"),
        ("1 > 2 ? 3 : 4 + 1", "5"),
        (r"\lceil 7 / 2 \rceil * 2", "8"),
        (r"\frac{2 + 4}{1 + 2} \oplus 1", "3"),
        (r"24 / \frac{6}{2}", "8"),
        (r"\{1, 3, \dots, 7\}", "{1, 3, 5, 7}"),
        ("(nim(3) + nim(2)).NimValue", "1"),
        ("[5, 6, 7, 8][::-2]", "[8, 6]"),
        ("[[1, 2, 2].count(x) for x in 1..2]", "[1, 2]"),
        ("Boole[1 < 2] == 1", "true"),
        ("bit_length(0) + bit_length(8)", "4"),
        ("int(sqrt(10)) + floor(3 * 5 / 2)", "10"),
        ("append(1..2, 5)", "[1, 2, 5]"),
        ("Union[[2, 1], [2]]", "{1, 2}"),
        ("prime_range(7)", "[2, 3, 5]"),
        ("ReplacePart[[5, 6], 1, 0]", "[0, 6]"),
        ("IntegerExponent[200]", "2"),
        ("grundy(subtraction_game(1, 2)(5))", "2"),
        ("map([1, 2], even)", "[false, true]"),
    ] {
        let mut session = Session::builder().build();
        let shown = session.told(habit).unwrap_err().to_string();
        let offer = shown.split("help: write `").nth(1).and_then(|rest| rest.split('`').next());
        assert_eq!(offer.and_then(|offer| session.told(offer).ok()).as_deref(), Some(value), "{shown}");
    }
}

#[test]
fn a_comma_with_two_readings_offers_both() {
    let rook = |tests: &str| {
        format!(
            "game rook(top)(x, y, z = 1) where {tests} {{ move self(k, y, z) for k in 0..<x; \
             move self(x, k, z) for k in 0..<y }}; good(rook(8)(1, 1))"
        )
    };
    let heaps = |number: &str| format!("grundy(kayles({number}))");
    let list = |numbers: &str| format!("[{numbers}]");
    let cases = [
        (&heaps as &dyn Fn(&str) -> String, "10,000", ["1", "2"]),
        (&list, "1,234,056", ["[1234056]", "[1, 234, 56]"]),
        (&list, "2,000,500", ["[2000500]", "[2, 0, 500]"]),
        (&rook, "1 <= x, y <= 8", ["true", "false"]),
        (&rook, "0 < x, z, y ≤ top", ["true", "false"]),
        (&rook, "top >= y, x > 0", ["true", "false"]),
        (&rook, "z > 0 and 1 <= x, y <= 8 and z < 2", ["true", "false"]),
    ];
    for (program, doubtful, values) in cases {
        let mut session = Session::builder().build();
        let shown = session.told(&program(doubtful)).unwrap_err().to_string();
        let offers = shown.split("help:").nth(1).unwrap().split('`').skip(1).step_by(2);
        let found: Vec<_> = offers.map(|offer| session.told(&program(offer)).unwrap()).collect();
        assert_eq!(found, values, "{shown}");
    }
}

#[test]
fn a_comma_with_one_reading_stands() {
    let tests = [
        "a <= b",
        "a <= b, c <= d",
        "1 <= a, a <= 8",
        "1 <= a, b <= a",
        "1 <= a, b >= 1",
        "(1 <= a), b <= 8",
    ];
    let games = tests.map(|tests| format!("game g(a, b, c, d) where {tests} {{ move 0 }}"));
    let others = ["[10,500]", "[10, 000]", "[1,00]", "[1,0000]", "\"10,000\" # 10,000"];
    for source in games.iter().map(String::as_str).chain(others) {
        Session::builder().build().run("input", source).unwrap();
    }
}

#[test]
fn names_are_compared_in_their_composed_form() {
    let mut session = Session::builder().build();
    let (whole, parted) = ("\u{e9}", "e\u{301}");
    session.set(&format!("n{parted}"), "2").unwrap();
    let source = format!(
        "let n{whole} = 1; game g{parted}(c: {parted} | b)({parted}) {{ move self({whole} - 1) }}; \
         (g{whole}({whole})({whole} = n{parted}).{parted}, len(\"{parted}\"), mllego(\"{whole} |- {parted}\").winnable)"
    );
    assert_eq!(session.told(&source).unwrap(), "[2, 2, true]");
}
