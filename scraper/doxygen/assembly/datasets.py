"""Joins the data from all pages into the datasets: the lists of members, includes, files and pages.

If a folder holds several Doxygen sites, each is read by itself.
"""

import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.json import Encoder
from msgspec.structs import replace

from scraper.cxx.sources import read_together
from scraper.doxygen.assembly.facts import PageFacts
from scraper.doxygen.assembly.files import includes_of, source_files_of, without_build_folder
from scraper.doxygen.assembly.nameless import without_nameless_types
from scraper.doxygen.assembly.symbols import symbols_of
from scraper.doxygen.assembly.tables import symbols_in_tables
from scraper.doxygen.filenames import is_index, scope_named_by
from scraper.model.links import stem_of
from scraper.model.members import Member, UnreadCode
from scraper.model.pages import ABSENT, PageKind, PageSummary
from scraper.model.sourcefiles import Include, SourceFile, is_translation_unit

_ENCODER = Encoder(order="deterministic")
_SCOPE_KINDS: tuple[PageKind, ...] = ("class", "struct", "union", "namespace")


class Datasets(NamedTuple):
    """The lists of members, includes, source files and pages that a site has.

    `symbols` are the rows of `members.jsonl`. `declared` has these and all the other declarations, parsed
    into their parts, as compressed lines of JSON to save memory. `unread` has the rest of the headers' code.
    `drawn_includes` are the includes that Doxygen saw, and so drew in its graphs. All are sorted, but a
    file's includes keep their source order.
    """

    symbols: list[Member]
    includes: list[Include]
    source_files: list[SourceFile]
    pages: list[PageSummary]
    declared: list[bytes]
    unread: list[UnreadCode]
    drawn_includes: list[Include]


def assemble(sites: Iterable[Iterable[PageFacts]], unreadable: Mapping[str, str]) -> Datasets:
    """Build the lists of members, includes, source files and pages from the data taken from each page.

    The pages come one site at a time to save memory. `unreadable` says by path why a page could not be read.
    The order of the pages does not matter.
    """
    found = Datasets([], [], [], [], [], [], [])
    linked: set[str] = set()
    for site in sites:
        pages = without_build_folder(sorted(site, key=lambda page: page.path))
        _add_site(found, pages)
        linked.update(link for page in pages for link in page.links)
    absent = dict.fromkeys(linked.difference(summary.page for summary in found.pages), ABSENT)
    found.pages.extend(_unread(path, reason) for path, reason in {**absent, **unreadable}.items())
    found.symbols.sort(key=_symbol_order)
    found.includes.sort(key=lambda row: (row.file, row.page))
    found.drawn_includes.sort(key=lambda row: (row.file, row.page))
    found.source_files.sort(key=lambda row: (row.file, row.page or "", row.listing or ""))
    found.pages.sort(key=lambda summary: summary.page)
    return found


def _add_site(found: Datasets, pages: list[PageFacts]) -> None:
    listings = {page.name: page.path for page in pages if page.code and page.code.source}
    readings = read_together(
        {page.name: page.code.source for page in pages if page.code and page.code.source}
    )
    symbols = symbols_of(without_nameless_types(symbols_in_tables(pages)), readings, listings)
    private = {symbol.name for symbol in symbols if symbol.access == "private"}
    for symbol in sorted(symbols, key=lambda symbol: len(symbol.name)):
        if symbol.scope in private:
            private.add(symbol.name)
        if symbol.has_row and (symbol.documented or symbol.scope not in private):
            found.symbols.append(symbol.as_member())
    bare = (
        replace(s, brief=None, doc=None) if s.doc or s.brief else s
        for s in sorted(symbols, key=_symbol_order)
    )
    found.declared.append(zlib.compress(_ENCODER.encode_lines(bare), 1))
    for file in sorted(file for file in readings if not is_translation_unit(file)):
        found.unread.extend(replace(piece, page=listings[file]) for piece in readings[file].unread)
    includes = list(includes_of(pages, readings))
    shared = {row: row for row in includes}  # Most includes are in both lists, and are kept only once.
    found.includes.extend(includes)
    found.drawn_includes.extend(shared.get(row, row) for row in includes_of(pages, readings, as_drawn=True))
    found.source_files.extend(source_files_of(pages))
    shown = (page for page in pages if not page.is_plain_file)
    found.pages.extend(PageSummary(page.path, page.kind, page.name, page.generator) for page in shown)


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
    return (
        symbol.name,
        symbol.signature,
        symbol.page,
        *(text or "" for text in rest),
        f"{symbol.line or 0:9}",
    )
