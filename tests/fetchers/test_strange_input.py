import base64
import gzip
import io
import os
import tarfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scraper
from scraper.gitobjects import Entry, blob_id, path_problem, tree_id
from scraper.store import paths
from tests.support.gitiles import Answer
from tests.support.origin import Origin, in_git
from tests.support.tools import git


def plant(origin, rows):
    """Release 6.0 with entries that git's own tools would refuse to make: (mode, name)."""
    inner = origin.tree(("100644", "planted", b"x"))
    release = origin.tree(*((mode, name, inner if mode == "40000" else b"../../..") for mode, name in rows))
    origin.commit_tree(origin.tree(("40000", "6.0", release)))


@pytest.mark.parametrize("source", ["gitiles", "git"])
@pytest.mark.parametrize(
    "rows",
    [
        [("40000", "..")],
        [("40000", ".git")],
        [("40000", ".GIT ")],
        [("120000", "a"), ("40000", "a")],
    ],
)
def test_paths_that_git_forbids(tmp_path, client, server, origin, rows, source):
    plant(origin, rows)
    client.configure(server.url if source == "gitiles" else {"git": str(origin.path)})
    assert "is refused" in client.get("6.0", code=3)["error"]
    assert list(tmp_path.rglob("planted")) == []


@pytest.mark.parametrize(
    "path",
    ["/a", "a/../b", "a//b", ".", "a/.git/b", "GIT~1/b", ".g\u200cit/b", "a\\..\\b", "\udce9", "a" * 256],
)
def test_unsafe_paths(path):
    assert path_problem(path)


def test_archive_members_that_are_not_listed_are_ignored(tmp_path, client, server, origin):
    def meddle(seen, answer):
        if "+archive" not in seen.url:
            return answer()
        extra = io.BytesIO()
        with tarfile.open(fileobj=extra, mode="w") as tar:
            for name in ("../planted", f"{tmp_path}/planted", "sub/planted"):
                tar.addfile(tarfile.TarInfo(name))
            members = extra.getvalue()
        return Answer(gzip.compress(members + gzip.decompress(answer().whole())), "application/x-gzip")

    server.meddle = meddle
    assert client.get("1.0")["routes"] == {"archive": 100}
    assert list(tmp_path.rglob("planted")) == []


def test_links_out_of_the_release_are_recorded_not_created(client, origin):
    inside = {"near": "a.txt", "sub/up": "..", "dangling": "nothing", "chain": "sub/up/a.txt"}
    outside = {
        "absolute": "/etc",
        "above": "../1.0",
        "through": "sub/up/..",
        "loop": "loop",
        "second": "above",
    }
    origin.publish(
        "2.0", {"a.txt": b"a"} | {path: ("120000", to.encode()) for path, to in (inside | outside).items()}
    )
    assert b"only in its manifest" in client.run("fetch", "--release", "2.0").stderr
    assert client.files("2.0").keys() == {"a.txt", *inside}
    assert {
        f["path"]: f["target"] for f in client.manifest("2.0")["files"] if "target" in f
    } == inside | outside
    assert client.run("verify").returncode == 0
    assert client.get("2.0")["status"] == "unchanged"


def test_odd_names_survive(client, origin):
    names = ["back\\slash", "new\nline", "-dash", " space ", "esc\x1b[31m", "Makefile", "makefile", "é/日本"]
    origin.publish("2.0", {name: name.encode() for name in names})
    client.get("2.0")
    assert client.files("2.0") == in_git(origin.path, "gh-pages:2.0")
    assert client.passes_sha256sum("2.0")
    assert client.get("2.0")["status"] == "unchanged"
    os.unlink(client.folder / "2.0/files/esc\x1b[31m")
    assert client.run("verify").stdout.endswith(b"files/esc\\x1b[31m: missing\n")


@pytest.mark.parametrize("names", [("Makefile", "makefile"), ("Sub/a", "sub/b"), ("\u00e9", "e\u0301")])
def test_names_that_collide_on_a_folding_disk(client, origin, monkeypatch, names):
    origin.publish("2.0", {name: name.encode() for name in names})
    monkeypatch.setattr(paths, "_is_one_name", lambda *_: True)
    with pytest.raises(scraper.LocalError, match="are one name on this disk"):
        scraper.fetch("2.0", config=client.config)


@pytest.mark.parametrize("name", ["../1.0", "/tmp/x", "partial", "index.json", ".work", "", "1.0/.."])
def test_release_names_stay_in_the_output(client, name):
    assert "can't name a release" in client.fetch("--release", name, code=2)["error"]
    assert not client.folder.exists()


@pytest.mark.parametrize("source", ["archive", "raw", "git"])
@pytest.mark.parametrize("limit", [{"file_count": 99}, {"file_size": 10}, {"unpacked_size": 1000}])
def test_limits(client, server, source, limit):
    client.configure({"git": server.git_url} if source == "git" else server.url, limits=limit)
    error = client.get("1.0", *["--via", source] * (source != "git"), code=2)["error"]
    assert f"limits.{next(iter(limit))}" in error


def test_a_reply_without_end_meets_a_limit(client, server):
    endless = iter(lambda: base64.b64encode(bytes(30_000)), None)
    server.meddle = lambda seen, answer: Answer(endless, "text/plain") if "+show" in seen.url else answer()
    client.configure(server.url, limits={"file_size": 10**6})
    assert "limits.file_size" in client.get("1.0", "--only", "page1.txt", code=2)["error"]


NAMES = st.lists(st.sampled_from(["a", "a.b", "a-", "a0", "é", "B"]), min_size=1, max_size=3).map("/".join)


@settings(max_examples=25)
@given(
    st.dictionaries(NAMES, st.tuples(st.sampled_from(["100644", "100755", "120000"]), st.binary(min_size=1)))
)
def test_tree_ids_are_gits(tmp_path_factory, files):
    origin = Origin(tmp_path_factory.mktemp("trees") / "origin.git")
    commit = origin.commit(files)
    entries = [
        Entry(path, mode, blob_id(files[path][1])) for path, (mode, _) in in_git(origin.path, commit).items()
    ]
    assert tree_id(reversed(entries)) == git(origin.path, "rev-parse", f"{commit}^{{tree}}").decode().strip()
