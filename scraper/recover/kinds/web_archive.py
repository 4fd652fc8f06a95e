"""Web archives from crawlers, and cassettes: known by `WARC/` on their first line."""

from collections.abc import Iterator
from contextlib import suppress

from scraper.errors import UnreadableError
from scraper.formats.addresses import read_address
from scraper.formats.streams import UntilCut, as_file
from scraper.formats.warcs import DAMAGED_ARCHIVE, read_records
from scraper.recover.capture import Capture
from scraper.recover.found import ArchivedReply

EMPTY_ARCHIVE = "no capture: it is a web archive without a file, diff or page from Gitiles"


def recognises(capture: Capture) -> bool:
    return capture.head.startswith((b"WARC/1.", b"WARC/0."))


def read(capture: Capture) -> Iterator[ArchivedReply]:
    """What the replies hold is read later, in `crawl.py`: one may need another that comes after it."""
    reply, chunks = None, UntilCut(capture.chunks)
    for record in read_records(as_file(chunks)):
        if record.kind in ("response", "resource", "revisit", "continuation") and record.url:
            with suppress(UnreadableError):  # It is no URL, so none of Gitiles'.
                reply = ArchivedReply(read_address(record.url), record)
                yield reply
    if chunks.cut:
        raise UnreadableError(DAMAGED_ARCHIVE)
    if reply is None:
        raise UnreadableError(EMPTY_ARCHIVE)
