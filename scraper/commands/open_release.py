"""Finding a release on disk by its name."""

from scraper.config import PathLike, Project, load_project
from scraper.errors import UsageError, local_faults
from scraper.names import LATEST
from scraper.text import some_of
from scraper.writers import layout, store
from scraper.writers.layout import Slot
from scraper.writers.published import Release


def stored_slots(project: Project) -> list[Slot]:
    """Every release that is on disk, damaged or not."""
    return [slot for slot in layout.slots(project.folder) if store.is_ours(slot)]


def slots_named(slots: list[Slot], name: str) -> list[Slot]:
    """The complete release of that name, then the partial one."""
    if name == LATEST:
        return [slot for slot in slots if slot.complete][-1:]
    return [slot for slot in slots if name in (slot.release, slot.label)]


def required_slots(project: Project, slots: list[Slot], name: str) -> list[Slot]:
    if found := slots_named(slots, name):
        return found
    there = some_of([slot.label for slot in slots], 40) or "nothing"
    raise UsageError(f"{name!r} has not been fetched; {project.folder} holds {there}")


@local_faults()
def open_release(
    release: str = LATEST,
    *,
    config: PathLike | None = None,
    project: str | None = None,
    output: PathLike | None = None,
) -> Release:
    """A fetched release: the complete one, else the partial one, which `partial/NAME` always means."""
    chosen = load_project(config, project, output)
    return Release(required_slots(chosen, stored_slots(chosen), release)[0].folder)
