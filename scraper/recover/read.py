"""Finds out which kind of capture an input is, and reads it with that kind's module from `kinds/`."""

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
    """The functions that each module in `kinds/` has."""

    def recognises(self, capture: Capture) -> bool: ...

    def read(self, capture: Capture) -> Iterable[Finding]:
        """Return what the capture holds. Raise `UnreadableError` with the reason if it holds nothing."""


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
    """Decompress an input, and return the first kind that recognises it along with the opened capture."""
    capture = Capture(as_utf8(unpacked(chunks, settings.limits)), settings)
    return next(kind for kind in _KINDS if kind.recognises(capture)), capture


def read_capture(chunks: Iterable[bytes], settings: ReadSettings) -> Iterable[Finding]:
    """Return the files, patches and other findings in an input of any kind."""
    kind, capture = recognised(chunks, settings)
    return kind.read(capture)
