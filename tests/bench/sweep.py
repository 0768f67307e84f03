"""A sweep's time over that of the same members in a plain loop. The target is at most 1.10.

Each sweep has one worker of one thread, as the loop has, and writes a results file. The local one pays for
starting its process; the Dask cluster is there already, as a user's is.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path
from typing import TypeVar

from distributed import Client, LocalCluster

import kalmar

EXPRESSION = "sum((k * k + n) % 7 for k in 1..size)"
MEMBER_SECONDS = 0.1
TARGET = 1.10

Members = list[dict[str, int]]
T = TypeVar("T")


def loop(members: Members) -> list[int]:
    session = kalmar.Session(threads=1)
    return [session.eval(EXPRESSION, **member) for member in members]


def sweep(members: Members, executor: Executor | None) -> kalmar.Sweep:
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "results.jsonl")
        return kalmar.sweep(
            EXPRESSION, members, executor=executor, results=results, workers=1, threads=1, progress=False
        )


def timed(work: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    values = work()
    return time.perf_counter() - start, values


def size_of_a_member() -> int:
    size = 100_000
    for _ in range(3):
        # By the processor's time, which a busy machine does not stretch.
        start = time.process_time()
        loop([{"n": n, "size": size} for n in range(10)])
        size = round(size * 10 * MEMBER_SECONDS / (time.process_time() - start))
    return size


def ratio(name: str, members: Members, executor: Executor | None, rounds: int) -> float:
    ratios = []
    for _ in range(rounds):
        plain, expected = timed(lambda: loop(members))
        swept, done = timed(lambda: sweep(members, executor))
        if [member.value for member in done] != expected:
            raise SystemExit(f"{name}: the sweep and the loop disagree")
        ratios.append(swept / plain)
        own = sum(member.seconds for member in done)
        print(
            f"{name}: loop {plain:.2f} s, sweep {swept:.2f} s, of which the members {own:.2f} s", flush=True
        )
    print(f"{name}: ratio {statistics.median(ratios):.3f}, target {TARGET:.2f}")
    return statistics.median(ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--members", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    size = size_of_a_member()
    members = [{"n": n, "size": size} for n in range(options.members)]
    local = ratio("local", members, None, options.rounds)
    with (
        LocalCluster(  # type: ignore[no-untyped-call]
            n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster) as client,  # type: ignore[no-untyped-call]
    ):
        dask = ratio("Dask", members, client.get_executor(), options.rounds)
    raise SystemExit(max(local, dask) > TARGET)


if __name__ == "__main__":
    main()
