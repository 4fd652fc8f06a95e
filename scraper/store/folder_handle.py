"""Holds a folder open, so that it can still be read after a fetch has put another in its place."""

import os
import weakref
from contextlib import suppress
from itertools import chain
from pathlib import Path

from scraper.store.disk import read_regular
from scraper.store.swap import moved_folders


class FolderHandle:
    """An open folder, whose files stay readable when the folder is renamed.

    `identity` is passed only when a handle is unpickled. It lets another process find the same folder even if
    that has been moved.
    """

    def __init__(self, path: Path, identity: os.stat_result | None = None) -> None:
        self.path = path
        self._identity = identity
        self._descriptor: int | None = None
        for place in chain([path], *map(moved_folders, path.parents[:2] if identity else ())):
            with suppress(FileNotFoundError, NotADirectoryError):
                descriptor = os.open(place, os.O_RDONLY | os.O_DIRECTORY)
                weakref.finalize(self, os.close, descriptor)
                self._identity = self._identity or os.fstat(descriptor)
                if os.path.samestat(self._identity, os.fstat(descriptor)):
                    self._descriptor = descriptor
                    return

    def __reduce__(self) -> tuple[object, ...]:
        return FolderHandle, (self.path, self._identity)

    def read(self, name: str) -> bytes | None:
        """Return the content of a regular file in the folder, or None if it can't be read."""
        found = None if self._descriptor is None else read_regular(name, self._descriptor)
        return found.content if found else None

    def was_replaced(self) -> bool:
        """Return whether the folder has been replaced, moved or deleted since it was opened."""
        try:
            return self._identity is not None and not os.path.samestat(self._identity, os.stat(self.path))
        except FileNotFoundError:
            return True
