"""`diff` as the gate of a pull request: revisions, `accept`, the version step, and the formats for CI."""

import json
import os
import re
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest

import scraper
from tests.support.doxygen import built
from tests.support.tools import git, run

OLD = """\
namespace kiln {
struct Oven { Oven(int racks); Oven(const char *name); void heat(int degrees) const; void heat(double); };
void cool(int minutes); void light();
}
"""
NEW = """\
#include <string>
namespace kiln {
struct Oven { explicit Oven(int racks); explicit Oven(const char *name); };
void cool(long minutes); [[deprecated("50% off: {0}, [a](b)")]] void light();
}
"""
SIDES = ("v1:include", "HEAD:include")


def commit(folder, files, tag=None):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).unlink() if text is None else (folder / path).write_text(text)
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Edit", "--allow-empty")
    if tag:
        git(folder, "tag", "-a", "-m", tag, tag)


@pytest.fixture
def repository(tmp_path, monkeypatch):
    git(tmp_path, "init", "-b", "main")
    commit(tmp_path, {"include/kiln/o,ven.h": OLD, "include/kiln/gone.h": "void spark();"}, "v1")
    commit(tmp_path, {"include/kiln/o,ven.h": NEW, "include/kiln/gone.h": None, "src/a.c": "int a;"})
    monkeypatch.chdir(tmp_path)
    return tmp_path


def accepting(*entries):
    rows = [{"name": name, "rule": rule, "reason": "meant"} for name, rule in entries]
    Path("config.yaml").write_text(json.dumps({"accept": rows}))
    return scraper.diff(*SIDES, jobs=1)


@pytest.mark.parametrize(
    ("folder", "sides"),
    [
        (".", SIDES),
        ("src", SIDES),
        ("src", ("HEAD~1:../include/", "main:../include")),
        ("include", ("v1:./", ".")),
        (".", ("v1:include", "include")),
    ],
)
def test_revisions_are_compared_and_paths_start_at_the_root(repository, folder, sides):
    done = run("diff", *sides, "--fail-on", "breaking", "--format", "gitlab", cwd=repository / folder)
    issues = json.loads(done.stdout)
    assert done.returncode == 1
    assert {each["location"]["path"] for each in issues} == {"include/kiln/o,ven.h", "include/kiln/gone.h"}
    assert git(repository, "status", "--porcelain") == b""


def test_pages_on_a_branch_whose_latest_is_a_link(repository):
    for release, text in (("1", OLD), ("2", NEW)):
        built(repository / "build", {"include/kiln/o,ven.h": text}).rename(repository / release)
        (repository / "latest").unlink(missing_ok=True)
        (repository / "latest").symlink_to(release)
        git(repository, "add", release, "latest")
        git(repository, "commit", "-m", release)
        os.rename(repository / "build", repository / f"built-{release}")
    done = run("diff", "HEAD~1:latest", "HEAD:latest", "--fail-on", "breaking", "--format", "github")
    assert done.returncode == 1 and b"::error file=include/kiln/o%2Cven.h,line=3," in done.stdout
    assert scraper.includes("HEAD:latest", jobs=1)


@pytest.mark.parametrize(
    ("old", "reason"),
    [("v9:include", "has no revision v9"), ("v1:src", "v1 has no file or folder src"), ("--x:a", "--help")],
)
def test_a_wrong_revision_is_named(repository, old, reason):
    done = run("diff", old, "HEAD:include")
    assert done.returncode == 2 and reason in done.stderr.decode()


