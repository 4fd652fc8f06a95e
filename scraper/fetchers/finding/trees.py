"""Looks up folders in a commit, and checks each folder's listing against the id that its parent gives."""

from functools import cached_property

from scraper.fetchers.faults import BadReplyError
from scraper.fetchers.source import Folder, Location, Repository
from scraper.gitobjects import FOLDER, Entry


class Trees:
    """Reads the folders of one source.

    It remembers the listings and the branch's tip, so a run sees the branch at one commit even if it moves.
    """

    def __init__(self, source: Repository, ref: str) -> None:
        self.source = source
        self.ref = ref
        self._folders: dict[str, Folder] = {}

    @cached_property
    def tip(self) -> str | None:
        """Return the commit that the branch was at when it was first asked for, or None if it is absent."""
        return self.source.tip(self.ref)

    def folder(self, revision: str, path: str) -> Folder | None:
        """Request the folder at a path and remember its listing. Returns None if there is no such folder."""
        folder = self.source.folder(revision, path)
        if folder:
            self._folders[folder.id] = folder
        return folder

    def entries(self, location: Location) -> dict[str, Entry]:
        """Return a folder's entries by name. Raises BadReplyError if they are not the expected tree's."""
        commit, path, tree = location
        folder = self._folders.get(tree) or self.folder(commit, path)
        if folder is None or folder.id != tree:
            raise BadReplyError(f"its listing of {path or 'the root'} is not that of commit {commit}")
        return folder.entries

    def tree_at(self, commit: str, path: str) -> str | None:
        """Return the tree id of the folder at a path in a commit, or None if there is no such folder."""
        tree, walked = self.source.read_commit(commit).tree, ""
        for name in filter(None, path.split("/")):
            entry = self.entries(Location(commit, walked, tree)).get(name)
            if entry is None or entry.mode != FOLDER:
                return None
            tree, walked = entry.id, f"{walked}/{name}".lstrip("/")
        return tree
