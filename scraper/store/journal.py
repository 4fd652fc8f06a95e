"""Records kept on disk, such as what deriving made of each file: for later in this run, and for the next."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scraper.errors import LocalError

# A journal that a crash spoils is simply not used, so nothing is spent on making it safe.
_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA page_size = 16384;
CREATE TABLE records (key BLOB UNIQUE, crc INTEGER, value BLOB);
"""


class KeptRecords:
    """What an earlier run left at `path`. This only reads."""

    def __init__(self, path: Path | None) -> None:
        self._database: sqlite3.Connection | None = None
        if path:
            with suppress(sqlite3.Error):
                self._database = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&immutable=1", uri=True)

    def get(self, key: bytes) -> bytes | None:
        """The record under this key, unless it is gone or damaged."""
        with suppress(sqlite3.Error, TypeError):
            query = "SELECT crc, value FROM records WHERE key = ?"
            for crc, value in self._database.execute(query, (key,)) if self._database else ():
                if crc == _crc(key, value):
                    return bytes(value)
        return None

    def close(self) -> None:
        if self._database:
            self._database.close()


class Journal:
    """With a `path`, `keep` leaves the records there. Without one, they are in a temporary file."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._new = path and Path(f"{path}.new")
        if path and self._new:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._new.unlink(missing_ok=True)
        with self._writing():
            self._database = sqlite3.connect(self._new or "")
            self._database.executescript(_SCHEMA)

    def append(self, key: bytes | None, value: bytes) -> int:
        """Returns the record's number, for `read`. Only a record with a key is offered to the next run."""
        with self._writing():
            row = key, _crc(key or b"", value), value
            return self._database.execute("INSERT INTO records VALUES (?, ?, ?)", row).lastrowid or 0

    def read(self, number: int) -> bytes:
        with self._writing():
            query = "SELECT value FROM records WHERE rowid = ?"
            return bytes(self._database.execute(query, (number,)).fetchone()[0])

    def keep(self) -> None:
        if self._path and self._new:
            # The working folder may be deleted at any time, and that costs only the reuse.
            with suppress(sqlite3.Error, FileNotFoundError):
                self._database.commit()
                os.replace(self._new, self._path)

    def close(self) -> None:
        self._database.close()
        if self._new:
            self._new.unlink(missing_ok=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise LocalError(f"{error}: {self._new or 'a temporary file'}") from error


def _crc(key: bytes, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key))
