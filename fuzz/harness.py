"""What the fuzz targets share. Each target is a script: `python fuzz/TARGET.py CORPUS -max_total_time=600`.

They need `pip install atheris`. Seed CORPUS with small captures, and keep each find as a test.
"""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["scraper", "unidiff", "warcio"]):
    from scraper.config import Limits
    from scraper.errors import ScraperError
    from scraper.formats import streams
    from scraper.formats.patches import diffs
    from scraper.gitobjects import blob_id
    from scraper.recover import applied as sides
    from scraper.recover import apply, captures, known, textpages, warc
    from scraper.recover import htmlpages as pages
    from scraper.recover.findings import Found

__all__ = ["apply", "captures", "diffs", "known", "pages", "sides", "streams", "textpages", "warc"]

LIMITS = Limits(file_size=1 << 20, file_count=1000, unpacked_size=1 << 22)


def check_proofs(findings: Iterable[object]) -> None:
    for found in findings:
        if isinstance(found, Found) and found.proof in ("verified", "prefix"):
            assert found.stated and blob_id(found.content).startswith(found.stated)


def fuzz(read: Callable[[bytes], None]) -> None:
    """A reader may refuse its input with a ScraperError. Anything else is a find."""

    def one_input(data: bytes) -> None:
        with suppress(ScraperError):
            read(data)

    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
