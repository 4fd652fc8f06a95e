"""Reads and applies git's binary patches, which hold a deflated file or delta in base 85."""

import base64
import re
import string
import zlib
from collections.abc import Iterator
from itertools import islice

from scraper.errors import UnreadableError
from scraper.formats.patches.filepatch import Payload
from scraper.formats.patches.hunks import Cursor

_HEADER = re.compile(rb"(literal|delta) (\d{1,15})\s")
_LENGTHS = (string.ascii_uppercase + string.ascii_lowercase).encode()
_DAMAGED = "the binary patch is cut off or damaged"
_LONGEST_NUMBER = 8


def read_payload(cursor: Cursor) -> Payload | None:
    """Read the `literal` or `delta` block at the cursor, or return None if no block starts there."""
    header = _HEADER.match(cursor.line)
    if not header:
        return None
    cursor.advance()
    deflated = bytearray()
    while cursor.line.strip() and b" " not in cursor.line:
        line = cursor.take()
        try:
            deflated += base64.b85decode(line[1:])[: _LENGTHS.index(line[0]) + 1]
        except ValueError:
            raise UnreadableError(_DAMAGED) from None
    if not cursor.line.strip():
        cursor.advance()
    return Payload(header[1] == b"delta", int(header[2]), bytes(deflated))


def apply_payload(payload: Payload, base: bytes, most_bytes: int) -> bytes:
    """Return the file that a binary patch makes from `base`. Refuse one that is larger than `most_bytes`."""
    _check_size(payload.size, most_bytes)
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(payload.deflated, payload.size + 1)
    except zlib.error:
        raise UnreadableError(_DAMAGED) from None
    if len(content) != payload.size or not inflater.eof:
        raise UnreadableError(_DAMAGED)
    try:
        return _apply_delta(iter(content), base, most_bytes) if payload.is_delta else content
    except StopIteration:
        raise UnreadableError(_DAMAGED) from None


def _check_size(size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise UnreadableError(f"the binary patch makes {size:,} bytes; limits.file_size is {most_bytes:,}")


def _apply_delta(delta: Iterator[int], base: bytes, most_bytes: int) -> bytes:
    if _number(delta) != len(base):
        raise UnreadableError("the binary patch does not fit: its base has another size")
    size = _number(delta)
    _check_size(size, most_bytes)
    result = bytearray()
    for command in delta:
        if command & 0x80:
            # Seven flags say which bytes follow, of a four-byte offset and a three-byte length.
            fields = bytes([next(delta) if command >> bit & 1 else 0 for bit in range(7)])
            offset = int.from_bytes(fields[:4], "little")
            result += base[offset : offset + (int.from_bytes(fields[4:], "little") or 0x10000)]
        else:
            result.extend(islice(delta, command))
        if len(result) > size:
            break
    if len(result) != size:
        raise UnreadableError(_DAMAGED)
    return bytes(result)


def _number(delta: Iterator[int]) -> int:
    """Read a number of variable length from a delta. Each byte holds seven bits, the lowest first."""
    number = 0
    for place in range(_LONGEST_NUMBER):
        byte = next(delta)
        number |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return number
    raise UnreadableError(_DAMAGED)
