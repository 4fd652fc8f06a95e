"""Read every input into one ledger."""

import logging
from collections.abc import Iterable

from scraper.config import Limits
from scraper.errors import UnreadableError
from scraper.formats.patches.filepatch import FilePatch
from scraper.formats.wrappings import Source
from scraper.pipeline.inputs import opened
from scraper.recover.candidates import Ledger
from scraper.recover.findings import Blamed, Bounds, Found, Listed, Missed
from scraper.recover.patchqueue import PatchQueue
from scraper.recover.warc import read_input

log = logging.getLogger(__name__)


def gather(names: Iterable[str], ledger: Ledger, patches: PatchQueue, limits: Limits) -> None:
    bounds = Bounds(limits.file_size, limits.file_count, limits.unpacked_size)
    for name in names:
        log.debug("reading %s", name)
        try:
            _read(name, ledger, patches, bounds)
        except UnreadableError as error:
            ledger.skip(name, None, "unusable", str(error))
    patches.finish()


def _read(name: str, ledger: Ledger, patches: PatchQueue, bounds: Bounds) -> None:
    files, rows, size_before = 0, 0, ledger.size
    with opened(name) as stream:
        for finding in read_input(Source.of(stream), bounds, ledger.given_path):
            rows += isinstance(finding, Listed)
            files += not isinstance(finding, Listed)
            if max(files, rows) > bounds.file_count:
                raise UnreadableError(f"it holds more than limits.file_count, {bounds.file_count:,} files")
            match finding:
                case Found():
                    patches.offer(ledger.add(name, finding))
                case FilePatch():
                    patches.take(name, finding)
                case Missed():
                    ledger.missed.append((name, finding))
                case Listed():
                    ledger.listed.append((name, finding))
                case Blamed():
                    ledger.blamed.append(finding)
            if ledger.size - size_before > bounds.unpacked_size:
                raise UnreadableError(
                    f"it gives more than limits.unpacked_size, {bounds.unpacked_size:,} bytes"
                )
