"""Evaluates one expression for each member of a family, on many processes or machines."""

import math
import operator
import os
import re
import sys
import uuid
from collections.abc import Generator, Iterable, Mapping
from concurrent.futures import CancelledError, Executor, Future
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from ._native import memory_limit
from ._sweep_files import Originals
from ._sweep_json import decode, identity
from ._sweep_member import Ending, Member, Sweep, SweepError
from ._sweep_pool import LocalPool, cores
from ._sweep_results import Limits, open_results
from ._sweep_source import Home
from ._sweep_worker import Job, Reply, dismiss, evaluate

_ATTEMPTS = 2
"""A member whose worker dies may be innocent, but not time after time."""
_SUBMITTED = 256
"""How many members a caller's executor holds at once, unless it is said to have more workers."""


def sweep(
    expression: str,
    members: Iterable[Mapping[str, Any]],
    *,
    source: str | os.PathLike[str] = "",
    executor: Executor | None = None,
    timeout: float | None = None,
    results: str | os.PathLike[str] | None = None,
    max_memory: int | str | None = None,
    workers: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Sweep:
    """Evaluates the expression for each member, a dict of names, and gives the members in order.

    Each has its `value`, or the `error` that stopped it. A mistake that would fail them all is raised.

    Args:
        source: The definitions: Kalmar source as a `str`, or a file as a `Path`.
        executor: Where members run, such as Dask's `client.get_executor()`. It is not shut down.
            By default they run in local processes.
        timeout: The seconds that each member may take.
        results: A JSON Lines file. Finished members are appended, and those already in it are skipped.
        max_memory: The limit of each worker. Local processes share half of the machine's memory.
        workers: How many local processes there are, by default one for each core; or how many
            workers the executor has, if that is more than a hundred or so.
        threads: The threads of each worker. Local processes share the cores; an executor's have one.
        progress: Whether to show a bar. By default, terminals and notebooks get one.

    Raises:
        Error: The source or the expression is wrong, whatever the member.
        SweepError: The results file is from other rules, damaged, or in use.
    """
    if not isinstance(expression, str):
        raise TypeError(f"the expression must be a str, not {type(expression).__name__}")
    for name, count in ("workers", workers), ("threads", threads):
        if count is not None and operator.index(count) < 1:
            raise ValueError(f"{name}: give at least 1, or None")
    rules = source if isinstance(source, str) else Path(source).absolute()
    originals = Originals(rules)
    given = _listed(members)
    distinct = {member: frozenset(names) for names, member in given}

    # Made first, since a session refuses limits that make no sense.
    home = Home(rules, timeout, max_memory)
    room = memory_limit(None if max_memory is None else str(max_memory))
    if executor is None:
        width = max(1, min(workers or cores(), len(distinct)))
        room //= width if max_memory is None else 1
        threads = threads or max(1, cores() // width)
    else:
        width = max(_SUBMITTED, 2 * (workers or 0))
    limits = Limits(None if timeout is None or timeout == math.inf else float(timeout), room)
    # Without a limit, a worker elsewhere goes by its own machine.
    worker_room = room if executor is None or max_memory is not None else None
    job = Job(uuid.uuid4().hex, expression, rules, limits.timeout, worker_room, threads or 1)

    with ExitStack() as stack:
        file = None
        if results is not None:
            heading = _heading(job, originals)
            file = stack.enter_context(open_results(Path(results), heading, originals, limits))
        endings = dict(file.finished) if file else {}
        waiting = [member for member in distinct if member not in endings]
        bar = stack.enter_context(_bar(len(distinct), len(distinct) - len(waiting), progress))
        stack.callback(dismiss, job)
        pool = stack.enter_context(LocalPool()) if executor is None else executor
        # Once a member has run, a mistake is a worker's own, or that of members with other names.
        has_run = False
        untried = set(distinct.values())
        failures = 0
        for member, reply in stack.enter_context(closing(_replies(pool, job, waiting, width))):
            ending = reply.ending
            try:
                files = originals.vouch(reply.files, reply.folder)
            except SweepError as difference:
                ending = Ending(error=difference)
            else:
                if file and reply.is_final:
                    file.append(member, ending, files)
                if reply.is_mistake and ending.error and not has_run:
                    untried.discard(distinct[member])
                    if not untried:
                        raise ending.error
            has_run |= reply.is_final
            endings[member] = ending
            if ending.error:
                failures += 1
                bar.set_postfix(failed=failures, refresh=False)
            bar.update()
    return Sweep(_member(names, endings[member], home) for names, member in given)


def _listed(members: Iterable[Mapping[str, Any]]) -> list[tuple[dict[str, Any], str]]:
    """A copy of each member, and its identity."""
    listed = []
    for index, names in enumerate(members):
        if not isinstance(names, Mapping) or not all(isinstance(name, str) for name in names):
            raise TypeError(f'member {index} must be a dict of names, such as {{"n": 5}}, not {names!r}')
        try:
            listed.append((dict(names), identity(names)))
        except TypeError as error:
            raise TypeError(f"member {index}: {error}") from None
    return listed


def _heading(job: Job, originals: Originals) -> dict[str, str]:
    """What tells these rules from others, apart from the files that they read."""
    heading = {"expression": job.expression, "source": originals.source_digest}
    if isinstance(job.source, Path) and re.search(r"\b(read|read_lines|use)\b", job.expression):
        # Files are named from the source's folder, but the expression's paths start from here.
        heading["folder"] = Path(os.path.relpath(Path.cwd(), job.source.parent)).as_posix()
    return heading


def _replies(
    executor: Executor, job: Job, members: Iterable[str], width: int
) -> Generator[tuple[str, Reply], None, None]:
    """One for each member, as they finish, with at most `width` submitted at a time."""
    running: dict[Future[Reply], tuple[str, int]] = {}
    done: SimpleQueue[Future[Reply]] = SimpleQueue()

    def submit(member: str, attempt: int) -> None:
        try:
            future = executor.submit(evaluate, job, member, attempt)
        except Exception as error:  # Each kind of executor has its own for being broken or closed.
            future = Future()
            future.set_exception(error)
        running[future] = member, attempt
        future.add_done_callback(done.put)

    members = iter(members)
    try:
        for member in islice(members, width):
            submit(member, 1)
        while running:
            future = done.get()
            member, attempt = running.pop(future)
            error = CancelledError("it was cancelled") if future.cancelled() else future.exception()
            if error is None:
                reply = future.result()
            elif attempt < _ATTEMPTS:
                submit(member, attempt + 1)
                continue
            else:
                lost = SweepError(f"no worker gave an answer: {type(error).__name__}: {error}")
                lost.__cause__ = error
                reply = Reply(Ending(error=lost))
            for following in islice(members, 1):
                submit(following, 1)
            yield member, reply
    finally:
        if not isinstance(executor, LocalPool):
            for future in running:
                future.cancel()


def _bar(total: int, finished: int, progress: bool | None) -> Any:
    from tqdm import tqdm

    # With `None`, tqdm asks for a terminal, which a notebook is not.
    if progress is None and "ipykernel" in sys.modules and sys.modules["IPython"].get_ipython():
        progress = True
    disable = None if progress is None else not progress
    return tqdm(total=total, initial=finished, unit=" members", disable=disable, miniters=1)


def _member(names: dict[str, Any], ending: Ending, home: Home) -> Member:
    return Member(names, ending.error, ending.seconds, decode(ending.value, home))
