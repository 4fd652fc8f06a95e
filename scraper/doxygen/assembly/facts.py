"""Takes from one page what is needed to list a site's members, source files and includes.

The slow step, parsing the source code that a page shows, is done here.
"""

import hashlib
import re

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from scraper.cxx.code import Code, is_c_family
from scraper.cxx.declared import Outline
from scraper.cxx.outline import outline_of
from scraper.model.pages import Listing, Page

_SPACE_BETWEEN_WORDS = re.compile(r" (?<=\w )(?=\w)")


class ListingFacts(Struct, array_like=True, gc=False):
    """The line count, hashes and declarations of a source file, read from the page that shows its code.

    `outline` has its declarations, macros and includes. The other fields mean the same as in `SourceFile`.
    """

    lines: int
    text: str
    code: str
    private: str | None = None
    outline: Outline = msgspec.field(default_factory=Outline)


class PageFacts(Page, kw_only=True):
    """A parsed page, reduced to what is needed to list a site's members, source files and includes.

    `source` takes the place of any source code that it shows. `links` are the pages that it links to, which
    must therefore exist.
    """

    links: tuple[str, ...] = ()
    source: ListingFacts | None = None


def facts_of(page: Page) -> PageFacts:
    """Reduce a parsed page to what is needed to list members, files and includes, and parse its code."""
    facts = PageFacts(**asdict(replace(page, mentions=[], indexed=[], listing=None)))
    if not page.is_excerpt:
        facts.links = _linked_pages(page)
        facts.source = _listing_facts(page.name, page.listing) if page.listing else None
    return facts


def _linked_pages(page: Page) -> tuple[str, ...]:
    links = (
        {row.page for row in page.rows} | {link for _, link in page.includes} | {page.header, *page.indexed}
    )
    links |= {listed.target.page for listed in page.mentions if listed.kind == "compound" and listed.target}
    return tuple(sorted(link for link in links if link and link != page.path))


def _listing_facts(file: str, listing: Listing) -> ListingFacts:
    source = "\n".join(listing.lines)
    lines = max(listing.numbers, default=0)
    text = _digest(" ".join(source.split()))
    if not is_c_family(file):  # Another language has other comments, and its indentation may matter.
        return ListingFacts(lines, text, _digest(*filter(None, map(str.rstrip, listing.lines))))
    code = Code(source)
    outline = outline_of(code)
    # Only a space between two words counts.
    marked = _SPACE_BETWEEN_WORDS.sub("\n", " ".join(code.text.split()))
    digest = _digest(marked.replace(" ", "").replace("\n", " "), *code.literals)
    private = _digest(*(f"{d.name} {d.signature}" for d in outline.declarations if d.access == "private"))
    return ListingFacts(lines, text, digest, private, outline)


def _digest(*texts: str) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(texts)).hexdigest()[:16]
