//! Each kind of table, read back, continued, stopped and damaged.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use kalmar::{Engine, Source};

use super::shelf::{HEAPS, Run, Shelf, uncached};
use crate::common::{ROOT, Tells, Transcript, files_under, has_extension};
use crate::dice::Dice;

const SQUARES: &str = "game g(n) { move self(n - k * k) for k in 1..isqrt(n) }";
const CUT: &str = "game g(a, b) {
  move self(x, b) + self(a - x, b) for x in 1..<a if x != a - x
  move self(a, y) + self(a, b - y) for y in 1..<b if y != b - y
}";
/// A placement game with one-way kills, whose large parts are known as subsets of a graph.
const ONE_WAY: &str = "game g(free: set) { move self(free - {x, (x * x + 1) % 24, (5 * x + 2) % 24, (x + 7) % 24}) for x in free }";
const PEGS: &str = r#"game g(row: text) {
  move self(row[..<i] ++ after ++ row[i + 3..]) for i in 0..<len(row) - 2,
    (before, after) in [("oo.", "..o"), (".oo", "o..")] if row[i..i + 2] == before
}"#;

/// The second question needs more than the first. `method` is what the plan must name.
fn goes_on(rules: &str, [short, long]: [&str; 2], method: &str) {
    let shelf = Shelf::default();
    let first = shelf.run(rules, short);
    assert!(first.read == 0 && first.written > 0 && first.plan.contains(method), "{first:#?}");
    let again = shelf.run(rules, short);
    assert!(again.answer == first.answer && again.read > 0 && again.written == 0, "{first:#?} {again:#?}");
    let (longer, answer) = (Run::of(shelf.builder().threads(2), rules, long), uncached(rules, long));
    assert!(longer.answer == answer && longer.read > 0, "{answer} {longer:#?}");
    let last = shelf.run(rules, long);
    assert!(last.answer == answer && last.read > first.written / 2 && last.written == 0, "{last:#?}");
}

/// Questions whose answers depend on every value in a range, and on its place.
fn checksums(value: &str, clauses: &str, sizes: [u32; 2]) -> [String; 2] {
    sizes.map(|size| format!("sum({value} {})", clauses.replace('N', &size.to_string())))
}

fn sweep_goes_on(rules: &str, value: &str, clauses: &str, sizes: [u32; 2], method: &str) {
    let [short, long] = checksums(value, clauses, sizes);
    goes_on(rules, [&short, &long], method)
}

#[test]
fn heaps_go_on() {
    sweep_goes_on(HEAPS, "n * grundy(g(n))", "for n in 0..N", [3000, 4500], "one move at a time");
}

#[test]
fn every_measure_goes_on() {
    let shelf = Shelf::default();
    for measure in ["ord(outcome", "(grundy", "(ks", "(suspense"] {
        for play in ["normal", "misere"] {
            let question = format!("[{measure}(g(n), {play})) for n in 0..2500]");
            let [first, again] = [(); 2].map(|()| shelf.run(HEAPS, &question));
            assert!(first.read == 0 && again.read > 0 && again.answer == first.answer, "{again:#?}");
        }
    }
    assert_eq!(shelf.files().len(), 8);
}

#[test]
fn wide_cells_go_on() {
    let rules = "game g(n) { move self(n - 1) }";
    sweep_goes_on(rules, "ks(g(n))", "for n in 0..N by 5", [270_000, 280_000], "a table of");
}

#[test]
fn rays_go_on() {
    let questions = [
        "[grundy(wythoff(600, b)) for b in 450..0 by -1]",
        "[grundy(wythoff(a, 500)) for a in 620..0 by -1]",
    ];
    goes_on("", questions, "ray kernel");
}

#[test]
fn marked_outcomes_go_on() {
    let [short, long] = [900_000, 1_000_000].map(|top| format!("sum(n for n in 0..{top} if good(g(n)))"));
    goes_on(SQUARES, [&short, &long], "marked outward");
    survives_stops(SQUARES, "count(good(g(n)) for n in 0..2_000_000 by 35)");
}

