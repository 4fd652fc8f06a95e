"""Source text through the reader of listings. Seed CORPUS with small C and C++ headers."""

import atheris
from harness import fuzz

with atheris.instrument_imports(include=["scraper"]):
    from scraper.doxygen.assembly import assemble, facts_of
    from scraper.model.pages import Listing, Page, Row


def read(data: bytes) -> None:
    """Each line is also the signature of a row, as if Doxygen had misread it."""
    lines = data.decode(errors="replace").split("\n")
    listing = Listing(lines, list(range(1, len(lines) + 1)))
    rows = [
        Row(line.partition("(")[0].rpartition(" ")[2], "", "function", line, "public", "a.html", "a")
        for line in lines
    ]
    pages = [
        Page(path="a_source.html", kind="listing", name="a.h", title="a.h", listing=listing),
        Page(path="a.html", kind="file", name="a.h", title="a.h", rows=[row for row in rows if row.name]),
    ]
    assemble([map(facts_of, pages)], {})


if __name__ == "__main__":
    fuzz(read)
