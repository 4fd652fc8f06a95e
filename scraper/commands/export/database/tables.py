"""Writes the rows of `export sqlite`.

A row that is already there is updated in place. So it keeps its id and the values in the user's columns, and
the user's triggers fire only for what really changes.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence

import msgspec
from msgspec import Struct

from scraper.changes.records import Change
from scraper.commands.export.database.file import COLUMN_LIST, read_inputs
from scraper.commands.export.database.schema import COLUMNS, ReleaseRow, complete_schema, own_columns
from scraper.cxx.qualified_names import name_words
from scraper.formats.markdown import plain_text
from scraper.grouping import grouped
from scraper.sites.fingerprints import Inputs
from scraper.sites.site import Site

_Row = tuple[object, ...]

# A new row replaces a stored row if all their values are equal, or else the values in one of these sets of
# columns. The sets are tried in order, and the last counts only if it matches exactly one row on each side.
_KEYS = {
    "releases": ["release"],
    "members": [
        "name kind signature template file page",
        "name kind page anchor",
        "name kind signature file",
        "name kind signature",
        "name",
    ],
    "files": ["file page listing", "file"],
    "includes": ["file include page", "file include"],
    "pages": ["page", "kind name"],
    "changes": ["subject change name old new page", "subject change name old new", "subject change name"],
    COLUMN_LIST: [],
}
_OF_A_RELEASE = [table for table in COLUMNS if table not in ("releases", COLUMN_LIST)]


class Tables:
    """Writes to the export's tables during one transaction, after adding any missing tables and columns."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._unfilled = complete_schema(database)
        self._changed = set(self._unfilled)

    def inputs(self) -> list[Inputs]:
        """Return the database's releases, each with the hashes that tell whether its rows are outdated.

        The hashes are empty if a table or a column has yet to be filled, so that every release is written
        again.
        """
        stored = read_inputs(self._database)
        return [Inputs(row.release, "", "") for row in stored] if self._unfilled else stored

    def has_content(self) -> bool:
        query = "SELECT 1 FROM pages UNION ALL SELECT 1 FROM members"
        return self._database.execute(query).fetchone() is not None

    def set_site(self, release: str, site: Site) -> None:
        """Write a release's members, files, includes and pages."""
        members = [
            (release, *_values(symbol), name_words(symbol.own_name), symbol.doc and plain_text(symbol.doc))
            for symbol in site.symbols
        ]
        self._set_rows("members", members, release)
        self._set_records("files", site.source_files, release)
        self._set_records("includes", site.includes, release)
        self._set_records("pages", site.pages.values(), release)

    def set_changes(self, release: str, changes: list[Change]) -> None:
        self._set_records("changes", changes, release)

    def finish(self, releases: list[ReleaseRow]) -> None:
        """Write the table `releases`, delete the rows of all other releases, and update the search index."""
        names = {row.release for row in releases}
        for table in _OF_A_RELEASE:
            for (name,) in self._database.execute(f"SELECT DISTINCT release FROM {table}").fetchall():
                if name not in names:
                    self._write(table, f"DELETE FROM {table} WHERE release = ?", [name])
        self._set_rows("releases", [tuple(_values(row)) for row in releases])
        self._set_rows(COLUMN_LIST, own_columns())
        if self._changed & {"members", "search"}:
            # SQLite gives no ids where the user has rebuilt the table without its primary key.
            (last,) = self._database.execute("SELECT coalesce(max(id), 0) FROM members").fetchone()
            self._database.execute("UPDATE members SET id = rowid + ? WHERE id IS NULL", [last])
            self._database.execute("INSERT INTO search (search) VALUES ('rebuild')")

    def _set_records(self, table: str, records: Iterable[Struct], release: str) -> None:
        self._set_rows(table, [(release, *_values(record)) for record in records], release)

    def _set_rows(self, table: str, rows: Sequence[_Row], release: str | None = None) -> None:
        """Make the table, or one release's part of it, hold these rows."""
        columns = [name for name in COLUMNS[table] if (table, name) != ("members", "id")]
        names, unfilled = ", ".join(f'"{name}"' for name in columns), self._unfilled.get(table, set())
        query = f"SELECT rowid, {names} FROM {table}"
        if release is not None:
            query += " WHERE release = :release" + " OR release IS NULL" * ("release" in unfilled)
        found = self._database.execute(f"{query} ORDER BY rowid", {"release": release})
        stored = {row[0]: row[1:] for row in found}
        keys = [
            [columns.index(name) for name in key if name not in unfilled]
            for key in (columns, *map(str.split, _KEYS[table]))
        ]
        rowids = _paired(stored, rows, keys)
        for rowid in sorted(stored.keys() - rowids.values()):
            if release is None or stored[rowid][0] == release:
                self._write(table, f"DELETE FROM {table} WHERE rowid = ?", [rowid])
        updates = []
        for position, rowid in rowids.items():
            if stored[rowid] != rows[position]:
                cells = zip(columns, stored[rowid], rows[position], strict=True)
                differing = {f'"{name}" = ?': new for name, old, new in cells if old != new}
                statement = f"UPDATE {table} SET {', '.join(differing)} WHERE rowid = ?"
                updates.append((statement, [*differing.values(), rowid]))
        self._update(table, updates)
        statement = f"INSERT INTO {table} ({names}) VALUES ({', '.join('?' * len(columns))})"
        self._write(table, statement, *(row for position, row in enumerate(rows) if position not in rowids))

    def _update(self, table: str, updates: list[tuple[str, list[object]]]) -> None:
        """Run the updates, and retry any that a user's unique index refuses.

        Such an update may succeed once another row has given up its value.
        """
        while updates:
            waiting = []
            for update in updates:
                try:
                    self._write(table, *update)
                except sqlite3.IntegrityError as error:
                    waiting.append(update)
                    is_clash = error.sqlite_errorcode == sqlite3.SQLITE_CONSTRAINT_UNIQUE
                    if not is_clash or not self._database.in_transaction or len(waiting) == len(updates):
                        raise
            updates = waiting[::-1]

    def _write(self, table: str, statement: str, *rows: Sequence[object]) -> None:
        if rows and self._database.executemany(statement, rows).rowcount:
            self._changed.add(table)


def _paired(stored: dict[int, _Row], rows: Sequence[_Row], keys: list[list[int]]) -> dict[int, int]:
    """Match new rows with the stored rows that they replace.

    Return the stored rowid by each new row's position.
    """
    old, new, pairs = dict(stored), dict(enumerate(rows)), {}
    for key in keys:
        if not old or not new:
            break
        rowids = _grouped(old, key)
        for values, positions in _grouped(new, key).items():
            if key is not keys[-1] or len(positions) == len(rowids[values]) == 1:
                for position, rowid in zip(positions, rowids[values], strict=False):
                    pairs[position] = rowid
                    del new[position], old[rowid]
    return pairs


def _grouped(rows: dict[int, _Row], key: list[int]) -> dict[_Row, list[int]]:
    return grouped(rows, lambda number: tuple(rows[number][column] for column in key))


def _values(row: Struct) -> Iterator[object]:
    """Yield a record's fields as SQLite values, with each list encoded as JSON."""
    for value in msgspec.structs.astuple(row):
        yield msgspec.json.encode(value).decode() if isinstance(value, list | tuple) else value
