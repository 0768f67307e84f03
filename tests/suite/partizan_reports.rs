//! What reports show of partizan positions and values.

use kalmar::{Answer, FileFormat, Format, Session};

use crate::common::{Transcript, shown};

const RULES: &str = r##"
game dom(b: board) {
  left  move self(put(b, [(x, y), (x, y + 1)], "#")) for (x, y) in cells(b) if b[x, y + 1] == "."
  right move self(put(b, [(x, y), (x + 1, y)], "#")) for (x, y) in cells(b) if b[x + 1, y] == "."
}
game heap(n) {
  left  move self(n - k) for k in [1, 3]
  right move self(n - k) for k in [2, 3]
}
game spare(n) { left move self(n - 1) }
game door(n) { move spare(n) }
game trade(n) {
  left  move self(n - 1)
  right move self(n - 2)
  move self(n - 3)
}
"##;

fn answer(source: &str) -> Answer {
    let mut session = Session::builder().build();
    session.eval(&format!("{RULES}{source}")).unwrap_or_else(|error| panic!("{error}"))
}

fn text(source: &str) -> String {
    shown(&format!("{RULES}{source}"))
}

fn file(source: &str, format: FileFormat) -> String {
    String::from_utf8(answer(source).render(format).unwrap()).unwrap()
}

#[track_caller]
fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
}

#[track_caller]
fn holds(checks: &str) {
    let shown = Transcript::new(Session::builder()).run(&format!("{RULES}{checks}"));
    assert!(!shown.has_failed, "{}", shown.all);
}

#[test]
fn a_summary_has_each_figure_and_each_players_move() {
    let figures = ["outcome      N:", "value        {2|-1/2}", "mean         3/4", "temperature  5/4"];
    let summary = text("dom(board(3, 2))");
    has(&summary, &figures);
    has(&summary, &["Left's best", "Right's best", "Left's move\n", "Right's move\n"]);
    let mut session = Session::builder().format(Format::Json).build();
    assert_eq!(
        session.eval(&format!("{RULES}spare(2)")).unwrap().to_string(),
        r#"{"position":"spare(2)","outcome":"L","value":2,"mean":2,"temperature":-1,"best_left":"spare(1)","best_right":null}"#
    );
}

