//! Placement games, and games that just fail to be one.

use kalmar::Engine;

use super::{Dice, agree, seeds, session};
use crate::common::Tells;

pub const KERNEL: &str = "placement kernel";
pub const REFUSED: &str = "no placement game";

/// The dice read `|` and `#`, so the rules spell them otherwise.
pub fn spelt(rules: &str) -> String {
    rules.replace('∪', "|").replace('▓', "\"#\"")
}

/// Each of the seeded rules with its positions, asked about by both engines.
fn assert_agree(count: u64, make: impl Fn(&mut Dice) -> (String, Vec<String>)) {
    let (mut proved, mut refused) = (0, 0);
    for mut dice in seeds(count) {
        let (rules, positions) = make(&mut dice);
        let values = ["good(_)", "grundy(_)", "winning(_)", "[grundy(next) for next in options(_)]"];
        let questions =
            positions.iter().flat_map(|position| values.map(|value| value.replace('_', position)));
        let (answered, plan) = agree(&spelt(&rules), &Vec::from_iter(questions));
        proved += u64::from(answered > 0 && plan.contains(KERNEL) && !plan.contains(REFUSED));
        refused += u64::from(plan.contains(REFUSED));
    }
    assert!(proved >= count / 6 && refused >= count / 10, "{proved} were proved, and {refused} refused");
}

pub fn some_of(dice: &mut Dice, count: u64) -> String {
    let items: Vec<_> = (0..count).filter(|_| dice.below(6) > 0).map(|item| item.to_string()).collect();
    format!("{{{}}}", items.join(", "))
}

pub fn random_graph(dice: &mut Dice, size: u64) -> String {
    let edges: Vec<_> =
        (0..size + 2).map(|_| [dice.below(size), dice.below(size)]).filter(|[a, b]| a != b).collect();
    match dice.below(4) {
        0 => format!("{}_graph({size})", dice.pick(&["path", "cycle"])),
        1 => format!("grid_graph(2, {})", size / 2),
        _ => format!("graph({size}, {edges:?})"),
    }
}

pub fn random_board(dice: &mut Dice, letters: &[&str]) -> String {
    let (width, height) = [(3, 3), (4, 2), (2, 4), (7, 1), (3, 2), (1, 5)][dice.below(6) as usize];
    let letters = if dice.below(3) == 0 { &letters[..1] } else { letters };
    let rows: Vec<String> = (0..height).map(|_| (0..width).map(|_| dice.pick(letters)).collect()).collect();
    format!("g(board({rows:?}))")
}

#[test]
fn sets_of_free_cells_agree_with_the_definitions() {
    let gone = [
        "{x} ∪ net[x]",
        "{x, x + #}",
        "{x}",
        "{y for y in «free|0..9» if «y >= x|(y + 1) % (x + 1) == 0|abs(x - y) <= #|y == x or y + 1 in free»}",
        "«net[x]|{x} ∪ {min(free)}|{x} ∪ (net[x] & free)»",
        "(if «x % 2 == 0|x + 1 in free|len(free) > 3» then {x} else {x} ∪ net[x])",
    ];
    let tests = [
        "",
        "",
        " if x + # «in|in|not in» free",
        " if «all|all|any»(y in free for y in net[x])",
        " if x > 0 and x - 1 in free «and|or» x + 1 in free",
        " if «net[x] - free == {}|net[x] & free == net[x]|len(net[x] & free) == len(net[x])|net[x] & free != {}»",
        " if «len(free) > 2|x < max(free)|10 // (x - 7) < 9|x != 3»",
        ", y in net[x] & free«| if x < y»",
    ];
    assert_agree(120, |dice| {
        let is_split = dice.below(3) == 0;
        let line = |dice: &mut Dice| {
            let after = format!("free - ({})", dice.pick(&gone));
            let target = match dice.below(8) {
                1..6 if is_split => format!(
                    "sum(self(part) for part in components(net, {after})«|| if len(part) > 1| if len(part) != #»)"
                ),
                6.. if is_split => format!(
                    "self({{z for z in {after} if z < x«||| + 2»}}) + self({{z for z in {after} if z > x}})"
                ),
                _ => format!("self({after})"),
            };
            let test = dice.pick(&tests);
            dice.fill(&format!("  move {target} for x in free{test}\n"))
        };
        let lines: String = (0..1 + dice.below(4) / 3).map(|_| line(dice)).collect();
        let domain = dice.fill("«|||| where 2 in free| where len(free) != 3| where 0 in free or 1 in free»");
        let rules = format!("let net = {}\ngame g(free: set){domain} {{\n{lines}}}", random_graph(dice, 8));
        (rules, (0..3).map(|_| format!("g({})", some_of(dice, 8))).collect())
    });
}

