//! Partizan positions: typed rules, `same` lines, the laws of sums and negatives, and values against outcomes.

use kalmar::Engine;

use super::{Dice, agree, seeds, session};
use crate::common::Tells;

const HEAP_MOVES: &[&str] = &[
    "«left |right |»move self(n - #)",
    "«left |right |»move self(k) for k in 0..<n if k % # == «0|1»",
    "«left |right |»move self(k) + self(n - k - #) for k in 1..<n - 4",
    "«left |right »move nim(n % #) if n > 0",
    "«left |right |»move «-self(n - #)|self(n // 2) - self(n // 3) if n > 2»",
    "«left |right |»move gate(n - #)",
];

const ROW_MOVES: &[&str] = &[
    r#"«left |right |»move self(row[..<i] ++ "." ++ row[i + 1..]) for i in 0..<len(row) if row[i] == "«x|o»""#,
    r#"«left |right »move self(row[..<i] ++ "«.x|.o|x.|..»" ++ row[i + 2..]) for i in 0..<len(row) - 1 if row[i..i + 1] == "«xo|ox|xx»""#,
];

fn heap_rules(dice: &mut Dice) -> String {
    let (own, others) = (dice.fill("«left|right» move self(n - #)"), dice.lines(HEAP_MOVES, 3));
    format!("game gate(n) {{ move g(n - 1); move self(n - 2) }}\ngame g(n) {{\n  {own}\n{others}}}")
}

fn questions(position: &str, clauses: &str) -> Vec<String> {
    let asked = [
        "outcome(p)",
        "outcome(p, misere)",
        "value(p)",
        "(birthday(p), ended(p), len(positions(p)), good(p))",
        "(winning(p, left), winning(p, right, misere), len(winning_moves(p, right)))",
        "[best(p, side) for side in [\"left\", \"right\"] if options(p, side) != []]",
    ];
    asked.map(|question| format!("[{question} {clauses} with p = {position}]")).into()
}

#[test]
fn heaps_their_sums_and_their_negatives() {
    let mut typed = 0;
    for mut dice in seeds(40) {
        let rules = heap_rules(&mut dice);
        let mut asked = questions("g(n)", "for n in 0..8");
        asked.extend(questions(
            &dice.fill("«g|gate|-g|-gate|2 * g»(n) «+|-» «g|nim|gate»(#)"),
            "for n in 0..4",
        ));
        let (answered, plan) = agree(&rules, &asked);
        assert_eq!(answered, asked.len(), "{rules}");
        typed += usize::from(plan.contains("typed rules: ") && !plan.contains("no typed rules"));
    }
    assert!(typed >= 10, "{typed}");
}

