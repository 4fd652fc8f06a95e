"""The reference cases that stand for faults on real libraries, through the whole of `diff`."""

import json
import shutil
import subprocess

import pytest

from tests.support.doxygen import doxygen_of
from tests.support.tools import SHARED, run, shared

LISTED = SHARED / "verdict-cases/cases.json"
CASES = {case["case"]: case for case in json.loads(LISTED.read_text())} if LISTED.exists() else {}
LEVELS = {
    "breaking": {"breaking"},
    "at least risky": {"breaking", "risky"},
    "not breaking": {"risky", "safe"},
    "safe": {"safe"},
    None: {"breaking", "risky"},
}


def changes(old, new, name, *flags):
    done = run("diff", old, new, "--json", "--jobs", "1", *CASES[name]["flags"], *flags)
    assert done.returncode in (0, 1), done.stderr
    return [change for change in json.loads(done.stdout)["changes"] if change["public"]]


def build_pages(name, folder):
    source = shared(f"verdict-cases/{name}")
    for side, version in zip(("old", "new"), CASES[name]["doxygen"], strict=True):
        shutil.copytree(source / side, folder / side, copy_function=shutil.copyfile)
        (folder / side).chmod(0o755)
        subprocess.run([doxygen_of(version)], cwd=folder / side, capture_output=True, check=True)


def changes_of_pages(name, folder):
    build_pages(name, folder)
    return changes(folder / "old/html", folder / "new/html", name)


def check(found, name):
    worst = next(
        (level for level in ("breaking", "risky") if any(c["level"] == level for c in found)), "safe"
    )
    assert worst in LEVELS[CASES[name]["expect"]], [(c["name"], c["rule"], c["detail"]) for c in found]


@pytest.mark.parametrize("name", CASES or ["all"])
def test_a_case_gets_its_verdict_from_pages(name, tmp_path):
    check(changes_of_pages(name, tmp_path), name)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case["expect"]] or ["all"])
def test_a_case_gets_its_verdict_from_headers(name):
    source = shared(f"verdict-cases/{name}")
    check(changes(source / "old", source / "new", name), name)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("header-left-the-input", "the whole header left the site"),
        ("constraint-states-the-obvious", "may reject"),
        ("pure-overload-beside-using", "derived classes must implement it"),
    ],
)
def test_a_case_says_no_more_than_is_known(name, words, tmp_path):
    found = [change for change in changes_of_pages(name, tmp_path) if change["level"] != "safe"]
    assert any(words in change["detail"] for change in found)
    assert "virtual void fire()=0" not in [change["new"] for change in found]
