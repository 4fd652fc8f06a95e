"""Reads the files of a tar archive as it arrives. Their names are never used as paths here."""

import tarfile
from collections.abc import Callable, Iterable, Iterator
from typing import IO, NamedTuple, cast

from scraper.config.limits import Limits
from scraper.errors import LimitError, UnreadableError
from scraper.formats.streams import CHUNK, as_file
from scraper.gitobjects import EXECUTABLE, FILE, SYMLINK

HARD_LINK = "hard link"  # This is the mode of a member whose `content` is the name of an earlier one.


class TarMember(NamedTuple):
    """A file or link from a tar archive. `mode` is a git mode, and the `content` of a link is its target."""

    name: str
    mode: str
    content: bytes


class _ForwardFile:
    """A file object for `tarfile` that can seek only forward.

    It replaces `tarfile`'s own stream mode, which copies its buffer at every read.
    """

    def __init__(self, chunks: Iterable[bytes], longest_read: int) -> None:
        self._file = as_file(chunks)
        self._longest_read = longest_read
        self._position = 0

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        if position < self._position:
            raise tarfile.ReadError("it points backward")
        while self._position < position and self.read(min(position - self._position, CHUNK)):
            pass

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self._longest_read:
            raise tarfile.ReadError("a header has an absurd size")
        data = self._file.read(size)
        self._position += len(data)
        return data


def tar_members(
    chunks: Iterable[bytes],
    is_wanted: Callable[[str], bool],
    limits: Limits,
    *,
    with_hard_links: bool = False,
) -> Iterator[TarMember]:
    """Yield each regular file and symbolic link of a tar archive whose name `is_wanted` accepts."""
    file = _ForwardFile(chunks, max(limits.file_size, CHUNK))
    try:
        with tarfile.TarFile(fileobj=cast(IO[bytes], file), encoding="utf-8") as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # It would keep every header.
                if member.issym() and is_wanted(member.name):
                    yield TarMember(member.name, SYMLINK, member.linkname.encode(errors="surrogateescape"))
                elif member.islnk() and with_hard_links:
                    yield TarMember(member.name, HARD_LINK, member.linkname.encode(errors="surrogateescape"))
                elif member.issparse():
                    raise tarfile.ReadError("it holds a sparse file")
                elif member.isreg() and is_wanted(member.name):
                    if member.size > limits.file_size:
                        raise LimitError(member.name, "file_size", limits.file_size)
                    if len(content := file.read(member.size)) < member.size:
                        raise tarfile.ReadError("it is cut off")
                    yield TarMember(member.name, EXECUTABLE if member.mode & 0o100 else FILE, content)
    except (tarfile.TarError, ValueError, IndexError, OverflowError, RecursionError) as error:
        raise UnreadableError(f"the archive is damaged: {error}") from error
