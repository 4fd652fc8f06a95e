"""Two sources disagree about a release, and no earlier run saw how that came about."""

import json

import pytest

import scraper
from tests.pipeline.test_never_backwards import fetch, latest
from tests.pipeline.upstream import edition, site
from tests.support.origin import Client


@pytest.fixture(params=["gitiles first", "git first"])
def user(request, tmp_path, upstream):
    other_way = [{"git": upstream.first.git_url}, upstream.second.url]
    sources = upstream.sources if request.param == "gitiles first" else other_way
    return Client(tmp_path / "user", *sources, keep=2)


def withdraw_from_the_first(upstream, release="25.0"):
    upstream.publish(release, "mistyped")
    upstream.catch_up()
    upstream.withdraw(release)


def withdrawn(user):
    return [row.release for row in scraper.list_releases(config=user.config).releases if row.withdrawn]


@pytest.mark.parametrize("asked", [{"release": "latest"}, {"release": (), "all_releases": True}])
def test_a_withdrawn_release_is_not_latest(user, upstream, asked):
    withdraw_from_the_first(upstream)
    assert withdrawn(user) == ["25.0"]
    assert not user.folder.exists()
    assert (fetch(user, **asked).notices, latest(user)) == ([], "1.0")
    assert (fetch(user, **asked).requests, latest(user)) == (2, "1.0")


def test_a_withdrawn_release_takes_no_place_under_keep(user, upstream):
    upstream.publish("3.0", "newest")
    withdraw_from_the_first(upstream, "2.0")
    assert [row.release for row in fetch(user, (), all_releases=True).releases] == ["1.0", "3.0"]


def test_a_first_source_that_lags_withdraws_nothing(tmp_path, upstream):
    upstream.publish("2.0", "second")
    user = Client(tmp_path / "user", *upstream.sources[::-1])
    assert withdrawn(user) == []
    assert (fetch(user).notices, latest(user)) == ([], "2.0")
    assert fetch(user).requests == 2


def test_a_second_source_that_is_ahead_may_offer_the_release_again(tmp_path, upstream):
    upstream.publish("2.0", "mistake")
    upstream.withdraw("2.0")
    upstream.catch_up()
    upstream.publish("2.0", "second")
    user = Client(tmp_path / "user", *upstream.sources[::-1])
    assert (fetch(user).notices, latest(user)) == ([], "2.0")
    assert (edition(user, "2.0"), fetch(user).requests) == ("second", 2)


def test_the_second_source_may_have_a_history_of_its_own(user, upstream):
    withdraw_from_the_first(upstream)
    upstream.mirror.commit(
        {f"{r}/{p}": c for r in ("1.0", "25.0") for p, c in site("first").items()}, "Import"
    )
    fetch(user)
    assert (latest(user), fetch(user).requests) == ("1.0", 2)


def test_the_withdrawal_is_seen_when_the_first_source_is_back(user, upstream):
    withdraw_from_the_first(upstream)
    upstream.set_down(upstream.first)
    fetch(user)
    assert latest(user) == "25.0"
    upstream.set_down()
    assert "25.0 was withdrawn" in fetch(user).notices[0]
    assert latest(user) == "1.0"


def test_a_disk_that_took_the_withdrawn_release_is_put_right(user, upstream):
    withdraw_from_the_first(upstream)
    upstream.set_down(upstream.first)
    fetch(user)
    upstream.set_down()
    # The state as a run leaves it that listed both sources and did not compare them.
    state = json.loads((user.folder / ".state.json").read_bytes())
    state["sources"][next(iter(name for name in state["sources"] if upstream.first.origin in name))] = {
        "offers": ["1.0"]
    }
    (user.folder / ".state.json").write_text(json.dumps(state))
    fetch(user)
    assert latest(user) == "1.0"
