"""Writes `normalized/` and `data/`, and the journal that spares an update from deriving again."""

import hashlib
import os
import struct
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from scraper.errors import UsageError

_CHUNK = 1 << 20
# The lengths of a record's key and value, and the CRC of both.
_RECORD_HEAD = struct.Struct("<III")


class Span(NamedTuple):
    """Where a record lies in a journal."""

    start: int
    size: int


def write_file(path: str, chunks: Iterable[bytes]) -> str:
    """Write a new file and give its SHA-256. Never an existing one: that may be a link into a release."""
    digest = hashlib.sha256()
    try:
        file = open(path, "xb")  # noqa: SIM115
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        file = open(path, "xb")  # noqa: SIM115
    with file:
        for chunk in chunks:
            digest.update(chunk)
            file.write(chunk)
    return digest.hexdigest()


def copy_file(source: str, path: str) -> str:
    with open(source, "rb") as file:
        return write_file(path, iter(partial(file.read, _CHUNK), b""))


def link_if_intact(source: str, path: str, checksum: str) -> bool:
    """Hard-link a regular file that still has this SHA-256."""
    try:
        with open(os.open(source, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb", buffering=0) as file:
            if hashlib.sha256(file.read() or b"").hexdigest() != checksum:
                return False
        try:
            os.link(source, path)
        except FileNotFoundError:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            os.link(source, path)
    except OSError:
        return False
    return True


@contextmanager
def new_folder(into: Path) -> Iterator[Path]:
    """A hidden folder to work in. Its `normalized/` becomes `into`, which must be absent or empty."""
    if os.path.lexists(into) and (not into.is_dir() or any(into.iterdir())):
        raise UsageError(f"{into} is in the way: give a folder that is new or empty")
    parent = into if into.is_dir() else into.parent
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".normalizing-", dir=parent) as work:
        made = Path(work, "normalized")
        made.mkdir()
        yield Path(work)
        if parent != into:
            made.rename(into)
        else:
            for child in list(made.iterdir()):
                child.rename(into / child.name)


class Journal:
    """Keyed records on disk, so that memory holds only where they are.

    With a path, `keep` leaves them there for the next run. Each has a CRC, so damage costs only the reuse.
    """

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._size = 0
        self._file: BinaryIO
        if path is None:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = open(f"{path}.new", "w+b")  # noqa: SIM115

    def append(self, key: bytes, value: bytes) -> Span:
        head = _RECORD_HEAD.pack(len(key), len(value), zlib.crc32(value, zlib.crc32(key)))
        span = Span(self._size, self._file.write(b"".join([head, key, value])))
        self._size += span.size
        return span

    def read(self, span: Span) -> bytes:
        self._file.flush()
        record = os.pread(self._file.fileno(), span.size, span.start)
        return record[_RECORD_HEAD.size + _RECORD_HEAD.unpack_from(record)[0] :]

    def keep(self) -> None:
        self._file.flush()
        if self._path is not None:
            # The hidden folder may be deleted at any time.
            with suppress(FileNotFoundError):
                os.replace(f"{self._path}.new", self._path)

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()
        if self._path is not None:
            Path(f"{self._path}.new").unlink(missing_ok=True)


def journal_index(path: Path) -> dict[bytes, Span]:
    """The records of a kept journal, as far as it can be followed."""
    index = {}
    with suppress(OSError), open(path, "rb") as file:
        start, end = 0, os.fstat(file.fileno()).st_size
        while len(head := file.read(_RECORD_HEAD.size)) == _RECORD_HEAD.size:
            key_size, value_size, _ = _RECORD_HEAD.unpack(head)
            size = len(head) + key_size + value_size
            if start + size > end:
                break
            index[file.read(key_size)] = Span(start, size)
            start = file.seek(start + size)
    return index


def journal_value(path: str, key: bytes, span: Span) -> bytes | None:
    """A value from a kept journal, or None if it is gone or damaged."""
    with suppress(OSError, struct.error), open(path, "rb", buffering=0) as file:
        record = os.pread(file.fileno(), span.size, span.start)
        value = record[_RECORD_HEAD.size + len(key) :]
        if _RECORD_HEAD.unpack_from(record)[2] == zlib.crc32(value, zlib.crc32(key)):
            return value
    return None
