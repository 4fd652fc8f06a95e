"""The hunks of one file out of a stream of lines."""

import re
from collections.abc import Iterable, Iterator

from unidiff.constants import LINE_TYPE_NO_NEWLINE
from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

from scraper.formats.patches.filepatch import HUNK_HEADER, FilePatch, Hunk

DAMAGED = "the diff is cut off or damaged here"
_SURPLUS = re.compile(rb"(?!--- |-{2,} ?\r?\n)[-+ ]")  # more lines than a hunk's header promises
_COLOUR = re.compile(rb"\x1b\[[0-9;]{0,40}m")
_USUAL_CONTEXT = 3


def without_colour(line: bytes) -> bytes:
    return _COLOUR.sub(b"", line)


class Cursor:
    """The line at hand, without what a terminal or Windows added to it. It is empty at the end."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        self._lines = iter(lines)
        self._coloured = self._windows = False
        self.passed_empty_lines = False  # after the last hunk
        self.advance()

    def advance(self) -> None:
        line = self._raw = next(self._lines, b"")
        is_clean = line[-1:] == b"\n" and not self._coloured and not self._windows
        self.line = line if is_clean else self._cleaned()

    def detect_colour_and_crlf(self) -> None:
        """Call this on a header: it has neither of its own, so it shows what was added to every line."""
        self._coloured = self._raw.startswith(b"\x1b[")
        self._windows = self._raw.endswith(b"\r\n")
        self.line = self._cleaned()

    def take(self) -> bytes:
        """The line at hand as a header, without its line end."""
        line = self.line
        self.advance()
        return line.rstrip(b"\r\n")

    def _cleaned(self) -> bytes:
        line = self._raw
        if line and not line.endswith(b"\n"):
            line += b"\n"
        if self._coloured:
            line = without_colour(line)
        return line[:-2] + b"\n" if self._windows and line.endswith(b"\r\n") else line


class _OneHunk(PatchSet):
    """unidiff, which is given lines only until it has a hunk, so that a diff is read as a stream."""

    def __init__(self, header: bytes, cursor: Cursor, taken: list[bytes]) -> None:
        super().__init__(self._until_complete(header, cursor, taken))

    def _until_complete(self, header: bytes, cursor: Cursor, taken: list[bytes]) -> Iterator[str]:
        yield from ("--- a\n", "+++ b\n", header.decode())
        hunks = self[0]
        while not hunks and (line := cursor.line):
            if line[0] not in b" +-\\":
                if line not in (b"\n", b"\r\n") and not line.startswith((b"\t", b"\xc2\xa0")):
                    return
                # Editors strip the space that marks context, and browsers make it a no-break space.
                line = b" " + line.removeprefix(b"\xc2\xa0")
            taken.append(line)
            cursor.advance()
            yield line.decode("latin-1")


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
    taken: list[bytes] = []
    try:
        [[parsed]] = _OneHunk(header[0], cursor, taken)
    except UnidiffParseError:
        # It keeps nothing of a damaged hunk, so it gets the lines again under a header that fits them.
        counts = (sum(line[0] in marks for line in taken) for marks in (b" -", b" +"))
        [[parsed]] = _OneHunk(b"@@ -1,%d +1,%d @@" % tuple(counts), Cursor(taken), [])
    marks, lines = [], []
    for line in parsed:
        if line.line_type != LINE_TYPE_NO_NEWLINE:
            marks.append(line.line_type)
            lines.append(line.value.encode("latin-1"))
        elif lines:
            lines[-1] = lines[-1].removesuffix(b"\n")
    if cursor.line.startswith(b"\\") and lines:
        lines[-1] = lines[-1].removesuffix(b"\n")
        cursor.advance()
    lacking = old_count - parsed.source_length
    is_balanced = lacking == new_count - parsed.target_length
    guessed = lacking if is_balanced and lines and not cursor.line and 0 < lacking <= _USUAL_CONTEXT else 0
    # An empty side names the line before it, any other its own first line.
    before = (max(old_start - bool(old_count), 0), max(new_start - bool(new_count), 0))
    hunk = Hunk(*before, "".join(marks) + " " * guessed, lines + [b"\n"] * guessed, guessed)
    return hunk, is_balanced and lacking == guessed


def _drop_overlap(earlier: Hunk, hunk: Hunk) -> None:
    """`git diff -W` can give the same lines as context at the end of one hunk and the start of the next."""
    overlap = earlier.old_start + len(earlier.marks) - earlier.marks.count("+") - hunk.old_start
    if 0 < overlap <= len(earlier.marks) - len(earlier.marks.rstrip(" ")):
        earlier.marks, earlier.lines = earlier.marks[:-overlap], earlier.lines[:-overlap]
