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
    from scraper.formats import addresses
    from scraper.formats.patches import diffs
    from scraper.gitobjects import blob_id
    from scraper.recover import gather, read
    from scraper.recover.capture import Capture, ReadSettings
    from scraper.recover.found import Found
    from scraper.recover.pages import html
    from scraper.recover.patches import apply, both_sides, queue

__all__ = ["addresses", "apply", "both_sides", "diffs", "gather", "html", "queue", "read"]

LIMITS = Limits(file_size=1 << 20, file_count=1000, unpacked_size=1 << 22)
SETTINGS = ReadSettings(LIMITS, None, lambda content: None)


def check_kind(kind: read.Kind, data: bytes) -> None:
    """Let one kind of capture read the data, whether or not it recognises it."""
    with suppress(ScraperError):
        check_proofs(kind.read(Capture([data], SETTINGS)))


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
