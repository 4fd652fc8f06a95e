"""Web archives from crawlers, and cassettes: known by `WARC/` on their first line."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from scraper.errors import UnreadableError
from scraper.formats.addresses import Address, read_address
from scraper.formats.streams import as_file, chunks_of
from scraper.recover.capture import Capture
from scraper.recover.found import ArchivedReply

EMPTY_ARCHIVE = "no capture: it is a web archive without a file, diff or page from Gitiles"
_KEYS = {
    "response": ("WARC-Payload-Digest", "WARC-Record-ID"),
    "resource": ("WARC-Payload-Digest", "WARC-Record-ID"),
    "revisit": ("WARC-Refers-To", "WARC-Payload-Digest"),
}

# What warcio raises where it uses a field that is missing, is no number or is too large a number.
_UNCHECKED_FIELD = (AttributeError, ValueError, OverflowError)


def recognises(capture: Capture) -> bool:
    return capture.head.startswith((b"WARC/1.", b"WARC/0."))


def read(capture: Capture) -> Iterator[ArchivedReply]:
    """What the replies hold is read later, in `crawl.py`: one may need another that comes after it."""
    reply = None
    for record in _records(capture):
        url = record.rec_headers.get_header("WARC-Target-URI")
        if record.rec_type in _KEYS and url:
            with suppress(UnreadableError):  # It is no URL, so none of Gitiles'.
                reply = _reply(read_address(url), record)
                yield reply
    if reply is None:
        raise UnreadableError(EMPTY_ARCHIVE)


def _reply(address: Address, record: Any) -> ArchivedReply:
    http = record.http_headers
    status = http.get_statuscode() if http else "200"
    headers = {name.lower(): value for name, value in (http.headers if http else ())}
    return ArchivedReply(
        address=address,
        status=int(status) if status.isdecimal() and len(status) == 3 else 0,
        headers=headers,
        keys=list(filter(None, map(record.rec_headers.get_header, _KEYS[record.rec_type]))),
        body=None if record.rec_type == "revisit" else _body(record, headers),
    )


def _records(capture: Capture) -> Iterator[Any]:
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed
    from warcio.statusandheaders import StatusAndHeadersParserException

    logging.getLogger("warcio").setLevel(logging.ERROR)  # Its warnings would print the archive's own text.
    try:
        records = ArchiveIterator(as_file(capture.chunks))
        records.INC_RECORD = ""  # a warning that it would print by itself
        for record in records:
            if record.length is None:
                raise EOFError
            yield record
            if _is_cut(record):
                raise EOFError
        # warcio takes a record that ends within its headers for the archive's end.
        if records.err_count or records.offset < records.fh.tell():
            raise EOFError
    except (ArchiveLoadFailed, StatusAndHeadersParserException, EOFError, *_UNCHECKED_FIELD):
        raise UnreadableError("the web archive is cut off or damaged") from None


def _is_cut(record: Any) -> bool:
    while record.raw_stream.read(1 << 16):
        pass
    return bool(record.raw_stream.limit)


def _body(record: Any, headers: dict[str, str]) -> Iterator[bytes]:
    from warcio.bufferedreaders import ChunkedDataReader

    is_chunked = "chunked" in headers.get("transfer-encoding", "").lower()
    yield from chunks_of(ChunkedDataReader(record.raw_stream) if is_chunked else record.raw_stream)
    if _is_cut(record) or record.rec_headers.get_header("WARC-Truncated"):
        raise UnreadableError("the web archive holds only the start of this reply")
