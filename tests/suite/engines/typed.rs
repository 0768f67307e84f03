//! Games over lists, sets, texts and boards, searched by typed rules.

use std::time::Duration;

use kalmar::{Cause, Engine, Session};

use super::{agree, seeds, session};
use crate::bounded::counting_clock;
use crate::common::Tells;

const VALUES: [&str; 9] = [
    "good(_)",
    "grundy(_)",
    "good(_, misere)",
    "grundy(_, misere)",
    "ks(_)",
    "ks(_, misere)",
    "suspense(_)",
    "winning(_)",
    "good(_ ^ nim(3))",
];

/// A line that only typed rules can read, lest a short list get a table.
const UNTABLED: &str = "let untabled = without(xs ++ [0], 0)";

fn questions(positions: &[&str]) -> Vec<String> {
    positions.iter().flat_map(|position| VALUES.map(|value| value.replace('_', position))).collect()
}

/// How many positions typed rules have solved, and how many they have left to the general search.
pub fn counts(plan: &str) -> (u64, u64) {
    let total = |words: &str| {
        let number =
            |(place, _)| plan[..place].rsplit(' ').next().and_then(|count: &str| count.parse::<u64>().ok());
        plan.match_indices(words).filter_map(number).sum()
    };
    (total(" positions solved"), total(" left to the general search"))
}

/// Random games under one of the heads, of which typed rules must serve most. `%` is a wall.
#[track_caller]
fn assert_agree(heads: &[&str], lines: &[&str], positions: &[&str]) -> String {
    let (mut plans, mut served, mut all) = (String::new(), 0, 0);
    for mut dice in seeds(16) {
        let head = dice.pick(heads);
        let first = if head.contains("xs") { UNTABLED } else { "" };
        let rules = format!("{head} {{ {first}\n{}}}", dice.lines(lines, 2)).replace("\"%\"", "\"#\"");
        let plan = agree(&rules, &questions(positions)).1;
        assert!(!plan.contains("no typed rules"), "{rules}\n{plan}");
        (all, served) = (all + 1, served + usize::from(counts(&plan).0 > counts(&plan).1));
        plans += &plan;
    }
    assert!(2 * served > all, "typed rules served {served} of {all} games");
    plans
}

#[test]
fn games_over_lists_agree_with_the_definitions() {
    let heads = [
        "game g(xs: list)",
        "game g(xs: list(nat))",
        "game g(xs: list(nat)) where sum(xs) != 5",
        "game g(xs: list) where all(x >= 0 for x in xs), len(xs) != 1",
        "game g(xs: list(nat)) where all(xs[i - 1] >= xs[i] for i in 1..<len(xs))",
    ];
    let lines = [
        "move self([«if j >= r then min(x, c) else x|if j == r then c else x|min(x, c + max(r - j, 0))» for (j, x) in enumerate(xs)«|| if j < r or c > 0| if x != 1»]) for (r, length) in enumerate(xs), c in 0..<length",
        "move self(xs[..<r] ++ [min(x, c) for x in xs[r..]]) for r in 0..<len(xs), c in 0..<xs[r]",
        "move self([«x - k|x - min(x, k)» for x in xs«| if x >= k| if x > k»]) for k in 1..# if any(x >= k for x in xs)",
        "move self(«reverse|list»(«sort|list»(put(xs, i, xs[i] - #)))) for i in 0..<len(xs)«|| if xs[i] > 0| if 6 // xs[i] > 1»",
        "move self(without(xs, i)) for (i, x) in enumerate(xs) if «odd(x)|x in xs[i + 1..]»",
        "move «sum(|compound(disjunctive, »self(part) for part in [xs[..<r], xs[r + «1|1|2»..]]«| if part != []») for r in 0..<len(xs)",
        "move if xs[0] == 1 then 0 else self(xs[1..]) if xs != []",
    ];
    let plans = assert_agree(&heads, &lines, &["g([3, 2, 2])", "g([5, 1])", "g([])"]);
    assert!(plans.contains("vector loop") && plans.contains("left to the general search"));
}

