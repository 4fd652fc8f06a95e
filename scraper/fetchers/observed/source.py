"""Defines what websites, archives and folders share as a `Source`."""

import hashlib
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property

from msgspec import Struct

from scraper.config import ReleaseRule, SourceSettings
from scraper.errors import IncompleteError, MissingFilesError
from scraper.fetchers.faults import RefusedError
from scraper.fetchers.opening import Opening
from scraper.fetchers.source import Download, Location, NoFolderError, Offer, TreeListing
from scraper.gitobjects import Entry, path_problem, tree_id
from scraper.model.release import Origin
from scraper.release_names import PLACEHOLDER, folder_name_problem, in_release_order
from scraper.store.downloads import Downloads
from scraper.store.layout import DOWNLOADS
from scraper.store.local_blobs import LocalBlobs
from scraper.store.on_disk import summaries

# This is the name of the release in a place that is overwritten, if its pages state no version.
UNVERSIONED = "current"
_SEEN = "seen"
_VERSION = re.compile(r"v?\d[\w.+~-]*+(?<![.+~-])")


class Seen(Struct, kw_only=True):
    """A release as it was observed.

    `stamp` tells cheaply whether it has changed since, `root` is its folder within an archive or a folder,
    and `version` is what its main page states. `date` and `dead_links` are as in a manifest.
    """

    files: list[Entry]
    date: str
    stamp: str = ""
    root: str | None = None
    version: str | None = None
    dead_links: dict[str, str] | None = None
    tree: str = ""


