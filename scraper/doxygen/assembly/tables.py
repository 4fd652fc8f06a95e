"""Collects the members that the summary tables list: each once, in its own scope, with its description."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import cast

from msgspec.structs import replace

from scraper.cxx.qualified_names import qualified, split_scope
from scraper.doxygen.assembly.facts import PageFacts
from scraper.doxygen.assembly.files import file_paths
from scraper.doxygen.filenames import scope_named_by
from scraper.formats.markdown import escaped, plain_text, with_brief
from scraper.model.links import stem_of
from scraper.model.members import ACCESSES, CLASS_KINDS, SCOPE_KINDS, Kind, Member, access_among
from scraper.model.pages import Row
from scraper.model.sourcefiles import is_translation_unit

# "Deprecated option used" describes an error code, so only some words may follow.
_DEPRECATED_IN_WORDS = re.compile(
    r"\W{0,3}+(?:deprecated(?:$| ?[-.:,;!)\]]++ ?)"
    r"|(?=deprecated (?:in|and|as|by|since|because|use|function|method|class|alias|overload|version)\b))",
    re.IGNORECASE,
)
_PLAIN_STRUCT = re.compile(r"(?:struct|union) (\w++)")
_SPECIFIERS_BY_LABEL = {
    "pure virtual": ["pure", "virtual"],
    "delete": ["deleted"],
    **{label: [] for label in (*ACCESSES, "friend", "related", "inherited")},
}

_Place = tuple[str, str, str]


def symbols_in_tables(pages: list[PageFacts]) -> list[Member]:
    return list(dict.fromkeys(_Tables(pages).symbols()))


def _place(row: Row) -> _Place:
    return row.page, row.anchor, row.name


@lru_cache
def _specifiers(*labels: str) -> tuple[str, ...]:
    return tuple(sorted({word for label in labels for word in _SPECIFIERS_BY_LABEL.get(label, [label])}))


def _scope_on_own_page(row: Row, scope: str) -> str:
    """Return the scope of a row on the page of the class or namespace `scope`.

    A qualifier in such a row names an enum or an inline struct. A friend's qualifier is ignored, since it
    names the scope that the friend comes from.
    """
    if not row.within or row.kind in ("friend", "function", "typedef"):
        return scope
    return row.within if f"{row.within}::".startswith(f"{scope}::") else qualified(scope, row.within)


def _detailed_values(page: PageFacts) -> list[Row]:
    """Return rows for the values of enums that only the details list, as under ENUM_VALUES_PER_LINE = 0."""
    with_values = {row.within for row in page.rows if row.kind == "enumvalue"}
    bare = {
        r.anchor: r for r in page.rows if r.kind == "enum" and qualified(r.within, r.name) not in with_values
    }
    rows, enum = [], None
    for section in page.sections if bare else ():
        if not section.is_field:
            enum = bare.get(section.anchor)
        elif enum:
            name, within = section.title, qualified(enum.within, enum.name)
            rows.append(Row(name, within, "enumvalue", name, enum.access, page.path, section.anchor))
    return rows


class _Tables:
    """Turns the rows of all pages' member tables into members, and skips those that another page gave."""

    def __init__(self, pages: list[PageFacts]) -> None:
        pages = [
            replace(page, rows=[*page.rows, *more]) if (more := _detailed_values(page)) else page
            for page in pages
        ]
        self.paths = file_paths(pages)
        self.sections = {(page.path, section.anchor): section for page in pages for section in page.sections}
        self.groups = [page for page in pages if page.kind == "group"]
        self.scopes = {page.path: page for page in pages if page.kind in SCOPE_KINDS}
        # Headers come first: they declare what a source file only defines.
        self.files = sorted(
            (page for page in pages if page.kind == "file"), key=lambda page: is_translation_unit(page.name)
        )
        # This has the first file whose page lists each row, and the signature on that page.
        self.listed_by: dict[_Place, tuple[str, str]] = {}
        for page in self.files:
            for row in page.rows:
                self.listed_by.setdefault(_place(row), (page.name, row.signature))
        self.taken: set[_Place] = set()
        self.in_namespaces: set[tuple[str, str]] = set()

    def symbols(self) -> Iterator[Member]:
        for page in self.scopes.values():
            yield from self._of_scope(page)
        yield from self._outside_scopes()
        yield from self._related()

    def _of_scope(self, page: PageFacts) -> Iterator[Member]:
        is_namespace = page.kind == "namespace"
        file = None if is_namespace else self.paths.get(page.header or "", page.file)
        name = page.name
        if page.kind in ("struct", "union") and (titled := _PLAIN_STRUCT.fullmatch(page.signature)):
            # Older Doxygens name the page after the struct's tag, even where a typedef hides that.
            name = qualified(split_scope(name)[0], titled[1])
        if page.signature:
            yield self._scope_symbol(page, name, file)
        for row in page.rows:
            if row.is_related or (not is_namespace and self._is_from_other_scope(row, page)):
                continue
            self.taken.add(_place(row))
            if is_namespace:
                self.in_namespaces.add((row.anchor, row.name))
            yield self._symbol(row, _scope_on_own_page(row, name), file)

    def _scope_symbol(self, page: PageFacts, name: str, file: str | None) -> Member:
        value = (page.definition or "").partition("concept ")[2].partition("=")[2].strip(" ;")
        return Member(
            name=name,
            scope=split_scope(name)[0],
            kind=cast(Kind, page.kind),
            signature=f"{page.signature} = {value}" if value else page.signature,
            access=access_among(page.labels),
            page=page.path,
            anchor=None,
            brief=page.brief,
            file=file,
            specifiers=_specifiers(*page.labels) if page.labels or page.kind != "namespace" else None,
            bases=None if page.bases is None else tuple(page.bases),
            template=page.template,
            deprecated=_deprecation(page.deprecated, page.doc),
            doc=page.doc or escaped(page.brief or "") or None,
        )

    def _is_from_other_scope(self, row: Row, page: PageFacts) -> bool:
        """Tell whether a row links to another scope's page, or to a member's page named after that scope."""
        home = row.page.replace(f"_{row.anchor}.", ".")
        return home != page.path and home in self.scopes

    def _outside_scopes(self) -> Iterator[Member]:
        """Yield the members that only the pages of files and groups list."""
        for page in self.files + self.groups:
            structs = {qualified(row.within, row.name) for row in page.rows if row.kind in CLASS_KINDS}
            for row in page.rows:
                # Equal fields of two inline structs have the same anchor.
                name = qualified(row.within, row.name) if row.within in structs else row.name
                is_unlinked_copy = row.page == page.path and (row.anchor, row.name) in self.in_namespaces
                if (row.page, row.anchor, name) in self.taken or (is_unlinked_copy and row.within):
                    continue
                self.taken.add((row.page, row.anchor, name))
                scope = "::".join(filter(None, [self._absent_scope(row), row.within]))
                yield self._symbol(row, scope, page.name if page.kind == "file" else None)

    def _related(self) -> Iterator[Member]:
        """Yield the free functions that `@relates` moves to a class's page, and that no other page lists."""
        for page in self.scopes.values():
            for row in page.rows:
                if row.is_related and _place(row) not in self.taken:
                    yield self._symbol(row, row.within or split_scope(page.name)[0], None)

    def _absent_scope(self, row: Row) -> str:
        """Return the namespace that a table's row omits, from its link to that namespace's missing page."""
        named = scope_named_by(stem_of(row.page))
        if not named or named[0] != "namespace" or row.page in self.paths:
            return ""
        return "" if f"{row.within}::".startswith(f"{named[1]}::") else named[1]

    def _symbol(self, row: Row, scope: str, file: str | None) -> Member:
        signature = row.signature
        if not file:  # A namespace's page may show a function as its definition has it.
            file, signature = self.listed_by.get(_place(row), (None, signature))
        details = self.sections.get((row.page, row.anchor))
        doc = with_brief(row.doc, details.doc if details else "")
        has_none = row.kind in ("define", "enumvalue")
        return Member(
            name=qualified(scope, row.name),
            scope=scope,
            kind=row.kind,
            signature=signature,
            access=access_among(details.labels, row.access) if details else row.access,
            page=row.page,
            anchor=row.anchor or None,
            brief=row.brief,
            file=file,
            specifiers=() if has_none else _specifiers(*details.labels) if details else None,
            deprecated=_deprecation(details.deprecated if details else None, doc),
            doc=doc or None,
            follows=row.follows,
        )


def _deprecation(marked: str | None, doc: str) -> str | None:
    """Return the message of `\\deprecated`, or else that of a paragraph in `doc` that begins "Deprecated"."""
    if marked is not None or "deprecated" not in doc.lower():
        return marked
    paragraphs = (
        plain_text(block) for block in doc.split("\n\n") if not block.startswith(("```", "- ", "|"))
    )
    found = next(filter(None, map(_DEPRECATED_IN_WORDS.match, paragraphs)), None)
    return found and found.string[found.end() :]
