"""Writing the demo's database, and reading any database back."""

import sqlite3
from contextlib import closing

import scraper

TABLES = ("releases", "members", "files", "includes", "pages", "changes")


def export(output, file, site=None):
    return scraper.export("sqlite", site, into=file, project="demo", output=output, jobs=1)


def query(file, sql, *values):
    with closing(sqlite3.connect(file)) as database:
        database.row_factory = sqlite3.Row
        rows = [dict(row) for row in database.execute(sql, values)]
        database.commit()
        return rows


def script(file, sql):
    with closing(sqlite3.connect(file)) as database:
        database.executescript(sql)


def content(file):
    """Without the ids, which depend on the order in which releases came."""
    rows = {table: query(file, f"SELECT * FROM {table}") for table in TABLES}
    rows["found"] = query(file, "SELECT release, name FROM search WHERE search MATCH 'sample OR turn'")
    return {
        table: sorted(str(sorted((row | {"id": 0}).items())) for row in found)
        for table, found in rows.items()
    }


def check_is_sound(file):
    assert query(file, "PRAGMA integrity_check") == [{"integrity_check": "ok"}]
    query(file, "INSERT INTO search (search, rank) VALUES ('integrity-check', 1)")
