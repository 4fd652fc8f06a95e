"""A project's folder as a whole: its lock, its index, and telling our folders from the user's."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
import msgspec

from scraper.errors import LockedError, UnreadableError, UsageError
from scraper.records import Index, IndexedRelease
from scraper.writers import disk, layout
from scraper.writers.layout import Slot
from scraper.writers.published import NewerFormatError, Release, Summary, open_if_readable
from scraper.writers.swap import finish_swaps


@contextmanager
def locked(project: Path) -> Iterator[None]:
    """Hold the project, and put right whatever a killed run left."""
    project.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(project / ".lock", timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise LockedError(f"another run is working on {project}") from None
    try:
        _check_index_is_ours(project)
        finish_swaps(project)
        refresh_index(project)
        yield
    finally:
        lock.release()


def summaries(project: Path) -> Iterator[tuple[Slot, Summary]]:
    """The releases whose manifests can be read. A copy that a user made under another name is none."""
    for slot in layout.slots(project):
        with suppress(UnreadableError, NewerFormatError):
            summary = Release(slot.folder).summary()
            if summary.release == slot.release:
                yield slot, summary


def read_index(project: Path) -> Index | None:
    try:
        return msgspec.json.decode(layout.index_file(project).read_bytes(), type=Index)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError):
        return None


def refresh_index(project: Path) -> None:
    """Make `index.json` and `latest` say what is there, writing only if they don't."""
    releases = [
        IndexedRelease(slot.release, s.tree) for slot, s in summaries(project) if slot.complete and s.tree
    ]
    index = Index(1, project.name, releases[-1].release if releases else None, releases)
    file, link = layout.index_file(project), layout.latest_link(project)
    if (releases or file.exists()) and read_index(project) != index:
        disk.replace_file(file, msgspec.json.format(msgspec.json.encode(index)) + b"\n")
    if index.latest is None:
        link.unlink(missing_ok=True)
    elif not link.is_symlink() or os.readlink(link) != index.latest:
        aside = link.with_name(f".{link.name}.new")
        aside.unlink(missing_ok=True)
        aside.symlink_to(index.latest)
        aside.replace(link)
        disk.sync(project)


def is_ours(slot: Slot) -> bool:
    """Whether the folder is a release that the product made, however damaged."""
    if slot.folder.is_symlink() or not slot.folder.is_dir():
        return False
    with suppress(UnreadableError):
        if named := Release(slot.folder).summary().release:
            return named == slot.release
    names = set(os.listdir(slot.folder))
    return layout.FILES in names and len(names) > 1 and names <= layout.RELEASE_CONTENTS


def open_to_replace(slot: Slot) -> Release | None:
    """The release in the slot, or None if it has no readable one. Refuses a slot that the user has filled."""
    folder = slot.folder
    release = open_if_readable(folder)
    if release and release.manifest.release == slot.release and not folder.is_symlink():
        return release
    is_empty = folder.is_dir() and not folder.is_symlink() and not os.listdir(folder)
    if os.path.lexists(folder) and not is_empty and not is_ours(slot):
        raise UsageError(f"{folder} is in the way and is not this release's folder; move it")
    return None


def _check_index_is_ours(project: Path) -> None:
    link, file = layout.latest_link(project), layout.index_file(project)
    if os.path.lexists(link) and not (link.is_symlink() and "/" not in os.readlink(link)):
        raise UsageError(f"{link} is in the way of the link to the newest release; move it")
    if os.path.lexists(file) and read_index(project) is None and not any(summaries(project)):
        raise UsageError(f"{file} is in the way of the list of releases; move it")
