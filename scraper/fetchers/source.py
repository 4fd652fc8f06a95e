"""What the pipeline asks of any source."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, Protocol, get_args

from scraper.gitobjects import Commit, Entry
from scraper.model.release import BlameRegion

# The ways to download file contents from Gitiles. The option `--via` chooses one.
Route = Literal["archive", "raw", "diff", "blame", "page"]
ROUTES: tuple[Route, ...] = get_args(Route)


class Folder(NamedTuple):
    """A folder's own entries, which are known to rebuild to its id."""

    id: str
    entries: dict[str, Entry]
    odd_modes: dict[str, str]


class TreeListing(NamedTuple):
    """Every file below a folder. With its `odd_modes`, it is known to rebuild to the folder's `tree_id`."""

    files: list[Entry]
    odd_modes: dict[str, str]


class Location(NamedTuple):
    """A folder whose tree id is proved from its commit's id."""

    commit: str
    path: str
    tree: str

    def path_of(self, file: str) -> str:
        return f"{self.path}/{file}" if self.path else file


class LogEntry(NamedTuple):
    id: str
    parents: list[str]
    message: str

    @property
    def subject(self) -> str:
        return self.message.lstrip().partition("\n")[0][:300]


class Destination(Protocol):
    """Where a source puts content. It takes only bytes that hash to the id of a missing file."""

    missing: dict[str, Entry]

    def wanted_blobs(self) -> list[Entry]: ...

    def offer(self, content: bytes, route: str) -> bool: ...


class Base(Protocol):
    """The release on disk that a diff can start from."""

    def diff_range(self) -> tuple[str | None, Location]:
        """The diff to ask for: from this commit, or from nothing, to this folder."""

    def read(self, path: str) -> bytes: ...


class Download(NamedTuple):
    """What a source is to deliver. `total` counts the release's files, even if only some are wanted."""

    location: Location
    into: Destination
    base: Base
    total: int
    is_whole: bool
    via: Route | None


class Source(Protocol):
    """A repository. A `revision` is a full ref name or an object id; a `commit` is a full commit id."""

    name: str
    # How many threads may call `blame` at a time.
    connections: int

    def tip(self, ref: str) -> str | None:
        """The commit that a branch is at, or None if there is no such branch."""

    def tags(self) -> dict[str, str]:
        """Each tag's short name, with the id of its commit or of its tag object."""

    def commit(self, revision: str) -> str | None:
        """The full id of the commit that a tag or a short id stands for, or None if there is none."""

    def read_commit(self, commit: str) -> Commit:
        """The commit object, proved by its hash."""

    def is_ancestor(self, old: str, new: str) -> bool | None:
        """Whether `old` is `new` or comes before it; None if that can't be told. The source has `new`."""

    def folder(self, revision: str, path: str) -> Folder | None:
        """None where the revision has no folder at that path."""

    def listing(self, commit: str, path: str, tree: str) -> TreeListing:
        """Raises LimitError for more files than `limits.file_count`, before it holds them all."""

    def deliver(self, download: Download) -> None:
        """Put every missing file in place, or raise."""

    def log(self, revision: str, path: str = "") -> Iterator[LogEntry]:
        """The commits that touch a path, newest first, fetched as needed. May raise HistoryRefusedError."""

    def blame(self, commit: str, path: str, shown_as: str) -> list[BlameRegion]:
        """Who last changed each line; `shown_as` becomes the regions' path."""