#[test]
fn games_over_sets_agree_with_the_definitions() {
    let heads = ["game g(s: set)", "game g(s: set(nat))", "game g(s: set(nat)) where len(s) != 2 or 0 in s"];
    let lines = [
        "move self(s - {x} | {y}) for x in s, y in «x - 2|x - 1»..<x if y not in s and y not in 20..60",
        "move self(s - {x, x - 1} | {x - 2}) for x in s if x - 1 in s and x - 2 not in s",
        "move self(s xor {x, x - #}) for x in s if «x not in 20..63|x % 61 > 3»",
        "move self(s - {x - 1, x, x + 1}) for x in s if «odd(len(s))|len(s) > 1»",
        "move sum(self(part) for part in components(path_graph(70), s - {x})) for x in s if len(s) != 3",
    ];
    assert_agree(&heads, &lines, &["g({1, 3, 4})", "g({62, 63, 65})"]);
}

#[test]
fn games_over_texts_agree_with_the_definitions() {
    let heads = [
        "game g(row: text, turn: left | right)",
        "game g(row: text, turn: text) where \"oo\" not in row[1..]",
    ];
    let lines = [
        r#"move self(row[..<i] ++ «".x"|"o."|"."» ++ row[i + 2..], «turn|"left"») for i in 0..<len(row) - 1 if row[i..i + 1] == "x.""#,
        r#"move self(put(row, i, "."), if turn == "left" then "right" else "left") for (i, a) in enumerate(row) if a == (if turn == "left" then "x" else "o")"#,
        r#"move self(row[..<i], turn) «+|v|^» self(row[i + 1..], "right") for i in 0..<len(row) if row[i] == "x"«| and len(row) > 1»"#,
        r#"move self(replace(row, «"xo"|"o"», "."), turn = turn) if "xo" in row"#,
    ];
    let single = [lines[0], lines[1], lines[3]];
    assert_agree(&heads, &single, &[r#"g("xx.ox.x", "left")"#, r#"g("x", "right")"#]);
    for operator in ["+", "v", "^"] {
        let line = lines[2].replace("«+|v|^»", operator);
        assert_agree(&heads[..1], &[&line, lines[1]], &[r#"g("xox", "left")"#]);
    }
}

#[test]
fn the_tests_of_long_loops_are_made_for_many_turns_at_once() {
    let heads = [
        "game g(row: text)",
        r#"game g(row: text) where all(c == "x" or c == "." or c == "o" for c in row)"#,
        r#"game g(row: text) where not any(row[i] == "o" and row[i + 1] == "o" for i in 0..<len(row) - 1)"#,
    ];
    let lines = [
        r#"move self(put(row, i, "«.|o»")) for i in «0|1|3»..<len(row)«| - 1| - 2» if row[i] == "x" and row[i «+ 1|- 1|+ 2»] «==|!=» ".""#,
        r#"move self(put(row, i, ".")) for i in 0..<len(row) with c = row[i], j = i + # if c == "o" and j < len(row) if row[j] == ".""#,
        r#"move self(put(row, i, ".")) for i in 0..<len(row) - 1 if row[i] == "x" and (i == 0 or row[i - 1] == "." or i > 15)"#,
        r#"move self(put(row, i, ".")) for i in 1..<len(row) with c = row[i] if c != "." and not (row[i - 1] «<|<=|>|>=» "o" or c == "o")"#,
        r#"move self(row[..<first(i for i in 0..<len(row) if row[i] != ".")]) if any(c != "." for c in row)"#,
    ];
    let plans = assert_agree(&heads, &lines, &[r#"g("..x...xo......x.xx.o..")"#, r#"g(".x..x.ox..")"#]);
    assert!(plans.contains("vector loop"));
}

#[test]
fn games_over_boards_agree_with_the_definitions() {
    let lines = [
        r#"move self(put(put(b, c, «"."|"%"»), d, b[c])) for c in cells(b), d in neighbours(b, c«|, true») if b[c] != "." and b[d] != "." and b[c] != b[d]"#,
        r#"move self(put(put(b, [(x, y), (x + dx, y + dy)], "."), (x + 2 * dx, y + 2 * dy), "x")) for (x, y) in cells(b, "x"), (dx, dy) in [(1, 0), (0, 1), (-1, 0)] if b[x + dx, y + dy] == "o" and b[x + 2 * dx, y + 2 * dy] «== "."|!= "x"»"#,
        r#"move self(«trim|»(put(b, [c] ++ ray(b, c, «(1, 0)|(0, -1)»), "%"))) for c in cells(b, "o")"#,
        r#"move self(replace(b, b[c], «"."|"%"|"x"»)) for c in cells(b, "o")"#,
        r#"move sum(self(part) for part in regions(put(b, c, "%"))) for c in cells(b, ".") if len(neighbours(b, c)) «> 1|== 1»"#,
    ];
    assert_agree(&["game g(b: board)"], &lines, &[r#"g(board("xo.|ox."))"#]);
}

#[test]
fn games_on_graphs_and_with_recursive_rules_are_typed() {
    let rules = "game g(net: list) {
      move self(without_edge(net, a, b)) for (a, b) in edges(net) if len(net[a]) + len(net[b]) > 2
      same self(canonical(net))
      same sum(self(part) for part in connected_parts(net))
    }";
    for position in ["g(wheel_graph(3))", "moore(2)([2, 1, 2, 1, 1])"] {
        let plan = agree(rules, &[format!("grundy({position})")]).1;
        assert!(matches!(counts(&plan), (5.., 0)), "{plan}");
    }
}

#[test]
fn rulesets_that_move_into_each_other_share_a_table() {
    let rules = "game red(k)(xs: list(nat), last = 0) { move blue(put(xs, i, x - k)) for (i, x) in enumerate(xs); move 0 if last > 0 }
                 game blue(xs: list(nat)) { move red(1)(xs[1..], last = xs[0]) if xs != []; move red(2)(xs) }";
    let plan = agree(rules, &questions(&["red(1)([3, 2, 4])", "blue([2, 2])"])).1;
    assert!(plan.contains("in 3 rulesets") && counts(&plan).1 == 0, "{plan}");
}

#[test]
fn a_move_into_a_game_with_a_faster_method_is_left_to_it() {
    let rules = "game g(xs: list) { move self(xs[1..]) if xs != []; move kayles(10 ** 12 + len(xs)) }";
    let mut session = session(Engine::Auto, rules);
    assert!(session.told("grundy(g([1, 2]))").is_ok());
    assert!(counts(&session.plan()) == (3, 0), "{}", session.plan());

    let others = "game odd_one(n) where odd(n) { move odd_one(n - 2); move self(n) if n == 7; move self(1 // 0) if n == 9 }
                  game pins(s: set) { move self(s - {x, x + 1}) for x in s }";
    let lines = [
        "move «kayles|nim|odd_one»(sum(xs) - «0|1|3»)",
        "move self(xs[1..]) + «nim|odd_one»(xs[0]) if xs != []",
        "move pins(set(xs))",
    ];
    for mut dice in seeds(8) {
        let own = "move self(put(xs, i, x - 1)) for (i, x) in enumerate(xs)";
        let rules =
            format!("{others}\ngame g(xs: list(nat)) {{ {UNTABLED}\n{own}\n{}}}", dice.lines(&lines, 2));
        let plan = agree(&rules, &questions(&["g([2, 1])", "g([8])", "g([9])"])).1;
        assert!(counts(&plan).0 > 0, "{rules}\n{plan}");
    }
}

#[test]
fn game_trees_and_genus_are_found_by_typed_rules() {
    for question in [
        "genus(chomp([3, 3, 2]))",
        "grundy(chomp([3, 3]) + chomp([2, 2]), misere)",
        "grundy(chomp([3, 3]) v chomp([2, 1]))",
    ] {
        let (answered, plan) = agree("", &[question]);
        assert!(answered == 1 && counts(&plan).0 > 5, "{question}\n{plan}");
    }
}

#[test]
fn vector_code_sees_each_change_in_the_loops_around_it() {
    let rules = "game g(xs: list(nat)) {
      move self([min(x, if j == r then c else y + len([z for z in xs if z > c])) for (j, x) in enumerate(xs)]) for (r, y) in enumerate(xs), c in 0..<y
      move self([x - k for x in ys]) for r in 1..<len(xs) with ys = reverse(xs[r..]) for k in 1..2
      move self([x + r - k for x in xs[..<k]] ++ [x // 2 for x in xs[k + 1..]]) for r in 0..1, k in 2..<len(xs)
    }";
    let (answered, plan) = agree(rules, &["ks(g([3, 1, 4, 2]))", "grundy(g([2, 4, 3, 3]))"]);
    assert!(answered == 2 && plan.contains("vector loops") && counts(&plan).1 == 0, "{plan}");
}

#[test]
fn same_lines_give_the_keys() {
    let games = [
        (
            "(xs: list) { move self(put(xs, i, k)) for (i, x) in enumerate(xs), k in 0..<x; SAME }",
            "same self(sort(xs))",
            "g([3, 2, 1, 2, 3])",
        ),
        (
            r#"(row: text) { move self(row[..<i] ++ "." * k ++ row[i + k..]) for k in 1..2, i in 0..len(row) - k if row[i..<i + k] == "x" * k; SAME }"#,
            r#"same self(reverse(row)); same sum(self(part) for part in split(row, "."))"#,
            r#"g("x" * 8)"#,
        ),
        (
            r##"(b: board) { move self(put(put(b, c, "#"), d, b[c])) for c in cells(b), d in neighbours(b, c) if b[c] != b[d]; SAME }"##,
            "let images = symmetries(b); same self(image) for image in images; same sum(self(part) for part in regions(b))",
            r#"g(board("xo|ox|xo"))"#,
        ),
        (
            "(s: set, t: set) { move self(s - {x}, t) for x in s if len(s) > 1; move self(s, t - {x}) for x in t if len(t) > 1; SAME }",
            "same self(t, s)",
            "g({1..4}, {1..4})",
        ),
    ];
    for (game, lines, position) in games {
        let [with, without] =
            [lines, ""].map(|lines| format!("game g{}", game.replace("; SAME", &format!("\n{lines}"))));
        agree(&with, &questions(&[position, &format!("({position} as selective)")]));
        let [few, all] =
            [with, without].map(|rules| counts(&agree(&rules, &[format!("grundy({position})")]).1));
        assert!(few.1 == 0 && 0 < few.0 && 3 * few.0 < 2 * all.0, "{game}: {few:?} against {all:?}");
    }
}

#[test]
fn a_same_line_that_is_false_far_into_the_search_is_an_error() {
    let rules = "game g(xs: list) { move self(put(xs, i, k)) for (i, x) in enumerate(xs), k in 0..<x if x != 2 or i > 0; same self(reverse(xs)) }";
    let error = session(Engine::Auto, rules).told("grundy(g([3, 3]))").unwrap_err();
    assert!(error.to_string().contains("`same` line is false"), "{error}");
}

#[test]
fn couples_take_over_where_values_are_small() {
    let rules = r#"game g(row: text) { move self(put(put(row, i, "."), i + 1, ".")) for i in 0..<len(row) - 1 if row[i..i + 1] == "xx" }"#;
    let mut session = session(Engine::Auto, rules);
    assert_eq!(
        session.told(r#"[grundy(g("x" * n)) == grundy(dawsons_kayles(n)) for n in [21, 5]]"#).unwrap(),
        "[true, true]"
    );
    assert!(session.plan().contains("couples: ") && counts(&session.plan()).0 > 0, "{}", session.plan());
}

#[test]
fn a_list_has_one_key_whether_a_move_or_a_question_gives_it() {
    let rules = "game g(xs: list) { move self(xs[1..]) if xs != [] }";
    let (list, mut session) =
        ("[16, 15, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15]", session(Engine::Auto, rules));
    assert_eq!(session.told(&format!("sum(ks(g({list}[k..])) for k in 0..14)")).unwrap(), "105");
    assert!(counts(&session.plan()) == (15, 0), "{}", session.plan());
}

#[test]
fn later_questions_may_be_larger_or_of_other_types() {
    let rules = "game g(xs: list) { move self(xs[k..]) for k in 1..min(2, len(xs)) }";
    let lists = [
        "[]",
        "[1, 2]",
        "[2 ** 40, 3]",
        "[-1] * 30",
        "[2 ** 62..2 ** 62 + 99]",
        "[\"x\", \"yz\"]",
        "[{1}, {}, {99}]",
    ];
    let plan = agree(rules, &lists.map(|list| format!("grundy(g({list}))"))).1;
    assert!(counts(&plan) == (4, 0), "{plan}");
    let misfits = ["[1/2, 1, 2]", "[1, \"x\", 2]", "[2 ** 62..2 ** 62 + 200]"];
    let plan = agree(
        rules,
        &["[0]"].iter().chain(&misfits).map(|list| format!("ks(g({list}))")).collect::<Vec<_>>(),
    )
    .1;
    assert!(plan.contains("typed rules"), "{plan}");
}

#[test]
fn a_failure_deep_in_the_search_is_found_once() {
    for last in
        ["self([1/2], 0) if n == 0 and xs == [1]", "self(xs, 0) if n == 0", "self([1 // n], 0) if n == 0"]
    {
        let rules = format!("game g(xs: list, n) {{ move self(xs, n - 1); move {last} }}");
        let plan = agree(&rules, &["ks(g([1], 2000))", "grundy(g([1], 2000))"]).1;
        assert!(counts(&plan).1 <= 4002 || plan.contains("no typed rules"), "{plan}");
    }
}

#[test]
fn a_game_full_of_cycles_is_seldom_tried_until_that_pays() {
    let rules = "game g(n, on: bool, xs: list) { let untabled = without([n, 0], 0); move self(n, on, xs) if on; move self(n - 1, on, xs) if not on }";
    let (answered, plan) =
        agree(rules, &["tally(outcome(g(n, true, [])) for n in 0..2000)", "ks(g(3000, false, []))"]);
    assert!(answered == 2 && matches!(counts(&plan), (2900.., ..1100)), "{plan}");
}

#[test]
fn an_outcome_does_not_list_all_the_options() {
    let rules = "game g(n, on: bool) { let untabled = without([n, 0], 0); move self(k, on) for k in 0..<n }";
    let mut session = Session::builder().clock(counting_clock()).timeout(Duration::from_secs(1)).build();
    session.run("rules", rules).unwrap();
    assert_eq!(session.told("(good(g(0, true)), good(g(10 ** 15, true)))").unwrap(), "[true, false]");
    assert!(counts(&session.plan()) == (2, 0), "{}", session.plan());
}

#[test]
fn a_limit_stops_the_search_and_keeps_what_it_found() {
    let rules = "game g(xs: list) { move self(without(xs ++ [xs[0] + 1], 0)) if xs[0] != 9 }";
    let mut session = Session::builder().clock(counting_clock()).timeout(Duration::from_secs(2)).build();
    session.run("rules", rules).unwrap();
    for _ in 0..2 {
        let error = session.told("grundy(g([10]))").unwrap_err();
        assert!(
            error.cause() == Cause::Limit
                && error.to_string().contains("the search was at g([10]) → g([11])"),
            "{error}"
        );
    }
    assert_eq!(session.told("ks(g([0]))").unwrap(), "9");
    assert!(counts(&session.plan()) == (10, 0), "{}", session.plan());
}

#[test]
fn the_table_answers_later_questions_until_the_game_is_redefined() {
    let mut session = session(
        Engine::Auto,
        "fn less(x) = x - 1\ngame g(xs: list(nat)) { move self(put(xs, i, less(x))) with untabled = without(xs, 0) for (i, x) in enumerate(xs) }",
    );
    session.told("grundy(g([3, 3]))").unwrap();
    session.told("([grundy(g([a, b])) for a in 0..3, b in 0..3], winning(g([3, 2])))").unwrap();
    assert!(counts(&session.plan()) == (16, 0), "{}", session.plan());
    session.run("rules", "fn less(x) = x - 2").unwrap();
    assert_eq!(session.told("ks(g([3, 3]))").unwrap(), "2");
    assert!(counts(&session.plan()) == (4, 0), "{}", session.plan());
}

#[test]
fn the_plan_says_why_rules_are_not_typed() {
    let reasons = [
        (
            "self(xs[1..]) if xs != [] and good(self(xs[1..]))",
            "`good(self(xs[1..]))` asks for the value of a position",
        ),
        ("self(rest(xs)) if xs != []", "`{0: xs}` depends on the position, and has no typed code"),
        ("self([xs]) if len(xs) == 2", "gives a parameter values of no one type"),
    ];
    for (line, reason) in reasons {
        let rules = format!("fn rest(xs) = {{0: xs}}[0][1..]\ngame g(xs: list) {{ move {line} }}");
        let plan = agree(&rules, &["grundy(g([1, 2]))"]).1;
        assert!(plan.contains("no typed rules: ") && plan.contains(reason), "{plan}");
    }
    let plan = agree("game g(xs: list) { move self(xs[1..]) if len(xs) > 1 }", &["grundy(g([1, 1/2]))"]).1;
    assert!(plan.contains("no typed rules: the position"), "{plan}");
}
