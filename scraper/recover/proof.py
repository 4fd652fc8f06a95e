"""Undoes the changes that showing and saving make to a file, until its bytes hash to its blob id."""

import codecs
import io
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, product

from scraper.gitobjects import blob_id, is_object_id
from scraper.model.release import Proof

# With an id shorter than git's usual abbreviation, trying many candidates would soon find a false match.
_SHORTEST_TO_SEARCH = 7
_MOST_TRIMMED_LINES = 8
_MOST_MIXED_LINES = 6
# Gitiles reads what is not UTF-8 as Latin-1; PowerShell reads a program's output in the console's code page.
_MISREAD_AS = ("latin-1", "cp1252", "cp437", "cp850")


def split_lines(content: bytes) -> list[bytes]:
    """Split content into lines as git does: on LF alone, with the LF kept."""
    return io.BytesIO(content).readlines()


def proof_by(stated: str) -> Proof:
    """Return how sure a match with this git hash is: `verified` if the hash is full, else `prefix`."""
    return "verified" if is_object_id(stated) else "prefix"


def first_match(candidates: Iterable[bytes], stated: str) -> bytes | None:
    """Return the first of these contents that hashes to a full or abbreviated git blob id, or None.

    Only the first content is tried if the id is very short.
    """
    if len(stated) < _SHORTEST_TO_SEARCH:
        candidates = islice(candidates, 1)
    return next((content for content in candidates if blob_id(content).startswith(stated)), None)


def respellings(content: bytes) -> Iterator[bytes]:
    """Yield the content, and then what it may have been before its encoding, spaces or line ends changed."""
    for encoded in _encodings(content):
        yield from _line_ends(encoded)
        if b"\xc2\xa0" in encoded:
            yield from _line_ends(encoded.replace(b"\xc2\xa0", b" "))


def _line_ends(content: bytes) -> Iterator[bytes]:
    """Yield the content as it is, with LF line ends, with CRLF line ends, and without trailing spaces."""
    yield content
    unix = content.replace(b"\r\n", b"\n")
    unpadded = b"\n".join(line.rstrip(b" \t") for line in unix.split(b"\n"))
    yield from _distinct(content, unix, unix.replace(b"\n", b"\r\n"), unpadded)[1:]


def originals(content: bytes) -> Iterator[bytes]:
    """Yield what a whole file may have been before it was saved.

    These are its variants in encoding, spaces and line ends, and each of them with or without a BOM and with
    other line ends at its end.
    """
    for spelled in respellings(content):
        yield spelled
        yield spelled.removesuffix(b"\n")
    for spelled in respellings(content):
        newline = b"\r\n" if b"\r\n" in spelled else b"\n"
        body = spelled.rstrip(b"\r\n")
        tail = spelled[len(body) :]
        tails = [tail, tail.removesuffix(b"\n"), tail.removesuffix(newline), tail + newline, b"\r\n", b"\r"]
        tails += [newline * count for count in range(_MOST_TRIMMED_LINES + 2)]
        for start, end in product((b"", codecs.BOM_UTF8), _distinct(*tails)):
            yield start + body.removeprefix(codecs.BOM_UTF8) + end


def _distinct(*candidates: bytes) -> list[bytes]:
    return list(dict.fromkeys(candidates))


def _encodings(content: bytes) -> Iterator[bytes]:
    """Yield the content, and then the bytes that it may have had before its encoding was changed."""
    yield content
    if content.isascii():
        return
    try:
        text = content.decode()
    except UnicodeDecodeError:
        for encoding in ("cp1252", "latin-1"):
            with suppress(UnicodeDecodeError):
                yield content.decode(encoding).encode()
        return
    encoded = [content, unicodedata.normalize("NFC", text).encode()]
    for encoding in _MISREAD_AS:
        with suppress(UnicodeEncodeError):
            encoded.append(text.encode(encoding))
    yield from chain(_distinct(*encoded)[1:], _mixed_encodings(text))


def _mixed_encodings(text: str) -> Iterator[bytes]:
    """Yield the text with each mix of UTF-8 and Latin-1 lines, if only a few lines are in doubt.

    A diff page guesses the encoding line by line, so any of its lines may have been Latin-1.
    """
    lines = text.split("\n")
    doubtful = [index for index, line in enumerate(lines) if not line.isascii() and max(line) <= "\xff"]
    if not 0 < len(doubtful) <= _MOST_MIXED_LINES:
        return
    encoded = [line.encode() for line in lines]
    for choice in islice(product(("utf-8", "latin-1"), repeat=len(doubtful)), 1, None):
        for index, encoding in zip(doubtful, choice, strict=True):
            encoded[index] = lines[index].encode(encoding)
        yield b"\n".join(encoded)
