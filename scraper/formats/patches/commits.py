"""Assigns each file's patch in mails or a log to its commit, and marks those that a message only quotes."""

import re
from collections.abc import Iterable, Iterator

from scraper.formats.patches.filepatch import FilePatch

_MAIL = re.compile(rb"From [0-9a-f]{7}")
_LOGGED_COMMIT = re.compile(rb"commit [0-9a-f]{7}")
_DIFFSTAT_END = re.compile(rb" \d+ files? changed")
_QUOTED = "the commit's message quotes a diff of it, which is no part of the commit"
_SIGNATURE = b"-- "
_MOST_LINES = 10_000
# These match text between two patches which shows that the commit's message goes on. Between a commit's own
# patches, git puts nothing, a copied page has only empty lines, and a person may write any words.
_ANY_LINE = re.compile(rb"\n")
_PARAGRAPH = re.compile(rb"^\n\S", re.MULTILINE)
_DASHES = re.compile(rb"^---$", re.MULTILINE)


class _Message:
    """Tells a commit's own patches from those that its message only quotes.

    It holds back the patches that follow the start of the message, until the message's end is known.

    A patch is only quoted by the message if the text between it and the next patch matches `goes_on`.
    """

    def __init__(self, goes_on: re.Pattern[bytes]) -> None:
        self._held: list[FilePatch] = []
        self.is_over = False
        self._goes_on = goes_on
        self._text = bytearray()
        self._has_dashes = False
        self._lines = 0
        self._quoted = 0  # This many of the first patches are only quoted by the message.

    def entries(self) -> list[FilePatch]:
        """Return the patches read since a commit's message began.

        Those that the message only quotes have `left_out` set.
        """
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
        # The text after a damaged patch may be the rest of that patch, so only `---` counts there.
        if self._held and (_DASHES if self._held[-1].problem else self._goes_on).search(self._text):
            self._quoted = len(self._held)
        self._text.clear()


class _PageMessage(_Message):
    """Finds the end of a commit's message on a page copied as text, where nothing marks that end.

    Gitiles shows the commit's own patches in the order of their paths and all in the same layout, so the
    patches before a break in the order or the layout are only quoted.
    """

    def __init__(self) -> None:
        super().__init__(_PARAGRAPH)
        self._unspaced = 0  # This counts the patches up to the last with no empty line above its hunks.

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
    """Yield the patches among `items`, each with its commit's number and marked if a message only quotes it.

    `items` holds a diff's patches and the lines between them, without line ends. `under_message` says that a
    commit's message may come first, with no mail header to announce it.
    """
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
