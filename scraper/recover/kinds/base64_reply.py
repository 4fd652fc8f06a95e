"""Reads a file or a diff in base64, as Gitiles sends it for `?format=TEXT`."""

from collections.abc import Iterable

from scraper.formats.saved_text import is_base64
from scraper.formats.streams import unbase64
from scraper.recover.capture import Capture
from scraper.recover.found import Finding
from scraper.recover.kinds import bare_file, raw_diff


def recognises(capture: Capture) -> bool:
    return is_base64(capture.head)


def read(capture: Capture) -> Iterable[Finding]:
    inner = Capture(unbase64(capture.chunks), capture.settings)
    return raw_diff.read(inner) if raw_diff.recognises(inner) else bare_file.read(inner, exact=True)
