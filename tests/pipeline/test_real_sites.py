"""The reference corpora over HTTP, with git as the judge."""

import io
import json
import shutil
import tarfile

import pytest

from tests.fetchers.test_stand_in import recorded
from tests.support.gitiles import Answer, StandIn
from tests.support.origin import Client, Origin, closed_port, in_git, on_disk
from tests.support.tools import git


@pytest.fixture(scope="module")
def armnn(corpus):
    with StandIn(corpus("armnn")) as server:
        yield server


@pytest.fixture
def user(tmp_path, armnn):
    yield Client(tmp_path / "user", armnn.url)
    shutil.rmtree(tmp_path)


def test_the_main_job(user, corpus):
    result = user.fetch("--release", "23.11")
    assert result["requests"] <= 8
    assert result["releases"][0]["routes"] == {"archive": 15_748}
    assert user.files("23.11") == in_git(corpus("armnn"), "gh-pages:23.11")
    assert user.passes_sha256sum("23.11")
    assert user.run("verify").returncode == 0

    def times():
        return {path: path.lstat().st_ctime_ns for path in (user.folder / "23.11").rglob("*")}

    before = times()
    again = user.fetch("--release", "23.11")
    assert (again["requests"], again["releases"][0]["status"]) == (1, "unchanged")
    assert times() == before

    page = user.folder / "23.11/files/classarmnn_1_1_graph.html"
    page.write_bytes(page.read_bytes().replace(b"Print", b"Prinu", 1))
    damaged = user.run("verify")
    assert damaged.returncode == 1
    assert b"files/classarmnn_1_1_graph.html" in damaged.stdout


@pytest.mark.parametrize("route", ["blame", "page", "raw", "diff"])
def test_each_route_alone(user, corpus, route):
    assert user.get("23.11", "--via", route, "--only", "_network*")["routes"] == {route: 35}
    listed = in_git(corpus("armnn"), "gh-pages:23.11")
    assert user.files("partial/23.11") == {
        path: listed[path] for path in listed if path.startswith("_network")
    }


def test_a_diff_carries_a_release_from_the_one_before(user, corpus, armnn):
    user.get("23.08", "--files-only")
    assert user.get("23.11", "--files-only", "--via", "diff")["routes"] == {"diff": 15_748}
    assert ".." in armnn.seen[-1].url
    assert user.files("23.11") == in_git(corpus("armnn"), "gh-pages:23.11")


def test_replay_and_the_git_source_give_the_same(user, corpus, armnn, tmp_path):
    expected = in_git(corpus("armnn"), "gh-pages:23.11")
    user.get("23.11", "--files-only", "--record", tmp_path / "armnn.warc")
    other = Client(tmp_path / "other", closed_port(), {"git": armnn.git_url})
    other.get("23.11", "--files-only", "--replay", tmp_path / "armnn.warc")
    assert on_disk(other.folder / "23.11") == on_disk(user.folder / "23.11")
    shutil.rmtree(other.folder)
    assert other.get("23.11", "--files-only")["source"] == armnn.git_url
    assert other.files("23.11") == expected


def test_published_armnn(tmp_path, corpus):
    with StandIn(corpus("armnn-published")) as server:
        user = Client(tmp_path, server.url)
        rows = user.fetch("--all", "--files-only")["releases"]
    assert [row["release"] for row in rows] == ["22.05", "22.05.01", "22.08", "22.11"]
    for row in rows:
        assert user.files(row["release"]) == in_git(corpus("armnn-published"), f"gh-pages:{row['release']}")
    shutil.rmtree(tmp_path)


def test_libfranka_by_message(tmp_path, corpus):
    rule = {"message": "Update Doxygen documentation for {release}", "path": "latest"}
    with StandIn(corpus("libfranka")) as server:
        server.views.log_page = 3
        user = Client(tmp_path, server.url, releases=rule)
        rows = user.fetch("--all")["releases"]
        assert user.fetch("--all")["requests"] == 1
    assert len(rows) == 7
    for back, row in enumerate(reversed(rows)):
        assert user.files(row["release"]) == in_git(corpus("libfranka"), f"gh-pages~{back}:latest")


