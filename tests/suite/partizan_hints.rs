//! What a newcomer to partizan games is told, above all one who knows CGSuite.

use kalmar::Session;

use crate::common::{Tells, assert_none, shown};

const NAMES: &str = "
let (g, h, x) = (domineering(board(3, 2)), nim(3), {2 | -1/2})
game s(n) { left move self(n - 1); right move self(n - 2) }
game gate(n) { move s(n) }
game round(n) { move self(n); move position(±1) }
";

fn session() -> Session {
    let mut session = Session::builder().build();
    session.run("names", NAMES).unwrap();
    session
}

/// On one line.
fn refusal(session: &mut Session, source: &str) -> String {
    let shown = session.told(source).map_or_else(|error| error.to_string(), |told| format!("it ran: {told}"));
    shown.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn offers_run_and_mean_what_cgsuite_means() {
    let mut session = session();
    let rows = include_str!("../diagnostics/cgsuite.tsv").lines().skip(1);
    assert_none(rows.filter_map(|row| {
        let (habit, meaning) = row.split_once('\t').unwrap();
        let shown = refusal(&mut session, habit);
        let offer = shown.split("help: write `").nth(1).and_then(|rest| rest.split('`').next());
        let found = offer.map(|offer| session.told(offer).map_err(|error| error.to_string()));
        (found != Some(Ok(session.told(meaning).unwrap()))).then(|| format!("{row}\n{shown}\n{found:?}"))
    }));
}

#[test]
fn a_refusal_says_what_would_work() {
    let (ends, by_sums) = ("a partizan game must come to an end", "combine by `+` and `-` alone");
    let cases = [
        ("round(2)", ends),
        ("value(round(2))", ends),
        ("suspense(round(2))", ends),
        ("game c(n) { left move self(n) }; birthday(c(2))", ends),
        ("game c(n) { move self(n) }; value(c(2))", "`outcome` and `ks` work with cycles"),
        ("outcome(gate(2) v nim(1))", by_sums),
        ("grundy(gate(2) ^ nim(1))", by_sums),
        ("gate(2) v nim(1)", by_sums),
        ("temperature((gate(2) ^ nim(1)) + s(1))", by_sums),
        ("game r(n) { left move self(0) if grundy(s(n)) > 0 }; r(2)", "ask for `value(g)`"),
        ("options(g)", "`options(g, left)` or `options(g, right)`"),
        ("moves(s(3))", "`moves(g, left)` or `moves(g, right)`"),
        ("winning(gate(2))", "`winning(g, left)` or `winning(g, right)`"),
        ("winning_moves(g + h, misere)", "`winning_moves(g, left, misere)` or"),
        ("best(g)", "`best(g, left)` or `best(g, right)`"),
        ("best(g, misere)", "`winning(g, left, misere)` or"),
        ("-2 * h", "`2 * -g`"),
        ("game p(x: value) { left move x }; value(p(3))", "write `position(x)`"),
        ("game p(n) { left move n - 1 }; value(p(3))", "write `self(n - 1)`, or `position(n - 1)`"),
        ("game p() { left move 1/2 }; value(p())", "write `position(1/2)`"),
        ("game z(d: up | down) { left move empty if d == up }; value(z(up))", "write `\"up\"`"),
        ("game z(d: up | down) { left move empty if d in [down] }; value(z(up))", "write `\"down\"`"),
        ("up == \"L\"", "write `outcome(up)`"),
        ("text([*, ↑])", "`[text(x) for x in xs]`"),
        ("text(g)", "`text(value(g))`"),
        ("1^*", "`1 + ↑ + *`"),
    ];
    let mut session = session();
    assert_none(cases.into_iter().filter_map(|(source, hint)| {
        let shown = refusal(&mut session, source);
        (!shown.contains(hint)).then(|| format!("{source}\n{shown}"))
    }));
}

#[test]
fn what_a_user_expects_to_work_does() {
    for claim in [
        "-2 * g == 2 * -g and value(-3 * (g + h)) == -3 * value(g + h)",
        "(thermograph(g).mean, thermograph(g).temperature) == (3/4, 5/4)",
        "[good(y) for y in [*, 0, ↑, * + *]] == [false, true, false, true] and good(*, misere)",
        "moves(position(x), left)[0].value == 2",
    ] {
        assert_eq!(session().told(claim).unwrap(), "true", "{claim}");
    }
}

#[test]
fn a_move_in_a_value_is_told_by_its_option() {
    let text = shown("position({2 | 0}); explain(position(↑) + position(2))");
    assert!(text.contains("Left's best  position({2 | 0}) → position(2)\n"), "{text}");
    assert!(!text.contains("value = "), "{text}");
}

#[test]
fn the_picture_of_a_negative_has_its_sign() {
    let text = shown(&format!("{NAMES}g - g"));
    assert!(text.contains("   . . .  + -  . . .   →  [# #].  + -  . . .\n"), "{text}");
}

#[test]
fn a_plot_that_leaves_out_forms_says_what_to_plot() {
    let says = |column: &str| {
        shown(&format!("{NAMES}plot({column} for n in 0..5)")).contains("`mean` or `temperature`")
    };
    assert!(says("value(s(n))") && !says("mean(s(n))") && !says("star(n + 1)"));
}
