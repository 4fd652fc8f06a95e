"""Listing a tree from git's raw objects, which show it exactly as it is stored."""

from collections import Counter
from collections.abc import Collection

from scraper.errors import LimitError
from scraper.fetchers.faults import BadReplyError, UnprovableError
from scraper.fetchers.git.copy import Copy
from scraper.fetchers.source import Folder, TreeListing
from scraper.gitobjects import FOLDER, Entry, object_id, read_tree, tree_id, usual_mode

# A mode, a name of 255 bytes and an id.
_LONGEST_ROW = 300


class TreeReader:
    """Each tree is read and hashed once."""

    def __init__(self, copy: Copy, most_files: int) -> None:
        self._copy = copy
        self._most_files = most_files
        self._rows: dict[str, list[Entry]] = {}
        self._odd_modes: dict[str, dict[str, str]] = {}

    def folder(self, tree: str) -> Folder:
        self._read([tree])
        return Folder(tree, {row.path: row for row in self._rows[tree]}, self._odd_modes[tree])

    def listing(self, tree: str) -> TreeListing:
        self._read_all(tree)
        listing, waiting = TreeListing([], {}), [("", tree)]
        while waiting:
            prefix, folder = waiting.pop()
            listing.odd_modes.update({prefix + name: mode for name, mode in self._odd_modes[folder].items()})
            for name, mode, inner in self._rows[folder]:
                if mode != FOLDER:
                    listing.files.append(Entry(prefix + name, mode, inner))
                    continue
                waiting.append((f"{prefix}{name}/", inner))
                if not self._rows[inner]:
                    listing.odd_modes.setdefault(prefix + name, FOLDER)
        if tree_id(*listing) != tree:
            raise UnprovableError(f"the tree {tree} is malformed: its entries are out of order or doubled")
        return listing

    def _read_all(self, tree: str) -> None:
        """Level by level, counting: a few small trees, each named many times, can hold billions of files."""
        level, files, folders = Counter([tree]), 0, 0
        while level:
            self._read(level)
            below: Counter[str] = Counter()
            for folder, times in level.items():
                for row in self._rows[folder]:
                    if row.mode == FOLDER:
                        below[row.id] += times
                    else:
                        files += times
            level, folders = below, folders + below.total()
            if max(files, folders) > self._most_files:
                raise self._too_many()

    def _read(self, trees: Collection[str]) -> None:
        unread = [tree for tree in trees if tree not in self._rows]
        if not unread:
            return
        for tree, raw in zip(unread, self._copy.objects(unread, self._check_size), strict=True):
            if object_id("tree", raw) != tree:
                raise BadReplyError(f"the tree {tree} does not hash to its id")
            rows = read_tree(raw)
            usual = {mode: usual_mode(mode) for mode in {row.mode for row in rows}}
            odd = {row.path: row.mode for row in rows if usual[row.mode] != row.mode}
            self._rows[tree] = [row._replace(mode=usual[row.mode]) for row in rows] if odd else rows
            self._odd_modes[tree] = odd

    def _check_size(self, tree: str, size: int) -> None:
        # The folders above a release may have more entries than the release.
        if size > _LONGEST_ROW * max(self._most_files, 10_000):
            raise self._too_many()

    def _too_many(self) -> LimitError:
        return LimitError("the release", "file_count", self._most_files)
