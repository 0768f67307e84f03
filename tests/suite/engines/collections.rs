//! Games over lists and sets, whose moves are made and looked up in batches.

use kalmar::Engine;

use super::{agree, seeds, session};

const VALUES: [&str; 4] = ["grundy(_)", "good(_)", "winning(_)", "options(_)"];

fn questions(positions: &[&str]) -> Vec<String> {
    positions.iter().flat_map(|position| VALUES.map(|value| value.replace('_', position))).collect()
}

#[test]
fn short_lists_agree_with_the_definitions() {
    let lines = [
        "move self([«if j >= r then min(x, c) else x|if j == r then c else x|if j <= r and not x < c then c else x|min(x, c + max(r - j, 0))» for (j, x) in enumerate(xs)«|| if j < r or c > 0| if x != 1»]) for (r, length) in enumerate(xs), c in 0..<length",
        "move self([«x - k|max(x - k, 0)|x - min(x, k)» for x in xs«| if x >= k| if x > k»]) for k in 1..# if all(x >= k for x in xs) and xs != []",
        "move self([xs[j] - «1|#» for j in 0..<len(xs) if j != r and xs[j] > 3]) for r in 0..<len(xs)",
        "move sum(self(part) for part in [xs[..<r], xs[r + «1|1|2»..]]«| if part != []») for r in 0..<len(xs)",
    ];
    let mut answered = 0;
    for mut dice in seeds(60) {
        let domain = dice.pick(&["", "", " where sum(xs) != 5", " where len(xs) != 1"]);
        let rules = format!("game g(xs: list){domain} {{\n{}}}", dice.lines(&lines, 2));
        answered += agree(&rules, &questions(&["g([3, 2, 2])", "g([1, 5])"])).0;
    }
    assert!(answered > 0);

    // Items and lengths past what fits in the lanes, or in one word.
    let lower = "fn lower(xs, k) = [if j > 0 then x - k else max(x, k) + x for (j, x) in enumerate(xs)]";
    let lists = "[lower([top] * size, k) for top in [0, 15, 255, 1001, 40_000, 2 ** 40], size in 0..18, k in [-1, 1, 999, 2 ** 15]]";
    assert_eq!(agree(lower, &[lists]).0, 1);
}

#[test]
fn sums_of_parts_agree_with_the_definitions() {
    let lines = [
        "move sum(self(part) for part in components(net, free - «net[x] - {x}|{x}|{x, x + #}»)«|| if len(part) > 1») for x in free«|| if x != #»",
        "move sum([self(part) for part in components(net, free - {x, y})]) for x in free, y in net[x] & free",
        "move self(free - {x}) for x in free if «odd(x)|len(free) > 3»",
    ];
    let mut answered = 0;
    for mut dice in seeds(40) {
        let net = dice.pick(&["grid_graph(2, 3)", "cycle_graph(6)", "path_graph(6)"]);
        let domain = dice.pick(&["", "", " where len(free) != 2", " where 0 not in free or 1 in free"]);
        let rules = format!("let net = {net}\ngame g(free: set){domain} {{\n{}}}", dice.lines(&lines, 2));
        answered += agree(&rules, &questions(&["g({0..5})", "(g({0..4}) as conjunctive)"])).0;
    }
    assert!(answered > 0);
}

#[test]
fn an_error_names_its_own_move() {
    let rules = "game g(xs: list) where 10 // (sum(xs) - 3) != 99 { move self([k]) for k in 0..<xs[0] }";
    let diagnostic = session(Engine::Auto, rules).eval("grundy(g([50]))").unwrap_err().to_string();
    assert!(diagnostic.contains("with k = 3"), "{diagnostic}");
}
