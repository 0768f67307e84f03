//! What a game by pointing needs: the levels, the pictures, and the proof beside the moves.

use super::oracles::random_model;
use super::{Dice, kit};
use crate::mllego::{BrickMove, LEVELS, Playthrough, ProofRule, Puzzle, Walkthrough};

fn walkthrough(text: &str) -> Walkthrough {
    Puzzle::read(&kit(), "test", text).unwrap().walkthrough().unwrap()
}

/// Each rule, with the words before the colon of each of its moves.
fn ties(text: &str) -> Vec<String> {
    let Walkthrough { solution, rules } = walkthrough(text);
    let words = |&turn: &usize| solution.described[turn].split(':').next().unwrap();
    let line =
        |rule: &ProofRule| format!("{} {:?}", rule.name, rule.moves.iter().map(words).collect::<Vec<_>>());
    rules.iter().filter(|rule| rule.name != "ax").map(line).collect()
}

#[test]
fn each_rule_names_its_moves() {
    let distribution = [
        r#"⊗L ["break under piece 1"]"#,
        r#"⅋R ["break under piece 9"]"#,
        r#"⅋L ["split piece 2"]"#,
        r#"⊗R ["split piece 6"]"#,
    ];
    assert_eq!(ties("a * (b | c) |- (a * b) | c"), distribution);
    let units =
        [r#"⊸R ["break under piece 1"]"#, r#"¬R []"#, r#"1L ["remove piece 1"]"#, r#"⊥L ["split piece 2"]"#];
    assert_eq!(ties("1 -o ~bot"), units);
    assert_eq!(ties("~a / ~b / ~c / [a, b, c]"), [r#"⊗ ["split piece 4"]"#; 2]);
    assert_eq!(walkthrough("a, a -o b |- b").rules[0].conclusion, "a, a ⊸ b ⊢ b");
    assert!(walkthrough("a |- b").rules.is_empty());
}

#[test]
fn every_connective_has_a_move_and_every_true_split_a_rule() {
    let mut dice = Dice(11);
    let rows = include_str!("../../../tests/conformance/mllego.tsv").lines();
    let rows = rows.filter_map(|row| Some(row.split_once("\twinnable")?.0.to_owned()));
    let texts = rows.chain(LEVELS.map(|level| level.model.to_owned()));
    let mut tied = 0;
    for text in texts.chain((0..300).map(|_| random_model(&mut dice))) {
        let Walkthrough { solution, rules } = walkthrough(&text);
        for rule in &rules {
            assert_eq!(rule.moves.is_empty(), rule.name.starts_with(['a', '¬']), "{text}: {rule:?}");
        }
        for (turn, step) in solution.moves.iter().enumerate() {
            let count = rules.iter().filter(|rule| rule.moves.contains(&turn)).count();
            match step {
                BrickMove::Break(_) => assert!(count <= 1, "{text}"),
                BrickMove::Remove(_) => assert_eq!(count, 1, "{text}"),
                BrickMove::Split(_, shares) => assert_eq!(count, shares.len().abs_diff(1), "{text}"),
            }
            tied += count;
        }
    }
    assert!(tied > 200, "only {tied} ties");
}

#[test]
fn the_pictures_follow_the_game() {
    for level in LEVELS {
        let mut game = Playthrough::new(Puzzle::read(&kit(), level.title, level.model).unwrap());
        let solution = walkthrough(level.model).solution;
        for (step, words) in solution.moves.into_iter().zip(solution.described) {
            assert_eq!(game.describe(&step).unwrap(), words);
            let drawn: Vec<_> = game.draw().unwrap().into_iter().flat_map(|package| package.models).collect();
            for (drawn, loose) in drawn.iter().zip(game.packages().concat()) {
                assert!(drawn.pieces.iter().map(|own| &own.piece).eq(&loose.pieces));
                let [x, y, width, height] = drawn.pieces[0].front;
                assert!(drawn.svg.contains(&format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#)));
            }
            if let BrickMove::Split(piece, shares) = &step {
                let splitter = drawn.iter().find(|model| model.pieces[0].piece.number == *piece).unwrap();
                assert_eq!(splitter.inner.as_ref().map(Vec::len), Some(shares.len()));
            }
            game.play(step).unwrap();
        }
        assert!(game.is_won() && game.draw().unwrap().iter().all(|package| package.is_pair));
        assert!(game.describe(&BrickMove::Remove(1)).is_err());
    }
}
