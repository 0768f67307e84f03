"""Values on their way out of a session, and in."""

import math
import pickle
from fractions import Fraction

import numpy
import pytest

import kalmar

TAKE = "let most = 2\ngame take(n) { move self(n - k) for k in 1..most }"


@pytest.fixture
def session():
    return kalmar.Session(max_memory="500M", threads=1)


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("2 + 2", 4),
        ("-(1 << 70)", -(2**70)),
        ("-7/2", Fraction(-7, 2)),
        ("1 < 2", True),
        ('"inf"', "inf"),
        ("inf", math.inf),
        ("[1, [2], []]", [1, [2], []]),
        ("1..20", list(range(1, 21))),
        ("{3, 1}", frozenset({1, 3})),
        ("{[1, [2]], {3}}", frozenset({(1, (2,)), frozenset({3})})),
        ('{[1, 2]: [3], "a": {:}}', {(1, 2): [3], "a": {}}),
        ("{{1: [2]}}", frozenset({kalmar.FrozenDict({1: (2,)})})),
    ],
)
def test_a_value_is_pythons_own_and_goes_back_in(session, source, value):
    result = session.eval(source)
    assert (result, type(result)) == (value, type(value))
    assert session.eval(f"x == ({source})", x=result) is True
    assert pickle.loads(pickle.dumps(result)) == value


def test_no_expression_gives_none(session):
    assert session.eval("let x = 1") is None


@pytest.mark.parametrize("bits", [63, 64, 127, 128, 40_000])
def test_whole_numbers_have_any_size(session, bits):
    for n in (2**bits, -(2**bits), 2**bits - 1, -(2**bits) - 1):
        assert session.eval("[n + 1, n / 7]", n=n) == [n + 1, Fraction(n, 7)]
        assert session.eval("x * 7", x=Fraction(n, 7)) == n


def test_a_text_is_never_source(session):
    text = '"); error("no") #\n\0\\ “é😀\uffff'
    assert session.eval("[t, len(t)]", t=text) == [text, len(text)]


def test_ranges_and_numpy_go_in(session):
    for items in (
        range(0),
        range(5),
        range(100, -7, -3),
        range(2**63 - 2, 2**63 + 2),
        range(-(2**63), 2**63 - 1, 2**59),
    ):
        assert session.eval("[r, r == l]", r=items, l=tuple(items)) == [list(items), True]
    assert session.eval("len(r)", r=range(10**15)) == 10**15
    values = [numpy.uint64(2**64 - 1), numpy.bool_(True), numpy.arange(4).reshape(2, 2)]
    assert session.eval("x", x=values) == [2**64 - 1, True, [[0, 1], [2, 3]]]


@pytest.mark.parametrize(
    "value",
    [
        1.0,
        -math.inf,
        math.nan,
        numpy.float32(2),
        numpy.timedelta64(5, "ns"),
        None,
        b"a",
        [{1: object()}],
        "\ud800",
    ],
    ids=ascii,
)
def test_what_is_not_exact_is_refused_with_a_hint(session, value):
    with pytest.raises(kalmar.ConversionError, match="in the value of `x`") as caught:
        session.eval("x", x=value)
    assert caught.value.problems[0].hint


def test_endless_and_huge_values_are_refused():
    session = kalmar.Session(max_memory="16M")
    cycle, deep, doubled = [], [], []
    cycle.append(cycle)
    for _ in range(100_000):
        deep = [deep]
    for _ in range(100):
        doubled = [doubled, doubled]
    for value in (cycle, deep):
        with pytest.raises(kalmar.ConversionError, match="deep"):
            session.eval("x", x=value)
    with pytest.raises(kalmar.LimitError):
        session.eval("x", x=doubled)
    with pytest.raises(kalmar.ConversionError, match="deep"):
        session.eval("fn nest(n) = if n == 0 then [] else [nest(n - 1)]\nnest(300)")


def test_no_item_is_lost_to_equality(session):
    for source in ("{1, true}", "{[0], [false]}", '{1: "a", true: "b"}'):
        with pytest.raises(kalmar.ConversionError, match="equal in Python"):
            session.eval(source)
    with pytest.raises(kalmar.Error, match="two keys"):
        session.eval("m", m={(0, 1): "a", range(2): "b"})


def test_names_hold_for_one_call(session):
    session.run("let n = 1\nfn f() = n")
    assert session.eval("[n, f(), nim]", n=5, nim=6) == [5, 1, 6]
    for source in ("error(n + m)", "unknown", "(((", "let n = 2"):
        with pytest.raises(kalmar.Error):
            session.eval(source, n=7, m=8)
        assert session.eval("[n, f(), grundy(nim(3))]") == [1, 1, 3]
        with pytest.raises(kalmar.Error, match="`m`"):
            session.eval("m")
    assert session.eval("source + path", source=1, path=2) == 3


def test_a_definition_keeps_the_values_that_it_read(session):
    rules = "game g(n) { move self(n - k) for k in moves }"
    for moves in ([1], [1, 2], [1, 2, 3]):
        session.run(rules, moves=moves)
        assert session.eval("grundy(g(n))", n=11, moves=[7]) == 11 % (len(moves) + 1)
    session.run("let t = table(i for i in 1..n)", n=2)
    session.eval("n", n=3)
    assert "old" not in session.eval("t").fields