#[test]
fn marked_rows_go_on() {
    let cuts =
        |top| format!("sum(a * b for a in 1..{top}, b in 1..250 if good(lego(m, h<=2)(a, b), misere))");
    let shelf = Shelf::default();
    shelf.run("", &cuts(240));
    let (longer, answer) = (shelf.run("", &cuts(320)), uncached("", &cuts(320)));
    assert!(longer.answer == answer && longer.read > 50_000, "{answer} {longer:#?}");
}

#[test]
fn damaged_marks_are_computed_again() {
    survives_damage(SQUARES, "sum(n for n in 0..1_000_000 by 7 if good(g(n)))");
}

#[test]
fn blocks_go_on() {
    let (value, clauses) = ("(a + 3 * b) * grundy(g(a, b))", "for a in 1..N, b in 1..N");
    sweep_goes_on(CUT, value, clauses, [280, 300], "a table of");
}

#[test]
fn six_parameters_go_on() {
    let rules = "game g(a, b, c, d, e, f) {
      move self(a - 1, b, c - k, d, e, f) for k in 0..1
      move self(a, b - 1, c, d - k, e, f) for k in 0..1
      move self(a, b, c, d, e - 1, f * k * 2 ** 40 // (9 * 2 ** 40 + 1)) for k in 0..9
      move self(a, b, c - 1, d, e, f)
      move self(a, b, c, d - 1, e, f - 2)
    }";
    let clauses = "for a in 0..1, b in 0..2, c in 0..N, d in 0..2, e in 0..3, f in 0..40";
    sweep_goes_on(rules, "(a + c + f) * grundy(g(a, b, c, d, e, f))", clauses, [3, 4], "a table of");
}

