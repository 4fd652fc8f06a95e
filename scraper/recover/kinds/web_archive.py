"""Reads a web archive from a crawler or from `fetch --record`, which it recognises by a leading `WARC/`."""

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
    """Yield the archive's replies unread.

    `archives/crawl.py` reads them after all the inputs, since one reply may need another that comes after it.
    """
    reply, chunks = None, UntilCut(capture.chunks)
    for record in read_records(as_file(chunks)):
        if record.kind in ("response", "resource", "revisit", "continuation") and record.url:
            with suppress(UnreadableError):  # A record whose URL can't be parsed is not from Gitiles.
                reply = ArchivedReply(read_address(record.url), record)
                yield reply
    if chunks.cut:
        raise UnreadableError(DAMAGED_ARCHIVE)
    if reply is None:
        raise UnreadableError(EMPTY_ARCHIVE)
