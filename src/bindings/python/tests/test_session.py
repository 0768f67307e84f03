"""Errors, limits, output, files, threads and processes."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import pytest

import kalmar

ENDLESS = "count(n for n in 0..1000000000000000 if n * n % 7 == 3)"
HUNGRY = "len([[n, -n] for n in 0..100000000])"


def test_the_version_is_the_packages():
    assert kalmar.__version__ == version("kalmar")


def test_an_error_carries_its_diagnostic():
    source = '# é\nlet é = "é"; grundy(kayels(5))'
    session = kalmar.Session()
    with pytest.raises(kalmar.Error) as caught:
        session.eval(source)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error == caught.value
    assert (type(error), error.cause) == (kalmar.Error, "error")
    assert error.message in str(error) and "grundy(kayels(5))" in str(error)
    (problem,) = error.problems
    assert (problem.places[0].line, problem.places[0].column) == (2, 21)
    assert "kayles" in problem.hint
    assert session.eval(problem.fix.apply(source)) == 4


def test_failed_checks_are_raised_at_the_end():
    lines = []
    with pytest.raises(kalmar.CheckError) as caught:
        kalmar.Session(output=lines.append).run("check 1 == 2\ncheck 2 == 2\ncheck 3 == 4\n5")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.cause, error.message) == ("check", "2 checks failed")
    assert [problem.places[0].line for problem in error.problems] == [1, 3]
    assert [line.is_remark for line in lines] == [True, False]
    assert lines[1] == "5"


@pytest.mark.parametrize(
    ("limit", "source"),
    [({"timeout": 0.2}, ENDLESS), ({"max_memory": "20M"}, HUNGRY)],
    ids=["time", "memory"],
)
def test_a_limit_keeps_the_session(limit, source):
    session = kalmar.Session(**limit)
    session.run("let x = 7")
    with pytest.raises(kalmar.LimitError, match=next(iter(limit))) as caught:
        session.eval(source)
    assert pickle.loads(pickle.dumps(caught.value)).cause == "limit"
    assert session.eval("x") == 7


def test_pythons_own_data_does_not_count_against_the_limit():
    before = b"x" * (100 << 20)
    session = kalmar.Session(max_memory=40 << 20)
    work = "[n * n for n in 0..99999]"
    results = [session.eval(work)]
    after = b"y" * (100 << 20)
    results += [session.eval(work) for _ in range(15)]
    assert all(len(result) == 100_000 for result in results)
    assert len(before) == len(after)


@pytest.mark.parametrize(
    "setting",
    [{"timeout": 0}, {"timeout": float("nan")}, {"threads": 0}, {"max_memory": "2X"}, {"max_memory": -1}],
    ids=str,
)
def test_a_wrong_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        kalmar.Session(**setting)


def test_output_goes_to_pythons_own(capsys):
    session = kalmar.Session()
    session.run('print("a", 1)\n[2]')
    assert session.eval("print(3)\n4\n5") == 5
    assert capsys.readouterr().out == "a 1\n[2]\n3\n"


def test_an_exception_of_the_output_stops_the_run():
    session = kalmar.Session(output=lambda line: session.eval("1"))
    with pytest.raises(RuntimeError, match="its own `output`"):
        session.run(f"1\n{ENDLESS}")
    assert session.eval("2") == 2


def test_play_asks_by_input(monkeypatch):
    prompts, lines = [], []

    def leave(prompt):
        prompts.append(prompt)
        raise EOFError

    monkeypatch.setattr("builtins.input", leave)
    kalmar.Session(output=lines.append).run("play(nim(2, 3))")
    assert prompts and lines


def test_files_are_read_beside_their_source_and_never_overwritten(tmp_path):
    main, used, data = paths = [tmp_path / name for name in ("main.csv", "used.kal", "data.json")]
    main.write_bytes(b'\xef\xbb\xbfuse "used.kal"\r\nlet total = sum(read("data.json")) + one + n\r\n')
    used.write_text("let one = 1")
    data.write_text("[2, 3]")
    session = kalmar.Session()
    session.load(main, n=4)
    assert session.eval("total") == 10
    assert session.files == paths
    with pytest.raises(kalmar.Error, match="it is a source"):
        session.run("save(path, table(n for n in 1..2))", path=str(main))
    with pytest.raises(kalmar.Error, match=r"cannot read .*missing\.kal"):
        session.load(tmp_path / "missing.kal")


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_from_another_thread_stops_the_work_and_keeps_the_session():
    started = threading.Event()
    session = kalmar.Session(timeout=60, output=lambda line: started.set())

    def press():
        started.wait()
        # This runs only because the GIL is free.
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()

    threading.Thread(target=press).start()
    with pytest.raises(KeyboardInterrupt):
        session.run(f"let x = 7\nx\n{ENDLESS}\nlet y = 8")
    assert session.eval("x") == 7
    with pytest.raises(kalmar.Error, match="`y`"):
        session.eval("y")


def test_threads_take_turns():
    session = kalmar.Session()
    with ThreadPoolExecutor(8) as pool:
        values = list(pool.map(lambda n: session.eval("grundy(nim(n))", n=n), range(100)))
    assert values == list(range(100))


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_session_whose_threads_have_started_works_in_a_fork():
    sweep = """
game g(p)(n) { move self(n - k * k - p) for k in 1..isqrt(n) }
[sum(grundy(g(p)(n)) for n in 0..3000) for p in first..first + 19]"""
    session = kalmar.Session(threads=2)
    before = set(os.listdir("/proc/self/task"))
    session.eval(sweep, first=2)
    assert len(set(os.listdir("/proc/self/task")) - before) >= 2
    expected = kalmar.Session(threads=1).eval(sweep, first=30)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(session.eval(sweep, first=30) != expected), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0
