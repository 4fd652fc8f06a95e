"""What the rules are given, and what they give."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from scraper.analysis.changes.gaps import Gaps
from scraper.analysis.changes.listings import Listings, same_files
from scraper.analysis.changes.rules.meaning import Meanings
from scraper.analysis.changes.rules.scopes import Scopes, inline_namespaces
from scraper.model.declarations.declaration import Declaration
from scraper.model.links import site_of
from scraper.model.site import Site
from scraper.model.symbols import Symbol


class Finding(NamedTuple):
    """A rule's id, and words for people on what it found here."""

    rule: str
    words: str = ""


class Sides:
    """The two versions of the site in `folder`. A release may hold several sites."""

    def __init__(self, old: Site, new: Site, folder: str, was: list[Symbol], now: list[Symbol]) -> None:
        self._sites, self._folder = (old, new), folder
        self.is_excerpt = old.excerpt or new.excerpt
        self.old_gaps, self.new_gaps = Gaps(old, new, folder), Gaps(new, old, folder)
        old_listings, new_listings = (
            Listings(site, (f for f in site.source_files if site_of(f.page or f.listing or "") == folder))
            for site in (old, new)
        )
        inline = [inline_namespaces(was), inline_namespaces(now)]
        for side, other, gaps in ((0, 1, self.old_gaps), (1, 0, self.new_gaps)):
            # Only a listing says that a namespace is inline.
            told = {s.name for s in (was, now)[side] if s.kind == "namespace" and s.specifiers is not None}
            inline[side] |= {name for name in inline[other] if name not in told or gaps.may_hide_class(name)}
        self.old = Scopes(was, inline[0] | inline[1], old_listings)
        self.new = Scopes(now, inline[1], new_listings)
        self.after = Meanings(self.new)
        self.before = Meanings(self.old, self.after)

    @cached_property
    def is_regenerated(self) -> bool:
        """Whether another version of Doxygen wrote the new side."""
        old, new = (
            {page.generator for page in site.pages.values() if site_of(page.page) == self._folder} - {None}
            for site in self._sites
        )
        return old != new

    @cached_property
    def new_paths(self) -> dict[str, str]:
        """For each old source file that is still there, its path on the new side."""
        old, new = (
            {*side.listings.files, *(symbol.file for symbol in side.symbols if symbol.file)}
            for side in (self.old, self.new)
        )
        return same_files(old, new)

    @cached_property
    def old_paths(self) -> dict[str, str]:
        return {new: old for old, new in self.new_paths.items()}

    def has_same_code(self, old_path: str | None) -> bool:
        """Whether both sides have the file's listing, with the same code."""
        code = self.old.listings.code_of(old_path)
        return code is not None and code == self.new.listings.code_of(self.new_paths.get(old_path or ""))

    @cached_property
    def has_only_same_code(self) -> bool:
        """Whether that is so for every file that either side has a listing of."""
        old, new = ([f.file for f in side.listings.files.values() if f.code] for side in (self.old, self.new))
        return len(old) == len(new) > 0 and all(map(self.has_same_code, old))

    @cached_property
    def _new_includes(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for include in self._sites[1].includes:
            if include.target:
                found[include.file].add(include.target)
        return found

    def now_includes(self, file: str, target: str) -> bool:
        """At any depth."""
        reached, last = {file}, {file}
        while last and target not in reached:
            last = {included for path in last for included in self._new_includes.get(path, ())} - reached
            reached |= last
        return target in reached


class Pair:
    """An old symbol and the new one that it became. `was` and `now` are what their declarations mean."""

    def __init__(self, old: Symbol, new: Symbol, sides: Sides) -> None:
        self.old = old
        self.new = new
        self.sides = sides

    @cached_property
    def has_other_scope(self) -> bool:
        """Whether the new one is reached through a base or an alias."""
        return self.sides.old.key(self.old.scope) != self.sides.new.key(self.new.scope)

    @cached_property
    def was(self) -> Declaration:
        return self.sides.before.of(self.old)

    @cached_property
    def now(self) -> Declaration:
        return self.sides.after.of(self.new, is_inherited=self.has_other_scope)

    def gained(self, specifier: str) -> bool:
        return specifier in self.now.specifiers and self._lacks(self.old, self.was, specifier)

    def lost(self, specifier: str) -> bool:
        return specifier in self.was.specifiers and self._lacks(self.new, self.now, specifier)

    def _lacks(self, symbol: Symbol, declaration: Declaration, specifier: str) -> bool:
        """Where a symbol's specifiers are unknown, only what signatures show can be missed."""
        is_told = symbol.specifiers is not None or specifier in f"{self.old.signature} {self.new.signature}"
        return specifier not in declaration.specifiers and (is_told or specifier in ("pure", "strong"))
