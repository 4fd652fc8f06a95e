"""What history says, and what is done on a host that refuses to show it."""

import base64
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import product

import pytest

import scraper
from scraper.config import load_project
from scraper.fetchers.connections import Connections
from scraper.fetchers.opening import Opening
from scraper.store.cache import Cache
from tests.support.gitiles import ALL_HISTORY, LOGS_OF_A_PATH, Answer, SignIn
from tests.support.origin import Client, in_git, text_files
from tests.support.tools import git

LOGIN = "Basic " + base64.b64encode(b"reader:word").decode()
BY_MESSAGE = {"message": "Update the docs for {release}", "path": "latest"}


def outcomes(result):
    return {row.release: row.error or row.status for row in result.releases}


@pytest.fixture
def departed(origin):
    """0.9 was a folder at the tip, and is no more."""
    origin.commit({"docs/0.9/a": b"old", "docs/1.0/a": b"new"})
    origin.commit({"docs/0.9": None})
    return {"folder": "docs/{release}"}


@pytest.mark.parametrize("status", [401, 403])
@pytest.mark.parametrize("views", [LOGS_OF_A_PATH, ALL_HISTORY])
def test_the_tip_is_served_and_the_rest_is_said(client, server, departed, caplog, views, status):
    client.configure(server.url, releases=departed)
    server.sign_in_for = SignIn(views, status)
    first, words = client.call(all_releases=True), "releases that have left the branch's tip are left out"
    assert outcomes(first) == {"1.0": "published"}
    assert [words in notice for notice in first.notices] == [True]
    caplog.clear()
    assert client.call(all_releases=True).notices == []
    assert caplog.text.count(words) == 1
    listed = scraper.list_releases(config=client.config)
    assert ([row.release for row in listed.releases], listed.sources[0].error) == (["1.0"], None)

    server.sign_in_for = None
    assert outcomes(client.call(all_releases=True)) == {"0.9": "published", "1.0": "unchanged"}


@pytest.mark.parametrize("status", [401, 403])
def test_credentials_open_history_under_the_prefix(tmp_path, home, client, server, departed, status):
    (home / ".netrc").write_text("machine 127.0.0.1 login reader password word\n")
    client.configure(server.url, releases=departed)
    server.sign_in_for = SignIn(LOGS_OF_A_PATH, status, LOGIN)
    recorded = outcomes(client.call(all_releases=True, record=tmp_path / "a.warc"))
    assert recorded == {"0.9": "published", "1.0": "published"}
    other = Client(tmp_path / "other", server.url, releases=departed)
    assert outcomes(other.call(all_releases=True, replay=tmp_path / "a.warc")) == recorded


def test_rejected_credentials_cost_only_history(home, client, server, departed):
    (home / ".netrc").write_text("machine 127.0.0.1 login reader password stale\n")
    client.configure(server.url, releases=departed)
    server.sign_in_for = SignIn(LOGS_OF_A_PATH, 403, LOGIN)
    assert outcomes(client.call(all_releases=True)) == {"1.0": "published"}


@pytest.mark.parametrize("status", [401, 403])
def test_the_next_release_needs_no_history(client, server, origin, status):
    server.sign_in_for = SignIn(ALL_HISTORY, status)
    client.call("1.1")
    origin.publish("1.2", text_files(100, 8, "third"))
    assert outcomes(client.call("latest")) == {"1.2": "published"}
    assert client.files("1.2") == in_git(origin.path, "gh-pages:1.2")


def test_revisions_are_resolved_without_a_log(client, server, origin):
    git(origin.path, "tag", "-a", "-m", "Release", "v1.1", "gh-pages")
    refs = server.repository.refs()
    del refs["refs/tags/v1.1"]["peeled"]
    server.repository.refs = lambda: refs
    pins = {"0.1": {"commit": origin.commits[0][:7]}}
    client.configure(server.url, releases={"tag": "v{release}", "path": "latest"}, pins=pins)
    assert outcomes(client.call(all_releases=True)) == {"0.1": "published", "1.1": "published"}
    client.configure(server.url, branch=None)
    assert outcomes(client.call("1.0")) == {"1.0": "published"}
    assert [seen.url for seen in server.seen if "+log" in seen.url] == []


