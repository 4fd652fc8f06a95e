"""Scores `diff` and abi-compliance-checker on the tables of edits: `make scores`.

A tool is right when it calls an edit breaking just where the compiler rejects the edit's use.
"""

import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from tests.changes.rules.edits import TABLES, changes_by_edit, compiler_errors, library_includes, pages_of
from tests.support.tools import program

OPTIONS = {
    "c": ["-lang", "C", "-gcc-options", "-Drestrict=__restrict"],
    "cxx": ["-lang", "C++", "-gcc-options", "-std=c++20"],
}


def broken_by_diff(folder, edits):
    """Return the names of the edits that `diff` calls breaking."""
    found = changes_by_edit(edits, *(pages_of(folder / side, edits, side) for side in ("old", "new")))
    return {name for name, changes in found.items() if any(change.breaking for change in changes)}


def broken_by_abi_compliance_checker(folder, edits):
    """Return the names of the edits that abi-compliance-checker calls incompatible.

    It does so for a removed symbol, and for a problem of high or medium severity.
    """
    language = edits[0].language
    for side in ("old", "new"):
        (folder / side).mkdir()
        for edit in edits:
            (folder / side / f"{edit.name}.h").write_text(library_includes(language) + edit.header(side))
        (folder / f"{side}.xml").write_text(f"<version>\n{side}\n</version>\n<headers>\n{side}\n</headers>\n")
    command = [program("abi-compliance-checker"), "-lib", "a", "-old", "old.xml", "-new", "new.xml"]
    command += ["-headers-only", "-source", "-ext", "-xml", "-report-path", "report.xml", *OPTIONS[language]]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode in (0, 1), result.stderr
    return {
        Path(header.get("name")).stem
        for section in ElementTree.parse(folder / "report.xml").getroot()
        if section.tag == "removed_symbols" or section.get("severity") in ("High", "Medium")
        for header in section.iter("header")
    }


def main():
    names = {edit.name for edits in TABLES.values() for edit in edits}
    rejected = {name for edits in TABLES.values() for name in compiler_errors(edits, "new")}
    print(f"{len(names)} edits, of which {len(rejected)} break their use")
    for tool, judge in (
        ("diff", broken_by_diff),
        ("abi-compliance-checker", broken_by_abi_compliance_checker),
    ):
        broken = set()
        for edits in TABLES.values():
            with tempfile.TemporaryDirectory() as folder:
                broken |= judge(Path(folder), edits) & names
        missed, false = len(rejected - broken), len(broken - rejected)
        print(f"{tool}: {len(names) - missed - false} right, {missed} missed, {false} false alarms")


if __name__ == "__main__":
    main()
