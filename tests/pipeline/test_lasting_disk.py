"""`keep`, deleted folders, abandoned stages, and every project at once."""

import json
import os
import shutil

import jsonschema
import pytest
import yaml
from filelock import FileLock

import scraper
from tests.support import schemas
from tests.support.gitiles import Answer
from tests.support.origin import closed_port


def folders(user, below="."):
    return sorted(path.name for path in (user.folder / below).glob("[0-9]*"))


def fetch(user, release="latest", **options):
    return scraper.fetch(release, config=user.config, **options)


def test_keep_holds_the_newest_and_what_was_asked_for_by_name(user, upstream):
    for minor in range(1, 5):
        upstream.publish(f"1.{minor}", f"edition{minor}")
    fetch(user, (), all_releases=True)
    fetch(user, "1.1")
    assert len(folders(user)) == 5
    user.configure(*upstream.sources, keep=2)
    shutil.rmtree(user.folder / ".work")
    assert fetch(user, "1.1").removed == []
    assert fetch(user, (), all_releases=True).removed == ["1.0", "1.2"]
    assert fetch(user, (), all_releases=True).requests == 2
    upstream.publish("1.5", "edition5")
    assert b"1.3: removed" in user.run("fetch", "--release", "latest").stdout
    index = json.loads((user.folder / "index.json").read_bytes())
    assert [row["release"] for row in index["releases"]] == folders(user) == ["1.1", "1.4", "1.5"]


def test_keep_counts_only_releases_that_have_the_folder(user, upstream):
    user.configure(*upstream.sources, keep=2, releases={"folder": "{release}/html"})
    upstream.origin.commit({"0.8/html/a": b"a", "0.9/html/a": b"b", "1.1/html/a": b"c", "1.2/pdf": b"d"})
    fetch(user, (), all_releases=True)
    assert folders(user) == ["0.9", "1.1"]


def test_keep_leaves_what_it_does_not_know_to_be_its_own(user, upstream):
    fetch(user)
    (user.folder / ".state.json").unlink()
    (user.folder / "0.5/files").mkdir(parents=True)
    user.configure(*upstream.sources, keep=1)
    upstream.publish("1.1", "second")
    fetch(user)
    assert folders(user) == ["0.5", "1.0", "1.1"]


def test_a_withdrawn_release_takes_no_place_and_goes_in_its_turn(user, upstream):
    user.configure(*upstream.sources, keep=2)
    for release in ("1.1", "25.0"):
        upstream.publish(release, release)
        fetch(user)
    upstream.withdraw("25.0")
    upstream.publish("1.2", "third")
    fetch(user, (), all_releases=True)
    assert folders(user) == ["1.1", "1.2", "25.0"]
    upstream.publish("1.3", "fourth")
    fetch(user, (), all_releases=True)
    fetch(user, (), all_releases=True)
    assert folders(user) == ["1.2", "1.3"]


def test_keep_spares_a_partial_release_that_holds_captures(user, upstream, tmp_path):
    user.configure(*upstream.sources, keep=1)
    (tmp_path / "note").write_text("bm90ZQo=")
    fetch(user, only="index.txt")
    assert user.run("recover", tmp_path / "note", "--path", "note.md", "--release", "1.0").returncode == 0
    for release in ("1.1", "1.2"):
        upstream.publish(release, release)
        fetch(user, only="index.txt")
    assert folders(user, "partial") == ["1.0", "1.2"]


@pytest.mark.parametrize("key", ["keep", "stale_after"])
def test_a_count_of_nothing_is_refused(user, upstream, key):
    user.configure(*upstream.sources, **{key: 0})
    with pytest.raises(scraper.UsageError, match=key):
        fetch(user)


def test_a_folder_that_the_user_deleted_is_not_damage(user, upstream):
    upstream.publish("1.1", "second")
    fetch(user, (), all_releases=True)
    shutil.rmtree(user.folder / "1.1")
    assert scraper.open_release(config=user.config).manifest.release == "1.0"
    assert user.run("verify").returncode == user.run("verify", "--repair").returncode == 0
    assert (folders(user), os.readlink(user.folder / "latest")) == (["1.0"], "1.0")


def test_abandoned_stages_stay_few(user, upstream):
    user.configure(upstream.first.url)
    upstream.first.meddle = lambda seen, answer: (
        Answer(status=404) if ".txt" in seen.url or "archive" in seen.url or "diff" in seen.url else answer()
    )
    for minor in range(1, 6):
        upstream.publish(f"1.{minor}", f"edition{minor}")
        assert fetch(user, check=False).releases[0].status == "failed"
    assert folders(user, ".work/stage") == ["1.3", "1.4", "1.5"]
    upstream.set_down()
    os.utime(user.folder / ".work/stage/1.4", (0, 0))
    fetch(user)
    assert folders(user, ".work/stage") == ["1.3"]


def test_one_command_fetches_every_project(user, upstream):
    settings = yaml.safe_load(user.config.read_text())
    docs = settings["projects"]["docs"]
    settings["projects"] = {
        "busy": docs,
        "dead": docs | {"sources": [{"gitiles": closed_port()}]},
        "docs": docs,
    }
    user.config.write_text(yaml.safe_dump(settings))
    with FileLock(user.folder.with_name("busy") / ".lock"):
        result = user.fetch("--all-projects", "--release", "latest", code=5)
    jsonschema.validate(result, schemas.shipped("projects"))
    assert [row["releases"][0]["cause"] for row in result["projects"]] == ["locked", "source", None]

    done = user.run("fetch", "--all-projects", "--release", "latest", "--changes", "-q")
    assert (done.returncode, b"busy" in done.stdout, b"docs" in done.stdout) == (4, True, False)
    assert b"dead: latest: no source" in done.stderr
    results = scraper.fetch_projects("latest", config=user.config).projects
    assert [row.releases[0].status for row in results] == ["unchanged", "failed", "unchanged"]
    assert user.run("fetch", "--all-projects", "--all", "--project", "docs").returncode == 2
