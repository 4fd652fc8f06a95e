"""Which release is the newest."""

import os

import pytest

from scraper.release_names import in_release_order
from tests.support.origin import Client
from tests.support.tools import git

# Neither in the order of versions nor in that of text, and one starts with a letter.
IDS = ["9f3a2c1", "1b00cc2", "e5d41aa", "4407e1b"]


@pytest.mark.parametrize(
    "ordered",
    [
        ["3rdparty", "404", "2.4", "2.5"],
        ["2024", "2.5", "3rc1", "3", "v4", "10"],
        ["10-years", "2024_notes", "2024-roadmap", "2024", "202405", "2024-05-01", "3.0"],
        ["15-05-2024", "2024.05.01", "20240601", "20240601.1", "3.0"],
        ["2025-roadmap", "404", "2025", "2024-05-01", "20240601", "2024.07.01", "2024-10"],
        ["3rdparty", "2024-05-01", "v1", "v2"],
        ["2024", "1", "2"],
        ["9", "9e", "17-lts", "99", "100", "1500", "2024", "2100"],
        ["1989", "1990", "2099", "2100"],
        ["2023", "2024a", "2024c"],
        ["1_9_0", "1_10_0"],
        ["2025-01-01", "3.0", "2024.1", "2024.9.1", "2024.10.15", "2025"],
        ["3.0", "2024.05", "2024.05.01"],
        ["1.0", *(f"2024010{day}" for day in range(1, 6))],
        [*(f"2024010{day}" for day in range(1, 6)), "1.0", "1.1"],
        ["403", "404"],
        ["404", "2023.1"],
        ["20231231", "20240131"],
    ],
)
def test_what_is_no_version_is_never_the_newest(ordered):
    assert in_release_order(reversed(ordered)) == ordered


def test_a_folder_404_is_not_latest_and_can_still_be_fetched(client, origin):
    origin.commit({"404/index.html": b"lost", "3rdparty/a.js": b"a"})
    assert client.call("latest").releases[0].release == "1.1"
    assert client.call("404").releases[0].status == "published"
    assert os.readlink(client.folder / "latest") == "1.1"


@pytest.mark.parametrize("rule", ["message", "tag", "folder"])
def test_releases_named_by_commit_id_follow_their_commits(tmp_path, origin, source, rule):
    rules = {
        "message": {"message": "deploy: {release}", "path": "site"},
        "tag": {"tag": "deploy-{release}", "path": "site"},
        "folder": {"folder": "builds/{release}"},
    }
    user = Client(tmp_path / "user", source, releases=rules[rule])
    for name in IDS:
        commit = origin.commit(
            {"site/a": name.encode(), f"builds/{name}/a": name.encode()}, f"deploy: {name}"
        )
        git(origin.path, "tag", f"deploy-{name}", commit)
        if name in IDS[2:]:
            assert user.call("latest").releases[0].release == name
    assert [row.release for row in user.call(all_releases=True).releases] == IDS
    assert os.readlink(user.folder / "latest") == IDS[-1]
    assert user.call("latest").requests <= 2


def test_a_commit_id_among_versions_is_no_release(client, server, origin):
    origin.commit({"latest/a": b"a"}, "Update the docs for e5d41aa")
    client.configure(server.url, releases={"message": "Update the docs for {release}", "path": "latest"})
    assert [row.release for row in client.call(all_releases=True).releases] == ["1.0", "1.1"]


@pytest.mark.parametrize("branch", ["gh-pages", None])
def test_a_site_that_has_only_a_tip(tmp_path, origin, source, branch):
    user = Client(tmp_path / "user", source, branch=branch, releases={"tip": "current", "path": "latest"})
    assert [(row.release, row.status) for row in user.call("latest").releases] == [("current", "published")]
    quiet = user.call("current")
    assert (quiet.releases[0].status, quiet.requests) == ("unchanged", 1)
    origin.commit({"elsewhere": b"x"})
    assert user.call("latest").releases[0].status == "unchanged"
    origin.commit({"latest/page0.txt": b"newer"})
    assert user.call(all_releases=True).releases[0].status == "published"
    assert (user.folder / "latest/files/page0.txt").read_bytes() == b"newer"
    assert "no such release" in user.call("1.0").releases[0].error
