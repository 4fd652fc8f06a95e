"""These tests edit random tokens of real headers: whatever changes a declaration must show in the report.

`TOKEN_EDITS` is how many such edits each header gets, and `TOKEN_SEED` chooses other ones.
"""

import os
import random

import pytest

import scraper
from tests.changes.token_edits import Headers
from tests.support.clang import plain_name

EDITS = int(os.environ.get("TOKEN_EDITS", "15"))
HEADERS = [
    ("libarmnn-dev", "armnn/Exceptions.hpp"),
    ("libcppunit-dev", "cppunit/TestSuite.h"),
    ("libgit2-dev", "git2/buffer.h"),
    ("libleveldb-dev", "leveldb/db.h"),
    ("libmpdclient-dev", "mpd/status.h"),
    ("libsfml-dev", "SFML/Graphics/Transformable.hpp"),
    ("libtclap-dev", "tclap/ArgException.h"),
    ("libyaml-cpp-dev", "yaml-cpp/emittermanip.h"),
    ("libyaml-dev", "yaml.h"),
]


def is_reported(report, edit, differing, types):
    """Tell whether a report names a declaration that differs, or its class or enum, or warns of the line."""
    names = {name for name, *_ in differing}
    names |= {outer for outer in types for name in names if name.startswith(f"{outer}::")}
    return any(
        (change.is_to_symbol and names & {plain_name(name) for name in (change.name, *change.also)})
        or (change.level != "safe" and change.file == edit.file and change.line in edit.lines)
        for change in report.changes
    )


@pytest.mark.parametrize(("package", "header"), HEADERS)
def test_an_edit_that_changes_a_declaration_is_reported(package, header, tmp_path):
    chance = random.Random(f"{header} {os.environ.get('TOKEN_SEED', '')}")
    headers = Headers(package, header, tmp_path)
    before, tried, judged, failures = headers.before, 0, set(), []
    while len(judged) < EDITS and tried < 100 * EDITS:
        tried += 1
        edit = headers.random_edit(chance)
        headers.apply(edit)
        after = headers.declarations()
        if after in (None, before) or edit.text in judged:
            continue
        judged.add(edit.text)
        gone, come = before - after, after - before
        types = {name for name, kind, *_ in before + after if kind in ("class", "enum")}
        report = scraper.diff(headers.old, headers.new, jobs=1)
        if not is_reported(report, edit, gone + come, types):
            said = [(c.rule, c.level, c.name, c.file, c.line) for c in report.changes]
            seen = f"clang saw {list(gone)[:3]}\nand then {list(come)[:3]}"
            failures.append(f"{headers.shown(edit)}\n{seen}\nthe report has {said[:5]}")
    print(
        f"\n{header}: {len(judged)} of {tried} edits changed a declaration, {len(failures)} unreported",
        end="",
    )
    if failures:
        pytest.fail("\n\n".join(failures), pytrace=False)
    assert len(judged) == EDITS