class ObservedSource(ABC):
    """A source without history. If its URL or path has no `{release}`, it is one place that is overwritten.

    The methods for subclasses take the `place` of one release, which is that URL or path with the name in it.
    """

    history = None
    left_out = None
    route: str  # This is the word under which a fetch counts the files that it got from here.

    def __init__(self, settings: SourceSettings, opening: Opening) -> None:
        self.name = self._template = settings.name
        self._opening, self._limits = opening, opening.project.limits
        rule = opening.project.settings.releases or ReleaseRule()
        self._pattern = rule.pattern
        self._path = settings.path if settings.path is not None or rule.finds_releases else rule.path or None
        self._is_overwritten = PLACEHOLDER not in self._template
        self._stored = LocalBlobs(opening.project)
        self._downloads: dict[str, Downloads] = {}
        self._seen: dict[str, Seen] = {}
        self._located: dict[str, str] = {}  # This has the release of each tree id that `locate` gave.

    @abstractmethod
    def _listed(self) -> Iterable[str]:
        """Return the names that stand in place of `{release}`, without aliases."""

    @abstractmethod
    def _observe(self, place: str, downloads: Downloads, before: Seen | None) -> Seen:
        """Return what is at a place now, which is `before` if nothing has changed.

        Raises NoFolderError if nothing is there.
        """

    @abstractmethod
    def _read_again(self, place: str, downloads: Downloads, seen: Seen, entry: Entry) -> bytes | None:
        """Return the present content of a file that was seen, which no download or stored release has."""

    def _exists(self, release: str) -> bool:
        """Return whether there is a release of this name, though none is listed."""
        return False

    def _stated_version(self) -> str | None:
        """Return the version that the place states, if it is one that is overwritten."""
        return self._seen_as("").version

    def _is_due(self, release: str) -> bool:
        """Return whether this run should look for changes in a release that is on disk."""
        return True

    def offers(self, with_history: bool) -> dict[str, Offer]:
        return {name: Offer(name) for name in self._names}

    @cached_property
    def _names(self) -> list[str]:
        if not self._is_overwritten:
            return in_release_order({name for name in self._listed() if self._may_name_release(name)})
        stated = self._stated_version()
        name = next(filter(self._may_name_release, _VERSION.findall(stated or "")), UNVERSIONED)
        own = (
            slot.release
            for slot, summary in summaries(self._opening.project.folder)
            if summary.source == self.name
        )
        if not stated and (earlier := [release for release in own if release != UNVERSIONED]):
            raise RefusedError(f"its main page states no version, though it did for {earlier[-1]}")
        return [name]

    def _may_name_release(self, name: str) -> bool:
        return re.fullmatch(self._pattern, name) is not None and not folder_name_problem(name)

    def is_merely_unlisted(self, release: str) -> bool:
        """Return whether a place that is overwritten has moved on from this release, and not gone back."""
        return self._is_overwritten and in_release_order([release, *self._names])[0] == release

    def why_empty(self) -> str:
        return f"nothing was found in place of {PLACEHOLDER}"

    def find(self, release: str) -> Offer | None:
        is_possible = not self._is_overwritten and self._may_name_release(release)
        return Offer(release) if release in self._names or (is_possible and self._exists(release)) else None

    def date_of(self, offer: Offer) -> str | None:
        return None

    def known_tree(self, offer: Offer, stored: Origin) -> str | None:
        return stored.tree if stored.source == self.name and not self._is_due(offer.revision) else None

    def locate(self, offer: Offer) -> Location:
        seen = self._seen_as(offer.revision)
        self._located[seen.tree] = offer.revision
        return Location("", seen.root or "", seen.tree)

    def origin_of(self, location: Location) -> Origin:
        seen = self._seen_as(self._located[location.tree])
        return Origin(self.name, None, seen.root, seen.tree, seen.date, dead_links=seen.dead_links)

    def listing(self, location: Location) -> TreeListing:
        return TreeListing(self._seen_as(self._located[location.tree]).files, {})

    def deliver(self, download: Download) -> None:
        release = self._located[download.location.tree]
        downloads, seen = self._downloads_of(release), self._seen_as(release)
        for entry in download.into.wanted_blobs():
            content = downloads.content(entry.id)
            if content is None:
                content = self._read_again(self._place_of(release), downloads, seen, entry)
            if content is None or not download.into.offer(content, self.route):
                self._forget(self._place_of(release), downloads)
                raise MissingFilesError({entry.path: "it changed while the release was being read"})

    def _forget(self, place: str, downloads: Downloads) -> None:
        """Make the next run look at every file again."""
        downloads.set_note(_SEEN, None)

    def close(self) -> None:
        """Delete the downloaded contents that a published release now has, and close the files."""
        published = {
            summary.tree for slot, summary in summaries(self._opening.project.folder) if slot.complete
        }
        for place, downloads in self._downloads.items():
            if place in self._seen and self._seen[place].tree in published:
                downloads.drop_contents()
            downloads.close()

    def _place_of(self, release: str) -> str:
        return self._template.replace(PLACEHOLDER, release)

    def _downloads_of(self, release: str) -> Downloads:
        place = self._place_of(release)
        if place not in self._downloads:
            folder = self._opening.work / DOWNLOADS / ("" if self._is_overwritten else release)
            name = hashlib.sha256(f"{place}\0{self._path}".encode()).hexdigest()[:16]
            self._downloads[place] = Downloads(folder / f"{name}.sqlite", self._stored)
        return self._downloads[place]

    def _seen_as(self, release: str) -> Seen:
        """Observe a release, once in a run."""
        place, downloads = self._place_of(release), self._downloads_of(release)
        if place not in self._seen:
            seen = self._observe(place, downloads, before := downloads.note(_SEEN, Seen))
            if seen is not before:
                if not seen.files:
                    raise NoFolderError(f"{place} has no files" + f" in {self._path}" * bool(self._path))
                for entry in seen.files:
                    if problem := path_problem(entry.path):
                        raise IncompleteError(f"the path {entry.path!r} is refused: {problem}")
                seen.tree = tree_id(seen.files)
                downloads.set_note(_SEEN, seen)
            self._seen[place] = seen
        return self._seen[place]


def is_due_on_the_web(release: str, offered: list[str], named: Iterable[str]) -> bool:
    """Return whether to ask a server if a release has changed.

    A run asks about those that the user `named` and the newest. The others take turns, one a day.
    """
    return release in (*named, *offered[-1:], in_turn(offered[:-1]))


def in_turn(items: list[str]) -> str | None:
    """Return the item whose turn it is today, or None if there is none."""
    return items[int(time.time() // 86_400) % len(items)] if items else None


def as_date(seconds: float | None) -> str:
    """Return a time as a manifest's `date`. An unknown time, or one in the future, gives the present."""
    now = time.time()
    return datetime.fromtimestamp(int(seconds if seconds and 0 < seconds < now else now), UTC).isoformat()
