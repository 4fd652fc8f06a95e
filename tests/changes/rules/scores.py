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


def problems_by_abi_compliance_checker(folder, old, new, options):
    """Return the XML elements of what it calls incompatible in two folders of headers, or None if it fails.

    Those are the removed symbols, and the problems of high or medium severity. It is given 40 seconds.
    """
    for side, headers in (("old", old), ("new", new)):
        (folder / f"{side}.xml").write_text(
            f"<version>\n{side}\n</version>\n<headers>\n{headers}\n</headers>\n"
        )
    command = [
        "timeout",
        "--signal=KILL",
        "40",
        program("abi-compliance-checker"),
        "-lib",
        "a",
        "-old",
        "old.xml",
        "-new",
        "new.xml",
    ]
    command += ["-headers-only", "-source", "-ext", "-xml", "-report-path", "report.xml", *options]
    if subprocess.run(command, cwd=folder, capture_output=True).returncode not in (0, 1):
        return None
    return [
        element
        for section in ElementTree.parse(folder / "report.xml").getroot()
        if section.tag == "removed_symbols" or section.get("severity") in ("High", "Medium")
        for element in section.iter()
    ]


def broken_by_abi_compliance_checker(folder, edits):
    """Return the names of the edits that abi-compliance-checker calls incompatible."""
    language = edits[0].language
    for side in ("old", "new"):
        (folder / side).mkdir()
        for edit in edits:
            (folder / side / f"{edit.name}.h").write_text(library_includes(language) + edit.header(side))
    found = problems_by_abi_compliance_checker(folder, "old", "new", OPTIONS[language])
    return {Path(element.get("name")).stem for element in found if element.tag == "header"}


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
