"""The database belongs to its user too: other programs hold it open, and it has the user's additions."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import scraper
from scraper.sites import fingerprints
from tests.commands.export.databases import TABLES, check_is_sound, content, export, query, script
from tests.commands.export.killing import export_killed_at
from tests.support.doxygen import built
from tests.support.origin import Client, Origin


@pytest.fixture
def upgrade(monkeypatch):
    """Call it to make the next export write every release again, as another version's would."""
    return lambda: monkeypatch.setattr(fingerprints, "code_digest", lambda: "another version")


@pytest.mark.parametrize("mode", ["WAL", "DELETE"])
def test_a_program_that_holds_it_open_sees_the_export_and_goes_on_writing(output, file, mode):
    export(output, file, "23.08")
    holder = f"""import sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.execute("PRAGMA journal_mode = {mode}")
print(*database.execute("SELECT count(*) FROM releases").fetchone(), flush=True)
input()
database.execute("CREATE TABLE mine AS SELECT count(*) AS number FROM releases")"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", holder, file], **pipes) as other:
        assert other.stdout.readline() == b"1\n"
        export(output, file)
        other.communicate(b"\n")
    check_is_sound(file)
    assert query(file, "SELECT * FROM mine") == [{"number": 3}]
    assert query(file, "PRAGMA journal_mode") == [{"journal_mode": mode.lower()}]


@pytest.mark.parametrize(
    "statements",
    ["PRAGMA journal_mode = WAL; BEGIN; CREATE TABLE mine (a)", "BEGIN; SELECT * FROM releases"],
    ids=["writer", "reader"],
)
def test_it_gives_up_on_a_lock_that_is_never_released(output, file, monkeypatch, statements):
    export(output, file, "23.08")
    before = content(file)
    monkeypatch.setattr("scraper.commands.export.database.file._WAIT_SECONDS", 0.01)
    with closing(sqlite3.connect(file)) as other:
        other.executescript(statements)
        with pytest.raises(scraper.LocalError, match="another program has kept"):
            export(output, file)
    assert content(file) == before


@pytest.mark.parametrize("mode", ["WAL", "DELETE"])
def test_a_kill_within_the_commit_leaves_the_old_database(output, file, mode):
    """Going over a limit on the size of files ends the process in the middle of SQLite's writes."""
    export(output, file, "23.08")
    script(file, f"PRAGMA journal_mode = {mode}")
    before, size = content(file), file.stat().st_size
    limited = f"""import resource, signal, scraper
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, ({size + 8192}, {size + 8192}))
scraper.export("sqlite", into={str(file)!r}, project="demo", output={str(output)!r}, jobs=1)"""
    assert subprocess.run([sys.executable, "-B", "-c", limited]).returncode == -signal.SIGXFSZ
    (journal,) = (path for path in file.parent.iterdir() if path.name.endswith(("-journal", "-wal")))
    copy = shutil.copy(file, output / "copy.db")
    shutil.copy(journal, f"{copy}{journal.name.removeprefix(file.name)}")
    assert content(copy) == before
    assert len(export(output, file).added) == 3
    check_is_sound(file)
    assert sorted(path.name for path in file.parent.iterdir()) == [file.name, "output"]


def test_a_killed_first_export_is_finished_by_the_next(output, file):
    export_killed_at("Tables.finish", 1, "sqlite", into=file, project="demo", output=output)
    assert len(export(output, file).added) == 3
    assert sorted(path.name for path in file.parent.iterdir()) == [file.name, "output"]


def test_the_users_additions_survive_when_every_release_is_written_again(output, file, upgrade):
    export(output, file)
    for table in TABLES:
        script(file, f"ALTER TABLE {table} ADD note; UPDATE {table} SET note = 'row ' || rowid")
    script(
        file,
        """ALTER TABLE members ADD loud GENERATED ALWAYS AS (upper(name));
        CREATE INDEX by_note ON members (note);
        CREATE VIEW noted AS SELECT name, note FROM members;
        CREATE TABLE gone (name);
        CREATE TRIGGER going AFTER DELETE ON members BEGIN INSERT INTO gone VALUES (old.name); END""",
    )

    def everything():
        tables = ("sqlite_master", "noted", "gone", *TABLES[1:])
        notes = query(file, "SELECT release, note FROM releases")
        return notes, [query(file, f"SELECT * FROM {table}") for table in tables]

    before = everything()
    # Another version may have spelt any of these differently.
    script(
        file,
        """UPDATE members SET signature = signature || ' ', doc = 'Other' WHERE id % 2;
        UPDATE members SET anchor = 'other', page = 'other.html' WHERE NOT id % 2;
        UPDATE files SET lines = 0; UPDATE includes SET target = NULL;
        UPDATE pages SET generator = NULL; UPDATE changes SET rule = 'other', detail = NULL""",
    )
    upgrade()
    assert len(export(output, file).added) == 3
    assert everything() == before
    check_is_sound(file)


