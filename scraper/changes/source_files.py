"""Finds the headers and other source files that were added, removed or moved between two sites.

It reads the sites' lists of source files, and so works alike for Doxygen's pages and for folders of headers.
"""

import posixpath
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from scraper.changes.gaps import Gaps, knows_unchanged_files
from scraper.changes.generators import Regeneration
from scraper.changes.header_folders import headers_of, is_header_folder, unread_code
from scraper.changes.records import Change
from scraper.changes.rule import Rule
from scraper.changes.rules.sides import Sides
from scraper.changes.rules.source_pairs import SourcePairs
from scraper.changes.source_paths import (
    Roots,
    changed_roots,
    ends_alike,
    leaves_out_source_files,
    paired_paths,
)
from scraper.changes.topics import folders_above
from scraper.grouping import matched
from scraper.model.links import site_of
from scraper.model.sourcefiles import SourceFile, is_prose_file
from scraper.sites.site import Site

HEADER_REMOVED = Rule("header-removed", "breaking", "A header is gone, so an `#include` of it fails.")
HEADER_MOVED = Rule(
    "header-moved",
    "breaking",
    "A header is in another folder, or has another name and the same code, and nothing is at its old path.",
)
HEADER_LEFT_SITE = Rule(
    "header-left-site",
    "risky",
    "A whole header left the site, but there are signs that it only left the documentation and still exists.",
)
SOURCE_FILE_ADDED = Rule("source-file-added", "safe", "A header or another source file is new.")
SOURCE_FILE_REMOVED = Rule(
    "source-file-removed", "safe", "A source file that is not a C or C++ header is gone."
)
PAGE_RENAMED = Rule(
    "page-renamed", "safe", "A page, or a source file that is not a C or C++ header, has another path."
)
# Under these rules a header is no longer at its path, or may not be.
HEADER_GONE = (HEADER_REMOVED.id, HEADER_MOVED.id, HEADER_LEFT_SITE.id)


class SourceVersions(NamedTuple):
    """The old and the new version of one source file, with None for a site that lacks it.

    `change` is set if the file is known to have been added, removed or moved.
    """

    old: SourceFile | None
    new: SourceFile | None
    change: Change | None

    @property
    def pages(self) -> list[str]:
        """The paths in `files/` of the file's pages and listings, in both sites."""
        return [page for file in (self.old, self.new) if file for page in (file.page, file.listing) if page]


def compare_source_files(old: Site, new: Site, regeneration: Regeneration) -> list[SourceVersions]:
    """Return the two versions of each source file, except those that either site has lost or can't read."""
    folders = sorted({site_of(file.home) for file in (*old.source_files, *new.source_files)})
    return [each for folder in folders for each in _Comparison(old, new, folder, regeneration).versions()]


class _Side:
    """The source files of one version of the site that lies in `folder`. `other` is the other version."""

    def __init__(self, site: Site, other: Site, folder: str) -> None:
        self.site = site
        self.files = {file.file: file for file in site.source_files if site_of(file.home) == folder}
        self.symbols = [symbol for symbol in site.symbols if site_of(symbol.page) == folder]
        self.names = Counter(posixpath.basename(path) for path in self.files)
        self.unread = {*unread_code(site), *(() if site.is_doxygen else site.unreadable)}
        self._folder, self._gaps = folder, Gaps(site, other, folder)

    def has_lost(self, file: SourceFile, path: str) -> bool:
        """Tell whether this side lacks or can't read what would show a file, if that had this `path` here."""
        if self.site.is_doxygen or not self.files:
            if any(self._gaps.is_lost(page) for page in (file.page, file.listing) if page):
                return path not in self.files or self._gaps.is_lost(file.home)
        elif not self.unread.isdisjoint([path, *folders_above(path)]):
            return True
        return not self.site.complete and not self.names[posixpath.basename(path)]

    def names_file(self, path: str) -> bool:
        """Tell whether a page says that this file declares something, though it has no page of its own."""
        return any(ends_alike(path, named) for named in self._only_named)

    @cached_property
    def _only_named(self) -> set[str]:
        return {symbol.file for symbol in self.symbols if symbol.file} - self.files.keys()

    def hides_folders_of(self, other: "_Side") -> bool:
        """Tell whether this side shows bare file names, though its files lie in folders as on the other side.

        Doxygen then shows a folder only to tell namesakes apart, and still writes a page for each folder.
        """
        if self.site.is_doxygen and not knows_unchanged_files(self.site):
            return True  # A raw diff has too few pages to tell where its paths begin.
        paths = (path for path in self.files if self.names[posixpath.basename(path)] == 1)
        if not self.site.is_doxygen or any("/" in path for path in paths):
            return False
        pages = (page for page in self.site.pages.values() if site_of(page.page) == self._folder)
        folders = {posixpath.basename(page.name) for page in pages if page.kind == "folder"}
        shown = {name for path in other.files if not is_prose_file(path) for name in path.split("/")[:-1]}
        return not folders.isdisjoint(shown)


