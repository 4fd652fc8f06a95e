"""Putting a finished release in its place, so that a reader sees the old one or the new one."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from scraper.store import disk
from scraper.store.layout import READY, RETIRED, Slot, slots, work_folder


def swap_in(finished: Path, slot: Slot) -> None:
    """Publish a synced folder."""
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
    """Complete what a killed run left half done."""
    for slot in slots(project, below=work_folder(project) / READY):
        if os.path.lexists(slot.folder):
            retire(slot.work(READY), project)
        else:
            slot.folder.parent.mkdir(exist_ok=True)
            slot.work(READY).rename(slot.folder)


def moved_folders(project: Path) -> Iterator[Path]:
    """Where a replaced release may be now, in the order in which it passes through them."""
    yield from (slot.work(READY) for slot in slots(project, below=work_folder(project) / READY))
    yield from retired_folders(project)


def retired_folders(project: Path) -> list[Path]:
    return sorted(work_folder(project).glob(f"{RETIRED}/*"), reverse=True)


def retire(folder: Path, project: Path) -> Path:
    """Move a release out of the way, to where it waits to be deleted."""
    retired = work_folder(project) / RETIRED / str(time.time_ns())
    retired.parent.mkdir(parents=True, exist_ok=True)
    return folder.rename(retired)
