"""Holds a sweep to one version of each file that its rules read."""

import hashlib
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from ._sweep_member import SweepError


def digest(path: Path) -> str | None:
    """The SHA-256 of a file, or `None` if it cannot be read, or is a pipe and so only once."""
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None
    except OSError:
        return None


class Readings:
    """The digests of the files that a worker's session has read."""

    def __init__(self) -> None:
        self._known: dict[Path, tuple[object, str | None]] = {}
        self._sources: dict[Path, tuple[int, str | None]] = {}

    def settle(self, sources: Iterable[Path]) -> None:
        """These are not read again, so they may be edited while the session lasts."""
        self._sources = {path: self._look(path) for path in sources}

    def digests(self, files: Iterable[Path], start: int) -> dict[str, str | None]:
        """A file that has changed since the time `start` has none, as either version may have been read."""
        looks = {path: self._sources.get(path) or self._look(path) for path in files}
        now = time.time_ns()
        return {str(path): None if start < at <= now else found for path, (at, found) in looks.items()}

    def _look(self, path: Path) -> tuple[int, str | None]:
        try:
            status = path.stat()
        except OSError:
            return 0, None
        stamp = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if path not in self._known or self._known[path][0] != stamp:
            self._known[path] = stamp, digest(path)
        return status.st_mtime_ns, self._known[path][1]


class Originals:
    """The caller's own files, as they were when the sweep first asked for them."""

    def __init__(self, source: str | Path) -> None:
        self._here = Path.cwd()
        self._digests: dict[Path, str | None] = {}
        self._source = source if isinstance(source, Path) else None
        self._folder = source.parent if isinstance(source, Path) else self._here
        contents = source.read_bytes() if isinstance(source, Path) else source.encode()
        self.source_digest = hashlib.sha256(contents).hexdigest()
        if self._source:
            self._digests[self._source] = self.source_digest

    def has(self, name: str, contents: str) -> bool:
        """Whether the file that `vouch` gave this name has this digest."""
        return self._digest(self._folder / name) == contents

    def vouch(self, files: Mapping[str, str | None], theirs: str) -> dict[str, str]:
        """Compares the files that a worker in the folder `theirs` has read with the caller's.

        It gives their digests by names that stay the same if the source's folder is moved.
        """
        named = {}
        for path, contents in files.items():
            own = self._counterpart(Path(path), Path(theirs))
            if contents is None or contents != self._digest(own):
                raise SweepError(
                    f"the worker has read {path}, which differs from the caller's {own} or has changed "
                    "during the sweep; give every worker the same files"
                )
            if own != self._source:
                inside = own.is_relative_to(self._folder)
                named[(own.relative_to(self._folder) if inside else own).as_posix()] = contents
        return named

    def _counterpart(self, path: Path, theirs: Path) -> Path:
        if (self._source and path.is_relative_to(self._folder)) or not path.is_relative_to(theirs):
            return path
        own = self._here / path.relative_to(theirs)
        return own if own in self._digests or own.exists() else path

    def _digest(self, path: Path) -> str | None:
        if path not in self._digests:
            self._digests[path] = digest(path)
        return self._digests[path]
