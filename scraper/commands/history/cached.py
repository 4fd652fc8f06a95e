"""Builds the history of a whole project. It is cached, so that each release is compared only once."""

from collections import deque
from contextlib import closing, suppress

import msgspec

from scraper.commands.history.records import HistoryResult
from scraper.config import Project
from scraper.errors import LocalError
from scraper.sites.fingerprints import complete_slots, digest, inputs_of
from scraper.sites.page_urls import pages_url
from scraper.store.cache import Cache
from scraper.store.layout import FILES, Slot, cache_file
from scraper.store.state import read_state


def whole_history(project: Project, jobs: int | None) -> HistoryResult:
    """Return the statistics of each completely downloaded release, and each symbol's and file's history."""
    slots = complete_slots(project)
    with closing(Cache(cache_file(project.folder, "history"))) as cache:
        result = _brought_up_to_date(cache, slots, project, jobs)
    state = read_state(project.folder)
    for row, slot in zip(result.releases, slots, strict=True):
        row.withdrawn = state.is_withdrawn(slot.label)
        row.url = pages_url(slot.folder / FILES, slot.release, project)
    return result


def _brought_up_to_date(cache: Cache, slots: list[Slot], project: Project, jobs: int | None) -> HistoryResult:
    """Take the longest history that is cached for the first releases, and add the other releases to it."""
    inputs = inputs_of(slots, project)
    keys = [digest(inputs[:count]) for count in range(len(slots) + 1)]
    cached = (cache.get(key, HistoryResult) for key in reversed(keys))
    result = next(filter(None, cached), None) or HistoryResult(project=project.name)
    if len(result.releases) == len(slots):
        return result
    from scraper.commands.history.releases import extended

    # The history without the newest release is cached too, since that release is the likeliest to change.
    states = deque([(len(result.releases), msgspec.msgpack.encode(result))], maxlen=2)
    for state in extended(result, slots, project, jobs):
        states.append((len(state.releases), msgspec.msgpack.encode(state)))
    if inputs_of(slots, project) == inputs:  # A fetch may have replaced a release meanwhile.
        with suppress(OSError, LocalError):  # The output may be read-only.
            for count, encoded in states:
                cache.put(keys[count], msgspec.Raw(encoded))
            cache.save()
    return result
