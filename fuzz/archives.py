"""Web archives with the replies in them, and what a reply may be compressed with."""

import io
from contextlib import suppress

from harness import LIMITS, SETTINGS, fuzz, gather

from scraper.errors import ScraperError
from scraper.formats.compression import unpacked
from scraper.recover.capture import Capture
from scraper.recover.kinds import web_archive
from scraper.recover.spool import Spool


class NoBases:
    most_bytes = LIMITS.file_size

    def with_id(self, stated: str) -> list[bytes]:
        return []

    at_path = with_id

    def within_release(self, path: str) -> str:
        return path


def read(data: bytes) -> None:
    for encoding in ("br", "deflate"):
        with suppress(ScraperError):
            assert sum(map(len, unpacked([data], LIMITS, encoding))) <= max(LIMITS.unpacked_size, len(data))
    gatherer = gather.Gatherer(Spool(io.BytesIO()), NoBases(), "new", SETTINGS)
    with gatherer.reading("archive"):
        for finding in web_archive.read(Capture([data], SETTINGS)):
            gatherer.take(finding)
    gatherer.finish()


if __name__ == "__main__":
    fuzz(read)