#[test]
fn a_position_may_be_partizan_through_its_options() {
    has(&text("door(2)"), &["L: Left wins, whoever starts", "value        2*"]);
    holds(r#"check table(door(n) for n in 1..1).rows == [[1, "L", 1 + *, 1, 0]]"#);
    has(&text("draw(door(1))"), &["L: 1*"]);
    has(&text("period(door, limit = 30)"), &["Outcomes of door", "conjecture"]);
}

#[test]
fn a_form_is_compact_for_people_and_reads_back_for_programs() {
    let table =
        "table(v = [1/2 + *, 2 * up + *3, ±1, {2 | -1/2}, 1 + 3 * up, -1 + tiny(2), 7][i] for i in 0..6)";
    has(&text(table), &["1/2*", "⇑*3", "±1", "{2|-1/2}"]);
    has(&file(table, FileFormat::Json), &[r#""1/2 + *""#, r#""2 * ↑ + *3""#]);
    has(&file(table, FileFormat::Csv), &["2,±1"]);
    has(&file(table, FileFormat::Markdown), &[r"{2\|-1/2}"]);
    has(&file(table, FileFormat::Tex), &[r"${\Uparrow}{\ast}3$", r"${\pm}1$", r"$\{2\mid -1/2\}$"]);
    holds(&format!(
        "let t = {table}\nsave(\"t.csv\", t)\ncheck [[row[0], value(row[1])] for row in read(\"t.csv\")] == t.rows"
    ));
}

#[test]
fn a_column_of_values_shows_them() {
    has(&text("table(value(dom(board(a, b))) for a in 1..3, b in 2..2)"), &["±1 {2|-1/2}"]);
    assert_eq!(file("table(v = value(dom(board(a, 2))) for a in 1..2)", FileFormat::Csv), "a,v\n1,1\n2,±1\n");
}

#[test]
fn a_long_form_is_cut_short() {
    let table = text(
        "fn f(n) = if n == 0 then 0 else {f(n - 1) + 3 * n | f(n - 1) - n}\ntable(f(n) for n in 12..12)",
    );
    assert!(table.contains('…') && table.len() < 400, "{table}");
}

#[test]
fn plots_take_outcomes_and_temperatures() {
    has(&text("plot(outcome(dom(board(a, b))) for a in 1..3, b in 1..3)"), &["L \"L\"", "R \"R\""]);
    has(&text("plot(temperature(dom(board(n, 2))) for n in 2..3)"), &["1.2"]);
    has(&text("plot(dom(board(n, 2)) for n in 2..3)"), &["`temperature(dom(board(n, 2)))`"]);
}

#[test]
fn a_period_of_a_partizan_game_is_a_conjecture() {
    for subject in ["heap, limit = 40", "outcome(heap(n)) for n in 0..40"] {
        holds(&format!(
            "let p = period({subject})\ncheck (p.period, p.preperiod, p.proved) == (1, 4, false)"
        ));
    }
    holds("let p = period(spare, 40, misere)\ncheck p.found and not p.proved");
}

#[test]
fn values_may_have_a_saltus() {
    let period = "period(if n == 1 then 5 else n * up + star(n % 2) for n in 0..30)";
    holds(&format!("let p = {period}\ncheck (p.period, p.preperiod, p.saltus) == (1, 2, up + *)"));
    has(&text(period), &["conjecture", "exceptions  f(1)=5\n"]);
}

#[test]
fn a_drawing_tells_the_players_moves_apart() {
    has(&text("draw(spare(1))"), &["L: 1  → 2* |\n"]);
    let dot = file("draw(trade(3))", FileFormat::Dot);
    for colour in ["#0072b2", "#d55e00", "#009e73"] {
        has(&dot, &[&format!("[color=\"{colour}\"")]);
        has(&file("draw(trade(3))", FileFormat::Svg), &[&format!("stroke=\"{colour}\"")]);
        has(&file("draw(trade(3))", FileFormat::Tikz), &[&colour.replace('#', "draw=c")]);
    }
    assert_eq!(
        file("draw(spare(1))", FileFormat::Csv),
        "index,position,outcome,value,left,right,left_out\n0,spare(1),L,1,1,,0\n1,spare(0),P,0,,,0\n"
    );
    has(&text("draw(spare(1), misere)"), &["spare(1)  R  → 2 |"]);
    has(&text("draw(dom(board(4, 4)))"), &["Cut to the nearest"]);
}

#[test]
fn a_thermograph_has_both_walls_in_every_format() {
    holds("check thermograph(dom(board(3, 2))).walls == [[(0, 2), (5/4, 3/4)], [(0, -1/2), (5/4, 3/4)]]");
    holds("check thermograph(1/2).walls == [[(0, 1/2)], [(0, 1/2)]]");
    let report = "thermograph({{2 | 1} | 0})";
    has(&text(report), &["mean 3/4, temperature 3/4", "(0, 1) (1/2, 1) (3/4, 3/4)"]);
    has(&file(report, FileFormat::Svg), &["stroke=\"#0072b2\"", "stroke=\"#d55e00\"", ">3/4<"]);
    has(&file(report, FileFormat::Tikz), &["draw=c0072b2", "draw=cd55e00"]);
    assert!(answer(report).render(FileFormat::Png).unwrap().starts_with(b"\x89PNG"));
    has(&text(&format!("figure({report}, title = \"Sente\")")), &["Sente\n"]);
    has(&text("thermograph(±(10 ** 400))"), &["mean 0"]);
    has(&text("thermograph(1/3)"), &["dyadic"]);
}

#[test]
fn impartial_reports_say_what_to_ask() {
    for report in [
        "prove(heap)",
        "quotient(heap)",
        "quotient(heap(3))",
        "quotient(door(2))",
        "quotient([heap(1), nim(2)])",
    ] {
        has(&text(report), &["partizan", "outcome", "value"]);
    }
    has(&text("guess(heap(n) for n in 0..9)"), &["`outcome(heap(n))`"]);
    holds("check not guess(outcome(heap(n)) for n in 0..40).proved");
    holds("check not prove(door).proved");
}
