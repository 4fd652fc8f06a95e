"""Locks a project's output folder, moves finished releases into it, and updates its state and index."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import filelock
import msgspec

from scraper.errors import LockedError, UsageError
from scraper.model.release import IndexedRelease, Origin
from scraper.store import disk, layout
from scraper.store.index import indexed_releases, read_index, write_index
from scraper.store.layout import Slot
from scraper.store.on_disk import is_release_folder, summaries
from scraper.store.published import NewerFormatError, Release, Summary
from scraper.store.state import News, Pending, ReleaseState, read_state, write_state
from scraper.store.swap import finish_swaps, retire, swap_in
from scraper.store.tidy import delete_retired

_EARLIER_TREES = 10


class Store:
    """A project's output folder, opened for writing while its lock is held.

    Callers change `state` directly and then call `save`. `releases` has a summary of each release on disk, or
    None for one whose manifest is damaged.
    """

    def __init__(self, project: Path) -> None:
        """Load the state, finish what a killed run left half done, and forget releases that were deleted."""
        self.project = project
        self.state = read_state(project)
        self.latest: str | None = None
        finish_swaps(project)
        self.releases: dict[Slot, Summary | None] = dict(summaries(project))
        _check_index_is_replaceable(project, has_releases=bool(self.releases))
        indexed = indexed_releases(project)
        for slot in layout.slots(project):
            with suppress(NewerFormatError):
                if slot not in self.releases and is_release_folder(slot):
                    self.releases[slot] = None
                    if slot.label in indexed and not self.origin(slot).tree:
                        self.state.release(slot.label).origin = Origin(tree=indexed[slot.label].tree)
        for slot in self.releases:
            self._record_published(slot)
        self.state.pending.clear()
        self.forget_absent()
        delete_retired(project, self.state)
        self.save()

    def origin(self, slot: Slot) -> Origin:
        """Return the repository, commit and git tree that a stored release came from, per `.state.json`."""
        return self.state.release(slot.label).origin

    def slots(self, complete: bool = True) -> list[Slot]:
        """Return the releases on disk, oldest first: the whole ones, or else those under `partial/`."""
        names = dict.fromkeys([*indexed_releases(self.project), *(slot.release for slot in self.releases)])
        slots = (Slot(self.project, name, complete) for name in self.state.in_order(names))
        return [slot for slot in slots if slot in self.releases]

    def publish(self, slot: Slot, staged: Release, pending: Pending | None = None) -> None:
        """Move a finished release into its final folder, `slot`, and update `.state.json` and `index.json`.

        `pending` has the release's change summary and any message for the user. It is saved first, so that a
        killed run can't move the release into place and lose them.
        """
        if pending:
            pending.manifest = staged.manifest_hash()
            self.state.pending[slot.label] = pending
            write_state(self.project, self.state)
        swap_in(staged.folder, slot)
        self.releases[slot] = Release(slot.folder).summary()
        self._record_published(slot)
        self.save()

    def remove(self, slot: Slot) -> None:
        """Remove a release. Its files stay in `.work/` for a while, so that current readers can finish."""
        retire(slot.folder, self.project)
        disk.remove(slot.work(layout.DOWNLOADS))
        del self.releases[slot]

    def forget_absent(self) -> None:
        """Drop from the saved state the releases that are not on disk.

        That upstream deleted a release is remembered for as long as a lagging mirror still has it.
        """
        labels = {slot.label for slot in self.releases}
        offered = {release for source in self.state.sources.values() for release in source.offers}
        for label in self.state.releases.keys() - labels:
            gone = self.state.releases.pop(label)
            if gone.withdrawn and label in offered:
                self.state.releases[label] = ReleaseState(withdrawn=gone.withdrawn, abandoned=gone.abandoned)

    def save(self) -> None:
        """Write the state, `index.json` and the link `latest`, each only if it has changed."""
        write_state(self.project, self.state)
        trees = ((slot.release, self.origin(slot).tree) for slot in self.slots())
        rows = [IndexedRelease(name, tree, self.state.is_withdrawn(name)) for name, tree in trees if tree]
        self.latest = write_index(self.project, rows)

    def _record_published(self, slot: Slot) -> None:
        """Record where a stored release came from, and queue the messages held until it was in place."""
        summary, known = self.releases[slot], self.state.release(slot.label)
        if summary is None:
            return
        before = known.origin
        if (summary.commit, summary.path) != (before.commit, before.path) or not before.commit:
            known.origin = Origin(summary.source, summary.commit, summary.path, summary.tree, summary.date)
        if known.origin.commit and not known.origin.date:
            written = datetime.fromtimestamp(int((slot.folder / layout.MANIFEST).stat().st_mtime), UTC)
            known.origin = msgspec.structs.replace(known.origin, date=written.isoformat())
        if before.tree and before.tree != known.origin.tree:
            known.earlier_trees = [*known.earlier_trees, before.tree][-_EARLIER_TREES:]
            known.older_trees, known.was_older_said = {}, False
        pending = self.state.pending.pop(slot.label, None)
        if pending and pending.manifest == Release(slot.folder).manifest_hash():
            known.abandoned = pending.abandoned or known.abandoned
            self.state.news += [News(slot.release, pending.news)] if pending.news else []
            self.state.notices += [pending.notice] if pending.notice else []


@contextmanager
def locked(project: Path) -> Iterator[Store]:
    """Take a project's lock and yield its `Store`. Raises LockedError at once if another run has the lock."""
    project.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(project / ".lock", timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise LockedError(f"another run is working on {project}") from None
    try:
        yield Store(project)
    finally:
        lock.release()


def _check_index_is_replaceable(project: Path, has_releases: bool) -> None:
    """Raise UsageError if `latest` or `index.json` seems to be the user's own file, to avoid replacing it."""
    link, file = layout.latest_link(project), layout.index_file(project)
    if os.path.lexists(link) and not (link.is_symlink() and "/" not in os.readlink(link)):
        raise UsageError(f"{link} is in the way of the link to the newest release; move it")
    if os.path.lexists(file) and read_index(project) is None and not has_releases:
        raise UsageError(f"{file} is in the way of the list of releases; move it")
