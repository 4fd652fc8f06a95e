"""Builds and splits excerpts. An excerpt is a file with only those lines of a page that a raw diff shows.

It goes through the noise rules and the parser as any page does. A comment marks each gap. These comments hold
no line numbers, so two sides of a diff that differ only in noise are equal once they are normalized.
"""

import re
from collections.abc import Iterable, Iterator

_START = b"<!-- Only some lines of a page by Doxygen -->\n"
_GAP = re.compile(rb"<!-- (\d{1,18}) lines are not shown -->\n")


def as_excerpt(pieces: Iterable[tuple[int, bytes]]) -> bytes:
    """Join pieces of a page into an excerpt. Each piece is the number of its first line, and its bytes."""
    parts, end = [], None
    for start, lines in pieces:
        parts += [
            _START if end is None else b"<!-- %d lines are not shown -->\n" % max(start - end, 0),
            lines,
        ]
        end = start + lines.count(b"\n")
    return b"".join(parts)


def is_excerpt(content: bytes) -> bool:
    return content.startswith(_START)


def pieces_of(excerpt: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield each piece of an excerpt as the number of lines that are missing before it, and its bytes."""
    parts = [b"0", *_GAP.split(excerpt.removeprefix(_START))]
    return zip(map(int, parts[::2]), parts[1::2], strict=True)
