"""A Doxygen tag file, through which other documentation can link into the site."""

import re
from collections import defaultdict
from collections.abc import Iterable
from xml.etree.ElementTree import Comment, Element, SubElement, indent, tostring

from scraper.model import markdown
from scraper.model.links import site_of, stem_of
from scraper.model.pages import Page
from scraper.model.qualified import unmangled
from scraper.model.site import Site
from scraper.model.symbols import CLASS_KINDS, SCOPE_KINDS, Symbol
from scraper.render.export.declaration_text import around_name

MARK = "Written by gitiles-scraper export"

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def tag_file(site: Site, pages: Iterable[Page]) -> bytes:
    """`pages` are the groups, the examples and the author's own pages."""
    root = Element("tagfile")
    root.append(Comment(f" {MARK} "))
    _Compounds(site, root).add_all(pages)
    indent(root)
    text = _NOT_IN_XML.sub("", tostring(root, encoding="unicode"))
    return f"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n{text}\n".encode()


def _child(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    child = SubElement(parent, tag, {name: value for name, value in attributes.items() if value})
    child.text = text
    return child


class _Compounds:
    def __init__(self, site: Site, root: Element) -> None:
        self._site, self._root = site, root
        self._inside: dict[tuple[str, str], list[Symbol]] = defaultdict(list)
        self._on_page: dict[str, list[Symbol]] = defaultdict(list)
        for symbol in site.symbols:
            self._inside[site_of(symbol.page), symbol.scope].append(symbol)
            self._on_page[symbol.page].append(symbol)

    def add_all(self, pages: Iterable[Page]) -> None:
        self._add_files()
        for symbol in self._site.symbols:
            if symbol.kind in SCOPE_KINDS:
                self._add_scope(symbol)
        for page in pages:
            self._add_page(page)

    def _add_files(self) -> None:
        """A file has what it declares outside any class or namespace."""
        by_file = defaultdict(list)
        for symbol in self._site.symbols:
            if not symbol.scope:
                by_file[site_of(symbol.page), symbol.file].append(symbol)
        for file in self._site.source_files:
            if page := file.page or file.listing:
                folder, slash, name = file.file.rpartition("/")
                compound = _child(self._root, "compound", kind="file")
                for tag, text in (("name", name), ("path", folder + slash), ("filename", page)):
                    _child(compound, tag, text)
                self._add_members(compound, by_file[site_of(page), file.file])

    def _add_scope(self, scope: Symbol) -> None:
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
        self._add_members(compound, self._inside[site_of(scope.page), scope.name])

    def _add_page(self, page: Page) -> None:
        stem, is_group = stem_of(page.path), page.kind == "group"
        compound = _child(self._root, "compound", kind="group" if is_group else "page")
        _child(compound, "name", unmangled(stem.removeprefix("group__")) if is_group else stem)
        _child(compound, "title", page.title)
        _child(compound, "filename", page.path)
        symbols = self._on_page[page.path]
        holders = {symbol.name for symbol in symbols if symbol.kind in {"enum", *CLASS_KINDS}}
        self._add_members(compound, [symbol for symbol in symbols if symbol.scope not in holders])
        for anchor in markdown.anchors(page.doc):
            _child(compound, "docanchor", anchor, file=page.path)

    def _add_members(self, compound: Element, symbols: Iterable[Symbol]) -> None:
        for symbol in symbols:
            if symbol.kind in ("namespace", "concept"):
                _child(compound, symbol.kind, symbol.name)
            elif symbol.kind in SCOPE_KINDS:
                _child(compound, "class", symbol.name, kind=symbol.kind)
            elif symbol.anchor:
                member = _add_member(compound, symbol)
                if symbol.kind == "enum":
                    self._add_values(compound, member, symbol)

    def _add_values(self, compound: Element, member: Element, enum: Symbol) -> None:
        """Those of an `enum class` are within it. The others are members of the scope around it."""
        for value in self._inside[site_of(enum.page), enum.name]:
            if value.kind != "enumvalue" or not value.anchor:
                continue
            if "strong" in (enum.specifiers or ()):
                _child(member, "enumvalue", value.own_name, file=value.page, anchor=value.anchor)
            else:
                _add_member(compound, value)


def _add_member(compound: Element, symbol: Symbol) -> Element:
    specifiers = symbol.specifiers or ()
    member = _child(
        compound,
        "member",
        kind="enumeration" if symbol.kind == "enum" else symbol.kind,
        protection="" if symbol.access == "public" else symbol.access,
        virtualness=next((word for word in ("pure", "virtual") if word in specifiers), ""),
        static="yes" if "static" in specifiers else "",
    )
    lead, arguments = around_name(symbol)
    texts = (lead, symbol.own_name, symbol.page, symbol.anchor or "", arguments)
    for tag, text in zip(("type", "name", "anchorfile", "anchor", "arglist"), texts, strict=True):
        _child(member, tag, text)
    return member
