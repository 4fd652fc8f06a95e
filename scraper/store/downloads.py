"""Keeps what was downloaded for one release, so that a later run can go on from it or ask conditionally."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from scraper.errors import LocalError
from scraper.gitobjects import blob_id
from scraper.store.local_blobs import LocalBlobs

T = TypeVar("T")

# Each write is its own transaction, and so survives a kill. A loss of power may cost the last ones.
_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS contents (blob TEXT PRIMARY KEY, content BLOB);
CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, value BLOB);
"""


class Downloads:
    """An SQLite file with contents by their blob ids, and notes by key. Deleting it loses only time.

    Content that it lacks is looked for in the `stored` releases.
    """

    def __init__(self, file: Path, stored: LocalBlobs) -> None:
        self._file, self._stored = file, stored
        self._database: sqlite3.Connection | None = None

    def note(self, key: str, kind: type[T]) -> T | None:
        """Return the note under this key, or None if there is none that fits `kind`."""
        for (value,) in self._rows("SELECT value FROM notes WHERE key = ?", key):
            with suppress(msgspec.DecodeError):
                return msgspec.msgpack.decode(value, type=kind)
        return None

    def set_note(self, key: str, value: object) -> None:
        self._write("REPLACE INTO notes VALUES (?, ?)", key, msgspec.msgpack.encode(value))

    def add(self, content: bytes) -> str:
        """Keep some content, and return its blob id."""
        self._write("REPLACE INTO contents VALUES (?, ?)", blob := blob_id(content), content)
        return blob

    def content(self, blob: str) -> bytes | None:
        """Return the bytes with this id, or None if neither this file nor a stored release has them."""
        kept = (content for (content,) in self._rows("SELECT content FROM contents WHERE blob = ?", blob))
        found = next((content for content in kept if blob_id(content) == blob), None)
        return next(self._stored.starting_with(blob), None) if found is None else found

    def drop_contents(self) -> None:
        """Delete the contents and keep the notes, once a published release has the files."""
        if self._rows("SELECT 1 FROM contents LIMIT 1"):
            self._write("DELETE FROM contents")
            self._write("VACUUM")

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _rows(self, query: str, *arguments: object) -> list[tuple[bytes]]:
        if not self._database and not self._file.exists():
            return []
        with self._opened() as database:
            return database.execute(query, arguments).fetchall()
        return []

    def _write(self, statement: str, *arguments: object) -> None:
        with self._opened() as database:
            database.execute(statement, arguments)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        """Yield the connection. If the file proves damaged, the block ends and the file is deleted."""
        try:
            if not self._database:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._database = sqlite3.connect(self._file, isolation_level=None)
                with suppress(sqlite3.DatabaseError):  # The first statement meets the same error.
                    self._database.executescript(_SCHEMA)
            yield self._database
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise LocalError(f"{error}: {self._file}") from error
            self.close()
            self._file.unlink()
