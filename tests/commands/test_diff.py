"""The command on the demo's releases, on plain folders and on two files."""

import json
import shutil

import msgspec
import pytest

from scraper import Report, diff
from scraper.changes.reports import diff_releases
from scraper.config import load_project
from scraper.config.noise import NoiseSettings
from scraper.store.published import Release
from tests.changes.support import built, checked, demo_output, gist
from tests.support.tools import run


@pytest.fixture
def output(once):
    return demo_output(once)


def run_demo(output, *arguments, cwd=None):
    return run("diff", *arguments, "--project", "demo", "--output", output, cwd=cwd)


def in_demo(output, old, new):
    return checked(diff(old, new, project="demo", output=output, jobs=1))


def test_releases_say_what_their_files_say(output):
    result = run_demo(output, "23.08", "23.11", "--json")
    assert (result.returncode, result.stderr) == (1, b"")
    report = msgspec.json.decode(result.stdout, type=Report)
    assert (report.format, report.old, report.new) == (1, "23.08", "23.11")
    assert report.changes == diff(output / "demo/23.08/files", output / "demo/23.11/files", jobs=1).changes
    assert report.changes == diff(output / "demo/23.08", output / "demo/23.11", jobs=1).changes


def test_a_release_wins_over_a_path_of_its_name(output, tmp_path):
    (tmp_path / "24.02").mkdir()
    assert run_demo(output, "24.02", "latest", cwd=tmp_path).returncode == 0
    assert run_demo(output, "./24.02", "latest", cwd=tmp_path).returncode == 3


def test_an_unknown_name_lists_the_releases(output):
    result = run_demo(output, "23.08", "99.1")
    assert result.returncode == 2
    assert b"23.08, 23.11, 24.02" in result.stderr


def test_releases_under_other_rules_are_derived_aside(output):
    old, new = (Release(output / "demo" / name) for name in ("23.08", "23.11"))
    before = {path: path.stat().st_mtime_ns for path in (output / "demo").rglob("*")}
    project = load_project(project="demo", output=output)
    usual = diff_releases(old, new, project, jobs=1)
    project.settings.noise = NoiseSettings(disable=("project-version",))
    stamped = diff_releases(old, new, project, jobs=1)
    assert ("page", "changed", "Header and footer") in set(gist(stamped)) - set(gist(usual))
    assert before == {path: path.stat().st_mtime_ns for path in (output / "demo").rglob("*")}


def test_what_a_partial_release_lacks_is_unknown(output, tmp_path):
    shutil.copytree(output / "demo/23.08", tmp_path / "demo/23.08")
    page = in_demo(output, "23.08", "23.11")
    member = next(
        change for change in page.changes if (change.subject, change.change) == ("member", "changed")
    )
    only = next(path for path in member.files if path.startswith(("class", "namespace")) and "-" not in path)
    assert (
        run(
            "fetch", "--release", "23.11", "--only", only, "--project", "demo", "--output", tmp_path
        ).returncode
        == 0
    )
    for report in (in_demo(tmp_path, "23.08", "23.11"), in_demo(tmp_path, "partial/23.11", "23.08")):
        assert ("member", "changed", member.name) in gist(report)
        assert {path for change in report.changes for path in change.files} == {only}
        assert gist(report, "class", "include", "file") == []
        assert report.summary.files.unknown > 50


def test_a_damaged_release_is_an_error(output, tmp_path):
    for name in ("23.08", "23.11"):
        shutil.copytree(output / "demo" / name, tmp_path / "demo" / name)
    (tmp_path / "demo/23.11/data/members.jsonl").write_text("")
    result = run_demo(tmp_path, "23.08", "23.11")
    assert (result.returncode, result.stdout) == (2, b"")
    assert b"verify --repair" in result.stderr


@pytest.mark.parametrize(("parameter", "code"), [("int n = 0", 0), ("int n", 1)])
def test_fail_on_breaking(tmp_path, parameter, code):
    old = built(tmp_path / "old", {"a.h": "struct A { void f(); };"})
    new = built(tmp_path / "new", {"a.h": f"struct A {{ void f({parameter}); }};"})
    assert run("diff", old, new, "--fail-on", "breaking").returncode == code
    assert run("diff", old, new).returncode == 1
    pages = run("diff", old / "structA.html", new / "structA.html", "--format", "json")
    assert [change["name"] for change in json.loads(pages.stdout)["changes"]] == ["A::f"]


def test_folders_that_are_not_doxygens_are_files(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    for folder, word in ((old, "red"), (new, "blue")):
        folder.mkdir()
        (folder / "index.html").write_text(f"<p>{word}</p>")
        (folder / f"{word}.txt").write_text("same\n")
        (folder / "link").symlink_to(f"{word}.txt")
    (new / "empty").touch()
    report = checked(diff(old, new, jobs=1))
    assert gist(report) == [
        ("file", "changed", "index.html"),
        ("file", "changed", "link"),
        ("file", "renamed", "blue.txt"),
        ("file", "added", "empty"),
    ]
    assert report.changes[1].diff.endswith("-red.txt\n+blue.txt")
    assert report.summary.files.noise == 0


def test_wrong_usage(tmp_path):
    (tmp_path / "file").touch()
    assert run("diff", tmp_path, tmp_path / "file").returncode == 2
    assert run("diff", tmp_path, tmp_path, "--base", tmp_path).returncode == 2
