"""Finding releases, through Gitiles and through git alike."""

import json
import os
from itertools import pairwise

import pytest

from scraper.release_names import names_release, version_order
from tests.support.gitiles import StandIn
from tests.support.origin import Client, Origin, closed_port, in_git, text_files
from tests.support.tools import git


def names(result):
    return [row["release"] for row in result["releases"]]


def test_version_order():
    ordered = [
        "0.9",
        "v1.2",
        "1.9",
        "1.10-dev",
        "1.10-beta2",
        "1.10-rc1",
        "1.10",
        "1.10a",
        "1.10.1",
        "22.05",
        "22.05.01",
    ]
    assert all(version_order(older) < version_order(newer) for older, newer in pairwise(ordered))


@pytest.mark.parametrize(
    ("stated", "release", "agrees"),
    [
        ("23.11", "23.11", True),
        ("Version 4.0.0", "v4.0", True),
        ("23.08", "23.11", False),
        ("23.1", "23.10", False),
        ("git", "1.0", True),
    ],
)
def test_stated_versions(stated, release, agrees):
    assert names_release(stated, release) == agrees


def test_by_folder_in_natural_order(tmp_path, origin, source):
    origin.publish("1.10", text_files(3))
    origin.publish("1.9", text_files(4))
    user = Client(tmp_path / "user", source)
    assert user.get("latest")["release"] == "1.10"
    assert names(user.fetch("--all")) == ["1.0", "1.1", "1.9", "1.10"]
    assert user.fetch("--all")["requests"] == 1
    assert os.readlink(user.folder / "latest") == "1.10"
    index = json.loads((user.folder / "index.json").read_bytes())
    assert index["releases"][-1] == {
        "release": "1.10",
        "tree": git(origin.path, "rev-parse", "gh-pages:1.10").decode().strip(),
    }


def test_a_nested_folder_template(tmp_path, origin, source):
    origin.commit({"docs/v2.0/html/a.txt": b"a\n", "docs/v2.0/pdf/b": b"b", "docs/v2.1/pdf/b": b"b"})
    user = Client(tmp_path / "user", source, releases={"folder": "docs/v{release}/html"})
    assert names(user.fetch("--release", "latest")) == ["2.0"]
    assert list(user.files("2.0")) == ["a.txt"]
    assert user.fetch("--release", "latest")["requests"] == 1
    assert "no folder 'docs/v2.1/html'" in user.get("2.1", code=2)["error"]


def test_a_folder_that_left_the_tip(tmp_path, origin, source):
    expected = in_git(origin.path, "gh-pages:1.0")
    origin.commit({"1.0": None})
    origin.commit({"note": b"later"})
    user = Client(tmp_path / "user", source)
    user.get("1.0")
    assert user.files("1.0") == expected
    assert user.fetch("--release", "1.0")["requests"] == 1
    assert names(user.fetch("--all")) == ["1.0", "1.1"]


def test_by_tag(tmp_path, origin, source):
    git(origin.path, "tag", "v1.0", origin.commits[0])
    git(origin.path, "tag", "-a", "-m", "Release", "v1.1", origin.commits[1])
    user = Client(tmp_path / "user", source, releases={"tag": "v{release}", "path": "latest"})
    assert names(user.fetch("--all")) == ["1.0", "1.1"]
    for release, commit in zip(("1.0", "1.1"), origin.commits, strict=True):
        assert user.manifest(release)["commit"] == commit
        assert user.files(release) == in_git(origin.path, f"{commit}:latest")
    assert user.fetch("--all")["requests"] == 1


def test_an_annotated_tag_that_the_server_has_not_peeled(client, server, origin):
    git(origin.path, "tag", "-a", "-m", "Release", "v1.1", "gh-pages")
    refs = server.repository.refs()
    del refs["refs/tags/v1.1"]["peeled"]
    server.repository.refs = lambda: refs
    client.configure(server.url, releases={"tag": "v{release}", "path": "latest"})
    client.get("1.1")
    assert client.manifest("1.1")["commit"] == origin.commits[1]
    assert client.fetch("--release", "1.1")["requests"] == 1


