"""Reports, as data and as HTML."""

import pickle
from fractions import Fraction

import pytest

import kalmar


@pytest.fixture
def session():
    return kalmar.Session(max_memory="500M", threads=1)


def test_a_report_has_its_fields(session):
    report = session.eval("period(kayles)")
    assert (report.found, report.proved, report.period, report["preperiod"]) == (True, True, 12, 71)
    with pytest.raises(AttributeError, match="it has found, proved"):
        _ = report.length
    assert session.eval("[period(kayles)]") == [report]


@pytest.mark.parametrize(
    "source",
    [
        "period(kayles)",
        "table(kayles(n) for n in 0..5)",
        "plot(grundy(kayles(n)) for n in 0..20)",
        "draw(nim(1, 2))",
        "draw(board(2, 2))",
        "explain(nim(1, 2))",
        "guess(n * n for n in 0..20)",
        "diff(kayles(n), nim(n) for n in 0..5)",
        "quotient(nim(2))",
    ],
)
def test_a_report_is_the_same_after_a_pickle(session, source):
    report = session.eval(source)
    copy = pickle.loads(pickle.dumps(report))
    assert copy == report
    assert (str(copy), copy._repr_html_()) == (str(report), report._repr_html_())
    assert not report.fields.keys() & dir(kalmar.Report)
    assert {"text", "json"} <= set(report.formats)


def test_a_large_table_has_all_its_data_and_a_short_page(session):
    table = session.eval("table(n * n for n in 1..60000)")
    assert (len(table.rows), table.rows[-1]) == (60_000, [60_000, 60_000**2])
    assert str(table).count("\n") == 60_001
    assert table.render("bfile").endswith(b"\n60000 3600000000\n")
    html = table._repr_html_()
    assert html.count("<tr>") < 110 and "3600000000" in html and "60000 × 2 cells" in html  # noqa: RUF001
    with pytest.raises(ValueError, match="it has text, json, csv"):
        table.render("svg")


def test_frames_and_arrays_never_round(session):
    table = session.eval(
        "table(big = (1 << 63) + n, part = n/2, far = [1, inf][n], odd = n == 1, pair = [n, n] for n in 0..1)"
    )
    rows = [[0, 2**63, 0, 1, False, [0, 0]], [1, 2**63 + 1, Fraction(1, 2), float("inf"), True, [1, 1]]]
    frame = table.to_pandas()
    assert list(frame.columns) == ["n", "big", "part", "far", "odd", "pair"]
    assert [str(dtype) for dtype in frame.dtypes] == ["int64", "object", "object", "object", "bool", "object"]
    assert frame.to_numpy().tolist() == table.to_numpy().tolist() == rows
    small = session.eval("table(n * n for n in 2..3)").to_numpy()
    assert (small.dtype, small.tolist()) == ("int64", [[2, 4], [3, 9]])


@pytest.mark.parametrize(
    ("source", "tag"),
    [
        ("table(t for n in 0..1)", "<table>"),
        ("figure(table(x * y for x in 0..1 for y in 0..1), title = t)", "<table>"),
        ("figure(plot(n for n in 0..1), title = t)", "<svg"),
        ("board(t)", "<svg"),
        ("game g(s: text) { move 0 }\ndraw(g(t))", "<svg"),
        ("game g(s: text) { move 0 }\ng(t)", "Grundy"),
    ],
)
def test_a_users_text_stays_text(session, source, tag):
    html = session.eval(source, t="<b>&</table>")._repr_html_()
    assert tag in html and "&lt;b&gt;&amp;" in html and "<b>" not in html
