"""Unpacking replies as they arrive, in bounded memory."""

import binascii
import io
import tarfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import IO, cast

from scraper.config import Limits
from scraper.errors import LimitError, UnreadableError
from scraper.formats.chunks import ChunkFile

_PIECE = 1 << 18
_GZIP = 16 + zlib.MAX_WBITS


def gunzip(chunks: Iterable[bytes]) -> Iterator[bytes]:
    unpacker = zlib.decompressobj(_GZIP)
    try:
        for chunk in chunks:
            while chunk:
                if unpacker.eof:
                    unpacker = zlib.decompressobj(_GZIP)
                yield unpacker.decompress(chunk, _PIECE)
                chunk = unpacker.unused_data if unpacker.eof else unpacker.unconsumed_tail
        yield unpacker.flush()
    except zlib.error as error:
        raise UnreadableError(f"the reply is not sound gzip ({error})") from error
    if not unpacker.eof:
        raise UnreadableError("the gzip data is cut short")


def unbase64(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Strictly, since a lenient decoder turns any page into junk without complaint."""
    rest = b""
    try:
        for chunk in chunks:
            text = rest + chunk.translate(None, b"\r\n")
            whole = len(text) - len(text) % 4
            rest = text[whole:]
            yield binascii.a2b_base64(text[:whole], strict_mode=True)
    except binascii.Error as error:
        raise UnreadableError("the reply is not base64") from error
    if rest:
        raise UnreadableError("the base64 text is cut short")


def capped(chunks: Iterable[bytes], what: str, limits: Limits, key: str, times: int = 1) -> Iterator[bytes]:
    """Pass chunks on until they exceed a limit; `times` allows for an encoding's overhead."""
    limit: int = getattr(limits, key)
    size = 0
    for chunk in chunks:
        size += len(chunk)
        if size > limit * times:
            raise LimitError(what, key, limit)
        yield chunk


def lines(chunks: Iterable[bytes], limits: Limits) -> Iterator[bytes]:
    """Split on LF alone, keeping it."""
    reader = io.BufferedReader(ChunkFile(chunks), _PIECE)
    longest = limits.file_size + 4096
    while line := reader.readline(longest):
        if len(line) == longest:
            raise LimitError("a line of a diff", "file_size", limits.file_size)
        yield line


class _ForwardFile:
    """Enough of a seekable file for `tarfile`, whose own stream mode copies its buffer at every read."""

    def __init__(self, chunks: Iterable[bytes], longest_read: int) -> None:
        self._reader = io.BufferedReader(ChunkFile(chunks), _PIECE)
        self._longest_read = longest_read
        self._position = 0

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        if position < self._position:
            raise tarfile.ReadError("it points backward")
        while self._position < position and self.read(min(position - self._position, _PIECE)):
            pass

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self._longest_read:
            raise tarfile.ReadError("a header has an absurd size")
        data = self._reader.read(size)
        self._position += len(data)
        return data


def tar_members(
    chunks: Iterable[bytes], is_wanted: Callable[[str], bool], limits: Limits
) -> Iterator[tuple[str, bytes]]:
    """The name and bytes (a link's target) of each wanted member. Names are never used as paths."""
    stream = _ForwardFile(chunks, max(limits.file_size, _PIECE))
    try:
        with tarfile.TarFile(fileobj=cast(IO[bytes], stream), encoding="utf-8") as archive:
            while member := archive.next():
                if not is_wanted(member.name):
                    continue
                if member.issym():
                    yield member.name, member.linkname.encode(errors="surrogateescape")
                elif member.isreg():
                    if member.size > limits.file_size:
                        raise LimitError(member.name, "file_size", limits.file_size)
                    yield member.name, stream.read(member.size)
    except (tarfile.TarError, ValueError, IndexError, OverflowError, RecursionError) as error:
        raise UnreadableError(f"the archive is damaged: {error}") from error
