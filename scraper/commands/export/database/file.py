"""Opens the database of `export sqlite`.

Only SQLite touches the file, so its locks protect other programs.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from scraper.commands.export.own_files import locked_folder, remove_unfinished
from scraper.errors import LocalError, UsageError
from scraper.sites.fingerprints import Inputs

APPLICATION_ID = int.from_bytes(b"GiSc")  # This value in a file's header marks it as written by an export.
# This table lists the columns that exports have made. Any other column is the user's.
COLUMN_LIST = "export_columns"
_WAIT_SECONDS = 30
# Version 0.2.0 changed a copy of the database, and left these files behind when it was killed.
_COPY_ENDINGS = ("new", "new-journal", "new-wal", "new-shm")


class Contents(NamedTuple):
    """The releases of a database, oldest first, and the names of those that their source has dropped."""

    inputs: list[Inputs]
    withdrawn: set[str]


class Exported(NamedTuple):
    """The outcome of an export to SQLite.

    `releases` names all that the database holds, `added` names those that this run wrote, and `removed`
    counts those that it deleted.
    """

    releases: list[str]
    added: list[str]
    removed: int


def stored_contents(path: Path) -> Contents | None:
    """Read what the database holds, or return None if it is absent or lacks one of the export's columns.

    Raises `UsageError` for a file that no export wrote.
    """
    if not path.exists():
        return None
    with _opened(path) as database:
        database.execute("BEGIN")
        listed = listed_columns(database)
        if not listed or any(not names <= columns_of(database, table) for table, names in listed.items()):
            return None
        withdrawn = database.execute("SELECT release FROM releases WHERE withdrawn")
        return Contents(read_inputs(database), {release for (release,) in withdrawn})


def read_inputs(database: sqlite3.Connection) -> list[Inputs]:
    """Return each release in the database, oldest first, with hashes that tell if its rows are outdated."""
    query = "SELECT release, rows_digest, changes_digest FROM releases ORDER BY position"
    return [Inputs(*row) for row in database.execute(query)]


def columns_of(database: sqlite3.Connection, table: str) -> set[str]:
    """Return a table's columns in lower case, as SQLite ignores case. An absent table has none."""
    return {name for (name,) in database.execute("SELECT lower(name) FROM pragma_table_xinfo(?)", [table])}


def listed_columns(database: sqlite3.Connection) -> dict[str, set[str]]:
    """Return, by table, the columns that the database records as made by the export and not by the user."""
    listed: dict[str, set[str]] = {}
    if {"table_name", "column_name"} <= columns_of(database, COLUMN_LIST):
        for table, column in database.execute(f"SELECT table_name, column_name FROM {COLUMN_LIST}"):
            listed.setdefault(table, set()).add(column)
    return listed


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """Open or create the database for one transaction. If the block fails, the file stays as it was."""
    with _opened(path) as database:
        # Changed pages wait in memory, so that readers are locked out only during the commit.
        database.execute("PRAGMA cache_spill = OFF")
        database.execute("BEGIN IMMEDIATE")
        if _application_id(database) != APPLICATION_ID:
            database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        yield database
        database.execute("COMMIT")


@contextmanager
def _opened(given: Path) -> Iterator[sqlite3.Connection]:
    """Open or create the export's database under its folder's lock, and refuse a file that no export wrote.

    The connection is never read-only, because it may have to roll back the commit of a killed export.
    """
    path = given.resolve()
    if path.exists() and not path.is_file():
        raise UsageError(f"--into {given} is not a file; give the name of the database to write")
    with locked_folder(path.parent), _faults(given):
        is_new = not path.exists()
        try:
            with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
                # An empty file, as `mktemp` makes, counts as none.
                if _application_id(database) != APPLICATION_ID and path.stat().st_size:
                    raise _not_ours(given)
                remove_unfinished(path.with_name(f".{path.name}.{ending}") for ending in _COPY_ENDINGS)
                yield database
        finally:
            if is_new and path.exists() and not path.stat().st_size:
                path.unlink()


def _application_id(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA application_id").fetchone()[0])


def _not_ours(path: Path) -> UsageError:
    return UsageError(f"{path} was not written by an export; move it away, or give another name")


@contextmanager
def _faults(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into the product's own, with messages that say what to do."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_NOTADB:
                raise _not_ours(path) from error
            case sqlite3.SQLITE_CORRUPT:
                raise UsageError(f"{path} is damaged ({error}); move it away, and export again") from error
            case sqlite3.SQLITE_BUSY:
                raise LocalError(
                    f"another program has kept {path} locked for {_WAIT_SECONDS} seconds; "
                    "run this again when it has finished"
                ) from error
            case sqlite3.SQLITE_CONSTRAINT | sqlite3.SQLITE_ERROR:
                raise UsageError(
                    f"{path} is unchanged, because an index, trigger, view or column that was added to it "
                    f"stops the export: {error}"
                ) from error
        raise LocalError(f"{error}: {path}") from error
