"""What is published is added to or corrected, and never swapped for something older."""

import json
import os
import shutil

import pytest

import scraper
from tests.pipeline.upstream import edition, quiet_fetch, site
from tests.support.origin import Client, on_disk
from tests.support.tools import git


def latest(user):
    """The link, the index and the API must agree."""
    index = json.loads((user.folder / "index.json").read_bytes())
    assert index["latest"] == os.readlink(user.folder / "latest")
    assert index["latest"] == scraper.open_release(config=user.config).manifest.release
    return index["latest"]


def fetch(user, release="latest", **options):
    return scraper.fetch(release, config=user.config, **options)


def without_dates(user):
    """As the first version of the product left it."""
    manifest = user.manifest("1.0")
    del manifest["date"]
    (user.folder / "1.0/manifest.json").write_text(json.dumps(manifest))
    (user.folder / ".state.json").unlink()


@pytest.mark.parametrize("release", ["1.0", "latest"])
@pytest.mark.parametrize("is_old_format", [False, True])
def test_a_mirror_that_lags_replaces_nothing(user, upstream, release, is_old_format):
    upstream.publish("1.0", "corrected")
    fetch(user, release)
    if is_old_format:
        without_dates(user)
    upstream.set_down(upstream.first)
    printed, said = quiet_fetch(user, "--release", release, "--changes")
    assert (edition(user, "1.0"), printed) == ("corrected", "")
    assert "older" in said
    assert fetch(user, release).notices == []

    upstream.publish("1.0", "newer")
    upstream.catch_up()
    fetch(user, release)
    assert edition(user, "1.0") == "newer"


def test_a_lagging_mirror_does_not_mend_with_older_content(user, upstream):
    upstream.publish("1.0", "corrected")
    fetch(user)
    (user.folder / "1.0/files/corrected.txt").unlink()
    upstream.set_down(upstream.first)
    with pytest.raises(scraper.SourceError, match="older"):
        fetch(user)
    assert edition(user, "1.0") == "corrected"


def test_mending_from_a_lagging_mirror_keeps_the_later_commit(user, upstream):
    between = upstream.publish("1.0", "mistake")
    upstream.publish("1.0", "first")
    fetch(user)
    (user.folder / "1.0/files/first.txt").unlink()
    upstream.set_down(upstream.first)
    assert fetch(user).releases[0].status == "published"
    upstream.catch_up(between)
    fetch(user)
    assert edition(user, "1.0") == "first"


def test_a_frozen_first_source_neither_hides_nor_undoes_a_correction(tmp_path, upstream):
    user = Client(tmp_path / "user", upstream.second.url, upstream.first.url)
    fetch(user)
    upstream.publish("1.0", "corrected")
    results = [fetch(user, release) for release in ("latest", "latest", "latest", "1.0")]
    assert edition(user, "1.0") == "corrected"
    assert [result.releases[0].status for result in results] == ["published", *["unchanged"] * 3]
    assert [result.requests for result in results[2:]] == [2, 2]
    assert not any(result.notices for result in results)


def test_an_old_cassette_replaces_nothing(user, upstream, tmp_path):
    fetch(user, record=tmp_path / "old.warc")
    upstream.publish("1.0", "corrected")
    fetch(user)
    fetch(user, replay=tmp_path / "old.warc")
    assert edition(user, "1.0") == "corrected"


@pytest.mark.parametrize("way", ["force-push", "revert"])
def test_a_real_rollback_is_followed_and_said(user, upstream, way):
    fetch(user)
    upstream.publish("1.0", "mistake")
    fetch(user)
    upstream.origin.commit({"note": b"unrelated"})
    upstream.catch_up()
    upstream.force_push(2) if way == "force-push" else upstream.publish("1.0", "first")
    assert "rolled back" in quiet_fetch(user)[1]
    assert edition(user, "1.0") == "first"
    assert fetch(user).notices == []
    upstream.set_down(upstream.first)
    fetch(user)
    assert edition(user, "1.0") == "first"


def test_a_pin_may_go_back(user, upstream):
    upstream.publish("1.0", "corrected")
    fetch(user)
    user.configure(upstream.sources[1], pins={"1.0": {"commit": upstream.origin.commits[0]}})
    assert fetch(user, "1.0").notices == []
    assert edition(user, "1.0") == "first"


@pytest.mark.parametrize("source", [0, 1], ids=["gitiles", "git"])
@pytest.mark.parametrize("lost", ["files/index.txt", "manifest.json"])
def test_repair_restores_the_manifests_tree(user, upstream, source, lost):
    user.configure(upstream.sources[source])
    fetch(user)
    whole = on_disk(user.folder / "1.0")
    upstream.publish("1.0", "corrected")
    upstream.catch_up()
    for path in {lost, "files/index.txt"}:
        (user.folder / "1.0" / path).unlink()
    shutil.rmtree(user.folder / ".work")
    assert scraper.verify(repair=True, config=user.config).releases[0].status == "repaired"
    assert on_disk(user.folder / "1.0") == whole


def test_repair_says_when_the_tree_is_gone(user, upstream):
    user.configure(upstream.sources[1])
    upstream.publish("1.0", "mistake")
    upstream.catch_up()
    fetch(user)
    upstream.force_push(1)
    upstream.catch_up()
    git(upstream.mirror.path, "gc", "--prune=now")
    (user.folder / "1.0/files/mistake.txt").unlink()
    shutil.rmtree(user.folder / ".work")
    done = user.run("verify", "--repair")
    assert (done.returncode, b"no source has its tree" in done.stderr) == (3, True)
    assert edition(user, "1.0") == "mistake"