@pytest.mark.parametrize("name", ["game", "_", "a b", "1", ""])
def test_a_name_must_be_one(session, name):
    with pytest.raises(kalmar.Error, match="cannot be the name"):
        session.eval("1", **{name: 1})


def test_a_position_has_its_figures_and_parameters(session):
    session.run(TAKE + "\nlet best = 0\nfn grundy(g) = 99")
    position = session.eval("take(4)")
    assert (str(position), position.n, position.grundy, position.ks) == ("take(4)", 4, 1, 3)
    assert position.outcome == session.eval("outcome(take(4))")
    assert position.best == session.eval("take(3)")
    assert session.eval("take(0)").best is None
    assert not hasattr(position, "shape")


def test_a_position_is_not_solved_until_it_is_asked(session):
    position = session.eval('game bad(n) { move error("solved") }\nbad(1)')
    with pytest.raises(kalmar.Error, match="solved"):
        _ = position.grundy


def test_forms_go_back_in_and_have_arithmetic(session):
    switch, star, half = pickle.loads(pickle.dumps(session.eval("[{2 | -1/2}, *, {0 | 1}]")))
    assert isinstance(switch, kalmar.Form)
    assert (str(switch), switch.outcome, switch.temperature, half) == ("{2 | -1/2}", "N", 1.25, 0.5)
    assert session.eval("x == {2 | -1/2}", x=switch) is True
    assert (star + star, 2 * switch, str(1 - star), -star) == (0, 1.5, "1 + *", star)
    assert (star < 1, star < 0, star >= 0) == (True, False, False)


def test_a_partizan_position_has_a_value_mean_and_temperature(session):
    hot, cold = session.eval('[domineering(board(3, 2)), hackenbush("lr")]')
    assert isinstance(hot.value, kalmar.Form)
    assert (str(hot.value), hot.outcome) == ("{2 | -1/2}", "N")
    assert (hot.mean, hot.temperature) == (Fraction(3, 4), Fraction(5, 4))
    assert (cold.value, cold.mean, cold.temperature) == (Fraction(1, 2), Fraction(1, 2), Fraction(-1, 2))
    with pytest.raises(kalmar.Error, match="partizan"):
        _ = hot.grundy


def test_positions_boards_rulesets_and_functions_go_back_in(session):
    session.run(TAKE + '\nfn twice(n) = 2 * n\nlet board = board("x.|.#")')
    source = "[take(4) + 3 * kayles(2), empty, take, octal, kayles, twice, len, board, {take(1), take(2)}]"
    values = session.eval(source)
    copies = pickle.loads(pickle.dumps(values))
    assert copies == values
    assert session.eval(f"x == {source}", x=copies) is True
    assert session.eval("grundy(g(f(2)))", g=values[2], f=values[5]) == 1
    board = copies[7]
    assert (board.rows, board.width, board.height, board[0, 0], board[5, 5]) == (("x.", ".#"), 2, 2, "x", "#")


@pytest.mark.parametrize("change", ["let most = 3", "game take(n) { move self(0) if n > 0 }", "let take = 1"])
def test_a_position_never_means_other_rules(session, change):
    session.run(TAKE)
    position = session.eval("take(4)")
    session.run("let kept = take(4)")
    session.run(change)
    for old in (position, session.eval("kept")):
        with pytest.raises(kalmar.Error, match="made under rules"):
            session.eval("grundy(g[1])", g=[session.eval("nim(1)"), old])
    session.run(TAKE)
    assert session.eval("grundy(g)", g=position) == 1


def test_another_session_needs_the_same_rules(session):
    session.run(TAKE)
    position, heap = pickle.loads(pickle.dumps(session.eval("[take(4), kayles(5)]")))
    assert heap.grundy == 4
    other = kalmar.Session()
    with pytest.raises(kalmar.Error, match="made under rules"):
        other.eval("g", g=position)
    other.run(TAKE.replace("2", "3"))
    assert other.eval("take(4)") != position
    other.run("let most = 1 + 1")
    assert other.eval("grundy(g)", g=position) == 1
    for change in ('let kayles = octal("0.07")', "fn kayles(n) = nim(n)"):
        other.run(change)
        with pytest.raises(kalmar.Error, match="made under rules"):
            other.eval("grundy(g)", g=heap)
    assert session.eval("g == kayles(5)", g=other.eval('octal("0.77")(5)')) is True


def test_a_position_is_refused_once_its_file_has_changed(session, tmp_path):
    (tmp_path / "moves.json").write_text("[1]")
    (tmp_path / "g.kal").write_text('game g(n) { move self(n - k) for k in read("moves.json") }')
    session.load(tmp_path / "g.kal")
    position = session.eval("g(5)")
    assert session.eval("grundy(p)", p=position) == 1
    (tmp_path / "moves.json").write_text("[1, 2]")
    with pytest.raises(kalmar.Error, match="made under rules"):
        session.eval("grundy(p)", p=position)
