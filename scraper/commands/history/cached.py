"""Builds the history of a whole project. It is cached, so that each release is compared only once."""

from collections import deque
from contextlib import closing
from itertools import takewhile

import msgspec

from scraper.commands.history.records import Age, HistoryResult
from scraper.config import Project
from scraper.digests import digest
from scraper.sites.fingerprints import complete_slots, inputs_of
from scraper.sites.page_urls import pages_url
from scraper.store.cache import Cache
from scraper.store.layout import FILES, Slot, cache_file
from scraper.store.state import read_state

_AGES = "ages "  # The key of the ages in a release is this and the key of the history up to it.


def whole_history(project: Project, jobs: int | None, slots: list[Slot] | None = None) -> HistoryResult:
    """Return the statistics of each completely downloaded release, and each symbol's and file's history.

    `slots` are those releases, if the caller has listed them already.
    """
    slots = slots or complete_slots(project)
    with closing(Cache(cache_file(project.folder, "history"))) as cache:
        result, _ = _brought_up_to_date(cache, slots, project, jobs)
    state = read_state(project.folder)
    for row, slot in zip(result.releases, slots, strict=True):
        row.withdrawn = state.is_withdrawn(slot.label)
        row.url = pages_url(slot.folder / FILES, slot.release, project)
    return result


def ages_in(slots: list[Slot], slot: Slot, project: Project, jobs: int | None) -> list[Age]:
    """Return the age of each symbol of one of a project's complete releases, in the order of its dataset."""
    place = slots.index(slot)
    with closing(Cache(cache_file(project.folder, "history"))) as cache:
        ages = cache.get(_AGES + digest(inputs_of(slots[: place + 1], project)), list[Age])
        if ages is None:
            encoded = _brought_up_to_date(cache, slots, project, jobs)[1][place]
            ages = msgspec.msgpack.decode(encoded, type=list[Age])
    return ages


def _brought_up_to_date(
    cache: Cache, slots: list[Slot], project: Project, jobs: int | None
) -> tuple[HistoryResult, list[msgspec.Raw]]:
    """Take the longest history that is cached for the first releases, and add the other releases to it.

    Return it with the ages of each release's symbols, which are encoded.
    """
    inputs = inputs_of(slots, project)
    keys = [digest(inputs[:count]) for count in range(len(slots) + 1)]
    ages = list(takewhile(bool, (cache.get(_AGES + key, msgspec.Raw) or msgspec.Raw() for key in keys[1:])))
    cached = (cache.get(key, HistoryResult) for key in reversed(keys[: len(ages) + 1]))
    result = next(filter(None, cached), None) or HistoryResult(project=project.name)
    if len(result.releases) == len(slots):
        return result, ages
    from scraper.commands.history.releases import extended

    del ages[len(result.releases) :]
    # The history without the newest release is cached too, since that release is the likeliest to change.
    states = deque([(len(result.releases), _encoded(result))], maxlen=2)
    for of_release in extended(result, slots, project, jobs):
        ages.append(_encoded(of_release))
        states.append((len(result.releases), _encoded(result)))
    if inputs_of(slots, project) == inputs:  # A fetch may have replaced a release meanwhile.
        entries = {keys[count]: encoded for count, encoded in states}
        cache.save_if_possible(
            entries | {_AGES + key: each for key, each in zip(keys[1:], ages, strict=True)}
        )
    return result, ages


def _encoded(value: object) -> msgspec.Raw:
    return msgspec.Raw(msgspec.msgpack.encode(value))
