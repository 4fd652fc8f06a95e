"""What a diff says of a file outside its hunks is honoured or reported, by `recover` and by `diff`."""

import subprocess
from pathlib import Path

import pytest

import scraper
from tests.recover.forms import addition, contents, diff_of, tree
from tests.support.tools import git, program, shared

QUOTED = diff_of(b"a\n", b"b\n", "quoted").decode()


def told(diff, **options):
    """The files that `diff` names, each with its rule, and those that it calls unknown."""
    Path("change").write_bytes(diff)
    report = scraper.diff("change", jobs=1, **options)
    unknown = {file for row in report.unknown for file in row.files}
    return {name: change.rule for change in report.changes for name in (change.name, *change.also)}, unknown


def test_the_reference_cases_through_diff():
    def case(name):
        return told(shared(f"diff-cases/{name}/change.diff").read_bytes())

    assert case("diff-in-commit-message") == ({"oven.cfg": "file-changed"}, set())
    rules = {"fresh.txt": "file-added", "gone.txt": "file-removed", "kept.txt": "file-changed"}
    assert case("svn-nonexistent") == (rules, set())


@pytest.mark.parametrize("options", [[], ["--no-stat"], ["--no-signature"], ["--cover-letter"]])
@pytest.mark.parametrize(
    "message",
    [
        QUOTED,
        f"{QUOTED}\nMore words.",
        f"commit 0123abc upstream.\n\n---\n{QUOTED}",
        QUOTED.replace("+b\n", "...\n"),
    ],
    ids=["last", "within", "below dashes", "shortened"],
)
def test_a_diff_in_a_message_is_no_part_of_the_commit(recover, message, options):
    if "..." in message and options == ["--no-stat"]:
        message += "---\n"  # Without a line of dashes, what follows a damaged entry passes for its rest.
    git(".", "init", "-q", "repo")
    git("repo", "commit", "-qm", "Start", "--allow-empty")
    for name in ("one", "two"):
        for path in (name, f"{name} more"):
            Path("repo", path).write_text("x\n")
        git("repo", "add", "-A")
        git("repo", "commit", "-qm", f"Add {name}\n\n{message}")
    result = recover(git("repo", "format-patch", "--stdout", "-2", *options))
    assert set(contents()) == {"one", "one more", "two", "two more"}
    assert [(row.path, row.why) for row in result.skipped] == [("quoted", "absent")] * 2


@pytest.mark.parametrize(
    ("above", "between", "paths"),
    [
        ("Subject: [PATCH] x\n\n", "---\n", {"own"}),
        ("Subject: two ideas\n\n", "\nAnd also:\n\n", {"own", "quoted"}),
        ("host / repo / 0123abc^! / .\nMessage\n\n", "\nMore words.\n\n", {"own"}),
        ("host / repo / 0123abc^! / .\n", "host / repo / 4567def^! / .\n", {"own", "quoted"}),
    ],
)
def test_a_diff_in_a_mail_by_hand_or_on_a_copied_page(recover, above, between, paths):
    recover(f"{above}{QUOTED}{between}".encode() + addition("own", b"x\n"))
    assert set(contents()) == paths


@pytest.mark.parametrize(
    ("own", "is_spaced"), [(["zone"], True), (["own", "zone"], False), (["quoted"], False)]
)
def test_a_diff_that_ends_the_message_of_a_copied_page(recover, own, is_spaced):
    entries = b"".join(addition(path, b"x\n") for path in own)
    entries = entries.replace(b"\n@@", b"\n\n@@") if is_spaced else entries
    result = recover(f"host / repo / 0123abc^! / .\nMessage\n\n{QUOTED}".encode() + entries)
    assert contents() == dict.fromkeys(own, b"x\n")
    assert [(row.path, row.why) for row in result.skipped] == [("quoted", "absent")]


def test_subversion(recover):
    def svn(*arguments):
        command = [program("svn"), "--config-dir", "../settings", *arguments]
        return subprocess.run(
            command, cwd="work", capture_output=True, check=True, env={"LC_ALL": "C"}
        ).stdout

    def write(**files):
        for name, content in files.items():
            Path("work", name).write_bytes(content)

    subprocess.run([program("svnadmin"), "create", "repo"], check=True)
    Path("work").mkdir()
    svn("checkout", Path("repo").absolute().as_uri(), ".")
    write(gone=b"g\n", run=b"x\n", edited_run=b"x\n", marked=b"m\n", binary=b"\0a")
    svn("add", "--force", ".")
    svn("commit", "-m", "Start")
    svn("export", ".", "../base")
    write(edited_run=b"y\n", binary=b"\0b", empty=b"", fresh=b"f\n")
    Path("work/link").symlink_to("run")
    svn("add", "--force", ".")
    svn("rm", "gone")
    svn("propset", "svn:executable", "on", "run", "edited_run")
    svn("propset", "svn:keywords", "Id", "marked")
    result = recover(svn("diff"), base="base")
    assert tree() == {path: tree("work")[path] for path in ("edited_run", "fresh", "link", "run")}
    whys = {"gone": "absent", "marked": "absent", "binary": "incomplete", "empty": "incomplete"}
    assert {row.path: row.why for row in result.skipped} == whys
    changed, unknown = told(svn("diff"), base="base")
    assert changed.keys() | unknown == {*tree(), *whys} - {"marked"} and changed["gone"] == "file-removed"


@pytest.mark.parametrize("options", ["-ru", "-rq"])
def test_what_diff_r_only_mentions(recover, options):
    for path in ("v1/sub/edited", "v2/sub/edited", "v1/sub/0 gone", "v2/added", "v1/type/x", "v2/type"):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(f"{path}\n")
    Path("v1/link").symlink_to("a")
    Path("v2/link").symlink_to("b")
    command = [program("diff"), options, "--no-dereference", "v1", "v2/"]
    diff = subprocess.run(command, capture_output=True, env={"LC_ALL": "C"}).stdout
    whys = {"sub/0 gone": "absent"} | dict.fromkeys(["added", "type", "link"], "incomplete")
    whys |= {"sub/edited": "incomplete"} if options == "-rq" else {}
    assert {row.path: row.why for row in recover(diff).skipped} == whys
    changed, unknown = told(diff)
    assert changed.keys() | unknown == {"sub/edited", *whys}


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ("Binary file x has changed\n", "incomplete"),
        ("* Unmerged path x\n", "incomplete"),
        ("Submodule x 0123abc..4567def:\n  > Subject\n", "absent"),
        ("--- x\tMon Jan  1 10:00:00 2024\n+++ x\tThu Jan  1 00:00:00 1970\n@@ -1 +0,0 @@\n-a\n", "absent"),
        ("--- x    (revision 7)\n+++ x    (nonexistent)\n@@ -1 +0,0 @@\n-a\n", "absent"),
        ("diff --git a/x b/y\nsimilarity index 100%\nrename from x\nrename to own\n", "absent"),
    ],
)
def test_other_programs_notices(recover, lines, why):
    result = recover(addition("own", b"x\n") + lines.encode())
    assert [(row.path, row.why) for row in result.skipped] == [("x", why)] and list(contents()) == ["own"]


def test_a_hunk_with_more_lines_than_its_header_says_is_not_cut_to_fit(recover):
    [file] = recover(b"--- x\n+++ x\n@@ -1 +1 @@\n-a\n+b\n+c\n").files
    assert file.proof == "partial" and "damaged" in file.note
