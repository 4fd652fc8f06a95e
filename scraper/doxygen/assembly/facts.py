"""Takes from one page or header what is needed to list a site's members, source files and includes.

The slow step, reading the source code, is done here.
"""

import re

from msgspec import Struct
from msgspec.structs import asdict, replace

from scraper.cxx.lexer import significant_text, without_comments
from scraper.cxx.sources import Source, read_alone
from scraper.digests import digest
from scraper.doxygen.listings import code_of
from scraper.model.pages import Page
from scraper.model.sourcefiles import has_code_ending, is_c_family

_DIRECTIVE = re.compile(
    rb"^[ \t]*+#[ \t]*+(?:include[ \t]*+[<\"]|ifndef[ \t]++\w++\s*+$|pragma once)", re.MULTILINE
)


class ListingFacts(Struct, array_like=True, gc=False):
    """The line count, hashes and declarations of a source file.

    `exact` is a hash of the file's path and its text, from which all the rest follows. `source` is None
    unless the file is C or C++. The other fields mean the same as in `SourceFile`.
    """

    exact: str
    lines: int
    text: str
    code: str
    private: str | None = None
    source: Source | None = None


class PageFacts(Page, kw_only=True):
    """A parsed page, reduced to what is needed to list a site's members, source files and includes.

    `code` takes the place of any source code that it shows. `links` are the pages that it links to, which
    must therefore exist. With `is_plain_file` it is no page, but a source file that serves as its own
    listing.
    """

    links: tuple[str, ...] = ()
    code: ListingFacts | None = None
    is_plain_file: bool = False


def facts_of(page: Page, earlier: ListingFacts | None = None) -> PageFacts:
    """Reduce a parsed page to what is needed to list members, files and includes, and read its code.

    `earlier` is reused if it is about the same code, as when only a listing's links have changed.
    """
    facts = PageFacts(**asdict(replace(page, mentions=[], indexed=[], listing=None)))
    if not page.is_excerpt:
        facts.links = _linked_pages(page)
        if listing := page.listing:
            facts.code = _listing_facts(page.name, code_of(listing), max(listing.numbers, default=0), earlier)
    return facts


def facts_of_source(path: str, content: bytes) -> PageFacts | None:
    """Read a file that is no page. Return None unless it is C or C++ in UTF-8 or an 8-bit encoding.

    A file without an ending, such as `Eigen/Dense`, must have a directive. Otherwise it may be a `README`.
    """
    if not is_c_family(path) or b"\0" in content or not (has_code_ending(path) or _DIRECTIVE.search(content)):
        return None
    code = _listing_facts(path, content.decode("utf-8-sig", "backslashreplace"), len(content.splitlines()))
    return PageFacts(path=path, kind="listing", name=path, title="", code=code, is_plain_file=True)


def _linked_pages(page: Page) -> tuple[str, ...]:
    links = (
        {row.page for row in page.rows} | {link for _, link in page.includes} | {page.header, *page.indexed}
    )
    links |= {listed.target.page for listed in page.mentions if listed.kind == "compound" and listed.target}
    return tuple(sorted(link for link in links if link and link != page.path))


def _listing_facts(file: str, text: str, lines: int, earlier: ListingFacts | None = None) -> ListingFacts:
    exact = digest(file, text, str(lines))
    if earlier and earlier.exact == exact:
        return earlier
    words = digest(" ".join(text.split()))
    if not is_c_family(file):  # Another language has other comments, and its indentation may matter.
        return ListingFacts(exact, lines, words, digest(*filter(None, map(str.rstrip, text.split("\n")))))
    code = without_comments(text)
    source = read_alone(code, file)
    private = (f"{s.name} {s.signature}" for s in source.reading.symbols if s.access == "private")
    return ListingFacts(exact, lines, words, digest(significant_text(code)), digest(*private), source)
