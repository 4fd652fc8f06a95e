"""Trouble on this machine: damage, readers, odd processes and full disks."""

import json
import multiprocessing
import os
import pickle
import shutil
import subprocess

import pytest

import scraper
from scraper import errors
from scraper.sites.derive import deriver
from scraper.store import disk
from tests.pipeline.upstream import edition
from tests.support.origin import on_disk, text_files
from tests.support.tools import command_line, program


@pytest.mark.parametrize("path", ["data/members.jsonl", "normalized/index.html", "SHA256SUMS"])
@pytest.mark.parametrize("share", [0, 0.9])
def test_a_derived_file_that_is_cut_short_is_mended(demo, path, share):
    scraper.fetch("23.11", project="demo")
    whole, file = on_disk(demo / "23.11"), demo / "23.11" / path
    lines = file.read_bytes().splitlines(keepends=True)
    file.write_bytes(b"".join(lines[: int(len(lines) * share)]))
    assert scraper.fetch("23.11", project="demo").releases[0].status == "published"
    assert on_disk(demo / "23.11") == whole


@pytest.mark.parametrize(
    "emptied", [["data/members.jsonl"], ["SHA256SUMS"], ["SHA256SUMS", "data"]], ids="+".join
)
def test_a_damaged_dataset_is_never_read_as_whole(demo, emptied):
    scraper.fetch("23.11", project="demo")
    for path in (demo / "23.11" / path for path in emptied):
        shutil.rmtree(path) if path.is_dir() else path.write_bytes(b"")
    with pytest.raises(scraper.UsageError, match="damaged"):
        list(scraper.open_release(project="demo").members())


def test_an_open_release_is_read_to_its_end_across_an_update(user, upstream):
    user.get("1.0")
    release = scraper.open_release(config=user.config)
    assert release.read("same.txt") == b"same\n"
    upstream.publish("1.0", "second")
    user.get("1.0")
    assert pickle.loads(pickle.dumps(release)).read("index.txt") == release.read("index.txt") == b"first\n"
    shutil.rmtree(user.folder / ".work")
    assert release.read("same.txt") == b"same\n"
    with pytest.raises(scraper.UsageError, match="has been replaced"):
        release.read("index.txt")


def test_a_diff_during_an_update_compares_one_version(user, upstream, monkeypatch):
    upstream.publish("1.1", "other")
    user.fetch("--all")
    upstream.publish("1.0", "second")
    add, updates = deriver.Deriver.add, [lambda: user.get("1.0")]
    monkeypatch.setattr(deriver.Deriver, "add", lambda *given: (updates and updates.pop()(), add(*given)))
    names = {change.name for change in scraper.diff("1.0", "1.1", config=user.config, jobs=1).changes}
    assert not updates
    assert names == {"index.txt", "second.txt", "other.txt"}


def test_fetching_in_a_pool_of_processes(user, upstream):
    upstream.origin.publish("2.0", text_files(400))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        options = {"config": user.config, "jobs": 2}
        assert pool.apply(scraper.fetch, ["2.0"], options).releases[0].files == 400
        user.configure(*upstream.sources, limits={"file_count": 1})
        with pytest.raises(scraper.UsageError, match="file_count"):
            pool.apply_async(scraper.fetch, ["1.0"], options).get(timeout=60)


@pytest.mark.parametrize(
    "error", [errors.LimitError("it", "file_size", 1), errors.MissingFilesError({"a": "gone"})]
)
def test_errors_can_be_pickled(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", ["--release 1.0 --json", "--release 1.0", "--no-such-flag --json"])
def test_output_to_a_full_disk(user, arguments):
    command = command_line("fetch", *arguments.split(), "--config", user.config)
    with open("/dev/full", "wb") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
        assert subprocess.run(command, stdout=full, stderr=full).returncode == done.returncode
    assert done.returncode == (2 if "flag" in arguments else 6)
    assert "No space left on device" in done.stderr
    assert "Traceback" not in done.stderr and "Exception" not in done.stderr


def test_a_summary_counts_only_proved_files_as_proved(user, tmp_path):
    (tmp_path / "note").write_text("bm90ZQo=")
    assert user.run("recover", tmp_path / "note", "--path", "note.md", "--release", "1.0").returncode == 0
    printed = user.run("fetch", "--release", "1.0", "--only", "*.txt").stdout.decode()
    assert "4 files, 3 of them proved" in printed
    assert user.get("1.0", "--only", "*.txt")["unproved"] == 1


def test_a_read_only_folder_in_a_replaced_release_stops_nothing(user, upstream):
    def fetch():
        # Root may write anywhere, unless it gives that right up.
        as_user = [program("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        command = command_line("fetch", "--release", "1.0", "--config", user.config)
        return subprocess.run([*as_user, *command], capture_output=True).returncode

    fetch()
    (user.folder / "1.0/files").chmod(0o555)
    upstream.publish("1.0", "second")
    fetch()
    (replaced,) = (user.folder / ".work/retired").iterdir()
    replaced.rename(replaced.with_name("1"))  # As if replaced long ago.
    assert (fetch(), edition(user, "1.0")) == (0, "second")
    assert not any((user.folder / ".work/retired").iterdir())


def test_a_clean_up_that_fails_is_said_once_with_its_place(user, upstream, monkeypatch):
    stuck = user.folder / ".work/retired/1/files/a.html"
    stuck.parent.mkdir(parents=True)
    stuck.touch()
    unlink = os.unlink

    def refusing(path, **options):
        if os.path.basename(path) == stuck.name:
            raise PermissionError(1, "Operation not permitted", path)
        unlink(path, **options)

    monkeypatch.setattr(disk.os, "unlink", refusing)
    first, second = (scraper.fetch("1.0", config=user.config) for _ in range(2))
    assert first.releases[0].status == "published"
    assert [str(stuck) in notice for notice in first.notices] == [True]
    assert second.notices == []


@pytest.mark.parametrize("was_ours", [False, True])
@pytest.mark.parametrize("extra", ["data/mine.csv", "manifest.json", "SHA256SUMS"])
def test_a_users_folder_of_the_same_shape_is_not_ours(user, extra, was_ours):
    if was_ours:
        user.get("1.0")
        shutil.rmtree(user.folder / "1.0")
        if "/" not in extra:
            user.get("7.7", code=2)  # Any run notices that the release is gone.
    for path in (user.folder / "1.0" / path for path in ("files/mine.txt", extra)):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"mine": True}))
    mine = on_disk(user.folder / "1.0")
    assert "in the way" in user.get("1.0", code=2)["error"]
    assert user.run("verify", "--repair").returncode == 2
    assert on_disk(user.folder / "1.0") == mine
