"""Finds files that are already on this disk by their git blob ids."""

from bisect import bisect_left
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from scraper.config import Project
from scraper.errors import UsageError
from scraper.gitobjects import SUBMODULE, blob_id
from scraper.store.disk import walk
from scraper.store.layout import slots
from scraper.store.published import Release, proved_content
from scraper.store.swap import retired_folders
from scraper.store.user_folder import read_below

_File = tuple[str, Callable[[], bytes | None]]


class LocalBlobs:
    """Looks up content by blob id, in a project's releases and in an optional folder of the user's, `base`.

    `opened` is a release that the caller has open already, so that its manifest is not read again.
    """

    def __init__(self, project: Project, opened: Release | None = None, base: Path | None = None) -> None:
        self._project = project.folder
        self._most_bytes = project.limits.file_size
        self._base = base
        self._opened = {opened.folder: opened} if opened else {}

    def with_ids(self, wanted: Container[str]) -> Iterator[bytes]:
        """Yield the content of each file whose id is in `wanted`. The caller may remove ids meanwhile."""
        for blob, read in self._files():
            if blob in wanted and (content := read()) is not None:
                yield content

    def starting_with(self, prefix: str) -> Iterator[bytes]:
        """Yield the content of each file whose id starts with `prefix`. The first call builds an index."""
        for position in range(bisect_left(self._index, prefix, key=lambda file: file[0]), len(self._index)):
            blob, read = self._index[position]
            if not blob.startswith(prefix):
                return
            if (content := read()) is not None:
                yield content

    @cached_property
    def _index(self) -> list[_File]:
        return sorted(self._files(), key=lambda file: file[0])

    def _files(self) -> Iterator[_File]:
        """Yield each file's blob id with a function that reads it, loading one manifest at a time."""
        newest_first = [slot.folder for slot in reversed(slots(self._project))]
        for folder in [*newest_first, *retired_folders(self._project)]:
            with suppress(UsageError):  # Its manifest is damaged, or of a newer format.
                for record in self._opened.get(folder, Release(folder)).manifest.files:
                    if record.mode != SUBMODULE:
                        yield record.blob, partial(proved_content, folder, record)
        for path, _ in walk(self._base) if self._base else ():
            if (content := self._read_in_base(path)) is not None:
                yield blob_id(content), partial(self._read_in_base, path)

    def _read_in_base(self, path: str) -> bytes | None:
        found = read_below(self._base, path, self._most_bytes) if self._base else None
        return found[0] if found else None
