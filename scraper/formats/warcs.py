"""Reads the records of a web archive, and checks each against the length that the archive states for it."""

import logging
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

from scraper.errors import CutOffError, UnreadableError
from scraper.formats.streams import Stream, chunks_of

DAMAGED_ARCHIVE = "the web archive is cut off or damaged"
_ONLY_THE_START = "the web archive holds only the start of this reply"
_WGET = re.compile(rb"^software: Wget/", re.MULTILINE)
_ASKS_FOR_THE_REST = re.compile(rb"^Range: bytes=(\d{1,30})-\r?$", re.MULTILINE)

# warcio raises these where it uses a field that is missing, is not a number or is too large.
_UNCHECKED_FIELD = (AttributeError, ValueError, OverflowError)


class Record(NamedTuple):
    """One record of a web archive. It starts at `offset` in the file, and its `fields` have lower-case names.

    `block` yields its content, and must be read before the next record. If the content is incomplete, `block`
    raises `CutOffError` at its end. `resumed_at` is the offset from which wget asked for this reply's body,
    or 0.
    """

    fields: dict[str, str]
    offset: int
    block: Iterator[bytes]
    resumed_at: int

    @property
    def kind(self) -> str:
        return self.fields.get("warc-type", "")

    @property
    def url(self) -> str:
        return self.fields.get("warc-target-uri", "")

    @property
    def is_segment(self) -> bool:
        return "warc-segment-number" in self.fields or self.kind == "continuation"


def read_records(file: IO[bytes]) -> Iterator[Record]:
    """Yield the records from the file's position on, except requests and the archive's own description.

    Damage raises UnreadableError after the records before it.
    """
    from warcio.archiveiterator import WARCIterator

    logging.getLogger("warcio").setLevel(logging.ERROR)  # Its warnings would print the archive's own text.
    with _damage_reported():
        records = WARCIterator(file, no_record_parse=True)
        records.INC_RECORD = ""  # This is a warning that warcio would print by itself.
        is_wget, resumed_at = False, 0
        for record in records:
            if record.length is None:
                raise EOFError
            fields = {name.lower(): value for name, value in record.rec_headers.headers}
            block = _block(records, record, records.err_count)
            if record.rec_type == "warcinfo":
                is_wget = _WGET.search(Stream(block).head) is not None
            elif record.rec_type == "request":
                asked = is_wget and _ASKS_FOR_THE_REST.search(Stream(block).head)
                resumed_at = int(asked[1]) if asked else 0
            else:
                yield Record(fields, records.offset, block, resumed_at)
                resumed_at = 0
            records.read_to_end()
            if record.raw_stream.limit:
                raise EOFError
        # warcio takes a record that ends within its headers for the archive's end.
        if records.err_count or records.offset < records.fh.tell():
            raise EOFError


def _block(records: Any, record: Any, errors_before: int) -> Iterator[bytes]:
    """Yield a record's content, and then raise `CutOffError` if the archive holds only a part of it."""
    with _damage_reported():
        yield from chunks_of(record.raw_stream)
        records.read_to_end()  # warcio counts an error if the record does not end where its length says.
    # A revisit record is marked as truncated because it leaves the body to another record.
    is_marked = record.rec_type != "revisit" and record.rec_headers.get_header("WARC-Truncated") is not None
    if is_marked or record.raw_stream.limit or records.err_count > errors_before:
        raise CutOffError(_ONLY_THE_START)


@contextmanager
def _damage_reported() -> Iterator[None]:
    """Turn the errors that warcio raises for a damaged archive into `UnreadableError`."""
    from warcio.exceptions import ArchiveLoadFailed
    from warcio.statusandheaders import StatusAndHeadersParserException

    try:
        yield
    except (ArchiveLoadFailed, StatusAndHeadersParserException, EOFError, zlib.error, *_UNCHECKED_FIELD):
        raise UnreadableError(DAMAGED_ARCHIVE) from None
