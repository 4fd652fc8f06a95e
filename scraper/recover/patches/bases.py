"""Looks on disk for the file that a patch applies to: in the `--base` folder and in the fetched releases."""

import re
from collections.abc import Iterator
from pathlib import Path

from scraper.config import PathLike, Project
from scraper.errors import UsageError
from scraper.recover.patches.both_sides import Stored
from scraper.release_names import DEFAULT_PATTERN, LATEST, PLACEHOLDER
from scraper.store.local_blobs import LocalBlobs
from scraper.store.user_folder import read_below


def release_folders(project: Project) -> re.Pattern[str]:
    """Return a pattern that matches a release's folder, such as `23.11/`, at the start of a path."""
    settings = project.settings
    known = [settings.rolling, LATEST, *(pin.path for pin in settings.pins.values())]
    patterns = [re.escape(folder) for folder in known if folder]
    if settings.releases and (folder := settings.releases.path_of(PLACEHOLDER)):
        patterns.insert(0, f"(?:{settings.releases.pattern})".join(map(re.escape, folder.split(PLACEHOLDER))))
    return re.compile(f"^(?:{'|'.join([*patterns, DEFAULT_PATTERN])})/")


class DiskBases:
    """Finds the files that patches apply to, in a `--base` folder and in the project's fetched releases.

    A search by blob id finds a file under any name. A search by path looks only in the `--base` folder.
    """

    def __init__(self, project: Project, base: PathLike | None = None) -> None:
        self._folder = None if base is None else Path(base)
        if self._folder and not self._folder.is_dir():
            raise UsageError(f"--base {base} is not a folder")
        self.most_bytes = project.limits.file_size
        self._blobs = LocalBlobs(project, base=self._folder)
        self._release_folders = release_folders(project)

    def within_release(self, path: str) -> str:
        return self._release_folders.sub("", path)

    def at_path(self, path: str) -> Iterator[Stored]:
        for name in dict.fromkeys([path, self.within_release(path)]):
            if self._folder and (found := read_below(self._folder, name, self.most_bytes)):
                yield Stored(*found)

    def with_id(self, stated: str) -> Iterator[bytes]:
        return self._blobs.starting_with(stated)
