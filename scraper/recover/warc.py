"""Web archives from crawlers, and cassettes: known by `WARC/` on their first line."""

from collections.abc import Iterator
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParserException

from scraper.errors import UnreadableError
from scraper.formats.wrappings import Source, at_most, gunzipped
from scraper.recover.captures import Finding, read_capture
from scraper.recover.findings import Blamed, Bounds, Listed, Missed
from scraper.recover.replies import gitiles_address, read_reply

# What warcio raises on a damaged record: it checks few fields before it uses them.
_DAMAGE = (ArchiveLoadFailed, StatusAndHeadersParserException, EOFError, AttributeError, ValueError)


def read_input(source: Source, bounds: Bounds, path: str | None) -> Iterator[Finding | Listed | Blamed]:
    """Everything in one input, be it a web archive or a single capture."""
    source = gunzipped(source, bounds.unpacked_size)
    if not source.head.startswith((b"WARC/1.", b"WARC/0.")):
        yield from read_capture(source, bounds, path)
        return
    finding = None
    for record in _records(source):
        for finding in _read_record(record, bounds):
            yield finding
    if finding is None:
        raise UnreadableError("no capture: it is a web archive without a file, diff or page from Gitiles")


class _Records(ArchiveIterator):  # type: ignore[misc]
    INC_RECORD = ""  # a warning that it would print by itself


def _records(source: Source) -> Iterator[Any]:
    try:
        records = _Records(source.file())
        for record in records:
            if record.length is None:
                raise EOFError
            yield record
            if _is_cut(record):
                raise EOFError
        # warcio takes a record that ends within its headers for the archive's end.
        if records.err_count or records.offset < records.fh.tell():
            raise EOFError
    except _DAMAGE:
        raise UnreadableError("the web archive is cut off or damaged") from None


def _is_cut(record: Any) -> bool:
    while record.raw_stream.read(1 << 16):
        pass
    return bool(record.raw_stream.limit)


def _body(record: Any) -> Iterator[bytes]:
    yield from Source.of(record.content_stream()).chunks()
    if _is_cut(record) or record.rec_headers.get_header("WARC-Truncated"):
        raise UnreadableError("the web archive holds only the start of this reply")


def _read_record(record: Any, bounds: Bounds) -> Iterator[Finding | Listed | Blamed]:
    address = gitiles_address(record.rec_headers.get_header("WARC-Target-URI") or "")
    headers = record.http_headers
    if not address or record.rec_type not in ("response", "resource"):
        return
    if headers and headers.get_statuscode() != "200":
        return
    kind, mode = (
        headers and headers.get_header(f"X-Gitiles-{name}") for name in ("Object-Type", "Path-Mode")
    )
    try:
        body = Source(at_most(_body(record), bounds.unpacked_size, "unpacked_size"))
        yield from read_reply(address, body, kind or None, mode or None, bounds)
    except UnreadableError as error:
        yield Missed(address.path or None, str(error))
