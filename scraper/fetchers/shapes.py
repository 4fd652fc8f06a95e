"""The shapes of Gitiles' JSON, and the checks that turn them into what a `Source` gives."""

from msgspec import Struct

from scraper.errors import UnreadableError
from scraper.fetchers.source import Commit
from scraper.gitobjects import Entry, is_object_id, tree_id


class Ref(Struct):
    value: str
    peeled: str | None = None


class _TreeEntry(Struct, gc=False):
    mode: int
    id: str
    name: str


class Tree(Struct):
    """A file answers with its path and no entries."""

    id: str = ""
    entries: list[_TreeEntry] | None = None
    path: str | None = None


class _LogEntry(Struct):
    commit: str
    parents: list[str]
    message: str


class Log(Struct):
    log: list[_LogEntry]
    next: str | None = None


class _Author(Struct):
    name: str
    time: str


class _Region(Struct):
    start: int
    count: int
    commit: str
    author: _Author


class Blame(Struct):
    regions: list[_Region]


def checked_id(object_id: str) -> str:
    if not is_object_id(object_id):
        raise UnreadableError(f"{object_id[:50]!r} is not a SHA-1 object id")
    return object_id


def commits_of(page: Log) -> tuple[list[Commit], str | None]:
    commits = [Commit(checked_id(c.commit), [*map(checked_id, c.parents)], c.message) for c in page.log]
    return commits, page.next and checked_id(page.next)


def rebuilt(listed: list[_TreeEntry], tree: str) -> list[Entry]:
    entries = [Entry(entry.name, f"{entry.mode:o}", checked_id(entry.id)) for entry in listed]
    if tree_id(entries) != tree:
        raise UnreadableError(f"the listing does not rebuild to the tree {tree[:40]}")
    return entries
