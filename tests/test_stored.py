"""What users stored with an earlier version still opens, whole. Never regenerate the files in stored/."""

import shutil
import subprocess

import pytest

import scraper
from tests.support.origin import on_disk
from tests.support.tools import ROOT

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
