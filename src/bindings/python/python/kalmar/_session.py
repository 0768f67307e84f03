"""The session."""

import operator
import os
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from ._native import Engine
from ._output import Output, Terminal

_Result = TypeVar("_Result")
_sessions: "weakref.WeakSet[Session]" = weakref.WeakSet()


class Session:
    """Definitions, and all the values found under them so far.

    An error, a limit or a `KeyboardInterrupt` stops only the call in which it happens. Calls release the
    GIL, and those from several threads take turns.

    Args:
        timeout: The seconds that each call may take.
        max_memory: What the session may add to the process: bytes, or a size such as `"2G"`.
            By default, half of the memory that the rest of the process leaves.
        threads: How many may work at once. By default, one for each core. No result depends on it.
        output: Takes each thing that a program prints, in place of `print`.
    """

    _is_busy: bool

    def __init__(
        self,
        *,
        timeout: float | None = None,
        max_memory: int | str | None = None,
        threads: int | None = None,
        output: Callable[[Output], object] | None = None,
    ) -> None:
        if timeout is not None and not timeout > 0:
            raise ValueError("timeout: give a number of seconds above 0, or None")
        if threads is not None and operator.index(threads) < 1:
            raise ValueError("threads: give at least 1, or None")
        if output is not None and not callable(output):
            raise TypeError("output: give a function, such as a list's `append`")
        self._engine = Engine(timeout, None if max_memory is None else str(max_memory), threads)
        self._terminal = Terminal(print if output is None else output)
        self._free()
        _sessions.add(self)

    def run(self, source: str, /, **values: object) -> None:
        """Runs a program, and prints what the command would. The names of `values` hold in it alone."""
        self._run("input", source, values, self._terminal)

    def load(self, path: str | os.PathLike[str], /, **values: object) -> None:
        """Runs the program in a file. The paths in it start from its folder."""
        self._in_turn(lambda: self._engine.load(path, values, self._terminal))

    def eval(self, source: str, /, **values: object) -> Any:
        """Runs a program, and returns the value of its last bare expression, or else `None`."""
        return self._in_turn(lambda: self._engine.eval(source, values, self._terminal, self))

    @property
    def files(self) -> list[Path]:
        """The absolute paths of all that has been read so far, by `load`, `use` or `read`."""
        return self._engine.files()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Session cannot be pickled or copied: make a new one, and run the same source")

    def _run(self, name: str, source: str, values: dict[str, object], terminal: Terminal) -> None:
        self._in_turn(lambda: self._engine.run(name, source, values, terminal))

    def _in_turn(self, call: Callable[[], _Result]) -> _Result:
        with self._turn:
            if self._is_busy:
                raise RuntimeError("a session cannot be used from its own `output`")
            try:
                self._is_busy = True
                return call()
            finally:
                self._is_busy = False

    def _free(self) -> None:
        self._turn = threading.RLock()
        self._is_busy = False


def _after_fork() -> None:
    """A thread that held a turn is gone, and must not be waited for."""
    for session in _sessions:
        session._free()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
