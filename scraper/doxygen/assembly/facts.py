"""What the datasets need from one page. The heavy work, reading a source listing, is done here."""

import hashlib
import re

import msgspec
from msgspec import Struct

from scraper.cxx.code import Code, is_c_family
from scraper.cxx.declared import Outline
from scraper.cxx.outline import outline_of
from scraper.model.pages import Listing, Page, PageKind, Row
from scraper.model.symbols import BaseClass

_SPACE_BETWEEN_WORDS = re.compile(r" (?<=\w )(?=\w)")


class Details(Struct, array_like=True, gc=False):
    """What the section of one member, or the head of a class's page, adds to a row of a table."""

    labels: list[str]
    doc: str
    deprecated: str | None


class ListingFacts(Struct, array_like=True, gc=False):
    """`lines`, `text`, `code` and `private` are as in `SourceFile`."""

    lines: int
    text: str
    code: str
    private: str | None = None
    outline: Outline = msgspec.field(default_factory=Outline)


class PageFacts(Struct, array_like=True, gc=False):
    """The fields mean what they do in `Page`.

    `details` is by anchor, with the empty one for the page itself. `links` are pages that must exist.
    """

    path: str
    kind: PageKind
    name: str
    generator: str | None
    signature: str
    template: str | None
    bases: list[BaseClass] | None
    header: str | None
    file: str | None
    brief: str | None
    rows: list[Row]
    details: dict[str, Details]
    includes: list[tuple[str, str | None]]
    links: list[str]
    listing: ListingFacts | None


def facts_of(page: Page) -> PageFacts:
    details = {part.anchor: Details(part.labels, part.doc, part.deprecated) for part in page.sections}
    if page.signature:
        details[""] = Details(page.labels, page.doc, page.deprecated)
    is_whole = not page.is_excerpt
    return PageFacts(
        path=page.path,
        kind=page.kind,
        name=page.name,
        generator=page.generator,
        signature=page.signature + _concept_definition(page),
        template=page.template,
        bases=page.bases,
        header=page.header,
        file=page.file,
        brief=page.brief,
        rows=page.rows,
        details=details,
        includes=page.includes,
        links=_linked_pages(page) if is_whole else [],
        listing=_listing_facts(page.name, page.listing) if page.listing and is_whole else None,
    )


def _concept_definition(page: Page) -> str:
    value = (page.definition or "").partition("concept ")[2].partition("=")[2].strip(" ;")
    return f" = {value}" if value else ""


def _linked_pages(page: Page) -> list[str]:
    links = {row.page for row in page.rows} | {link for _, link in page.includes} | {page.header}
    links |= {
        mention.target.page for mention in page.mentions if mention.kind == "compound" and mention.target
    }
    return sorted(link for link in links if link and link != page.path)


def _listing_facts(file: str, listing: Listing) -> ListingFacts:
    source = "\n".join(listing.lines)
    lines = max(listing.numbers, default=0)
    text = _digest(" ".join(source.split()))
    if not is_c_family(file):  # Its comments are not known, and its indentation may be code.
        return ListingFacts(lines, text, _digest(*filter(None, map(str.rstrip, listing.lines))))
    code = Code(source)
    outline = outline_of(code)
    pieces = _SPACE_BETWEEN_WORDS.split(" ".join(code.text.split()))
    digest = _digest("\n".join(pieces).replace(" ", "").replace("\n", " "), *code.literals)
    private = _digest(*(f"{d.name} {d.signature}" for d in outline.declarations if d.access == "private"))
    return ListingFacts(lines, text, digest, private, outline)


def _digest(*texts: str) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(texts)).hexdigest()[:16]
