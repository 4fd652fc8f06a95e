"""Writes `normalized/` and `data/`."""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from scraper.errors import UsageError

_CHUNK = 1 << 20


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
