"""Reads members from a page just as the page lists them, for the exports.

A site's own list of symbols leaves some members out: the second name of a class that `using` brings into a
scope, whatever Doxygen misread or made of a macro call, and structs without a name. An export still needs
their names or their descriptions.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import cast

from scraper.cxx.qualified_names import qualified, split_scope
from scraper.formats.markdown import with_brief
from scraper.model.members import SCOPE_KINDS, Kind, Member
from scraper.model.pages import Page
from scraper.sites.site import Site


def exported_symbols(site: Site) -> list[Member]:
    """Return the site's symbols that belong in its documentation.

    These are the documented ones, and the other functions, variables and aliases of a documented scope.
    """
    scopes = {"", *(symbol.name for symbol in site.symbols if symbol.documented)}
    return [
        symbol
        for symbol in site.symbols
        if symbol.kind not in ("using", "alias", "guide")
        and (
            symbol.documented
            or (symbol.scope in scopes and symbol.kind in ("function", "variable", "typedef"))
        )
    ]


def symbols_on(page: Page) -> Iterator[Member]:
    """Yield the class or namespace that a page is about, if any, and each member that the page documents."""
    outer = page.name if page.kind in SCOPE_KINDS else ""
    file = page.name if page.kind == "file" else None
    if outer:
        kind = cast(Kind, page.kind)
        yield Member(
            outer, split_scope(outer)[0], kind, page.signature, "public", page.path, None, doc=page.doc
        )
    details = defaultdict(list)  # Overloads that Doxygen takes for one have the same anchor.
    for section in page.sections:
        details[section.anchor].append(section.doc)
    for row in page.rows:
        if row.page != page.path and row.anchor not in details:
            continue
        # On the page of a class or namespace, only an enum's values have a further scope.
        within = row.within if not outer else split_scope(row.within)[1] if row.kind == "enumvalue" else ""
        scope = qualified(outer, within) if within else outer
        doc = with_brief(row.doc, details[row.anchor].pop(0) if details[row.anchor] else "")
        name = qualified(scope, row.name)
        yield Member(
            name, scope, row.kind, row.signature, row.access, page.path, row.anchor, file=file, doc=doc
        )


def sections_without_rows(page: Page) -> Iterator[Member]:
    """Yield a member for each detailed section that the page's tables don't list, such as an unnamed enum."""
    scope = page.name if page.kind in SCOPE_KINDS else ""
    listed = {row.anchor for row in page.rows}
    for section in page.sections:
        if section.anchor not in listed and "inherited" not in section.labels and not section.is_field:
            kind: Kind = "enum" if "enum" in section.declaration.split() else "function"
            name, place = qualified(scope, section.title), (page.path, section.anchor)
            yield Member(name, scope, kind, section.declaration, "public", *place, doc=section.doc)