#[test]
fn sets_of_used_cells_agree_with_the_definitions() {
    let lines = [
        "move self(used ∪ {x}, other) for x in 0..<6 if x not in used«|| and x not in other»«| and net[x] & used == {}| and not any(y in used for y in net[x])| and len(net[x] & used) < 2| and net[x] & used != {}»",
        "move self(used ∪ {x, y}, other) for x in 0..<6, y in net[x] if «{x, y} & used == {}|x not in used and y not in used|x not in used|x not in used or y not in used»",
        "move self(used, other «∪|∪|xor» {x}) for x in {0..<6} - other - used«| if all(y not in other for y in net[x])| if all(y not in used for y in net[x])»",
        "move self(mark(used, x), other) for x in 0..<6 if is_open(used, x)",
        "move self(used ∪ {x - #}, other) for x in 0..<6 if x - 1 not in used",
    ];
    assert_agree(60, |dice| {
        let helpers = dice.fill("fn mark(s, x) = s ∪ {x}«| ∪ net[x]»\nfn is_open(s, x, reach = #) = all(abs(x - y) >= reach for y in s)");
        let (net, lines) = (random_graph(dice, 6), dice.lines(&lines, 2));
        let rules = format!("let net = {net}\n{helpers}\ngame g(used: set, other: set) {{\n{lines}}}");
        (rules, ["g({2}, {})", "g({}, {})", "g({0}, {4})"].map(String::from).to_vec())
    });
}

#[test]
fn boards_agree_with_the_definitions() {
    let moves = [
        ("put(b, [c, d], ▓)", "c in cells(b), d in neighbours(b, c«||, diagonal = true»)"),
        (
            "put(b, [c, d], «▓|\"x\"»)",
            "c in cells(b, \".\"), d in neighbours(b, c) if b[d] «== \".\"|== \".\"|!= \"x\"»",
        ),
        (
            "put(b, [(x, y), (x + «1|1|2», y)], ▓)",
            "(x, y) in cells(b) if b[x + «1|1|2», y] != ▓«|| and x > 0| and (x + y) % 2 == 0| and x + 2 < b.width»",
        ),
        ("put(b, [c] ++ neighbours(b, c), ▓)", "c in cells(b«|, \".\"»)"),
        ("put(b, [c] ++ p, ▓)", "c in cells(b), p in subsets(neighbours(b, c), «1|2|2»)"),
        ("put(b, [c] ++ ray(«b|board(b.width, b.height)», c, «(1, 0)|(1, 1)|(0, -1)»), ▓)", "c in cells(b)"),
        (
            "put(b, c, «\"x\"|\"x\"|\"o\"»)",
            "c in cells(b, \".\") if «all|all|any»(b[d] != «\"x\"|\"o\"» for d in «neighbours(b, c)|ray(b, c, (1, 0))»)",
        ),
        (
            "put(b, c, «\"o\"|▓»)",
            "c in cells(b, «\"x\"|\".\"»)«| if count(b[d] == \"x\" for d in neighbours(b, c)) «== 0|< 2»»",
        ),
        (
            "put(put(b, (x, y), ▓), (x, y + 1), «▓|\"o\"»)",
            "x in 0..<b.width, y in 0..<b.height if b[x, y] == \".\" and b[x, y + 1] == \".\"",
        ),
    ];
    assert_agree(150, |dice| {
        let split = dice.pick(&[
            "self(_)",
            "self(_)",
            "self(trim(_))",
            "sum(self(p) for p in regions(_«|, diagonal = true»)«|| if len(cells(p)) > «1|2»»)",
        ]);
        let line = |dice: &mut Dice| {
            let (after, clauses) = moves[dice.below(moves.len() as u64) as usize];
            dice.fill(&format!("  move {} for {clauses}\n", split.replace('_', after)))
        };
        let lines: String = (0..1 + dice.below(4) / 3).map(|_| line(dice)).collect();
        let positions =
            (0..3).map(|_| random_board(dice, &[".", ".", ".", ".", ".", ".", "#", "x"])).collect();
        (format!("game g(b: board) {{\n{lines}}}"), positions)
    });
}

