"""The reference cases keep their verdicts with `--compile`, under GCC and under Clang."""

import pytest

import scraper
from tests.changes.rules import test_cases as change_cases
from tests.changes.rules import test_verdict_cases as verdict_cases
from tests.support.tools import shared


@pytest.mark.parametrize("name", verdict_cases.CASES or ["all"])
def test_a_verdict_case_is_right(name, each_compiler, once):
    shared("verdict-cases")
    folder = once(f"verdict-case-{name}", lambda folder: verdict_cases.build_pages(name, folder))
    found = verdict_cases.changes(folder / "old/html", folder / "new/html", name, "--compile")
    verdict_cases.check(found, name)


@pytest.mark.parametrize("name", [n for n, case in change_cases.CASES.items() if case["expect"]] or ["all"])
def test_a_change_case_is_right(name, each_compiler, once):
    report = scraper.diff(*change_cases.sites_of(name, once), compile=True, jobs=1)
    records = [(change.name, change.rule, change.use, change.error) for change in report.changes]
    assert bool(report.summary.breaking) == (change_cases.CASES[name]["expect"] == "breaking"), records
