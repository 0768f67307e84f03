//! Output never depends on the number of threads.

use kalmar::Session;

use super::kernels::{CUT_LINES, PLANE, PLANE_LINES, game};
use super::seeds;

/// Asserts that one thread and several give the same, and returns whether the plans differ, as only the threads' work can make them.
fn threads_agree(rules: &str, question: &str) -> bool {
    let [alone, together] = [1, 4].map(|threads| {
        let mut session = Session::builder().threads(threads).build();
        session.run("rules", rules).unwrap();
        (session.eval(question).map_err(|diagnostic| diagnostic.to_string()), session.plan())
    });
    assert!(alone.0 == together.0, "{rules}\n{question}");
    alone.1 != together.1
}

#[test]
fn fronts_give_what_one_thread_does() {
    let mut shared = 0;
    for mut dice in seeds(10) {
        let (operator, value) = [("+", "grundy"), ("v", "ks"), ("^", "ks")][dice.below(3) as usize];
        let rules =
            game(&mut dice, &PLANE[..6], &[&CUT_LINES[..2], &CUT_LINES[..3], &PLANE_LINES[8..]], operator);
        let range = dice.pick(&["n in 0..250, m in 0..600", "m in 600..0 by -1, n in 0..200"]);
        shared += usize::from(threads_agree(&rules, &format!("sum({value}(g(n, m)) * (n + 1) for {range})")));
    }
    assert!(shared > 0);
    // These values outgrow the narrow table within a front.
    assert!(threads_agree("", "sum(ks(lego(s)(a, b)) for a in 1..500, b in 1..a)"));
}

#[test]
fn a_sweep_over_a_family_gives_what_one_thread_does() {
    let rules = "game g(p)(n) { move self(n - k * k - p) for k in 1..isqrt(n) if 7 // (p - 40) != 9 }";
    threads_agree(rules, "[sum(grundy(g(p)(n)) for n in 0..3000) for p in 1..39]");
    threads_agree(rules, "[sum(grundy(g(p)(n)) for n in 0..3000) for p in 1..50]");
    threads_agree(
        "",
        r#"[period(octal("0.1" ++ text(j) ++ text(k)), limit = 3000).found for j in 0..7, k in 0..7]"#,
    );
}
