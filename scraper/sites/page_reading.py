"""Parses the pages of a site, in whichever process. The parser is imported when it is first needed."""

from scraper.doxygen.filenames import is_index
from scraper.model.pages import Page
from scraper.sites.site import PageSource

# Stands between the pieces of an excerpt, so that the noise rules see them all at once.
GAP = b"<!-- gap -->\n"


def parsed(path: str, content: bytes, starts: tuple[int, ...] = (), *, whole: bool = True) -> Page | None:
    """For an excerpt, `starts` has the number of the first line of each piece."""
    from scraper.doxygen.parser import read_excerpt, read_page

    if not starts:
        return read_page(path, content, whole=whole)
    return read_excerpt(path, zip(starts, content.split(GAP, len(starts) - 1), strict=False))


def read_pages(old: PageSource | None, new: PageSource | None) -> tuple[Page | None, Page | None]:
    """Two versions of a page, less some of what is the same in both."""
    from scraper.doxygen.parser.shared_parts import without_shared

    was, now = old.read() if old else b"", new.read() if new else b""
    if old and new and not (old.starts or new.starts):
        is_listed = old.kind == "index" and is_index(old.path)
        was, now = without_shared(was, now, is_index=is_listed, is_listing=old.kind == "listing")
    return old and parsed(old.path, was, old.starts), new and parsed(new.path, now, new.starts)
