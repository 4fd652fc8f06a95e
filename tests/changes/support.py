"""Builds small libraries twice with real Doxygen, and gives tests short ways to say what a report holds."""

import subprocess

from scraper.commands.diff.api import diff
from tests.support.doxygen import built
from tests.support.tools import run


def compared(tmp_path, old, new, **settings):
    """Build the old and the new sources with the same Doxygen settings, and return the report on them."""
    return checked(
        diff(built(tmp_path / "old", old, **settings), built(tmp_path / "new", new, **settings), jobs=1)
    )


def checked(report):
    """Assert that a report's counts agree with the files and changes that it lists, and return the report."""
    changed = {path for change in report.changes for path in change.files}
    unknown = [path for entry in report.unknown for path in entry.files]
    assert (len(changed), len(unknown)) == (report.summary.files.changed, report.summary.files.unknown)
    assert not changed & set(unknown)
    assert sum(report.summary.noise.values()) == report.summary.files.noise
    assert report.summary.breaking == sum(change.breaking for change in report.changes)
    return report


def gist(report, *subjects):
    """Return the subject, verb and name of each change, or only of the changes with these subjects."""
    return [(c.subject, c.change, c.name) for c in report.changes if c.subject in subjects or not subjects]


def differing_files(old, new):
    """Count the files that differ between two folders, or that only one of them has."""

    def contents(folder):
        return {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}

    was, now = contents(old), contents(new)
    return len(was.keys() ^ now.keys()) + sum(
        was[p].read_bytes() != now[p].read_bytes() for p in was.keys() & now.keys()
    )


def total(report):
    """Return how many files a report counts as noise, changed or unknown."""
    files = report.summary.files
    return files.noise + files.changed + files.unknown


def patch_between(old, new):
    """Write git's diff of two folders that lie side by side, and return its path."""
    command = ["git", "diff", "--no-index", "--binary", old.name, new.name]
    patch = old.parent / "change.patch"
    patch.write_bytes(subprocess.run(command, cwd=old.parent, capture_output=True).stdout)
    return patch


def demo_output(once):
    """Return an output folder with all the releases of the demo project, which is fetched only once."""

    def fetch(folder):
        assert run("fetch", "--all", "--project", "demo", "--output", folder).returncode == 0

    return once("compared-demo", fetch)
