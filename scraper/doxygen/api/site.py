"""The whole-site pass: each declaration once, under its own scope, however many pages list it."""

import re
from collections.abc import Iterable, Iterator
from typing import cast

from scraper.doxygen.api.pages import PageFacts
from scraper.doxygen.api.rows import Row
from scraper.model.links import site_of, stem_of
from scraper.model.qualified import qualified, scope_named_by, split_scope
from scraper.model.sourcefiles import Include
from scraper.model.symbols import CLASS_KINDS, Kind, Symbol

SOURCE_ENDINGS = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".m", ".mm")
_UNNAMED_SCOPE = re.compile(r"::\[(?:struct|union|class)\][^:]*+")

_Place = tuple[str, str]


def collect(facts: Iterable[PageFacts]) -> tuple[list[Symbol], list[Include]]:
    """The members and the includes, sorted, whatever the order of the pages."""
    pages = sorted(facts, key=lambda page: page.path)
    paths = {page.path: page.name for page in pages if page.kind in ("file", "source")}
    includes = {
        Include(page.name, include, paths.get(link or ""), page.path)
        for page in pages
        for include, link in page.includes
    }
    return (
        sorted(set(_Site(pages, paths).members()), key=_member_order),
        sorted(includes, key=lambda row: (row.file, row.include, row.page, row.target or "")),
    )


def _member_order(member: Symbol) -> tuple[str, ...]:
    rest = (member.anchor, member.kind, member.scope, member.access, member.brief, member.file)
    return (member.name, member.signature, member.page, *(text or "" for text in rest))


class _Site:
    def __init__(self, pages: list[PageFacts], paths: dict[str, str]) -> None:
        self.paths = paths
        self.pages = pages
        self.scopes = {page.path: page for page in pages if page.kind in {*CLASS_KINDS, "namespace"}}
        # Headers come first: they declare what a source file only defines.
        self.files = sorted(
            (page for page in pages if page.kind == "file"),
            key=lambda page: page.name.endswith(SOURCE_ENDINGS),
        )
        self.listed_by: dict[_Place, str] = {}
        for page in self.files:
            for row in page.rows:
                self.listed_by.setdefault((row.page, row.anchor), page.name)
        self.taken: set[tuple[str, str, str]] = set()
        self.in_namespaces: set[tuple[str, str, str]] = set()

    def members(self) -> Iterator[Symbol]:
        for page in self.scopes.values():
            yield from self._of_scope(page)
        for page in self.pages:
            file = page.name if page.kind == "file" else None
            yield from (self._member(row, "", file) for row in page.inline)
        yield from self._outside_scopes()
        yield from self._related()

    def _of_scope(self, page: PageFacts) -> Iterator[Symbol]:
        file = self.paths.get(page.declared_in or "")
        scope, kind = split_scope(page.name)[0], cast(Kind, page.kind)
        # The newest Doxygen gives an unnamed struct a page. Its fields belong to the scope around it.
        name = _UNNAMED_SCOPE.sub("", page.name)
        if not split_scope(page.name)[1].startswith("["):
            yield Symbol(name, scope, kind, page.signature, page.access, page.path, None, page.brief, file)
        for row in page.rows:
            if row.related or (kind != "namespace" and self._is_borrowed(row, page)):
                continue
            self.taken.add((row.page, row.anchor, row.name))
            if kind == "namespace":
                self.in_namespaces.add((site_of(page.path), row.anchor, row.name))
            # A scope's own page qualifies nothing but an enum's values.
            within = split_scope(row.within)[1] if row.kind == "enumvalue" else ""
            yield self._member(row, name, file, within)

    def _is_borrowed(self, row: Row, page: PageFacts) -> bool:
        """Whether the row leads to another scope's page, or to a member's page that is named after one."""
        home = row.page.replace(f"_{row.anchor}.", ".")
        return home != page.path and home in self.scopes

    def _outside_scopes(self) -> Iterator[Symbol]:
        """What only files and groups list."""
        declared: set[tuple[str, str, str]] = set()
        for page in [*self.files, *(page for page in self.pages if page.kind == "group")]:
            site = site_of(page.path)
            for row in page.rows:
                unlinked_copy = row.page == page.path and (site, row.anchor, row.name) in self.in_namespaces
                if (row.page, row.anchor, row.name) in self.taken or (unlinked_copy and row.within):
                    continue
                self.taken.add((row.page, row.anchor, row.name))
                if row.kind in ("function", "variable") and not row.signature.startswith("static "):
                    identity = (site, row.name, row.anchor.removeprefix("g"))
                    if not page.name.endswith(SOURCE_ENDINGS):
                        declared.add(identity)
                    elif identity in declared:
                        continue
                yield self._member(row, self._absent_scope(row), page.name if page.kind == "file" else None)

    def _related(self) -> Iterator[Symbol]:
        """Free functions that `@relates` moves to a class's page, and that nothing else lists."""
        for page in self.scopes.values():
            for row in page.rows:
                if row.related and (row.page, row.anchor, row.name) not in self.taken:
                    yield self._member(row, "" if row.within else split_scope(page.name)[0], None)

    def _absent_scope(self, row: Row) -> str:
        """The namespace of a row that does not name it, when the namespace's page is missing."""
        named = scope_named_by(stem_of(row.page))
        if not named or named[0] != "namespace" or row.page in self.paths:
            return ""
        return "" if f"{row.within}::".startswith(f"{named[1]}::") else named[1]

    def _member(self, row: Row, outer: str, file: str | None, within: str | None = None) -> Symbol:
        within = row.within if within is None else within
        scope = qualified(outer, within) if within else outer
        file = file or self.listed_by.get((row.page, row.anchor))
        name = qualified(scope, row.name)
        return Symbol(
            name, scope, row.kind, row.signature, row.access, row.page, row.anchor or None, row.brief, file
        )
