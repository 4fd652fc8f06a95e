"""Works out which path of a source file in the old site is which path in the new one."""

import posixpath
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import NamedTuple

from scraper.doxygen.filenames import is_about_source_file
from scraper.grouping import matched, side_by_side
from scraper.model.sourcefiles import is_prose_file
from scraper.sites.site import Site

_Parts = tuple[str, ...]
# A name that more files than this share says little about where the sources lie, and is slow to try.
_MOST_NAMESAKES = 30


class Roots(NamedTuple):
    """The leading folders that all source paths lost (`old`) and gained (`new`) together, as `lib-1.0/`.

    Each is empty or ends in a slash. Both are empty if the paths did not change together.
    """

    old: str = ""
    new: str = ""

    def applied_to(self, old_path: str) -> str:
        """Return the path that an old file or folder has in the new site, unless it also moved by itself."""
        if not f"{old_path}/".startswith(self.old):
            return old_path
        return f"{self.new}{old_path[len(self.old) :]}".removesuffix("/")


def changed_roots(old: Iterable[str], new: Iterable[str]) -> Roots:
    """Return the change of leading folders that turns the most old paths into new ones.

    There is none if any source file kept its path. Files of prose do not count, since Doxygen may show their
    paths in another way.
    """
    was, now = ({path for path in paths if not is_prose_file(path)} for paths in (old, new))
    if not was.isdisjoint(now):
        return Roots()
    namesakes = side_by_side(was, now, posixpath.basename).values()
    few = (paths for paths in namesakes if max(map(len, paths)) <= _MOST_NAMESAKES)
    votes = Counter(_differing_starts(a, b) for before, after in few for a in before for b in after)
    return min(votes, key=lambda roots: (-votes[roots], len("".join(roots)), roots), default=Roots())


def leaves_out_source_files(site: Site) -> bool:
    """Tell whether a site is one side of a raw diff that left some source files alone, and so lacks them.

    Those files kept their paths, so the paths did not all change together. A diff of pages shows this by its
    links to the pages of such files, and for a diff of headers it is assumed.
    """
    absent = site.pages.keys() - site.raw_files.keys()
    return site.excerpt and (not site.is_doxygen or any(map(is_about_source_file, absent)))


def _differing_starts(old: str, new: str) -> Roots:
    """Return what is left of two paths without the folders and the name in which they both end."""
    was, now = old.split("/"), new.split("/")
    while was and now and was[-1] == now[-1]:
        del was[-1], now[-1]
    return Roots(*("".join(f"{folder}/" for folder in folders) for folders in (was, now)))


def paired_paths(old: Collection[str], new: Collection[str], roots: Roots) -> dict[str, str]:
    """Map each old path to the new path that `roots` gives it, or else to the only one with the same end."""
    expected = {roots.applied_to(path): path for path in sorted(old)}
    paths = {expected[path]: path for path in sorted(new) if path in expected}
    was, now = (
        [tuple(path.split("/")) for path in sorted(rest)]
        for rest in ({*old} - paths.keys(), {*new} - {*paths.values()})
    )
    endings = map(_ending, range(max(map(len, was), default=0) + 1, 0, -1))
    return paths | {"/".join(a): "/".join(b) for a, b in matched(was, now, endings) if a and b}


def _ending(length: int) -> Callable[[_Parts], Hashable]:
    return lambda parts: parts[-length:]


def ends_alike(one: str, other: str) -> bool:
    """Tell whether two paths are equal, or one is the other without its first folders."""
    return f"/{one}".endswith(f"/{other}") or f"/{other}".endswith(f"/{one}")
