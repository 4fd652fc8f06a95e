"""Web archives from crawlers, and cassettes: known by `WARC/` on their first line."""

from collections.abc import Iterator
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParserException

from scraper.config import Limits
from scraper.errors import LimitError, UnreadableError
from scraper.formats.streams import Stream, as_file, capped, chunks_of
from scraper.formats.wrappings import unpacked
from scraper.recover.captures import Finding, read_capture
from scraper.recover.findings import Blamed, Listed, Missed
from scraper.recover.replies import gitiles_address, read_reply

# What warcio raises on a damaged record: it checks few fields before it uses them.
_DAMAGE = (ArchiveLoadFailed, StatusAndHeadersParserException, EOFError, AttributeError, ValueError)


def read_input(source: Stream, limits: Limits, path: str | None) -> Iterator[Finding | Listed | Blamed]:
    """Everything in one input, be it a web archive or a single capture."""
    source = unpacked(source, limits)
    if not source.head.startswith((b"WARC/1.", b"WARC/0.")):
        yield from read_capture(source, limits, path)
        return
    finding = None
    for record in _records(source):
        for finding in _read_record(record, limits):
            yield finding
    if finding is None:
        raise UnreadableError("no capture: it is a web archive without a file, diff or page from Gitiles")


class _Records(ArchiveIterator):  # type: ignore[misc]
    INC_RECORD = ""  # a warning that it would print by itself


def _records(source: Stream) -> Iterator[Any]:
    try:
        records = _Records(as_file(source))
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
    yield from chunks_of(record.content_stream())
    if _is_cut(record) or record.rec_headers.get_header("WARC-Truncated"):
        raise UnreadableError("the web archive holds only the start of this reply")


def _read_record(record: Any, limits: Limits) -> Iterator[Finding | Listed | Blamed]:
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
        body = Stream(capped(_body(record), "the reply", limits, "unpacked_size"))
        yield from read_reply(address, body, kind or None, mode or None, limits)
    except (UnreadableError, LimitError) as error:
        yield Missed(address.path or None, str(error))
