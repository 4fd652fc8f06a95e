"""Finds the sites that the new release built with another Doxygen, another layout or in another folder.

Such a site is called regenerated. All its markup may differ, so only the author's words and declarations are
compared. Any other difference is counted as noise, under one of the three rule names defined here.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from scraper.changes.pairing import FilePair, pair_files
from scraper.changes.source_paths import changed_roots, leaves_out_source_files
from scraper.changes.topics import plain_name
from scraper.grouping import side_by_side
from scraper.model.links import site_of, stem_of
from scraper.sites.site import Site

OTHER_DOXYGEN = "other-doxygen"
MOVED_PAGES = "moved-pages"
BUILD_FOLDER = "build-folder"

_OTHER_FOLDER = BUILD_FOLDER, "The sources lay in another folder."
_CONSEQUENCE = "So pages are compared by their words alone, and Doxygen's own files are noise."


class Regeneration:
    """Tells which sites the new release built with another Doxygen, another layout or in another folder.

    A release may hold several sites, and each is known by its folder. `pairs` are the result of
    `pair_files`, for a caller that has it already. Nothing is worked out before the first question.
    """

    def __init__(self, old: Site, new: Site, pairs: list[FilePair] | None = None) -> None:
        self._old, self._new, self._pairs = old, new, pairs

    def rule_for(self, path: str) -> str | None:
        """Name how a file's site was built differently, such as `other-doxygen`, or return None."""
        site = site_of(path)
        return self._rules.get(site) or self._rules.get(f"/{site}".removesuffix("/search")[1:])

    def is_by_other_doxygen(self, folder: str) -> bool:
        """Tell whether the two releases built the site in `folder` with different versions of Doxygen.

        Only then may the same declaration be spelt in two ways.
        """
        return self._rules.get(folder) == OTHER_DOXYGEN

    def is_in_other_folder(self, path: str) -> bool:
        """Tell whether the sources of a file's site lay in different folders when Doxygen ran."""
        return site_of(path) in self._found.get(_OTHER_FOLDER, ())

    def notes(self) -> list[str]:
        """Return a list with the report's note on how sites were built differently, if any were."""
        sentences = [sentence for _, sentence in sorted(self._found, reverse=True)]
        return [" ".join([*sentences, _CONSEQUENCE])] if sentences else []

    @cached_property
    def _rules(self) -> dict[str, str]:
        """The way in which each site was built differently, such as `other-doxygen`, by the site's folder.

        If several ways apply, the one with the widest effect sorts last, and so is the one that counts.
        """
        return {site: rule for (rule, _), sites in sorted(self._found.items()) for site in sites}

    @cached_property
    def _found(self) -> dict[tuple[str, str], set[str]]:
        """The folders of the sites that were built differently, by the cause's name and description."""
        old, new = self._old, self._new
        pairs = pair_files(old, new) if self._pairs is None else self._pairs
        pages = [(old.pages[a], new.pages[b]) for a, b in pairs if a in old.pages and b in new.pages]
        versions: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        found: dict[tuple[str, str], set[str]] = defaultdict(set)
        for was, now in pages:
            site = site_of(now.page)
            # A page that is the same on both sides may be left over from an older build.
            if was.generator and now.generator and old.raw_files[was.page] != new.raw_files[now.page]:
                versions[site][was.generator, now.generator] += 1
            if was.page != now.page and plain_name(was.page) == plain_name(now.page):
                before, after = was.page.rpartition(".")[2], now.page.rpartition(".")[2]
                moved = f"from .{before} to .{after}" if before != after else "to other folders"
                found[MOVED_PAGES, f"Pages moved {moved}."].add(site)
            elif now.kind == "folder" and stem_of(was.page) != stem_of(now.page):
                found[_OTHER_FOLDER].add(site)
        for site in _sites_with_other_roots(old, new):
            found[_OTHER_FOLDER].add(site)
        for site, seen in versions.items():
            before, after = seen.most_common(1)[0][0]
            if before != after:
                found[OTHER_DOXYGEN, f"The generator changed from Doxygen {before} to {after}."].add(site)
        return found


def _sites_with_other_roots(old: Site, new: Site) -> Iterator[str]:
    """Yield the folder of each Doxygen site whose source files all have other leading folders."""
    if not (old.is_doxygen and new.is_doxygen) or leaves_out_source_files(old):
        return
    for site, rows in side_by_side(old.source_files, new.source_files, lambda row: site_of(row.home)).items():
        if any(changed_roots(*([row.file for row in side] for side in rows))):
            yield site
    # Where the datasets leave out an absolute build folder, that folder's page has an empty name. Its file
    # name holds a hash of the whole path.
    was, now = (
        {plain_name(page.page) for page in side.pages.values() if page.kind == "folder" and not page.name}
        for side in (old, new)
    )
    yield from (site for site, _ in was ^ now if old.complete and new.complete)
