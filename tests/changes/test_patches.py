"""`diff PATCH`, with and without the files that the patch applies to."""

import re
import shutil
import subprocess

import pytest
from msgspec.structs import replace

from scraper.commands.diff.api import diff
from scraper.errors import UsageError
from tests.changes.support import built, checked, gist
from tests.support.tools import git, run, shared

INCLUDES = "".join(f"#include <header{n}.h>\n" for n in range(9))
SOURCE = "/// A.\nstruct A {\n/// Runs.\nint run(%s);\n" + "".join(f"int v{n};\n" for n in range(9)) + "};\n"


def test_the_whole_map_sample_is_two_nodes():
    report = diff(shared("samples/diff-whole-map.txt"), jobs=1)
    assert gist(report) == [("graph", "added", "BroadcastToLayer.hpp"), ("graph", "added", "FusedLayer.hpp")]
    assert report.unknown == []


@pytest.mark.parametrize("with_base", [False, True])
def test_the_part_of_a_page_sample_is_one_member(site, with_base):
    base = site("armnn", "23.08") if with_base else None
    report = diff(shared("samples/diff-part-of-page.txt"), base=base, jobs=1)
    member, page = report.changes
    assert member.name == page.name == "armnn::Graph::Print"
    assert (member.old, member.new) == ("Status Print() const", "Status Print(bool extended=false) const")
    assert (member.breaking, page.rule, report.unknown) == (False, "body-changed", [])
    assert "+        if (extended)" in page.diff.splitlines()
    assert not [line for line in page.diff.splitlines() if line.startswith("-")]


@pytest.mark.parametrize("command", [["git", "diff", "--no-index"], ["diff", "-ruN"]], ids=lambda c: c[0])
def test_a_diff_of_two_builds_says_what_the_builds_say(tmp_path, command):
    for name, parameters in (("old", ""), ("new", "int times")):
        site = built(
            tmp_path / f"{name}-build",
            {"a.h": f"{INCLUDES}#include <{name}.h>\n{SOURCE % parameters}"},
            PROJECT_NUMBER=name,
        )
        shutil.copytree(site, tmp_path / name)
    patch = tmp_path / "patch"
    patch.write_bytes(subprocess.run([*command, "old", "new"], cwd=tmp_path, capture_output=True).stdout)
    whole = diff(tmp_path / "old", tmp_path / "new", jobs=1)
    with_base = checked(diff(patch, base=tmp_path / "old", jobs=1))
    # A diff lacks the files that did not change, so it can't tell how far an include reaches.
    without_reach = [replace(change, reach=None, dependants=None) for change in whole.changes]
    assert (with_base.changes, with_base.summary) == (without_reach, whole.summary)
    assert gist(checked(diff(patch, jobs=1))) == gist(whole)


@pytest.mark.parametrize("order", [1, -1])
def test_a_member_that_a_diff_shows_twice_is_each_time_compared_with_itself(tmp_path, order):
    """One row has its details on the page; the other leads to a page that the diff lacks."""
    source = "namespace n {\n/// Runs.\n///\n/// At once.\nvoid run();\n}\n"
    page = (built(tmp_path, {"a.h": source}) / "namespacen.html").read_text()
    row = next(line for line in page.splitlines() if 'class="memitem:' in line)
    elsewhere = re.sub(r'href="[^"#]*#', 'href="group__other.html#', row)
    lines = page.replace(row, "\n".join([row, elsewhere][::order])).splitlines()[1:]
    hunk = [f"@@ -2,{len(lines)} +2,{len(lines) + 1} @@", *(f" {line}" for line in lines), "+<!-- new -->"]
    patch = tmp_path / "patch"
    patch.write_text("\n".join(["--- a/namespacen.html", "+++ b/namespacen.html", *hunk, ""]))
    report = diff(patch, jobs=1)
    assert report.unknown == [] and [c.name for c in report.changes if c.name == "n::run"] == []


@pytest.fixture
def repository(tmp_path):
    folder = tmp_path / "repository"
    folder.mkdir()
    git(folder, "init")
    for name in ("long.txt", "moved.txt", "gone.txt", "tool.sh"):
        (folder / name).write_text("".join(f"{name} {number}\n" for number in range(40)))
    (folder / "picture.bin").write_bytes(b"\0a")
    commit(folder)
    return folder


def commit(folder):
    git(folder, "add", "--all")
    git(folder, "commit", "-m", "Change")


def test_any_other_files_are_files(repository, tmp_path):
    (repository / "long.txt").write_text((repository / "long.txt").read_text().replace(" 30", " thirty"))
    (repository / "moved.txt").rename(repository / "there.txt")
    (repository / "gone.txt").unlink()
    (repository / "tool.sh").chmod(0o755)
    (repository / "picture.bin").write_bytes(b"\0b")
    commit(repository)
    (tmp_path / "patch").write_bytes(git(repository, "show", "-M"))
    changes = checked(diff(tmp_path / "patch", jobs=1)).changes
    assert [(c.change, c.name, c.detail) for c in changes] == [
        ("removed", "gone.txt", None),
        ("changed", "long.txt", None),
        ("changed", "picture.bin", "binary or very large"),
        ("changed", "tool.sh", "mode 100644 to 100755"),
        ("renamed", "there.txt", None),
    ]
    assert changes[1].diff.startswith("@@ -29,5 +29,5 @@\n long.txt 28\n long.txt 29\n-long.txt 30\n")


def test_a_series_of_commits_is_its_first_and_last_state(repository, tmp_path):
    for text in ("one\n", "two\n"):
        (repository / "new.txt").write_text(text)
        commit(repository)
    (tmp_path / "patch").write_bytes(git(repository, "format-patch", "--stdout", "-2"))
    (change,) = diff(tmp_path / "patch", jobs=1).changes
    assert (change.change, change.diff) == ("added", "@@ -0,0 +1,1 @@\n+two")


def test_a_damaged_diff_is_unknown_and_never_unchanged():
    sample = shared("samples/diff-part-of-page.txt").read_bytes()
    result = run("diff", "-", stdin=sample[: len(sample) // 5])
    assert result.returncode == 3
    assert b"0 only in noise, 0 really changed, 1 unknown" in result.stdout


def test_a_path_that_leads_outside_is_not_written(tmp_path):
    (tmp_path / "patch").write_text("--- /dev/null\n+++ b/../../../outside\n@@ -0,0 +1 @@\n+x\n")
    report = diff(tmp_path / "patch", jobs=1)
    assert (report.changes, len(report.unknown)) == ([], 1)
    assert "refused" in report.unknown[0].reason


def test_what_is_no_diff_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("Nothing here.\n")
    for given in (tmp_path / "notes.txt", tmp_path / "absent", tmp_path):
        with pytest.raises(UsageError, match="OLD and NEW"):
            diff(given, jobs=1)
