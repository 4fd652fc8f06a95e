"""Which file of the old side is which of the new."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import starmap
from typing import NamedTuple, TypeVar

from scraper.analysis.changes.topics import plain_name
from scraper.gitobjects import EMPTY_BLOB
from scraper.model.links import site_of, stem_of
from scraper.model.site import Site

T = TypeVar("T")


class FilePair(NamedTuple):
    """The raw paths of one file on the two sides."""

    old: str | None
    new: str | None

    @property
    def path(self) -> str:
        return self.new or self.old or ""

    @property
    def paths(self) -> list[str]:
        return [path for path in (self.old, self.new) if path]


def matched(
    old: list[T], new: list[T], keys: Iterable[Callable[[int, T], Hashable]]
) -> Iterator[tuple[T | None, T | None]]:
    """FilePair the items that alone have some value of a key, trying each key on what the earlier ones left.

    A key is given the side, 0 or 1, and an item. What is left at the end comes with None.
    """
    for key in keys:
        if not old or not new:
            break
        groups: dict[Hashable, tuple[list[T], list[T]]] = defaultdict(lambda: ([], []))
        for side, items in enumerate((old, new)):
            for item in items:
                groups[key(side, item)][side].append(item)
        old, new = [], []
        for value, (was, now) in groups.items():
            if value and len(was) == len(now) == 1:
                yield was[0], now[0]
            else:
                old += was
                new += now
    yield from ((item, None) for item in old)
    yield from ((None, item) for item in new)


def pair_files(old: Site, new: Site) -> list[FilePair]:
    """Every file that has a place in `normalized/`, once."""
    sides = old, new
    keys = []
    if old.is_doxygen and new.is_doxygen:
        keys.append(_same_name)
    if old.complete and new.complete:
        keys += [_same_subject, _same_content]
    was, now = ({file.place: path for path, file in side.raw_files.items() if file.place} for side in sides)
    pairs = [FilePair(was.pop(place), now.pop(place)) for place in was.keys() & now.keys()]
    by_side = [lambda side, path, key=key: key(sides[side], path) for key in keys]
    pairs += starmap(FilePair, matched(list(was.values()), list(now.values()), by_side))
    return sorted(pairs, key=lambda pair: (pair.new or pair.old, pair.old or ""))


def _same_name(site: Site, path: str) -> Hashable:
    place = site.raw_files[path].place or ""
    return plain_name(place), path in site.pages or place.rpartition(".")[2]


def _same_subject(site: Site, path: str) -> Hashable:
    """A page's file name depends on the version of Doxygen, on the build folder and on the other pages."""
    page = site.pages.get(path)
    if not page or not page.name or page.kind == "member" or stem_of(path).endswith("-members"):
        return None  # The title of a member list may lack the scope.
    return site_of(path), page.kind, page.name


def _same_content(site: Site, path: str) -> Hashable:
    file = site.raw_files[path]
    return file.digest if file.blob != EMPTY_BLOB and file.place == path else None
