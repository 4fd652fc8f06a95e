"""Trees that are legal and unusual, and those that can never be fetched."""

import itertools

import pytest

import scraper
from tests.support.gitiles import Answer
from tests.support.origin import Client, in_git
from tests.support.tools import git


def odd_root(origin, kind):
    plain, empty = origin.tree(("100644", "a", b"a")), origin.tree()
    rows = {
        "padded folders": [("040000", "one", plain), ("040000", "two", plain)],
        "group-writable files": [("100664", "a", b"a"), ("100664", "b", b"b"), ("100755", "c", b"c")],
        "a mix": [
            ("100644", "a", b"a"),
            ("100664", "b", b"b"),
            ("040000", "c", plain),
            ("40000", "d", plain),
        ],
        "empty folders": [
            ("100644", "a", b"a"),
            ("40000", "b", empty),
            ("40000", "c", origin.tree(("040000", "d", empty))),
        ],
    }[kind]
    release = origin.tree(("100644", "index", b"index"), ("40000", "sub", origin.tree(*rows)))
    return origin.tree(("040000", "6.0", release))


@pytest.mark.parametrize("kind", ["padded folders", "group-writable files", "a mix", "empty folders"])
def test_odd_trees_are_fetched_and_verify(tmp_path, origin, source, kind):
    origin.commit_tree(odd_root(origin, kind))
    user = Client(tmp_path / "user", source)
    assert user.call("6.0", files_only=True).releases[0].error is None
    assert user.files("6.0") == in_git(origin.path, "gh-pages:6.0")
    assert user.manifest("6.0")["tree"] == git(origin.path, "rev-parse", "gh-pages:6.0").decode().strip()
    assert user.call("6.0").releases[0].status == "rederived"
    assert scraper.verify(config=user.config).releases[0].status == "sound"


def test_what_gitiles_can_never_prove_says_so_and_git_proves_it(client, server, origin):
    origin.commit_tree(origin.tree(("40000", "6.0", origin.tree(("100600", "a", b"a")))))
    (row,) = client.call("6.0").releases
    assert (row.cause, "use a git source" in row.error, "try later" in row.error) == ("usage", True, False)
    client.configure(server.url, {"git": server.git_url})
    assert client.call("6.0").releases[0].source == server.git_url


def test_sha256_ids_from_gitiles_are_named(client, server):
    server.meddle = lambda seen, answer: Answer(b')]}\'\n{"id": "%b"}' % (b"ab" * 32), "application/json")
    (row,) = client.call("1.0").releases
    assert (row.cause, "SHA-256" in row.error) == ("usage", True)


def test_a_tag_on_a_tree_or_blob_is_passed_over(tmp_path, origin, source):
    git(origin.path, "tag", "v1.1", "gh-pages")
    git(origin.path, "tag", "-a", "-m", "A tree", "v2.6.11", "gh-pages:1.0")
    git(origin.path, "tag", "v3.0", "gh-pages:1.0/page0.txt")
    git(origin.path, "tag", "v0.1", "gh-pages:1.0/sub")
    pins = {"0.2": {"commit": "abcdef0"}}
    user = Client(tmp_path / "user", source, releases={"tag": "v{release}", "path": "latest"}, pins=pins)
    assert [(row.release, row.status) for row in user.call("latest").releases] == [("1.1", "published")]
    rows = user.call("0.2", "2.6.11", "1.1").releases
    assert [row.cause or row.status for row in rows] == ["usage", "usage", "unchanged"]


def test_a_tree_of_a_trillion_files_is_counted_and_not_listed(tmp_path, origin):
    tree = origin.tree(("100644", "a", b"a"))
    for _ in range(12):
        tree = origin.tree(*(("40000", str(number), tree) for number in range(10)))
    origin.commit_tree(origin.tree(("40000", "6.0", tree)))
    user = Client(tmp_path / "user", {"git": str(origin.path)})
    assert "limits.file_count" in user.call("6.0").releases[0].error


def test_a_listing_without_end_is_counted_as_it_arrives(client, server):
    rows = b'{"mode": 33188, "type": "blob", "id": "%b", "name": "a"},' % (b"1" * 40) * 1000
    endless = Answer(itertools.chain([b')]}\'\n{"entries": ['], itertools.repeat(rows)), "application/json")
    server.meddle = lambda seen, answer: endless if "recursive" in seen.url else answer()
    client.configure(server.url, limits={"file_count": 10_000})
    assert "limits.file_count" in client.call("1.0").releases[0].error


def test_lfs_pointers_get_a_warning(client, origin, caplog):
    pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:%b\nsize 12345\n" % (b"4d" * 32)
    origin.publish("2.0", {"logo.png": pointer, "about-lfs.txt": b"A pointer:\n" + pointer})
    assert client.call("2.0").releases[0].status == "published"
    assert "Git LFS pointers stand in for the content of logo.png\n" in caplog.text
