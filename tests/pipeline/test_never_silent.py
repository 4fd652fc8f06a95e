"""News stays queued until it has been printed, and what needs a person is said once."""

import json
import shutil
import subprocess
from datetime import UTC, datetime

import pytest

import scraper
from scraper.store import disk
from tests.pipeline.upstream import edition, quiet_fetch
from tests.support.origin import Client
from tests.support.tools import command_line, git

NEWS = ("--release", "latest", "--changes")


def news(user):
    return "".join(
        row.changes or "" for row in scraper.fetch("latest", changes=True, config=user.config).releases
    )


def notices(user, release="latest", **options):
    return scraper.fetch(release, config=user.config, **options).notices


@pytest.mark.parametrize("release", ["1.0", "1.1"])
def test_news_outlives_a_run_that_is_stopped_after_publishing(user, upstream, monkeypatch, release):
    news(user)
    upstream.publish(release, "second")
    sync = disk.sync

    def stop_once_published(path):
        if (user.folder / release / "files/second.txt").exists():
            raise KeyboardInterrupt
        sync(path)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(disk, "sync", stop_once_published)
        news(user)
    shutil.rmtree(user.folder / ".work")
    scraper.fetch(release, config=user.config)
    upstream.publish("1.2", "third")
    printed = quiet_fetch(user, *NEWS)[0]
    assert printed.index("first.txt") < printed.index("third.txt")
    assert news(user) == ""


def test_no_news_of_what_was_never_published(user, upstream, monkeypatch):
    news(user)
    upstream.publish("1.0", "second")
    with monkeypatch.context() as patch, pytest.raises(scraper.LocalError):
        patch.setattr(disk, "exchange", lambda *_: open("/no/such/place"))  # noqa: SIM115
        news(user)
    upstream.force_push(1)
    assert (news(user), edition(user, "1.0")) == ("", "first")


def test_news_that_could_not_be_printed_stays_queued(user):
    with open("/dev/full", "wb") as full:
        command = command_line("fetch", *NEWS, "--config", user.config)
        assert subprocess.run(command, stdout=full, stderr=subprocess.DEVNULL).returncode == 6
    assert "1.0" in quiet_fetch(user, *NEWS)[0]


@pytest.mark.parametrize("path", ["data/members.jsonl", "files/index.html", "manifest.json"])
def test_news_after_a_damaged_release(demo, path):
    scraper.fetch("23.08", project="demo")
    (demo / "23.08" / path).write_bytes(b"")
    printed = scraper.fetch("23.11", changes=True, project="demo").releases[0].changes
    assert "brook::Delay" in printed and ".work" not in printed


def test_news_after_a_release_that_cannot_be_mended(user, upstream):
    upstream.publish("1.0", "mistake")
    upstream.catch_up()
    user.configure(upstream.sources[1])
    news(user)
    upstream.force_push(1)
    upstream.publish("1.1", "second")
    upstream.catch_up()
    git(upstream.mirror.path, "gc", "--prune=now")
    shutil.rmtree(user.folder / ".work")
    (user.folder / "1.0/files/index.txt").unlink()
    printed = news(user)
    assert [
        word for word in ("damaged", "second.txt", "mistake.txt", "index.txt") if word not in printed
    ] == []


def test_news_names_the_releases_that_latest_passed_over(user, upstream):
    upstream.publish("0.9", "ancient")
    assert "0.9" not in news(user)
    upstream.publish("1.1", "second")
    upstream.publish("1.2", "third")
    printed = news(user)
    assert [word for word in ("`1.1`", "first.txt", "third.txt") if word not in printed] == []
    upstream.publish("1.0.1", "backport")
    assert "`1.0.1`" in news(user)
    assert news(user) == ""


@pytest.mark.parametrize("asked", [["--release", "latest"], ["--all"]])
def test_the_newest_tag_lacks_the_folder(user, upstream, asked):
    user.configure(*upstream.sources, releases={"tag": "v{release}", "path": "latest"})
    git(upstream.origin.path, "tag", "v1.0", "gh-pages")
    git(upstream.origin.path, "tag", "v2.0", upstream.origin.commit({"latest": None, "moved/a": b"a"}))
    upstream.set_down(upstream.second)
    said = quiet_fetch(user, *asked)[1]
    assert "2.0" in said and "no folder 'latest'" in said
    assert quiet_fetch(user, *asked) == ("", "")


@pytest.mark.parametrize("asked", [{"release": "latest"}, {"release": (), "all_releases": True}])
def test_the_source_that_brings_the_news_is_down(tmp_path, upstream, asked):
    user = Client(tmp_path / "user", upstream.second.url, upstream.first.url)
    upstream.publish("1.1", "second")
    for _ in range(2):
        upstream.set_down()
        assert notices(user, **asked) == []
        upstream.catch_up("gh-pages" if asked["release"] else "gh-pages~")
        upstream.set_down(upstream.first)
        said = [notices(user, **asked) for _ in range(4)]
        assert upstream.first.url in said[0][0]
        assert said[1:] == [[]] * 3


@pytest.mark.parametrize("down", ["first", "second"])
def test_any_other_source_is_missed_on_its_third_run(user, upstream, down):
    notices(user)
    upstream.set_down(getattr(upstream, down))
    assert [len(notices(user)) for _ in range(4)] == [0, 0, 1, 0]


def test_a_dead_source_whose_mirror_took_over_needs_no_one(user, upstream):
    upstream.set_down(upstream.first)
    assert [notices(user) for _ in range(4)] == [[]] * 4


def test_nothing_new_for_too_long(user, upstream):
    age = (datetime.now(UTC) - datetime.fromtimestamp(1_700_000_000, UTC)).days
    user.configure(*upstream.sources, stale_after=age + 2)
    assert [notices(user), notices(user)] == [[], []]
    user.configure(*upstream.sources, stale_after=age - 2)
    assert "nothing new since 2023-11-14" in quiet_fetch(user)[1]
    assert notices(user) == []
    upstream.publish("1.1", "second")
    assert [len(notices(user)) for _ in range(3)] == [0, 1, 0]


def test_a_notice_outlives_a_call_that_raises(user, upstream):
    upstream.publish("1.1", "second")
    notices(user)
    upstream.withdraw("1.1")
    with pytest.raises(scraper.UsageError):
        notices(user, ["latest", "7.7"])
    assert "withdrawn" in notices(user)[0]


def test_releases_shows_dates_and_when_each_source_last_answered(user, upstream):
    upstream.publish("1.1", "second")
    upstream.publish("1.2", "third")
    notices(user)
    assert user.manifest("1.2")["date"] == "2023-11-16T22:13:20+00:00"
    upstream.set_down(upstream.second)
    listed = json.loads(user.run("releases", "--json").stdout)
    assert [row["date"][:10] for row in listed["releases"]] == ["2023-11-14", "2023-11-15", "2023-11-16"]
    assert [bool(row["error"]) for row in listed["sources"]] == [False, True]
    assert all(datetime.fromisoformat(row["last_answered"]) <= datetime.now(UTC) for row in listed["sources"])
    upstream.set_down(upstream.first, upstream.second)
    table = user.run("releases").stdout.decode()
    assert "2023-11-16" in table and "last answered" in table


@pytest.mark.parametrize("content", [b"", b"[]", b'{"releases": {"../..": {"is_removable": true}}}'])
def test_a_damaged_state_stops_nothing(user, content):
    notices(user)
    (user.folder / ".state.json").write_bytes(content)
    assert scraper.fetch("latest", config=user.config).releases[0].status == "unchanged"
