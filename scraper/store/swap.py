"""Moves a finished release into place, so that a reader sees the old version or the new one, never a mix."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from scraper.store import disk
from scraper.store.layout import READY, RETIRED, Slot, slots, work_folder


def swap_in(finished: Path, slot: Slot) -> None:
    """Move a finished release to its final folder, `slot`, and set aside the version that was there.

    The folder must have been flushed to the disk. The swap is atomic where the system can do that. Elsewhere
    it takes two renames, and `finish_swaps` completes it if the run is killed between them.
    """
    ready = slot.work(READY)
    for folder in (ready.parent, slot.folder.parent):
        folder.mkdir(parents=True, exist_ok=True)
    finished.rename(ready)
    if not slot.folder.exists():
        ready.rename(slot.folder)
    elif disk.exchange(ready, slot.folder):
        retire(ready, slot.project)
    else:
        disk.sync(ready.parent)
        replaced = retire(slot.folder, slot.project)
        try:
            ready.rename(slot.folder)
        except BaseException:
            if not slot.folder.exists():
                replaced.rename(slot.folder)
            raise
    disk.sync(slot.folder.parent)


def finish_swaps(project: Path) -> None:
    """Finish moving into place any release that a killed run left in `.work/ready/`."""
    for slot in slots(project, below=work_folder(project) / READY):
        if os.path.lexists(slot.folder):
            retire(slot.work(READY), project)
        else:
            slot.folder.parent.mkdir(exist_ok=True)
            slot.work(READY).rename(slot.folder)


def moved_folders(project: Path) -> Iterator[Path]:
    """Yield the folders to which a replaced release may have been moved, in the order of its moves."""
    yield from (slot.work(READY) for slot in slots(project, below=work_folder(project) / READY))
    yield from retired_folders(project)


def retired_folders(project: Path) -> list[Path]:
    """List the replaced and removed releases that are waiting to be deleted, newest first."""
    return sorted(work_folder(project).glob(f"{RETIRED}/*"), reverse=True)


def retire(folder: Path, project: Path) -> Path:
    """Move a release's folder into `.work/retired/`, to be deleted later, and return its new path."""
    retired = work_folder(project) / RETIRED / str(time.time_ns())
    retired.parent.mkdir(parents=True, exist_ok=True)
    return folder.rename(retired)
