"""The results file of a sweep."""

import codecs
import json
import shutil
from concurrent.futures import Executor, Future
from fractions import Fraction
from pathlib import Path

import pytest

import kalmar

SAMPLE = Path(__file__).with_name("test_sweep_results.v1.jsonl")
KINDS = """if n == 0 then 1 // n else if n == 1 then period(kayles) else
  [n, 2 ** 53 + 1, -7 / 2, inf, "inf", true, {[1, 2], [3]}, {[1]: {"int": "5"}}, {{1: 2}}, nim(n)]"""


class Inline(Executor):
    """Runs each member at once, and counts them."""

    calls = 0

    def submit(self, function, /, *arguments):
        self.calls += 1
        future = Future()
        future.set_result(function(*arguments))
        return future


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "results.jsonl"


def run(path, numbers, expression="n * n", **options):
    """The members, and how many were computed."""
    pool = Inline()
    members = kalmar.sweep(expression, [{"n": n} for n in numbers], executor=pool, results=path, **options)
    return members, pool.calls


def assert_refused(path, words, *arguments, **options):
    before = path.read_bytes()
    with pytest.raises(kalmar.SweepError, match=words):
        run(path, [1, 99], *arguments, **options)
    assert path.read_bytes() == before


def test_a_second_run_skips_finished_members_in_any_order(path):
    first, _ = run(path, [0, 1, 2], "6 // n")
    second, calls = run(path, [3, 2, 1, 0], "6 // n")
    assert (second[:0:-1], second[0].value, calls) == (first, 2, 1)
    assert second[3].error == first[0].error


@pytest.mark.parametrize(
    "expression",
    [
        "[10 ** 5000 + 1, -(7 ** 20000), 1 / 3 ** 10000, 2 ** 53, -(2 ** 53) + 1]",
        '[true, 1, inf, "inf", "λ" ++ chr(10) ++ chr(8232), [], {}, {:}]',
        '[{[1, [2]], [3]}, {{1}: 2}, {{1: [2]}}, {"set": [1]}]',
        '[nim(1) + kayles(2), {nim(3)}, board("x.|.o"), kayles, grundy]',
        "table(k, k / 2, nim(k) for k in 1..3)",
        "[period(kayles)]",
    ],
)
def test_every_value_is_exact(path, expression):
    expected = kalmar.Session().eval(expression)
    for calls in 1, 0:
        [member], made = run(path, [1], expression)
        assert made == calls
        assert type(member.value) is type(expected)
        assert bool(member.value == expected)
    assert isinstance(expected, list) or str(member.value) == str(expected)
    for line in path.read_text().splitlines():
        assert json.loads(line, parse_int=float) == json.loads(line)


def test_a_member_is_known_by_its_values(path):
    run(path, [1, [2], {3: 4, 5: 6}, {8, 0}], "n")
    assert run(path, [Fraction(1), (2,), {5: 6, 3: 4}, {0, 8}], "n")[1] == 0
    members, calls = run(path, [True, "1", {2}], "n")
    assert (calls, members[0].value is True) == (3, True)


def test_a_limit_is_tried_again_with_larger_limits(path):
    def tries(**limits):
        [member], calls = run(path, [2], "first(k for k in 0..10 ** 15 if k * k == n)", **limits)
        assert member.status == "limit"
        return calls

    assert tries(timeout=0.2, max_memory="500M") == 1
    assert tries(timeout=0.2, max_memory=500 << 20) == 0
    assert tries(timeout=0.1, max_memory="0.2GiB") == 0
    assert tries(timeout=0.3, max_memory="500M") == 1
    assert tries(timeout=0.3, max_memory="1G") == 1
    assert tries(timeout=0.3, max_memory="1G") == 0


