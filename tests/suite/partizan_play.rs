//! `diff`, `play` and `explain` for partizan games.

use std::fs;

use kalmar::{Format, Outcome, Play, Player, Seat, Session, Shift};
use serde_json::{Value, json};

use crate::common::{Ran, Tells, Transcript, kalmar_in, shown};
use crate::dice::Dice;

const RULES: &str = "\
game heap(n) {
  left move self(n - 1)
  right move self(n - 2)
}
game spare(n) {
  left move self(n - 1)
  right move self(n - k) for k in [2, 3]
}
# It is partizan only through an option.
game door(n) { move if n == 0 then heap(3) else self(n - 1) }
";

fn session() -> Session {
    let mut session = Session::builder().build();
    session.run("rules.kal", RULES).unwrap();
    session
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in parts {
        assert!(words.contains(part), "no {part:?} in\n{text}");
    }
}

fn told(source: &str) -> String {
    shown(&format!("{RULES}{source}"))
}

fn as_json(source: &str) -> Value {
    let shown = Transcript::new(Session::builder().format(Format::Json)).run(&format!("{RULES}{source}"));
    serde_json::from_str(&shown.results).expect(&shown.all)
}

fn played(source: &str, answers: &[&str]) -> String {
    let mut answers = answers.iter().map(|answer| answer.to_string()).collect::<Vec<_>>().into_iter();
    Transcript::new(Session::builder().input(move |_| answers.next())).run(&format!("{RULES}{source}")).all
}

fn diff_of_files(old: &str, new: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.kal"), old).unwrap();
    fs::write(folder.path().join("new.kal"), new).unwrap();
    kalmar_in(folder.path(), &["diff", "old.kal", "new.kal"], b"")
}

fn random_game(dice: &mut Dice, name: &str) -> String {
    let lines = ["«left |right |»move self(n - #)", "«left|right» move self(n - #) + self(«0|1») if n > 4"];
    format!("game {name}(n) {{\n  left move self(n - 3)\n{}}}\n", dice.lines(&lines, 4))
}

#[test]
fn a_diff_names_the_player_with_the_rule() {
    let call = "diff(heap(n), spare(n) for n in 0..8)";
    assert_has(
        &told(call),
        &["canonical form", "spare(3) has 1 move for Right that A lacks", "right move self(n - k) for k"],
    );
    let report = as_json(call);
    assert_eq!(report["cause"]["sides"][1]["only"][0]["player"], "right");
    assert!(report["value"].is_array() && report.get("grundy").is_none(), "{report}");
    let misere = as_json("diff(heap(n), spare(n), misere for n in 0..8)");
    assert!(misere["outcome"].is_array() && misere.get("value").is_none(), "{misere}");
}

#[test]
fn a_diff_agrees_with_the_values_asked_one_by_one() {
    let mut dice = Dice(19);
    for _ in 0..12 {
        let (mut session, rules) = (session(), random_game(&mut dice, "a") + &random_game(&mut dice, "b"));
        session.run("games.kal", &rules).unwrap();
        for (field, play) in [("value", ""), ("outcome", ""), ("outcome", ", misere")] {
            let found = session.told(&format!("diff(a(n), b(n){play} for n in 0..7).{field}")).unwrap();
            let wanted = format!("[[n] for n in 0..7 if {field}(a(n){play}) != {field}(b(n){play})]");
            assert_eq!(found, session.told(&wanted).unwrap(), "{rules}");
        }
    }
}

#[test]
fn a_diff_takes_negatives_forms_and_impartial_sides() {
    assert_has(
        &told("diff(heap(n), -heap(n) for n in 0..4)"),
        &["for Left that B lacks", "for Right that A lacks"],
    );
    assert_has(
        &told("diff(heap(n), nim(n) for n in 0..4)"),
        &["The values differ: outcome and canonical form"],
    );
    assert_has(&told("diff(value(heap(n)), value(nim(n)) for n in 0..4)"), &["The values differ."]);
    assert_has(&told("diff(door(n), nim(n) for n in 1..4)"), &["The values differ"]);
    let both = "game both(n) { left move self(n - 1); right move self(n - 1) }\n";
    assert_has(
        &told(&format!("{both}diff(both(n), subtraction({{1}})(n) for n in 0..9)")),
        &["The same moves."],
    );
    let ring = "game ring(n) { left move self(n); right move self(n - 1) }\n";
    assert_has(&told(&format!("{ring}diff(ring(n), heap(n) for n in 0..3)")), &["A cycle leaves"]);
}

#[test]
fn nothing_is_proved_of_changed_partizan_rules() {
    let far = "game far(n) { left move self(n - 1); right move self(n - 2) if n < 10 ** 6 }\n";
    assert_has(&told(&format!("{far}diff(heap, far)")), &["Not proved for all n"]);
    assert_eq!(told(&format!("{far}diff(heap(n), far(n) for n in 0..inf).proved")), "false");
    assert_eq!(told("diff(heap, heap).proved"), "true");
    let late = "game late(n) { move self(n - 1); move heap(1) if n == 10 ** 6 }\n";
    assert_eq!(told(&format!("{late}diff(late, subtraction({{1}})).proved")), "false");
}

