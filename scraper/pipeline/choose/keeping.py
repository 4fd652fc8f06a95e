"""Removes the old releases that exceed the number in the configuration key `keep`."""

from collections import defaultdict
from collections.abc import Container

from scraper.errors import describe_fault
from scraper.release_names import Form, are_commit_ids, forms_of, has_unknown_word
from scraper.store.layout import Slot
from scraper.store.locked import Store
from scraper.text import some_of


def remove_surplus(store: Store, keep: int | None, spared: Container[Slot]) -> list[str]:
    """Remove the stored releases that are older than the newest `keep`, and return their folders' names.

    Releases in `spared` stay. So do those that the user ever asked for by name, and those with no git tree
    id, whose files may be the only copy.
    """
    removed, faults = [], []
    for slot in [*_older(store, keep, True), *_older(store, keep, False)] if keep else []:
        # A release with no tree id holds recovered files, which may be the only copy.
        if store.state.release(slot.label).is_removable and store.origin(slot).tree and slot not in spared:
            try:
                store.remove(slot)
                removed.append(slot.label)
            except OSError as error:
                faults.append(describe_fault(error, near=slot.folder))
    store.state.notify_once("keep", f"could not remove: {some_of(faults, 3)}" if faults else None)
    return removed


def _older(store: Store, keep: int, complete: bool) -> list[Slot]:
    """List the stored releases that are not among the newest `keep` of those with the same style of name.

    `complete` chooses between whole releases and those of which only some files are stored.
    """
    slots = store.slots(complete)
    staying = {slot for group in _groups(store, slots) for slot in _newest(store, group, keep)}
    return [slot for slot in slots if slot not in staying and (not complete or slot.release != store.latest)]


def _groups(store: Store, slots: list[Slot]) -> list[list[Slot]]:
    """Group releases by their style of name, such as dates or versions, since order across styles is a guess.

    A name such as `2024-roadmap` gets no group of its own beside other styles, and so is the first to be
    removed.
    """
    names = [slot.release for slot in slots]
    if are_commit_ids(names):
        return [slots]
    forms, groups = forms_of({*names, *store.state.known_names()}), defaultdict(list)
    for slot in slots:
        if forms[slot.release] is not Form.WORDS:
            groups[forms[slot.release], has_unknown_word(slot.release)].append(slot)
    return [slots, *groups.values()]


def _newest(store: Store, slots: list[Slot], keep: int) -> list[Slot]:
    """Return the newest `keep` of these releases, not counting those that upstream has deleted.

    A release that upstream has deleted is returned too while it is among the newest `keep` by commit date.
    """
    withdrawn = {slot for slot in slots if store.state.is_withdrawn(slot.label)}
    by_date = sorted(slots, key=lambda slot: store.origin(slot).date or "")
    return [
        *[slot for slot in slots if slot not in withdrawn][-keep:],
        *withdrawn.intersection(by_date[-keep:]),
    ]
