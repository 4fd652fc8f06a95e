"""A release takes what it shares with its neighbour, and is the same as if it had been fetched alone."""

import shutil

import pytest

import scraper
from scraper.doxygen.assembly import facts_of
from scraper.doxygen.parser import read_page
from scraper.sites.derive import deriver, tasks
from scraper.store import cache
from tests.doxygen.noise.conftest import contents
from tests.support.tools import ROOT


def fetch(release, output):
    scraper.fetch(release, project="demo", output=output, jobs=1)
    return output / "demo" / release


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    return contents(fetch("23.11", tmp_path_factory.mktemp("alone")))


@pytest.fixture
def calls(monkeypatch):
    """The paths that were normalized, and those that were parsed."""
    seen = {"normalize_file": [], "read_markup": []}
    for name, paths in seen.items():
        real = getattr(tasks, name)
        monkeypatch.setattr(tasks, name, lambda *a, real=real, paths=paths: paths.append(a[0]) or real(*a))
    return seen


def test_only_what_differs_is_derived_again(tmp_path, alone, calls):
    old = contents(fetch("23.08", tmp_path) / "files")
    for paths in calls.values():
        paths.clear()
    folder = fetch("23.11", tmp_path)
    assert contents(folder) == alone
    new = contents(folder / "files")
    same_graphs = {path for path in new if path.endswith("__incl.svg") and new[path] == old.get(path)}
    assert same_graphs and same_graphs.isdisjoint(calls["normalize_file"])
    restamped = {path for path in new if new[path].replace(b"23.11", b"23.08") != new[path]}
    parsed = set(calls["read_markup"])
    assert "classbrook_1_1Chain.html" in parsed
    assert len(restamped - parsed) > 10
    assert len(restamped - set(calls["normalize_file"])) > 10
    assert {file.stat().st_nlink for file in folder.rglob("*") if file.is_file()} == {1}


@pytest.mark.parametrize("rule", ["project-version", "build-date"])
def test_a_stamp_that_is_kept_is_the_releases_own(tmp_path, rule):
    config = tmp_path / "config.yaml"
    config.write_text(
        f"projects: {{demo: {{sources: [{{cassette: '{ROOT}/cassettes/demo.warc'}}], branch: gh-pages,"
        f" releases: {{folder: '{{release}}'}}, noise: {{disable: [{rule}]}}}}}}"
    )
    scraper.fetch(["23.08", "23.11"], config=config, output=tmp_path / "both", jobs=1)
    scraper.fetch("23.11", config=config, output=tmp_path / "alone", jobs=1)
    assert contents(tmp_path / "both/demo/23.11") == contents(tmp_path / "alone/demo/23.11")


def test_a_listing_with_other_links_keeps_what_its_code_declares(tmp_path):
    page = (fetch("23.11", tmp_path) / "files/Chain_8hpp_source.html").read_bytes()
    relinked, edited = page.replace(b'href="class', b'href="other'), page.replace(b">Print<", b">Show<")
    first, *pages = (read_page("Chain_8hpp_source.html", each) for each in (page, relinked, edited))
    earlier = facts_of(first).code
    assert [facts_of(each, earlier).code is earlier for each in pages] == [True, False]


def test_postponed_graphs_give_the_same(tmp_path, alone, monkeypatch):
    monkeypatch.setattr(deriver, "_BATCHES_AHEAD", -1)
    assert contents(fetch("23.11", tmp_path)) == alone


def test_what_other_code_derived_is_not_taken(tmp_path, calls, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(cache, "code_digest", lambda: "an older checkout")
        fetch("23.08", tmp_path)
    calls["normalize_file"].clear()
    assert set(contents(fetch("23.11", tmp_path) / "files")) == set(calls["normalize_file"])


def spoil(path):
    path.write_bytes(bytes(byte ^ (at % 199 == 198) for at, byte in enumerate(path.read_bytes())))


DAMAGE = {
    "normalized": lambda project: [spoil(file) for file in (project / "23.08/normalized").iterdir()],
    "files": lambda project: [spoil(file) for file in (project / "23.08/files").iterdir()],
    "cache": lambda project: spoil(project / ".work/cache/derived/23.08"),
    "no database": lambda project: (project / ".work/cache/derived/23.08").write_text("notes"),
    "no working folder": lambda project: shutil.rmtree(project / ".work"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_does_not_spread(tmp_path, alone, damage):
    DAMAGE[damage](fetch("23.08", tmp_path).parent)
    assert contents(fetch("23.11", tmp_path)) == alone


def test_an_older_release_may_come_second(tmp_path):
    fetch("23.11", tmp_path / "both")
    assert contents(fetch("23.08", tmp_path / "both")) == contents(fetch("23.08", tmp_path / "alone"))
