"""The plan, and falling from one route to the next."""

import json

import pytest

from tests.support.gitiles import Answer
from tests.support.origin import Client, in_git, text_files


def refusing(*marks, reply=None):
    refusal = reply or Answer(status=403)
    return lambda seen, answer: refusal if any(mark in seen.url for mark in marks) else answer()


@pytest.mark.parametrize(
    ("changed", "routes", "most_requests"),
    [(0, {}, 5), (5, {"raw": 5}, 10), (10, {"diff": 10}, 12), (60, {"archive": 60}, 6)],
)
def test_the_plan_follows_how_far_a_release_moved(client, origin, changed, routes, most_requests):
    origin.publish("2.0", text_files(100))
    client.get("2.0")
    origin.publish("2.1", text_files(100, changed, "third"))
    result = client.fetch("--release", "2.1")
    assert result["releases"][0]["routes"] == routes | {"local": 100 - changed}
    assert result["requests"] <= most_requests
    assert client.files("2.1") == in_git(origin.path, "gh-pages:2.1")


@pytest.mark.parametrize("route", ["archive", "raw", "page", "blame", "diff"])
def test_via_reuses_nothing(client, origin, route):
    client.get("1.0")
    assert client.get("1.1", "--via", route)["routes"] == {route: 100}
    assert client.files("1.1") == in_git(origin.path, "gh-pages:1.1")


def test_a_diff_by_path_starts_from_the_base_and_survives_a_damaged_one(client, server, origin):
    client.get("1.0")
    (client.folder / "1.0/files/page1.txt").write_bytes(b"edited")
    client.get("1.1", "--via", "diff", "--only", "page[01].txt")
    expected = in_git(origin.path, "gh-pages:1.1")
    assert client.files("partial/1.1") == {path: expected[path] for path in ("page0.txt", "page1.txt")}
    assert any(
        f"{origin.commits[0]}..{origin.commits[1]}/latest/page0.txt" in seen.url for seen in server.seen
    )


@pytest.mark.parametrize(
    ("closed", "route"),
    [(["+archive"], "diff"), (["+archive", "+diff"], "raw"), (["+archive", "+diff", "+show"], "blame")],
)
def test_a_closed_route_gives_way_to_the_next(client, server, origin, closed, route):
    server.meddle = refusing(*closed)
    assert client.get("1.1")["routes"] == {route: 100}
    assert client.files("1.1") == in_git(origin.path, "gh-pages:1.1")


def test_a_server_that_has_only_html_for_files(client, server):
    def meddle(seen, answer):
        if "+archive" in seen.url or "+diff" in seen.url:
            return Answer(status=404)
        return answer(seen.url.removesuffix("?format=TEXT")) if "+show" in seen.url else answer()

    server.meddle = meddle
    result = client.fetch("--release", "1.1")
    assert result["releases"][0]["routes"] == {"page": 100}
    assert result["requests"] < 170


def test_a_file_that_no_route_gives_keeps_the_old_release(client, server, origin):
    client.get("1.1")
    before = client.files("1.1")
    origin.publish("1.1", text_files(100, 8, "second") | text_files(2, 2, "third"))
    server.meddle = refusing("page1.txt", "+archive", reply=Answer(b"", "text/plain"))
    assert [row["path"] for row in client.get("1.1", code=3)["missing"]] == ["page1.txt"]
    assert client.files("1.1") == before

    server.meddle = refusing()
    assert client.get("1.1")["routes"] == {"local": 99, "raw": 1}


def test_a_server_that_refuses_all_content_means_try_later(client, server):
    server.meddle = refusing("+archive", "+diff", "+show", "+blame")
    assert "HTTP 403" in client.get("1.1", code=4)["error"]


def test_the_next_source_finishes_what_the_first_could_not(client, server, origin):
    server.meddle = refusing("+archive", "+diff", "page7.txt", reply=Answer(status=404))
    client.configure(server.url, {"git": server.git_url})
    assert client.get("1.1")["routes"] == {"git": 1, "local": 99}


def test_a_listing_that_does_not_rebuild_is_not_believed(client, server):
    def meddle(seen, answer):
        reply = answer()
        if "recursive" in seen.url:
            listing = json.loads(reply.whole()[5:])
            reply.body = b")]}'\n" + json.dumps(listing | {"entries": listing["entries"][1:]}).encode()
        return reply

    server.meddle = meddle
    assert "does not rebuild" in client.get("1.1", code=4)["error"]
    assert not (client.folder / "1.1").exists()


def test_a_commit_that_does_not_hash_is_not_believed(client, server, origin):
    server.meddle = lambda seen, answer: answer(
        seen.url.replace(f"{origin.commits[1]}?", f"{origin.commits[0]}?")
    )
    assert "does not hash" in client.get("1.0", code=4)["error"]


def test_only_adds_to_the_partial_release(client):
    client.get("1.1")
    complete = (client.folder / "1.1").stat()
    client.get("1.1", "--only", "page1.txt")
    assert client.get("1.1", "--only", "sub/page2.txt", "--only", "page3.txt", "--via", "raw")["files"] == 3
    assert sorted(client.files("partial/1.1")) == ["page1.txt", "page3.txt", "sub/page2.txt"]
    assert client.manifest("partial/1.1")["complete"] is False
    assert client.fetch("--release", "1.1", "--only", "page1.txt")["requests"] == 1
    assert (client.folder / "1.1").stat() == complete
    assert "matches --only *.nothing" in client.get("1.1", "--only", "*.nothing", code=2)["error"]


def test_a_partial_release_of_mixed_trees_claims_no_tree(client, origin):
    client.get("1.1", "--only", "page0.txt")
    origin.publish("1.1", text_files(100, 8, "third"))
    client.get("1.1", "--only", "page1.txt")
    assert client.manifest("partial/1.1")["tree"] is None
    assert sorted(client.files("partial/1.1")) == ["page0.txt", "page1.txt"]


@pytest.mark.parametrize("kind", ["gitiles", "git", "pages only"])
def test_blame_follows_the_rolling_folder(tmp_path, origin, server, kind):
    origin.publish("1.2", text_files(100, 8, "third"))
    if kind == "pages only":
        server.meddle = refusing("page0.txt?format=JSON")
    user = Client(tmp_path / "user", {"git": server.git_url} if kind == "git" else server.url)
    user.get("1.1")
    assert user.get("1.1", "--blame", "page0.txt")["status"] == "published"
    rows = [json.loads(line) for line in (user.folder / "1.1/data/blame.jsonl").read_bytes().splitlines()]
    first, second, _ = origin.commits
    assert [(row["start"], row["count"], row["commit"]) for row in rows] == [
        (1, 1, first),
        (2, 1, second),
        (3, 1, first),
    ]
    assert (rows[1]["path"], rows[1]["author"], rows[1]["time"]) == (
        "page0.txt",
        "Docs Bot",
        "2023-11-15T23:13:20+01:00",
    )
    assert user.passes_sha256sum("1.1")
    assert user.fetch("--release", "1.1", "--blame", "page0.txt")["requests"] == 1