class _Comparison:
    """Compares the source files of the two versions of the site that lies in `folder`."""

    def __init__(self, old: Site, new: Site, folder: str, regeneration: Regeneration) -> None:
        self._old, self._new = before, after = _Side(old, new, folder), _Side(new, old, folder)
        self._folder, self._regeneration = folder, regeneration
        self._are_folders_hidden = before.hides_folders_of(after) or after.hides_folders_of(before)
        paths = [*before.files, *before.unread], [*after.files, *after.unread]
        self._roots = Roots() if leaves_out_source_files(old) else changed_roots(*paths)
        self._paths = paired_paths(before.files, after.files, self._roots)

    def versions(self) -> Iterator[SourceVersions]:
        """Yield the versions of each file. Files that their paths do not pair are paired by equal code."""
        old, new = self._old.files, self._new.files
        pairs = [(file, new.get(self._paths.get(path, ""))) for path, file in old.items()]
        added = [(None, new[path]) for path in sorted(new.keys() - self._paths.values())]
        known = [(was, now) for was, now in (*pairs, *added) if not self._is_lost(was, now)]
        gone, come = [a for a, b in known if a and not b], [b for a, b in known if b and not a]
        renamed = matched(gone, come, [lambda file: file.code])
        for was, now in (*filter(all, known), *renamed):
            yield SourceVersions(was, now, self._change(was, now))

    def _is_lost(self, was: SourceFile | None, now: SourceFile | None) -> bool:
        """Tell whether either side lacks or can't read what would show this file."""
        back = Roots(self._roots.new, self._roots.old)
        for file in filter(None, (was, now)):
            old_path = was.file if was else back.applied_to(file.file)
            new_path = now.file if now else self._roots.applied_to(file.file)
            if self._old.has_lost(file, old_path) or self._new.has_lost(file, new_path):
                return True
        return False

    def _change(self, was: SourceFile | None, now: SourceFile | None) -> Change | None:
        """Return the change for a file that was added, removed or moved, or else None."""
        file = was or now
        # Only some versions of Doxygen give a file of prose a page.
        if not file or (is_prose_file(file.file) and self._regeneration.rule_for(file.home)):
            return None
        if was and now:
            return self._move(was, now) if self._has_moved(was.file, now.file) else None
        other = self._new if was else self._old
        may_be_namesake = self._are_folders_hidden and other.names[posixpath.basename(file.file)]
        if may_be_namesake or other.names_file(file.file):
            return None
        if not was or was.file not in self._old_headers:
            return _change(SOURCE_FILE_REMOVED if was else SOURCE_FILE_ADDED, file, detail="source file")
        if sign := self._sign_that_it_exists(was):
            return _change(
                HEADER_LEFT_SITE, was, change="removed", detail=f"the whole header left the site, but {sign}"
            )
        return _change(HEADER_REMOVED, was, detail="the whole header left the site")

    def _has_moved(self, old: str, new: str) -> bool:
        """Tell whether a file has another path, and not only because the site shows its paths otherwise."""
        if old == new or (ends_alike(old, new) and (self._are_folders_hidden or is_prose_file(old))):
            return False
        return self._roots.applied_to(old) != new or self._are_roots_in_includes

    @cached_property
    def _are_roots_in_includes(self) -> bool:
        """Whether the leading folders that all paths lost are part of how the library includes its headers.

        If `#include <one/a.h>` had to become `#include <two/a.h>`, the headers have really moved.
        """
        spellings = {(row.file, row.target): row.include for row in self._new.site.includes}
        for row in self._old.site.includes:
            target = self._paths.get(row.target or "")
            if target and target == self._roots.applied_to(row.target or ""):
                is_respelt = (
                    spellings.get((self._paths.get(row.file, ""), target), row.include) != row.include
                )
                if (
                    is_respelt
                    and ends_alike(row.include, row.target or "")
                    and not ends_alike(row.include, target)
                ):
                    return True
        return False

    def _move(self, was: SourceFile, now: SourceFile) -> Change:
        paths = {"old": was.file, "new": now.file}
        if was.file in self._old_headers:
            return _change(HEADER_MOVED, was, change="renamed", page=now.home, **paths)
        return _change(PAGE_RENAMED, now, **paths)

    def _sign_that_it_exists(self, header: SourceFile) -> str | None:
        """Say why a header that the new site lacks may only have left the documentation, or return None."""
        if is_header_folder(self._old.site):
            return None
        shown = self._new.files.values()
        if not knows_unchanged_files(self._new.site):
            if not (header.page and header.listing):
                return "the diff does not show whether another page of it remains"
        elif not any((header.page and file.page) or (header.listing and file.listing) for file in shown):
            return "the new site has no such page for any file"
        used = self._pairs.used_but_not_shown(header.file)
        return f"the new site uses {used} and does not show it" if used else None

    @cached_property
    def _old_headers(self) -> set[str]:
        return headers_of(self._old.site)

    @cached_property
    def _pairs(self) -> SourcePairs:
        old, new = self._old, self._new
        return Sides(old.site, new.site, self._regeneration, self._folder).files


def _change(rule: Rule, file: SourceFile, /, **fields: Any) -> Change:
    return rule.change("page", file.file, file=file.file, evidence="source", **{"page": file.home} | fields)
