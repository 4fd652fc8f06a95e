"""Decides which Markdown files a site gets, what each one documents, and where each link leads among them.

Files and anchors are named after what they document, so a new Doxygen or a new signature does not move them.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from scraper.changes.public_api import PublicApi
from scraper.commands.export.members import exported_symbols, sections_without_rows, symbols_on
from scraper.commands.export.unique_names import UniqueNames
from scraper.formats import markdown
from scraper.grouping import grouped
from scraper.model.links import Link, site_of, stem_of
from scraper.model.members import CLASS_KINDS, SCOPE_KINDS, Member
from scraper.model.pages import Page, PageKind
from scraper.sites.site import Site

FOLDERS: dict[PageKind, str] = {
    "prose": "pages",
    "group": "groups",
    "module": "modules",
    "namespace": "namespaces",
    **dict.fromkeys(("class", "struct", "union", "interface"), "classes"),
    "concept": "concepts",
    "file": "files",
    "folder": "folders",
    "example": "examples",
}
_UNFIT = re.compile(r"[^\w.+-]+")
_LONGEST_NAME = 60  # This counts characters, which may take four bytes each.
_MEMBER_PAGE = re.compile(r"_g?a[0-9a-f]{32}(?=\.\w+$)")


@dataclass(eq=False)
class Document:
    """One Markdown file. `subject` is the class, namespace or concept that it is about, if any."""

    path: str
    page: Page
    subject: Member | None
    members: list[Member] = field(default_factory=list)


class Documents:
    """The plan of all the Markdown files for a site.

    `places` gives the file and the anchor of each symbol. `values` gives the value of each macro and
    variable, by its link in the site. `exported` are the site's symbols that the files have. If an `api` is
    given, the files have only that.
    """

    def __init__(self, site: Site, pages: list[Page], api: PublicApi | None) -> None:
        self._api = api
        self.include_names = site.include_names
        self.all: list[Document] = []
        self.places: dict[Member, Link] = {}
        self.values: dict[Link, str] = {}
        self._paths = UniqueNames()
        self._targets: dict[Link, Link] = {}
        self._by_page: dict[str, Document] = {}
        # A key holds the site's folder, whether the subject is a source file, and the subject's name.
        self._by_name: dict[tuple[str, bool, str], Document] = {}
        self.exported = exported_symbols(site)
        others = list(_with_descriptions_of_their_own(self.exported, pages))
        if api:
            self.exported = list(filter(api.has, self.exported))
            scopes = {symbol.name for symbol in self.exported}
            others = [symbol for symbol in others if _is_public_extra(symbol, scopes, api)]
        symbols = [*self.exported, *others]
        self._symbols = {symbol.link: symbol for symbol in reversed(symbols)}
        self._add_pages(site, pages, symbols)
        for symbol in symbols:
            if symbol not in self.places:
                self._home_of(symbol).members.append(symbol)
        for document in self.all:
            self._add_anchors(document)

    def target(self, link: Link) -> Link | None:
        """Return the exported file and anchor that a link within the site leads to, or None.

        If the anchor is not in the export, the link leads to the file as a whole.
        """
        document = self._by_page.get(_MEMBER_PAGE.sub("", link.page))
        return self._targets.get(link) or (Link(document.path) if document else None)

    def symbol_at(self, link: Link | None) -> Member | None:
        symbol = self._symbols.get(link) if link else None
        return symbol if symbol and (symbol.anchor or symbol.kind in SCOPE_KINDS) else None

    def of_file(self, site: str, file: str | None) -> Document | None:
        """Return the Markdown file for a source file, if any.

        `site` is the folder of the Doxygen site that has it.
        """
        return self._by_name.get((site, True, file or ""))

    def of_scope(self, site: str, name: str) -> Document | None:
        """Return the Markdown file for a class or namespace, if any.

        `site` is the folder of its Doxygen site.
        """
        return self._by_name.get((site, False, name))

    def _add_pages(self, site: Site, pages: list[Page], symbols: list[Member]) -> None:
        subjects = {s.page: s for s in symbols if s.kind in SCOPE_KINDS and not s.anchor}
        for page in pages:
            self.values.update(
                {Link(page.path, part.anchor): part.value for part in page.sections if part.value}
            )
        # A file may have a listing and no page.
        pageless = (file for file in site.source_files if file.listing and not file.page)
        files = [
            Page(path=file.listing or "", kind="file", name=file.file, title=file.file) for file in pageless
        ]
        for page in sorted(pages + files, key=lambda page: (page.name, page.kind, page.path)):
            if self._gets_a_file(page, has_subject=page.path in subjects):
                self._add(page, subjects.get(page.path))
        for file in site.source_files:
            if file.listing and file.page in self._by_page:
                self._by_page[file.listing] = self._by_page[file.page or ""]

    def _gets_a_file(self, page: Page, *, has_subject: bool) -> bool:
        if page.kind in (SCOPE_KINDS if self._api else CLASS_KINDS):
            return has_subject
        if page.kind == "folder":
            return bool(page.doc) and not self._api
        if page.kind == "file" and self._api:
            return self._api.has_file(page.name)
        return page.kind != "member"

    def _add(self, page: Page, subject: Member | None = None) -> Document:
        name = subject.name if subject else page.name
        if page.kind == "prose" and stem_of(page.path) == "index":
            parts = ["index"]
        elif page.kind in ("file", "folder", "example"):
            parts = [FOLDERS[page.kind], *filter(None, name.split("/"))]
        else:
            parts = [FOLDERS[page.kind], name.replace("::", ".")]
        stem = posixpath.join(*map(_file_name, filter(None, [*page.site.split("/"), *parts])))
        document = Document(self._paths.take(stem, ".md"), page, subject)
        self.all.append(document)
        self._by_page[page.path] = document
        if subject or page.kind == "file":
            self._by_name.setdefault((page.site, not subject, name), document)
        if subject:
            self.places[subject] = Link(document.path)
        return document

    def _home_of(self, symbol: Member) -> Document:
        """Return the Markdown file that a symbol belongs in.

        That is the one for the page where Doxygen documents it, or else for its scope, for its file, or
        "Other".
        """
        site = site_of(symbol.page)
        rest = Page(path=posixpath.join(site, "other"), kind="group", name="Other", title="Other")
        return (
            (self._by_page.get(_MEMBER_PAGE.sub("", symbol.page)) if symbol.documented else None)
            or self.of_scope(site, symbol.scope)
            or self.of_file(site, symbol.file)
            or self._by_page.get(rest.path)
            or self._add(rest)
        )

    def _add_anchors(self, document: Document) -> None:
        page, names = document.page, UniqueNames()
        docs = [(page.path, page.doc), *((symbol.page, symbol.doc or "") for symbol in document.members)]
        for path, doc in docs:
            for anchor in markdown.anchors(doc) + markdown.heading_anchors(doc):
                self._targets[Link(path, anchor)] = Link(document.path, anchor)
                names.take(anchor)
        for symbol in document.members:
            place = self.places[symbol] = Link(document.path, names.take(_anchor_name(symbol)))
            if symbol.anchor:
                self._targets.setdefault(symbol.link, place)


def _with_descriptions_of_their_own(symbols: list[Member], pages: list[Page]) -> Iterator[Member]:
    """Yield the members on the pages whose description `symbols` lack, so that none is lost."""
    known = {symbol.doc for symbol in symbols}
    at_place = {(symbol.page, symbol.anchor): symbol.doc or "" for symbol in symbols}
    for symbol in chain(*map(symbols_on, pages), *map(sections_without_rows, pages)):
        place = symbol.page, symbol.anchor
        is_subject = not symbol.anchor and place in at_place  # Its file has the page's own description.
        if (
            symbol.doc
            and symbol.doc not in known
            and symbol.doc not in at_place.get(place, "")
            and not is_subject
        ):
            yield symbol


def _is_public_extra(symbol: Member, public_scopes: set[str], api: PublicApi) -> bool:
    """Tell whether a member that only a page lists is in a public file or a public scope."""
    if symbol.access == "private" or symbol.kind in SCOPE_KINDS:
        return False
    return api.has_file(symbol.file) if symbol.file else symbol.scope in public_scopes


def _file_name(name: str) -> str:
    return _UNFIT.sub("-", name)[:_LONGEST_NAME].strip(".-") or "-"


def _anchor_name(symbol: Member) -> str:
    name = symbol.own_name.replace("~", "destructor-")
    return re.sub(r"\W+", "-", name).strip("-").lower() or "member"


def in_declared_order(symbols: list[Member]) -> list[Member]:
    """Return the symbols with enum values and fields in their declared order, and the rest unmoved."""
    after = grouped((s for s in symbols if s.follows), lambda symbol: (symbol.scope, symbol.follows))
    names = {(symbol.scope, symbol.own_name) for symbol in symbols}
    waiting = [symbol for symbol in reversed(symbols) if (symbol.scope, symbol.follows) not in names]
    ordered = []
    while waiting:
        ordered.append(symbol := waiting.pop())
        waiting += reversed(after.pop((symbol.scope, symbol.own_name), []))
    return ordered + [symbol for rest in after.values() for symbol in rest]
