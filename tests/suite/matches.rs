//! A game played step by step.

use std::collections::BTreeSet;

use kalmar::{Cause, Data, Drawing, Outcome, Piece, Play, Seat, Session, Shift};

fn session() -> Session {
    let mut session = Session::builder().build();
    session
        .run("take.kal", "game take(n) {\n  move self(n - k) for k in 1..2\n  move self(0) if n == 5\n}")
        .unwrap();
    session
}

#[test]
fn the_moves_lead_to_just_the_options() {
    let mut session = session();
    for kind in ["disjunctive", "diminished", "conjunctive", "continued", "selective", "shortened"] {
        for pieces in
            ["take(3), take(3), kayles(3)", "take(0), take(2)", "take(2) + take(1), take(2) ^ nim(2)"]
        {
            let position = format!("compound({kind}, [{pieces}])");
            let options = session.eval(&format!("options({position})")).unwrap();
            let Data::List(options) = options.data() else { panic!() };
            let options: BTreeSet<_> = options.map(|option| option.to_string()).collect();
            let moves = session.play(&position, Play::Normal).unwrap().moves().unwrap();
            assert!(
                moves.len() == options.len() && moves.iter().all(|ply| !ply.acts.is_empty()),
                "{position}"
            );
            assert_eq!(moves.into_iter().map(|ply| ply.option).collect::<BTreeSet<_>>(), options);
        }
    }
}

#[test]
fn a_move_names_its_lines_and_variables() {
    let mut session = session();
    let moves = session.play("take(5) ^ take(1)", Play::Normal).unwrap().moves().unwrap();
    let acts = &moves.last().unwrap().acts;
    let told: Vec<_> = acts.iter().map(|act| (&*act.from, &*act.to, act.line, act.variables.len())).collect();
    assert_eq!(told, [("take(1)", "take(0)", 2, 1), ("take(5)", "take(0)", 3, 0)]);
    assert_eq!((&*acts[1].file, &*acts[1].rule), ("take.kal", "move self(0) if n == 5"));
}

#[test]
fn the_opponent_wins_what_can_be_won() {
    let mut session = session();
    for (play, outcome, winner) in
        [(Play::Normal, Outcome::Good, Seat::Second), (Play::Misere, Outcome::Bad, Seat::First)]
    {
        let mut game = session.play("take(3)", play).unwrap();
        assert_eq!((game.outcome().unwrap(), game.winner().unwrap()), (outcome, None));
        while game.reply().unwrap().is_some() {}
        assert_eq!((game.winner().unwrap(), game.history().unwrap().len()), (Some(winner), 3));
        assert!(!game.undo() && game.hint().unwrap().is_none());
    }
}

#[test]
fn a_move_from_elsewhere_is_refused() {
    let mut session = session();
    let foreign = session.play("take(4)", Play::Normal).unwrap().moves().unwrap().remove(0);
    let mut game = session.play("take(4)", Play::Normal).unwrap();
    assert!(game.make(&foreign).is_err());
    let own = game.moves().unwrap().remove(0);
    game.make(&own).unwrap();
    assert!(game.make(&own).is_err());
    assert_eq!(game.history().unwrap(), ["take(4)", "take(3)"]);
    for source in ["3", "let n = 1", "take("] {
        assert_eq!(
            session.play(source, Play::Normal).err().map(|refusal| refusal.cause()),
            Some(Cause::Error)
        );
    }
}

#[test]
fn a_position_may_be_typed_in_short() {
    let is_named = |typed: &str, position: &str| {
        let mut lines = vec![typed.to_owned()];
        let builder = Session::builder().input(move |_| lines.pop());
        let source =
            format!("game é(n) {{ move self(n - 1) }}; game start(n) {{ move {position} }}; play(start(0))");
        crate::common::Transcript::new(builder).run(&source).all.contains("You play")
    };
    assert!(is_named("7+3", "grundys(3) + grundys(7)"));
    assert!(is_named("(2,1)v(1, 1)", "lego(s)(1, 1) v lego(s)(2, 1)"));
    assert!(is_named("2, 5", "wythoff(2, 5)"));
    assert!(is_named("kayles(2) v 3", "(kayles(2) v kayles(3)) as selective"));
    assert!(is_named("e\u{301}(2)", "é(2)"));
    assert!(!is_named("5, 2", "wythoff(2, 5)"));
    assert!(!is_named("3 + 3", "nim(3) + nim(7)"));
    assert!(!is_named("(3)", "nim(3) + nim(7)"));
    assert!(!is_named("kayles(3)", "nim(3)"));
}

