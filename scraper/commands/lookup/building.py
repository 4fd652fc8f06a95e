"""Builds the index of a release: an entry for each symbol, source file and page, with what it holds."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import cache

import msgspec

from scraper.changes.public_api import PublicApi, checked_api
from scraper.changes.public_files import PublicFiles
from scraper.commands.declaration_texts import member_declaration, scope_declaration
from scraper.commands.lookup.index import SCHEMA, SEARCHED, Held
from scraper.commands.lookup.ranking import KIND_OF_PAGE, searched_columns
from scraper.commands.lookup.records import Reference
from scraper.config import Project
from scraper.errors import UsageError
from scraper.grouping import grouped
from scraper.model.links import Link, site_of
from scraper.model.members import CLASS_KINDS, SCOPE_KINDS, Member
from scraper.model.pages import Page
from scraper.model.sourcefiles import is_prose_file
from scraper.sites.opener import SiteOpener
from scraper.sites.site import Site
from scraper.store.layout import Slot
from scraper.store.published import Release
from scraper.text import counted, some_of

_Entry = tuple[Reference, list[Held]]


def built_index(slot: Slot, project: Project, jobs: int | None) -> bytes:
    """Return the bytes of a stored release's index. Raises `UsageError` if it would be empty."""
    with SiteOpener(project.noise, jobs) as opener, closing(sqlite3.connect(":memory:")) as database:
        site = opener.release(Release(slot.folder))
        if not site.pages and not site.symbols:
            raise UsageError(f"{site.name} has no pages of Doxygen's and no declarations to look up")
        notes = list(_notes(site))
        try:
            api = checked_api(site, project)
        except UsageError as error:  # The globs may be for the project's other releases.
            api = PublicApi(site, PublicFiles([]), project.settings.ignore)
            notes.append(f"Every header counts as public, since {error}.")
        database.executescript(SCHEMA)
        for number, (reference, held) in enumerate(_Entries(site, api).all()):
            entry, texts = searched_columns(reference)
            database.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", [number, *entry])
            records = map(msgspec.msgpack.encode, (reference, held))
            database.execute("INSERT INTO records VALUES (?, ?, ?)", [number, *records])
            database.execute(
                f"INSERT INTO search (rowid, {SEARCHED}) VALUES (?, ?, ?, ?, ?, ?)",
                [number, *texts],
            )
        database.executemany("INSERT INTO notes VALUES (?)", zip(notes))
        database.commit()
        return database.serialize()


def _notes(site: Site) -> Iterator[str]:
    if not site.complete:
        yield f"{site.name} is not complete, so symbols and descriptions may be missing."
    if unread := [page.page for page in site.pages.values() if page.unreadable]:
        pages = counted(len(unread), "page")
        yield f"Descriptions may be missing, since {pages} could not be read: {some_of(unread, 3)}."


