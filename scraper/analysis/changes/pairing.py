"""Which file of the old side is which of the new, and which are missing rather than gone."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from scraper.analysis.changes.conventions import SITE_MAPS, Topic, generator_version, identity, is_page, topic
from scraper.doxygen.api.headings import read_heading
from scraper.doxygen.api.markup import decoded
from scraper.gitobjects import EMPTY_BLOB
from scraper.model.links import site_of, stem_of
from scraper.model.site import Site

_LINKED_FILE = re.compile(rb'href="([^"<>#:]*+)')

_Key = Callable[[Site, str], Hashable | None]


class Pair(NamedTuple):
    """The raw paths of one file on the two sides."""

    old: str | None
    new: str | None

    @property
    def path(self) -> str:
        return self.new or self.old or ""

    @property
    def paths(self) -> list[str]:
        return [path for path in (self.old, self.new) if path]


def pair_files(old: Site, new: Site) -> list[Pair]:
    """Every file that has a place in `normalized/`, once."""
    gone, come = ([path for path, file in side.raw_files.items() if file.place] for side in (old, new))
    keys: list[_Key] = [lambda side, path: side.raw_files[path].place]
    if old.is_doxygen and new.is_doxygen:
        keys.append(_same_name)
    if old.complete and new.complete:
        keys += [_same_subject, _same_content]
    pairs = []
    for key in keys:
        if not gone or not come:
            break
        was, now = _unique(old, gone, key), _unique(new, come, key)
        matched = [Pair(path, now[value]) for value, path in was.items() if value in now]
        old_taken, new_taken = {pair.old for pair in matched}, {pair.new for pair in matched}
        gone, come = [p for p in gone if p not in old_taken], [p for p in come if p not in new_taken]
        pairs += matched
    pairs += [Pair(path, None) for path in gone] + [Pair(None, path) for path in come]
    return sorted(pairs, key=lambda pair: (pair.path, pair.old or ""))


def _unique(side: Site, paths: list[str], key: _Key) -> dict[Hashable, str]:
    groups = defaultdict(list)
    for path in paths:
        groups[key(side, path)].append(path)
    return {value: group[0] for value, group in groups.items() if value and len(group) == 1}


def _same_name(side: Site, path: str) -> Hashable:
    place = side.raw_files[path].place or ""
    return identity(place), is_page(place) or place.rpartition(".")[2]


def _same_subject(side: Site, path: str) -> Hashable | None:
    """A page's file name depends on the version of Doxygen, and on what other pages there are."""
    if not side.is_doxygen or not is_page(path):
        return None
    heading = read_heading(path, side.read(path))
    stem = stem_of(path)
    if stem.endswith("-members"):  # its title may lack the scope
        return None
    return (site_of(path), heading.kind, heading.name, stem.startswith("dir_")) if heading.name else None


def _same_content(side: Site, path: str) -> Hashable | None:
    file = side.raw_files[path]
    return file.digest if file.blob != EMPTY_BLOB and file.place == path else None


def linked_but_absent(side: Site, wanted: list[str]) -> set[Topic]:
    """The identities of those `wanted` pages that the side lacks, though its own pages link to them."""
    if not wanted or side.excerpt:
        return set()
    topics = {topic(path) for path in wanted}
    links: set[Topic] = set()
    for path, file in side.raw_files.items():
        if file.place and is_page(path) and (stem_of(path) in SITE_MAPS or identity(path) in topics):
            hrefs = set(_LINKED_FILE.findall(side.read_raw(path)))
            links.update((site_of(path), stem_of(decoded(href))) for href in hrefs)
    return links & {identity(path) for path in wanted}


def generators(old: Site, new: Site, pairs: list[Pair]) -> dict[str, tuple[str, str]]:
    """The sites that another version of Doxygen wrote, each with the two versions."""
    samples: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for was, now in pairs:
        if was and now and is_page(now) and old.raw_files[was].blob != new.raw_files[now].blob:
            samples[site_of(now)].append((was, now))
    changed: dict[str, tuple[str, str]] = {}
    for site, pages in samples.items():
        # The start page is never left over from an older build.
        for was, now in sorted(pages, key=lambda page: stem_of(page[1]) != "index")[:5]:
            before, after = generator_version(old.read_raw(was)), generator_version(new.read_raw(now))
            if before and after:
                changed |= {site: (before, after)} if before != after else {}
                break
    return changed
