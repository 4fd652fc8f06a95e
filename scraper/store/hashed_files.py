"""Writes `normalized/` and `data/`."""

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

T = TypeVar("T")

_BUFFER = 1 << 16


def write_hashed(path: str, chunks: Iterable[bytes]) -> str:
    """Write a new file and give its SHA-256. Never an existing one: that may be a link into a release."""
    digest = hashlib.sha256()
    # A stated size of buffer spares `open` some questions to the system.
    with _with_parents(lambda new: open(new, "xb", buffering=_BUFFER), path) as file:
        for chunk in chunks:
            digest.update(chunk)
            file.write(chunk)
    return digest.hexdigest()


def copy_hashed(source: str, path: str) -> str:
    with open(source, "rb") as file:
        return write_hashed(path, iter(partial(file.read, _BUFFER), b""))


def reuse_file(source: str, path: str, checksum: str | None, *, link: bool) -> bool:
    """Copy or hard-link a regular file, unless it no longer has this SHA-256."""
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
    try:
        return create(path)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return create(path)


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