#[test]
fn between_files_a_player_or_a_form_is_a_change() {
    let file = |player: &str, form: &str| {
        format!("game g(n) {{\n  {player}move self(n - 1)\n  right move {form} if n == 2\n}}\n")
    };
    let old = file("left ", "{1 | *}");
    assert_eq!(diff_of_files(&old, &format!("# The same.\n{old}")).status, 0);
    for new in [
        file("right ", "{1 | *}"),
        file("", "{1 | *}"),
        file("left ", "{1 | *2}"),
        file("left ", "{1, 2 | *}"),
    ] {
        let ran = diff_of_files(&old, &new);
        assert_eq!(ran.status, 1, "{new}{ran:?}");
        assert_has(&ran.out, &["for Right that"]);
    }
    assert_eq!(
        diff_of_files(
            "let k = -heap(1)\n game heap(n) { left move 0 }",
            "let k = heap(1)\n game heap(n) { left move 0 }"
        )
        .status,
        1
    );
    assert_eq!(diff_of_files("let k = {1 | 0}", "let k = 1").status, 1);
}

#[test]
fn each_side_is_offered_its_own_moves() {
    assert_has(
        &played("play(heap(5), left)", &["1"]),
        &["You are Left, and I am Right.", "You play heap(5) → heap(4)", "I play heap(4) → heap(2)"],
    );
    assert_has(
        &played("play(heap(5), right)", &["heap(4)", "hint", "heap(3)"]),
        &["That is no move", "You play heap(5) → heap(3)"],
    );
    assert_has(&played("play(heap(5), right)", &["pass"]), &["I play heap(5) → heap(4)", "1 heap(2)"]);
    assert_has(&played("play(heap(1), right)", &[]), &["Right has no move. I win."]);
    assert_has(&played("play(heap(1), right, misere)", &[]), &["Right has no move. You win."]);
    assert_has(&played("play(heap(1), misere)", &["1"]), &["You are Left", "Right has no move. I win."]);
    assert_has(
        &played("play(heap(1) + spare(3), right)", &["k = 3"]),
        &["In spare(3):", "spare(3) → spare(0)"],
    );
    assert_has(&played("play(door(0), left)", &["1"]), &["You are Left", "I play heap(3) → heap(1)"]);
    assert_eq!(played("play(nim(2), right)", &["1"]), played("play(nim(2))", &["1"]));
}

#[test]
fn the_opponent_never_gives_away_a_win() {
    let mut dice = Dice(7);
    for _ in 0..12 {
        let (mut session, rules) = (session(), random_game(&mut dice, "a"));
        session.run("games.kal", &rules).unwrap();
        let position =
            dice.fill("a(3 + #)") + dice.pick(&["", " - a(3)", " + nim(2)", " + door(1)", " + {1 | *}"]);
        for (play, word) in [(Play::Normal, "normal"), (Play::Misere, "misere")] {
            let outcome = session.told(&format!("outcome({position}, {word})")).unwrap();
            for (opener, letter) in [(Player::Left, 'L'), (Player::Right, 'R')] {
                let wins = outcome.contains([letter, 'N']);
                let winner = if wins { Seat::First } else { Seat::Second };
                let mut game = session.play_as(&position, play, opener).unwrap();
                assert_eq!(game.outcome().unwrap() == Outcome::Bad, wins);
                while game.winner().unwrap().is_none() {
                    let moves = game.moves().unwrap();
                    if game.to_move() == winner {
                        let reply = game.reply().unwrap().unwrap();
                        assert!(moves.iter().any(|ply| ply.option == reply.option));
                    } else {
                        game.make(&moves[dice.below(moves.len())]).unwrap();
                    }
                }
                assert_eq!(game.winner().unwrap(), Some(winner), "{rules}{position}, {word}");
            }
        }
    }
}

#[test]
fn a_stored_match_is_held_to_the_players_moves() {
    let mut session = session();
    let turn = |to: &str| vec![Shift { path: vec![], to: to.into() }];
    let mut game = session
        .resume_as("heap(5)", Play::Normal, Player::Right, &[turn("heap(3)"), turn("heap(2)")])
        .unwrap();
    assert_eq!((game.player(), game.advice().unwrap()), (Player::Right, turn("heap(0)")));
    let values = game.values().unwrap();
    let own = values.partizan.unwrap();
    assert_eq!((values.grundy, own.outcome, own.value.as_deref()), (None, Some("N"), Some("{1 | 0}")));
    assert_eq!(own.temperature.as_deref(), Some("1/2"));
    let refusal = session.resume("heap(5)", Play::Normal, &[turn("heap(3)")]).err().unwrap();
    assert_has(&refusal.to_string(), &["no move for Left from heap(5) to heap(3)"]);
}

#[test]
fn the_working_ends_in_the_canonical_form() {
    assert_has(
        &told("explain(domineering(board(3, 2)))"),
        &["Left's option", "Right's option", "is dominated", "{2 | -1/2}"],
    );
    let star = "game stars(n) { left move nim(1); right move nim(1) }\n";
    assert_has(&told(&format!("{star}explain(stars(0))")), &["is reversible", "The canonical form is 0"]);
    assert_has(
        &told("explain(heap(2) + heap(1) + nim(1))"),
        &["component", "Left wins, whoever starts", "Right, moving first, loses"],
    );
    assert_has(&told("explain(heap(2), misere)"), &["Misère play has no values"]);
    assert_has(&told("explain(door(0))"), &["Left's option", "heap(3)"]);
    let report = as_json("explain(heap(2))");
    assert_eq!(report["left_options"], json!([{ "position": "heap(1)", "outcome": "L", "value": 1 }]));
    assert_eq!((&report["outcome"], &report["right_count"]), (&json!("N"), &json!(1)));
}
