"""Each edit of the tables gets its rule, and the compiler agrees with that rule's level."""

import functools

import pytest

from scraper.changes.rules.table import RULES
from tests.changes.rules.edits import TABLES, changes_by_edit, compiler_errors, headers_of, pages_of
from tests.support.doxygen import doxygen_of

EDITS = [edit for table in TABLES.values() for edit in table]
LEVELS = ["safe", "risky", "breaking"]


@pytest.mark.parametrize("language", TABLES)
def test_just_the_breaking_edits_break_their_use(language):
    edits = TABLES[language]
    assert compiler_errors(edits, "old") == set()
    assert compiler_errors(edits, "new", with_uses=False) == set()
    assert compiler_errors(edits, "new") == {edit.name for edit in edits if edit.is_breaking}


@pytest.fixture(scope="module")
def changes(once):
    def pages(language, side, version):
        if version == "headers":
            return once(f"edits-{language}-{side}", lambda folder: headers_of(folder, TABLES[language], side))

        def build(folder):
            pages_of(folder, TABLES[language], side, doxygen_of(version))

        return once(f"edits-{language}-{side}-{version}", build) / "html"

    @functools.cache
    def compared(language, old, new):
        return changes_by_edit(TABLES[language], pages(language, "old", old), pages(language, "new", new))

    return lambda edit, *versions: compared(edit.language, *versions)[edit.name]


def worst(levels):
    return max(levels, key=LEVELS.index, default="safe")


def described(edit, found):
    return f"{edit.old} => {edit.new}: {[(change.name, change.rules, change.detail) for change in found]}"


@pytest.mark.parametrize("edit", EDITS, ids=lambda edit: f"{edit.name}-{edit.rule}")
def test_an_edit_gets_its_rule(changes, edit):
    found = changes(edit, "headers", "headers")
    if edit.rule == "none":
        assert not found, described(edit, found)
    else:
        assert edit.rule in [rule for change in found for rule in change.rules], described(edit, found)
        assert worst(change.level for change in found) == RULES[edit.rule].level, described(edit, found)


@pytest.mark.parametrize(
    "versions", [("1.9.4", "1.9.4"), ("1.9.1", "1.18.0"), ("1.13.2", "1.9.4")], ids="-".join
)
def test_the_levels_are_the_same_from_pages(changes, versions):
    wrong = [
        described(edit, changes(edit, *versions))
        for edit in EDITS
        if worst(change.level for change in changes(edit, *versions))
        != ("safe" if edit.rule == "none" else RULES[edit.rule].level)
    ]
    assert not wrong, "\n".join(wrong)
