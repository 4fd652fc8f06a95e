"""Observes releases that are folders on this machine."""

import glob
import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from scraper.doxygen.roots import site_root, version_stated_in
from scraper.errors import LimitError
from scraper.fetchers.faults import RefusedError
from scraper.fetchers.observed.source import ObservedSource, Seen, as_date
from scraper.fetchers.source import NoFolderError
from scraper.gitobjects import Entry, blob_id
from scraper.release_names import PLACEHOLDER, template_pattern
from scraper.store.downloads import Downloads
from scraper.store.user_files import files_and_links
from scraper.store.user_folder import read_below


def local_names(template: str, pattern: str) -> list[str]:
    """Return the names that fill `{release}` in a path. A link to another of these paths is an alias."""
    paths = glob.glob(glob.escape(template).replace(PLACEHOLDER, "*"))
    found = {
        path: match["release"]
        for path in paths
        if (match := template_pattern(template, pattern).fullmatch(path))
    }
    fewest_links_first = sorted(
        found, key=lambda path: sum(map(Path.is_symlink, (Path(path), *Path(path).parents)))
    )
    return list({os.path.realpath(path): found[path] for path in reversed(fewest_links_first)}.values())


class Folders(ObservedSource):
    """The source `folder:`. A folder has changed if the size or a time of one of its files has."""

    route = "folder"

    def _listed(self) -> Iterable[str]:
        return (
            name for name in local_names(self._template, self._pattern) if os.path.isdir(self._place_of(name))
        )

    def _observe(self, place: str, downloads: Downloads, before: Seen | None) -> Seen:
        if not os.path.isdir(place):
            raise (RefusedError if self._is_overwritten else NoFolderError)(f"{place} is no folder")
        root = (
            site_root(path for path, _ in files_and_links(Path(place))) if self._path is None else self._path
        )
        folder = Path(place, root)
        states = self._states(folder)
        stamp = hashlib.sha256(repr((root, states)).encode()).hexdigest()
        if before and before.stamp == stamp:
            return before
        files = []
        for path in states:
            found = read_below(folder, path, self._limits.file_size)
            if found is None:
                raise RefusedError(f"{folder / path} can't be read")
            files.append(Entry(path, found[1], blob_id(found[0])))
        if self._states(folder) != states:
            raise RefusedError(f"{folder} changed while it was being read")
        version = version_stated_in(states, lambda path: (folder / path).read_bytes())
        date = as_date(max((modified for _, modified, _ in states.values()), default=0) / 1e9)
        return Seen(files=files, date=date, stamp=stamp, root=root, version=version)

    def _states(self, folder: Path) -> dict[str, tuple[int, int, int]]:
        """Return the size and the two times of change of each file. Raises LimitError for too much."""
        states = {}
        for path, entry in files_and_links(folder):
            status = entry.stat(follow_symlinks=False)
            states[path] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
            if status.st_size > self._limits.file_size:
                raise LimitError(path, "file_size", self._limits.file_size)
            if len(states) > self._limits.file_count:
                raise LimitError("the release", "file_count", self._limits.file_count)
        return dict(sorted(states.items()))

    def _read_again(self, place: str, downloads: Downloads, seen: Seen, entry: Entry) -> bytes | None:
        found = read_below(Path(place, seen.root or ""), entry.path, self._limits.file_size)
        return found[0] if found else None
