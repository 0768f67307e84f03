"""Sweeps whose workers die, differ, or are interrupted."""

import dataclasses
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from distributed import Client, LocalCluster

import kalmar

ROOT = "first(k for k in 0..10 ** 15 if k * k == n)"
"""It never ends for a number that is no square."""

SCRIPT = f"""
import kalmar
kalmar.Session(threads=2).eval("grundy(kayles(1000))")
members = kalmar.sweep({ROOT!r}, [dict(n=n) for n in (4, 2, 9)], results="results.jsonl", workers=2)
print([member.value if member.ok else member.status for member in members])
"""
posix = pytest.mark.skipif(os.name != "posix", reason="it sends signals")


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def lines(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def workers_of(script):
    found = []
    for child in script.children():
        with suppress(psutil.NoSuchProcess):
            found += [child] if "LokyProcess" in " ".join(child.cmdline()) else []
    return found


@pytest.fixture
def script(tmp_path):
    """A script without a `__main__` guard, which has finished two members and is stuck on the third."""
    (tmp_path / "script.py").write_text(SCRIPT)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with psutil.Popen([sys.executable, "script.py"], cwd=tmp_path, start_new_session=True, **pipes) as script:
        try:
            wait_for(lambda: lines(tmp_path / "results.jsonl") == 3)
            yield script
        finally:
            with suppress(ProcessLookupError):
                os.killpg(script.pid, signal.SIGKILL)


@posix
@pytest.mark.parametrize("stop", ["ctrl-c", "kill"])
def test_a_sweep_that_is_stopped_leaves_a_sound_file_and_no_workers(script, tmp_path, stop):
    workers = workers_of(script)
    assert len(workers) == 2
    if stop == "kill":
        script.kill()
    else:
        os.killpg(script.pid, signal.SIGINT)
        errors = script.communicate(timeout=60)[1]
        assert errors.count("Traceback") == 1 and "KeyboardInterrupt" in errors
    wait_for(lambda: not any(map(is_alive, workers)))
    records = map(json.loads, (tmp_path / "results.jsonl").read_text().splitlines()[1:])
    assert sorted(record["value"] for record in records) == [2, 3]


@posix
def test_a_member_whose_workers_die_is_lost_alone_and_is_not_finished(script, tmp_path):
    def has_ended():
        for worker in workers_of(script):
            with suppress(psutil.NoSuchProcess):
                worker.kill()
        return script.poll() is not None

    wait_for(has_ended)
    assert script.stdout.read() == "[2, 'lost', 3]\n"
    assert lines(tmp_path / "results.jsonl") == 3


class Scripted(Executor):
    """Has `call` run each member."""

    def __init__(self, call):
        self.call = call

    def submit(self, function, /, *arguments):
        future = Future()
        future.set_result(self.call(function, *arguments))
        return future


def test_a_pool_that_breaks_for_good_keeps_the_finished_members():
    lives = [1, 2]

    def call(function, *arguments):
        if not lives:
            raise BrokenExecutor("gone")
        lives.pop()
        return function(*arguments)

    members = kalmar.sweep("n", [{"n": n} for n in range(4)], executor=Scripted(call))
    assert [member.status for member in members] == ["ok", "ok", "lost", "lost"]
    with pytest.raises(kalmar.SweepError, match="gone"):
        _ = members[3].value


def test_a_worker_with_another_kalmar_gives_no_value():
    pool = Scripted(lambda function, job, *rest: function(dataclasses.replace(job, version="0.0"), *rest))
    [member] = kalmar.sweep("1", [{}], executor=pool)
    assert member.status == "lost" and "0.0" in member.message


def test_a_worker_with_other_files_gives_no_value(tmp_path, monkeypatch):
    for folder in "here", "there":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "same.kal").write_text("let a = 1")
        (tmp_path / folder / "other.kal").write_text(f'let a = "{folder}"')
    (tmp_path / "here" / "own.kal").write_text("let a = 1")
    monkeypatch.chdir(tmp_path / "here")
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, os.chdir, (tmp_path / "there",)) as pool:

        def member(source):
            return kalmar.sweep("a", [{}], source=source, executor=pool)[0]

        assert member('use "same.kal"').value == 1
        assert member(tmp_path / "here" / "other.kal").value == "here"
        assert "other.kal" in member('use "other.kal"').message
        with pytest.raises(kalmar.Error, match="cannot read"):
            member('use "own.kal"')


def test_a_data_file_that_changes_midway_gives_no_mixed_values(tmp_path):
    data = tmp_path / "data.json"
    data.write_text("1")

    def call(function, job, member, attempt):
        if json.loads(member)["n"] == 300:
            data.write_text("22")
        return function(job, member, attempt)

    members = kalmar.sweep("read(f)", [{"n": n, "f": str(data)} for n in range(302)], executor=Scripted(call))
    assert {member.value for member in members[:300]} == {1}
    assert [member.status for member in members[300:]] == ["lost", "lost"]


def test_few_members_are_submitted_at_a_time():
    held, most = set(), 0

    class Counting(ThreadPoolExecutor):
        def submit(self, *arguments):
            nonlocal most
            future = super().submit(*arguments)
            held.add(future)
            most = max(most, len(held))
            future.add_done_callback(held.discard)
            return future

    with Counting(2) as pool:
        members = kalmar.sweep("n", ({"n": n} for n in range(1500)), executor=pool)
    assert [member.value for member in members] == list(range(1500))
    assert most <= 256


def test_a_dask_cluster_that_loses_one_of_two_workers(tmp_path):
    results, roots = tmp_path / "results.jsonl", range(30_000, 30_040)
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    # The scheduler serves HTTP even without a dashboard.
    options |= {"scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        victim, finished_by_then = psutil.Process(min(client.run(os.getpid).values())), []

        def end_a_worker():
            wait_for(lambda: lines(results) > 2)
            victim.kill()
            finished_by_then.append(lines(results) - 1)

        killer = threading.Thread(target=end_a_worker)
        killer.start()
        members = [{"n": root * root} for root in roots]
        slow = f"sum(k * k % 7 for k in 1..300_000) * 0 + {ROOT}"
        done = kalmar.sweep(slow, members, executor=client.get_executor(), results=results)
        killer.join()
        assert finished_by_then[0] < len(roots) and not is_alive(victim)
        assert [member.value for member in done] == list(roots)
        assert lines(results) == 1 + len(roots)
        assert kalmar.sweep("-n", members[:1], executor=client.get_executor())[0].value == -members[0]["n"]
