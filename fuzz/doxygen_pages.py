"""The page parser and its Markdown: `python fuzz/doxygen_pages.py CORPUS -max_total_time=600`.

Seed CORPUS with small pages of a Doxygen site. A find belongs in tests/doxygen/parser/test_odd_input.py.
"""

import atheris
import msgspec

with atheris.instrument_imports(include=["scraper"]):
    from scraper.doxygen.excerpts import as_excerpt
    from scraper.doxygen.parser import inferred_name, read_page
    from scraper.formats import markdown
    from scraper.model.pages import Page

from harness import fuzz


def read(data: bytes) -> None:
    inferred_name(data)
    half = len(data) // 2
    check(
        read_page("a_8h.html", as_excerpt([(1, data[:half]), (data.count(b"\n", 0, half) + 4, data[half:])]))
    )
    for name in ("classa_1_1_b.html", "a_8h_source.html", "guide.html"):
        for whole in (True, False):
            check(read_page(name, b"<!-- end header part -->%b<!-- contents --></html>" % data, whole=whole))


def check(page: Page | None) -> None:
    assert page and msgspec.json.decode(msgspec.json.encode(page), type=Page) == page
    for doc in (page.doc, *(section.doc for section in page.sections)):
        markdown.plain_lines(doc)
        assert markdown.relinked(doc, str) == doc


if __name__ == "__main__":
    fuzz(read)
