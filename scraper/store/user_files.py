"""Reads the files and folders that a user gives to a command such as `normalize` or `diff`."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from scraper.errors import UsageError
from scraper.store.disk import walk
from scraper.text import encodable

STANDARD_INPUT = "-"


def read_input(name: str) -> bytes:
    """Return the bytes of a file, or of standard input for `-`. Raise `UsageError` if it can't be read."""
    try:
        return sys.stdin.buffer.read() if name == STANDARD_INPUT else Path(name).read_bytes()
    except OSError as error:
        raise UsageError(f"{name} {unopened(name, error)}") from error


def unopened(name: str, error: OSError) -> str:
    """Return the message for an input that can't be opened, with a hint if it looks like a Gitiles URL."""
    advice = "; a URL starts with https:// or http://" if "/+" in name else ""
    return f"can't be read: {error.strerror}{advice}"


def files_and_links(folder: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Yield the relative path and the entry of each file and symbolic link below a folder, outside `.git`."""
    for path, entry in walk(folder, skipped=".git"):
        if entry.is_symlink() or entry.is_file():
            if path != encodable(path):
                raise UsageError(f"the name of {path} is not UTF-8")
            yield path, entry
