"""Values and errors as JSON that is exact, even for a reader whose numbers are floats."""

import html
import json
import math
import numbers
from collections.abc import Mapping
from dataclasses import asdict
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ._errors import CheckError, ConversionError, Error, Fix, LimitError, Place, Problem
from ._reports import Report, _Look, of_fields
from ._session import Session
from ._values import Board, Form, FrozenDict, Function, Position, Ruleset, Sealed

_SEALED = {kind.__name__.lower(): kind for kind in (Board, Form, Function, Position, Ruleset)}
_ERRORS = {kind.__name__: kind for kind in (CheckError, ConversionError, Error, LimitError)}
_DECIMAL_BELOW = 10**10_000
"""Python takes quadratic time over decimal digits."""
_LONGEST_LISTED_RANGE = 1000


def identity(names: Mapping[str, Any]) -> str:
    """A member as JSON, which is the same just for the same names and values."""
    return json.dumps({name: encode(names[name], is_given=True) for name in sorted(names)})


def encode(value: Any, is_given: bool = False) -> Any:
    """Anything but a small number, a truth value, a text or a list is an object whose key tells its kind.

    A value that `is_given` must be one that a session takes, and the order of its maps is forgotten.
    """
    match value:
        case bool() | str():
            return value
        case None if not is_given:
            return None
        case int() if abs(value) < 2**53:
            return int(value)
        case int():
            return {"int": str(Decimal(value)) if abs(value) < _DECIMAL_BELOW else hex(value)}
        case float() if value == math.inf:
            return {"inf": True}
        case range() if value[_LONGEST_LISTED_RANGE:]:
            return {"range": encode([value.start, value.stop, value.step])}
        case list() | tuple() | range():
            return [encode(item, is_given) for item in value]
        case set() | frozenset():
            return {"set": sorted((encode(item, is_given) for item in value), key=_order)}
        case Mapping():
            pairs = [encode(pair, is_given) for pair in value.items()]
            return {"map": sorted(pairs, key=lambda pair: _order(pair[0])) if is_given else pairs}
        case Sealed():
            return {type(value).__name__.lower(): str(value), "seal": hex(value._seal)}
        case Report() if not is_given:
            fields = {name: encode(field) for name, field in value.fields.items()}
            return {"report": fields} | ({} if value._view is None else {"text": str(value)})
        case _ if hasattr(type(value), "tolist"):
            return encode(value.tolist(), is_given)
        case numbers.Rational():
            above, below = encode(int(value.numerator)), encode(int(value.denominator))
            return above if below == 1 else {"fraction": [above, below]}
    raise TypeError(
        f"Kalmar has no value for the {type(value).__name__} {value!r:.80}; "
        "give an int, Fraction, math.inf, bool, str, list, set, dict or position"
    )


def decode(form: Any, home: Session | None = None, is_key: bool = False) -> Any:
    """The value that `encode` wrote. Positions and their like ask `home` about themselves."""
    match form:
        case None | bool() | int() | str():
            return form
        case list():
            items = [decode(item, home, is_key) for item in form]
            return tuple(items) if is_key else items
        case {"int": str(digits)} if "x" in digits:
            return int(digits, 16)
        case {"int": str(digits)} if digits.removeprefix("-").isdecimal():
            return int(Decimal(digits))
        case {"fraction": [above, below]}:
            return Fraction(decode(above), decode(below))
        case {"inf": True}:
            return math.inf
        case {"range": list(bounds)}:
            return range(*decode(bounds))
        case {"set": list(items)}:
            return frozenset(decode(item, home, True) for item in items)
        case {"map": list(pairs)}:
            entries = {decode(key, home, True): decode(value, home, is_key) for key, value in pairs}
            return FrozenDict(entries) if is_key else entries
        case {"report": dict(fields)}:
            report = of_fields({name: decode(field, home) for name, field in fields.items()})
            if "text" in form:
                # No HTML is stored, since a notebook would run what a stranger's file held.
                report._view = _Look(form["text"], f"<pre>{html.escape(form['text'])}</pre>")
            return report
        case {"seal": str(seal), **rest} if len(rest) == 1:
            [(kind, source)] = rest.items()
            return _SEALED[str(kind)](str(source), int(seal, 16), home)
    raise ValueError("this is the form of no value")


def encode_error(error: Error) -> dict[str, Any]:
    problems = [asdict(problem) for problem in error.problems]
    return {"type": type(error).__name__, "message": error.message, "text": str(error), "problems": problems}


def decode_error(form: dict[str, Any]) -> Error:
    problems = tuple(
        Problem(
            message=problem["message"],
            places=tuple(Place(**place) for place in problem["places"]),
            notes=tuple(problem["notes"]),
            hint=problem["hint"],
            fix=problem["fix"] and Fix(**problem["fix"]),
        )
        for problem in form["problems"]
    )
    return _ERRORS[form["type"]](form["text"], form["message"], problems)


def _order(form: Any) -> tuple[bool, int | str]:
    return (False, form) if type(form) is int else (True, json.dumps(form))
