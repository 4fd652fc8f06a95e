"""What a capture may be wrapped in, recognised and taken off as a stream: compression, UTF-16, base64."""

import base64
import bz2
import codecs
import lzma
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, Any

from scraper.config.limits import Limits
from scraper.errors import UnreadableError
from scraper.formats.streams import Stream, as_file, capped, chunks_of, gunzip

_MOST_LAYERS = 3
_BASE64 = re.compile(rb"\s*+(?:[A-Za-z0-9+/]{60,}+\r?\n)*+[A-Za-z0-9+/]*+={0,2}\s*+")
_WIDE = (
    (re.compile(rb"\xff\xfe\0\0|\0\0\xfe\xff"), "utf-32"),
    (re.compile(rb"\xff\xfe|\xfe\xff"), "utf-16"),
    (re.compile(rb"(?:[\t-~]\0){8}"), "utf-16-le"),
    (re.compile(rb"(?:\0[\t-~]){8}"), "utf-16-be"),
)


def _unpack(open_packed: Callable[[IO[bytes]], Any], chunks: Iterable[bytes]) -> Iterator[bytes]:
    try:
        yield from chunks_of(open_packed(as_file(chunks)))
    except (EOFError, OSError, lzma.LZMAError):
        raise UnreadableError("the compressed data is cut off or damaged") from None


_PACKED: dict[bytes, Callable[[Iterable[bytes]], Iterator[bytes]]] = {
    rb"\x1f\x8b": gunzip,
    rb"BZh\d1AY": partial(_unpack, bz2.open),
    rb"\xfd7zXZ": partial(_unpack, lzma.open),
}


def unpacked(stream: Stream, limits: Limits) -> Stream:
    """The stream without the compression that its first bytes announce, if any."""
    for _ in range(_MOST_LAYERS):
        for sign, unpack in _PACKED.items():
            if re.match(sign, stream.head):
                stream = Stream(capped(unpack(stream), "what it unpacks to", limits, "unpacked_size"))
    return stream


def as_utf8(stream: Stream) -> Stream:
    """Without the BOM, and in UTF-8 if Windows saved it in a wider encoding."""
    if encoding := next((encoding for sign, encoding in _WIDE if sign.match(stream.head)), None):
        stream = Stream(text.encode() for text in codecs.iterdecode(stream, encoding, "replace"))
    stream.head = stream.head.removeprefix(codecs.BOM_UTF8)
    return stream


def is_base64(head: bytes) -> bool:
    """A word or a checksum is valid base64 too, so a short one must also decode to text."""
    if not _BASE64.fullmatch(head):
        return False
    digits = b"".join(head.split())
    if re.fullmatch(rb"[0-9a-fA-F]*+", digits):
        return False
    if len(digits) > 200 or (digits.endswith(b"=") and len(digits) % 4 == 0):
        return True
    try:
        return "".join(base64.b64decode(digits, validate=True).decode().split()).isprintable()
    except ValueError:
        return False


def decoded(content: bytes) -> str:
    """As Gitiles reads a file: what is not UTF-8 is Latin-1."""
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("latin-1")


def with_unix_line_ends(text: bytes) -> bytes:
    """Undo a change of every line end. Where only some are CRLF, they are the content's own."""
    if b"\n" not in text:
        return text.replace(b"\r", b"\n")
    return text.replace(b"\r\n", b"\n") if text.count(b"\r\n") == text.count(b"\n") else text
