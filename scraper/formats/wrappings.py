"""The wrappings of a capture, taken off as a stream: gzip, UTF-16, a BOM, base64."""

import base64
import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO

from scraper.errors import UnreadableError
from scraper.formats.chunks import ChunkFile

_CHUNK = 1 << 16
_MOST_GZIP_LAYERS = 3
_BASE64 = re.compile(rb"\s*+(?:[A-Za-z0-9+/]{60,}+\r?\n)*+[A-Za-z0-9+/]*+={0,2}\s*+")
_WIDE = (
    (re.compile(rb"\xff\xfe\0\0|\0\0\xfe\xff"), "utf-32"),
    (re.compile(rb"\xff\xfe|\xfe\xff"), "utf-16"),
    (re.compile(rb"(?:[\t-~]\0){8}"), "utf-16-le"),
    (re.compile(rb"(?:\0[\t-~]){8}"), "utf-16-be"),
)


class Source:
    """Bytes that are read once, but whose `head` can be looked at first."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._rest = iter(chunks)
        self.head = b""
        for chunk in self._rest:
            self.head += chunk
            if len(self.head) >= _CHUNK:
                break

    @classmethod
    def of(cls, stream: IO[bytes]) -> "Source":
        return cls(iter(lambda: stream.read(_CHUNK), b""))

    def chunks(self) -> Iterator[bytes]:
        return chain([self.head], self._rest)

    def file(self) -> IO[bytes]:
        return io.BufferedReader(ChunkFile(self.chunks()), _CHUNK)

    def read(self, file_size: int) -> bytes:
        return b"".join(at_most(self.chunks(), file_size, "file_size"))

    def lines(self, file_size: int) -> Iterator[bytes]:
        stream = self.file()
        while line := stream.readline(file_size + 3):
            if len(line) > file_size + 2:
                raise UnreadableError(f"a line is longer than limits.file_size, {file_size:,} bytes")
            yield line


def at_most(chunks: Iterable[bytes], most: int, limit: str) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > most:
            raise UnreadableError(f"it holds more than limits.{limit}, {most:,} bytes")
        yield chunk


def gunzipped(source: Source, unpacked_size: int) -> Source:
    for _ in range(_MOST_GZIP_LAYERS):
        if source.head.startswith(b"\x1f\x8b"):
            source = Source(at_most(_inflate(source.file()), unpacked_size, "unpacked_size"))
    return source


def _inflate(stream: IO[bytes]) -> Iterator[bytes]:
    try:
        with gzip.GzipFile(fileobj=stream) as packed:
            while chunk := packed.read1(_CHUNK):
                yield chunk
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise UnreadableError("its gzip data is cut off or damaged") from None


def as_utf8(source: Source) -> Source:
    """Without the BOM, and in UTF-8 if Windows saved it in a wider encoding."""
    for sign, encoding in _WIDE:
        if sign.match(source.head):
            source = Source(_recode(source.chunks(), encoding))
            break
    source.head = source.head.removeprefix(codecs.BOM_UTF8)
    return source


def _recode(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    for text in codecs.iterdecode(chunks, encoding, "replace"):
        yield text.encode()


def is_base64(head: bytes) -> bool:
    """A word or a checksum is valid base64 too, so a short one must also decode to text."""
    digits = b"".join(head.split())
    if not _BASE64.fullmatch(head) or re.fullmatch(rb"[0-9a-fA-F]*+", digits):
        return False
    if len(digits) > 200 or (digits.endswith(b"=") and len(digits) % 4 == 0):
        return True
    try:
        return "".join(base64.b64decode(digits, validate=True).decode().split()).isprintable()
    except ValueError:
        return False


def from_base64(source: Source) -> Source:
    return Source(_decode_base64(source.chunks()))


def _decode_base64(chunks: Iterable[bytes]) -> Iterator[bytes]:
    left = b""
    for chunk in chunks:
        left += b"".join(chunk.split())
        whole = len(left) // 4 * 4
        try:
            yield base64.b64decode(left[:whole], validate=True)
        except ValueError:
            raise UnreadableError("its base64 is damaged") from None
        left = left[whole:]
    if left:
        raise UnreadableError("its base64 is cut off")


def with_unix_line_ends(text: bytes) -> bytes:
    """Undo a change of every line end. Where only some are CRLF, they are the content's own."""
    if b"\n" not in text:
        return text.replace(b"\r", b"\n")
    return text.replace(b"\r\n", b"\n") if text.count(b"\r\n") == text.count(b"\n") else text
