//! The proof of `same` lines on boards, against the plain engine, which ignores them.

use kalmar::Engine;

use super::{Dice, agree, seeds, session};
use crate::common::Tells;

/// `W` is the wall, and `@` the player.
const MOVES: &[&str] = &[
    r#"@move self(put(put(b, c, "«.|W»"), d, "«x|o»")) for c in cells(b, "x"), d in neighbours(b, c«||, true») if b[d] == "«o|o|x»""#,
    r#"@move self(put(put(b, c, "«.|W»"), d, b[c])) for c in cells(b), d in neighbours(b, c) if b[c] != b[d] and b[c] != "." and b[d] != ".""#,
    r#"@move self(put(b, c, "«.|W»")) for c in cells(b, "«x|o»")"#,
    r#"@move self(put(b, [(x, y), (x + 1, y)], "W")) for (x, y) in cells(b, "«x|.»") if b[x + 1, y] == "«x|o|.»""#,
    r#"@move self(put(b, (x, y), "W")) for (x, y) in cells(b, "«x|o»") if b[x«| + 1| + 2», y«| + 1»] «==|!=» "«x|.|W»""#,
    r#"@move self(put(b, (x, y), "W")) for (x, y) in cells(b, "«x|o»") if «x == 0|x + y != 2|b.width > 2|b.height == 2»"#,
    r#"@move self(put(put(b, c, "W"), d, "W")) for c in cells(b, "o"), way in [(0, 1), (1, 0), (0, -1), (-1, 0)], d in ray(b, c, way)"#,
];

const LINES: &[&str] = &[
    "same self(image) for image in symmetries(b)",
    "same self(«mirror|flip|transpose|trim»(«b|b|mirror(b)»))«|| if b.width > 2»",
    r#"same self(replace(b, "«.|.|o»", "«W|W|x»"))"#,
    r#"same self(replace(replace(replace(b, "x", "-"), "o", "x"), "-", "o"))"#,
    r#"same sum(self(part) for part in regions(«b|replace(b, ".", "W")»«|, true»)«|| if len(cells(part)) > 1»)"#,
];

fn board(dice: &mut Dice) -> String {
    let (width, height) = dice.pick(&[(3, 2), (2, 3), (4, 2), (6, 1), (3, 3)]);
    let mut row = || String::from_iter((0..width).map(|_| dice.pick(&['x', 'x', 'o', 'o', '.', '#'])));
    format!("g(board({:?}))", Vec::from_iter((0..height).map(|_| row())))
}

#[test]
fn a_proved_line_is_true() {
    let (mut proved, mut refuted) = (0, 0);
    for mut dice in seeds(150) {
        let mut rules = format!("game g(b: board) {{\n{}{}}}", dice.lines(MOVES, 2), dice.lines(LINES, 2));
        while rules.contains('@') {
            rules = rules.replacen('@', dice.pick(&["", "left ", "right "]), 1);
        }
        let rules = rules.replace('W', "#");
        let [mut auto, mut plain] = [Engine::Auto, Engine::Plain].map(|engine| session(engine, &rules));
        for _ in 0..4 {
            let question =
                format!("[(value(p), outcome(p, misere), birthday(p)) for p in [{}]]", board(&mut dice));
            match auto.told(&question) {
                Ok(answer) => assert_eq!(answer, plain.told(&question).unwrap(), "{rules}\n{question}"),
                Err(error) => {
                    assert!(error.message().contains("`same` line is false"), "{rules}\n{error}");
                    let mut fresh = session(Engine::Auto, &rules);
                    // Only a game that has had a value is in the plan.
                    fresh.told("value(g(board(0, 0)))").unwrap();
                    assert!(fresh.told(&question).is_err(), "{rules}");
                    // With an `if`, a true line may leave options unjoined, and the tests refuse that too.
                    let is_limited =
                        rules.lines().any(|line| line.contains("same") && line.contains("b.width"));
                    assert!(is_limited || fresh.plan().contains("no proof of `same`"), "{rules}");
                    refuted += 1;
                    break;
                }
            }
        }
        proved += usize::from(auto.plan().contains("`same`: proved"));
    }
    assert!(proved >= 25 && refuted >= 25, "{proved} {refuted}");
}

#[test]
fn a_line_that_fails_at_one_board_is_not_proved() {
    let needs_all = r#"move self(put(b, (0, 0), ".")) if all(b[c] == "x" for c in cells(board(3, 3)))"#;
    let rules = format!("game g(b: board) {{ {needs_all}; same self(mirror(b)) }}");
    let mut session = session(Engine::Auto, &rules);
    assert_eq!(session.told(r#"grundy(g(board("x..|...|...")))"#).unwrap(), "0");
    assert!(session.plan().contains("no proof of `same`"), "{}", session.plan());
}

#[test]
fn a_proof_is_extended_to_new_sizes_and_letters() {
    let rules = r##"game g(b: board) {
        move self(put(b, [c, d], "#")) for c in cells(b, "."), d in neighbours(b, c) if b[d] == "."
        move self(put(b, (0, 0), "#")) if b[0, 0] == "x" or b.width == 5 and b[0, 0] == "."
        same self(mirror(b))
    }"##;
    for wrong in [r#"board("x..|...")"#, "board(5, 1)"] {
        let mut session = session(Engine::Auto, rules);
        assert_eq!(session.told("outcome(g(board(3, 2)), misere)").unwrap(), r#""P""#);
        assert!(session.plan().contains("`same`: proved"), "{}", session.plan());
        let refusal = session.told(&format!("outcome(g({wrong}), misere)")).unwrap_err();
        assert!(refusal.message().contains("`same` line is false"), "{refusal}");
    }
}

#[test]
fn the_lines_of_clobber_and_amazons_are_proved() {
    for position in [r#"clobber(board("xoxo|oxox"))"#, r#"amazons(board("x..|.#o"))"#] {
        let (answered, plan) = agree("", &[format!("value({position})")]);
        assert!(answered == 1 && plan.contains("`same`: proved") && plan.contains("took another"), "{plan}");
    }
}
