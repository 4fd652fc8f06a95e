"""Compares a page with a damaged copy: `python fuzz/comparisons.py CORPUS -max_total_time=600`.

Seed CORPUS with small pages of a Doxygen site. An input that fails belongs in a test in tests/changes/.
"""

import atheris
import msgspec

with atheris.instrument_imports(include=["scraper"]):
    from scraper.changes.reports import compare_sites
    from scraper.config.noise import NoiseSettings
    from scraper.sites.memory_site import MemoryFile, MemorySite
    from scraper.sites.opener import SiteOpener

from harness import fuzz

NAMES = ("classa_1_1_b.html", "d1/d2a/a_8h.html", "group__a.html", "a_8h_source.html", "functions.html")


def read(data: bytes) -> None:
    """Compare the page whole, and as lines of a raw diff. Nothing may raise, or differ from itself."""
    name, half = NAMES[len(data) % len(NAMES)], len(data) // 2
    with SiteOpener(NoiseSettings(), jobs=1) as opener:
        for starts in ((), (1,)):
            old, new = (
                MemorySite("side", {name: MemoryFile(page, starts=starts)}, opener.settings)
                for page in (data, data[:half] + data[half + 7 :])
            )
            msgspec.json.encode(compare_sites(old, new, opener))
            assert not compare_sites(old, old, opener).changes


if __name__ == "__main__":
    fuzz(read)
