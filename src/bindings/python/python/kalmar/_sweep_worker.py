"""What a worker does for one member."""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ._errors import Error, LimitError
from ._native import VERSION
from ._session import Session
from ._sweep_files import Readings
from ._sweep_json import decode, encode
from ._sweep_member import Ending, SweepError
from ._sweep_source import Rules, defined, enter, hides_built_in, ignore, is_misspelt

_MOST_FILES = 32
"""The files that members may add to a session, since each member answers for them all."""


@dataclass(frozen=True)
class Job:
    """All that a sweep's members share. The token keeps Dask from taking it for an earlier sweep."""

    token: str
    expression: str
    source: Rules
    timeout: float | None
    max_memory: int | None
    threads: int
    version: str = VERSION


@dataclass(frozen=True)
class Reply:
    ending: Ending
    is_final: bool = False
    """Whether any worker with these files and limits would say the same."""
    is_mistake: bool = False
    """Whether it would fail every member that has these names."""
    files: dict[str, str | None] = field(default_factory=dict)
    folder: str = ""


class _Bench:
    """A session that has run the source, and serves one member after another while that changes nothing."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.is_spent = True
        self._session = Session(
            timeout=job.timeout, max_memory=job.max_memory, threads=job.threads, output=ignore
        )
        self._readings = Readings()
        self._names: set[str] = set()
        self._room = 0

    def needs_own_run(self, names: dict[str, Any]) -> bool:
        return self.job.source != "" and hides_built_in(names)

    def start(self, names: dict[str, Any]) -> Reply:
        """Runs the source, and then the first member."""
        session, source, start = self._session, self.job.source, time.time_ns()
        is_own = self.needs_own_run(names)
        try:
            enter(session, source, names if is_own else {})
        except Error as alone:
            if is_own:
                with suppress(Error):
                    enter(session, source, {})
                clashes = defined(session, sorted(names))
                return self._reply(start, None, _clash(clashes[0]) if clashes else alone, bool(clashes))
            # It may be a source that reads the member's names, and so is run for each.
            if alone.cause != "error":
                return self._reply(start, None, alone, is_mistake=True)
            try:
                enter(session, source, names)
            except Error as error:
                known = [(problem.message, problem.places) for problem in alone.problems]
                is_mistake = all((problem.message, problem.places) in known for problem in error.problems)
                return self._reply(start, None, error, is_mistake and error.cause == "error")
        else:
            # The next member would see `_`, or a constant of the source that the expression replaces.
            lets = re.findall(r"\w+", " ".join(re.findall(r"\blet\b([^=]*)=", self.job.expression)))
            self.is_spent = is_own or bool(re.search(r"\b_\b", self.job.expression) or defined(session, lets))
        self._readings.settle(path for path in session.files if path == source or path.suffix == ".kal")
        self._room = len(session.files) + _MOST_FILES
        return self.serve(names, start)

    def serve(self, names: dict[str, Any], start: int) -> Reply:
        session, expression = self._session, self.job.expression
        if clashes := defined(session, sorted(names.keys() - self._names)):
            return self._reply(start, None, _clash(clashes[0]), is_mistake=True)
        self._names.update(names)
        try:
            value = session.eval(expression, **names)
        except Error as error:
            is_mistake = error.cause == "error" and is_misspelt(session, expression, names)
            return self._reply(start, None, error, is_mistake)
        return self._reply(start, encode(value), None, is_mistake=False)

    def _reply(self, start: int, value: Any, error: Error | None, is_mistake: bool) -> Reply:
        seconds, files = round((time.time_ns() - start) / 1e9, 6), self._session.files
        self.is_spent |= len(files) > self._room
        # No digest would tell when a missing file has come.
        is_final = not (is_mistake or (error and error.message.startswith("cannot read")))
        digests = self._readings.digests(files, start)
        return Reply(Ending(value, error, seconds), is_final, is_mistake, digests, str(Path.cwd()))


_benches: dict[int, _Bench] = {}
"""The latest of each thread."""


def evaluate(job: Job, member: str, attempt: int) -> Reply:
    """The attempt's number only keeps Dask from giving the answer of the one before."""
    if job.version != VERSION:
        error = SweepError(f"the worker has Kalmar {VERSION}, and the caller {job.version}; install the same")
        return Reply(Ending(error=error))
    names = {name: decode(form) for name, form in json.loads(member).items()}
    # It is out of the table while it works, so that an exception drops it.
    bench, reply = _benches.pop(threading.get_ident(), None), None
    if bench and bench.job == job and not bench.needs_own_run(names):
        reply = bench.serve(names, time.time_ns())
        if _may_be_crowded(reply.ending, job):
            reply = None
    if bench is None or reply is None:
        del bench
        bench = _Bench(job)
        reply = bench.start(names)
    if not bench.is_spent:
        _benches[threading.get_ident()] = bench
    return reply


def dismiss(job: Job) -> None:
    """Frees the sessions that threads of this process have kept for the job."""
    for thread, bench in _benches.copy().items():
        if bench.job == job:
            _benches.pop(thread, None)


def _may_be_crowded(ending: Ending, job: Job) -> bool:
    """Whether the tables of earlier members may have taken the memory that this one lacked."""
    is_late = job.timeout is not None and ending.seconds >= job.timeout
    return isinstance(ending.error, LimitError) and not is_late


def _clash(name: str) -> Error:
    message = f"`{name}` is a name of the member, and the source defines it too"
    hint = "delete that definition, and the source reads the member's value; or rename one of them"
    return Error(f"{message}\n  help: {hint}", message)
