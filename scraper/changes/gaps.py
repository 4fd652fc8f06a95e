"""Tells what is missing from a site, so that a missing page is never taken for removed API.

A site may have lost pages, which are cut short, unreadable or absent. And a site that was made from a diff
holds only the files that the diff touches. The rest of the comparison never asks which kind of site it has,
only what is known of it.
"""

from scraper.changes.header_folders import unread_code
from scraper.changes.topics import folders_above
from scraper.cxx.qualified_names import bare_name, split_scope
from scraper.model.links import site_of, stem_of
from scraper.model.members import CLASS_KINDS, Member
from scraper.sites.site import Site


def knows_unchanged_files(*sites: Site) -> bool:
    """Tell whether these sites hold the files that did not change, as well as those that did."""
    return not any(site.excerpt for site in sites)


def knows_all_files(*sites: Site) -> bool:
    """Tell whether a file that one of these sites lacks really does not exist there."""
    return knows_unchanged_files(*sites) and all(site.complete for site in sites)


def unreadable_pages(site: Site) -> dict[str, str]:
    """Return the reason for each page of a site that is cut, unreadable, or absent though it is linked."""
    # An excerpt's pages link to many that are the same on both sides, and so are left out.
    return {
        path: page.unreadable
        for path, page in site.pages.items()
        if page.unreadable and (path in site.raw_files or knows_unchanged_files(site))
    }


class Gaps:
    """Tells which symbols may be on the pages that one release lacks or can't read, called its lost pages.

    It covers the Doxygen site in `folder`. The symbols that it is asked about are those of the `other`
    release. `exist` is true if any page is lost, and `has_lost_code` if a listing or a header is.
    """

    def __init__(self, site: Site, other: Site, folder: str) -> None:
        def stems(pages: set[str]) -> set[str]:
            return {stem_of(page) for page in pages if site_of(page) == folder}

        unreadable = stems({page for page, row in site.pages.items() if row.unreadable} | {*site.unreadable})
        absent = set() if site.complete else stems({*other.pages}) - stems({*site.raw_files})
        # The members and bases of a class, and the values of an enum, may be in files that did not change.
        self.knows_whole_types = knows_unchanged_files(site)
        self.has_pages = site.is_doxygen
        self._is_all_lost = site.shows_no_code
        unreadable |= stems({*other.pages}) if self._is_all_lost else set()
        self._stems, self._folder = unreadable | absent, folder
        # In a folder of headers, these are the paths of the lost files and folders.
        self._paths = set() if site.is_doxygen else {*unread_code(site), *site.unreadable, *site.pieces}
        if not site.is_doxygen and not site.complete:
            self._paths |= other.raw_files.keys() - site.raw_files.keys()
        self.exist = bool(self._stems or self._paths) or self._is_all_lost
        self.has_lost_code = bool(self._paths) or any(stem.endswith("_source") for stem in self._stems)
        pages = [*site.pages.values(), *other.pages.values()] if self.exist else []
        self._names = {row.name.replace(" ", "") for row in pages if row.name and self.is_lost(row.page)}
        self._own_names = {split_scope(name)[1] for name in self._names}
        files = other.source_files if self.exist else []
        self._without_page = {row.file for row in files if self.is_lost(row.page or "")}
        self._with_bad_listing = {row.file for row in files if stems({row.listing or ""}) & unreadable}
        self._without_listing = {row.file for row in files if stems({row.listing or ""}) & absent}

    def is_lost(self, page: str) -> bool:
        """Tell whether this release lacks the page or can't read it."""
        return self._is_all_lost or (stem_of(page) in self._stems and site_of(page) == self._folder)

    def may_hide(self, symbol: Member) -> bool:
        """Tell whether a symbol of the other release could be on a page that this one lacks or can't read."""
        if not self.exist:
            return False
        if self._is_all_lost or not self.has_pages:
            return self._is_all_lost or not self._paths.isdisjoint([symbol.page, *folders_above(symbol.page)])
        if stem_of(symbol.page) in self._stems or symbol.identity[1] in self._names:
            return True
        if symbol.kind in CLASS_KINDS:
            return False
        # Only a listing shows what Doxygen misread, as it does around a macro that deprecates.
        may_be_misread = symbol.anchor is None or symbol.deprecated is not None
        if symbol.file in self._with_bad_listing or (may_be_misread and symbol.file in self._without_listing):
            return True
        return self.has_scope_of(symbol)

    def has_listing_of(self, symbol: Member) -> bool:
        """Tell whether this release lacks or can't read the page with the text of the symbol's file."""
        return symbol.file in self._with_bad_listing or symbol.file in self._without_listing

    def has_scope_of(self, symbol: Member) -> bool:
        """Tell whether this release lacks or can't read the page of the symbol's class, namespace or file."""
        scope = split_scope(symbol.scope)[0] if symbol.kind == "enumvalue" else symbol.scope
        if {scope.replace(" ", ""), symbol.scope.replace(" ", "")} & self._names:
            return True
        return not scope and symbol.file in self._without_page

    def may_hide_class(self, name: str) -> bool:
        """Tell whether this release lacks or can't read the page of a class with this name, in any scope."""
        return bare_name(name) in self._own_names
