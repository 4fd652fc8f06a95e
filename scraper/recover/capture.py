"""One input, as the readers in `kinds/` see it."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from scraper.config.limits import Limits
from scraper.formats.streams import Stream, read_whole
from scraper.formats.wrappings import with_unix_line_ends


class ReadSettings(NamedTuple):
    """`path` is for a file that names none. `inferred_name` tells Doxygen's name for some content."""

    limits: Limits
    path: str | None
    inferred_name: Callable[[bytes], str | None]


class Capture:
    """`head` is its first 64 KiB or more. The rest is read into memory only for `content` or `text`."""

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
        """The content, with any change of all its line ends undone."""
        return with_unix_line_ends(self.content)

    @cached_property
    def text_head(self) -> bytes:
        return with_unix_line_ends(self.head)

    @property
    def is_markup(self) -> bool:
        return self.head.lstrip().startswith(b"<")
