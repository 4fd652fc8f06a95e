"""With `--compile`, just those edits are breaking that break their use, under GCC and under Clang."""

from pathlib import Path

import pytest

import scraper
from tests.changes.rules.edits import TABLES, library_includes


@pytest.mark.parametrize("language", TABLES)
def test_the_compiler_agrees_with_each_edit(language, each_compiler, tmp_path):
    edits = {edit.name: edit for edit in TABLES[language]}
    for side in ("old", "new"):
        (tmp_path / side).mkdir()
        for edit in edits.values():
            (tmp_path / side / f"{edit.name}.h").write_text(library_includes(language) + edit.header(side))
    report = scraper.diff(tmp_path / "old", tmp_path / "new", compile=True, jobs=1)
    found = {
        name: [c for c in report.changes if Path(c.file or "").stem == name and c.breaking] for name in edits
    }
    wrong = [
        f"{edit.old} => {edit.new}: {[(c.rule, c.use, c.error) for c in found[name]]}"
        for name, edit in edits.items()
        if bool(found[name]) != edit.is_breaking
    ]
    assert not wrong, "\n".join(wrong)
    breaks = [changes for changes in found.values() if changes]
    assert sum(any(change.use for change in changes) for changes in breaks) > 0.85 * len(breaks)
