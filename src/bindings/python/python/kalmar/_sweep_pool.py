"""The local processes that a sweep has by default."""

import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
_ENV = {"LOKY_MAX_MEMORY_LEAK_SIZE": str(2**62)}
"""Loky would take a session's tables for a leak, and restart its process."""


def cores() -> int:
    """Those that this process may use, within its container and its affinity."""
    import loky  # type: ignore[import-untyped]

    return int(loky.cpu_count())


class LocalPool(Executor):
    """Starts a process for each call that finds all the others busy.

    Each is a pool of its own, since a pool of several fails all its calls when one process dies.
    They are loky's, which neither fork the caller's threads nor import its script.
    """

    def __init__(self) -> None:
        self._latest: dict[Any, Future[Any]] = {}

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        import loky

        while True:
            pool = next((pool for pool, latest in self._latest.items() if latest.done()), None)
            if pool is None:
                pool = loky.ProcessPoolExecutor(1, initializer=_serve, initargs=(os.getpid(),), env=_ENV)
                # It is listed first, so that it is shut down even if Ctrl-C comes while it starts.
                self._latest[pool] = Future()
            try:
                future: Future[T] = pool.submit(fn, *args, **kwargs)
            except Exception as error:
                del self._latest[pool]
                pool.shutdown(kill_workers=True)
                if not isinstance(error, BrokenExecutor):
                    raise
            else:
                self._latest[pool] = future
                return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Ends the processes, busy or not."""
        for pool in self._latest:
            pool.shutdown(wait=wait, kill_workers=True)
        self._latest.clear()


def _serve(parent: int) -> None:
    """Leaves Ctrl-C to the parent, and does not outlive it."""

    def follow() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=follow, daemon=True).start()
