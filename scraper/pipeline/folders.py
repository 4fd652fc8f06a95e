"""A folder of the user's, as the input of `normalize` or `diff`."""

import os
from collections.abc import Iterator
from pathlib import Path

from scraper.errors import UsageError
from scraper.text import encodable
from scraper.writers.disk import walk


def files_and_links(folder: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    for path, entry in walk(folder, skipped=".git"):
        if entry.is_symlink() or entry.is_file():
            if path != encodable(path):
                raise UsageError(f"the name of {path} is not UTF-8")
            yield path, entry
