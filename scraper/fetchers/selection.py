"""Lists and downloads the files below a path in one commit, or those that differ between two commits.

The files are found in tree listings that are checked against the commits' ids. The server's own diff is not
used: its ids are abbreviated, it lacks binary files, and it may end early without a sign.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from scraper.errors import MissingFilesError, UsageError
from scraper.fetchers.finding.trees import Trees
from scraper.fetchers.gitiles.plan import FILES_WORTH_AN_ARCHIVE
from scraper.fetchers.source import Download, Location, Repository
from scraper.gitobjects import FOLDER, SUBMODULE, Entry, blob_id

Side = Literal["old", "new"]

# After this many folders have been compared, each remaining one is listed recursively in one request.
_MOST_FOLDERS_WALKED = 100
_UNCOUNTED = 1 << 30


class _Part(NamedTuple):
    """The files to download from one folder, with paths relative to that folder.

    `total` counts all the files below the folder, or is `_UNCOUNTED` if they were not counted.
    """

    folder: Location
    files: list[Entry]
    total: int


class Selection:
    """The files at or below a path that differ between an old and a new commit, or all those of one commit.

    Like git, it enters only the folders that differ, so a small change to a huge tree is cheap.
    """

    def __init__(self, source: Repository, commits: dict[Side, str], path: str) -> None:
        self._source = source
        self._parts: dict[Side, list[_Part]] = {"old": [], "new": []}
        self._walked = 0
        parent, _, name = path.rpartition("/")
        self._trees = Trees(source, "")
        top = {
            side: Location(commit, parent, tree)
            for side, commit in commits.items()
            if (tree := self._trees.tree_at(commit, parent))
        }
        self.exists = self.is_folder = not name
        if name:
            entries = self._entries(top)
            named = [listed[name] for listed in entries.values() if name in listed]
            self.exists, self.is_folder = bool(named), any(entry.mode == FOLDER for entry in named)
            self._add_entries(top, entries, _differing(entries) & {name})
        else:
            self._add_folder(top)

    def files(self, side: Side) -> list[Entry]:
        """Return the selected files of the old or the new commit, with paths from the repository's root."""
        return [_from_root(part, entry) for part in self._parts[side] for entry in part.files]

    def download(
        self, side: Side, keep: Callable[[Entry, bytes], None]
    ) -> Iterator[tuple[Entry, str | None]]:
        """Download the selected files of the old or new commit, and pass each that is intact to `keep`.

        Yields each other file with the reason why it failed. A submodule is yielded with None as its reason.
        """
        yield from ((entry, None) for entry in self.files(side) if entry.mode == SUBMODULE)
        wanted = _PartsDestination([entry for entry in self.files(side) if entry.mode != SUBMODULE], keep)
        for part in self._parts[side]:
            wanted.start_part(part)
            # Single requests avoid downloading a huge folder's archive for under 1% of its files.
            via: Literal["raw"] | None = (
                "raw" if FILES_WORTH_AN_ARCHIVE < len(wanted.missing) < part.total // 100 else None
            )
            try:
                if wanted.missing:
                    self._source.deliver(Download(part.folder, wanted, wanted, part.total, False, via))
            except MissingFilesError as error:
                yield from ((_from_root(part, wanted.missing[p]), why) for p, why in error.reasons.items())

    def _entries(self, folders: dict[Side, Location]) -> dict[Side, dict[str, Entry]]:
        return {side: self._trees.entries(folder) for side, folder in folders.items()}

    def _add_folder(self, folders: dict[Side, Location]) -> None:
        """Select a folder's files that differ between the two commits, or all if only one has the folder."""
        self._walked += 1
        if len(folders) == 2 and self._walked <= _MOST_FOLDERS_WALKED:
            entries = self._entries(folders)
            if len(names := _differing(entries)) <= FILES_WORTH_AN_ARCHIVE:
                self._add_entries(folders, entries, names)
                return
        listings = {side: self._source.listing(*folder).files for side, folder in folders.items()}
        same = set(listings.get("old", ())).intersection(listings.get("new", ()))
        for side, files in listings.items():
            self._parts[side].append(_Part(folders[side], [f for f in files if f not in same], len(files)))

    def _add_entries(
        self, folders: dict[Side, Location], entries: dict[Side, dict[str, Entry]], names: set[str]
    ) -> None:
        """Select the files with these names in a folder, and descend into the folders with these names."""
        below: defaultdict[str, dict[Side, Location]] = defaultdict(dict)
        for side, folder in folders.items():
            named = [entries[side][name] for name in sorted(names) if name in entries[side]]
            self._parts[side].append(_Part(folder, [e for e in named if e.mode != FOLDER], _UNCOUNTED))
            for entry in named:
                if entry.mode == FOLDER:
                    below[entry.path][side] = Location(folder.commit, folder.path_of(entry.path), entry.id)
        for pair in below.values():
            self._add_folder(pair)


def _differing(entries: dict[Side, dict[str, Entry]]) -> set[str]:
    """Return the names in a folder that were added, removed or changed between the old and the new commit."""
    return {name for name, _ in entries.get("old", {}).items() ^ entries.get("new", {}).items()}


def _from_root(part: _Part, entry: Entry) -> Entry:
    """Return a file's entry with a path from the repository's root, and not from the folder `part`."""
    return entry._replace(path=part.folder.path_of(entry.path))


class _PartsDestination:
    """Receives downloaded files, one folder after another, so that equal content is downloaded only once.

    It implements `Destination`. It also implements `Base`, but has no files to which a diff could be applied.
    """

    def __init__(self, files: list[Entry], keep: Callable[[Entry, bytes], None]) -> None:
        self._keep = keep
        self._by_blob: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in files:
            self._by_blob[entry.id].append(entry)

    def start_part(self, part: _Part) -> None:
        """Move on to the folder `part`, and set `missing` to its files that have not been received yet."""
        self._folder = part.folder
        self.missing = {entry.path: entry for entry in part.files if entry.id in self._by_blob}

    def wanted_blobs(self) -> list[Entry]:
        return list({entry.id: entry for entry in self.missing.values()}.values())

    def offer(self, content: bytes, route: str) -> bool:
        entries, prefix = self._by_blob.pop(blob_id(content), []), self._folder.path_of("")
        for entry in entries:
            if entry.path.startswith(prefix):
                self.missing.pop(entry.path.removeprefix(prefix), None)
            self._keep(entry, content)
        return bool(entries)

    def diff_range(self) -> tuple[None, Location]:
        return None, self._folder

    def read(self, path: str) -> bytes:
        raise UsageError("there is none")
