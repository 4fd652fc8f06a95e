import json
import shutil
import subprocess
import sys

import pytest

from tests.support.gitiles import Answer, StandIn
from tests.support.origin import Client, closed_port, on_disk
from tests.support.tools import ROOT, run


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz"])
@pytest.mark.parametrize("way", [(), ("--via", "blame", "--blame", "page1*")])
def test_replay_equals_live(tmp_path, client, server, name, way):
    client.get("1.0")  # What is on disk must not be missing from the cassette.
    client.get("1.1", "--record", tmp_path / name, *way)
    server.seen.clear()
    other = Client(tmp_path / "other", server.url)
    other.get("1.1", "--replay", tmp_path / name, *way)
    assert server.seen == []
    assert on_disk(other.folder / "1.1") == on_disk(client.folder / "1.1")


def test_recording_an_unchanged_release_leaves_it_alone(tmp_path, client):
    client.get("1.1")
    assert client.get("1.1", "--record", tmp_path / "a.warc")["status"] == "unchanged"
    assert Client(tmp_path / "other", {"cassette": "../a.warc"}).get("1.1")["files"] == 100


def test_a_folder_named_a_is_not_the_login_prefix(tmp_path, origin):
    with StandIn(origin.path, root="/team/a/docs") as server:
        Client(tmp_path / "user", server.url).call("1.1", record=tmp_path / "a.warc")
    [row] = Client(tmp_path / "other", server.url).call("1.1", replay=tmp_path / "a.warc").releases
    assert row.source == server.url


def test_replay_opens_no_socket(tmp_path, client):
    client.get("1.1", "--record", tmp_path / "a.warc")
    shutil.rmtree(client.folder)
    client.configure(closed_port(), {"git": closed_port()})
    script = (
        "import os, sys, scraper\n"
        "sys.addaudithook(lambda event, _: event.startswith(('socket.', 'subprocess.')) and os._exit(9))\n"
        "scraper.fetch('1.1', replay=sys.argv[1], config=sys.argv[2])"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "a.warc", client.config]).returncode == 0
    assert len(client.files("1.1")) == 100


def test_a_request_that_the_cassette_lacks(tmp_path, client):
    client.get("1.1", "--record", tmp_path / "a.warc")
    assert "a.warc has no reply to" in client.get("1.0", "--replay", tmp_path / "a.warc", code=2)["error"]


ENDLESS = b"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://a/+\r\nContent-Length: %d\r\n\r\nx"


@pytest.mark.parametrize("content", [None, b"", b"my notes\n" * 9, b"\x1f\x8b broken", ENDLESS % 10**30])
def test_what_is_no_cassette(tmp_path, client, content):
    if content is not None:
        (tmp_path / "a.warc").write_bytes(content)
    assert "a.warc" in client.fetch("--release", "1.0", "--replay", tmp_path / "a.warc", code=2)["error"]


def test_a_cut_cassette_publishes_nothing(tmp_path, client):
    client.get("1.1", "--record", tmp_path / "a.warc")
    shutil.rmtree(client.folder)
    (tmp_path / "a.warc").write_bytes((tmp_path / "a.warc").read_bytes()[:-1500])
    assert client.run("fetch", "--release", "1.1", "--replay", tmp_path / "a.warc").returncode in (2, 3)
    assert not (client.folder / "1.1").exists()


def test_recording_loses_no_file(tmp_path, client, server):
    (tmp_path / "notes").write_bytes(b"mine")
    client.fetch("--release", "1.0", "--record", tmp_path / "notes", code=2)
    assert (tmp_path / "notes").read_bytes() == b"mine"

    client.get("1.0", "--record", tmp_path / "a.warc")
    good = (tmp_path / "a.warc").read_bytes()
    server.meddle = lambda seen, answer: Answer(status=503)
    client.get("1.0", "--record", tmp_path / "a.warc", code=4)
    assert (tmp_path / "a.warc").read_bytes() == good


def test_the_demo_runs_anywhere(tmp_path):
    assert (ROOT / "cassettes/demo.warc").stat().st_size < 1_000_000
    for way in (
        ["--all"],
        *(["--release", "23.11", "--only", "*.map", "--via", via] for via in ("blame", "diff")),
    ):
        assert run("fetch", "--project", "demo", *way, cwd=tmp_path).returncode == 0
    assert (tmp_path / "output/demo/latest/data/members.jsonl").exists()
    unknown = run("fetch", "--project", "demo", "--release", "9.9", cwd=tmp_path)
    assert unknown.returncode == 2
    assert b"24.02, 23.11, 23.08" in unknown.stderr


@pytest.mark.parametrize(
    "case", ["all-folders", "departed", "default-branch", "blame", "tags", "messages", "pin"]
)
def test_cassettes_of_the_first_version_replay(tmp_path, case):
    """Version 0.1 recorded them, with requests that are no longer made. Never regenerate them."""
    subprocess.run(["tar", "xzf", ROOT / "tests/stored/cassettes-0.1.tar.gz"], cwd=tmp_path, check=True)
    recorded = json.loads((tmp_path / "cases.json").read_bytes())[case]
    user = Client(tmp_path, {"cassette": f"{case}.warc"}, **recorded["settings"])
    for status in ("published", "unchanged"):
        rows = user.fetch(*recorded["arguments"])["releases"]
        assert {row["status"] for row in rows} == {status}
        assert {row["release"]: user.manifest(row["release"])["tree"] for row in rows} == recorded["trees"]
