"""The tables of `export sqlite`. Their columns are the fields of the datasets' rows and of a change."""

import re
import sqlite3
from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from scraper.model.changes import Change
from scraper.model.markdown import plain_text
from scraper.model.pages import PageSummary
from scraper.model.site import Site
from scraper.model.sourcefiles import Include, SourceFile
from scraper.model.symbols import Symbol
from scraper.writers.database import Inputs, read_inputs

_RECORDS: dict[str, type[Struct]] = {
    "members": Symbol,
    "files": SourceFile,
    "includes": Include,
    "pages": PageSummary,
    "changes": Change,
}
_INDEXES = {
    "members": ["name, release", "release, scope", "release, file"],
    "files": ["release, file"],
    "includes": ["release, file", "release, target"],
    "pages": ["release, page"],
    "changes": ["name", "release, level"],
}
_SEARCHED = "name, words, description, deprecated"
_NAME_PART = re.compile(r"[A-Z]++(?![a-z])|[A-Z]+(?=[A-Z][a-z])|[A-Z]?[a-z]++|\d++")


class ReleaseRow(Struct):
    """A row of `releases`. `position` counts from 1 for the oldest, and `previous` is the one before it."""

    release: str
    position: int
    previous: str | None
    project: str | None
    date: str | None
    commit_id: str | None
    tree: str | None
    rows_digest: str
    changes_digest: str


def _columns(record: type[Struct]) -> str:
    def sql_type(annotation: object) -> str:
        return "INTEGER" if annotation in (int, bool, int | None, bool | None) else "TEXT"

    return ", ".join(f'"{field.name}" {sql_type(field.type)}' for field in msgspec.structs.fields(record))


def _definitions() -> dict[str, str]:
    """By its name, the statement that makes each table. `search` is made so that Datasette finds it."""
    tables = {"releases": f"CREATE TABLE releases ({_columns(ReleaseRow)}, PRIMARY KEY (release))"}
    for table, record in _RECORDS.items():
        more = ", words TEXT, description TEXT, id INTEGER PRIMARY KEY" if table == "members" else ""
        release = "release TEXT NOT NULL REFERENCES releases (release)"
        tables[table] = f"CREATE TABLE {table} ({release}, {_columns(record)}{more})"
    options = """content="members", content_rowid="id", tokenize='porter unicode61'"""
    tables["search"] = f"CREATE VIRTUAL TABLE search USING fts5 ({_SEARCHED}, release UNINDEXED, {options})"
    return tables


def _values(row: Struct) -> Iterator[object]:
    """A list is stored as JSON."""
    for value in msgspec.structs.astuple(row):
        yield msgspec.json.encode(value).decode() if isinstance(value, list | tuple) else value


class Tables:
    """Makes them where they are absent, or are not as this version has them. The user's own tables stay."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        definitions = _definitions()
        present = dict(database.execute("SELECT name, sql FROM sqlite_master"))
        if any(present.get(table) != statement for table, statement in definitions.items()):
            for table, statement in definitions.items():
                database.executescript(f"DROP TABLE IF EXISTS {table}; {statement}")
            for table, indexes in _INDEXES.items():
                for columns in indexes:
                    database.execute(
                        f"CREATE INDEX {table}_by_{columns.replace(', ', '_')} ON {table} ({columns})"
                    )

    def inputs(self) -> list[Inputs]:
        return read_inputs(self._database)

    def has_pages(self) -> bool:
        return self._database.execute("SELECT 1 FROM pages").fetchone() is not None

    def set_releases(self, rows: list[ReleaseRow]) -> None:
        self._database.execute("DELETE FROM releases")
        self._insert("releases", [tuple(_values(row)) for row in rows])

    def drop(self, release: str) -> None:
        self._database.execute(
            f"INSERT INTO search (search, rowid, {_SEARCHED}) "
            f"SELECT 'delete', id, {_SEARCHED} FROM members WHERE release = ?",
            [release],
        )
        for table in _RECORDS:
            self._database.execute(f"DELETE FROM {table} WHERE release = ?", [release])

    def add(self, release: str, site: Site) -> None:
        """All of a release but its changes."""
        members = [
            (release, *_values(symbol), _words(symbol), symbol.doc and plain_text(symbol.doc), None)
            for symbol in site.symbols
        ]
        self._insert("members", members)
        self._database.execute(
            f"INSERT INTO search (rowid, {_SEARCHED}) SELECT id, {_SEARCHED} FROM members WHERE release = ?",
            [release],
        )
        self._insert_rows("files", release, site.source_files)
        self._insert_rows("includes", release, site.includes)
        self._insert_rows("pages", release, site.pages.values())

    def set_changes(self, release: str, changes: list[Change]) -> None:
        self._database.execute("DELETE FROM changes WHERE release = ?", [release])
        self._insert_rows("changes", release, changes)

    def _insert_rows(self, table: str, release: str, rows: Iterable[Struct]) -> None:
        self._insert(table, [(release, *_values(row)) for row in rows])

    def _insert(self, table: str, rows: list[tuple[object, ...]]) -> None:
        if rows:
            self._database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _words(symbol: Symbol) -> str:
    """`AddConvolution2dLayer` is `Add Convolution 2 d Layer`, so that a search for one part finds it."""
    return " ".join(_NAME_PART.findall(symbol.own_name))
