"""The history of everything in a project. It is kept, so that each release is compared only once."""

from collections import deque
from contextlib import closing, suppress

import msgspec

from scraper.commands.history.records import HistoryResult
from scraper.config import Project
from scraper.errors import LocalError
from scraper.sites.fingerprints import complete_slots, digest, inputs_of
from scraper.sites.page_urls import pages_url
from scraper.store.journal import Journal, KeptRecords
from scraper.store.layout import FILES, Slot, work_folder
from scraper.store.state import read_state


def whole_history(project: Project, jobs: int | None) -> HistoryResult:
    slots = complete_slots(project)
    result = _brought_up_to_date(slots, project, jobs)
    state = read_state(project.folder)
    for row, slot in zip(result.releases, slots, strict=True):
        row.withdrawn = state.is_withdrawn(slot.label)
        row.url = pages_url(slot.folder / FILES, slot.release, project)
    return result


def _brought_up_to_date(slots: list[Slot], project: Project, jobs: int | None) -> HistoryResult:
    """The result for the first so many releases is kept under a digest of all that it depends on."""
    file, inputs = work_folder(project.folder) / "history.sqlite", inputs_of(slots, project)
    keys = [digest(inputs[:count]).encode() for count in range(len(slots) + 1)]
    with closing(KeptRecords(file)) as kept:
        found = next(filter(None, map(kept.get, reversed(keys))), None)
    result = (
        msgspec.msgpack.decode(found, type=HistoryResult) if found else HistoryResult(project=project.name)
    )
    if len(result.releases) == len(slots):
        return result
    from scraper.commands.history.releases import extended

    # The last but one is kept too, since the newest release is the one that gets corrected.
    states = deque([(keys[len(result.releases)], found)] if found else [], maxlen=2)
    for state in extended(result, slots, project, jobs):
        states.append((keys[len(state.releases)], msgspec.msgpack.encode(state)))
    if inputs_of(slots, project) == inputs:  # A fetch may have replaced a release meanwhile.
        with suppress(OSError, LocalError), closing(Journal(file)) as journal:
            for key, state_bytes in states:
                journal.append(key, state_bytes)
            journal.keep()
    return result
