import os
import shutil
import socket
import subprocess
import time

import pytest

from tests.support.gitiles import Answer, StandIn
from tests.support.origin import Client, in_git, text_files
from tests.support.tools import git, program


@pytest.mark.parametrize(
    "kind", ["path", "relative path", "bundle", "file URL", "http without filters", "old protocol"]
)
def test_whatever_git_can_fetch(tmp_path, origin, server, kind):
    git(origin.path, "bundle", "create", tmp_path / "site.bundle", "gh-pages")
    if kind == "http without filters":
        server.git_settings = {}
    elif kind == "old protocol":
        server.meddle = lambda seen, answer: (seen.headers.pop("git-protocol", None) and answer()) or answer()
    local = {
        "path": origin.path,
        "relative path": "../origin.git",
        "bundle": "../site.bundle",
        "file URL": origin.path.as_uri(),
    }
    user = Client(tmp_path / "user", {"git": str(local.get(kind, server.git_url))})
    assert user.get("1.1")["routes"] == {"git": 100}
    assert user.files("1.1") == in_git(origin.path, "gh-pages:1.1")


def test_it_fetches_one_commit_and_only_the_blobs_it_needs(tmp_path, origin, server):
    user = Client(tmp_path / "user", {"git": server.git_url})
    sent = []
    server.meddle = lambda seen, answer: (sent.append(answer()), sent[-1])[1]
    user.get("1.1", "--only", "page1.txt")
    packs = [reply.body.partition(b"PACK")[2] for reply in sent if b"PACK" in reply.body]
    # A commit with its root, a release and a folder in it, for each of two releases; then one blob.
    assert [int.from_bytes(pack[4:8]) for pack in packs] == [6, 1]


def test_an_unchanged_release_is_one_listing_of_branches(tmp_path, origin, server):
    user = Client(tmp_path / "user", {"git": server.git_url})
    user.get("1.1")
    server.seen.clear()
    assert user.get("1.1")["status"] == "unchanged"
    assert len(server.seen) == 2
    origin.publish("1.1", text_files(100, 1, "third"))
    assert user.get("1.1")["routes"] == {"git": 8, "local": 92}
    shutil.rmtree(user.folder / ".work")
    assert user.get("1.1")["status"] == "unchanged"


def test_a_damaged_copy_does_not_stop_later_runs(tmp_path, origin, server):
    user = Client(tmp_path / "user", {"git": server.git_url})
    user.get("1.0")
    for pack in user.folder.glob(".work/git/*/objects/pack/*.pack"):
        pack.chmod(0o644)
        pack.write_bytes(pack.read_bytes()[:40])
    user.run("fetch", "--release", "1.1")
    user.get("1.1")
    assert user.files("1.1") == in_git(origin.path, "gh-pages:1.1")


def test_git_never_prompts(tmp_path, server):
    server.meddle = lambda seen, answer: Answer(status=401, headers={"WWW-Authenticate": 'Basic realm="git"'})
    asker = tmp_path / "ask"
    asker.write_text(f"#!/bin/sh\ntouch {tmp_path}/asked\n")
    asker.chmod(0o755)
    user = Client(tmp_path / "user", {"git": server.git_url})
    error = user.get("1.0", code=4, env={"GIT_ASKPASS": str(asker), "SSH_ASKPASS": str(asker)})["error"]
    assert "prompts disabled" in error
    assert not (tmp_path / "asked").exists()


