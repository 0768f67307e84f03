"""Reports and tables."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._native import Answer
from ._output import styled

if TYPE_CHECKING:
    import numpy.typing
    import pandas


@dataclass(frozen=True)
class _Look:
    """What a pickle keeps of an answer."""

    text: str
    html: str


class Report:
    """A report, or a part of one. Its fields are attributes, and those that JSON shows are all there."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields = fields
        self._view: Answer | _Look | None = None

    def __getattr__(self, name: str) -> Any:
        fields = vars(self).get("fields", {})
        if name not in fields:
            raise AttributeError(f"this report has no field {name!r}: it has {', '.join(fields)}")
        return fields[name]

    def __getitem__(self, name: str) -> Any:
        return self.fields[name]

    __iter__ = None

    def __contains__(self, name: object) -> bool:
        return name in self.fields

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.fields]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Report) and self.fields == other.fields

    def __hash__(self) -> int:
        return hash(tuple(self.fields))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.fields.items())
        return f"{type(self).__name__}({fields})"

    def __str__(self) -> str:
        if self._view is None:
            return repr(self)
        return self._view.text if isinstance(self._view, _Look) else self._view.text()

    def __getstate__(self) -> dict[str, Any]:
        view = self._view
        return {**vars(self), "_view": _Look(view.text(), view.html()) if isinstance(view, Answer) else view}

    @property
    def formats(self) -> list[str]:
        """What `render` takes. A report from a pickle, or from within another value, has none."""
        return self._view.formats() if isinstance(self._view, Answer) else []

    def render(self, format: str) -> bytes:
        """The contents of the file that `save` would write, in a format such as `"csv"` or `"svg"`."""
        if not isinstance(self._view, Answer):
            raise ValueError("only a report that `eval` has returned by itself has formats")
        return self._view.render(format)

    def _repr_html_(self) -> str | None:
        if self._view is None:
            return None
        return styled(self._view.html if isinstance(self._view, _Look) else self._view.html())

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        printer.text(abridged(str(self)))


class Table(Report):
    """A report with `columns` and `rows`. A figure that was left out is `None`."""

    columns: list[str]
    rows: list[list[Any]]

    def to_pandas(self) -> "pandas.DataFrame":
        """A column is of `int64` or `bool` if that holds it exactly, and else of Python's own objects."""
        import pandas

        columns = (_array([row[index] for row in self.rows]) for index in range(len(self.columns)))
        frame = pandas.DataFrame({i: pandas.Series(own, dtype=own.dtype) for i, own in enumerate(columns)})
        return frame.set_axis(self.columns, axis="columns")

    def to_numpy(self) -> "numpy.typing.NDArray[Any]":
        """The rows, as `int64` or `bool` if that holds them all exactly, and else as Python's own objects."""
        return _array([cell for row in self.rows for cell in row]).reshape(len(self.rows), len(self.columns))


def _array(cells: list[Any]) -> "numpy.typing.NDArray[Any]":
    import numpy

    types = set(map(type, cells))
    if types == {int} and min(cells) >= -(2**63) and max(cells) < 2**63:
        return numpy.array(cells, dtype=numpy.int64)
    return numpy.fromiter(cells, dtype=bool if types == {bool} else object, count=len(cells))


def abridged(text: str, most: int = 20_000) -> str:
    """The text that a notebook stores beside the HTML."""
    return text if len(text) <= most else text[:most] + "\n… the rest is left out"


def of_fields(fields: dict[str, Any]) -> Report:
    return Table(fields) if {"columns", "rows"} <= fields.keys() else Report(fields)
