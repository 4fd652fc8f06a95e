"""Sorts items into groups by a key, and pairs the items of an old list with those of a new one."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
K = TypeVar("K")


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """Return the items by their key. Looking up a key that no item has gives an empty list."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def side_by_side(
    old: Iterable[T], new: Iterable[T], key: Callable[[T], K]
) -> dict[K, tuple[list[T], list[T]]]:
    """Return, for each value of the key, the old items and the new items that have that value."""
    was, now = grouped(old, key), grouped(new, key)
    return {value: (was[value], now[value]) for value in was | now}


def matched(
    old: list[T], new: list[T], keys: Iterable[Callable[[T], Hashable]]
) -> Iterator[tuple[T | None, T | None]]:
    """Yield pairs of an old and a new item that are the only ones with some value of a key.

    Each key is tried on the items that the earlier keys left, and an empty value pairs nothing. An item that
    is left at the end is paired with None.
    """
    for key in keys:
        if not old or not new:
            break
        groups, old, new = side_by_side(old, new, key), [], []
        for value, (was, now) in groups.items():
            if value and len(was) == len(now) == 1:
                yield was[0], now[0]
            else:
                old += was
                new += now
    yield from ((item, None) for item in old)
    yield from ((None, item) for item in new)
