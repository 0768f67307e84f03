"""What a sweep computes, and what it refuses."""

import math
import re
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import numpy
import pytest

import kalmar

TAKE = "game take(n) { move self(n - k) for k in [1, 2] }"
ENDLESS = "first(k for k in 0..10 ** 15 if k * k == n)"


@pytest.fixture
def sweep():
    """On one thread, so that the members follow each other in one session."""
    with ThreadPoolExecutor(1) as pool:
        yield lambda *arguments, **options: kalmar.sweep(*arguments, executor=pool, **options)


def each(*numbers):
    return [{"n": n} for n in numbers]


def values(members):
    return [member.value for member in members]


def test_members_come_back_in_order_from_local_processes(capfd):
    members = kalmar.sweep("grundy(take(n))", ({"n": n} for n in range(30, 0, -1)), source=TAKE)
    assert [(member["n"], member.value) for member in members] == [(n, n % 3) for n in range(30, 0, -1)]
    assert capfd.readouterr() == ("", "")


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[4] / "docs/sweeps.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks), {})
    assert (tmp_path / "periods.jsonl").exists()


def test_no_members_and_equal_members(sweep):
    assert kalmar.sweep("n", []) == []
    assert values(sweep("[n]", each(1, True, 1))) == [[1], [True], [1]]
    assert [type(value) for value in values(sweep("n", each(1, True)))] == [int, bool]


def test_a_generator_may_give_one_dict_again_and_again(sweep):
    def members(names={}):  # noqa: B006
        for names["n"] in range(3):
            yield names

    assert [(member["n"], member.value) for member in sweep("n", members())] == [(0, 0), (1, 1), (2, 2)]


def test_members_are_values_and_never_source(sweep):
    given = ['") + (1', Fraction(1, 3), math.inf, numpy.int64(4), (1, 2), {2: {3}}]
    assert values(sweep("n", each(*given))) == [*given[:4], [1, 2], {2: {3}}]
    assert values(sweep("len(n)", each(range(10**12)))) == [10**12]


def test_a_member_that_fails_loses_no_others(sweep):
    members = sweep(f"check n != 9\n12 // n + {ENDLESS}", each(4, 0, 2, 9, 1), timeout=0.5)
    assert [member.status for member in members] == ["ok", "error", "limit", "check", "ok"]
    assert (members[0].value, members[4].value) == (5, 13)
    assert (members[0].error, members[0].ok, members[2].ok) == (None, True, False)
    with pytest.raises(kalmar.LimitError):
        _ = members[2].value


def test_a_member_that_runs_out_of_memory_loses_no_others():
    members = kalmar.sweep("len([[k] for k in 1..n])", each(3, 10**8, 4), max_memory="100M", workers=1)
    assert [member.status for member in members] == ["ok", "limit", "ok"]


@pytest.mark.parametrize(
    ("expression", "source", "words"),
    [
        ("grundy(tkae(n))", TAKE, "tkae"),
        ("grundy(take(n)", TAKE, "("),
        ("n", "game g(n) {", "{"),
        ("n", "let a = 1 // 0", "zero"),
        ("n", "let a = n + b", "`b`"),
        ("n", "check 1 == 2", "check"),
        ("n", 'use "missing.kal"', "missing.kal"),
        ("twice", "let n = 2\nlet twice = 2 * n", "defines it too"),
    ],
)
def test_a_mistake_that_fails_every_member_is_raised(sweep, tmp_path, expression, source, words):
    results = tmp_path / "results.jsonl"
    with pytest.raises(kalmar.Error) as caught:
        sweep(expression, each(*range(2000)), source=source, results=results)
    assert words in str(caught.value)
    assert values(sweep("n", each(1), results=results)) == [1]


def test_a_name_that_one_member_lacks_is_its_own_error(sweep):
    members = sweep("n + k", [{"n": 1}, {"n": 1, "k": 2}, {"n": 2}])
    assert [member.status for member in members] == ["error", "ok", "error"]


