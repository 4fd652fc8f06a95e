"""Deletes the working files in `.work/` that no run will need. A failure is reported, and stops nothing."""

import time
from collections.abc import Container, Iterable
from pathlib import Path

from scraper.errors import describe_fault
from scraper.store import disk
from scraper.store.layout import DERIVED, DOWNLOADS, LOOKUP, STAGE, WORK_FOLDERS, Slot, slots, work_folder
from scraper.store.state import State
from scraper.store.swap import retired_folders
from scraper.text import some_of

# A replaced copy stays this long, so that a reader who is inside it can finish.
_GRACE_SECONDS = 600
# The newest few staging folders that a run did not work on stay for a week, so that another run can resume
# them.
_IDLE_STAGES = 2
_IDLE_SECONDS = 7 * 86_400


def delete_retired(project: Path, state: State) -> None:
    """Delete the replaced and removed releases that were set aside more than ten minutes ago."""

    def is_due(name: str) -> bool:
        return not name.isdecimal() or abs(time.time() - int(name) / 1e9) > _GRACE_SECONDS

    _delete((folder for folder in retired_folders(project) if is_due(folder.name)), state, "retired")


def delete_leftovers(project: Path, state: State, on_disk: Iterable[Slot], failed: Container[Slot]) -> None:
    """Delete old staging folders, the caches of releases that are gone, and unknown entries in `.work/`.

    The staging folders of the `failed` releases stay, so that the next run can resume them.
    """
    work = work_folder(project)
    idle = [slot.work(STAGE) for slot in slots(project, below=work / STAGE) if slot not in failed]
    idle.sort(key=lambda stage: stage.stat().st_mtime_ns, reverse=True)
    old = [stage for stage in idle[:_IDLE_STAGES] if time.time() - stage.stat().st_mtime > _IDLE_SECONDS]
    on_disk = list(on_disk)
    needed = {slot.work(kind) for slot in on_disk for kind in (DERIVED, LOOKUP)}
    caches = {
        Path(entry) for kind in (DERIVED, LOOKUP) for _, entry in disk.walk(work / kind) if entry.is_file()
    }
    unused = [path for path in work.glob("*") if path.name not in WORK_FOLDERS]
    names = {slot.release for slot in on_disk}
    downloads = (path for path in work.glob(f"{DOWNLOADS}/*") if path.name not in names)
    unused += (path for path in downloads if time.time() - path.stat().st_mtime > _IDLE_SECONDS)
    _delete([*idle[_IDLE_STAGES:], *old, *(caches - needed), *unused], state, "leftovers")


def _delete(paths: Iterable[Path], state: State, subject: str) -> None:
    """Delete these paths, and queue one message for the user, under `subject`, if some can't be deleted."""
    faults = []
    for path in paths:
        try:
            disk.remove(path)
        except OSError as error:
            faults.append(describe_fault(error, near=path))
    state.notify_once(subject, f"could not clean up: {some_of(faults, 3)}" if faults else None)
