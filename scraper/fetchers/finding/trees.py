"""Walking down from a commit to a folder, each step proved by the one before."""

from functools import cached_property

from scraper.fetchers.faults import BadReplyError
from scraper.fetchers.source import Folder, Location, Source
from scraper.gitobjects import FOLDER, Entry


class Trees:
    """Remembers what a source answered, so a run sees the branch at one commit even if it moves."""

    def __init__(self, source: Source, ref: str) -> None:
        self.source = source
        self.ref = ref
        self._folders: dict[str, Folder] = {}

    @cached_property
    def tip(self) -> str | None:
        return self.source.tip(self.ref)

    def folder(self, revision: str, path: str) -> Folder | None:
        folder = self.source.folder(revision, path)
        if folder:
            self._folders[folder.id] = folder
        return folder

    def entries(self, location: Location) -> dict[str, Entry]:
        commit, path, tree = location
        folder = self._folders.get(tree) or self.folder(commit, path)
        if folder is None or folder.id != tree:
            raise BadReplyError(f"its listing of {path or 'the root'} is not that of commit {commit}")
        return folder.entries

    def tree_at(self, commit: str, path: str) -> str | None:
        tree, walked = self.source.read_commit(commit).tree, ""
        for name in filter(None, path.split("/")):
            entry = self.entries(Location(commit, walked, tree)).get(name)
            if entry is None or entry.mode != FOLDER:
                return None
            tree, walked = entry.id, f"{walked}/{name}".lstrip("/")
        return tree
