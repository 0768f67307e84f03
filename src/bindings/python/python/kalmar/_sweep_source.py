"""A sweep's source in a session, and what a session can tell of it."""

import contextlib
import functools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from ._errors import Error
from ._session import Session

Rules = str | Path
"""A source as text, or its file."""
_Result = TypeVar("_Result")
_STOP = "1 // 0\n"


def ignore(output: object) -> None:
    pass


def enter(session: Session, source: Rules, names: dict[str, Any]) -> None:
    if isinstance(source, Path):
        session.load(source, **names)
    else:
        session.run(source, **names)


def defined(session: Session, names: Iterable[str]) -> list[str]:
    """Those of the names to which the session has given a meaning of its own."""
    meanings = {name: meaning for name in names if (meaning := _meaning(session, name)) is not None}
    return [name for name, meaning in meanings.items() if meaning != _built_in(name)]


def hides_built_in(names: Iterable[str]) -> bool:
    """If so, a source that runs without the names may still mean something else with them."""
    return any(_built_in(name) is not None for name in names)


@functools.cache
def _built_in(name: str) -> Any:
    return _meaning(Session(threads=1), name)


def _meaning(session: Session, name: str) -> Any:
    try:
        # A session refuses a value under anything but a name, so only a name is run as source.
        session.eval("", **{name: 0})
        return session.eval(name)
    except Error:
        return None


def is_misspelt(session: Session, expression: str, names: Iterable[str]) -> bool:
    """Whether the expression is refused before it runs, and so whatever values the names have."""

    def complaints(text: str, names: Iterable[str]) -> list[str]:
        try:
            session.eval(text, **dict.fromkeys(names, 0))
        except Error as error:
            return [problem.message for problem in error.problems]
        return []

    return complaints(_STOP + expression, names) != complaints(_STOP, [])


class Home(Session):
    """Where the positions of a sweep's values are solved. It runs the source when it is first asked."""

    def __init__(self, source: Rules, timeout: float | None, max_memory: int | str | None) -> None:
        super().__init__(timeout=timeout, max_memory=max_memory, output=ignore)
        self._rules = source
        self._is_ready = False

    def _in_turn(self, call: Callable[[], _Result]) -> _Result:
        with self._turn:
            if not self._is_ready:
                self._is_ready = True
                try:
                    # Without its rules, a position says that it was made under others.
                    with contextlib.suppress(Error):
                        enter(self, self._rules, {})
                except BaseException:
                    self._is_ready = False
                    raise
            return super()._in_turn(call)
