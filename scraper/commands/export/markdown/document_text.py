"""Writes the Markdown file for one class, source file or page, with its members and links to other files."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from urllib.parse import quote

from scraper.commands.declaration_texts import member_declaration, scope_declaration
from scraper.commands.export.markdown.documents import Document, Documents, in_declared_order
from scraper.cxx.qualified_names import qualified, split_scope
from scraper.formats import markdown
from scraper.model.links import Link
from scraper.model.members import ACCESSES, CLASS_KINDS, BaseClass, Member
from scraper.model.sourcefiles import Include

_HEADINGS = {
    "namespace": "namespaces",
    **dict.fromkeys(sorted(CLASS_KINDS), "classes"),
    "concept": "concepts",
    "define": "macros",
    "typedef": "types",
    "enum": "enums",
    "enumvalue": "enum values",
    "function": "functions",
    "variable": "variables",
    "friend": "friends",
}
_ORDER = list(dict.fromkeys(_HEADINGS.values()))


class DocumentText:
    """Renders one exported Markdown file.

    `target_of` takes an address within the site, and returns the exported file and anchor that it leads to.
    """

    def __init__(
        self, document: Document, documents: Documents, target_of: Callable[[str], Link | None]
    ) -> None:
        self._document, self._documents, self._target_of = document, documents, target_of
        self._page = document.page
        self._groups = {Link(row.page, row.anchor): row.group for row in self._page.rows if row.group}
        # An enum holds its values, and a struct that has no file of its own holds its fields.
        holders = {symbol.name for symbol in document.members if symbol.kind in {"enum", *CLASS_KINDS}}
        self._held: dict[str, list[Member]] = defaultdict(list)
        self._members: list[Member] = []
        for symbol in in_declared_order(document.members):
            is_held = symbol.scope in holders and symbol.kind in ("enumvalue", "variable")
            (self._held[symbol.scope] if is_held else self._members).append(symbol)

    def blocks(self, declared: list[Member], includes: list[Include], release: str) -> Iterator[str]:
        """Yield the file's blocks of Markdown, some of which may be empty.

        `declared` holds the symbols that the documented class, namespace or source file declares, even those
        documented in other files. `release` is a sentence for below the title, and may be empty.
        """
        page, subject = self._page, self._document.subject
        kind = "" if page.kind in ("prose", "group") else f"{page.kind.title()} "
        yield f"# {kind}{markdown.escaped(subject.name if subject else page.name)}"
        yield release
        if subject:
            yield from self._introduction(subject)
        yield _deprecation(subject.deprecated if subject else page.deprecated)
        yield self._description(page.doc, below=1)
        yield self._description(page.member_groups.get("", ""), below=1)
        if includes:
            yield "## Includes"
            yield "\n".join(f"- {self._file_link(row.include, row.target)}" for row in includes)
        yield from self._listed_pages()
        yield from self._sections(self._documented_elsewhere(declared))

    def _documented_elsewhere(self, declared: list[Member]) -> list[Member]:
        """Return the symbols that this file only links to, because another file documents them.

        They come from `declared` and from the page's own lists, such as a group's classes or a class's
        related functions.
        """
        page, documents = self._page, self._documents
        rows = (Link(row.page, row.anchor) for row in page.rows if row.kind != "enumvalue")
        listed = map(documents.symbol_at, [*rows, *(mention.target for mention in page.mentions)])
        symbols = {*declared, *filter(None, listed)}
        elsewhere = (symbol for symbol in symbols if documents.places[symbol].page != self._document.path)
        return sorted(elsewhere, key=lambda symbol: (symbol.name, symbol.signature, documents.places[symbol]))

    def _introduction(self, subject: Member) -> Iterator[str]:
        page = self._page
        if subject.kind != "namespace":
            include = self._documents.include_names(page.site).line_for(subject.file, page.include)
            parts = [include, page.definition or scope_declaration(subject)]
            yield markdown.code_block("\n\n".join(filter(None, parts)), "cpp")
        if subject.file and subject.kind != "namespace":
            yield f"Declared in {self._file_link(subject.file, subject.file)}."
        if subject.bases:
            yield f"Derives from {', '.join(self._base_link(subject, base) for base in subject.bases)}."

    def _listed_pages(self) -> Iterator[str]:
        """Yield a "Contents" section that links to the subgroups and files of a group, folder or module."""
        entries = set()
        for mention in self._page.mentions if self._page.kind in ("group", "folder", "module") else ():
            name, _, brief = mention.text.partition("\n")
            target = self._documents.target(mention.target) if mention.target else None
            if (
                target
                and target.page != self._document.path
                and not self._documents.symbol_at(mention.target)
            ):
                entries.add((name, _entry(self._link(markdown.escaped(name), target), brief)))
        if entries:
            yield "## Contents"
            yield "\n".join(entry for _, entry in sorted(entries))

    def _sections(self, elsewhere: list[Member]) -> Iterator[str]:
        """Yield the sections of members: first the author's own groups, then the rest by access and kind."""
        sections: dict[str, tuple[list[Member], list[Member]]] = defaultdict(lambda: ([], []))
        sections.update({group: ([], []) for group in self._page.member_groups if group})
        for side, symbols in enumerate((elsewhere, self._members)):
            for symbol in symbols:
                group = self._groups.get(symbol.link)
                sections[group or _heading(symbol)][side].append(symbol)
        for title in sorted(sections, key=lambda title: _RANKS.get(title, -1)):
            listed, documented = sections[title]
            yield f"## {markdown.escaped(title)}"
            yield self._description(self._page.member_groups.get(title, ""), below=2)
            yield "\n".join(self._listed(symbol) for symbol in listed)
            for symbol in documented:
                yield from self._member(symbol)

    def _listed(self, symbol: Member) -> str:
        label = markdown.code_span(self._short_name(symbol))
        return _entry(self._link(label, self._documents.places[symbol]), symbol.brief)

    def _member(self, symbol: Member) -> Iterator[str]:
        yield f"### {self._anchor(symbol)}{markdown.escaped(self._short_name(symbol))}"
        yield markdown.code_block(
            member_declaration(symbol, self._documents.values.get(symbol.link, "")), "cpp"
        )
        is_in_a_class = self._page.kind in CLASS_KINDS or symbol.kind == "friend"
        if symbol.file and self._page.kind != "file" and not is_in_a_class:
            yield f"Declared in {self._file_link(symbol.file, symbol.file)}."
        yield _deprecation(symbol.deprecated)
        yield self._description(symbol.doc or "", below=3)
        if held := self._held.pop(symbol.name, None):
            yield "**Values:**" if symbol.kind == "enum" else "**Fields:**"
            yield "\n".join(map(self._held_item, held))

    def _held_item(self, symbol: Member) -> str:
        """Return the list item for an enum's value or a struct's field."""
        lead = self._anchor(symbol) + markdown.code_span(symbol.signature)
        blocks = [self._description(symbol.doc or "", below=3), _deprecation(symbol.deprecated)]
        return markdown.list_item(markdown.led_by(lead, list(filter(None, blocks))))

    def _short_name(self, symbol: Member) -> str:
        subject = self._document.subject
        return symbol.name.removeprefix(f"{subject.name}::") if subject else symbol.name

    def _anchor(self, symbol: Member) -> str:
        return markdown.anchor(self._documents.places[symbol].anchor)

    def _description(self, doc: str, below: int) -> str:
        """Return a description whose links lead to the exported files.

        Its headings are moved under the level `below`.
        """

        def new_address(address: str) -> str | None:
            if markdown.is_external(address):
                return address
            target = self._target_of(address)
            return self._address(target) if target else None

        return markdown.with_headings_below(markdown.relinked(doc, new_address), below)

    def _file_link(self, label: str, file: str | None) -> str:
        document = self._documents.of_file(self._page.site, file)
        return self._link(markdown.code_span(label), Link(document.path) if document else None)

    def _base_link(self, subject: Member, base: BaseClass) -> str:
        """Return the name of a base class, as a link if the export has a file for it.

        The name is looked up as it is written, and then within each scope around the derived class.
        """
        names, scope = [base.name, base.name.partition("<")[0]], subject.scope
        while scope:
            names.append(qualified(scope, names[1]))
            scope = split_scope(scope)[0]
        found = (self._documents.of_scope(self._page.site, name) for name in names)
        document = next(filter(None, found), None)
        return self._link(markdown.code_span(base.name), Link(document.path) if document else None)

    def _link(self, label: str, target: Link | None) -> str:
        return markdown.link(label, self._address(target)) if target else label

    def _address(self, target: Link) -> str:
        is_here = target.anchor and target.page == self._document.path
        path = "" if is_here else _relative(target.page, posixpath.dirname(self._document.path))
        return f"{path}#{quote(target.anchor)}" if target.anchor else path


@lru_cache(maxsize=4096)
def _relative(path: str, folder: str) -> str:
    return quote(posixpath.relpath(f"/{path}", f"/{folder}"), safe="/+")


def _heading(symbol: Member) -> str:
    return _titled(symbol.access, _HEADINGS[symbol.kind])


def _titled(access: str, kind: str) -> str:
    return (kind if access == "public" else f"{access} {kind}").capitalize()


_RANKS = {_titled(*pair): rank for rank, pair in enumerate((a, k) for a in ACCESSES for k in _ORDER)}


def _entry(label: str, brief: str | None) -> str:
    return f"- {label}: {markdown.escaped(brief)}" if brief else f"- {label}"


def _deprecation(message: str | None) -> str:
    if message is None:
        return ""
    return f"**Deprecated:** {markdown.escaped(message)}" if message else "**Deprecated.**"
