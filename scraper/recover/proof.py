"""Undoing the ways in which showing and saving a file change it, until the bytes hash to its id."""

import codecs
import io
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, product

from scraper.gitobjects import blob_id, is_object_id
from scraper.model.release import Proof

# Below git's usual abbreviation, trying many candidates would soon find a false match.
_SHORTEST_TO_SEARCH = 7
_MOST_TRIMMED_LINES = 8
_MOST_MIXED_LINES = 6
# Gitiles reads what is not UTF-8 as Latin-1; PowerShell reads a program's output in the console's code page.
_MISREAD_AS = ("latin-1", "cp1252", "cp437", "cp850")


def split_lines(content: bytes) -> list[bytes]:
    """Lines as git sees them: split on LF alone, each with its LF."""
    return io.BytesIO(content).readlines()


def proof_by(stated: str) -> Proof:
    """What a match with this full or abbreviated id proves."""
    return "verified" if is_object_id(stated) else "prefix"


def first_match(candidates: Iterable[bytes], stated: str) -> bytes | None:
    """The first candidate that hashes to the full or abbreviated id."""
    if len(stated) < _SHORTEST_TO_SEARCH:
        candidates = islice(candidates, 1)
    return next((content for content in candidates if blob_id(content).startswith(stated)), None)


def respellings(content: bytes) -> Iterator[bytes]:
    """The content, then what it may have been before its encoding, spaces or line ends were changed."""
    for encoded in _encodings(content):
        yield from _line_ends(encoded)
        if b"\xc2\xa0" in encoded:
            yield from _line_ends(encoded.replace(b"\xc2\xa0", b" "))


def _line_ends(content: bytes) -> Iterator[bytes]:
    yield content
    unix = content.replace(b"\r\n", b"\n")
    unpadded = b"\n".join(line.rstrip(b" \t") for line in unix.split(b"\n"))
    yield from _distinct(content, unix, unix.replace(b"\n", b"\r\n"), unpadded)[1:]


def originals(content: bytes) -> Iterator[bytes]:
    """Like `respellings`, for a whole file: its BOM and its last line ends may be lost too."""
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
    """A diff page guesses the encoding line by line, so any of its lines may have been Latin-1."""
    lines = text.split("\n")
    doubtful = [index for index, line in enumerate(lines) if not line.isascii() and max(line) <= "\xff"]
    if not 0 < len(doubtful) <= _MOST_MIXED_LINES:
        return
    encoded = [line.encode() for line in lines]
    for choice in islice(product(("utf-8", "latin-1"), repeat=len(doubtful)), 1, None):
        for index, encoding in zip(doubtful, choice, strict=True):
            encoded[index] = lines[index].encode(encoding)
        yield b"\n".join(encoded)
