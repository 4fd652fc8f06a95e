"""Tells which source file of the old side is which of the new, and what they include."""

import posixpath
from collections import defaultdict
from functools import cached_property

from scraper.changes.gaps import knows_unchanged_files
from scraper.changes.pairing import pair_source_files
from scraper.cxx.lookup.scopes import TYPE_KINDS, Scopes
from scraper.grouping import grouped
from scraper.model.links import site_of
from scraper.model.members import Symbol
from scraper.model.sourcefiles import Include, is_translation_unit
from scraper.sites.include_graph import IncludeGraph
from scraper.sites.site import Site


class SourcePairs:
    """The source files of the two versions of the site in `folder`.

    Files are named by their old paths, unless a parameter says otherwise. `old_code` and `new_code` have a
    digest for each file whose code that side shows.
    """

    def __init__(self, old: Scopes, new: Scopes, old_site: Site, new_site: Site, folder: str) -> None:
        self._old, self._new = old, new
        self._old_site, self._new_site = old_site, new_site
        self._old_files, new_files = (
            [file for file in site.source_files if site_of(file.home) == folder]
            for site in (old_site, new_site)
        )
        self.old_code: dict[str | None, str] = {row.file: row.code for row in self._old_files if row.code}
        self.new_code: dict[str | None, str] = {row.file: row.code for row in new_files if row.code}
        paths = (
            {*(row.file for row in files), *(s.file for s in side.symbols if s.file)}
            for side, files in ((old, self._old_files), (new, new_files))
        )
        self._new_paths = pair_source_files(*paths)
        self._old_paths = {now: was for was, now in self._new_paths.items()}

    def new_path(self, file: str | None) -> str | None:
        return self._new_paths.get(file or "")

    def old_path(self, new_path: str | None) -> str | None:
        return self._old_paths.get(new_path or "")

    def has_same_code(self, file: str | None) -> bool:
        """Tell whether both sides show a file's code, and it is the same."""
        return file in self.old_code and self.old_code[file] == self.new_code.get(self.new_path(file))

    def is_listed_twice(self, file: str | None) -> bool:
        """Tell whether both sides show a file's code."""
        return file in self.old_code and self.new_path(file) in self.new_code

    @cached_property
    def have_only_same_code(self) -> bool:
        """Tell whether the sides show the code of the same files, and none of it differs."""
        return len(self.old_code) == len(self.new_code) > 0 and all(map(self.has_same_code, self.old_code))

    @cached_property
    def _new_graph(self) -> IncludeGraph:
        return IncludeGraph(self._new_site.includes, {})

    def now_includes(self, file: str, new_path: str) -> bool:
        """Tell whether the new version of a file is the one at `new_path`, or includes it at any depth."""
        now = self.new_path(file)
        return now is not None and new_path in self._new_graph.brought_by(now)

    @cached_property
    def _lacked(self) -> dict[str, set[str | None]]:
        """Return the headers that only the new side includes and lacks, with their includers."""
        before = {include.include for include in self._old_site.includes if not include.target}
        found = defaultdict(set)
        for include in self._new_site.includes:
            if not include.target and include.include not in before:
                found[include.include].add(self.old_path(include.file))
        return found

    @cached_property
    def _includers(self) -> dict[str | None, list[Include]]:
        return grouped(self._old_site.includes, lambda include: include.target)

    def used_but_not_shown(self, file: str) -> str | None:
        """Return a header or a type of this file that the new side uses, though it does not show the file."""
        return self._undocumented_successor(file) or self._types_still_used.get(file)

    def _undocumented_successor(self, file: str) -> str | None:
        """Return a header of the project that may have what this one had, and that the site does not show.

        It is the file itself, one from its folder if that is gone too, or one included in its place.
        """
        is_gone, folder = self.new_path(file) is None, posixpath.dirname(file)
        users = {row.file for row in self._includers[file]} if is_gone else {file}
        for header, includers in sorted(self._lacked.items(), key=lambda item: not file.endswith(item[0])):
            above = header.rpartition("/")[0]
            if is_gone and f"/{file}".endswith(f"/{header}"):
                return header
            if above and is_gone and f"/{folder}".endswith(f"/{above}") and folder not in self._kept_folders:
                return header
            if above and header.partition("/")[0] in folder.split("/") and users & includers:
                return header
        return None

    @cached_property
    def _types_still_used(self) -> dict[str | None, str]:
        """Map each file that is gone to one of its types that the new headers still use but lack."""
        declared = {s.own_name for s in self._new.symbols if "forward" not in s.declaration.specifiers}
        types = {
            symbol.own_name: symbol
            for symbol in self._old.symbols
            if symbol.kind in TYPE_KINDS and symbol.file and not self.new_path(symbol.file)
            if symbol.own_name not in declared and "forward" not in symbol.declaration.specifiers
        }
        found: dict[str | None, str] = {}
        for user in self._new.symbols if types else ():
            if user.kind in ("function", "variable", "typedef") and not is_translation_unit(user.file):
                for name in (each.name for whole in user.declaration.types for each in whole.walk()):
                    old = types.get(name.rpartition("::")[2])
                    if old and self._old.find(name, self._old.key(user.scope)) == self._old.key_of(old):
                        found.setdefault(old.file, old.name)
        return found

    def was_defined_in_header(self, function: Symbol) -> bool:
        """Tell whether the pages of translation units list its header's other functions, but not this one."""
        beside = {s.own_name for s in self._old.symbols if s.file == function.file and s.kind == "function"}
        return function.own_name not in self._defined and not beside.isdisjoint(self._defined)

    @cached_property
    def _defined(self) -> set[str]:
        site, files = self._old_site, self._old_files
        if not knows_unchanged_files(site):
            return set()
        paths = (file.page for file in files if file.page and is_translation_unit(file.file))
        pages = (site.read_page(path) for path in paths if path not in site.unreadable)
        return {row.name for page in pages if page for row in page.rows}

    @cached_property
    def _kept_folders(self) -> set[str]:
        return set(map(posixpath.dirname, self._new_paths))