#[test]
fn every_natural_spelling_of_cram_is_proved() {
    let spellings = [
        ("(b: board)", "self(put(b, [c, d], ▓)) for c in cells(b), d in neighbours(b, c)", "board(4, 3)"),
        (
            "(b: board)",
            "self(put(b, {c, d}, \"x\")) for c in cells(b, \".\"), d in neighbours(b, c) if b[d] == \".\" ",
            "board(4, 3)",
        ),
        (
            "(b: board)",
            "sum(self(p) for p in regions(put(b, [c, d], ▓))) for c in cells(b), d in neighbours(b, c)",
            "board(4, 3)",
        ),
        (
            "(b: board)",
            "self(put(b, [(x, y), (x + i, y + j)], ▓)) for (x, y) in cells(b), (i, j) in [(1, 0), (0, 1)] if b[x + i, y + j] == \".\"",
            "board(4, 3)",
        ),
        (
            "(b: board)",
            "self(put(b, [c] ++ p, ▓)) for c in cells(b), p in subsets(neighbours(b, c), 1)",
            "board(4, 3)",
        ),
        ("(s: set)", "self(s - {x, y}) for x in s, y in net[x] & s", "{0..<12}"),
        ("(s: set)", "self(s - set(e)) for e in subsets(s, 2) if e[1] in net[e[0]]", "{0..<12}"),
        ("(s: set)", "self(s - e) for e in dominoes if e & s == e", "{0..<12}"),
        ("(s: set)", "self(s xor e) for e in dominoes if all(x in s for x in e)", "{0..<12}"),
        (
            "(s: set)",
            "sum(self(p) for p in components(net, s - {x, y})) for x in s, y in s if y in net[x]",
            "{0..<12}",
        ),
        (
            "(s: set)",
            "sum(self(p) for p in components(net, {z for z in s if z not in e}) if len(p) > 1) for e in dominoes if e - s == {}",
            "{0..<12}",
        ),
        (
            "(s: set)",
            "self(s - {(x, y), c}) for (x, y) in s, c in [(x + 1, y), (x, y + 1)] if c in s",
            "{(x, y) for x in 0..3, y in 0..2}",
        ),
        (
            "(s: set)",
            "self({z for z in s if z != x and z != y}) for x in s, y in net[x] if y in s",
            "{0..<12}",
        ),
        ("(s: set)", "self(s ∪ e) for e in dominoes if e & s == {}", "{}"),
        ("(s: set)", "self(s ∪ e) for e in dominoes if len(e & s) == 0", "{}"),
        ("(w, s: set)", "self(w, s ∪ {x, y}) for x in {0..<3 * w} - s, y in net[x] - s", "4, {}"),
        ("(left: set)", "self({f for f in left if f & e == {}}) for e in left", "dominoes"),
    ];
    for (head, line, start) in spellings {
        let rules = "let net = grid_graph(4, 3)\nlet dominoes = {{x, y} for x in 0..<12, y in net[x]}";
        let mut session = session(Engine::Auto, &spelt(&format!("{rules}\ngame g{head} {{ move {line} }}")));
        assert_eq!(session.told(&format!("grundy(g({start}))")).unwrap(), "1", "{line}");
        let plan = session.plan();
        assert!(plan.contains("placement kernel: 17 moves") && !plan.contains(REFUSED), "{plan}");
    }
}

