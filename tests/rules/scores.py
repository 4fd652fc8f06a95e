"""Scores `diff` and abi-compliance-checker on the tables of edits: `make scores`.

A tool is right when it calls an edit breaking just where the compiler rejects the edit's use.
"""

import subprocess
import tempfile
from pathlib import Path

from tests.rules.edits import TABLES, changes_by_edit, compiler_errors, library_includes, pages_of
from tests.support.tools import program

OPTIONS = {"c": ["-lang", "C"], "cxx": ["-gcc-options", "-std=c++20"]}


def broken_by_our_rules(folder, edits):
    found = changes_by_edit(edits, *(pages_of(folder / side, edits, side) for side in ("old", "new")))
    return {name for name, changes in found.items() if any(change.breaking for change in changes)}


def is_broken_by_abi_compliance_checker(folder, edit):
    """Its own verdict, or None where it fails. Each edit has a run, so that one can't spoil another."""
    for side in ("old", "new"):
        (folder / side).mkdir(parents=True)
        includes = (
            library_includes(edit.language) if "std::" in edit.old + edit.new or "size_t" in edit.new else ""
        )
        (folder / side / "a.h").write_text(includes + edit.header(side))
        (folder / f"{side}.xml").write_text(f"<version>{side}</version><headers>{side}/a.h</headers>")
    command = [program("abi-compliance-checker"), "-lib", "a", "-old", "old.xml", "-new", "new.xml"]
    command += ["-headers-only", "-source", "-ext", *OPTIONS[edit.language]]
    return {0: False, 1: True}.get(subprocess.run(command, cwd=folder, capture_output=True).returncode)


def main():
    verdicts = {"diff": {}, "abi-compliance-checker": {}}
    truth = {}
    for edits in TABLES.values():
        rejected = compiler_errors(edits, "new")
        with tempfile.TemporaryDirectory() as scratch:
            ours = broken_by_our_rules(Path(scratch), edits)
            for edit in edits:
                truth[edit.name] = edit.name in rejected
                verdicts["diff"][edit.name] = edit.name in ours
                theirs = is_broken_by_abi_compliance_checker(Path(scratch, edit.name), edit)
                verdicts["abi-compliance-checker"][edit.name] = theirs
    print(f"{len(truth)} edits, of which {sum(truth.values())} break their use")
    for tool, said in verdicts.items():
        outcomes = [(said[name], is_broken) for name, is_broken in truth.items()]
        right = outcomes.count((True, True)) + outcomes.count((False, False))
        missed, false = outcomes.count((False, True)), outcomes.count((True, False))
        print(
            f"{tool}: {right} right, {missed} missed, {false} false alarms, {len(truth) - right - missed - false} failed"
        )


if __name__ == "__main__":
    main()