def test_by_message_the_last_commit_is_still_read(client, server, caplog):
    client.configure(server.url, releases=BY_MESSAGE)
    server.sign_in_for = SignIn(ALL_HISTORY)
    assert outcomes(client.call(all_releases=True)) == {"1.1": "published"}
    assert "before the branch's last commit are left out" in caplog.text
    server.sign_in_for = None
    assert outcomes(client.call(all_releases=True)) == {"1.0": "published", "1.1": "unchanged"}


def test_a_private_repository_is_not_taken_for_one_without_history(client, server):
    client.configure(server.url, releases=BY_MESSAGE)
    server.meddle = lambda seen, answer: Answer(status=401)
    assert "private or mistyped" in client.call("1.0").releases[0].error


@pytest.mark.parametrize("views", [LOGS_OF_A_PATH, ALL_HISTORY])
def test_blame_is_left_out_until_it_can_be_had(client, server, caplog, views):
    server.sign_in_for = SignIn(views, 401)
    assert outcomes(client.call("1.0", blame="page0.txt")) == {"1.0": "published"}
    assert "its blame is left out" in caplog.text
    assert outcomes(client.call("1.0", blame="page0.txt")) == {"1.0": "unchanged"}
    server.sign_in_for = None
    client.call("1.0", blame="page0.txt")
    assert {row.path for row in scraper.open_release("1.0", config=client.config).blame()} == {"page0.txt"}


@pytest.mark.parametrize("asked", [{"all_releases": True}, {}])
def test_the_cache_never_changes_an_answer(tmp_path, origin, source, asked):
    """Each time that 1.0 has left, the tip has the very same tree."""
    user = Client(tmp_path / "user", source)
    for upload in (b"first", b"corrected"):
        origin.commit({"1.0/page0.txt": upload})
        origin.commit({"1.0": None})
        user.call(*["1.0"] * (not asked), **asked)
        assert (user.folder / "1.0/files/page0.txt").read_bytes() == upload


def test_a_passing_404_is_not_remembered(client, server, origin, departed):
    client.configure(server.url, releases=departed)
    lagging = f"/+/{origin.commits[-2]}/docs?"
    server.meddle = lambda seen, answer: Answer(status=404) if lagging in seen.url else answer()
    client.call(all_releases=True)
    server.meddle = lambda seen, answer: answer()
    assert "0.9" in outcomes(client.call(all_releases=True))


@contextmanager
def opened(user):
    project = load_project(user.config)
    with Connections(project.http, project.limits) as connections:
        yield connections.configured(Opening(project, Cache(None), user.folder))[0].history.repository


@pytest.mark.parametrize("kind", ["gitiles", "no history", "git"])
def test_ancestry_is_gits(tmp_path, origin, server, kind):
    def commit(day, *parents):
        dated = {"GIT_COMMITTER_DATE": f"2024-01-{day:02}T12:00:00+02:00"}
        options = [word for parent in parents for word in ("-p", parent)]
        made = git(origin.path, "commit-tree", "-m", "Docs", *options, "gh-pages^{tree}", env=dated)
        return made.decode().strip()

    # A merge, and a clock that ran backwards.
    left, right = commit(20, origin.commits[1]), commit(5, origin.commits[0])
    merge = commit(3, commit(1, left), right)
    git(origin.path, "update-ref", "refs/heads/gh-pages", merge)
    server.sign_in_for = SignIn(ALL_HISTORY) if kind == "no history" else None
    with opened(
        Client(tmp_path / "user", {"git": server.git_url} if kind == "git" else server.url)
    ) as source:
        assert (
            source.read_commit(source.tip("refs/heads/gh-pages")).date
            == datetime(2024, 1, 3, 10, tzinfo=UTC).isoformat()
        )
        for old, new in product([*origin.commits, left, right, merge], repeat=2):
            source.read_commit(new)
            assert source.is_ancestor(old, new) == (old.encode() in git(origin.path, "rev-list", new))
        assert source.is_ancestor("1" * 40, merge) is False


def test_a_cassette_may_not_tell_ancestry(tmp_path, client, origin):
    origin.publish("1.2", text_files(3))
    client.call("1.2", record=tmp_path / "a.warc")
    first, second, tip = origin.commits
    with opened(Client(tmp_path / "other", {"cassette": "../a.warc"})) as source:
        assert (source.is_ancestor(second, tip), source.is_ancestor(first, tip)) == (True, None)
