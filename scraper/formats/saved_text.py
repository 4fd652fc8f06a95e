"""Recognises and undoes what saving may have done to a text: UTF-16, a BOM, base64 or other line ends."""

import base64
import codecs
import re

from scraper.formats.streams import Stream

_BASE64 = re.compile(rb"\s*+(?:[A-Za-z0-9+/]{60,}+\r?\n)*+[A-Za-z0-9+/]*+={0,2}\s*+")
_WIDE = (
    (re.compile(rb"\xff\xfe\0\0|\0\0\xfe\xff"), "utf-32"),
    (re.compile(rb"\xff\xfe|\xfe\xff"), "utf-16"),
    (re.compile(rb"(?:[\t-~]\0){8}"), "utf-16-le"),
    (re.compile(rb"(?:\0[\t-~]){8}"), "utf-16-be"),
)


def as_utf8(stream: Stream) -> Stream:
    """Return the stream without its BOM, converted to UTF-8 if it was saved as UTF-16 or UTF-32."""
    if encoding := next((encoding for sign, encoding in _WIDE if sign.match(stream.head)), None):
        stream = Stream(text.encode() for text in codecs.iterdecode(stream, encoding, "replace"))
    stream.head = stream.head.removeprefix(codecs.BOM_UTF8)
    return stream


def is_base64(head: bytes) -> bool:
    """Return whether the first bytes of an input look like base64.

    A word or a checksum is valid base64 too. So hexadecimal digits alone never count, and a short text
    without padding must decode to printable text.
    """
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
    """Decode bytes as Gitiles decodes a file: as UTF-8 if they are valid, and otherwise as Latin-1."""
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("latin-1")


def with_unix_line_ends(text: bytes) -> bytes:
    """Convert the line ends to LF if all of them are CRLF or CR. Mixed line ends belong to the content."""
    if b"\n" not in text:
        return text.replace(b"\r", b"\n")
    return text.replace(b"\r\n", b"\n") if text.count(b"\r\n") == text.count(b"\n") else text