def test_a_shallow_clone_is_told_to_fetch(repository, tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    assert b"not a git repository" in run("diff", *SIDES, cwd=clone).stderr
    git(clone, "clone", "--depth=1", repository.as_uri(), ".")
    assert b"the clone is shallow" in run("diff", *SIDES, cwd=clone).stderr


def test_another_programs_configuration_is_passed_over(repository):
    Path("config.yaml").write_text("baseURL: /\ntitle: Kiln\npublic: dist\n")
    assert run("diff", *SIDES, "--fail-on", "breaking").returncode == 1
    Path("config.yaml").write_text("accept: []\npublik: [a]\n")
    assert b"did you mean 'public'" in run("diff", *SIDES).stderr


@pytest.mark.parametrize(
    ("name", "matched"),
    [
        ("kiln::Oven::heat", 2),
        ("kiln::Oven::heat(int)", 1),
        ("kiln::Oven::heat(int) const", 1),
        ("void kiln::Oven::heat(int degrees) const", 1),
        ("kiln::Oven::heat( double )", 1),
        ("kiln::Oven::heat(double) const", 0),
        ("kiln::Oven::heat()", 0),
        ("heat", 0),
    ],
)
def test_accept_takes_a_name_or_one_overload(repository, name, matched):
    summary = accepting((name, "symbol-removed")).summary
    assert (summary.accepted, summary.breaking, bool(summary.unmatched)) == (
        matched,
        6 - matched,
        not matched,
    )


def test_accepted_breaks_pass_the_gate_and_still_call_for_a_major_version(repository):
    entries = [("kiln::Oven::heat", "symbol-removed"), ("kiln::Oven::Oven", "explicit-added")]
    report = accepting(*entries, ("kiln/gone.h", "header-removed"), ("kiln::cool", "parameter-added"))
    assert (report.summary.breaking, report.summary.accepted, report.summary.bump) == (0, 6, "major")
    done = run("diff", *SIDES, "--fail-on", "breaking")
    assert done.returncode == 0
    assert b"Accepted changes (6)" in done.stdout and b"accepted: meant" in done.stdout
    assert b"accepts kiln::cool (parameter-added; its rule is now signature-compatible)" in done.stdout
    assert run("diff", *SIDES, "--fail-on", "risky").returncode == 1
    assert b"no sources" in run("fetch", "--all").stderr and not Path("output").exists()
    with pytest.raises(scraper.UsageError, match="did you mean 'symbol-removed'"):
        accepting(("a", "symbol-removd"))


@pytest.mark.parametrize(
    ("new", "bump"),
    [
        ("void f(int a);", "none"),
        ("void f(int b);", "patch"),
        ("void f(int a); // Fries.", "patch"),
        ("void f(int a); namespace detail { void g(); }", "patch"),
        ("void f(int a); void g();", "minor"),
        ("[[deprecated]] void f(int a);", "minor"),
        ("void f(long a);", "minor"),
        ("void f();", "major"),
    ],
)
def test_the_version_step(repository, new, bump):
    commit(repository, {"api/a.h": "void f(int a);"})
    commit(repository, {"api/a.h": new})
    assert scraper.diff("HEAD~1:api", "HEAD:api", jobs=1).summary.bump == bump


def test_markdown_can_be_pasted(repository):
    commit(repository, {"old/a.h": f"#include <map>\n{OLD}", "new/a.h": NEW, "new/logo.svg": "<svg/>"})
    text, full = (
        run("diff", "old", "new", "--format", "markdown", *more).stdout.decode() for more in ([], ["--full"])
    )
    assert "4 breaking, 2 risky" in text and "Version step: major." in text
    chapters = dict(re.findall(r"(?ms)^## (.*?)$(.*?)(?=^## |\Z)", text))
    assert [
        len(re.findall(r"(?m)^- ", chapters[title]))
        for title in ("Breaking changes (4)", "Risky changes (2)")
    ] == [4, 2]
    assert "`kiln::Oven::Oven(int racks)`" in text and "`kiln::Oven::Oven(const char *name)`" in text
    assert "logo.svg" in full and "logo.svg" not in text and str(repository) not in text + full


def test_sarif_fits_its_schema(repository):
    schema = os.environ.get("SARIF_SCHEMA") or pytest.skip("needs SARIF_SCHEMA; see .ci/run")
    accepting(("kiln::Oven::heat", "symbol-removed"))
    for sides in (("v1:include", "HEAD:src"), SIDES):
        document = json.loads(run("diff", *sides, "--format", "sarif").stdout)
        jsonschema.validate(document, json.loads(Path(schema).read_text()))
    results = document["runs"][0]["results"]
    assert sorted(each["level"] for each in results) == [*["error"] * 4, *["note"] * 3, "warning"]
    assert sum(bool(each["suppressions"]) for each in results) == 2
    assert any("50% off: {{0}}, [a] (b)" in each["message"]["text"] for each in results)


def test_each_line_for_github_is_one_workflow_command(repository):
    """GitHub's own toolkit escapes `%` and line ends, and in a value also `:` and `,`."""
    lines = run("diff", *SIDES, "--format", "github").stdout.decode().splitlines()
    pattern = r"::(error|warning|notice) file=([^:,]+),line=[1-9]\d*,title=[^:,]+::((?:[^%]|%25|%0A)+)"
    commands = [re.fullmatch(pattern, line) for line in lines[:-1]]
    assert [command[1] for command in commands] == [*["error"] * 6, "warning", "notice"]
    assert unquote(commands[-1][2]) == "include/kiln/o,ven.h" and "50% off" in unquote(commands[-1][3])
    assert lines[-1].endswith("Version step: major.")


def test_gitlab_gets_its_required_fields_and_fingerprints_that_last(repository):
    def issues():
        return json.loads(run("diff", *SIDES, "--format", "gitlab").stdout)

    before = issues()
    commit(repository, {"include/kiln/o,ven.h": f"\n\n{NEW}"})
    assert [each["fingerprint"] for each in issues()] == [each["fingerprint"] for each in before]
    assert len({each["fingerprint"] for each in before}) == len(before) == 8
    for each in before:
        assert set(each) == {"description", "check_name", "fingerprint", "severity", "location"}
        assert each["severity"] in ("info", "minor", "major", "critical", "blocker")
        assert each["location"]["lines"]["begin"] >= 1


def test_with_uses_the_users_lines_are_annotated(repository):
    commit(repository, {"src/app.cpp": "#include <kiln/gone.h>\n"})
    done = run("diff", *SIDES, "--uses", "app.cpp", "--format", "gitlab", cwd=repository / "src")
    assert [each["location"] for each in json.loads(done.stdout)] == [
        {"path": "src/app.cpp", "lines": {"begin": 1}}
    ]
