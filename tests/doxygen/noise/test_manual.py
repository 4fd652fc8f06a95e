"""docs/noise-rules.md is true, and so is the `normalize` command that it describes."""

import json
import os
import re
import shlex
import subprocess
import textwrap

import pytest

import scraper
from scraper.config.noise import RULE_NAMES, NoiseSettings
from scraper.doxygen.noise.normalize import normalize_file
from tests.doxygen.noise.builds import rebuild
from tests.doxygen.noise.conftest import contents, derive, rows, write
from tests.support.tools import GIT_ENVIRONMENT, ROOT, command_line, git, run

MANUAL = (ROOT / "docs/noise-rules.md").read_text()
EXAMPLES = dict(re.findall(r"### `([\w-]+)`\n(?:(?!###).)*?```diff\n(.*?)```", MANUAL, re.DOTALL))
LEFT_OUT = dict(re.findall(r"(?m)^\| `([\w-]+)` \| [^|]+ \| `([^`]+\.\w+)` \|$", MANUAL))
RENAMED = dict(re.findall(r"(?m)^\| `([^`]+)` \| `([^`]+)` \|$", MANUAL))


def block(language, containing):
    return next(
        text for text in re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL) if containing in text
    )


def test_every_rule_is_described():
    assert {*re.findall(r"### `([\w-]+)`", MANUAL), *LEFT_OUT} == set(RULE_NAMES)
    assert set(RULE_NAMES) - {*EXAMPLES, *LEFT_OUT} == {"numbered-files", "line-endings", "host-links"}


@pytest.mark.parametrize("rule", EXAMPLES)
def test_before_and_after(rule):
    lines = EXAMPLES[rule].splitlines(keepends=True)
    before, after = ("".join(line[1:] for line in lines if line[0] != other).encode() for other in "+-")
    assert normalize_file("", before).content == after
    assert normalize_file("", after).content == after
    others = tuple(name for name in RULE_NAMES if name != rule)
    assert normalize_file("", before, NoiseSettings(others)).content != before
    assert normalize_file("", before, NoiseSettings((rule,))).content != after


@pytest.mark.parametrize("rule", LEFT_OUT)
def test_what_is_left_out(built, tmp_path, rule):
    path = LEFT_OUT[rule]
    folder = built(style="png" if path.endswith(".png") else "svg")
    assert {"path": path, "normalized": None, "rule": rule, "failure": None} in rows(
        folder / "data/sources.jsonl"
    )
    derive(folder / "html", tmp_path, NoiseSettings((rule, "numbered-files")))
    assert (tmp_path / "normalized" / path).read_bytes() == (folder / "html" / path).read_bytes()


def test_numbered_files(built):
    sources = rows(built() / "data/sources.jsonl")
    renamed = {row["normalized"] for row in sources if row["rule"] == "numbered-files"}
    assert len(RENAMED) == 2
    assert set(RENAMED.values()) <= renamed


@pytest.mark.parametrize("style", ["svg", "png"])
def test_with_every_rule_off_nothing_changes(built, tmp_path, style):
    derive(built(style=style) / "html", tmp_path, NoiseSettings(RULE_NAMES))
    assert contents(tmp_path / "normalized") == contents(built(style=style) / "html")


def test_the_configuration(tmp_path):
    project = 'sources: [{git: site.git}]\nbranch: main\nreleases: {folder: "{release}"}\n' + block(
        "yaml", "noise:"
    )
    (tmp_path / "config.yaml").write_text("projects:\n  mine:\n" + textwrap.indent(project, "    "))
    page = b'<span id="projectnumber">7.0.0</span><!-- end header part --><a href="a.html#l00001">'
    write(tmp_path, {"footer.js": b"write('Version 7.0.0')", "a.html": page})
    assert run("normalize", "footer.js", cwd=tmp_path).stdout == b"write('Version')"
    assert run("normalize", "a.html", cwd=tmp_path).stdout == page.replace(b"7.0.0", b"")
    assert scraper.normalize(page, config=tmp_path / "config.yaml") == page.replace(b"7.0.0", b"")


def test_textconv(built, tmp_path):
    program = write(
        tmp_path / "bin", {"gitiles-scraper": f'#!/bin/sh\nexec {shlex.join(command_line())} "$@"'.encode()}
    )
    (program / "gitiles-scraper").chmod(0o755)
    environment = GIT_ENVIRONMENT | {"PATH": f"{program}{os.pathsep}{os.environ['PATH']}"}
    clone = tmp_path / "clone"
    git(tmp_path, "init", clone)
    for folder in (built(), built(make=rebuild)):
        write(
            clone,
            {
                name: (folder / "html" / name).read_bytes()
                for name in ("shape_8cpp_source.html", "files.html")
            },
        )
        git(clone, "add", ".")
        git(clone, "commit", "-m", "Build")
    assert b"lineno" in git(clone, "diff", "HEAD~")
    subprocess.run(
        ["sh", "-ec", block("sh", "textconv")], cwd=clone, env=os.environ | environment, check=True
    )
    shown = git(clone, "diff", "HEAD~", env=environment)
    assert b">aaa</a>" in shown
    assert b"shape_8cpp_source.html b/" not in shown
    assert b"projectnumber" not in shown


@pytest.mark.parametrize(
    ("raw", "normalized"),
    [
        ("shape_8cpp_source.html",) * 2,
        ("shape_8cpp__incl.map",) * 2,
        ("shape_8cpp__incl.svg", "shape_8cpp__incl.dot"),
    ],
)
def test_one_file_by_name_or_by_content(built, tmp_path, raw, normalized):
    path = built() / "html" / raw
    for done in (
        run("normalize", path, cwd=tmp_path),
        run("normalize", "-", stdin=path.read_bytes(), cwd=tmp_path),
    ):
        assert (done.returncode, done.stderr) == (0, b"")
        assert done.stdout == (built() / "normalized" / normalized).read_bytes()


@pytest.mark.parametrize("exists", [False, True])
def test_a_folder(built, tmp_path, exists):
    if exists:
        (tmp_path / "clean").mkdir()
    done = run("normalize", built() / "html", "--into", "clean", "--json", "--jobs", "2", cwd=tmp_path)
    expected = contents(built() / "normalized")
    assert contents(tmp_path / "clean") == expected
    left_out = (built() / "data/sources.jsonl").read_text().count('"normalized":null')
    assert json.loads(done.stdout) == {
        "format": 1,
        "files": len(contents(built() / "html")) - left_out,
        "left_out": left_out,
        "failures": {},
        "unrecovered": {},
    }
    assert [path.name for path in tmp_path.iterdir()] == ["clean"]
    assert not list((tmp_path / "clean").glob(".*"))


def test_a_folder_of_anything_else_is_copied_and_failures_are_told(tmp_path):
    files = {"notes/a.txt": b"text", "\x1b[2J__incl.map": b"<map "}
    (write(tmp_path / "in", files) / "link").symlink_to(tmp_path)
    done = run("normalize", "in", "--into", "new/clean", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, b"new/clean: 2 files written, 0 left out\n")
    assert b"\\x1b[2J__incl.map is passed through unchanged" in done.stderr
    assert contents(tmp_path / "new/clean") == files


@pytest.mark.parametrize(
    "arguments",
    ["in", "in --into mine", "in --into in", "in --into mine/a", "in/a --into new", "in/a --json", "absent"],
)
def test_wrong_usage_touches_nothing(tmp_path, arguments):
    files = {"in/a": b"1", "mine/a": b"2"}
    assert run("normalize", *arguments.split(), cwd=write(tmp_path, files)).returncode == 2
    assert contents(tmp_path) == files
