"""Reads the files of a zip or tar archive, within limits and with names that stay inside it."""

import io
import re
import stat
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from lzma import LZMAError
from typing import IO

from scraper.config.limits import Limits
from scraper.errors import IncompleteError, LimitError, UnreadableError
from scraper.formats.compression import unpacked
from scraper.formats.streams import UntilCut, chunks_of, read_whole
from scraper.formats.tars import HARD_LINK, TarMember, tar_members
from scraper.gitobjects import EXECUTABLE, FILE, SYMLINK, path_problem

ARCHIVE_ENDING = re.compile(r"\.(?:zip|tar(?:\.(?:gz|bz2|xz|zst))?|tgz|tbz2?|txz)$", re.IGNORECASE)
# macOS adds these to an archive. A repository's own folder is no part of a release either.
_NOT_CONTENT = re.compile(r"(?:^|/)(?:__MACOSX/|\.git/|\.git$|\.DS_Store$|\._[^/]*+$)")
_ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    LZMAError,
    EOFError,
    NotImplementedError,
    ValueError,
    struct.error,
)
_END_OF_TAR = 1024
_UTF8_NAMES, _ENCRYPTED = 0x800, 0x1


def is_archive(file: IO[bytes]) -> bool:
    """Tell by its first bytes whether a file is a zip archive, or a tar archive that may be compressed."""
    file.seek(0)
    with suppress(UnreadableError):
        head = unpacked(chunks_of(file), Limits()).head
        return head.startswith((b"PK\3\4", b"PK\5\6")) or head[257:262] == b"ustar"
    return False


def archive_members(file: IO[bytes], limits: Limits) -> Iterator[TarMember]:
    """Yield each file and symbolic link of an archive. If its only file is an archive, yield those of that.

    Raises UnreadableError if it is damaged or no archive, IncompleteError for a name that leads out of it,
    and LimitError if it holds too much.
    """
    members = _members(file, limits)
    first = list(islice(members, 2))
    if len(first) == 1 and ARCHIVE_ENDING.search(first[0].name):  # GitHub packs a Pages artifact like this.
        yield from _members(io.BytesIO(first[0].content), limits)
    else:
        yield from chain(first, members)


def _members(file: IO[bytes], limits: Limits) -> Iterator[TarMember]:
    if not is_archive(file):
        raise UnreadableError("it is neither a zip nor a tar archive, or is damaged")
    file.seek(0)
    is_zip, size = file.read(2) == b"PK", 0
    for count, member in enumerate((_in_zip if is_zip else _in_tar)(file, limits), 1):
        size += len(member.content)
        _check_totals(count, size, limits)
        name = _plain(member.name)
        if _NOT_CONTENT.search(name):
            continue
        if problem := path_problem(name):
            raise IncompleteError(f"the path {name!r} is refused: {problem}")
        yield member._replace(name=name)


def _plain(name: str) -> str:
    """Return a member's name without `./`, and with slashes in place of those that Windows may write."""
    parts = name.replace("\\", "/").split("/")
    return "/" * (not parts[0]) + "/".join(part for part in parts if part not in ("", "."))


def _check_totals(count: int, size: int, limits: Limits) -> None:
    if count > limits.file_count:
        raise LimitError("the archive", "file_count", limits.file_count)
    if size > limits.unpacked_size:
        raise LimitError("the archive", "unpacked_size", limits.unpacked_size)


def _in_tar(file: IO[bytes], limits: Limits) -> Iterator[TarMember]:
    links: dict[str, list[str]] = {}
    for member in _tar_to_its_end(file, limits):
        if member.mode == HARD_LINK:
            links.setdefault(_plain(member.content.decode(errors="surrogateescape")), []).append(member.name)
            _check_totals(len(links), 0, limits)
        else:
            yield member
    for member in _tar_to_its_end(file, limits) if links else ():
        names = links.get(_plain(member.name), []) if member.mode != HARD_LINK else []
        yield from (member._replace(name=name) for name in names)


def _tar_to_its_end(file: IO[bytes], limits: Limits) -> Iterator[TarMember]:
    """Yield a tar archive's members, and raise UnreadableError if the blocks at its end are missing."""
    file.seek(0)
    tail = b""

    def chunks() -> Iterator[bytes]:
        nonlocal tail
        for chunk in unpacked(chunks_of(file), limits):
            tail = (tail + chunk)[-_END_OF_TAR:]
            yield chunk

    stream = chunks()
    yield from tar_members(stream, lambda _: True, limits, with_hard_links=True)
    if UntilCut(stream).read_to_end() or tail != bytes(_END_OF_TAR):
        raise UnreadableError("the archive is cut off")


def _in_zip(file: IO[bytes], limits: Limits) -> Iterator[TarMember]:
    try:
        with zipfile.ZipFile(file) as archive:
            entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
            _check_totals(len(entries), sum(entry.file_size for entry in entries), limits)
            for entry in entries:
                if entry.flag_bits & _ENCRYPTED:
                    raise UnreadableError("the archive needs a password")
                if entry.file_size > limits.file_size:
                    raise LimitError(entry.filename, "file_size", limits.file_size)
                with archive.open(entry) as member:
                    content = read_whole(chunks_of(member), entry.filename, limits)
                mode = entry.external_attr >> 16
                kind = SYMLINK if stat.S_ISLNK(mode) else EXECUTABLE if mode & stat.S_IXUSR else FILE
                yield TarMember(_zip_name(entry), kind, content)
    except (*_ZIP_FAULTS, OSError) as error:
        raise UnreadableError(f"the archive is damaged: {error}") from error


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """Return a member's name. Most programs write UTF-8 without saying so."""
    with suppress(UnicodeError):
        return entry.filename if entry.flag_bits & _UTF8_NAMES else entry.filename.encode("cp437").decode()
    return entry.filename
