"""Finds out whether an input is a saved page, a diff, a mail or the like, and reads the files in it.

Each kind of input is read by its own module in `kinds/`.
"""

from collections.abc import Iterable
from typing import Protocol

from scraper.formats.compression import unpacked
from scraper.formats.saved_text import as_utf8
from scraper.recover.capture import Capture, ReadSettings
from scraper.recover.found import Finding
from scraper.recover.kinds import (
    bare_file,
    base64_reply,
    html_page,
    mail,
    mhtml_page,
    raw_diff,
    text_diff_page,
    text_page,
    web_archive,
)


class Kind(Protocol):
    """The functions with which a module in `kinds/` recognises and reads one kind of input, like a diff."""

    def recognises(self, capture: Capture) -> bool: ...

    def read(self, capture: Capture) -> Iterable[Finding]:
        """Return the files, patches and other items in the input.

        Raise `UnreadableError` with the reason if it holds nothing.
        """


# A kind comes before those that it can hold: a page may show a diff, and anything passes for a bare file.
_KINDS: tuple[Kind, ...] = (
    web_archive,
    base64_reply,
    mail,
    mhtml_page,
    html_page,
    text_page,
    text_diff_page,
    raw_diff,
    bare_file,
)


def recognised(chunks: Iterable[bytes], settings: ReadSettings) -> tuple[Kind, Capture]:
    """Decompress an input, and find the first module of `kinds/` that recognises its format.

    Return that module and the opened input.
    """
    capture = Capture(as_utf8(unpacked(chunks, settings.limits)), settings)
    return next(kind for kind in _KINDS if kind.recognises(capture)), capture


def read_capture(chunks: Iterable[bytes], settings: ReadSettings) -> Iterable[Finding]:
    """Return the files, patches and other items in an input such as a saved page, diff or web archive."""
    kind, capture = recognised(chunks, settings)
    return kind.read(capture)
