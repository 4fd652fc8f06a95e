"""Splits a Gitiles file or blame page that was copied as text into the file's numbered lines.

The layout of the copied text varies, so there is one guess for each possible layout.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from scraper.errors import UnreadableError
from scraper.formats.gitiles_json import blame_time
from scraper.formats.saved_text import decoded
from scraper.recover.pages.shown import RegionStart

_GAP = rb"(?:\s|\xc2\xa0){0,40}+"
REGION = re.compile(
    rb"(?P<author>[^\n]{0,200}?)(?:\s{1,40}+(?P<long>[0-9a-f]{8,40}+)(?=\s)|_(?P<commit>[0-9a-f]{7}))_"
    rb"(?P<time>\d{4}-\d\d-\d\d_\d\d:\d\d:\d\d(?:_[+-]\d{4})?)_"
    rb"\[_diff_\]_\[_blame\^?_\](?P<gap>_)".replace(b"_", _GAP)
)
_MOST_AMBIGUOUS = 6


class Rows(NamedTuple):
    """One guess at a file's lines in a copied Gitiles page, and at where each commit's run of lines starts.

    `unread` is the text after the last row, such as a site's own footer or the rows after a missing one.
    """

    lines: list[bytes]
    starts: list[RegionStart]
    unread: bytes


class _Row(NamedTuple):
    start: int
    cell: int
    region: re.Match[bytes] | None


def readings(text: bytes) -> Iterator[Rows]:
    """Yield guesses at the file's lines in a Gitiles page that was copied as text, the likeliest first.

    Yield none unless the text begins with line 1.
    """
    rows, ambiguous = _split(text, {})
    if not rows:
        return
    first = rows[0]
    gap = first.region["gap"] if first.region else b""
    if b"\n" in gap or (not first.region and text.startswith(b"\n", first.cell)):
        yield _read_own_lines(text, _split(text, {}, own_lines=True, cell_lines=1)[0])
        yield _read_own_lines(text, _split(text, {}, own_lines=True)[0])
    separators = list(dict.fromkeys([gap, b"", b"\t", b" "]))
    for separator in separators:
        yield (reading := _read_inline(text, rows, separator))
        if reading.unread:
            last = reading.lines[-1] + b"\r" + reading.unread.replace(b"\n", b"\r")
            yield Rows([*reading.lines[:-1], last], reading.starts, b"")
    # `3M Bot` at line 3 may be an author, or line 3 may quote a blame page.
    for choice in _choices(len(ambiguous)):
        rows, _ = _split(text, dict(zip(ambiguous, choice, strict=True)))
        for separator in separators:
            yield _read_inline(text, rows, separator)


def _choices(count: int) -> Iterable[tuple[bool, ...]]:
    """Return the combinations of true and false to try for `count` names that may be authors or file content.

    All combinations are tried only if the names are few.
    """
    if count > _MOST_AMBIGUOUS:
        return [(True,) * count, (False,) * count]
    return product((True, False), repeat=count) if count else []


def _split(
    text: bytes, is_author: dict[bytes, bool], *, own_lines: bool = False, cell_lines: int = 0
) -> tuple[list[_Row], list[bytes]]:
    """Find the rows of a copied Gitiles page by their line numbers.

    Each number is at the start of a line, or follows the author, commit and date that blame shows.

    Return the rows, and the authors whose names begin with their row's number and so could be content.
    `is_author` decides for each of those names.
    """
    rows: list[_Row] = []
    ambiguous: dict[bytes, None] = {}
    authors: set[bytes] = set()
    line = 0
    while line < len(text):
        number = b"%d\n" % (len(rows) + 1) if own_lines else b"%d" % (len(rows) + 1)
        end = text.find(b"\n", line) + 1 or len(text)
        start = line + len(text[line:end]) - len(text[line:end].lstrip(b" \t").removeprefix(b"\xc2\xa0"))
        bare = text.startswith(number, start)
        region = REGION.match(text, start) if text.find(b"diff", start, start + 500) >= 0 else None
        if region and not text.startswith(number, region.end()):
            region = None
        if region and bare and region["author"] not in authors:
            ambiguous[region["author"]] = None
            region = region if is_author.get(region["author"], not rows) else None
        if region or bare:
            cell = (region.end() if region else start) + len(number.rstrip())
            rows.append(_Row(line, cell, region))
            if region:
                authors.add(region["author"])
            end = cell
            for _ in range(1 + cell_lines):
                end = text.find(b"\n", end) + 1 or len(text)
        elif not rows and text[line:end].strip():
            break
        line = end
    return rows, list(ambiguous)


def _cells(text: bytes, rows: list[_Row]) -> list[bytes]:
    ends = [row.start for row in rows[1:]] + [len(text)]
    return [text[row.cell : end].removesuffix(b"\n") for row, end in zip(rows, ends, strict=False)]


def _read_inline(text: bytes, rows: list[_Row], separator: bytes) -> Rows:
    """Read rows whose content follows the line number on the same line, after `separator`."""
    *cells, last = _cells(text, rows)
    last, _, unread = last.partition(b"\n")
    # A line break inside a cell was a CR. In the last cell, it can't be told from the end of the table.
    lines = [cell.removeprefix(separator).replace(b"\n", b"\r") for cell in cells]
    last = last.removeprefix(separator)
    if lines and all(line.endswith(b"\r") for line in lines) and not last.endswith(b"\r"):
        last += b"\r"
    return Rows([*lines, last], _starts(rows), unread)


def _read_own_lines(text: bytes, rows: list[_Row]) -> Rows:
    """Read rows whose content stands on the line below the line number."""
    return Rows([cell.replace(b"\n", b"") for cell in _cells(text, rows)], _starts(rows), b"")


def _starts(rows: list[_Row]) -> list[RegionStart]:
    starts = []
    for number, (_, _, region) in enumerate(rows, 1):
        if region:
            with suppress(UnreadableError):
                author, commit = decoded(region["author"]).strip(), region["long"] or region["commit"]
                time = blame_time(decoded(region["time"]))
                starts.append(RegionStart(number, commit.decode(), author.replace("\xa0", " "), time))
    return starts
