//! Misère forms and birthdays: the laws of sums against the search, and the forms against their meaning.

use kalmar::Engine;

use super::{Dice, agree, seeds, session};
use crate::common::{Tells, shown};

/// A graph without cycles, some of whose moves split.
fn rules(dice: &mut Dice) -> String {
    let options = |dice: &mut Dice, x: u64| {
        let lower = (0..x).filter(|_| dice.below(5u64) < 2).collect::<Vec<_>>();
        format!("{lower:?}")
    };
    let arrows: Vec<_> = (0..8).map(|x| options(dice, x)).collect();
    let split = dice.pick(&["+", "+", "v", "^"]);
    format!(
        "let arrows = [{}]\ngame g(n) {{\n move self(y) for y in arrows[n]\n move self(n - 3) {split} self(2) if n >= {}\n}}",
        arrows.join(", "),
        4 + dice.below(5u64)
    )
}

#[test]
fn the_laws_of_sums_agree_with_the_search() {
    for mut dice in seeds(40) {
        let mut questions = vec![];
        for compound in ["g(a) + g(b)", "g(a) + g(b) + nim(2)", "g(a) v g(b)", "g(a) ^ g(b)"] {
            let over = "for a in 0..7, b in 0..min(a, 5)";
            questions.push(format!("[(birthday(p), is_tame(p)) {over} with p = {compound}]"));
            questions.push(format!(
                "[(len(positions(f)), birthday(f), genus(f)) {over} with f = value({compound}, misere)]"
            ));
        }
        questions.push("[value(g(a), misere) for a in 0..5]".to_owned());
        assert_eq!(agree(&rules(&mut dice), &questions).0, questions.len());
    }
}

#[test]
fn a_form_stands_for_its_game_in_a_sum() {
    for mut dice in seeds(40) {
        let mut plain = session(Engine::Plain, &rules(&mut dice));
        let claim = "all(good(g(a) + h, misere) == good(value(g(a), misere) + h, misere) \
                     for a in 0..7, b in 0..7, k in 0..2 with h = g(b) + nim(k))";
        assert_eq!(plain.told(claim).unwrap(), "true");
    }
}

/// Conway counts 22 games that are born by day 4, and 4,171,780 by day 5.
#[test]
fn the_forms_of_the_first_days_are_as_many_as_conway_says() {
    let days = "fn born(n) = if n == 0 then {nim(0)} else {value(tree(set(s)), misere) for s in subsets(born(n - 1))}";
    assert_eq!(shown(&format!("{days}\n[len(born(n)) for n in 0..4]")).trim(), "[1, 2, 3, 5, 22]");
}

/// A set has one order, however it was made.
#[test]
fn a_large_form_is_the_tree_of_its_options() {
    let source = "[all(f == tree(set(options(f))) for f in positions(value(kayles(n), misere)) if f not in heaps) \
                  for n in [20, 9, 26]]";
    assert_eq!(shown(&format!("let heaps = positions(nim(9))\n{source}")).trim(), "[true, true, true]");
}

#[test]
fn many_copies_and_giant_heaps_need_no_search() {
    let source = "[birthday(nim(10 ** 12) + 1000 * kayles(5)), value((10 ** 30 + 1) * nim(1), misere), \
                  is_tame(nim(10 ** 30, 4)), value(nim(10 ** 30, 1)) == star(10 ** 30 + 1), \
                  value(101 * nim(2), misere) == value(50 * nim(2) + value(51 * nim(2), misere), misere)]";
    assert_eq!(shown(source).trim(), "[1000000005000, nim(1), true, true, true]");
}

#[test]
fn a_cycle_is_refused() {
    let mut session = session(Engine::Auto, "game ring(n) { move self(1 - n) }");
    for call in ["value(ring(0))", "value(ring(0), misere)", "is_tame(ring(0) + nim(2))", "birthday(ring(0))"]
    {
        let message = session.told(call).unwrap_err().to_string();
        assert!(message.contains("cycle") && message.contains("ring(0) → ring(1)"), "{message}");
    }
}
