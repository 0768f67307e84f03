//! The search of `guess` for formulas that no template names, and what it says where it finds none.

use kalmar::{Format, Session};
use serde_json::{Value, json};

use crate::common::{Transcript, assert_none, shown};

const GAMES: &str = "
game delete(x, y) { move self(a, n - 1 - a) for n in [x, y], a in 0..<n }
game yama(x, y) { move self(x - k, y + 1) for k in 2..x; move self(x + 1, y - k) for k in 2..y }
game third(n) { move self(n - k) for k in 1..n // 3 }
";

fn structure(arguments: &str) -> Value {
    let text =
        Transcript::new(Session::builder().format(Format::Json)).run(&format!("guess({arguments})")).results;
    serde_json::from_str::<Value>(&text).unwrap_or_else(|_| panic!("{text}"))["structure"].clone()
}

#[test]
fn a_list_of_the_symbols_is_no_conjecture() {
    assert_eq!(structure("\"a\" * n for n in 0..20")["part"], Value::Null);
}

#[test]
fn games_get_the_formulas_of_their_papers() {
    for (game, formula) in
        [("delete", "valuation((x | y) + 1, 2)"), ("yama", "if abs(x - y) <= 1 then 0 else min(x, y) + 1")]
    {
        let report = shown(&format!("{GAMES}guess(grundy({game}(x, y)) for x in 0..15, y in 0..15)"));
        assert!(report.ends_with(&format!("fn guessed(x, y) = {formula}")), "{report}");
    }
}

/// Each needs brackets, or is wrong with another rounding, or is an error outside its case.
#[test]
fn a_formula_means_in_kalmar_what_it_meant_in_the_search() {
    let cases = [
        ("((x - y) // 2) & y", -8),
        ("(x | y) % 3 - (x & y)", -8),
        ("(x xor y) ** 2 - x", -8),
        ("if x == 0 then y else valuation(x, 2) + y % 2", 0),
        ("x & y == 0 and (x + y) % 3 != 0", 0),
        ("if not is_square(x + y) then x else y", 0),
    ];
    assert_none(cases.into_iter().filter_map(|(value, start)| {
        let mut transcript = Transcript::new(Session::builder());
        let near = format!("x in {start}..{start} + 16, y in {start}..{start} + 16");
        let source = transcript.run(&format!("print(guess(({value}) for {near}).source)")).results;
        let far = format!("x in 5 * {start}..70, y in 5 * {start}..70");
        let checked = transcript.run(&format!("{source}\ncheck guessed(x, y) == ({value}) for {far}"));
        checked.has_failed.then(|| format!("{value}:\n{source}\n{}", checked.all))
    }));
}

#[test]
fn a_recurrence_runs_past_its_data() {
    let mut transcript = Transcript::new(Session::builder());
    let source =
        transcript.run(&format!("{GAMES}print(guess(grundy(third(n)) for n in 0..150).source)")).results;
    let checked = transcript.run(&format!("{source}\ncheck guessed(n) == grundy(third(n)) for n in 0..2000"));
    assert!(!checked.has_failed, "{source}\n{}", checked.all);
}

#[test]
fn equal_norms_are_told_without_a_formula_for_the_norm() {
    let found = structure("good(grundys(a) + grundys(b)) for a in 1..24, b in 1..24");
    assert_eq!(found["norms"]["value"], "true");
    let norms = found["norms"]["tables"][0].as_array().unwrap();
    assert_eq!(json!(norms[..6]), json!([[1, 0], [2, 0], [3, 1], [4, 0], [5, 2], [6, 1]]));
    let report = shown("guess(good(grundys(a) + kayles(b)) for a in 1..24, b in 1..24)");
    assert!(report.contains("true just where norm1(a) == norm2(b)"), "{report}");
}

#[test]
fn a_part_and_the_first_terms_are_told() {
    let found = structure("if n % 2 == 0 then n // 2 else grundy(grundys(n)) for n in 0..100");
    assert_eq!(found["part"], json!({"test": "n % 2 == 0", "formula": "n // 2", "count": 51}));
    assert!(found["oeis"]["terms"].as_str().unwrap().starts_with("0, 0, 1, 1, 2, 2, 3, 0, 4"), "{found}");
    let oeis = json!({"reading": "members", "terms": "2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37"});
    assert_eq!(structure("is_prime(n) for n in 0..40")["oeis"], oeis);
    assert_eq!(structure("n for n in 0..40"), Value::Null);
}
