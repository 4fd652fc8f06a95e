"""Joins the data from all pages into the datasets: the lists of members, includes, files and pages.

If a folder holds several Doxygen sites, each is read by itself.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from scraper.doxygen.assembly.base_classes import with_qualified_bases
from scraper.doxygen.assembly.completion import completed_from_listings
from scraper.doxygen.assembly.definitions import without_repeated_definitions
from scraper.doxygen.assembly.facts import PageFacts
from scraper.doxygen.assembly.files import includes_of, source_files_of, without_build_folder
from scraper.doxygen.assembly.nameless import without_nameless_types
from scraper.doxygen.assembly.tables import symbols_in_tables
from scraper.doxygen.filenames import is_index, scope_named_by
from scraper.model.links import stem_of
from scraper.model.members import Member
from scraper.model.pages import ABSENT, PageKind, PageSummary
from scraper.model.sourcefiles import Include, SourceFile

_SCOPE_KINDS: tuple[PageKind, ...] = ("class", "struct", "union", "namespace")


class Datasets(NamedTuple):
    """The lists of members, includes, source files and pages that a Doxygen site has.

    All are sorted, but a file's includes keep their source order.
    """

    symbols: list[Member]
    includes: list[Include]
    source_files: list[SourceFile]
    pages: list[PageSummary]


def assemble(sites: Iterable[Iterable[PageFacts]], unreadable: Mapping[str, str]) -> Datasets:
    """Build the lists of members, includes, source files and pages from the data taken from each page.

    The pages come one Doxygen site at a time to save memory. `unreadable` says by path why a page could not
    be read. The order of the pages does not matter.
    """
    found = Datasets([], [], [], [])
    linked: set[str] = set()
    for site in sites:
        pages = without_build_folder(sorted(site, key=lambda page: page.path))
        symbols = completed_from_listings(without_nameless_types(symbols_in_tables(pages)), pages)
        found.symbols.extend(set(with_qualified_bases(without_repeated_definitions(symbols))))
        found.includes.extend(includes_of(pages))
        found.source_files.extend(source_files_of(pages))
        found.pages.extend(PageSummary(page.path, page.kind, page.name, page.generator) for page in pages)
        linked.update(link for page in pages for link in page.links)
    absent = dict.fromkeys(linked.difference(summary.page for summary in found.pages), ABSENT)
    found.pages.extend(_unread(path, reason) for path, reason in {**absent, **unreadable}.items())
    found.symbols.sort(key=_symbol_order)
    found.includes.sort(key=lambda row: (row.file, row.page))
    found.source_files.sort(key=lambda row: (row.file, row.page or "", row.listing or ""))
    found.pages.sort(key=lambda summary: summary.page)
    return found


def _unread(path: str, reason: str) -> PageSummary:
    """Return the record of an absent or unreadable page, with the kind and name that its file name tells."""
    if is_index(path):  # Names such as `classes` and `structA-members` would otherwise pass for a class's.
        return PageSummary(path, None, "", None, reason)
    word, name = scope_named_by(stem_of(path)) or ("", "")
    return PageSummary(path, next((kind for kind in _SCOPE_KINDS if kind == word), None), name, None, reason)


def _symbol_order(symbol: Member) -> tuple[str, ...]:
    rest = (
        symbol.anchor,
        symbol.kind,
        symbol.scope,
        symbol.access,
        symbol.brief,
        symbol.file,
        symbol.template,
    )
    return (symbol.name, symbol.signature, symbol.page, *(text or "" for text in rest))
