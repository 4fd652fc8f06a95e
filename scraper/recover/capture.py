"""Holds one input of `recover`, such as a saved page or a diff, for the modules in `kinds/` that parse it."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from scraper.config.limits import Limits
from scraper.formats.saved_text import with_unix_line_ends
from scraper.formats.streams import Stream, read_whole


class ReadSettings(NamedTuple):
    """The settings for reading files out of saved pages, diffs and web archives.

    `path` is the user's path for a file whose input names none. `inferred_name` returns the file name that
    Doxygen would give to some content, or None.
    """

    limits: Limits
    path: str | None
    inferred_name: Callable[[bytes], str | None]


class Capture:
    """The bytes of one input, such as a saved page or a diff.

    `head` holds the first 64 KiB or more. The rest is read into memory only when `content` or `text` is used.
    """

    def __init__(self, chunks: Iterable[bytes], settings: ReadSettings) -> None:
        stream = Stream(chunks)
        self.head = stream.head
        self.chunks: Iterable[bytes] = stream
        self.settings = settings

    @cached_property
    def content(self) -> bytes:
        content = read_whole(self.chunks, "it", self.settings.limits)
        self.chunks = [content]
        return content

    @cached_property
    def text(self) -> bytes:
        """Return the content, with its line ends converted to LF if all of them are CRLF or CR."""
        return with_unix_line_ends(self.content)

    @cached_property
    def text_head(self) -> bytes:
        return with_unix_line_ends(self.head)

    @property
    def is_markup(self) -> bool:
        return self.head.lstrip().startswith(b"<")