class _Entries:
    def __init__(self, site: Site, api: PublicApi) -> None:
        self._site, self._api = site, api
        self._symbols = symbols = site.symbols
        self._numbers = {_key(symbol): number for number, symbol in enumerate(symbols)}
        visible = [number for number, symbol in enumerate(symbols) if symbol.access != "private"]
        visible.sort(key=lambda number: (symbols[number].file or "", symbols[number].line or 0))
        self._in_scope = grouped(visible, lambda n: (site_of(symbols[n].page), symbols[n].scope))
        self._in_file = grouped(visible, lambda n: (site_of(symbols[n].page), symbols[n].file))
        self._at_link = {symbols[number].link: number for number in visible}
        self._holders = {(site_of(s.page), s.name): s for s in symbols if s.kind in {"enum", *CLASS_KINDS}}
        self._stated_include = cache(lambda path: page.include if (page := self._page(path)) else None)

    def all(self) -> Iterator[_Entry]:
        for symbol in self._symbols:
            yield self._of_symbol(symbol), list(self._held_by(symbol))
        for file in self._site.source_files:
            if not is_prose_file(file.file):
                yield self._of_file(file.file, file.home)
        for path, summary in self._site.pages.items():
            if summary.kind in KIND_OF_PAGE and (page := self._page(path)):
                yield self._of_page(page)

    def _page(self, path: str) -> Page | None:
        summary = self._site.pages.get(path)
        is_sound = summary and not summary.unreadable and path not in self._site.unreadable
        return self._site.read_page(path) if is_sound and self._site.is_doxygen else None

    def _of_symbol(self, symbol: Member) -> Reference:
        is_scope = symbol.kind in SCOPE_KINDS
        return Reference(
            name=symbol.name,
            kind=symbol.kind,
            declaration=scope_declaration(symbol) if is_scope else member_declaration(symbol, ""),
            include=self._include_for(symbol),
            public=self._api.has(symbol),
            page=self._site.address_for(symbol.link.address, symbol.file, symbol.line),
            brief=symbol.brief,
            doc=symbol.doc,
            deprecated=symbol.deprecated,
            documented=symbol.documented,
            file=symbol.file,
            line=symbol.line,
        )

    def _include_for(self, symbol: Member) -> str | None:
        """Return the `#include` line for a symbol. A member has that of the outermost class around it."""
        folder = site_of(symbol.page)
        while (holder := self._holders.get((folder, symbol.scope))) and len(holder.name) < len(symbol.name):
            if symbol.kind in CLASS_KINDS and symbol.file not in (None, holder.file):
                break  # The outer class's header only names this one.
            symbol = holder
        has_page = symbol.kind in CLASS_KINDS and symbol.documented and not symbol.anchor
        stated = self._stated_include(symbol.page) if has_page else None
        return self._site.include_names(folder).line_for(symbol.file, stated)

    def _held_by(self, symbol: Member) -> Iterator[Held]:
        """Yield the members of a namespace, an enum or a class, and then those that a class inherits."""
        if symbol.kind not in {"enum", *SCOPE_KINDS}:
            return
        folder = site_of(symbol.page)
        own = self._in_scope[folder, symbol.name]
        yield from ((number, self._symbols[number].access, False) for number in own)
        scopes, seen = self._api.scopes(folder), set(own)
        key = scopes.key(symbol.name)
        for ancestor in scopes.ancestors(key) if symbol.kind in CLASS_KINDS else ():
            for number in self._in_scope[folder, ancestor.symbol.name] if ancestor.symbol else ():
                name = self._symbols[number].own_name
                for member in () if name.startswith("~") else scopes.offered_by(key, name):
                    found = self._numbers.get(_key(member))
                    if found is not None and found not in seen and member.access != "private":
                        seen.add(found)
                        yield found, member.access, True

    def _of_file(self, file: str, home: str) -> _Entry:
        folder = site_of(home)
        reference = Reference(
            name=file,
            kind="file",
            page=self._site.address_for(home, file),
            file=file,
            public=self._api.has_file(file),
        )
        reference.include = self._site.include_names(folder).line_for(file)
        if page := self._page(home):
            reference.brief, reference.doc = page.brief, page.doc or None
        outermost = (
            n for n in self._in_file[folder, file] if (folder, self._symbols[n].scope) not in self._holders
        )
        return reference, [(number, "public", False) for number in outermost]

    def _of_page(self, page: Page) -> _Entry:
        reference = Reference(name=page.title, kind=KIND_OF_PAGE[page.kind], page=page.path)
        reference.brief, reference.doc, reference.deprecated = page.brief, page.doc or None, page.deprecated
        links = [
            *(Link(row.page, row.anchor) for row in page.rows),
            *(mention.target for mention in page.mentions),
        ]
        numbers = dict.fromkeys(self._at_link[link] for link in links if link in self._at_link)
        return reference, [(number, "public", False) for number in numbers if page.kind == "group"]


def _key(symbol: Member) -> tuple[str, str, str, str | None]:
    return symbol.name, symbol.signature, symbol.page, symbol.file
