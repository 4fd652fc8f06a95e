"""Keeps results between runs, in files that can be deleted at any time.

An entry is valid if the same code of this package wrote it, and its checksum holds. So a key must name every
input that the value depends on, such as an object id or a digest of the settings.
"""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec

from scraper.errors import LocalError
from scraper.version import code_digest

T = TypeVar("T")

# Journals and syncing are off, since an entry that a crash damages fails its checksum anyway.
_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA page_size = 16384;
CREATE TABLE entries (key BLOB UNIQUE, crc INTEGER, value BLOB);
"""


class Cache:
    """Stores values by key in one SQLite file. A file that is absent or damaged counts as empty.

    `put` writes to a new file, which `save` renames to `file`, so another process can read the saved entries
    meanwhile. Without a `file`, the entries last until `close`.
    """

    def __init__(self, file: Path | None) -> None:
        self._file = file
        self._new_file = file and Path(f"{file}.new")
        self._new: sqlite3.Connection | None = None

    def get(self, key: str, kind: type[T]) -> T | None:
        """Return the value under this key, or None if there is no valid entry."""
        name, query = os.fsencode(key), "SELECT key, value FROM entries WHERE key = ?"
        with self._faults_reported():
            found = self._new.execute(query, (name,)).fetchall() if self._new else []
        for _, value in found or self._saved_entries("WHERE key = ?", name):
            return msgspec.msgpack.decode(value, type=kind)
        return None

    def put(self, key: str, value: object) -> None:
        """Add or replace an entry. `msgspec.Raw` stands for a value that is already encoded as msgpack."""
        self._write("REPLACE", os.fsencode(key), msgspec.msgpack.encode(value))

    def get_or_compute(self, key: str, kind: type[T], compute: Callable[[], T]) -> T:
        """Return the value under this key. If there is none, compute it and put it there."""
        value = self.get(key, kind)
        if value is None:
            self.put(key, value := compute())
        return value

    def save(self, earlier: int = 0) -> None:
        """Replace the file with the entries that were put, and up to `earlier` of its newest old entries.

        If nothing was put, the file stays as it is.
        """
        if not (self._new and self._file and self._new_file):
            return
        # The earlier entries get negative row numbers, so that they count as older than this run's.
        for age, (key, value) in enumerate(self._saved_entries("ORDER BY rowid DESC LIMIT ?", earlier), 1):
            self._write("IGNORE", key, value, -age)
        # The working folder may be deleted at any time, and that costs only the reuse.
        with suppress(sqlite3.Error, FileNotFoundError):
            self._new.commit()
            os.replace(self._new_file, self._file)

    def save_if_possible(self, entries: Mapping[str, object]) -> None:
        """Replace the file with these entries. On a read-only or full disk, only their reuse is lost."""
        with suppress(OSError, LocalError):
            for key, value in entries.items():
                self.put(key, value)
            self.save()

    def close(self) -> None:
        """Close the files, and discard what was not saved."""
        for database in filter(None, (self._new, vars(self).pop("_saved", None))):
            database.close()
        if self._new and self._new_file:
            self._new_file.unlink(missing_ok=True)
        self._new = None

    @cached_property
    def _saved(self) -> sqlite3.Connection | None:
        if self._file:
            with suppress(sqlite3.Error):
                return sqlite3.connect(f"{self._file.absolute().as_uri()}?mode=ro&immutable=1", uri=True)
        return None

    def _saved_entries(self, clause: str, argument: object) -> list[tuple[bytes, bytes]]:
        """Return the key and the value of each valid entry of the saved file that an SQL clause selects."""
        with suppress(sqlite3.Error, TypeError):
            query = f"SELECT key, crc, value FROM entries {clause}"
            rows = self._saved.execute(query, (argument,)) if self._saved else ()
            return [(key, value) for key, crc, value in rows if crc == _checksum(key, value)]
        return []

    def _write(self, on_conflict: str, key: bytes, value: bytes, number: int | None = None) -> None:
        with self._faults_reported():
            if self._new is None:
                if self._new_file:
                    self._new_file.parent.mkdir(parents=True, exist_ok=True)
                    self._new_file.unlink(missing_ok=True)
                self._new = sqlite3.connect(self._new_file or "")
                self._new.executescript(_SCHEMA)
            statement = f"INSERT OR {on_conflict} INTO entries (rowid, key, crc, value) VALUES (?, ?, ?, ?)"
            self._new.execute(statement, (number, key, _checksum(key, value), value))

    @contextmanager
    def _faults_reported(self) -> Iterator[None]:
        """Turn an SQLite error in the block into a LocalError that names the file."""
        try:
            yield
        except sqlite3.Error as error:
            raise LocalError(f"{error}: {self._new_file or 'a temporary file'}") from error


def _checksum(key: bytes, value: bytes) -> int:
    """Return a checksum of a cache entry and this program's code, so another version's entries fail it."""
    return zlib.crc32(value, zlib.crc32(code_digest().encode() + key))
