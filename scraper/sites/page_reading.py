"""Parses two versions of a page for a comparison, in any process. The parser is imported on first use."""

from scraper.doxygen.excerpts import is_excerpt
from scraper.doxygen.filenames import is_index
from scraper.model.pages import Page
from scraper.sites.site import PageSource


def read_pages(
    old: PageSource | None, new: PageSource | None, by_words: bool
) -> tuple[Page | None, Page | None]:
    """Parse both versions of a page. Some parts that are the same in both are left out, to save time.

    With `by_words`, so are those that differ only in markup and spacing.
    """
    from scraper.doxygen.parser import read_page
    from scraper.doxygen.parser.shared_parts import without_shared

    was, now = old.read() if old else b"", new.read() if new else b""
    if old and new and not is_excerpt(was):
        is_listed = old.kind == "index" and is_index(old.path)
        was, now = without_shared(
            was, now, is_index=is_listed, is_listing=old.kind == "listing", by_words=by_words
        )
    return old and read_page(old.path, was), new and read_page(new.path, now)
