"""The hunks of one file out of a stream of lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import Any

from unidiff.constants import LINE_TYPE_NO_NEWLINE
from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

from scraper.formats.patches.filepatch import HUNK_HEADER, FilePatch, Hunk

DAMAGED = "the diff is cut off or damaged here"
_SURPLUS = re.compile(rb"(?!--- |-{2,} ?\r?\n)[-+ ]")  # more lines than a hunk's header promises
_BODY_LINE = re.compile(rb"[-+ \\\t]|\xc2\xa0|\r?\n")
_MARKS = b" +-\\"
_FIRST_STEP = 1024
_COLOUR = re.compile(rb"\x1b\[[0-9;]{0,40}m")
_USUAL_CONTEXT = 3


def without_colour(line: bytes) -> bytes:
    return _COLOUR.sub(b"", line)


class Cursor:
    """The line at hand, without what a terminal or Windows added to it. It is empty at the end."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        self._lines = iter(lines)
        self._ahead: list[bytes] = []  # as they came; the line at hand is at `_at`
        self._at = 0
        self._coloured = self._windows = False
        self.passed_empty_lines = False  # after the last hunk
        self.advance(0)

    def advance(self, count: int = 1) -> None:
        self._at = min(self._at + count, len(self._ahead))
        self.line = b"".join(self.peek(1))

    def peek(self, count: int) -> list[bytes]:
        """The line at hand and those after it, as many as there are."""
        if (lacking := self._at + count - len(self._ahead)) > 0:
            self._ahead, self._at = [*self._ahead[self._at :], *islice(self._lines, lacking)], 0
        lines = self._ahead[self._at : self._at + count]
        if lines and not lines[-1].endswith(b"\n"):
            lines[-1] += b"\n"
        if self._coloured:
            lines = list(map(without_colour, lines))
        if self._windows:
            lines = [line[:-2] + b"\n" if line.endswith(b"\r\n") else line for line in lines]
        return lines

    def detect_colour_and_crlf(self) -> None:
        """Call this on a header: it has neither of its own, so it shows what was added to every line."""
        self._coloured = self._ahead[self._at].startswith(b"\x1b[")
        self._windows = self._ahead[self._at].endswith(b"\r\n")
        self.advance(0)

    def take(self) -> bytes:
        """The line at hand as a header, without its line end."""
        line = self.line
        self.advance()
        return line.rstrip(b"\r\n")


class _OneHunk(PatchSet):
    """unidiff, which is given lines only until it has a hunk, so that a diff is read as a stream.

    It checks the lines against the header and finds their end. They stay ours as bytes: an object for each
    would be most of the cost of a large diff.
    """

    def __init__(self, header: bytes, body: list[bytes]) -> None:
        self.lines: list[bytes] = []
        super().__init__(self._until_complete(header, body), encoding="latin-1", metadata_only=True)

    def _until_complete(self, header: bytes, body: list[bytes]) -> Iterator[Any]:
        yield from (b"--- a\n", b"+++ b\n", header)
        hunks = self[0]
        for line in body:
            if hunks:
                return
            self.lines.append(line)
            yield line


def read_hunks(patch: FilePatch, cursor: Cursor) -> None:
    while True:
        cursor.passed_empty_lines = cursor.line == b"\n"
        while cursor.line == b"\n":  # a page copied as text has these between its blocks
            cursor.advance()
        header = HUNK_HEADER.match(cursor.line)
        if not header:
            break
        cursor.advance()
        hunk, whole = _read_hunk(header, cursor)
        if patch.hunks:
            _drop_overlap(patch.hunks[-1], hunk)
        patch.hunks.append(hunk)
        if not whole or _SURPLUS.match(cursor.line):
            patch.problem = DAMAGED
    if cursor.line.startswith(b"@"):
        patch.problem = DAMAGED


def _read_hunk(header: re.Match[bytes], cursor: Cursor) -> tuple[Hunk, bool]:
    """The hunk under this header, and whether it has all the lines that the header promises."""
    old_start, old_count, new_start, new_count = (int(number or 1) for number in header.groups())
    body = _possible_body(cursor, old_count + new_count + 1)
    try:
        read = _OneHunk(header[0], body)
    except UnidiffParseError:
        # It keeps nothing of a damaged hunk, so it gets the lines again under a header that fits them.
        counts = (sum(line[0] in marks for line in body) for marks in (b" -", b" +"))
        read = _OneHunk(b"@@ -1,%d +1,%d @@" % tuple(counts), body)
    [[parsed]] = read
    cursor.advance(len(read.lines))
    marks = bytes([line[0] for line in read.lines]).decode()
    lines = [line[1:] for line in read.lines]
    if LINE_TYPE_NO_NEWLINE in marks:
        lines = [
            line.removesuffix(b"\n") if marks.startswith(LINE_TYPE_NO_NEWLINE, at + 1) else line
            for at, line in enumerate(lines)
            if marks[at] != LINE_TYPE_NO_NEWLINE
        ]
        marks = marks.replace(LINE_TYPE_NO_NEWLINE, "")
    if cursor.line.startswith(b"\\") and lines:
        lines[-1] = lines[-1].removesuffix(b"\n")
        cursor.advance()
    lacking = old_count - parsed.source_length
    is_balanced = lacking == new_count - parsed.target_length
    guessed = lacking if is_balanced and lines and not cursor.line and 0 < lacking <= _USUAL_CONTEXT else 0
    # An empty side names the line before it, any other its own first line.
    before = (max(old_start - bool(old_count), 0), max(new_start - bool(new_count), 0))
    hunk = Hunk(*before, marks + " " * guessed, lines + [b"\n"] * guessed, guessed)
    return hunk, is_balanced and lacking == guessed


def _possible_body(cursor: Cursor, most: int) -> list[bytes]:
    """The lines ahead that could be a hunk's. A header may promise millions, so they are read in steps."""
    count = _FIRST_STEP
    while len(body := _marked(cursor.peek(min(count, most)))) == count < most:
        count *= 8
    return body


def _marked(lines: list[bytes]) -> list[bytes]:
    """The first lines, as far as they have a mark or may have lost it."""
    sound = len(lines) - len(bytes([line[0] for line in lines]).lstrip(_MARKS))
    rest = takewhile(_BODY_LINE.match, lines[sound:])
    # Editors strip the space that marks context, and browsers make it a no-break space.
    mended = [line if line[0] in _MARKS else b" " + line.removeprefix(b"\xc2\xa0") for line in rest]
    return lines[:sound] + mended


def _drop_overlap(earlier: Hunk, hunk: Hunk) -> None:
    """`git diff -W` can give the same lines as context at the end of one hunk and the start of the next."""
    overlap = earlier.old_start + len(earlier.marks) - earlier.marks.count("+") - hunk.old_start
    if 0 < overlap <= len(earlier.marks) - len(earlier.marks.rstrip(" ")):
        earlier.marks, earlier.lines = earlier.marks[:-overlap], earlier.lines[:-overlap]