@pytest.mark.parametrize("asked", [["--release", "latest"], ["--all"], ["--release", "25.0"]])
def test_latest_leaves_a_withdrawn_release(user, upstream, asked):
    fetch(user)
    upstream.publish("25.0", "mistyped")
    fetch(user)
    upstream.withdraw("25.0")
    assert "25.0 was withdrawn" in quiet_fetch(user, *asked)[1]
    assert (latest(user), edition(user, "25.0")) == ("1.0", "mistyped")
    shutil.rmtree(user.folder / ".work")
    assert quiet_fetch(user, *asked) == ("", "")
    assert latest(user) == "1.0"
    assert [row.withdrawn for row in scraper.list_releases(config=user.config).releases] == [False, True]

    upstream.publish("25.0", "mistyped")
    assert "offered again" in fetch(user).notices[0]
    assert latest(user) == "25.0"


def test_a_release_from_the_history_never_becomes_latest(user, upstream):
    upstream.publish("25.0", "mistyped")
    upstream.withdraw("25.0")
    assert fetch(user, (), all_releases=True).notices == []
    assert (latest(user), edition(user, "25.0")) == ("1.0", "mistyped")


@pytest.mark.parametrize("way", ["commit", "force-push"])
def test_a_lagging_mirror_neither_withdraws_nor_brings_back(user, upstream, way):
    mistake = upstream.publish("25.0", "mistyped")
    fetch(user)
    upstream.set_down(upstream.first)
    with pytest.raises(scraper.SourceError):
        fetch(user)
    assert latest(user) == "25.0"

    upstream.set_down()
    upstream.withdraw("25.0") if way == "commit" else upstream.force_push(1)
    fetch(user)
    upstream.catch_up(mistake)
    fetch(user)
    assert latest(user) == "1.0"


@pytest.mark.parametrize("rule", [{"folder": "{release}"}, {"tag": "v{release}", "path": "latest"}])
def test_a_frozen_source_does_not_hold_latest_on_a_withdrawn_release(user, upstream, rule):
    user.configure(upstream.second.url, upstream.first.url, releases=rule)
    git(upstream.origin.path, "tag", "v1.0", "gh-pages")
    git(upstream.origin.path, "tag", "v25.0", upstream.publish("25.0", "mistyped"))
    upstream.catch_up()
    fetch(user)
    upstream.withdraw("25.0")
    git(upstream.origin.path, "tag", "-d", "v25.0")
    assert "withdrawn" in fetch(user).notices[0]
    fetch(user)
    assert (fetch(user).requests, latest(user)) == (2, "1.0")


def test_a_mirror_that_lags_brings_no_release_that_is_withdrawn_by_now(user, upstream):
    fetch(user)
    upstream.publish("25.0", "mistyped")
    upstream.catch_up()
    upstream.withdraw("25.0")
    assert (fetch(user).notices, latest(user)) == ([], "1.0")
    assert fetch(user).requests == 2


def test_a_withdrawal_is_seen_though_the_source_of_the_release_is_gone(user, upstream):
    upstream.publish("25.0", "mistyped")
    fetch(user)
    upstream.withdraw("25.0")
    upstream.catch_up()
    upstream.set_down(upstream.first)
    fetch(user)
    assert latest(user) == "1.0"


def test_a_deleted_tag_is_a_withdrawal(user, upstream):
    user.configure(upstream.first.url, releases={"tag": "v{release}", "path": "latest"})
    git(upstream.origin.path, "tag", "v1.0", "gh-pages")
    git(upstream.origin.path, "tag", "v25.0", upstream.publish("25.0", "mistyped"))
    fetch(user, (), all_releases=True)
    git(upstream.origin.path, "tag", "-d", "v25.0")
    assert "withdrawn" in fetch(user).notices[0]
    assert latest(user) == "1.0"


def deploy(upstream, name):
    return upstream.origin.commit(
        {"latest": None} | {f"latest/{p}": c for p, c in site(name).items()}, f"deploy: {name}"
    )


def test_releases_named_by_commit_id_are_in_their_commits_order(user, upstream):
    user.configure(*upstream.sources, releases={"message": "deploy: {release}", "path": "latest"})
    names = ["9f00cc2", "1b00cc2", "5e77a01", "0a11b22"]
    for name in names[:2]:
        deploy(upstream, name)
    upstream.catch_up()
    fetch(user, names[1])
    fetch(user, names[0])
    assert latest(user) == names[1]
    for name in names[2:]:
        deploy(upstream, name)
        assert f"{name}.txt" in fetch(user, changes=True).releases[0].changes
    index = json.loads((user.folder / "index.json").read_bytes())
    assert ([row["release"] for row in index["releases"]], latest(user)) == (names, names[-1])
    upstream.set_down(upstream.first)
    fetch(user, check=False)
    assert latest(user) == names[-1]


@pytest.mark.parametrize("is_first_behind", [False, True])
def test_deployments_that_each_replace_the_branch(user, upstream, is_first_behind):
    sources = upstream.sources[:: -1 if is_first_behind else 1]
    user.configure(*sources, releases={"message": "deploy: {release}", "path": "latest"})
    for name in ("9f00cc2", "1b00cc2", "5e77a01"):
        upstream.catch_up()
        tree = f"{deploy(upstream, name)}^{{tree}}"
        date = {"GIT_COMMITTER_DATE": f"{1_700_000_000 + 86_400 * len(upstream.origin.commits)} +0000"}
        alone = git(upstream.origin.path, "commit-tree", "-m", f"deploy: {name}", tree, env=date)
        git(upstream.origin.path, "update-ref", "refs/heads/gh-pages", alone.decode().strip())
        assert (fetch(user).notices, latest(user)) == ([], name)
