"""Proved files that are on disk already, found by their id."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from scraper.gitobjects import SUBMODULE
from scraper.records import FileRecord
from scraper.writers.layout import slots
from scraper.writers.published import NewerFormatError, open_if_readable, proved_content
from scraper.writers.swap import retired_folders


def stored_files(project: Path) -> Iterator[tuple[Path, FileRecord]]:
    """Every file of every release, with its release's folder; one manifest is in memory at a time."""
    for folder in [*(slot.folder for slot in reversed(slots(project))), *retired_folders(project)]:
        try:
            release = open_if_readable(folder)
        except NewerFormatError:
            continue
        for record in release.manifest.files if release else ():
            if record.mode != SUBMODULE:
                yield folder, record


class LocalBlobs:
    """The files of all releases in a project's folder. Each is hashed again when it is read."""

    def __init__(self, project: Path) -> None:
        self._project = project

    @cached_property
    def _by_id(self) -> list[tuple[Path, FileRecord]]:
        return sorted(stored_files(self._project), key=lambda stored: stored[1].blob)

    def find(self, blob: str) -> bytes | None:
        """The bytes whose id is, or starts with, `blob`."""
        stored = self._by_id
        for position in range(bisect_left(stored, blob, key=lambda item: item[1].blob), len(stored)):
            folder, record = stored[position]
            if not record.blob.startswith(blob):
                break
            if (content := proved_content(folder, record)) is not None:
                return content
        return None
