"""One hunk at a time out of a stream of lines."""

import re
from collections.abc import Iterable, Iterator

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

from scraper.formats.patches.filepatch import Hunk

HUNK_HEADER = re.compile(rb"@@ -(\d{1,10})(?:,(\d{1,10}))? \+(\d{1,10})(?:,(\d{1,10}))? @@")
_COLOUR = re.compile(rb"\x1b\[[0-9;]{0,40}m")
_MARKS = {b" ": " \n", b"+": "+\n", b"-": "-\n", b"\\": "\\\n"}
_USUAL_CONTEXT = 3


def without_colour(line: bytes) -> bytes:
    return _COLOUR.sub(b"", line)


class Cursor:
    """The line at hand, without what a terminal or Windows added to it. It is empty at the end."""

    def __init__(self, lines: Iterable[bytes]) -> None:
        self._lines = iter(lines)
        self._coloured = self._windows = False
        self.advance()

    def advance(self) -> None:
        self._raw = next(self._lines, b"")
        self._clean()

    def learn_dress(self) -> None:
        """A header has no colour codes or CR of its own, so it shows what was added to every line."""
        self._coloured = self._raw.startswith(b"\x1b[")
        self._windows = self._raw.endswith(b"\r\n")
        self._clean()

    def take(self) -> bytes:
        """The line at hand as a header, without its line end."""
        line = self.line
        self.advance()
        return line.rstrip(b"\r\n")

    def _clean(self) -> None:
        line = self._raw
        if line and not line.endswith(b"\n"):
            line += b"\n"
        if self._coloured:
            line = without_colour(line)
        if self._windows and line.endswith(b"\r\n"):
            line = line[:-2] + b"\n"
        self.line = line


class _Body(PatchSet):
    """unidiff, fed until it has one hunk. It sees only the marks: it cuts off lines that begin with CR."""

    def __init__(self, header: bytes, cursor: Cursor, taken: list[bytes]) -> None:
        super().__init__(self._marks(header, cursor, taken), metadata_only=True)

    def _marks(self, header: bytes, cursor: Cursor, taken: list[bytes]) -> Iterator[str]:
        yield from ("--- a\n", "+++ b\n", header.decode())
        while not self[0]:
            line = cursor.line
            if line[:1] not in _MARKS:
                if line not in (b"\n", b"\r\n") and not line.startswith((b"\t", b"\xc2\xa0")):
                    return
                # Editors strip the space that marks context, and browsers make it a no-break space.
                line = b" " + line.removeprefix(b"\xc2\xa0")
            taken.append(line)
            cursor.advance()
            yield _MARKS[line[:1]]


def read_hunk(header: re.Match[bytes], cursor: Cursor) -> tuple[Hunk, bool]:
    """The hunk under this header, and whether it has all the lines that the header promises."""
    old_start, old_count, new_start, new_count = (int(number or 1) for number in header.groups())
    taken: list[bytes] = []
    whole = True
    try:
        _Body(header[0], cursor, taken)
    except UnidiffParseError:
        whole = False
    if cursor.line.startswith(b"\\"):
        taken.append(cursor.take())
    marks = bytearray()
    lines: list[bytes] = []
    for line in taken:
        if not line.startswith(b"\\"):
            marks.append(line[0])
            lines.append(line[1:])
        elif lines:
            lines[-1] = lines[-1].removesuffix(b"\n")
    # An empty side names the line before it, any other its own first line.
    before = (max(old_start - bool(old_count), 0), max(new_start - bool(new_count), 0))
    hunk = Hunk(*before, marks.decode(), lines)
    if not whole and not cursor.line and marks:
        lacking = old_count - len(hunk.old)
        if 0 < lacking <= _USUAL_CONTEXT and lacking == new_count - len(hunk.new):
            hunk.marks += " " * lacking
            hunk.lines += [b"\n"] * lacking
            hunk.guessed, whole = lacking, True
    return hunk, whole


def drop_overlap(earlier: Hunk, hunk: Hunk) -> None:
    """`git diff -W` can give the same lines as context at the end of one hunk and the start of the next."""
    overlap = earlier.old_start + len(earlier.marks) - earlier.marks.count("+") - hunk.old_start
    if 0 < overlap <= len(earlier.marks) - len(earlier.marks.rstrip(" ")):
        earlier.marks, earlier.lines = earlier.marks[:-overlap], earlier.lines[:-overlap]
