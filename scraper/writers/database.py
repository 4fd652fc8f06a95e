"""The file of `export sqlite`. It is changed in a copy, which then takes its place in one step."""

import fcntl
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from scraper.errors import LocalError, UsageError
from scraper.writers import disk

APPLICATION_ID = int.from_bytes(b"GiSc")  # In the file's header, it says that an export wrote it.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Inputs(NamedTuple):
    """Digests of all that a release's rows depend on, and of all that its changes do."""

    release: str
    rows: str
    changes: str


class Exported(NamedTuple):
    """The releases that the database holds now, those of them that were written, and how many went."""

    releases: list[str]
    added: list[str]
    removed: int


def stored_inputs(path: Path) -> list[Inputs]:
    """Those of the releases in the database, oldest first. Refuses a file that no export wrote."""
    if not _exists(path):
        return []
    with _faults(path), closing(_read_only(path)) as database:
        return read_inputs(database)


def read_inputs(database: sqlite3.Connection) -> list[Inputs]:
    query = "SELECT release, rows_digest, changes_digest FROM releases ORDER BY position"
    return [Inputs(*row) for row in database.execute(query)]


@contextmanager
def replacing(path: Path) -> Iterator[sqlite3.Connection]:
    """A copy of the database, or an empty one. If the block fails, the file stays as it was."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    copy = path.with_name(f".{path.name}.new")
    with _locked(path.parent), _faults(path):
        disk.remove(copy)
        try:
            with closing(sqlite3.connect(copy)) as database:
                database.execute("PRAGMA synchronous = OFF")
                if _exists(path):
                    with closing(_read_only(path)) as original:
                        original.backup(database)
                    shutil.copymode(path, copy)
                database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA application_id = {APPLICATION_ID}")
                yield database
                database.commit()
            disk.sync(copy)
            _check_not_being_written(path)
            copy.replace(path)
            disk.sync(path.parent)
        finally:
            disk.remove(copy)


def _exists(path: Path) -> bool:
    """An empty file, as `mktemp` makes, counts as none."""
    if not path.exists():
        return False
    if not path.is_file():
        raise UsageError(f"--into {path} is not a file; give the name of the database to write")
    with path.open("rb") as file:
        header = file.read(72)
    if header and int.from_bytes(header[68:]) != APPLICATION_ID:
        raise UsageError(f"{path} was not written by an export; move it away, or give another name")
    return bool(header)


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)


def _check_not_being_written(path: Path) -> None:
    """SQLite would apply the old file's journal to the new one."""
    for journal in (Path(f"{path}-wal"), Path(f"{path}-journal")):
        if journal.exists() and journal.stat().st_size:
            raise LocalError(f"another program is writing to {path}; close it, and run this again")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """A second export waits for the first. A lock on the folder leaves no file behind."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _faults(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if (error.sqlite_errorcode & 0xFF) in _DAMAGE:
            raise UsageError(f"{path} is damaged ({error}); delete it, and export again") from error
        raise LocalError(f"{error}: {path}") from error