def test_the_sample_of_version_1_opens(path):
    shutil.copy(SAMPLE, path)
    (error, report, plain), calls = run(path, [0, 1, 2], KINDS)
    assert (calls, error.status, report.value.period) == (0, "error", 12)
    assert plain.value[:-1] == kalmar.Session().eval(KINDS, n=2)[:-1]
    assert str(plain.value[-1]) == "nim(2)"


def test_other_rules_are_refused(path):
    run(path, [1], source="let a = 1")
    assert_refused(path, "expression differs", "n + n", source="let a = 1")
    assert_refused(path, "source differs", source="let a = 2")


@pytest.mark.parametrize("changed", ["lib.kal", "1.txt"])
def test_other_files_are_refused(path, changed):
    Path("lib.kal").write_text('fn f(n) = read_lines(text(n) ++ ".txt")\n')
    Path("1.txt").write_text("one\n")
    assert run(path, [1], "f(n)", source='use "lib.kal"')[0][0].value == ["one"]
    with open(changed, "a") as file:
        file.write("fn g(n) = n\n")
    assert_refused(path, f"{changed} has changed", "f(n)", source='use "lib.kal"')


def test_a_missing_file_is_looked_for_again(path):
    assert run(path, ["late.txt"], "read_lines(n)")[0][0].status == "error"
    Path("late.txt").write_text("here\n")
    assert run(path, ["late.txt"], "read_lines(n)")[0][0].value == ["here"]


def test_the_folder_of_the_rules_may_move(path):
    Path("old").mkdir()
    Path("old/lib.kal").write_text("let a = 5")
    Path("old/main.kal").write_text('use "lib.kal"')
    run(path, [1], "a", source=Path("old/main.kal"))
    shutil.copytree("old", "new")
    assert run(path, [1], "a", source=Path("new/main.kal"))[1] == 0
    Path("new/lib.kal").write_text("let a = 6")
    assert_refused(path, "lib.kal has changed", "a", source=Path("new/main.kal"))


@pytest.mark.parametrize("text", [b"my notes", b"n,value\n1,1\n", b'{"n": 1}\n', b"[1]", b"\xff\0", b"\0"])
def test_another_kind_of_file_is_refused(path, text):
    path.write_bytes(text)
    assert_refused(path, "not the results file")


def test_a_newer_format_is_refused(path):
    path.write_text('{"format": "kalmar sweep", "version": 2}\n')
    assert_refused(path, "version 2")


def test_a_file_that_is_cut_anywhere_goes_on(path):
    run(path, [1, 2])
    whole = path.read_bytes()
    for length in [*range(0, len(whole), 17), whole.index(b"\n"), len(whole) - 1]:
        path.write_bytes(whole[:length])
        assert [member.value for member in run(path, [1, 2, 3])[0]] == [1, 4, 9]
        assert len([json.loads(line) for line in path.read_text().splitlines()]) == 4


def test_a_file_as_editors_and_cat_leave_it_goes_on(path):
    run(path, [1, 2])
    path.write_bytes(codecs.BOM_UTF8 + 2 * path.read_bytes().replace(b"\n", b"\r\n\r\n") + b'{"mem\r\n')
    assert [run(path, [1, 2, 3])[1] for _ in range(2)] == [1, 0]


@pytest.mark.parametrize(
    "line", ['{"member": {"n"', "[]", '{"member": {"n": 1}, "value": 1.5, "seconds": 0}', "<<<<<<< HEAD"]
)
def test_damage_is_named_by_its_line(path, line):
    run(path, [1, 2])
    header, first, second = path.read_text().splitlines()
    path.write_text("\n".join([header, first, line, second]))
    assert_refused(path, "line 3 of")


def test_a_second_sweep_at_the_same_time_is_refused(path):
    class Meddling(Inline):
        def submit(self, *arguments):
            assert_refused(path, "another sweep")
            return super().submit(*arguments)

    assert kalmar.sweep("n * n", [{"n": 2}], executor=Meddling(), results=path)[0].value == 4
    assert run(path, [2])[1] == 0
