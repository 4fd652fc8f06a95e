"""`export sqlite`: what it holds, how it grows, and what its readers see."""

import asyncio
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import msgspec
import pytest
from datasette.app import Datasette

import scraper
from scraper.commands.export.database.tables import Tables
from tests.commands.export.databases import TABLES, content, export, query
from tests.support.doxygen import built
from tests.support.tools import run
from tests.test_manual import blocks, shell

RELEASES = ["23.08", "23.11", "24.02"]


def as_stored(record):
    fields = json.loads(msgspec.json.encode(record))
    return {
        name: msgspec.json.encode(value).decode() if isinstance(value, list) else value
        for name, value in fields.items()
    }


def test_it_holds_the_datasets_and_what_diff_gives(output, file):
    result = export(output, file)
    assert (result.sites, result.added, result.removed) == (RELEASES, RELEASES, 0)
    assert [(row["release"], row["previous"]) for row in query(file, "SELECT * FROM releases")] == list(
        zip(RELEASES, [None, *RELEASES], strict=False)
    )
    release = scraper.open_release("24.02", project="demo", output=output)
    wanted = {"members": release.members(), "files": release.files(), "includes": release.includes()}
    wanted["changes"] = scraper.diff("23.11", "24.02", project="demo", output=output).changes
    for table, records in wanted.items():
        records = list(map(as_stored, records))
        rows = query(file, f"SELECT * FROM {table} WHERE release = '24.02' ORDER BY rowid")
        assert [{name: row[name] for name in records[0]} for row in rows] == records


def test_it_adds_what_is_new_and_drops_what_is_gone(output, file, tmp_path):
    def check(added, removed):
        result = export(output, file)
        assert (result.added, result.removed) == (added, removed)
        query(file, "INSERT INTO search (search, rank) VALUES ('integrity-check', 1)")
        export(output, tmp_path / "fresh.db")
        assert content(file) == content(tmp_path / "fresh.db")
        (tmp_path / "fresh.db").unlink()

    (output / "demo/23.11").rename(tmp_path / "23.11")
    check(["23.08", "24.02"], 0)
    query(file, "CREATE TABLE mine AS SELECT 7 AS number")
    (tmp_path / "23.11").rename(output / "demo/23.11")
    check(["23.11"], 0)
    shutil.rmtree(output / "demo/23.08")
    check([], 1)
    assert query(file, "SELECT * FROM mine") == [{"number": 7}]


def test_with_nothing_new_it_neither_reads_datasets_nor_writes(output, file):
    export(output, file)
    before = file.stat()
    for release in RELEASES:
        shutil.rmtree(output / "demo" / release / "data")
    script = f"""import sys, scraper
assert scraper.export("sqlite", into={str(file)!r}, project="demo", output={str(output)!r}).added == []
print([name for name in sys.modules if name.startswith(("scraper.sites.site", "selectolax", "requests"))])"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout == b"[]\n"
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_a_reader_never_sees_it_half_written(output, file, monkeypatch):
    export(output, file, "23.08")
    before, add, seen = content(file), Tables.set_site, []

    def add_and_look(tables, release, site):
        add(tables, release, site)
        seen.append(content(file) == before)
        if len(seen) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Tables, "set_site", add_and_look)
    with pytest.raises(KeyboardInterrupt):
        export(output, file)
    assert sorted(path.name for path in file.parent.iterdir()) == [file.name, "output"]
    query(file, "PRAGMA journal_mode = WAL")
    with closing(sqlite3.connect(file)) as reader:
        rows = reader.execute("SELECT release FROM members")
        rows.fetchone()
        export(output, file)
        assert set(rows) == {("23.08",)}
    assert seen == [True] * 5
    assert len(query(file, "SELECT * FROM releases")) == 3


def test_a_folder_is_searched_by_its_words_and_the_parts_of_its_names(output, file, tmp_path):
    source = """/// Heats the *trays*.
void preheatHTTPOven();
/// See preheatHTTPOven().
[[deprecated("Too slow")]] int f();
"""
    export(output, file, built(tmp_path, {"a.h": source}))

    def found(words):
        return sorted(
            row["name"] for row in query(file, "SELECT name FROM search WHERE search MATCH ?", words)
        )

    assert found("heating tray") == found("http oven") == ["preheatHTTPOven"]
    assert found("slow") == ["f"]
    assert found("html") == []


def test_it_refuses_what_it_did_not_write(output, file, tmp_path):
    query(file, "CREATE TABLE releases (release)")
    (tmp_path / "notes.txt").write_text("Mine")
    (tmp_path / "byte.txt").write_text("x")  # SQLite takes a file of one byte for an empty database.
    (tmp_path / "plain").mkdir()
    export(output, tmp_path / "cut.db")
    (tmp_path / "cut.db").write_bytes((tmp_path / "cut.db").read_bytes()[:5000])
    before = {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()}
    for into, site, message in [
        (file, None, "not written by an export"),
        (tmp_path / "notes.txt", None, "not written by an export"),
        (tmp_path / "byte.txt", None, "not written by an export"),
        (tmp_path / "cut.db", None, "is damaged"),
        (tmp_path / "plain", None, "is not a file"),
        (output / "demo/23.11/a.db", None, "must stay as it is"),
        (tmp_path / "new.db", tmp_path / "plain", "no pages of Doxygen's"),
    ]:
        with pytest.raises(scraper.UsageError, match=message):
            export(output, into, site)
    assert {path: path.read_bytes() for path in tmp_path.iterdir() if path.is_file()} == before
    done = run("export", "sqlite", "--into", "a.db", "--project", "demo", "--output", "none", cwd=tmp_path)
    assert (done.returncode, b"no complete release" in done.stderr) == (2, True)


def test_datasette_searches_it_and_each_column_has_one_type(output, tmp_path):
    file = tmp_path / "brook.db"
    export(output, file)
    reply = asyncio.run(Datasette([file]).client.get("/brook/members.json?_search=delay+reset&_shape=array"))
    assert "brook::Delay::Reset" in {row["name"] for row in reply.json()}
    # DuckDB refuses a value that is not of its column's type.
    for table in TABLES:
        for column in query(file, f"PRAGMA table_info({table})"):
            types = query(file, f'SELECT DISTINCT upper(typeof("{column["name"]}")) AS type FROM {table}')
            assert {row["type"] for row in types} <= {column["type"], "NULL"}


def test_the_manuals_recipes(tmp_path):
    (commands,) = blocks("docs/sqlite.md", "sh")
    assert shell(f"set -e\n{commands}", tmp_path).returncode == 0
    methods, breaks, subject = (query(tmp_path / "brook.db", sql) for sql in blocks("docs/sqlite.md", "sql"))
    assert {"signature": "int Size() const", "releases": "23.08 23.11"} in methods
    assert [(row["release"], row["name"]) for row in breaks] == [("24.02", "brook::Chain::Print")]
    assert ("brook::Delay", "23.11") in {(row["name"], row["since"]) for row in subject}


def test_a_newly_accepted_break_is_updated(output, file, tmp_path):
    config = tmp_path / "config.yaml"
    entry = "{name: 'brook::Chain::Print', rule: symbol-removed, reason: Meant.}"
    counts = []
    for accepted in ("", entry):
        config.write_text(f"projects: {{demo: {{accept: [{accepted}]}}}}")
        scraper.export("sqlite", into=file, config=config, output=output, jobs=1)
        counts.append(len(query(file, "SELECT name FROM changes WHERE breaking")))
    assert counts == [1, 0]
