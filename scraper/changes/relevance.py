"""Decides which changes concern the reader: whether each is public, and whether it is ignored."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache

from scraper.changes.compiling.verdicts import USES_SURVIVE
from scraper.changes.exposure import exposed_names, is_spelt_internal
from scraper.changes.public_files import PublicFiles
from scraper.changes.records import Change
from scraper.config.settings import IgnoreSettings
from scraper.cxx.lookup.scopes import Scopes
from scraper.cxx.qualified_names import qualified, split_scope
from scraper.grouping import grouped
from scraper.model.links import site_of
from scraper.model.members import Symbol
from scraper.model.sourcefiles import is_translation_unit
from scraper.sites.site import Site


class Relevance:
    """Applies a project's `public` and `ignore` to the changes between two sites."""

    def __init__(self, old: Site, new: Site, public: PublicFiles, ignore: IgnoreSettings) -> None:
        self._old, self._new = _Api(old, public, ignore), _Api(new, public, ignore)
        self._public, self._ignore = public, ignore

    def mark_public(self, change: Change) -> None:
        """Set a change's `public`. A change that is not public is never `breaking`."""
        # The same edit in several files is public if any of them is.
        files = [change.file, *(change.also if change.file == change.name else ())]
        change.public = any(file in self._public for file in files)
        if change.is_to_symbol:
            side = self._new if change.change == "added" else self._old
            change.public = (change.public and not side.is_internal(change)) or side.exposes(change)
        change.breaking &= change.public

    def is_named_by_callers(self, old: Symbol) -> bool:
        """Tell whether a symbol of the old side is public by itself, and not only as part of another."""
        return self._old.is_public(old)

    def is_ignored(self, change: Change) -> bool:
        """Tell whether the settings ignore all of a change's rules, or all of its names.

        A glob that matches a class or a namespace also matches everything in it, except for what a public
        declaration inherits or exposes.
        """
        if set(change.rules) - {USES_SURVIVE.id} <= set(self._ignore.rules):
            return True
        if not all(_is_matched(name, self._ignore.names) for name in (change.name, *change.also)):
            return False
        any_sibling = qualified(split_scope(change.name)[0], "\0")
        is_singled_out = not _is_matched(any_sibling, self._ignore.names)
        side = self._new if change.change == "added" else self._old
        return is_singled_out or not (change.is_to_symbol and side.exposes(change))


def _is_matched(name: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(name, glob) or fnmatchcase(name, f"{glob}::*") for glob in globs)


class _Api:
    """Tells which symbols of one side are meant for callers. Each site in it is indexed when first needed."""

    def __init__(self, site: Site, public: PublicFiles, ignore: IgnoreSettings) -> None:
        self._site, self._ignore = site, ignore
        self._is_public_file = cache(public.__contains__)
        self._scopes = cache(lambda folder: Scopes(site.declared_by_folder.get(folder, [])))
        self._by_name = cache(
            lambda folder: grouped(site.declared_by_folder.get(folder, []), lambda s: s.name)
        )
        self._exposed = cache(self._exposed_in)

    def is_internal(self, change: Change) -> bool:
        folder = site_of(change.page or "")
        symbols = self._by_name(folder)[change.name]
        return bool(symbols) and all(self._is_internal(symbol, folder) for symbol in symbols)

    def exposes(self, change: Change) -> bool:
        return not is_translation_unit(change.file) and change.name in self._exposed(
            site_of(change.page or "")
        )

    def _is_internal(self, symbol: Symbol, folder: str) -> bool:
        return not symbol.documented and is_spelt_internal(symbol, self._scopes(folder))

    def is_public(self, symbol: Symbol) -> bool:
        folder = site_of(symbol.page)
        if not self._is_public_file(self._scopes(folder).file_of(symbol)) or self._is_internal(
            symbol, folder
        ):
            return False
        return not _is_matched(symbol.name, self._ignore.names)

    def _exposed_in(self, folder: str) -> set[str]:
        return exposed_names(self._site, self._scopes(folder), self.is_public)
