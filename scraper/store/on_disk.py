"""Finds the releases on disk, and tells their folders from those that the user made."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from scraper.config import Project
from scraper.errors import UnreadableError, UsageError
from scraper.release_names import LATEST
from scraper.store import layout
from scraper.store.index import indexed_releases
from scraper.store.layout import Slot
from scraper.store.published import NewerFormatError, Release, Summary, open_if_readable
from scraper.store.state import read_state
from scraper.text import some_of


def summaries(project: Path) -> Iterator[tuple[Slot, Summary]]:
    """Yield each stored release whose manifest can be read, with the manifest's fields other than its files.

    A folder whose manifest names another release, such as a user's renamed copy, is skipped.
    """
    for slot in layout.slots(project):
        with suppress(UnreadableError, NewerFormatError):
            summary = Release(slot.folder).summary()
            if summary.release == slot.release:
                yield slot, summary


def is_release_folder(slot: Slot) -> bool:
    """Return whether a folder holds a release that this program wrote, even if it is damaged."""
    if slot.folder.is_symlink() or not slot.folder.is_dir():
        return False
    with suppress(UnreadableError):
        if named := Release(slot.folder).summary().release:
            return named == slot.release
    # Without a readable manifest, the folder must look like a release and, unless it is partial, be listed in
    # the index.
    names = set(os.listdir(slot.folder))
    has_record = not names.isdisjoint({layout.MANIFEST, layout.CHECKSUMS})
    is_known = not slot.complete or slot.release in indexed_releases(slot.project)
    return layout.FILES in names and names <= layout.RELEASE_CONTENTS and has_record and is_known


def open_to_replace(slot: Slot) -> Release | None:
    """Open the stored release that a fetch into the folder `slot` would replace; None if none is readable.

    Raises UsageError if something of the user's is at that path, which must not be replaced.
    """
    folder = slot.folder
    release = open_if_readable(folder)
    if release and release.manifest.release == slot.release and not folder.is_symlink():
        return release
    is_empty = folder.is_dir() and not folder.is_symlink() and not os.listdir(folder)
    if os.path.lexists(folder) and not is_empty and not is_release_folder(slot):
        raise UsageError(f"{folder} is in the way and is not this release's folder; move it")
    return None


def stored_slots(project: Project) -> list[Slot]:
    """List every release on disk, damaged or not, oldest first, and then those under `partial/` likewise."""
    ours = {slot for slot in layout.slots(project.folder) if is_release_folder(slot)}
    names = [*indexed_releases(project.folder), *sorted(slot.release for slot in ours)]
    ordered = read_state(project.folder).in_order(names)
    slots = (Slot(project.folder, name, complete) for complete in (True, False) for name in ordered)
    return [slot for slot in slots if slot in ours]


def slots_named(slots: list[Slot], name: str) -> list[Slot]:
    """Return the stored releases that a name refers to: the whole one, then the one with only some files.

    The name may also be `latest` or `partial/NAME`.
    """
    if name != LATEST or not slots:
        return [slot for slot in slots if name in (slot.release, slot.label)]
    state = read_state(slots[0].project)
    complete = [slot for slot in slots if slot.complete]
    return ([slot for slot in complete if not state.is_withdrawn(slot.label)] or complete)[-1:]


def required_slots(project: Project, slots: list[Slot], name: str) -> list[Slot]:
    """Return the stored releases that a name refers to, or raise a UsageError that lists those on disk."""
    if found := slots_named(slots, name):
        return found
    there = some_of([slot.label for slot in slots], 40) or "nothing"
    raise UsageError(f"{name!r} has not been fetched; {project.folder} holds {there}")
