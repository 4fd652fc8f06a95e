"""Walking down from a commit to a folder, each step proved by the one before."""

from functools import cached_property
from typing import NamedTuple

from scraper.fetchers.faults import BadReplyError
from scraper.fetchers.source import Folder, Source
from scraper.gitobjects import FOLDER


class Location(NamedTuple):
    """A folder whose tree id is proved from its commit's id."""

    commit: str
    path: str
    tree: str

    def path_of(self, file: str) -> str:
        return f"{self.path}/{file}" if self.path else file


class Trees:
    """Asks a source for nothing twice, so a run sees the branch at one moment however it moves."""

    def __init__(self, source: Source, ref: str) -> None:
        self.source = source
        self.ref = ref
        self._folders: dict[str, Folder] = {}
        self._roots: dict[str, str] = {}

    @cached_property
    def tip(self) -> str | None:
        return self.source.tip(self.ref)

    def folder(self, revision: str, path: str) -> Folder | None:
        folder = self.source.folder(revision, path)
        if folder:
            self._folders[folder.id] = folder
        return folder

    def tree_at(self, commit: str, path: str) -> str | None:
        if commit not in self._roots:
            self._roots[commit] = self.source.root_tree(commit)
        tree, walked = self._roots[commit], ""
        for name in filter(None, path.split("/")):
            folder = self._folders.get(tree) or self.folder(commit, walked)
            if folder is None or folder.id != tree:
                raise BadReplyError(f"its listing of {walked or 'the root'} is not that of commit {commit}")
            entry = folder.entries.get(name)
            if entry is None or entry.mode != FOLDER:
                return None
            tree, walked = entry.id, f"{walked}/{name}".lstrip("/")
        return tree
