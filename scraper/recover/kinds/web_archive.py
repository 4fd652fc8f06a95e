"""Web archives from crawlers, and cassettes: known by `WARC/` on their first line."""

from collections.abc import Iterator
from typing import Any

from scraper.errors import LimitError, UnreadableError
from scraper.formats.addresses import read_address
from scraper.formats.streams import as_file, capped, chunks_of
from scraper.recover.capture import Capture, ReadSettings
from scraper.recover.findings import Finding, Missed
from scraper.recover.replies import read_reply


def recognises(capture: Capture) -> bool:
    return capture.head.startswith((b"WARC/1.", b"WARC/0."))


def read(capture: Capture) -> Iterator[Finding]:
    finding = None
    for record in _records(capture):
        for finding in _read_record(record, capture.settings):
            yield finding
    if finding is None:
        raise UnreadableError("no capture: it is a web archive without a file, diff or page from Gitiles")


def _records(capture: Capture) -> Iterator[Any]:
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed
    from warcio.statusandheaders import StatusAndHeadersParserException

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
    # It checks few fields before it uses them.
    except (ArchiveLoadFailed, StatusAndHeadersParserException, EOFError, AttributeError, ValueError):
        raise UnreadableError("the web archive is cut off or damaged") from None


def _is_cut(record: Any) -> bool:
    while record.raw_stream.read(1 << 16):
        pass
    return bool(record.raw_stream.limit)


def _body(record: Any) -> Iterator[bytes]:
    yield from chunks_of(record.content_stream())
    if _is_cut(record) or record.rec_headers.get_header("WARC-Truncated"):
        raise UnreadableError("the web archive holds only the start of this reply")


def _read_record(record: Any, settings: ReadSettings) -> Iterator[Finding]:
    address = read_address(record.rec_headers.get_header("WARC-Target-URI") or "")
    headers = record.http_headers
    if address.view not in ("", "show", "blame", "diff", "archive") or record.rec_type not in (
        "response",
        "resource",
    ):
        return
    if headers and headers.get_statuscode() != "200":
        return
    kind, mode = (
        headers and headers.get_header(f"X-Gitiles-{name}") for name in ("Object-Type", "Path-Mode")
    )
    try:
        body = Capture(capped(_body(record), "the reply", settings.limits, "unpacked_size"), settings)
        yield from read_reply(address, body, kind or None, mode or None)
    except (UnreadableError, LimitError) as error:
        yield Missed(address.place().path or None, str(error))
