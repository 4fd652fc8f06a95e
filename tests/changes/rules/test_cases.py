"""The reference cases with a known verdict, through the whole of `diff`."""

import functools
import json
import shutil
import subprocess

import pytest

from scraper.commands.diff.api import diff
from tests.changes.support import checked
from tests.support.doxygen import doxygen_of
from tests.support.tools import SHARED, run, shared

LISTED = SHARED / "change-cases/cases.json"
CASES = {case["case"]: case for case in json.loads(LISTED.read_text())} if LISTED.exists() else {}


def sites_of(name, once):
    source = shared(f"change-cases/{name}")
    doxygens = [doxygen_of(version) for version in CASES[name]["doxygen"]]

    def build(folder):
        for side, doxygen in zip(("old", "new"), doxygens, strict=True):
            shutil.copytree(source / side, folder / side, copy_function=shutil.copyfile)
            (folder / side).chmod(0o755)
            subprocess.run([doxygen], cwd=folder / side, capture_output=True, check=True)

    folder = once(f"case-{name}", build)
    return folder / "old/html", folder / "new/html"


@pytest.fixture(scope="module")
def sites(once):
    return lambda name: sites_of(name, once)


@pytest.fixture(scope="module")
def report(sites):
    return functools.cache(lambda name: checked(diff(*sites(name), jobs=1)))


def symbols(report):
    return [(c.name, c.rule) for c in report.changes if c.subject in ("class", "member")]


@pytest.mark.parametrize("name", CASES or ["all"])
def test_a_case_gets_its_verdict(report, name):
    found, case = report(name), CASES[name]
    records = [(change.name, change.rule, change.detail) for change in found.changes]
    if case["expect"] == "nothing":
        assert (records, found.unknown) == ([], [])
    elif case["expect"]:
        assert bool(found.summary.breaking) == (case["expect"] == "breaking"), records
    assert case["most_records"] is None or len(records) <= case["most_records"], records
    assert not any("<div" in (change.diff or "") for change in found.changes)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("base-class-removed", [("Oven", "base-removed")]),
        ("concept-removed", [("kiln::Fireable", "symbol-removed")]),
        ("module-export-dropped", [("heat", "export-removed")]),
        ("conditional-explicit", [("Box::Box", "signature-compatible")]),
        ("hidden-by-preprocessor", [("lamp_on", "condition-changed")]),
        ("inline-namespace-bump", [("kiln::v2", "inline-namespace-changed")]),
        ("struct-becomes-alias", [("Rack", "symbol-added"), ("Tray", "still-offered")]),
        ("collaboration-echo", [("Box::lid", "symbol-added"), ("Box::marks", "symbol-added")]),
        ("east-const", []),
    ],
)
def test_a_case_gets_its_rules(report, name, expected):
    assert sorted(symbols(report(name))) == expected


def test_a_constraint_is_no_return_type(report):
    changes = [change for change in report("requires-added").changes if change.subject == "member"]
    assert [(c.name, c.rules) for c in changes] == [
        (name, ["constraint-added"]) for name in ("load", "unload")
    ]


def test_a_garbled_neighbour_has_not_changed(report):
    assert {name for name, _ in symbols(report("trailing-attribute-macro"))} <= {"note_write"}


def test_verdicts_on_another_language_are_called_partial(report):
    found = report("interface-hidden-title")
    names = [(name.replace(".", "::"), rule) for name, rule in sorted(symbols(found))]
    assert names == [("Shop::IPriced::Price", "parameter-added"), ("Shop::IPriced::Tax", "symbol-removed")]
    assert any("other languages are partial" in note for note in found.summary.notes)


def test_a_record_is_named_after_its_member(report):
    assert "lamp_on" in [change.name for change in report("separate-member-page-name").changes]


def test_a_constructor_is_shown_with_its_scope(sites):
    assert b"kiln::Oven::Oven(const Oven &other)" in run("diff", *sites("copy-constructor-name")).stdout
