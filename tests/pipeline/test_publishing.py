"""What is on disk: mending, deriving again, and leaving the user's things alone."""

import errno
import json
import os
import resource
import shutil
import signal
import subprocess
import threading

import pytest

import scraper
from scraper.store import disk
from tests.support.origin import in_git, on_disk, text_files
from tests.support.tools import ROOT, command_line, run


def demo(tmp_path, *arguments, noise=None):
    project = {
        "sources": [{"cassette": str(ROOT / "cassettes/demo.warc")}],
        "branch": "gh-pages",
        "noise": noise,
    }
    (tmp_path / "config.yaml").write_text(
        json.dumps({"projects": {"demo": project | {"releases": {"folder": "{release}"}}}})
    )
    return run(*arguments, cwd=tmp_path)


def statuses(done):
    return {row["release"]: row["status"] for row in json.loads(done.stdout)["releases"]}


def test_other_sites_get_no_derived_folders_and_no_complaint(client):
    assert client.run("fetch", "--release", "1.0").stderr == b""
    assert sorted(os.listdir(client.folder / "1.0")) == ["SHA256SUMS", "files", "manifest.json"]
    assert client.manifest("1.0")["derived"] is None
    assert client.get("1.0")["status"] == "unchanged"


def test_new_settings_derive_every_release_again_with_no_download(tmp_path):
    demo(tmp_path, "fetch", "--release", "23.08")
    demo(tmp_path, "fetch", "--release", "23.11", "--files-only")
    assert not (tmp_path / "output/demo/23.11/normalized").exists()
    noise = {"patterns": [{"name": "motto", "find": "streams of samples", "replace": "things"}]}
    done = demo(tmp_path, "fetch", "--release", "23.11", "--json", noise=noise)
    assert statuses(done) == {"23.11": "rederived", "23.08": "rederived"}
    assert json.loads(done.stdout)["requests"] == 1
    assert b"Filters for things" in (tmp_path / "output/demo/23.08/normalized/index.html").read_bytes()
    assert statuses(demo(tmp_path, "fetch", "--release", "23.11", "--json", noise=noise)) == {
        "23.11": "unchanged"
    }


def test_changes_are_printed_once(tmp_path):
    assert b"No earlier release" in demo(tmp_path, "fetch", "--release", "23.08", "--changes", "-q").stdout
    assert b"brook::Delay" in demo(tmp_path, "fetch", "--release", "23.11", "--changes", "-q").stdout
    again = demo(tmp_path, "fetch", "--release", "23.11", "--changes")
    assert (again.returncode, again.stdout, again.stderr) == (0, b"", b"")


def test_changes_against_the_copy_that_is_replaced(client, origin):
    client.fetch("--all")
    origin.publish("1.1", text_files(100, 8, "second") | {"fresh.txt": b"new\n"})
    changes = client.get("1.1", "--changes")["changes"]
    assert "fresh.txt" in changes
    assert "page0.txt" not in changes


def flip(path):
    content = path.read_bytes()
    path.write_bytes(content[:-2] + bytes([content[-2] ^ 1]) + content[-1:])


DAMAGE = {
    "files/index.html": [
        flip,
        os.unlink,
        lambda path: path.chmod(0o755),
        lambda path: (path.unlink(), os.mkfifo(path)),
    ],
    "files/extra": [lambda path: path.write_bytes(b"x")],
    "normalized/index.html": [flip, os.unlink],
    "data/members.jsonl": [flip],
    "SHA256SUMS": [os.unlink],
    "manifest.json": [
        os.unlink,
        flip,
        lambda path: path.write_bytes(path.read_bytes().replace(b"index.html", b"index.htm")),
    ],
}


@pytest.mark.parametrize(("path", "harm"), [(path, harm) for path in DAMAGE for harm in DAMAGE[path]])
def test_damage_is_named_and_repaired(tmp_path, monkeypatch, path, harm):
    monkeypatch.chdir(tmp_path)
    folder = scraper.fetch("23.11", project="demo").releases[0].folder
    whole = on_disk(folder)
    harm(tmp_path / folder / path)
    assert [problem.path for problem in scraper.verify(project="demo").releases[0].damage] == [path]
    assert scraper.verify(repair=True, project="demo").releases[0].status == "repaired"
    assert on_disk(folder) == whole


@pytest.mark.parametrize(
    "path", ["files/index.html", "files", "normalized", "data/members.jsonl", "manifest.json"]
)
def test_fetch_mends_what_is_gone(tmp_path, monkeypatch, path):
    monkeypatch.chdir(tmp_path)
    folder = scraper.fetch("23.11", project="demo").releases[0].folder
    whole = on_disk(folder)
    disk.remove(f"{folder}/{path}")
    assert scraper.fetch("23.11", project="demo").releases[0].status == "published"
    assert on_disk(folder) == whole


def test_repairing_a_partial_release(client):
    client.get("1.0", "--only", "page1*")
    flip(client.folder / "partial/1.0/files/page1.txt")
    assert client.run("verify", "--repair").returncode == 0
    assert client.passes_sha256sum("partial/1.0")


def test_verifying_nothing_is_an_error(client):
    assert client.run("verify").returncode == 2
    client.get("1.0")
    assert b"holds 1.0" in client.run("verify", "--release", "1.1").stderr