def test_a_note_follows_its_member_through_a_correction(output, file, tmp_path):
    old = "void f(int); void f(char); void g(int); void gone(); void h(int); void h(char);"
    new = "void added(); void f(char); void g(long); void h(long); void h(bool);"
    site = built(tmp_path, {"a.h": old})
    export(output, file, site)
    script(file, "ALTER TABLE members ADD note; UPDATE members SET note = signature")
    shutil.rmtree(site)
    export(output, file, built(tmp_path, {"a.h": new}))
    assert {row["signature"]: row["note"] for row in query(file, "SELECT * FROM members")} == {
        "void added()": None,
        "void f(char)": "void f(char)",
        "void g(long)": "void g(int)",
        "void h(long)": None,
        "void h(bool)": None,
    }
    check_is_sound(file)


@pytest.mark.parametrize(
    "statements",
    [
        *(f"DROP TABLE {table}" for table in (*TABLES, "search")),
        "ALTER TABLE members DROP signature",
        "ALTER TABLE releases DROP position",
        "ALTER TABLE releases DROP withdrawn",
        "ALTER TABLE changes DROP rule",
        "DROP INDEX pages_by_release_page; ALTER TABLE pages DROP release",
        "ALTER TABLE files RENAME TO my_files",
    ],
)
def test_what_the_user_dropped_comes_back_filled(output, file, statements):
    export(output, file)
    before = content(file)
    script(file, statements)
    export(output, file)
    assert content(file) == before
    check_is_sound(file)
    assert export(output, file).added == []


def test_without_its_list_of_columns_it_overwrites_none_that_may_be_the_users(output, file):
    export(output, file)
    listed = query(file, "SELECT * FROM export_columns")
    script(file, "DROP TABLE export_columns; UPDATE releases SET withdrawn = 7")
    export(output, file)
    assert query(file, "SELECT * FROM export_columns") == listed
    assert query(file, "SELECT DISTINCT withdrawn, withdrawn_2 FROM releases") == [
        {"withdrawn": 0, "withdrawn_2": 7}
    ]


def test_the_users_values_survive_while_a_column_is_filled_again(output, file):
    export(output, file)
    script(file, "ALTER TABLE members ADD note; UPDATE members SET note = signature")
    script(file, "ALTER TABLE members DROP signature; ALTER TABLE members RENAME id TO my_id")
    export(output, file)
    assert query(file, "SELECT DISTINCT note = signature AND id > 0 AS kept FROM members") == [{"kept": 1}]
    check_is_sound(file)


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        ("CREATE TRIGGER no BEFORE INSERT ON changes BEGIN SELECT raise(FAIL, 'frozen'); END", "frozen"),
        ("CREATE TRIGGER odd AFTER INSERT ON changes BEGIN SELECT mine(); END", "no such function: mine"),
        ("CREATE UNIQUE INDEX once ON files (file)", "UNIQUE constraint failed: files.file"),
        ("DROP TABLE files; CREATE TABLE files (release, size)", "your table or view `files`"),
        ("DROP TABLE pages; CREATE VIEW pages AS SELECT 1", "your table or view `pages`"),
    ],
)
def test_an_addition_that_stops_the_export_is_named_and_nothing_changes(output, file, statements, message):
    export(output, file, "23.08")
    script(file, statements)
    before = file.read_bytes()
    with pytest.raises(scraper.UsageError, match=message):
        export(output, file)
    assert file.read_bytes() == before


def test_a_unique_index_lets_releases_move_up(output, file, tmp_path):
    (output / "demo/23.08").rename(tmp_path / "23.08")
    export(output, file)
    script(file, "CREATE UNIQUE INDEX in_turn ON releases (position)")
    (tmp_path / "23.08").rename(output / "demo/23.08")
    assert export(output, file).added == ["23.08"]
    assert query(file, "SELECT release FROM releases WHERE position = 3") == [{"release": "24.02"}]


def test_the_same_site_again_leaves_the_file_alone(output, file):
    export(output, file, "23.08")
    before = file.read_bytes(), file.stat().st_mtime_ns
    export(output, file, "23.08")
    assert (file.read_bytes(), file.stat().st_mtime_ns) == before


def test_a_withdrawal_and_its_undoing_are_news(file, tmp_path):
    pages = {page.name: page.read_bytes() for page in built(tmp_path, {"a.h": "int a;"}).glob("*.html")}
    origin = Origin(tmp_path / "origin.git")
    client = Client(tmp_path / "user", {"git": str(origin.path)})

    def withdrawn(site=None):
        client.call(all_releases=True, jobs=1)
        added = scraper.export("sqlite", site, into=file, config=client.config, jobs=1).added
        return added, {row["release"]: row["withdrawn"] for row in query(file, "SELECT * FROM releases")}

    origin.publish("1.0", pages)
    origin.publish("2.0", pages)
    assert withdrawn() == (["1.0", "2.0"], {"1.0": 0, "2.0": 0})
    origin.commit({"2.0": None})
    assert withdrawn() == ([], {"1.0": 0, "2.0": 1})
    origin.publish("2.0", pages)
    assert withdrawn()[1] == {"1.0": 0, "2.0": 0}
    origin.commit({"2.0": None})
    assert withdrawn("2.0")[1] == {"2.0": 1}
