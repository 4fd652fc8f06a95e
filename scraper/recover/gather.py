"""Read every input into one ledger."""

import logging
from collections.abc import Iterable

from scraper.config import Limits
from scraper.errors import LimitError, UnreadableError
from scraper.formats.patches.filepatch import FilePatch
from scraper.formats.streams import Stream, chunks_of
from scraper.pipeline.inputs import opened
from scraper.recover.candidates import Ledger
from scraper.recover.findings import Blamed, Found, Listed, Missed
from scraper.recover.patchqueue import PatchQueue
from scraper.recover.warc import read_input

log = logging.getLogger(__name__)


def gather(names: Iterable[str], ledger: Ledger, patches: PatchQueue, limits: Limits) -> None:
    for name in names:
        log.debug("reading %s", name)
        try:
            _read(name, ledger, patches, limits)
        except (UnreadableError, LimitError) as error:
            ledger.skip(name, None, "unusable", str(error))
    patches.finish()


def _read(name: str, ledger: Ledger, patches: PatchQueue, limits: Limits) -> None:
    files, rows, size_before = 0, 0, ledger.size
    with opened(name) as stream:
        for finding in read_input(Stream(chunks_of(stream)), limits, ledger.given_path):
            rows += isinstance(finding, Listed)
            files += not isinstance(finding, Listed)
            if max(files, rows) > limits.file_count:
                raise LimitError("the number of its files", "file_count", limits.file_count)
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
            if ledger.size - size_before > limits.unpacked_size:
                raise LimitError("what it gives", "unpacked_size", limits.unpacked_size)
