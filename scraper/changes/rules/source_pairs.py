"""Which source file of the old side is which of the new, and what they include."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property

from scraper.changes.gaps import knows_unchanged_files
from scraper.changes.pairing import pair_source_files
from scraper.changes.rules.listings import ListedFile
from scraper.changes.rules.scopes import TYPE_KINDS, Scopes
from scraper.grouping import grouped
from scraper.model.members import Member
from scraper.model.sourcefiles import Include, is_translation_unit
from scraper.sites.site import Site

_TYPE_NAME = re.compile(r"(?:\w++::)*+\w++(?= [\w*&>])")


class SourcePairs:
    """Files are named by their old paths, unless a parameter says otherwise."""

    def __init__(self, old: Scopes, new: Scopes, old_site: Site, new_site: Site) -> None:
        self._old, self._new = old, new
        self._old_site, self._new_site = old_site, new_site
        paths = ({*side.listings.files, *(s.file for s in side.symbols if s.file)} for side in (old, new))
        self._new_paths = pair_source_files(*paths)
        self._old_paths = {now: was for was, now in self._new_paths.items()}

    def new_path(self, file: str | None) -> str | None:
        return self._new_paths.get(file or "")

    def old_path(self, new_path: str | None) -> str | None:
        return self._old_paths.get(new_path or "")

    def new_listing(self, file: str | None) -> ListedFile | None:
        return self._new.listings.listed(self.new_path(file))

    def has_same_code(self, file: str | None) -> bool:
        """Whether both sides have the file's listing, with the same code."""
        code = self._old.listings.code_of(file)
        return code is not None and code == self._new.listings.code_of(self.new_path(file))

    def differ_in_private(self, file: str | None, new_path: str | None) -> bool:
        """Whether the listings of these two files declare other private members."""
        old, new = self._old.listings.files.get(file or ""), self._new.listings.files.get(new_path or "")
        return bool(old and new and old.private != new.private)

    @cached_property
    def have_only_same_code(self) -> bool:
        """Whether that is so for every file that either side has a listing of."""
        old, new = (
            [f.file for f in side.listings.files.values() if f.code] for side in (self._old, self._new)
        )
        return len(old) == len(new) > 0 and all(map(self.has_same_code, old))

    @cached_property
    def _includes(self) -> dict[str | None, list[Include]]:
        return grouped(self._new_site.includes, lambda include: include.file)

    def now_includes(self, file: str, new_path: str) -> bool:
        """At any depth."""
        reached = last = {self.new_path(file)}
        while last and new_path not in reached:
            last = {include.target for path in last for include in self._includes[path]} - reached
            reached = reached | last
        return new_path in reached

    @cached_property
    def _lacked(self) -> dict[str, set[str | None]]:
        """The headers that the new side includes and lacks, unlike the old side, with their includers."""
        before = {include.include for include in self._old_site.includes if not include.target}
        found = defaultdict(set)
        for include in self._new_site.includes:
            if not include.target and include.include not in before:
                found[include.include].add(self.old_path(include.file))
        return found

    @cached_property
    def _includers(self) -> dict[str | None, list[Include]]:
        return grouped(self._old_site.includes, lambda include: include.target)

    def undocumented_successor(self, file: str) -> str | None:
        """A header of the project that may have what this one had, and that the site no longer shows.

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
    def types_still_used(self) -> dict[str | None, str]:
        """Map each file that is gone to one of its types that the new headers still use but lack."""
        declared = {symbol.own_name for symbol in self._new.symbols}
        gone = (s for s in self._old.symbols if s.kind in TYPE_KINDS and s.file and not self.new_path(s.file))
        types = {symbol.own_name: symbol for symbol in gone if symbol.own_name not in declared}
        found: dict[str | None, str] = {}
        for user in self._new.symbols if types else ():
            if user.kind in ("function", "variable", "typedef") and not is_translation_unit(user.file):
                for name in _TYPE_NAME.findall(user.signature):
                    old = types.get(name.rpartition("::")[2])
                    if old and self._old.find(name, self._old.key(user.scope)) == self._old.key_of(old):
                        found.setdefault(old.file, old.name)
        return found

    def was_defined_in_header(self, function: Member) -> bool:
        """Whether the pages of translation units list other functions of its header, but not this one."""
        beside = {s.own_name for s in self._old.symbols if s.file == function.file and s.kind == "function"}
        return function.own_name not in self._defined and not beside.isdisjoint(self._defined)

    @cached_property
    def _defined(self) -> set[str]:
        site, files = self._old_site, self._old.listings.files.values()
        if not knows_unchanged_files(site):
            return set()
        paths = (file.page for file in files if file.page and is_translation_unit(file.file))
        pages = (site.read_page(path) for path in paths if path not in site.unreadable)
        return {row.name for page in pages if page for row in page.rows}

    @cached_property
    def _kept_folders(self) -> set[str]:
        return set(map(posixpath.dirname, self._new_paths))
