"""Folders that start with a digit and are no release, and projects that name releases in several ways."""

import json
import os

import pytest

from tests.pipeline.test_never_backwards import fetch, latest
from tests.pipeline.upstream import site
from tests.support.origin import Client, Origin

DATES = [f"2024-0{month}-01" for month in range(1, 7)]


@pytest.fixture
def origin(tmp_path):
    return Origin(tmp_path / "origin.git")


@pytest.fixture
def user(tmp_path, origin):
    return Client(tmp_path / "user", {"git": str(origin.path)}, keep=1)


def add(origin, *names):
    origin.commit({f"{name}/{path}": content for name in names for path, content in site(name).items()})


def held(user):
    return sorted(folder.name for folder in user.folder.glob("[0-9]*"))


@pytest.mark.parametrize(
    "strays", ["2024-roadmap", "2024-05-01", "2024 2024_notes 2024.05.01", "20240501 20240601 20240701"]
)
def test_a_stray_folder_neither_becomes_latest_nor_hides_the_next_release(user, origin, strays):
    add(origin, "3.0")
    fetch(user)
    add(origin, *strays.split())
    fetch(user)
    assert (latest(user), held(user)) == ("3.0", ["3.0"])
    add(origin, "3.1")
    assert fetch(user).notices == []
    assert (latest(user), held(user)) == ("3.1", ["3.1"])
    assert fetch(user).requests == 1


@pytest.mark.parametrize(("stray", "kept"), [("2024-roadmap", []), ("2024-05-01", ["2024-05-01"])])
def test_a_disk_whose_latest_is_a_stray_folder_is_put_right(user, origin, stray, kept):
    add(origin, stray)
    fetch(user)
    add(origin, "3.0", "3.1")
    # The state as a run leaves it that saw these releases and passed them over.
    state = json.loads((user.folder / ".state.json").read_bytes())
    state["sources"][str(origin.path)]["offers"] = ["3.0", "3.1", stray]
    (user.folder / ".state.json").write_text(json.dumps(state))
    assert os.readlink(user.folder / "latest") == stray
    fetch(user)
    assert (latest(user), held(user)) == ("3.1", [*kept, "3.1"])


@pytest.mark.parametrize("form", ["2024-0{}-01", "20240{}01", "2024.0{}.01", "202{}"])
def test_releases_that_are_all_dates(user, origin, form):
    add(origin, "2030-roadmap", "404")
    for name in map(form.format, range(1, 4)):
        add(origin, name)
        assert fetch(user).notices == []
        assert (latest(user), held(user)) == (name, [name])


@pytest.mark.parametrize("name", ["2024.1", "4.0-roadmap"])
def test_keep_deletes_no_version_for_a_name_of_another_form(user, origin, name):
    add(origin, "3.0")
    fetch(user)
    add(origin, name)
    fetch(user)
    assert (latest(user), held(user)) == (name, sorted(["3.0", name]))


def test_one_version_yields_to_many_dates_until_there_is_a_second(user, origin):
    add(origin, "3.0", DATES[0])
    (notice,) = fetch(user).notices
    assert (latest(user), DATES[0] in notice, "pattern" in notice) == ("3.0", True, True)
    add(origin, DATES[1])
    assert fetch(user).notices == []
    add(origin, *DATES[2:])
    assert len(fetch(user).notices) == 1
    assert (latest(user), held(user)) == (DATES[-1], [DATES[-1], "3.0"])
    add(origin, "3.1")
    fetch(user)
    assert (latest(user), held(user)) == ("3.1", [DATES[-1], "3.1"])


def test_a_pattern_says_that_the_dates_are_the_releases(user, origin):
    add(origin, "1.0", "1.1", DATES[0])
    fetch(user)
    user.configure({"git": str(origin.path)}, releases={"folder": "{release}", "pattern": r"\d{4}-.*"})
    fetch(user)
    assert latest(user) == DATES[0]
