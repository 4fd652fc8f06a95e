"""Decompresses saved files and archived HTTP replies, a piece at a time."""

import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from scraper.config.limits import Limits
from scraper.errors import CutOffError, UnreadableError
from scraper.formats.streams import CHUNK, Stream, as_file, capped, gunzip

_Unpack = Callable[[Iterable[bytes]], Iterator[bytes]]

_DAMAGED = "the compressed data is cut off or damaged"
_MOST_LAYERS = 3
_TEXT = re.compile(rb"[\t\n\r -~]*")


def _through(
    opener: Callable[[IO[bytes]], Any], fault: type[Exception], chunks: Iterable[bytes]
) -> Iterator[bytes]:
    """Decompress chunks with an opener such as `bz2.open`, which raises `fault` for damaged data."""
    try:
        file = opener(as_file(chunks))
        yield from iter(lambda: file.read1(CHUNK), b"")
    except EOFError:
        raise CutOffError(_DAMAGED) from None
    except fault:
        raise UnreadableError(_DAMAGED) from None


def _bzip2(chunks: Iterable[bytes]) -> Iterator[bytes]:
    import bz2

    return _through(bz2.open, OSError, chunks)


def _xz(chunks: Iterable[bytes]) -> Iterator[bytes]:
    import lzma

    return _through(lzma.open, lzma.LZMAError, chunks)


def _zstd(chunks: Iterable[bytes]) -> Iterator[bytes]:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    return _through(zstd.open, zstd.ZstdError, chunks)


def _brotli(chunks: Iterable[bytes]) -> Iterator[bytes]:
    import brotli

    unpacker = brotli.Decompressor()
    try:
        for chunk in chunks:
            while (
                piece := unpacker.process(chunk, output_buffer_limit=CHUNK)
            ) or not unpacker.can_accept_more_data():
                yield piece
                chunk = b""
    except brotli.error:
        raise UnreadableError(_DAMAGED) from None
    if not unpacker.is_finished():
        raise CutOffError(_DAMAGED)


def _deflate(chunks: Iterable[bytes]) -> Iterator[bytes]:
    unpacker = zlib.decompressobj()
    try:
        for chunk in chunks:
            while piece := unpacker.decompress(chunk, CHUNK):
                yield piece
                chunk = unpacker.unconsumed_tail
    except zlib.error:
        raise UnreadableError(_DAMAGED) from None
    if not unpacker.eof:
        raise CutOffError(_DAMAGED)


_BY_FIRST_BYTES: dict[bytes, _Unpack] = {
    rb"\x1f\x8b": gunzip,
    rb"BZh\d1AY": _bzip2,
    rb"\xfd7zXZ": _xz,
    rb"\x28\xb5\x2f\xfd": _zstd,
}
_BY_NAME: dict[str, _Unpack] = {"br": _brotli, "deflate": _deflate}
_BY_ENCODING: dict[str, _Unpack] = _BY_NAME | {"gzip": gunzip, "x-gzip": gunzip, "zstd": _zstd}


def is_plain_text(head: bytes) -> bool:
    """Return whether the first bytes of a body are ASCII text, and so are not compressed.

    A browser's archive may keep the `Content-Encoding` header of a reply that it has decompressed.
    """
    return _TEXT.fullmatch(head, 0, 64) is not None


def without_encoding(chunks: Iterable[bytes], content_encoding: str) -> Iterator[bytes]:
    """Undo the compression that HTTP's `Content-Encoding` names, but none that the content has by itself."""
    stream = Stream(chunks)
    unpack = _BY_ENCODING.get(content_encoding)
    yield from unpack(stream) if unpack and not is_plain_text(stream.head) else stream


def unpacked(chunks: Iterable[bytes], limits: Limits, content_encoding: str = "") -> Stream:
    """Undo up to three layers of compression, as the first bytes or HTTP's `Content-Encoding` announce."""
    stream = Stream(chunks)
    named = None if is_plain_text(stream.head) else _BY_NAME.get(content_encoding.strip().lower())
    for _ in range(_MOST_LAYERS):
        signed = (unpack for sign, unpack in _BY_FIRST_BYTES.items() if re.match(sign, stream.head))
        if unpack := named or next(signed, None):
            stream, named = (
                Stream(capped(unpack(stream), "what it unpacks to", limits, "unpacked_size")),
                None,
            )
    return stream
