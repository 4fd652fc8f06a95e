"""What a diff says about one file."""

import re
from itertools import compress

from msgspec import Struct, structs

HUNK_HEADER = re.compile(rb"@@ -(\d{1,10})(?:,(\d{1,10}))? \+(\d{1,10})(?:,(\d{1,10}))? @@")
_SWAPPED = str.maketrans("+-", "-+")


class Hunk(Struct):
    """`marks` has a `+`, `-` or space for each of `lines`, which keep their line ends.

    `old_start` and `new_start` count the lines before the hunk on each side.
    """

    old_start: int
    new_start: int
    marks: str
    lines: list[bytes]
    guessed: int = 0  # how many of the last lines stand in for blank context trimmed off the diff's end

    @property
    def old(self) -> list[bytes]:
        return list(compress(self.lines, self.marks.encode().replace(b"+", b"\0")))

    @property
    def new(self) -> list[bytes]:
        return list(compress(self.lines, self.marks.encode().replace(b"-", b"\0")))

    def reversed(self) -> "Hunk":
        return Hunk(self.new_start, self.old_start, self.marks.translate(_SWAPPED), self.lines, self.guessed)


class Payload(Struct):
    """One direction of a git binary patch, still deflated."""

    is_delta: bool
    size: int
    deflated: bytes


class FilePatch(Struct):
    """A path is None on the side where the file is absent; an id or mode also where the diff gives none."""

    old_path: str | None = None
    new_path: str | None = None
    old_id: str | None = None
    new_id: str | None = None
    old_mode: str | None = None
    new_mode: str | None = None
    hunks: list[Hunk] = []
    is_binary: bool = False
    is_copy: bool = False
    is_rename: bool = False
    forward: Payload | None = None
    backward: Payload | None = None
    commit: int = 0  # its commit's place in a series of mails or in a log
    is_mail: bool = False
    is_spaced: bool = False  # an empty line is above its hunks, as in some copies of a page
    left_out: str | None = None  # why this entry is only to be reported, and changes no file
    problem: str | None = None  # why this entry can't be applied; the entries after it may be sound

    def reversed(self) -> "FilePatch":
        return structs.replace(
            self,
            old_path=self.new_path,
            new_path=self.old_path,
            old_id=self.new_id,
            new_id=self.old_id,
            old_mode=self.new_mode,
            new_mode=self.old_mode,
            hunks=[hunk.reversed() for hunk in self.hunks],
            forward=self.backward,
            backward=self.forward,
        )
