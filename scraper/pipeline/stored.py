"""Finding a release on disk by its name."""

from scraper.config import PathLike, Project, load_project
from scraper.errors import UsageError, local_faults
from scraper.names import LATEST, folder_name_problem
from scraper.text import some_of
from scraper.writers import layout, store
from scraper.writers.layout import Slot
from scraper.writers.published import Release


def stored_slots(project: Project) -> list[Slot]:
    """Every release that is on disk, damaged or not, or that the index says should be."""
    slots = [slot for slot in layout.slots(project.folder) if store.is_ours(slot)]
    index = store.read_index(project.folder)
    listed = [Slot(project.folder, row.release) for row in index.releases] if index else []
    return slots + [slot for slot in listed if slot not in slots and not folder_name_problem(slot.release)]


def slots_named(project: Project, slots: list[Slot], name: str) -> list[Slot]:
    """The complete release of that name, then the partial one; at least one of them."""
    if name == LATEST:
        found = [slot for slot in slots if slot.complete and slot.folder.exists()][-1:]
    else:
        found = [slot for slot in slots if name in (slot.release, slot.label)]
    if not found:
        there = some_of([slot.label for slot in slots], 40) or "nothing"
        raise UsageError(f"{name!r} has not been fetched; {project.folder} holds {there}")
    return found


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
    return Release(slots_named(chosen, stored_slots(chosen), release)[0].folder)
