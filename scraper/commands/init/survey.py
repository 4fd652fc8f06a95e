"""Searches one revision of a repository, with few requests, for the folder that holds Doxygen's output."""

import re
from collections.abc import Iterator

from scraper.doxygen.roots import DOXYGENS_OWN
from scraper.fetchers.source import Repository
from scraper.gitobjects import FOLDER, Entry

_MOST_FOLDERS = 12
_USUAL_NAMES = ("latest", "docs", "doc", "html", "api", "doxygen", "public", "site")


def joined(*paths: str) -> str:
    """Join the parts of a path with slashes, leaving out the empty ones."""
    return "/".join(filter(None, paths))


class Survey:
    """Lists the folders of one revision on demand, and remembers each listing.

    If `source` is None, as when the server does not answer, every folder counts as empty.
    """

    def __init__(self, source: Repository | None, revision: str) -> None:
        self.has_no_source = source is None
        self._source = source
        self._revision = revision
        self._listed: dict[str, dict[str, Entry] | None] = {}

    def is_file(self, path: str) -> bool:
        """Return whether a path is not a folder. Without a source, guess that from the ending of its name."""
        return bool(re.search(r"\.[a-z]\w*$", path)) if self.has_no_source else self._entries(path) is None

    def has(self, path: str) -> bool:
        """Return whether the revision exists and has a file or folder at this path."""
        above, _, name = path.rpartition("/")
        entries = self._entries(above)
        return entries is not None and (not name or name in entries)

    def folders_in(self, path: str) -> list[str]:
        return [name for name, entry in (self._entries(path) or {}).items() if entry.mode == FOLDER]

    def folders_from(self, top: str) -> Iterator[str]:
        """Yield `top` and a few folders below it: those with a site's usual names, then the shallowest."""
        waiting = [top]
        for _ in range(_MOST_FOLDERS):
            if waiting:
                yield (path := waiting.pop(0))
                if not self._is_doxygens(path):
                    waiting += [joined(path, name) for name in self.folders_in(path) if name[0] != "."]
                    waiting.sort(key=_rank)

    def site_below(self, top: str) -> str | None:
        """Return the path from `top` to Doxygen's output, or else to the first folder with an index.html.

        Return None if neither is found.
        """
        site = None
        for path in self.folders_from(top):
            if self._is_doxygens(path) or (site is None and "index.html" in (self._entries(path) or ())):
                site = path.removeprefix(top).lstrip("/")
            if self._is_doxygens(path):
                break
        return site

    def _is_doxygens(self, path: str) -> bool:
        return not DOXYGENS_OWN.isdisjoint(self._entries(path) or ())

    def _entries(self, path: str) -> dict[str, Entry] | None:
        if path not in self._listed:
            folder = self._source.folder(self._revision, path) if self._source else None
            self._listed[path] = folder.entries if folder else None
        return self._listed[path]


def _rank(path: str) -> tuple[int, int]:
    name = path.rpartition("/")[2].lower()
    return _USUAL_NAMES.index(name) if name in _USUAL_NAMES else len(_USUAL_NAMES), path.count("/")
