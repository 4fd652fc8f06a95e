"""Writes an export that is one file, with a checksum in it by which the next export notices an edit."""

import logging
import os
import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from scraper.commands.export.own_files import Written, locked_folder, remove_unfinished
from scraper.errors import UsageError
from scraper.store import disk
from scraper.store.published import sha256

log = logging.getLogger(__name__)


def write_file(path: Path, content: bytes, mark: bytes, earlier: Iterable[bytes]) -> Written:
    """Write a file with a checksum inserted after the text `mark`, so that the next export notices an edit.

    Version 0.2.0 wrote the mark without a checksum. Such a file is unedited if it equals `content` or one of
    the `earlier` contents. Otherwise that can't be told, and a copy of it is kept.
    """
    if path.is_dir():
        raise UsageError(f"--into {path} is a folder; give the name of the file to write")
    signed = _signed(content, mark)
    with locked_folder(path.parent):
        file = disk.read_regular(os.fspath(path))
        present = file.content if file else b""
        if (os.path.lexists(path) and not file) or (present and mark not in present[:256]):
            raise UsageError(f"{path} was not written by an export; move it away, or give another name")
        unsigned = re.sub(re.escape(mark) + rb", sha256 \w*", mark, present, count=1)
        if unsigned != present and _signed(unsigned, mark) != present:
            raise UsageError(f"{path} was edited since it was exported; move it away, or give another name")
        if present and unsigned == present and present != content and present not in earlier:
            log.warning("%s may have been edited, so a copy is kept as %s", path, _kept_copy(path, present))
        remove_unfinished([path.with_name(f".{path.name}.new")])
        if present != signed:
            disk.replace_file(path, signed)
    return Written(1, 0, {})


def _signed(content: bytes, mark: bytes) -> bytes:
    """Return the content with its own SHA-256 inserted after the first `mark`."""
    return content.replace(mark, b"%b, sha256 %b" % (mark, sha256(content).encode()), 1)


def _kept_copy(path: Path, content: bytes) -> Path:
    """Save a backup of the content, and return its path.

    The path is the first of `NAME.old`, `NAME.old-2` and so on that holds nothing else.
    """
    for number in count(1):
        copy = path.with_name(f"{path.name}.old" + f"-{number}" * (number > 1))
        if not os.path.lexists(copy):
            disk.replace_file(copy, content)
        if (found := disk.read_regular(os.fspath(copy))) and found.content == content:
            break
    return copy
