"""Decides which symbols of a site are its public API, by a project's `public` and `ignore`."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache, cached_property

from scraper.changes.exposure import exposed_names, is_spelt_internal
from scraper.changes.public_files import PublicFiles, files_shown
from scraper.changes.records import Change
from scraper.config import Project
from scraper.config.settings import IgnoreSettings
from scraper.cxx.lookup.scopes import Scopes
from scraper.cxx.qualified_names import split_scope
from scraper.grouping import grouped
from scraper.model.links import site_of
from scraper.model.members import Member, Symbol
from scraper.model.sourcefiles import is_translation_unit
from scraper.sites.site import Site


def is_matched(name: str, globs: Iterable[str]) -> bool:
    """Tell whether one of the globs matches a name, or a scope around it."""
    return any(fnmatchcase(name, glob) or fnmatchcase(name, f"{glob}::*") for glob in globs)


class PublicApi:
    """Tells which symbols of one site are meant for callers. Each site in it is indexed when first needed."""

    def __init__(self, site: Site, public: PublicFiles, ignore: IgnoreSettings) -> None:
        self._site, self._ignore = site, ignore
        self.has_file = cache(public.__contains__)
        self.scopes = cache(lambda folder: Scopes(site.declared_by_folder.get(folder, [])))
        self._by_name = cache(
            lambda folder: grouped(site.declared_by_folder.get(folder, []), lambda s: s.name)
        )
        self._exposed = cache(self._exposed_in)

    def has(self, member: Member) -> bool:
        """Tell whether callers get a member: it is public, or a public one inherits or exposes it."""
        return (
            site_of(member.page),
            member.name,
            member.file,
        ) in self._offered and member.access != "private"

    @cached_property
    def _offered(self) -> set[tuple[str, str, str | None]]:
        """Return the folder, the name and the file of each symbol that callers get, and of its namespaces."""
        offered: set[tuple[str, str, str | None]] = set()
        for folder, symbols in self._site.declared_by_folder.items():
            scopes, exposed = self.scopes(folder), self._exposed(folder)
            for symbol in symbols:
                is_hidden = any(each.access == "private" for each in (symbol, *scopes.owners_of(symbol)))
                if symbol.kind == "namespace" or is_hidden or not symbol.has_row:
                    continue
                if self.is_public(symbol) or (
                    symbol.name in exposed and not is_translation_unit(symbol.file)
                ):
                    offered.add((folder, symbol.name, symbol.file))
                    scope = symbol.scope
                    while scope and (folder, scope, None) not in offered:
                        offered.add((folder, scope, None))
                        scope = split_scope(scope)[0]
        return offered

    def is_internal(self, change: Change) -> bool:
        folder = site_of(change.page or "")
        symbols = self._by_name(folder)[change.name]
        return bool(symbols) and all(self._is_internal(symbol, folder) for symbol in symbols)

    def exposes(self, change: Change) -> bool:
        return not is_translation_unit(change.file) and change.name in self._exposed(
            site_of(change.page or "")
        )

    def _is_internal(self, symbol: Symbol, folder: str) -> bool:
        return not symbol.documented and is_spelt_internal(symbol, self.scopes(folder))

    def is_public(self, symbol: Symbol) -> bool:
        folder = site_of(symbol.page)
        if not self.has_file(self.scopes(folder).file_of(symbol)) or self._is_internal(symbol, folder):
            return False
        return not is_matched(symbol.name, self._ignore.names)

    def _exposed_in(self, folder: str) -> set[str]:
        return exposed_names(self._site, self.scopes(folder), self.is_public)


def checked_api(site: Site, project: Project) -> PublicApi:
    """Return a site's public API. Raises `UsageError` if no glob of `public` matches a file."""
    public = PublicFiles(project.settings.public)
    if site.complete:
        public.check(files_shown(site))
    return PublicApi(site, public, project.settings.ignore)