def test_by_message_the_newest_commit_wins(tmp_path, origin, source, server):
    server.views.log_page = 2
    origin.commit({"latest/a.txt": b"mended"}, "TICKET-7 Update the docs for 1.1.\n\nNot for 3.0")
    origin.commit({"latest/a.txt": b"undone"}, 'Revert "Update the docs for 1.1"')
    user = Client(
        tmp_path / "user", source, releases={"message": "Update the docs for {release}", "path": "latest"}
    )
    assert names(user.fetch("--all")) == ["1.0", "1.1"]
    assert user.manifest("1.1")["commit"] == origin.commits[2]
    assert user.fetch("--all")["requests"] == 1


def test_a_pin_overrides_the_rule(tmp_path, origin, source):
    pins = {"1.1": {"commit": origin.commits[0][:7], "path": "latest/sub"}, "0.1": {"commit": "abcdef0"}}
    user = Client(tmp_path / "user", source, pins=pins)
    user.get("1.1")
    assert user.files("1.1") == in_git(origin.path, f"{origin.commits[0]}:latest/sub")
    assert user.get("1.1")["status"] == "unchanged"
    assert "no commit abcdef0" in user.get("0.1", code=2)["error"]


def test_an_unknown_release_is_answered_with_the_others(tmp_path, source):
    user = Client(tmp_path / "user", source)
    rows = user.fetch("--release", "7.7", "--release", "1.0", code=2)["releases"]
    assert "1.1, 1.0" in rows[0]["error"]
    assert rows[1]["status"] == "published"


def test_a_wrong_branch_is_named(tmp_path, source):
    assert "no branch pages" in Client(tmp_path / "user", source, branch="pages").get("1.0", code=2)["error"]


def test_the_default_branch(tmp_path, source):
    assert Client(tmp_path / "user", source, branch=None).get("1.0")["files"] == 100


def test_a_wrong_repository_is_named(client, server):
    client.configure(server.url + "x")
    assert "no Gitiles repository" in client.get("1.0", code=4)["error"]


def test_pages_that_state_another_version(client, origin):
    origin.publish("2.0", {"index.html": b'<html><span id="projectnumber">1.1</span></html>'})
    assert b"2.0: its pages state the version 1.1" in client.run("fetch", "--release", "2.0").stderr


def test_a_frozen_first_source_hides_nothing(tmp_path, server, origin):
    frozen = Origin(tmp_path / "frozen.git")
    frozen.publish("1.0", text_files(100, 8, "first"))
    with StandIn(frozen.path) as first:
        user = Client(tmp_path / "user", first.url, {"git": server.git_url})
        assert user.get("latest")["source"] == server.git_url
        assert [row["source"] for row in user.fetch("--all")["releases"]] == [first.url, server.git_url]
        user.get("1.1")
        assert user.fetch("--release", "1.1")["requests"] == 2

        user.configure(first.url, {"git": closed_port()})
        assert "does not have it" in user.get("1.1", code=4)["error"]
        assert user.get("latest", code=4)["status"] == "failed"


def test_a_dead_first_source_is_passed_over(tmp_path, server):
    user = Client(tmp_path / "user", closed_port(), server.url)
    assert b"went on without" in user.run("fetch", "--release", "1.0").stderr
    quiet = user.run("fetch", "--all", "-q")
    assert (quiet.returncode, quiet.stdout, quiet.stderr) == (0, b"", b"")


def test_no_source_answers(tmp_path):
    done = Client(tmp_path, closed_port(), {"git": closed_port()}).run("fetch", "--release", "1.0", "-q")
    assert done.returncode == 4
    assert b"Connection refused" in done.stderr
    assert b"--project demo" in done.stderr


def test_releases_lists_sources_and_disk(client, server):
    client.get("1.0")
    client.get("1.1", "--only", "page1.txt")
    listed = json.loads(client.run("releases", "--json").stdout)["releases"]
    assert [{key: row[key] for key in ("release", "sources", "on_disk")} for row in listed] == [
        {"release": "1.0", "sources": [server.url], "on_disk": "complete"},
        {"release": "1.1", "sources": [server.url], "on_disk": "partial"},
    ]
    client.configure(closed_port())
    offline = client.run("releases")
    assert offline.returncode == 4
    assert b"1.0      complete" in offline.stdout
