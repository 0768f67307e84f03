"""Kalmar, a language and solver for combinatorial games.

>>> import kalmar
>>> kalmar.Session().eval("grundy(kayles(n))", n=10)
2
"""

from typing import Any

from ._errors import CheckError, ConversionError, Error, Fix, LimitError, Place, Problem
from ._native import VERSION
from ._output import Output
from ._reports import Report, Table
from ._session import Session
from ._sweep import sweep
from ._sweep_member import Member, Sweep, SweepError
from ._values import Board, Form, FrozenDict, Function, Position, Ruleset

__all__ = [
    "Board",
    "CheckError",
    "ConversionError",
    "Error",
    "Fix",
    "Form",
    "FrozenDict",
    "Function",
    "LimitError",
    "Member",
    "Output",
    "Place",
    "Position",
    "Problem",
    "Report",
    "Ruleset",
    "Session",
    "Sweep",
    "SweepError",
    "Table",
    "load_ipython_extension",
    "sweep",
]
__version__: str = VERSION


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext kalmar` calls."""
    from ._notebook import install

    install(shell)