#[test]
fn rows_that_fall_apart() {
    for mut dice in seeds(20) {
        let moves = dice.lines(ROW_MOVES, 4) + &dice.fill(ROW_MOVES[1]);
        let same = dice.pick(&["", r#"same sum(self(part) for part in split(row, "."))"#]);
        let rules = format!("game g(row: text) {{\n{moves}\n{same}\n}}");
        let asked = questions(&dice.fill(r#"g("«xo|ox|xx»«xo|.x|oo»«ox|x.|xx»«o|x»")"#), "for _ in [0]");
        let (answered, plan) = agree(&rules, &asked);
        assert_eq!(answered, asked.len(), "{rules}");
        assert!(plan.contains("  typed rules: "), "{rules}\n{plan}");
    }
}

#[test]
fn the_order_of_values_is_the_outcome_of_the_difference() {
    for mut dice in seeds(20) {
        let rules = heap_rules(&mut dice);
        let order = r#"if x == y then "P" else if x > y then "L" else if x < y then "R" else "N""#;
        let clauses = "for a in 0..6, b in 0..6";
        let by_values = format!("[{order} {clauses} with x = value(g(a)), y = value(g(b))]");
        let by_play = format!("[outcome(g(a) - g(b)) {clauses}]");
        let (mut auto, mut plain) = (session(Engine::Auto, &rules), session(Engine::Plain, &rules));
        assert_eq!(auto.told(&by_values).unwrap(), plain.told(&by_play).unwrap(), "{rules}");
    }
}

#[test]
fn a_same_line_must_hold_for_each_player() {
    let rules = "game g(a, b) { left move self(a - 1, b); right move self(a, b - 1); same self(b, a) }";
    let refusal = session(Engine::Auto, rules).told("value(g(2, 1))").unwrap_err();
    assert!(refusal.message().contains("lacks an option for Left"), "{refusal}");
    let swapped = rules.replace("same self", "same -self");
    let (answered, plan) = agree(&swapped, &["[value(g(a, b)) for a in 0..3, b in 0..3]"]);
    assert!(answered == 1 && plan.contains("  typed rules: "), "{plan}");
}

#[test]
fn what_is_only_for_impartial_games_is_refused_also_behind_an_option() {
    let rules = "game g(n) { left move self(n - 1) }\ngame gate(n) { move self(n - 1); move g(n) }";
    for engine in [Engine::Auto, Engine::Plain] {
        let mut session = session(engine, rules);
        for question in ["grundy", "ks", "suspense", "genus", "line", "exits", "is_tame", "winning", "best"] {
            for position in ["g(3)", "-g(3)", "gate(3)", "nim(2) + gate(3)"] {
                let refusal = session.told(&format!("{question}({position})")).unwrap_err();
                assert!(refusal.message().contains("partizan"), "{refusal}");
            }
        }
        for source in ["g(1) ^ nim(1)", "g(1) as selective", "value(gate(2) v nim(1))", "value(g(2), misere)"]
        {
            assert!(session.told(source).unwrap_err().message().contains("partizan"), "{source}");
        }
    }
}

#[test]
fn a_cycle_is_refused_and_a_huge_impartial_piece_is_not_played() {
    let rules =
        "game idle(n) { left move self(n); right move self(n - 1) }\ngame g(n) { left move self(n - 1) }";
    let mut session = session(Engine::Auto, rules);
    for question in ["value(idle(2))", "outcome(idle(2))", "outcome(-idle(2) + g(1))"] {
        assert!(session.told(question).unwrap_err().message().contains("cycle"), "{question}");
    }
    let aside = "game g(n) { left move self(0) if n == 2; left move self(1) if n > 0 }";
    for engine in [Engine::Auto, Engine::Plain] {
        let refusal = super::session(engine, aside).told("outcome(g(2))").unwrap_err().to_string();
        assert!(refusal.contains("g(1) → g(1)"), "{refusal}");
    }
    let huge = "(value(g(2) - nim(10 ** 20)), value(10 ** 20 * g(3)))";
    assert_eq!(session.told(huge).unwrap(), "[2 + *100000000000000000000, 300000000000000000000]");
}

#[test]
fn the_best_move_wins_even_if_an_earlier_one_is_confused_with_it() {
    let mut session = session(Engine::Auto, "game g(n) { left move nim(1); left move nim(0) }");
    assert_eq!(session.told("(best(g(0), left), best(-g(0), right))").unwrap(), "[nim(0), -nim(0)]");
}

#[test]
fn a_number_is_added_to_a_game_that_is_partizan_by_an_option() {
    let rules = "game g(n) { left move self(n - 1) }\ngame gate(n) { move self(n - 1); move g(n) }";
    let asked = ["value(gate(2) + 1) == value(gate(2)) + 1", "outcome(sum(gate(2), nim(1), -1/2))"];
    assert_eq!(agree(rules, &asked).0, 2);
    for impartial in ["nim(3)", "nim(10 ** 20)", "chomp([20] * 20)"] {
        let refusal = session(Engine::Auto, "").told(&format!("{impartial} + 2")).unwrap_err();
        assert!(refusal.message().contains("not a number"), "{refusal}");
    }
}

#[test]
fn a_cycle_through_an_impartial_ruleset_is_named() {
    let rules = "game a(k) { left move b(k) }\ngame b(k) { move c(k); move a(k + 1) if k < 0 }\ngame c(k) { move a(k) }";
    for question in ["outcome(a(0))", "value(a(0))", "outcome(a(0), misere)", "value(b(0))"] {
        let refusal = session(Engine::Auto, rules).told(question).unwrap_err().to_string();
        assert!(refusal.contains("play can go round"), "{refusal}");
    }
    let working = session(Engine::Auto, rules).told("explain(a(0))").unwrap();
    assert!(working.contains("a(0) → b(0) → c(0) → a(0)"), "{working}");
}

#[test]
fn large_values_are_not_played_out() {
    let asked = "(outcome(position(tiny(2)) + nim(10 ** 9)), mean(position(±1) + nim(10 ** 9)), birthday(position(10 ** 12)))";
    assert_eq!(session(Engine::Auto, "").told(asked).unwrap(), r#"["N", 0, 1000000000000]"#);
}
