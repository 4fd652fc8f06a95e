"""Decompresses, decodes and limits bytes that arrive in chunks, without holding them all in memory."""

import binascii
import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from typing import IO

from scraper.config.limits import Limits
from scraper.errors import CutOffError, LimitError, UnreadableError

CHUNK = 1 << 16


class Stream:
    """A sequence of chunks that can be read once, and whose first bytes can be looked at before in `head`.

    If the chunks are cut off within those first bytes, the error is raised only after they have been read.
    """

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._rest = iter(chunks)
        self.head = b""
        self._cut: CutOffError | None = None
        try:
            while len(self.head) < CHUNK and (chunk := next(self._rest, None)) is not None:
                self.head += chunk
        except CutOffError as error:
            self._cut = error

    def __iter__(self) -> Iterator[bytes]:
        yield self.head
        if self._cut:
            raise self._cut
        for chunk in self._rest:  # noqa: UP028 - `yield from` would close the rest along with this reader
            yield chunk


class UntilCut:
    """Passes chunks on, and ends quietly where they raise `CutOffError`.

    `cut` then holds that error's message.
    """

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = chunks
        self.cut: str | None = None

    def __iter__(self) -> Iterator[bytes]:
        try:
            yield from self._chunks
        except CutOffError as error:
            self.cut = str(error)

    def read_to_end(self) -> str | None:
        """Discard the chunks, and return the reason if they are cut off."""
        for _ in self:
            pass
        return self.cut


class _ChunkFile(io.RawIOBase):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size] = rest[:size]
        self._rest = rest[size:]
        return size


def as_file(chunks: Iterable[bytes]) -> io.BufferedReader:
    """Return a binary file object that reads from the chunks."""
    return io.BufferedReader(_ChunkFile(chunks), CHUNK)


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(CHUNK), b"")


def gunzip(chunks: Iterable[bytes]) -> Iterator[bytes]:
    try:
        with gzip.GzipFile(fileobj=as_file(chunks)) as packed:
            while chunk := packed.read1(4 * CHUNK):
                yield chunk
    except EOFError:
        raise CutOffError("the gzip data is cut off or damaged") from None
    except (zlib.error, gzip.BadGzipFile):
        raise UnreadableError("the gzip data is cut off or damaged") from None


def unbase64(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Decode base64 strictly, since a lenient decoder would silently turn an error page into junk."""
    rest = b""
    try:
        for chunk in chunks:
            text = rest + chunk.translate(None, b" \t\r\n")
            whole = len(text) - len(text) % 4
            rest = text[whole:]
            yield binascii.a2b_base64(text[:whole], strict_mode=True)
    except binascii.Error as error:
        raise UnreadableError("it is not base64") from error
    if rest:
        raise CutOffError("the base64 text is cut off")


def capped(chunks: Iterable[bytes], what: str, limits: Limits, key: str, times: int = 1) -> Iterator[bytes]:
    """Pass chunks on, and raise `LimitError` once their size exceeds the limit named `key`.

    `what` names the data in the message. `times` multiplies the limit, to allow for an encoding's overhead.
    """
    limit: int = getattr(limits, key)
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > limit * times:
            raise LimitError(what, key, limit)
        yield chunk


def read_whole(chunks: Iterable[bytes], what: str, limits: Limits, times: int = 1) -> bytes:
    """Join the chunks, or raise `LimitError` if they exceed `times` the size limit for one file."""
    return b"".join(capped(chunks, what, limits, "file_size", times))


def lines(chunks: Iterable[bytes], limits: Limits) -> Iterator[bytes]:
    """Yield the lines of a diff, split on LF alone and with the LF kept."""
    file = as_file(chunks)
    longest = limits.file_size + len(b"+\r\n")
    while batch := io.BytesIO(file.read1(CHUNK) + file.readline(longest + 1)).readlines():
        if max(map(len, batch)) > longest:
            raise LimitError("a line of a diff", "file_size", limits.file_size)
        yield from batch
