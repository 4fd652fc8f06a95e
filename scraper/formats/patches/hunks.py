"""Reads the hunks of one file's patch from a stream of lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import Any

from unidiff.constants import LINE_TYPE_NO_NEWLINE
from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

from scraper.formats.patches.filepatch import HUNK_HEADER, FilePatch, Hunk

DAMAGED = "the diff is cut off or damaged here"
# Such a line right after a hunk shows that the hunk has more lines than its header states.
_SURPLUS = re.compile(rb"(?!--- |-{2,} ?\r?\n)[-+ ]")
_BODY_LINE = re.compile(rb"[-+ \\\t]|\xc2\xa0|\r?\n")
_MARKS = b" +-\\"
_FIRST_STEP = 1024
_COLOUR = re.compile(rb"\x1b\[[0-9;]{0,40}m")
_USUAL_CONTEXT = 3


def without_colour(line: bytes) -> bytes:
    return _COLOUR.sub(b"", line)


class Cursor:
    """A position in the lines of a diff.

    `line` is the current line, without the colours or the CR that a terminal or Windows added to it. It is
    empty at the end of the diff.
    """

    def __init__(self, lines: Iterable[bytes]) -> None:
        self._lines = iter(lines)
        self._ahead: list[bytes] = []  # These lines are unchanged, and the current one is at `_at`.
        self._at = 0
        self._coloured = self._windows = False
        self.passed_empty_lines = False  # This says whether empty lines followed the last hunk.
        self.advance(0)

    def advance(self, count: int = 1) -> None:
        self._at = min(self._at + count, len(self._ahead))
        self.line = b"".join(self.peek(1))

    def peek(self, count: int) -> list[bytes]:
        """Return up to `count` lines from the current one on, without advancing."""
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
        """Note whether the current line has colours or a CRLF, and if so strip them from here on.

        Call this on a header. A header has neither by itself, so it shows what was added to every line.
        """
        self._coloured = self._ahead[self._at].startswith(b"\x1b[")
        self._windows = self._ahead[self._at].endswith(b"\r\n")
        self.advance(0)

    def take(self) -> bytes:
        """Return the current line without its line end, and advance to the next."""
        line = self.line
        self.advance()
        return line.rstrip(b"\r\n")


class _OneHunk(PatchSet):
    """A unidiff parser that is fed lines only until it has one hunk, so that a diff can be read as a stream.

    unidiff checks the lines against the header and finds where they end. `lines` keeps them as bytes, because
    an object for each line would be most of the cost of a large diff.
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
    """Add the hunks at the cursor to `patch`, and set its `problem` if one of them is damaged."""
    while True:
        cursor.passed_empty_lines = cursor.line == b"\n"
        while cursor.line == b"\n":  # A page copied as text has empty lines between its blocks.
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
    """Return the hunk under this header, and whether it has all the lines that the header states."""
    old_start, old_count, new_start, new_count = (int(number or 1) for number in header.groups())
    body = _possible_body(cursor, old_count + new_count + 1)
    try:
        read = _OneHunk(header[0], body)
    except UnidiffParseError:
        # unidiff keeps nothing of a damaged hunk, so it gets the lines again under a header that fits them.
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
    # A header gives the number of a side's first line, or of the line before if that side is empty.
    before = (max(old_start - bool(old_count), 0), max(new_start - bool(new_count), 0))
    hunk = Hunk(*before, marks + " " * guessed, lines + [b"\n"] * guessed, guessed)
    return hunk, is_balanced and lacking == guessed


def _possible_body(cursor: Cursor, most: int) -> list[bytes]:
    """Return up to `most` of the next lines that could belong to a hunk.

    A header may state millions of lines, so they are read in growing steps.
    """
    count = _FIRST_STEP
    while len(body := _marked(cursor.peek(min(count, most)))) == count < most:
        count *= 8
    return body


def _marked(lines: list[bytes]) -> list[bytes]:
    """Return the leading lines that can be a hunk's, such as those that start with `+`, `-` or a space.

    An unchanged line gets its leading space back if an editor or a browser removed or replaced it.
    """
    sound = len(lines) - len(bytes([line[0] for line in lines]).lstrip(_MARKS))
    rest = takewhile(_BODY_LINE.match, lines[sound:])
    # Editors strip the space that marks context, and browsers make it a no-break space.
    mended = [line if line[0] in _MARKS else b" " + line.removeprefix(b"\xc2\xa0") for line in rest]
    return lines[:sound] + mended


def _drop_overlap(earlier: Hunk, hunk: Hunk) -> None:
    """Remove from the end of `earlier` the context lines that `hunk` repeats, as with `git diff -W`."""
    overlap = earlier.old_start + len(earlier.marks) - earlier.marks.count("+") - hunk.old_start
    if 0 < overlap <= len(earlier.marks) - len(earlier.marks.rstrip(" ")):
        earlier.marks, earlier.lines = earlier.marks[:-overlap], earlier.lines[:-overlap]