#[test]
fn a_sum_that_is_written_out_is_a_split() {
    for (step, path) in [(1, KERNEL), (5, REFUSED)] {
        let sides = "self({y for y in s if y < x - 1}) + self({y for y in s if y > x + 1})";
        let rules = format!("game g(s: set) {{ move {sides} for x in s if x + {step} in s  }}");
        let (answered, plan) = agree(&rules, &["grundy(g({0..<16}))"]);
        assert!(answered == 1 && plan.contains(path), "{plan}");
    }
}

#[test]
fn a_sweep_over_all_parts_of_a_board_agrees_with_the_definitions() {
    let rules =
        "game g(free: set) { move self(free - {x, x + k}) for x in free, k in [1, 3] if x + k in free }";
    let (answered, plan) = agree(rules, &["[grundy(g(set(s))) for s in subsets(0..8)]"]);
    assert!(answered == 1 && plan.contains("placement kernel: 14 moves"), "{plan}");
}

#[test]
fn another_compound_keeps_the_rules_from_the_kernel() {
    let questions = ["grundy(cram(3, 3) as selective)", "good(node_kayles(path_graph(7)) as conjunctive)"];
    let (answered, plan) = agree("", &questions);
    assert!(answered == 2 && !plan.contains(KERNEL), "{plan}");
}

#[test]
fn the_plan_says_what_keeps_a_game_from_the_kernel() {
    let rules = "game g(s: set) { move self(s - {x}) for x in s if x + 1 not in s }";
    let plan = agree(rules, &["grundy(g({1, 2, 3}))"]).1;
    assert!(
        plan.contains(
            "no placement game: `move self(s - {x}) for x in s if x + 1 not in s` needs an earlier move"
        ),
        "{plan}"
    );
}

#[test]
fn sums_of_placement_games_agree_with_the_definitions() {
    let rules = "game g(s: set) { move self({y for y in s if abs(x - y) > 6}) for x in s }
                 game round(n) { move self(1 - n) }";
    for mut dice in seeds(12) {
        let (a, b) = (some_of(&mut dice, 17), some_of(&mut dice, 16));
        let sum = dice.fill("g(A)« + g(A)| + g(B)| + g(B)|»« + nim(#)| + nim(#)| + round(0)|»");
        let sum = sum.replace('A', &a).replace('B', &b);
        let (answered, plan) = agree(rules, &["outcome", "grundy"].map(|value| format!("{value}({sum})")));
        assert!(answered > 0 && plan.contains(KERNEL), "{sum}\n{plan}");
    }
}

#[test]
fn a_sum_and_a_summary_keep_what_a_mirror_proves() {
    let mut session = session(Engine::Auto, "");
    let sums = "[outcome(cram(8, 9) + cram(8, 8)), outcome(2 * cram(7, 7) + nim(1)), grundy(cram(9, 9) + cram(9, 9))]";
    assert_eq!(session.told(sums).unwrap(), r#"["N", "N", 0]"#);
    assert!(session.told("cram(8, 9)").unwrap().contains("winning  x = 35, y = 36"));
}

#[test]
fn a_short_game_on_many_cells_needs_no_proof() {
    let rules = "game g(s: set) { move self(s - {0..x}) for x in s if x % 100 == 99 }";
    let (answered, plan) = agree(rules, &["grundy(g({0..<400}))"]);
    assert!(answered == 1 && !plan.contains("placement"), "{plan}");
}
