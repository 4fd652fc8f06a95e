"""Reads a stored HTTP reply, and checks its body against the length that its headers or chunks state.

The libraries can't do this. `http.client` and warcio both take a reply that ends within its headers for an
empty one. warcio also accepts a body without its last chunk, and `http.client` refuses the headers that a
browser keeps for a body that it has decompressed.
"""

import re
from collections.abc import Iterable, Iterator
from io import BufferedReader
from typing import NamedTuple

from scraper.errors import CutOffError, UnreadableError
from scraper.formats.compression import is_plain_text
from scraper.formats.streams import CHUNK, Stream, as_file

_STATUS = re.compile(rb"\S+ +(\d{3})\b")
_LENGTH = re.compile(r"[0-9]{1,30}")
_RANGE = re.compile(r"bytes[ =]*([0-9]{1,30})-([0-9]{1,30})/(?:([0-9]{1,30})|\*)", re.IGNORECASE)
_CHUNK_SIZE = re.compile(rb"([0-9a-fA-F]{1,16})[ \t]*(?:;[^\n]*)?\r?\n")
_MOST_HEADER_LINES = 1000


class ByteRange(NamedTuple):
    """The part of a whole body that a reply says it holds. A number that the reply does not state is None."""

    start: int
    size: int | None
    total: int | None


class ReplyHead(NamedTuple):
    """The status of an HTTP reply, or 0 if it has none, and its headers under lower-case names.

    `skipped` counts the bytes at the start of the body that the crawler did not store, since it had them
    already.
    """

    status: int
    headers: dict[str, str]
    skipped: int = 0

    @property
    def encoding(self) -> str:
        return self.headers.get("content-encoding", "").lower().removesuffix("identity")

    @property
    def is_chunked(self) -> bool:
        return "chunked" in self.headers.get("transfer-encoding", "").lower()

    @property
    def is_range(self) -> bool:
        return self.status == 206 or "content-range" in self.headers

    def stated_range(self) -> ByteRange:
        """Return the part of the whole body that this reply holds, according to its headers."""
        if not self.is_range:
            lengths = () if self.is_chunked else _LENGTH.findall(self.headers.get("content-length", ""))
            length = max(map(int, lengths), default=None)
            return ByteRange(self.skipped, length and length - self.skipped, length)
        found = _RANGE.fullmatch(self.headers.get("content-range", ""))
        if not found:
            raise UnreadableError("the reply has only parts of the file, and no Content-Range places them")
        first, last = int(found[1]), int(found[2])
        return ByteRange(first, last - first + 1, int(found[3]) if found[3] else None)


def read_head(file: BufferedReader) -> ReplyHead:
    """Read a reply's status and headers, passing over any interim reply such as `100 Continue`."""
    while True:
        status = _STATUS.match(file.readline(CHUNK))
        head = ReplyHead(int(status[1]) if status else 0, _read_headers(file))
        if not 100 <= head.status < 200:
            return head


def _read_headers(file: BufferedReader) -> dict[str, str]:
    from email.parser import HeaderParser

    lines: list[bytes] = []
    while (line := file.readline(CHUNK)) not in (b"\r\n", b"\n"):
        if not line or len(lines) > _MOST_HEADER_LINES:
            raise CutOffError("the reply breaks off within its headers")
        # The parser would stop at a line that is no field, such as HTTP/2's `:status`.
        lines.append(line if re.match(rb"[!-9;-~]+:|[ \t]", line) else b"")
    headers: dict[str, str] = {}
    for name, value in HeaderParser().parsestr(b"".join(lines).decode("latin-1")).items():
        name, value = name.lower(), value.strip()
        headers[name] = value if headers.get(name, value) == value else f"{headers[name]}, {value}"
    return headers


def read_body(head: ReplyHead, sent: Iterable[bytes]) -> Iterator[bytes]:
    """Yield a reply's body without HTTP's chunking. If it is too short, raise `CutOffError` at its end."""
    stream = Stream(sent)
    # A browser's archive may keep the header of a reply whose chunks it has joined.
    starts_as_chunk = _CHUNK_SIZE.match(stream.head) or _CHUNK_SIZE.fullmatch(b"0" + stream.head + b"\n")
    chunks = (
        _without_chunking(as_file(stream), head.skipped) if head.is_chunked and starts_as_chunk else stream
    )
    yield from checked_length(head, chunks)


def checked_length(head: ReplyHead, body: Iterable[bytes]) -> Iterator[bytes]:
    """Pass on a body that has no chunking, and then raise CutOffError if its headers state a longer one."""
    stated, size, stream = head.stated_range().size, 0, Stream(body)
    for chunk in stream:
        size += len(chunk)
        yield chunk
    if head.encoding and not size:
        raise CutOffError("the reply breaks off before its compressed body")
    # Where a browser has unpacked the body, the stated length is that of other bytes.
    is_unpacked = head.encoding and is_plain_text(stream.head)
    if stated is not None and size < stated and not is_unpacked:
        raise CutOffError(f"the reply breaks off after {size:,} of its {stated:,} bytes")


def _without_chunking(file: BufferedReader, skipped: int) -> Iterator[bytes]:
    while size := _CHUNK_SIZE.fullmatch(file.readline(CHUNK)):
        left = int(size[1], 16)
        if not left:
            return
        left, skipped = max(left - skipped, 0), max(skipped - left, 0)
        while left and (piece := file.read1(min(left, CHUNK))):
            left -= len(piece)
            yield piece
        if file.readline(2) not in (b"\r\n", b"\n"):
            break
    raise CutOffError("the reply breaks off before its last chunk")