def test_git_never_hangs(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/site.git"
        assert (
            "heard nothing"
            in Client(tmp_path, {"git": url}, http={"timeout": 0.5}).get("1.0", code=4)["error"]
        )
        assert subprocess.run([program("pgrep"), "-f", url], capture_output=True).stdout == b""


def test_passing_faults_are_tried_again(tmp_path, server):
    server.meddle = lambda seen, answer: Answer(status=503) if len(server.seen) in (1, 5) else answer()
    assert Client(tmp_path / "user", {"git": server.git_url}).get("1.0")["files"] == 100


@pytest.mark.parametrize(
    ("url", "settings", "code"),
    [
        ("--upload-pack=touch ran", {}, 2),
        ("ext::sh -c touch% ran", {}, 4),
        ("../origin.git", {"branch": "--upload-pack=touch ran"}, 2),
        ("../origin.git", {"pins": {"1.0": {"commit": "--output=ran"}}}, 2),
        ("../origin.git", {"releases": {"folder": "--output=ran/{release}"}}, 2),
    ],
)
def test_no_configured_value_becomes_an_option(tmp_path, origin, url, settings, code):
    user = Client(tmp_path / "user", {"git": url}, **settings)
    assert user.run("fetch", "--release", "1.0", cwd=tmp_path).returncode == code
    assert list(tmp_path.rglob("ran")) == []


def test_without_the_git_program(tmp_path, origin):
    user = Client(tmp_path / "user", {"git": str(origin.path)})
    assert "not installed" in user.get("1.0", code=4, env={"PATH": os.devnull})["error"]


def test_via_needs_gitiles(tmp_path, origin):
    user = Client(tmp_path / "user", {"git": str(origin.path)})
    assert "needs a Gitiles source" in user.fetch("--release", "1.0", "--via", "raw", code=2)["error"]


def test_gits_default_hash_does_not_matter(tmp_path, server, monkeypatch):
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    assert Client(tmp_path / "user", {"git": server.git_url}).call("1.0").releases[0].files == 100


@pytest.mark.parametrize("branch", ["gh-pages", None])
def test_a_sha256_repository_is_named(tmp_path, branch):
    git(tmp_path, "init", "--object-format=sha256", "--initial-branch=gh-pages", "new")
    git(tmp_path / "new", "commit", "--allow-empty", "-m", "Docs")
    (row,) = Client(tmp_path / "user", {"git": "../new"}, branch=branch).call("1.0").releases
    assert (row.cause, "SHA-256" in row.error, "try later" in row.error) == ("usage", True, False)


@pytest.mark.parametrize("branch", ["gh-pages", None, "refs/changes/01/1/1"])
def test_the_refs_of_reviews_are_not_listed(tmp_path, origin, server, branch):
    names = sorted(f"refs/changes/{number % 100:02}/{number}/1" for number in range(5000))
    (origin.path / "packed-refs").write_text("".join(f"{origin.commits[1]} {name}\n" for name in names))
    sent = []
    server.meddle = lambda seen, answer: (sent.append(answer()), sent[-1])[1]
    user = Client(tmp_path / "user", {"git": server.git_url}, branch=branch)
    assert [row.status for row in user.call(all_releases=True).releases] == ["published"] * 2
    assert not any(b"refs/changes/02/" in reply.body for reply in sent)


def test_refs_that_keep_arriving_are_waited_for(tmp_path, server):
    def slowly(body):
        for start in range(0, len(body), len(body) // 8):
            time.sleep(0.3)
            yield body[start : start + len(body) // 8]

    def old_and_slow(seen, answer):
        seen.headers.pop("git-protocol", None)
        reply = answer()
        reply.body = slowly(reply.body) if len(server.seen) == 1 else reply.body
        return reply

    server.meddle = old_and_slow
    assert (
        Client(tmp_path / "user", {"git": server.git_url}, http={"timeout": 2}).call("1.0").releases[0].files
    )


@pytest.mark.parametrize("filters", [True, False])
@pytest.mark.slow
def test_the_local_copy_stays_small(tmp_path, origin, server, filters):
    server.git_settings = server.git_settings if filters else {}
    user = Client(tmp_path / "user", {"git": str(origin.path)})
    user.call("1.1")
    user.configure({"git": server.git_url})
    for day in range(22):
        origin.commit({"1.1/page0.txt": b"%d" % day})
        assert user.call("1.1", files_only=True).releases[0].status == "published"
        assert len(list(user.folder.glob(".work/git/*/objects/pack/*.pack"))) <= 17
        assert day < 14 or user.call("1.1", files_only=True).requests == 1
    (copy,) = (user.folder / ".work/git").iterdir()
    assert (b"blob" in git(copy, "cat-file", "--batch-all-objects", "--batch-check")) != filters


def test_an_outage_does_not_cost_the_local_copy(tmp_path, origin):
    with StandIn(origin.path) as server:
        user = Client(tmp_path / "user", {"git": server.git_url}, branch=None)
        user.call("1.0")
    assert user.call("1.1").releases[0].cause == "source"
    assert list(user.folder.glob(".work/git/*/objects/pack/*.pack"))
