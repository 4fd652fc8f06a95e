"""Defines the tables and columns of `export sqlite`, and adds to a database those that it lacks."""

import logging
import sqlite3
from itertools import count

import msgspec
from msgspec import Struct

from scraper.changes.records import Change
from scraper.commands.export.database.file import COLUMN_LIST, columns_of, listed_columns
from scraper.errors import UsageError
from scraper.model.members import Member
from scraper.model.pages import PageSummary
from scraper.model.sourcefiles import Include, SourceFile

log = logging.getLogger(__name__)


class ReleaseRow(Struct):
    """A row of the table `releases`. `position` is 1 for the oldest, and `previous` names the one before."""

    release: str
    position: int
    previous: str | None
    project: str | None
    date: str | None
    commit_id: str | None
    tree: str | None
    rows_digest: str
    changes_digest: str
    withdrawn: bool


def _fields(record: type[Struct]) -> dict[str, str]:
    """Return the SQLite type of the column for each field of a record."""
    return {
        field.name: "INTEGER" if field.type in (int, bool, int | None, bool | None) else "TEXT"
        for field in msgspec.structs.fields(record)
    }


_RELEASE = {"release": "TEXT"}
# This gives the type of each column of each table.
COLUMNS = {
    "releases": _fields(ReleaseRow),
    "members": _RELEASE | _fields(Member) | {"words": "TEXT", "description": "TEXT", "id": "INTEGER"},
    "files": _RELEASE | _fields(SourceFile),
    "includes": _RELEASE | _fields(Include),
    "pages": _RELEASE | _fields(PageSummary),
    "changes": _RELEASE | _fields(Change),
    COLUMN_LIST: {"table_name": "TEXT", "column_name": "TEXT"},
}
_INDEXES = {
    "members": ["name, release", "release, scope", "release, file"],
    "files": ["release, file"],
    "includes": ["release, file", "release, target"],
    "pages": ["release, page"],
    "changes": ["name", "release, level"],
}
# Datasette recognises a search index by the exact wording of this statement.
_SEARCH = (
    "CREATE VIRTUAL TABLE search USING fts5 (name, words, description, deprecated, release UNINDEXED, "
    """content="members", content_rowid="id", tokenize='porter unicode61')"""
)
# These are the columns that version 0.2.0 wrote. Its databases have no table that lists them.
_FIRST_COLUMNS = {
    "releases": "release position previous project date commit_id tree rows_digest changes_digest",
    "members": "release name scope kind signature access page anchor brief file specifiers bases template "
    "deprecated doc follows words description id",
    "files": "release file page listing lines text code private",
    "includes": "release file include target page",
    "pages": "release page kind name generator unreadable",
    "changes": "release subject change name old new breaking detail members diff files rule level file "
    "public page also rules kind folder reach dependants cycle",
    COLUMN_LIST: "table_name column_name",
}


def complete_schema(database: sqlite3.Connection) -> dict[str, set[str]]:
    """Add the tables, columns and indexes that are missing, and drop nothing.

    Returns, by table, the columns that were added and so have no values yet.
    """
    listed = listed_columns(database)
    added = {table: set(COLUMNS[table]) - columns_of(database, table) for table in COLUMNS}
    for table, columns in COLUMNS.items():
        _check_is_a_table(database, table)
        if not columns_of(database, table):
            definitions = (f'"{name}" {columns[name]} {_constraint(table, name)}'.strip() for name in columns)
            database.execute(f"CREATE TABLE {table} ({', '.join(definitions)})")
        present = columns_of(database, table)
        for name in (name for name in columns if name not in present):
            _add_column(database, table, name)
    if not columns_of(database, "search"):
        database.execute(_SEARCH)
        added["search"] = {"name"}
    # SQLite renames a column only when all the views are valid, which they may not have been until here.
    for table, columns in COLUMNS.items():
        ours = {*added[table], *listed.get(table, ()), *_FIRST_COLUMNS.get(table, "").split()}
        for name in (name for name in columns if name not in ours):
            _rename_users_column(database, table, name)
            _add_column(database, table, name)
            added[table].add(name)
    for table, indexes in _INDEXES.items():
        for index in indexes:
            name = f"{table}_by_{index.replace(', ', '_')}"
            database.execute(f"CREATE INDEX IF NOT EXISTS {name} ON {table} ({index})")
    return {table: names for table, names in added.items() if names}


def own_columns() -> list[tuple[str, str]]:
    """Return the rows of the table that records which columns the export made, as opposed to the user."""
    return [*((table, name) for table, columns in COLUMNS.items() for name in columns), ("search", "name")]


def _constraint(table: str, column: str) -> str:
    if (table, column) in (("releases", "release"), ("members", "id")):
        return "PRIMARY KEY"
    return "NOT NULL REFERENCES releases (release)" if column == "release" else ""


def _check_is_a_table(database: sqlite3.Connection, table: str) -> None:
    """Raise `UsageError` if the user's own view or table has a name that the export needs.

    A table counts as the user's if it has other columns and fewer than three of the export's.
    """
    query = "SELECT 1 FROM sqlite_master WHERE type = 'view' AND lower(name) = ?"
    present = columns_of(database, table)
    is_foreign = present - COLUMNS[table].keys() and len(present & COLUMNS[table].keys()) < 3
    if is_foreign or database.execute(query, [table]).fetchone():
        raise UsageError(f"the export needs the name of your table or view `{table}`; rename it")


def _add_column(database: sqlite3.Connection, table: str, name: str) -> None:
    database.execute(f'ALTER TABLE {table} ADD COLUMN "{name}" {COLUMNS[table][name]}')


def _rename_users_column(database: sqlite3.Connection, table: str, name: str) -> None:
    """Rename a user's column whose name the export needs.

    SQLite updates indexes, triggers and views to match.
    """
    taken = columns_of(database, table)
    free = next(f"{name}_{number}" for number in count(2) if f"{name}_{number}" not in taken)
    database.execute(f'ALTER TABLE {table} RENAME COLUMN "{name}" TO "{free}"')
    log.warning("your column %s.%s is renamed to %s, because the export needs its name", table, name, free)
