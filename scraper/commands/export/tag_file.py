"""Writes a Doxygen tag file, through which other documentation can link into the site."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from xml.etree.ElementTree import Comment, Element, SubElement, indent, tostring

from scraper.commands.declaration_texts import around_name
from scraper.commands.export.members import exported_symbols, symbols_on
from scraper.doxygen.filenames import page_labels, unmangled
from scraper.formats import markdown
from scraper.model.links import site_of, stem_of
from scraper.model.members import CLASS_KINDS, SCOPE_KINDS, Member
from scraper.model.pages import Page
from scraper.model.sourcefiles import SourceFile
from scraper.sites.site import Site
from scraper.text import printable

MARK = "Written by gitiles-scraper export"
# Tools that read tag files, such as doxylink, can't parse an attribute.
_ATTRIBUTE = re.compile(r"\[\[.{0,200}?\]\] ?")


def tag_file(site: Site, pages: Iterable[Page]) -> bytes:
    """Return the XML of a site's tag file.

    `pages` are all of the site's pages but its source listings and indexes.
    """
    root = Element("tagfile")
    root.append(Comment(f" {MARK} "))
    pages, symbols = list(pages), [symbol for symbol in exported_symbols(site) if symbol.documented]
    _Compounds(root, [*symbols, *_other_names(symbols, pages)], pages).add_all(site.source_files)
    indent(root)
    text = tostring(root, encoding="unicode")
    return f"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n{text}\n".encode()


def _child(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    child = SubElement(parent, tag, {name: printable(value) for name, value in attributes.items() if value})
    child.text = printable(text)
    return child


def _other_names(symbols: list[Member], pages: list[Page]) -> Iterator[Member]:
    """Yield the members that the pages list but `symbols` lack, such as a name that `using` adds."""
    names = {symbol.identity for symbol in symbols}
    places = {(symbol.page, symbol.anchor) for symbol in symbols}
    # `[union].a` is Doxygen's label for what has no name.
    named = (page for page in pages if page.kind in {"file", *SCOPE_KINDS} and "[" not in page.name)
    for symbol in chain.from_iterable(map(symbols_on, named)):
        if (symbol.page, symbol.anchor) not in places and (symbol.anchor or symbol.identity not in names):
            yield symbol


class _Compounds:
    """Adds a `<compound>` element, with its members, to a tag file for each file, scope and page."""

    def __init__(self, root: Element, symbols: list[Member], pages: list[Page]) -> None:
        self._root = root
        self._pages = {page.path: page for page in pages}
        self._keeping_case = {page.site for page in pages if not stem_of(page.path).islower()}
        self._scopes = [symbol for symbol in symbols if symbol.kind in SCOPE_KINDS]
        self._inside: dict[tuple[str, str], list[Member]] = defaultdict(list)
        self._in_file: dict[tuple[str, str | None], list[Member]] = defaultdict(list)
        self._on_page: dict[str, list[Member]] = defaultdict(list)
        holders = {(site_of(s.page), s.name) for s in symbols if s.kind in {"enum", *SCOPE_KINDS}}
        subjects = {scope.page: scope.name for scope in self._scopes if not scope.anchor}
        for symbol in symbols:
            site = site_of(symbol.page)
            self._on_page[symbol.page].append(symbol)
            if (site, symbol.scope) in holders:
                self._inside[site, symbol.scope].append(symbol)
            elif symbol.anchor and symbol.page in subjects:  # It may be a friend from another namespace.
                self._inside[site, subjects[symbol.page]].append(symbol)
            else:
                self._in_file[site, symbol.file].append(symbol)

    def add_all(self, files: list[SourceFile]) -> None:
        for file in files:
            self._add_file(file.file, file.home)
        for scope in self._scopes:
            self._add_scope(scope)
        for page in self._pages.values():
            if page.kind in ("group", "prose", "example"):
                self._add_page(page)

    def _add_file(self, file: str, page: str) -> None:
        folder, slash, name = file.rpartition("/")
        compound = _child(self._root, "compound", kind="file")
        for tag, text in (("name", name), ("path", folder + slash), ("filename", page)):
            _child(compound, tag, text)
        self._add_members(compound, self._in_file[site_of(page), file])
        if page in self._pages:
            _add_anchors(compound, self._pages[page].doc, page)

    def _add_scope(self, scope: Member) -> None:
        compound = _child(self._root, "compound", kind=scope.kind)
        _child(compound, "name", scope.name)
        _child(compound, "filename", scope.page)
        if scope.anchor:
            _child(compound, "anchor", scope.anchor)
        for base in scope.bases or ():
            protection = "" if base.access == "public" else base.access or ""
            _child(
                compound, "base", base.name, protection=protection, virtualness="virtual" * bool(base.virtual)
            )
        self._add_members(compound, self._inside[site_of(scope.page), scope.name], scope.name)
        _add_anchors(compound, scope.doc or "", scope.page)

    def _add_page(self, page: Page) -> None:
        stem, is_group = stem_of(page.path), page.kind == "group"
        compound = _child(self._root, "compound", kind="group" if is_group else "page")
        labels = [unmangled(stem.removeprefix("group__")) if is_group else stem]
        if page.kind == "prose":
            labels = page_labels(stem, keep_case=page.site in self._keeping_case)
        _child(compound, "name", labels[0])
        _child(compound, "title", page.title)
        _child(compound, "filename", page.path)
        symbols = self._on_page[page.path]
        holders = {symbol.name for symbol in symbols if symbol.kind in {"enum", *CLASS_KINDS}}
        self._add_members(compound, [symbol for symbol in symbols if symbol.scope not in holders])
        _add_anchors(compound, page.doc, page.path)
        for label in labels[1:]:
            _child(compound, "docanchor", label, file=page.path, title=page.title)

    def _add_members(self, compound: Element, symbols: Iterable[Member], scope: str = "") -> None:
        for symbol in symbols:
            if symbol.kind in ("namespace", "concept"):
                _child(compound, symbol.kind, symbol.name)
            elif symbol.kind in SCOPE_KINDS:
                _child(compound, "class", symbol.name, kind=symbol.kind)
            elif symbol.anchor:
                name = symbol.name.removeprefix(f"{scope}::") if symbol.kind == "friend" else symbol.own_name
                member = _add_member(compound, symbol, name)
                if symbol.kind == "enum":
                    self._add_values(compound, member, symbol)

    def _add_values(self, compound: Element, member: Element, enum: Member) -> None:
        """Add an enum's values: within the enum for an `enum class`, and otherwise to the scope around it."""
        for value in self._inside[site_of(enum.page), enum.name]:
            if value.kind != "enumvalue" or not value.anchor:
                continue
            if enum.signature.startswith(("enum class ", "enum struct ")):
                _child(member, "enumvalue", value.own_name, file=value.page, anchor=value.anchor)
            else:
                _add_member(compound, value, value.own_name)


def _add_member(compound: Element, symbol: Member, name: str) -> Element:
    specifiers = symbol.specifiers or ()
    member = _child(
        compound,
        "member",
        kind="enumeration" if symbol.kind == "enum" else symbol.kind,
        protection="" if symbol.access == "public" else symbol.access,
        virtualness=next((word for word in ("pure", "virtual") if word in specifiers), ""),
        static="yes" if "static" in specifiers else "",
    )
    lead, arguments = (_ATTRIBUTE.sub("", text) for text in around_name(symbol))
    texts = (lead, name, symbol.page, symbol.anchor or "", arguments)
    for tag, text in zip(("type", "name", "anchorfile", "anchor", "arglist"), texts, strict=True):
        _child(member, tag, text)
    _add_anchors(member, symbol.doc or "", symbol.page)
    return member


def _add_anchors(parent: Element, doc: str, page: str) -> None:
    """Add the sections and anchors that an author put in a description."""
    for anchor, title in markdown.anchor_titles(doc).items():
        _child(parent, "docanchor", anchor, file=page, title=title)
