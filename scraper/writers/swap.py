"""Putting a finished release in its place, so that a reader sees the old one or the new one."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from scraper.writers import disk
from scraper.writers.layout import Slot, slots, work_folder

# A replaced copy stays this long, so that a reader who is inside it can finish.
_GRACE_SECONDS = 600
_READY = "ready"


def swap_in(finished: Path, slot: Slot) -> Path | None:
    """Publish a synced folder. Returns where the copy that it replaced is now."""
    ready = slot.work(_READY)
    for folder in (ready.parent, slot.folder.parent):
        folder.mkdir(parents=True, exist_ok=True)
    finished.rename(ready)
    replaced = None
    if not slot.folder.exists():
        ready.rename(slot.folder)
    elif disk.exchange(ready, slot.folder):
        replaced = _retire(ready, slot.project)
    else:
        disk.sync(ready.parent)
        replaced = _retire(slot.folder, slot.project)
        try:
            ready.rename(slot.folder)
        except BaseException:
            if not slot.folder.exists():
                replaced.rename(slot.folder)
            raise
    disk.sync(slot.folder.parent)
    return replaced


def finish_swaps(project: Path) -> None:
    """Complete what a killed run left half done, and drop the replaced copies that are due."""
    for slot in slots(project, below=work_folder(project) / _READY):
        if os.path.lexists(slot.folder):
            _retire(slot.work(_READY), project)
        else:
            slot.folder.parent.mkdir(exist_ok=True)
            slot.work(_READY).rename(slot.folder)
    for folder in retired_folders(project):
        if not folder.name.isdecimal() or abs(time.time() - int(folder.name) / 1e9) > _GRACE_SECONDS:
            disk.remove(folder)


def moved_folders(project: Path) -> Iterator[Path]:
    """Where a replaced release may be now, in the order in which it passes through them."""
    yield from (slot.work(_READY) for slot in slots(project, below=work_folder(project) / _READY))
    yield from retired_folders(project)


def retired_folders(project: Path) -> list[Path]:
    return sorted(work_folder(project).glob("retired/*"), reverse=True)


def _retire(folder: Path, project: Path) -> Path:
    retired = work_folder(project) / "retired" / str(time.time_ns())
    retired.parent.mkdir(exist_ok=True)
    return folder.rename(retired)
