"""Resolves a Gitiles URL that a user gives to a file, a folder or a diff, and downloads its files."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from msgspec import structs

from scraper.config import Project, SourceSettings
from scraper.errors import SourceError, UnreadableError
from scraper.fetchers import faults
from scraper.fetchers.connections import Connections
from scraper.fetchers.gitiles.client import Gitiles
from scraper.fetchers.selection import Selection, Side
from scraper.formats.addresses import Address, Place, origin_of, read_address, without_login_prefix
from scraper.gitobjects import SYMLINK, Entry
from scraper.model.release import BlameRegion
from scraper.recover.found import NO_CONTENT, NOT_ON_SIDE, Absent, Finding, Found, MissingFile

log = logging.getLogger(__name__)

_CHANGE_NUMBER = re.compile(r"\d{1,9}(?:/.*)?")
_WHAT_WORKS = (
    "give the URL of a Gitiles file, blame, diff, commit or folder, such as https://HOST/REPO/+/main/PATH"
)


class _NoRepositoryError(UnreadableError):
    """The part of the URL before `/+` is not a Gitiles repository."""


class ResolvedUrl:
    """The file, folder or diff that a Gitiles URL names. The URL of a commit names that commit's diff.

    `commits` has the commit id of the new side and, for a diff between two commits, of the old side.
    """

    def __init__(self, gitiles: Gitiles, address: Address) -> None:
        self._gitiles = gitiles
        self._is_blame = address.view == "blame"
        place, self.commits = _resolve_revisions(gitiles, address)
        self.path = place.path or ""
        self._selection = Selection(gitiles, self.commits, self.path)
        if not self._selection.exists:
            raise UnreadableError(f"there is no {self.path} in {place.revision}")
        is_diff = place.old is not None or place.path is None or address.view == "diff"
        self.kind: Literal["file", "folder", "diff"] = (
            "diff" if is_diff else "folder" if self._selection.is_folder else "file"
        )

    def files(self, side: Side) -> list[Entry]:
        """Return the files of the URL's old or new commit, with full paths. A diff has only changed files."""
        return self._selection.files(side)

    def read(self, side: Side, take: Callable[[Finding], None], *, with_blame: bool = False) -> None:
        """Download the files of the URL's old or new commit, and call `take` with the outcome for each file.

        The outcome is the file's content, the reason why it failed, or a note that this commit has no content
        for it, as when only the other commit has the file. `with_blame` adds the blame if the URL is that of
        a blame page.
        """
        side = side if self.kind == "diff" else "new"

        def keep(entry: Entry, content: bytes) -> None:
            found = Found(
                path=entry.path, content=content, proof="verified", mode=entry.mode, stated=entry.id
            )
            if with_blame and self._is_blame and self.kind == "file" and content and entry.mode != SYMLINK:
                found.regions = self._regions()
            take(found)

        for entry, reason in self._selection.download(side, keep):
            take(MissingFile(entry.path, reason, entry.id) if reason else Absent(entry.path, NO_CONTENT))
        others = self.files("old" if side == "new" else "new")
        for path in sorted({entry.path for entry in others} - {entry.path for entry in self.files(side)}):
            take(Absent(path, NOT_ON_SIDE.format(side)))

    def _regions(self) -> list[BlameRegion]:
        """Return the blame of the URL's file. If the server fails, log a warning and return no regions."""
        try:
            return self._gitiles.blame(self.commits["new"], self.path, self.path)
        except SourceError as error:
            log.warning("%s: its blame is left out: %s", self.path, error)
            return []


@contextmanager
def open_url(url: str, project: Project) -> Iterator[ResolvedUrl]:
    """Connect to a Gitiles URL's server, and yield the file, folder or diff that the URL names.

    Raises UnreadableError if the URL names none of these, and SourceError if the server fails.
    """
    address = read_address(url)
    if not address.may_show_files:
        what = f"Gitiles' +{address.view} view holds no file" if address.view else "it names no revision"
        raise UnreadableError(f"{what}; {_WHAT_WORKS}")
    if "/c/" in address.repository and _CHANGE_NUMBER.fullmatch(address.target):
        raise UnreadableError(f"it is a change in Gerrit, not its commit in Gitiles; {_WHAT_WORKS}")
    with Connections(project.http, project.limits) as connections:

        def opened(repository: str) -> ResolvedUrl:
            return ResolvedUrl(connections.gitiles(_source(repository, project)), address)

        try:
            resolved = opened(address.repository)
        except (faults.LoginError, UnreadableError) as error:
            # Try again without the prefix /a/. Under it, Gerrit wants a login even for a public repository,
            # and a Gitiles without Gerrit has nothing.
            if (public := without_login_prefix(address.repository)) == address.repository:
                raise
            try:
                resolved = opened(public)
            except (faults.LoginError, _NoRepositoryError):
                raise error from None
        yield resolved


def _source(repository: str, project: Project) -> SourceSettings:
    """Return the settings for a repository's URL, with the login of a configured source on the same host."""
    try:
        host = origin_of(repository)
        same = (s for s in project.settings.sources if s.gitiles and origin_of(s.gitiles) == host)
        return structs.replace(next(same, SourceSettings(gitiles=repository)), gitiles=repository)
    except ValueError as error:
        raise UnreadableError(_WHAT_WORKS) from error


def _resolve_revisions(gitiles: Gitiles, address: Address) -> tuple[Place, dict[Side, str]]:
    """Split a Gitiles URL into its revisions and its path, and look up the commit id of each revision.

    A ref's name may hold slashes, so the split can depend on which refs exist. A repository may have millions
    of refs, so they are requested only if the usual split fails.
    """
    place = address.place()
    commits = _commits(gitiles, address, place)
    if isinstance(commits, str):
        spaces = sorted(
            {"heads", "tags", *re.findall(r"(?:^|\.\.)refs/(\w+)/", address.target)} - {"changes"}
        )
        try:
            refs = {f"refs/{space}/{name}" for space in spaces for name in gitiles.refs(f"/{space}")}
        except faults.RefusedError as error:
            raise _NoRepositoryError(f"{error}; {_WHAT_WORKS}") from error
        if (longer := address.place(refs)) != place:
            place, commits = longer, _commits(gitiles, address, longer)
    if isinstance(commits, str):
        raise UnreadableError(f"the repository has no branch, tag or commit {commits}")
    return place, commits


def _commits(gitiles: Gitiles, address: Address, place: Place) -> dict[Side, str] | str:
    """Return the commit ids that a URL names, as `new` and, if it compares two commits, `old`.

    If the server does not know a revision, returns that revision's name instead.
    """
    new = gitiles.commit(place.revision)
    if new is None:
        return place.revision
    if place.old == f"{place.revision}^" or (not place.old and place.path is None and address.view != "diff"):
        parents = gitiles.read_commit(new).parents
        return {"old": parents[0], "new": new} if parents else {"new": new}
    if place.old is None:
        return {"new": new}
    old = gitiles.commit(place.old)
    return place.old if old is None else {"old": old, "new": new}
