"""The values that Python has no type of its own for."""

import contextlib
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any, NoReturn

from ._errors import Error
from ._native import Builtin
from ._output import Output, Terminal
from ._session import Session


class Sealed:
    """A value that `str` gives as source. It can go into any session that has just the same rules."""

    def __init__(self, source: str, seal: int, session: Session | None = None) -> None:
        self._source = source
        self._seal = seal
        self._home = session

    def __repr__(self) -> str:
        return self._source

    def __eq__(self, other: Any) -> bool:
        return type(other) is type(self) and (self._source, self._seal) == (other._source, other._seal)

    def __hash__(self) -> int:
        return hash((self._source, self._seal))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_home": None}

    def __copy__(self) -> "Sealed":
        return self

    def __deepcopy__(self, memo: object) -> "Sealed":
        return self

    @property
    def _session(self) -> Session:
        """A copy from a pickle has only the built-in rules."""
        return self._home or Session()

    def _ask(self, builtin: str) -> Any:
        return self._session.eval("question(it)", question=Builtin(builtin), it=self)

    def _shown(self) -> str | None:
        """As the prompt shows it, unless its rules are gone or it reaches a limit."""
        outputs: list[Output] = []
        with contextlib.suppress(Error):
            self._session._run("input", "it", {"it": self}, Terminal(outputs.append))
            return outputs[-1]._repr_html_()
        return None


class Parametrised(Sealed):
    """Its parameters are attributes, and items too: `g["best"]` is a parameter of that name."""

    # Without this, Python would iterate by asking for the items 0, 1, 2.
    __iter__ = None

    def __getitem__(self, name: str) -> Any:
        if not isinstance(name, str) or not name.isidentifier():
            raise KeyError(name)
        session = self._session
        session.eval("", it=self)
        try:
            return session.eval(f"it.{name}", it=self)
        except Error as error:
            if error.cause != "error":
                raise
            raise KeyError(f"{self} has no parameter {name!r}") from None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as missing:
            raise AttributeError(*missing.args) from None
        except Error as error:
            if error.cause != "error":
                raise
            # Libraries probe objects with `hasattr`, which lets no other exception pass.
            raise AttributeError(error.message) from error


class Position(Parametrised):
    """A position. Its session solves it in normal play when a figure is first asked for."""

    @cached_property
    def outcome(self) -> str:
        """As Kalmar's `outcome` gives it."""
        outcome: str = self._ask("outcome")
        return outcome

    @cached_property
    def grundy(self) -> int | float:
        """The Grundy value, which may be `inf`."""
        value: int | float = self._ask("grundy")
        return value

    @cached_property
    def ks(self) -> int | float:
        """The KS value, which may be `inf`."""
        value: int | float = self._ask("ks")
        return value

    @cached_property
    def value(self) -> Any:
        """The canonical form: a number if the game is one, and else a `Form`."""
        return self._ask("value")

    @cached_property
    def mean(self) -> int | Fraction:
        """What each of many copies is worth to Left."""
        value: int | Fraction = self._ask("mean")
        return value

    @cached_property
    def temperature(self) -> int | Fraction:
        """How urgent it is to move here."""
        value: int | Fraction = self._ask("temperature")
        return value

    @cached_property
    def best(self) -> "Position | None":
        """The option that best play takes, unless the game has ended."""
        return None if self._ask("ended") else self._ask("best")

    def _repr_html_(self) -> str | None:
        return self._shown()


class Ruleset(Parametrised):
    """A ruleset, or a family of them."""


class Function(Sealed):
    """A function, which can be passed back in."""


class Form(Sealed):
    """The value of a partizan game that is no number. `<` and its like are the partial order of games."""

    @cached_property
    def outcome(self) -> str:
        """As Kalmar's `outcome` gives it."""
        outcome: str = self._ask("outcome")
        return outcome

    @cached_property
    def mean(self) -> int | Fraction:
        mean: int | Fraction = self._ask("mean")
        return mean

    @cached_property
    def temperature(self) -> int | Fraction:
        temperature: int | Fraction = self._ask("temperature")
        return temperature

    def _with(self, source: str, other: object) -> Any:
        if not isinstance(other, Form | int | Fraction):
            return NotImplemented
        return self._session.eval(source, it=self, other=other)

    def __neg__(self) -> Any:
        return self._with("other - it", 0)

    def __add__(self, other: object) -> Any:
        return self._with("it + other", other)

    __radd__ = __add__

    def __sub__(self, other: object) -> Any:
        return self._with("it - other", other)

    def __rsub__(self, other: object) -> Any:
        return self._with("other - it", other)

    def __rmul__(self, other: object) -> Any:
        return self._with("other * it", other)

    def __lt__(self, other: object) -> Any:
        return self._with("it < other", other)

    def __le__(self, other: object) -> Any:
        return self._with("it <= other", other)

    def __gt__(self, other: object) -> Any:
        return self._with("it > other", other)

    def __ge__(self, other: object) -> Any:
        return self._with("it >= other", other)


class Board(Sealed):
    """A rectangle of letters. `board[x, y]` counts from the top left, as in Kalmar."""

    @cached_property
    def rows(self) -> tuple[str, ...]:
        """Each row as a text, from the top."""
        return tuple(self._ask("rows"))

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0

    @property
    def height(self) -> int:
        return len(self.rows)

    def __getitem__(self, cell: tuple[int, int]) -> str:
        x, y = cell
        return self.rows[y][x] if 0 <= x < self.width and 0 <= y < self.height else "#"

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows)

    def _repr_html_(self) -> str | None:
        return self._shown()


class FrozenDict(dict[Any, Any]):
    """A map that is an item of a set, or a key. It cannot be changed."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)

    def _refuse(self, *arguments: object, **named: object) -> NoReturn:
        raise TypeError("a FrozenDict cannot be changed: copy it with `dict`")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse
