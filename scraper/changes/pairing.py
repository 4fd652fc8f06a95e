"""Works out which file of the old site is which file of the new one."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import NamedTuple

from scraper.changes.source_paths import changed_roots, paired_paths
from scraper.changes.topics import plain_name
from scraper.gitobjects import EMPTY_BLOB
from scraper.grouping import matched, side_by_side
from scraper.model.links import site_of, stem_of
from scraper.sites.site import Site

_File = tuple[Site, str]


class FilePair(NamedTuple):
    """The old and the new path of one file in `files/`, with None for a release that lacks the file."""

    old: str | None
    new: str | None

    @property
    def path(self) -> str:
        """The new path, or the old one if the file is gone."""
        return self.new or self.old or ""

    @property
    def paths(self) -> list[str]:
        return [path for path in self if path]


def pair_files(old: Site, new: Site) -> list[FilePair]:
    """Match each file of the old site with the same file of the new one, or with None if it came or went.

    Each file that has a copy in `normalized/` is in exactly one pair.
    """
    keys: list[Callable[[_File], Hashable]] = [_same_name] if old.is_doxygen and new.is_doxygen else []
    if old.complete and new.complete:
        keys += [partial(_same_subject, old, _new_source_paths(old, new)), _same_content]
    was, now = (
        {file.place: path for path, file in side.raw_files.items() if file.place} for side in (old, new)
    )
    pairs = [FilePair(was.pop(place), now.pop(place)) for place in list(was) if place in now]
    rest = matched([(old, path) for path in was.values()], [(new, path) for path in now.values()], keys)
    pairs += (FilePair(before and before[1], after and after[1]) for before, after in rest)
    return sorted(pairs, key=lambda pair: (pair.new or pair.old, pair.old or ""))


def pair_source_files(old: Iterable[str], new: Iterable[str]) -> dict[str, str]:
    """Map each old path of a source file to the new path of the same file.

    The first folders of all paths may only say where the site was built. A file that moved by itself is found
    by the end of its path.
    """
    was, now = set(old), set(new)
    return paired_paths(was, now, changed_roots(was, now))


def _new_source_paths(old: Site, new: Site) -> dict[tuple[str, str], str]:
    """Map the folder of each old source file's site, and the file's path, to its path in the new site."""
    by_site = side_by_side(old.source_files, new.source_files, lambda row: site_of(row.home))
    return {
        (folder, was): now
        for folder, rows in by_site.items()
        for was, now in pair_source_files(*([row.file for row in side] for side in rows)).items()
    }


def _same_name(file: _File) -> Hashable:
    """Return a key that a file keeps when it moves to a subfolder, and a page when its extension changes."""
    site, path = file
    place = site.raw_files[path].place or ""
    return plain_name(place), path in site.pages or place.rpartition(".")[2]


def _same_subject(old: Site, new_paths: dict[tuple[str, str], str], file: _File) -> Hashable:
    """Return a key made of what a page is about, or None if that does not identify the page.

    A page's file name is no such key: it depends on the version of Doxygen, on the build folder and on the
    other pages. A source file of the `old` site is known by the path that `new_paths` gives it.
    """
    site, path = file
    page = site.pages.get(path)
    if not page or not page.name or page.kind == "member" or stem_of(path).endswith("-members"):
        return None  # The title of a member list may lack the scope.
    is_old_source = site is old and page.kind in ("file", "listing")
    name = new_paths.get((site_of(path), page.name), page.name) if is_old_source else page.name
    return site_of(path), page.kind, name


def _same_content(file: _File) -> Hashable:
    """Return a hash of a file's content, by which to recognise a file that moved.

    Return None if the file is empty, or if its copy in `normalized/` has another name.
    """
    site, path = file
    raw = site.raw_files[path]
    return raw.digest if raw.blob != EMPTY_BLOB and raw.place == path else None
