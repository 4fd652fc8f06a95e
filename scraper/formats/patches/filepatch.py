"""Defines the records for what a diff says about one file."""

import re
from itertools import compress

from msgspec import Struct, structs

HUNK_HEADER = re.compile(rb"@@ -(\d{1,10})(?:,(\d{1,10}))? \+(\d{1,10})(?:,(\d{1,10}))? @@")
_SWAPPED = str.maketrans("+-", "-+")


class Hunk(Struct):
    """A run of added, removed and unchanged lines in a diff.

    `marks` has a `+`, `-` or space for each of `lines`, which keep their line ends. `old_start` and
    `new_start` count the lines before the hunk in the old and in the new file. `guessed` counts the last
    lines that were not in the diff, and stand in for blank context lines that were trimmed off its end.
    """

    old_start: int
    new_start: int
    marks: str
    lines: list[bytes]
    guessed: int = 0

    @property
    def old(self) -> list[bytes]:
        return list(compress(self.lines, self.marks.encode().replace(b"+", b"\0")))

    @property
    def new(self) -> list[bytes]:
        return list(compress(self.lines, self.marks.encode().replace(b"-", b"\0")))

    def reversed(self) -> "Hunk":
        return Hunk(self.new_start, self.old_start, self.marks.translate(_SWAPPED), self.lines, self.guessed)


class Payload(Struct):
    """The data of a git binary patch for one direction, still deflated. `size` is its inflated size."""

    is_delta: bool
    size: int
    deflated: bytes


class FilePatch(Struct):
    """The change that a diff makes to one file.

    A path, blob id or mode is None for the old or the new version if the file does not exist in it. An id or
    a mode is also None if the diff does not state it. `forward` and `backward` hold a binary patch's data for
    each direction.
    """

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
    commit: int = 0  # This is the number of its commit in a series of mails or in a log.
    is_mail: bool = False
    is_spaced: bool = False  # An empty line is above the hunks, as in some copies of a page.
    left_out: str | None = None  # This says why the patch is only to be reported, and changes no file.
    problem: str | None = None  # This says why the patch can't be applied. Later patches may still be valid.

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
