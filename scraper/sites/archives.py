"""Unpacks a zip or tar archive that a user gives in place of a site."""

import os
from pathlib import Path
from typing import IO

from scraper.config import Limits
from scraper.doxygen.roots import site_root
from scraper.errors import UnreadableError
from scraper.formats.archives import archive_members, is_archive
from scraper.sites.scratch import ScratchFiles
from scraper.text import printable


def is_archive_file(path: Path) -> bool:
    """Tell whether a path is a regular file that begins as a zip or tar archive does."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return is_archive(file)


def unpacked_file(path: Path, limits: Limits, scratch: Path) -> ScratchFiles:
    """Unpack the site in an archive into a new folder below `scratch`."""
    with path.open("rb") as file:
        return unpacked_site(file, printable(os.fspath(path)), limits, scratch)


def unpacked_site(file: IO[bytes], name: str, limits: Limits, scratch: Path) -> ScratchFiles:
    """Unpack the site in an open archive called `name`. The first reading finds the site's root."""
    try:
        # If an archive has a name twice, the later member counts.
        last = {member.name: number for number, member in enumerate(archive_members(file, limits))}
        root, files = site_root(last), ScratchFiles(name, scratch)
        start = f"{root}/" * bool(root)
        for number, (path, mode, content) in enumerate(archive_members(file, limits)):
            if path.startswith(start) and last[path] == number:
                files.add(path.removeprefix(start), content, mode)
    except UnreadableError as error:
        raise UnreadableError(f"{name}: {error}") from error
    return files
