"""Writes a release's generated files, such as `normalized/`, and computes each SHA-256 while writing."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from scraper.errors import UsageError
from scraper.store.disk import read_regular, write_new
from scraper.store.layout import NORMALIZED

T = TypeVar("T")

_BUFFER = 1 << 16


def write_hashed(path: str, chunks: Iterable[bytes]) -> str:
    """Write a new file, and return its SHA-256.

    The file must not exist, since an existing one may be a hard link into a published release.
    """
    digest = hashlib.sha256()
    with _with_parents(lambda new: open(new, "xb", buffering=_BUFFER), path) as file:
        for chunk in chunks:
            digest.update(chunk)
            file.write(chunk)
    return digest.hexdigest()


def write_whole(path: str, content: bytes) -> str:
    """Do as `write_hashed` for content that is all in memory, with fewer system calls."""
    _with_parents(partial(write_new, content=content), path)
    return hashlib.sha256(content).hexdigest()


def copy_hashed(source: str, path: str) -> str:
    """Copy a file to a new path, and return its SHA-256."""
    with open(source, "rb") as file:
        return write_hashed(path, iter(partial(file.read, _BUFFER), b""))


def reuse_file(source: str, path: str, checksum: str | None, *, link: bool) -> bool:
    """Copy or hard-link a regular file if it has the SHA-256 `checksum`, and return whether it did."""
    found = read_regular(source)
    if found is None or hashlib.sha256(found.content).hexdigest() != checksum:
        return False
    if link:
        with suppress(OSError):  # Some disks have no hard links.
            _with_parents(partial(os.link, source), path)
            return True
    _with_parents(partial(write_new, content=found.content), path)
    return True


def _with_parents(create: Callable[[str], T], path: str) -> T:
    """Call `create` on a path, and once more after making the path's folders if they are missing."""
    try:
        return create(path)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return create(path)


@contextmanager
def new_folder(into: Path) -> Iterator[Path]:
    """Yield a hidden working folder, and move the contents of its `normalized/` to `into` on success.

    Raises UsageError unless `into` is absent or is an empty folder.
    """
    if os.path.lexists(into) and (not into.is_dir() or any(into.iterdir())):
        raise UsageError(f"{into} is in the way: give a folder that is new or empty")
    parent = into if into.is_dir() else into.parent
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".normalizing-", dir=parent) as work:
        made = Path(work, NORMALIZED)
        made.mkdir()
        yield Path(work)
        if parent != into:
            made.rename(into)
        else:
            for child in list(made.iterdir()):
                child.rename(into / child.name)
