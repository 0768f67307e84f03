"""What a sweep gives back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from ._errors import Error

if TYPE_CHECKING:
    import pandas

Status = Literal["ok", "error", "check", "limit", "lost"]


class SweepError(Exception):
    """A results file cannot be used, or a worker gave no answer that can be trusted."""


@dataclass(frozen=True)
class Ending:
    """How a member ended. The value is still in its form for JSON."""

    value: Any = None
    error: Error | SweepError | None = None
    seconds: float = 0.0


@dataclass(frozen=True, eq=False, repr=False)
class Member:
    """One member of a sweep, with its value or with what stopped it."""

    names: dict[str, Any]
    """The member as it was given."""
    error: Error | SweepError | None
    """What stopped it, if anything did."""
    seconds: float
    """How long it took, in the run that computed it."""
    _value: Any = None

    @property
    def value(self) -> Any:
        """The value of the expression. If there is none, this raises `error`."""
        if self.error is not None:
            raise self.error.with_traceback(None)
        return self._value

    @property
    def ok(self) -> bool:
        """Whether it has a value."""
        return self.error is None

    @property
    def status(self) -> Status:
        """`"ok"`, the cause of Kalmar's error, or `"lost"` if no worker gave an answer."""
        if self.error is None:
            return "ok"
        return self.error.cause if isinstance(self.error, Error) else "lost"

    @property
    def message(self) -> str | None:
        """What stopped it, in a line."""
        if self.error is None:
            return None
        return self.error.message if isinstance(self.error, Error) else str(self.error)

    def __getitem__(self, name: str) -> Any:
        return self.names[name]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Member):
            return NotImplemented
        mine, theirs = ((it.names, it.status, it.message, it._value) for it in (self, other))
        return mine == theirs

    def __repr__(self) -> str:
        end = f"value={self._value!r}" if self.ok else f"{self.status}={self.message!r}"
        return f"Member({self.names!r}, {end})"


class Sweep(list[Member]):
    """The members of a sweep, in the order in which they were given."""

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each member: its names, then `value`, `status`, `message` and `seconds`.

        What is missing is `None`, and no number is rounded. One of these four columns gets a `_`
        after its heading if a member has that name.
        """
        import pandas

        names = dict.fromkeys(name for member in self for name in member.names)
        columns = {name: [member.names.get(name) for member in self] for name in names}
        own: dict[str, list[Any]] = {
            "value": [member.value if member.ok else None for member in self],
            "status": [member.status for member in self],
            "message": [member.message for member in self],
            "seconds": [member.seconds for member in self],
        }
        for heading, cells in own.items():
            while heading in columns:
                heading += "_"
            columns[heading] = cells
        series = {name: pandas.Series(cells, dtype=_dtype(cells)) for name, cells in columns.items()}
        return pandas.DataFrame(series)


def _dtype(cells: list[Any]) -> str:
    # Left to itself, pandas makes floats of whole numbers that stand beside `None` or `inf`.
    kinds = set(map(type, cells))
    if kinds == {int} and all(abs(cell) < 2**63 for cell in cells):
        return "int64"
    return "bool" if kinds == {bool} else "float64" if kinds == {float} else "object"
