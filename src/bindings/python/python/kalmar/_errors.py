"""Exceptions, and the problems that they carry."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal


@dataclass(frozen=True)
class Place:
    """A part of a source. `line` and `column` count from 1; `start` and `end` count bytes of UTF-8."""

    source: str
    line: int
    column: int
    start: int
    end: int
    label: str | None


@dataclass(frozen=True)
class Fix:
    """An edit that removes a problem. `start` and `end` count bytes of UTF-8."""

    source: str
    start: int
    end: int
    replacement: str

    def apply(self, text: str) -> str:
        """The text of the source, with this edit made."""
        data = text.encode()
        return data[: self.start].decode() + self.replacement + data[self.end :].decode()


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong. Its first place is where, and any others bear on it."""

    message: str
    places: tuple[Place, ...]
    notes: tuple[str, ...]
    hint: str | None
    fix: Fix | None


class Error(Exception):
    """Kalmar refused the input. `str` gives the diagnostic as the command shows it."""

    __module__ = "kalmar"
    cause: ClassVar[Literal["error", "check", "limit"]] = "error"

    def __init__(self, text: str, message: str | None = None, problems: tuple[Problem, ...] = ()) -> None:
        super().__init__(text)
        self.message = text if message is None else message
        self.problems = problems

    def __eq__(self, other: Any) -> bool:
        return type(other) is type(self) and (self.args, self.problems) == (other.args, other.problems)

    def __hash__(self) -> int:
        return hash(self.message)


class CheckError(Error):
    """Some `check` did not hold. The statements after it have run."""

    __module__ = "kalmar"
    cause = "check"


class LimitError(Error):
    """The input may be right, but needs more time, memory or depth than it may have."""

    __module__ = "kalmar"
    cause = "limit"


class ConversionError(Error, TypeError):
    """A value has no exact counterpart in the other language."""

    __module__ = "kalmar"
