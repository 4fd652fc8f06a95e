"""Defines `Source`, the interface through which releases are fetched, and the records that it uses.

A source that is a git repository also has a `History`, and is read through a `Repository`.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple, Protocol, get_args

from scraper.errors import UsageError
from scraper.gitobjects import Commit, Entry
from scraper.model.release import BlameRegion, Origin

# The ways to download file contents from Gitiles. The option `--via` chooses one.
Route = Literal["archive", "raw", "diff", "blame", "page"]
ROUTES: tuple[Route, ...] = get_args(Route)


class NoFolderError(UsageError):
    """The source lists a release, or may have it, but has no files where the release should be."""


class Offer(NamedTuple):
    """A release that a source says it has. Nothing in it has been checked against a hash yet.

    In a repository, the release is the folder `path` at `revision`, which is a ref or a commit id. `anchor`
    is the id of a commit, tag or tree that contains the folder, and `below` is the folder's path within that
    object. These two fix the release's content, so they serve as a cache key. In any other source, `revision`
    is the release's name.
    """

    revision: str
    path: str = ""
    anchor: str = ""
    below: str = ""


class TreeListing(NamedTuple):
    """Every file below a folder, checked to hash to the folder's tree id.

    `odd_modes` has what else that hash needs, by path: empty folders, and old modes such as `100664`.
    """

    files: list[Entry]
    odd_modes: dict[str, str]


class Location(NamedTuple):
    """A folder in a commit, with a tree id that has been checked against the commit's id.

    In a source without history, `commit` is empty and `tree` was computed from the files that were seen.
    """

    commit: str
    path: str
    tree: str

    def path_of(self, file: str) -> str:
        """Return the path from the repository's root of a file in this folder."""
        return f"{self.path}/{file}" if self.path else file


class Destination(Protocol):
    """Receives the files that a source downloads. It accepts only bytes that hash to a missing file's id."""

    missing: dict[str, Entry]

    def wanted_blobs(self) -> list[Entry]:
        """Return the files that are still to be downloaded, only one for each distinct git hash."""

    def offer(self, content: bytes, route: str) -> bool:
        """Store downloaded bytes as each awaited file that has their git hash, and return whether any has."""


class Base(Protocol):
    """A release on disk to which a downloaded diff can be applied."""

    def diff_range(self) -> tuple[str | None, Location]:
        """Return the commit to diff from, and the commit and folder to diff to, to get the wanted release.

        The commit is None if the diff must add every file from nothing.
        """

    def read(self, path: str) -> bytes:
        """Return the content of one of the release's files. Raises UsageError if it can't be read."""


class Download(NamedTuple):
    """A request to download, from the repository folder `location`, the files that `into` still lacks.

    `total` counts all the folder's files, and `is_whole` is false if only some of them are wanted. `via`
    allows only one download method, such as `archive`.
    """

    location: Location
    into: Destination
    base: Base
    total: int
    is_whole: bool
    via: Route | None


class Folder(NamedTuple):
    """The direct entries of a git tree, by name, which have been checked to hash to the tree's `id`.

    `odd_modes` has the true mode of each entry that git stores with an old one, such as `100664`.
    """

    id: str
    entries: dict[str, Entry]
    odd_modes: dict[str, str]


class LogEntry(NamedTuple):
    """One commit in a log, as the source reports it."""

    id: str
    parents: list[str]
    message: str

    @property
    def subject(self) -> str:
        return self.message.lstrip().partition("\n")[0][:300]


class Repository(Protocol):
    """Reads a git repository, from Gitiles or with git.

    A `revision` argument is a full ref name or an object id, and a `commit` is a full commit id.
    """

    name: str
    # How many threads may call `blame` at a time.
    connections: int

    def tip(self, ref: str) -> str | None:
        """Return the commit that a branch is at, or None if there is no such branch."""

    def tags(self) -> dict[str, str]:
        """Return each tag's short name, with the id of its commit or of its tag object."""

    def commit(self, revision: str) -> str | None:
        """Return the full id of the commit that a tag or a short id names, or None if there is none."""

    def read_commit(self, commit: str) -> Commit:
        """Return a commit object, checked against its id."""

    def is_ancestor(self, old: str, new: str) -> bool | None:
        """Return whether `old` is `new` or an ancestor of it, or None if the source can't tell.

        The source must have the commit `new`.
        """

    def folder(self, revision: str, path: str) -> Folder | None:
        """Return the folder at a path, or None if the revision has no folder there."""

    def listing(self, commit: str, path: str, tree: str) -> TreeListing:
        """Return every file below the folder at a path, checked against the folder's id `tree`.

        Raises LimitError for more files than `limits.file_count`, before they are all in memory.
        """

    def deliver(self, download: Download) -> None:
        """Download every file that `download.into` still lacks, or raise if some file can't be had."""

    def log(self, revision: str, path: str = "") -> Iterator[LogEntry]:
        """Yield the commits that touch a path, newest first, and fetch them only as they are needed.

        Raises HistoryRefusedError if the source hides its log.
        """

    def blame(self, commit: str, path: str, shown_as: str) -> list[BlameRegion]:
        """Return which commit last changed each line of a file, with `shown_as` as the file's path."""


class History(Protocol):
    """What only a source with git's history can tell."""

    @property
    def repository(self) -> Repository:
        """Return the reader of its commits, trees and blame."""

    @property
    def tip(self) -> str | None:
        """Return the branch's newest commit, or None if releases are not on a branch or it is absent."""

    def under_rolling(self, location: Location) -> Location | None:
        """Find a commit at which the folder that upstream overwrites with each release held this release."""


class Source(Protocol):
    """A place that releases are fetched from: a repository, a website, archives or folders.

    The files of a source that has a `history` are proved against git's hashes. Those of any other are only
    observed.
    """

    @property
    def name(self) -> str:
        """Return the URL or the path, without credentials."""

    @property
    def history(self) -> History | None: ...

    @property
    def left_out(self) -> str | None:
        """Return a message on the releases that were missed because the source hides them, or None."""

    def offers(self, with_history: bool) -> dict[str, Offer]:
        """Return the releases by name, oldest first. `with_history` adds those in past commits."""

    def is_merely_unlisted(self, release: str) -> bool:
        """Return whether `offers` may lack this release though nobody withdrew it."""

    def why_empty(self) -> str:
        """Return the reason why `offers` has no release, for an error message."""

    def find(self, release: str) -> Offer | None:
        """Return the named release, or None if the source does not have it."""

    def date_of(self, offer: Offer) -> str | None:
        """Return when a release was published, or None if the source does not tell that cheaply."""

    def known_tree(self, offer: Offer, stored: Origin) -> str | None:
        """Return a release's tree id if little or no asking tells it. `stored` describes the copy on disk."""

    def locate(self, offer: Offer) -> Location:
        """Return where a release is, with its tree id. Raises NoFolderError if it is not there."""

    def origin_of(self, location: Location) -> Origin:
        """Return what a manifest records of where a located release came from."""

    def listing(self, location: Location) -> TreeListing:
        """Return the files of a located release."""

    def deliver(self, download: Download) -> None:
        """Give `download.into` every file that it still lacks, or raise if some file can't be had."""