def test_an_edited_file_spreads_nowhere(client, origin):
    client.get("1.0")
    flip(client.folder / "1.0/files/page99.txt")
    client.get("1.1")
    assert client.files("1.1") == in_git(origin.path, "gh-pages:1.1")
    assert {path.stat().st_nlink for path in (client.folder / "1.1/files").glob("*.txt")} == {1}
    flip(client.folder / "1.1/files/page99.txt")
    origin.publish("1.1", text_files(100))
    client.get("1.1")
    assert client.files("1.1") == in_git(origin.path, "gh-pages:1.1")


@pytest.mark.parametrize(
    "path", ["1.0/notes.txt", "1.0/files/mine.txt", "1.0", "latest/notes.txt", "index.json"]
)
def test_the_users_own_things_are_never_replaced(client, path):
    (client.folder / path).parent.mkdir(parents=True)
    (client.folder / path).write_bytes(b"mine")
    done = client.run("fetch", "--release", "1.0")
    assert (done.returncode, b"in the way" in done.stderr) == (2, True)
    assert (client.folder / path).read_bytes() == b"mine"


def test_a_newer_format_is_left_alone(client):
    client.get("1.0")
    manifest = client.folder / "1.0/manifest.json"
    manifest.write_text(json.dumps(client.manifest("1.0") | {"format": 2}))
    assert "newer gitiles-scraper" in client.get("1.0", code=2)["error"]
    assert client.manifest("1.0")["format"] == 2


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_the_lock_is_held_and_dies_with_its_run(client, server, number):
    arrived, release = threading.Event(), threading.Event()

    def meddle(seen, answer):
        if "page97.txt" in seen.url and not arrived.is_set():
            arrived.set()
            release.wait()
        return answer()

    server.meddle = meddle
    command = command_line("fetch", "--release", "1.0", "--via", "raw", "--json", "--config", client.config)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as first:
        assert arrived.wait(60)
        assert "another run" in client.fetch("--release", "1.1", code=5)["error"]
        first.send_signal(number)
        printed = first.communicate(timeout=20)[0]
        release.set()
    if number != signal.SIGKILL:
        assert first.returncode == json.loads(printed)["exit_code"] == 128 + number
    assert client.get("1.0")["routes"]["local"] > 50


def test_a_file_that_cannot_be_written_keeps_the_old_release(client, origin):
    client.get("1.1")
    before = on_disk(client.folder / "1.1")
    origin.publish("1.1", text_files(100) | {"large.txt": b"x" * 200_000})
    done = subprocess.run(
        command_line("fetch", "--release", "1.1", "--config", client.config),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
    )
    assert (done.returncode, b"File too large" in done.stderr, b"large.txt" in done.stderr) == (6, True, True)
    assert on_disk(client.folder / "1.1") == before
    client.get("1.1")
    assert client.files("1.1") == in_git(origin.path, "gh-pages:1.1")


@pytest.mark.parametrize("can_exchange", [True, False])
@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EROFS])
@pytest.mark.slow
def test_a_disk_that_fails_at_any_step_of_publishing(
    tmp_path, client, origin, monkeypatch, number, can_exchange
):
    """From the nth change to the disk on, all fail; a later run with a sound disk must end well."""
    origin.publish("2.0", text_files(3, 1, "old"))
    client.get("2.0")
    old = on_disk(client.folder / "2.0")
    shutil.copytree(client.folder, tmp_path / "before", symlinks=True)
    origin.publish("2.0", text_files(3, 1, "new"))
    client.get("2.0")
    new = on_disk(client.folder / "2.0")
    budget = [0]

    def failing(function):
        def wrapped(*arguments, **options):
            budget[0] -= 1
            if budget[0] < 0:
                raise OSError(number, os.strerror(number))
            return function(*arguments, **options)

        return wrapped

    for name in ("write", "rename", "replace", "link", "fsync", "symlink"):
        monkeypatch.setattr(os, name, failing(getattr(os, name)))
    monkeypatch.setattr(disk, "exchange", failing(disk.exchange) if can_exchange else lambda *_: False)
    for allowed in range(100):
        shutil.rmtree(client.folder)
        budget[0] = 10**6
        shutil.copytree(tmp_path / "before", client.folder, symlinks=True)
        budget[0] = allowed
        try:
            scraper.fetch("2.0", config=client.config)
            break
        except scraper.LocalError as error:
            assert os.strerror(number) in str(error)
        assert on_disk(client.folder / "2.0") in (old, new, *[{}] * (not can_exchange))
        budget[0] = 10**6
        scraper.fetch("2.0", config=client.config)
        assert on_disk(client.folder / "2.0") == new
    assert 8 < allowed < 99


def test_data_is_synced_before_it_is_published(client, monkeypatch):
    sync_tree, synced = disk.sync_tree, []

    def watched(folder):
        synced.append(((folder / "manifest.json").exists(), (client.folder / "1.0").exists()))
        sync_tree(folder)

    monkeypatch.setattr(disk, "sync_tree", watched)
    scraper.fetch("1.0", config=client.config)
    assert synced[-1] == (True, False)
