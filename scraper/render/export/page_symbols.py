"""What a page documents, just as it lists it. The site's symbols leave some of that out.

They have no second name for a class that `using` brings into a scope, nothing that Doxygen made of a macro
call or misread, and no struct without a name. An export still wants those names, or their descriptions.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import cast

from scraper.model.markdown import with_brief
from scraper.model.pages import Page
from scraper.model.qualified import qualified, split_scope
from scraper.model.symbols import SCOPE_KINDS, Kind, Symbol


def symbols_on(page: Page) -> Iterator[Symbol]:
    outer = page.name if page.kind in SCOPE_KINDS else ""
    file = page.name if page.kind == "file" else None
    if outer:
        kind = cast(Kind, page.kind)
        yield Symbol(
            outer, split_scope(outer)[0], kind, page.signature, "public", page.path, None, doc=page.doc
        )
    details = defaultdict(list)  # Overloads that Doxygen takes for one have the same anchor.
    for section in page.sections:
        details[section.anchor].append(section.doc)
    for row in page.rows:
        if row.page != page.path and row.anchor not in details:
            continue
        # A scope's own page qualifies nothing but an enum's values.
        within = row.within if not outer else split_scope(row.within)[1] if row.kind == "enumvalue" else ""
        scope = qualified(outer, within) if within else outer
        doc = with_brief(row.doc, details[row.anchor].pop(0) if details[row.anchor] else "")
        name = qualified(scope, row.name)
        yield Symbol(
            name, scope, row.kind, row.signature, row.access, page.path, row.anchor, file=file, doc=doc
        )


def sections_without_rows(page: Page) -> Iterator[Symbol]:
    """Such as that of an enum without a name."""
    scope = page.name if page.kind in SCOPE_KINDS else ""
    listed = {row.anchor for row in page.rows}
    for section in page.sections:
        if section.anchor not in listed and "inherited" not in section.labels and not section.is_field:
            kind: Kind = "enum" if "enum" in section.declaration.split() else "function"
            name, place = qualified(scope, section.title), (page.path, section.anchor)
            yield Symbol(name, scope, kind, section.declaration, "public", *place, doc=section.doc)
