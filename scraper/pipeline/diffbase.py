"""Chooses the release on disk to which a diff from Gitiles is applied, to build another release."""

from functools import cached_property
from pathlib import Path

from scraper.errors import SourceError
from scraper.fetchers.faults import FinalError
from scraper.fetchers.source import History, Location
from scraper.store.layout import Slot, nearest_slot
from scraper.store.on_disk import summaries
from scraper.store.published import Release, open_if_readable


def nearest_release(project: Path, release: str) -> Release | None:
    """Open the complete release on disk that is nearest to this one in version order, or return None."""
    nearest = nearest_slot([slot for slot, _ in summaries(project) if slot.complete], release)
    return open_if_readable(nearest.folder) if nearest else None


class DiffBase:
    """The release on disk that a downloaded diff starts from. It implements `fetchers.source.Base`.

    Nothing is looked up until it is used, since most fetches need no diff and finding its commits costs
    requests.
    """

    def __init__(self, slot: Slot, history: History | None, location: Location) -> None:
        self._slot = slot
        self._history = history
        self._location = location

    @cached_property
    def release(self) -> Release | None:
        """Return the complete release on disk that is nearest in version order, or None."""
        return nearest_release(self._slot.project, self._slot.release)

    def read(self, path: str) -> bytes:
        return self.release.read(path) if self.release else b""

    def diff_range(self) -> tuple[str | None, Location]:
        """Return the commit to diff from, and the commit and folder to diff to, to get the wanted release.

        Gitiles compares one path at two commits. So releases in different folders can be compared only
        through a folder that upstream overwrites with each release, which the configuration key `rolling`
        names. The first commit is None if the diff must add every file from nothing.
        """
        base = self.release.manifest if self.release else None
        if base and base.commit and base.path is not None and base.tree and base.tree != self._location.tree:
            if base.path == self._location.path:
                return base.commit, self._location
            assert self._history  # Only a repository asks for a diff.
            try:
                new = self._history.under_rolling(self._location)
                old = new and self._history.under_rolling(Location(base.commit, base.path, base.tree))
                if old and new:
                    return old.commit, new
            except FinalError:
                raise
            except SourceError:
                pass  # The release on disk may come from a source with other commits.
        return None, self._location