@pytest.mark.parametrize("way", ["default", "archive", "raw", "git"])
def test_every_edge_case_is_exact(tmp_path, corpus, way):
    with StandIn(corpus("armnn-mini")) as server:
        source = {"git": server.git_url} if way == "git" else server.url
        user = Client(tmp_path, source, releases={"tag": "v{release}"})
        user.fetch("--all", *["--via", way] * (way in ("archive", "raw")))
    for release in ("23.08", "23.11", "24.02"):
        assert user.files(release) == in_git(corpus("armnn-mini"), f"v{release}")
        assert user.passes_sha256sum(release)
    assert user.run("verify").returncode == 0
    assert [file["path"] for file in user.manifest("23.11")["files"] if file["mode"] == "160000"] == [
        "edge/submodule"
    ]


@pytest.mark.parametrize(
    ("route", "paths"),
    [
        ("page", ["lone-cr.txt", "utf16.txt"]),
        ("blame", ["lone-cr.txt", "symlink", "utf16.txt"]),
        (
            "diff",
            ["cr-at-eof.txt", "image.png", "late-lone-cr.txt", "late-nul.txt", "lone-cr.txt", "utf16.txt"],
        ),
    ],
)
def test_what_a_route_cannot_carry_is_named(tmp_path, corpus, route, paths):
    with StandIn(corpus("armnn-mini")) as server:
        user = Client(tmp_path, server.url, releases={"tag": "v{release}", "path": "edge"})
        missing = user.get("23.11", "--via", route, code=3)["missing"]
    assert [row["path"] for row in missing] == paths
    assert all("binary" in row["reason"] or "symlink" in row["reason"] for row in missing)
    assert not (user.folder / "23.11").exists()


@pytest.mark.parametrize(
    ("folder", "root"), [("recordings", "/ml/armnn"), ("recordings-v1.3.0", "/plugins/gitiles/ml/armnn")]
)
@pytest.mark.parametrize("route", ["archive", "raw", "page", "blame"])
def test_a_real_servers_own_bytes(tmp_path, corpus, folder, root, route):
    """Every request that was recorded gets the recorded reply."""
    real = {url.replace("/+show/", "/+/"): reply for url, *reply in recorded(folder) if reply[0] == 200}
    replayed = []

    def meddle(seen, answer):
        if reply := real.get(seen.url.replace("/+show/", "/+/")):
            replayed.append(seen.url)
            return Answer(reply[2], reply[1]["Content-Type"])
        return answer()

    with StandIn(corpus("armnn-mini"), root) as server:
        server.meddle = meddle
        user = Client(tmp_path, server.url, releases={"tag": "v{release}", "path": "latest"})
        user.get("23.11", "--via", route)
    assert user.files("23.11") == in_git(corpus("armnn-mini"), "v23.11:latest")
    assert len(replayed) >= 3


def test_silently_damaged_replies_publish_nothing(tmp_path):
    replies = {
        url.removeprefix("/ml/damaged"): (body, headers["Content-Type"])
        for url, _, headers, body in recorded("recordings-damaged")
    }
    for size in ("small", "big"):
        archive = replies[f"/+archive/main/{size}.tar.gz"]
        with tarfile.open(fileobj=io.BytesIO(archive[0])) as tar:
            files = {
                f"{size}/{member.name}": tar.extractfile(member).read() for member in tar if member.isfile()
            }
        origin = Origin(tmp_path / f"{size}.git")
        origin.commit(files | {f"{size}/b.txt": b"unreadable\n", f"{size}/c.txt": b"after it\n"})
        git(origin.path, "tag", "v1", "gh-pages")

        def meddle(seen, answer, size=size, archive=archive):
            if "+archive" in seen.url:
                return Answer(*archive)
            if "+diff" in seen.url:
                return Answer(*replies[f"/+/main%5E%21/{size}?format=TEXT"])
            return Answer(*replies["/+/main/small/b.txt?format=TEXT"]) if "b.txt" in seen.url else answer()

        with StandIn(origin.path) as server:
            server.meddle = meddle
            user = Client(tmp_path / size, server.url, releases={"tag": "v{release}", "path": size})
            for via in ([], ["--via", "archive"], ["--via", "diff"], ["--via", "raw"]):
                assert "b.txt" in json.dumps(user.get("1", *via, code=3)["missing"])
                assert not (user.folder / "1").exists()
