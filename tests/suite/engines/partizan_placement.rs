//! Placement games whose moves have players.

use kalmar::Engine;

use super::placement::{KERNEL, REFUSED, random_board, random_graph, some_of, spelt};
use super::{Dice, agree, seeds, session};
use crate::common::Tells;

const PLAYERS: [&str; 5] = ["left ", "right ", "left ", "right ", ""];

/// The outcomes come first, or they would only look the values up.
fn assert_agree(count: u64, make: impl Fn(&mut Dice) -> (String, Vec<String>)) {
    let mut proved = 0;
    for mut dice in seeds(count) {
        let (rules, positions) = make(&mut dice);
        let values = ["outcome(_)", "winning(_, right)", "value(_)", "value(-_)", "outcome(_, misere)"];
        let questions =
            positions.iter().flat_map(|position| values.map(|value| value.replace('_', position)));
        let (answered, plan) = agree(&spelt(&rules), &Vec::from_iter(questions));
        proved += u64::from(answered > 0 && plan.contains(KERNEL) && !plan.contains(REFUSED));
    }
    assert!(proved >= count / 3, "{proved} were proved");
}

/// Two or three of the lines: one for Left, one for Right, and perhaps one more.
fn lines(dice: &mut Dice, line: impl Fn(&mut Dice) -> String) -> String {
    let players = ["left ", "right ", dice.pick(&PLAYERS)];
    let players = &players[..2 + dice.below(2) as usize];
    players.iter().map(|player| format!("  {player}move {}\n", line(dice))).collect()
}

#[test]
fn sets_agree_with_the_definitions() {
    let line = |dice: &mut Dice| {
        let template = dice.pick(&[
            "self(a - {x} - «net[x]|{}|{x + #}», b - «{x}|net[x]|{}») for x in a",
            "self(a - «{x}|net[x]|{}», b - {x} - «net[x]|{}|{x..9}») for x in b",
            "self(a - {x, y}, b«| - {x}») for x in a, y in net[x] & a«| if x in b»",
            "self(a - {x}, b - {x}) for x in a & b«|| if x + 1 not in a»",
        ]);
        dice.fill(template)
    };
    assert_agree(60, |dice| {
        let rules = format!(
            "let net = {}\ngame g(a: set, b: set) {{\n{}}}",
            random_graph(dice, 6),
            lines(dice, line)
        );
        (rules, (0..2).map(|_| format!("g({}, {})", some_of(dice, 6), some_of(dice, 6))).collect())
    });
}

#[test]
fn boards_agree_with_the_definitions() {
    let moves = [
        ("put(b, [(x, y), (x, y + 1)], ▓)", "(x, y) in cells(b, \".\") if b[x, y + 1] == \".\""),
        ("put(b, [(x, y), (x + 1, y)], ▓)", "(x, y) in cells(b, \".\") if b[x + 1, y] == \".\""),
        ("put(b, [c] ++ neighbours(b, c), ▓)", "c in cells(b, \".\")"),
        (
            "put(b, c, «\"x\"|\"o\"»)",
            "c in cells(b, \".\") if all(b[d] != «\"x\"|\"o\"» for d in neighbours(b, c))",
        ),
    ];
    assert_agree(50, |dice| {
        let split = dice.pick(&["self(_)", "self(_)", "self(_)", "sum(self(p) for p in regions(_))"]);
        let line = |dice: &mut Dice| {
            let (after, clauses) = moves[dice.below(moves.len() as u64) as usize];
            dice.fill(&format!("{} for {clauses}", split.replace('_', after)))
        };
        let rules = format!("game g(b: board) {{\n{}}}", lines(dice, line));
        (rules, (0..2).map(|_| random_board(dice, &[".", ".", ".", ".", "#", "x"])).collect())
    });
}

