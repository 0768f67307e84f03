"""The results file: a line of JSON for the rules, and then one for each finished member."""

from __future__ import annotations

import codecs
import json
import os
import shutil
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ._errors import Error, LimitError
from ._native import VERSION
from ._sweep_files import Originals
from ._sweep_json import decode, decode_error, encode_error, identity
from ._sweep_member import Ending, SweepError

FORMAT = "kalmar sweep"
FORMAT_VERSION = 1
_LONGEST_HEADER = 1 << 27


@dataclass(frozen=True)
class Limits:
    timeout: float | None
    max_memory: int

    def exceed(self, other: Limits) -> bool:
        """Whether either limit is larger than the other's."""
        longer = other.timeout is not None and (self.timeout is None or self.timeout > other.timeout)
        return longer or self.max_memory > other.max_memory


class Results:
    """An open results file. Nothing in it changes before the first `append`."""

    def __init__(self, file: IO[bytes], rules: dict[str, str], originals: Originals, limits: Limits) -> None:
        self.finished: dict[str, Ending] = {}
        """By the identity of their members, the endings that these limits would not change."""
        self._file, self._originals, self._limits = file, originals, limits
        self._header = {"format": FORMAT, "version": FORMAT_VERSION, **rules}
        self._files: set[str] = set()
        self._torn_at: int | None = None
        self._lead = b""
        self._read()

    def append(self, member: str, ending: Ending, files: dict[str, str]) -> None:
        record: dict[str, Any] = {"member": json.loads(member)}
        if isinstance(ending.error, Error):
            record["error"] = encode_error(ending.error)
        else:
            record["value"] = ending.value
        if isinstance(ending.error, LimitError):
            record["limits"] = vars(self._limits)
        if new := {name: contents for name, contents in files.items() if name not in self._files}:
            record["files"] = new
        record |= {"seconds": ending.seconds, "kalmar": VERSION}
        if self._torn_at is not None:
            self._file.truncate(self._torn_at)
        self._file.write(self._lead + _line(record))
        self._file.flush()
        self._torn_at, self._lead = None, b""
        self._files.update(new)

    def _read(self) -> None:
        file, header = self._file, _line(self._header)
        file.seek(0)
        if file.read(3) != codecs.BOM_UTF8:
            file.seek(0)
        has_header, number, last, torn = False, 0, b"\n", None
        while line := file.readline(-1 if has_header else _LONGEST_HEADER):
            number += 1
            if not line.strip():
                last = last if torn else line
                continue
            if torn:
                raise self._damage(torn) if has_header else self._stranger()
            try:
                record = json.loads(line.decode())
            except (ValueError, RecursionError):
                # A crash leaves the start of a line, and a power cut may leave zeros.
                rest, start = line.rstrip(b"\0\r\n"), b'{"member": ' if has_header else header
                if not (start.startswith(rest[: len(start)]) and (rest or has_header)):
                    raise (self._damage(number) if has_header else self._stranger()) from None
                torn, self._torn_at = number, file.tell() - len(line)
                continue
            # Files of one sweep may be joined end to end, and each then brings its header.
            if not has_header or (isinstance(record, dict) and "format" in record):
                self._check_header(record)
            else:
                try:
                    self._take(record)
                except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
                    raise self._damage(number) from None
            has_header, last = True, line
        self._lead = (b"" if last.endswith(b"\n") else b"\n") + (b"" if has_header else header)

    def _check_header(self, header: object) -> None:
        if not isinstance(header, dict) or header.get("format") != FORMAT:
            raise self._stranger()
        if header.get("version") != FORMAT_VERSION:
            raise SweepError(
                f"{self._file.name} has version {header.get('version')} of the format, and this "
                f"Kalmar reads version {FORMAT_VERSION}; use a newer Kalmar, or another file"
            )
        for part in ("expression", "source", "folder"):
            if header.get(part) != self._header.get(part):
                raise self._other_rules(f"its {part} differs")

    def _take(self, record: dict[str, Any]) -> None:
        for name, contents in record.get("files", {}).items():
            if not self._originals.has(name, contents):
                raise self._other_rules(f"{name} has changed, or is gone")
            self._files.add(name)
        member = identity({name: decode(value) for name, value in record["member"].items()})
        seconds = float(record["seconds"])
        if "error" not in record:
            decode(record["value"])
            self.finished[member] = Ending(record["value"], None, seconds)
            return
        error = decode_error(record["error"])
        if not (isinstance(error, LimitError) and self._limits.exceed(Limits(**record["limits"]))):
            self.finished.setdefault(member, Ending(None, error, seconds))

    def _stranger(self) -> SweepError:
        return SweepError(f"{self._file.name} is not the results file of a sweep; name another file")

    def _other_rules(self, why: str) -> SweepError:
        return SweepError(f"{self._file.name} is from other rules: {why}; name another file")

    def _damage(self, line: int) -> SweepError:
        return SweepError(
            f"line {line} of {self._file.name} is damaged; delete it, and its member is computed again"
        )


@contextmanager
def open_results(
    path: Path, rules: dict[str, str], originals: Originals, limits: Limits
) -> Iterator[Results]:
    """Reads the file, which need not exist, and keeps other sweeps out of it."""
    import portalocker

    if path.exists() and not path.is_file():
        raise SweepError(f"{path} is not a regular file; name another for the results")
    with path.open("a+b") as file:
        try:
            portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.AlreadyLocked:
            raise SweepError(f"another sweep is using {path}; wait, or name another file") from None
        try:
            yield Results(file, rules, originals, limits)
        finally:
            if not (path.exists() and os.path.samestat(path.stat(), os.fstat(file.fileno()))):
                _rescue(path, file)
            # To close it would not do: a worker that was forked meanwhile shares the lock.
            portalocker.unlock(file)
            os.fsync(file.fileno())


def _rescue(path: Path, file: IO[bytes]) -> None:
    """Keeps the results when something, such as a member's `save`, has taken their name."""
    file.seek(0)
    with tempfile.NamedTemporaryFile(
        dir=path.parent, prefix=path.stem, suffix=".jsonl", delete=False
    ) as copy:
        shutil.copyfileobj(file, copy)
    warnings.warn(
        f"{path} was replaced or removed during the sweep; the results are in {copy.name}", stacklevel=1
    )


def _line(record: dict[str, Any]) -> bytes:
    return json.dumps(record, allow_nan=False).encode() + b"\n"
