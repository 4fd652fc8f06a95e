"""Which commit each entry of a diff belongs to, in mails or a log, and which ones a message only quotes."""

import re
from collections.abc import Iterable, Iterator

from scraper.formats.patches.filepatch import FilePatch

_MAIL = re.compile(rb"From [0-9a-f]{7}")
_LOGGED_COMMIT = re.compile(rb"commit [0-9a-f]{7}")
_DIFFSTAT_END = re.compile(rb" \d+ files? changed")
_QUOTED = "the commit's message quotes a diff of it, which is no part of the commit"
_SIGNATURE = b"-- "
_MOST_LINES = 10_000
# git puts nothing between a commit's own entries, a copied page empty lines, and a person any words.
_ANY_LINE = re.compile(rb"\n")
_PARAGRAPH = re.compile(rb"^\n\S", re.MULTILINE)
_DASHES = re.compile(rb"^---$", re.MULTILINE)


class _Message:
    """A commit's message, whose end is known only later. Until then its entries are held back.

    An entry is quoted if the text between it and the next one matches `goes_on`.
    """

    def __init__(self, goes_on: re.Pattern[bytes]) -> None:
        self._held: list[FilePatch] = []
        self.is_over = False
        self._goes_on = goes_on
        self._text = bytearray()
        self._has_dashes = False
        self._lines = 0
        self._quoted = 0  # how many of the first entries the message only quotes

    def entries(self) -> list[FilePatch]:
        for patch in self._held[: self._quoted]:
            patch.left_out = _QUOTED
        return self._held

    def read(self, item: FilePatch | bytes) -> None:
        if isinstance(item, FilePatch):
            self._mark_quoted()
            self._held.append(item)
            self._lines += sum(len(hunk.lines) for hunk in item.hunks)
        elif self._has_dashes and _DIFFSTAT_END.match(item):
            self._mark_quoted()
            self.is_over = True
        else:
            self._text += item + b"\n"
            self._has_dashes |= item == b"---"
        self._lines += 1
        self.is_over |= item == _SIGNATURE or self._lines > _MOST_LINES

    def _mark_quoted(self) -> None:
        # What follows a damaged entry may be the rest of it.
        if self._held and (_DASHES if self._held[-1].problem else self._goes_on).search(self._text):
            self._quoted = len(self._held)
        self._text.clear()


class _PageMessage(_Message):
    """The message on a page copied as text, which the commit's own entries follow with no sign between.

    But Gitiles puts those in the order of their paths, and lays them all out alike.
    """

    def __init__(self) -> None:
        super().__init__(_PARAGRAPH)
        self._unspaced = 0  # how many entries there are up to the last with no empty line above its hunks

    def read(self, item: FilePatch | bytes) -> None:
        if isinstance(item, FilePatch):
            if self._held and not self._text.strip() and _is_out_of_order(self._held[-1], item):
                self._quoted = len(self._held)
            if item.is_spaced:
                self._quoted = max(self._quoted, self._unspaced)
            elif item.hunks:
                self._unspaced = len(self._held) + 1
        super().read(item)


def _is_out_of_order(first: FilePatch, second: FilePatch) -> bool:
    one, other = (patch.new_path or patch.old_path or "" for patch in (first, second))
    if one == other:  # A file that becomes a link is deleted, and then added.
        return first.new_path is not None and second.new_path is not None
    # A page may spell other names in a way that sorts differently.
    return one > other > "" and (one + other).isascii()


def in_commits(items: Iterable[FilePatch | bytes], *, under_message: bool) -> Iterator[FilePatch]:
    """`items` are a diff's entries and the lines between them, without their line ends."""
    commit, is_mail = 0, False
    message: _Message | None = _PageMessage() if under_message else None
    for item in items:
        if isinstance(item, FilePatch):
            item.commit, item.is_mail = commit, is_mail
        elif _MAIL.match(item) or (message is None and item.startswith(b"Subject: ")):
            yield from message.entries() if message else ()
            # `format-patch` starts a mail with its commit's id; any other was written by hand.
            is_mail = item.startswith(b"From")
            commit, message = commit + is_mail, _Message(_ANY_LINE if is_mail else _DASHES)
        elif message is None and _LOGGED_COMMIT.match(item):
            commit, is_mail = commit + 1, False
        if message:
            message.read(item)
            if message.is_over:
                yield from message.entries()
                message = None
        elif isinstance(item, FilePatch):
            yield item
    yield from message.entries() if message else ()