def test_a_member_may_have_the_name_of_a_built_in_but_not_of_the_sources_own(sweep):
    assert values(sweep("f(last)", [{"last": 5}], source="fn f(k) = max([1, k])")) == [5]
    with pytest.raises(kalmar.Error, match="defines it too"):
        sweep("f(1)", [{"last": 5}], source="let last = 2\nfn f(k) = last")


def test_the_source_may_read_the_members_names(sweep):
    source = "let most = 12 // n\ngame take(h) { move self(h - k) for k in 1..most }"
    members = sweep("grundy(take(100))", each(0, 6, 4, 2), source=source)
    assert members[0].status == "error"
    assert values(members[1:]) == [100 % 3, 100 % 4, 100 % 7]


def test_the_source_runs_once_for_a_worker(sweep, monkeypatch):
    sources, run = [], kalmar.Session.run
    monkeypatch.setattr(kalmar.Session, "run", lambda self, text: sources.append(text) or run(self, text))
    sweep("let g = take(n)\ngrundy(g) // n", each(*range(9)), source=TAKE)
    assert sources == [TAKE]


@pytest.mark.parametrize("expression", ["_ + n", "let old = f(0)\nlet a = n\nold + f(0)", "let a = n\nf(1)"])
def test_a_member_does_not_depend_on_those_before_it(sweep, expression):
    def ending(members):
        try:
            return sweep(expression, members, source="let a = 100\nfn f(k) = a + k\n7")[-1]
        except kalmar.Error as error:
            return error.message

    assert ending(each(1, 2, 3)) == ending(each(3))


def test_a_position_knows_its_rules(sweep, tmp_path):
    (tmp_path / "take.kal").write_text(TAKE)
    [best] = values(sweep("best(take(n))", each(7), source=tmp_path / "take.kal"))
    assert (str(best), best.n, best.outcome) == ("take(6)", 6, "P")
    assert values(sweep("len(options(n))", each(best), source=TAKE)) == [2]


def test_pandas_gets_exact_numbers(sweep):
    frame = sweep("(2 ** 60 + 1) // n", each(1, 0)).to_pandas()
    assert list(frame.columns) == ["n", "value", "status", "message", "seconds"]
    assert frame["value"].tolist() == [2**60 + 1, None]
    assert frame["status"].tolist() == ["ok", "error"]
    frame = sweep("-value", [{"value": 3}]).to_pandas()
    assert (frame["value"][0], frame["value_"][0]) == (3, -3)


def test_progress_counts_members_and_failures(sweep, capsys):
    sweep("1 // n", each(0, 1, 2), progress=True)
    shown = capsys.readouterr()
    assert "3/3" in shown.err and "failed=1" in shown.err and not shown.out


@pytest.mark.parametrize(
    ("members", "options", "words"),
    [
        (range(3), {}, "member 0 must be a dict"),
        (each(1, 0.5), {}, "member 1: .* float 0.5"),
        (each(1), {"timeout": 0}, "timeout"),
        (each(1), {"max_memory": "lots"}, "max_memory"),
        (each(1), {"workers": 0}, "workers"),
    ],
)
def test_wrong_arguments_are_refused(members, options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        kalmar.sweep("n", members, **options)


def test_a_name_of_a_member_hides_a_built_in_from_the_source(sweep):
    source = "fn f(x) = len({rows, x})"
    members = sweep("f(3)", [{"a": 1}, {"rows": 3}, {"rows": 4}, {"a": 2}], source=source)
    assert [member.value for member in members] == [2, 1, 2, 2]
    source = "game t(n) { move self(n - k) for k in moves }"
    assert [m.value for m in sweep("grundy(t(5))", [{"moves": [1]}, {"moves": [1, 2]}], source=source)] == [
        1,
        2,
    ]


def test_results_outlive_a_member_that_saves_over_them(sweep, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.warns(UserWarning, match="the results are in"):
        sweep('save("r.json", table(k for k in 1..n))', [{"n": 1}, {"n": 2}], results="r.json")
    [rescued] = tmp_path.glob("r*.jsonl")
    assert len(rescued.read_text().splitlines()) == 3
