"""Finding a release on disk by its name."""

from scraper.config import Project
from scraper.errors import UsageError
from scraper.names import LATEST
from scraper.text import some_of
from scraper.writers import layout, store
from scraper.writers.layout import Slot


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
