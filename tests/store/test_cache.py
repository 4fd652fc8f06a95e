"""The cache gives back only what the same code wrote, undamaged, and it does not grow without end."""

from contextlib import closing

import pytest

import scraper
from scraper.store import cache
from scraper.store.cache import Cache


def saved(file, entries, earlier=0):
    with closing(Cache(file)) as writer:
        for key, value in entries.items():
            writer.put(key, value)
        writer.save(earlier)


def read(file, *keys):
    with closing(Cache(file)) as reader:
        return [reader.get(key, str) for key in keys]


def test_only_what_is_saved_reaches_the_next_run(tmp_path):
    saved(tmp_path / "cache", {"a": "first"})
    with closing(Cache(tmp_path / "cache")) as writer:
        writer.put("a", "second")
        assert (writer.get("a", str), read(tmp_path / "cache", "a")) == ("second", ["first"])
    assert read(tmp_path / "cache", "a", "b") == ["first", None]
    assert [path.name for path in tmp_path.iterdir()] == ["cache"]


@pytest.mark.parametrize(("was", "now"), [(b"value", b"valve"), (b"SQLite", b"notes!"), (b"key-a", b"key-b")])
def test_a_damaged_entry_counts_as_absent(tmp_path, was, now):
    saved(file := tmp_path / "cache", {"key-a": "value"})
    file.write_bytes(file.read_bytes().replace(was, now))
    assert read(file, "key-a", "key-b") == [None, None]


def test_an_entry_of_other_code_counts_as_absent(tmp_path, monkeypatch):
    saved(tmp_path / "cache", {"a": "value"})
    monkeypatch.setattr(cache, "code_digest", lambda: "a later checkout")
    assert read(tmp_path / "cache", "a") == [None]


def test_the_oldest_entries_go_first(tmp_path):
    for key in "abcd":
        saved(tmp_path / "cache", {key: key}, earlier=2)
    assert read(tmp_path / "cache", *"abcd") == [None, "b", "c", "d"]


def test_a_run_that_only_reads_writes_nothing(tmp_path):
    saved(file := tmp_path / "cache", {"a": "value"})
    before = file.stat().st_ino
    with closing(Cache(file)) as reader:
        assert reader.get_or_compute("a", str, lambda: "computed") == "value"
        reader.save()
    assert file.stat().st_ino == before


def test_a_fetch_clears_away_the_working_files_of_other_versions(tmp_path):
    work = tmp_path / "demo/.work"
    (work / "derived").mkdir(parents=True)
    for name in ("memo.json", "history.sqlite", "derived/23.08"):
        (work / name).touch()
    scraper.fetch("23.11", project="demo", output=tmp_path)
    files = [str(path.relative_to(work)) for path in work.rglob("*") if path.is_file()]
    assert "cache/derived/23.11" in files and all(file.startswith("cache/") for file in files)
