"""Defines the options, the output and the exit code of the `recover` command."""

import logging
import sys
from collections import Counter
from typing import Any

import click

from scraper.cli import exits
from scraper.cli.common import common_options, json_option, print_json, say
from scraper.commands.recover.api import recover_captures
from scraper.commands.recover.recovery import FAILURES
from scraper.commands.recover.targets import saved_name
from scraper.model.release import PROOFS_BEST_FIRST, UNSOUND
from scraper.recover.results import RecoveredFile, RecoverResult
from scraper.store.layout import release_label
from scraper.text import counted

log = logging.getLogger(__name__)

_MOST_LISTED = 40
_MOST_MESSAGES = 10  # This limit is for each log level and each input.


@click.command("recover")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--into", metavar="DIR", help="Write the files below DIR, at their repository paths.")
@click.option("--release", metavar="R", help="Add the files to the partial release R.")
@click.option("--base", metavar="DIR", help="A folder with the files that a diff applies to.")
@click.option("--side", type=click.Choice(["old", "new"]), default="new", help="Of a diff. Default: new.")
@click.option("--path", metavar="P", help="The path of a capture that names none.")
@click.option("--force", is_flag=True, help="Replace files that are there and differ.")
@json_option
@common_options
def command(into: str | None, release: str | None, as_json: bool, **options: Any) -> int:
    """Turn Gitiles URLs, saved pages, diffs and web archives into exact files.

    An INPUT is a URL, a file, a folder, or - for standard input. Without --into or --release, the one
    file goes to standard output; with --json alone, nothing is written.
    """
    is_streamed = into is None and release is None and not as_json
    result = recover_captures(into=sys.stdout.buffer if is_streamed else into, release=release, **options)
    _report_problems(result)
    if as_json:
        print_json(result)
    elif is_streamed:
        for file in result.files:
            if file.proof not in UNSOUND:
                log.info("%s", _line(file))
    else:
        _summarize(result.files, into or release_label(release or "", False))
    codes = [exits.BY_CAUSE[FAILURES[row.why].cause] for row in result.skipped if row.why in FAILURES]
    return max([exits.DONE, *codes, *(exits.INCOMPLETE for file in result.files if file.proof in UNSOUND)])


def _line(file: RecoveredFile) -> str:
    """Return the line for a recovered file: how far it was verified, its short hash, name and remarks."""
    name = saved_name(file.path, file.proof) if file.path else "(no name)"
    remarks = ["name inferred"] * file.inferred + [file.note] * bool(file.note and file.proof not in UNSOUND)
    return f"{file.proof:<10}  {(file.blob or '')[:7]:<7}  {name}" + "".join(f" ({r})" for r in remarks)


def _summarize(files: list[RecoveredFile], target: str) -> None:
    """Print counts of the recovered files by how well they match git's hash. List them too if few."""
    if len(files) <= _MOST_LISTED or log.isEnabledFor(logging.DEBUG):
        for file in files:
            say(_line(file))
    proofs = Counter(file.proof for file in files)
    counts = ", ".join(f"{proofs[proof]:,} {proof}" for proof in PROOFS_BEST_FIRST if proofs[proof])
    say(f"{target}: {counted(len(files), 'file')}" + (f" ({counts})" if counts else ""))


def _report_problems(result: RecoverResult) -> None:
    """Log the files that were skipped, are incomplete or don't match git's hash, a few for each input."""
    levels = {"outranked": logging.WARNING, "replaced": logging.INFO, "absent": logging.INFO}
    rows = [(levels.get(row.why, logging.ERROR), row.input, row.path, row.note) for row in result.skipped]
    rows += [
        (logging.ERROR, file.input, file.path, f"{file.proof}: {file.note}")
        for file in result.files
        if file.proof in UNSOUND
    ]
    shown: Counter[tuple[int, str]] = Counter()
    for level, source, path, note in rows:
        shown[level, source] += 1
        is_listed = shown[level, source] <= _MOST_MESSAGES
        log.log(level if is_listed else logging.DEBUG, "%s", ": ".join(filter(None, (source, path, note))))
    for (level, source), count in shown.items():
        if count > _MOST_MESSAGES and not log.isEnabledFor(logging.DEBUG):
            log.log(level, "%s: and %s more; -v or --json lists all", source, f"{count - _MOST_MESSAGES:,}")
