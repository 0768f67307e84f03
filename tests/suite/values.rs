//! The values of partizan games, in the language.

use kalmar::{Data, Engine, Format, Session};

use crate::common::{Tells, shown};

fn told(source: &str) -> String {
    Session::builder().build().told(source).unwrap_or_else(|error| error.to_string())
}

/// Every value that is born by day 2, and some of their sums.
const SMALL: &str = "let one = [0, 1, -1, *]
let two = {form(a, b) for a in subsets(one), b in subsets(one)}
let many = sort({x + y for x in two, y in [0, 1/2, 2 * ↑, *3, tiny(1), {3 | 1}]})";

#[test]
fn a_value_reads_back_from_its_source_and_its_text() {
    let mut session = Session::builder().build();
    assert_eq!(session.told(&format!("{SMALL}\nlen(two)")).unwrap(), "22");
    for all in ["many", "[position(x) for x in many]", "{x: -x for x in two}"] {
        let printed = session.told(all).unwrap();
        assert_eq!(session.told(&format!("{printed} == {all}")).unwrap(), "true");
    }
    assert_eq!(session.told("all(value(text(x)) == x for x in many)").unwrap(), "true");
}

#[test]
fn the_order_agrees_with_a_plain_search_of_the_difference() {
    let mut session = Session::builder().engine(Engine::Plain).build();
    let claim =
        r#"all((x >= y) == (outcome(position(x) - position(y)) in ["L", "P"]) for x in two, y in two)"#;
    assert_eq!(session.told(&format!("{SMALL}\n{claim}")).unwrap(), "true");
}

#[test]
fn a_form_is_its_source_as_data() {
    assert_eq!(Session::builder().build().eval("{2|-1/2}").unwrap().data(), Data::Form("{2 | -1/2}"));
    let json = Session::builder().format(Format::Json).build().told("[{0|}, 1 + *]").unwrap();
    assert_eq!(json, r#"[1,"1 + *"]"#);
}

#[test]
fn a_huge_form_is_cut_short() {
    let source = "fn g(n) = if n == 0 then 0 else {2 ** n + g(n - 1) | g(n - 1) - 2 ** n}\n";
    let printed = told(&format!("{source}g(16)"));
    assert!(printed.ends_with('…') && printed.len() < 101_000, "{}", printed.len());
}

#[test]
fn signs_keep_their_old_meanings() {
    for (source, result) in [
        ("(2\n  * 3)", "6"),
        ("let x = 2 *\n  3\nx*2", "12"),
        ("{1 | 2: 4 | 1}", "{3: 5}"),
        ("fn f(x) {x | 2}\nf(1)", "3"),
        ("{[1, 2, 3, 4][1 | 2] | (1 | 2) * -1}", "{4 | -3}"),
        ("fn form(a) = a; fn star(a) = a; fn tiny(a) = a; fn pm(a) = a\n[{0 | *}, ±1, ↑]", "[↑, ±1, ↑]"),
        ("(* + 1) > 0", "true"),
        ("let x = *\n*2 + x", "*3"),
    ] {
        assert_eq!(told(source), result, "{source}");
    }
}

#[test]
fn values_stand_for_positions_in_every_engine() {
    let source = "game a(n) { move *2; move self(n - 1) + * if n > 0; move value(nim(n)) }
game b(n: int) where n != 2, n >= 0 { left move self(n - 1) + 1/2; right move sum([self(n - 1), ↓, 1]) }
game c(n) { move self(n - k) for k in 1..3 if k * ↑ > * or outcome(k - 1) == \"P\" and is_nimber(n * ±1) }
([grundy(a(n)) for n in 0..30], [value(b(n)) for n in [0, 1, 3, 4]], [grundy(c(n)) for n in 0..30])";
    let [auto, plain] = [Engine::Auto, Engine::Plain]
        .map(|engine| Session::builder().engine(engine).build().told(source).unwrap());
    assert_eq!(auto, plain);
    assert!(auto.starts_with("[[1, 3, "), "{auto}");
    assert_eq!(
        shown("[value(position(10 ** 9)), value(-position(10 ** 9 + *))]"),
        "[1000000000, -1000000000 + *]"
    );
}