fn shift(path: &[usize], to: &str) -> Shift {
    Shift { path: path.to_vec(), to: to.to_owned() }
}

/// Each way to move in some of the piece's leaves, whether the rules allow it or not.
fn turns(session: &mut Session, piece: &Piece, path: &[usize]) -> Vec<Vec<Shift>> {
    let mut all = vec![vec![]];
    if piece.compound.is_none() {
        let choices = session.resume(&piece.source, Play::Normal, &[]).unwrap().choices(100).unwrap();
        all.extend(choices.moves.iter().map(|own| vec![shift(path, &own.to.source)]));
    }
    for (at, part) in piece.parts.iter().enumerate() {
        let own = turns(session, part, &[path, &[at]].concat());
        all =
            all.iter().flat_map(|so_far| own.iter().map(move |next| [&so_far[..], next].concat())).collect();
    }
    all
}

#[test]
fn turns_given_piece_by_piece_reach_just_the_options_and_advice_is_a_good_one() {
    let mut session = session();
    for kind in ["disjunctive", "diminished", "conjunctive", "continued", "selective", "shortened"] {
        for pieces in ["take(2), take(2), kayles(3)", "take(0), take(2)", "nim(2) + nim(1), nim(2) ^ nim(1)"]
        {
            for play in [Play::Normal, Play::Misere] {
                let start = format!("compound({kind}, [{pieces}])");
                let mut game = session.resume(&start, play, &[]).unwrap();
                let options: BTreeSet<_> = game.moves().unwrap().into_iter().map(|ply| ply.option).collect();
                let (piece, advice) = (game.piece().unwrap(), game.advice().unwrap());
                assert_eq!(advice.is_empty(), options.is_empty(), "{start}");
                if game.outcome().unwrap() == Outcome::Bad && !advice.is_empty() {
                    let mut after = session.resume(&start, play, &[advice]).unwrap();
                    assert_eq!(after.values().unwrap().outcome, Some(Outcome::Good), "{start}");
                }
                let turns = turns(&mut session, &piece, &[]);
                let reached = |turn| session.resume(&start, play, &[turn]).ok()?.position().ok();
                assert_eq!(BTreeSet::from_iter(turns.into_iter().filter_map(reached)), options, "{start}");
            }
        }
    }
}

#[test]
fn a_turn_that_the_rules_do_not_allow_is_refused() {
    let mut session = session();
    for (turn, words) in [
        (vec![shift(&[1], "take(1)")], "no move from take(4) to take(1)"),
        (vec![shift(&[0], "take(2)"), shift(&[1], "take(3)")], "in one component"),
        (vec![shift(&[2], "take(2)")], "must name parts"),
        (vec![shift(&[0, 0], "take(2)")], "must name parts"),
        (vec![shift(&[0], "take(2)"), shift(&[0], "take(1)")], "must name parts"),
        (vec![], "in one component"),
    ] {
        let refusal = session.resume("take(3) + take(4)", Play::Normal, &[turn]).err().unwrap();
        assert!(refusal.message().contains(words), "{refusal}");
    }
}

#[test]
fn huge_heaps_and_many_copies_are_played_without_listing_them() {
    let mut session = Session::builder().max_memory(200 << 20).build();
    let choices = session.resume("nim(10 ** 20)", Play::Normal, &[]).unwrap().choices(5).unwrap();
    assert_eq!((choices.moves.len(), choices.is_cut), (5, true));
    for start in ["nim(10 ** 20, 10 ** 19)", "10 ** 9 * nim(3) + nim(2)"] {
        let advice = session.resume(start, Play::Normal, &[]).unwrap().advice().unwrap();
        assert_eq!(advice[0].path.len(), 1);
        let values = session.resume(start, Play::Normal, &[advice]).unwrap().values().unwrap();
        assert_eq!(values.grundy.as_deref(), Some("0"));
    }
}

#[test]
fn a_piece_has_its_arguments_and_its_picture() {
    let piece = session().resume("chomp([2, 1])", Play::Normal, &[]).unwrap().piece().unwrap();
    assert_eq!(piece.drawing, Some(Drawing::Board(vec!["xo".into(), "o ".into()])));
    let (name, value) = &piece.arguments[0];
    assert_eq!((&**name, &*value.data().to_string()), ("rows", "[2, 1]"));
}
