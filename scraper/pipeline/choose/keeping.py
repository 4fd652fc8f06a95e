"""The key `keep`: which releases go."""

from collections.abc import Container

from scraper.errors import describe_fault
from scraper.text import some_of
from scraper.writers.layout import Slot
from scraper.writers.store import Store


def remove_surplus(store: Store, keep: int | None, spared: Container[Slot]) -> list[str]:
    """Returns the labels of the releases that it removed."""
    removed, faults = [], []
    for slot in [*_older(store, keep, True), *_older(store, keep, False)] if keep else []:
        # One with no tree holds captures, which may be the only copy.
        if store.state.release(slot.label).is_removable and store.origin(slot).tree and slot not in spared:
            try:
                store.remove(slot)
                removed.append(slot.label)
            except OSError as error:
                faults.append(describe_fault(error, near=slot.folder))
    store.state.say_once("keep", f"could not remove: {some_of(faults, 3)}" if faults else None)
    return removed


def _older(store: Store, keep: int, complete: bool) -> list[Slot]:
    """All but the newest. A withdrawn release does not count, and stays while it is among the last."""
    slots = store.slots(complete)
    withdrawn = {slot for slot in slots if store.state.is_withdrawn(slot.label)}
    by_date = sorted(slots, key=lambda slot: store.origin(slot).date or "")
    staying = {
        *[slot for slot in slots if slot not in withdrawn][-keep:],
        *withdrawn.intersection(by_date[-keep:]),
    }
    return [slot for slot in slots if slot not in staying and (not complete or slot.release != store.latest)]
