"""What users stored with an earlier version still opens, whole. Never regenerate the files in stored/."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import scraper
from tests.commands.export.databases import TABLES, check_is_sound, content, query, script
from tests.commands.export.folders import contents
from tests.support.origin import on_disk
from tests.support.tools import ROOT, git, run

PROJECT = "{sources: [{cassette: cassette.warc}], branch: gh-pages, releases: {folder: '{release}'}}"


@pytest.fixture(params=sorted((ROOT / "tests/stored").glob("format-*.tar.gz")), ids=lambda path: path.name)
def stored(request, tmp_path, monkeypatch):
    """The demo's 23.11 with blame, a partial 23.08, and a cassette of 23.11."""
    subprocess.run(["tar", "xzf", request.param], cwd=tmp_path, check=True)
    (tmp_path / "config.yaml").write_text(f"projects: {{demo: {PROJECT}}}")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "output/demo"


def test_releases_open_and_verify(stored):
    assert [(row.release, row.status) for row in scraper.verify().releases] == [
        ("23.11", "sound"),
        ("23.08", "sound"),
    ]
    release = scraper.open_release("latest")
    assert b"Brook" in release.read("index.html")
    assert all(
        list(rows) for rows in (release.members(), release.includes(), release.graphs(), release.blame())
    )
    assert scraper.diff("23.11", "23.11").changes == []


def test_a_stored_release_is_not_fetched_again(stored):
    result = scraper.fetch("23.11")
    assert (result.requests, result.releases[0].status) == (1, "rederived")
    release = scraper.open_release("23.11")
    assert all(file.lines for file in release.files() if file.listing)
    assert any(member.doc for member in release.members()) and list(release.files())


def test_a_stored_cassette_replays(stored):
    files = on_disk(stored / "23.11/files")
    shutil.rmtree(stored)
    scraper.fetch("23.11")
    assert on_disk(stored / "23.11/files") == files


@pytest.fixture
def user(tmp_path, monkeypatch):
    """A user's folder as version 0.2.0 (dfaf202) left it, with the project's repository as a bundle.

    1.0 was fetched by name, and 1.1, 1.2 and 2.0 by `--all`. 2.0 is withdrawn, and the news of 1.2 was never
    printed. `widget.db` holds all four, and `reference/`, `code/` and `widget.tag` are exports of 1.1.
    """
    subprocess.run(["tar", "xzf", ROOT / "tests/stored/exports-0.2.tar.gz"], cwd=tmp_path, check=True)
    git(tmp_path, "clone", "--mirror", "widget.bundle", "widget.git")
    # The state names its source `file:///widget.git`, so git is told where that is today.
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.{tmp_path}/widget.git.insteadOf")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "file:///widget.git")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def export(kind, into, site=None):
    return scraper.export(kind, site, into=into, jobs=1)


def test_stored_news_is_printed_once_and_a_withdrawal_holds(user):
    [news] = json.loads(Path("output/widget/.state.json").read_bytes())["news"]
    assert [row.status for row in scraper.verify().releases] == ["sound"] * 4
    first, second = (run("fetch", "--all", "--changes", "-q", "--jobs", "1") for _ in range(2))
    assert (first.returncode, first.stdout.decode().strip(), first.stderr) == (0, news["text"].strip(), b"")
    assert (second.returncode, second.stdout, second.stderr) == (0, b"", b"")
    index = json.loads(Path("output/widget/index.json").read_bytes())
    assert index["latest"] == "1.2"
    assert [row["release"] for row in index["releases"] if row.get("withdrawn")] == ["2.0"]


def test_keep_removes_only_what_the_stored_state_allows(user):
    with open("config.yaml", "a") as config:
        config.write("    keep: 1\n")
    assert sorted(scraper.fetch(all_releases=True, jobs=1).removed) == ["1.1", "2.0"]
    assert [row.release for row in scraper.verify().releases] == ["1.0", "1.2"]


def test_a_stored_database_migrates_in_place(user):
    file = user / "widget.db"
    for table in TABLES:
        script(file, f"ALTER TABLE {table} ADD note; UPDATE {table} SET note = rowid")
    notes = {table: query(file, f"SELECT release, note FROM {table}") for table in TABLES}
    inode = file.stat().st_ino
    assert export("sqlite", file).added == ["1.0", "1.1", "1.2", "2.0"]
    assert file.stat().st_ino == inode
    assert query(file, "SELECT release FROM releases WHERE withdrawn") == [{"release": "2.0"}]
    for table in TABLES:
        assert query(file, f"SELECT release, note FROM {table} WHERE note") == notes[table]
        script(file, f"ALTER TABLE {table} DROP note")
    export("sqlite", "fresh.db")
    assert content(file) == content("fresh.db")
    check_is_sound(file)


def test_a_users_column_with_a_name_that_the_export_needs_keeps_its_values(user):
    script(
        "widget.db",
        """ALTER TABLE releases ADD Withdrawn; UPDATE releases SET withdrawn = 'by us' WHERE release = '1.0';
        CREATE VIEW mine AS SELECT release FROM releases WHERE withdrawn = 'by us'""",
    )
    done = run("export", "sqlite", "--into", "widget.db", "--jobs", "1")
    assert b"releases.withdrawn is renamed to withdrawn_2" in done.stderr
    assert query("widget.db", "SELECT * FROM mine") == [{"release": "1.0"}]
    assert query("widget.db", "SELECT release FROM releases WHERE withdrawn") == [{"release": "2.0"}]


@pytest.mark.parametrize(("kind", "into"), [("markdown", "reference"), ("sources", "code")])
def test_a_stored_folder_export_is_brought_up_to_date(user, kind, into):
    assert export(kind, into).removed > 0
    export(kind, "fresh")
    assert contents(user / into) == contents(user / "fresh")


@pytest.mark.parametrize("case", ["unedited", "edited", "its release is gone"])
def test_a_stored_tag_file_is_replaced_and_kept_unless_it_is_known_to_be_unedited(user, case):
    file = user / "widget.tag"
    Path("widget.tag.old").write_text("mine")
    if case == "edited":
        file.write_text(file.read_text().replace("Knob", "Dial"))
    if case == "its release is gone":
        shutil.rmtree("output/widget/1.1")
    before = file.read_bytes()
    for into in (file, file, "fresh.tag"):
        export("tags", into)
    assert file.read_bytes() == Path("fresh.tag").read_bytes()
    copies = [path.read_bytes() for path in sorted(user.glob("widget.tag.*"))]
    assert copies == ([b"mine"] if case == "unedited" else [b"mine", before])


def test_what_a_killed_export_of_that_version_left_is_removed_even_with_nothing_new(user):
    exports = {"sqlite": "widget.db", "tags": "widget.tag", "markdown": "reference"}
    for kind, into in exports.items():
        export(kind, into)
    for left in (".widget.db.new", ".widget.tag.new", "reference/classes/.0123456789abcdef.new"):
        Path(left).write_text("half")
    for kind, into in exports.items():
        export(kind, into)
    assert list(user.rglob("*.new")) == []
