"""Find the kind that recognises a capture, and let it read."""

from collections.abc import Iterable
from typing import Protocol

from scraper.formats.compression import unpacked
from scraper.formats.wrappings import as_utf8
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
    def recognises(self, capture: Capture) -> bool: ...

    def read(self, capture: Capture) -> Iterable[Finding]:
        """Raises UnreadableError, saying why, if the capture gives nothing."""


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
    capture = Capture(as_utf8(unpacked(chunks, settings.limits)), settings)
    return next(kind for kind in _KINDS if kind.recognises(capture)), capture


def read_capture(chunks: Iterable[bytes], settings: ReadSettings) -> Iterable[Finding]:
    kind, capture = recognised(chunks, settings)
    return kind.read(capture)
