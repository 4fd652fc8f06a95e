"""Compares a page with a damaged copy: `python fuzz/comparisons.py CORPUS -max_total_time=600`.

Seed CORPUS with small pages of a Doxygen site. An input that fails belongs in a test in tests/changes/.
"""

import atheris
import msgspec

with atheris.instrument_imports(include=["scraper"]):
    from scraper.changes.reports import compare_sites
    from scraper.config.noise import NoiseSettings
    from scraper.doxygen.excerpts import as_excerpt
    from scraper.sites.opener import SiteOpener
    from scraper.sites.scratch import ScratchFiles

from harness import fuzz

NAMES = ("classa_1_1_b.html", "d1/d2a/a_8h.html", "group__a.html", "a_8h_source.html", "functions.html")


def read(data: bytes) -> None:
    """Compare the page whole, and as lines of a raw diff. Nothing may raise, or differ from itself."""
    name, half = NAMES[len(data) % len(NAMES)], len(data) // 2
    with SiteOpener(NoiseSettings(), jobs=1) as opener:

        def site_of(page: bytes, in_part: bool):
            files = ScratchFiles("side", opener.scratch)
            files.add(name, as_excerpt([(1, page)]) if in_part else page)
            return opener.collected(files, excerpt=True)

        for in_part in (False, True):
            old, new = site_of(data, in_part), site_of(data[:half] + data[half + 7 :], in_part)
            msgspec.json.encode(compare_sites(old, new, opener))
            assert not compare_sites(old, old, opener).changes


if __name__ == "__main__":
    fuzz(read)
