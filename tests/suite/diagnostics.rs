//! What the user sees of the mistakes that are found before a program runs.

use kalmar::Session;

/// The names that the rows of `habits.tsv` take for granted.
const NAMES: &str = "let (n, a, b, p, q, xs, ys, g) = (5, 1, 2, true, true, [1], [2], nim(1)); fn ff(x) = x";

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
        let shown = session.eval(&source.replace('⏎', "\n")).unwrap_or_else(|error| error.to_string());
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
        ("(*3 + *2).NimValue", "1"),
    ] {
        let mut session = Session::builder().build();
        let shown = session.eval(habit).unwrap_err().to_string();
        let offer = shown.split("help: write `").nth(1).and_then(|rest| rest.split('`').next());
        assert_eq!(offer.and_then(|offer| session.eval(offer).ok()).as_deref(), Some(value), "{shown}");
    }
}