/// Dense graphs end soon, so the plain engine can follow the kernel into each width of frame and of key.
#[test]
fn large_graphs_of_moves_agree_with_the_definitions() {
    for (seed, (size, spared)) in (0..).zip([(18, 70), (30, 45), (66, 14), (130, 5), (250, 2)]) {
        for is_directed in [false, true] {
            let (dice, mut spares) = (&mut Dice(seed), vec![vec![]; size]);
            for (a, b) in (0..size).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let is_spared = dice.below(100) < spared;
                spares[a].extend(is_spared.then_some(b));
                spares[b]
                    .extend((if is_directed { dice.below(100) < spared } else { is_spared }).then_some(a));
            }
            let rules = format!(
                "let spares = [set(s) for s in {spares:?}]
                 game g(s: set) {{
                   left move self(s & spares[x]) for x in s if x % 2 == 0
                   right move self(s & spares[x]) for x in s if x % 2 == 1 or x % 16 == 0
                 }}"
            );
            let start = format!("g({{0..<{size}}})");
            let (answered, plan) =
                agree(&rules, &["outcome", "value"].map(|value| format!("{value}({start})")));
            assert!(answered == 2 && plan.contains(KERNEL), "{plan}");
        }
    }
}

#[test]
fn an_outcome_agrees_with_the_value_and_needs_fewer_positions() {
    let searched = |question: &str| {
        let mut session = session(Engine::Auto, "");
        let (answer, plan) = (session.told(question).unwrap(), session.plan());
        let count = plan
            .split(" positions searched")
            .next()
            .and_then(|head| head.rsplit(' ').next()?.parse::<u64>().ok());
        (answer, count.unwrap_or_else(|| panic!("{plan}")))
    };
    let mut totals = [0, 0];
    for position in [
        "domineering(board(5, 4))",
        "domineering(board(6, 3))",
        "domineering(board(11, 2))",
        "col(grid_graph(4, 3))",
        "snort(cycle_graph(11))",
        "snort(grid_graph(4, 3))",
    ] {
        let [direct, by_value] =
            ["outcome(_)", "outcome(value(_))"].map(|question| searched(&question.replace('_', position)));
        assert_eq!(direct.0, by_value.0, "{position}");
        totals = [totals[0] + direct.1, totals[1] + by_value.1];
    }
    assert!(totals[0] < totals[1], "{totals:?}");
}

#[test]
fn a_part_with_the_players_swapped_is_not_searched_again() {
    let mut session = session(Engine::Auto, "");
    assert_eq!(session.told("value(domineering(board(6, 3)))").unwrap(), "{-1 | -7/2}");
    let before = session.plan();
    assert_eq!(session.told("value(domineering(board(3, 6)))").unwrap(), "{7/2 | 1}");
    assert!(before.contains(KERNEL) && session.plan() == before, "{before}\n{}", session.plan());
}

#[test]
fn an_impartial_value_is_refused_even_after_the_proof() {
    let mut session = session(Engine::Auto, "let g = domineering(board(4, 4))\nlet x = value(g)");
    for question in ["grundy(g)", "grundy(g + g)", "grundy(2 * g + nim(1))"] {
        assert!(
            session.told(question).is_err_and(|error| error.to_string().contains("partizan")),
            "{question}"
        );
    }
    assert_eq!(
        session.told("outcome(domineering(board(6, 2)) + domineering(board(6, 2)) + 1)").unwrap(),
        "\"L\""
    );
}

#[test]
fn a_long_row_agrees_with_its_stretches() {
    // A stretch of Col on a path, with the player whom a coloured neighbour bars from each of its ends.
    let line = |player: &str, own: u8| {
        format!(
            "{player} move self(i, k, a, {own}) + self(k + 1, j, {own}, b) for k in i..<j
               if k in {player}s and (k, a) != (i, {own}) and (k, b) != (j - 1, {own})"
        )
    };
    for mut dice in seeds(3) {
        let size = 44 + dice.below(8);
        let closed: Vec<_> = (0..size).map(|x| if x % 2 == 0 { dice.below(5) } else { 2 }).collect();
        let [lefts, rights] = [0, 1].map(|own| Vec::from_iter((0..size).filter(|&x| closed[x] != own)));
        let rules = format!(
            "let lefts = set({lefts:?})\nlet rights = set({rights:?})
             game stretch(i, j, a, b) {{\n{}\n{}\n}}",
            line("left", 1),
            line("right", 2)
        );
        let mut session = session(Engine::Auto, &rules);
        for question in ["outcome(_)", "value(_)"] {
            let [row, stretch] =
                [format!("col_on(path_graph({size}))(lefts, rights)"), format!("stretch(0, {size}, 0, 0)")]
                    .map(|position| session.told(&question.replace('_', &position)).unwrap());
            assert_eq!(row, stretch, "{rules}");
        }
        assert!(session.plan().contains(KERNEL));
    }
}
