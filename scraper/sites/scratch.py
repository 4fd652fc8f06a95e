"""Collects files from a URL, a revision or a diff in a temporary folder, to be opened as a site."""

import tempfile
from pathlib import Path

from scraper.errors import IncompleteError, UsageError
from scraper.gitobjects import FILE, SUBMODULE, SYMLINK, Entry, blob_id
from scraper.store.user_folder import UserFolder


class ScratchFiles:
    """A new temporary folder below `scratch`, with a list of the files that were added to it.

    Only regular files are on disk: `targets` has what each link or submodule points to. `missing` says, by
    path, why a file that belongs here could not be fetched or written. Of the files in `pieces`,
    only the lines that a diff shows are known. If just one file was asked for, `file` is its path.
    """

    def __init__(self, name: str, scratch: Path) -> None:
        self.name = name
        self.folder = Path(tempfile.mkdtemp(dir=scratch))
        self.entries: list[Entry] = []
        self.targets: dict[str, bytes] = {}
        self.missing: dict[str, str] = {}
        self.pieces: set[str] = set()
        self.file: str | None = None
        self._writer = UserFolder(self.folder, force=False)

    def add(self, path: str, content: bytes, mode: str = FILE) -> None:
        """Add a file. If its path is unsafe or the disk can't hold it, it is listed as missing instead."""
        try:
            if mode in (SYMLINK, SUBMODULE):
                self.targets[path] = content
            else:
                self._writer.write(path, content, mode)
        except UsageError as error:
            self.missing[path] = f"it can't be written: {error}"
        else:
            self.entries.append(Entry(path, mode, blob_id(content)))

    def content(self) -> bytes:
        """Return the content of the single file."""
        assert self.file
        if self.missing:
            raise IncompleteError(f"{self.name}: {self.missing[self.file]}")
        return self.targets.get(self.file) or (self.folder / self.file).read_bytes()
