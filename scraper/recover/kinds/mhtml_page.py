"""Reads a page that a browser saved as one MHTML file."""

import re
from collections.abc import Iterable
from contextlib import suppress

from scraper.errors import UnreadableError
from scraper.recover.capture import Capture
from scraper.recover.found import Finding
from scraper.recover.kinds import bare_file, html_page

_HEADER = re.compile(rb"^Content-Type: multipart/related", re.MULTILINE | re.IGNORECASE)


def recognises(capture: Capture) -> bool:
    return _HEADER.search(capture.head, 0, 2048) is not None


def read(capture: Capture) -> Iterable[Finding]:
    page = Capture([_main_part(capture.content)], capture.settings)
    return html_page.read(page) if html_page.recognises(page) else bare_file.read(page)


def _main_part(saved: bytes) -> bytes:
    import email

    with suppress(RecursionError, ValueError):
        for part in email.message_from_bytes(saved).walk():
            page = part.get_content_type() == "text/html" and part.get_payload(decode=True)
            if isinstance(page, bytes):
                return page
    raise UnreadableError("no capture: it seems to be a MIME message without a web page")
