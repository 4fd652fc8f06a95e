"""Writes a report as one HTML page that loads nothing else. Its template is `templates/report.html`."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import ceil, sqrt
from typing import NamedTuple

from scraper.changes.records import FileCounts, Report
from scraper.changes.render import wording
from scraper.changes.render.chapters import Chapter, Entry, chapters
from scraper.changes.textdiff import Marked, changed_lines, marked_words
from scraper.changes.version_step import is_to_api
from scraper.formats.html_page import PageLink, html_page, key_endings
from scraper.grouping import grouped

_SQUARES = 400
_ASPECT = 6
_MOST_DIFF_LINES = 1000
_MOST_FILES = 30
_LINE_STYLES = {"+": "added", "-": "removed", "@": "gap", "\\": "gap"}


class _Part(NamedTuple):
    """A part of the page. `prefix` begins the name by which an address means one of its chapters."""

    title: str
    prefix: str
    chapters: list[Chapter]


def as_html(report: Report, links: Sequence[PageLink] = (), history: str = "") -> str:
    """Return the page. In an exported site, it has `links` at its top, and its rows link to `history`."""
    per_square, squares = _squares(report.summary.files)
    rows = min(max(ceil(sqrt(len(squares) / _ASPECT)), 3), 8)
    changes = report.changes
    endings = key_endings([(change.name, (change.identity, change.file)) for change in changes])
    keys = {id(change): change.name + ending for change, ending in zip(changes, endings, strict=True)}
    return html_page(
        __package__,
        "report",
        links,
        report=report,
        parts=_parts(report),
        key_of=lambda change: keys[id(change)],
        history=history,
        words=wording,
        marked_words=marked_words,
        diff_lines=_diff_lines,
        line_counts=_line_counts,
        per_square=per_square,
        squares=squares,
        rows=rows,
        columns=max(ceil(len(squares) / rows), rows * _ASPECT),
        most_files=_MOST_FILES,
    )


def _parts(report: Report) -> list[_Part]:
    """Split each chapter into changes to the API, other public changes and the rest, and group those."""
    parts = [_Part("The public API", "", []), _Part("Other public changes", "other-", [])]
    parts.append(_Part("Outside the public API", "internal-", []))

    def place(entry: Entry) -> int:
        return 0 if any(map(is_to_api, entry.changes)) else 1 if entry.is_public else 2

    for chapter in chapters(report):
        split = (each for entry in chapter.entries for each in _by_publicity(entry))
        for number, entries in grouped(split, place).items():
            parts[number].chapters.append(Chapter(chapter.title, entries))
    return [part for part in parts if part.chapters]


def _by_publicity(entry: Entry) -> list[Entry]:
    """Split a folder into its public changes and the rest, so that an internal break never looks public."""
    if entry.shape != "folder":
        return [entry]
    return [Entry("folder", same) for same in grouped(entry.changes, lambda change: change.public).values()]


def _squares(files: FileCounts) -> tuple[int, list[str]]:
    """Return how many files a square stands for in the chart of differing files, and each square's kind.

    The kinds are noise, changed and unknown. Counts are rounded up, so that every kind that has a file has a
    square.
    """
    counts = {"changed": files.changed, "unknown": files.unknown, "noise": files.noise}
    per_square = max(ceil(sum(counts.values()) / _SQUARES), 1)
    return per_square, [kind for kind, count in counts.items() for _ in range(ceil(count / per_square))]


def _line_counts(diff: str) -> tuple[int, int]:
    """Return how many lines a diff adds, and how many it removes."""
    marks = [line[0] for line in changed_lines(diff)]
    return marks.count("+"), marks.count("-")


def _diff_lines(diff: str) -> Iterator[tuple[str, Marked]]:
    """Yield the style and the pieces of each line of a diff.

    Where lines are replaced one for one, the pieces that differ are marked.
    """
    lines = diff.split("\n")
    runs = [
        (mark, [line[1:] for line in run]) for mark, run in groupby(lines[:_MOST_DIFF_LINES], lambda s: s[:1])
    ]
    marked: dict[int, list[Marked]] = {}
    for place, ((mark, old), (next_mark, new)) in enumerate(pairwise(runs)):
        if (mark, next_mark) == ("-", "+") and len(old) == len(new):
            pairs = list(map(marked_words, old, new))
            marked[place], marked[place + 1] = [was for was, _ in pairs], [now for _, now in pairs]
    for place, (mark, run) in enumerate(runs):
        for pieces in marked.get(place) or ([("" if mark == "@" else line, False)] for line in run):
            yield _LINE_STYLES.get(mark, ""), pieces
    if len(lines) > _MOST_DIFF_LINES:
        yield "gap", [(f"{len(lines) - _MOST_DIFF_LINES:,} more lines are in the JSON report", False)]