#[test]
fn gaps_and_errors_stay_what_they_were() {
    let rules = "game g(n) where n % 10 != 3 {
      move self(2 * (n * k * 2 ** 39 // (61 * 2 ** 40 + 1))) for k in 1..60 if n > 0
      move self(n - 2) if 1 // (n - 2001) > 0
    }";
    let questions = ["[grundy(g(n)) for n in 0..4200 by 2]", "(grundy(g(4500)), grundy(g(2001)))"];
    assert!(uncached(rules, questions[1]).contains("zero"));
    goes_on(rules, questions, "left to the search");
}

#[test]
fn a_period_goes_on() {
    goes_on(HEAPS, ["period(g, 3000)", "period(g, 4500)"], "a table of");
}

#[test]
fn typed_rules_go_on() {
    goes_on("", ["grundy(chomp([7] * 7))", "grundy(chomp([8] * 7))"], "typed rules");
}

#[test]
fn letters_may_be_met_in_another_order() {
    let questions =
        [r#"ks(g("oo.ooo.oo.oooo.oo.oo.oo"))"#, r#"(ks(g(".oo")), ks(g("oo.ooo.oo.oooo.oo.oo.oo")))"#];
    goes_on(PEGS, questions, "typed rules");
}

#[test]
fn couples_go_on() {
    let question = r#"grundy(g("oo.ooo.oo.oooo.oo.oo.ooo"))"#;
    goes_on(PEGS, [question, &format!(r#"({question}, outcome(g("oo.ooo..o.oooo.oo.oo.ooo")))"#)], "couples");
}

#[test]
fn the_placement_kernel_goes_on() {
    let questions = ["grundy(cram(3, 9))", "[grundy(g) for g in [cram(3, 9), last(options(cram(3, 9)))]]"];
    goes_on("", questions, "placement kernel");
}

#[test]
fn subsets_of_a_graph_go_on() {
    goes_on(
        ONE_WAY,
        ["grundy(g({0..<23}))", "[grundy(g({0..<23} - {x})) for x in 0..1]"],
        "placement kernel",
    );
}

/// A form is known by a number that depends on the forms made before it.
#[test]
fn no_form_passes_from_one_run_to_another() {
    let others = "let others = [{k + ↑ | -k + star(j)} for k in 1..9, j in 1..9]";
    for (position, method) in [
        (r#"toads_and_frogs("tt.tt..f.fff")"#, "typed rules"),
        ("domineering(board(4, 5))", "placement kernel"),
    ] {
        let (shelf, question) = (Shelf::default(), format!("[value(p) for p in options({position}, left)]"));
        let [first, second] = ["", others].map(|rules| shelf.run(rules, &question));
        assert!(first.answer.contains('|') && first.plan.contains(method), "{first:#?}");
        assert!(second.answer == first.answer && second.answer == uncached("", &question), "{second:#?}");
        assert!(first.written == 0 && second.read == 0 && shelf.files().is_empty(), "{first:#?}");
    }
}

#[test]
fn small_tables_and_the_plain_engine_leave_no_file() {
    let shelf = Shelf::default();
    shelf.run(HEAPS, "(grundy(g(500)), grundy(wythoff(70, 70)), grundy(chomp([3] * 3)), grundy(cram(3, 4)))");
    Run::of(shelf.builder().engine(Engine::Plain), "", "grundy(chomp([6] * 6))");
    assert!(shelf.files().is_empty());
}

#[test]
fn a_short_run_reads_only_what_it_needs() {
    let shelf = Shelf::default();
    let long = shelf.run("", "grundy(wythoff(600, 600))");
    let short = shelf.run("", "grundy(wythoff(70, 70))");
    assert!(short.read > 0 && short.read < long.written / 10, "{short:#?}");
}

#[test]
fn a_comparison_of_two_files_uses_the_cache() {
    let shelf = Shelf::default();
    let [old, new] = [HEAPS.into(), HEAPS.replace("n >= 2", "n >= 3")].map(|text| Source::new("file", &text));
    assert!(shelf.builder().build().diff(&old, &new, &[], Some("n in 0..4200")).unwrap());
    let run = shelf.run(HEAPS, "sum(grundy(g(n)) for n in 0..4200)");
    assert!(run.read > 0 && run.written == 0, "{run:#?}");
}

#[test]
fn a_game_that_is_defined_anew_has_its_own_file() {
    let (shelf, question) = (Shelf::default(), "[grundy(g(n)) for n in 0..4200]");
    let versions = [2, 9].map(|least| format!("let LEAST = {least}\n{}", HEAPS.replace(">= 2", ">= LEAST")));
    let mut session = shelf.builder().build();
    session.run("first", &versions[0]).unwrap();
    let first = session.told(question).unwrap();
    session.run("second", "let LEAST = 9").unwrap();
    let answers = [first, session.told(question).unwrap()];
    assert_ne!(answers[0], answers[1]);
    for (rules, answer) in versions.iter().zip(answers) {
        let run = shelf.run(rules, question);
        assert!(run.answer == answer && run.read > 0 && run.written == 0, "{run:#?}");
    }
}

#[test]
fn nothing_is_kept_that_may_rest_on_a_same_line() {
    let rules = "game g(xs: list) {
      move self(put(xs, i, k)) for i in 0..<len(xs), k in 0..<xs[i]
      same self(reverse(xs))
    }";
    let shelf = Shelf::default();
    let run = shelf.run(rules, "ks(g([5, 5, 5, 5, 5]))");
    assert!(shelf.files().is_empty() && run.plan.contains("not cached: its values may rest on"), "{run:#?}");
}

/// A second passes whenever the clock is read. Each run is stopped at a seeded moment, and for some the files are
/// taken as they were just before, as after a kill.
fn survives_stops(rules: &str, question: &str) {
    let (mut shelf, mut dice, whole) = (Shelf::default(), Dice(13), Arc::new(AtomicU64::new(0)));
    let seconds = whole.clone();
    let timed = Shelf::default().builder().clock(move || Duration::from_secs(seconds.fetch_add(1, Relaxed)));
    let (answer, whole) = (Run::of(timed, rules, question).answer, whole.load(Relaxed));
    let mut readings = vec![];
    for _ in 0..10 {
        let (seconds, stop) = (AtomicU64::new(0), whole / 2 + dice.below(whole / 3));
        let (live, left) = (shelf.clone(), shelf.copy());
        let kept = left.clone();
        let clock = move || {
            let now = seconds.fetch_add(1, Relaxed);
            if now == stop {
                *kept.files() = live.files().clone();
            }
            Duration::from_secs(now)
        };
        let run = Run::of(shelf.builder().clock(clock).timeout(Duration::from_secs(stop)), rules, question);
        readings.push(run.read);
        if !run.answer.contains("time limit") {
            assert!(run.answer == answer && run.read > 0, "{answer} {run:#?}");
            return;
        }
        shelf = if dice.below(2) == 0 { left } else { shelf };
    }
    panic!("it never came to an end, after reading {readings:?}");
}

#[test]
fn a_stopped_table_goes_on() {
    survives_stops(HEAPS, "[grundy(g(n)) for n in 0..9000]");
    survives_stops(CUT, "[grundy(g(200, b)) for b in 200..1 by -1]");
}

#[test]
fn a_stopped_search_goes_on() {
    survives_stops("", "grundy(chomp([8] * 8))");
    survives_stops(ONE_WAY, "[grundy(g({0..<24} - {x})) for x in 0..5]");
}

#[test]
fn a_report_on_a_budget_takes_nothing_and_writes_nothing_twice() {
    let (shelf, question) = (Shelf::default(), "table(g(n) for n in 0..2500)");
    let [first, again] = [(); 2].map(|()| shelf.run(HEAPS, question));
    assert!(first.written > 0 && (again.read, again.written) == (0, 0) && again.answer == first.answer);
}

/// A table is written even though the statement that filled it never ends.
#[test]
fn a_table_that_the_run_has_left_behind_is_written() {
    let shelf = Shelf::default();
    let (live, seconds) = (shelf.clone(), AtomicU64::new(0));
    let clock =
        move || Duration::from_secs(seconds.fetch_add(1, Relaxed) + 10_000 * live.files().len() as u64);
    let builder = shelf.builder().clock(clock).timeout(Duration::from_secs(5000));
    let run = Run::of(
        builder,
        HEAPS,
        "sum(grundy(g(n)) for n in 0..3000) + count(true for n in 1..3_000_000 if n % 7 == 9)",
    );
    assert!(run.answer.contains("time limit"), "{run:#?}");
}

fn survives_damage(rules: &str, question: &str) {
    let (sound, other, mut dice) = (Shelf::default(), Shelf::default(), Dice(6));
    let answer = sound.run(rules, question).answer;
    other.run("", "grundy(wythoff(520, 520))");
    let foreign = other.files().pop_first().unwrap().1;
    for kind in 0..5 {
        let shelf = sound.copy();
        for file in shelf.files().values_mut() {
            let place = dice.below(file.len());
            match kind {
                0 => file[place] ^= 1 << dice.below(8),
                1 => file[8 + dice.below(2)] ^= 1 << dice.below(8),
                2 => file.truncate(place / 8 * 8 + 3),
                3 => drop(file.splice(place..place, *b"KALMAR\0\x01")),
                _ => *file = foreign.clone(),
            }
        }
        let run = shelf.run(rules, question);
        assert!(run.answer == answer && run.plan.contains("damaged byte"), "{kind}: {run:#?}");
        let healed = shelf.run(rules, question);
        assert!(healed.answer == answer && healed.read > 0 && healed.written == 0, "{kind}: {healed:#?}");
    }
}

#[test]
fn a_damaged_table_is_computed_again() {
    survives_damage(HEAPS, "[grundy(g(n)) for n in 0..4200]");
}

#[test]
fn a_damaged_search_is_computed_again() {
    survives_damage("", "[grundy(chomp([7] * n)) for n in 7..3 by -1]");
}

#[test]
fn damaged_facts_of_graphs_are_computed_again() {
    survives_damage(ONE_WAY, "grundy(g({0..<23}))");
}

/// If this fails, a release can no longer read what an earlier one wrote. The sample is never made anew.
#[test]
fn the_sample_of_the_first_version_opens_whole() {
    let (shelf, source) =
        (Shelf::default(), fs::read_to_string(Path::new(ROOT).join("tests/cache/sample.kal")).unwrap());
    for path in files_under("tests/cache").into_iter().filter(|path| has_extension(path, "kalmar")) {
        shelf.files().insert(path.file_name().unwrap().to_str().unwrap().into(), fs::read(&path).unwrap());
    }
    let run = shelf.run(&source, "0");
    assert_eq!(run.plan.matches("values read, 0 written\n").count(), shelf.files().len(), "{run:#?}");
    assert!(!run.plan.contains(" 0 values read") && !run.plan.contains("damaged"), "{run:#?}");
    let source = source.replace("MORE = 0", "MORE = 1");
    let [cached, fresh] =
        [shelf.builder(), kalmar::Session::builder()].map(|own| Transcript::new(own).run(&source).all);
    assert_eq!(cached, fresh);
}
